//! How far the bending vertices travel in their joints' spaces, over every frame.

use glam::{DAffine3, DMat3, DVec3};

use super::seams::{self, SeamPoint};
use super::vertices::{self, BendingVertex};
use super::{FitOver, inverse};
use crate::arrays::Mapped;
use crate::character::Character;
use crate::geometry::Aabb;
use crate::mesh::bulk;
use crate::{Cancelled, Progress};

/// The frames are measured in this many batches, whatever the number of threads.
const BATCHES: usize = 64;
/// About how many points make a sample of the motion.
const SEED_POINTS: usize = 200_000;
/// The most frames for the boxes that a surface fit starts from. It goes on to sample every clip itself.
const STARTING_FRAMES: usize = 200;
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
    seams: Vec<SeamPoint>,
    /// The joint of each point that is followed: the vertices, and then the seams.
    owners: Vec<usize>,
    frames: Vec<Frame>,
    /// For each joint, how it usually stands in the world.
    pub usual: Vec<DMat3>,
    progress: &'a Progress,
}

impl<'a> Motion<'a> {
    pub fn new(character: &'a Character, bending: Vec<BendingVertex>, over: FitOver, progress: &'a Progress) -> Self {
        let frames = frames(character, over);
        let seams = if matches!(over, FitOver::Faces | FitOver::Surface) { seams::find(character) } else { Vec::new() };
        let owners = bending.iter().map(|vertex| vertex.joint).chain(seams.iter().map(|seam| seam.joint)).collect();
        Self { character, bending, seams, owners, usual: usual_transforms(character, &frames), frames, progress }
    }

    /// The steps of progress in so many calls of [`Self::at_frames`] and one of [`Self::along_paths`].
    pub fn steps(&self, passes: usize) -> usize {
        self.frames.len() * (passes + 3)
    }

    /// For each batch of frames, each joint's reach along its given axes.
    pub fn at_frames(&self, axes: &[DMat3]) -> Result<Vec<Vec<Reach>>, Cancelled> {
        self.in_batches(axes, 1, |frame, reaches| {
            for (&joint, point) in self.owners.iter().zip(self.sample(frame.clip, frame.time)) {
                reaches[joint].include(point);
            }
        })
    }

    /// Each joint's extents over the whole paths of its bending vertices, between the frames too.
    pub fn along_paths(&self, axes: &[DMat3]) -> Result<Vec<Aabb>, Cancelled> {
        let batches = self.in_batches(axes, 3, |Frame { clip, time, until }, reaches| {
            let [start, middle, end] = [time, time.midpoint(until), until].mapped(|time| self.sample(clip, time));
            for (index, &joint) in self.owners.iter().enumerate() {
                // The parabola through three points lies within the control points of its two halves.
                let lead = (end[index] - start[index]) / 4.0;
                for point in [start[index], middle[index] - lead, middle[index] + lead, end[index]] {
                    reaches[joint].include(point);
                }
            }
        })?;
        let of_joint = |joint: usize| batches.iter().fold(Aabb::EMPTY, |all, batch| all.union(batch[joint].extents));
        let mut paths: Vec<Aabb> = (0..axes.len()).map(of_joint).collect();
        // A joint that hides at every frame still gets a box, so that a character always has one.
        for &joint in &self.owners {
            if paths[joint].is_empty() {
                paths[joint] = Aabb::around([DVec3::ZERO]);
            }
        }
        Ok(paths)
    }

    /// Each point in its joint's space, or NaN while the joint is hiding.
    fn sample(&self, clip: Option<usize>, time: f64) -> Vec<DVec3> {
        if self.owners.is_empty() {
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
        let mut points = Vec::with_capacity(self.owners.len());
        let mut add = |joint: usize, world: DVec3| points.push(into_joint[joint].transform_point3(world));
        vertices::for_each_posed(self.character, &pose, &self.bending, |vertex, world| add(vertex.joint, world));
        seams::for_each_posed(self.character, &pose, &self.seams, add);
        points
    }

    /// Adds to each joint's points those of some evenly spread frames.
    pub fn add_seeds(&self, points: &mut [Vec<DVec3>]) {
        let stride = (self.frames.len() * self.owners.len()).div_ceil(SEED_POINTS).max(1);
        for frame in self.frames.iter().step_by(stride) {
            let sample = self.owners.iter().zip(self.sample(frame.clip, frame.time));
            sample.filter(|(_, point)| point.is_finite()).for_each(|(&joint, point)| points[joint].push(point));
        }
    }

    /// Each joint's reach in each batch of frames. `include` widens the reaches by one frame.
    fn in_batches(
        &self,
        axes: &[DMat3],
        steps: usize,
        include: impl Fn(Frame, &mut [Reach]) + Sync,
    ) -> Result<Vec<Vec<Reach>>, Cancelled> {
        bulk::try_map(self.frames.chunks(self.frames.len().div_ceil(BATCHES)), |frames| {
            let mut reaches: Vec<Reach> = axes.iter().copied().map(Reach::along).collect();
            for &frame in frames {
                include(frame, &mut reaches);
                self.progress.advance(steps)?;
            }
            Ok(reaches)
        })
    }
}

/// The rest pose, and then the clips' frames.
fn frames(character: &Character, over: FitOver) -> Vec<Frame> {
    let mut frames = vec![Frame { clip: None, time: 0.0, until: 0.0 }];
    for (index, clip) in character.clips().iter().enumerate().filter(|_| over != FitOver::Rest) {
        let times = clip.frames();
        // Each ends just short of the next, where a step key may make a joint jump.
        let ends = times.iter().skip(1).map(|&next| f64::from((next as f32).next_down())).chain([clip.duration]);
        frames.extend(times.iter().zip(ends).map(|(&time, end)| Frame {
            clip: Some(index),
            time,
            until: end.max(time),
        }));
    }
    let stride = if over == FitOver::Surface { frames.len().div_ceil(STARTING_FRAMES) } else { 1 };
    frames.into_iter().step_by(stride).collect()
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
