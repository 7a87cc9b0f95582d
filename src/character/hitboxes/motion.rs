//! How far the bending vertices travel in their joints' spaces, over every frame.

use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;

use super::vertices::{BendingVertex, for_each_posed};
use super::{FitOver, inverse};
use crate::character::Character;
use crate::geometry::Aabb;
use crate::{Cancelled, Progress};

/// The frames are measured in this many batches, whatever the number of threads.
const BATCHES: usize = 64;
/// About how many points make a sample of the motion.
const SEED_POINTS: usize = 200_000;
/// A joint scaled below this share of its usual size is hiding, and would need an ever larger box.
const HIDDEN_SCALE: f64 = 0.05;

/// A frame, and the time until the next.
#[derive(Clone, Copy)]
struct Frame {
    clip: Option<usize>,
    time: f64,
    until: f64,
}

/// How far points reach along three axes, and which points do.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    box_from_joint: DMat3,
    pub extents: Aabb,
    pub outermost: [DVec3; 6],
}

impl Reach {
    fn along(axes: DMat3) -> Self {
        Self { box_from_joint: axes.transpose(), extents: Aabb::EMPTY, outermost: [DVec3::NAN; 6] }
    }

    #[inline]
    fn include(&mut self, point: DVec3) {
        let turned = self.box_from_joint * point;
        if self.extents.contains(turned) || !turned.is_finite() {
            return;
        }
        for axis in 0..3 {
            if turned[axis] < self.extents.min[axis] {
                self.outermost[axis] = point;
            }
            if turned[axis] > self.extents.max[axis] {
                self.outermost[3 + axis] = point;
            }
        }
        self.extents = self.extents.including(turned);
    }
}

pub(super) struct Motion<'a> {
    character: &'a Character,
    bending: Vec<BendingVertex>,
    frames: Vec<Frame>,
    /// For each joint, how it usually stands in the world.
    pub usual: Vec<DMat3>,
    progress: &'a Progress,
}

impl<'a> Motion<'a> {
    pub fn new(character: &'a Character, bending: Vec<BendingVertex>, over: FitOver, progress: &'a Progress) -> Self {
        let frames = frames(character, over);
        Self { character, bending, usual: usual_transforms(character, &frames), frames, progress }
    }

    /// The steps of progress in so many calls of [`Self::at_frames`] and one of [`Self::along_paths`].
    pub fn steps(&self, passes: usize) -> usize {
        self.frames.len() * (passes + 3)
    }

    /// For each batch of frames, each joint's reach along its given axes.
    pub fn at_frames(&self, axes: &[DMat3]) -> Result<Vec<Vec<Reach>>, Cancelled> {
        self.in_batches(axes, 1, |frame, reaches| {
            for (vertex, point) in self.bending.iter().zip(self.sample(frame.clip, frame.time)) {
                reaches[vertex.joint].include(point);
            }
        })
    }

    /// Each joint's extents over the whole paths of its bending vertices, between the frames too.
    pub fn along_paths(&self, axes: &[DMat3]) -> Result<Vec<Aabb>, Cancelled> {
        let batches = self.in_batches(axes, 3, |Frame { clip, time, until }, reaches| {
            let [start, middle, end] = [time, time.midpoint(until), until].map(|time| self.sample(clip, time));
            for (index, vertex) in self.bending.iter().enumerate() {
                // The parabola through three points lies within the control points of its two halves.
                let lead = (end[index] - start[index]) / 4.0;
                for point in [start[index], middle[index] - lead, middle[index] + lead, end[index]] {
                    reaches[vertex.joint].include(point);
                }
            }
        })?;
        let of_joint = |joint: usize| batches.iter().fold(Aabb::EMPTY, |all, batch| all.union(batch[joint].extents));
        Ok((0..axes.len()).map(of_joint).collect())
    }

    /// Each bending vertex in its joint's space, or NaN while the joint is hiding.
    fn sample(&self, clip: Option<usize>, time: f64) -> Vec<DVec3> {
        if self.bending.is_empty() {
            return Vec::new();
        }
        let pose = self.character.pose(clip, time);
        let joint_from_world = |(joint, usual): (usize, &DMat3)| {
            let world = self.character.world_from_joint(&pose, joint);
            let shown = (0..3).all(|k| world.matrix3.col(k).length() >= HIDDEN_SCALE * usual.col(k).length());
            let linear = inverse(world.matrix3).filter(|_| shown).unwrap_or(DMat3::NAN);
            DAffine3::from_mat3_translation(linear, -(linear * world.translation))
        };
        let into_joint: Vec<DAffine3> = self.usual.iter().enumerate().map(joint_from_world).collect();
        let mut points = Vec::with_capacity(self.bending.len());
        for_each_posed(self.character, &pose, &self.bending, |vertex, world| {
            points.push(into_joint[vertex.joint].transform_point3(world));
        });
        points
    }

    /// Adds to each joint's points those of some evenly spread frames.
    pub fn add_seeds(&self, points: &mut [Vec<DVec3>]) {
        let stride = (self.frames.len() * self.bending.len()).div_ceil(SEED_POINTS).max(1);
        for frame in self.frames.iter().step_by(stride) {
            let sample = self.bending.iter().zip(self.sample(frame.clip, frame.time));
            sample.filter(|(_, point)| point.is_finite()).for_each(|(vertex, point)| points[vertex.joint].push(point));
        }
    }

    /// Each joint's reach in each batch of frames. `include` widens the reaches by one frame.
    fn in_batches(
        &self,
        axes: &[DMat3],
        steps: usize,
        include: impl Fn(Frame, &mut [Reach]) + Sync,
    ) -> Result<Vec<Vec<Reach>>, Cancelled> {
        let batches = self.frames.par_chunks(self.frames.len().div_ceil(BATCHES)).map(|frames| {
            let mut reaches: Vec<Reach> = axes.iter().copied().map(Reach::along).collect();
            for &frame in frames {
                include(frame, &mut reaches);
                self.progress.advance(steps)?;
            }
            Ok(reaches)
        });
        batches.collect()
    }
}

/// The rest pose, and then the clips' frames.
fn frames(character: &Character, over: FitOver) -> Vec<Frame> {
    let mut frames = vec![Frame { clip: None, time: 0.0, until: 0.0 }];
    for (index, clip) in character.clips().iter().enumerate().filter(|_| over == FitOver::Clips) {
        let times = clip.frames();
        // Each ends just short of the next, where a step key may make a joint jump.
        let ends = times.iter().skip(1).map(|&next| f64::from((next as f32).next_down())).chain([clip.duration]);
        frames.extend(times.iter().zip(ends).map(|(&time, end)| Frame {
            clip: Some(index),
            time,
            until: end.max(time),
        }));
    }
    frames
}

/// Each joint's transform at rest or, for one that is hiding then, at its largest.
fn usual_transforms(character: &Character, frames: &[Frame]) -> Vec<DMat3> {
    let transforms = |frame: &Frame| {
        let pose = character.pose(frame.clip, frame.time);
        (0..character.joints().len()).map(move |joint| character.world_from_joint(&pose, joint).matrix3)
    };
    let mut usual: Vec<DMat3> = transforms(&frames[0]).collect();
    let hiding: Vec<bool> = usual.iter().map(|transform| inverse(*transform).is_none()).collect();
    if hiding.contains(&true) {
        for (joint, transform) in frames.iter().flat_map(|frame| transforms(frame).enumerate()) {
            if hiding[joint] && transform.determinant().abs() > usual[joint].determinant().abs() {
                usual[joint] = transform;
            }
        }
    }
    usual
}
