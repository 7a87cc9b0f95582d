//! The Character section: clips, placing, hitboxes, shooting and coverage.

use egui::Ui;

use super::widgets::{self, button, choice, fold, layers, note, slider, slider_or, switch, vector};
use crate::character::{BulletOutcome, Character};
use crate::viewer::app::{App, Tool, dialogs};
use crate::viewer::scene::Clock;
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
            "Level",
            &mut app.scene.settings.character.hierarchy_level,
            levels,
            "0 is the volume round the whole character",
        );
    }
    clips(app, ui, &character);
    fold(ui, "Shooting", true, |ui| shooting(app, ui));
    fold(ui, "Fit and coverage", false, |ui| coverage(app, ui));
    fold(ui, "Place", false, |ui| place(app, ui));
}

fn clips(app: &mut App, ui: &mut Ui, character: &Character) {
    let clips = character.clips();
    if clips.len() > 8 {
        widgets::search(ui, "Clips", &mut app.panel.clip_search);
    }
    let filter = NameFilter::new([&app.panel.clip_search]);
    let listed: Vec<Option<usize>> = std::iter::once(None)
        .chain((0..clips.len()).filter(|&clip| filter.matches(&clips[clip].name)).map(Some))
        .collect();
    let chosen = app.scene.actor().clip().map(|(clip, _)| clip);
    widgets::list(ui, "clips", listed.len(), 5, |ui, row| {
        let clip = listed[row];
        let name = clip.map_or("Rest pose".to_owned(), |clip| text::printable(&clips[clip].name));
        if ui.selectable_label(clip == chosen, name).on_hover_text("Play this clip (--clip)").clicked() {
            choose_clip(app, character, clip, 0.0);
            app.playback.play(&mut app.scene, Clock::Clip);
        }
        if let Some(clip) = clip {
            ui.weak(format!("{:.2} s", clips[clip].duration));
        }
    });
    super::transport(app, ui, Clock::Clip);
    if chosen.is_some() {
        ui.horizontal(|ui| switch(ui, &mut app.playback.loops, "Loop", "Start the clip again at its end"));
    }
}

/// By name where that finds it, so that a saved scene survives a new order of clips.
fn choose_clip(app: &mut App, character: &Character, clip: Option<usize>, time: f64) {
    let name =
        |clip: usize| Some(character.clips()[clip].name.clone()).filter(|name| character.find_clip(name) == Ok(clip));
    app.scene.settings.character.clip = clip.map(|clip| name(clip).unwrap_or(clip.to_string()));
    app.scene.settings.character.time = time;
}

fn shooting(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        super::tool_button(app, ui, Tool::Shoot, "Shoot", "A click in the view fires a bullet through the cursor (X)");
        let tip =
            "Test a bullet's whole path in each tick. Off, only its position is tested, and a fast one skips limbs";
        switch(ui, &mut app.scene.settings.character.swept_bullets, "Swept", tip);
        layers(ui, &mut app.scene, &[(Layer::Explain, "Volumes tested")]);
    });
    let (speed, size) = (app.scene.bullet_speed(), app.scene.actor().size());
    slider_or(
        ui,
        "Bullet speed",
        &mut app.scene.settings.character.bullet_speed,
        speed,
        size * 0.5..=size * 200.0,
        "In units a second, at 60 ticks a second",
    );

    let (scene, log) = (&app.scene, &app.scene.shooting.log);
    let boxes = scene.actor().posed_hitboxes().map_or(0, |hitboxes| hitboxes.boxes().count());
    widgets::list(ui, "shots", log.len(), 5, |ui, row| {
        let record = &log[row];
        let tip = format!("Its last tick tested {} volumes; testing every box takes {boxes}", record.tests);
        let detail = format!("at {:.2} s, {} tests", record.clip_time, record.tests);
        match record.outcome {
            BulletOutcome::Hit { joint } => ui.label(format!("Hit {} {detail}", scene.actor().joint_name(joint))),
            BulletOutcome::Skipped { joint } => ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("Skipped {} {detail}", scene.actor().joint_name(joint)),
            ),
            BulletOutcome::Level => ui.weak("Stopped by the level"),
            BulletOutcome::Expired => ui.weak("Missed"),
        }
        .on_hover_text(tip);
    });
}

fn coverage(app: &mut App, ui: &mut Ui) {
    let settings = &mut app.scene.settings.character;
    match &settings.hitboxes {
        Some(file) => note(ui, format!("Loaded from {}", file.display())),
        None => {
            choice(ui, "Fit over", &mut settings.fit, "The poses in which the boxes must hold their vertices");
        }
    }
    ui.horizontal(|ui| {
        if button(ui, "Export…", "Write the boxes in joint space, for an engine") {
            app.export_hitboxes();
        }
        let settings = &mut app.scene.settings.character;
        if button(ui, "Load…", "Score the boxes of a hitbox file (--hitboxes)")
            && let Some(path) = dialogs::open_one(&mut app.notices, "Hitboxes", &["json"])
        {
            (settings.hitboxes, settings.adjusted) = (Some(path), Vec::new());
        }
        if (settings.hitboxes.is_some() || !settings.adjusted.is_empty())
            && button(ui, "Refit", "Drop the loaded and adjusted boxes")
        {
            (settings.hitboxes, settings.adjusted) = (None, Vec::new());
        }
    });
    layers(ui, &mut app.scene, &[(Layer::Uncovered, "Vertices outside")]);

    let (Ok(coverage), Some(character)) = (app.scene.actor().coverage(), app.scene.character().cloned()) else {
        return;
    };
    widgets::list(ui, "coverage", coverage.len(), 6, |ui, clip| {
        let worst = &coverage[clip];
        let joint = worst
            .worst_joint
            .as_deref()
            .map(|joint| format!(", {} by {}", text::printable(joint), text::number(worst.worst_gap)));
        let label = format!("{} {}{}", worst.percentage(), text::printable(&worst.clip), joint.unwrap_or_default());
        let tip = format!("Go to the worst frame, at {:.2} s, and mark the vertices outside", worst.worst_time);
        if ui.selectable_label(false, label).on_hover_text(tip).clicked() {
            choose_clip(app, &character, Some(clip).filter(|&clip| clip < character.clips().len()), worst.worst_time);
            app.playback.pause(Clock::Clip);
            app.scene.settings.layers.insert(Layer::Uncovered, true);
        }
    });
}

fn place(app: &mut App, ui: &mut Ui) {
    let (step, settings) = (app.scene.drag_step(), &mut app.scene.settings.character);
    let mut position = settings.position.unwrap_or_default();
    if vector(ui, "Stands at", &mut position, step, "Where the character's own origin goes. In a level, drag its ring")
    {
        settings.position = Some(position);
    }
    slider(ui, "Turn", &mut settings.turn, -180.0..=180.0, "Degrees about the up axis");
    slider_or(ui, "Scale", &mut settings.scale, 1.0, 0.001..=1000.0, "Makes it larger or smaller");
}

pub fn matters(scene: &crate::viewer::scene::Scene) -> bool {
    !scene.has_level() || scene.shows(Layer::Hitboxes) && !scene.shows(Layer::Probe) && !scene.shows(Layer::Path)
}
