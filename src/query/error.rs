//! What can be wrong with a query.

use glam::DVec3;

/// No coordinate or length may be larger, so that it fits `f32` and its eighth power fits `f64`.
pub(super) const LARGEST: f64 = 1e36;

/// Why a query cannot be asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// A number is NaN, infinite, too large or negative.
    #[error("`{name}` must be {wanted}, not {value:?}")]
    BadNumber {
        /// What the number stands for.
        name: &'static str,
        /// The values that it may take.
        wanted: &'static str,
        /// The value that was given.
        value: f64,
    },
    /// A capsule is shorter than its two caps.
    #[error(
        "`height` is the capsule's total height, so it must be at least twice the radius {radius:?}, not {height:?}"
    )]
    ShortCapsule {
        /// The radius that was given.
        radius: f64,
        /// The height that was given.
        height: f64,
    },
}

pub(super) fn check_length(name: &'static str, value: f64) -> Result<(), QueryError> {
    let sound = (0.0..=LARGEST).contains(&value);
    sound.then_some(()).ok_or(QueryError::BadNumber { name, wanted: "a number from 0 to 1e36", value })
}

pub(super) fn check_point(name: &'static str, point: DVec3) -> Result<(), QueryError> {
    match point.to_array().into_iter().find(|value| !(-LARGEST..=LARGEST).contains(value)) {
        Some(value) => Err(QueryError::BadNumber { name, wanted: "three numbers from -1e36 to 1e36", value }),
        None => Ok(()),
    }
}
