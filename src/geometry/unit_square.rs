//! Places at which to sample an area.

use glam::{DVec2, UVec2};

/// The middles of the cells when the unit square is cut into so many each way, row after row.
pub(crate) fn cell_middles(across: u32) -> impl Iterator<Item = DVec2> {
    (0..across * across)
        .map(move |cell| (UVec2::new(cell % across, cell / across).as_dvec2() + 0.5) / f64::from(across))
}
