//! The Bodies section: what collides, and the list of it.

use egui::Ui;

use super::widgets::{self, choice, fold, names, note, presence, row};
use crate::arrays::Mapped;
use crate::level::{Body, BodyKind, BodyShape, Level};
use crate::viewer::app::App;
use crate::viewer::overlay::bodies::color_of;
use crate::viewer::scene::{Memo, Same, Scene, words};
use crate::viewer::settings::{BodySettings, ShownShape};
use crate::{NameFilter, Units, text};

const KINDS: [BodyKind; 3] = [BodyKind::Fixed, BodyKind::Moving, BodyKind::Trigger];

#[derive(Default)]
pub struct State {
    search: String,
    listed: Memo<(Same<Level>, BodySettings, String), Vec<usize>>,
    census: Memo<Same<Level>, Census>,
}

/// How many bodies of each kind collide, and the layers that any body is on.
struct Census {
    counts: [usize; 3],
    layers: u32,
}

/// Whether the level has more to it than triangles that collide as they are seen.
pub fn matters(scene: &Scene) -> bool {
    scene.files().level.as_ref().is_some_and(|contents| contents.has_declared_bodies())
}

pub fn show(app: &mut App, ui: &mut Ui) {
    shown_shape(ui, &mut app.scene.settings.check.shape);
    let level = app.scene.collision().level().ok();
    let census = level.as_ref().map(|level| app.panel.bodies.census.get(Same(level.clone()), || Census::of(level)));
    if let (Some(level), Some(census)) = (&level, &census) {
        filters(ui, &mut app.scene.settings.bodies, census);
        list(app, ui, level);
    }
    fold(ui, "What collides", false, |ui| options(app, ui, census.map_or(1, |census| census.layers)));
}

pub fn shown_shape(ui: &mut Ui, shape: &mut ShownShape) {
    let names = ["overlaid", "collision", "visible"];
    widgets::named_choice(ui, "Draw", shape, &names, "What collides over what is seen, or one of them alone");
}

impl Census {
    fn of(level: &Level) -> Self {
        let count = |kind| level.bodies().iter().filter(|body| body.collides && body.kind == kind).count();
        Self { counts: KINDS.mapped(count), layers: level.bodies().iter().fold(0, |all, body| all | body.layers) }
    }
}

fn filters(ui: &mut Ui, settings: &mut BodySettings, census: &Census) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (kind, count) in KINDS.into_iter().zip(census.counts).filter(|&(_, count)| count > 0) {
            let label = format!("{} {}", text::thousands(count), kind.name());
            let chip = ui.selectable_label(!settings.hidden_kinds.contains(&kind), label);
            if chip.on_hover_text("Draw and list these, or leave them out").clicked()
                && !settings.hidden_kinds.remove(&kind)
            {
                settings.hidden_kinds.insert(kind);
            }
        }
    });
    if census.layers.count_ones() > 1 {
        let tip = "Draw and list only the bodies on these layers";
        layer_chips(ui, ["Show layers", "Show layer"], tip, census.layers, &mut settings.shown_layers);
    }
}

/// A switch for each layer that is in use. `None` has them all on.
fn layer_chips(ui: &mut Ui, [label, of_one]: [&str; 2], tip: &str, in_use: u32, mask: &mut Option<u32>) {
    row(ui, label, tip, |ui| {
        let chips = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            for layer in (0..32).filter(|layer| in_use >> layer & 1 == 1) {
                let bits = mask.unwrap_or(in_use);
                let chip = ui.selectable_label(bits >> layer & 1 == 1, (layer + 1).to_string());
                ui.ctx().accesskit_node_builder(chip.id, |node| node.set_label(format!("{of_one} {}", layer + 1)));
                if chip.clicked() {
                    *mask = Some(bits ^ 1 << layer).filter(|bits| bits & in_use != in_use);
                }
            }
        };
        ui.horizontal_wrapped(chips).response
    });
}

fn list(app: &mut App, ui: &mut Ui, level: &std::sync::Arc<Level>) {
    let (state, settings) = (&mut app.panel.bodies, &app.scene.settings.bodies);
    widgets::search(ui, "Find body", &mut state.search, "a name or a shape");
    let listed = state.listed.get((Same(level.clone()), settings.clone(), state.search.clone()), || {
        let filter = NameFilter::new([&state.search]);
        let is_listed = |body: &Body| {
            body.collides && settings.shows(body) && (filter.matches(&body.name) || filter.matches(body.shape.name()))
        };
        (0..level.bodies().len()).filter(|&index| is_listed(&level.bodies()[index])).collect()
    });
    if listed.is_empty() {
        return match state.search.as_str() {
            "" => note(ui, "No body that collides is shown."),
            search => widgets::no_match(ui, "body", search),
        };
    }
    let inspected = app.scene.settings.view.triangle.and_then(|triangle| level.body_at(triangle));
    widgets::list(ui, "bodies", listed.len(), 5, &mut |ui, row| {
        let body = &level.bodies()[listed[row]];
        let (dot, _) = ui.allocate_exact_size(egui::vec2(8.0, 8.0), egui::Sense::hover());
        ui.painter().circle_filled(dot.center(), 4.0, color_of(body.kind));
        ui.weak(body.shape.name());
        let (name, last_two) = (text::printable(&body.name), words::name(&body.name));
        let is_inspected = inspected.is_some_and(|other| std::ptr::eq(other, body));
        if ui
            .selectable_label(is_inspected, last_two)
            .on_hover_text(format!("{name}\nClick to inspect and frame it"))
            .clicked()
        {
            app.select(None);
            app.scene.settings.view.triangle = Some(body.first_triangle);
            app.frame_bounds(body.bounds);
        }
    });
}

fn options(app: &mut App, ui: &mut Ui, layers_in_use: u32) {
    let (step, lowest) = (app.scene.drag_step(), app.scene.settings.up.height(app.scene.extent().min));
    let (unit, settings) = (words::unit(app.scene.settings.units), &mut app.scene.settings.bodies);
    choice(ui, "Engine", &mut settings.engine, "Whose naming rules say what collides (--engine)");
    names(ui, "Only solid", &mut settings.solid, "all", "Only these collide, with commas between names (--solid)");
    names(ui, "Ignored", &mut settings.ignore, "none", "These neither collide nor count as seen (--ignore)");
    names(ui, "As hulls", &mut settings.hull, "none", "Each of these collides as its convex hull (--hull)");
    let tip = "Only the bodies on these layers collide (--mask)";
    layer_chips(ui, ["Mask", "Collide with layer"], tip, layers_in_use, &mut settings.mask);
    ui.horizontal(|ui| {
        presence(ui, &mut settings.ground, "Endless floor", "A floor that the game keeps in code (--ground)", || {
            lowest
        });
        if let Some(height) = &mut settings.ground {
            ui.add(
                egui::DragValue::new(height)
                    .speed(step)
                    .prefix("at ")
                    .suffix(format!(" {unit}"))
                    .update_while_editing(false),
            )
            .on_hover_text("Its height");
        }
    });
}

/// The title and the rows of the inspector for the body that was clicked, unless it is just triangles that are seen.
pub fn facts(scene: &Scene) -> Option<(String, Vec<(&'static str, String)>)> {
    let level = scene.collision().level().ok()?;
    let body = level.body_at(scene.settings.view.triangle?)?;
    let layers: Vec<String> =
        (0..32).filter(|layer| body.layers >> layer & 1 == 1).map(|layer| (layer + 1).to_string()).collect();
    let rows = match (body.collides, body.seen) {
        (true, true) if !body.shape.is_faceted_by_us() && !body.one_sided && body.kind == BodyKind::Fixed => {
            return None;
        }
        (false, _) => vec![("Collides", "no; it is only seen".to_owned())],
        (true, seen) => vec![
            ("Shape", describe_shape(body, scene.settings.units)),
            ("Kind", body.kind.name().to_owned()),
            ("Layers", if layers.is_empty() { "none".to_owned() } else { layers.join(", ") }),
            ("Seen", if seen { "yes" } else { "no" }.to_owned()),
            ("Middle", words::vector(body.bounds.center())),
        ],
    };
    Some((text::printable(&body.name), rows))
}

/// With the sizes that it has in the world.
fn describe_shape(body: &Body, units: Units) -> String {
    let scale = [body.transform.x_axis, body.transform.y_axis, body.transform.z_axis].mapped(|axis| axis.length());
    let along = |axis: usize, length: f64| units.describe(length * scale[axis]);
    let radius = |[bottom, top]: [f64; 2]| {
        if bottom == top { along(0, top) } else { format!("{} to {}", along(0, bottom), along(0, top)) }
    };
    let sides = if body.one_sided { ", solid from the front only" } else { "" };
    match &*body.shape {
        BodyShape::Box { half_extents } => {
            format!("box, {}", [0, 1, 2].mapped(|axis| along(axis, 2.0 * half_extents[axis])).join(" × "))
        }
        &BodyShape::Sphere { radius } => format!("sphere of radius {}", along(0, radius)),
        &BodyShape::Capsule { radii, length } => {
            format!("capsule of radius {}, {} tall", radius(radii), along(1, length + radii[0] + radii[1]))
        }
        &BodyShape::Cylinder { radii, length } => {
            format!("cylinder of radius {}, {} tall", radius(radii), along(1, length))
        }
        BodyShape::HeightField(field) => {
            format!("height field of {} × {} points", field.columns, field.heights.len() / field.columns)
        }
        BodyShape::Mesh(mesh) => format!("mesh of {}{sides}", text::count(mesh.len(), "triangle")),
        BodyShape::Hull(_) => "convex hull".to_owned(),
        plane => if plane.is_endless() { "endless plane" } else { "plane" }.to_owned(),
    }
}
