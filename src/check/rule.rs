//! The rules' names, and what their sizes measure.

use std::fmt;
use std::str::FromStr;

use super::{Rule, Severity};
use crate::{Units, text};

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = &[
        Self::Degenerate,
        Self::Duplicate,
        Self::Flipped,
        Self::InsideOut,
        Self::NormalMismatch,
        Self::Crack,
        Self::Hole,
        Self::TJunction,
        Self::Lip,
        Self::NonManifold,
        Self::InvisibleWall,
        Self::WalkThrough,
        Self::Tunnel,
        Self::Leak,
    ];

    /// The name that flags and JSON use, such as `t-junction`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// Whether it is one of the ten that need nothing but the mesh.
    pub(super) fn is_of_the_surface(self) -> bool {
        self <= Self::NonManifold
    }

    /// What it finds, as a phrase.
    pub(crate) fn summary(self) -> &'static str {
        self.words().2
    }

    /// A finding's size with what it measures: "gap 4 mm", "area 2.5 m²".
    pub(crate) fn describe_size(self, size: f64, units: Units) -> String {
        let metres = |power: i32| text::significant(size * units.to_metres(1.0).powi(power), 3);
        let amount = match self {
            Self::Duplicate | Self::Flipped | Self::NormalMismatch => format!("{} m²", metres(2)),
            Self::InsideOut => format!("{} m³", metres(3)),
            Self::Tunnel => format!("{} m/s", metres(1)),
            _ => units.describe(size),
        };
        format!("{} {amount}", self.words().1)
    }

    /// The name, what the size measures, and the summary.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Degenerate => ("degenerate", "longest edge", "triangles with no area"),
            Self::Duplicate => ("duplicate", "area", "the same triangles twice"),
            Self::Flipped => ("flipped", "area", "faces wound against their neighbours"),
            Self::InsideOut => ("inside-out", "volume", "closed surfaces that face inward"),
            Self::NormalMismatch => ("normal-mismatch", "area", "normals that point against the winding"),
            Self::Crack => ("crack", "gap", "narrow gaps between open edges"),
            Self::Hole => ("hole", "width", "openings inside a surface"),
            Self::TJunction => ("t-junction", "edge", "vertices on another triangle's edge"),
            Self::Lip => ("lip", "height", "tiny steps in level ground"),
            Self::NonManifold => ("non-manifold", "length", "edges of three or more faces"),
            Self::InvisibleWall => ("invisible-wall", "distance", "collision far from anything visible"),
            Self::WalkThrough => ("walk-through", "distance", "visible things far outside all collision"),
            Self::Tunnel => ("tunnel", "safe up to", "walls that a fast agent passes in one tick"),
            Self::Leak => ("leak", "width", "places to fall out of the level"),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A word that is no rule's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no rule \"{}\"; did you mean {}? The rules are {}",
    text::printable(.0),
    text::nearest(.0, names()).unwrap_or_default(),
    text::some_of(names(), usize::MAX)
)]
pub struct UnknownRule(String);

fn names() -> impl Iterator<Item = &'static str> {
    Rule::ALL.iter().map(|rule| rule.name())
}

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        Self::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| UnknownRule(name.to_owned()))
    }
}

impl Severity {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
