//! The grid's cells, and the tree.

use super::{Canvas, Drawn, Swatch, field, palette, steering};
use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::text;
use crate::viewer::draw::Color;
use crate::viewer::scene::Scene;

/// More than this would take gigabytes to draw, and look like paint.
const MOST_CELLS: usize = 8_000_000;
/// Up to this many pieces of triangles are painted by their cell's count. Past that, each cell gets one tile.
const MOST_PAINTED: usize = 400_000;

pub fn all_cells(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (grid, by_count) = (scene.collision().grid()?, scene.settings.grid.color_by_count);
    let stats = grid.stats();
    if stats.cells > MOST_CELLS {
        let [cells, most] = [stats.cells, MOST_CELLS].mapped(text::thousands);
        scene.workshop.report(&format!("{cells} cells are too many to draw, past {most}; choose a larger cell size"));
        return Ok(());
    }
    // Where cells are many, their lines are close together, and at full strength would hide the mesh.
    let alpha = (0.75 - (stats.cells as f64).log10() * 0.1).clamp(0.25, 0.7);
    let (mesh, is_classic, culls) =
        (scene.collision().mesh()?, scene.settings.is_classic(), scene.settings.view.cull_back_faces);
    let up = scene.settings.up;
    canvas.keep(&grid, &[by_count, is_classic, culls].mapped(f64::from), move |grid, sketch| {
        sketch.cull_back_faces = culls;
        for (cell, triangles) in grid.cells() {
            let (bounds, heat) =
                (grid.cell_bounds(cell), (triangles.len() as f64).ln() / (stats.max_per_cell.max(2) as f64).ln());
            let hue = Color::ramp(palette::HEAT, heat);
            match (by_count, is_classic) {
                (false, _) => sketch.wire_box(bounds, palette::CELLS.with_alpha(alpha)),
                (true, true) => sketch.wire_box(bounds, hue.with_alpha(alpha + heat * (1.0 - alpha))),
                (true, false) if stats.references <= MOST_PAINTED => {
                    // A face between two cells belongs to the upper one.
                    let own = Aabb { max: bounds.max - grid.cell_size() * 1e-9, ..bounds };
                    for &index in triangles {
                        sketch.polygon(&field::clipped(mesh.triangle(index), own), hue.with_alpha(0.7));
                    }
                }
                (true, false) => {
                    let lid = bounds.center() + up.vector() * grid.cell_size() / 2.0;
                    sketch.tile(lid, steering::square(up, grid.cell_size()), hue.with_alpha(0.7));
                }
            }
        }
    })?;
    let size = if is_classic {
        format!("size {}", text::significant(stats.cell_size, 4))
    } else {
        scene.settings.units.describe(stats.cell_size)
    };
    let cells = format!("{} of {size}", text::count(stats.cells, "cell"));
    if by_count {
        let ends = ["1".to_owned(), text::thousands(stats.max_per_cell)];
        canvas.legend(Swatch::Scale { stops: palette::HEAT, ends }, format!("triangles in each of {cells}"));
    } else {
        canvas.legend(Swatch::Line(palette::CELLS, 1.0), cells);
    }
    Ok(())
}

pub fn tree(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let collider = scene.collision().collider()?;
    let depth = (scene.settings.grid.tree_depth as usize).min(collider.tree().depth());
    canvas.keep(&collider, &[depth as f64], move |collider, sketch| {
        for bounds in collider.tree().boxes_at(collider.mesh(), depth) {
            sketch.wire_box(bounds, palette::TREE);
        }
    })?;
    canvas
        .legend(Swatch::Line(palette::TREE, 1.0), format!("the tree at depth {depth} of {}", collider.tree().depth()));
    Ok(())
}
