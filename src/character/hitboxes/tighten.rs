//! The surface fit: boxes that hold the skin and as little air as they can.
//!
//! The least box round a joint's own skin is not the goal. Boxes overlap, a corner that is buried in the body
//! costs nothing, and a patch of skin needs only one of them. So each box in turn is moved to lower one cost,
//! with the others standing still: the shots that it alone takes for nothing, plus a price on the skin that it
//! alone would leave bare. That price starts low, so that all the boxes draw back from their seams, and rises, so
//! that each patch goes to the box that can take it most cheaply.

use glam::{DAffine3, DVec3};

use super::candidate::{Candidate, Cost, Probe};
use super::score::{Tally, VOLLEYS_A_POSE};
use super::skin::evenly;
use super::volley::{Volley, spacing_for};
use super::{Hitboxes, inverse};
use crate::character::Pose;
use crate::geometry::OrientedBox;
use crate::mesh::bulk;
use crate::{Cancelled, Progress};

/// The poses that are sampled, unless there are so many clips that each would get fewer than two.
const POSES: usize = 192;
/// Points on the skin in all poses together: so many for each box, and the least and the most in all.
const POINTS_A_BOX: usize = 1800;
const POINTS: [usize; 2] = [36_000, 120_000];
/// About how many shots at the body there are for each of those.
const SHOTS_A_POINT: f64 = 0.8;
/// A box with fewer points in it stays as it is, since it would shrink onto those few.
const LEAST_POINTS: usize = 120;
/// What leaving all the skin bare would cost, in phantom shots, in each round. Beside it, how far a box is first
/// tried turned, in radians. The last price leaves a fox's skin 2% bare, and lets one shot in a thousand through.
const ROUNDS: [(f32, f32); 4] = [(0.8, 0.3), (1.5, 0.15), (3.0, 0.07), (3.0, 0.03)];
/// The same for skin outside its own joint's box, though inside another. It keeps each box on its own limb.
const STRAY_PRICE: f32 = 0.8;
/// The same for a box's mean shadow. It keeps buried faces close, which no shot would.
const SIZE_PRICE: f64 = 0.05;
/// A clip that lets more shots through has its price raised, and the boxes are moved again.
const MOST_MISSED: f64 = 0.002;
const PRICE_RISE: f32 = 4.0;
const MOST_RISES: usize = 4;
/// The share of the phantom shots that must be saved. Less could be the chance of the sample.
const LEAST_GAIN: f32 = 0.02;
/// The poses of all clips together at which that is checked, and the least for one.
const CHECKED_POSES: usize = 48;
const LEAST_CHECKED_POSES: usize = 2;

/// One pose's points and shots, in the world.
struct Sample {
    pose: Pose,
    /// The index of its clip; the rest pose comes after the last.
    group: usize,
    /// The points of the skin first, and then the shots that miss it.
    probes: Vec<WorldProbe>,
    /// The mean shadow of the skin.
    shadow: f64,
}

struct WorldProbe {
    at: DVec3,
    kind: Kind,
    /// Its share of the skin, or of the shots at the body, over all poses.
    weight: f32,
}

#[derive(Clone, Copy)]
enum Kind {
    Skin { joint: usize },
    Air { direction: DVec3 },
}

/// A box that is being moved, and the probes within its reach.
struct Mover {
    joint: usize,
    candidate: Candidate,
    /// Each with the index of its sample, and its own index there.
    probes: Vec<(Probe, u32, u32)>,
    /// Whether there are enough of them to go by.
    may_move: bool,
    size_price: f32,
}

struct Tightener {
    samples: Vec<Sample>,
    movers: Vec<Mover>,
    /// For each probe of each sample, how many boxes it is in.
    holders: Vec<Vec<u32>>,
    /// For each group of samples, what its price is multiplied by.
    surcharges: Vec<f32>,
}

/// From boxes that hold all the skin. `None` where none were found that have clearly less air and stop the shots.
pub(super) fn tighten(loose: &Hitboxes, progress: &Progress) -> Result<Option<Hitboxes>, Cancelled> {
    let clips = loose.character.clips().len();
    let mut tightener = Tightener::new(loose, progress)?;
    let phantom_before = tightener.phantom();
    progress.begin("Tightening hitboxes", ROUNDS.len() * tightener.movers.len())?;
    for (price, turn) in ROUNDS {
        tightener.round(price, turn, progress)?;
    }
    let poses = (CHECKED_POSES / clips.max(1)).max(LEAST_CHECKED_POSES);
    for _ in 0..=MOST_RISES {
        if tightener.phantom() >= phantom_before * (1.0 - LEAST_GAIN) {
            break;
        }
        let tight = tightener.boxes(loose);
        progress.begin("Shooting at the hitboxes", clips * poses)?;
        let mut tallies: Vec<Tally> = bulk::try_map(0..clips, |clip| tight.tally_clip(clip, poses, progress))?;
        tallies.push(tight.tally(&tight.character.pose(None, 0.0), 0..LEAST_CHECKED_POSES * VOLLEYS_A_POSE));
        if tallies.iter().all(|tally| tally.missed() <= MOST_MISSED) {
            return Ok(Some(tight));
        }
        for (surcharge, tally) in tightener.surcharges.iter_mut().zip(&tallies) {
            *surcharge *= if tally.missed() > MOST_MISSED * 0.75 { PRICE_RISE } else { 1.0 };
        }
        let (price, turn) = ROUNDS[ROUNDS.len() - 1];
        tightener.round(price, turn, progress)?;
    }
    Ok(None)
}

impl Tightener {
    fn new(loose: &Hitboxes, progress: &Progress) -> Result<Self, Cancelled> {
        let groups = loose.character.clips().len() + 1;
        let poses = POSES.max(2 * groups);
        progress.begin("Sampling the skin", poses)?;
        let samples = bulk::try_map(0..poses, |nth| progress.advance(1).map(|()| Sample::take(loose, nth, poses)))?;
        let movers: Vec<Mover> =
            bulk::gather(loose.boxes.len(), |joint| Some(Mover::new(loose, joint, loose.boxes[joint]?, &samples)));

        let mut holders: Vec<Vec<u32>> = samples.iter().map(|sample| vec![0; sample.probes.len()]).collect();
        for (sample, index) in movers.iter().flat_map(Mover::held) {
            holders[sample][index] += 1;
        }
        Ok(Self { samples, movers, holders, surcharges: vec![1.0; groups] })
    }

    fn round(&mut self, price: f32, turn: f32, progress: &Progress) -> Result<(), Cancelled> {
        for mover in self.movers.iter_mut().filter(|mover| mover.may_move) {
            progress.advance(1)?;
            mover.held().for_each(|(sample, index)| self.holders[sample][index] -= 1);
            let mut cost = Cost { points: Vec::new(), shots: Vec::new(), size_price: mover.size_price };
            for &(probe, sample, index) in &mover.probes {
                let (is_alone, sample) =
                    (self.holders[sample as usize][index as usize] == 0, &self.samples[sample as usize]);
                let WorldProbe { kind, weight, .. } = sample.probes[index as usize];
                match kind {
                    Kind::Air { .. } if is_alone => cost.shots.push((probe, weight)),
                    Kind::Skin { joint } if is_alone || joint == mover.joint => {
                        let bare = if is_alone { price * self.surcharges[sample.group] } else { 0.0 };
                        let stray = if joint == mover.joint { STRAY_PRICE } else { 0.0 };
                        cost.points.push((probe.at, (bare + stray) * weight));
                    }
                    _ => {}
                }
            }
            mover.candidate = mover.candidate.improved(&cost, turn);
            mover.held().for_each(|(sample, index)| self.holders[sample][index] += 1);
        }
        Ok(())
    }

    /// The shots that pass the skin and hit a box.
    fn phantom(&self) -> f32 {
        let probes =
            self.samples.iter().zip(&self.holders).flat_map(|(sample, holders)| sample.probes.iter().zip(holders));
        let stopped = probes.filter(|&(probe, &holders)| holders > 0 && matches!(probe.kind, Kind::Air { .. }));
        stopped.map(|(probe, _)| probe.weight).sum()
    }

    fn boxes(&self, loose: &Hitboxes) -> Hitboxes {
        let mut boxes = loose.boxes.clone();
        for mover in self.movers.iter().filter(|mover| mover.candidate.has_moved()) {
            boxes[mover.joint] = Some(mover.candidate.shape());
        }
        loose.with_boxes(boxes)
    }
}

impl Sample {
    fn take(loose: &Hitboxes, nth: usize, poses: usize) -> Self {
        let clips = loose.character.clips();
        let group = nth % (clips.len() + 1);
        let time = clips.get(group).map_or(0.0, |clip| clip.duration * evenly::<1>(nth / (clips.len() + 1))[0]);
        let pose = loose.character.pose((group < clips.len()).then_some(group), time);
        let skin = loose.skin().posed(&pose);

        let count = (POINTS_A_BOX * loose.boxes.iter().flatten().count()).clamp(POINTS[0], POINTS[1]).div_ceil(poses);
        let points = skin.scatter(count, nth);
        let weight = 1.0 / (points.len() * poses) as f32;
        let mut probes: Vec<_> =
            points.iter().map(|&(at, joint)| WorldProbe { at, kind: Kind::Skin { joint }, weight }).collect();
        if let Some(spacing) = spacing_for(&skin, (count as f64 * SHOTS_A_POINT).ceil() as usize) {
            let reaches: Vec<_> =
                loose.posed(&pose).boxes().map(|(joint, shape)| (joint, Candidate::reach(shape))).collect();
            let volley = Volley::fire(&skin, &reaches, spacing, nth);
            // The area gives a steadier unit than this one volley, which may see the body end on.
            let weight = (volley.shot_area / (skin.area() / 4.0) / poses as f64) as f32;
            let kind = Kind::Air { direction: volley.direction() };
            let near = volley
                .first_boxes(&reaches)
                .enumerate()
                .filter(|&(shot, hit)| hit.is_some() && !volley.meets_skin(shot));
            probes.extend(near.map(|(shot, _)| WorldProbe { at: volley.origin(shot), kind, weight }));
        }
        Self { pose, group, probes, shadow: skin.area() / 4.0 }
    }
}

impl Mover {
    fn new(loose: &Hitboxes, joint: usize, shape: OrientedBox, samples: &[Sample]) -> Self {
        let (candidate, mut probes, mut stretch) = (Candidate::new(shape), Vec::new(), 0.0);
        for (nth, sample) in samples.iter().enumerate() {
            let world = loose.character.world_from_joint(&sample.pose, joint) * candidate.joint_from_start();
            // A joint that is scaled to nothing cannot be hit in this pose.
            let Some(linear) = inverse(world.matrix3).filter(|_| sample.shadow > 0.0) else { continue };
            let start_from_world = DAffine3::from_mat3_translation(linear, -(linear * world.translation));
            stretch += world.matrix3.determinant().abs().cbrt().powi(2) / sample.shadow / samples.len() as f64;
            for (index, probe) in sample.probes.iter().enumerate() {
                let at = start_from_world.transform_point3(probe.at);
                let probe = match probe.kind {
                    Kind::Skin { .. } => Probe::point(at),
                    Kind::Air { direction } => Probe::line(at, linear * direction),
                };
                if candidate.can_reach(&probe) {
                    probes.push((probe, nth as u32, index as u32));
                }
            }
        }
        let points = probes.iter().filter(|(probe, ..)| probe.is_point() && candidate.meets(probe)).count();
        Self { joint, candidate, probes, may_move: points >= LEAST_POINTS, size_price: (SIZE_PRICE * stretch) as f32 }
    }

    /// The sample and the index of each probe that the box meets.
    fn held(&self) -> impl Iterator<Item = (usize, usize)> {
        let held = self.probes.iter().filter(|(probe, ..)| self.candidate.meets(probe));
        held.map(|&(_, sample, index)| (sample as usize, index as usize))
    }
}
