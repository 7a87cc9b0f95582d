//! What the rules report.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::geometry::Triangle;

/// A kind of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// A triangle with no area, or with a corner that is not finite
    Degenerate,
    /// The same triangle twice, wound the same way
    Duplicate,
    /// Faces wound against their neighbours
    Flipped,
    /// A closed surface that faces inward and holds nothing
    InsideOut,
    /// File normals that point against the winding
    NormalMismatch,
    /// A narrow gap between open edges
    Crack,
    /// A loop of open edges inside a surface
    Hole,
    /// A vertex on another triangle's edge
    TJunction,
    /// A tiny step between floors that look level
    Lip,
    /// An edge of three or more faces
    NonManifold,
    /// Collision far from anything visible
    InvisibleWall,
    /// Something visible far outside all collision
    WalkThrough,
    /// A wall that a fast agent passes in one tick
    Tunnel,
    /// A place where the agent can fall out of the level
    Leak,
}

/// How much a finding matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing
    Note,
    /// Players may notice
    Warning,
    /// Players will notice
    Error,
}

/// One fault, be it a single triangle or a whole seam.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule and a digest of the place, such as `crack-5f1c09`. Reordering faces does not change it.
    pub id: String,
    /// The rule that fits it best.
    pub rule: Rule,
    /// How much it matters.
    pub severity: Severity,
    /// A point on it.
    pub position: DVec3,
    /// A length, area, volume or speed in the file's units, as the rule defines.
    pub size: f64,
    /// The names of the parts that it touches.
    pub parts: Vec<String>,
    /// The triangles that it touches, ascending.
    pub triangles: Vec<u32>,
    /// The source line of one of them. Binary files have none.
    pub line: Option<u32>,
    /// One sentence: what the player will meet, and how to mend it.
    pub message: String,
    /// With a spawn, whether the agent can get to it. One that it cannot is only a note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reachable: Option<bool>,
    /// For a leak, the agent's feet from the spawn; for a thin wall, its centre before and after the tick.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<DVec3>,
    #[serde(skip)]
    pub(crate) edges: Vec<[DVec3; 2]>,
    #[serde(skip)]
    pub(crate) faces: Vec<Triangle>,
    /// A unit vector toward the side from which it is best seen.
    #[serde(skip)]
    pub(crate) facing: DVec3,
}

impl Finding {
    /// It has no id until it is listed with the others.
    pub(super) fn new(defect: Defect, reachable: Option<bool>) -> Self {
        let Defect { rule, severity, position, size, parts, triangles, line, message, edges, faces, facing, path } =
            defect;
        let (id, severity) = (String::new(), if reachable == Some(false) { Severity::Note } else { severity });
        Self {
            id,
            rule,
            severity,
            position,
            size,
            parts,
            triangles,
            line,
            message,
            reachable,
            path,
            edges,
            faces,
            facing,
        }
    }
}

/// One fault as a rule finds it, before it gets its id and its place in the list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Defect {
    pub rule: Rule,
    pub severity: Severity,
    /// On the defect, and the same however the faces are ordered, because the id is made from it.
    pub position: DVec3,
    pub size: f64,
    pub parts: Vec<String>,
    /// Numbered as in the files that were opened.
    pub triangles: Vec<u32>,
    pub line: Option<u32>,
    /// One sentence: what the player will meet, and how to mend it.
    pub message: String,
    /// The edges to highlight.
    pub edges: Vec<[DVec3; 2]>,
    /// The faces to highlight.
    pub faces: Vec<Triangle>,
    /// A unit vector toward the side from which the defect is best seen.
    pub facing: DVec3,
    /// For a leak, the agent's feet from the spawn; for a thin wall, its centre before and after the tick.
    pub path: Vec<DVec3>,
}

impl Defect {
    /// One that is nowhere and touches nothing yet, for a rule to fill in with `..`.
    pub fn new(rule: Rule, severity: Severity) -> Self {
        Self {
            rule,
            severity,
            position: DVec3::ZERO,
            size: 0.0,
            parts: Vec::new(),
            triangles: Vec::new(),
            line: None,
            message: String::new(),
            edges: Vec::new(),
            faces: Vec::new(),
            facing: DVec3::ZERO,
            path: Vec::new(),
        }
    }
}
