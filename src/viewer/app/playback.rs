//! The one playhead, which plays one of the scene's clocks in real time.

use crate::viewer::scene::{Clock, Scene};

pub struct Playback {
    /// The clock that was last chosen for the timeline.
    chosen: Option<Clock>,
    is_playing: bool,
    pub speed: f64,
    pub loops: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { chosen: None, is_playing: false, speed: 1.0, loops: true }
    }
}

impl Playback {
    pub fn is_playing(&self, clock: Clock) -> bool {
        self.is_playing && self.chosen == Some(clock)
    }

    pub fn is_idle(&self) -> bool {
        !self.is_playing
    }

    /// From the start, if it stands at its end.
    pub fn play(&mut self, scene: &mut Scene, clock: Clock) {
        if scene.timeline(clock).is_ok_and(|line| line.time >= line.duration) {
            scene.set_time(clock, 0.0);
        }
        (self.chosen, self.is_playing) = (Some(clock), true);
    }

    pub fn restart(&mut self, scene: &mut Scene, clock: Clock) {
        scene.set_time(clock, 0.0);
        self.play(scene, clock);
    }

    /// Stops, with this clock on the timeline.
    pub fn pause(&mut self, clock: Clock) {
        (self.chosen, self.is_playing) = (Some(clock), false);
    }

    /// The clock that the timeline shows.
    pub fn current(&self, scene: &Scene) -> Option<Clock> {
        self.chosen.into_iter().chain(Clock::ALL).find(|&clock| scene.timeline(clock).is_ok())
    }

    pub fn toggle(&mut self, scene: &mut Scene) {
        match self.current(scene) {
            Some(clock) if self.is_idle() => self.play(scene, clock),
            _ => self.is_playing = false,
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
        let seconds = seconds * self.speed;
        if let Some(clock) = self.chosen.filter(|_| self.is_playing) {
            self.is_playing = scene.advance(clock, seconds, self.loops && clock == Clock::Clip);
        }
        scene.advance_bullets(seconds);
    }
}
