//! How well the boxes hold the character, clip by clip.

use glam::DVec3;
use serde::Serialize;

use super::posed::Solid;
use super::vertices::{RigidVertex, for_each_posed};
use super::{Hitboxes, Score};
use crate::character::{Clip, Pose};
use crate::mesh::bulk;
use crate::{Cancelled, Progress};

/// The poses of all clips together that are shot at, and the least and the most for one clip.
const SHOT_POSES: usize = 600;
const SHOT_POSES_A_CLIP: [usize; 2] = [8, 32];
/// About how many triangles have the boxes cut out of them, over all frames. Past this, frames are skipped evenly.
const MOST_CUT_TRIANGLES: usize = 6_000_000;

/// A clip's score, and its worst frame for vertices: the one with the most outside every box, and of those the
/// widest gap.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClipCoverage {
    /// The clip's name.
    pub clip: String,
    /// How the boxes fare against shots and how much skin they hold.
    #[serde(flatten)]
    pub score: Score,
    /// The time in seconds of the frame with the most bare skin.
    pub surface_time: f64,
    /// The share of the vertices that lie in some box at their worst frame.
    pub covered: f64,
    /// That frame's time in seconds.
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
    loose: Vec<RigidVertex>,
    shot_poses: usize,
    /// The bare skin is measured at one in so many of the checked times.
    skin_stride: usize,
}

impl Hitboxes {
    /// The score of each clip, in file order. Vertices are checked at every key, and at least 60 times a second.
    pub fn coverage(&self, progress: &Progress) -> Result<Vec<ClipCoverage>, Cancelled> {
        let times: Vec<Vec<f64>> = bulk::map(self.character.clips(), checked_times);
        let frames: usize = times.iter().map(Vec::len).sum();
        let checker = Checker {
            hitboxes: self,
            loose: self.loose_vertices(),
            shot_poses: (SHOT_POSES / times.len().max(1)).clamp(SHOT_POSES_A_CLIP[0], SHOT_POSES_A_CLIP[1]),
            skin_stride: (frames * self.skin().triangles.len()).div_ceil(MOST_CUT_TRIANGLES).max(1),
        };
        progress.begin("Scoring the hitboxes", frames + times.len() * checker.shot_poses)?;
        bulk::try_map(times.iter().enumerate(), |(clip, times)| checker.check_clip(clip, times, progress))
    }

    /// The vertices that lie in no box at a pose.
    pub(crate) fn outside(&self, pose: &Pose) -> Vec<Outside> {
        self.outside_among(&self.loose_vertices(), pose)
    }

    /// The rigid vertices outside their own joint's box. The others are inside it in every pose.
    fn loose_vertices(&self) -> Vec<RigidVertex> {
        let solids: Vec<Option<Solid>> = self.boxes.iter().map(|shape| shape.map(Solid::new)).collect();
        let is_loose = |vertex: &RigidVertex| !solids[vertex.joint].is_some_and(|own| own.contains(vertex.position));
        self.vertices.rigid.iter().copied().filter(is_loose).collect()
    }

    fn outside_among(&self, loose: &[RigidVertex], pose: &Pose) -> Vec<Outside> {
        let (Self { character, vertices, .. }, posed) = (self, self.posed(pose));
        let mut outside = Vec::new();
        let mut check = |joint: usize, copies: usize, position: DVec3| {
            if !posed.holds(joint, position) {
                outside.push(Outside { position, joint, gap: posed.distance(position), copies });
            }
        };
        for &RigidVertex { joint, copies, position } in loose {
            check(joint, copies, character.world_from_joint(pose, joint).transform_point3(position));
        }
        for_each_posed(character, pose, &vertices.bending, |vertex, world| check(vertex.joint, vertex.copies, world));
        outside
    }
}

/// The frames that boxes are fitted at, and the moments half way between them.
fn checked_times(clip: &Clip) -> Vec<f64> {
    let frames = clip.frames();
    frames.array_windows().flat_map(|&[time, next]| [time, time.midpoint(next)]).chain([clip.duration]).collect()
}

impl Checker<'_> {
    fn check_clip(&self, clip: usize, times: &[f64], progress: &Progress) -> Result<ClipCoverage, Cancelled> {
        let Hitboxes { character, vertices, .. } = self.hitboxes;
        let frames: Vec<(f64, usize, Option<Outside>)> = bulk::try_map(times, |&time| {
            let outside = self.hitboxes.outside_among(&self.loose, &character.pose(Some(clip), time));
            let count: usize = outside.iter().map(|vertex| vertex.copies).sum();
            progress.advance(1).map(|()| (time, count, outside.into_iter().max_by(|a, b| a.gap.total_cmp(&b.gap))))
        })?;
        let gap = |furthest: Option<Outside>| furthest.map_or(0.0, |vertex| vertex.gap);
        // Reversed, because `max_by` keeps the last of equals.
        let worst = frames.into_iter().rev().max_by(|a, b| a.1.cmp(&b.1).then(gap(a.2).total_cmp(&gap(b.2))));
        let (worst_time, outside, furthest) = worst.unwrap_or_default();
        // Where frames are skipped, the worst for vertices is still measured: a pop of one frame shows there.
        let surface_time =
            self.barest(clip, times.iter().copied().step_by(self.skin_stride).chain([worst_time]), progress)?;
        let tally = self.hitboxes.tally_clip(clip, self.shot_poses, progress)?;
        Ok(ClipCoverage {
            score: self.hitboxes.score_of(&tally, &character.pose(Some(clip), surface_time)),
            surface_time,
            clip: character.clips()[clip].name.clone(),
            covered: 1.0 - outside as f64 / vertices.count as f64,
            worst_time,
            worst_joint: furthest.map(|vertex| character.joints()[vertex.joint].name.clone()),
            worst_gap: gap(furthest),
            outside,
        })
    }

    /// The first of the times with the most bare skin.
    fn barest(&self, clip: usize, times: impl Iterator<Item = f64>, progress: &Progress) -> Result<f64, Cancelled> {
        let shares = bulk::try_map(times, |time| {
            progress.advance(0)?;
            Ok((time, self.hitboxes.bare_skin(&self.hitboxes.character.pose(Some(clip), time)).share))
        })?;
        Ok(shares.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default().0)
    }
}
