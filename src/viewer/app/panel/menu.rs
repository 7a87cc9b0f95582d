//! The menus at the top of the panel.

use egui::Ui;

use super::widgets::{button, menu_item};
use crate::viewer::app::App;
use crate::viewer::saved::Kind;

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.menu_button("File", |ui| file(app, ui));
        if ui
            .add_enabled_ui(app.history.can_undo(), |ui| button(ui, "Undo", "Take back the last edit (Ctrl + Z)"))
            .inner
        {
            app.history.undo(&mut app.scene.settings);
        }
        if ui.add_enabled_ui(app.history.can_redo(), |ui| button(ui, "Redo", "Make it again (Ctrl + Shift + Z)")).inner
        {
            app.history.redo(&mut app.scene.settings);
        }
        if button(ui, "Screenshot", "A picture that reopens as this scene (F12; with the panel, Shift + F12)") {
            app.wanted_screenshot = Some(false);
        }
        app.help_open ^= button(ui, "Help", "The list of keys (H)");
    });
}

fn file(app: &mut App, ui: &mut Ui) {
    if menu_item(ui, "Open a level or a screenshot…", "Ctrl + O") {
        app.ask_what_to_open();
    }
    if menu_item(ui, "Add to scene…", "Shift + drop") {
        app.ask_what_to_add();
    }
    ui.add_enabled_ui(!app.recent.paths.is_empty(), |ui| {
        ui.menu_button("Open a recent file", |ui| {
            for path in app.recent.paths.clone() {
                if button(ui, &path.file_name().unwrap_or_default().to_string_lossy(), &path.to_string_lossy()) {
                    app.open_paths(vec![path]);
                }
            }
        })
    });
    if menu_item(ui, "Open the demo", "") {
        app.open_paths(Vec::new());
    }
    if menu_item(ui, "Reload", "F5") {
        app.reload();
    }
    ui.separator();
    if menu_item(ui, "Save scene", "Ctrl + S") {
        app.save_scene();
    }
    if menu_item(ui, "Save scene as…", "") {
        app.ask_where_to_save();
    }
    for (label, shortcut, with_panel) in
        [("Save a screenshot", "F12", false), ("Save one with the panel", "Shift + F12", true)]
    {
        if menu_item(ui, label, shortcut) {
            app.wanted_screenshot = Some(with_panel);
        }
    }
    ui.separator();
    if menu_item(ui, "Export the level as glTF…", "") {
        let (name, level) = (format!("{}-bodies.glb", app.scene.stem()), app.scene.collision().exported());
        app.export(&name, Kind::Mesh, |path| Ok(crate::files::write_whole(path, &level?)?));
    }
    if menu_item(ui, "Copy as command", "") {
        app.record_view(false);
        app.copy_command(ui.ctx(), app.scene.settings.to_arguments());
    }
}
