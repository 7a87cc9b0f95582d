//! A probe dropped or thrown, on a fixed time step, that shows where a cheap test lets it through.

mod physics;
#[cfg(test)]
mod tests;

use glam::DVec3;

use super::error::check_point;
use super::slide::nearest_allowed;
use super::{Collider, ContactPoint, QueryError, RayHit, Shape, SweepHit};
pub(crate) use physics::{CollisionTest, Physics};

/// The run ends after this many ticks, which bounds its trail.
const MAX_TICKS: usize = 200_000;

/// How many surfaces the probe may meet in one tick.
const MAX_IMPACTS: usize = 16;

/// The probe is at rest after this many ticks in a row in which it barely moved.
const STILL_TICKS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SimulationState {
    Moving,
    AtRest,
    /// It is well clear of the mesh and can never come back.
    Gone,
    /// It is still moving after the most ticks that are kept.
    OutOfTicks,
}

/// An impact hard enough to rebound from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounce {
    pub tick: usize,
    /// On the mesh.
    pub point: DVec3,
    pub normal: DVec3,
    /// The velocity afterwards.
    pub velocity: DVec3,
}

/// A tick in which the probe passed through a surface that a sweep would have stopped it at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Miss {
    pub tick: usize,
    /// The centre before the tick.
    pub from: DVec3,
    /// The centre where the chosen test looked.
    pub to: DVec3,
    /// What the sweep finds on that move.
    pub hit: SweepHit,
}

/// One run. The same start always gives the same run; to reset, make a new one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Simulation {
    physics: Physics,
    shape: Shape,
    position: DVec3,
    velocity: DVec3,
    state: SimulationState,
    still_ticks: usize,
    ticks: Vec<DVec3>,
    trail: Vec<DVec3>,
    bounces: Vec<Bounce>,
    misses: Vec<Miss>,
}

impl Simulation {
    pub fn new(start: DVec3, velocity: DVec3, shape: Shape, physics: Physics) -> Result<Self, QueryError> {
        check_point("probe", start)?;
        check_point("velocity", velocity)?;
        physics.validate()?;
        Ok(Self {
            physics,
            shape,
            position: start,
            velocity,
            state: SimulationState::Moving,
            still_ticks: 0,
            ticks: vec![start],
            trail: vec![start],
            bounces: Vec::new(),
            misses: Vec::new(),
        })
    }

    pub fn state(&self) -> SimulationState {
        self.state
    }

    /// How many ticks have run.
    pub fn tick(&self) -> usize {
        self.ticks.len() - 1
    }

    /// The centre at the start and after each tick.
    pub fn tick_positions(&self) -> &[DVec3] {
        &self.ticks
    }

    /// The centre's whole path, with the turns that it made within a tick.
    pub fn trail(&self) -> &[DVec3] {
        &self.trail
    }

    pub fn bounces(&self) -> &[Bounce] {
        &self.bounces
    }

    /// Always empty for [`CollisionTest::Swept`].
    pub fn misses(&self) -> &[Miss] {
        &self.misses
    }

    /// Runs until `tick` ticks have passed since the start, or the run ends.
    pub fn run_to(&mut self, collider: &Collider, tick: usize) {
        while self.state == SimulationState::Moving && self.tick() < tick {
            self.step(collider);
        }
    }

    /// One tick of semi-implicit Euler, as most games do it. It does nothing once the run has ended.
    pub fn step(&mut self, collider: &Collider) {
        if self.state != SimulationState::Moving {
            return;
        }
        let before = self.position;
        self.velocity += self.physics.tick_gain();
        match self.physics.test {
            CollisionTest::Swept => self.sweep(collider),
            CollisionTest::Facing | CollisionTest::BothSides => self.jump(collider),
        }
        self.ticks.push(self.position);
        self.extend_trail();
        self.state = self.judge(collider, before);
    }

    /// Moves from impact to impact until the tick's time is spent.
    fn sweep(&mut self, collider: &Collider) {
        if self.tick() == 0 {
            self.position = collider.slide(self.position, self.position, self.shape).end;
        }
        let mut seconds = self.physics.tick_rate.recip();
        let mut contacts = Contacts::new(self.velocity);
        for _ in 0..MAX_IMPACTS {
            let step = self.velocity * seconds;
            let Some(hit) = collider.first_block(self.position, self.position + step, self.shape) else {
                self.position += step;
                return;
            };
            self.position += step * hit.t;
            seconds *= 1.0 - hit.t;
            if self.extend_trail() {
                contacts = Contacts::new(self.velocity);
            }
            self.react(&mut contacts, hit.point, hit.normal);
        }
    }

    /// Makes the whole move at once, and only then pushes the probe out of what it overlaps.
    fn jump(&mut self, collider: &Collider) {
        let (from, to) = (self.position, self.position + self.velocity / self.physics.tick_rate);
        self.position = to;
        let mut contacts = Contacts::new(self.velocity);
        for _ in 0..MAX_IMPACTS {
            let Some(contact) = self.overlap(collider, from) else { break };
            self.extend_trail();
            self.position += contact.normal * contact.depth;
            self.react(&mut contacts, contact.point, contact.normal);
        }
        // Cutting a corner is no miss: the centre itself must have passed through a triangle.
        if collider.ray(from, self.position).is_some()
            && let Some(hit) = collider.first_block(from, to, self.shape)
        {
            self.misses.push(Miss { tick: self.tick() + 1, from, to, hit });
        } else if !contacts.normals.is_empty() && self.velocity == DVec3::ZERO {
            self.hold(collider, from);
        }
    }

    /// The deepest overlap that the chosen test sees, at the end of a tick that began at `from`.
    fn overlap(&self, collider: &Collider, from: DVec3) -> Option<ContactPoint> {
        let Self { position, shape, physics: Physics { test, normals, .. }, .. } = *self;
        let touched = match test {
            CollisionTest::Facing => collider.front_faces(normals).contact_points(position, shape),
            _ => collider.contact_points(position, shape),
        };
        let deepest = touched.into_iter().max_by(|a, b| a.depth.total_cmp(&b.depth));
        let deepest = deepest.filter(|contact| contact.depth > 1e-6 * shape.radius())?;
        // A centre that has just passed the surface is caught by its other side, and goes back.
        let passed = if test == CollisionTest::BothSides { collider.ray(from, position) } else { None };
        Some(match passed.filter(|hit| hit.normal.dot(deepest.normal) < 0.0) {
            Some(RayHit { point, normal, triangle, .. }) => {
                let depth = shape.reach_along(normal) + normal.dot(point - position);
                ContactPoint { triangle, point, normal, depth }
            }
            None => deepest,
        })
    }

    /// Static friction. Without it a probe at rest on a slope would creep by each tick's push.
    fn hold(&mut self, collider: &Collider, from: DVec3) {
        let creep = 2.0 * self.physics.tick_gain().length() / self.physics.tick_rate;
        let touching = self.shape.grown(self.shape.radius() * 1e-3);
        if from.distance(self.position) <= creep && collider.contact(from, touching).normal.is_some() {
            self.position = from;
        }
    }

    fn react(&mut self, contacts: &mut Contacts, point: DVec3, normal: DVec3) {
        if self.physics.rebounds(self.velocity, normal) {
            let into = -self.velocity.dot(normal);
            let along = self.physics.after_friction(self.velocity + normal * into, (1.0 + self.physics.bounce) * into);
            self.velocity = along + normal * (into * self.physics.bounce);
            self.bounces.push(Bounce { tick: self.tick() + 1, point, normal, velocity: self.velocity });
            *contacts = Contacts::new(self.velocity);
        } else {
            contacts.normals.push(normal);
            let along = nearest_allowed(contacts.arrival, &contacts.normals);
            self.velocity = self.physics.after_friction(along, along.distance(contacts.arrival));
        }
    }

    /// Says whether the probe has moved since the trail's last point.
    fn extend_trail(&mut self) -> bool {
        let moved = self.trail.last().is_none_or(|last| last.distance(self.position) > 1e-6 * self.shape.radius());
        if moved {
            self.trail.push(self.position);
        }
        moved
    }

    fn judge(&mut self, collider: &Collider, before: DVec3) -> SimulationState {
        let Physics { gravity, tick_rate, .. } = self.physics;
        // A thousandth of what a tick of free fall would do, or with no gravity, of the probe in a second.
        let slow =
            if gravity == DVec3::ZERO { self.shape.radius() } else { self.physics.tick_gain().length() } / 1000.0;
        let still = self.velocity.length() <= slow && before.distance(self.position) * tick_rate <= slow;
        self.still_ticks = if still { self.still_ticks + 1 } else { 0 };

        let bounds = collider.mesh().bounds();
        let near = bounds.grown(bounds.diagonal() / 2.0 + 4.0 * self.shape.outer_radius());
        let outward = self.position - self.position.clamp(near.min, near.max);
        let leaving =
            |k: usize| outward[k] != 0.0 && outward[k] * self.velocity[k] >= 0.0 && outward[k] * gravity[k] >= 0.0;
        let moving_off = (0..3).any(|k| leaving(k) && self.velocity[k] != 0.0);
        if self.still_ticks >= STILL_TICKS {
            self.velocity = DVec3::ZERO;
            SimulationState::AtRest
        } else if moving_off {
            SimulationState::Gone
        } else if self.tick() >= MAX_TICKS {
            SimulationState::OutOfTicks
        } else {
            SimulationState::Moving
        }
    }
}

/// The surfaces that the probe leans on in one place, and the velocity with which it got there.
struct Contacts {
    arrival: DVec3,
    normals: Vec<DVec3>,
}

impl Contacts {
    fn new(arrival: DVec3) -> Self {
        Self { arrival, normals: Vec::new() }
    }
}
