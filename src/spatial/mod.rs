//! The two indexes over a mesh's triangles: a sparse grid and a tree of nested boxes.
//!
//! Both only propose triangles to a [`Search`], which decides in `f64`. They work about the mesh's
//! origin and always err towards proposing too many, so the choice of index changes no answer.

mod boxes;
mod crosshair;
mod grid;
mod memory;
mod packet;
mod search;
mod tree;

pub(crate) use boxes::{Beam, Boxes, Region, squared_limit};
pub(crate) use crosshair::{Crosshair, longest_axis, other_axes};
pub use grid::GridError;
pub(crate) use grid::{CellSurvey, Grid, GridStats, HistogramBar, SizeEstimate};
pub(crate) use packet::{Gauge, Packet};
pub(crate) use search::{Index, Observer, Search, Sifted};
pub(crate) use tree::Tree;
