//! A flood run backward: which of its regions lead to some others.

use rustc_hash::FxHashSet;

use super::arc::Ballistics;
use super::atlas::{Atlas, Region};
use super::flood::Flood;
use super::{Columns, DIRECTIONS, Footing, Place, Rect, Site, leaps};
use crate::Cancelled;
use crate::mesh::bulk;

/// Regions are named by their numbers in the flood.
pub(crate) struct Homeward {
    /// Where the regions that lead straight into each one start in `sources`, and where the last ones end.
    starts: Vec<u32>,
    sources: Vec<u32>,
    pub leads_home: Vec<bool>,
}

impl Homeward {
    /// With no home yet.
    pub fn new(atlas: &Atlas, flood: &Flood) -> Self {
        let count = flood.regions.len();
        let is_wedged = |number: usize| {
            flood.links(number).is_empty() && atlas.anchor(flood.regions[number]).span.footing == Footing::Steep
        };
        let scrambles: Vec<(usize, Vec<Region>)> = bulk::gather(count, |number| {
            is_wedged(number).then(|| (number, scrambles(atlas, atlas.anchor(flood.regions[number]))))
        });
        let edges = || {
            let links = (0..count).flat_map(|from| flood.links(from).iter().map(move |link| (from, link.to)));
            let leaps = (flood.leaps.iter())
                .filter_map(|leap| Some((flood.number(atlas.region(leap.from)?)?, atlas.region(leap.to)?)));
            let scrambles = scrambles.iter().flat_map(|(from, regions)| regions.iter().map(|&to| (*from, to)));
            links.chain(leaps).chain(scrambles).filter_map(|(from, to)| Some((from, flood.number(to)?)))
        };
        let mut starts = vec![0; count + 1];
        edges().for_each(|(_, to)| starts[to] += 1);
        (1..=count).for_each(|number| starts[number] += starts[number - 1]);
        let mut sources = vec![0; starts[count] as usize];
        edges().for_each(|(from, to)| {
            starts[to] -= 1;
            sources[starts[to] as usize] = from as u32;
        });
        Self { starts, sources, leads_home: vec![false; count] }
    }

    pub fn sources_of(&self, number: usize) -> impl Iterator<Item = usize> {
        self.sources[self.starts[number] as usize..self.starts[number + 1] as usize].iter().map(|&from| from as usize)
    }

    /// Marks these regions as leading home, and with them all that lead to one by a known move.
    pub fn add(&mut self, numbers: impl IntoIterator<Item = usize>) {
        let mut pending: Vec<usize> = numbers.into_iter().collect();
        while let Some(number) = pending.pop() {
            if !std::mem::replace(&mut self.leads_home[number], true) {
                pending.extend(self.sources_of(number).filter(|&source| !self.leads_home[source]));
            }
        }
    }

    /// Marks the regions that lead home by leaps, which the flood had no need of and so did not find.
    pub fn add_leaps(
        &mut self,
        atlas: &mut Atlas,
        flood: &Flood,
        ballistics: Option<Ballistics>,
        site: Site,
    ) -> Result<(), Cancelled> {
        while let Some(ballistics) = ballistics {
            let lost = flood.regions.iter().zip(&self.leads_home).filter(|(_, leads_home)| !**leads_home);
            let lost: Vec<Region> = lost.map(|(&region, _)| region).collect();
            let is_home = |region| flood.number(region).is_some_and(|number| self.leads_home[number]);
            let leaps = leaps::find(atlas, site, ballistics, &lost, is_home)?;
            if leaps.is_empty() {
                break;
            }
            self.add(leaps.iter().filter_map(|leap| flood.number(atlas.region(leap.from)?)));
        }
        Ok(())
    }
}

/// The regions that a body which can slide no further may still wriggle to.
///
/// A gully, or a crack between two crates, has many a lowest place on the lattice, and few of them hold a player.
fn scrambles(atlas: &Atlas, start: Place) -> Vec<Region> {
    let lattice = &atlas.lattice;
    let highest = start.span.floor + lattice.step().max(lattice.world.agent.radius as f32);
    let range = Rect::at(start.column).grown(lattice.longest_move());
    let (mut seen, mut pending, mut regions) = (FxHashSet::from_iter([start.id]), vec![start], Vec::new());
    while let Some(from) = pending.pop() {
        for to in DIRECTIONS.into_iter().flat_map(|direction| atlas.beside(from, direction)) {
            if to.span.floor <= highest && range.contains(to.column) && seen.insert(to.id) {
                regions.extend(atlas.region(to));
                pending.extend((to.span.footing == Footing::Steep).then_some(to));
            }
        }
    }
    regions
}
