//! The Scene section: the files, their warnings and their parts.

use egui::Ui;

use super::widgets::{self, button, fold, named_choice, note, result, row, switch};
use crate::sorting;
use crate::viewer::app::App;
use crate::viewer::demo;
use crate::viewer::overlay::Selection;
use crate::viewer::scene::{Same, tours, words};
use crate::{NameFilter, Units, text};

use rustc_hash::FxHashSet;

/// A part that the search found, and the material that it was found by, if it was not by its name.
pub type Listed = (usize, Option<String>);

pub fn show(app: &mut App, ui: &mut Ui) {
    if app.scene.settings.files.iter().all(|path| demo::is_built_in(path)) {
        tours(app, ui);
    }
    let (mesh, mut up) = (app.scene.mesh(), app.scene.settings.up);
    let size = words::size(mesh.bounds().size(), app.scene.settings.units);
    result(ui, format!("{}, {size}", text::count(mesh.parts().len(), "part")));
    if named_choice(ui, "Up axis", &mut up, &["Y", "Z"], "The axis that points away from gravity") {
        app.scene.turn_up(up);
    }
    let settings = &mut app.scene.settings;
    row(ui, "Units", "The length of one of the file's units", |ui| {
        let options = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            if Units::NAMED.iter().all(|&(_, named)| named != settings.units) {
                let per_metre = text::significant(settings.units.metres(1.0), 4);
                ui.add(egui::Button::selectable(true, format!("1/{per_metre} m")))
                    .on_hover_text("The file's own, or from --units");
            }
            for (name, units) in Units::NAMED {
                ui.selectable_value(&mut settings.units, units, name)
                    .on_hover_text("Scales the agent, gravity and the checks");
            }
        };
        ui.horizontal(options).response
    });
    if !settings.files.iter().all(|path| demo::is_built_in(path)) {
        switch(
            ui,
            &mut app.watches,
            "Reload on export",
            "Read the files again whenever they change (--watch; F5 does it now)",
        );
    }

    if let Some(adopted) = &app.scene.adopted {
        fold(ui, "The agent is the level's own player", false, |ui| note(ui, format!("It is taken {adopted}")));
    }
    let warnings = app.scene.warnings();
    if !warnings.is_empty() {
        fold(ui, &text::count(warnings.len(), "warning"), true, |ui| {
            for warning in &warnings {
                ui.add(egui::Label::new(egui::RichText::new(warning).small().color(ui.visuals().warn_fg_color)).wrap());
            }
        });
    }
    fold(ui, "Parts", false, |ui| parts(app, ui));
}

fn tours(app: &mut App, ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        ui.label("Show me");
        for tour in &tours::TOURS {
            if button(ui, tour.name, tour.shows) {
                app.start_tour(tour);
            }
        }
    });
}

fn parts(app: &mut App, ui: &mut Ui) {
    widgets::search(ui, "Find part", &mut app.panel.part_search, "a name or a material");
    let (mesh, search) = (app.scene.mesh(), app.panel.part_search.clone());
    let listed = app.panel.listed_parts.get((Same(app.scene.files()), search.clone()), || {
        let filter = NameFilter::new([search]);
        let by_material = mesh.materials_of_parts().filter(|(_, material)| filter.matches(material));
        let by_name = (0..mesh.parts().len()).filter(|&part| filter.matches(&mesh.parts()[part].name));
        let found = by_material.map(|(part, name)| (part, Some(name))).chain(by_name.map(|part| (part, None)));
        sorting::by_key(found.collect())
            .into_iter()
            .map(|(part, material)| (part, material.map(text::printable)))
            .collect()
    });
    if listed.is_empty() {
        return widgets::no_match(ui, "part or material", &app.panel.part_search);
    }
    let indices = || listed.iter().map(|&(part, _)| part);
    let names_but = |kept: &[usize]| {
        let kept: FxHashSet<&str> = kept.iter().map(|&part| mesh.parts()[part].name.as_str()).collect();
        mesh.parts().iter().map(|part| &part.name).filter(|name| !kept.contains(name.as_str())).cloned().collect()
    };
    ui.horizontal(|ui| {
        let hidden = &mut app.scene.settings.view.hidden_parts;
        if button(ui, "Show all", "Show every part") {
            hidden.clear();
        }
        if button(ui, "Hide listed", "Hide the parts in the list. They still collide") {
            hidden.extend(indices().map(|part| mesh.parts()[part].name.clone()));
        }
        if button(ui, "Only listed", "Hide every part that is not in the list") {
            *hidden = names_but(&indices().collect::<Vec<_>>());
        }
    });
    widgets::list(ui, "parts", listed.len(), 9, &mut |ui, row| {
        let (index, part) = (listed[row].0, &mesh.parts()[listed[row].0]);
        let (name, hidden) = (text::printable(&part.name), &mut app.scene.settings.view.hidden_parts);
        let mut shown = !hidden.contains(&part.name);
        let checkbox = ui.add(egui::Checkbox::without_text(&mut shown)).on_hover_text("Show or hide this part");
        ui.ctx().accesskit_node_builder(checkbox.id, |node| node.set_label(format!("Show {name}")));
        if checkbox.changed() && !hidden.remove(&part.name) {
            hidden.insert(part.name.clone());
        }
        if ui.small_button("only").on_hover_text("Isolate this part").clicked() {
            *hidden = names_but(&[index]);
        }
        let name = listed[row].1.as_ref().map_or(name.clone(), |material| format!("{name}, made of {material}"));
        let tip = format!("{}. Click to frame it (F)", text::count(part.triangles, "triangle"));
        if ui.selectable_label(app.selected == Some(Selection::Part(index)), name).on_hover_text(tip).clicked() {
            app.select(Some(Selection::Part(index)));
            app.frame_bounds(part.bounds);
        }
    });
}
