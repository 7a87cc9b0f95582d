//! The causes as a list to work through: choose, step, accept and report.

use std::path::{Path, PathBuf};

use egui::Ui;
use glam::DVec2;

use super::widgets::{self, button, note, paged};
use crate::check::{Baseline, Finding, Report, Rule, Severity};
use crate::sorting::Order;
use crate::viewer::app::{App, dialogs, report};
use crate::viewer::camera::View;
use crate::viewer::overlay::palette;
use crate::viewer::render::{Gl, Renderer};
use crate::viewer::saved::Kind;
use crate::viewer::scene::Clock;
use crate::viewer::settings::Layer;
use crate::{Progress, files, text};

const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];
/// The rows on a page.
const PAGE: usize = 8;
/// How near a marker a click must be, in points.
const MARKER_REACH: f64 = 10.0;

#[derive(Default)]
pub struct State {
    rule: Option<Rule>,
    hidden: Vec<Severity>,
    page: usize,
    accepted_page: usize,
    reason: String,
    wanted_report: Option<PathBuf>,
}

impl State {
    /// The worst finding of each cause that the filters let through, with the cause's place in the report.
    fn listed<'a>(&self, findings: &'a Report) -> Vec<(usize, &'a Finding)> {
        let is_listed = |(_, finding): &(usize, &Finding)| {
            self.rule.is_none_or(|rule| rule == finding.rule) && !self.hidden.contains(&finding.severity)
        };
        findings.worst_findings().enumerate().filter(is_listed).collect()
    }
}

pub fn show(app: &mut App, ui: &mut Ui, findings: &Report) {
    ui.horizontal(|ui| {
        let any = !findings.causes().is_empty();
        for (label, step, tip) in [("Previous", -1, "The cause before ([)"), ("Next", 1, "The next cause (])")] {
            if any && button(ui, label, tip) {
                app.step_finding(step);
            }
        }
        let stem = app.scene.stem();
        if button(ui, "Report…", "One web page, with a map and a picture of each cause (--report)") {
            app.panel.findings.wanted_report = dialogs::save_or_free_name(&format!("{stem}-report.html"));
        }
        if button(ui, "Markers…", "A pin for each cause, to lay over the level in an editor (--markers)") {
            let write = |path: &Path| Ok(files::write_whole(path, &findings.markers())?);
            app.export(&format!("{stem}-markers.glb"), Kind::Mesh, write);
        }
    });
    if findings.causes().is_empty() {
        widgets::result(ui, findings.summary());
    } else {
        filters(&mut app.panel.findings, ui, findings);
        rows(app, ui, findings);
    }
    if let Ok(finding) = app.scene.chosen().finding() {
        chosen(app, ui, findings, &finding);
    }
    // What was chosen here needs no scrolling to, which would move Next from under the cursor.
    app.panel.reveal.take_if(|section| *section == super::Section::Findings);
}

fn filters(state: &mut State, ui: &mut Ui, findings: &Report) {
    let causes = findings.causes();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for severity in SEVERITIES {
            let is_listed = !state.hidden.contains(&severity);
            let label = text::count(causes.iter().filter(|cause| cause.severity == severity).count(), severity.name());
            if ui.selectable_label(is_listed, label).on_hover_text("List these, or leave them out").clicked() {
                if is_listed { state.hidden.push(severity) } else { state.hidden.retain(|&it| it != severity) }
            }
        }
    });
    widgets::row(ui, "Rule", "List only one rule's causes", |ui| {
        let chosen = state.rule.map_or("all", Rule::name);
        let rules = |ui: &mut Ui| {
            ui.selectable_value(&mut state.rule, None, "all");
            for &rule in Rule::ALL.iter().filter(|&&rule| causes.iter().any(|cause| cause.rule == rule)) {
                ui.selectable_value(&mut state.rule, Some(rule), rule.name()).on_hover_text(rule.summary());
            }
        };
        egui::ComboBox::from_id_salt("rule").selected_text(chosen).show_ui(ui, rules).response
    });
}

fn dot(ui: &mut Ui, severity: Severity) {
    let (area, _) = ui.allocate_exact_size(egui::vec2(8.0, 8.0), egui::Sense::hover());
    ui.painter().circle_filled(area.center(), 4.0, palette::of_severity(severity));
}

fn label(findings: &Report, worst: &Finding, count: usize) -> String {
    let places = if count > 1 { format!(", {}", text::count(count, "place")) } else { String::new() };
    format!("{}, {}{places}", worst.rule, findings.size_of(worst))
}

fn rows(app: &mut App, ui: &mut Ui, findings: &Report) {
    let listed = app.panel.findings.listed(findings);
    let chosen = app.scene.chosen().finding().ok().map(|finding| finding.group);
    let mut clicked = None;
    app.panel.findings.page = paged(ui, app.panel.findings.page, [listed.len(), PAGE], &mut |ui, row| {
        let (index, worst) = listed[row];
        let (cause, is_chosen) = (&findings.causes()[index], chosen == Some(worst.group));
        dot(ui, cause.severity);
        let label = format!("{}  {}", index + 1, label(findings, worst, cause.count));
        if ui.selectable_label(is_chosen, label).on_hover_text(text::printable(&cause.message)).clicked() {
            clicked = Some((worst, is_chosen));
        }
    });
    match clicked {
        Some((_, true)) => _ = app.leave_finding(),
        Some((worst, false)) => app.choose_finding(worst),
        None => {}
    }
}

fn chosen(app: &mut App, ui: &mut Ui, findings: &Report, finding: &Finding) {
    let parts = text::some_of(finding.parts.iter().map(String::as_str), 3);
    note(ui, [finding.id.clone(), parts].into_iter().chain(findings.details(finding)).collect::<Vec<_>>().join("; "));
    let places: Vec<&Finding> = findings.findings().iter().filter(|other| other.group == finding.group).collect();
    let place = places.iter().position(|other| other.id == finding.id);
    if let Some(place) = place.filter(|_| places.len() > 1) {
        ui.horizontal(|ui| {
            ui.label(format!("Place {} of {}", place + 1, text::thousands(places.len())));
            if button(ui, "Next place", "The same cause somewhere else") {
                app.choose_finding(places[(place + 1) % places.len()]);
            }
        });
    }
    if finding.rule == Rule::Tunnel
        && button(ui, "Throw the probe at it", "Move the probe here, and show it passing the wall in one tick")
    {
        app.scene.throw_at_thin_wall(finding);
        app.scene.settings.set_layers(&[Layer::Probe, Layer::Contacts], true);
    }
    if place.is_some() && finding.rule != Rule::ReachLost {
        ui.horizontal(|ui| {
            let is_accepted = button(ui, "Accept", "Add this cause to the baseline, with the reason beside it");
            let field = egui::TextEdit::singleline(&mut app.panel.findings.reason).hint_text("why it can stay");
            let response = ui.add(field.desired_width(f32::INFINITY));
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label("Reason"));
            if is_accepted {
                accept(app, findings, finding);
            }
        });
    }
}

fn accept(app: &mut App, findings: &Report, finding: &Finding) {
    let reason = app.panel.findings.reason.clone();
    let add = |baseline: &mut Baseline| _ = baseline.accept(findings, &finding.cause, &reason);
    if app.edit_baseline(app.scene.settings.check.baseline.clone(), add) {
        app.panel.findings.reason.clear();
        app.step_finding_in(findings, 1);
        if app.scene.chosen().finding().is_ok_and(|next| next.group == finding.group) {
            app.leave_finding();
        }
    }
}

/// What the baseline accepts, by cause.
pub fn accepted(app: &mut App, ui: &mut Ui, findings: &Report) {
    let mut all: Vec<_> = findings.accepted().iter().collect();
    all.order_by_key(|accepted| accepted.finding.group);
    let causes: Vec<_> = all.chunk_by(|a, b| a.finding.group == b.finding.group).collect();
    app.panel.findings.accepted_page =
        paged(ui, app.panel.findings.accepted_page, [causes.len(), PAGE], &mut |ui, row| {
            let (places, worst) = (causes[row], causes[row][0]);
            if ui.small_button("Take back").on_hover_text("Remove it from the baseline").clicked() {
                let places: Vec<&Finding> = places.iter().map(|accepted| &accepted.finding).collect();
                let units = app.scene.settings.units;
                app.edit_baseline(app.scene.settings.check.baseline.clone(), |baseline| {
                    baseline.take_back(&places, units);
                });
            }
            let what = label(findings, &worst.finding, places.len());
            let words = worst
                .reason
                .as_ref()
                .map_or(what.clone(), |why| format!("{}: {}", worst.finding.rule, text::printable(why)));
            if ui.selectable_label(false, &words).on_hover_text(format!("{words}\n{what}")).clicked() {
                app.choose_finding(&worst.finding);
            }
        });
}

impl App {
    /// Changes a baseline file, which is asked for if none is given, and then uses it. Returns whether it did.
    pub(super) fn edit_baseline(&mut self, path: Option<PathBuf>, edit: impl FnOnce(&mut Baseline)) -> bool {
        let write = |path: &Path| {
            let is_there = path.metadata().is_ok_and(|file| file.len() > 0);
            let mut baseline = if is_there { Baseline::load(path)? } else { Baseline::default() };
            edit(&mut baseline);
            Ok(baseline.save(path)?)
        };
        let written = match path {
            Some(path) => self.write_to(path, Kind::Baseline, write),
            None => self.export(&format!("{}.baseline.json", self.scene.stem()), Kind::Baseline, write),
        };
        let Some(path) = written else { return false };
        self.scene.settings.check.baseline = Some(path);
        self.scene.checks().reread_baseline();
        true
    }

    fn choose_finding(&mut self, finding: &Finding) {
        let camera = self.scene.go_to_finding(finding, &self.view());
        self.fly_to(camera);
        self.panel.reveal = Some(super::Section::Findings);
        if finding.rule.is_played() && finding.path.len() > 1 {
            self.playback.restart(&mut self.scene, Clock::Leak);
        } else if finding.tick.is_some() {
            // Else the recording would play on, away from that tick.
            self.playback.pause(Clock::Recording);
        }
    }

    /// Goes back to all the markers. Returns whether a finding was chosen.
    pub(in crate::viewer::app) fn leave_finding(&mut self) -> bool {
        let was_chosen = self.scene.settings.check.finding.take().is_some();
        if was_chosen {
            self.scene.settings.layers.insert(Layer::Findings, true);
        }
        was_chosen
    }

    /// Chooses the next listed cause, or with -1 the one before.
    pub(in crate::viewer::app) fn step_finding(&mut self, step: isize) {
        if let Ok(findings) = self.scene.checks().findings() {
            self.step_finding_in(&findings, step);
        }
    }

    fn step_finding_in(&mut self, findings: &Report, step: isize) {
        let (listed, chosen) = (self.panel.findings.listed(findings), self.scene.chosen().finding().ok());
        if listed.is_empty() {
            return;
        }
        let now = chosen.and_then(|chosen| listed.iter().position(|(_, worst)| worst.group == chosen.group));
        let row = now.map_or(step.min(0), |now| now as isize + step).rem_euclid(listed.len() as isize) as usize;
        self.panel.findings.page = row / PAGE;
        self.choose_finding(listed[row].1);
    }

    /// Chooses the finding whose marker is under the cursor. Returns whether there is one.
    pub(in crate::viewer::app) fn click_finding(&mut self, view: &View, cursor: DVec2) -> bool {
        let findings = self.scene.checks().last_findings().filter(|_| self.scene.shows(Layer::Findings));
        let Some(findings) = findings else { return false };
        let chosen = self.scene.chosen().finding().ok();
        // With one chosen, only the other places of its cause are marked.
        let is_marked =
            |it: &&Finding| chosen.as_ref().is_none_or(|chosen| chosen.group == it.group && chosen.id != it.id);
        let gap = |finding: &Finding| view.project(finding.position).map_or(f64::INFINITY, |at| at.distance(cursor));
        let nearest = findings.findings().iter().filter(is_marked).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let Some(finding) = nearest.filter(|finding| gap(finding) <= MARKER_REACH) else { return false };
        self.choose_finding(finding);
        true
    }

    /// Writes the report if one was asked for. It needs the window's OpenGL, so it waits for the end of the frame.
    pub(in crate::viewer::app) fn write_wanted_report(&mut self, gl: &Gl, renderer: &mut Renderer) {
        let Some(path) = self.panel.findings.wanted_report.take() else { return };
        let page = self.scene.checks().findings().map_err(anyhow::Error::from).and_then(|findings| {
            let pictures = report::pictures(gl, renderer, self, &findings, &Progress::default())?;
            Ok(findings.html(&self.scene.settings.file_names(), &pictures))
        });
        self.write_to(path, Kind::Report, |path| Ok(files::write_whole(path, page?.as_bytes())?));
    }
}
