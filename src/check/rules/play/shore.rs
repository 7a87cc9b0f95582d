//! Joining the moves that leave the level into stretches of brink.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::Cancelled;
use crate::ground::atlas::Atlas;
use crate::ground::explored::Explored;
use crate::ground::flood::Exit;
use crate::ground::{Columns, DIRECTIONS, Place, Rect, Site};
use crate::mesh::bulk;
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
    let mut nth_exit: FxHashMap<u32, usize> = FxHashMap::default();
    nth_exit.extend(exits.iter().enumerate().map(|(nth, exit)| (exit.brink.id, nth)));
    // This looks two columns away.
    let next_on_brink = |atlas: &Atlas, place: Place| -> Vec<Place> {
        let is_on_brink = |next: &Place| {
            (next.span.contact - place.span.contact).abs() <= greatest_rise
                && (nth_exit.contains_key(&next.id) || DIRECTIONS.into_iter().any(|way| atlas.falls_toward(*next, way)))
        };
        DIRECTIONS.into_iter().flat_map(|direction| atlas.beside(place, direction)).filter(is_on_brink).collect()
    };
    // Most of a brink is exits, and all cores can look round those beforehand.
    explored.atlas.survey(exits.iter().map(|exit| Rect::at(exit.brink.column).grown(2)), site)?;
    let mut next_to_exits = bulk::map(&exits, |exit| next_on_brink(&explored.atlas, exit.brink));

    let mut stretch_of: FxHashMap<u32, usize> = FxHashMap::default();
    stretch_of.reserve(exits.len());
    let mut stretches: Vec<Vec<Exit>> = Vec::new();
    let mut surveyed = None::<Rect>;
    for &exit in &exits {
        let stretch = *stretch_of.entry(exit.brink.id).or_insert(stretches.len());
        if stretch == stretches.len() {
            stretches.push(Vec::new());
            let mut pending = vec![exit.brink];
            while let Some(place) = pending.pop() {
                let neighbours = if let Some(&nth) = nth_exit.get(&place.id) {
                    std::mem::take(&mut next_to_exits[nth])
                } else {
                    if !surveyed.is_some_and(|rect| rect.contains(place.column)) {
                        let rect = *surveyed.insert(Rect::at(place.column).grown(4));
                        explored.atlas.survey([rect.grown(2)], site)?;
                    }
                    next_on_brink(&explored.atlas, place)
                };
                for next in neighbours {
                    if let Entry::Vacant(entry) = stretch_of.entry(next.id) {
                        entry.insert(stretch);
                        pending.push(next);
                    }
                }
            }
        }
        stretches[stretch].push(exit);
    }
    Ok(stretches)
}
