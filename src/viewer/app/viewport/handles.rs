//! The things in the scene that can be dragged.

use egui::{Rect, Stroke, Ui};
use glam::{DVec2, DVec3};

use super::{Drag, to_egui, to_glam};
use crate::viewer::app::App;
use crate::viewer::camera::View;
use crate::viewer::overlay::palette;
use crate::viewer::settings::Layer;

/// In points.
pub(super) const GRAB_RADIUS: f64 = 10.0;
const AXIS_LENGTH: f64 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Probe,
    ProbeAxis(usize),
    MoveEnd,
    WalkFrom,
    WalkTo,
    Spawn,
    LaterSpawn(usize),
    Goal(usize),
    Character,
    Zone(usize),
    ZoneRim(usize),
}

/// A handle on screen: a line from `root` to the knob at `tip`, or a disc where the two are one.
struct Grip {
    handle: Handle,
    root: DVec2,
    tip: DVec2,
    radius: f64,
}

impl Grip {
    fn holds(&self, place: DVec2) -> bool {
        let span = self.tip - self.root;
        let along = ((place - self.root).dot(span) / span.length_squared().max(1e-9)).clamp(0.0, 1.0);
        place.distance(self.root + span * along) <= self.radius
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
    /// In the order in which they are grabbed where they overlap.
    fn grips(&self, view: &View) -> Vec<Grip> {
        let (scene, settings) = (&self.scene, &self.scene.settings);
        let disc = |handle, point: DVec3, radius: f64| {
            let (place, radius) = (view.project(point)?, (radius / view.point_size_at(point)).max(GRAB_RADIUS));
            Some(Grip { handle, root: place, tip: place, radius })
        };
        let mut grips = Vec::new();
        if let Some(probe) = scene.probing().at_rest().filter(|_| scene.shows(Layer::Probe)) {
            grips.extend(disc(Handle::Probe, probe.center, probe.radius));
            grips.extend(probe.to.and_then(|to| disc(Handle::MoveEnd, to, probe.radius)));
            let point_size = view.point_size_at(probe.center);
            let start = probe.radius.max(GRAB_RADIUS * point_size);
            grips.extend((0..3).filter_map(|axis| {
                let [root, tip] = [start, start + AXIS_LENGTH * point_size]
                    .map(|out| view.project(probe.center + DVec3::AXES[axis] * out));
                // An axis that points at the eye would fling the probe at the smallest drag.
                Some(Grip { handle: Handle::ProbeAxis(axis), root: root?, tip: tip?, radius: 6.0 })
                    .filter(|grip| grip.root.distance(grip.tip) > 6.0)
            }));
        }
        let route = [(Handle::WalkFrom, settings.steering.from), (Handle::WalkTo, settings.steering.to)];
        let stands_at =
            settings.character.position.filter(|_| scene.character_stands_apart() && !scene.shows(Layer::Path));
        let points = route
            .into_iter()
            .filter(|_| scene.shows(Layer::Path))
            .chain([(Handle::Spawn, settings.check.spawn), (Handle::Character, stands_at)])
            .chain(settings.check.more_spawns.iter().enumerate().map(|(nth, &at)| (Handle::LaterSpawn(nth), Some(at))))
            .chain(settings.check.goals.iter().enumerate().map(|(nth, &at)| (Handle::Goal(nth), Some(at))));
        grips.extend(points.filter_map(|(handle, point)| disc(handle, point?, 0.0)));
        for (index, zone) in settings.steering.no_go.iter().enumerate().filter(|_| scene.shows(Layer::Influence)) {
            grips.extend(disc(Handle::Zone(index), zone.center, 0.0));
            grips.extend(disc(Handle::ZoneRim(index), zone.center + view.camera.right() * zone.radius, 0.0));
        }
        grips
    }

    /// The handle at a place on screen, and where its point is.
    pub(super) fn handle_at(&self, view: &View, place: DVec2) -> Option<(Handle, DVec2)> {
        let grip = self.grips(view).into_iter().find(|grip| grip.holds(place))?;
        let anchor = if let Handle::ProbeAxis(_) = grip.handle {
            view.project(self.scene.settings.probe.position?)?
        } else {
            grip.tip
        };
        Some((grip.handle, anchor))
    }

    pub fn paint_handles(&self, ui: &Ui, rect: Rect, view: &View) {
        let painter = ui.painter_at(rect);
        let hovered = ui
            .input(|input| input.pointer.hover_pos())
            .and_then(|pointer| self.handle_at(view, to_glam(pointer - rect.min)));
        let active = match self.drag {
            Some(Drag::Handle(handle, _)) => Some(handle),
            Some(_) => None,
            None => hovered.map(|(handle, _)| handle),
        };
        for Grip { handle, root, tip, radius } in self.grips(view) {
            let [root, tip] = [root, tip].map(|place| rect.min + to_egui(place));
            let boldness = if active == Some(handle) { 1.6 } else { 1.0 };
            if let Handle::ProbeAxis(axis) = handle {
                painter.line_segment([root, tip], Stroke::new(1.5 * boldness, palette::AXES[axis]));
                painter.circle_filled(tip, 3.5 * boldness, palette::AXES[axis]);
            } else if handle != Handle::Probe || active == Some(handle) {
                painter.circle_stroke(tip, radius as f32, Stroke::new(boldness, egui::Color32::from_white_alpha(170)));
            }
        }
    }

    /// Moves a handle so that its point is at `place` on screen, or as near as it can be.
    pub(super) fn drag_handle(&mut self, handle: Handle, view: &View, place: DVec2) {
        let scene = &mut self.scene;
        let center = scene.settings.probe.position.unwrap_or(view.camera.focal_point);
        let on_surface = scene.collision().pick(view.sight_line(place)).map(|hit| scene.tidy(hit.point));
        match handle {
            Handle::Probe => scene.move_probe(view.unproject(place, center)),
            Handle::ProbeAxis(axis) => {
                if let Some(along) = nearest_on_line(view, place, center, DVec3::AXES[axis]) {
                    scene.move_probe(center + DVec3::AXES[axis] * along);
                }
            }
            Handle::MoveEnd => {
                scene.settings.probe.to = scene.settings.probe.to.map(|to| scene.tidy(view.unproject(place, to)));
            }
            Handle::WalkFrom => scene.settings.steering.from = on_surface.or(scene.settings.steering.from),
            Handle::WalkTo => scene.settings.steering.to = on_surface.or(scene.settings.steering.to),
            Handle::Spawn => scene.settings.check.spawn = on_surface.or(scene.settings.check.spawn),
            Handle::LaterSpawn(index) | Handle::Goal(index) => {
                let check = &mut scene.settings.check;
                let points = if handle == Handle::Goal(index) { &mut check.goals } else { &mut check.more_spawns };
                if let Some(point) = points.get_mut(index) {
                    *point = on_surface.unwrap_or(*point);
                }
            }
            Handle::Character => scene.settings.character.position = on_surface.or(scene.settings.character.position),
            Handle::Zone(index) | Handle::ZoneRim(index) => {
                let Some(zone) = scene.settings.steering.no_go.get_mut(index) else { return };
                if handle == Handle::Zone(index) {
                    zone.center = on_surface.unwrap_or(zone.center);
                } else {
                    let least = view.point_size_at(zone.center) * GRAB_RADIUS * 1.5;
                    zone.radius = view.unproject(place, zone.center).distance(zone.center).max(least);
                }
            }
        }
    }

    /// Removes what a handle holds, where there may be any number of those.
    pub(super) fn remove_handle(&mut self, handle: Handle) {
        let (check, steering) = (&mut self.scene.settings.check, &mut self.scene.settings.steering);
        match handle {
            Handle::Zone(index) | Handle::ZoneRim(index) => _ = steering.no_go.remove(index),
            Handle::Goal(index) => _ = check.goals.remove(index),
            Handle::LaterSpawn(index) => _ = check.more_spawns.remove(index),
            Handle::Spawn => check.spawn = (!check.more_spawns.is_empty()).then(|| check.more_spawns.remove(0)),
            _ => {}
        }
    }

    pub(super) fn put_probe_on_surface(&mut self, view: &View, cursor: DVec2) {
        if let Some(hit) = self.scene.collision().pick(view.sight_line(cursor)) {
            self.scene.rest_probe_on(hit.point, hit.normal);
            self.scene.settings.layers.insert(Layer::Probe, true);
        }
    }

    /// `step` is in the probe's radii.
    pub fn nudge_probe(&mut self, step: DVec3) {
        if let Some(probe) = self.scene.probing().at_rest() {
            self.scene.move_probe(probe.center + step * probe.radius.max(self.scene.extent().diagonal() * 1e-4));
        }
    }
}
