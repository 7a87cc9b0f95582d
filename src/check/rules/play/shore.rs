//! Joining the moves that leave the level into stretches of brink.

use std::num::NonZeroU32;

use crate::ground::atlas::Atlas;
use crate::ground::explored::Explored;
use crate::ground::flood::Exit;
use crate::ground::{Columns, DIRECTIONS, Place, Rect, Site};
use crate::mesh::bulk;
use crate::sorting::Order;
use crate::{Cancelled, arrays};

/// Along one stretch, the brink may rise this steeply. A wall that stands on it rises faster, and ends it.
const STEEPEST_SHORE: f64 = 4.0;

/// How many exits one core looks round at a time.
const BATCH: usize = 1024;

/// The exits of each stretch, the nearest on foot first.
///
/// The brink is followed where the agent cannot go too, so that a steep bank does not cut a terrain's rim in two.
pub(super) fn stretches(explored: &mut Explored, site: Site) -> Result<Vec<Vec<Exit>>, Cancelled> {
    let lattice = explored.atlas.lattice;
    let greatest_rise = lattice.climb().max((STEEPEST_SHORE * lattice.spacing) as f32);
    let mut exits = explored.flood.exits.clone();
    exits.order_by_cached_key(|exit| (explored.distance_to(exit.brink).to_bits(), exit.brink.column.to_array()));
    explored.atlas.survey(exits.iter().map(|exit| Rect::at(exit.brink.column).grown(2)), site)?;
    let mut nth_exit = Numbers::new(&explored.atlas);
    exits.iter().enumerate().for_each(|(nth, exit)| nth_exit.set(exit.brink, nth));
    // This looks two columns away.
    let add_next_on_brink = |atlas: &Atlas, place: Place, found: &mut Vec<Place>| {
        let is_on_brink = |&next: &Place| {
            (next.span.contact - place.span.contact).abs() <= greatest_rise
                && (nth_exit.get(next).is_some() || DIRECTIONS.into_iter().any(|way| atlas.falls_toward(next, way)))
        };
        found.extend(DIRECTIONS.into_iter().flat_map(|direction| atlas.beside(place, direction)).filter(is_on_brink));
    };
    // Most of a brink is exits, and all cores can look round those beforehand.
    let next_to_exits = bulk::map(exits.chunks(BATCH), |exits| {
        let (mut places, mut starts) = (Vec::new(), vec![0]);
        for exit in exits {
            add_next_on_brink(&explored.atlas, exit.brink, &mut places);
            starts.push(places.len());
        }
        (places, starts)
    });

    let (mut stretches, mut stretch_of) = (Vec::<Vec<Exit>>::new(), Numbers::new(&explored.atlas));
    let mut surveyed = None::<Rect>;
    for &exit in &exits {
        let stretch = stretch_of.get(exit.brink).unwrap_or(stretches.len());
        if stretch == stretches.len() {
            stretches.push(Vec::new());
            let mut pending = vec![exit.brink];
            while let Some(place) = pending.pop() {
                if stretch_of.get(place).is_some() {
                    continue;
                }
                stretch_of.set(place, stretch);
                if let Some(nth) = nth_exit.get(place) {
                    let (places, starts) = &next_to_exits[nth / BATCH];
                    pending.extend(&places[starts[nth % BATCH]..starts[nth % BATCH + 1]]);
                } else {
                    if !surveyed.is_some_and(|rect| rect.contains(place.column)) {
                        let rect = *surveyed.insert(Rect::at(place.column).grown(4));
                        explored.atlas.survey([rect.grown(2)], site)?;
                    }
                    add_next_on_brink(&explored.atlas, place, &mut pending);
                }
            }
        }
        stretches[stretch].push(exit);
    }
    Ok(stretches)
}

/// A number for some of the places. Neighbours have ids that are close, so this stays in the cache where a map would not.
struct Numbers(Vec<Option<NonZeroU32>>);

impl Numbers {
    fn new(atlas: &Atlas) -> Self {
        Self(vec![None; atlas.place_count()])
    }

    #[inline]
    fn get(&self, place: Place) -> Option<usize> {
        self.0.get(place.id as usize)?.map(|stored| stored.get() as usize - 1)
    }

    #[inline]
    fn set(&mut self, place: Place, number: usize) {
        arrays::pad(&mut self.0, place.id as usize + 1, None);
        self.0[place.id as usize] = NonZeroU32::new(number as u32 + 1);
    }
}
