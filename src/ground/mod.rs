//! Where an upright capsule can be, over any number of storeys.
//!
//! The ground is a lattice of upright lines. On each, the heights at which the capsule is clear of
//! the mesh are worked out exactly, so only the choice of lines is approximate. Voxels, as navigation
//! meshes use, would fatten a slanted wall by a cell and need four times as many to tell the same gaps apart.
//!
//! Tiles are built when a flood comes near them, so the cost follows the ground that is reached
//! and not the mesh's bounds.

pub(crate) mod barrier;
mod facet;
pub(crate) mod flood;
mod moves;
pub(crate) mod slice;
pub(crate) mod standing;
mod tile;

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3, IVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::query::Collider;
use crate::{Agent, Cancelled, Progress, World};
pub(crate) use moves::DIRECTIONS;
use tile::{SIDE, Tile};

/// Tiles are built in parallel, in square blocks of this many a side.
const BLOCK: i32 = 4;

/// What holds the body up. Where two triangles give one contact, the later kind counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Footing {
    /// Nothing: it falls out of the level.
    Void,
    /// Something that it slides off.
    Steep,
    /// The edge of a floor, over which it leans.
    Ledge,
    /// Something no steeper than its slope.
    Level,
    /// A triangle that the caller keeps it off.
    Barred,
}

/// A range of heights on one column in which the body's feet are free, measured from the lattice's datum.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// Where they come to rest.
    pub floor: f32,
    /// Where they are when the head touches.
    pub ceiling: f32,
    /// The height of the point that the resting body touches.
    pub contact: f32,
    pub footing: Footing,
}

impl Span {
    const BOTTOMLESS: Self =
        Self { floor: f32::NEG_INFINITY, ceiling: f32::INFINITY, contact: f32::NEG_INFINITY, footing: Footing::Void };

    pub fn is_firm(&self) -> bool {
        matches!(self.footing, Footing::Level | Footing::Ledge)
    }
}

/// A span and where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub column: IVec2,
    /// Below [`Ground::span_count`], and unique.
    pub id: u32,
    pub span: Span,
}

/// The lattice's lines, and the body that is tried on them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    pub world: World,
    pub spacing: f64,
    /// The agent's radius and a little more, so that a level move between two free neighbours is free too.
    radius: f64,
    /// The distance between the centres of the capsule's two round ends.
    trunk: f64,
    /// The cosine and the tangent of the steepest slope that it stands on.
    least_levelness: f64,
    steepest_grade: f64,
    origin: DVec2,
    datum: f64,
}

impl Lattice {
    /// The lines fall on multiples of the spacing, wherever `near` is. It only keeps the numbers small.
    pub fn new(world: &World, spacing: f64, near: DVec3) -> Self {
        let block = spacing * f64::from(SIDE * BLOCK);
        Self {
            world: *world,
            spacing,
            radius: world.agent.radius.hypot(spacing / SQRT_2),
            trunk: (world.agent.height - 2.0 * world.agent.radius).max(0.0),
            least_levelness: world.least_levelness(),
            steepest_grade: world.least_levelness().acos().tan().abs(),
            origin: (world.up.ground(near) / block).round() * block,
            datum: world.up.height(near),
        }
    }

    /// A round hole this wide lets the body through on some column, wherever it is.
    pub fn narrowest_sure_hole(&self) -> f64 {
        2.0 * self.radius + self.spacing * SQRT_2
    }

    pub fn ground(&self, column: IVec2) -> DVec2 {
        self.origin + column.as_dvec2() * self.spacing
    }

    /// A place on the ground, in columns.
    pub fn coordinates(&self, ground: DVec2) -> DVec2 {
        (ground - self.origin) / self.spacing
    }

    /// The point of a column at a height that is measured from the datum.
    pub fn point(&self, column: IVec2, height: f32) -> DVec3 {
        self.world.up.compose(self.ground(column), self.datum + f64::from(height))
    }

    /// Where the agent's own feet are when the slightly larger body has its feet at a height.
    pub fn feet(&self, column: IVec2, height: f32) -> DVec3 {
        self.point(column, height) + self.world.up.vector() * (self.radius - self.world.agent.radius)
    }

    /// The columns within a distance of a point, on the ground.
    pub fn columns_near(&self, point: DVec3, distance: f64) -> impl Iterator<Item = IVec2> + use<> {
        let (center, distance) = (self.coordinates(self.world.up.ground(point)), distance / self.spacing);
        let (first, last) = ((center - distance).ceil().as_ivec2(), (center + distance).floor().as_ivec2());
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
            .filter(move |column| column.as_dvec2().distance(center) <= distance)
    }
}

impl World {
    /// As [`Self::validate`], and refuses a body so flat that tolerances, which go by its radius, would swallow it.
    pub(crate) fn validate_walker(&self) -> Result<(), String> {
        self.validate()?;
        let Agent { radius, height, .. } = self.agent;
        if radius > 10.0 * height {
            return Err(format!("the agent's radius, {radius}, must be no more than 10 times its height, {height}"));
        }
        Ok(())
    }

    /// The least height of a unit normal on which the agent stands, with the slack of [`Self::is_walkable`].
    fn least_levelness(&self) -> f64 {
        (self.agent.slope.to_radians().cos() - 1e-5).max(1e-9)
    }
}

/// The tiles of a lattice that have been built so far.
pub(crate) struct Ground {
    pub lattice: Lattice,
    tiles: FxHashMap<IVec2, Tile>,
    span_count: usize,
}

/// What a [`Ground`] is built from.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    pub collider: &'a Collider,
    /// For each triangle, whether it gives [`Footing::Barred`]. It may be empty.
    pub barred: &'a [bool],
    pub progress: &'a Progress,
}

impl Ground {
    pub fn new(lattice: Lattice) -> Self {
        Self { lattice, tiles: FxHashMap::default(), span_count: 0 }
    }

    pub fn span_count(&self) -> usize {
        self.span_count
    }

    /// How many steps [`Self::extend_around`] reports in covering the whole mesh.
    pub fn steps_to_cover(&self, collider: &Collider) -> usize {
        let size = self.lattice.world.up.ground(collider.mesh().bounds().size()).abs();
        (size / (self.lattice.spacing * f64::from(SIDE * BLOCK)) + 1.5).element_product() as usize
    }

    /// Builds every column that a move from this one can end on.
    pub fn extend_around(&mut self, column: IVec2, survey: Survey) -> Result<(), Cancelled> {
        let key = tile_of(column);
        if self.tiles.get(&key).is_some_and(|tile| tile.is_surrounded) {
            return Ok(());
        }
        for neighbour in DIRECTIONS.map(|direction| key + direction) {
            if !self.tiles.contains_key(&neighbour) {
                self.build_block(neighbour & !(BLOCK - 1), survey);
                survey.progress.advance(1)?;
            }
        }
        self.tiles.entry(key).and_modify(|tile| tile.is_surrounded = true);
        Ok(())
    }

    fn build_block(&mut self, corner: IVec2, Survey { collider, barred, .. }: Survey) {
        let is_barred = |triangle: u32| barred.get(triangle as usize) == Some(&true);
        let built: Vec<(IVec2, Tile)> = (0..BLOCK * BLOCK)
            .into_par_iter()
            .map(|index| corner + IVec2::new(index % BLOCK, index / BLOCK))
            .map_init(Vec::new, |scratch, key| {
                (key, Tile::build(collider, &self.lattice, key * SIDE, is_barred, scratch))
            })
            .collect();
        for (key, mut tile) in built {
            tile.first = self.span_count as u32;
            self.span_count += tile.span_count();
            self.tiles.insert(key, tile);
        }
    }

    /// The places on a column, from the bottomless one up. One that has not been built has none.
    #[inline]
    pub fn places(&self, column: IVec2) -> impl Iterator<Item = Place> {
        let (first, spans) = self.tiles.get(&tile_of(column)).map_or((0, &[][..]), |tile| tile.column(column));
        spans.iter().zip(first..).map(move |(&span, id)| Place { column, id, span })
    }

    /// The agent's feet at rest in a place.
    pub fn feet(&self, place: Place) -> DVec3 {
        self.lattice.feet(place.column, place.span.floor)
    }
}

#[inline]
fn tile_of(column: IVec2) -> IVec2 {
    column >> SIDE.ilog2()
}
