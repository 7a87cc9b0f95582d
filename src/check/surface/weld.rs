//! Joining the corners that lie in one place.

use glam::Vec3;

use super::chunks::{in_chunks, runs_from};
use super::{Face, TOUCH, WRITTEN};
use crate::arrays::Mapped;
use crate::disjoint_sets::DisjointSets;
use crate::geometry::{Triangle, rounding};
use crate::mesh::bulk;
use crate::{Cancelled, Mesh, Progress, Units};

pub(super) struct Welded {
    /// About the mesh's origin, in the order of their coordinates.
    pub vertices: Vec<Vec3>,
    /// Sorted, as is `degenerate`.
    pub faces: Vec<Face>,
    pub degenerate: Vec<Face>,
}

pub(super) fn weld(mesh: &Mesh, units: Units, progress: &Progress) -> Result<Welded, Cancelled> {
    progress.begin("Joining vertices", 4)?;
    let (vertices, vertex_of) = distinct_positions(mesh);
    progress.advance(1)?;

    let touch = units.metres(TOUCH) as f32;
    let shortest_edge = |triangle: usize| shortest_edge(&mesh.local_triangle(triangle as u32), units);
    let is_odd = |&triangle: &usize| shortest_edge(triangle).is_none_or(|length| length / 4.0 < touch);
    let odd = in_chunks(mesh.triangle_count(), &|range| Vec::from_iter(range.filter(is_odd)));
    // A vertex moves less than a quarter of its shortest edge, so that fine detail is never welded away.
    let (mut leeway, mut is_flat) = (vec![touch; vertices.len()], vec![false; mesh.triangle_count()]);
    for triangle in odd.into_iter().flatten() {
        let Some(shortest) = shortest_edge(triangle) else {
            is_flat[triangle] = true;
            continue;
        };
        for corner in mesh.indices()[triangle] {
            let leeway = &mut leeway[vertex_of[corner as usize] as usize];
            *leeway = leeway.min(shortest / 4.0);
        }
    }
    progress.advance(1)?;
    let joined = join_near(&vertices, &leeway, units.metres(TOUCH));
    progress.advance(1)?;

    let face = |triangle: usize| {
        let [a, b, c] = mesh.indices()[triangle].mapped(|corner| joined[vertex_of[corner as usize] as usize]);
        Face { corners: [a, b, c].min([b, c, a]).min([c, a, b]), triangle: triangle as u32 }
    };
    let mut faces = bulk::tabulate(mesh.triangle_count(), face);
    let has_area =
        |&Face { corners: [a, b, c], triangle }: &Face| !is_flat[triangle as usize] && a != b && b != c && c != a;
    let with_area = bulk::partition_on_all_cores(&mut faces, has_area);
    let mut degenerate = faces.split_off(with_area);
    bulk::sort(&mut faces);
    bulk::sort(&mut degenerate);
    Ok(Welded { vertices, faces, degenerate })
}

/// The length of the shortest edge, or nothing for a triangle with no area.
fn shortest_edge(triangle: &Triangle, units: Units) -> Option<f32> {
    // A triangle that is tiny but well shaped has an area, however it was rounded.
    const FLATTEST: f64 = 0.01;
    let longest = triangle.longest_edge();
    let no_height = rounding::between(triangle.0).max(units.metres(WRITTEN)).min(FLATTEST * longest);
    let shortest = triangle.edges().iter().map(|[a, b]| a.distance_squared(*b)).fold(f64::INFINITY, f64::min);
    (triangle.scaled_normal().length() > no_height * longest).then(|| shortest.sqrt() as f32)
}

/// The different positions that triangles use, sorted, and where each of the mesh's own is among them.
fn distinct_positions(mesh: &Mesh) -> (Vec<Vec3>, Vec<u32>) {
    let (positions, corners) = (mesh.positions(), mesh.indices().as_flattened());
    let is_used = bulk::scatter(positions.len(), 0, corners.len(), |nth| (corners[nth], 1));
    // No finite position has this for a key, so the unused ones sort to the end.
    const UNUSED: u128 = u128::MAX;
    let mut keys = bulk::tabulate(positions.len(), |index| match is_used[index] {
        0 => UNUSED,
        _ => positions[index].to_array().iter().fold(0, |key, &x| key << 32 | ordered(x)) << 32 | index as u128,
    });
    drop(is_used);
    bulk::sort(&mut keys);
    let keys = &keys[..keys.partition_point(|&key| key != UNUSED)];
    let firsts = bulk::gather(keys.len(), |at| (at == 0 || keys[at - 1] >> 32 != keys[at] >> 32).then_some(at as u32));
    let vertices = bulk::tabulate(firsts.len(), |vertex| positions[keys[firsts[vertex] as usize] as u32 as usize]);
    let vertex_at = bulk::joined(in_chunks(keys.len(), &|range| {
        let mut next = firsts.partition_point(|&first| (first as usize) < range.start);
        Vec::from_iter(range.map(|at| {
            next += usize::from(firsts.get(next) == Some(&(at as u32)));
            next as u32 - 1
        }))
    }));
    (vertices, bulk::scatter(positions.len(), 0, keys.len(), |at| (keys[at] as u32, vertex_at[at])))
}

/// Bits that sort as the number does. Adding zero turns -0 into 0.
fn ordered(value: f32) -> u128 {
    let bits = (value + 0.0).to_bits();
    u128::from(if bits >> 31 == 1 { !bits } else { bits | 1 << 31 })
}

/// For each vertex, the lowest one that it is joined to.
///
/// Of four grids shifted along the diagonal by quarter cells, two points less than a quarter cell apart
/// are parted by at most three, one for each axis. So four sorts find every near pair.
fn join_near(vertices: &[Vec3], leeway: &[f32], touch: f64) -> Vec<u32> {
    // Bounds the work in a mesh so small that thousands of vertices share a cell.
    const MOST_COMPARED: usize = 32;
    let mut sets = DisjointSets::new(vertices.len());
    let mut keys: Vec<u64> = bulk::zeroed(vertices.len());
    for shift in [0.125, 0.375, 0.625, 0.875] {
        let keyed = |index: usize| {
            let cell = (vertices[index].as_dvec3() / (4.0 * touch) + shift).floor().to_array();
            xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&cell)) << 32 | index as u64
        };
        bulk::fill(&mut keys, keyed);
        bulk::sort(&mut keys);
        let near = in_chunks(keys.len(), &|range| {
            let mut near = Vec::new();
            for cell in runs_from(&keys, range, |a, b| a >> 32 == b >> 32) {
                for (place, &first) in cell.iter().enumerate() {
                    for &second in cell[place + 1..].iter().take(MOST_COMPARED) {
                        let [a, b] = [first, second].mapped(|key| key as u32 as usize);
                        if vertices[a].distance(vertices[b]) <= leeway[a].min(leeway[b]) {
                            near.push([a as u32, b as u32]);
                        }
                    }
                }
            }
            near
        });
        near.into_iter().flatten().for_each(|[a, b]| sets.join(a, b));
    }
    (0..vertices.len() as u32).map(|vertex| sets.find(vertex)).collect()
}
