//! A level that has been played from its spawns: all that the agent reaches, and the way to each part.

use glam::DVec3;

use super::arc::Ballistics;
use super::atlas::Atlas;
use super::flood::Flood;
use super::standing::{land, stand_in};
use super::ways::Ways;
use super::{Place, Site};
use crate::Cancelled;
use crate::query::Collider;

/// A point of the ground, and the place that stands in for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub floor: DVec3,
    pub place: Place,
}

/// A point that the agent should get to.
pub(crate) struct Aim {
    /// The ground under the point that was given, or that point itself if there is none.
    pub point: DVec3,
    given: DVec3,
    /// What stands in for it, if the agent has room there.
    pub(super) place: Option<Place>,
}

pub(crate) struct Explored {
    pub atlas: Atlas,
    pub flood: Flood,
    pub starts: Vec<Spot>,
    /// Without them, the agent jumps only onto what is beside it.
    pub ballistics: Option<Ballistics>,
    pub(super) ways: Ways,
}

impl Atlas {
    /// The place that stands in for a point of the ground, if the agent has room about there.
    pub fn spot_at(&mut self, floor: DVec3, site: Site) -> Result<Option<Spot>, Cancelled> {
        let (lattice, range) = (self.lattice, self.lattice.stand_in_range());
        let around = super::Rect::at(lattice.column_at(floor)).grown((range / lattice.spacing) as i32 + 1);
        self.survey([around], site)?;
        let places = self.places_near(floor, range, site.collider, |_| true).collect();
        Ok(stand_in(site.collider, &lattice, floor, places).map(|place| Spot { floor, place }))
    }
}

impl Explored {
    /// Walks, steps, jumps, leaps and drops everywhere that the agent can.
    pub fn new(
        mut atlas: Atlas,
        starts: Vec<Spot>,
        ballistics: Option<Ballistics>,
        site: Site,
    ) -> Result<Self, Cancelled> {
        let mut flood = Flood::from(starts.iter().filter_map(|start| atlas.region(start.place)));
        flood.spread(&mut atlas, ballistics, site, |_| true)?;
        let ways = Ways::find(&atlas, &flood, &starts);
        Ok(Self { atlas, flood, starts, ballistics, ways })
    }

    #[inline]
    pub fn has(&self, place: Place) -> bool {
        self.atlas.region(place).is_some_and(|region| self.flood.has(region))
    }

    pub fn aim_at(&mut self, given: DVec3, site: Site) -> Result<Aim, Cancelled> {
        let world = self.atlas.lattice.world;
        let is_alive = |floor: &DVec3| site.kill_height.is_none_or(|height| world.up.height(*floor) >= height);
        let floor = land(site.collider, &world, given).ok().filter(is_alive);
        let spot = floor.map(|floor| self.atlas.spot_at(floor, site)).transpose()?.flatten();
        Ok(Aim { point: floor.unwrap_or(given), given, place: spot.map(|spot| spot.place) })
    }

    /// The place in which the agent has got to a point. Where it has no room to stand, it need only touch it.
    pub fn arrival(&self, aim: &Aim, collider: &Collider) -> Option<Place> {
        match aim.place {
            Some(place) => self.has(place).then_some(place),
            None => self.touching(collider, aim.given),
        }
    }

    /// The places that were reached within a distance of a point, on the ground.
    pub fn reached_near(&self, collider: &Collider, point: DVec3, distance: f64) -> impl Iterator<Item = Place> {
        self.atlas.places_near(point, distance, collider, |place| self.has(place))
    }

    /// The places that were reached in which the agent's feet are about at a point.
    pub fn reached_at(&self, collider: &Collider, feet: DVec3) -> impl Iterator<Item = Place> {
        let lattice = self.atlas.lattice;
        let is_level = move |place: &Place| {
            f64::from((lattice.height_of(feet) - place.span.floor).abs()) <= lattice.world.agent.radius
        };
        self.reached_near(collider, feet, 2.0 * lattice.spacing).filter(is_level)
    }

    /// A place from which the agent can stand on a point, or touch it with nothing in between.
    pub fn touching(&self, collider: &Collider, point: DVec3) -> Option<Place> {
        let lattice = self.atlas.lattice;
        let (up, agent) = (lattice.world.up, lattice.world.agent);
        // Far enough to take in the corner of a room, which a round body never quite fills.
        self.reached_near(collider, point, 1.5 * (agent.radius + lattice.spacing)).find(|&place| {
            let feet = lattice.feet_in(place);
            let leap =
                (agent.jump * f64::from(agent.air_jumps + 1)).min((place.span.ceiling - place.span.floor).into());
            let height = up.height(point - feet);
            let eye = feet + up.vector() * height.min(agent.height + leap - agent.radius).max(agent.radius);
            // The point may lie a little inside what it marks.
            let short_of_point = point.move_towards(eye, agent.radius / 4.0);
            (-agent.radius..=agent.height + leap + lattice.spacing).contains(&height)
                && collider.ray(eye, short_of_point).is_none()
        })
    }
}
