//! Any one OBJ statement, in all the forms that exporters and people write it.

use std::borrow::Cow;

use glam::{DVec3, Vec3};

use super::chunk::{Chunk, Corner, Label};
use crate::import::draft::Position;
use crate::import::error::{Cause, quoted};
use crate::import::warnings::Oddity;
use crate::import::{encoding, limits, numbers};

/// Statements that change no triangle.
const IRRELEVANT: &str = "vt s mg lod bevel c_interp d_interp usemap maplib shadow_obj trace_obj";
const CURVES: &str = "vp cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con ctech stech";
const NAMING: &str = "o g usemtl mtllib";

/// Parses the statement at the start of `text`, and returns what follows it.
pub(super) fn parse<'a>(chunk: &mut Chunk, text: &'a [u8], corners: &mut Vec<Corner>) -> Result<&'a [u8], Cause> {
    let (statement, lines, rest) = join_continued(text);
    chunk.line += 1;
    let plain = encoding::without_typography(&statement);
    let (keyword, arguments) = split_keyword(&plain);
    let mut lower_case = [0; 2];
    let short_keyword = lower_case.get_mut(..keyword.len()).map(|short| {
        short.copy_from_slice(keyword);
        short.make_ascii_lowercase();
        &*short
    });
    match short_keyword {
        Some(b"") => {}
        Some(b"v") => {
            let position = vector(chunk, arguments)?;
            chunk.positions.push(Position(position));
        }
        Some(b"vn") => {
            // An unreadable normal keeps its slot, and never blocks the geometry.
            let normal = vector(chunk, arguments).map_or(Vec3::NAN, DVec3::as_vec3);
            chunk.push_normal(normal);
        }
        Some(b"f" | b"fo") => {
            read_corners(arguments, corners)?;
            chunk.push_face(corners);
        }
        Some(b"l") => chunk.polylines += 1,
        Some(b"p") => chunk.points += words(before_comment(arguments)).count(),
        Some(b"o") => chunk.push_label(Label::Object(name(arguments))),
        Some(b"g") => chunk.push_label(Label::Group(name(arguments))),
        _ if is_one_of(keyword, "usemtl") => chunk.push_label(Label::Material(name(arguments))),
        _ if is_one_of(keyword, "mtllib") => chunk.push_label(Label::Library(name(arguments))),
        _ if is_one_of(keyword, IRRELEVANT) => {}
        _ if is_one_of(keyword, CURVES) => chunk.oddities.note(Oddity::Curve, chunk.line),
        _ => chunk.oddities.note_example(Oddity::UnknownStatement, chunk.line, || Some(quoted(keyword))),
    }
    chunk.line += lines - 1;
    Ok(rest)
}

/// The first line, and the text after its ending: LF, CR LF, CR, or the CR CR LF of a double conversion.
fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, ending) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    match ending {
        [b'\r', b'\r', b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => (line, rest),
        [] => (line, ending),
    }
}

/// The first statement, how many lines it takes, and the text after it.
fn join_continued(text: &[u8]) -> (Cow<'_, [u8]>, u32, &[u8]) {
    let (first, mut rest) = split_line(text);
    let before_backslash = |line| {
        let start = <[u8]>::trim_ascii_end(line).strip_suffix(b"\\")?;
        // A comment or a name may end in a Windows path, which must not swallow the next line.
        let ends_a_path = is_one_of(split_keyword(first).0, NAMING) && !start.last().is_none_or(is_space);
        (!ends_a_path && before_comment(start).len() == start.len()).then_some(start)
    };
    let (mut joined, mut line, mut lines) = (Vec::new(), first, 1);
    while let Some(start) = before_backslash(line) {
        joined.extend_from_slice(start.trim_ascii());
        joined.push(b' ');
        (line, rest) = split_line(rest);
        lines += 1;
    }
    if lines == 1 {
        return (Cow::Borrowed(first), 1, rest);
    }
    joined.extend_from_slice(line.trim_ascii());
    (Cow::Owned(joined), lines, rest)
}

/// The keyword is empty on a blank line or a comment.
pub(super) fn split_keyword(statement: &[u8]) -> (&[u8], &[u8]) {
    let statement = &statement[statement.iter().take_while(|byte| is_space(byte)).count()..];
    let length = match statement {
        // Fixed-width columns leave no room for a space before a long negative number.
        [b'v' | b'f', b'-' | b',', ..] => 1,
        [b'v', b'n', b'-' | b',', ..] => 2,
        _ => statement.iter().take_while(|byte| !is_space(byte) && **byte != b'#').count(),
    };
    statement.split_at(length)
}

/// Ctrl-Z ends some DOS files.
fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c | 0x1a)
}

fn is_one_of(keyword: &[u8], keywords: &str) -> bool {
    keywords.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(keyword))
}

pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(is_space).filter(|word| !word.is_empty())
}

/// The `#` in `1.#QNAN` starts no comment.
pub(super) fn before_comment(text: &[u8]) -> &[u8] {
    let is_in_number = |at: usize| {
        let follows_one = text[..at].ends_with(b"1.") || text[..at].ends_with(b"1,");
        follows_one && text.get(at + 1).is_some_and(u8::is_ascii_uppercase)
    };
    &text[..memchr::memchr_iter(b'#', text).find(|&at| !is_in_number(at)).unwrap_or(text.len())]
}

/// The rest of the line, up to a comment. `Wall#2`, `#ff0000` and 3ds Max's `Material #25` are names.
pub(super) fn name(arguments: &[u8]) -> String {
    let text = arguments.trim_ascii();
    let starts_comment = |&at: &usize| match text[..at].last() {
        None => text.get(1).is_none_or(is_space),
        Some(before) => is_space(before) && !text.get(at + 1).is_some_and(u8::is_ascii_digit),
    };
    let end = memchr::memchr_iter(b'#', text).find(starts_comment).unwrap_or(text.len());
    encoding::name(&text[..end]).trim_matches(|c: char| c.is_whitespace() || c == '\0').to_owned()
}

/// The first three numbers. More may follow: a weight, or a colour.
///
/// A comma at either end of a word separates. One inside a word is a decimal comma when there are
/// three words, and otherwise it separates, if that leaves no doubt.
fn vector(chunk: &mut Chunk, arguments: &[u8]) -> Result<DVec3, Cause> {
    let arguments = before_comment(arguments);
    let spaced = words(arguments).map(without_end_commas).filter(|word| !word.is_empty());
    if spaced.clone().count() >= 3 || !spaced.clone().any(|word| word.contains(&b',')) {
        return coordinates(chunk, spaced);
    }
    let pieces = spaced.clone().flat_map(|word| word.split(|&byte| byte == b','));
    if arguments.contains(&b'.') || (spaced.count(), pieces.clone().count()) == (1, 3) {
        coordinates(chunk, pieces)
    } else {
        Err(Cause::AmbiguousCommas(quoted(arguments.trim_ascii())))
    }
}

fn without_end_commas(word: &[u8]) -> &[u8] {
    let word = word.strip_suffix(b",").unwrap_or(word);
    // In `,5` the comma may be a decimal one, but in `,-5` and `,0.5` it cannot.
    word.strip_prefix(b",").filter(|rest| !rest.iter().all(u8::is_ascii_digit)).unwrap_or(word)
}

fn coordinates<'a>(chunk: &mut Chunk, mut words: impl Iterator<Item = &'a [u8]>) -> Result<DVec3, Cause> {
    let mut read = |word: &[u8]| {
        let number = numbers::number(word).ok_or_else(|| Cause::expected("a number", word))?;
        if number.has_decimal_comma {
            chunk.oddities.note(Oddity::DecimalComma, chunk.line);
        }
        Ok::<_, Cause>(number.value)
    };
    let mut next = || read(words.next().unwrap_or_default());
    let vector = DVec3::new(next()?, next()?, next()?);
    // Read only to be checked: a lost line break would otherwise lose a vertex and shift every index.
    words.try_for_each(|word| read(word).map(drop))?;
    Ok(vector)
}

fn read_corners(arguments: &[u8], corners: &mut Vec<Corner>) -> Result<(), Cause> {
    corners.clear();
    let separates = |byte: &u8| is_space(byte) || matches!(byte, b',' | 0);
    for word in before_comment(arguments).split(separates).filter(|word| !word.is_empty()) {
        let corner = corner(word).ok_or_else(|| Cause::expected("a corner such as `7`, `7//2` or `7/3/2`", word))?;
        if corner.vertex == 0 {
            return Err(Cause::ZeroIndex);
        }
        corners.push(corner);
        limits::POLYGON_CORNERS.check(corners.len() as u64)?;
    }
    Ok(())
}

/// The texture and normal slots may be empty or 0.
fn corner(word: &[u8]) -> Option<Corner> {
    let mut slots = word.split(|&byte| byte == b'/');
    let vertex = numbers::integer(slots.next()?).filter(|index| index.unsigned_abs() <= limits::VERTICES.most)?;
    let mut optional = || slots.next().filter(|slot| !slot.is_empty()).map_or(Some(0), numbers::integer);
    let (_texture, normal) = (optional()?, optional()?);
    // A wild normal index is only one more normal that the file lacks.
    let most = limits::VERTICES.most as i64;
    slots.all(<[u8]>::is_empty).then_some(Corner { vertex: vertex as i32, normal: normal.clamp(-most, most) as i32 })
}
