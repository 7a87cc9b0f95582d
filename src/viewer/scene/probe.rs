//! The probe: where it is, what it is asked, and its throw.

use glam::DVec3;

use super::verdict::Whereabouts;
use super::{Clock, Derived, Nearby, Outcome, Same, Scene, Unready};
use crate::geometry::Aabb;
use crate::query::{
    Answer, Cell, Collider, ContactPoint, Faces, Op, Physics, Request, Shape, Simulation, SweepHit, faces,
};
use crate::spatial::Grid;
use crate::viewer::settings::Layer;
use crate::{Mesh, NormalSource, World};

/// A throw that has not come to rest by then is cut short.
const LONGEST_THROW_SECONDS: f64 = 30.0;
const NO_PROBE: Unready = Unready::Absent("there is no probe");

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub center: DVec3,
    pub radius: f64,
    pub shape: Shape,
    /// The end of its next move.
    pub to: Option<DVec3>,
}

impl Probe {
    /// From the centre to the middle of the upper cap.
    pub fn half_axis(&self) -> DVec3 {
        self.shape.caps(DVec3::ZERO)[1]
    }
}

/// The answer for the probe, with what is needed to draw it.
pub struct ProbeAnswer {
    pub probe: Probe,
    pub answer: Answer,
    pub contacts: Vec<ContactPoint>,
    /// The first thing that its move meets.
    pub first_hit: Option<SweepHit>,
    pub(super) whereabouts: Whereabouts,
}

#[derive(Default)]
pub struct Caches {
    cell: Derived<Same<Grid>, (DVec3, NormalSource), Cell>,
    nearby: Derived<Same<Grid>, (Probe, NormalSource), Nearby>,
    answer: Derived<Same<Mesh>, Question, ProbeAnswer>,
    throw: Derived<Same<Collider>, (Probe, DVec3, Physics), Simulation>,
}

type Question = (Request, Probe, World, NormalSource, Option<Same<Grid>>);

/// The probe, and the answers to what it asks.
#[derive(Clone, Copy)]
pub struct Probing<'a> {
    pub(super) scene: &'a Scene,
    caches: &'a Caches,
}

impl Scene {
    pub fn probing(&self) -> Probing<'_> {
        Probing { scene: self, caches: &self.probe_caches }
    }

    /// Toward `goal`, sliding along the mesh if the probe is solid.
    pub fn move_probe(&mut self, goal: DVec3) {
        let goal = self.tidy(goal);
        let solid = self.probing().at_rest().filter(|_| self.settings.probe.solid);
        self.settings.probe.position = match solid {
            Some(probe) => Some(self.probing().slid(probe, goal).unwrap_or(probe.center)),
            None => Some(goal),
        };
    }

    pub fn rest_probe_on(&mut self, point: DVec3, normal: DVec3) {
        self.settings.probe.radius = Some(self.probing().usual_radius());
        self.settings.probe.position = Some(self.tidy(point + self.probing().resting_offset(normal)));
    }
}

impl Probing<'_> {
    /// Where the settings put the probe, which is where a throw starts.
    pub fn at_rest(&self) -> Option<Probe> {
        let settings = &self.scene.settings.probe;
        let (center, radius) = settings.position.zip(settings.radius)?;
        let shape = settings.shape(radius, self.scene.settings.up).ok()?;
        Some(Probe { center, radius: shape.radius(), shape, to: settings.to })
    }

    /// From a point of a surface to the probe's centre, when it is just over that and so touches nothing of it.
    pub fn resting_offset(&self, normal: DVec3) -> DVec3 {
        let radius = self.usual_radius();
        let Ok(shape) = self.scene.settings.probe.shape(radius, self.scene.settings.up) else { return DVec3::ZERO };
        let (half_axis, is_box) = (shape.caps(DVec3::ZERO)[1], shape.as_box(DVec3::ZERO).is_some());
        let radius = if is_box { shape.reach_along(normal) } else { radius };
        let along = half_axis.dot(normal);
        let lift = if along.abs() < half_axis.length() * 0.01 { DVec3::ZERO } else { half_axis * along.signum() };
        lift + normal * radius * 1.1
    }

    /// The probe as it is now: in a throw, at the present tick.
    pub fn probe(&self) -> Option<Probe> {
        let probe = self.at_rest()?;
        let thrown =
            || self.throw().ok()?.tick_positions().get(self.scene.timeline(Clock::Throw).ok()?.step()).copied();
        Some(thrown().map_or(probe, |center| Probe { center, to: None, ..probe }))
    }

    pub fn cell(&self) -> Outcome<Cell> {
        let center = self.probe().ok_or(NO_PROBE)?.center;
        let (mesh, grid, normals) =
            (self.scene.collision().mesh()?, self.scene.collision().grid()?, self.scene.settings.normals.source);
        self.caches.cell.get(&self.scene.workshop, Same(grid.clone()), (center, normals), move |_| {
            Ok(Cell::at(&mesh, &grid, center, normals)?)
        })
    }

    pub fn nearby(&self) -> Outcome<Nearby> {
        let probe = Probe { to: None, ..self.probe().ok_or(NO_PROBE)? };
        let (mesh, grid, normals) =
            (self.scene.collision().mesh()?, self.scene.collision().grid()?, self.scene.settings.normals.source);
        let build = {
            let grid = grid.clone();
            move |_: &_| Nearby::new(&mesh, &grid, probe, normals)
        };
        self.caches.nearby.get(&self.scene.workshop, Same(grid), (probe, normals), build)
    }

    pub fn request(&self) -> Option<Request> {
        let (probe, settings) = (self.probe()?, &self.scene.settings.probe);
        let usual = if probe.to.is_some() { Op::Slide } else { Op::Contact };
        let op = settings.query.filter(|op| probe.to.is_some() || !op.moves()).unwrap_or(usual);
        let request =
            Request::for_probe(op, probe.center, probe.to.unwrap_or(probe.center), probe.radius, settings.height);
        let half_extents = settings.half_extents.filter(|_| op.has_shape());
        let explain = self.scene.shows(Layer::Explain);
        Some(Request {
            radius: request.radius.filter(|_| half_extents.is_none()),
            height: request.height.filter(|_| half_extents.is_none()),
            half_extents,
            rotation: settings.rotation.filter(|_| op.has_shape()),
            faces: settings.faces,
            explain,
            index: Some(settings.index).filter(|_| explain && op != Op::Cell),
            ..request
        })
    }

    pub fn answer(&self) -> Outcome<ProbeAnswer> {
        let (probe, request) = self.probe().zip(self.request()).ok_or(NO_PROBE)?;
        let (asked, collider, normals) = (
            self.scene.collision().ask(request)?,
            self.scene.collision().query_collider()?,
            self.scene.settings.normals.source,
        );
        let world = self.scene.settings.world();
        let question = (request, probe, world, normals, asked.grid.clone().map(Same));
        self.caches.answer.get(&self.scene.workshop, Same(collider.mesh().clone()), question, move |_| {
            let takes_part = |triangle| {
                asked.level.admits(triangle, probe.center, u32::MAX)
                    && (request.faces == Faces::Both || faces(collider.mesh(), triangle, probe.center, normals))
            };
            let contacts = collider.only(takes_part).contact_points(probe.center, probe.shape);
            let first_hit = probe.to.and_then(|to| collider.only(takes_part).sweep(probe.center, to, probe.shape));
            let whereabouts = Whereabouts::of(&collider, &world, probe.center);
            Ok(ProbeAnswer { probe, answer: asked.answer()?, contacts, first_hit, whereabouts })
        })
    }

    fn slid(&self, probe: Probe, goal: DVec3) -> Result<DVec3, Unready> {
        let (level, collider) = (self.scene.collision().level()?, self.scene.collision().query_collider()?);
        let takes_part = |triangle| level.admits(triangle, probe.center, u32::MAX);
        Ok(collider.only(takes_part).slide(probe.center, goal, probe.shape).end)
    }

    pub fn gravity(&self) -> f64 {
        self.scene.settings.throw.gravity.unwrap_or_else(|| Physics::new(&self.scene.settings.world()).gravity.length())
    }

    /// The whole throw, from which the clock picks a tick.
    pub fn throw(&self) -> Outcome<Simulation> {
        let settings = &self.scene.settings.throw;
        let velocity = settings.velocity.ok_or(Unready::Absent("the probe is not thrown: give --throw"))?;
        let (probe, collider) = (self.at_rest().ok_or(Unready::Pending)?, self.scene.collision().query_collider()?);
        let physics = Physics {
            gravity: self.scene.settings.up.vector() * -self.gravity(),
            bounce: settings.bounce,
            friction: settings.friction,
            tick_rate: settings.tick_rate,
            test: settings.test,
            normals: self.scene.settings.normals.source,
        };
        self.caches.throw.get(&self.scene.workshop, Same(collider.clone()), (probe, velocity, physics), move |_| {
            let mut simulation = Simulation::new(probe.center, velocity, probe.shape, physics)?;
            simulation.run_to(&collider, (LONGEST_THROW_SECONDS * physics.tick_rate).ceil() as usize);
            Ok(simulation)
        })
    }

    /// The radius that was chosen, or else one that leaves a resting probe in the cell of its surface.
    pub(super) fn usual_radius(&self) -> f64 {
        let settings = &self.scene.settings.probe;
        settings.radius.unwrap_or_else(|| {
            let cell_size = self.scene.collision().grid().map_or(f64::INFINITY, |grid| grid.cell_size());
            let radius = super::round_number((self.scene.framing().subject().diagonal() / 70.0).min(cell_size * 0.3));
            // Where the level has a player, a probe of its size means most.
            let of_player = self.scene.contents().player().map(|_| self.scene.settings.world().agent.radius);
            let radius = radius.min(of_player.filter(|_| !self.scene.settings.is_classic()).unwrap_or(radius));
            radius.min(settings.height.map_or(radius, |height| height / 2.0))
        })
    }

    pub fn normal_length(&self) -> f64 {
        let typical = self
            .scene
            .files
            .typical_edge
            .clamp(self.scene.extent().diagonal() * 1e-3, self.scene.extent().diagonal() * 0.03);
        self.scene.settings.normals.length.unwrap_or_else(|| super::round_number(typical * 1.2))
    }

    /// That of the normals in the probe's cells, which by default goes with the size of a cell.
    pub fn near_normal_length(&self) -> f64 {
        let length = self.normal_length();
        let grid = self.scene.collision().grid().ok().filter(|_| self.scene.settings.normals.length.is_none());
        grid.map_or(length, |grid| length.clamp(grid.cell_size() * 0.3, grid.cell_size() * 0.7))
    }

    /// The probe with enough round it to see what it meets.
    pub fn surroundings(&self) -> Option<Aabb> {
        let probe = self.probe().filter(|_| self.scene.shows(Layer::Probe))?;
        let cell = self
            .scene
            .collision()
            .grid()
            .map_or(0.0, |grid| grid.cell_size())
            .min(self.scene.extent().diagonal() * 0.2);
        Some(
            Aabb::around(probe.shape.caps(probe.center).into_iter().chain(probe.to))
                .grown(cell.max(probe.radius * 3.0).max(probe.shape.outer_radius())),
        )
    }
}
