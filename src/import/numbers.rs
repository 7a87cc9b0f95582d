//! Numbers in every spelling that exporters write.

/// A number as read from one word.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub value: f64,
    pub has_decimal_comma: bool,
}

/// Reads a whole word as a number, with a decimal point or a decimal comma.
pub(super) fn number(word: &[u8]) -> Option<Number> {
    if let Ok(value) = fast_float2::parse(word) {
        return Some(Number { value, has_decimal_comma: false });
    }
    let respell = |byte: &u8| if *byte == b',' { b'.' } else { byte.to_ascii_lowercase() };
    let plain: Vec<u8> = super::encoding::without_typography(word).iter().map(respell).collect();
    let value = fast_float2::parse(&plain).ok().or_else(|| non_finite(&plain)).or_else(|| fortran(&plain))?;
    Some(Number { value, has_decimal_comma: word.contains(&b',') })
}

/// The C libraries' own spellings, such as `1.#QNAN`, `-1.#IND00`, `1.#J`, `-nan(ind)` and `NaNQ`.
/// Infinity is NaN here too, as nothing tells them apart later.
fn non_finite(word: &[u8]) -> Option<f64> {
    let unsigned = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
    let is_spelling = match unsigned {
        [b'1', b'.', b'#' | b'$', ..] | [b'n', b'a', b'n', b'(', .., b')'] => true,
        b"nanq" | b"nans" | b"qnan" | b"snan" => true,
        _ => unsigned == "∞".as_bytes(),
    };
    is_spelling.then_some(f64::NAN)
}

/// `1.5d+03`.
fn fortran(word: &[u8]) -> Option<f64> {
    let respelt: Vec<u8> = word.iter().map(|&byte| if byte == b'd' { b'e' } else { byte }).collect();
    fast_float2::parse(respelt).ok()
}

/// Reads a whole word as an integer.
pub(super) fn integer(word: &[u8]) -> Option<i64> {
    str::from_utf8(word).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(word: &str) -> Option<f64> {
        number(word.as_bytes()).map(|number| number.value)
    }

    #[test]
    fn finite_spellings_give_their_value() {
        for word in ["-2.5", "-2,5", "-.25E+001", "-25.e-1", "-0.25D+01", "\u{2212}2.5", "-002.50"] {
            assert_eq!(value(word), Some(-2.5), "{word}");
        }
    }

    #[test]
    fn each_spelling_of_nan_and_infinity_is_a_number_that_is_not_finite() {
        let spellings = "nan -NaN +nan(0x7ff) -nan(ind) nan(snan) NaNQ 1.#QNAN -1.#IND00 1,#INF 1.#SNAN0e+000 1.#J \
                         inf -Inf +Infinity -∞ 1e999";
        for word in spellings.split(' ') {
            assert!(value(word).is_some_and(|value| !value.is_finite()), "{word}");
        }
    }

    #[test]
    fn nothing_else_is_a_number() {
        for word in ["", "-", ".", "abc", "1.2.3", "1,234.5", "1,2,3", "1e", "0x10", "2m", "nano", "--1"] {
            assert_eq!(value(word), None, "{word}");
        }
    }
}
