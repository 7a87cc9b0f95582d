//! Boxes and triangles in `f64`.

mod aabb;
pub(crate) mod box_fit;
mod box_tree;
pub(crate) mod clip;
mod hull;
mod oriented_box;
pub(crate) mod rounding;
mod triangle;

pub use aabb::Aabb;
pub(crate) use box_tree::BoxTree;
pub(crate) use hull::convex_hull;
pub use oriented_box::OrientedBox;
pub use triangle::Triangle;
