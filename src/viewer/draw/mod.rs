//! A picture as plain data, before any OpenGL sees it.

mod chunked;
mod color;
mod sketch;
mod surface;

use std::sync::Arc;

use glam::DVec3;

pub use chunked::Chunked;
pub use color::Color;
pub use sketch::{Ball, Line, Sketch, Vertex, WireBox, cube_edges};
pub use surface::Surface;

/// Everything in one frame.
#[derive(Default)]
pub struct DrawList {
    /// What rarely changes. The renderer keeps its picture until the camera or one of these does.
    pub still: Vec<Item>,
    /// What is drawn afresh over that in every frame.
    pub moving: Vec<Item>,
    /// Cuts away the part of `still` that lies on the side that the normal points to.
    pub section: Option<Plane>,
    pub background: Color,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub point: DVec3,
    pub normal: DVec3,
}

/// The renderer uploads each `Arc` once, and knows it again by its address.
#[derive(Clone)]
pub enum Item {
    Surface(Arc<Surface>, SurfaceStyle),
    Sketch(Arc<Sketch>),
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Surface(a, style_a), Self::Surface(b, style_b)) => Arc::ptr_eq(a, b) && style_a == style_b,
            (Self::Sketch(a), Self::Sketch(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceStyle {
    /// For a surface without colours of its own. Its alpha is the opacity of either kind.
    pub fill: Option<Color>,
    pub back_tint: Option<Color>,
    pub edges: Option<Color>,
    pub cull_back_faces: bool,
}
