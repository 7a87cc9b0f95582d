//! Animated characters: their joints and clips, and the hitboxes that follow them.

mod bullets;
mod clip;
mod hitboxes;
mod joints;
mod lists;
mod rig;
mod skinning;

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::{Mesh, text};
pub(crate) use bullets::{BulletEvent, BulletOutcome, BulletTest, Bullets, Target};
pub use clip::Clip;
pub(crate) use clip::{Interpolation, Property, Track};
pub(crate) use hitboxes::{Air, BareSkin, PosedSkin};
pub use hitboxes::{
    ClipCoverage, FitOver, HitboxError, HitboxHit, HitboxReport, Hitboxes, JointBox, PointTest, PosedBox,
    PosedHitboxes, Score, Shot, TakenShots,
};
pub use joints::Joint;
use joints::Joints;
pub(crate) use lists::Lists;
pub(crate) use rig::{Influence, Morph, Node, Piece, Placement, Rig, Skin, Surface};

/// A model with a skin or with animation. Clones share its data.
#[derive(Clone, Debug)]
pub struct Character(Arc<Shared>, LeftOut);

/// For each piece of the rig, whether hitboxes pass it over. Those past the end of the list count.
type LeftOut = Arc<[bool]>;

#[derive(Debug)]
struct Shared {
    rig: Rig,
    joints: Joints,
    clips: Vec<Clip>,
}

/// Where every part of a character is at one moment. It is for the character that made it only.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    world_from_node: Vec<DAffine3>,
    /// For each node, the weights of its mesh's morph targets.
    morph_weights: Vec<Vec<f64>>,
}

impl Pose {
    /// The same pose with the whole character moved, turned or scaled.
    #[must_use]
    pub fn placed(mut self, world_from_character: DAffine3) -> Self {
        for transform in &mut self.world_from_node {
            *transform = world_from_character * *transform;
        }
        self
    }
}

/// No clip has the name or index that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no clip \"{}\"; {}", text::printable(.wanted), list_clips(.clips))]
pub struct UnknownClip {
    wanted: String,
    clips: Vec<String>,
}

fn list_clips(clips: &[String]) -> String {
    if clips.is_empty() {
        return "the character has no clips".to_owned();
    }
    let names = text::some_of(clips.iter().map(String::as_str), 200);
    format!("give an index from 0 to {} or one of: {names}", clips.len() - 1)
}

impl Character {
    /// The rig must have a triangle with finite corners.
    pub(crate) fn new(rig: Rig, clips: Vec<Clip>) -> Self {
        Self(Arc::new(Shared { joints: Joints::find(&rig, &clips), rig, clips }), LeftOut::default())
    }

    /// The same character, for hitboxes that neither fit nor score the parts with some names, such as spare weapons.
    /// Its mesh keeps them. `None` when no part would be left.
    pub fn without_hitting(&self, is_left_out: impl Fn(&str) -> bool) -> Option<Self> {
        let rig = &self.0.rig;
        let left_out = rig.pieces.iter().map(|piece| is_left_out(&rig.nodes[piece.node].name));
        let character = Self(Arc::clone(&self.0), left_out.collect());
        let has_skin = |(_, piece): (usize, &Piece)| piece.surface.positions.iter().any(|corner| corner.is_finite());
        let is_anything_left = character.hittable_pieces().any(has_skin);
        is_anything_left.then_some(character)
    }

    /// The pieces that hitboxes stand for, each with its index in the rig.
    fn hittable_pieces(&self) -> impl Iterator<Item = (usize, &Piece)> {
        self.0.rig.pieces.iter().enumerate().filter(|(index, _)| self.1.get(*index) != Some(&true))
    }

    /// Everything that can carry a hitbox, parents first: the skins' joints, the nodes that a clip
    /// moves, and the nodes with a mesh that hang from neither.
    pub fn joints(&self) -> &[Joint] {
        &self.0.joints.list
    }

    /// How many of [`Self::joints`] belong to a skin.
    pub fn skin_joint_count(&self) -> usize {
        self.joints().iter().filter(|joint| joint.in_skin).count()
    }

    /// The clips, in file order.
    pub fn clips(&self) -> &[Clip] {
        &self.0.clips
    }

    /// The index of a clip, given its name, its index as text, or failing those its name in any letter case.
    pub fn find_clip(&self, name_or_index: &str) -> Result<usize, UnknownClip> {
        let names = || self.clips().iter().map(|clip| &clip.name);
        (names().position(|name| name == name_or_index))
            .or_else(|| name_or_index.parse().ok().filter(|&index| index < self.clips().len()))
            .or_else(|| names().position(|name| name.to_lowercase() == name_or_index.to_lowercase()))
            .ok_or_else(|| UnknownClip { wanted: name_or_index.to_owned(), clips: names().cloned().collect() })
    }

    /// The pose `time` seconds into a clip, clamped to it. With no clip, nodes stand as the file gives them.
    ///
    /// # Panics
    /// When `clip` is not an index into [`Self::clips`].
    pub fn pose(&self, clip: Option<usize>, time: f64) -> Pose {
        self.0.rig.pose(clip.map_or(&[], |clip| &self.0.clips[clip].tracks), time)
    }

    /// The mesh in a pose. Its triangles and parts have the same numbers in every pose.
    pub fn mesh(&self, pose: &Pose) -> Mesh {
        self.0.rig.mesh(pose).expect("no pose drops a triangle, and the rest pose has one")
    }

    /// The transform from a joint's space to the world, by its index in [`Self::joints`].
    pub fn world_from_joint(&self, pose: &Pose, joint: usize) -> DAffine3 {
        pose.world_from_node[self.joints()[joint].node]
    }

    /// For each joint, the number of its limb. A limb is a chain of joints, which ends where the skeleton branches.
    /// Branches with no `counted` joint, such as those of an animator's handles, are passed over.
    pub(crate) fn limbs(&self, counted: impl Fn(usize) -> bool) -> Vec<usize> {
        let joints = self.joints();
        let (mut branches, mut matters) = (vec![0; joints.len()], vec![false; joints.len()]);
        for (index, joint) in joints.iter().enumerate().rev() {
            matters[index] = counted(index) || branches[index] > 0;
            if let Some(parent) = joint.parent.filter(|_| matters[index]) {
                branches[parent] += 1;
            }
        }
        let (mut limbs, mut count) = (Vec::<Option<usize>>::new(), 0);
        for (index, joint) in joints.iter().enumerate() {
            let continued = joint.parent.filter(|&parent| branches[parent] == 1).and_then(|parent| limbs[parent]);
            let starts = continued.is_none() && counted(index);
            limbs.push(continued.or(starts.then_some(count)));
            count += usize::from(starts);
        }
        limbs.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// Each joint that has a parent, with the segment from the parent to it.
    pub(crate) fn bones(&self, pose: &Pose) -> Vec<(usize, [DVec3; 2])> {
        let position = |joint: usize| self.world_from_joint(pose, joint).translation;
        let joints = self.joints().iter().enumerate();
        joints.filter_map(|(index, joint)| Some((index, [position(joint.parent?), position(index)]))).collect()
    }
}
