//! How the boxes fare against shots from all round.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;

use super::Hitboxes;
use super::volley::{Volley, spacing_for};
use crate::character::Pose;
use crate::mesh::bulk;
use crate::sorting::Order;
use crate::{Cancelled, Progress};

/// About how many shots of a volley meet the body. The shares vary far more from side to side than within a
/// volley, so many thin volleys beat a few dense ones.
const SHOTS: usize = 1000;
/// The volleys at a single pose.
const VOLLEYS: usize = 192;
/// The volleys fired at a pose before the next is taken, which spreads the cost of posing.
pub(super) const VOLLEYS_A_POSE: usize = 8;
/// A box is said to take another joint's shots from this share of them. Neighbours always trade a few at a seam.
const LEAST_TAKEN: f64 = 0.3;
/// Joints with less than this share of all shots are passed over: a few stray shots would decide their share.
const LEAST_TARGET: f64 = 0.02;

/// How well the boxes stand for the body, in one pose or through a clip. Shots are parallel rays from all round.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The share of the skin's area that is in some box. For a clip, it is that of the worst frame.
    pub surface: f64,
    /// The share of the shots at the body that hit no box.
    pub missed: f64,
    /// The shots that hit a box and not the body, as a share of those at the body.
    pub phantom: f64,
    /// The joint with the most skin outside every box, if any is.
    pub bare_joint: Option<String>,
    /// The boxes that take many of the shots at another joint, the worst first.
    pub taken: Vec<TakenShots>,
}

/// Shots at one joint's skin that meet another joint's box first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TakenShots {
    /// The joint that they were aimed at. The skin of a joint with no box counts with the nearest above that has one.
    pub from: String,
    /// The joint whose box they hit.
    pub by: String,
    /// Their share of the shots at `from`.
    pub share: f64,
}

/// Shots, each weighed by the area that it stands for.
#[derive(Default)]
pub(super) struct Tally {
    at_body: f64,
    missed: f64,
    phantom: f64,
    /// Those at the body, by the joint that they are aimed at and then the box that they hit.
    by_joints: BTreeMap<(usize, Option<usize>), f64>,
}

impl Tally {
    /// In the order given, so that the sums do not depend on the threads.
    pub fn sum(tallies: Vec<Self>) -> Self {
        tallies.into_iter().fold(Self::default(), |mut all, one| {
            all.at_body += one.at_body;
            all.missed += one.missed;
            all.phantom += one.phantom;
            one.by_joints.into_iter().for_each(|(joints, area)| *all.by_joints.entry(joints).or_default() += area);
            all
        })
    }

    pub fn missed(&self) -> f64 {
        self.share(self.missed)
    }

    pub fn phantom(&self) -> f64 {
        self.share(self.phantom)
    }

    fn share(&self, area: f64) -> f64 {
        if self.at_body > 0.0 { area / self.at_body } else { 0.0 }
    }
}

impl Hitboxes {
    /// The score in one pose. [`Self::coverage`] gives that of each clip.
    pub fn score(&self, pose: &Pose, progress: &Progress) -> Result<Score, Cancelled> {
        progress.begin("Scoring the hitboxes", VOLLEYS)?;
        let batches = bulk::try_map(0..VOLLEYS / VOLLEYS_A_POSE, |batch| {
            progress.advance(VOLLEYS_A_POSE)?;
            Ok(self.tally(pose, batch * VOLLEYS_A_POSE..(batch + 1) * VOLLEYS_A_POSE))
        });
        Ok(self.score_of(&Tally::sum(batches?), pose))
    }

    /// Volleys at evenly spaced moments of a clip. Each costs one step of `progress`.
    pub(super) fn tally_clip(&self, clip: usize, poses: usize, progress: &Progress) -> Result<Tally, Cancelled> {
        let duration = self.character.clips()[clip].duration;
        let tallies = bulk::try_map(0..poses, |nth| {
            progress.advance(1)?;
            let pose = self.character.pose(Some(clip), duration * (nth as f64 + 0.5) / poses as f64);
            Ok(self.tally(&pose, nth * VOLLEYS_A_POSE..(nth + 1) * VOLLEYS_A_POSE))
        });
        tallies.map(Tally::sum)
    }

    /// The shots of a tally, with the skin as it is in `pose`.
    pub(super) fn score_of(&self, tally: &Tally, pose: &Pose) -> Score {
        let (name, bare) = (|joint: usize| self.character.joints()[joint].name.clone(), self.bare_skin(pose));
        let aimed_at = |joint| tally.by_joints.range((joint, None)..(joint + 1, None)).map(|(_, area)| area).sum();
        let taken = tally.by_joints.iter().filter_map(|(&(from, by), area)| {
            let (by, aimed): (usize, f64) = (by.filter(|&by| by != from)?, aimed_at(from));
            let share = area / aimed;
            let is_marked = share >= LEAST_TAKEN && tally.share(aimed) >= LEAST_TARGET;
            is_marked.then(|| TakenShots { from: name(from), by: name(by), share })
        });
        let mut taken: Vec<TakenShots> = taken.collect();
        taken.order_by(|a, b| b.share.total_cmp(&a.share));
        let (surface, bare_joint) = (1.0 - bare.share, bare.worst_joint().map(name));
        Score { surface, missed: tally.missed(), phantom: tally.phantom(), bare_joint, taken }
    }

    pub(super) fn tally(&self, pose: &Pose, volleys: Range<usize>) -> Tally {
        let (skin, boxes) = (self.skin().posed(pose), self.posed(pose).boxes().collect::<Vec<_>>());
        let mut tally = Tally::default();
        let Some(spacing) = spacing_for(&skin, SHOTS) else { return tally };
        let mut at_body = Vec::new();
        for nth in volleys {
            let volley = Volley::fire(&skin, &boxes, spacing, nth);
            for (shot, hit) in volley.first_boxes(&boxes).enumerate() {
                match volley.joint_met(shot, &skin) {
                    Some(joint) => at_body.push((joint, hit)),
                    None if hit.is_some() => tally.phantom += volley.shot_area,
                    None => {}
                }
            }
            for run in at_body.chunk_by(|a, b| a == b) {
                let ((joint, hit), area) = (run[0], run.len() as f64 * volley.shot_area);
                tally.at_body += area;
                tally.missed += if hit.is_none() { area } else { 0.0 };
                if let Some(owner) = self.nearest_with_box(joint) {
                    *tally.by_joints.entry((owner, hit)).or_default() += area;
                }
            }
            at_body.clear();
        }
        tally
    }
}
