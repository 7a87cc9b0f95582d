//! The Recording section, and the inspector's card for a recorded body.

use egui::Ui;

use super::widgets::{self, button, layers, note, result};
use crate::NameFilter;
use crate::arrays::Mapped;
use crate::level::BodyKind;
use crate::recording::{Claim, RecordedBody, RecordedQuery};
use crate::sorting;
use crate::sorting::Order;
use crate::text;
use crate::viewer::app::App;
use crate::viewer::overlay::Selection;
use crate::viewer::scene::{Clock, Scene, words};
use crate::viewer::settings::Layer;

const PAGE_ROWS: usize = 6;

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(replay) = app.scene.replay() else { return };
    let (recording, mut tick) = (replay.recording().clone(), replay.tick());
    result(ui, recording.summary());
    if app.feed.is_some() {
        note(ui, "It is followed as it grows. Scrub back to stop at a tick.");
    }
    let row = widgets::row(ui, "Tick", "The moment that is shown\n--tick", |ui| {
        let field = ui.add(egui::DragValue::new(&mut tick).range(recording.ticks()).update_while_editing(false));
        if button(ui, "To the end", "Go to the last tick, and stay there while the recording grows") {
            app.go_to_tick(*recording.ticks().end());
        }
        field
    });
    if row.changed() {
        app.go_to_tick(tick);
    }
    let switches = [
        (Layer::Replay, "Bodies"),
        (Layer::Trails, "Trails"),
        (Layer::RecordedContacts, "Contacts"),
        (Layer::RecordedQueries, "Queries"),
    ];
    ui.push_id("recorded", |ui| layers(ui, &mut app.scene, &switches));
    let trail = &mut app.scene.settings.recording.trail;
    widgets::slider(ui, ("Trail", "s"), trail, 0.0..=10.0, "How much of its path each body leaves\n--trail");
    widgets::fold(ui, "Bodies that move", true, |ui| bodies(app, ui));
    widgets::fold(ui, "Queries of this tick", true, |ui| queries(app, ui));
    widgets::fold(ui, "Notes", false, |ui| {
        let notes: Vec<_> = recording.notes().collect();
        if notes.is_empty() {
            note(ui, "The game left none.");
        }
        widgets::list(ui, "notes", notes.len(), PAGE_ROWS, &mut |ui, row| {
            let words = format!("{}: {}", notes[row].tick, text::printable(&notes[row].text));
            if ui.selectable_label(notes[row].tick == tick, words).on_hover_text("Go to its tick").clicked() {
                app.go_to_tick(notes[row].tick);
            }
        });
    });
}

fn bodies(app: &mut App, ui: &mut Ui) {
    let Some(replay) = app.scene.replay() else { return };
    let (moment, recording) = (replay.moment(), replay.recording().clone());
    let mut bodies: Vec<&RecordedBody> = moment.bodies().filter(|body| !recording.is_lasting(body)).collect();
    if bodies.len() > PAGE_ROWS || !app.panel.recorded_search.is_empty() {
        widgets::search(ui, "Find body", &mut app.panel.recorded_search, "Player");
        let filter = NameFilter::new([&app.panel.recorded_search]);
        bodies.retain(|body| app.panel.recorded_search.is_empty() || filter.matches(body.name()));
    }
    bodies.order_by_key(|body| (body.kind() != BodyKind::Moving, body.traits.serial));
    widgets::list(ui, "recorded bodies", bodies.len(), PAGE_ROWS, &mut |ui, row| {
        let name = bodies[row].name();
        follow_switch(app, ui, name);
        let is_inspected = app.scene.settings.recording.body.as_deref() == Some(name);
        if ui.selectable_label(is_inspected, words::name(name)).on_hover_text("Inspect it").clicked() {
            app.inspect_recorded(name.to_owned());
        }
    });
}

fn follow_switch(app: &mut App, ui: &mut Ui, name: &str) {
    let mut is_followed = app.scene.settings.recording.follow.as_deref() == Some(name);
    let response = ui.toggle_value(&mut is_followed, "Follow").on_hover_text("Keep the camera on it\n--follow");
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(format!("Follow {name}")));
    if response.changed() {
        app.scene.settings.recording.follow = is_followed.then(|| name.to_owned());
        app.scene.keep_following(app.viewport.0, true);
    }
}

fn queries(app: &mut App, ui: &mut Ui) {
    let Some(moment) = app.scene.replay().map(|replay| replay.moment()) else { return };
    if moment.queries().is_empty() {
        note(ui, "The game made none.");
    }
    widgets::list(ui, "recorded queries", moment.queries().len(), PAGE_ROWS, &mut |ui, row| {
        let query = &moment.queries()[row];
        let tip = format!("Ask it again with the probe, and explain the exact answer\n--recorded-query {}", row + 1);
        if button(ui, "Take over", &tip) {
            app.playback.pause(Clock::Recording);
            app.scene.take_over(query);
        }
        ui.label(describe(&app.scene, query));
    });
}

fn describe(scene: &Scene, query: &RecordedQuery) -> String {
    let length = |length: f64| scene.settings.units.describe(length);
    let answer = match query.claim {
        Claim::Nothing => "no answer".to_owned(),
        Claim::Miss => "missed".to_owned(),
        Claim::Hit(Some(t)) => format!("hit after {}", length(t * query.from.distance(query.to))),
        Claim::Hit(None) | Claim::Touch(_) => "hit".to_owned(),
        Claim::Distance(distance) => length(distance),
        Claim::End(end) => format!("went {}", length(end.distance(query.from))),
    };
    let by = query.by.as_deref().map(|name| format!(" by {}", words::name(name))).unwrap_or_default();
    format!("{}{by}: {answer}", query.op_name())
}

pub fn inspect(app: &mut App, ui: &mut Ui) {
    let Some((replay, body)) = app.scene.replay().and_then(|replay| Some((replay, replay.inspected()?))) else {
        return;
    };
    let (moment, units, traits) = (replay.moment(), app.scene.settings.units, &body.traits);
    let step = replay.before(&body).map(|before| before.centre().distance(body.centre()));
    let motion = match step {
        _ if body.teleported => "teleported".to_owned(),
        None => "new in this tick".to_owned(),
        Some(step) => {
            format!("{}, or {}/s", units.describe(step), units.describe(step * replay.recording().tick_rate()))
        }
    };
    let bits = |bits: u32| if bits == u32::MAX { "all".to_owned() } else { bits.to_string() };
    let contacts = moment.contacts().iter().filter(|contact| *contact.body == *body.name());
    let touched = sorting::distinct(contacts.clone().filter_map(|it| it.with.as_deref()));
    let with = if touched.is_empty() { String::new() } else { format!(", with {}", text::some_of(touched, 3)) };
    let size = body.solid().map(|solid| ("Size", words::size(solid.mesh().bounds().size(), units)));
    let rows = [
        ("Body", format!("{} {}", body.kind().name(), traits.figure.name())),
        ("At", words::vector(body.at)),
        ("Rotation", body.rotation.to_array().mapped(|part| text::significant(part, 3)).join("  ")),
        ("Step", motion),
        ("Contacts", format!("{}{with}", contacts.count())),
        ("Layers", format!("{}, and its mask is {}", bits(traits.layers), bits(traits.mask))),
    ];
    super::inspector::facts(ui, &text::printable(body.name()), rows.into_iter().chain(size));
    follow_switch(app, ui, body.name());
}

impl App {
    pub(in crate::viewer::app) fn inspect_recorded(&mut self, name: String) {
        self.select(Some(Selection::Recorded));
        self.scene.settings.recording.body = Some(name);
    }

    fn go_to_tick(&mut self, tick: u64) {
        self.playback.pause(Clock::Recording);
        self.scene.settings.recording.tick = Some(tick);
    }
}
