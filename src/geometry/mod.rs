//! Boxes and triangles in `f64`.

mod aabb;
pub(crate) mod box_fit;
mod box_tree;
pub(crate) mod clip;
mod hull;
mod oriented_box;
pub(crate) mod rounding;
mod triangle;
mod unit_square;

pub use aabb::Aabb;
pub(crate) use box_tree::BoxTree;
pub(crate) use hull::convex_hull;
pub use oriented_box::OrientedBox;
pub use triangle::Triangle;
pub(crate) use unit_square::cell_middles;
