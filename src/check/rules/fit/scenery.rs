//! What a visible thing with no collision is to the agent: an obstacle, ground, decoration or clutter.
//!
//! Levels are full of things that are meant to have no collider. What tells them from a forgotten one is that a player
//! would not expect to be stopped or borne by them.

use glam::{DVec2, DVec3};

use super::IsMet;
use crate::Agent;
use crate::arrays::Mapped;
use crate::check::groups;
use crate::check::rules::{is_pebble, judged_agent};
use crate::deviation::comparison::Comparison;
use crate::deviation::gauge::Sample;
use crate::deviation::regions::{Misfit, Region};
use crate::deviation::slack;
use crate::geometry::Triangle;
use crate::query::inside::Solids;
use crate::sorting::Order;

/// How many places of a misfit are looked at to tell what it is made of, and how many to find where it is in the way.
const MOST_PIECES: usize = 24;
const MOST_TRIED: usize = 500;
/// What the agent meets above this share of its height hangs over it, as a branch, a banner or a shaft of light does.
const CHEST: f64 = 0.6;
/// What is steeper than this share of the agent's slope is not taken for a floor. A steep ramp is still an obstacle.
const INVITING: f64 = 2.0 / 3.0;
/// The most triangles of a card, and of any other piece that is looked at as a whole.
const CARD: usize = 4;
const PROP: usize = 256;
/// How many ways round a point its breadth is felt for.
const ROUND: u32 = 8;

pub(super) struct Scenery<'a> {
    comparison: &'a Comparison,
    seen: Solids<'a>,
    agent: Agent,
    up: DVec3,
    is_met: Option<IsMet<'a>>,
}

impl<'a> Scenery<'a> {
    /// `is_met` says whether the agent gets to a point, if that is known.
    pub fn new(comparison: &'a Comparison, is_met: Option<IsMet<'a>>) -> Self {
        let Comparison { seen, world, .. } = comparison;
        let solids = Solids::of_one_part(&seen.collider, world, slack(seen.mesh(), world));
        Self { comparison, seen: solids, agent: judged_agent(world, seen.mesh()), up: world.up.vector(), is_met }
    }

    /// A place where the agent's middle gets through something that looks as if it would stop the agent, or bear it.
    pub fn way_through(&self, region: &Region) -> Option<Sample> {
        let samples = region.misfits.iter().map(|misfit| &misfit.worst).chain([&region.worst]);
        let (mut low, mut high): (Vec<&Sample>, Vec<_>) = samples
            .filter(|sample| sample.distance >= self.agent.radius && !self.is_light(sample))
            .partition(|sample| sample.distance <= self.agent.height);
        // The plainest place is tried first, whatever the order of the faces.
        [&mut low, &mut high].into_iter().for_each(|samples| samples.order_by(|a, b| b.compare(a)));
        let is_foliage = self.is_foliage(region);
        let counts = |sample: &&Sample| {
            if is_foliage {
                // Branches are passed as their leaves are. A trunk, or a wall behind a hedge, comes down to the ground.
                self.is_obstacle(sample) && self.stands(sample) && self.seen.piece(sample.triangle, CARD).is_none()
            } else {
                (self.is_obstacle(sample) || self.is_ground(sample))
                    && !self.is_card(sample.triangle)
                    && !self.is_sleeve(sample)
            }
        };
        groups::spread(&low, MOST_TRIED).chain(groups::spread(&high, MOST_TRIED)).copied().find(counts).copied()
    }

    /// Whether its material is one that light is drawn with.
    pub fn is_light(&self, sample: &Sample) -> bool {
        let selection = &self.comparison.seen.selection;
        selection.opened.material_of(selection.source(sample.triangle)).is_some_and(|material| material.is_light)
    }

    /// Whether its part comes down to the ground under a sample.
    fn stands(&self, sample: &Sample) -> bool {
        let floor = self.comparison.collision.collider.ray(sample.point, sample.point - self.up * self.agent.height);
        floor.is_some_and(|floor| self.has_own_part_near(sample, floor.point, self.agent.radius / 2.0))
    }

    fn has_own_part_near(&self, sample: &Sample, point: DVec3, reach: f64) -> bool {
        let mesh = self.comparison.seen.mesh();
        let is_own = |triangle| mesh.part_of(triangle) == mesh.part_of(sample.triangle);
        self.seen.collider.closest_where(point, reach, is_own).is_some()
    }

    fn is_met(&self, point: DVec3) -> bool {
        self.is_met.is_none_or(|is_met| is_met(point))
    }

    fn shape(&self, triangle: u32) -> Triangle {
        self.comparison.seen.mesh().triangle(triangle)
    }

    /// Level offsets all round, of which the first runs along the sample's face, so that they turn with the level.
    fn round(&self, sample: &Sample, radius: f64) -> impl Iterator<Item = DVec3> {
        let (up, shape) = (self.comparison.world.up, self.shape(sample.triangle));
        let level = up.ground(shape.normal()).perp().try_normalize();
        let first = level.unwrap_or_else(|| up.ground(shape.0[1] - shape.0[0]).normalize_or(DVec2::X)) * radius;
        let turn = |nth| DVec2::from_angle(f64::from(nth) * std::f64::consts::TAU / f64::from(ROUND));
        (0..ROUND).map(move |nth| up.compose(first.rotate(turn(nth)), 0.0))
    }

    /// Whether it is before the body of a walking agent, and is no pole that the agent would slip round anyway.
    fn is_obstacle(&self, sample: &Sample) -> bool {
        let (Comparison { collision, world, tolerance, .. }, radius) = (self.comparison, self.agent.radius);
        let chest = if self.juts_from_collider(sample) { self.agent.height } else { CHEST * self.agent.height };
        let chest = chest.max(1.5 * radius);
        // A floor may end at the foot of a wall.
        let feet = || self.round(sample, radius / 2.0).step_by(2).map(|offset| sample.point + offset);
        let floor = |from: DVec3| collision.collider.ray(from, from - self.up * chest);
        let Some(floor) = feet().filter_map(floor).find(|floor| world.is_walkable(floor.normal)) else { return false };
        let carries_on = |offset: DVec3| {
            self.seen.collider.closest_where(sample.point + offset, radius / 2.0, |_| true).is_some_and(|it| {
                world.up.ground(it.point - sample.point).length() >= radius
                    && world.up.height(it.point - floor.point) <= chest
                    && collision.collider.closest_where(it.point, tolerance.max(radius / 2.0), |_| true).is_none()
            })
        };
        self.round(sample, 1.25 * radius).any(carries_on) && self.is_met(sample.point)
    }

    /// Whether it stands out sideways from something that collides, as the arm of a signpost does. That was meant to stop
    /// the agent, so it counts up to the agent's head.
    fn juts_from_collider(&self, sample: &Sample) -> bool {
        let Comparison { world, tolerance, .. } = self.comparison;
        world.up.height(sample.point - sample.nearest).abs() < sample.distance / 2.0
            && self.has_own_part_near(sample, sample.nearest, *tolerance)
    }

    /// Whether it is level and wide enough to stand on, and low enough for the agent to get onto.
    fn is_ground(&self, sample: &Sample) -> bool {
        let (world, reach) = (&self.comparison.world, self.up * self.agent.radius);
        let bears = |offset: &DVec3| {
            let hit = self.seen.collider.ray(sample.point + offset + reach, sample.point + offset - reach);
            hit.is_some_and(|hit| !hit.back_face && world.is_walkable(hit.normal))
        };
        self.shape(sample.triangle).normal().angle_between(self.up).to_degrees() <= INVITING * self.agent.slope
            && 2 * self.round(sample, self.agent.radius / 2.0).filter(bears).count() > ROUND as usize
            && self.is_met(sample.point)
            // The agent gets to what is as high as its head, but stands only where it would then have its feet.
            && self.is_met(sample.point + self.up * (self.agent.height - self.agent.step))
    }

    /// Whether most of the area that stands out is loose cards, as bushes and the crowns of trees are made of.
    pub fn is_foliage(&self, region: &Region) -> bool {
        let patches: Vec<Triangle> = region.misfits.iter().map(|misfit| misfit.patch.shape).collect();
        let points = groups::spread_over(&patches, MOST_PIECES);
        let is_on_card = |(point, _): &&(DVec3, DVec3)| self.is_card(self.seen.collider.closest(*point).triangle);
        2 * points.iter().filter(is_on_card).count() > points.len()
    }

    /// Whether a triangle is of a loose sheet that is small and stands up, or that passes through others of its part.
    fn is_card(&self, triangle: u32) -> bool {
        /// In metres. A larger one that stands alone is a wall.
        const LARGEST: f64 = 2.5;
        let Some(piece) = self.seen.piece(triangle, CARD) else { return false };
        let (world, mesh) = (&self.comparison.world, self.comparison.seen.mesh());
        let shapes = || piece.iter().map(|&triangle| self.shape(triangle));
        let pierces_another = |shape: Triangle| {
            let is_other = |other| {
                mesh.part_of(other) == mesh.part_of(triangle)
                    && !piece.contains(&other)
                    // Walls and floors that run into each other do so squarely.
                    && (0.05..0.985).contains(&self.shape(other).normal().dot(shape.normal()).abs())
            };
            let inner = Triangle(shape.0.mapped(|corner| corner.lerp(shape.centroid(), 0.2)));
            inner.edges().iter().any(|&[from, to]| self.seen.collider.ray_where(from, to, is_other).is_some())
        };
        let is_small = groups::diameter(shapes().flat_map(|shape| shape.0)) <= world.units.metres(LARGEST);
        is_small && shapes().all(|shape| !world.is_walkable(shape.normal())) || shapes().any(pierces_another)
    }

    /// Whether it is a tube with both ends open that no ground holds up. Nothing solid is built so, but beams of light are.
    fn is_sleeve(&self, sample: &Sample) -> bool {
        let (Comparison { collision, world, tolerance, .. }, slack) = (self.comparison, self.seen.slack);
        let Some(piece) = self.seen.piece(sample.triangle, PROP) else { return false };
        let normal = self.shape(sample.triangle).normal();
        let across = [normal, -normal].mapped(|way| self.seen.crossings_toward(sample.point + way * slack, way));
        let is_hollow = across.iter().flatten().any(|hit| piece.contains(&hit.triangle));
        let edges: Vec<[DVec3; 2]> = piece.iter().flat_map(|&triangle| self.shape(triangle).edges()).collect();
        let is_open =
            |&[from, to]: &[DVec3; 2]| !edges.iter().any(|[a, b]| a.distance(to).max(b.distance(from)) <= slack);
        let corners = || edges.iter().map(|&[corner, _]| corner);
        // It may be sunk into the ground.
        let is_supported = |corner: &DVec3| {
            let floor =
                collision.collider.ray(corner + self.up * self.agent.height / 2.0, corner - self.up * *tolerance);
            floor.is_some_and(|floor| !floor.back_face && world.is_walkable(floor.normal))
        };
        let middle = corners().sum::<DVec3>() / edges.len() as f64;
        let supports: Vec<DVec2> = corners().filter(is_supported).map(|at| world.up.ground(at - middle)).collect();
        // With all its supports to one side of its middle it would fall, as a beam that slants down to the floor would.
        let side = supports.iter().sum::<DVec2>().normalize_or_zero();
        let rests = supports.iter().any(|support| support.dot(side) <= *tolerance);
        let rims: Vec<[DVec3; 2]> = edges.iter().copied().filter(is_open).collect();
        is_hollow && groups::by_ends(&rims, slack, |&edge| edge).len() == 2 && !rests
    }

    /// Whether all that stands out is pebbles and tufts of grass: small loose pieces that lie low.
    pub fn is_clutter(&self, region: &Region) -> bool {
        let (world, agent) = (&self.comparison.world, self.agent);
        let is_small = |misfit: &Misfit| {
            let Some(piece) = self.seen.piece(misfit.worst.triangle, PROP) else { return false };
            let mut piece = Vec::from_iter(piece);
            piece.sort_unstable();
            let shapes = || piece.iter().map(|&triangle| self.shape(triangle));
            let diameter = groups::diameter(shapes().flat_map(|shape| shape.0));
            // Blades and cards have no top to stand on, as a box of their size has.
            let top: f64 = shapes().filter(|shape| world.is_walkable(shape.normal())).map(|it| it.area()).sum();
            let is_tuft = diameter <= 0.6 * agent.height && top < 0.1 * diameter.powi(2);
            is_tuft || is_pebble(diameter, &agent)
        };
        region.worst.distance <= agent.height / 3.0 && groups::spread(&region.misfits, MOST_PIECES).all(is_small)
    }
}
