//! The vertices that hitboxes must hold, each given to the joint that pulls it hardest.
//!
//! Most vertices of a game character follow one joint alone, and so never move in its space. Only
//! the others have to be skinned at every frame.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::arrays::Mapped;
use crate::character::skinning::Skinning;
use crate::character::{Character, Piece, Pose, Surface};

/// The share of a minor joint's largest weight from which a vertex shapes its box.
const NEARLY_HARDEST: f64 = 0.8;

#[derive(Debug)]
pub(super) struct Vertices {
    pub rigid: Vec<RigidVertex>,
    /// Those of one piece are next to each other.
    pub bending: Vec<BendingVertex>,
    /// How many vertices of the file they stand for.
    pub count: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RigidVertex {
    pub joint: usize,
    /// How many vertices of the file always lie here, split for their normals or textures.
    pub copies: usize,
    /// In the joint's space.
    pub position: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BendingVertex {
    pub joint: usize,
    pub copies: usize,
    pub piece: usize,
    pub vertex: usize,
}

impl Vertices {
    pub fn of(character: &Character) -> Self {
        let mut vertices = Self { rigid: Vec::new(), bending: Vec::new(), count: 0 };
        for (index, piece) in character.hittable_pieces() {
            vertices.add(character, index, piece);
        }
        vertices
    }

    fn add(&mut self, character: &Character, index: usize, piece: &Piece) {
        let (rig, joints, surface) = (&character.0.rig, &character.0.joints, &piece.surface);
        for (vertex, copies) in distinct(surface) {
            let influences = surface.influences.get(vertex);
            let (node, node_from_surface) = match piece.skin.map(|skin| &rig.skins[skin]) {
                Some(skin) => (skin.nodes[influences[0].slot], skin.joint_from_surface[influences[0].slot]),
                None => (piece.node, piece.node_from_surface),
            };
            let (joint, joint_from_node) = joints.carrier(node);
            if (piece.skin.is_some() && influences.len() > 1) || !surface.morphs.get(vertex).is_empty() {
                self.bending.push(BendingVertex { joint, copies, piece: index, vertex });
            } else {
                let in_node = node_from_surface.transform_point3(surface.positions[vertex].as_dvec3());
                self.rigid.push(RigidVertex { joint, copies, position: joint_from_node.transform_point3(in_node) });
            }
            self.count += copies;
        }
    }

    /// For each joint that pulls vertices but is the strongest for none, those that it pulls hardest.
    pub fn lent_to_minor_joints(&self, character: &Character) -> Vec<BendingVertex> {
        let (rig, joints) = (&character.0.rig, &character.0.joints);
        let pulls = self.bending.iter().flat_map(|vertex| {
            let piece = &rig.pieces[vertex.piece];
            piece.surface.influences.get(vertex.vertex).iter().filter_map(move |influence| {
                let (joint, _) = joints.carrier(rig.skins[piece.skin?].nodes[influence.slot]);
                Some((BendingVertex { joint, ..*vertex }, influence.weight))
            })
        });
        // No pull comes near infinity, which so marks the joints that need nothing.
        let mut hardest = vec![0.0_f64; joints.list.len()];
        let owners = self.rigid.iter().map(|vertex| vertex.joint).chain(self.bending.iter().map(|vertex| vertex.joint));
        owners.for_each(|joint| hardest[joint] = f64::INFINITY);
        pulls.clone().for_each(|(vertex, weight)| hardest[vertex.joint] = hardest[vertex.joint].max(weight));
        pulls.filter(|(vertex, weight)| *weight >= NEARLY_HARDEST * hardest[vertex.joint]).map(|pull| pull.0).collect()
    }
}

/// Calls `visit` with each vertex and its place in the world.
#[inline]
pub(super) fn for_each_posed(
    character: &Character,
    pose: &Pose,
    vertices: &[BendingVertex],
    mut visit: impl FnMut(&BendingVertex, DVec3),
) {
    let rig = &character.0.rig;
    let skinning = Skinning::new(rig, pose);
    for run in vertices.chunk_by(|a, b| a.piece == b.piece) {
        let posed = skinning.piece(&rig.pieces[run[0].piece]);
        run.iter().for_each(|vertex| visit(vertex, posed.position(vertex.vertex)));
    }
}

/// The first of each set of finite vertices that move as one, with the size of the set.
fn distinct(surface: &Surface) -> Vec<(usize, usize)> {
    let alike = |a: usize, b: usize| {
        surface.influences.get(a) == surface.influences.get(b) && surface.morphs.get(a) == surface.morphs.get(b)
    };
    let mut sets: Vec<(usize, usize)> = Vec::new();
    let mut set_at = FxHashMap::default();
    for (vertex, position) in surface.positions.iter().enumerate().filter(|(_, position)| position.is_finite()) {
        let set = *set_at.entry(position.to_array().mapped(f32::to_bits)).or_insert(sets.len());
        match sets.get_mut(set) {
            Some((first, copies)) if alike(*first, vertex) => *copies += 1,
            _ => sets.push((vertex, 1)),
        }
    }
    sets
}
