//! A mesh as the renderer draws it.

use std::sync::Arc;

use glam::{I64Vec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Chunked, Color};
use crate::Mesh;
use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::mesh::bulk;

pub struct Surface {
    /// Its positions are the first vertices.
    pub mesh: Arc<Mesh>,
    /// Copies of the vertices that faces of different colours share, and then those of the stand-ins.
    pub copies: Vec<Vec3>,
    /// One for each vertex, or none.
    pub colors: Vec<Color>,
    pub triangles: Chunked<[u32; 3]>,
}

impl Surface {
    /// The given triangles of a mesh, each with its own colour if `color_of` is given.
    pub fn new(mesh: Arc<Mesh>, shown: impl Iterator<Item = u32>, color_of: Option<&dyn Fn(u32) -> Color>) -> Self {
        let mut surface = Self { mesh, copies: Vec::new(), colors: Vec::new(), triangles: Chunked::default() };
        let mut triangles = Chunked::from(match color_of {
            Some(color_of) => surface.paint(shown, color_of),
            None => {
                let mut numbers = Vec::with_capacity(surface.mesh.triangle_count());
                bulk::advise_huge_pages(&numbers);
                shown.for_each(|index| numbers.push(index));
                bulk::tabulate(numbers.len(), |place| surface.mesh.indices()[numbers[place] as usize])
            }
        });
        triangles.sort_into_chunks(|corners| surface.bounds_of(corners));
        Self { triangles, ..surface }
    }

    /// Adds coarser versions by vertex clustering (Rossignac and Borrel).
    pub fn with_stand_ins(mut self) -> Self {
        let mut triangles = std::mem::take(&mut self.triangles);
        triangles.is_surface = true;
        triangles.add_stand_ins(|corners| self.bounds_of(corners), |blur, chunks| self.cluster(blur, chunks));
        triangles.stand_ins_mut().for_each(|level| self.give_own_vertices(level));
        Self { triangles, ..self }
    }

    /// Copies a level's vertices to one place. Picked from all over a large mesh, each would miss the caches, and
    /// a coarse frame would cost more the larger the mesh is.
    fn give_own_vertices(&mut self, level: &mut [[u32; 3]]) {
        let mut copy_of: FxHashMap<u32, u32> = FxHashMap::default();
        for vertex in level.as_flattened_mut() {
            *vertex = *copy_of.entry(*vertex).or_insert_with(|| {
                self.copies.push(self.position(*vertex));
                self.colors.extend(self.colors.get(*vertex as usize).copied());
                (self.mesh.positions().len() + self.copies.len() - 1) as u32
            });
        }
    }

    fn position(&self, vertex: u32) -> Vec3 {
        let own = self.mesh.positions();
        own.get(vertex as usize).copied().unwrap_or_else(|| self.copies[vertex as usize - own.len()])
    }

    fn bounds_of(&self, corners: &[u32; 3]) -> Aabb {
        let [a, b, c] = corners.mapped(|vertex| self.position(vertex));
        Aabb { min: a.min(b).min(c).as_dvec3(), max: a.max(b).max(c).as_dvec3() }
    }

    /// A face takes the colour of its last corner, so only that one may need a copy.
    fn paint(&mut self, shown: impl Iterator<Item = u32>, color_of: &dyn Fn(u32) -> Color) -> Vec<[u32; 3]> {
        let unpainted = Color::default();
        self.colors = vec![unpainted; self.mesh.positions().len()];
        let mut copy_of: FxHashMap<(u32, Color), u32> = FxHashMap::default();
        let mut triangles = Vec::new();
        for index in shown {
            let (mut corners, color) = (self.mesh.indices()[index as usize], color_of(index));
            for corner in corners {
                if self.colors[corner as usize] == unpainted {
                    self.colors[corner as usize] = color;
                }
            }
            let last = corners[2];
            if self.colors[last as usize] != color {
                corners[2] = *copy_of.entry((last, color)).or_insert_with(|| {
                    self.copies.push(self.mesh.positions()[last as usize]);
                    self.colors.push(color);
                    self.colors.len() as u32 - 1
                });
            }
            triangles.push(corners);
        }
        triangles
    }

    fn cluster(&self, blur: f64, chunks: &[&[[u32; 3]]]) -> Vec<Vec<[u32; 3]>> {
        // One table for all chunks, so that neighbours agree on a vertex and no cracks open.
        let mut leader_of_cube: FxHashMap<I64Vec3, u32> = FxHashMap::default();
        let mut leader: Vec<Option<u32>> = vec![None; self.mesh.positions().len() + self.copies.len()];
        for &vertex in chunks.iter().flat_map(|chunk| chunk.as_flattened()) {
            leader[vertex as usize].get_or_insert_with(|| {
                let cube = (self.position(vertex).as_dvec3() / blur).floor().as_i64vec3();
                *leader_of_cube.entry(cube).or_insert(vertex)
            });
        }
        let cluster_chunk = |chunk: &&[[u32; 3]]| {
            let mut seen = FxHashSet::default();
            let moved = chunk.iter().map(|corners| corners.mapped(|vertex| leader[vertex as usize].unwrap_or(vertex)));
            moved.filter(|&[a, b, c]| a != b && b != c && c != a && seen.insert([a, b, c])).collect()
        };
        bulk::map(chunks, cluster_chunk)
    }
}
