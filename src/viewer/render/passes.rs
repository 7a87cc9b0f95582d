//! The draw calls for one item.

use std::cell::Cell;
use std::ops::Range;

use glam::{DAffine3, DMat4, DVec3, Vec3};
use glow::HasContext;

use super::geometry::{Buffer, Buffers, SketchBuffers, SurfaceBuffers, UnitShape, UnitShapes};
use super::pacer::Pacer;
use super::program::{Program, Programs};
use super::renderer::Stats;
use super::uploads::Uploads;
use super::{Gl, Shot, depth};
use crate::geometry::{Aabb, OrientedBox};
use crate::viewer::draw::{Ball, Chunked, Color, Item, Line, Plane, Sketch, Surface, SurfaceStyle, Vertex, WireBox};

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

#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub gl: &'a Gl,
    pub programs: &'a Programs,
    pub shapes: &'a UnitShapes,
    pub shot: &'a Shot,
    pub uploads: &'a Uploads,
    /// How much detail stand-ins may lose, from 0 for none to 1 for the most.
    pub coarseness: f64,
    /// The transform of the item that is being drawn.
    pub placement: DAffine3,
    pub section: Option<Plane>,
    pub stats: &'a Cell<Stats>,
    pub pacer: &'a Pacer,
}

impl Pass<'_> {
    pub fn items<'i>(&self, items: impl IntoIterator<Item = &'i Item>) {
        for (item, placement) in items.into_iter().map(Item::unplaced) {
            let pass = Pass { placement, ..*self };
            unsafe { self.gl.front_face(if placement.matrix3.determinant() < 0.0 { glow::CW } else { glow::CCW }) };
            match (item, self.uploads.get(item)) {
                (Item::Surface(surface, style), Some(Buffers::Surface(it))) => pass.surface(surface, style, it),
                (Item::Sketch(sketch), Some(Buffers::Sketch(it))) => pass.sketch(sketch, it),
                _ => {}
            }
        }
    }

    /// The state that every draw call here expects. egui leaves its own behind.
    pub fn reset_state(&self) {
        let gl = self.gl;
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.enable(glow::DEPTH_TEST);
            gl.depth_func(depth::IN_FRONT);
            gl.depth_mask(false);
            gl.enable(glow::CLIP_DISTANCE0);
            gl.enable(glow::BLEND);
            gl.blend_equation(glow::FUNC_ADD);
            gl.blend_func_separate(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA, glow::ZERO, glow::ONE);
            // Its constant part grows with a triangle's nearest corner, so the shaders add their own.
            gl.polygon_offset(-depth::SETBACK[1], 0.0);
        }
    }

    /// Binds a program, and a quad that covers the screen.
    pub fn begin_on_screen(&self, program: &Program) {
        self.begin(program, DVec3::ZERO);
        self.point_at::<Vec3>(&self.shapes.line.vertices, 0, 0, 0);
    }

    fn surface(&self, surface: &Surface, style: &SurfaceStyle, buffers: &SurfaceBuffers) {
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
            }
            self.draw(&ranges, |range| {
                let offset = range.start * size_of::<[u32; 3]>();
                unsafe { gl.draw_elements(glow::TRIANGLES, range.len() as i32 * 3, glow::UNSIGNED_INT, offset as i32) };
            });
        };
        self.switch(glow::CULL_FACE, style.cull_back_faces);
        if let Some(fill) = style.fill {
            let program = self.begin(&self.programs.surface, origin);
            program.set("back_tint", &style.back_tint.unwrap_or_default().to_floats());
            program.set("is_solid", &[self.shot.list.has_depth_cues.into()]);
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

    fn sketch(&self, sketch: &Sketch, buffers: &SketchBuffers) {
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
        self.switch(glow::CULL_FACE, sketch.cull_back_faces);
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
        let mode = if N == 2 { glow::LINES } else { glow::TRIANGLES };
        self.draw(&ranges, |range| unsafe {
            self.gl.draw_arrays(mode, (range.start * N) as i32, (range.len() * N) as i32);
        });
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
        let vertices = shape.vertices.bytes / size_of::<Vec3>();
        self.draw_weighted(&ranges, vertices / 2, |range| {
            // OpenGL 3.3 has no base instance, so the attributes move instead.
            self.point_at::<T>(buffer, 1, range.start, 1);
            unsafe { self.gl.draw_arrays_instanced(shape.mode, 0, vertices as i32, range.len() as i32) };
        });
    }

    fn ranges<T: Copy + Send + Sync>(&self, items: &Chunked<T>, origin: DVec3, blur: f64) -> Vec<Range<usize>> {
        let point_size = self.shot.view.detail_meter();
        items.ranges(|local| {
            let bounds = OrientedBox::from(Aabb { min: local.min + origin, max: local.max + origin });
            point_size(&bounds.transformed(&self.placement).bounds()).map(|size| size * blur * self.coarseness)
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
        vector("origin_from_eye", self.placement.transform_point3(origin) - camera.position);
        program.set("placement", &DMat4::from_mat3(self.placement.matrix3).as_mat4().to_cols_array());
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

    fn draw(&self, ranges: &[Range<usize>], draw: impl Fn(Range<usize>)) {
        self.draw_weighted(ranges, 1, draw);
    }

    /// Each of the things in `ranges` costs as much as `weight` triangles.
    fn draw_weighted(&self, ranges: &[Range<usize>], weight: usize, draw: impl Fn(Range<usize>)) {
        let longest = (self.pacer.longest_call() / weight).max(1);
        for range in ranges {
            self.stats.update(|stats| Stats {
                draw_calls: stats.draw_calls + 1,
                primitives: stats.primitives + range.len(),
                ..stats
            });
            for start in range.clone().step_by(longest) {
                let piece = start..range.end.min(start.saturating_add(longest));
                self.pacer.call(piece.len() * weight, || draw(piece));
            }
        }
    }
}
