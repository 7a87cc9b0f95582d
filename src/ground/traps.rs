//! The places that the agent can get into and never out of.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Region};
use super::explored::Explored;
use super::flood::Flood;
use super::homeward::Homeward;
use super::{FINE_SPACING, Lattice, Place, Site};
use crate::Cancelled;
use crate::disjoint_sets::DisjointSets;
use crate::geometry::Aabb;
use crate::mesh::bulk;

/// A trap gets a second look with a body of this share of the radius, on a lattice twice as fine. That body is sure to
/// find any way out that the agent itself fits, so a slot which the lattice happens to miss is not called a trap.
const SLIMMER: f64 = 0.925;

/// In radii: how far the second look goes, and the side of a square as large as the largest trap that gets one.
const SECOND_LOOK: f64 = 50.0;
const SMALL_TRAP: f64 = 25.0;

/// The second look gives up at about 100 MB.
const SECOND_LOOK_SPANS: usize = 4_000_000;

pub(crate) struct Trap {
    /// Ascending.
    pub regions: Vec<Region>,
    /// Where the agent comes to rest, in the middle of its lowest part.
    pub place: Place,
    /// Of its floor; or of its steep faces, seen from above, if it has none.
    pub area: f64,
    /// Whether the agent never lands in it.
    pub is_wedge: bool,
}

impl Explored {
    /// The ground that leads to no start, no goal, no death and no fall out of the level.
    pub fn traps(&mut self, mut homeward: Homeward, goals: &[Place], site: Site) -> Result<Vec<Trap>, Cancelled> {
        let Self { atlas, flood, starts, ballistics, .. } = self;
        let brinks = flood.exits.iter().map(|exit| &exit.brink);
        let homes = starts.iter().map(|start| &start.place).chain(goals).chain(brinks);
        let homes = homes.filter_map(|&place| atlas.region(place));
        homeward.add(homes.chain(flood.deaths.iter().copied()).filter_map(|region| flood.number(region)));
        homeward.add_leaps(atlas, flood, *ballistics, site)?;

        let mut traps = Vec::new();
        let mut suspects: Vec<usize> = (0..flood.regions.len()).collect();
        while !suspects.is_empty() {
            suspects.retain(|&number| !homeward.leads_home[number]);
            let look = |group: Vec<usize>| {
                let trap = self.trap(&group, site);
                Ok((self.way_out(&trap, &homeward, site)?, group, trap))
            };
            let looked = bulk::try_map(groups(&homeward, &suspects), look)?;
            suspects.clear();
            for (way_out, group, trap) in looked {
                match way_out {
                    Some(freed) => {
                        homeward.add([freed]);
                        suspects.extend(group);
                    }
                    None => traps.push(trap),
                }
            }
        }
        Ok(traps)
    }

    fn trap(&self, numbers: &[usize], site: Site) -> Trap {
        let (atlas, lattice) = (&self.atlas, &self.atlas.lattice);
        let mut regions: Vec<Region> = numbers.iter().map(|&number| self.flood.regions[number]).collect();
        regions.sort_unstable();
        let anchors = || regions.iter().map(|&region| (region, atlas.anchor(region)));
        let lowest = anchors().map(|(_, anchor)| anchor.span.floor).fold(f32::MAX, f32::min);
        let is_low = |anchor: Place, depth: f64| f64::from(anchor.span.floor - lowest) <= depth;
        let weighed = |(region, anchor): (Region, Place)| (anchor, atlas.area(region, site.collider));
        let on_floor = anchors().filter(|&(_, anchor)| is_low(anchor, lattice.world.agent.height)).map(weighed);
        let mut bottom: Vec<(Place, f64)> = on_floor.filter(|&(_, area)| area > 0.0).collect();
        let is_wedge = bottom.is_empty();
        if is_wedge {
            let low = anchors().filter(|&(_, anchor)| is_low(anchor, lattice.spacing));
            bottom = low.map(|(_, anchor)| (anchor, 1.0)).collect();
        }
        let weight: f64 = bottom.iter().map(|(_, area)| area).sum();
        let middle = bottom.iter().map(|(anchor, area)| anchor.column.as_dvec2() * area).sum::<DVec2>() / weight;
        let off_middle = |place: &Place| (place.column.as_dvec2().distance(middle).to_bits(), place.column.to_array());
        let place = bottom.iter().map(|&(anchor, _)| anchor).min_by_key(off_middle).expect("some region is the lowest");
        let floor: f64 = regions.iter().map(|&region| atlas.area(region, site.collider)).sum();
        let area = if floor > 0.0 { floor } else { regions.len() as f64 * lattice.spacing.powi(2) };
        Trap { regions, place: atlas.settled(place, site.collider), area, is_wedge }
    }

    /// If the second look finds a way out of a trap, the number of the region that it frees.
    fn way_out(&self, trap: &Trap, homeward: &Homeward, site: Site) -> Result<Option<usize>, Cancelled> {
        let (mut world, feet) = (self.atlas.lattice.world, self.atlas.lattice.feet_in(trap.place));
        let radius = world.agent.radius;
        if trap.area > (SMALL_TRAP * radius).powi(2) {
            return Ok(None);
        }
        world.agent.radius *= SLIMMER;
        let lattice = Lattice::new(&world, FINE_SPACING * radius / 2.0, feet);
        let mut atlas = Atlas::new(lattice, Aabb::around([feet]).grown(SECOND_LOOK * radius), SECOND_LOOK_SPANS, site);
        let (column, height) = (lattice.column_at(feet), lattice.height_of(feet) + lattice.spacing as f32 / 8.0);
        atlas.survey([super::Rect::at(column)], site)?;
        let places = atlas.standing(column).map(|place| atlas.settled(place, site.collider));
        let start =
            places.filter(|place| place.span.floor <= height && height <= place.span.ceiling + radius as f32).last();
        let mut flood = Flood::from(start.and_then(|start| atlas.region(start)));
        // Where the slimmer body falls straight through, the agent hangs by a hair.
        let mut is_free = flood.regions.is_empty();
        while !is_free && !flood.front().is_empty() {
            flood.advance(&mut atlas, site, |_| true)?;
            let is_home = |&region: &Region| {
                let anchor = atlas.settled(atlas.anchor(region), site.collider);
                let known = self.reached_at(site.collider, lattice.feet_in(anchor)).filter(|&place| {
                    let rise = world.up.height(self.atlas.lattice.contact_in(place) - lattice.contact_in(anchor));
                    place.span.is_firm() && rise.abs() <= lattice.spacing
                });
                let mut numbers = known.filter_map(|place| self.flood.number(self.atlas.region(place)?));
                anchor.span.is_firm() && numbers.any(|number| homeward.leads_home[number])
            };
            is_free = !(flood.deaths.is_empty() && flood.exits.is_empty()) || flood.front().iter().any(is_home);
        }
        let own = self.atlas.region(trap.place).and_then(|region| self.flood.number(region));
        Ok(own.filter(|_| is_free))
    }
}

/// The regions in groups that some move joins, whichever way it goes.
fn groups(homeward: &Homeward, numbers: &[usize]) -> Vec<Vec<usize>> {
    let indices: FxHashMap<usize, u32> = numbers.iter().copied().zip(0..).collect();
    let mut sets = DisjointSets::new(numbers.len());
    for (&number, index) in numbers.iter().zip(0..) {
        homeward
            .sources_of(number)
            .filter_map(|source| indices.get(&source))
            .for_each(|&other| sets.join(index, other));
    }
    sets.into_groups()
        .into_iter()
        .map(|group| group.into_iter().map(|index| numbers[index as usize]).collect())
        .collect()
}
