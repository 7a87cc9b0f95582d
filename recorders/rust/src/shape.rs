//! What a body collides as.

use crate::json::{Json, NotFinite, Object};

/// A shape about its body's origin. Capsules and cylinders stand along the up axis.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Shape {
    /// A box, by the distances from its middle to its faces.
    Box { half_extents: [f32; 3] },
    /// A sphere.
    Sphere { radius: f32 },
    /// A capsule that measures `height` from tip to tip.
    Capsule { radius: f32, height: f32 },
    /// A cylinder.
    Cylinder { radius: f32, height: f32 },
    /// The convex hull of points.
    Hull { points: Vec<[f32; 3]> },
    /// Triangles, anticlockwise from the front. One-sided ones stop only what comes from there.
    Mesh { points: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>, one_sided: bool },
    /// Heights at points one unit apart, row after row, centred on the origin. `None` makes a hole.
    HeightField { columns: usize, heights: Vec<Option<f32>> },
    /// An endless plane through the origin, which faces up.
    Plane,
    /// Several shapes, none of which is a compound itself.
    Compound(Vec<Piece>),
    /// One that [`Recorder::define`](crate::Recorder::define) has named.
    Named(String),
}

/// A shape in a compound.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// Its shape.
    pub shape: Shape,
    /// Its place in the body.
    pub at: [f32; 3],
    /// A quaternion, as X, Y, Z and W.
    pub rotation: [f32; 4],
}

impl Json for Shape {
    fn write(&self, out: &mut String) -> Result<(), NotFinite> {
        let mut tagged = |name, fields: &[(&str, &dyn Json)]| Object(&[(name, &Object(fields))]).write(out);
        match self {
            Self::Box { half_extents } => tagged("box", &[("half_extents", half_extents)]),
            Self::Sphere { radius } => tagged("sphere", &[("radius", radius)]),
            Self::Capsule { radius, height } => tagged("capsule", &[("radius", radius), ("height", height)]),
            Self::Cylinder { radius, height } => tagged("cylinder", &[("radius", radius), ("height", height)]),
            Self::Hull { points } => tagged("hull", &[("points", &&points[..])]),
            Self::Mesh { points, triangles, one_sided } => {
                tagged("mesh", &[("points", &&points[..]), ("triangles", &&triangles[..]), ("one_sided", one_sided)])
            }
            Self::HeightField { columns, heights } => {
                tagged("heightfield", &[("columns", columns), ("heights", &&heights[..])])
            }
            Self::Plane => tagged("plane", &[]),
            Self::Compound(pieces) => Object(&[("compound", &&pieces[..])]).write(out),
            Self::Named(name) => name.write(out),
        }
    }
}

impl Json for Piece {
    fn write(&self, out: &mut String) -> Result<(), NotFinite> {
        Object(&[("shape", &self.shape), ("at", &self.at), ("rotation", &self.rotation)]).write(out)
    }
}
