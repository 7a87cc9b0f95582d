//! The grid's cells, the triangles that face the probe, and the tree.

use super::{Canvas, Drawn, Swatch, palette};
use crate::text;
use crate::viewer::scene::Scene;

/// More than this would take gigabytes to draw, and look like paint.
const MOST_CELLS: usize = 8_000_000;

pub fn all_cells(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (grid, by_count) = (scene.collision().grid()?, scene.settings.grid.color_by_count);
    let stats = grid.stats();
    if stats.cells > MOST_CELLS {
        let [cells, most] = [stats.cells, MOST_CELLS].map(text::thousands);
        scene.workshop.report(&format!("{cells} cells are too many to draw, past {most}; choose a larger cell size"));
        return Ok(());
    }
    // Where cells are many, their lines are close together, and at full strength would hide the mesh.
    let alpha = (0.75 - (stats.cells as f64).log10() * 0.1).clamp(0.25, 0.7);
    canvas.keep(&grid, &[f64::from(by_count)], move |grid, sketch| {
        for (cell, triangles) in grid.cells() {
            let heat = (triangles.len() as f64).ln() / (stats.max_per_cell.max(2) as f64).ln();
            let color = if by_count {
                crate::viewer::draw::Color::ramp(palette::HEAT, heat).with_alpha(alpha + heat * (1.0 - alpha))
            } else {
                palette::CELLS.with_alpha(alpha)
            };
            sketch.wire_box(grid.cell_bounds(cell), color);
        }
    })?;
    let cells = format!("{} of size {}", text::count(stats.cells, "cell"), text::significant(stats.cell_size, 4));
    if by_count {
        let ends = ["1".to_owned(), text::thousands(stats.max_per_cell)];
        canvas.legend(Swatch::Scale { stops: palette::HEAT, ends }, format!("triangles in each of {cells}"));
    } else {
        canvas.legend(Swatch::Line(palette::CELLS, 1.0), cells);
    }
    Ok(())
}

pub fn probe_cell(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let cell = scene.probing().cell()?;
    if !cell.triangles.is_empty() {
        canvas.live.outlined_box(scene.collision().grid()?.cell_bounds(cell.cell), 2.0, palette::CELL);
        let text = format!("the probe's cell {:?}: {}", cell.cell, text::count(cell.triangles.len(), "triangle"));
        canvas.legend(Swatch::Line(palette::CELL, 2.0), text);
    }
    Ok(())
}

pub fn facing(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (cell, mesh) = (scene.probing().cell()?, scene.collision().mesh()?);
    let facing = || cell.triangles.iter().filter(|triangle| triangle.facing);
    for triangle in facing().take(super::MOST_LIVE) {
        canvas.live.outlined_face(mesh.triangle(triangle.index), 0.33, 1.3, palette::FACING);
    }
    if !cell.triangles.is_empty() {
        let (kept, skipped) = (facing().count(), cell.triangles.len() - facing().count());
        canvas.legend(
            Swatch::Fill(palette::FACING),
            format!("facing the probe: {} kept, {} skipped", text::thousands(kept), text::thousands(skipped)),
        );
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
