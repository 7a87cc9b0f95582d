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
pub(crate) use bullets::{BulletEvent, BulletOutcome, BulletTest, Bullets};
pub use clip::Clip;
pub(crate) use clip::{Interpolation, Property, Track};
pub use hitboxes::{
    ClipCoverage, FitOver, HitboxError, HitboxHit, HitboxReport, Hitboxes, JointBox, PointTest, PosedBox,
    PosedHitboxes, Shot,
};
pub use joints::Joint;
use joints::Joints;
pub(crate) use lists::Lists;
pub(crate) use rig::{Influence, Morph, Node, Piece, Placement, Rig, Skin, Surface};

/// A model with a skin or with animation. Clones share its data.
#[derive(Clone, Debug)]
pub struct Character(Arc<Shared>);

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
        Self(Arc::new(Shared { joints: Joints::find(&rig, &clips), rig, clips }))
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

    /// Each joint that has a parent, with the segment from the parent to it.
    pub(crate) fn bones(&self, pose: &Pose) -> Vec<(usize, [DVec3; 2])> {
        let position = |joint: usize| self.world_from_joint(pose, joint).translation;
        let joints = self.joints().iter().enumerate();
        joints.filter_map(|(index, joint)| Some((index, [position(joint.parent?), position(index)]))).collect()
    }
}
