//! A character controller: the agent's capsule, moved a tick at a time on the exact slide.

use glam::DVec3;

use super::{SteerError, require_finite};
use crate::World;
use crate::ground::LEDGE_GRIP;
use crate::ground::standing::is_floor;
use crate::query::{Collider, ContactPoint, Shape};

/// In radii: the capsule touches what is this near.
const TOUCH: f64 = 2e-3;

/// In metres a second: a run.
const USUAL_SPEED: f64 = 5.0;

/// How many steep faces may turn one move. Three make any corner.
const MOST_WALLS: usize = 3;

/// The agent, walking, stepping, jumping and falling by the rules that the checks play it by.
///
/// ```
/// use colliscope::{Mesh, World, glam::{DVec3, dvec3}, query::Collider, steering::Controller};
///
/// let corners = [dvec3(-9.0, 0.0, -9.0), dvec3(0.0, 0.0, 9.0), dvec3(9.0, 0.0, -9.0)];
/// let floor = Collider::new(Mesh::from_indexed(&corners, &[[0, 1, 2]])?);
/// let mut player = Controller::new(&World::default(), dvec3(0.0, 1.0, 0.0))?;
/// for _ in 0..40 {
///     player.tick(&floor, DVec3::X, false, 1.0 / 60.0);
/// }
/// assert_eq!(player.ground_normal(), Some(DVec3::Y));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Controller {
    /// How fast it moves across, on the ground and in the air; 5 m/s at first.
    pub speed: f64,
    /// For each second squared; 9.81 m at first.
    pub gravity: f64,
    world: World,
    center: DVec3,
    velocity: DVec3,
    /// The upward speed while it is in the air.
    rising: f64,
    ground: Option<ContactPoint>,
    /// The height of the last point that it stood on.
    foothold: f64,
    air_jumps_left: u32,
    contacts: Vec<ContactPoint>,
}

/// Where the capsule's centre comes to rest, and on what.
type Support = (DVec3, ContactPoint);

impl Controller {
    /// One that is let go with its feet at a point.
    pub fn new(world: &World, feet: DVec3) -> Result<Self, SteerError> {
        world.validate_walker().map_err(SteerError::Invalid)?;
        require_finite("start", feet)?;
        Ok(Self {
            speed: world.units.metres(USUAL_SPEED),
            gravity: world.earth_gravity(),
            world: *world,
            center: feet + world.body().1,
            velocity: DVec3::ZERO,
            rising: 0.0,
            ground: None,
            foothold: world.up.height(feet),
            air_jumps_left: 0,
            contacts: Vec::new(),
        })
    }

    /// The world, and the agent whose size, step, slope and jumps it has.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The lowest point of the capsule.
    pub fn feet(&self) -> DVec3 {
        self.center - self.world.body().1
    }

    /// How it moved in the last tick, for each second.
    pub fn velocity(&self) -> DVec3 {
        self.velocity
    }

    /// The normal of what it stands on. There is none in the air, or on ground that is too steep.
    pub fn ground_normal(&self) -> Option<DVec3> {
        self.ground.as_ref().map(|ground| ground.normal)
    }

    /// All that it touches.
    pub fn contacts(&self) -> &[ContactPoint] {
        &self.contacts
    }

    /// Moves it on. Only the level part of `wish` counts, and a length of 1 is full speed.
    ///
    /// It jumps if `jump` is set and it is on the ground or has a jump in the air left. A tick that is not a finite
    /// time above zero does nothing, and a wish that is not finite is none.
    pub fn tick(&mut self, collider: &Collider, wish: DVec3, jump: bool, seconds: f64) {
        if !(seconds > 0.0 && (seconds * self.gravity).is_finite()) {
            return;
        }
        let (World { up, agent, .. }, before) = (self.world, self.center);
        let across = up.compose(up.ground(wish).clamp_length_max(1.0), 0.0) * self.speed * seconds;
        let across = if across.is_finite() { across } else { DVec3::ZERO };
        if jump && agent.jump > 0.0 && (self.ground.is_some() || self.air_jumps_left > 0) {
            self.air_jumps_left -= u32::from(self.ground.take().is_none());
            self.rising = (2.0 * self.gravity * agent.jump).max(0.0).sqrt();
        }
        let support =
            if self.ground.is_some() { self.walk(collider, across) } else { self.fly(collider, across, seconds) };
        self.ground = support.map(|(center, ground)| {
            (self.center, self.foothold) = (center, up.height(ground.point));
            (self.rising, self.air_jumps_left) = (0.0, agent.air_jumps);
            ground
        });
        self.velocity = (self.center - before) / seconds;
        self.contacts = self.touches(collider, self.center);
    }

    /// Moves along the ground, lifted by a step if that gets further.
    fn walk(&mut self, collider: &Collider, across: DVec3) -> Option<Support> {
        let (World { up, agent, .. }, start) = (self.world, self.center);
        let reach = agent.step.max(across.length() * agent.slope.to_radians().tan());
        let gain = |center: DVec3| (center - start).dot(across);
        let attempt = |lift: f64| {
            let moved = self.shoved(collider, self.stopped(collider, start, up.vector() * lift), across);
            (moved, self.support(collider, moved, up.height(moved - start).max(0.0) + reach, reach, across))
        };
        let (moved, support) = attempt(0.0);
        let is_held_back = gain(moved) < 0.99 * across.length_squared();
        let stepped =
            is_held_back.then(|| attempt(reach).1).flatten().filter(|&(center, _)| gain(center) > gain(moved));
        self.center = moved;
        stepped.or(support)
    }

    fn fly(&mut self, collider: &Collider, across: DVec3, seconds: f64) -> Option<Support> {
        let (up, agent) = (self.world.up, self.world.agent);
        let rise = (self.rising - self.gravity * seconds / 2.0) * seconds;
        self.rising -= self.gravity * seconds;
        let moved = self.shoved(collider, self.center, across);
        if rise <= 0.0
            && let support @ Some(_) = self.support(collider, moved, -rise, agent.highest_ledge(), DVec3::ZERO)
        {
            return support;
        }
        self.center = collider.slide(moved, moved + up.vector() * rise, self.world.body().0).end;
        // A ceiling ends a jump, and a crevice a fall.
        if up.height(self.center - moved).abs() < 0.1 * rise.abs() {
            self.rising = 0.0;
        }
        None
    }

    /// Where a level move ends. Steep faces turn it as upright walls would, so that it cannot be pushed up them.
    fn shoved(&self, collider: &Collider, mut center: DVec3, mut across: DVec3) -> DVec3 {
        let (up, body) = (self.world.up, self.world.body().0);
        for _ in 0..MOST_WALLS {
            let hit = collider.first_block(center, center + across, body);
            let Some(hit) = hit.filter(|hit| up.height(hit.normal) > 0.0 && !self.world.is_walkable(hit.normal)) else {
                return collider.slide(center, center + across, body).end;
            };
            center += across * hit.t;
            across = (across * (1.0 - hit.t)).reject_from(up.compose(up.ground(hit.normal), 0.0));
        }
        center
    }

    fn stopped(&self, collider: &Collider, center: DVec3, way: DVec3) -> DVec3 {
        center + way * collider.first_block(center, center + way, self.world.body().0).map_or(1.0, |hit| hit.t)
    }

    /// What it would stand on if lowered by up to `depth`, no more than `climb` over its last foothold.
    fn support(&self, collider: &Collider, center: DVec3, depth: f64, climb: f64, heading: DVec3) -> Option<Support> {
        let (world, up, slack) = (&self.world, self.world.up, TOUCH * self.world.agent.radius);
        let rest = self.stopped(collider, center, up.vector() * -depth);
        let holds = |contact: &ContactPoint| {
            let levelness = up.height(contact.normal);
            // On its way onto a step, the edge holds it at any angle.
            let grips = levelness >= LEDGE_GRIP || (levelness > 0.0 && contact.normal.dot(heading) < 0.0);
            let is_face = world.is_walkable(contact.normal)
                && contact.normal.dot(collider.mesh().triangle(contact.triangle).normal()).abs() > 0.999;
            let is_edge = world.is_walkable(contact.normal) || (grips && is_floor(collider, world, contact.triangle));
            is_face || (is_edge && up.height(contact.point) <= self.foothold + climb + slack)
        };
        let firm = self.touches(collider, rest).into_iter().filter(holds);
        firm.max_by(|a, b| up.height(a.normal).total_cmp(&up.height(b.normal))).map(|contact| (rest, contact))
    }

    fn touches(&self, collider: &Collider, center: DVec3) -> Vec<ContactPoint> {
        let (World { up, agent, .. }, slack) = (self.world, TOUCH * self.world.agent.radius);
        let feeler = Shape::capsule(agent.radius + slack, agent.height.max(2.0 * agent.radius) + 2.5 * slack, up);
        feeler.map_or_else(|_| Vec::new(), |feeler| collider.contact_points(center, feeler))
    }
}
