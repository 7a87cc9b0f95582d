//! The Findings section: the list, and the options of the rules that need some.

use egui::Ui;

use super::widgets::{self, button, fold, layers, note, presence, slider, slider_or};
use super::work_list;
pub use super::work_list::State as Filter;
use crate::text;
use crate::viewer::app::{App, dialogs};
use crate::viewer::saved;
use crate::viewer::scene::{Clock, words};
use crate::viewer::settings::Layer;

pub fn show(app: &mut App, ui: &mut Ui) {
    layers(ui, &mut app.scene, &[(Layer::Findings, "Mark findings")]);
    if !app.scene.has_level() && app.playback.is_playing(Clock::Clip) {
        return note(ui, "Pause the clip to check this pose.");
    }
    match app.scene.checks().findings() {
        Ok(findings) => work_list::show(app, ui, &findings),
        Err(unready) => note(ui, format!("Checks: {unready}")),
    }
    fold(ui, "Thin walls", false, |ui| thin_walls(app, ui));
    fold(ui, "Collision against looks", app.scene.shows(Layer::Fit), |ui| fit(app, ui));
    fold(ui, "Baseline", app.scene.settings.check.baseline.is_some(), |ui| baseline(app, ui));
}

fn thin_walls(app: &mut App, ui: &mut Ui) {
    let (metre, settings) = (app.scene.settings.units.metres(1.0), &mut app.scene.settings);
    presence(
        ui,
        &mut settings.check.speed,
        "Look for thin walls",
        "Find the walls that a tick-by-tick test lets the agent through",
        || metre * 30.0,
    );
    if let Some(speed) = &mut settings.check.speed {
        slider(
            ui,
            ("Top speed", &*format!("{}/s", words::unit(settings.units))),
            speed,
            metre..=metre * 300.0,
            "The agent's",
        );
        slider(ui, ("Game ticks", "Hz"), &mut settings.throw.tick_rate, 5.0..=240.0, "Collision tests in a second");
    }
}

fn fit(app: &mut App, ui: &mut Ui) {
    layers(ui, &mut app.scene, &[(Layer::Fit, "Paint the distance")]);
    let (tolerance, metre) = (app.scene.checks().tolerance(), app.scene.settings.units.metres(1.0));
    let (unit, settings) = (words::unit(app.scene.settings.units), &mut app.scene.settings.check);
    super::bodies::shown_shape(ui, &mut settings.shape);
    slider_or(
        ui,
        ("Tolerance", unit),
        &mut settings.tolerance,
        tolerance,
        metre * 0.005..=metre * 2.0,
        "How far apart the two may be",
    );
    widgets::names(
        ui,
        "Colliders",
        &mut settings.collision,
        "UCX_, -colonly and the like",
        "More parts that collide but are not seen",
    );
    if button(ui, "Visible mesh…", "A second file that holds what is seen, when this one is its collision (--visual)")
        && let Some(path) = dialogs::open_one(&mut app.notices, "Meshes", saved::MESH_EXTENSIONS)
    {
        settings.visual = Some(path);
        app.reload();
    }
}

fn baseline(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        if button(ui, "Accept all…", "Write a baseline of today's findings, so that only new ones are listed")
            && let Ok(findings) = app.scene.checks().all_findings()
        {
            app.edit_baseline(app.scene.settings.check.baseline.clone(), |baseline| baseline.renew(&findings));
        }
        let chosen = &mut app.scene.settings.check.baseline;
        if button(ui, "Use a file…", "List only the findings that a baseline does not accept (--baseline)") {
            *chosen = dialogs::open_one(&mut app.notices, "Baselines", &["json"]).or(chosen.take());
        }
        if chosen.is_some() && button(ui, "Use none", "List every finding again") {
            *chosen = None;
        }
    });
    if let Ok(findings) = app.scene.checks().findings()
        && !findings.accepted().is_empty()
    {
        note(ui, format!("It accepts {}:", text::count(findings.accepted().len(), "finding")));
        work_list::accepted(app, ui, &findings);
    }
}
