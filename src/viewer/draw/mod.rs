//! A picture as plain data, before any OpenGL sees it.

mod chunked;
mod color;
mod sketch;
mod surface;

use std::sync::Arc;

use glam::{DAffine3, DVec3};

pub use chunked::Chunked;
pub use color::Color;
pub use sketch::{Ball, Line, Sketch, Vertex, WireBox, cube_edges};
pub use surface::Surface;

/// Everything in one frame.
#[derive(Clone, Default)]
pub struct DrawList {
    /// What rarely changes. The renderer keeps its picture until the camera or one of these does.
    pub still: Vec<Item>,
    /// What is drawn afresh over that in every frame.
    pub moving: Vec<Item>,
    /// Cuts away the part of `still` that lies on the side that the normal points to.
    pub section: Option<Plane>,
    pub background: Color,
    /// Whether surfaces get the light, the creases and the shaded corners of the solid look.
    pub has_depth_cues: bool,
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
    /// An item with a transform, so that a body can move without being uploaded again.
    Placed(Box<Item>, DAffine3),
}

impl Item {
    /// The item without its transform, and that transform.
    pub fn unplaced(&self) -> (&Self, DAffine3) {
        match self {
            Self::Placed(item, outer) => {
                let (item, inner) = item.unplaced();
                (item, *outer * inner)
            }
            item => (item, DAffine3::IDENTITY),
        }
    }

    /// What the renderer knows its data by.
    pub fn address(&self) -> usize {
        match self {
            Self::Surface(surface, _) => Arc::as_ptr(surface).addr(),
            Self::Sketch(sketch) => Arc::as_ptr(sketch).addr(),
            Self::Placed(item, _) => item.address(),
        }
    }

    /// Whether it hides what is behind it.
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Surface(_, style) => style.fill.is_some_and(|fill| fill == fill.with_alpha(1.0)),
            Self::Sketch(sketch) => sketch.solid,
            Self::Placed(item, _) => item.is_opaque(),
        }
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Surface(a, style_a), Self::Surface(b, style_b)) => Arc::ptr_eq(a, b) && style_a == style_b,
            (Self::Sketch(a), Self::Sketch(b)) => Arc::ptr_eq(a, b),
            (Self::Placed(a, place_a), Self::Placed(b, place_b)) => a == b && place_a == place_b,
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
