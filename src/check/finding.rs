//! What the rules report.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::causes::Prop;
use super::{BlockedBy, groups};
use crate::geometry::{Aabb, Triangle};
use crate::query::primitives::closest_on_triangle;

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
    /// A narrow gap between open edges, or in the ground
    Crack,
    /// An opening inside a surface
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
    /// A place that the agent gets into and never out of
    Stuck,
    /// A goal that no spawn leads to
    Unreachable,
    /// Ground that was in reach when the baseline was written
    ReachLost,
    /// In a recording, a contact whose normal belongs to no surface there
    Snag,
    /// In a recording, a body that stayed deep inside something fixed
    Sunk,
    /// In a recording, an answer of the game's that differs from the exact one
    WrongAnswer,
    /// In a recording, a body whose centre crossed something solid between two ticks
    PassedThrough,
}

/// How much a finding matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It changes nothing in play
    Note,
    /// It can be felt, or lets shots through
    Warning,
    /// It traps the agent, drops it, blocks it unseen or lets it through something
    Error,
}

/// One fault, be it a single triangle or a whole seam.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule and a digest of the place, such as `crack-5f1c09`. Reordering faces does not change it.
    pub id: String,
    /// The id of its [`Cause`](super::Cause).
    pub cause: String,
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
    /// The names of the bodies that it touches, each of which is named as its part is.
    pub bodies: Vec<String>,
    /// The triangles that it touches, ascending.
    pub triangles: Vec<u32>,
    /// The source line of one of them, or that of the recording. Binary files have none.
    pub line: Option<u32>,
    /// One sentence: what the player will meet, and how to mend it.
    pub message: String,
    /// With a spawn, whether the agent can get to it. One that it cannot is only a note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reachable: Option<bool>,
    /// For a leak, the agent's feet from the spawn; for a thin wall or a body that passed through, its centre before
    /// and after the tick; for a snag, its normal; for a wrong answer, the query.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<DVec3>,
    /// For a goal that cannot be reached, what is in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<BlockedBy>,
    /// In a recording, when it happened or began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<u64>,
    /// Equal for the findings of one cause.
    #[serde(skip)]
    pub(crate) group: u32,
    #[serde(skip)]
    pub(super) prop: Option<Prop>,
    #[serde(skip)]
    pub(super) formerly: Vec<DVec3>,
    #[serde(skip)]
    pub(crate) edges: Vec<[DVec3; 2]>,
    #[serde(skip)]
    pub(crate) faces: Vec<Triangle>,
    /// A unit vector toward the side from which it is best seen.
    #[serde(skip)]
    pub(crate) facing: DVec3,
}

impl Finding {
    /// It has no id and no cause until it is listed with the others.
    pub(super) fn new(defect: Defect, reachable: Option<bool>) -> Self {
        Self {
            id: String::new(),
            cause: String::new(),
            rule: defect.rule,
            severity: if reachable == Some(false) { Severity::Note } else { defect.severity },
            position: defect.position,
            size: defect.size,
            bodies: defect.parts.clone(),
            parts: defect.parts,
            triangles: defect.triangles,
            line: defect.line,
            message: defect.message,
            reachable,
            path: defect.path,
            blocked_by: defect.blocked_by,
            tick: defect.tick,
            group: u32::MAX,
            prop: defect.prop,
            formerly: defect.formerly,
            edges: defect.edges,
            faces: defect.faces,
            facing: defect.facing,
        }
    }

    /// Its position, and about `most` corners of its edges and faces.
    pub(crate) fn outline(&self, most: usize) -> impl Iterator<Item = DVec3> + Clone {
        let stride = (2 * self.edges.len() + 3 * self.faces.len()).div_ceil(most).max(1);
        let faces = self.faces.iter().step_by(stride).flat_map(|face| face.0);
        [self.position].into_iter().chain(self.edges.iter().step_by(stride).flatten().copied()).chain(faces)
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb::around(self.outline(usize::MAX))
    }

    /// Whether a point is on it, or no more than `drift` off.
    pub(super) fn lies_at(&self, point: DVec3, drift: f64) -> bool {
        // The middle of a quad that is not flat moves by up to this share of it when it is split the other way.
        const WARP: f64 = 0.05;
        // A crack's edges run down its middle, and a lip's along its top.
        let width = if matches!(self.rule, Rule::Crack | Rule::Lip) { self.size / 2.0 } else { 0.0 };
        let is_on_edge = |&edge: &[DVec3; 2]| groups::distance_to_edge(point, edge) <= drift + width;
        let is_on_face = |face: &Triangle| {
            let off = point - closest_on_triangle(point, face);
            let across = off.dot(face.normal());
            (off - face.normal() * across).length() <= drift + across.abs()
                && across.abs() <= drift + WARP * face.longest_edge()
                // The faces of a misfit are samples, and its furthest point may be between them.
                || matches!(self.rule, Rule::InvisibleWall | Rule::WalkThrough) && off.length() <= drift + self.size / 4.0
        };
        self.position.distance(point) <= drift || self.edges.iter().any(is_on_edge) || self.faces.iter().any(is_on_face)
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
    pub blocked_by: Option<BlockedBy>,
    pub tick: Option<u64>,
    pub prop: Option<Prop>,
    /// Where the first release put this fault, if that was not on it. Its baselines hold these points.
    pub formerly: Vec<DVec3>,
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
            blocked_by: None,
            tick: None,
            prop: None,
            formerly: Vec::new(),
        }
    }
}
