//! The Character section, with the score of its hitboxes, its clips and its place; and the Shooting section.

use egui::Ui;

use super::hitboxes;
use super::widgets::{self, button, fold, layers, slider, slider_or, switch, vector};
use crate::character::{BulletOutcome, Character};
use crate::viewer::app::App;
use crate::viewer::scene::{Clock, words};
use crate::viewer::settings::Layer;
use crate::{NameFilter, text};

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(character) = app.scene.character().cloned() else { return };
    layers(
        ui,
        &mut app.scene,
        &[(Layer::Hitboxes, "Hitboxes"), (Layer::Skeleton, "Skeleton"), (Layer::Hierarchy, "Hierarchy")],
    );
    if let (true, Ok(hitboxes)) = (app.scene.shows(Layer::Hierarchy), app.scene.actor().posed_hitboxes()) {
        let levels = 0..=hitboxes.levels() as u32 - 1;
        slider(
            ui,
            "Depth",
            &mut app.scene.settings.character.hierarchy_level,
            levels,
            "0 is the volume round the whole character",
        );
    }
    fold(ui, "Score", true, |ui| hitboxes::score(app, ui));
    fold(ui, "Clips", true, |ui| clips(app, ui, &character));
    fold(ui, "Boxes by joint", false, |ui| hitboxes::list(app, ui));
    fold(ui, "Fit", false, |ui| hitboxes::fit(app, ui));
    fold(ui, "Place", false, |ui| place(app, ui));
    hitboxes::files(app, ui);
}

fn clips(app: &mut App, ui: &mut Ui, character: &Character) {
    let clips = character.clips();
    if clips.len() > 8 {
        widgets::search(ui, "Find clip", &mut app.panel.clip_search, "a name");
    }
    let filter = NameFilter::new([&app.panel.clip_search]);
    let listed: Vec<Option<usize>> = std::iter::once(None)
        .chain((0..clips.len()).filter(|&clip| filter.matches(&clips[clip].name)).map(Some))
        .collect();
    if listed.len() == 1 && !clips.is_empty() {
        widgets::no_match(ui, "clip", &app.panel.clip_search);
    }
    let chosen = app.scene.actor().clip().map(|(clip, _)| clip);
    widgets::list(ui, "clips", listed.len(), 5, &mut |ui, row| {
        let clip = listed[row];
        let name = clip.map_or("Rest pose".to_owned(), |clip| text::printable(&clips[clip].name));
        if ui.selectable_label(clip == chosen, name).on_hover_text("Play this clip (--clip)").clicked() {
            choose_clip(app, clip, 0.0);
            app.playback.play(&mut app.scene, Clock::Clip);
        }
        if let Some(clip) = clip {
            ui.weak(format!("{:.2} s", clips[clip].duration));
        }
    });
}

/// By name where that finds it, so that a saved scene survives a new order of clips.
pub(super) fn choose_clip(app: &mut App, clip: Option<usize>, time: f64) {
    let name = |clip: usize| {
        let character = app.scene.character()?;
        Some(character.clips().get(clip)?.name.clone()).filter(|name| character.find_clip(name) == Ok(clip))
    };
    app.scene.settings.character.clip = clip.map(|clip| name(clip).unwrap_or(clip.to_string()));
    app.scene.settings.character.time = time;
}

pub fn shooting(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let tip =
            "Test a bullet's whole path in each tick. Off, only its position is tested, and a fast one skips limbs";
        switch(ui, &mut app.scene.settings.character.swept_bullets, "Sweep bullets", tip);
        layers(ui, &mut app.scene, &[(Layer::Explain, "Volumes tested")]);
    });
    let (speed, size) = (app.scene.bullet_speed(), app.scene.actor().size());
    slider_or(
        ui,
        ("Bullet speed", &*format!("{}/s", words::unit(app.scene.settings.units))),
        &mut app.scene.settings.character.bullet_speed,
        speed,
        size * 0.5..=size * 200.0,
        "At 60 ticks a second",
    );

    let (scene, log) = (&app.scene, &app.scene.shooting.log);
    let boxes = scene.actor().posed_hitboxes().map_or(0, |hitboxes| hitboxes.boxes().count());
    widgets::list(ui, "shots", log.len(), 5, &mut |ui, row| {
        let record = &log[row];
        let tip = format!("Its last tick tested {} volumes; testing every box takes {boxes}", record.tests);
        let verdict = record.verdict(scene);
        let tip = format!("{verdict}, at {:.2} s of the clip. {tip}", record.clip_time);
        match record.outcome {
            BulletOutcome::Hit { .. } => ui.strong(verdict),
            BulletOutcome::Skipped { .. } | BulletOutcome::Pierced { .. } => {
                ui.colored_label(ui.visuals().warn_fg_color, verdict)
            }
            BulletOutcome::Level | BulletOutcome::Expired => ui.weak(verdict),
        }
        .on_hover_text(tip);
    });
    if !log.is_empty() && button(ui, "Clear the marks", "Forget the shots so far") {
        app.scene.shooting = Default::default();
    }
}

fn place(app: &mut App, ui: &mut Ui) {
    let unit = words::unit(app.scene.settings.units);
    let (step, settings) = (app.scene.drag_step(), &mut app.scene.settings.character);
    let mut position = settings.position.unwrap_or_default();
    if vector(
        ui,
        ("Stands at", unit),
        &mut position,
        step,
        "Where the character's own origin goes. In a level, drag its ring",
    ) {
        settings.position = Some(position);
    }
    slider(ui, ("Turn", "°"), &mut settings.turn, -180.0..=180.0, "Degrees about the up axis");
    slider_or(ui, ("Scale", "×"), &mut settings.scale, 1.0, 0.001..=1000.0, "Makes it larger or smaller");
}

pub fn matters(scene: &crate::viewer::scene::Scene) -> bool {
    !scene.has_level() || scene.shows(Layer::Hitboxes) && !scene.shows(Layer::Probe) && !scene.shows(Layer::Path)
}
