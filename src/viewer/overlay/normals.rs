//! Centroids, face normals and the file's vertex normals.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{Canvas, Drawn, Swatch, palette};
use crate::arrays::Mapped;
use crate::viewer::scene::Scene;
use crate::{Mesh, NormalSource, text};

fn normal_line(mesh: &Mesh, index: u32, source: NormalSource, length: f64) -> [DVec3; 2] {
    let centroid = mesh.triangle(index).centroid();
    [centroid, centroid + mesh.normal(index, source) * length]
}

pub(super) fn describe(source: NormalSource) -> &'static str {
    match source {
        NormalSource::Winding => "face normal, by winding",
        NormalSource::File => "face normal, from the file",
    }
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
                let Some(normal) =
                    normal.filter(|normal| drawn.insert((vertex, normal.to_array().mapped(f32::to_bits))))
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
