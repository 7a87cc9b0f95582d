//! A body: a shape in a place, and what it does in the game.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::facets::Facets;
use crate::Mesh;
use crate::arrays::Mapped;
use crate::geometry::{Aabb, Triangle};

/// One thing in a level.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Body {
    /// The name in the file. Several bodies may share one.
    pub name: String,
    /// Its shape, which instances share.
    #[serde(serialize_with = "shape_name")]
    pub shape: Arc<BodyShape>,
    /// From the shape's space to the world.
    #[serde(skip)]
    pub transform: DAffine3,
    /// Whether it stands still, moves, or only notices what enters it.
    pub kind: BodyKind,
    /// A bit for each collision layer that it is on.
    pub layers: u32,
    /// The box round it. That of an endless plane holds the piece of it that lies round the level.
    pub bounds: Aabb,
    /// False for what is only drawn, and for what was ignored or masked out.
    #[serde(skip)]
    pub collides: bool,
    /// Whether players see it.
    pub seen: bool,
    /// Whether its faces stop only what comes from in front of them.
    pub one_sided: bool,
    /// Whether the user named it as a kill volume.
    #[serde(skip)]
    pub(crate) kills: bool,
    /// Its part of the level's mesh.
    #[serde(skip)]
    pub(crate) part: usize,
    /// The first of that part's triangles that is its own. A part has a body for each instance.
    #[serde(skip)]
    pub(crate) first_triangle: u32,
    /// What it collides as, where that is not the part as it stands.
    #[serde(skip)]
    pub(crate) facets: Option<Arc<SourcedFacets>>,
}

/// Triangles in the world, each with the triangle of the level's mesh that it is reported as.
#[derive(Debug)]
pub(crate) struct SourcedFacets {
    pub facets: Facets,
    pub sources: Vec<u32>,
}

/// What a body does in the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BodyKind {
    /// Static, or a platform at rest. Queries and rules see only these
    #[default]
    Fixed,
    /// A rigid body or a character
    Moving,
    /// A volume that stops nothing
    Trigger,
}

/// A shape about its own origin. Capsules and cylinders stand along Y.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum BodyShape {
    /// Triangles.
    Mesh(TriangleMesh),
    /// The convex hull of the corners of triangles.
    Hull(TriangleMesh),
    /// A box.
    Box {
        /// From its middle to its faces.
        half_extents: DVec3,
    },
    /// A sphere.
    Sphere {
        /// Its radius.
        radius: f64,
    },
    /// The hull of two spheres.
    Capsule {
        /// The radius of the lower sphere and of the upper one.
        radii: [f64; 2],
        /// The distance between their centres.
        length: f64,
    },
    /// A cylinder, or a cone where the radii differ.
    Cylinder {
        /// The radius at the bottom and at the top.
        radii: [f64; 2],
        /// The distance between the two.
        length: f64,
    },
    /// Ground given by heights on a grid.
    HeightField(HeightField),
    /// The plane Y = 0, which faces up.
    Plane {
        /// How far it reaches along X and along Z. Either may be infinite.
        half_extents: DVec2,
    },
}

/// The triangles of a shape.
#[derive(Clone, Debug)]
pub struct TriangleMesh {
    pub(super) mesh: Arc<Mesh>,
    pub(super) ranges: Vec<Range<u32>>,
    pub(super) shape_from_mesh: DAffine3,
}

/// Heights along Y at points one unit apart on X and Z, with the middle of the grid at the origin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HeightField {
    /// How many points a row along X has.
    pub columns: usize,
    /// Row after row. A height that is not finite makes a hole.
    pub heights: Vec<f32>,
}

impl Body {
    /// A fixed body on the first layer that collides and is not seen.
    pub(crate) fn new(name: impl Into<String>, shape: impl Into<Arc<BodyShape>>, transform: DAffine3) -> Self {
        Self {
            name: name.into(),
            shape: shape.into(),
            transform,
            kind: BodyKind::Fixed,
            layers: 1,
            bounds: Aabb::EMPTY,
            collides: true,
            seen: false,
            one_sided: false,
            kills: false,
            part: 0,
            first_triangle: 0,
            facets: None,
        }
    }

    /// Whether queries and rules see it.
    pub fn is_solid(&self) -> bool {
        self.collides && self.kind == BodyKind::Fixed
    }
}

/// The body of a triangle, among bodies that are in the order of their parts and then of their triangles.
pub(super) fn owner<'a>(bodies: &'a [Body], mesh: &Mesh, triangle: u32) -> &'a Body {
    let place = (mesh.part_of(triangle), triangle);
    &bodies[bodies.partition_point(|body| (body.part, body.first_triangle) <= place) - 1]
}

impl BodyKind {
    /// `fixed`, `moving` or `trigger`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fixed => "fixed",
            Self::Moving => "moving",
            Self::Trigger => "trigger",
        }
    }
}

impl BodyShape {
    pub(crate) const ENDLESS_PLANE: Self = Self::Plane { half_extents: DVec2::INFINITY };

    /// The name that JSON uses, such as `heightfield`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Mesh(_) => "mesh",
            Self::Hull(_) => "hull",
            Self::Box { .. } => "box",
            Self::Sphere { .. } => "sphere",
            Self::Capsule { .. } => "capsule",
            Self::Cylinder { .. } => "cylinder",
            Self::HeightField(_) => "heightfield",
            Self::Plane { .. } => "plane",
        }
    }

    pub(crate) fn is_endless(&self) -> bool {
        matches!(self, Self::Plane { half_extents } if !half_extents.is_finite())
    }

    /// Whether an engine takes it as solid, and not as a surface.
    pub(crate) fn is_convex(&self) -> bool {
        !matches!(self, Self::Mesh(_) | Self::HeightField(_) | Self::Plane { .. })
    }

    /// Whether its triangles are our own doing, and no author's.
    pub(crate) fn is_faceted_by_us(&self) -> bool {
        !matches!(self, Self::Mesh(_))
    }
}

fn shape_name<S: serde::Serializer>(shape: &BodyShape, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(shape.name())
}

impl TriangleMesh {
    pub(crate) fn whole(mesh: Mesh) -> Self {
        let all = 0..mesh.triangle_count() as u32;
        Self { mesh: Arc::new(mesh), ranges: vec![all], shape_from_mesh: DAffine3::IDENTITY }
    }

    pub(crate) fn of_part(mesh: &Arc<Mesh>, part: usize) -> Self {
        Self { mesh: Arc::clone(mesh), ranges: mesh.parts()[part].ranges.clone(), shape_from_mesh: DAffine3::IDENTITY }
    }

    /// One for each of [`Self::triangles`].
    pub(crate) fn materials(&self) -> impl Iterator<Item = Option<&crate::mesh::Material>> {
        self.indices().map(|index| self.mesh.material_of(index))
    }

    /// The triangles, in the shape's space.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> + '_ {
        let is_mirrored = self.shape_from_mesh.matrix3.determinant() < 0.0;
        self.indices().map(move |index| {
            let [a, b, c] = self.mesh.triangle(index).0.mapped(|corner| self.shape_from_mesh.transform_point3(corner));
            Triangle(if is_mirrored { [a, c, b] } else { [a, b, c] })
        })
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = u32> + '_ {
        self.ranges.iter().flat_map(Range::clone)
    }

    pub(crate) fn len(&self) -> usize {
        self.ranges.iter().map(Range::len).sum()
    }
}
