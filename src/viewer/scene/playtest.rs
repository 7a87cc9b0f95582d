//! The user's own walk through the level. It is no setting, so it is not saved or undone.

use std::collections::VecDeque;

use glam::DVec3;

use super::Scene;
use crate::check::{Finding, Rule};
use crate::ground::standing;
use crate::steering::Controller;
use crate::{World, text};

/// In metres: how high the user jumps when the agent has been given no jump.
const USUAL_JUMP: f64 = 1.0;

/// The trail has a point for each half radius, and forgets its oldest past this many.
const LONGEST_TRAIL: usize = 4000;

/// In radii: how far before a leak or a trap a playtest starts.
const RUN_UP: f64 = 6.0;

/// At a higher tick rate than this many a frame, time slows down and the window stays quick.
const MOST_TICKS: f64 = 64.0;

pub struct Playtest {
    pub controller: Controller,
    pub start: DVec3,
    /// Each point, and whether the feet came to it from the one before.
    pub trail: VecDeque<(DVec3, bool)>,
    /// How the last attempt ended.
    pub ending: Option<String>,
    pub is_first_person: bool,
    /// How far behind the user wants the camera, and how far it was when walls had pushed it in.
    pub leash: [f64; 2],
    wants_jump: bool,
    /// The seconds that are left over from the last whole tick.
    spare: f64,
}

impl Scene {
    pub fn playtest(&self) -> Option<&Playtest> {
        self.reach_caches.playtest.as_ref()
    }

    pub fn playtest_mut(&mut self) -> &mut Option<Playtest> {
        &mut self.reach_caches.playtest
    }

    fn playing_world(&self) -> World {
        let mut world = self.settings.world();
        world.agent.jump = self.settings.agent.jump.unwrap_or(world.units.metres(USUAL_JUMP));
        world
    }

    /// Puts the capsule at a point, or at the nearest with room to stand. It keeps the trail and the camera's kind.
    pub fn start_playtest(&mut self, at: DVec3) -> anyhow::Result<()> {
        let (world, (body, waist)) = (self.playing_world(), self.playing_world().body());
        Controller::new(&world, at)?;
        let lifted = at + world.up.vector() * world.agent.radius / 2.0;
        let start = match self.collision().collider() {
            Ok(collider) if !collider.contact(lifted + waist, body).triangles.is_empty() => {
                standing::nearest_place(&collider, &world, at, |_| true).unwrap_or(lifted)
            }
            _ => lifted,
        };
        let (controller, before) = (Controller::new(&world, start)?, self.playtest_mut().take());
        let is_first_person = before.as_ref().is_some_and(|before| before.is_first_person);
        let leash = before.as_ref().map_or([4.0 * world.agent.height, 0.0], |before| before.leash);
        let mut trail = before.map(|before| before.trail).unwrap_or_default();
        trail.push_back((start, false));
        let (ending, wants_jump, spare) = Default::default();
        *self.playtest_mut() =
            Some(Playtest { controller, start: at, trail, ending, is_first_person, leash, wants_jump, spare });
        Ok(())
    }

    /// Where to start so as to walk into a finding.
    pub fn approach_to(&self, finding: &Finding) -> DVec3 {
        let World { up, agent, .. } = self.settings.world();
        if finding.rule == Rule::Tunnel || finding.path.is_empty() {
            return finding.position + finding.facing * 2.0 * agent.radius;
        }
        // A trap is entered at the top of the last drop that is more than a step.
        let is_drop = |leg: &[DVec3]| up.height(leg[0] - leg[1]) > agent.step && finding.rule == Rule::Stuck;
        let end = finding.path.windows(2).rposition(is_drop).map_or(finding.path.len(), |leg| leg + 1);
        let mut left = RUN_UP * agent.radius;
        for leg in finding.path[..end].windows(2).rev() {
            let length = up.ground(leg[0] - leg[1]).length();
            if left < length {
                return leg[1].lerp(leg[0], left / length);
            }
            left -= length;
        }
        finding.path[0]
    }

    /// Runs the game's ticks that fit into some seconds. A fall or a death goes back to the start.
    pub fn advance_playtest(&mut self, wish: DVec3, jumps: bool, seconds: f64) {
        let (world, collision) = (self.playing_world(), self.collision());
        let (Ok(collider), Ok(kill_volumes)) = (collision.collider(), collision.kill_volumes()) else { return };
        let (settings, Some(test)) = (&self.settings, &mut self.reach_caches.playtest) else { return };
        if *test.controller.world() != world
            && let Ok(resized) = Controller::new(&world, test.controller.feet())
        {
            test.controller = resized;
        }
        test.controller.speed = settings.check.speed.unwrap_or(test.controller.speed);
        test.controller.gravity = settings.throw.gravity.unwrap_or(world.earth_gravity());
        let (tick, (body, waist)) = (1.0 / settings.throw.tick_rate, world.body());
        (test.wants_jump, test.spare) = (test.wants_jump || jumps, (test.spare + seconds).min(MOST_TICKS * tick));

        let bottom = world.up.height(collider.mesh().bounds().min) - 4.0 * world.agent.height;
        while test.spare >= tick {
            test.spare -= tick;
            let before = test.controller.feet();
            test.controller.tick(&collider, wish, std::mem::take(&mut test.wants_jump), tick);
            let feet = test.controller.feet();
            if test.trail.back().is_none_or(|&(last, _)| last.distance(feet) >= world.agent.radius / 2.0) {
                test.trail.push_back((feet, true));
                test.trail.drain(..test.trail.len().saturating_sub(LONGEST_TRAIL));
            }
            let ending =
                if kill_volumes.as_ref().is_some_and(|kill| kill.sweep(before + waist, feet + waist, body).is_some()) {
                    "Touched a kill volume"
                } else if settings.check.kill_height.is_some_and(|height| world.up.height(feet) < height) {
                    "Fell under the kill height"
                } else if settings.check.kill_height.is_none() && world.up.height(feet) < bottom {
                    "Fell out of the level"
                } else {
                    continue;
                };
            let (start, ending) = (test.start, format!("{ending} at {}", text::vector(self.tidy(feet))));
            self.start_playtest(start).ok();
            self.playtest_mut().iter_mut().for_each(|test| test.ending = Some(ending.clone()));
            return;
        }
    }
}

impl Playtest {
    /// What the capsule is doing, in a sentence.
    pub fn verdict(&self, scene: &Scene) -> String {
        let (controller, world) = (&self.controller, self.controller.world());
        let degrees = |normal: DVec3| world.up.height(normal).clamp(-1.0, 1.0).acos().to_degrees().round();
        let contacts = controller.contacts().iter().filter(|contact| world.up.height(contact.normal) > 0.05);
        let lowest = contacts.max_by(|a, b| world.up.height(a.normal).total_cmp(&world.up.height(b.normal)));
        let Some((contact, collider)) = lowest.zip(scene.collision().collider().ok()) else {
            return "In the air".to_owned();
        };
        // The level may have been reloaded since the last tick.
        let mesh = Some(collider.mesh()).filter(|mesh| (contact.triangle as usize) < mesh.triangle_count());
        let part =
            mesh.map_or_else(String::new, |mesh| text::printable(&mesh.parts()[mesh.part_of(contact.triangle)].name));
        match controller.ground_normal() {
            Some(normal) => format!("On {part}, at {}°", degrees(normal)),
            None => format!("On {part} at {}°, which is too steep to stand on", degrees(contact.normal)),
        }
    }
}
