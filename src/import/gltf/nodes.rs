//! The node tree, checked and put in depth-first order.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::document::{self, Document};
use super::{GltfError, MAX_NODE_BYTES, MAX_NODE_DEPTH, entry};
use crate::character::{Node, Placement};

/// Every node of the file: a skin or a clip may use one that the scene does not show.
pub(super) struct NodeTree {
    pub nodes: Vec<Node>,
    /// The nodes of the default scene, as the file numbers them, in the order of `nodes`.
    pub shown: Vec<usize>,
    /// Each node's place in `nodes`, by its number in the file.
    places: Vec<Option<usize>>,
}

impl NodeTree {
    pub fn read(document: &Document) -> Result<Self, GltfError> {
        let parents = parents(document)?;
        let all_roots: Vec<usize> = (0..parents.len()).filter(|&node| parents[node].is_none()).collect();
        let listed = match document.scenes.is_empty() {
            true => &all_roots,
            false => &entry(&document.scenes, "scene", document.scene.unwrap_or(0))?.nodes,
        };
        let mut is_shown = vec![false; parents.len()];
        for &node in listed {
            entry(&document.nodes, "node", node)?;
            is_shown[node] = true;
        }

        let mut tree = Self { nodes: Vec::new(), shown: Vec::new(), places: vec![None; parents.len()] };
        let roots = listed.iter().filter(|&&node| parents[node].is_none()).chain(&all_roots);
        let mut waiting: Vec<(usize, usize)> = roots.rev().map(|&node| (node, 1)).collect();
        let mut bytes = 0;
        while let Some((node, depth)) = waiting.pop() {
            if tree.places[node].is_some() {
                continue;
            }
            GltfError::within(depth, MAX_NODE_DEPTH, "levels of nodes")?;
            is_shown[node] |= parents[node].is_some_and(|parent| is_shown[parent]);
            tree.shown.extend(is_shown[node].then_some(node));
            tree.places[node] = Some(tree.nodes.len());
            let converted = convert(document, node, parents[node].and_then(|parent| tree.places[parent]))?;
            bytes += converted.name.len() + size_of_val(converted.morph_weights.as_slice());
            GltfError::within(bytes, MAX_NODE_BYTES, "bytes of node names and morph weights")?;
            tree.nodes.push(converted);
            waiting.extend(document.nodes[node].children.iter().rev().map(|&child| (child, depth + 1)));
        }
        // With one parent each, only a cycle keeps a node from being reached from a root.
        match tree.places.iter().position(Option::is_none) {
            Some(node) => Err(GltfError::damaged(format!("node {node}"), "its parents form a cycle")),
            None => Ok(tree),
        }
    }

    /// Where each of `nodes` stands with no clip.
    pub fn world_from_nodes(&self) -> Vec<DAffine3> {
        let mut all: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            all.push(node.parent.map_or(DAffine3::IDENTITY, |parent| all[parent]) * node.parent_from_node_at_rest());
        }
        all
    }

    /// The place in `nodes` of the node with this number in the file.
    pub fn place(&self, node: usize) -> Result<usize, GltfError> {
        Ok(entry(&self.places, "node", node)?.unwrap_or_default())
    }
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>, GltfError> {
    let mut parents = vec![None; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        for &child in &node.children {
            entry(&document.nodes, "node", child)?;
            if let Some(other) = parents[child].replace(parent).filter(|&other| other != parent) {
                let cause = format!(
                    "both node {other} and node {parent} have it as a child, which makes a cycle or a shared branch"
                );
                return Err(GltfError::damaged(format!("node {child}"), cause));
            }
        }
    }
    Ok(parents)
}

fn convert(document: &Document, index: usize, parent: Option<usize>) -> Result<Node, GltfError> {
    let node = &document.nodes[index];
    let mesh = node.mesh.map(|mesh| entry(&document.meshes, "mesh", mesh)).transpose()?;
    let names = [Some(&node.name), mesh.and_then(|mesh| mesh.name.as_ref())];
    let name = names
        .into_iter()
        .flatten()
        .find(|name| !name.is_empty())
        .map_or_else(|| format!("node {index}"), String::clone);
    let mesh_weights = || mesh.into_iter().flat_map(|mesh| mesh.weights.iter().flatten()).map(|&weight| weight.into());
    // Some exporters write an identity matrix beside the real translation, rotation and scale.
    let matrix = node.matrix.map(|matrix| DAffine3::from_mat4(DMat4::from_cols_array(&matrix)));
    let matrix = matrix.filter(|matrix| *matrix != DAffine3::IDENTITY);
    Ok(Node {
        name,
        parent,
        rest: matrix.map_or_else(|| placement(node), decomposed),
        matrix,
        morph_weights: node.weights.clone().unwrap_or_else(|| mesh_weights().collect()),
    })
}

fn placement(node: &document::Node) -> Placement {
    let scale = node.scale.map_or(DVec3::ONE, DVec3::from);
    Placement { translation: node.translation.into(), rotation: unit_rotation(node.rotation), scale }
}

fn decomposed(matrix: DAffine3) -> Placement {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    Placement { translation, rotation: unit_rotation(rotation.to_array()), scale }
}

/// Four numbers that are all zero, or not finite, stand for no rotation.
pub(super) fn unit_rotation(numbers: [f64; 4]) -> DQuat {
    DQuat::from_vec4(DVec4::from(numbers).normalize_or(DVec4::W))
}
