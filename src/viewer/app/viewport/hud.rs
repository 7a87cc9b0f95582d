//! What is painted flat over the scene: labels, the legend, the axes and the help.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Ui, pos2, vec2};
use glam::DVec3;

use super::to_egui;
use crate::viewer::app::{Tool, keys, theme};
use crate::viewer::camera::View;
use crate::viewer::draw::Color;
use crate::viewer::overlay::{Entry, Picture, Swatch, palette};
use crate::viewer::scene::Scene;
use crate::viewer::settings::Layer;

const MARGIN: f32 = 12.0;
const ROW: f32 = 18.0;
const SWATCH: f32 = 20.0;

pub fn show(ui: &Ui, rect: Rect, view: &View, scene: &Scene, picture: &Picture) {
    let painter = ui.painter_at(rect);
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
    if scene.shows(Layer::Axes) {
        axes(&painter, rect.left_bottom() + vec2(44.0, -44.0), view);
    }
    if scene.shows(Layer::Legend) {
        legend(&painter, rect.right_bottom() - vec2(MARGIN, MARGIN), &picture.legend);
        if let Some(caption) = &picture.caption {
            banner(
                &painter,
                Align2::LEFT_TOP,
                rect.left_top() + vec2(MARGIN, MARGIN),
                caption,
                (rect.width() - 330.0).clamp(200.0, 560.0),
            );
        }
    }
}

fn banner(painter: &Painter, anchor: Align2, place: Pos2, text: &str, widest: f32) {
    let text = painter.layout(text.to_owned(), FontId::proportional(13.5), theme::TEXT, widest);
    let area = anchor.anchor_size(place, text.size() + vec2(16.0, 12.0));
    painter.rect_filled(area, 5.0, theme::card().fill);
    painter.galley(area.min + vec2(8.0, 6.0), text, theme::TEXT);
}

fn axes(painter: &Painter, origin: Pos2, view: &View) {
    let camera = &view.camera;
    let mut far_to_near = [0, 1, 2];
    far_to_near.sort_by(|&a, &b| camera.forward()[b].total_cmp(&camera.forward()[a]));
    for axis in far_to_near {
        let way = DVec3::AXES[axis];
        let tip = origin + vec2(way.dot(camera.right()) as f32, -way.dot(camera.screen_up()) as f32) * 27.0;
        painter.line_segment([origin, tip], Stroke::new(1.5, palette::AXES[axis]));
        painter.circle_filled(tip, 7.5, palette::AXES[axis]);
        painter.text(tip, Align2::CENTER_CENTER, ["X", "Y", "Z"][axis], FontId::proportional(10.5), Color32::BLACK);
    }
}

fn legend(painter: &Painter, bottom_right: Pos2, entries: &[Entry]) {
    let texts: Vec<_> = entries
        .iter()
        .map(|entry| painter.layout_no_wrap(entry.text.clone(), FontId::proportional(12.5), theme::TEXT))
        .collect();
    let Some(widest) = texts.iter().map(|text| text.size().x).reduce(f32::max) else { return };
    let rows = |entry: &Entry| if matches!(entry.swatch, Swatch::Scale { .. }) { 2.6 } else { 1.0 };
    let size = vec2((widest + SWATCH + 8.0).max(150.0), entries.iter().map(rows).sum::<f32>() * ROW);
    let card = Align2::RIGHT_BOTTOM.anchor_size(bottom_right, size + vec2(18.0, 12.0));
    painter.rect_filled(card, 5.0, theme::card().fill);

    let mut corner = card.min + vec2(9.0, 6.0);
    for (entry, text) in entries.iter().zip(texts) {
        let swatch = Rect::from_min_size(corner + vec2(0.0, 4.0), vec2(SWATCH, ROW - 8.0));
        let mut indent = SWATCH + 8.0;
        match &entry.swatch {
            &Swatch::Line(color, width) => {
                painter.hline(swatch.x_range(), swatch.center().y, Stroke::new(width, color));
            }
            &Swatch::Dot(color) => {
                painter.circle_filled(swatch.center(), 4.5, color);
            }
            &Swatch::Fill(color) => {
                painter.rect(swatch, 2.0, color.with_alpha(0.55), Stroke::new(1.0, color), egui::StrokeKind::Inside);
            }
            Swatch::Scale { stops, ends } => {
                scale(painter, Rect::from_min_size(corner + vec2(0.0, ROW + 1.0), vec2(size.x, 9.0)), stops, ends);
                indent = 0.0;
            }
        }
        painter.galley(pos2(corner.x + indent, swatch.center().y - text.size().y / 2.0), text, theme::TEXT);
        corner.y += rows(entry) * ROW;
    }
}

fn scale(painter: &Painter, bar: Rect, stops: &[Color], [low, high]: &[String; 2]) {
    let mut mesh = egui::Mesh::default();
    for (index, &stop) in (0..).zip(stops) {
        let x = egui::lerp(bar.x_range(), index as f32 / (stops.len() - 1) as f32);
        mesh.colored_vertex(pos2(x, bar.top()), stop.into());
        mesh.colored_vertex(pos2(x, bar.bottom()), stop.into());
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index + 1, 2 * index);
        }
    }
    painter.add(mesh);
    painter.text(bar.left_bottom() + vec2(0.0, 2.0), Align2::LEFT_TOP, low, FontId::proportional(11.0), theme::TEXT);
    painter.text(bar.right_bottom() + vec2(0.0, 2.0), Align2::RIGHT_TOP, high, FontId::proportional(11.0), theme::TEXT);
}

pub(in crate::viewer::app) fn tool_hint(ui: &Ui, rect: Rect, tool: Tool) {
    let hint = match tool {
        _ if ui.input(|input| !input.raw.hovered_files.is_empty()) => "Drop to open. Hold Shift to add to this scene.",
        Tool::Inspect => return,
        Tool::Shoot => "Click to shoot. Esc stops.",
        Tool::Ruler => "Click two points to measure. Esc stops.",
        Tool::Zone => "Click the ground to place a no-go zone.",
        Tool::Play => {
            "W A S D move, Space jumps, a drag looks round, V is first person, a click starts there. Esc stops."
        }
    };
    banner(&ui.painter_at(rect), Align2::LEFT_BOTTOM, rect.left_bottom() + vec2(96.0, -MARGIN), hint, rect.width());
}

pub fn help(context: &egui::Context, rect: Rect, open: &mut bool) {
    let window =
        egui::Window::new("Controls").open(open).collapsible(false).resizable(false).pivot(Align2::CENTER_CENTER);
    window.fixed_pos(rect.center()).show(context, |ui| {
        egui::Grid::new("controls").striped(true).spacing([24.0, 4.0]).show(ui, |ui| {
            for &(input, action) in keys::HELP {
                ui.strong(input);
                ui.label(action);
                ui.end_row();
            }
        });
    });
}
