//! Fitting a box to each joint over many poses.
//!
//! Every vertex at every frame is too many points to keep. So the axes are searched among a few, all
//! frames are measured along those axes, and the points that stuck out furthest join the next search.

use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;

use super::vertices::{BendingVertex, Vertices, for_each_posed};
use super::{FitOver, inverse};
use crate::character::Character;
use crate::geometry::box_fit::{box_along, fit_axes};
use crate::geometry::{Aabb, OrientedBox};
use crate::{Cancelled, Progress};

/// How often the axes are searched for.
const ROUNDS: usize = 3;
/// The frames are measured in this many batches, whatever the number of threads.
const BATCHES: usize = 64;
/// About how many bending points start the search.
const SEED_POINTS: usize = 200_000;
/// A joint scaled below this share of its usual size is hiding, and would need an ever larger box.
const HIDDEN_SCALE: f64 = 0.05;
/// Room for the rounding of `f32` positions and keys, as a share of the character's size.
const ROUNDING_ROOM: f64 = 1e-6;
/// Room for what a parabola misses of a path between frames, as a share of the box's diagonal.
const PATH_ROOM: f64 = 2e-4;
/// The least thickness of a box, as a share of the character's size.
const LEAST_THICKNESS: f64 = 2e-3;

pub(super) struct Fitted {
    pub boxes: Vec<Option<OrientedBox>>,
    pub joint_aligned_volume: f64,
}

/// A frame, and the time until the next.
#[derive(Clone, Copy)]
struct Frame {
    clip: Option<usize>,
    time: f64,
    until: f64,
}

/// How far points reach along three axes, and which points do.
#[derive(Clone, Copy)]
struct Reach {
    box_from_joint: DMat3,
    extents: Aabb,
    outermost: [DVec3; 6],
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

struct Fitter<'a> {
    character: &'a Character,
    bending: &'a [BendingVertex],
    frames: Vec<Frame>,
    /// For each joint, how it usually stands in the world.
    usual: Vec<DMat3>,
    /// The diagonal of the character.
    size: f64,
    progress: &'a Progress,
}

pub(super) fn fit(
    character: &Character,
    vertices: &Vertices,
    over: FitOver,
    progress: &Progress,
) -> Result<Fitted, Cancelled> {
    let frames = frames(character, over);
    // The last pass poses three times for each frame.
    progress.begin("Fitting hitboxes", frames.len() * (1 + ROUNDS + 3))?;
    let usual = usual_transforms(character, &frames);
    let size = Some(character.mesh(&character.pose(None, 0.0)).bounds().diagonal()).filter(|size| size.is_normal());
    let fitter = Fitter { character, bending: &vertices.bending, frames, usual, size: size.unwrap_or(1.0), progress };

    let mut rigid = vec![Vec::new(); character.joints().len()];
    vertices.rigid.iter().for_each(|vertex| rigid[vertex.joint].push(vertex.position));
    let mut points = rigid.clone();
    fitter.add_seeds(&mut points);

    let mut axes = vec![DMat3::IDENTITY; points.len()];
    let mut volumes = fitter.measure(&axes, &mut points)?;
    let joint_aligned_volume = fitter.at_rest(&volumes);
    let mut searched = vec![0; points.len()];
    let mut tried = axes.clone();
    for _ in 0..ROUNDS {
        // A joint that gained no points would only find the same axes again.
        (&mut tried, &points, &mut searched).into_par_iter().for_each(|(tried, points, searched)| {
            if std::mem::replace(searched, points.len()) < points.len() {
                *tried = fit_axes(points);
            }
        });
        for (joint, volume) in fitter.measure(&tried, &mut points)?.into_iter().enumerate() {
            if volume.padded < volumes[joint].padded {
                (axes[joint], volumes[joint]) = (tried[joint], volume);
            }
        }
    }

    let paths = fitter.measure_paths(&axes)?;
    let boxes = (0..axes.len()).map(|joint| {
        let path = paths[joint];
        let path = if path.is_empty() { path } else { path.grown(PATH_ROOM * path.diagonal()) };
        let extents = extents_along(axes[joint], &rigid[joint]).union(path);
        (!extents.is_empty()).then(|| box_along(axes[joint], fitter.padded(joint, axes[joint], extents)))
    });
    Ok(Fitted { boxes: boxes.collect(), joint_aligned_volume })
}

/// The volume of a box in its joint's space: just round its points, and as it will be made.
#[derive(Clone, Copy, Default)]
struct BoxVolume {
    tight: f64,
    padded: f64,
}

impl Fitter<'_> {
    /// Each bending vertex in its joint's space, or NaN while the joint is hiding.
    fn sample(&self, vertices: &[BendingVertex], clip: Option<usize>, time: f64) -> Vec<DVec3> {
        if vertices.is_empty() {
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
        let mut points = Vec::with_capacity(vertices.len());
        for_each_posed(self.character, &pose, vertices, |vertex, world| {
            points.push(into_joint[vertex.joint].transform_point3(world));
        });
        points
    }

    fn add_seeds(&self, points: &mut [Vec<DVec3>]) {
        let stride = (self.frames.len() * self.bending.len()).div_ceil(SEED_POINTS).max(1);
        for frame in self.frames.iter().step_by(stride) {
            let sample = self.bending.iter().zip(self.sample(self.bending, frame.clip, frame.time));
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

    /// Each joint's volume along given axes, over all frames. What sticks out of `points` is added to them.
    fn measure(&self, axes: &[DMat3], points: &mut [Vec<DVec3>]) -> Result<Vec<BoxVolume>, Cancelled> {
        let batches = self.in_batches(axes, 1, |frame, reaches| {
            for (vertex, point) in self.bending.iter().zip(self.sample(self.bending, frame.clip, frame.time)) {
                reaches[vertex.joint].include(point);
            }
        })?;
        let volumes = points.iter_mut().enumerate().map(|(joint, points)| {
            let known = extents_along(axes[joint], points);
            let is_new = |point: &DVec3| point.is_finite() && !known.contains(axes[joint].transpose() * *point);
            points.extend(batches.iter().flat_map(|batch| batch[joint].outermost).filter(is_new));
            match batches.iter().fold(known, |all, batch| all.union(batch[joint].extents)) {
                extents if extents.is_empty() => BoxVolume::default(),
                extents => {
                    BoxVolume { tight: extents.volume(), padded: self.padded(joint, axes[joint], extents).volume() }
                }
            }
        });
        Ok(volumes.collect())
    }

    /// Each joint's extents over the whole paths of its bending vertices, between the frames too.
    fn measure_paths(&self, axes: &[DMat3]) -> Result<Vec<Aabb>, Cancelled> {
        let batches = self.in_batches(axes, 3, |Frame { clip, time, until }, reaches| {
            let [start, middle, end] =
                [time, time.midpoint(until), until].map(|time| self.sample(self.bending, clip, time));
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

    /// Extents with room for rounding and no flat side, both measured in the world.
    fn padded(&self, joint: usize, axes: DMat3, extents: Aabb) -> Aabb {
        // A row of the inverse tells how far along an axis one unit across that axis's faces is.
        let rows = inverse(self.usual[joint] * axes).unwrap_or(DMat3::IDENTITY).transpose();
        let size = DVec3::new(rows.x_axis.length(), rows.y_axis.length(), rows.z_axis.length()) * self.size;
        let half = (extents.size() / 2.0 + size * ROUNDING_ROOM).max(size * LEAST_THICKNESS / 2.0);
        Aabb { min: extents.center() - half, max: extents.center() + half }
    }

    fn at_rest(&self, volumes: &[BoxVolume]) -> f64 {
        let rest = self.character.pose(None, 0.0);
        let scale = |joint: usize| self.character.world_from_joint(&rest, joint).matrix3.determinant().abs();
        volumes.iter().enumerate().map(|(joint, volume)| volume.tight * scale(joint)).sum()
    }
}

fn extents_along(axes: DMat3, points: &[DVec3]) -> Aabb {
    let box_from_joint = axes.transpose();
    Aabb::around(points.iter().map(|point| box_from_joint * *point))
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
