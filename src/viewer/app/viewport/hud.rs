//! What is painted flat over the scene: labels, the caption and the verdict, the legend and the axes.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Ui, vec2};

use super::legend::Legend;
use super::{gizmo, to_egui};
use crate::viewer::app::panel::INSPECTOR_WIDTH;
use crate::viewer::app::{App, Output, theme};
use crate::viewer::camera::View;
use crate::viewer::overlay::Picture;
use crate::viewer::settings::{Layer, Topic};

const MARGIN: f32 = 12.0;

impl App {
    /// `free` is the part of the viewport that the timeline leaves.
    pub(in crate::viewer::app) fn show_hud(
        &mut self,
        ui: &Ui,
        [viewport, free]: [Rect; 2],
        view: &View,
        picture: &Picture,
        output: Output,
    ) {
        let painter = ui.painter_at(viewport);
        labels(&painter, viewport, view, picture);
        if self.scene.shows(Layer::Axes)
            && let Some(direction) = gizmo::show(ui, free.left_bottom() + vec2(44.0, -44.0), &view.camera)
        {
            self.look_along(direction);
            ui.ctx().request_repaint();
        }
        if !self.scene.shows(Layer::Legend) {
            return;
        }
        let is_classic = self.scene.settings.is_classic() && output == Output::Picture;
        let handles: Vec<Pos2> =
            self.handle_places(view).into_iter().map(|place| viewport.min + to_egui(place)).collect();
        let legend = Legend {
            entries: &picture.legend,
            area: free.shrink(MARGIN),
            handles: &handles,
            page: &mut self.legend_page,
            is_folded: &mut self.scene.settings.view.legend_folded,
            has_buttons: output == Output::Window,
        };
        if is_classic {
            legend.show_whole(&painter);
        } else {
            legend.show(ui, &painter);
        }
        self.show_words(ui, free, picture, is_classic);
    }

    fn show_words(&self, ui: &Ui, rect: Rect, picture: &Picture, is_classic: bool) {
        let (view, verdicts) = (&self.scene.settings.view, &picture.verdicts);
        let is_narrowed = is_classic || self.shows_inspector();
        let widest = (rect.width() - if is_narrowed { INSPECTOR_WIDTH + 40.0 } else { 40.0 })
            .clamp(200.0, if is_classic { 560.0 } else { 720.0 });
        let (verdict, size, color) = match is_classic {
            true => (verdicts.get(&Topic::Finding), 13.5, theme::TEXT),
            false => (
                view.verdict.and_then(|topic| verdicts.get(&topic)).or(verdicts.values().next()),
                14.5,
                theme::BRIGHT_TEXT,
            ),
        };
        let mut place = rect.left_top() + vec2(MARGIN, MARGIN);
        let mut banner = |text: &str, size: f32, color: Color32| {
            let galley = ui.painter().layout(text.to_owned(), FontId::proportional(size), color, widest);
            let area = Rect::from_min_size(place, galley.size() + vec2(16.0, 12.0));
            ui.painter().rect_filled(area, 5.0, theme::card().fill);
            ui.painter().galley(area.min + vec2(8.0, 6.0), galley, color);
            let id = ui
                .interact(Rect::from_min_size(place, egui::Vec2::ZERO), egui::Id::unique(text), egui::Sense::hover())
                .id;
            ui.ctx().accesskit_node_builder(id, |node| node.set_label(text));
            place.y = area.bottom() + 4.0;
        };
        view.caption.iter().for_each(|caption| banner(&crate::text::printable(caption), 13.0, theme::TEXT));
        verdict.into_iter().for_each(|verdict| banner(verdict, size, color));
    }
}

fn labels(painter: &Painter, rect: Rect, view: &View, picture: &Picture) {
    let mut taken: Vec<Rect> = Vec::new();
    for label in &picture.labels {
        let Some(place) = view.project(label.point) else { continue };
        let text = painter.layout_no_wrap(label.text.clone(), FontId::proportional(12.5), label.color.into());
        let area = Align2::LEFT_BOTTOM
            .anchor_size(rect.min + to_egui(place) + vec2(11.0, -9.0), text.size())
            .expand2(vec2(4.0, 2.0));
        let overhang = if rect.contains(area.left_bottom()) { (area.right() - rect.right()).max(0.0) } else { 0.0 };
        let area = area.translate(vec2(-overhang, 0.0));
        // The earlier label matters more, and two on top of each other would both be lost.
        if !taken.iter().any(|other| other.intersects(area)) {
            painter.rect_filled(area, 3.0, theme::card().fill);
            painter.galley(area.min + vec2(4.0, 2.0), text, theme::TEXT);
            taken.push(area);
        }
    }
}
