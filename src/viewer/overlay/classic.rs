//! The layers that the classic look draws otherwise, so that pictures of version 1 can still be compared.
//!
//! Nothing here may change. Smaller differences are decided where the layer is drawn.

use super::normals::describe;
use super::{Canvas, Drawn, Painter, Swatch, palette};
use crate::query::{Cell, Outcome};
use crate::text;
use crate::viewer::scene::Scene;
use crate::viewer::settings::Layer;

pub fn painter(scene: &Scene, layer: Layer) -> Option<Painter> {
    match layer {
        _ if !scene.settings.is_classic() => None,
        Layer::Cell => Some(probe_cell),
        Layer::Facing => Some(facing),
        Layer::Normals => Some(normals),
        Layer::Centroids => Some(centroids),
        _ => None,
    }
}

fn probe_cell(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let cell = scene.probing().cell()?;
    if !cell.triangles.is_empty() {
        canvas.live.outlined_box(scene.collision().grid()?.cell_bounds(cell.cell), 2.0, palette::CELL);
        let text = format!("the probe's cell {:?}: {}", cell.cell, text::count(cell.triangles.len(), "triangle"));
        canvas.legend(Swatch::Line(palette::CELL, 2.0), text);
    }
    Ok(())
}

fn facing(scene: &Scene, canvas: &mut Canvas) -> Drawn {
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

/// From afar, marks of full weight would merge into one blot.
fn weight(canvas: &Canvas, cell: &Cell, length: f64) -> f32 {
    let points = cell.triangles.first().map_or(0.0, |first| length / canvas.on_screen(1.0, first.centroid));
    (points as f32 / 40.0).clamp(0.6, 1.0)
}

fn normals(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (cell, source, length) =
        (scene.probing().cell()?, scene.settings.normals.source, scene.probing().normal_length());
    let weight = weight(canvas, &cell, length);
    for triangle in cell.triangles.iter().take(super::MOST_LIVE) {
        canvas.live.line(
            [triangle.centroid, triangle.centroid + triangle.normal * length],
            2.0 * weight,
            palette::NORMAL,
        );
    }
    if !cell.triangles.is_empty() {
        canvas.legend(Swatch::Line(palette::NORMAL, 2.0), describe(source));
    }
    Ok(())
}

fn centroids(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let cell = scene.probing().cell()?;
    let weight = weight(canvas, &cell, scene.probing().normal_length());
    for triangle in cell.triangles.iter().take(super::MOST_LIVE) {
        canvas.live.dot(triangle.centroid, 6.5 * weight * weight, palette::NORMAL);
        canvas.live.dot(triangle.centroid, 3.0 * weight * weight, palette::WHITE);
    }
    if !cell.triangles.is_empty() {
        canvas.legend(Swatch::Dot(palette::NORMAL), "centroid");
    }
    Ok(())
}

pub fn query_legend(canvas: &mut Canvas, outcome: &Outcome) {
    let result = Swatch::Line(palette::RESULT, 2.5);
    let mut first_hit = |t: f64| {
        canvas.legend(Swatch::Fill(palette::HIT), format!("first hit, at t = {}", text::significant(t, 4)));
        canvas.legend(Swatch::Line(palette::WHITE, 2.0), "its normal");
        canvas.legend(Swatch::Line(palette::RESULT, 2.5), "the rest of the move, reflected");
    };
    match outcome {
        Outcome::Cell(_) | Outcome::Contact(_) | Outcome::Closest(None) => {}
        Outcome::Ray { hit: Some(hit) } => first_hit(hit.t),
        Outcome::Sweep { hit: Some(hit) } => first_hit(hit.t),
        Outcome::Closest(Some(closest)) => {
            let words = format!("to the closest point: {}", text::number(closest.distance));
            canvas.legend(Swatch::Line(palette::RESULT, 2.0), words);
        }
        _ if outcome.triangles().is_empty() => canvas.legend(result, "the move hits nothing"),
        _ => {
            canvas.legend(result, "the move, sliding along what it hits");
            canvas.legend(Swatch::Fill(palette::HIT), "hit on the move");
        }
    }
}
