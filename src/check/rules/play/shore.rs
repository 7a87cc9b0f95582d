//! Joining the moves that leave the level into stretches of brink.

use rustc_hash::FxHashMap;

use crate::Cancelled;
use crate::ground::explored::Explored;
use crate::ground::flood::Exit;
use crate::ground::{Columns, DIRECTIONS, Rect, Site};
use crate::sorting::Order;

/// Along one stretch, the brink may rise this steeply. A wall that stands on it rises faster, and ends it.
const STEEPEST_SHORE: f64 = 4.0;

/// The exits of each stretch, the nearest on foot first.
///
/// The brink is followed where the agent cannot go too, so that a steep bank does not cut a terrain's rim in two.
pub(super) fn stretches(explored: &mut Explored, site: Site) -> Result<Vec<Vec<Exit>>, Cancelled> {
    let lattice = explored.atlas.lattice;
    let greatest_rise = lattice.climb().max((STEEPEST_SHORE * lattice.spacing) as f32);
    let mut exits = explored.flood.exits.clone();
    exits.order_by_cached_key(|exit| (explored.distance_to(exit.brink).to_bits(), exit.brink.column.to_array()));
    // Exits are known to be on the brink, and to have ground round them, so most places need no second look.
    let mut stretch_of: FxHashMap<u32, Option<usize>> = exits.iter().map(|exit| (exit.brink.id, None)).collect();
    let mut stretches: Vec<Vec<Exit>> = Vec::new();
    let mut surveyed = None::<Rect>;
    for exit in exits {
        let stretch = *stretch_of.entry(exit.brink.id).or_default().get_or_insert(stretches.len());
        if stretch == stretches.len() {
            stretches.push(Vec::new());
            let mut pending = vec![exit.brink];
            while let Some(place) = pending.pop() {
                if !surveyed.is_some_and(|rect| rect.contains(place.column)) {
                    let rect = *surveyed.insert(Rect::at(place.column).grown(4));
                    explored.atlas.survey([rect.grown(2)], site)?;
                }
                let atlas = &explored.atlas;
                for next in DIRECTIONS.into_iter().flat_map(|direction| atlas.beside(place, direction)) {
                    if (next.span.contact - place.span.contact).abs() <= greatest_rise
                        && match stretch_of.get(&next.id) {
                            Some(known) => known.is_none(),
                            None => DIRECTIONS.into_iter().any(|way| atlas.falls_toward(next, way)),
                        }
                    {
                        stretch_of.insert(next.id, Some(stretch));
                        pending.push(next);
                    }
                }
            }
        }
        stretches[stretch].push(exit);
    }
    Ok(stretches)
}
