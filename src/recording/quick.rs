//! The line that nearly all of a recording is, read in one pass: a body's name, and then its place or rotation.
//!
//! Whatever is unusual here gives `None` and goes to the JSON parser, which alone reports errors.

use glam::{DQuat, DVec3};

use super::fields::{point, unit_quaternion};

#[derive(Debug, PartialEq)]
pub(super) struct Move<'a> {
    pub name: &'a [u8],
    pub at: Option<DVec3>,
    pub rotation: Option<DQuat>,
}

pub(super) fn parse(line: &[u8]) -> Option<Move<'_>> {
    let mut rest = Rest(line);
    rest.expect(b"{")?;
    rest.expect(b"\"body\":")?;
    rest.expect(b"\"")?;
    let end = rest.0.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
    let mut parsed = Move { name: &rest.0[..end], at: None, rotation: None };
    let [b'"', after @ ..] = &rest.0[end..] else { return None };
    rest.0 = after;
    while rest.expect(b",").is_some() {
        if rest.expect(b"\"at\":").is_some() {
            parsed.at = Some(point(rest.numbers()?)?);
        } else {
            rest.expect(b"\"rotation\":")?;
            parsed.rotation = Some(unit_quaternion(rest.numbers()?)?);
        }
    }
    rest.expect(b"}")?;
    rest.0.is_empty().then_some(parsed)
}

struct Rest<'a>(&'a [u8]);

impl Rest<'_> {
    #[inline(always)]
    fn skip_space(&mut self) {
        if let [b' ', rest @ ..] = self.0 {
            self.0 = rest;
        }
    }

    #[inline(always)]
    fn expect<const N: usize>(&mut self, word: &[u8; N]) -> Option<()> {
        self.skip_space();
        let (start, rest) = self.0.split_first_chunk::<N>()?;
        (start == word).then(|| self.0 = rest)
    }

    #[inline(always)]
    fn numbers<const N: usize>(&mut self) -> Option<[f64; N]> {
        let mut numbers = [0.0; N];
        for (index, number) in numbers.iter_mut().enumerate() {
            self.expect(if index == 0 { b"[" } else { b"," })?;
            self.skip_space();
            *number = self.number()?;
        }
        self.expect(b"]").map(|()| numbers)
    }

    #[inline(always)]
    fn number(&mut self) -> Option<f64> {
        /// So many digits make a whole number that an `f64` holds, and one division then rounds correctly.
        const EXACT_DIGITS: usize = 15;
        const POWERS: [f64; EXACT_DIGITS] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
        let (whole, is_negative) = (self.0, self.0.first() == Some(&b'-'));
        self.0 = &whole[usize::from(is_negative)..];
        let (starts_with_zero, mut digits) = (self.0.first() == Some(&b'0'), 0);
        let before = self.digits(&mut digits).filter(|&count| count == 1 || !starts_with_zero)?;
        let mut after = 0;
        if let [b'.', rest @ ..] = self.0 {
            self.0 = rest;
            after = self.digits(&mut digits)?;
        }
        if before + after > EXACT_DIGITS || matches!(self.0, [b'e' | b'E', ..]) {
            let (number, length) = fast_float2::parse_partial(whole).ok()?;
            self.0 = &whole[length..];
            return Some(number);
        }
        let size = digits.cast_signed() as f64 / POWERS[after];
        Some(if is_negative { -size } else { size })
    }

    /// Appends them to a number, and counts them. There must be one.
    #[inline(always)]
    fn digits(&mut self, number: &mut u64) -> Option<usize> {
        let before = self.0.len();
        while let [digit @ b'0'..=b'9', rest @ ..] = self.0 {
            *number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            self.0 = rest;
        }
        Some(before - self.0.len()).filter(|&count| count > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_what_the_json_parser_reads_and_nothing_else() {
        let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let mut number = || -> String {
                (0..random.usize(1..20))
                    .map(|_| char::from(*random.choice(b"0123456789012345678901234567890123456789..-e+").unwrap()))
                    .collect()
            };
            let line = format!(r#"{{"body": "a", "at": [{}, 1,-0.25]}}"#, number());
            let by_json = serde_json::from_str::<serde_json::Value>(&line).ok();
            let by_json = by_json.and_then(|value| point([0, 1, 2].map(|axis| value["at"][axis].as_f64().unwrap())));
            assert_eq!(parse(line.as_bytes()).and_then(|parsed| parsed.at), by_json, "{line}");
            read += usize::from(by_json.is_some());
        }
        assert!(read > 5000);
    }
}
