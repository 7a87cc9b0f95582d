//! The menu of a right click: what can be done with the thing under the cursor.

use egui::{Pos2, Rect, Ui};
use glam::DVec2;

use super::{Handle, to_egui};
use crate::query::RayHit;
use crate::viewer::app::panel::menu_item;
use crate::viewer::app::{App, Tool};
use crate::viewer::camera::{Camera, View};
use crate::viewer::overlay::Selection;
use crate::viewer::scene::words;
use crate::viewer::settings::Layer;

/// What was under the cursor when it opened.
#[derive(Clone, Copy)]
pub struct Menu {
    place: Pos2,
    handle: Option<Handle>,
    marked: Option<Selection>,
    hit: Option<RayHit>,
    /// The click that opened it must not close it.
    is_new: bool,
}

impl App {
    pub(super) fn open_menu(&mut self, view: &View, cursor: DVec2, viewport: Rect) {
        self.menu = Some(Menu {
            place: viewport.min + to_egui(cursor),
            handle: self.handle_at(view, cursor).map(|(grab, _)| grab.handle),
            marked: self.hitbox_under(view, cursor).map(Selection::Hitbox).or_else(|| self.box_under(view, cursor)),
            hit: self.scene.collision().pick(view.sight_line(cursor)),
            is_new: true,
        });
    }

    pub(in crate::viewer::app) fn show_menu(&mut self, context: &egui::Context) {
        let Some(menu) = self.menu else { return };
        let layer = egui::LayerId::new(egui::Order::Foreground, egui::Id::unique("menu"));
        let popup = egui::Popup::new(layer.id, context.clone(), menu.place, layer)
            .kind(egui::PopupKind::Menu)
            .layout(egui::Layout::top_down_justified(egui::Align::Min))
            .style(egui::containers::menu::menu_style)
            .width(240.0);
        let shown = popup.show(|ui| self.menu_items(ui, &menu));
        let (is_clicked, pressed_at) = context.input(|input| {
            (input.pointer.any_click(), input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()))
        });
        let is_left = pressed_at.zip(shown).is_some_and(|(place, shown)| !shown.response.rect.contains(place));
        self.menu = (menu.is_new || !(is_clicked || is_left)).then_some(Menu { is_new: false, ..menu });
        if menu.is_new || self.menu.is_none() {
            context.request_repaint();
        }
    }

    fn menu_items(&mut self, ui: &mut Ui, menu: &Menu) {
        if let Some((handle, removal)) = menu.handle.and_then(|handle| Some((handle, handle.removal()?))) {
            if menu_item(ui, removal, "Delete") {
                self.remove_handle(handle);
            }
            ui.separator();
        }
        if let Some(marked) = menu.marked {
            let noun = if matches!(marked, Selection::Hitbox(_)) { "hitbox" } else { "collision box" };
            if menu_item(ui, &format!("Inspect this {noun}"), "") {
                self.tool = Tool::Inspect;
                self.select(Some(marked));
            }
        }
        match menu.hit.filter(|hit| (hit.triangle as usize) < self.scene.mesh().triangle_count()) {
            Some(hit) => {
                self.items_of_place(ui, &hit);
                ui.separator();
                self.items_of_part(ui, &hit);
            }
            None if menu_item(ui, "Frame everything", "Home") => self.frame_everything(),
            None => {}
        }
    }

    fn items_of_place(&mut self, ui: &mut Ui, hit: &RayHit) {
        let point = self.scene.tidy(hit.point);
        if menu_item(ui, "Inspect this triangle", "") {
            self.select(None);
            self.scene.settings.view.triangle = Some(hit.triangle);
        }
        if menu_item(ui, "Put the probe here", "Ctrl + click") {
            self.put_probe_on(hit);
        }
        if self.scene.probing().at_rest().is_some() {
            if menu_item(ui, "End the probe's move here", "") {
                self.choose_tool(Tool::Probe);
                self.end_move_on(hit);
            }
            if menu_item(ui, "Throw the probe at this", "K") {
                self.choose_tool(Tool::Throw);
                self.throw_at(point);
            }
        }
        if menu_item(ui, "Measure from here", "R") {
            self.choose_tool(Tool::Measure);
            self.scene.settings.view.ruler = vec![point];
        }
        if self.scene.has_level() && self.scene.settings.world().is_walkable(hit.normal) {
            if menu_item(ui, "Play from here", "P") {
                self.play_from(point);
            }
            if menu_item(ui, "Steer the walker here", "U") {
                self.choose_tool(Tool::Steer);
                self.walk_to(point);
            }
            let check = &mut self.scene.settings.check;
            if menu_item(ui, "Put the spawn here", "") {
                check.spawn = Some(point);
            }
            if check.spawn.is_some() && menu_item(ui, "Add a goal here", "") {
                check.goals.push(point);
            }
        }
        if menu_item(ui, "Orbit round this point", "Double click") {
            self.fly_to(Camera { focal_point: point, ..self.view().camera });
        }
    }

    fn items_of_part(&mut self, ui: &mut Ui, hit: &RayHit) {
        let mesh = self.scene.mesh();
        let (index, name) = (mesh.part_of(hit.triangle), &mesh.parts()[mesh.part_of(hit.triangle)].name);
        ui.add(egui::Label::new(egui::RichText::new(words::name(name)).weak()).truncate());
        let has_boxes = self.scene.shows(Layer::Boxes);
        let is_boxed = has_boxes && self.scene.collision().box_options().fit_of(name).is_some();
        if !is_boxed && menu_item(ui, "Give this part a box", "") {
            let boxes = &mut self.scene.settings.boxes;
            if !has_boxes {
                boxes.parts.clear();
            }
            boxes.parts.push(name.clone());
            self.scene.settings.layers.insert(Layer::Boxes, true);
            self.select(Some(Selection::Box { part: index, nth: 0 }));
        }
        let hidden = &mut self.scene.settings.view.hidden_parts;
        if mesh.parts().len() > 1 && menu_item(ui, "Hide this part", "") {
            hidden.insert(name.clone());
        }
        if !hidden.is_empty() && menu_item(ui, "Show every part", "") {
            hidden.clear();
        }
    }
}
