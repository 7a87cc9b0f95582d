//! The handles that move, size and turn the chosen hitbox, and the name of the one under the cursor.

use std::f64::consts::TAU;

use egui::{Color32, Rect, Stroke, Ui};
use glam::{DAffine3, DQuat, DVec2, DVec3};

use super::handles::{GRAB_RADIUS, nearest_on_line};
use super::picking::distance_to_segment;
use super::{Drag, to_egui, to_glam};
use crate::arrays::Mapped;
use crate::geometry::OrientedBox;
use crate::viewer::app::{App, Tool};
use crate::viewer::camera::View;
use crate::viewer::overlay::{Selection, palette};

/// The length of an arrow and the radius of a ring, in points.
const REACH: f64 = 64.0;
/// A handle shorter than this on screen points at the eye, and would fling the box at the smallest drag.
const SHORTEST: f64 = 8.0;
const RING_STEPS: u32 = 48;
/// A dragged face stops at this share of the box's longest side.
const LEAST_SIDE: f64 = 0.01;

/// Which handles the chosen hitbox has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BoxTool {
    Move,
    #[default]
    Size,
    Turn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Handle {
    /// Moves the box across the view.
    Middle,
    Arrow {
        axis: usize,
    },
    /// `side` is 1 or -1.
    Face {
        axis: usize,
        side: f64,
    },
    /// It was grabbed at this `angle` round the ring.
    Ring {
        axis: usize,
        angle: f64,
    },
}

/// A drag is measured from its start, so that no rounding gathers and it can be led back exactly.
#[derive(Clone, Copy, PartialEq)]
pub struct BoxDrag {
    joint: usize,
    handle: Handle,
    /// In the joint's space.
    start: OrientedBox,
    grabbed_at: DVec2,
}

/// A stretch of a handle on screen.
struct Grip {
    handle: Handle,
    ends: [DVec2; 2],
}

impl Handle {
    fn axis(self) -> Option<usize> {
        match self {
            Self::Middle => None,
            Self::Arrow { axis } | Self::Face { axis, .. } | Self::Ring { axis, .. } => Some(axis),
        }
    }

    fn is_part_of(self, other: Self) -> bool {
        self == other || matches!([self, other], [Self::Ring { .. }, Self::Ring { .. }]) && self.axis() == other.axis()
    }
}

impl Grip {
    fn distance(&self, place: DVec2) -> f64 {
        // An arrow starts at the middle's own handle, which would otherwise be hard to take.
        let lead = if self.handle == Handle::Middle { GRAB_RADIUS / 2.0 } else { 0.0 };
        distance_to_segment(place, self.ends) - lead
    }
}

/// The point of the ring about one of a box's axes.
fn on_ring(shape: &OrientedBox, axis: usize, angle: f64, view: &View) -> DVec3 {
    let [u, v] = [1, 2].mapped(|step| shape.half_axes[(axis + step) % 3].normalize_or_zero());
    shape.center + (u * angle.cos() + v * angle.sin()) * REACH * view.point_size_at(shape.center)
}

fn grips(shape: &OrientedBox, tool: BoxTool, view: &View) -> Vec<Grip> {
    let grip = |handle, [from, to]: [DVec3; 2]| Some(Grip { handle, ends: [view.project(from)?, view.project(to)?] });
    let arrow = |axis: usize| {
        let tip = shape.center + shape.half_axes[axis].normalize_or_zero() * REACH * view.point_size_at(shape.center);
        grip(Handle::Arrow { axis }, [shape.center, tip]).filter(|grip| grip.ends[0].distance(grip.ends[1]) > SHORTEST)
    };
    let faces = |axis: usize| {
        [1.0, -1.0].mapped(|side| grip(Handle::Face { axis, side }, [shape.center + shape.half_axes[axis] * side; 2]))
    };
    let ring = |axis: usize| {
        (0..RING_STEPS).filter_map(move |step| {
            let [from, to] = [step, step + 1].mapped(|step| f64::from(step) / f64::from(RING_STEPS) * TAU);
            grip(
                Handle::Ring { axis, angle: from.midpoint(to) },
                [from, to].mapped(|at| on_ring(shape, axis, at, view)),
            )
        })
    };
    match tool {
        BoxTool::Move => (0..3).filter_map(arrow).chain(grip(Handle::Middle, [shape.center; 2])).collect(),
        BoxTool::Size => (0..3).filter(|&axis| arrow(axis).is_some()).flat_map(faces).flatten().collect(),
        BoxTool::Turn => (0..3).flat_map(ring).collect(),
    }
}

impl BoxDrag {
    /// The box, in its joint's space, with the cursor at `cursor`.
    fn shape(&self, world_from_joint: &DAffine3, view: &View, cursor: DVec2) -> Option<OrientedBox> {
        let (mut shape, world) = (self.start, self.start.transformed(world_from_joint));
        // How far the cursor has gone along one of the box's axes, in halves of that side.
        let pulled = |axis: usize, through: DVec3| {
            let place = view.project(through)? + cursor - self.grabbed_at;
            nearest_on_line(view, place, through, world.half_axes[axis])
        };
        match self.handle {
            Handle::Middle => {
                let shift = view.unproject(cursor, world.center) - view.unproject(self.grabbed_at, world.center);
                shape.center += world_from_joint.matrix3.inverse() * shift;
            }
            Handle::Arrow { axis } => shape.center += shape.half_axes[axis] * pulled(axis, world.center)?,
            Handle::Face { axis, side } => {
                let longest = shape.half_axes.iter().map(|half| half.length()).fold(0.0, f64::max);
                let scale = 1.0 + side * pulled(axis, world.center + world.half_axes[axis] * side)? / 2.0;
                let scale = scale.max((LEAST_SIDE * longest / shape.half_axes[axis].length()).min(1.0));
                // The opposite face stays where it is.
                shape.center += shape.half_axes[axis] * side * (scale - 1.0);
                shape.half_axes[axis] *= scale;
            }
            Handle::Ring { axis, angle } => {
                let [u, v] = [1, 2].mapped(|step| shape.half_axes[(axis + step) % 3]);
                let turn =
                    DQuat::from_axis_angle(u.cross(v).normalize(), self.turned(&world, axis, angle, view, cursor)?);
                shape.half_axes = shape.half_axes.mapped(|half| turn * half);
            }
        }
        Some(shape).filter(|shape| shape.center.is_finite() && shape.volume().is_normal())
    }

    /// The angle through which the cursor has led a ring.
    fn turned(&self, world: &OrientedBox, axis: usize, angle: f64, view: &View, cursor: DVec2) -> Option<f64> {
        /// Of the area that a ring has on screen when it faces the eye. A flatter one is rolled and not led round.
        const EDGE_ON: f64 = 0.25;
        let middle = view.project(world.center)?;
        let [out, ahead] = [angle, angle + TAU / 4.0].mapped(|angle| view.project(on_ring(world, axis, angle, view)));
        let ring = glam::DMat2::from_cols(out? - middle, ahead? - middle);
        if ring.determinant().abs() < EDGE_ON * REACH * REACH {
            return Some((cursor - self.grabbed_at).dot(ring.y_axis.try_normalize()?) / REACH);
        }
        let [from, to] = [self.grabbed_at, cursor].mapped(|place| ring.inverse() * (place - middle));
        Some(from.angle_to(to))
    }
}

impl App {
    fn box_grips(&self, view: &View) -> Vec<Grip> {
        let shape =
            self.chosen_hitbox().filter(|_| self.tool == Tool::Inspect).and_then(|it| self.scene.actor().hitbox(it));
        shape.map_or(Vec::new(), |shape| grips(&shape, self.box_tool, view))
    }

    pub(in crate::viewer::app) fn chosen_hitbox(&self) -> Option<usize> {
        if let Some(Selection::Hitbox(joint)) = self.selected { Some(joint) } else { None }
    }

    /// The drag that would start at a place on screen.
    pub(super) fn box_drag_at(&self, view: &View, place: DVec2) -> Option<BoxDrag> {
        let nearest = self.box_grips(view).into_iter().min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)));
        let (handle, joint) =
            (nearest.filter(|grip| grip.distance(place) <= GRAB_RADIUS)?.handle, self.chosen_hitbox()?);
        let start = self.scene.actor().hitboxes().ok()?.box_of(joint)?.shape();
        Some(BoxDrag { joint, handle, start, grabbed_at: place })
    }

    pub(super) fn drag_box(&mut self, drag: &BoxDrag, view: &View, cursor: DVec2) {
        let world_from_joint = self.scene.actor().world_from_joint(drag.joint);
        if let Some(shape) = world_from_joint.and_then(|world| drag.shape(&world, view, cursor)) {
            self.scene.set_hitbox(drag.joint, shape);
        }
    }

    pub(in crate::viewer::app) fn paint_box_handles(&self, ui: &Ui, rect: Rect, view: &View) {
        let pointer = ui.input(|input| input.pointer.hover_pos()).map(|pointer| to_glam(pointer - rect.min));
        let active = match self.drag {
            Some(Drag::Hitbox(drag)) => Some(drag),
            Some(_) => None,
            None => pointer.and_then(|place| self.box_drag_at(view, place)),
        };
        let painter = ui.painter_at(rect);
        for Grip { handle, ends } in self.box_grips(view) {
            let ends = ends.mapped(|place| rect.min + to_egui(place));
            let boldness = if active.is_some_and(|drag| handle.is_part_of(drag.handle)) { 1.5 } else { 1.0 };
            let color: Color32 = handle.axis().map_or(palette::WHITE, |axis| palette::AXES[axis]).into();
            painter.line_segment(ends, Stroke::new(2.2 * boldness, color));
            if !matches!(handle, Handle::Ring { .. }) {
                // Square, because the marks of shots are round.
                let knob = Rect::from_center_size(ends[1], egui::Vec2::splat(11.0 * boldness));
                painter.rect(knob, 1.0, color, Stroke::new(1.5, Color32::BLACK), egui::StrokeKind::Outside);
            }
        }
    }
}
