//! The Grid section: the cell size, the tree, and the plots for tuning.

use egui::{Color32, Ui};
use egui_plot::{AxisHints, Bar, BarChart, Line, Plot, VLine};

use super::widgets::{fold, layers, result, slider, slider_or, switch};
use crate::arrays::Mapped;
use crate::spatial::SizeEstimate;
use crate::text;
use crate::viewer::app::App;
use crate::viewer::overlay::palette;
use crate::viewer::scene::{Scene, words};
use crate::viewer::settings::Layer;

pub fn show(app: &mut App, ui: &mut Ui) {
    let scene = &mut app.scene;
    layers(ui, scene, &[(Layer::Cell, "Probe's cells"), (Layer::Facing, "Triangles facing it")]);
    layers(ui, scene, &[(Layer::Cells, "All cells"), (Layer::Tree, "Tree of boxes")]);
    let size = scene.extent().diagonal();
    let built = scene.collision().grid().map_or(size / 30.0, |grid| grid.cell_size());
    let (unit, settings) = (words::unit(scene.settings.units), &mut scene.settings.grid);
    slider_or(
        ui,
        ("Cell size", unit),
        &mut settings.cell_size,
        built,
        size * 5e-4..=size,
        "The length of a cell's side",
    );
    ui.horizontal(|ui| {
        let mut auto = scene.settings.grid.cell_size.is_none();
        if switch(ui, &mut auto, "Automatic size", "Choose a size that suits the mesh") {
            scene.settings.grid.cell_size = (!auto).then_some(built);
        }
        if switch(
            ui,
            &mut scene.settings.grid.color_by_count,
            "Colour by triangles",
            "Colour the cells by how many triangles they list",
        ) {
            scene.settings.layers.insert(Layer::Cells, true);
        }
    });
    if let Some(collider) = scene.shows(Layer::Tree).then(|| scene.collision().collider().ok()).flatten() {
        slider(
            ui,
            "Tree depth",
            &mut scene.settings.grid.tree_depth,
            0..=collider.tree().depth() as u32,
            "0 is the box round the whole mesh",
        );
    }
    fold(ui, "What cell sizes cost", false, |ui| {
        histogram(ui, scene);
        costs(ui, scene);
    });
}

fn still_plot<'a>(id: &str, x: AxisHints<'a>, y: AxisHints<'a>) -> Plot<'a> {
    Plot::new(id)
        .custom_x_axes(vec![x.label_spacing(22.0..=30.0)])
        .custom_y_axes(vec![y.label_spacing(9.0..=14.0).min_thickness(34.0)])
        .height(124.0)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false)
        .grid_spacing(8.0..=400.0)
}

fn megabytes(bytes: f64) -> String {
    format!("{} MB", text::significant(bytes / 1e6, 2))
}

fn histogram(ui: &mut Ui, scene: &Scene) {
    let (Ok(grid), Ok(bars)) = (scene.collision().grid(), scene.collision().grid_histogram()) else { return };
    let stats = grid.stats();
    let [references, most] = [stats.references, stats.max_per_cell].mapped(text::thousands);
    result(ui, format!("{references} references in {}; at most {most} in a cell", megabytes(stats.bytes as f64)));
    let bar = |bar: &crate::spatial::HistogramBar| {
        let name = format!("{} with {} to {} triangles", text::count(bar.cells, "cell"), bar.least, bar.most);
        Bar::new((bar.least + bar.most) as f64 / 2.0, bar.cells as f64)
            .width((bar.most - bar.least + 1) as f64 * 0.9)
            .name(name)
    };
    let chart = BarChart::new("", bars.iter().map(bar).collect())
        .color(palette::CELLS)
        .element_formatter(Box::new(|bar, _| bar.name.clone()));
    let (x, y) = (AxisHints::new_x().label("triangles in the cell"), AxisHints::new_y().label("cells"));
    still_plot("histogram", x, y).show(ui, |plot| plot.bar_chart(chart));
}

/// Both axes are logarithmic. The two curves share one, in megabytes and in tests.
fn costs(ui: &mut Ui, scene: &mut Scene) {
    let (Ok(grid), Ok(estimates)) = (scene.collision().grid(), scene.collision().grid_estimates()) else { return };
    let curve = |name: &str, color: Color32, value: fn(&SizeEstimate) -> f64| {
        let points = estimates.iter().map(|it| [it.cell_size.log10(), value(it).max(1e-3).log10()]);
        Line::new(name, points.collect::<Vec<_>>()).color(color).width(1.5).allow_hover(false)
    };
    let units = scene.settings.units;
    let [x, y] =
        [AxisHints::new_x().label(format!("cell size, {}", words::unit(units))), AxisHints::new_y().label("MB; tests")]
            .mapped(|axis| axis.formatter(|mark, _| text::significant(10_f64.powf(mark.value), 2)));
    let shown = still_plot("costs", x, y).show(ui, |plot| {
        plot.line(curve("memory", palette::CELLS.into(), |estimate| estimate.bytes / 1e6));
        plot.line(curve("tested", palette::PROBE.into(), |estimate| estimate.tested));
        plot.vline(VLine::new("now", grid.cell_size().log10()).color(palette::CELL).allow_hover(false));
        plot.pointer_coordinate().filter(|_| plot.response().hovered())
    });
    ui.ctx().accesskit_node_builder(shown.response.id, |node| node.set_label("Cost by cell size"));

    let wanted = shown.inner.map_or(grid.cell_size().log10(), |pointer| pointer.x);
    let off = |estimate: &&SizeEstimate| (estimate.cell_size.log10() - wanted).abs();
    let Some(nearest) = estimates.iter().min_by(|a, b| off(a).total_cmp(&off(b))) else { return };
    ui.horizontal_wrapped(|ui| {
        ui.weak(format!("At {}: about", units.describe(nearest.cell_size)));
        ui.colored_label(palette::CELLS, megabytes(nearest.bytes));
        ui.colored_label(palette::PROBE, format!("{} tests a query", text::significant(nearest.tested, 2)));
    });
    if shown.response.on_hover_text("Click to use this cell size").clicked() {
        scene.settings.grid.cell_size = Some(nearest.cell_size);
    }
}
