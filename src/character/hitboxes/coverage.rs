//! How well the boxes hold the vertices, clip by clip.

use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;

use super::Hitboxes;
use super::posed::Solid;
use super::vertices::{RigidVertex, for_each_posed};
use crate::character::{Clip, Pose};
use crate::{Cancelled, Progress};

/// A clip's worst frame: the one with the most vertices outside every box, and of those the widest gap.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClipCoverage {
    /// The clip's name.
    pub clip: String,
    /// The share of the vertices that lie in some box at that frame.
    pub covered: f64,
    /// The frame's time in seconds.
    pub worst_time: f64,
    /// The joint of the vertex that is furthest from every box, if any is outside.
    pub worst_joint: Option<String>,
    /// How far that vertex is from the nearest box.
    pub worst_gap: f64,
    /// How many vertices are outside.
    pub outside: usize,
}

/// A vertex that no box holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outside {
    pub position: DVec3,
    /// The joint that pulls it hardest.
    pub joint: usize,
    /// The distance to the nearest box.
    pub gap: f64,
    /// How many vertices of the file lie here.
    pub copies: usize,
}

/// What can be settled once for all frames.
struct Checker<'a> {
    hitboxes: &'a Hitboxes,
    /// The rigid vertices outside their own joint's box. The others are inside it in every pose.
    loose: Vec<RigidVertex>,
}

impl Hitboxes {
    /// The worst frame of each clip. Every key is checked, and at least 60 frames a second.
    pub fn coverage(&self, progress: &Progress) -> Result<Vec<ClipCoverage>, Cancelled> {
        let times: Vec<Vec<f64>> = self.character.clips().par_iter().map(checked_times).collect();
        progress.begin("Measuring coverage", times.iter().map(Vec::len).sum())?;
        let checker = Checker::new(self);
        times.par_iter().enumerate().map(|(clip, times)| checker.worst_frame(clip, times, progress)).collect()
    }

    /// The vertices that lie in no box at a pose.
    pub(crate) fn outside(&self, pose: &Pose) -> Vec<Outside> {
        Checker::new(self).outside(pose)
    }
}

/// The frames that boxes are fitted at, and the moments half way between them.
fn checked_times(clip: &Clip) -> Vec<f64> {
    let frames = clip.frames();
    frames.array_windows().flat_map(|&[time, next]| [time, time.midpoint(next)]).chain([clip.duration]).collect()
}

impl<'a> Checker<'a> {
    fn new(hitboxes: &'a Hitboxes) -> Self {
        let solids: Vec<Option<Solid>> = hitboxes.boxes.iter().map(|shape| shape.map(Solid::new)).collect();
        let is_loose = |vertex: &RigidVertex| !solids[vertex.joint].is_some_and(|own| own.contains(vertex.position));
        Self { hitboxes, loose: hitboxes.vertices.rigid.iter().copied().filter(is_loose).collect() }
    }

    fn worst_frame(&self, clip: usize, times: &[f64], progress: &Progress) -> Result<ClipCoverage, Cancelled> {
        let Hitboxes { character, vertices, .. } = self.hitboxes;
        let frames = times.par_iter().map(|&time| {
            let outside = self.outside(&character.pose(Some(clip), time));
            let count: usize = outside.iter().map(|vertex| vertex.copies).sum();
            progress.advance(1).map(|()| (time, count, outside.into_iter().max_by(|a, b| a.gap.total_cmp(&b.gap))))
        });
        let frames: Vec<(f64, usize, Option<Outside>)> = frames.collect::<Result<_, _>>()?;
        let gap = |furthest: Option<Outside>| furthest.map_or(0.0, |vertex| vertex.gap);
        // Reversed, because `max_by` keeps the last of equals.
        let worst = frames.into_iter().rev().max_by(|a, b| a.1.cmp(&b.1).then(gap(a.2).total_cmp(&gap(b.2))));
        let (worst_time, outside, furthest) = worst.unwrap_or_default();
        Ok(ClipCoverage {
            clip: character.clips()[clip].name.clone(),
            covered: 1.0 - outside as f64 / vertices.count as f64,
            worst_time,
            worst_joint: furthest.map(|vertex| character.joints()[vertex.joint].name.clone()),
            worst_gap: gap(furthest),
            outside,
        })
    }

    fn outside(&self, pose: &Pose) -> Vec<Outside> {
        let Hitboxes { character, vertices, .. } = self.hitboxes;
        let posed = self.hitboxes.posed(pose);
        let mut outside = Vec::new();
        let mut check = |joint: usize, copies: usize, position: DVec3| {
            if !posed.holds(joint, position) {
                outside.push(Outside { position, joint, gap: posed.distance(position), copies });
            }
        };
        for &RigidVertex { joint, copies, position } in &self.loose {
            check(joint, copies, character.world_from_joint(pose, joint).transform_point3(position));
        }
        for_each_posed(character, pose, &vertices.bending, |vertex, world| check(vertex.joint, vertex.copies, world));
        outside
    }
}
