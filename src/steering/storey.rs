//! The ground that a map covers: one height on each column that the agent can walk to and back from.

use std::collections::BTreeMap;

use glam::{DVec3, IVec2};

use super::SteerError;
use super::raster::Raster;
use crate::World;
use crate::geometry::Aabb;
use crate::ground::{Columns, DIRECTIONS, Footing, Ground, Lattice, Place, Rect, Survey};

/// A map of this many cells takes about 700 MB to build.
pub(super) const MOST_CELLS: usize = 12_000_000;

/// The raster runs this many columns past the ground, into the walls round it.
const MARGIN: i32 = 4;

#[derive(Clone, Debug)]
pub(super) struct Storey {
    pub lattice: Lattice,
    /// Measured from the lattice's datum, and NaN where there is no ground.
    pub heights: Raster<f32>,
    /// Neighbouring columns whose heights differ by more than this are not joined.
    greatest_rise: f32,
}

impl Storey {
    /// The storey that a point of the floor is on, if the agent can stand about there.
    pub fn around(
        world: &World,
        floor: DVec3,
        limit: Option<Aabb>,
        survey: Survey,
    ) -> Result<Option<Self>, SteerError> {
        // A body of half the width finds every doorway that the agent fits, even on a coarse lattice.
        // It is the forces that keep the agent out of the narrower ones.
        let mut scout = *world;
        scout.agent.radius /= 2.0;
        scout.agent.jump = 0.0;
        let mut ground = Ground::new(Lattice::new(&scout, scout.agent.radius, floor));
        survey.progress.begin(
            "Mapping the ground",
            Ground::steps_to_cover(ground.lattice.rect_over(survey.collider.mesh().bounds()).size()),
        )?;
        let Some(start) = ground.place_at(floor, survey)? else { return Ok(None) };
        let Flood { ground, heights: columns, extent: [first, last], .. } =
            Flood::spread(ground, start, limit, survey)?;

        let mut heights = Raster::filled([first - MARGIN, last + MARGIN], f32::NAN);
        for (column, height) in columns {
            heights[column] = height;
        }
        let lattice = ground.lattice;
        let slope_rise = 2.0 * lattice.spacing * world.agent.slope.to_radians().tan();
        Ok(Some(Self { lattice, heights, greatest_rise: lattice.climb().max(slope_rise as f32) }))
    }

    pub fn has_ground(&self, column: IVec2) -> bool {
        self.heights.get(column).is_some_and(|height| !height.is_nan())
    }

    /// Every `stride`th column of every `stride`th row, where there is ground.
    pub fn columns(&self, stride: usize) -> impl Iterator<Item = IVec2> {
        self.heights.columns(stride).filter(|&column| self.has_ground(column))
    }

    /// Whether the agent walks between two neighbouring columns.
    #[inline]
    pub fn joins(&self, a: IVec2, b: IVec2) -> bool {
        self.heights.get(b).is_some_and(|height| (height - self.heights[a]).abs() <= self.greatest_rise)
    }

    /// The ground of a column, to within a step.
    pub fn point(&self, column: IVec2) -> DVec3 {
        self.lattice.point(column, self.heights[column])
    }

    /// The ground that is over or under a point and about level with it.
    #[inline]
    pub fn ground_near(&self, point: DVec3) -> Option<DVec3> {
        let up = self.lattice.world.up;
        let datum = up.height(self.lattice.point(IVec2::ZERO, 0.0));
        let (mut sum, mut total) = (0.0, 0.0);
        for (column, weight) in self.heights.around(self.lattice.coordinates(up.ground(point)))? {
            let height = f64::from(self.heights[column]);
            if (datum + height - up.height(point)).abs() <= f64::from(self.greatest_rise) + self.lattice.spacing {
                sum += weight * height;
                total += weight;
            }
        }
        (total > 0.0).then(|| up.compose(up.ground(point), datum + sum / total))
    }
}

/// Gives each column a height. Where floors overlap, the one nearer the start's height wins.
struct Flood {
    ground: Ground,
    start: Place,
    limit: Option<Rect>,
    /// Places to go on from, by how many half bodies they are over or under the start.
    bands: BTreeMap<u32, Vec<Place>>,
    /// Where the body leans on a bevelled skirting. The back of a nook can be seen only from there.
    toes: Vec<Place>,
    /// Whether a column has its height, by the number of its lowest span.
    taken: Vec<bool>,
    heights: Vec<(IVec2, f32)>,
    extent: [IVec2; 2],
}

impl Flood {
    fn spread(ground: Ground, start: Place, limit: Option<Aabb>, survey: Survey) -> Result<Self, SteerError> {
        let limit = limit.map(|limit| ground.lattice.rect_over(limit));
        let (bands, extent) = (BTreeMap::from([(0, vec![start])]), [start.column; 2]);
        let (toes, taken, heights) = Default::default();
        let mut flood = Self { ground, start, limit, bands, toes, taken, heights, extent };
        let mut found = Vec::new();
        while let Some((band, mut waiting)) = flood.bands.pop_first() {
            waiting.retain(|&place| flood.take(place));
            while let Some(from) = waiting.pop() {
                flood.ground.extend_around(from.column, survey)?;
                flood.look_round(from, &mut found);
                for to in found.drain(..) {
                    if to.span.is_firm() && flood.band_of(to) > band {
                        flood.bands.entry(flood.band_of(to)).or_default().push(to);
                    } else if flood.take(to) && to.span.is_firm() {
                        waiting.push(to);
                    }
                }
                if (flood.extent[1] - flood.extent[0] + 1).as_dvec2().element_product() > MOST_CELLS as f64 {
                    return Err(SteerError::TooLarge);
                }
            }
        }
        for toe in std::mem::take(&mut flood.toes) {
            flood.take(toe);
        }
        Ok(flood)
    }

    /// Adds to `found` the places passed in each move to a new column that the agent could also make back.
    fn look_round(&mut self, from: Place, found: &mut Vec<Place>) {
        // Two straight moves make any diagonal one that the wider agent can. The last goes along a row, in cache.
        for &direction in DIRECTIONS[..4].iter().rev() {
            if self.free_key(from.column + direction).is_none() {
                continue;
            }
            let (ground, before) = (&self.ground, found.len());
            ground.for_each_move(from, direction, |trail| {
                let to = trail[trail.len() - 1];
                if to.span.is_firm()
                    && ground.lattice.can_rise(to.span, from.span, to.column - from.column, ground.lattice.climb())
                {
                    found.extend_from_slice(trail);
                }
            });
            if found.len() == before {
                let is_toe = |to: &Place| {
                    to.span.footing == Footing::Steep
                        && (to.span.contact - from.span.contact).abs() <= ground.lattice.climb()
                };
                self.toes
                    .extend(ground.beside(from, direction).filter(is_toe).map(|to| Place { span: from.span, ..to }));
            }
        }
    }

    fn band_of(&self, place: Place) -> u32 {
        let rise = f64::from(place.span.contact - self.start.span.contact);
        (2.0 * rise.abs() / self.ground.lattice.world.agent.height) as u32
    }

    /// A column's index into `taken`, if it has no height yet.
    #[inline]
    fn free_key(&self, column: IVec2) -> Option<usize> {
        self.limit.is_none_or(|limit| limit.contains(column)).then_some(())?;
        let key = self.ground.places(column).next()?.id as usize;
        (self.taken.get(key) != Some(&true)).then_some(key)
    }

    /// Gives a column the height of a place on it, unless it has one.
    fn take(&mut self, place: Place) -> bool {
        let Some(key) = self.free_key(place.column) else { return false };
        self.taken.resize(self.ground.span_count(), false);
        self.taken[key] = true;
        self.heights.push((place.column, place.span.contact));
        self.extent = [self.extent[0].min(place.column), self.extent[1].max(place.column)];
        true
    }
}
