//! The things in a scene that run in time. Each keeps its time in the settings, so a picture can show any moment.

use super::{Scene, Unready};
use crate::character::BulletOutcome;
use crate::steering::Outcome;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clock {
    Throw,
    /// The agent on its way to the chosen leak.
    Leak,
    Walk,
    Clip,
    Recording,
}

impl Clock {
    pub const ALL: [Self; 5] = [Self::Throw, Self::Leak, Self::Walk, Self::Clip, Self::Recording];

    pub fn name(self) -> &'static str {
        match self {
            Self::Throw => "Throw",
            Self::Leak => "Finding",
            Self::Walk => "Walk",
            Self::Clip => "Clip",
            Self::Recording => "Recording",
        }
    }
}

/// A moment that the timeline marks.
pub struct Event {
    pub time: f64,
    pub text: String,
    /// Whether something went wrong then.
    pub is_fault: bool,
}

/// In seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timeline {
    pub time: f64,
    pub duration: f64,
    pub tick: f64,
}

impl Timeline {
    /// The number of the tick that `time` falls in.
    pub fn step(&self) -> usize {
        // The slack keeps a time that is a whole number of ticks from rounding down.
        (self.time / self.tick + 1e-6) as usize
    }
}

impl Scene {
    pub fn timeline(&self, clock: Clock) -> Result<Timeline, Unready> {
        const FRAME: f64 = 1.0 / 30.0;
        let settings = &self.settings;
        let (time, duration, tick) = match clock {
            Clock::Clip => (
                Some(settings.character.time),
                self.actor().clip().ok_or(Unready::Absent("no clip is chosen"))?.1,
                FRAME,
            ),
            Clock::Throw => {
                let tick = 1.0 / settings.throw.tick_rate;
                (settings.throw.time, self.probing().throw()?.tick() as f64 * tick, tick)
            }
            Clock::Walk => {
                let walk = self.steering().walk()?;
                let duration = walk.steps.len().saturating_sub(1) as f64 * walk.time_step;
                (settings.steering.time.or(Some(duration / 2.0)), duration, walk.time_step)
            }
            Clock::Leak => (settings.check.time, self.chosen().leak_duration()?, FRAME),
            Clock::Recording => {
                let replay = self.replay().ok_or(Unready::Absent("there is no recording"))?;
                let ((first, last), tick) =
                    (replay.recording().ticks().into_inner(), 1.0 / replay.recording().tick_rate());
                (Some((replay.tick() - first) as f64 * tick), (last - first) as f64 * tick, tick)
            }
        };
        Ok(Timeline { time: time.unwrap_or(duration).clamp(0.0, duration), duration, tick })
    }

    pub fn events(&self, clock: Clock) -> Vec<Event> {
        /// More marks than this would be one bar.
        const MOST: usize = 200;
        let Ok(line) = self.timeline(clock) else { return Vec::new() };
        let at_tick = |tick: usize, text, is_fault| Event { time: tick as f64 * line.tick, text, is_fault };
        let at_end = |text| vec![Event { time: line.duration, text, is_fault: true }];
        match clock {
            Clock::Throw => self.probing().throw().map_or(Vec::new(), |throw| {
                let bounces = throw.bounces().iter().map(|bounce| at_tick(bounce.tick, "Bounces".to_owned(), false));
                let misses = throw.misses().iter().map(|miss| {
                    at_tick(miss.tick, format!("Goes through {}", self.collision().name_of(miss.hit.triangle)), true)
                });
                bounces.take(MOST).chain(misses.take(MOST)).collect()
            }),
            Clock::Leak => self.chosen().finding().map_or(Vec::new(), |finding| at_end(finding.rule.to_string())),
            Clock::Walk => match self.steering().walk() {
                Ok(walk) if walk.outcome != Outcome::Arrived => at_end(walk.outcome.to_string()),
                _ => Vec::new(),
            },
            Clock::Recording => {
                let (first, report) = (self.first_tick(clock), self.checks().last_findings());
                let at = |tick: u64, words: &str, is_fault| {
                    at_tick((tick - first) as usize, text::printable(words), is_fault)
                };
                let findings = report.iter().flat_map(|report| report.findings());
                let faults = findings.filter_map(|finding| Some(at(finding.tick?.max(first), &finding.message, true)));
                let notes: Vec<_> = self.replay().iter().flat_map(|replay| replay.recording().notes()).collect();
                let notes = notes.iter().step_by(notes.len().div_ceil(MOST).max(1));
                notes.map(|note| at(note.tick, &note.text, false)).chain(faults.take(MOST)).collect()
            }
            Clock::Clip => {
                let shots = self.shooting.log.iter().filter(|shot| shot.outcome.joint().is_some());
                let mark = |shot: &super::shooting::ShotRecord| Event {
                    time: shot.clip_time,
                    text: shot.verdict(self),
                    is_fault: !matches!(shot.outcome, BulletOutcome::Hit { .. }),
                };
                shots.map(mark).collect()
            }
        }
    }

    /// The number of the tick at which a clock starts.
    pub fn first_tick(&self, clock: Clock) -> u64 {
        self.replay().filter(|_| clock == Clock::Recording).map_or(0, |replay| *replay.recording().ticks().start())
    }

    pub fn set_time(&mut self, clock: Clock, time: f64) {
        match clock {
            Clock::Clip => self.settings.character.time = time,
            Clock::Throw => self.settings.throw.time = Some(time),
            Clock::Walk => self.settings.steering.time = Some(time),
            Clock::Leak => self.settings.check.time = Some(time),
            Clock::Recording => {
                let Ok(line) = self.timeline(clock) else { return };
                self.settings.recording.tick = Some(self.first_tick(clock) + (time / line.tick).round() as u64);
            }
        }
    }

    /// Returns whether the clock has further to run.
    pub fn advance(&mut self, clock: Clock, seconds: f64, loops: bool) -> bool {
        let line = match self.timeline(clock) {
            Ok(line) => line,
            Err(unready) => return unready == Unready::Pending,
        };
        // A recording stands only at whole ticks, so the rest of a frame's time is carried over.
        let seconds = match self.playhead.as_mut().filter(|_| clock == Clock::Recording) {
            Some(playhead) => {
                let ticks = playhead.progress + seconds / line.tick;
                playhead.progress = ticks.fract();
                ticks.floor() * line.tick
            }
            None => seconds,
        };
        let (time, loops) = (line.time + seconds, loops && line.duration > 0.0);
        self.set_time(clock, if loops { time % line.duration } else { time.min(line.duration) });
        loops || time < line.duration
    }
}
