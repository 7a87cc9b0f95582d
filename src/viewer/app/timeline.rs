//! The one timeline, along the bottom of the view, for whatever plays.

use egui::{Align, Color32, Layout, Rect, Sense, Stroke, Ui, pos2, vec2};

use super::{App, theme};
use crate::viewer::overlay::palette;
use crate::viewer::scene::{Clock, Event};

/// In points.
const HEIGHT: f32 = 54.0;
/// How near an event the cursor must be to take it.
const SNAP: f32 = 5.0;

impl App {
    /// Returns what it leaves of the view.
    pub(super) fn show_timeline(&mut self, context: &egui::Context, view: Rect) -> Rect {
        let Some(clock) = self.playback.current(&self.scene) else { return view };
        let (above, own) = view.split_top_bottom_at_y(view.bottom() - HEIGHT);
        egui::Area::new(egui::Id::unique("timeline")).fixed_pos(own.min).constrain(false).fade_in(false).show(
            context,
            |ui| {
                ui.allocate_rect(own, Sense::CLICK | Sense::DRAG);
                ui.painter().rect_filled(own, 0.0, theme::PANEL);
                let (buttons, track) = own.shrink2(vec2(10.0, 4.0)).split_top_bottom_at_y(own.top() + 28.0);
                let row = egui::UiBuilder::new().max_rect(buttons).layout(Layout::left_to_right(Align::Center));
                ui.scope_builder(row, |ui| self.transport(ui, clock));
                self.track(ui, track, clock);
            },
        );
        above
    }

    fn transport(&mut self, ui: &mut Ui, clock: Clock) {
        let (playback, scene) = (&mut self.playback, &mut self.scene);
        let is_playing = playback.is_playing(clock);
        let play = egui::Button::new(if is_playing { "Pause" } else { "Play" }).min_size(vec2(48.0, 0.0));
        if ui.add(play).on_hover_text("Play or pause (Space)").clicked() {
            if is_playing { playback.pause(clock) } else { playback.play(scene, clock) }
        }
        for (label, ticks, tip) in [
            ("Rewind", f64::MIN, "Back to the start"),
            ("Back", -1.0, "One tick back (,)"),
            ("Step", 1.0, "One tick on (.)"),
        ] {
            if ui.button(label).on_hover_text(tip).clicked() {
                playback.step(scene, ticks);
            }
        }
        let speed = egui::DragValue::new(&mut playback.speed).range(0.01..=10.0).speed(0.01).suffix("× speed");
        ui.add(speed).on_hover_text("Drag or type the speed of playback");
        if clock == Clock::Clip {
            ui.checkbox(&mut playback.loops, "Loop").on_hover_text("Start the clip again at its end");
        }
        let clocks: Vec<Clock> = Clock::ALL.into_iter().filter(|&other| scene.timeline(other).is_ok()).collect();
        let chosen = egui::ComboBox::from_id_salt("clock").width(60.0).selected_text(clock.name());
        if clocks.len() > 1 {
            let list = chosen.show_ui(ui, |ui| {
                for other in clocks {
                    if ui.selectable_label(other == clock, other.name()).clicked() {
                        playback.pause(other);
                    }
                }
            });
            ui.ctx().accesskit_node_builder(list.response.id, |node| node.set_label("What plays"));
        }
        if let Ok(line) = scene.timeline(clock) {
            let tick = scene.first_tick(clock) + line.step() as u64;
            let words = format!("{}: tick {tick}, {:.2} of {:.2} s", clock.name(), line.time, line.duration);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(egui::Label::new(egui::RichText::new(words).color(theme::BRIGHT_TEXT)).truncate());
            });
        }
    }

    fn track(&mut self, ui: &Ui, area: Rect, clock: Clock) {
        let Ok(line) = self.scene.timeline(clock) else { return };
        let response = ui.interact(area, egui::Id::unique("track"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Slider, true, "Timeline"));
        let (span, middle, events) = (area.x_range().shrink(4.0), area.center().y, self.scene.events(clock));
        let x_of = |time: f64| egui::lerp(span, (time / line.duration.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0) as f32);

        let painter = ui.painter();
        painter.hline(span, middle, Stroke::new(6.0, ui.visuals().widgets.inactive.bg_fill));
        painter.hline(span.min..=x_of(line.time), middle, Stroke::new(6.0, theme::ACCENT));
        for is_fault in [false, true] {
            // A fault is heavier as well as red.
            let (color, half) =
                if is_fault { (palette::HIT, vec2(2.0, 9.0)) } else { (palette::RESULT, vec2(1.0, 6.0)) };
            for event in events.iter().filter(|event| event.is_fault == is_fault) {
                painter.rect_filled(Rect::from_center_size(pos2(x_of(event.time), middle), half * 2.0), 1.0, color);
            }
        }
        painter.circle(pos2(x_of(line.time), middle), 5.5, Color32::WHITE, Stroke::new(1.0, theme::PANEL));

        let Some(cursor) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
        let gap = |event: &&Event| (x_of(event.time) - cursor.x).abs() - f32::from(event.is_fault);
        let event = events.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|event| gap(event) <= SNAP);
        if response.clicked() || response.dragged() {
            let under_cursor = f64::from(egui::remap_clamp(cursor.x, span, 0.0..=1.0)) * line.duration;
            self.playback.pause(clock);
            self.scene.set_time(clock, event.filter(|_| response.clicked()).map_or(under_cursor, |event| event.time));
        }
        if let Some(event) = event {
            response.on_hover_text_at_pointer(format!("{}, at {:.2} s", event.text, event.time));
        }
    }
}
