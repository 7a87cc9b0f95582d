//! Timing on a machine that may be busy with other things.

use std::hint::black_box;
use std::time::Instant;

/// How often each contender runs. Its best time counts.
pub const ROUNDS: usize = 5;

/// The result and the milliseconds. Dropping the result is not timed.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = black_box(work());
    (result, start.elapsed().as_secs_f64() * 1e3)
}

/// The lowest of each figure over the rounds. A round runs all contenders in turn.
pub fn best_of<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> crate::Result<[f64; N]>,
) -> crate::Result<[f64; N]> {
    (0..rounds).try_fold([f64::INFINITY; N], |best, _| {
        let figures = round()?;
        Ok(std::array::from_fn(|i| best[i].min(figures[i])))
    })
}
