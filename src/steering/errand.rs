//! One walk between two points, at a cost that follows the walk and not the level, and why it may be stuck.

use glam::DVec3;

use super::obstacles::Obstacles;
use super::{Barrier, InfluenceMap, SteerError, Tuning, Walk, require_finite};
use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::ground::atlas::Atlas;
use crate::ground::explored::Explored;
use crate::ground::{FINE_SPACING, Lattice, MOST_SPANS, Site};
use crate::query::Collider;
use crate::{NameFilter, Progress, World};

/// In radii: how far round the route the ground is mapped at first. It is as far as a walker goes without progress.
const MARGIN: f64 = 60.0;

/// In radii: how far round the route a way past a barrier is looked for.
const DETOUR: f64 = 250.0;

/// As [`InfluenceMap::walk`], on a map of only the ground round the route. The map grows if the walk nears its border.
pub fn walk(
    collider: &Collider,
    world: &World,
    obstacles: &NameFilter,
    [from, to]: [DVec3; 2],
    tuning: &Tuning,
    progress: &Progress,
) -> Result<Walk, SteerError> {
    require_finite("goal", to)?;
    tuning.validate()?;
    let (route, mut margin) = (Aabb::around([from, to]), MARGIN * world.agent.radius);
    loop {
        let map = InfluenceMap::build_within(collider, world, obstacles, from, Some(route.grown(margin)), progress)?;
        let walk = map.walk(collider, from, to, tuning)?;
        let outside = |feet: &DVec3| world.up.ground(feet - feet.clamp(route.min, route.max)).length();
        if walk.path.iter().map(outside).fold(0.0, f64::max) + tuning.reach + 4.0 * world.agent.radius < margin {
            return Ok(walk);
        }
        margin *= 2.0;
    }
}

/// What keeps the agent from walking from one point to another, by any route within 250 radii of them.
///
/// There is nothing if it can get there, even by a way that the forces of a map would not find. It never jumps.
pub fn barrier(
    collider: &Collider,
    world: &World,
    [from, to]: [DVec3; 2],
    progress: &Progress,
) -> Result<Option<Barrier>, SteerError> {
    let mut world = *world;
    world.agent.jump = 0.0;
    world.validate_walker().map_err(SteerError::Invalid)?;
    require_finite("goal", to)?;
    let floor = Obstacles { collider, world: &world, named: &[] }.stand(from)?;
    let (site, level) = (Site::harmless(collider, progress), collider.mesh().bounds());
    let near = Aabb::around([from, to]).grown(DETOUR * world.agent.radius);
    let bounds = Aabb::around([near.min, near.max].mapped(|corner| corner.clamp(level.min, level.max)));
    let mut atlas =
        Atlas::new(Lattice::new(&world, FINE_SPACING * world.agent.radius, floor), bounds, MOST_SPANS, site);
    progress.begin("Looking for a way", Atlas::steps_in(atlas.lattice.rect_over(bounds)))?;
    let Some(start) = atlas.spot_at(floor, site)? else { return Ok(None) };
    let mut explored = Explored::new(atlas, vec![start], None, site)?;
    let aim = explored.aim_at(to, site)?;
    match explored.arrival(&aim, collider) {
        Some(_) => Ok(None),
        None if explored.atlas.is_full => Err(SteerError::TooLarge),
        None => Ok(Some(explored.barrier(&aim, site)?.0)),
    }
}
