//! Undo and redo, as snapshots of the settings.

use crate::viewer::settings::{RecordingSettings, Settings};

const MOST_STEPS: usize = 200;

#[derive(Default)]
pub struct History {
    past: Vec<Settings>,
    present: Option<Settings>,
    future: Vec<Settings>,
}

impl History {
    /// Call between gestures, so that a whole drag is one step.
    pub fn record(&mut self, settings: &Settings) {
        if self.present.as_ref().is_some_and(|present| restored(present, settings) == *settings) {
            return;
        }
        self.past.extend(self.present.replace(settings.clone()));
        self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
        self.future.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, settings: &mut Settings) {
        step(&mut self.past, &mut self.present, &mut self.future, settings);
    }

    pub fn redo(&mut self, settings: &mut Settings) {
        step(&mut self.future, &mut self.present, &mut self.past, settings);
    }
}

fn step(from: &mut Vec<Settings>, present: &mut Option<Settings>, to: &mut Vec<Settings>, settings: &mut Settings) {
    if let Some(snapshot) = from.pop() {
        *settings = restored(&snapshot, settings);
        to.extend(present.replace(snapshot));
    }
}

/// A snapshot, less what is no edit: where the user looks, what is selected, and the clocks.
fn restored(snapshot: &Settings, now: &Settings) -> Settings {
    let mut settings = snapshot.clone();
    settings.camera = now.camera.clone();
    (settings.view.resolution, settings.view.scale, settings.view.panel) =
        (now.view.resolution, now.view.scale, now.view.panel);
    (settings.view.triangle, settings.view.verdict) = (now.view.triangle, now.view.verdict);
    settings.view.legend_folded = now.view.legend_folded;
    settings.character.time = now.character.time;
    settings.recording = RecordingSettings { trail: snapshot.recording.trail, ..now.recording.clone() };
    (settings.throw.time, settings.steering.time, settings.check.time) =
        (now.throw.time, now.steering.time, now.check.time);
    settings
}
