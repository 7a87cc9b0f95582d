//! Bullets in flight, and the record of what they met. They are the one part of a scene that is not saved.

use std::collections::{BTreeMap, VecDeque};

use glam::{DVec2, DVec3};

use super::Scene;
use crate::character::{BulletEvent, BulletOutcome, BulletTest, Bullets};
use crate::geometry::OrientedBox;
use crate::viewer::camera::View;

const LONGEST_LOG: usize = 200;

#[derive(Default)]
pub struct Shooting {
    pub bullets: Bullets,
    /// Time that has passed but does not yet fill a tick.
    owed_seconds: f64,
    /// How red each joint's box is, from 1 when it is hit down to 0.
    pub glow: BTreeMap<usize, f64>,
    /// The volumes that the last hit tested, as they stood then.
    pub visited: Vec<OrientedBox>,
    /// The newest first.
    pub log: VecDeque<ShotRecord>,
}

pub struct ShotRecord {
    pub outcome: BulletOutcome,
    pub point: DVec3,
    pub clip_time: f64,
    pub tests: usize,
}

impl Scene {
    /// Slow enough to watch, and fast enough that a position test misses a limb.
    pub fn bullet_speed(&self) -> f64 {
        self.settings.character.bullet_speed.unwrap_or_else(|| super::round_number(self.actor().size() * 8.0))
    }

    /// From the camera through a place on screen.
    pub fn fire(&mut self, view: &View, place: DVec2) {
        let (origin, [_, far]) = (view.unproject(place, view.camera.position), view.sight_line(place));
        let (range, speed) = (origin.distance(view.scene.center()) + view.scene.diagonal(), self.bullet_speed());
        self.shooting.bullets.fire(origin, (far - origin).normalize() * speed, range);
    }

    pub fn has_bullets_in_flight(&self) -> bool {
        !self.shooting.bullets.all().is_empty() || !self.shooting.glow.is_empty()
    }

    pub fn advance_bullets(&mut self, seconds: f64) {
        if !self.has_bullets_in_flight() {
            return;
        }
        let hitboxes = self.actor().posed_hitboxes().ok();
        let level = self.has_level().then(|| self.collision().collider().ok()).flatten();
        let test = if self.settings.character.swept_bullets { BulletTest::Swept } else { BulletTest::PositionOnly };
        let (shooting, clip_time) = (&mut self.shooting, self.settings.character.time);
        shooting.glow.retain(|_, glow| {
            *glow -= seconds / Bullets::LINGER;
            *glow > 0.0
        });
        shooting.owed_seconds += seconds;
        while shooting.owed_seconds >= Bullets::TICK {
            shooting.owed_seconds -= Bullets::TICK;
            let events = shooting
                .bullets
                .tick(hitboxes.as_deref(), test, |from, to| level.as_ref()?.ray(from, to).map(|hit| hit.t));
            for BulletEvent { outcome, point, visited, .. } in events {
                if let (BulletOutcome::Hit { joint }, Some(hitboxes)) = (outcome, &hitboxes) {
                    let volumes = hitboxes.volumes();
                    shooting.visited = visited.iter().map(|&volume| volumes[volume].shape).collect();
                    shooting.glow.insert(joint, 1.0);
                }
                shooting.log.push_front(ShotRecord { outcome, point, clip_time, tests: visited.len() });
            }
        }
        shooting.log.truncate(LONGEST_LOG);
    }
}
