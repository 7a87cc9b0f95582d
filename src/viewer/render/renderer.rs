//! One frame: the still items from a cached picture, and the moving ones over it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use glam::{DAffine3, UVec2};
use glow::HasContext;

use super::costs::{Costs, Quality};
use super::geometry::UnitShapes;
use super::pacer::Pacer;
use super::passes::Pass;
use super::program::Programs;
use super::still::Still;
use super::target::COLOR_AND_DEPTH;
use super::uploads::Uploads;
use super::{Gl, GlError, Target};
use crate::viewer::camera::View;
use crate::viewer::draw::{Color, DrawList};

/// How long a slice of the exact picture sends work. The driver then needs about as long again to finish it.
const SLICE: Duration = Duration::from_millis(20);

/// What a frame can wait for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// The camera moves, so it gets what fits into a frame.
    Moving,
    /// The exact picture if that is quick. Otherwise a draft, which [`Renderer::refine`] replaces.
    Resting,
    /// Every primitive, with no multisampling or depth cues: what a draft is measured against.
    Plain,
    Exact,
}

/// What to draw, and where.
#[derive(Clone)]
pub struct Shot {
    pub list: DrawList,
    pub view: View,
    /// The viewport in pixels, from the lower left.
    pub corner: UVec2,
    pub size: UVec2,
}

impl Shot {
    fn has_the_view_of(&self, other: &Self) -> bool {
        (self.view, self.size) == (other.view, other.size)
    }

    pub fn has_the_still_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.list, &other.list);
        self.has_the_view_of(other)
            && ours.section == theirs.section
            && (ours.background, ours.has_depth_cues) == (theirs.background, theirs.has_depth_cues)
            && ours.still == theirs.still
    }
}

/// The work that one frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// A slow driver gets a long one in pieces, which count as one.
    pub draw_calls: usize,
    pub primitives: usize,
    pub uploaded_bytes: usize,
}

/// What the cached picture shows.
struct Cached {
    shot: Shot,
    quality: Quality,
    /// The draw calls that have been made of the exact picture that is to replace it, and their time.
    refined: (usize, Duration),
}

/// What every pass needs.
struct Equipment {
    gl: Gl,
    programs: Programs,
    shapes: UnitShapes,
    uploads: Uploads,
    vertex_array: glow::VertexArray,
}

pub struct Renderer {
    equipment: Equipment,
    costs: Costs,
    still: Still,
    cached: Option<Cached>,
    frame: Option<Target>,
}

impl Renderer {
    pub fn new(gl: &Gl) -> Result<Self, GlError> {
        let equipment = Equipment {
            gl: gl.clone(),
            programs: Programs::compile(gl)?,
            shapes: UnitShapes::upload(gl)?,
            uploads: Uploads::default(),
            vertex_array: unsafe { gl.create_vertex_array() }.map_err(GlError::Driver)?,
        };
        Ok(Self { equipment, costs: Costs::default(), still: Still::new(gl), cached: None, frame: None })
    }

    /// Draws into a target, or into the window for `None`.
    pub fn draw(&mut self, shot: &Shot, pace: Pace, destination: Option<&Target>) -> Result<Stats, GlError> {
        let gl = &self.equipment.gl.clone();
        // If this fails, the cached picture must not be refined from data that is gone.
        let cached = self.cached.take().and_then(|cached| match cached.shot.has_the_still_of(shot) {
            true => Some(cached),
            // A layer that is switched on shows a moment later, with no flash of a draft before it.
            false if pace == Pace::Resting && cached.shot.has_the_view_of(shot) && self.costs.is_worth_a_wait() => {
                Some(Cached { shot: shot.clone(), quality: Quality::COARSEST, refined: Default::default() })
            }
            false => None,
        });
        let uploaded_bytes = self.equipment.uploads.update(gl, &shot.list)?;
        let stats = Cell::new(Stats { uploaded_bytes, ..Stats::default() });
        let will_do =
            |cached: &Cached| matches!(pace, Pace::Moving | Pace::Resting) || cached.quality == Quality::EXACT;
        self.cached = Some(cached.filter(will_do).map_or_else(|| self.draw_still(shot, pace, &stats), Ok)?);

        let (frame, pacer) = (Target::sized(&mut self.frame, gl, shot.size, 0)?, Pacer::at_once(gl, true));
        self.equipment.run(shot, &pacer, &stats, |pass| {
            self.still.shown().into_iter().for_each(|still| still.copy_to(Some(frame), UVec2::ZERO, COLOR_AND_DEPTH));
            frame.bind();
            pass.items(&shot.list.moving);
        });
        frame.copy_to(destination, shot.corner, glow::COLOR_BUFFER_BIT);
        Ok(stats.get())
    }

    fn draw_still(&mut self, shot: &Shot, pace: Pace, stats: &Cell<Stats>) -> Result<Cached, GlError> {
        let quality = match pace {
            Pace::Exact => Quality::EXACT,
            Pace::Plain => Quality { is_finished: false, ..Quality::EXACT },
            _ => self.costs.affordable(self.plan(shot).primitives, pace == Pace::Moving),
        };
        let (gl, started) = (&self.equipment.gl, Instant::now());
        let pacer = Pacer::at_once(gl, self.costs.is_quick());
        self.equipment.run(shot, &pacer, stats, |pass| self.still.draw(pass, quality))?;
        unsafe { gl.finish() };
        self.costs.record(quality, started.elapsed(), stats.get().primitives);
        Ok(Cached { shot: shot.clone(), quality, refined: Default::default() })
    }

    /// The work that the exact picture of the still items would take. This does all of it but the drawing.
    pub fn plan(&self, shot: &Shot) -> Stats {
        let stats = Cell::default();
        self.equipment.run(shot, &Pacer::dry(&self.equipment.gl), &stats, |pass| pass.items(&shot.list.still));
        stats.get()
    }

    /// Whether the cached picture is a draft, which [`Self::refine`] can replace.
    pub fn shows_draft(&self) -> bool {
        self.cached.as_ref().is_some_and(|cached| cached.quality != Quality::EXACT)
    }

    /// Draws the next slice of the exact picture. Once that is whole, frames show it.
    pub fn refine(&mut self) -> Result<(), GlError> {
        let Some(mut cached) = self.cached.take() else { return Ok(()) };
        let (gl, started, stats) = (&self.equipment.gl, Instant::now(), Cell::default());
        let pacer = Pacer::slice(gl, cached.refined.0, started + SLICE);
        self.equipment.run(&cached.shot, &pacer, &stats, |pass| self.still.draw(pass, Quality::EXACT))?;
        unsafe { gl.finish() };
        let spent = cached.refined.1 + started.elapsed();
        match pacer.stopped_at() {
            Some(calls) => cached.refined = (calls, spent),
            None => {
                cached.quality = Quality::EXACT;
                self.costs.record(Quality::EXACT, spent, stats.get().primitives);
            }
        }
        self.cached = Some(cached);
        Ok(())
    }

    /// Fills a target, or the window for `None`. At some scales, rounding leaves a row between the panels.
    pub fn clear(&self, destination: Option<&Target>, color: Color) {
        let gl = &self.equipment.gl;
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, destination.map(|target| target.framebuffer));
            gl.disable(glow::SCISSOR_TEST);
        }
        Target::clear_bound(gl, color);
    }
}

impl Equipment {
    /// Sets the state up for a pass, and afterwards leaves none that egui does not expect.
    fn run<T>(&self, shot: &Shot, pacer: &Pacer, stats: &Cell<Stats>, draw: impl FnOnce(&Pass) -> T) -> T {
        let Self { gl, programs, shapes, uploads, vertex_array } = self;
        let (coarseness, placement, section) = (0.0, DAffine3::IDENTITY, None);
        let pass = Pass { gl, programs, shapes, shot, uploads, coarseness, placement, section, stats, pacer };
        unsafe { gl.bind_vertex_array(Some(*vertex_array)) };
        pass.reset_state();
        let result = draw(&pass);
        unsafe {
            gl.disable(glow::CLIP_DISTANCE0);
            gl.active_texture(glow::TEXTURE0);
        }
        result
    }
}

impl Drop for Equipment {
    fn drop(&mut self) {
        unsafe { self.gl.delete_vertex_array(self.vertex_array) };
    }
}
