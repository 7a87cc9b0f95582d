//! Playing the scene's clocks in real time.

use std::collections::BTreeSet;

use crate::viewer::scene::{Clock, Scene};

pub struct Playback {
    playing: BTreeSet<Clock>,
    /// The one that Space and the step keys work on.
    last_used: Option<Clock>,
    pub speed: f64,
    pub loops: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { playing: BTreeSet::new(), last_used: None, speed: 1.0, loops: true }
    }
}

impl Playback {
    pub fn is_playing(&self, clock: Clock) -> bool {
        self.playing.contains(&clock)
    }

    pub fn is_idle(&self) -> bool {
        self.playing.is_empty()
    }

    /// From the start, if it stands at its end.
    pub fn play(&mut self, scene: &mut Scene, clock: Clock) {
        if scene.timeline(clock).is_ok_and(|line| line.time >= line.duration) {
            scene.set_time(clock, 0.0);
        }
        self.playing.insert(clock);
        self.last_used = Some(clock);
    }

    pub fn restart(&mut self, scene: &mut Scene, clock: Clock) {
        scene.set_time(clock, 0.0);
        self.play(scene, clock);
    }

    pub fn pause(&mut self, clock: Clock) {
        self.playing.remove(&clock);
        self.last_used = Some(clock);
    }

    fn current(&self, scene: &Scene) -> Option<Clock> {
        self.last_used.into_iter().chain(Clock::ALL).find(|&clock| scene.timeline(clock).is_ok())
    }

    pub fn toggle(&mut self, scene: &mut Scene) {
        match self.current(scene) {
            Some(clock) if self.is_idle() => self.play(scene, clock),
            _ => self.playing.clear(),
        }
    }

    /// Pauses, and moves by whole ticks.
    pub fn step(&mut self, scene: &mut Scene, ticks: f64) {
        if let Some(clock) = self.current(scene)
            && let Ok(line) = scene.timeline(clock)
        {
            self.pause(clock);
            scene.set_time(clock, (((line.time / line.tick).round() + ticks) * line.tick).clamp(0.0, line.duration));
        }
    }

    pub fn advance(&mut self, scene: &mut Scene, seconds: f64) {
        let (seconds, loops) = (seconds * self.speed, self.loops);
        self.playing.retain(|&clock| scene.advance(clock, seconds, loops && clock == Clock::Clip));
        scene.advance_bullets(seconds);
    }
}
