//! Joining the moves that leave the level into stretches of brink.

use rustc_hash::FxHashMap;

use crate::Cancelled;
use crate::ground::flood::{Exit, Flood};
use crate::ground::{DIRECTIONS, Survey};

/// Along one stretch, the brink may rise this steeply. A wall that stands on it rises faster, and ends it.
const STEEPEST_SHORE: f64 = 4.0;

/// The exits of each stretch, the nearest to the spawn first.
///
/// The brink is followed where the agent cannot go too, so that a steep bank does not cut a terrain's rim in two.
pub(super) fn stretches(flood: &mut Flood, survey: Survey) -> Result<Vec<Vec<Exit>>, Cancelled> {
    let lattice = flood.ground.lattice;
    let greatest_rise = flood.ground.climb().max((STEEPEST_SHORE * lattice.spacing) as f32);
    let mut stretch_of: FxHashMap<u32, usize> = FxHashMap::default();
    let mut stretches: Vec<Vec<Exit>> = Vec::new();
    for exit in std::mem::take(&mut flood.exits) {
        let stretch = *stretch_of.entry(exit.brink.id).or_insert(stretches.len());
        if stretch == stretches.len() {
            stretches.push(Vec::new());
            let mut pending = vec![exit.brink];
            while let Some(place) = pending.pop() {
                flood.extend_around(place.column, survey)?;
                for next in DIRECTIONS.into_iter().flat_map(|direction| flood.ground.beside(place, direction)) {
                    if (next.span.contact - place.span.contact).abs() <= greatest_rise
                        && !stretch_of.contains_key(&next.id)
                        && DIRECTIONS.into_iter().any(|way| flood.ground.falls_toward(next, way))
                    {
                        stretch_of.insert(next.id, stretch);
                        pending.push(next);
                    }
                }
            }
        }
        stretches[stretch].push(exit);
    }
    Ok(stretches)
}
