//! The text of a .map file as entities, brushes and patches.
//!
//! The quake-map crate reads neither Quake 3's patches and `brushDef` nor gives the line of a brush, which is its name.

use std::borrow::Cow;

use glam::DVec3;

use crate::import::error::{Cause, Fault, Place};
use crate::import::{encoding, limits, numbers};
use crate::mesh::bulk;

#[derive(Debug)]
pub(super) struct Entity<'a> {
    pub line: u32,
    pub properties: Vec<(String, String)>,
    pub brushes: Vec<Brush<'a>>,
    pub patches: Vec<Patch>,
}

#[derive(Debug)]
pub(super) struct Brush<'a> {
    pub line: u32,
    pub sides: Vec<Side<'a>>,
}

#[derive(Debug)]
pub(super) struct Side<'a> {
    /// Three points of its plane, clockwise from outside.
    pub points: [DVec3; 3],
    pub texture: Cow<'a, str>,
    /// Quake 2's content flags, or zero.
    pub contents: u32,
}

/// Quake 3's curved surface: biquadratic Bézier pieces of three by three points, which share their rims.
#[derive(Debug)]
pub(super) struct Patch {
    pub line: u32,
    pub texture: String,
    pub rows: Vec<Vec<DVec3>>,
}

impl Entity<'_> {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.properties.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }
}

pub(super) fn entities(text: &[u8]) -> Result<Vec<Entity<'_>>, Fault> {
    entities_with(text, read_ahead(text))
}

fn entities_with<'a>(text: &'a [u8], mut ahead: Vec<Ahead<'a>>) -> Result<Vec<Entity<'a>>, Fault> {
    let (mut words, mut entities) = (Words { text, line: 1 }, Vec::new());
    while !words.peek().is_empty() {
        entities.push(words.entity(&mut ahead)?);
    }
    Ok(entities)
}

/// A plain brush that was read before its turn.
struct Ahead<'a> {
    /// How many bytes are left after its opening brace, and how many of them it takes.
    left: usize,
    length: usize,
    line_breaks: u32,
    sides: Vec<Side<'a>>,
}

/// Tries each `{` that ends a line as the start of a brush, on all cores. The first in the file comes last.
///
/// Only a reading from the start knows which of them are brushes, and it takes those and words the errors.
fn read_ahead(text: &[u8]) -> Vec<Ahead<'_>> {
    let ends_line = |&start: &usize| matches!(text.get(start), Some(b'\n' | b'\r'));
    let starts: Vec<usize> = memchr::memchr_iter(b'{', text).map(|at| at + 1).filter(ends_line).collect();
    bulk::gather(starts.len(), |from_last| {
        let nth = starts.len() - 1 - from_last;
        // It may not run on into the next, so that no byte is read twice.
        let own = &text[starts[nth]..starts.get(nth + 1).copied().unwrap_or(text.len())];
        let mut words = Words { text: own, line: 0 };
        let Brush { sides, .. } = words.brush(0, false).ok()?;
        Some(Ahead {
            left: text.len() - starts[nth],
            length: own.len() - words.text.len(),
            line_breaks: words.line,
            sides,
        })
    })
}

#[derive(Clone, Copy)]
struct Words<'a> {
    text: &'a [u8],
    line: u32,
}

impl<'a> Words<'a> {
    /// Passes over white space and comments.
    fn skip(&mut self) {
        loop {
            let length = match self.text {
                [b'\r', b'\n', ..] => 1,
                [b'\n' | b'\r', ..] => {
                    self.line = self.line.saturating_add(1);
                    1
                }
                [b' ' | b'\t' | 0 | 0x0c | 0x1a, ..] => 1,
                [b'/', b'/', ..] | [b';', ..] => memchr::memchr2(b'\n', b'\r', self.text).unwrap_or(self.text.len()),
                _ => return,
            };
            self.text = &self.text[length..];
        }
    }

    /// A quoted text with its quotes, a bracket, or a word. It is empty at the end.
    fn peek(&mut self) -> &'a [u8] {
        self.skip();
        let text = self.text;
        let length = match text {
            [] => 0,
            [b'"', rest @ ..] => {
                let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
                // A backslash hides a quote, except at the end of a line, where it ends a Windows path.
                let closes = |&at: &usize| at == 0 || line[at - 1] != b'\\' || line[at + 1..].trim_ascii().is_empty();
                memchr::memchr_iter(b'"', line).find(closes).map_or(line.len() + 1, |at| at + 2)
            }
            [b'(' | b')' | b'[' | b']' | b'{' | b'}', ..] => 1,
            _ => text
                .iter()
                .position(|byte| byte.is_ascii_whitespace() || matches!(byte, b'(' | b')' | b'[' | b']' | b'}'))
                .unwrap_or(text.len())
                .max(1),
        };
        &text[..length]
    }

    /// Moves past the word that was just peeked at.
    fn pass(&mut self, word: &[u8]) {
        self.text = &self.text[word.len()..];
    }

    fn take(&mut self, word: &str) -> bool {
        let is_there = self.peek() == word.as_bytes();
        if is_there {
            self.pass(word.as_bytes());
        }
        is_there
    }

    fn unexpected(&mut self, wanted: &'static str) -> Fault {
        let cause = match self.peek() {
            [] => Cause::CutOff(format!("{wanted} is missing at its end")),
            found => Cause::expected(wanted, found),
        };
        cause.at(Place::Line(self.line))
    }

    fn expect(&mut self, word: &str, wanted: &'static str) -> Result<(), Fault> {
        if self.take(word) { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    fn number(&mut self) -> Result<f64, Fault> {
        let word = self.peek();
        let found = numbers::number(word).map(|number| number.value).filter(|value| value.is_finite());
        let value = found.ok_or_else(|| self.unexpected("a finite number"))?;
        self.pass(word);
        Ok(value)
    }

    fn quoted(&mut self) -> Result<String, Fault> {
        let word @ [b'"', inside @ .., b'"'] = self.peek() else { return Err(self.unexpected("a text in quotes")) };
        self.pass(word);
        Ok(limits::shortened(&encoding::name(inside)).to_owned())
    }

    /// A texture's name may hold any bracket, and starts with one where it is see-through.
    fn texture(&mut self) -> Result<Cow<'a, str>, Fault> {
        if self.peek().starts_with(b"\"") {
            return self.quoted().map(Cow::Owned);
        }
        let (name, rest) =
            self.text.split_at(self.text.iter().position(u8::is_ascii_whitespace).unwrap_or(self.text.len()));
        self.text = rest;
        Ok(match encoding::name(name) {
            Cow::Borrowed(name) => limits::shortened(name).into(),
            Cow::Owned(name) => limits::shortened(&name).to_owned().into(),
        })
    }

    fn entity(&mut self, ahead: &mut Vec<Ahead<'a>>) -> Result<Entity<'a>, Fault> {
        self.expect("{", "`{` to start an entity")?;
        let mut entity = Entity { line: self.line, properties: Vec::new(), brushes: Vec::new(), patches: Vec::new() };
        while !self.take("}") {
            if self.peek().starts_with(b"\"") {
                entity.properties.push((self.quoted()?, self.quoted()?));
                continue;
            }
            self.expect("{", "a property, a brush or `}`")?;
            let line = self.line;
            while ahead.pop_if(|brush| brush.left > self.text.len()).is_some() {}
            if let Some(Ahead { length, line_breaks, sides, .. }) = ahead.pop_if(|brush| brush.left == self.text.len())
            {
                (self.text, self.line) = (&self.text[length..], line.saturating_add(line_breaks));
                entity.brushes.push(Brush { line, sides });
            } else if self.take("patchDef2") || self.take("patchDef3") {
                entity.patches.push(self.patch(line)?);
            } else if self.take("brushDef") {
                self.expect("{", "`{`")?;
                entity.brushes.push(self.brush(line, true)?);
                self.expect("}", "`}`")?;
            } else {
                entity.brushes.push(self.brush(line, false)?);
            }
        }
        Ok(entity)
    }

    /// Up to and with its closing brace. In a `brushDef`, a matrix comes before each texture.
    fn brush(&mut self, line: u32, has_matrices: bool) -> Result<Brush<'a>, Fault> {
        // Most brushes are boxes.
        let (mut sides, mut numbers) = (Vec::with_capacity(6), Vec::with_capacity(8));
        while !self.take("}") {
            let points = [self.point(0)?, self.point(0)?, self.point(0)?];
            if has_matrices {
                self.expect("(", "`(`")?;
                self.point(0)?;
                self.point(0)?;
                self.expect(")", "`)`")?;
            }
            let (texture, mut is_valve) = (self.texture()?, false);
            while self.take("[") {
                (0..4).try_for_each(|_| self.number().map(drop))?;
                self.expect("]", "`]`")?;
                is_valve = true;
            }
            numbers.clear();
            while !matches!(self.peek(), b"(" | b"}") {
                numbers.push(self.number()?);
            }
            // The content flags follow the numbers that place the texture.
            let placing = if has_matrices {
                0
            } else if is_valve {
                3
            } else {
                5
            };
            sides.push(Side {
                points,
                texture,
                contents: numbers.get(placing).map_or(0, |&flags| flags as i64 as u32),
            });
            limits::BRUSH_SIDES.check(sides.len() as u64).map_err(|cause| cause.at(Place::Line(line)))?;
        }
        Ok(Brush { line, sides })
    }

    /// Three numbers in brackets, and `more` that are passed over.
    fn point(&mut self, more: usize) -> Result<DVec3, Fault> {
        self.expect("(", "`(` to start a point")?;
        let point = DVec3::new(self.number()?, self.number()?, self.number()?);
        (0..more).try_for_each(|_| self.number().map(drop))?;
        self.expect(")", "`)` to end a point")?;
        Ok(point)
    }

    fn patch(&mut self, line: u32) -> Result<Patch, Fault> {
        self.expect("{", "`{`")?;
        let texture = self.texture()?.into_owned();
        self.expect("(", "`(`")?;
        while !self.take(")") {
            self.number()?;
        }
        self.expect("(", "`(`")?;
        let mut rows: Vec<Vec<DVec3>> = Vec::new();
        while self.take("(") {
            let mut row = Vec::new();
            while !self.take(")") {
                row.push(self.point(2)?);
            }
            rows.push(row);
        }
        [")", "}", "}"].into_iter().try_for_each(|end| self.expect(end, "the end of the patch"))?;
        let is_odd = |count: usize| count >= 3 && count % 2 == 1;
        if !is_odd(rows.len()) || !rows.iter().all(|row| is_odd(row.len()) && row.len() == rows[0].len()) {
            let found = "another grid".to_owned();
            return Err(Cause::Expected { wanted: "a patch with an odd number of rows and of columns", found }
                .at(Place::Line(line)));
        }
        Ok(Patch { line, texture, rows })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_ahead_changes_no_brush_line_or_error() {
        let (map, mut rng) = (include_bytes!("../../../tests/level/yard.map"), fastrand::Rng::with_seed(1));
        assert!(read_ahead(map).len() > 5);
        let insertions: [&[u8]; 7] = [b"", b"{\n", b"// {\n", b"\"", b"}\n", b"\r", b" {\r\n"];
        for _ in 0..400 {
            let (before, after) = map.split_at(rng.usize(..map.len()));
            let text = [before, insertions[rng.usize(..insertions.len())], after].concat();
            assert_eq!(format!("{:?}", entities(&text)), format!("{:?}", entities_with(&text, Vec::new())));
        }
    }
}
