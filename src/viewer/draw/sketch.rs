//! Lines, boxes, faces and balls, stored as the shaders read them.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, I64Vec3, Vec3};
use rustc_hash::FxHashMap;

use super::{Chunked, Color};
use crate::arrays::Mapped;
use crate::geometry::{Aabb, OrientedBox, Triangle};
use crate::mesh::bulk;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    position: Vec3,
    color: Color,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Line {
    ends: [Vec3; 2],
    /// In points, so that it is the same on a high-DPI screen.
    width: f32,
    color: Color,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct WireBox {
    center: Vec3,
    half_axes: [Vec3; 3],
    color: Color,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Ball {
    center: Vec3,
    half_axis: Vec3,
    radius: f32,
    color: Color,
}

/// Overlay primitives about an origin. Hairlines and wire boxes are one pixel wide and cheap, for use in bulk.
#[derive(Default)]
pub struct Sketch {
    pub origin: DVec3,
    /// How much shows of what the mesh hides, from 0 to 1.
    pub hidden_opacity: f32,
    /// Whether the faces hide what is behind them, as a surface does.
    pub solid: bool,
    pub cull_back_faces: bool,
    pub faces: Chunked<[Vertex; 3]>,
    pub hairlines: Chunked<[Vertex; 2]>,
    pub wire_boxes: Chunked<WireBox>,
    pub lines: Chunked<Line>,
    pub balls: Chunked<Ball>,
}

/// The twelve edges of a box, as indices into [`OrientedBox::corners`].
pub fn cube_edges() -> impl Iterator<Item = [usize; 2]> {
    (0..8).flat_map(|corner| [1, 2, 4].mapped(|axis| [corner, corner | axis])).filter(|[a, b]| a != b)
}

impl Sketch {
    pub const FAINT: f32 = 0.2;

    pub fn new(origin: DVec3) -> Self {
        Self { origin, ..Self::default() }
    }

    pub fn showing_through(origin: DVec3) -> Self {
        Self { hidden_opacity: Self::FAINT, ..Self::new(origin) }
    }

    fn local(&self, point: DVec3) -> Vec3 {
        (point - self.origin).as_vec3()
    }

    fn vertex(&self, point: DVec3, color: Color) -> Vertex {
        Vertex { position: self.local(point), color }
    }

    pub fn face(&mut self, triangle: Triangle, color: Color) {
        self.faces.push(triangle.0.mapped(|corner| self.vertex(corner, color)));
    }

    /// A face whose colour runs smoothly between its corners.
    pub fn shaded_face(&mut self, corners: [(DVec3, Color); 3]) {
        self.faces.push(corners.mapped(|(corner, color)| self.vertex(corner, color)));
    }

    /// A convex polygon.
    pub fn polygon(&mut self, corners: &[DVec3], color: Color) {
        for pair in corners.windows(2).skip(1) {
            self.face(Triangle([corners[0], pair[0], pair[1]]), color);
        }
    }

    /// The parallelogram `center ± u ± v`.
    pub fn tile(&mut self, center: DVec3, [u, v]: [DVec3; 2], color: Color) {
        self.face(Triangle([center - u - v, center + u - v, center + u + v]), color);
        self.face(Triangle([center - u - v, center + u + v, center - u + v]), color);
    }

    pub fn hairline(&mut self, ends: [DVec3; 2], color: Color) {
        self.fading_hairline(ends.mapped(|end| (end, color)));
    }

    pub fn fading_hairline(&mut self, ends: [(DVec3, Color); 2]) {
        self.hairlines.push(ends.mapped(|(end, color)| self.vertex(end, color)));
    }

    pub fn wire_box(&mut self, shape: impl Into<OrientedBox>, color: Color) {
        let shape = shape.into();
        let half_axes = shape.half_axes.mapped(|axis| axis.as_vec3());
        self.wire_boxes.push(WireBox { center: self.local(shape.center), half_axes, color });
    }

    pub fn line(&mut self, ends: [DVec3; 2], width: f32, color: Color) {
        self.lines.push(Line { ends: ends.mapped(|end| self.local(end)), width, color });
    }

    pub fn dot(&mut self, point: DVec3, width: f32, color: Color) {
        self.line([point; 2], width, color);
    }

    pub fn path(&mut self, points: impl IntoIterator<Item = DVec3>, width: f32, color: Color) {
        points.into_iter().reduce(|from, to| {
            self.line([from, to], width, color);
            to
        });
    }

    pub fn dashes(&mut self, [from, to]: [DVec3; 2], width: f32, color: Color) {
        const STEPS: u32 = 31;
        for step in (0..STEPS).step_by(2) {
            self.line([step, step + 1].mapped(|step| from.lerp(to, f64::from(step) / f64::from(STEPS))), width, color);
        }
    }

    pub fn arrow(&mut self, from: DVec3, vector: DVec3, width: f32, color: Color) {
        let Some(direction) = vector.try_normalize() else { return };
        let (tip, head) = (from + vector, vector.length() * 0.2);
        let (u, v) = direction.any_orthonormal_pair();
        self.line([from, tip], width, color);
        for side in [u, -u, v, -v] {
            self.line([tip, tip + (side * 0.35 - direction) * head], width, color);
        }
    }

    pub fn circle(&mut self, center: DVec3, normal: DVec3, radius: f64, width: f32, color: Color) {
        let (u, v) = normal.any_orthonormal_pair();
        let angles = (0..=48).map(|step| f64::from(step) / 48.0 * std::f64::consts::TAU);
        self.path(angles.map(|angle| center + (u * angle.cos() + v * angle.sin()) * radius), width, color);
    }

    /// A translucent face with a firm outline.
    pub fn outlined_face(&mut self, triangle: Triangle, fill: f64, width: f32, color: Color) {
        self.face(triangle, color.with_alpha(fill));
        for edge in triangle.edges() {
            self.line(edge, width, color);
        }
    }

    pub fn outlined_box(&mut self, shape: impl Into<OrientedBox>, width: f32, color: Color) {
        let corners = shape.into().corners();
        for edge in cube_edges() {
            self.line(edge.mapped(|corner| corners[corner]), width, color);
        }
    }

    pub fn filled_box(&mut self, shape: OrientedBox, color: Color) {
        for axis in 0..3 {
            let [out, u, v] = [0, 1, 2].mapped(|turn| shape.half_axes[(axis + turn) % 3]);
            self.tile(shape.center + out, [u, v], color);
            self.tile(shape.center - out, [v, u], color);
        }
    }

    /// Only the faces that a view along `forward` meets first, so that a translucent box tints once.
    pub fn box_toward(&mut self, forward: DVec3, shape: OrientedBox, color: Color) {
        for axis in 0..3 {
            let [out, u, v] = [0, 1, 2].mapped(|turn| shape.half_axes[(axis + turn) % 3]);
            self.tile(shape.center - out * out.dot(forward).signum(), [u, v], color);
        }
    }

    /// A sphere, or a capsule whose end spheres are at `center ± half_axis`.
    pub fn ball(&mut self, center: DVec3, half_axis: DVec3, radius: f64, color: Color) {
        self.balls.push(Ball {
            center: self.local(center),
            half_axis: half_axis.as_vec3(),
            radius: radius as f32,
            color,
        });
    }

    /// Readies a large sketch that is drawn in many frames.
    pub fn baked(mut self) -> Self {
        self.faces.sort_into_chunks(vertex_bounds);
        self.hairlines.sort_into_chunks(vertex_bounds);
        self.hairlines.add_stand_ins(vertex_bounds, |blur, chunks| thin(blur, chunks, vertex_bounds, |kept, _| kept));
        self.wire_boxes.sort_into_chunks(WireBox::bounds);
        self.wire_boxes
            .add_stand_ins(WireBox::bounds, |blur, chunks| thin(blur, chunks, WireBox::bounds, WireBox::join));
        self
    }
}

fn vertex_bounds<const N: usize>(vertices: &[Vertex; N]) -> Aabb {
    Aabb::around(vertices.iter().map(|vertex| vertex.position.as_dvec3()))
}

impl WireBox {
    fn bounds(&self) -> Aabb {
        OrientedBox { center: self.center.as_dvec3(), half_axes: self.half_axes.mapped(|axis| axis.as_dvec3()) }
            .bounds()
    }

    fn join(self, other: Self) -> Self {
        let both = OrientedBox::from(self.bounds().union(other.bounds()));
        Self { center: both.center.as_vec3(), half_axes: both.half_axes.mapped(|axis| axis.as_vec3()), ..self }
    }
}

/// Joins the primitives that are no larger than `blur` and share a cube of that size.
fn thin<T: Copy + Send + Sync>(
    blur: f64,
    chunks: &[&[T]],
    bounds_of: fn(&T) -> Aabb,
    join: fn(T, T) -> T,
) -> Vec<Vec<T>> {
    let thin_chunk = |chunk: &&[T]| {
        let mut kept: Vec<T> = Vec::new();
        let mut slots: FxHashMap<I64Vec3, usize> = FxHashMap::default();
        for item in *chunk {
            let bounds = bounds_of(item);
            let cube = (bounds.center() / blur).floor().as_i64vec3();
            let is_small = bounds.size().max_element() <= blur;
            let slot = if is_small { *slots.entry(cube).or_insert(kept.len()) } else { kept.len() };
            match kept.get_mut(slot) {
                Some(earlier) => *earlier = join(*earlier, *item),
                None => kept.push(*item),
            }
        }
        kept
    };
    bulk::map(chunks.iter(), thin_chunk)
}
