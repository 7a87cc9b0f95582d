//! The Boxes section, and the inspector for one box.

use egui::Ui;

use super::widgets::{self, button, layers, named_choice, names, note, result, slider};
use crate::arrays::Mapped;
use crate::boxes::{BoxKind, PartBox};
use crate::text;
use crate::viewer::app::App;
use crate::viewer::scene::words;
use crate::viewer::settings::Layer;

pub fn show(app: &mut App, ui: &mut Ui) {
    let scene = &mut app.scene;
    layers(ui, scene, &[(Layer::Boxes, "Show collision boxes")]);
    let settings = &mut scene.settings.boxes;
    let tip = "The parts that get a box, with commas between names (--boxes)";
    let is_renamed = names(ui, "Boxed parts", &mut settings.parts, "all, or a name such as wall", tip);
    if fit(ui, ["Kind", "Split each"], &mut settings.kind, &mut settings.splits) || is_renamed {
        scene.settings.layers.insert(Layer::Boxes, true);
    }
    let Some(boxes) = scene.shows(Layer::Boxes).then(|| scene.collision().boxes().ok()).flatten() else { return };
    if boxes.boxes().is_empty() {
        return widgets::no_match(ui, "part", &scene.settings.boxes.parts.join(", "));
    }
    let (count, volume) = (text::count(boxes.boxes().len(), "box"), boxes.volume());
    let saved = Some(100.0 * volume.saved).filter(|&percent| percent >= 0.5);
    let saved = saved.map_or(String::new(), |percent| format!(", {percent:.0}% less than one aligned box a part"));
    result(ui, format!("{count}, taking up {}{saved}", words::volume(volume.fitted, scene.settings.units)));
    ui.horizontal(|ui| {
        export_button(app, ui);
        note(ui, "Click a box to fit it alone.");
    });
}

/// Returns whether either was changed.
fn fit(ui: &mut Ui, [of_kind, of_splits]: [&str; 2], kind: &mut BoxKind, splits: &mut u32) -> bool {
    let is_turned =
        named_choice(ui, of_kind, kind, &["axis-aligned", "turned to fit"], "Whether a box may turn to fit");
    let tip = "Split a part's box into up to this many tighter ones";
    slider(ui, (of_splits, if *splits == 1 { "box" } else { "boxes" }), splits, 1..=16, tip) || is_turned
}

fn export_button(app: &mut App, ui: &mut Ui) {
    if button(ui, "Export the boxes…", "Write every box as JSON, for an engine (--export-boxes)") {
        app.export_boxes();
    }
}

/// The inspector's contents.
pub fn edit(app: &mut App, ui: &mut Ui, part_box: &PartBox) {
    let (units, scene, shape) = (app.scene.settings.units, &mut app.scene, part_box.shape());
    let overhang = app.box_overhang.get((shape, part_box.part), || scene.box_overhang(part_box));
    if overhang.is_none() {
        // The tree was not ready, so ask again.
        app.box_overhang = Default::default();
    }
    let fits = overhang.map(|overhang| match overhang <= scene.checks().tolerance() {
        true => format!("snug: within {} of the part", units.describe(overhang)),
        false => format!("loose: up to {} from the part", units.describe(overhang)),
    });
    let rows = [
        ("Size", words::size(shape.half_axes.mapped(|axis| 2.0 * axis.length()).into(), units)),
        ("Centre", words::vector(scene.tidy(shape.center))),
        ("Volume", words::volume(shape.volume(), units)),
    ];
    let title = format!("Collision box of {}", words::name(&part_box.name));
    super::inspector::facts(ui, &title, fits.map(|words| ("Fit", words)).into_iter().chain(rows));

    let (mut kind, mut splits) = scene.collision().box_options().fit_of(&part_box.name).unwrap_or_default();
    if fit(ui, ["This part", "Split it"], &mut kind, &mut splits) {
        scene.set_part_fit(&part_box.name, Some((kind, splits)));
    }
    ui.horizontal(|ui| {
        export_button(app, ui);
        let has_own = app.scene.settings.boxes.part_fits.iter().any(|fit| fit.part == part_box.name);
        if has_own && button(ui, "Fit like the rest", "Drop what was set for this part alone") {
            app.scene.set_part_fit(&part_box.name, None);
        }
    });
}
