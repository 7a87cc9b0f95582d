//! The force at any point of a level, when no start says which storey to map.

use glam::DVec3;

use super::obstacles::{Obstacles, named_triangles};
use super::{InfluenceMap, SteerError, Tuning, require_finite};
use crate::ground::standing;
use crate::query::Collider;
use crate::{NameFilter, Progress, World};

/// How many maps are kept, so that points strewn over many roofs cannot fill memory.
const MOST_MAPS: usize = 16;

/// The maps of the storeys that have been asked about. Each call must pass the same collider.
#[derive(Clone, Debug)]
pub(crate) struct Storeys {
    world: World,
    obstacles: NameFilter,
    /// The most recently used first.
    maps: Vec<InfluenceMap>,
}

impl Storeys {
    pub fn new(world: &World, obstacles: &NameFilter) -> Self {
        Self { world: *world, obstacles: obstacles.clone(), maps: Vec::new() }
    }

    /// The force on the storey under `at`, or on the one beside the obstacle that it is in. With neither, it is zero.
    pub fn force(
        &mut self,
        collider: &Collider,
        at: DVec3,
        heading: Option<DVec3>,
        tuning: &Tuning,
        progress: &Progress,
    ) -> Result<DVec3, SteerError> {
        self.world.validate_walker().map_err(SteerError::Invalid)?;
        tuning.validate()?;
        require_finite("point", at)?;
        heading.map_or(Ok(()), |heading| require_finite("heading", heading))?;
        Ok(self.map_at(collider, at, progress)?.map_or(DVec3::ZERO, |map| map.force(at, heading, tuning)))
    }

    fn map_at(
        &mut self,
        collider: &Collider,
        at: DVec3,
        progress: &Progress,
    ) -> Result<Option<&InfluenceMap>, SteerError> {
        let covering = |point| self.maps.iter().position(|map| map.covers(collider, point));
        let mut index = covering(at);
        if index.is_none() {
            let Some(start) = self.start_for(collider, at) else { return Ok(None) };
            index = covering(start);
            if index.is_none() {
                let map = InfluenceMap::build_to_fit(collider, &self.world, &self.obstacles, start, progress)?;
                self.maps.truncate(MOST_MAPS - 1);
                self.maps.push(map);
            }
        }
        let index = index.unwrap_or(self.maps.len() - 1);
        self.maps[..=index].rotate_right(1);
        Ok(self.maps.first())
    }

    /// The nearest place to stand that is not on top of what the point is in.
    fn start_for(&self, collider: &Collider, at: DVec3) -> Option<DVec3> {
        let World { up, agent, .. } = self.world;
        let named = named_triangles(collider.mesh(), &self.obstacles);
        let obstacles = Obstacles { collider, world: &self.world, named: &named };
        let at = standing::land(collider, &self.world, at).unwrap_or(at);
        // On a hillside, all the ground near by may be higher than the point.
        [0.0, 0.5].into_iter().find_map(|grade| {
            let is_beside = |floor: DVec3| up.height(floor - at) <= agent.step + grade * up.ground(floor - at).length();
            standing::nearest_place(collider, &self.world, at, |floor| is_beside(floor) && obstacles.has_room(floor))
        })
    }
}
