//! The Play tool: the user in the agent's capsule.

use egui::{Event, InputState, Key};
use glam::DVec3;

use super::{App, Tool};
use crate::check::Finding;
use crate::viewer::settings::Topic;

/// The eyes are this share of the way up the body.
const EYES: f64 = 0.9;

/// How far a camera that starts to follow looks down, for each unit ahead.
const DIP: f64 = 0.35;

impl App {
    /// Moves the capsule by the keys that are down, and the camera after it.
    pub(super) fn play_on(&mut self, context: &egui::Context, seconds: f64) {
        if self.tool != Tool::Play {
            return;
        }
        if self.scene.playtest().is_none() {
            let probe = self.scene.probing().probe().map(|probe| probe.center);
            self.play_from(self.scene.settings.check.spawn.or(probe).unwrap_or(self.view().camera.focal_point));
        }
        let right = self.view().camera.right();
        let ways = [(Key::W, Key::S, self.scene.settings.up.vector().cross(right)), (Key::D, Key::A, right)];
        let read = |input: &InputState| {
            let push = |(ahead, back, way): (Key, Key, DVec3)| {
                way * (f64::from(input.key_down(ahead)) - f64::from(input.key_down(back)))
            };
            let is_jump =
                |event: &Event| matches!(event, Event::Key { key: Key::Space, pressed: true, repeat: false, .. });
            (!input.modifiers.command).then(|| (ways.into_iter().map(push).sum(), input.events.iter().any(is_jump)))
        };
        let is_typing = context.egui_wants_keyboard_input();
        let (wish, jumps) = context.input(read).filter(|_| !is_typing).unwrap_or_default();
        self.scene.advance_playtest(wish, jumps, seconds);
        self.follow(self.view().camera.forward());
        let is_still = |test: &crate::viewer::scene::Playtest| {
            test.controller.velocity() == DVec3::ZERO && !test.controller.contacts().is_empty()
        };
        if wish != DVec3::ZERO || jumps || !self.scene.playtest().is_some_and(is_still) {
            context.request_repaint();
        }
    }

    /// Whether the key is the Play tool's.
    pub(super) fn play_key(&mut self, key: Key) -> bool {
        match key {
            _ if self.tool != Tool::Play => return false,
            Key::V => self.scene.playtest_mut().iter_mut().for_each(|test| test.is_first_person ^= true),
            Key::Backspace => self.play_again(),
            _ => return matches!(key, Key::W | Key::A | Key::S | Key::D | Key::Space),
        }
        true
    }

    pub(super) fn play_from(&mut self, point: DVec3) {
        self.play_toward(point, self.view().camera.forward());
    }

    pub(super) fn play_again(&mut self) {
        if let Some(start) = self.scene.playtest().map(|test| test.start) {
            self.play_from(start);
        }
    }

    pub(super) fn play_finding(&mut self, finding: &Finding) {
        let start = self.scene.approach_to(finding);
        self.play_toward(start, finding.position - start);
    }

    fn play_toward(&mut self, point: DVec3, way: DVec3) {
        let up = self.scene.settings.up;
        match self.scene.start_playtest(point) {
            Ok(()) => {
                (self.tool, self.scene.settings.view.verdict) = (Tool::Play, Some(Topic::Play));
                self.follow(up.compose(up.ground(way).normalize_or(glam::DVec2::Y), -DIP).normalize());
            }
            Err(error) => {
                self.tool = Tool::Inspect;
                self.notices.news(format!("Cannot play: {error}"));
            }
        }
    }

    /// Puts the camera at the eyes or behind them. Dragging and the wheel turn it and draw it back as they always do.
    fn follow(&mut self, forward: DVec3) {
        let (distance, collider) = (self.view().camera.distance(), self.scene.collision().collider());
        let (Some(test), Ok(collider)) = (self.scene.playtest_mut(), collider) else { return };
        let (world, [wanted, shown]) = (*test.controller.world(), test.leash);
        let (eyes, height) =
            (test.controller.feet() + world.up.vector() * world.agent.height * EYES, world.agent.height);
        let (position, focal_point) = if test.is_first_person {
            test.leash[1] = 0.0;
            (eyes, eyes + forward * height)
        } else {
            let wanted = (wanted * if shown > 0.0 { distance / shown } else { 1.0 }).clamp(height, 100.0 * height);
            let clear = collider.ray(eyes, eyes - forward * wanted).map_or(1.0, |hit| 0.9 * hit.t);
            test.leash = [wanted, (wanted * clear).max(world.agent.radius / 4.0)];
            (eyes - forward * test.leash[1], eyes)
        };
        // Not through `set_camera`, whose rounding would make the view shake.
        let camera = &mut self.scene.settings.camera;
        let is_there = |now: Option<DVec3>, wanted: DVec3| now.is_some_and(|now| now.distance(wanted) < 1e-6 * height);
        if !(is_there(camera.position, position) && is_there(camera.focal_point, focal_point)) {
            (camera.position, camera.focal_point) = (Some(position), Some(focal_point));
        }
        (camera.direction, camera.orthographic, self.flight) = (None, false, None);
    }
}
