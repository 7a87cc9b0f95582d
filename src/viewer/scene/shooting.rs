//! Bullets in flight, and the record of what they met. They are the one part of a scene that is not saved.

use std::collections::VecDeque;

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::Scene;
use crate::character::{BulletEvent, BulletOutcome, BulletTest, Bullets, Target};
use crate::geometry::OrientedBox;
use crate::viewer::camera::View;

const LONGEST_LOG: usize = 200;

#[derive(Default)]
pub struct Shooting {
    pub bullets: Bullets,
    /// Time that has passed but does not yet fill a tick.
    owed_seconds: f64,
    /// How red each joint's box is, from 1 when it is hit down to 0.
    pub glow: FxHashMap<usize, f64>,
    /// The volumes that the last hit tested, as they stood then.
    pub visited: Vec<OrientedBox>,
    /// The newest first. Each leaves a mark for as long as it is here.
    pub log: VecDeque<ShotRecord>,
}

pub struct ShotRecord {
    pub outcome: BulletOutcome,
    /// For a hit, the joint whose skin lies on the shot's line.
    pub skin: Option<usize>,
    /// In the space of the outcome's joint if it has one, so that the mark moves with it.
    point: DVec3,
    pub clip_time: f64,
    pub tests: usize,
}

impl ShotRecord {
    /// Where its mark is now.
    pub fn place(&self, scene: &Scene) -> Option<DVec3> {
        match self.outcome.joint() {
            Some(joint) => Some(scene.actor().world_from_joint(joint)?.transform_point3(self.point)),
            None => (self.outcome == BulletOutcome::Level).then_some(self.point),
        }
    }

    pub fn verdict(&self, scene: &Scene) -> String {
        let name = |joint| scene.actor().joint_name(joint);
        match (self.outcome, self.skin) {
            (BulletOutcome::Hit { joint }, None) => format!("Hit {}, though it passes the body by", name(joint)),
            (BulletOutcome::Hit { joint }, Some(skin)) if skin != joint => {
                format!("Hit {}, though it was aimed at {}", name(joint), name(skin))
            }
            (BulletOutcome::Hit { joint }, _) => format!("Hit {}", name(joint)),
            (BulletOutcome::Skipped { joint }, _) => format!("Skipped {} between two ticks", name(joint)),
            (BulletOutcome::Pierced { joint }, _) => {
                format!("Passed through the skin near {}, where there is no box", name(joint))
            }
            (BulletOutcome::Level, _) => "Stopped by the level".to_owned(),
            (BulletOutcome::Expired, _) => "Missed the body and every box".to_owned(),
        }
    }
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
        let actor = self.actor();
        let (hitboxes, boxes, pose) = (actor.hitboxes().ok(), actor.posed_hitboxes().ok(), actor.pose().ok());
        let skin = hitboxes.as_ref().zip(pose).map(|(hitboxes, pose)| hitboxes.skin().posed(&pose));
        let target = boxes.as_deref().zip(skin.as_ref()).map(|(boxes, skin)| Target { boxes, skin });
        let level = self.has_level().then(|| self.collision().collider().ok()).flatten();
        let test = if self.settings.character.swept_bullets { BulletTest::Swept } else { BulletTest::PositionOnly };
        self.shooting.glow.retain(|_, glow| {
            *glow -= seconds / Bullets::LINGER;
            *glow > 0.0
        });
        self.shooting.owed_seconds += seconds;
        while self.shooting.owed_seconds >= Bullets::TICK {
            self.shooting.owed_seconds -= Bullets::TICK;
            let wall = |from, to| level.as_ref()?.ray(from, to).map(|hit| hit.t);
            for BulletEvent { outcome, point, skin, visited, has_passed, .. } in
                self.shooting.bullets.tick(target, test, wall)
            {
                if let (BulletOutcome::Hit { joint }, Some(boxes)) = (outcome, &boxes) {
                    let volumes = boxes.volumes();
                    self.shooting.visited = visited.iter().map(|&volume| volumes[volume].shape).collect();
                    self.shooting.glow.insert(joint, 1.0);
                }
                // Where a bullet ends is no news once it has gone through the character.
                if has_passed && outcome.joint().is_none() {
                    continue;
                }
                let carrier = outcome.joint().and_then(|joint| self.actor().world_from_joint(joint));
                let point = carrier.map_or(point, |world| world.inverse().transform_point3(point));
                let skin = skin.zip(hitboxes.as_ref()).map(|(joint, all)| all.nearest_with_box(joint).unwrap_or(joint));
                let clip_time = self.settings.character.time;
                self.shooting.log.push_front(ShotRecord { outcome, skin, point, clip_time, tests: visited.len() });
            }
        }
        self.shooting.log.truncate(LONGEST_LOG);
    }
}
