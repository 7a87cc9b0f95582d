//! The probe's cells, and their triangles with their centroids and normals.

use glam::DVec3;

use super::{Canvas, Drawn, MOST_LIVE, Swatch, field, normals, palette};
use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::text;
use crate::viewer::scene::{Nearby, Scene};

/// A triangle that is this many cells long is filled in full only within them, or it would flood the view.
const HUGE: f64 = 3.0;
/// In points: how long normals are at least when the user has chosen no length and they are few, and their heads.
const SHORTEST: f64 = 24.0;
const HEAD: f64 = 10.0;
const FEW: usize = 16;

pub fn cells(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (near, grid) = (scene.probing().nearby()?, scene.collision().grid()?);
    for &other in &near.others {
        canvas.live.outlined_box(other, 1.2, palette::NEAR_CELL);
    }
    canvas.live.outlined_box(grid.cell_bounds(near.own.cell), 2.0, palette::CELL);
    let own = match near.own.triangles.len() {
        0 => "empty".to_owned(),
        count => text::count(count, "triangle"),
    };
    let others =
        if near.others.is_empty() { String::new() } else { format!("; {} more that it reaches", near.others.len()) };
    canvas.legend(Swatch::Line(palette::CELL, 2.0), format!("the probe's cell: {own}{others}"));
    Ok(())
}

pub fn facing(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (near, mesh, grid) = (scene.probing().nearby()?, scene.collision().mesh()?, scene.collision().grid()?);
    let cells = near.others.iter().copied().fold(grid.cell_bounds(near.own.cell), Aabb::union);
    let (kept, skipped): (Vec<_>, Vec<_>) = near.triangles.iter().partition(|triangle| triangle.facing);
    for face in skipped.iter().take(MOST_LIVE).map(|triangle| mesh.triangle(triangle.index)) {
        canvas.live.outlined_face(face, 0.05, 1.0, palette::SKIPPED.with_alpha(0.5));
    }
    for face in kept.iter().take(MOST_LIVE).map(|triangle| mesh.triangle(triangle.index)) {
        if face.longest_edge() > HUGE * grid.cell_size() {
            canvas.live.polygon(&field::clipped(face, cells), palette::FACING.with_alpha(0.3));
            canvas.live.outlined_face(face, 0.09, 1.3, palette::FACING.with_alpha(0.8));
        } else {
            canvas.live.outlined_face(face, 0.3, 1.3, palette::FACING);
        }
    }
    if !near.triangles.is_empty() {
        let [kept, skipped] = [kept.len(), skipped.len()].mapped(text::thousands);
        let faint = if skipped == "0" { String::new() } else { format!("; {skipped} skipped, drawn faint") };
        canvas.legend(Swatch::Fill(palette::FACING), format!("facing the probe: {kept} kept{faint}"));
    }
    Ok(())
}

/// The length of the normals, and the weight of the marks, which from afar would merge into one blot.
fn length_and_weight(scene: &Scene, canvas: &Canvas, near: &Nearby) -> (f64, f32) {
    let point = canvas.on_screen(1.0, scene.probing().probe().map_or(DVec3::ZERO, |probe| probe.center));
    let may_grow = scene.settings.normals.length.is_none() && near.triangles.len() <= FEW;
    let length = scene.probing().near_normal_length().max(if may_grow { SHORTEST * point } else { 0.0 });
    (length, ((length / point) as f32 / 36.0).clamp(0.55, 1.0))
}

pub fn normals(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let near = scene.probing().nearby()?;
    let (length, weight) = length_and_weight(scene, canvas, &near);
    for triangle in near.triangles.iter().take(MOST_LIVE) {
        let (color, width, length) = match triangle.facing {
            true => (palette::NORMAL, 2.2 * weight, length),
            false => (palette::SKIPPED.with_alpha(0.75), 1.2 * weight, length * 0.7),
        };
        let tip = triangle.centroid + triangle.normal * length;
        // The head lies across the view, so that it reads from every side.
        let head = canvas.on_screen(HEAD, tip).min(length * 0.35);
        let side = triangle.normal.cross(canvas.view.camera.forward()).normalize_or(canvas.view.camera.right());
        let barbs = [side, -side].mapped(|side| tip + (side * 0.45 - triangle.normal) * head);
        canvas.live.line([triangle.centroid, tip], width, color);
        canvas.live.path([barbs[0], tip, barbs[1]], width, color);
    }
    if !near.triangles.is_empty() {
        canvas.legend(Swatch::Line(palette::NORMAL, 2.0), normals::describe(scene.settings.normals.source));
    }
    Ok(())
}

pub fn centroids(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let near = scene.probing().nearby()?;
    let (_, weight) = length_and_weight(scene, canvas, &near);
    for triangle in near.triangles.iter().take(MOST_LIVE) {
        if triangle.facing {
            canvas.live.dot(triangle.centroid, 6.5 * weight * weight, palette::NORMAL);
            canvas.live.dot(triangle.centroid, 3.0 * weight * weight, palette::WHITE);
        } else {
            canvas.live.dot(triangle.centroid, 4.0 * weight, palette::SKIPPED);
        }
    }
    // The normals' own row says enough of the dots that they start from.
    if !near.triangles.is_empty() && !scene.shows(crate::viewer::settings::Layer::Normals) {
        canvas.legend(Swatch::Dot(palette::NORMAL), "centroid");
    }
    Ok(())
}
