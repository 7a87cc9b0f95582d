//! Boxes and triangles in `f64`.

mod aabb;
pub(crate) mod box_fit;
mod oriented_box;
mod triangle;

pub use aabb::Aabb;
pub use oriented_box::OrientedBox;
pub use triangle::Triangle;
