//! Numbers and names as people read them.

use glam::DVec3;

use crate::arrays::Mapped;

/// `value` with about `digits` significant digits, no exponent and no trailing zeros.
pub(crate) fn significant(value: f64, digits: i32) -> String {
    if !value.is_normal() {
        return decimals(value, 0);
    }
    decimals(value, (digits - 1 - value.abs().log10().floor() as i32).clamp(0, 12) as usize)
}

fn decimals(value: f64, places: usize) -> String {
    if value.abs() >= 1e15 {
        return format!("{value:.3e}");
    }
    let text = format!("{value:.places$}");
    let trimmed = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if trimmed == "-0" { "0" } else { trimmed }.to_owned()
}

/// A coordinate or length: to the ten-thousandth, and finer only when it is itself tiny.
pub(crate) fn number(value: f64) -> String {
    if (1e-7..0.01).contains(&value.abs()) { significant(value, 3) } else { decimals(value, 4) }
}

/// A point in the form that the flags take: `1,0.5,-2`.
pub(crate) fn vector(vector: DVec3) -> String {
    vector.to_array().mapped(number).join(",")
}

/// `1,234,567`.
pub(crate) fn thousands(count: usize) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 triangle`, `1,200 triangles`, `3 boxes`.
pub(crate) fn count(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with(['x', 's']) || noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", thousands(count))
}

/// Text from a file, with the control characters that would drive a terminal spelt out.
pub(crate) fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders_text {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}

/// Up to `most` names, then a count of the rest: `A, B and 7 more`.
pub(crate) fn some_of<'a>(names: impl IntoIterator<Item = &'a str>, most: usize) -> String {
    let mut names = names.into_iter();
    let listed = names.by_ref().take(most).map(printable).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => listed,
        rest => format!("{listed} and {} more", thousands(rest)),
    }
}

/// The known word that a misspelt one is most like.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known.into_iter().min_by_key(|candidate| strsim::damerau_levenshtein(word, candidate))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_never_minus_zero() {
        assert_eq!(vector(DVec3::new(5_400_000.12, -1e-12, 0.000_123_45)), "5400000.12,0,0.000123");
        assert_eq!(significant(1234.5, 3), "1234");
        assert_eq!(count(1_234_567, "box"), "1,234,567 boxes");
    }

    #[test]
    fn names_cannot_drive_the_terminal() {
        assert_eq!(some_of(["\u{1b}[2JWall", "Façade", "c", "d"], 2), "\\u{1b}[2JWall, Façade and 2 more");
    }
}
