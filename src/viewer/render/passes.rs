//! The draw calls for one item.

use std::cell::Cell;
use std::ops::Range;

use glam::{DVec3, Vec3};
use glow::HasContext;

use super::geometry::{Buffer, SketchBuffers, SurfaceBuffers, UnitShape, UnitShapes};
use super::pacer::{self, Pacer};
use super::program::{Program, Programs};
use super::renderer::Stats;
use super::{Gl, Quality, Shot, depth};
use crate::geometry::Aabb;
use crate::viewer::draw::{Ball, Chunked, Color, Line, Plane, Sketch, Surface, SurfaceStyle, Vertex, WireBox};

/// The size on screen, in points, of the detail that a draft may lose. Wires that dense are a blur anyway.
const SURFACE_BLUR: f64 = 7.0;
const WIRE_BLUR: f64 = 16.0;
/// The highest attribute location in any shader, plus one.
const ATTRIBUTES: u32 = 6;

#[derive(Clone, Copy)]
enum Field {
    Vector,
    Float,
    Color,
}

/// The fields of a type, in the order of its shader's attributes.
trait Fields: Copy + Send + Sync {
    const FIELDS: &[Field];
}

impl Fields for Vec3 {
    const FIELDS: &[Field] = &[Field::Vector];
}
impl Fields for Color {
    const FIELDS: &[Field] = &[Field::Color];
}
impl Fields for Vertex {
    const FIELDS: &[Field] = &[Field::Vector, Field::Color];
}
impl Fields for Line {
    const FIELDS: &[Field] = &[Field::Vector, Field::Vector, Field::Float, Field::Color];
}
impl Fields for Ball {
    const FIELDS: &[Field] = &[Field::Vector, Field::Vector, Field::Float, Field::Color];
}
impl Fields for WireBox {
    const FIELDS: &[Field] = &[Field::Vector, Field::Vector, Field::Vector, Field::Vector, Field::Color];
}

pub struct Pass<'a> {
    pub gl: &'a Gl,
    pub programs: &'a Programs,
    pub shapes: &'a UnitShapes,
    pub shot: &'a Shot,
    pub quality: Quality,
    pub section: Option<Plane>,
    pub stats: &'a Cell<Stats>,
    pub pacer: Option<&'a Pacer>,
}

impl Pass<'_> {
    pub fn surface(&self, surface: &Surface, style: &SurfaceStyle, buffers: &SurfaceBuffers) {
        let (gl, origin) = (self.gl, surface.mesh.origin());
        let ranges = self.ranges(&surface.triangles, origin, SURFACE_BLUR);
        let draw = |program: &Program, color: Color, own_colors: bool| {
            self.point_at::<Vec3>(&buffers.positions, 0, 0, 0);
            if own_colors {
                self.point_at::<Color>(&buffers.colors, 1, 0, 0);
            }
            let [red, green, blue, opacity] = color.to_floats();
            program.set("opacity", &[opacity]);
            unsafe {
                gl.vertex_attrib_4_f32(1, red, green, blue, 1.0);
                gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffers.triangles.id));
                for range in &ranges {
                    let offset = range.start * size_of::<[u32; 3]>();
                    gl.draw_elements(glow::TRIANGLES, range.len() as i32 * 3, glow::UNSIGNED_INT, offset as i32);
                    self.count(range);
                }
            }
        };
        self.switch(glow::CULL_FACE, style.cull_back_faces);
        if let Some(fill) = style.fill {
            let program = self.begin(&self.programs.surface, origin);
            program.set("back_tint", &style.back_tint.unwrap_or_default().to_floats());
            let opaque = fill == fill.with_alpha(1.0);
            self.as_solid(opaque, |setback| {
                program.set("setback", &if opaque { setback } else { [-depth::GLASS_LEAD, 0.0] });
                draw(program, fill, !surface.colors.is_empty());
            });
        }
        if let Some(edges) = style.edges {
            unsafe { gl.polygon_mode(glow::FRONT_AND_BACK, glow::LINE) };
            draw(self.begin(&self.programs.plain, origin), edges, false);
            unsafe { gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL) };
        }
        self.switch(glow::CULL_FACE, false);
    }

    pub fn sketch(&self, sketch: &Sketch, buffers: &SketchBuffers) {
        if sketch.hidden_opacity > 0.0 {
            unsafe { self.gl.depth_func(depth::BEHIND) };
            self.primitives(sketch, buffers, sketch.hidden_opacity);
            unsafe { self.gl.depth_func(depth::IN_FRONT) };
        }
        self.primitives(sketch, buffers, 1.0);
    }

    fn primitives(&self, sketch: &Sketch, buffers: &SketchBuffers, opacity: f32) {
        let (programs, shapes, origin) = (self.programs, self.shapes, sketch.origin);
        let begin = |program| move || self.begin(program, origin).set("opacity", &[opacity]);
        self.as_solid(sketch.solid, |setback| {
            self.vertices(&sketch.faces, &buffers.faces, origin, || {
                begin(&programs.plain)();
                programs.plain.set("setback", &setback);
            });
        });
        self.vertices(&sketch.hairlines, &buffers.hairlines, origin, begin(&programs.plain));
        self.instances(&shapes.cube, &sketch.wire_boxes, &buffers.wire_boxes, origin, begin(&programs.wire_box));
        self.switch(glow::CULL_FACE, true);
        self.instances(&shapes.sphere, &sketch.balls, &buffers.balls, origin, begin(&programs.ball));
        self.switch(glow::CULL_FACE, false);
        self.instances(&shapes.line, &sketch.lines, &buffers.lines, origin, begin(&programs.line));
    }

    /// Solid faces write depth, a hair further back so that glass on them never z-fights. Any further, and back
    /// faces would show along the outline.
    fn as_solid(&self, solid: bool, draw: impl FnOnce([f32; 2])) {
        let set = |solid: bool| {
            unsafe { self.gl.depth_mask(solid) };
            self.switch(glow::POLYGON_OFFSET_FILL, solid && !self.gl.needs_own_depth);
            self.switch(glow::BLEND, !solid);
        };
        set(solid);
        draw(if solid { depth::SETBACK } else { [0.0; 2] });
        set(false);
    }

    fn vertices<const N: usize>(&self, items: &Chunked<[Vertex; N]>, buffer: &Buffer, origin: DVec3, begin: impl Fn()) {
        let ranges = self.ranges(items, origin, WIRE_BLUR);
        if !ranges.is_empty() {
            begin();
            self.point_at::<Vertex>(buffer, 0, 0, 0);
        }
        for range in &ranges {
            let mode = if N == 2 { glow::LINES } else { glow::TRIANGLES };
            unsafe { self.gl.draw_arrays(mode, (range.start * N) as i32, (range.len() * N) as i32) };
            self.count(range);
        }
    }

    fn instances<T: Fields>(
        &self,
        shape: &UnitShape,
        items: &Chunked<T>,
        buffer: &Buffer,
        origin: DVec3,
        begin: impl Fn(),
    ) {
        let ranges = self.ranges(items, origin, WIRE_BLUR);
        if !ranges.is_empty() {
            begin();
            self.point_at::<Vec3>(&shape.vertices, 0, 0, 0);
        }
        for range in &ranges {
            // OpenGL 3.3 has no base instance, so the attributes move instead.
            self.point_at::<T>(buffer, 1, range.start, 1);
            let vertices = shape.vertices.bytes / size_of::<Vec3>();
            unsafe { self.gl.draw_arrays_instanced(shape.mode, 0, vertices as i32, range.len() as i32) };
            self.count(range);
        }
    }

    fn ranges<T: Copy + Send + Sync>(&self, items: &Chunked<T>, origin: DVec3, blur: f64) -> Vec<Range<usize>> {
        let point_size = self.shot.view.detail_meter();
        let blur = if self.quality == Quality::Draft { blur } else { 0.0 };
        let longest = if self.pacer.is_some() { pacer::BATCH } else { usize::MAX };
        items.ranges(longest, |local| {
            point_size(&Aabb { min: local.min + origin, max: local.max + origin }).map(|size| size * blur)
        })
    }

    /// Binds a program with the camera's uniforms, and no attributes.
    fn begin<'p>(&self, program: &'p Program, origin: DVec3) -> &'p Program {
        let (view, camera) = (&self.shot.view, &self.shot.view.camera);
        let vector = |name, value: DVec3| program.set(name, &value.as_vec3().to_array());
        let section = self
            .section
            .map_or(glam::DVec4::W, |Plane { point, normal }| (-normal).extend(normal.dot(point - camera.position)));
        program.bind();
        program.set("clip_from_eye", &view.clip_from_eye().as_mat4().to_cols_array());
        vector("origin_from_eye", origin - camera.position);
        vector("forward", camera.forward());
        vector("world_up", camera.up.vector());
        vector("key_light", (camera.screen_up() * 0.6 - camera.right() * 0.6 - camera.forward() * 0.5).normalize());
        program.set("viewport", &self.shot.size.as_vec2().to_array());
        program.set("pixels_per_point", &[(f64::from(self.shot.size.y) / view.size.y) as f32]);
        program.set("ortho_extent", &[view.ortho_extent().unwrap_or(0.0) as f32]);
        program.set("setback", &[0.0; 2]);
        program.set("section", &section.as_vec4().to_array());
        (0..ATTRIBUTES).for_each(|location| unsafe { self.gl.disable_vertex_attrib_array(location) });
        program
    }

    /// Feeds the attributes from `first_location` on with the `T`s in a buffer, from `first_item` on.
    fn point_at<T: Fields>(&self, buffer: &Buffer, first_location: u32, first_item: usize, divisor: u32) {
        let mut offset = (first_item * size_of::<T>()) as i32;
        unsafe { self.gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.id)) };
        for (location, field) in (first_location..).zip(T::FIELDS) {
            let (count, kind, bytes) = match field {
                Field::Vector => (3, glow::FLOAT, 12),
                Field::Float => (1, glow::FLOAT, 4),
                Field::Color => (4, glow::UNSIGNED_BYTE, 4),
            };
            unsafe {
                self.gl.enable_vertex_attrib_array(location);
                self.gl.vertex_attrib_pointer_f32(
                    location,
                    count,
                    kind,
                    kind != glow::FLOAT,
                    size_of::<T>() as i32,
                    offset,
                );
                self.gl.vertex_attrib_divisor(location, divisor);
            }
            offset += bytes;
        }
    }

    fn switch(&self, capability: u32, on: bool) {
        unsafe { if on { self.gl.enable(capability) } else { self.gl.disable(capability) } }
    }

    fn count(&self, range: &Range<usize>) {
        self.stats.update(|stats| Stats {
            draw_calls: stats.draw_calls + 1,
            primitives: stats.primitives + range.len(),
            ..stats
        });
        if let Some(pacer) = self.pacer {
            pacer.sent(range.len());
        }
    }
}
