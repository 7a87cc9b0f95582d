//! What keeps the agent from a place, and its measure.

use serde::Serialize;

/// The kind of obstacle that ends the best route to a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BlockedBy {
    /// A ledge that is too high. Its measure is the height.
    Step,
    /// Missing ground, too far to leap. Its measure is the distance across.
    Gap,
    /// A ceiling that is too low. Its measure is the height under it.
    Headroom,
    /// Ground that is too steep. Its measure is in degrees.
    Slope,
    /// Something solid. Its measure is the width of the opening if there is one, and else its thickness.
    Wall,
}
