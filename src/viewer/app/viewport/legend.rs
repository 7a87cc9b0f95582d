//! The legend: what each colour in view means.

use egui::{Align2, FontId, Painter, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::viewer::app::theme;
use crate::viewer::draw::Color;
use crate::viewer::overlay::{Entry, Swatch};

const MOST_ROWS: usize = 6;
/// In points.
const ROW: f32 = 18.0;
const SWATCH: f32 = 20.0;
const PADDING: egui::Vec2 = vec2(9.0, 6.0);
/// The room that it leaves for the axis gizmo, when it moves to the left.
const GIZMO: f32 = 84.0;

pub struct Legend<'a> {
    /// The least important first.
    pub entries: &'a [Entry],
    /// Whose lower right corner it takes.
    pub area: Rect,
    /// What it must not cover.
    pub handles: &'a [Pos2],
    pub page: &'a mut usize,
    pub is_folded: &'a mut bool,
    pub has_buttons: bool,
}

impl Legend<'_> {
    /// Every row, in one place, as the classic look has it.
    pub fn show_whole(self, painter: &Painter) {
        if !self.entries.is_empty() {
            let size = size_of(painter, self.entries);
            paint(painter, Align2::RIGHT_BOTTOM.anchor_size(self.area.right_bottom(), size), self.entries);
        }
    }

    pub fn show(self, ui: &Ui, painter: &Painter) {
        if self.entries.is_empty() {
            return;
        }
        if *self.is_folded {
            if self.has_buttons && chip(ui, painter, self.area.right_bottom(), "Legend").0 {
                *self.is_folded = false;
            }
            return;
        }
        let pages = pages(self.entries);
        let shown = pages[*self.page % pages.len()];
        let size = size_of(painter, shown);
        let corners = [
            Align2::RIGHT_BOTTOM.anchor_size(self.area.right_bottom(), size),
            Align2::LEFT_BOTTOM.anchor_size(self.area.left_bottom() + vec2(GIZMO, 0.0), size),
            Align2::RIGHT_CENTER.anchor_size(self.area.right_center(), size),
        ];
        let is_free = |card: &Rect| !self.handles.iter().any(|&handle| card.expand(14.0).contains(handle));
        let card = corners.into_iter().find(is_free).unwrap_or(corners[0]);
        paint(painter, card, shown);

        let mut corner = card.right_top() - vec2(0.0, 2.0);
        if self.has_buttons {
            let (is_clicked, width) = chip(ui, painter, corner, "Fold");
            (*self.is_folded, corner.x) = (is_clicked, corner.x - width - 2.0);
        }
        if pages.len() > 1 && chip(ui, painter, corner, &format!("{} more", self.entries.len() - shown.len())).0 {
            *self.page = (*self.page + 1) % pages.len();
        }
    }
}

/// The most important first.
fn pages(entries: &[Entry]) -> Vec<&[Entry]> {
    entries.rchunks(MOST_ROWS).collect()
}

/// A small button. Returns whether it was clicked, and its width.
fn chip(ui: &Ui, painter: &Painter, right_bottom: Pos2, words: &str) -> (bool, f32) {
    let text = painter.layout_no_wrap(words.to_owned(), FontId::proportional(11.0), theme::FAINT_TEXT);
    let area = Align2::RIGHT_BOTTOM.anchor_size(right_bottom, text.size() + vec2(12.0, 4.0));
    let response = ui.interact(area, egui::Id::unique(("legend", words)), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, words));
    painter.rect_filled(area, 4.0, if response.hovered() { theme::ACCENT } else { theme::card().fill });
    painter.galley(area.min + vec2(6.0, 2.0), text, theme::TEXT);
    (response.clicked(), area.width())
}

fn text_of(painter: &Painter, entry: &Entry) -> std::sync::Arc<egui::Galley> {
    painter.layout_no_wrap(entry.text.clone(), FontId::proportional(12.5), theme::TEXT)
}

fn height_of(entry: &Entry) -> f32 {
    ROW * if matches!(entry.swatch, Swatch::Scale { .. }) { 2.6 } else { 1.0 }
}

fn size_of(painter: &Painter, entries: &[Entry]) -> egui::Vec2 {
    let widest = entries.iter().map(|entry| text_of(painter, entry).size().x).fold(0.0, f32::max);
    vec2((widest + SWATCH + 8.0).max(150.0), entries.iter().map(height_of).sum()) + 2.0 * PADDING
}

fn paint(painter: &Painter, card: Rect, entries: &[Entry]) {
    painter.rect_filled(card, 5.0, theme::card().fill);
    let mut corner = card.min + PADDING;
    for entry in entries {
        let swatch = Rect::from_min_size(corner + vec2(0.0, 4.0), vec2(SWATCH, ROW - 8.0));
        let (text, mut indent) = (text_of(painter, entry), SWATCH + 8.0);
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
                let size = vec2(card.width() - 2.0 * PADDING.x, 9.0);
                scale(painter, Rect::from_min_size(corner + vec2(0.0, ROW + 1.0), size), stops, ends);
                indent = 0.0;
            }
        }
        painter.galley(pos2(corner.x + indent, swatch.center().y - text.size().y / 2.0), text, theme::TEXT);
        corner.y += height_of(entry);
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
