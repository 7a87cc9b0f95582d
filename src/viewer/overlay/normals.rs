//! Centroids, face normals and the file's vertex normals.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{Canvas, Drawn, Swatch, palette};
use crate::query::Cell;
use crate::viewer::scene::Scene;
use crate::{Mesh, NormalSource, text};

fn normal_line(mesh: &Mesh, index: u32, source: NormalSource, length: f64) -> [DVec3; 2] {
    let centroid = mesh.triangle(index).centroid();
    [centroid, centroid + mesh.normal(index, source) * length]
}

fn describe(source: NormalSource) -> &'static str {
    match source {
        NormalSource::Winding => "face normal, by winding",
        NormalSource::File => "face normal, from the file",
    }
}

/// From afar, marks of full weight would merge into one blot.
fn weight(canvas: &Canvas, cell: &Cell, length: f64) -> f32 {
    let points = cell.triangles.first().map_or(0.0, |first| length / canvas.on_screen(1.0, first.centroid));
    (points as f32 / 40.0).clamp(0.6, 1.0)
}

pub fn in_cell(scene: &Scene, canvas: &mut Canvas) -> Drawn {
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

pub fn centroids(scene: &Scene, canvas: &mut Canvas) -> Drawn {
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

pub fn all(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (source, length) = (scene.settings.normals.source, scene.probing().normal_length());
    canvas.keep(&scene.mesh(), &[length, f64::from(source as u8)], move |mesh, sketch| {
        for index in 0..mesh.triangle_count() as u32 {
            sketch.hairline(normal_line(mesh, index, source, length), palette::NORMAL);
        }
    })?;
    canvas.legend(Swatch::Line(palette::NORMAL, 1.0), format!("every {}", describe(source)));
    Ok(())
}

pub fn at_vertices(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (mesh, length) = (scene.mesh(), scene.probing().normal_length());
    canvas.keep(&mesh, &[length], move |mesh, sketch| {
        let mut drawn = FxHashSet::default();
        for (index, corners) in (0..).zip(mesh.indices()) {
            for (&vertex, normal) in corners.iter().zip(mesh.vertex_normals(index)) {
                let Some(normal) = normal.filter(|normal| drawn.insert((vertex, normal.to_array().map(f32::to_bits))))
                else {
                    continue;
                };
                let root = mesh.to_world(mesh.positions()[vertex as usize]);
                sketch.hairline([root, root + normal.as_dvec3().normalize() * length], palette::VERTEX_NORMAL);
            }
        }
    })?;
    let text = if mesh.has_vertex_normals() { "vertex normal" } else { "vertex normal: the file has none" };
    canvas.legend(Swatch::Line(palette::VERTEX_NORMAL, 1.0), text);
    Ok(())
}

pub fn mismatched(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (mesh, faces) = (scene.mesh(), scene.collision().mismatched_faces()?);
    if faces.is_empty() {
        return Ok(());
    }
    canvas.keep(&faces, &[], move |faces, sketch| {
        for triangle in faces.iter().map(|&index| mesh.triangle(index)) {
            sketch.face(triangle, palette::MISMATCH.with_alpha(0.4));
            triangle.edges().into_iter().for_each(|edge| sketch.hairline(edge, palette::MISMATCH));
        }
    })?;
    canvas.legend(
        Swatch::Fill(palette::MISMATCH),
        format!("file normals against the winding: {}", text::thousands(faces.len())),
    );
    Ok(())
}
