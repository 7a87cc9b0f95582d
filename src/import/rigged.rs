//! From a tree of nodes, which glTF and FBX both are, to a model.

use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::Model;
use crate::Mesh;
use crate::character::{Character, Clip, Piece, Rig};
use crate::level::{Description, NamedNode, PartFacts};
use crate::mesh::bulk;

/// The model of a rig as it stands with no clip, unless no triangle of it is finite.
///
/// `facts` has what the format knows of each node. The rest of each part's facts is filled in here.
pub(super) fn model(rig: Rig, clips: Vec<Clip>, facts: &[PartFacts], mut description: Description) -> Option<Model> {
    let pose = rig.pose(&[], 0.0);
    let mesh = rig.mesh(&pose).ok()?;
    let is_animated = !rig.skins.is_empty() || !clips.is_empty();
    let by_node: Vec<&[Piece]> = rig.pieces.chunk_by(|a, b| a.node == b.node).collect();

    let mut prototypes = FxHashMap::default();
    let part_facts = |pieces: &[Piece]| {
        let (node, first) = (pieces[0].node, &pieces[0].surface);
        let is_rigid = !is_animated && pieces.iter().all(|piece| piece.surface.morphs.items().is_empty());
        let next = prototypes.len();
        // Each copy draws all of the mesh's surfaces, so each starts with the same one.
        let starts = pieces.iter().filter(|piece| Arc::ptr_eq(&piece.surface, first));
        let place = |piece: &Piece| {
            if piece.skin.is_some() { DAffine3::IDENTITY } else { pose.world_from_node(node) * piece.node_from_surface }
        };
        PartFacts {
            node: Some(node),
            prototype: is_rigid.then(|| *prototypes.entry(Arc::as_ptr(first)).or_insert(next)),
            copies: starts.map(place).collect(),
            ..facts[node].clone()
        }
    };
    let parts: Vec<PartFacts> = mesh.parts().iter().map(|part| by_node[part.number_as_read]).map(part_facts).collect();
    let part_of_node: FxHashMap<usize, usize> =
        parts.iter().enumerate().filter_map(|(part, facts)| Some((facts.node?, part))).collect();
    for declared in &mut description.declared {
        declared.part = declared.node.and_then(|node| part_of_node.get(&node).copied());
    }
    let nodes = rig.nodes.iter().map(|node| NamedNode { name: node.name.clone(), parent: node.parent }).collect();
    let still_share = if is_animated { still_share(&rig, &clips, &mesh, &by_node) } else { 1.0 };
    Some(Model {
        character: is_animated.then(|| Character::new(rig, clips)),
        still_share,
        ..Model::new(mesh, Description { nodes, parts, ..description })
    })
}

/// The share of the surface that no clip and no skin moves.
fn still_share(rig: &Rig, clips: &[Clip], mesh: &Mesh, by_node: &[&[Piece]]) -> f64 {
    let mut moves = vec![false; rig.nodes.len()];
    clips.iter().flat_map(Clip::moved_nodes).for_each(|node| moves[node] = true);
    for (index, node) in rig.nodes.iter().enumerate() {
        moves[index] |= node.parent.is_some_and(|parent| moves[parent]);
    }
    let is_still = |pieces: &[Piece]| !moves[pieces[0].node] && pieces.iter().all(|piece| piece.skin.is_none());
    let still = mesh.parts().iter().filter(|part| is_still(by_node[part.number_as_read]));
    let area: f64 = bulk::map(still, |part| mesh.area_of(part)).iter().sum();
    area / mesh.area().max(f64::MIN_POSITIVE)
}
