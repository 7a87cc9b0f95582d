//! The things in the scene that can be dragged. Each slides over surfaces, and its axis arrows move it freely.

use egui::{Color32, Pos2, Rect, Stroke, Ui};
use glam::{DVec2, DVec3};

use super::picking::distance_to_segment;
use super::{Drag, to_egui, to_glam};
use crate::arrays::Mapped;
use crate::viewer::app::{App, Tool};
use crate::viewer::camera::View;
use crate::viewer::overlay::palette;
use crate::viewer::scene::Clock;
use crate::viewer::settings::Layer;

/// In points.
pub(super) const GRAB_RADIUS: f64 = 10.0;
const AXIS_LENGTH: f64 = 40.0;
const THROW_ARROW: f64 = 84.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Probe,
    MoveEnd,
    /// The tip of the arrow that aims a throw.
    Throw,
    WalkFrom,
    WalkTo,
    Spawn,
    LaterSpawn(usize),
    Goal(usize),
    Character,
    RulerEnd(usize),
    Zone(usize),
    ZoneRim(usize),
}

/// A handle, or one of its axis arrows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grab {
    pub handle: Handle,
    axis: Option<usize>,
}

/// A handle on screen: a line from `root` to the knob at `tip`, or a disc where the two are one.
struct Grip {
    grab: Grab,
    root: DVec2,
    tip: DVec2,
    radius: f64,
}

impl Grab {
    pub fn hint(self) -> &'static str {
        match (self.handle, self.axis) {
            (_, Some(_)) => "Drag to move it along this axis, through the air or through walls.",
            (Handle::Throw, _) => "Drag to aim the throw.",
            (Handle::ZoneRim(_), _) => "Drag to size the zone.",
            _ => "Drag to slide it over surfaces. Click it for arrows that move it freely.",
        }
    }
}

impl Handle {
    /// What removing it is called, if it can be removed.
    pub(super) fn removal(self) -> Option<&'static str> {
        match self {
            Self::MoveEnd => Some("Remove the move"),
            Self::Throw => Some("End the throw"),
            Self::Spawn | Self::LaterSpawn(_) => Some("Remove this spawn"),
            Self::Goal(_) => Some("Remove this goal"),
            Self::RulerEnd(_) => Some("Remove the ruler"),
            Self::Zone(_) | Self::ZoneRim(_) => Some("Remove this zone"),
            Self::Probe | Self::WalkFrom | Self::WalkTo | Self::Character => None,
        }
    }
}

/// How many times `way` from `through` a line comes nearest to a line of sight, unless it points at the eye.
pub(super) fn nearest_on_line(view: &View, place: DVec2, through: DVec3, way: DVec3) -> Option<f64> {
    let [near, far] = view.sight_line(place);
    let across = way.reject_from(far - near);
    (across.length_squared() > 1e-4 * way.length_squared())
        .then(|| (near - through).dot(across) / across.length_squared())
}

impl App {
    /// Each handle that is shown, with its point and the radius of what it holds.
    fn handles(&self, view: &View) -> Vec<(Handle, DVec3, f64)> {
        let (scene, settings) = (&self.scene, &self.scene.settings);
        let mut handles = Vec::new();
        if let Some(probe) = scene.probing().at_rest().filter(|_| scene.shows(Layer::Probe)) {
            handles.push((Handle::Probe, probe.center, probe.radius));
            let to = probe.to.filter(|_| settings.throw.velocity.is_none());
            handles.extend(to.map(|to| (Handle::MoveEnd, to, probe.radius)));
            let way = settings.throw.velocity.or((self.tool == Tool::Throw).then(|| view.camera.right()));
            let length = probe.radius + THROW_ARROW * view.point_size_at(probe.center);
            let tip = way.map(|way| probe.center + way.normalize_or(-settings.up.vector()) * length);
            handles.extend(tip.map(|tip| (Handle::Throw, tip, 0.0)));
        }
        let route = [(Handle::WalkFrom, settings.steering.from), (Handle::WalkTo, settings.steering.to)];
        let stands_at =
            settings.character.position.filter(|_| scene.character_stands_apart() && !scene.shows(Layer::Path));
        let points = route
            .into_iter()
            .filter(|_| scene.shows(Layer::Path))
            .chain([(Handle::Spawn, settings.check.spawn), (Handle::Character, stands_at)])
            .chain(settings.check.more_spawns.iter().enumerate().map(|(nth, &at)| (Handle::LaterSpawn(nth), Some(at))))
            .chain(settings.check.goals.iter().enumerate().map(|(nth, &at)| (Handle::Goal(nth), Some(at))))
            .chain(settings.view.ruler.iter().enumerate().map(|(nth, &at)| (Handle::RulerEnd(nth), Some(at))));
        handles.extend(points.filter_map(|(handle, point)| Some((handle, point?, 0.0))));
        for (index, zone) in settings.steering.no_go.iter().enumerate().filter(|_| scene.shows(Layer::Influence)) {
            handles.push((Handle::Zone(index), zone.center, 0.0));
            handles.push((Handle::ZoneRim(index), zone.center + view.camera.right() * zone.radius, 0.0));
        }
        handles
    }

    fn point_of(&self, handle: Handle, view: &View) -> Option<DVec3> {
        self.handles(view).into_iter().find(|&(other, ..)| other == handle).map(|(_, point, _)| point)
    }

    /// In the order in which they are grabbed where they overlap.
    fn grips(&self, view: &View) -> Vec<Grip> {
        let handles = self.handles(view);
        let disc = |&(handle, point, radius): &(Handle, DVec3, f64)| {
            let (place, radius) = (view.project(point)?, (radius / view.point_size_at(point)).max(GRAB_RADIUS));
            Some(Grip { grab: Grab { handle, axis: None }, root: place, tip: place, radius })
        };
        let mut grips: Vec<Grip> = handles.iter().filter_map(disc).collect();
        let can_have_arrows = !matches!(self.chosen_handle, Handle::Throw | Handle::ZoneRim(_));
        let find = |wanted| handles.iter().find(|&&(handle, ..)| handle == wanted);
        if let Some(&(handle, point, radius)) =
            find(self.chosen_handle).filter(|_| can_have_arrows).or(find(Handle::Probe))
        {
            let point_size = view.point_size_at(point);
            let start = radius.max(GRAB_RADIUS * point_size);
            grips.extend((0..3).filter_map(|axis| {
                let [root, tip] = [start, start + AXIS_LENGTH * point_size]
                    .mapped(|out| view.project(point + DVec3::AXES[axis] * out));
                // An axis that points at the eye would fling the handle at the smallest drag.
                Some(Grip { grab: Grab { handle, axis: Some(axis) }, root: root?, tip: tip?, radius: 6.0 })
                    .filter(|grip| grip.root.distance(grip.tip) > 6.0)
            }));
        }
        grips
    }

    /// Where the handles are on screen, so that nothing is put over them.
    pub(super) fn handle_places(&self, view: &View) -> Vec<DVec2> {
        self.handles(view).into_iter().filter_map(|(_, point, _)| view.project(point)).collect()
    }

    /// The handle at a place on screen, and where its point is.
    pub(super) fn handle_at(&self, view: &View, place: DVec2) -> Option<(Grab, DVec2)> {
        let holds = |grip: &Grip| distance_to_segment(place, [grip.root, grip.tip]) <= grip.radius;
        let grab = self.grips(view).into_iter().find(holds)?.grab;
        Some((grab, view.project(self.point_of(grab.handle, view)?)?))
    }

    pub fn paint_handles(&self, ui: &Ui, rect: Rect, view: &View) {
        let painter = ui.painter_at(rect);
        let on_screen = |place: DVec2| rect.min + to_egui(place);
        let hovered = ui
            .input(|input| input.pointer.hover_pos())
            .and_then(|pointer| self.handle_at(view, to_glam(pointer - rect.min)));
        let active = match self.drag {
            Some(Drag::Handle(grab, _)) => Some(grab),
            Some(_) => None,
            None => hovered.map(|(grab, _)| grab),
        };
        let probe = self.point_of(Handle::Probe, view).and_then(|center| view.project(center));
        for Grip { grab, root, tip, radius } in self.grips(view) {
            let boldness = if active == Some(grab) { 1.6 } else { 1.0 };
            match (grab.handle, grab.axis, probe) {
                (_, Some(axis), _) => {
                    arrow(&painter, [root, tip].mapped(on_screen), 1.5 * boldness, palette::AXES[axis].into());
                }
                (Handle::Throw, _, Some(probe)) => {
                    arrow(&painter, [probe, tip].mapped(on_screen), 3.0 * boldness, palette::PROBE.into());
                }
                (Handle::Probe, ..) if active != Some(grab) => {}
                _ => {
                    _ = painter.circle_stroke(
                        on_screen(tip),
                        radius as f32,
                        (boldness, Color32::from_white_alpha(170)),
                    );
                }
            }
        }
    }

    /// Moves a handle so that its point is at `place` on screen, or as near as it can be.
    pub(super) fn drag_handle(&mut self, Grab { handle, axis }: Grab, view: &View, place: DVec2) {
        let Some(point) = self.point_of(handle, view) else { return };
        if !matches!(handle, Handle::Throw | Handle::ZoneRim(_)) {
            self.chosen_handle = handle;
        }
        let in_the_air = view.unproject(place, point);
        let goal = match (axis, handle) {
            (Some(axis), _) => {
                nearest_on_line(view, place, point, DVec3::AXES[axis]).map(|along| point + DVec3::AXES[axis] * along)
            }
            (None, Handle::ZoneRim(_)) => Some(in_the_air),
            // A solid probe is pressed onto the surface, and stops where it touches.
            (None, Handle::Probe) if self.scene.settings.probe.solid => {
                Some(self.surface_at(view, place).unwrap_or(in_the_air))
            }
            (None, Handle::Probe | Handle::MoveEnd) => Some(self.resting_place(view, place).unwrap_or(in_the_air)),
            (None, Handle::Throw) => Some(self.surface_at(view, place).unwrap_or(in_the_air)),
            (None, _) => self.surface_at(view, place),
        };
        if let Some(goal) = goal {
            self.move_handle(handle, self.scene.tidy(goal), view);
        }
    }

    fn surface_at(&self, view: &View, place: DVec2) -> Option<DVec3> {
        self.scene.collision().pick(view.sight_line(place)).map(|hit| hit.point)
    }

    /// Where the probe's centre is under the cursor, and the probe rests on the surface there.
    fn resting_place(&self, view: &View, place: DVec2) -> Option<DVec3> {
        /// Along a line of sight that is flatter than this, the probe would rest far from what was pointed at.
        const GRAZING: f64 = 0.2;
        let [near, far] = view.sight_line(place);
        let (hit, back) = (self.scene.collision().pick([near, far])?, (near - far).normalize());
        let (offset, slant) = (self.scene.probing().resting_offset(hit.normal), back.dot(hit.normal));
        Some(hit.point + if slant > GRAZING { back * offset.dot(hit.normal) / slant } else { offset })
    }

    fn move_handle(&mut self, handle: Handle, point: DVec3, view: &View) {
        let scene = &mut self.scene;
        match handle {
            Handle::Probe => scene.move_probe(point),
            Handle::Throw => {
                self.aim_throw(point);
                self.playback.pause(Clock::Throw);
            }
            Handle::MoveEnd => scene.settings.probe.to = Some(point),
            Handle::WalkFrom => scene.settings.steering.from = Some(point),
            Handle::WalkTo => scene.settings.steering.to = Some(point),
            Handle::Spawn => scene.settings.check.spawn = Some(point),
            Handle::LaterSpawn(index) => scene.settings.check.more_spawns[index] = point,
            Handle::Goal(index) => scene.settings.check.goals[index] = point,
            Handle::Character => scene.settings.character.position = Some(point),
            Handle::RulerEnd(index) => scene.settings.view.ruler[index] = point,
            Handle::Zone(index) => scene.settings.steering.no_go[index].center = point,
            Handle::ZoneRim(index) => {
                let zone = &mut scene.settings.steering.no_go[index];
                zone.radius = point.distance(zone.center).max(view.point_size_at(zone.center) * GRAB_RADIUS * 1.5);
            }
        }
    }

    pub(super) fn remove_handle(&mut self, handle: Handle) {
        // Undo may have taken it away since it was pointed at.
        if self.point_of(handle, &self.view()).is_none() {
            return;
        }
        let settings = &mut self.scene.settings;
        let check = &mut settings.check;
        match handle {
            Handle::MoveEnd => settings.probe.to = None,
            Handle::Throw => settings.throw.velocity = None,
            Handle::RulerEnd(_) => settings.view.ruler.clear(),
            Handle::Zone(index) | Handle::ZoneRim(index) => _ = settings.steering.no_go.remove(index),
            Handle::Goal(index) => _ = check.goals.remove(index),
            Handle::LaterSpawn(index) => _ = check.more_spawns.remove(index),
            Handle::Spawn => check.spawn = (!check.more_spawns.is_empty()).then(|| check.more_spawns.remove(0)),
            Handle::Probe | Handle::WalkFrom | Handle::WalkTo | Handle::Character => {}
        }
    }

    /// `step` is in the probe's radii.
    pub fn nudge_probe(&mut self, step: DVec3) {
        if let Some(probe) = self.scene.probing().at_rest() {
            self.scene.move_probe(probe.center + step * probe.radius.max(self.scene.extent().diagonal() * 1e-4));
        }
    }
}

fn arrow(painter: &egui::Painter, [root, tip]: [Pos2; 2], width: f32, color: Color32) {
    let head = (tip - root).normalized() * (4.0 + 2.5 * width);
    painter.line_segment([root, tip - head / 2.0], Stroke::new(width, color));
    let corners = vec![tip + head * 0.3, tip - head + head.rot90() * 0.5, tip - head - head.rot90() * 0.5];
    painter.add(egui::Shape::convex_polygon(corners, color, Stroke::NONE));
}
