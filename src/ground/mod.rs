//! Where an upright capsule can be, over any number of storeys, and how it gets there.
//!
//! The ground is a lattice of upright lines. On each, the heights at which the capsule is clear of
//! the mesh are worked out exactly, so only the choice of lines is approximate. Voxels, as navigation
//! meshes use, would fatten a slanted wall by a cell and need four times as many to tell the same gaps apart.
//!
//! An [`atlas::Atlas`] builds the lines only where a flood comes near, and only beside walls, edges and steep faces.
//! So the cost follows the geometry that is reached, and not the area or the mesh's bounds.

pub(crate) mod arc;
pub(crate) mod atlas;
pub(crate) mod barrier;
mod cover;
mod dense;
pub(crate) mod explored;
mod facet;
pub(crate) mod flood;
pub(crate) mod homeward;
mod leaf;
mod leaps;
mod moves;
pub(crate) mod narrows;
mod obstacle;
pub(crate) mod path;
mod plain;
mod quadtree;
pub(crate) mod slice;
pub(crate) mod standing;
#[cfg(test)]
mod tests;
mod tile;
pub(crate) mod traps;
pub(crate) mod ways;
mod window;

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3, IVec2};

use crate::geometry::Aabb;
use crate::query::{Collider, Shape};
use crate::{Agent, Progress, World};
pub(crate) use dense::{Ground, Survey};
pub(crate) use moves::{Columns, DIRECTIONS};
pub(crate) use quadtree::Rect;
use quadtree::Square;
pub(crate) use tile::LEDGE_GRIP;

/// In columns: a lattice's origin is a multiple of this, so that its tiles fall alike wherever the agent starts.
const ALIGNMENT: f64 = 128.0;

/// In radii: the widest spacing at which the default agent is sure to find a round hole of 0.95 m.
pub(crate) const FINE_SPACING: f64 = 0.24;

/// An atlas of this many spans takes about a gigabyte, with its flood. A column of one storey has two.
pub(crate) const MOST_SPANS: usize = 50_000_000;

/// A level to be played.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub collider: &'a Collider,
    /// What kills at a touch, and does not collide.
    pub kill_volumes: Option<&'a Collider>,
    pub kill_height: Option<f64>,
    pub progress: &'a Progress,
}

impl<'a> Site<'a> {
    /// One in which nothing kills.
    pub fn harmless(collider: &'a Collider, progress: &'a Progress) -> Self {
        Self { collider, kill_volumes: None, kill_height: None, progress }
    }

    /// The kill height, measured from a lattice's datum.
    fn kill_level(&self, lattice: &Lattice) -> f32 {
        self.kill_height.map_or(f32::NEG_INFINITY, |height| ((height - lattice.datum) as f32).max(f32::MIN))
    }
}

/// What holds the body up. Where two triangles give one contact, the later kind counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Footing {
    /// Nothing: it falls out of the level.
    Void,
    /// Something that it slides off.
    Steep,
    /// The edge of a floor, over which it leans by more than its slope.
    Ledge,
    /// An edge or a ridge, over which it leans by less.
    Rim,
    /// A face that is no steeper than its slope.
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
        matches!(self.footing, Footing::Level | Footing::Rim | Footing::Ledge)
    }

    /// Whether any game would say that the body is on the floor, so that it can jump.
    pub fn is_sure(&self) -> bool {
        matches!(self.footing, Footing::Level | Footing::Rim)
    }
}

/// A span and where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub column: IVec2,
    /// Unique to the span, but shared by a whole floor of open ground.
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
        let block = spacing * ALIGNMENT;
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

    /// The agent's feet at rest in a place.
    #[inline]
    pub fn feet_in(&self, place: Place) -> DVec3 {
        self.feet(place.column, place.span.floor)
    }

    /// The point of a place's column that is level with what it stands on.
    pub fn contact_in(&self, place: Place) -> DVec3 {
        self.point(place.column, place.span.contact)
    }

    /// A point's height, measured from the datum.
    pub fn height_of(&self, point: DVec3) -> f32 {
        (self.world.up.height(point) - self.datum) as f32
    }

    /// The column that is nearest a point.
    pub fn column_at(&self, point: DVec3) -> IVec2 {
        // Far enough out for any level, and near enough that two columns can be subtracted.
        let furthest = DVec2::splat(f64::from(1 << 29));
        self.coordinates(self.world.up.ground(point)).round().clamp(-furthest, furthest).as_ivec2()
    }

    /// The columns that pass through a box, to the nearest one.
    pub fn rect_over(&self, bounds: Aabb) -> Rect {
        Rect::at(self.column_at(bounds.min)).union(Rect::at(self.column_at(bounds.max)))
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

    /// The agent's capsule, and the way from its feet to its centre.
    pub(crate) fn body(&self) -> (Shape, DVec3) {
        let height = self.agent.height.max(2.0 * self.agent.radius);
        let body = Shape::capsule(self.agent.radius, height, self.up).expect("the agent has been validated");
        (body, self.up.vector() * height / 2.0)
    }

    /// The least height of a unit normal on which the agent stands, with the slack of [`Self::is_walkable`].
    fn least_levelness(&self) -> f64 {
        (self.agent.slope.to_radians().cos() - 1e-5).max(1e-9)
    }
}
