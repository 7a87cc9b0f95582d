//! Point bullets, stepped at a fixed rate against hitboxes and a level.

use glam::DVec3;

use super::{PosedHitboxes, PosedSkin};

/// A character at one tick.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub boxes: &'a PosedHitboxes,
    /// It stops nothing, and only tells what a shot was aimed at.
    pub skin: &'a PosedSkin<'a>,
}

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
    /// Whether it has skipped a box or pierced the skin.
    has_passed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BulletOutcome {
    /// It stopped in the box of this joint.
    Hit { joint: usize },
    /// It passed through the box of this joint between two position tests, and flies on.
    Skipped { joint: usize },
    /// It entered the skin of this joint on a line that meets no box, and flies on.
    Pierced { joint: usize },
    /// The level stopped it.
    Level,
    /// It ran out of range or time.
    Expired,
}

impl BulletOutcome {
    pub fn joint(self) -> Option<usize> {
        match self {
            Self::Hit { joint } | Self::Skipped { joint } | Self::Pierced { joint } => Some(joint),
            Self::Level | Self::Expired => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BulletEvent {
    pub outcome: BulletOutcome,
    pub point: DVec3,
    /// For a hit, the joint whose skin is first on the bullet's line.
    pub skin: Option<usize>,
    /// Whether the bullet has gone through the character, in this tick or before.
    pub has_passed: bool,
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
            self.bullets.push(Bullet {
                trail: vec![origin],
                stopped_for: None,
                velocity,
                range_left: range,
                tests: 0,
                has_passed: false,
            });
        }
    }

    /// Those in flight and those that stopped lately, oldest first.
    pub fn all(&self) -> &[Bullet] {
        &self.bullets
    }

    /// Moves every bullet on. `level` gives the share of a segment at which it first meets the level.
    pub fn tick(
        &mut self,
        target: Option<Target>,
        test: BulletTest,
        level: impl Fn(DVec3, DVec3) -> Option<f64>,
    ) -> Vec<BulletEvent> {
        let mut events = Vec::new();
        for bullet in &mut self.bullets {
            match &mut bullet.stopped_for {
                Some(seconds) => *seconds += Self::TICK,
                None => bullet.fly(target, test, &level, &mut events),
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
        target: Option<Target>,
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
        match (target.map(|target| target.boxes), test) {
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

        let line_end = to + self.velocity.normalize_or_zero() * self.range_left.max(step.length());
        let is_hit = matches!(stop, Some(BulletOutcome::Hit { .. }));
        let skin = target.filter(|_| is_hit).and_then(|it| it.skin.crossing(self.trail[0], line_end)).map(|it| it.1);
        let skipped = skipped.map(|hit| (BulletOutcome::Skipped { joint: hit.index }, hit.t));
        let passed = skipped.or_else(|| {
            let target = target.filter(|_| !is_hit && !self.has_passed)?;
            let (t, joint) = target.skin.crossing(from, to)?;
            target.boxes.shoot(from, line_end).hit.is_none().then_some((BulletOutcome::Pierced { joint }, t))
        });
        self.has_passed |= passed.is_some();

        let (has_passed, flight_tests) = (self.has_passed, self.tests);
        let event =
            |outcome, point| BulletEvent { outcome, point, skin, has_passed, visited: visited.clone(), flight_tests };
        events.extend(passed.map(|(outcome, t)| event(outcome, from.lerp(to, t))));
        events.extend(stop.map(|outcome| event(outcome, to)));
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::character::{Hitboxes, Pose};

    /// A box for the chest, and one for the head that spans z from -0.125 to 0.125.
    fn target() -> (Hitboxes, Pose) {
        let model = crate::import::load_bytes("character.glb", include_bytes!("../../assets/character.glb"));
        let character = model.unwrap().character.unwrap();
        let hitboxes = Hitboxes::from_json(&character, include_str!("../../tests/samples/hitboxes-v1.json"));
        (hitboxes.unwrap(), character.pose(None, 0.0))
    }

    /// The events of a shot at the head from z = 3.5, with a wall across its way at `wall`, until it has faded.
    fn shoot(speed: f64, test: BulletTest, wall: f64) -> Vec<BulletEvent> {
        shoot_from(dvec3(0.0, 1.7, 3.5), speed, test, wall)
    }

    fn shoot_from(origin: DVec3, speed: f64, test: BulletTest, wall: f64) -> Vec<BulletEvent> {
        let ((hitboxes, pose), mut bullets, mut events) = (target(), Bullets::default(), Vec::new());
        let target = Target { boxes: &hitboxes.posed(&pose), skin: &hitboxes.skin().posed(&pose) };
        let level =
            |from: DVec3, to: DVec3| Some((wall - from.z) / (to.z - from.z)).filter(|t| (0.0..=1.0).contains(t));
        bullets.fire(origin, DVec3::NEG_Z * speed, 20.0);
        while !bullets.all().is_empty() {
            events.extend(bullets.tick(Some(target), test, level));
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
            let (hitboxes, pose) = target();
            let volumes = hitboxes.posed(&pose).volumes();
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
    fn a_shot_through_bare_skin_is_told_once_with_its_joint_and_a_hit_knows_what_it_was_aimed_at() {
        const HIPS: usize = 0;
        for speed in [2.0, 600.0] {
            let events = shoot_from(dvec3(0.01, 0.95, 3.5), speed, BulletTest::Swept, -2.0);
            let told: Vec<_> = events.iter().map(|event| (event.outcome, event.has_passed)).collect();
            assert_eq!(told, [(BulletOutcome::Pierced { joint: HIPS }, true), (BulletOutcome::Level, true)]);
            assert!((0.05..0.2).contains(&events[0].point.z), "{}", events[0].point);
        }
        let aimed_at = |x: f64, y: f64| {
            let events = shoot_from(dvec3(x, y, 3.5), 60.0, BulletTest::Swept, -2.0);
            assert_eq!(events[0].outcome, BulletOutcome::Hit { joint: HEAD });
            events[0].skin
        };
        assert_eq!([aimed_at(0.01, 1.7), aimed_at(0.098, 1.795)], [Some(HEAD), None]);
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
