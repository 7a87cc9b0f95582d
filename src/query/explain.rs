//! The record of what a query really visited and tested.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::IndexKind;
use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::spatial::Observer;
use crate::text;

/// How many triangles the readable text lists for each verdict.
const LISTED: usize = 24;

/// The steps that led to an answer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Explanation {
    pub index: IndexKind,
    /// The cells or the nodes, each once, in the order of the first visit.
    pub visited: Vec<Aabb>,
    /// Each once, in the order of the first test.
    pub triangles: Vec<TestedTriangle>,
    /// How many triangles a query with no index tests: all of them.
    pub brute_force: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct TestedTriangle {
    pub index: u32,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    /// Skipped by the facing test.
    FacingAway,
    /// Out of reach, or beaten by a nearer one.
    TooFar,
    /// Part of the answer.
    Hit,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Hit, Self::TooFar, Self::FacingAway];

    pub fn label(self) -> &'static str {
        match self {
            Self::FacingAway => "facing away",
            Self::TooFar => "too far",
            Self::Hit => "hit",
        }
    }
}

impl Explanation {
    pub fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = u32> {
        self.triangles.iter().filter(move |tested| tested.verdict == verdict).map(|tested| tested.index)
    }
}

/// The observer that an explained query runs with.
#[derive(Default)]
pub(super) struct Recorder {
    visited: Vec<Aabb>,
    tested: Vec<u32>,
    /// A slide or a sweep searches more than once.
    seen_boxes: FxHashSet<[[u64; 3]; 2]>,
    seen_triangles: FxHashSet<u32>,
}

impl Observer for Recorder {
    fn visit(&mut self, bounds: impl FnOnce() -> Aabb) {
        let bounds = bounds();
        if self.seen_boxes.insert([bounds.min, bounds.max].mapped(|corner| corner.to_array().mapped(f64::to_bits))) {
            self.visited.push(bounds);
        }
    }

    fn test(&mut self, triangles: &[u32]) {
        self.tested.extend(triangles.iter().filter(|&&index| self.seen_triangles.insert(index)));
    }
}

impl Recorder {
    pub fn finish(self, index: IndexKind, brute_force: usize, verdict: impl Fn(u32) -> Verdict) -> Explanation {
        let triangles = self.tested.into_iter().map(|index| TestedTriangle { index, verdict: verdict(index) });
        Explanation { index, visited: self.visited, triangles: triangles.collect(), brute_force }
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("index", &self.index)?;
        map.serialize_entry(&format!("{}s", self.index.unit()), &self.visited)?;
        map.serialize_entry("triangles", &self.triangles)?;
        map.serialize_entry("tested", &self.triangles.len())?;
        map.serialize_entry("brute_force", &self.brute_force)?;
        map.end()
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let visited = text::count(self.visited.len(), self.index.unit());
        let (tested, all) = (text::count(self.triangles.len(), "triangle"), text::thousands(self.brute_force));
        write!(f, "visited {visited} and tested {tested}; brute force tests {all}")?;
        for verdict in Verdict::ALL {
            let mut triangles: Vec<u32> = self.with_verdict(verdict).collect();
            triangles.sort_unstable();
            if !triangles.is_empty() {
                write!(f, "\n  {}: {}", verdict.label(), some_triangles(&triangles))?;
            }
        }
        Ok(())
    }
}

pub(super) fn some_triangles(triangles: &[u32]) -> String {
    let numbers: Vec<String> = triangles.iter().map(u32::to_string).collect();
    text::some_of(numbers.iter().map(String::as_str), LISTED)
}
