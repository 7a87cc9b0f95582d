//! A query as plain data: what a batch line, a command and the panel all ask.

mod parse;
mod run;
#[cfg(test)]
mod tests;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::{GridError, QueryError};
pub(crate) use run::Target;

/// One question. Which fields an op takes is checked when it is answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub(crate) struct Request {
    pub op: Op,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<DVec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<DVec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<DVec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<f64>,
    /// Makes the probe a box, in place of `radius`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub half_extents: Option<DVec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<DQuat>,
    pub faces: Faces,
    pub explain: bool,
    /// By default the tree answers and the grid explains. `cell` always uses the grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<IndexKind>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Op {
    /// The triangles of the grid cell that holds a point
    Cell,
    /// The nearest point of the mesh
    Closest,
    /// What the probe touches where it stands
    #[default]
    Contact,
    /// The first triangle on a segment
    Ray,
    /// The first thing that the moving probe hits
    Sweep,
    /// Where the probe ends, sliding along what it meets
    Slide,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Faces {
    /// Both sides of a triangle collide
    #[default]
    Both,
    /// Only the triangles that face the start
    Front,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum IndexKind {
    /// The sparse uniform grid
    #[default]
    Grid,
    /// The tree of nested boxes
    Tree,
}

/// Why a request got no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum RequestError {
    #[error("a query must be a JSON object such as {{\"op\": \"closest\", \"at\": [0, 1, 0]}}")]
    NotAnObject,
    #[error("a query needs an `op`, such as \"closest\"")]
    NoOp,
    #[error("unknown field `{field}`; did you mean `{nearest}`?")]
    UnknownField { field: String, nearest: &'static str },
    #[error("`{field}` must be {wanted}, not {found}")]
    WrongType { field: String, wanted: &'static str, found: String },
    #[error("`{op}` needs `{field}`")]
    Missing { op: &'static str, field: &'static str },
    #[error("`{op}` takes no `{field}`; leave it out")]
    Unused { op: &'static str, field: &'static str },
    #[error("`half_extents` makes the probe a box, which has no `{0}`; leave one of the two out")]
    NotOfABox(&'static str),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(transparent)]
    Grid(#[from] GridError),
}

impl Op {
    pub const ALL: [Self; 6] = [Self::Cell, Self::Closest, Self::Contact, Self::Ray, Self::Sweep, Self::Slide];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cell => "cell",
            Self::Closest => "closest",
            Self::Contact => "contact",
            Self::Ray => "ray",
            Self::Sweep => "sweep",
            Self::Slide => "slide",
        }
    }

    /// Whether it takes `from` and `to` instead of `at`.
    pub fn moves(self) -> bool {
        matches!(self, Self::Ray | Self::Sweep | Self::Slide)
    }

    /// Whether it takes the fields of a shape.
    pub fn has_shape(self) -> bool {
        matches!(self, Self::Contact | Self::Sweep | Self::Slide)
    }
}

impl IndexKind {
    /// What it is made of.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Grid => "cell",
            Self::Tree => "node",
        }
    }
}

impl Request {
    /// An op for a probe and its next move, with just the fields that the op takes.
    pub fn for_probe(op: Op, center: DVec3, to: DVec3, radius: f64, height: Option<f64>) -> Self {
        Self {
            op,
            at: (!op.moves()).then_some(center),
            from: op.moves().then_some(center),
            to: op.moves().then_some(to),
            radius: op.has_shape().then_some(radius),
            height: height.filter(|_| op.has_shape()),
            ..Self::default()
        }
    }

    /// The index that answering will ask its [`Target`] for. It never asks for the other.
    pub fn index_used(&self) -> IndexKind {
        match self.index {
            _ if self.op == Op::Cell => IndexKind::Grid,
            Some(index) => index,
            None if self.explain => IndexKind::Grid,
            None => IndexKind::Tree,
        }
    }
}
