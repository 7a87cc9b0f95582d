//! The ground that a map covers: one height on each column that the agent can walk to and back from.

use std::collections::{BTreeMap, VecDeque};

use glam::{DVec3, IVec2};

use super::SteerError;
use super::raster::Raster;
use crate::World;
use crate::reach::ground::{DIRECTIONS, Footing, Ground, Lattice, Place, Survey};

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
    pub fn from(world: &World, floor: DVec3, survey: Survey) -> Result<Option<Self>, SteerError> {
        // A body of half the width finds every doorway that the agent fits, even on a coarse lattice.
        // It is the forces that keep the agent out of the narrower ones.
        let mut scout = *world;
        scout.agent.radius /= 2.0;
        scout.agent.jump = 0.0;
        let mut ground = Ground::new(Lattice::new(&scout, scout.agent.radius, floor));
        survey.progress.begin("Mapping the ground", ground.steps_to_cover(survey.collider))?;
        let Some(start) = ground.place_at(floor, survey)? else { return Ok(None) };
        let (columns, [first, last]) = flood(&mut ground, start, survey)?;

        let mut heights = Raster::filled([first - MARGIN, last + MARGIN], f32::NAN);
        for (column, height) in columns {
            heights[column] = height;
        }
        let lattice = ground.lattice;
        let slope_rise = 2.0 * lattice.spacing * world.agent.slope.to_radians().tan();
        Ok(Some(Self { lattice, heights, greatest_rise: ground.climb().max(slope_rise as f32) }))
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

type Heights = Vec<(IVec2, f32)>;

/// Each column's height, and the box round them. Where floors overlap, the one nearer the start's height wins.
fn flood(ground: &mut Ground, start: Place, survey: Survey) -> Result<(Heights, [IVec2; 2]), SteerError> {
    let band_height = (ground.lattice.world.agent.height / 2.0) as f32;
    let band_of = |place: Place| ((place.span.contact - start.span.contact).abs() / band_height) as u32;
    let mut claims = Claims { taken: Vec::new(), heights: Vec::new(), extent: [start.column; 2] };
    // Where the body leans on a bevelled skirting. The back of a nook can be seen only from there.
    let mut toes = Vec::new();
    let mut bands = BTreeMap::from([(0, VecDeque::from([start]))]);
    while let Some((band, mut waiting)) = bands.pop_first() {
        waiting.retain(|&place| claims.take(ground, place));
        while let Some(from) = waiting.pop_front() {
            ground.extend_around(from.column, survey)?;
            let cells = (claims.extent[1] - claims.extent[0] + 1).as_dvec2().element_product();
            if cells > MOST_CELLS as f64 {
                return Err(SteerError::TooLarge);
            }
            // Two orthogonal moves make any diagonal one that the wider agent can.
            for &direction in &DIRECTIONS[..4] {
                let mut is_border = true;
                ground.for_each_move(from, direction, |trail| {
                    is_border = false;
                    let to = trail[trail.len() - 1];
                    if !to.span.is_firm() || !ground.can_step_up(to, from, direction * trail.len() as i32) {
                        return;
                    }
                    for &passed in &trail[..trail.len() - 1] {
                        claims.take(ground, passed);
                    }
                    if band_of(to) > band {
                        bands.entry(band_of(to)).or_default().push_back(to);
                    } else if claims.take(ground, to) {
                        waiting.push_back(to);
                    }
                });
                if is_border {
                    let is_toe =
                        |to: &Place| to.span.footing == Footing::Steep && ground.can_step_up(from, *to, direction);
                    toes.extend(
                        ground.beside(from, direction).filter(is_toe).map(|to| Place { span: from.span, ..to }),
                    );
                }
            }
        }
    }
    for toe in toes {
        claims.take(ground, toe);
    }
    Ok((claims.heights, claims.extent))
}

/// The columns that have been given a height.
struct Claims {
    /// By the number of each span on them.
    taken: Vec<bool>,
    heights: Heights,
    extent: [IVec2; 2],
}

impl Claims {
    /// Gives a column the height of a place on it, unless it has one.
    #[inline]
    fn take(&mut self, ground: &Ground, place: Place) -> bool {
        self.taken.resize(ground.span_count(), false);
        let is_free = !self.taken[place.id as usize];
        if is_free {
            ground.places(place.column).for_each(|place| self.taken[place.id as usize] = true);
            self.heights.push((place.column, place.span.contact));
            self.extent = [self.extent[0].min(place.column), self.extent[1].max(place.column)];
        }
        is_free
    }
}
