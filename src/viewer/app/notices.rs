//! Messages over the viewport. News fades; an error stays until it is dismissed.

use std::time::{Duration, Instant};

use super::theme;

const LIFETIME: Duration = Duration::from_secs(6);
const MOST: usize = 4;

#[derive(Default)]
pub struct Notices(Vec<Notice>);

struct Notice {
    text: String,
    /// `None` for an error.
    fades: Option<Instant>,
}

impl Notices {
    pub fn news(&mut self, text: impl ToString) {
        self.add(text.to_string(), Some(Instant::now() + LIFETIME));
    }

    pub fn error(&mut self, error: impl std::fmt::Display) {
        self.add(format!("{error:#}"), None);
    }

    pub fn outcome(&mut self, outcome: anyhow::Result<String>) {
        match outcome {
            Ok(text) => self.news(text),
            Err(error) => self.error(error),
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn add(&mut self, text: String, fades: Option<Instant>) {
        if !self.0.iter().any(|notice| notice.text == text) {
            crate::viewer::terminal::say(if fades.is_some() { "" } else { "error: " }, &text);
        }
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, fades });
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    /// `problems` are those of the settings as they are, and go when they are mended.
    pub fn show(&mut self, context: &egui::Context, viewport: egui::Rect, problems: &[String]) {
        let now = Instant::now();
        self.0.retain(|notice| notice.fades.is_none_or(|when| when > now));
        if let Some(next) = self.0.iter().filter_map(|notice| notice.fades).min() {
            context.request_repaint_after(next - now);
        }
        if self.0.is_empty() && problems.is_empty() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("notices"))
            .order(egui::Order::Foreground)
            .pivot(egui::Align2::CENTER_BOTTOM);
        area.fixed_pos(viewport.center_bottom() - egui::vec2(0.0, 12.0)).show(context, |ui| {
            ui.set_max_width(520.0);
            for problem in problems {
                theme::card().show(ui, |ui| ui.colored_label(theme::WARNING, problem));
            }
            self.0.retain(|notice| {
                let color = if notice.fades.is_some() { theme::TEXT } else { theme::ERROR };
                let label =
                    egui::Label::new(egui::RichText::new(&notice.text).color(color)).sense(egui::Sense::click());
                !theme::card().show(ui, |ui| ui.add(label).on_hover_text("Click to dismiss (Esc)")).inner.clicked()
            });
        });
    }
}
