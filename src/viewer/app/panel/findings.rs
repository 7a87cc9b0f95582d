//! The Findings section: the list, and the options of the rules that need some.

use egui::Ui;

use super::widgets::{self, button, choice, fold, layers, note, presence, slider, slider_or};
use crate::check::{Baseline, Finding, Report, Rule, Severity};
use crate::text;
use crate::viewer::app::{App, dialogs};
use crate::viewer::overlay::palette;
use crate::viewer::saved;
use crate::viewer::scene::Clock;
use crate::viewer::settings::Layer;

const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

#[derive(Default)]
pub struct Filter {
    rule: Option<Rule>,
    hidden: Vec<Severity>,
}

pub fn show(app: &mut App, ui: &mut Ui) {
    layers(ui, &mut app.scene, &[(Layer::Findings, "Mark findings")]);
    if !app.scene.has_level() && app.playback.is_playing(Clock::Clip) {
        return note(ui, "Pause the clip to check this pose.");
    }
    match app.scene.checks().findings() {
        Ok(findings) => list(app, ui, &findings),
        Err(unready) => note(ui, format!("Checks: {unready}")),
    }
    fold(ui, "Reach and leaks", app.scene.settings.check.spawn.is_some(), |ui| super::reach::show(app, ui));
    fold(ui, "Thin walls", false, |ui| thin_walls(app, ui));
    fold(ui, "Collision against looks", app.scene.shows(Layer::Fit), |ui| fit(app, ui));
    fold(ui, "Baseline", false, |ui| baseline(app, ui));
}

fn list(app: &mut App, ui: &mut Ui, findings: &Report) {
    let (all, filter) = (findings.findings(), &mut app.panel.findings);
    if all.is_empty() {
        return note(ui, findings.summary());
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for severity in SEVERITIES {
            let (listed, count) =
                (!filter.hidden.contains(&severity), all.iter().filter(|it| it.severity == severity).count());
            if ui
                .selectable_label(listed, text::count(count, severity.name()))
                .on_hover_text("List these, or leave them out")
                .clicked()
            {
                if listed { filter.hidden.push(severity) } else { filter.hidden.retain(|&it| it != severity) }
            }
        }
    });
    widgets::row(ui, "Rule", "List only one rule's findings", |ui| {
        let chosen = filter.rule.map_or("all", Rule::name);
        let rules = |ui: &mut Ui| {
            ui.selectable_value(&mut filter.rule, None, "all");
            for &rule in Rule::ALL.iter().filter(|&&rule| all.iter().any(|finding| finding.rule == rule)) {
                ui.selectable_value(&mut filter.rule, Some(rule), rule.name()).on_hover_text(rule.summary());
            }
        };
        egui::ComboBox::from_id_salt("rule").selected_text(chosen).show_ui(ui, rules).response
    });

    let is_listed = |finding: &&Finding| {
        filter.rule.is_none_or(|rule| rule == finding.rule) && !filter.hidden.contains(&finding.severity)
    };
    let listed: Vec<&Finding> = all.iter().filter(is_listed).collect();
    widgets::list(ui, "findings", listed.len(), 10, |ui, row| {
        let finding = listed[row];
        let (dot, _) = ui.allocate_exact_size(egui::vec2(8.0, 8.0), egui::Sense::hover());
        ui.painter().circle_filled(dot.center(), 4.0, palette::of_severity(finding.severity));
        let is_chosen = app.scene.settings.check.finding.as_ref() == Some(&finding.id);
        let label = format!("{}, {}", finding.rule, finding.rule.describe_size(finding.size, app.scene.settings.units));
        if ui.selectable_label(is_chosen, label).on_hover_text(text::printable(&finding.message)).clicked() {
            choose(app, Some(finding).filter(|_| !is_chosen));
        }
    });
    if let Ok(finding) = app.scene.chosen().finding() {
        let parts = text::some_of(finding.parts.iter().map(String::as_str), 3);
        note(
            ui,
            [finding.id.clone(), parts].into_iter().chain(findings.details(&finding)).collect::<Vec<_>>().join("; "),
        );
        super::transport(app, ui, if finding.rule == Rule::Tunnel { Clock::Throw } else { Clock::Leak });
    }
}

fn choose(app: &mut App, finding: Option<&Finding>) {
    let Some(finding) = finding else {
        app.scene.settings.check.finding = None;
        app.scene.settings.layers.insert(Layer::Findings, true);
        return;
    };
    let camera = app.scene.go_to_finding(finding, &app.view());
    app.fly_to(camera);
    app.scene.settings.layers.insert(Layer::Probe, true);
    if finding.rule == Rule::Leak {
        app.playback.restart(&mut app.scene, Clock::Leak);
    }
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
        slider(ui, "Top speed", speed, metre..=metre * 300.0, "The agent's, in units a second");
        slider(ui, "Game ticks", &mut settings.throw.tick_rate, 5.0..=240.0, "Collision tests in a second");
    }
}

fn fit(app: &mut App, ui: &mut Ui) {
    layers(ui, &mut app.scene, &[(Layer::Fit, "Paint the distance")]);
    let (tolerance, metre) = (app.scene.checks().tolerance(), app.scene.settings.units.metres(1.0));
    let settings = &mut app.scene.settings.check;
    choice(ui, "Shape", &mut settings.shape, "Which of the two to draw");
    slider_or(
        ui,
        "Tolerance",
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
            && let Some(path) =
                app.export("baseline.json", saved::Kind::Baseline, |path| Ok(Baseline::new(&findings).save(path)?))
        {
            app.scene.settings.check.baseline = Some(path);
        }
        let chosen = &mut app.scene.settings.check.baseline;
        if button(ui, "Use…", "List only the findings that a baseline does not accept (--baseline)") {
            *chosen = dialogs::open_one(&mut app.notices, "Baselines", &["json"]).or(chosen.take());
        }
        if chosen.is_some() && button(ui, "Drop it", "List every finding again") {
            *chosen = None;
        }
    });
}
