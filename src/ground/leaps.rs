//! Finding the leaps that take the agent somewhere new.
//!
//! Only a leap into a region that is not known to be in reach matters, and if any lands on a floor, one lands on
//! its rim. So the search starts from such rims, and looks back for somewhere to leap from.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::arc::{Ballistics, Jump};
use super::atlas::{Atlas, Region};
use super::leaf::SIDE;
use super::{Columns, DIRECTIONS, Footing, Place, Rect, Site};
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::mesh::bulk;
use crate::sorting::Order;

/// In columns: perches are kept in square blocks of this side, so that a low or far block is passed over whole.
const BLOCK: i32 = 8 * SIDE;

/// One perch is tried for each of this many directions from a landing, at each of a few distances, from above it and
/// from below.
const SECTORS: usize = 12;
/// Where those distances part, as shares of the longest level leap.
const BANDS: [f64; 3] = [0.2, 0.45, 0.8];

/// A leap may come from this far behind a rim, as the cosine of its angle to the way over the edge.
const BEHIND: f64 = -0.2;

/// What a start that leans over an edge adds to a leap's difficulty, which is otherwise from 0 to 1.
const LEANING: f64 = 0.3;

/// The difficulty from which a leap may prove too long.
const NEAR_LIMIT: f64 = 0.95;

#[derive(Clone, Debug)]
pub(crate) struct Leap {
    pub from: Place,
    pub to: Place,
    pub jumps: Vec<Jump>,
    /// The share of the agent's longest leap that it takes, and more if it starts or ends leaning over an edge.
    pub difficulty: f64,
}

/// A region with a rim over which the agent could come down on it.
struct Landing {
    region: Region,
    /// The places on which it lands safely.
    places: Vec<Place>,
    lowest: f32,
    /// The directions in which there is a drop.
    rims: Vec<DVec2>,
}

/// Somewhere to leap from: a region, or one point of open ground.
struct Perch {
    region: Region,
    place: Place,
    highest: f32,
}

struct Block {
    rect: Rect,
    perches: Vec<Perch>,
    highest: f32,
}

struct Search<'a> {
    atlas: &'a Atlas,
    site: Site<'a>,
    ballistics: Ballistics,
}

/// One leap from any of the sources to each region that is wanted and in range.
pub(super) fn find(
    atlas: &mut Atlas,
    site: Site,
    ballistics: Ballistics,
    sources: &[Region],
    is_wanted: impl Fn(Region) -> bool + Sync,
) -> Result<Vec<Leap>, Cancelled> {
    let mut sources: Vec<Region> = sources.iter().copied().filter(|&it| atlas.anchor(it).span.is_sure()).collect();
    sources.sort_unstable();
    let ranges = Search { atlas, site, ballistics }.ranges(&sources);
    atlas.survey(ranges.iter().map(|&(rect, _)| rect.grown(1)), site)?;

    let search = Search { atlas, site, ballistics };
    let landings = search.landings(&ranges, is_wanted);
    let highest = ranges.iter().map(|&(_, height)| height).fold(f32::MIN, f32::max);
    let range_of = |landing: &Landing| search.range(atlas.rect(landing.region), landing.lowest - highest);
    let blocks = search.blocks(&sources, landings.iter().map(range_of));
    let leaps: Vec<Option<Leap>> = bulk::try_map(&landings, |landing| {
        let near = blocks_over(range_of(landing), search.extent()).filter_map(|key| blocks.get(&key));
        site.progress.advance(0).map(|()| search.leap_to(landing, near))
    })?;
    Ok(leaps.into_iter().flatten().collect())
}

fn block_of(column: IVec2) -> IVec2 {
    column >> BLOCK.ilog2()
}

fn blocks_over(rect: Rect, extent: Rect) -> impl Iterator<Item = IVec2> {
    let Rect { first, last } = rect.within(extent);
    Rect { first: block_of(first), last: block_of(last) }.columns(1)
}

impl Search<'_> {
    fn extent(&self) -> Rect {
        self.atlas.lattice.rect_over(self.site.collider.mesh().bounds()).grown(SIDE)
    }

    /// The columns that a leap with this rise can join to a rectangle.
    fn range(&self, rect: Rect, rise: f32) -> Rect {
        rect.grown((self.ballistics.longest(rise.into()) / self.atlas.lattice.spacing + 1.0) as i32)
    }

    /// How far a region's places may be over or under its anchor, unless they are stairs.
    fn relief(&self) -> f32 {
        (f64::from(SIDE) * self.atlas.lattice.spacing) as f32
    }

    /// Rectangles that hold all that can be leapt to, each with the height of the highest start.
    fn ranges(&self, sources: &[Region]) -> Vec<(Rect, f32)> {
        let lattice = self.atlas.lattice;
        let bottom = lattice.height_of(self.site.collider.mesh().bounds().min).max(self.site.kill_level(&lattice));
        let mut groups: FxHashMap<IVec2, (Rect, f32)> = FxHashMap::default();
        for &source in sources {
            let (rect, height) = (self.atlas.rect(source), self.atlas.anchor(source).span.contact + self.relief());
            let group = groups.entry(block_of(rect.first)).or_insert((rect, height));
            *group = (group.0.union(rect), group.1.max(height));
        }
        groups.into_values().map(|(rect, height)| (self.range(rect, bottom - height), height)).collect()
    }

    fn landings(&self, ranges: &[(Rect, f32)], is_wanted: impl Fn(Region) -> bool + Sync) -> Vec<Landing> {
        let (atlas, rise) = (self.atlas, self.atlas.lattice.climb() + self.relief());
        let mut is_in_range = vec![false; atlas.region_count()];
        for &(rect, height) in ranges {
            atlas.for_each_region_in(rect, |region| {
                let span = atlas.anchor(region).span;
                is_in_range[region.0 as usize] |= span.is_sure() && span.contact <= height + rise;
            });
        }
        bulk::gather(atlas.region_count(), |index| {
            let region = Region(index as u32);
            (is_in_range[index] && is_wanted(region)).then(|| self.landing(region)).flatten()
        })
    }

    fn landing(&self, region: Region) -> Option<Landing> {
        let (around, step) = (self.atlas.around(region), self.atlas.lattice.step());
        let places: Vec<Place> = self.atlas.members(region).filter(|place| place.span.is_sure()).collect();
        let drops = |from: Place, direction| {
            let is_lower = |to: Place| to.span.floor < from.span.floor - if to.span.is_sure() { step } else { 0.0 };
            let leans = |to: Place| from.span.footing == Footing::Level && to.span.footing == Footing::Rim;
            around.beside(from, direction).any(|to| is_lower(to) || (leans(to) && to.span.floor < from.span.floor))
        };
        let rims = DIRECTIONS.into_iter().filter(|&direction| places.iter().any(|&place| drops(place, direction)));
        let rims: Vec<DVec2> = rims.map(|direction| direction.as_dvec2().normalize()).collect();
        let lowest = places.iter().map(|place| place.span.contact).fold(f32::MAX, f32::min);
        (!rims.is_empty()).then_some(Landing { region, places, lowest, rims })
    }

    /// The perches of the sources, which are sorted, in the blocks that some ranges reach into.
    fn blocks(&self, sources: &[Region], ranges: impl Iterator<Item = Rect>) -> FxHashMap<IVec2, Block> {
        let (atlas, extent) = (self.atlas, self.extent());
        let mut ranges: Vec<[[i32; 2]; 2]> = (ranges.map(|range| range.within(extent)))
            .map(|Rect { first, last }| [first, last].mapped(|end| block_of(end).to_array()))
            .collect();
        ranges.sort_unstable();
        ranges.dedup();
        let keys =
            ranges.into_iter().flat_map(|[first, last]| Rect { first: first.into(), last: last.into() }.columns(1));
        let keys: Vec<IVec2> = keys.collect::<rustc_hash::FxHashSet<_>>().into_iter().collect();
        let block = |key: IVec2| {
            let rect = Rect { first: key * BLOCK, last: key * BLOCK + (BLOCK - 1) };
            let mut perches = Vec::new();
            atlas.for_each_region_in(rect, |region| {
                if sources.binary_search(&region).is_err() {
                    return;
                }
                let anchor = atlas.anchor(region);
                match atlas.members(region).map(|place| place.span.contact).reduce(f32::max) {
                    Some(highest) => perches.push(Perch { region, place: anchor, highest }),
                    None => perches.extend(atlas.rect(region).within(rect).columns(SIDE as usize).map(|corner| {
                        let place = atlas.settled(Place { column: corner + SIDE / 2, ..anchor }, self.site.collider);
                        Perch { region, place, highest: place.span.contact }
                    })),
                }
            });
            let highest = perches.iter().map(|perch| perch.highest).reduce(f32::max)?;
            Some((key, Block { rect, perches, highest }))
        };
        bulk::map(keys, block).into_iter().flatten().collect()
    }

    fn leap_to<'b>(&self, landing: &Landing, blocks: impl Iterator<Item = &'b Block>) -> Option<Leap> {
        let lattice = self.atlas.lattice;
        let middle = self.atlas.anchor(landing.region).column;
        let offset = |column: IVec2| (column - middle).as_dvec2() * lattice.spacing;
        // The nearest places of two regions are nearer than their anchors by no more than this.
        let slack = 1.5 * f64::from(SIDE) * lattice.spacing;
        let longest_from = |height: f32| {
            let rise = landing.lowest - height;
            // A body that leans on an edge has its feet under it.
            (rise <= lattice.climb()).then(|| self.ballistics.longest(f64::from(rise) - 0.3 * lattice.radius))
        };
        let is_in_range = |block: &&Block| {
            longest_from(block.highest).is_some_and(|most| offset(block.rect.nearest(middle)).length() <= most + slack)
        };
        let level_leap = self.ballistics.longest(0.0);

        let mut easiest: Vec<Option<(f64, &Perch)>> = vec![None; 2 * SECTORS * (BANDS.len() + 1)];
        for perch in blocks.filter(is_in_range).flat_map(|block| &block.perches) {
            let Some(longest) = longest_from(perch.highest) else { continue };
            let (way, rise) = (offset(perch.place.column), landing.lowest - perch.highest);
            let distance = way.length();
            if distance > longest + slack || landing.rims.iter().all(|rim| rim.dot(way) < BEHIND * distance) {
                continue;
            }
            let leaning = if perch.place.span.footing == Footing::Level { 0.0 } else { LEANING };
            let difficulty = (distance / longest).max(f64::from(rise / lattice.climb())) + leaning;
            let sector = ((way.to_angle() / std::f64::consts::TAU + 0.5) * SECTORS as f64) as usize % SECTORS;
            let band = BANDS.iter().filter(|&&share| distance > share * level_leap).count();
            let slot = &mut easiest[(band * SECTORS + sector) * 2 + usize::from(rise > 0.0)];
            // At the limit, only the nearest start has a chance, whether or not it leans.
            let rank = if difficulty > NEAR_LIMIT { NEAR_LIMIT + distance / longest } else { difficulty };
            if slot.is_none_or(|(known, _)| rank < known) {
                *slot = Some((rank, perch));
            }
        }
        let mut perches: Vec<(f64, &Perch)> = easiest.into_iter().flatten().collect();
        perches.order_by(|a, b| a.0.total_cmp(&b.0));
        [Footing::Level, Footing::Rim]
            .into_iter()
            .find_map(|footing| perches.iter().find_map(|(_, perch)| self.try_leap(perch, landing, footing)))
    }

    /// A leap between the nearest two places that have at least this footing.
    fn try_leap(&self, perch: &Perch, landing: &Landing, footing: Footing) -> Option<Leap> {
        let (atlas, lattice) = (self.atlas, self.atlas.lattice);
        let nearest = |places: &mut dyn Iterator<Item = Place>, to: IVec2| {
            let places = places.filter(|place| place.span.footing >= footing);
            places.min_by_key(|place| (place.column - to).as_i64vec2().length_squared())
        };
        let to = nearest(&mut landing.places.iter().copied(), perch.place.column)?;
        let from = nearest(&mut atlas.members(perch.region).chain([perch.place]), to.column)?;
        let leans = [from, to].iter().filter(|place| place.span.footing != Footing::Level).count();
        if to.span.contact > from.span.contact + lattice.climb() || (footing != Footing::Level && leans == 0) {
            return None;
        }
        let ends = [from, to].mapped(|place| lattice.feet_in(place));
        let jumps = self.ballistics.clear_leap(&lattice.world, ends, self.site)?;
        let (up, across) = (lattice.world.up, ends[1] - ends[0]);
        let share = (up.ground(across).length() / self.ballistics.longest(up.height(across))).min(1.0);
        Some(Leap { from, to, jumps, difficulty: share + LEANING * leans as f64 })
    }
}
