//! One primitive as a [`Surface`]: its triangles, and the attributes of the vertices that they use.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{DVec3, Vec3};
use gltf_json::accessor::Type;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::{Invalid, Valid};

use super::accessor::Accessor;
use super::document::{Document, size};
use super::draco::Draco;
use super::{Buffers, GltfError, MAX_WEIGHTS_PER_VERTEX, entry};
use crate::character::{Influence, Lists, Morph, Surface};
use crate::mesh::bulk::{self, SPAN};
use crate::sorting::Order;

/// How many triangles the JSON says that a primitive has. Points and lines have none.
pub(super) fn declared_triangles(document: &Document, primitive: &Primitive) -> Result<usize, GltfError> {
    let Some(positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(0) };
    let corners = size(entry(&document.accessors, "accessor", primitive.indices.unwrap_or(*positions).value())?.count);
    match primitive.mode {
        Valid(Mode::Triangles) => Ok(corners / 3),
        Valid(Mode::TriangleStrip | Mode::TriangleFan) => Ok(corners.saturating_sub(2)),
        Valid(_) => Ok(0),
        Invalid => Err(GltfError::damaged("a primitive", "its mode is not one of glTF's")),
    }
}

/// What was wrong but could be worked round, over all primitives.
#[derive(Clone, Copy, Default)]
pub(super) struct Blemishes {
    pub unweighted_vertices: usize,
    pub spare_indices: usize,
}

impl Blemishes {
    pub fn plus(self, other: Self) -> Self {
        Self {
            unweighted_vertices: self.unweighted_vertices + other.unweighted_vertices,
            spare_indices: self.spare_indices + other.spare_indices,
        }
    }
}

struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    primitive: &'a Primitive,
    draco: Option<Draco>,
}

/// The vertices that triangles use, ascending, out of all that the primitive has.
struct Used {
    vertices: Vec<u32>,
    of: usize,
}

pub(super) fn read<'a>(
    buffers: &'a Buffers<'a>,
    primitive: &'a Primitive,
    blemishes: &mut Blemishes,
) -> Result<Surface, GltfError> {
    let declared = declared_triangles(buffers.document, primitive)?;
    let reader = Reader { buffers, primitive, draco: Draco::decode(buffers, primitive, declared)? };
    let Some(positions) = reader.attribute(Semantic::Positions, Type::Vec3, 0)? else { return Ok(Surface::default()) };
    let mut triangles = reader.triangles(positions.count, blemishes)?;
    let stray = |corners: &[u32]| corners.iter().copied().find(|&vertex| vertex as usize >= positions.count);
    if let Some(vertex) = bulk::map(triangles.as_flattened().chunks(4 * SPAN), stray).into_iter().flatten().next() {
        return Err(
            positions.damaged(format!("a triangle uses position {vertex}, but it has only {}", positions.count))
        );
    }
    let used = Used { vertices: renumber(triangles.as_flattened_mut(), positions.count), of: positions.count };
    let normals = reader.attribute(Semantic::Normals, Type::Vec3, used.of)?;
    let material = primitive.material.map(|material| material.value());
    Ok(Surface {
        positions: reader.vectors(&positions, &used)?,
        normals: normals.map(|normals| reader.vectors(&normals, &used)).transpose()?.unwrap_or_default(),
        triangles,
        influences: reader.influences(&used, blemishes)?,
        morphs: reader.morphs(&used)?,
        material: material.filter(|&index| index < buffers.document.materials.len()).map(|index| index as u32),
    })
}

impl Reader<'_> {
    fn attribute(&self, semantic: Semantic, kind: Type, vertices: usize) -> Result<Option<Accessor<'_>>, GltfError> {
        let name = semantic.to_string();
        let Some(index) = self.primitive.attributes.get(&Valid(semantic)).map(|index| index.value()) else {
            return Ok(None);
        };
        let decoded = self.draco.as_ref().map(|draco| draco.attribute(self.buffers, &name, index, kind)).transpose()?;
        let accessor = decoded.flatten().map_or_else(|| Accessor::open(self.buffers, index, kind), Ok)?;
        accessor.at_least(vertices).map(Some)
    }

    fn triangles(&self, vertices: usize, blemishes: &mut Blemishes) -> Result<Vec<[u32; 3]>, GltfError> {
        if let Some(draco) = &self.draco {
            return Ok(draco.triangles());
        }
        let corners = match self.primitive.indices {
            Some(indices) => Accessor::open(self.buffers, indices.value(), Type::Scalar)?.indices(self.buffers)?,
            None => self.buffers.allow(vertices).map(|()| bulk::tabulate(vertices, |vertex| vertex as u32))?,
        };
        let in_turn = corners.array_windows().copied();
        Ok(match self.primitive.mode {
            Valid(Mode::TriangleStrip) => in_turn
                .enumerate()
                .map(|(index, [a, b, c])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] })
                .collect(),
            Valid(Mode::TriangleFan) => in_turn.map(|[_, b, c]| [b, c, corners[0]]).collect(),
            _ => {
                let (triangles, spare) = corners.as_chunks();
                blemishes.spare_indices += spare.len();
                bulk::tabulate(triangles.len(), |index| triangles[index])
            }
        })
    }

    fn vectors(&self, accessor: &Accessor, used: &Used) -> Result<Vec<Vec3>, GltfError> {
        self.buffers.allow(3 * used.vertices.len())?;
        Ok(bulk::tabulate(used.vertices.len(), |index| {
            DVec3::from(accessor.get(used.vertices[index] as usize)).as_vec3()
        }))
    }

    fn influences(&self, used: &Used, blemishes: &mut Blemishes) -> Result<Lists<Influence>, GltfError> {
        let mut sets = Vec::new();
        while let Some(joints) = self.attribute(Semantic::Joints(sets.len() as u32), Type::Vec4, used.of)? {
            let weights = self.attribute(Semantic::Weights(sets.len() as u32), Type::Vec4, used.of)?;
            let weights = weights.ok_or_else(|| joints.damaged("these joints have no weights"))?;
            self.buffers.allow(8 * used.vertices.len())?;
            sets.push((joints, weights));
            GltfError::within(4 * sets.len(), MAX_WEIGHTS_PER_VERTEX, "weights for a vertex")?;
        }
        let mut lists = Lists::default();
        let Some((first_joints, _)) = sets.first() else { return Ok(lists) };
        let mut list: Vec<Influence> = Vec::new();
        for vertex in used.vertices.iter().map(|&vertex| vertex as usize) {
            let pairs = sets
                .iter()
                .flat_map(|(joints, weights)| joints.get::<4>(vertex).into_iter().zip(weights.get::<4>(vertex)));
            for (slot, weight) in pairs.filter(|(_, weight)| weight.is_finite() && *weight > 0.0) {
                match list.iter_mut().find(|earlier| earlier.slot == slot as usize) {
                    Some(earlier) => earlier.weight += weight,
                    None => list.push(Influence { slot: slot as usize, weight }),
                }
            }
            if list.is_empty() {
                blemishes.unweighted_vertices += 1;
                list.push(Influence { slot: first_joints.get::<4>(vertex)[0] as usize, weight: 1.0 });
            }
            list.order_by(|a, b| b.weight.total_cmp(&a.weight));
            let total: f64 = list.iter().map(|influence| influence.weight).sum();
            lists.push(list.drain(..).map(|influence| Influence { weight: influence.weight / total, ..influence }));
        }
        Ok(lists)
    }

    fn morphs(&self, used: &Used) -> Result<Lists<Morph>, GltfError> {
        let open = |index: gltf_json::Index<gltf_json::Accessor>| {
            self.buffers.allow(used.vertices.len())?;
            Accessor::open(self.buffers, index.value(), Type::Vec3)?.at_least(used.of)
        };
        let mut targets = Vec::new();
        for target in self.primitive.targets.iter().flatten() {
            targets.push([target.positions.map(open).transpose()?, target.normals.map(open).transpose()?]);
        }
        let mut lists = Lists::default();
        for &vertex in used.vertices.iter().filter(|_| !targets.is_empty()) {
            let offset = |accessor: &Option<Accessor>| {
                accessor.as_ref().map_or(Vec3::ZERO, |accessor| DVec3::from(accessor.get(vertex as usize)).as_vec3())
            };
            let morphs =
                (0..).zip(&targets).map(|(target, [p, n])| Morph { target, position: offset(p), normal: offset(n) });
            let before = lists.items().len();
            lists.push(morphs.filter(|morph| morph.position != Vec3::ZERO || morph.normal != Vec3::ZERO));
            // What is kept takes seven numbers' room, and a target that names no accessor still takes time.
            self.buffers.allow(7 * (lists.items().len() - before) + targets.len() / 8)?;
        }
        match lists.items().iter().find(|morph| !morph.position.is_finite()) {
            Some(morph) => Err(GltfError::damaged(format!("morph target {}", morph.target), "an offset is not finite")),
            None => Ok(lists),
        }
    }
}

/// Renumbers corners to count only the vertices that they use, and lists those.
fn renumber(corners: &mut [u32], vertices: usize) -> Vec<u32> {
    // A table over all vertices is quickest, unless the primitive takes only a few from a shared pool.
    if vertices > 4 * corners.len() {
        let mut used = corners.to_vec();
        used.sort_unstable();
        used.dedup();
        corners.iter_mut().for_each(|corner| *corner = used.partition_point(|vertex| vertex < corner) as u32);
        return used;
    }
    let is_used = bulk::tabulate(vertices, |_| AtomicBool::new(false));
    bulk::map(corners.chunks(SPAN), |corners| corners.iter().for_each(|&it| is_used[it as usize].store(true, Relaxed)));
    if !bulk::map(is_used.chunks(4 * SPAN), |marks| marks.iter().all(|mark| mark.load(Relaxed))).contains(&false) {
        return bulk::tabulate(vertices, |vertex| vertex as u32);
    }
    let used: Vec<u32> = (0..).zip(&is_used).filter(|(_, mark)| mark.load(Relaxed)).map(|(vertex, _)| vertex).collect();
    let mut table = vec![0; vertices];
    (0..).zip(&used).for_each(|(number, &vertex)| table[vertex as usize] = number);
    bulk::map(corners.chunks_mut(SPAN), |corners| corners.iter_mut().for_each(|it| *it = table[*it as usize]));
    used
}
