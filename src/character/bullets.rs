//! Point bullets, stepped at a fixed rate against hitboxes and a level.

use glam::DVec3;

use super::PosedHitboxes;

/// How a bullet is tested against the hitboxes. The level stops it either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BulletTest {
    /// Along its whole path in each tick.
    #[default]
    Swept,
    /// Only where it is at the end of each tick, so that a fast one skips limbs.
    PositionOnly,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bullet {
    /// Where it was fired, and then where it was after each tick.
    pub trail: Vec<DVec3>,
    /// Seconds since it stopped, or `None` in flight.
    pub stopped_for: Option<f64>,
    velocity: DVec3,
    range_left: f64,
    /// Volumes tested since it was fired.
    tests: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BulletOutcome {
    /// It stopped in the box of this joint.
    Hit { joint: usize },
    /// It passed through the box of this joint between two position tests, and flies on.
    Skipped { joint: usize },
    /// The level stopped it.
    Level,
    /// It ran out of range or time.
    Expired,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BulletEvent {
    pub outcome: BulletOutcome,
    pub point: DVec3,
    /// The volumes tested in this tick, as indices into [`PosedHitboxes::volumes`]. Its length is the count of tests.
    pub visited: Vec<usize>,
    /// Volumes tested over the whole flight.
    pub flight_tests: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bullets {
    bullets: Vec<Bullet>,
}

impl Bullets {
    /// The seconds that one [`Self::tick`] stands for.
    pub const TICK: f64 = 1.0 / 60.0;
    /// The seconds for which a stopped bullet and its trail are kept.
    pub const LINGER: f64 = 2.0;
    /// Twenty seconds, after which even the slowest bullet expires.
    const MAX_TICKS: usize = 1200;

    /// Adds a bullet that expires once it has flown `range`.
    pub fn fire(&mut self, origin: DVec3, velocity: DVec3, range: f64) {
        if origin.is_finite() && velocity.is_finite() {
            self.bullets.push(Bullet { trail: vec![origin], stopped_for: None, velocity, range_left: range, tests: 0 });
        }
    }

    /// Those in flight and those that stopped lately, oldest first.
    pub fn all(&self) -> &[Bullet] {
        &self.bullets
    }

    /// Moves every bullet on. `level` gives the share of a segment at which it first meets the level.
    pub fn tick(
        &mut self,
        hitboxes: Option<&PosedHitboxes>,
        test: BulletTest,
        level: impl Fn(DVec3, DVec3) -> Option<f64>,
    ) -> Vec<BulletEvent> {
        let mut events = Vec::new();
        for bullet in &mut self.bullets {
            match &mut bullet.stopped_for {
                Some(seconds) => *seconds += Self::TICK,
                None => bullet.fly(hitboxes, test, &level, &mut events),
            }
        }
        self.bullets.retain(|bullet| bullet.opacity() > 0.0);
        events
    }
}

impl Bullet {
    pub fn position(&self) -> DVec3 {
        self.trail[self.trail.len() - 1]
    }

    /// 1 in flight, and falling to 0 once it has stopped.
    pub fn opacity(&self) -> f64 {
        1.0 - self.stopped_for.unwrap_or(0.0) / Bullets::LINGER
    }

    fn fly(
        &mut self,
        hitboxes: Option<&PosedHitboxes>,
        test: BulletTest,
        level: impl Fn(DVec3, DVec3) -> Option<f64>,
        events: &mut Vec<BulletEvent>,
    ) {
        let (from, step) = (self.position(), self.velocity * Bullets::TICK);
        let wall = level(from, from + step);
        let mut to = from + step * wall.unwrap_or(1.0);
        self.range_left -= step.length();
        let expired = self.range_left <= 0.0 || self.trail.len() >= Bullets::MAX_TICKS;
        let mut stop = wall.map(|_| BulletOutcome::Level).or(expired.then_some(BulletOutcome::Expired));

        let mut visited = Vec::new();
        let mut skipped = None;
        match (hitboxes, test) {
            (None, _) => {}
            (Some(hitboxes), BulletTest::Swept) => {
                if let Some(hit) = hitboxes.shoot_visiting(from, to, |volume| visited.push(volume)).hit {
                    (stop, to) = (Some(BulletOutcome::Hit { joint: hit.index }), from.lerp(to, hit.t));
                }
            }
            (Some(hitboxes), BulletTest::PositionOnly) => {
                match hitboxes.test_point_visiting(to, |volume| visited.push(volume)).indices.first() {
                    Some(&joint) => stop = Some(BulletOutcome::Hit { joint }),
                    None => skipped = hitboxes.shoot(from, to).hit,
                }
            }
        }
        self.tests += visited.len();
        self.trail.push(to);
        self.stopped_for = stop.map(|_| 0.0);

        let event = |outcome, point| BulletEvent { outcome, point, visited: visited.clone(), flight_tests: self.tests };
        events.extend(skipped.map(|hit| event(BulletOutcome::Skipped { joint: hit.index }, from.lerp(to, hit.t))));
        events.extend(stop.map(|outcome| event(outcome, to)));
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::character::Hitboxes;

    /// A box for the chest, and one for the head that spans z from -0.125 to 0.125.
    fn target() -> PosedHitboxes {
        let model = crate::import::load_bytes("character.glb", include_bytes!("../../assets/character.glb"));
        let character = model.unwrap().character.unwrap();
        let hitboxes = Hitboxes::from_json(&character, include_str!("../../tests/samples/hitboxes-v1.json"));
        hitboxes.unwrap().posed(&character.pose(None, 0.0))
    }

    /// The events of a shot at the head from z = 3.5, with a wall across its way at `wall`, until it has faded.
    fn shoot(speed: f64, test: BulletTest, wall: f64) -> Vec<BulletEvent> {
        let (target, mut bullets, mut events) = (target(), Bullets::default(), Vec::new());
        let level =
            |from: DVec3, to: DVec3| Some((wall - from.z) / (to.z - from.z)).filter(|t| (0.0..=1.0).contains(t));
        bullets.fire(dvec3(0.0, 1.7, 3.5), DVec3::NEG_Z * speed, 20.0);
        while !bullets.all().is_empty() {
            events.extend(bullets.tick(Some(&target), test, level));
        }
        events
    }

    fn outcomes(events: &[BulletEvent]) -> Vec<(BulletOutcome, f64)> {
        events.iter().map(|event| (event.outcome, (event.point.z * 1e3).round() / 1e3)).collect()
    }

    const HEAD: usize = 4;

    #[test]
    fn a_swept_bullet_stops_on_the_face_of_the_box_at_any_speed() {
        for speed in [1.0, 60.0, 100_000.0] {
            let events = shoot(speed, BulletTest::Swept, -2.0);
            assert_eq!(outcomes(&events), [(BulletOutcome::Hit { joint: HEAD }, 0.125)]);
            let volumes = target().volumes();
            let visited: Vec<_> =
                events[0].visited.iter().map(|&index| (volumes[index].level, volumes[index].joint)).collect();
            assert_eq!(visited, [(0, None), (1, Some(2)), (1, Some(HEAD))]);
        }
    }

    #[test]
    fn testing_only_positions_misses_when_fast() {
        let fast = shoot(60.0, BulletTest::PositionOnly, -2.0);
        assert_eq!(outcomes(&fast), [(BulletOutcome::Skipped { joint: HEAD }, 0.125), (BulletOutcome::Level, -2.0)]);
        let slow = shoot(6.0, BulletTest::PositionOnly, -2.0);
        assert_eq!(outcomes(&slow), [(BulletOutcome::Hit { joint: HEAD }, 0.1)]);
    }

    #[test]
    fn a_wall_in_front_shields_the_box_within_one_tick() {
        assert_eq!(outcomes(&shoot(600.0, BulletTest::Swept, 1.0)), [(BulletOutcome::Level, 1.0)]);
    }

    #[test]
    fn a_bullet_expires_by_range_or_by_time() {
        assert_eq!(outcomes(&shoot(-60.0, BulletTest::Swept, -2.0)), [(BulletOutcome::Expired, 23.5)]);
        assert_eq!(outcomes(&shoot(0.0, BulletTest::Swept, -2.0)), [(BulletOutcome::Expired, 3.5)]);
    }
}
