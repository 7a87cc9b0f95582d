//! The pointer in the 3D view, and what is painted flat over it.

mod box_handles;
mod gizmo;
mod handles;
mod hud;
mod legend;
mod menu;
mod navigation;
mod picking;

use egui::{PointerButton, Rect, Response, Ui};
use glam::{DVec2, DVec3};

use super::{App, Tool};
use crate::query::RayHit;
use crate::steering::NoGoZone;
use crate::viewer::camera::View;
use crate::viewer::scene::Clock;
use crate::viewer::settings::{Layer, Topic};
use box_handles::BoxDrag;
pub use box_handles::BoxTool;
use handles::Grab;
pub use handles::Handle;
pub use menu::Menu;
pub use navigation::Flight;

/// What a drag does is decided once, where it starts.
#[derive(Clone, Copy, PartialEq)]
pub enum Drag {
    Orbit,
    /// Keeps this point under the cursor.
    Pan(DVec3),
    Look,
    ProbeOnSurface,
    /// With the handle's offset from the cursor, so that it does not jump when grabbed.
    Handle(Grab, DVec2),
    Hitbox(BoxDrag),
}

pub fn to_glam(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

fn to_egui(vector: DVec2) -> egui::Vec2 {
    egui::vec2(vector.x as f32, vector.y as f32)
}

impl App {
    pub(super) fn handle_pointer(&mut self, ui: &mut Ui, rect: Rect) {
        let response = ui.interact(rect, egui::Id::unique("viewport"), egui::Sense::CLICK | egui::Sense::DRAG);
        let view = self.view();
        let place = |pointer: egui::Pos2| to_glam(pointer - rect.min);
        let (origin, modifiers) = ui.input(|input| (input.pointer.press_origin().map(place), input.modifiers));
        let Some(cursor) = response.interact_pointer_pos().or(response.hover_pos()).map(place) else {
            self.drag = None;
            return;
        };

        if !response.is_pointer_button_down_on() {
            self.drag = None;
        } else if self.drag.is_none() {
            self.drag = self.start_drag(ui, &response, &view, origin.unwrap_or(cursor));
        }
        let motion =
            if response.drag_started() { cursor - origin.unwrap_or(cursor) } else { to_glam(response.drag_delta()) };
        match self.drag {
            Some(Drag::Orbit) => self.orbit(motion),
            Some(Drag::Pan(anchor)) => self.move_camera(view.camera.shifted(anchor - view.unproject(cursor, anchor))),
            Some(Drag::Look) => self.look_and_fly(ui.ctx(), motion),
            Some(Drag::ProbeOnSurface) => self.put_probe_on_surface(&view, cursor),
            Some(Drag::Handle(grab, offset)) => self.drag_handle(grab, &view, cursor + offset),
            Some(Drag::Hitbox(drag)) => self.drag_box(&drag, &view, cursor),
            None => {}
        }

        if response.clicked() && modifiers.command {
            self.put_probe_on_surface(&view, cursor);
        } else if response.double_clicked() && self.tool == Tool::Inspect {
            self.orbit_about(&view, cursor);
        } else if response.clicked() {
            self.click(&view, cursor, modifiers.shift);
        } else if response.secondary_clicked() {
            self.open_menu(&view, cursor, rect);
        }
        if response.hovered() {
            self.hover(ui, &view, cursor);
        }
    }

    fn start_drag(&mut self, ui: &Ui, response: &Response, view: &View, origin: DVec2) -> Option<Drag> {
        let (modifiers, flying) = ui.input(|input| (input.modifiers, input.pointer.secondary_down()));
        if flying {
            return Some(Drag::Look);
        }
        if !response.dragged() {
            return None;
        }
        Some(if modifiers.shift || response.dragged_by(PointerButton::Middle) {
            Drag::Pan(self.point_under(view, origin))
        } else if modifiers.command {
            Drag::ProbeOnSurface
        } else if let Some(drag) = self.box_drag_at(view, origin).filter(|_| !modifiers.alt) {
            self.playback.pause(Clock::Clip);
            Drag::Hitbox(drag)
        } else {
            let handle = self.handle_at(view, origin).filter(|_| !modifiers.alt);
            handle.map_or(Drag::Orbit, |(grab, place)| Drag::Handle(grab, place - origin))
        })
    }

    fn hover(&mut self, ui: &Ui, view: &View, cursor: DVec2) {
        // With Shift held, egui reports the wheel as sideways.
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        let factor = (f64::from(scroll.x + scroll.y) * -0.004).exp() / f64::from(pinch);
        if factor != 1.0 {
            self.zoom(view, cursor, factor);
        }
        let is_on_box_handle = self.box_drag_at(view, cursor).is_some();
        if self.drag.is_none() && !is_on_box_handle && matches!(self.tool, Tool::Inspect | Tool::Shoot) {
            self.hovered_hitbox = self.hitbox_under(view, cursor);
        }
        match self.handle_at(view, cursor) {
            Some((grab, _)) if ui.input(|input| input.key_pressed(egui::Key::Delete)) => {
                self.remove_handle(grab.handle);
                self.drag = None;
            }
            None if self.tool != Tool::Inspect => ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair),
            None if !is_on_box_handle => {}
            grabbed => {
                self.panel.handle_hint = grabbed.map(|(grab, _)| grab.hint());
                ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
            }
        }
    }

    fn click(&mut self, view: &View, cursor: DVec2, with_shift: bool) {
        let hit = self.scene.collision().pick(view.sight_line(cursor));
        match (self.tool, hit) {
            (Tool::Inspect, _) => self.inspect(view, cursor),
            (Tool::Shoot, _) => {
                self.scene.fire(view, cursor);
                self.scene.settings.view.verdict = Some(Topic::Shot);
            }
            (Tool::Throw, _) => self.throw_at(self.point_under(view, cursor)),
            (Tool::Probe, Some(hit)) if with_shift => self.end_move_on(&hit),
            (Tool::Probe, Some(hit)) => self.put_probe_on(&hit),
            (Tool::Measure, Some(hit)) => self.measure_to(hit.point),
            (Tool::Steer, Some(hit)) if with_shift => {
                self.scene.settings.steering.from = Some(self.scene.tidy(hit.point));
            }
            (Tool::Steer, Some(hit)) => self.walk_to(hit.point),
            (Tool::Zone, Some(hit)) => {
                self.add_zone(hit.point);
                self.tool = Tool::Inspect;
            }
            (Tool::Play, Some(hit)) => self.play_from(self.scene.tidy(hit.point)),
            (_, None) => {}
        }
    }

    fn put_probe_on_surface(&mut self, view: &View, cursor: DVec2) {
        if let Some(hit) = self.scene.collision().pick(view.sight_line(cursor)) {
            self.put_probe_on(&hit);
        }
    }

    fn put_probe_on(&mut self, hit: &RayHit) {
        self.scene.rest_probe_on(hit.point, hit.normal);
        self.scene.settings.layers.insert(Layer::Probe, true);
        self.chosen_handle = Handle::Probe;
    }

    fn end_move_on(&mut self, hit: &RayHit) {
        let end = self.scene.tidy(hit.point + self.scene.probing().resting_offset(hit.normal));
        (self.scene.settings.probe.to, self.scene.settings.throw.velocity) = (Some(end), None);
        self.chosen_handle = Handle::MoveEnd;
    }

    fn throw_at(&mut self, target: DVec3) {
        self.aim_throw(target);
        self.playback.restart(&mut self.scene, Clock::Throw);
    }

    fn measure_to(&mut self, point: DVec3) {
        let (point, ruler) = (self.scene.tidy(point), &mut self.scene.settings.view.ruler);
        *ruler = if let [start] = ruler[..] { vec![start, point] } else { vec![point] };
    }

    fn walk_to(&mut self, point: DVec3) {
        self.scene.settings.steering.to = Some(self.scene.tidy(point));
        self.playback.restart(&mut self.scene, Clock::Walk);
    }

    fn add_zone(&mut self, point: DVec3) {
        let (center, settings) = (self.scene.tidy(point), &mut self.scene.settings);
        settings.steering.no_go.push(NoGoZone { center, radius: settings.world().agent.radius * 2.5 });
        settings.layers.insert(Layer::Influence, true);
    }
}
