//! The influence map, and the force that it gives at a point.

use glam::{DVec2, DVec3};

use super::field::Field;
use super::obstacles::{Obstacles, SLACK, named_triangles};
use super::storey::{MOST_CELLS, Storey};
use super::tuning::Nearest;
use super::{SteerError, Tuning, require_finite};
use crate::geometry::Aabb;
use crate::ground::Survey;
use crate::ground::standing::{self, Misplaced, Obstruction};
use crate::mesh::bulk;
use crate::query::Collider;
use crate::{NameFilter, Progress, World};

/// In radii: a shorter distance to an obstacle counts as this one.
const CLOSEST: f64 = 0.25;

/// In radii: how far from its start a map of part of a level goes.
const NEIGHBOURHOOD: f64 = 400.0;

/// A raster over one storey that holds, for each cell, the nearest side of an obstacle.
#[derive(Clone, Debug)]
pub struct InfluenceMap {
    pub(super) world: World,
    pub(super) storey: Storey,
    pub(super) field: Field,
    named: Vec<bool>,
}

/// The force at a point of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mark {
    pub point: DVec3,
    pub force: DVec3,
}

/// The cells that have a force, each at the middle of a square.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Marks {
    pub spacing: f64,
    pub marks: Vec<Mark>,
}

impl InfluenceMap {
    /// Maps the ground that the agent can walk to from `start`, which may be in the air over it.
    ///
    /// The parts that `obstacles` names repel. If it is empty, whatever the agent can neither stand
    /// on nor step over does.
    pub fn build(
        collider: &Collider,
        world: &World,
        obstacles: &NameFilter,
        start: DVec3,
        progress: &Progress,
    ) -> Result<Self, SteerError> {
        Self::build_within(collider, world, obstacles, start, None, progress)
    }

    /// As [`Self::build`], but on a level that is too wide for one map, it maps only the ground round the start.
    pub(crate) fn build_to_fit(
        collider: &Collider,
        world: &World,
        obstacles: &NameFilter,
        start: DVec3,
        progress: &Progress,
    ) -> Result<Self, SteerError> {
        let cells =
            (world.up.ground(collider.mesh().bounds().size()) * 2.0 / world.agent.radius).element_product().abs();
        let limit =
            (cells > MOST_CELLS as f64).then(|| Aabb::around([start]).grown(NEIGHBOURHOOD * world.agent.radius));
        Self::build_within(collider, world, obstacles, start, limit, progress)
    }

    /// Leaves out the ground that is not over or under `limit`.
    pub(super) fn build_within(
        collider: &Collider,
        world: &World,
        obstacles: &NameFilter,
        start: DVec3,
        limit: Option<Aabb>,
        progress: &Progress,
    ) -> Result<Self, SteerError> {
        world.validate_walker().map_err(SteerError::Invalid)?;
        let named = named_triangles(collider.mesh(), obstacles);
        let obstacles = Obstacles { collider, world, named: &named };
        let floor = obstacles.stand(start)?;
        let storey = Storey::around(world, floor, limit, Survey { collider, barred: &named, progress })?
            .ok_or_else(|| obstacles.misplaced(start, Obstruction::NoRoom))?;
        let field = Field::build(&storey, obstacles, progress)?;
        Ok(Self { world: *world, storey, field, named })
    }

    /// Whether the agent, let go at this point, lands on the ground that the map covers.
    pub fn covers(&self, collider: &Collider, at: DVec3) -> bool {
        at.is_finite()
            && standing::land(collider, &self.world, at).is_ok_and(|floor| self.storey.ground_near(floor).is_some())
    }

    /// The level force at a point, whose height does not matter. A force of 1 matches the wish to go on.
    ///
    /// With a heading, it is scaled by the heading weight.
    pub fn force(&self, at: DVec3, heading: Option<DVec3>, tuning: &Tuning) -> DVec3 {
        let up = self.world.up;
        let force = self.nearest(up.ground(at), tuning).map_or(DVec2::ZERO, |nearest| self.force_of(nearest, tuning));
        let heading = heading.and_then(|heading| up.ground(heading).try_normalize());
        // Adding zero turns -0 into 0.
        up.compose(force * heading.map_or(1.0, |heading| tuning.weight(force, heading)), 0.0) + 0.0
    }

    /// The cells with a force, thinned out until there are no more than about `most`.
    pub(crate) fn marks(&self, collider: &Collider, tuning: &Tuning, most: usize) -> Marks {
        let in_reach =
            self.storey.columns(1).filter(|&column| self.field.distance(column) * self.spacing() <= tuning.reach);
        let zones = tuning.zones.iter().map(|zone| 4.0 * ((zone.radius + tuning.reach) / self.spacing()).powi(2));
        let count = (in_reach.count() as f64 + zones.sum::<f64>()).min(self.storey.heights.values.len() as f64);
        let stride = (count / most.max(1) as f64).sqrt().ceil().max(1.0) as usize;
        let columns: Vec<_> = self.storey.columns(stride).collect();
        let marks = bulk::gather(columns.len(), |nth| {
            let near = self.storey.point(columns[nth]);
            let force = Some(self.force(near, None, tuning)).filter(|&force| force != DVec3::ZERO)?;
            Some(Mark { point: standing::floor_under(collider, &self.world, near)?, force })
        });
        Marks { spacing: self.spacing() * stride as f64, marks }
    }

    pub(super) fn spacing(&self) -> f64 {
        self.storey.lattice.spacing
    }

    pub(super) fn obstacles<'a>(&'a self, collider: &'a Collider) -> Obstacles<'a> {
        Obstacles { collider, world: &self.world, named: &self.named }
    }

    pub(super) fn force_of(&self, nearest: Nearest, tuning: &Tuning) -> DVec2 {
        tuning.force(nearest, CLOSEST * self.world.agent.radius)
    }

    /// The nearest of the mapped obstacles and the no-go zones.
    pub(super) fn nearest(&self, at: DVec2, tuning: &Tuning) -> Option<Nearest> {
        let mut nearest = self.field.nearest(&self.storey, at);
        for zone in &tuning.zones {
            let from_center = at - self.world.up.ground(zone.center);
            let distance = (from_center.length() - zone.radius).max(0.0);
            if nearest.as_ref().is_none_or(|known| distance < known.distance) {
                let away = from_center.normalize_or(DVec2::X);
                nearest = Some(Nearest { distance, away, from_center, size: zone.radius });
            }
        }
        nearest
    }
}

impl Obstacles<'_> {
    /// The point of the floor on which the agent stands when it is let go at `at`.
    pub(super) fn stand(&self, at: DVec3) -> Result<DVec3, SteerError> {
        require_finite("start", at)?;
        let floor = standing::land(self.collider, self.world, at).map_err(|cause| self.misplaced(at, cause))?;
        if self.has_room(floor) { Ok(floor) } else { Err(self.misplaced(at, Obstruction::NoRoom)) }
    }

    pub(super) fn has_room(&self, floor: DVec3) -> bool {
        self.distance(floor, (1.0 - SLACK) * self.world.agent.radius).is_none()
    }

    fn misplaced(&self, at: DVec3, obstruction: Obstruction) -> SteerError {
        let nearest = standing::nearest_place(self.collider, self.world, at, |floor| self.has_room(floor));
        SteerError::Start(Misplaced { at, nearest, obstruction })
    }
}
