//! Which nodes count as joints, and their unique names.

use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Clip, Rig};

/// A node that can carry a hitbox.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Joint {
    /// The node's name. Where joints share one, the later ones end in `_2`, `_3` and so on.
    pub name: String,
    /// The index of the nearest joint above it.
    pub parent: Option<usize>,
    pub(super) in_skin: bool,
    pub(super) node: usize,
}

#[derive(Debug)]
pub(super) struct Joints {
    pub list: Vec<Joint>,
    /// For each node, the nearest joint at or above it, and the fixed transform into that joint's space.
    carriers: Vec<Option<(usize, DAffine3)>>,
}

impl Joints {
    pub fn find(rig: &Rig, clips: &[Clip]) -> Self {
        let in_skin = marked(rig, rig.skins.iter().flat_map(|skin| skin.nodes.iter().copied()));
        let tracks = clips.iter().flat_map(|clip| &clip.tracks);
        let moves = marked(rig, tracks.filter(|track| track.moves(&rig.nodes[track.node])).map(|track| track.node));
        let has_rigid_mesh =
            marked(rig, rig.pieces.iter().filter(|piece| piece.skin.is_none()).map(|piece| piece.node));

        let (mut list, mut carriers) = (Vec::new(), Vec::<Option<(usize, DAffine3)>>::new());
        for (index, node) in rig.nodes.iter().enumerate() {
            let above = node.parent.and_then(|parent| carriers[parent]);
            if in_skin[index] || moves[index] || (has_rigid_mesh[index] && above.is_none()) {
                carriers.push(Some((list.len(), DAffine3::IDENTITY)));
                let parent = above.map(|(joint, _)| joint);
                list.push(Joint { name: node.name.clone(), parent, in_skin: in_skin[index], node: index });
            } else {
                carriers.push(above.map(|(joint, transform)| (joint, transform * node.parent_from_node_at_rest())));
            }
        }
        make_names_unique(&mut list);
        Self { list, carriers }
    }

    /// The joint that carries a skin's node or a node with a rigid mesh, and the transform into its space.
    pub fn carrier(&self, node: usize) -> (usize, DAffine3) {
        self.carriers[node].expect("such a node is a joint or hangs from one")
    }
}

fn marked(rig: &Rig, nodes: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut marks = vec![false; rig.nodes.len()];
    nodes.for_each(|node| marks[node] = true);
    marks
}

/// A skin's joints choose first, because they are the ones that an engine knows by name.
fn make_names_unique(joints: &mut [Joint]) {
    let mut taken: FxHashSet<String> = joints.iter().map(|joint| joint.name.clone()).collect();
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    let (skinned, others): (Vec<_>, Vec<_>) = joints.iter_mut().partition(|joint| joint.in_skin);
    for joint in skinned.into_iter().chain(others) {
        let number = uses.entry(joint.name.clone()).or_default();
        *number += 1;
        if *number > 1 {
            while !taken.insert(format!("{}_{number}", joint.name)) {
                *number += 1;
            }
            joint.name = format!("{}_{number}", joint.name);
        }
    }
}
