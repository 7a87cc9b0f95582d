//! One frame: the still items from a cached picture, and the moving ones over it.

use std::cell::Cell;
use std::sync::Arc;

use glam::UVec2;
use glow::HasContext;

use super::geometry::{Buffers, UnitShapes};
use super::pacer::Pacer;
use super::passes::Pass;
use super::program::Programs;
use super::{Gl, GlError, Target, depth};
use crate::viewer::camera::View;
use crate::viewer::draw::{Color, DrawList, Item, Plane};

const SAMPLES: i32 = 4;
/// Past this, multisampling would take gigabytes, and its effect could not be seen.
const MOST_MULTISAMPLED_PIXELS: u32 = 4096 * 4096;
const COLOR_AND_DEPTH: u32 = glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quality {
    /// For a moving camera: stand-ins for fine detail, and no multisampling on a software renderer.
    Draft,
    /// Everything as it is, without multisampling: what a draft is measured against.
    Plain,
    Exact,
}

/// What to draw, and where.
pub struct Shot {
    pub list: DrawList,
    pub view: View,
    /// The viewport in pixels, from the lower left.
    pub corner: UVec2,
    pub size: UVec2,
}

/// The work that one frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub draw_calls: usize,
    pub primitives: usize,
    pub uploaded_bytes: usize,
}

/// What the cached picture shows.
#[derive(PartialEq)]
struct Still {
    items: Vec<Item>,
    view: View,
    size: UVec2,
    section: Option<Plane>,
    background: Color,
}

pub struct Renderer {
    gl: Gl,
    programs: Programs,
    shapes: UnitShapes,
    vertex_array: glow::VertexArray,
    samples: i32,
    is_software: bool,
    uploaded: Vec<(Item, Buffers)>,
    multisampled: Option<Target>,
    still: Option<Target>,
    still_shows: Option<(Still, Quality)>,
    frame: Option<Target>,
}

impl Renderer {
    pub fn new(gl: &Gl) -> Result<Self, GlError> {
        let device = gl.device().to_lowercase();
        Ok(Self {
            gl: gl.clone(),
            programs: Programs::compile(gl)?,
            shapes: UnitShapes::upload(gl)?,
            vertex_array: unsafe { gl.create_vertex_array() }.map_err(GlError::Driver)?,
            samples: SAMPLES.min(unsafe { gl.get_parameter_i32(glow::MAX_SAMPLES) }),
            is_software: ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"]
                .iter()
                .any(|name| device.contains(name)),
            uploaded: Vec::new(),
            multisampled: None,
            still: None,
            still_shows: None,
            frame: None,
        })
    }

    /// Draws into a target, or into the window for `None`, at `quality` or better.
    pub fn draw(&mut self, shot: &Shot, quality: Quality, destination: Option<&Target>) -> Result<Stats, GlError> {
        let stats = Cell::new(Stats { uploaded_bytes: self.upload(&shot.list)?, ..Stats::default() });
        self.set_state();
        let (gl, list, size) = (&self.gl, &shot.list, shot.size);
        let pacer = self.is_software.then(|| Pacer::new(gl));
        let pacer = pacer.as_ref();
        let draw = |items: &[Item], section| {
            let pass = Pass {
                gl,
                programs: &self.programs,
                shapes: &self.shapes,
                shot,
                quality,
                section,
                stats: &stats,
                pacer,
            };
            for item in items {
                match (item, self.uploaded.iter().find(|(known, _)| same_data(known, item))) {
                    (Item::Surface(surface, style), Some((_, Buffers::Surface(it)))) => {
                        pass.surface(surface, style, it);
                    }
                    (Item::Sketch(sketch), Some((_, Buffers::Sketch(it)))) => pass.sketch(sketch, it),
                    _ => {}
                }
            }
        };

        let wanted = Still {
            items: list.still.clone(),
            view: shot.view,
            size,
            section: list.section,
            background: list.background,
        };
        let still = Target::sized(&mut self.still, gl, size, 0)?;
        if !self.still_shows.as_ref().is_some_and(|(shown, drawn_at)| *shown == wanted && *drawn_at >= quality) {
            let affordable =
                size.element_product() <= MOST_MULTISAMPLED_PIXELS && (quality == Quality::Exact || !self.is_software);
            let multisample = self.samples > 1 && affordable;
            let canvas =
                if multisample { Target::sized(&mut self.multisampled, gl, size, self.samples)? } else { still };
            canvas.bind();
            clear(gl, list.background);
            draw(&list.still, list.section);
            if multisample {
                canvas.copy_to(Some(still), UVec2::ZERO, COLOR_AND_DEPTH);
            }
            self.still_shows = Some((wanted, quality));
        }

        let frame = Target::sized(&mut self.frame, gl, size, 0)?;
        still.copy_to(Some(frame), UVec2::ZERO, COLOR_AND_DEPTH);
        frame.bind();
        draw(&list.moving, None);
        frame.copy_to(destination, shot.corner, glow::COLOR_BUFFER_BIT);
        unsafe { gl.disable(glow::CLIP_DISTANCE0) };
        Ok(stats.get())
    }

    /// Fills a target, or the window for `None`. At some scales, rounding leaves a row between the panels.
    pub fn clear(&self, destination: Option<&Target>, color: Color) {
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, destination.map(|target| target.framebuffer));
            self.gl.disable(glow::SCISSOR_TEST);
        }
        clear(&self.gl, color);
    }

    /// Whether the last frame showed a draft, so that another should follow once the camera rests.
    pub fn shows_draft(&self) -> bool {
        matches!(self.still_shows, Some((_, Quality::Draft)))
    }

    /// Uploads what is new, frees what is gone, and returns the bytes sent.
    fn upload(&mut self, list: &DrawList) -> Result<usize, GlError> {
        let items = || list.still.iter().chain(&list.moving);
        self.uploaded.retain(|(known, _)| items().any(|item| same_data(known, item)));
        let mut bytes = 0;
        for item in items() {
            if !self.uploaded.iter().any(|(known, _)| same_data(known, item)) {
                let buffers = Buffers::upload(&self.gl, item)?;
                bytes += buffers.bytes();
                self.uploaded.push((item.clone(), buffers));
            }
        }
        Ok(bytes)
    }

    /// egui leaves its own state behind.
    fn set_state(&self) {
        let gl = &self.gl;
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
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
}

impl Drop for Renderer {
    fn drop(&mut self) {
        unsafe { self.gl.delete_vertex_array(self.vertex_array) };
    }
}

fn same_data(a: &Item, b: &Item) -> bool {
    match (a, b) {
        (Item::Surface(a, _), Item::Surface(b, _)) => Arc::ptr_eq(a, b),
        _ => a == b,
    }
}

fn clear(gl: &Gl, background: Color) {
    let [red, green, blue, _] = background.to_floats();
    unsafe {
        gl.depth_mask(true);
        gl.clear_color(red, green, blue, 1.0);
        gl.clear_depth_f64(depth::FARTHEST);
        gl.clear(COLOR_AND_DEPTH);
        gl.depth_mask(false);
    }
}
