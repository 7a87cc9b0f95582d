//! Choosing the way to go, from the map alone.

use glam::DVec2;

use super::tuning::{Nearest, opposition};
use super::{InfluenceMap, Tuning};

/// Where the directions of neighbouring cells cancel to less than this, the agent is between two obstacles.
const BETWEEN: f64 = 0.8;

/// The sidestep begins at this force. From further off, the two sides of a door look like one wall.
const NEAR: f64 = 0.7;

/// In radii: the distance at which the agent is on the point of touching.
const TOUCHING: f64 = 1.05;

/// A force that is this nearly against the heading has no side of its own, whatever rounding says.
const DEAD_AHEAD: f64 = 1e-3;

/// What acts on the agent at one point, on the ground.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pull {
    pub wanted: DVec2,
    pub repulsion: DVec2,
    pub result: DVec2,
}

pub(super) struct Walker<'a> {
    map: &'a InfluenceMap,
    tuning: &'a Tuning,
    goal: DVec2,
    /// To the nearest obstacle, at the last pull.
    distance: f64,
    /// While an obstacle is in the way: 1 for passing it on its left and -1 on its right, and the way from it.
    passing: Option<(f64, DVec2)>,
}

impl<'a> Walker<'a> {
    pub fn new(map: &'a InfluenceMap, tuning: &'a Tuning, goal: DVec2) -> Self {
        Self { map, tuning, goal, distance: f64::INFINITY, passing: None }
    }

    pub fn pull(&mut self, at: DVec2) -> Pull {
        let wanted = (self.goal - at).normalize_or_zero();
        let nearest = self.map.nearest(at, self.tuning);
        self.distance = nearest.map_or(f64::INFINITY, |nearest| nearest.distance);
        // An obstacle that is further than the goal must not keep the agent from it.
        let nearest = nearest.filter(|nearest| nearest.distance - self.map.world.agent.radius < at.distance(self.goal));
        let force = nearest.map_or(DVec2::ZERO, |nearest| self.map.force_of(nearest, self.tuning));
        let repulsion = force * self.tuning.weight(force, wanted);
        let is_between = nearest.is_none_or(|nearest| nearest.away.length() < BETWEEN);
        let is_in_the_way =
            !is_between && force.length() > NEAR && (self.passing.is_some() || !self.is_clear(at, wanted));
        let sidestep = self.sidestep(if is_in_the_way { force } else { DVec2::ZERO }, wanted);
        Pull { wanted, repulsion, result: wanted + repulsion + sidestep }
    }

    /// Whether the map shows room straight ahead and past the obstacle, as through a door that is only just wide enough.
    fn is_clear(&self, at: DVec2, wanted: DVec2) -> bool {
        let radius = self.map.world.agent.radius;
        let steps = (4.0 * self.distance / radius).ceil().min(64.0) as u32 + 2;
        let mut ahead = (1..=steps).map(|step| at + wanted * radius * f64::from(step) / 4.0);
        ahead.all(|at| self.map.nearest(at, self.tuning).is_none_or(|nearest| nearest.distance >= TOUCHING * radius))
    }

    /// Where a stride takes the agent from the point of the last pull.
    ///
    /// In a funnel the two sides' forces cancel or take turns, and would let it creep in. So on the point
    /// of touching an obstacle whose force outweighs its wish, it slides along it or stands still.
    pub fn advance(&self, at: DVec2, stride: DVec2) -> DVec2 {
        // Twice the radius leaves room for a stride, and for the cells ahead to know of another obstacle.
        if self.distance > 2.0 * self.map.world.agent.radius {
            return at + stride;
        }
        let barrier = |to: DVec2| {
            let next = self
                .map
                .nearest(to, self.tuning)
                .filter(|next| next.distance < TOUCHING * self.map.world.agent.radius)?;
            let away = next.away.normalize_or(DVec2::X);
            let is_strong = self.map.force_of(Nearest { away, ..next }, self.tuning).length() >= 1.0;
            (is_strong && next.distance < self.distance).then_some(away)
        };
        let Some(away) = barrier(at + stride) else { return at + stride };
        let slid = at + stride.reject_from_normalized(away);
        if barrier(slid).is_none() { slid } else { at }
    }

    /// A push along the obstacle's side, which grows as the agent heads more squarely at it.
    ///
    /// The side is chosen once for each obstacle. Chosen afresh at each step, it would flip at the point
    /// of a flat face that is nearest the goal, and hold the agent there.
    fn sidestep(&mut self, force: DVec2, wanted: DVec2) -> DVec2 {
        let against = opposition(force, wanted) * ((force.length() - NEAR) / (1.0 - NEAR)).clamp(0.0, 1.0);
        if against <= 0.0 {
            self.passing = None;
            return DVec2::ZERO;
        }
        let away = force.normalize();
        let left = -away.perp();
        let side = match self.passing {
            Some((side, before)) if before.dot(away) > BETWEEN => side,
            _ if wanted.dot(left) < -DEAD_AHEAD => -1.0,
            _ => 1.0,
        };
        self.passing = Some((side, away));
        left * side * against
    }
}
