//! The fast path: `v`, `vn`, `vt` and `f` lines as nearly every exporter writes them.
//!
//! It reports nothing. A line that is in any way unusual is left untouched for [`super::statement`],
//! which reads the same lines to the same result and knows all the other forms.

use glam::DVec3;

use super::chunk::{Chunk, Corner};
use crate::arrays;
use crate::import::draft::Position;

/// A line is parsed inside a window of this size, whose positions are bytes: they cannot point
/// outside it, so no bounds are checked. The extra bytes let eight be loaded from any position.
type Window = [u8; 256 + 8];

/// No word may start later than this, so that reading one never wraps a position round.
const LAST_START: u8 = 200;

const POWERS_OF_TEN: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// Parses lines until it meets one that it does not know, and returns the text from there on.
pub(super) fn parse_run<'a>(chunk: &mut Chunk, mut text: &'a [u8], corners: &mut Vec<Corner>) -> &'a [u8] {
    while let Some(window) = text.first_chunk() {
        chunk.line += 1;
        let Some(length) = parse_line(chunk, window, corners) else {
            chunk.line -= 1;
            break;
        };
        text = &text[usize::from(length)..];
    }
    text
}

/// Returns the length of the line, with its ending.
#[inline(always)]
fn parse_line(chunk: &mut Chunk, window: &Window, corners: &mut Vec<Corner>) -> Option<u8> {
    let mut line = Line { window, at: 2 };
    match window {
        [b'f', b' ', ..] => line.face(chunk, corners)?,
        [b'v', b' ', ..] => chunk.positions.push(Position(line.vector()?)),
        [b'v', b'n', b' ', ..] => {
            line.at = 3;
            chunk.push_normal(line.vector()?.as_vec3());
        }
        [b'v', b't', b' ', ..] => {
            line.at = memchr::memchr3(b'\n', b'\r', b'\\', &window[..LAST_START.into()])? as u8;
            line.line_end()?;
        }
        _ => return None,
    }
    Some(line.at)
}

#[derive(PartialEq)]
enum Next {
    Word,
    LineEnd,
}

struct Line<'a> {
    window: &'a Window,
    at: u8,
}

impl Line<'_> {
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.window[usize::from(self.at)]
    }

    #[inline(always)]
    fn skip(&mut self, count: u8) {
        self.at = self.at.wrapping_add(count);
    }

    /// Steps over `byte` if it is next.
    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == byte;
        self.skip(is_next.into());
        is_next
    }

    #[inline(always)]
    fn skip_spaces(&mut self) -> Option<()> {
        while self.peek() == b' ' && self.at <= LAST_START {
            self.skip(1);
        }
        (self.at <= LAST_START).then_some(())
    }

    #[inline(always)]
    fn line_end(&mut self) -> Option<()> {
        let length = match self.window[usize::from(self.at)..] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return None,
        };
        self.skip(length);
        Some(())
    }

    /// Steps over what ends a word.
    #[inline(always)]
    fn next_word(&mut self) -> Option<Next> {
        match self.window[usize::from(self.at)..] {
            [b' ', b'!'..=u8::MAX, ..] if self.at < LAST_START => self.skip(1),
            [b' ', ..] => {
                self.skip_spaces()?;
                if self.peek() <= b' ' {
                    return self.line_end().map(|()| Next::LineEnd);
                }
            }
            _ => return self.line_end().map(|()| Next::LineEnd),
        }
        Some(Next::Word)
    }

    /// Steps to the next word, which must be on this line.
    #[inline(always)]
    fn gap(&mut self) -> Option<()> {
        (self.next_word()? == Next::Word).then_some(())
    }

    /// The value and the count of the digits here, up to eight, all converted at once (Lemire,
    /// "Number Parsing at a Gigabyte per Second").
    #[inline(always)]
    fn digits(&mut self) -> (u64, u8) {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let bytes = arrays::from_fn(|offset| self.window[usize::from(self.at) + offset]);
        let values = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
        // A byte's top bit ends up set unless its value is 0 to 9. A carry only spoils later bytes.
        let others = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
        let count = others.trailing_zeros() / 8;
        self.skip(count as u8);

        let padded = values.unbounded_shl(64 - 8 * count);
        let pairs = (padded.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as u8)
    }

    #[inline(always)]
    fn decimal(&mut self) -> Option<f64> {
        let start = self.at;
        let is_negative = self.eat(b'-');
        let (whole, whole_digits) = self.digits();
        let (fraction, places) = if self.peek() == b'.' {
            self.skip(1);
            self.digits()
        } else {
            (0, 0)
        };
        if self.peek() > b' ' || !(1..=15).contains(&(whole_digits + places)) {
            return self.long_decimal(start);
        }
        // Fifteen digits and a small power of ten are both exact, so the quotient is correctly rounded.
        let scale = POWERS_OF_TEN[usize::from(places)];
        let magnitude = (whole * scale + fraction) as i64 as f64 / scale as i64 as f64;
        Some(f64::from_bits(magnitude.to_bits() | u64::from(is_negative) << 63))
    }

    /// A number with many digits or an exponent.
    #[inline(always)]
    fn long_decimal(&mut self, start: u8) -> Option<f64> {
        const LONGEST: usize = 40;
        let word = self.window.get(usize::from(start)..usize::from(start) + LONGEST)?;
        let (value, length) = fast_float2::parse_partial(word).ok()?;
        self.at = start + length as u8;
        Some(value)
    }

    /// Three numbers, and any weight or colour up to the end of the line.
    #[inline(always)]
    fn vector(&mut self) -> Option<DVec3> {
        self.skip_spaces()?;
        let x = self.decimal()?;
        self.gap()?;
        let y = self.decimal()?;
        self.gap()?;
        let z = self.decimal()?;
        while self.next_word()? == Next::Word {
            self.decimal()?;
        }
        Some(DVec3::new(x, y, z))
    }

    /// A triangle stays in registers; only a longer face goes through `corners`.
    #[inline(always)]
    fn face(&mut self, chunk: &mut Chunk, corners: &mut Vec<Corner>) -> Option<()> {
        self.skip_spaces()?;
        let a = self.corner()?;
        self.gap()?;
        let b = self.corner()?;
        self.gap()?;
        let c = self.corner()?;
        if self.next_word()? == Next::LineEnd {
            chunk.push_triangle(a, b, c);
            return Some(());
        }
        corners.clear();
        corners.extend([a, b, c, self.corner()?]);
        while self.next_word()? == Next::Word {
            corners.push(self.corner()?);
        }
        chunk.push_face(corners);
        Some(())
    }

    /// An index of up to eight digits, and not 0.
    #[inline(always)]
    fn index(&mut self) -> Option<i32> {
        let sign = if self.peek() == b'-' {
            self.skip(1);
            -1
        } else {
            1
        };
        let (value, _) = self.digits();
        (value != 0).then_some(sign * value as i32)
    }

    /// `v`, `v/t`, `v//n` or `v/t/n`.
    #[inline(always)]
    fn corner(&mut self) -> Option<Corner> {
        let mut corner = Corner { vertex: self.index()?, normal: 0 };
        if self.peek() == b'/' {
            self.skip(1);
            if self.peek() != b'/' {
                self.index()?;
            }
            if self.peek() == b'/' {
                self.skip(1);
                corner.normal = self.index()?;
            }
        }
        Some(corner)
    }
}
