//! What pictures have been seen to cost on this driver, and so how much the next can afford.
//!
//! Nothing here goes by the driver's name: a small level is exact on a slow machine, and a huge one is coarse on a
//! quick one.

use std::time::Duration;

/// What the level may take of a frame while the camera moves. The rest of 1/144 s goes to the panel and overlays.
const MOVING_BUDGET: Duration = Duration::from_micros(5000);
/// At rest, a picture that takes no longer is drawn in one go.
const RESTING_BUDGET: Duration = Duration::from_millis(40);
/// Up to this, an outdated picture is shown until the exact one is done.
const SHORT_WAIT: Duration = Duration::from_millis(300);
/// A driver that takes less for each primitive is a graphics card, whose queue needs no pacing.
const QUICK_PRIMITIVE: Duration = Duration::from_nanos(20);
/// A draft's coarseness changes by this factor from one frame to the next, and is exact below the least.
const STEP: f64 = 1.4;
const LEAST_COARSENESS: f64 = 1.0 / 16.0;

/// How well a picture is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    /// How much detail stand-ins may lose, from 0 for none to 1 for the most.
    pub coarseness: f64,
    /// Whether it gets multisampling and depth cues, which cost by the pixel.
    pub is_finished: bool,
}

impl Quality {
    pub const EXACT: Self = Self { coarseness: 0.0, is_finished: true };
    pub const COARSEST: Self = Self { coarseness: 1.0, is_finished: false };
}

pub struct Costs {
    /// The time and the primitives of the last exact picture.
    exact: Option<(Duration, usize)>,
    draft: Quality,
    /// The coarseness that was last too slow, so that drafts do not flicker between two.
    too_fine: f64,
}

impl Default for Costs {
    fn default() -> Self {
        Self { exact: None, draft: Quality::COARSEST, too_fine: 0.0 }
    }
}

impl Costs {
    /// The quality at which to draw a picture that has this many primitives when it is exact.
    pub fn affordable(&self, primitives: usize, is_moving: bool) -> Quality {
        let budget = if is_moving { MOVING_BUDGET } else { RESTING_BUDGET };
        // Fewer primitives may be no quicker, since pixels cost too.
        let expected = |(time, drawn): (Duration, usize)| time.mul_f64((primitives as f64 / drawn as f64).max(1.0));
        if self.exact.is_some_and(|exact| expected(exact) <= budget) { Quality::EXACT } else { self.draft }
    }

    /// Whether the exact picture is too slow to draw in one go, but soon done.
    pub fn is_worth_a_wait(&self) -> bool {
        self.exact.is_some_and(|(time, _)| RESTING_BUDGET < time && time <= SHORT_WAIT)
    }

    pub fn is_quick(&self) -> bool {
        self.exact.is_some_and(|(time, primitives)| time.div_f64(primitives as f64) < QUICK_PRIMITIVE)
    }

    pub fn record(&mut self, quality: Quality, time: Duration, primitives: usize) {
        if quality == Quality::EXACT {
            (self.exact, self.too_fine) = (Some((time, primitives.max(1))), 0.0);
        } else if quality == self.draft {
            self.adjust_draft(time);
        }
    }

    /// Time to spare buys the finish first, and then detail.
    fn adjust_draft(&mut self, time: Duration) {
        let (is_quick, draft) = (self.is_quick(), &mut self.draft);
        let finer = draft.coarseness / STEP;
        if time > MOVING_BUDGET {
            self.too_fine = draft.coarseness;
            draft.is_finished &= draft.coarseness < 1.0;
            draft.coarseness = (draft.coarseness * STEP).min(1.0);
        } else if time < MOVING_BUDGET / 2 && self.too_fine < 1.0 && is_quick {
            if draft.is_finished && finer > self.too_fine.max(LEAST_COARSENESS) * STEP.sqrt() {
                draft.coarseness = finer;
            }
            draft.is_finished = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quality that an orbit settles on, on a driver with these costs, and its time.
    fn settled(primitives: usize, nanoseconds_each: f64, finish: Duration) -> (Quality, Duration) {
        let drawn = |quality: Quality| match quality.coarseness {
            0.0 => primitives,
            coarseness => primitives.min((150_000.0 / coarseness.powi(2)) as usize),
        };
        let time = |quality: Quality| {
            Duration::from_secs_f64(drawn(quality) as f64 * nanoseconds_each / 1e9)
                + finish * quality.is_finished.into()
        };
        let mut costs = Costs::default();
        costs.record(Quality::EXACT, time(Quality::EXACT), primitives);
        let orbit = (0..40).map(|_| {
            let quality = costs.affordable(primitives, true);
            costs.record(quality, time(quality), drawn(quality));
            quality
        });
        let last: Vec<Quality> = orbit.skip(30).collect();
        assert!(last.iter().all(|quality| *quality == last[0]), "it flickers: {last:?}");
        (last[0], time(last[0]))
    }

    #[test]
    fn each_driver_draws_what_it_can_afford() {
        let of_a_card = |primitives| settled(primitives, 1.4, Duration::from_millis(1));
        assert_eq!(of_a_card(2_000_000).0, Quality::EXACT);
        let (quality, time) = of_a_card(20_000_000);
        assert!(quality.is_finished && quality.coarseness < 0.5 && time <= MOVING_BUDGET, "{quality:?} {time:?}");
        assert_eq!(settled(2_000_000, 400.0, Duration::from_millis(90)).0, Quality::COARSEST);
        assert_eq!(settled(1000, 400.0, Duration::from_millis(90)).0, Quality::COARSEST);
    }
}
