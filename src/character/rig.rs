//! The node tree of a glTF scene with its surfaces and skins, and the poses that it takes.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::{Lists, Pose, Property, Track};
use crate::mesh::Material;

/// A scene as read. All of its indices are in range.
#[derive(Debug)]
pub(crate) struct Rig {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    /// In triangle order. The pieces of one node are next to each other.
    pub pieces: Vec<Piece>,
    pub materials: Vec<Material>,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Placement,
    /// The file's matrix, which may hold a shear that `rest` cannot. It counts while no track moves the node.
    pub matrix: Option<DAffine3>,
    pub morph_weights: Vec<f64>,
}

/// A node's place in its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

#[derive(Debug)]
pub(crate) struct Skin {
    /// The node of each slot.
    pub nodes: Vec<usize>,
    /// The inverse bind matrix of each slot.
    pub joint_from_surface: Vec<DAffine3>,
}

/// One use of a surface by a node.
#[derive(Debug)]
pub(crate) struct Piece {
    pub surface: Arc<Surface>,
    pub node: usize,
    /// With a skin, the joints alone place the surface, and the node only names it.
    pub skin: Option<usize>,
    /// Where this copy stands in a node that draws many.
    pub node_from_surface: DAffine3,
}

/// A glTF primitive as triangles, with only the vertices that they use.
#[derive(Debug, Default)]
pub(crate) struct Surface {
    pub positions: Vec<Vec3>,
    /// One for each position, or none.
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex, the strongest first. Weights are positive and sum to one.
    pub influences: Lists<Influence>,
    /// For each vertex, the targets that move it.
    pub morphs: Lists<Morph>,
    pub material: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Influence {
    pub slot: usize,
    pub weight: f64,
}

/// What a morph target at full weight adds to a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Morph {
    pub target: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

impl Placement {
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Node {
    pub(crate) fn parent_from_node_at_rest(&self) -> DAffine3 {
        self.matrix.unwrap_or_else(|| self.rest.matrix())
    }
}

impl Rig {
    pub(crate) fn pose(&self, tracks: &[Track], time: f64) -> Pose {
        let mut moved: Vec<Option<Placement>> = vec![None; self.nodes.len()];
        let mut morph_weights: Vec<Vec<f64>> = self.nodes.iter().map(|node| node.morph_weights.clone()).collect();
        for track in tracks {
            let (slot, rest) = (&mut moved[track.node], self.nodes[track.node].rest);
            match track.property {
                Property::Translation => slot.get_or_insert(rest).translation = track.vector_at(time),
                Property::Rotation => slot.get_or_insert(rest).rotation = track.rotation_at(time),
                Property::Scale => slot.get_or_insert(rest).scale = track.vector_at(time),
                Property::MorphWeights => morph_weights[track.node] = track.weights_at(time),
            }
        }
        let mut world_from_node: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for (node, moved) in self.nodes.iter().zip(moved) {
            let parent_from_node = moved.map_or_else(|| node.parent_from_node_at_rest(), |moved| moved.matrix());
            world_from_node
                .push(node.parent.map_or(parent_from_node, |parent| world_from_node[parent] * parent_from_node));
        }
        Pose { world_from_node, morph_weights }
    }

    /// The first node that the file puts so far away, or makes so large, that `f32` cannot hold its mesh.
    pub(crate) fn node_out_of_range(&self) -> Option<&Node> {
        let in_range = |transform: &DAffine3| transform.to_cols_array().iter().all(|value| value.abs() < 1e30);
        self.pose(&[], 0.0).world_from_node.iter().position(|world| !in_range(world)).map(|node| &self.nodes[node])
    }
}

impl Pose {
    pub(crate) fn world_from_node(&self, node: usize) -> DAffine3 {
        self.world_from_node[node]
    }
}

impl super::Clip {
    pub(crate) fn moved_nodes(&self) -> impl Iterator<Item = usize> {
        self.tracks.iter().map(|track| track.node)
    }
}
