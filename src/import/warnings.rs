//! Warnings, grouped by kind with a count and the first line.

use std::collections::BTreeMap;

use crate::Mesh;
use crate::text::count;

/// Something that a file may do many times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Oddity {
    DecimalComma,
    UnknownStatement,
    Curve,
    ShortFace,
    UnusableNormal,
    MissingNormal,
    CrossedPolygon,
}

impl Oddity {
    fn describe(self, times: usize) -> String {
        match self {
            Self::DecimalComma => format!("read the decimal comma in {} as a point", count(times, "number")),
            Self::UnknownStatement => format!("skipped {}", count(times, "unknown statement")),
            Self::Curve => {
                format!("skipped {}; export them as polygons", count(times, "curve or surface statement"))
            }
            Self::ShortFace => format!("skipped {} with fewer than three corners", count(times, "face")),
            Self::UnusableNormal => format!("ignored {} with no finite value", count(times, "normal")),
            Self::MissingNormal => {
                format!("ignored the normals that {} named and the file lacks", count(times, "triangle"))
            }
            Self::CrossedPolygon => {
                format!("could not split {} exactly, because the outline crosses itself", count(times, "polygon"))
            }
        }
    }
}

#[derive(Debug)]
struct Tally {
    times: usize,
    /// 0 in a binary file.
    first_line: u32,
    example: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Oddities(BTreeMap<Oddity, Tally>);

impl Oddities {
    /// `line` is 0 in a binary file.
    pub fn note(&mut self, oddity: Oddity, line: u32) {
        self.note_example(oddity, line, || None);
    }

    pub fn note_example(&mut self, oddity: Oddity, line: u32, example: impl FnOnce() -> Option<String>) {
        self.0.entry(oddity).or_insert_with(|| Tally { times: 0, first_line: line, example: example() }).times += 1;
    }

    /// Takes over what was noted in a later stretch of the file, whose lines count on from `lines_before`.
    pub fn absorb(&mut self, later: &mut Self, lines_before: u32) {
        for (oddity, tally) in std::mem::take(&mut later.0) {
            let first = Tally { times: 0, first_line: tally.first_line.saturating_add(lines_before), ..tally };
            self.0.entry(oddity).or_insert(first).times += tally.times;
        }
    }

    pub fn times(&self, oddity: Oddity) -> usize {
        self.0.get(&oddity).map_or(0, |tally| tally.times)
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(oddity, tally)| {
            oddity.describe(tally.times) + &first_of(tally.times, tally.first_line, tally.example.as_deref())
        })
    }
}

pub(super) fn about_dropped(mesh: &Mesh) -> Option<String> {
    let (times, first) = (mesh.dropped().len(), mesh.dropped().first()?);
    let place = first_of(times, first.line.unwrap_or(0), None);
    Some(format!("dropped {} with a corner that is NaN or infinite{place}", count(times, "triangle")))
}

/// ` (line 4)`, or `` (first on line 4: `vw`)``.
fn first_of(times: usize, line: u32, example: Option<&str>) -> String {
    if line == 0 {
        return String::new();
    }
    let first = if times > 1 { "first on " } else { "" };
    let example = example.map(|example| format!(": {example}")).unwrap_or_default();
    format!(" ({first}line {line}{example})")
}
