//! `passed-through`: a body's centre went in at one side of something solid and came out at another.
//!
//! Going in is not enough, since an engine may well push a fast body back out of the floor. So an entry is kept open
//! until the body's way out is known, and the finding is then given the tick of the entry.

use glam::DVec3;

use super::stage::{Mover, Obstacle, Stage};
use super::{defect_at, enclosure, seen_from_the_side};
use crate::check::{Defect, Rule, Severity};
use crate::query::RayHit;
use crate::sorting::Order;
use crate::text;

/// The cosine between the ways in and out under which they are opposite sides,
const OPPOSITE: f64 = -0.3;
/// and over which they are one. Between the two, the body has cut a corner.
const SAME_SIDE: f64 = 0.7;
/// The cosine between two steps over which a body flies straight, so that its path is the line that we test.
const STRAIGHT: f64 = 0.985;

#[derive(Clone, Default)]
pub(super) struct Passage {
    entry: Option<Entry>,
    last_step: DVec3,
    /// The obstacle and piece that it last went through. Leaving that by its far side is no news.
    last_passed: Option<(Option<u64>, usize)>,
}

/// Where a centre crossed a surface, and has not yet come back.
#[derive(Clone)]
pub(super) struct Entry {
    pub obstacle: Option<u64>,
    /// In the obstacle's space, with its normal to the side that the body came from.
    pub hit: RayHit,
    /// In the world.
    normal: DVec3,
    piece: usize,
    one_sided: bool,
    slack: f64,
    /// Whether it came from clear of the surface, and did not just lie in it.
    came_from_clear: bool,
    flew_straight: bool,
    /// How far the obstacle moved in that tick.
    obstacle_step: f64,
    defect: Defect,
}

impl Passage {
    pub fn last_entry(&self) -> Option<&Entry> {
        self.entry.as_ref()
    }

    pub fn follow(&mut self, stage: &Stage, mover: &Mover, obstacles: &[Obstacle], defects: &mut Vec<Defect>) {
        let Some(before) = mover.before else { return *self = Self::default() };
        let path = [before.centre(), mover.body.centre()];
        let is_enclosed = |point| enclosure::holder(stage, obstacles, point, mover.least_width()).is_some();
        for (obstacle, hit) in crossings(obstacles, path) {
            let beside = |side: f64| obstacle.pose.world(hit.point + hit.normal * side * stage.slack_at(path[1]));
            let surface = obstacle.surface(hit.triangle);
            match &self.entry {
                Some(entry) if hit.back_face == entry.hit.back_face || is_enclosed(beside(-1.0)) => {}
                Some(entry) => {
                    let thickness = entry.thickness(stage, mover, obstacle, &hit);
                    self.close(stage, mover, thickness, defects);
                }
                None if hit.back_face
                    && (surface.one_sided
                        || surface.is_convex
                        || self.last_passed == Some((obstacle.id(), obstacle.piece(hit.triangle)))
                        || is_enclosed(beside(1.0))) => {}
                None => self.entry = Some(Entry::new(stage, mover, obstacle, hit, path, self.last_step)),
            }
        }
        if let Some(entry) = self.entry.as_ref().filter(|_| !is_enclosed(path[1])) {
            let obstacle = obstacles.iter().find(|obstacle| obstacle.id() == entry.obstacle);
            if let Some(is_past) = obstacle.map_or(Some(false), |it| entry.is_past_a_sheet(stage, mover, it)) {
                self.close(stage, mover, is_past.then_some(0.0), defects);
            }
        }
        self.last_step = path[1] - path[0];
    }

    /// With a thickness, the body went through.
    fn close(&mut self, stage: &Stage, mover: &Mover, thickness: Option<f64>, defects: &mut Vec<Defect>) {
        let Some((entry, thickness)) = self.entry.take().zip(thickness) else { return };
        self.last_passed = Some((entry.obstacle, entry.piece));
        let message = entry.message(stage, mover, thickness);
        defects.push(Defect { message, ..entry.defect });
    }
}

/// In the order in which they were met. Each path is taken in its obstacle's space, in which a platform stands still.
fn crossings<'a, 'o>(obstacles: &'o [Obstacle<'a>], [from, to]: [DVec3; 2]) -> Vec<(&'o Obstacle<'a>, RayHit)> {
    /// Faces that lie in each other are entered before they are left.
    const TIE: f64 = 1e-9;
    let mut crossings = Vec::new();
    for obstacle in obstacles {
        let Some(before) = obstacle.pose_before else { continue };
        obstacle.collider.for_each_ray_hit(before.local(from), obstacle.pose.local(to), |hit| {
            crossings.extend(obstacle.admits(hit.triangle).then_some((obstacle, hit)));
        });
    }
    let order = |hit: &RayHit| hit.t + if hit.back_face { TIE } else { 0.0 };
    crossings.order_by(|a, b| order(&a.1).total_cmp(&order(&b.1)));
    // A path through an edge hits both of its triangles.
    crossings.dedup_by(|a, b| a.0.id() == b.0.id() && a.1.back_face == b.1.back_face && (a.1.t - b.1.t).abs() < TIE);
    crossings
}

impl Entry {
    fn new(stage: &Stage, mover: &Mover, obstacle: &Obstacle, hit: RayHit, path: [DVec3; 2], last_step: DVec3) -> Self {
        let (surface, step) = (obstacle.surface(hit.triangle), path[1] - path[0]);
        let before = obstacle.pose_before.unwrap_or(obstacle.pose);
        let (position, normal) = (obstacle.pose.world(hit.point), obstacle.pose.rotation * hit.normal);
        let slack = stage.slack_at(position) + surface.slack + mover.body.traits.margin;
        let is_own = |contact: &crate::recording::RecordedContact| *contact.body == *mover.body.name();
        let bodies = [mover.body.name(), surface.name];
        Self {
            obstacle: obstacle.id(),
            hit,
            normal,
            piece: obstacle.piece(hit.triangle),
            one_sided: surface.one_sided,
            slack,
            came_from_clear: (before.local(path[0]) - hit.point).dot(hit.normal) > slack,
            flew_straight: (last_step == DVec3::ZERO || step.normalize_or_zero().dot(last_step.normalize()) > STRAIGHT)
                && !stage.moment.contacts().iter().any(is_own),
            obstacle_step: before.world(hit.point).distance(position),
            defect: Defect {
                position,
                size: step.length(),
                path: path.to_vec(),
                edges: vec![path],
                facing: seen_from_the_side(-normal, stage.world.up.vector()),
                ..defect_at(stage, Rule::PassedThrough, Severity::Error, stage.moment.line(), &bodies)
            },
        }
    }

    /// What a body that comes out here has gone through, unless it came back out or may have gone round.
    fn thickness(&self, stage: &Stage, mover: &Mover, obstacle: &Obstacle, exit: &RayHit) -> Option<f64> {
        let is_same = obstacle.id() == self.obstacle;
        let entered = if is_same { self.hit.point } else { obstacle.pose.local(self.defect.position) };
        let normal = if is_same { self.hit.normal } else { obstacle.pose.rotation.conjugate() * self.normal };
        let alignment = -exit.normal.dot(normal);
        if alignment < OPPOSITE {
            return Some((entered - exit.point).dot(normal).abs());
        }
        // A body that slides round a corner within a tick also seems to cut it.
        let is_one_flight = self.flew_straight && self.defect.tick == Some(stage.moment.tick());
        let depth = || obstacle.collider.closest(entered.midpoint(exit.point)).distance;
        (alignment < SAME_SIDE && is_one_flight && depth() > self.slack.max(mover.least_width() / 4.0))
            .then(|| entered.distance(exit.point))
    }

    /// For a body that is inside nothing. `None` while it may yet be pushed back.
    fn is_past_a_sheet(&self, stage: &Stage, mover: &Mover, obstacle: &Obstacle) -> Option<bool> {
        let centre = obstacle.pose.local(mover.body.centre());
        let behind = (self.hit.point - centre).dot(self.hit.normal);
        let is_in_one_step = self.came_from_clear && self.defect.tick == Some(stage.moment.tick());
        let is_under_it =
            || obstacle.collider.ray(centre, centre + self.hit.normal * (2.0 * behind + self.slack)).is_some();
        if behind < 0.0 || !is_in_one_step && !is_under_it() {
            return Some(false);
        }
        // A one-sided face pushes a body to its front for as long as they touch.
        let reach = if self.one_sided { mover.reach_along(self.normal) } else { 0.0 };
        (behind > self.slack + reach).then_some(true)
    }

    fn message(&self, stage: &Stage, mover: &Mover, thickness: f64) -> String {
        let (body, obstacle) = (mover.name(), text::printable(&self.defect.parts[1]));
        let (step, tick) = (self.defect.size, self.defect.tick.unwrap_or_default());
        let thick = if thickness > self.slack {
            format!("is {} thick", stage.describe(thickness))
        } else {
            "has no thickness".to_owned()
        };
        let moved = stage.describe(step.max(self.obstacle_step));
        if step.max(self.obstacle_step) < mover.reach_along(self.normal) {
            format!(
                "{body} went into {obstacle} in tick {tick} with a step of only {moved}, and on through it; check their \
                 layers and masks, and that the engine is what moves them"
            )
        } else if self.obstacle_step > step {
            format!(
                "{obstacle} moved {moved} in tick {tick}, right over {body}, and {thick}; slow it down or thicken it"
            )
        } else if mover.body.traits.continuous {
            format!(
                "{body} moved {moved} in tick {tick} through {obstacle}, which {thick}, although its collision is \
                 continuous; if the game put it there, record that as a teleport"
            )
        } else {
            format!("{body} moved {moved} in tick {tick}, and {obstacle} {thick}; turn on continuous collision")
        }
    }
}
