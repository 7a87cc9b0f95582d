//! Influence maps that push a walking agent round obstacles, with no collision test as it walks.
//!
//! An [`InfluenceMap`] depends only on the level. A [`Tuning`] turns what it stores into forces, so
//! strength, reach and the rest can change without rebuilding anything.
//!
//! A [`Controller`] moves the same agent by hand, with collision.

mod controller;
mod errand;
mod field;
mod map;
mod obstacles;
mod outline;
mod raster;
mod route;
mod storey;
mod storeys;
#[cfg(test)]
pub(crate) mod tests;
mod traps;
mod tuning;
mod walk;
mod walker;

use glam::DVec3;

pub use crate::ground::barrier::{Barrier, BlockedBy};
pub use crate::ground::standing::Misplaced;
use crate::{Cancelled, text};
pub use controller::Controller;
pub use errand::{barrier, walk};
pub use map::InfluenceMap;
pub(crate) use map::Marks;
pub(crate) use route::default_route;
pub(crate) use storeys::Storeys;
pub use traps::{TrapMap, Trial};
pub use tuning::{Falloff, NoGoZone, Tuning};
pub use walk::{Outcome, Step, Walk};

/// Why a map could not be built, or a walk not begun.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SteerError {
    /// A measure, setting or point makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// The agent cannot stand at the start.
    #[error("the start {0}")]
    Start(Misplaced),
    /// The start is on ground that the map does not cover.
    #[error("the start {} is not on the storey that the map covers; build a map from there", text::vector(*.0))]
    OffMap(DVec3),
    /// There is too much ground for the agent's size.
    #[error(
        "the influence map is too large: it needs over {} cells of half the agent's radius; \
         check --units and --agent-radius, or open a smaller piece of the level",
        text::thousands(storey::MOST_CELLS)
    )]
    TooLarge,
    /// The caller stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

fn require_finite(name: &str, point: DVec3) -> Result<(), SteerError> {
    if point.is_finite() {
        Ok(())
    } else {
        Err(SteerError::Invalid(format!("the {name} must be finite, not {}", text::vector(point))))
    }
}
