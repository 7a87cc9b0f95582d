//! The pointer in the 3D view, and what is painted flat over it.

mod box_handles;
mod handles;
pub mod hud;
mod navigation;

use egui::{PointerButton, Rect, Response, Ui};
use glam::{DVec2, DVec3};

use super::{App, Tool};
use crate::steering::NoGoZone;
use crate::viewer::camera::View;
use crate::viewer::overlay::Selection;
use crate::viewer::scene::Clock;
use crate::viewer::settings::Layer;
use box_handles::BoxDrag;
pub use box_handles::BoxTool;
use handles::Handle;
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
    Handle(Handle, DVec2),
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
            Some(Drag::Handle(handle, offset)) => self.drag_handle(handle, &view, cursor + offset),
            Some(Drag::Hitbox(drag)) => self.drag_box(&drag, &view, cursor),
            None => {}
        }

        if response.clicked() && modifiers.command {
            self.put_probe_on_surface(&view, cursor);
        } else if response.double_clicked() && self.tool == Tool::Inspect {
            self.orbit_about(&view, cursor);
        } else if response.clicked() {
            self.click(&view, cursor);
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
            handle.map_or(Drag::Orbit, |(handle, place)| Drag::Handle(handle, place - origin))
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
            Some((handle, _)) if ui.input(|input| input.key_pressed(egui::Key::Delete)) => {
                self.remove_handle(handle);
                self.drag = None;
            }
            _ if self.tool != Tool::Inspect => ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair),
            None if !is_on_box_handle => {}
            _ => ui.ctx().set_cursor_icon(egui::CursorIcon::Grab),
        }
    }

    fn click(&mut self, view: &View, cursor: DVec2) {
        if self.tool == Tool::Inspect && self.click_finding(view, cursor) {
            return;
        }
        let hit = self.scene.collision().pick(view.sight_line(cursor));
        let point = hit.as_ref().map(|hit| self.scene.tidy(hit.point));
        match (self.tool, point) {
            (Tool::Inspect, _) => {
                let joint = self.hitbox_under(view, cursor);
                self.select(joint.map(Selection::Hitbox));
                self.scene.settings.view.triangle = hit.filter(|_| joint.is_none()).map(|hit| hit.triangle);
            }
            (Tool::Shoot, _) => self.scene.fire(view, cursor),
            (Tool::Ruler, Some(point)) => {
                let ruler = &mut self.scene.settings.view.ruler;
                *ruler = if let [start] = ruler[..] { vec![start, point] } else { vec![point] };
            }
            (Tool::Zone, Some(point)) => {
                let settings = &mut self.scene.settings;
                settings.steering.no_go.push(NoGoZone { center: point, radius: settings.world().agent.radius * 2.5 });
                settings.layers.insert(Layer::Influence, true);
                self.tool = Tool::Inspect;
            }
            (Tool::Play, Some(point)) => self.play_from(point),
            (Tool::Ruler | Tool::Zone | Tool::Play, None) => {}
        }
    }

    /// The joint of the first visible hitbox under a place on screen, unless the level hides it.
    pub(super) fn hitbox_under(&self, view: &View, place: DVec2) -> Option<usize> {
        let [near, far] = view.sight_line(place);
        let joint = self.scene.actor().hitbox_along([near, far])?;
        let wall = self.scene.has_level().then(|| self.scene.collision().pick([near, far])).flatten();
        wall.map_or(Some(joint), |wall| self.scene.actor().hitbox_along([near, wall.point]))
    }

    /// The surface under a place on screen, or else the point there at the focal depth.
    fn point_under(&self, view: &View, place: DVec2) -> DVec3 {
        self.scene
            .collision()
            .pick(view.sight_line(place))
            .map_or_else(|| view.unproject(place, view.camera.focal_point), |hit| hit.point)
    }
}
