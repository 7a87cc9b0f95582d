//! Text STL: solids made of facets. Keywords may be in any letter case, and lines may break anywhere.

use glam::{DVec3, Vec3};

use super::push_facet;
use crate::import::draft::{Draft, Numbering};
use crate::import::error::{Cause, Fault};
use crate::import::records::{Records, Stretch};
use crate::import::source::Stream;
use crate::import::words::Words;
use crate::import::{encoding, limits};

/// `stem` names a solid that has no name.
pub(in crate::import) fn read(text: Stream<'_>, stem: &str, warnings: &mut Vec<String>) -> Result<Draft, Fault> {
    let mut reader = Reader::new(text, Draft::default(), false);
    if reader.next_facet(stem)? {
        let parse = |text: &[u8], stretch: &mut Stretch, draft: &mut Draft| {
            let mut reader = Reader::new(Box::new(text), std::mem::take(draft), true);
            let is_plain = reader.read_to_end(stem).is_ok();
            (stretch.lines, *draft) = (reader.words.line() - 1, reader.draft);
            is_plain
        };
        let facets =
            Records { count: u64::MAX, numbering: Numbering::FromStretch, cut: &up_to_last_facet, parse: &parse };
        reader.words.read_records(&facets, &mut reader.draft)?;
        reader.read_to_end(stem)?;
    }
    if reader.is_in_part {
        warnings.push("the last solid has no `endsolid`, so the file may be cut off".to_owned());
    }
    Ok(reader.draft)
}

/// The word `endfacet` at the start of a line cannot be part of a name or a remark.
fn up_to_last_facet(text: &[u8], _: u64) -> Stretch {
    const END: &[u8] = b"endfacet";
    let mut line_end = text.len();
    while let Some(line_break) = memchr::memrchr2(b'\n', b'\r', &text[..line_end]) {
        let line = text[line_break..line_end].trim_ascii_start();
        let end = line_end - line.len() + END.len();
        let is_whole_word = text.get(end).is_some_and(u8::is_ascii_whitespace);
        if is_whole_word && line.get(..END.len()).is_some_and(|word| word.eq_ignore_ascii_case(END)) {
            return Stretch { bytes: end as u64, ..Stretch::default() };
        }
        line_end = line_break;
    }
    Stretch::default()
}

enum Keyword {
    /// `solid` or `endsolid`. Either ends the part, and may carry a name.
    Boundary,
    Facet,
    /// A comment, or the colour that a few programs add.
    Remark,
}

struct Reader<'a> {
    words: Words<'a>,
    draft: Draft,
    /// The name after the last `solid` or `endsolid`.
    name: Option<String>,
    /// Whether a facet has come since then.
    is_in_part: bool,
    corners: Vec<DVec3>,
}

impl<'a> Reader<'a> {
    fn new(text: Stream<'a>, draft: Draft, is_in_part: bool) -> Self {
        Self { words: Words::new(text), draft, name: None, is_in_part, corners: Vec::new() }
    }

    fn read_to_end(&mut self, stem: &str) -> Result<(), Fault> {
        while self.next_facet(stem)? {}
        Ok(())
    }

    /// Reads up to the end of the next facet. Returns false where there is none.
    fn next_facet(&mut self, stem: &str) -> Result<bool, Fault> {
        while self.words.advance()? {
            let has_facet = match self.keyword()? {
                Keyword::Facet => true,
                Keyword::Boundary => {
                    self.is_in_part = false;
                    self.read_name()?
                }
                Keyword::Remark => self.words.skip_rest_of_line().map(|()| false)?,
            };
            if has_facet {
                if !std::mem::replace(&mut self.is_in_part, true) {
                    self.draft.raw.start_part(self.name.take().unwrap_or_else(|| stem.to_owned()));
                }
                return self.read_facet().map(|()| true);
            }
        }
        Ok(false)
    }

    fn keyword(&mut self) -> Result<Keyword, Fault> {
        if self.words.word_is("facet") {
            Ok(Keyword::Facet)
        } else if self.words.word_is("solid") || self.is_pair("end", "solid")? {
            Ok(Keyword::Boundary)
        } else if self.words.word_is("color") || matches!(self.words.word(), [b'#' | b';', ..]) {
            Ok(Keyword::Remark)
        } else {
            Err(self.words.unexpected("`facet`, `solid` or `endsolid`"))
        }
    }

    /// Reads to the end of the line. Returns true if it stopped at a facet instead, as in a file of one line.
    fn read_name(&mut self) -> Result<bool, Fault> {
        let mut name = Vec::new();
        let mut facet_at = None;
        let mut has_facet = false;
        while !has_facet && self.words.advance_on_line()? {
            if let Some(start) = facet_at.filter(|_| self.words.word_is("normal")) {
                name.truncate(start);
                self.words.put_back();
                has_facet = true;
            } else {
                facet_at = self.words.word_is("facet").then_some(name.len());
                name.extend([self.words.word(), b" "].concat());
                limits::LINE_BYTES.check(name.len() as u64).map_err(|cause| self.words.fault(cause))?;
            }
        }
        self.name =
            Some(limits::shortened(&encoding::name(name.trim_ascii())).to_owned()).filter(|name| !name.is_empty());
        Ok(has_facet)
    }

    /// Reads what follows the word `facet`.
    fn read_facet(&mut self) -> Result<(), Fault> {
        let line = self.words.line();
        self.advance()?;
        let normal = if self.words.word_is("normal") { self.read_vector()?.as_vec3() } else { Vec3::ZERO };
        self.expect_pair("outer", "loop", "`outer loop`")?;
        self.advance()?;
        self.corners.clear();
        while self.words.word_is("vertex") {
            let corner = self.read_vector()?;
            self.corners.push(corner);
            limits::POLYGON_CORNERS.check(self.corners.len() as u64).map_err(|cause| self.words.fault(cause))?;
        }
        self.expect_pair("end", "loop", "`vertex` or `endloop`")?;
        self.advance()?;
        self.expect_pair("end", "facet", "`endfacet`")?;
        push_facet(&mut self.draft, &self.corners, normal, line).map_err(|cause| self.words.fault(cause))
    }

    /// Reads three numbers, and moves on to the word after them.
    fn read_vector(&mut self) -> Result<DVec3, Fault> {
        let mut number = || self.advance().and_then(|()| self.words.number(&mut self.draft.oddities));
        let vector = DVec3::new(number()?, number()?, number()?);
        self.advance().map(|()| vector)
    }

    fn advance(&mut self) -> Result<(), Fault> {
        let cut_off = || Cause::CutOff("it ends inside a facet".to_owned());
        if self.words.advance()? { Ok(()) } else { Err(self.words.fault(cut_off())) }
    }

    /// Whether this is a keyword of two words, with or without a space between them.
    fn is_pair(&mut self, first: &str, second: &str) -> Result<bool, Fault> {
        let Some((start, rest)) = self.words.word().split_at_checked(first.len()) else { return Ok(false) };
        Ok(match (start.eq_ignore_ascii_case(first.as_bytes()), rest) {
            (false, _) => false,
            (true, []) => self.words.advance()? && self.words.word_is(second),
            (true, rest) => rest.eq_ignore_ascii_case(second.as_bytes()),
        })
    }

    fn expect_pair(&mut self, first: &str, second: &str, wanted: &'static str) -> Result<(), Fault> {
        if self.is_pair(first, second)? { Ok(()) } else { Err(self.words.unexpected(wanted)) }
    }
}
