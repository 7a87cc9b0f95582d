//! Where to stand to see a finding, chosen by trying what each place sees.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::World;
use crate::check::{Finding, Rule};
use crate::query::{Collider, RayHit, Shape};
use crate::sorting::Order;
use crate::viewer::camera::{Camera, View};
use crate::viewer::draw::Plane;

/// How many points of a finding are looked for.
const MARKS: usize = 12;
/// The directions tried: this many ways round, at each of these slopes.
const TURNS: u32 = 16;
const RISES: [f64; 5] = [-0.45, 0.2, 0.55, 1.0, 2.2];
/// The distances tried, as shares of the best, each with what it costs.
const APPROACHES: [(f64, f64); 3] = [(1.0, 0.0), (0.68, 0.5), (0.45, 1.3)];
/// The lines of sight that stand for the picture, across and down.
const GRID: [u32; 2] = [5, 3];

/// The first thing that is seen along a line.
pub type Sight<'a> = &'a dyn Fn([DVec3; 2]) -> Option<RayHit>;

/// The place of a finding to look at.
#[derive(Clone, Copy)]
pub struct Stage {
    pub point: DVec3,
    /// The unit vector toward the side that players are on.
    pub side: DVec3,
    /// The feet of the figure that gives the scale.
    pub figure: Option<DVec3>,
}

impl Stage {
    /// At the finding's position, unless that is an underside or far from where the agent meets it. `is_met` says
    /// whether the agent gets to a point, if that is known.
    pub fn new(finding: &Finding, world: &World, collider: &Collider, is_met: Option<&dyn Fn(DVec3) -> bool>) -> Self {
        const MOST_TRIED: usize = 400;
        let (up, agent) = (world.up.vector(), world.agent);
        let own = (finding.position, finding.facing.normalize_or(up));
        let sign = if matches!(finding.rule, Rule::Flipped | Rule::InsideOut) { -1.0 } else { 1.0 };
        let faces = finding.faces.iter().map(|face| (face.centroid(), face.normal() * sign));
        let edges = finding.edges.iter().map(|[from, to]| (from.midpoint(*to), own.1));
        let stride = (finding.faces.len() + finding.edges.len()).div_ceil(MOST_TRIED).max(1);
        let mut others: Vec<(DVec3, DVec3)> =
            faces.chain(edges).step_by(stride).filter(|it| it.1 != DVec3::ZERO).collect();
        others.order_by(|a, b| a.0.distance(own.0).total_cmp(&b.0.distance(own.0)));
        let mut places = [own].into_iter().chain(others);

        let (point, side) = match is_met {
            // The furthest point of a misfit may be far from where the agent passes through it.
            _ if finding.rule == Rule::WalkThrough
                && let Some(&[behind, before]) = finding.edges.first() =>
            {
                (behind.midpoint(before), (before - behind).normalize_or(up))
            }
            _ if finding.rule.is_played() || finding.rule == Rule::Tunnel => own,
            Some(is_met) if finding.reachable == Some(true) => {
                let both_sides = |(point, side): (DVec3, DVec3)| [(point, side), (point, -side)];
                let met = places.flat_map(both_sides).find(|&(point, side)| is_met(point + side * agent.radius / 2.0));
                let is_near =
                    |point: DVec3| point != own.0 && point.distance(own.0) < agent.height && own.1.dot(up) > -0.7;
                met.filter(|&(point, _)| !is_near(point)).unwrap_or(own)
            }
            _ => places.find(|(_, side)| side.dot(up) > -0.7).unwrap_or(own),
        };
        Self { point, side, figure: figure_beside(finding, point, side, world, collider) }
    }
}

pub struct Scout<'a> {
    pub finding: &'a Finding,
    pub world: &'a World,
    pub sight: Sight<'a>,
    pub stage: Stage,
    /// The size of the whole scene.
    pub extent: f64,
}

impl Scout<'_> {
    /// The camera that sees most of the finding and of what lies round it. Where none sees it, the one that would
    /// if [`cutaway`] took away what is between.
    pub fn camera(&self, view: &View) -> Camera {
        let (up, distance) = (self.world.up, self.distance());
        let ways = RISES.into_iter().flat_map(|rise| {
            // Off the axes, from which a box reads as a flat square.
            (0..TURNS)
                .map(move |turn| DVec2::from_angle((f64::from(turn) + 0.4) * TAU / f64::from(TURNS)))
                .map(move |way| up.compose(way, rise).normalize())
        });
        let focal_point = self.stage.point;
        let at = |way: DVec3, share: f64| Camera {
            position: focal_point + way * distance * share,
            focal_point,
            ..view.camera
        };
        let in_frame = |point: &DVec3| point.distance(focal_point) < 0.4 * distance;
        let marks: Vec<DVec3> = self.finding.outline(4 * MARKS).filter(in_frame).collect();
        let marks: Vec<DVec3> = marks.iter().copied().step_by(marks.len().div_ceil(MARKS).max(1)).collect();

        let mut best: Option<(f64, Camera)> = None;
        for way in ways.clone().filter(|way| way.dot(self.stage.side) > 0.1) {
            for (share, cost) in APPROACHES {
                let (camera, allure) = (at(way, share), self.allure(way) - cost);
                // What is seen only takes away.
                if best.is_none_or(|(merit, _)| allure > merit) && self.sees(camera.position, focal_point) {
                    let merit = allure - self.flaws(&View { camera, ..*view }, &marks);
                    best = Some((merit, camera)).filter(|_| best.is_none_or(|(most, _)| merit > most)).or(best);
                }
            }
        }
        let boldest = || ways.max_by(|a, b| self.allure(*a).total_cmp(&self.allure(*b))).unwrap_or(self.stage.side);
        // Less than this is a view through a keyhole.
        const LEAST_MERIT: f64 = -3.5;
        best.filter(|&(merit, _)| merit > LEAST_MERIT).map_or_else(|| at(boldest(), 1.0), |(_, camera)| camera)
    }

    /// Far enough for the agent and the whole finding, unless that would lose the place.
    fn distance(&self) -> f64 {
        let (finding, height) = (self.finding, self.world.agent.height);
        let radius = finding.outline(256).map(|point| point.distance(self.stage.point)).fold(0.0, f64::max);
        let least = (height * if finding.path.is_empty() { 4.2 } else { 5.5 }).min(self.extent * 1.2);
        (radius * 3.0).clamp(least, (least * 4.0).min(self.extent * 1.5).max(least))
    }

    /// How good a direction is in open space: from the player's side, from above, and at a slant that shows depth.
    fn allure(&self, way: DVec3) -> f64 {
        // Square on to a wall, an agent that passes through it would show no movement.
        let slant = if self.finding.rule == Rule::Tunnel { 0.45 } else { 0.72 };
        let rise = if self.world.up.height(self.stage.side) < -0.5 { -0.4 } else { 0.5 };
        -2.0 * (way.dot(self.stage.side) - slant).abs() - 1.5 * (self.world.up.height(way) - rise).abs()
    }

    fn sees(&self, eye: DVec3, point: DVec3) -> bool {
        (self.sight)([eye, point.move_towards(eye, margin(eye, point))]).is_none()
    }

    /// What spoils a picture: hidden marks, a wall in the way, the backs of faces, or nothing to judge size by.
    fn flaws(&self, view: &View, marks: &[DVec3]) -> f64 {
        let (eye, distance) = (view.camera.position, view.camera.distance());
        let hidden = marks.iter().filter(|&&mark| !self.sees(eye, mark)).count() as f64 / marks.len().max(1) as f64;
        let [across, down] = GRID;
        let spoilt = (0..across * down).map(|cell| {
            let share = (DVec2::new((cell % across).into(), (cell / across).into()) + 0.5)
                / DVec2::new(across.into(), down.into());
            let far = eye + (view.unproject(share * view.size, view.camera.focal_point) - eye) * 3.0;
            let Some(hit) = (self.sight)([eye, far]) else { return 0.0 };
            let is_fault = hit.point.distance(self.stage.point) < 0.3 * distance;
            (1.0 - hit.point.distance(eye) / (0.6 * distance)).max(0.0) * 2.0
                + f64::from(hit.back_face && !is_fault) * 0.5
        });
        let figure = self.stage.figure.filter(|_| self.finding.path.is_empty()).map_or(0.0, |feet| {
            let middle = feet + self.world.up.vector() * self.world.agent.height / 2.0;
            let offset = middle - view.camera.focal_point;
            let is_in_line = offset.dot(view.camera.right()).abs() < 2.0 * self.world.agent.radius;
            let is_in_front = offset.dot(view.camera.forward()) < -self.world.agent.radius;
            0.5 * f64::from(!self.sees(eye, middle)) + 0.6 * f64::from(is_in_line) + 0.6 * f64::from(is_in_front)
        });
        2.5 * hidden + 6.0 * spoilt.sum::<f64>() / f64::from(across * down) + figure
    }
}

/// What lies this near a point is its own surface, and hides nothing.
fn margin(eye: DVec3, point: DVec3) -> f64 {
    0.02 * eye.distance(point)
}

/// Where the agent can stand close beside a finding without covering it.
fn figure_beside(finding: &Finding, point: DVec3, side: DVec3, world: &World, collider: &Collider) -> Option<DVec3> {
    let (up, agent) = (world.up.vector(), world.agent);
    let body = Shape::capsule(0.9 * agent.radius.min(agent.height / 2.0), 0.9 * agent.height, world.up).ok()?;
    let start = point + side * agent.radius / 2.0;
    let first = world.up.ground(side).try_normalize().unwrap_or(DVec2::X);
    // To either hand first, as seen from the front.
    let turns = || {
        [3, 13, 2, 14, 4, 12, 1, 15, 0, 6, 10, 8]
            .into_iter()
            .map(|turn| DVec2::from_angle(f64::from(turn) * TAU / 16.0))
    };
    let covers = |feet: DVec3| {
        let is_near = |point: DVec3| world.up.ground(point - feet).length() < 1.2 * agent.radius;
        finding.outline(256).any(is_near)
    };
    let places = [3.5, 5.5, 2.0]
        .into_iter()
        .flat_map(|radii| turns().map(move |turn| turn.rotate(first) * radii * agent.radius));
    places.map(|offset| start + world.up.compose(offset, agent.height / 2.0)).find_map(|above| {
        let floor = collider.ray(above, above - up * 2.0 * agent.height).filter(|hit| world.is_walkable(hit.normal))?;
        let has_room = collider.contact(floor.point + up * agent.height * 0.6, body).triangles.is_empty();
        (has_room && !covers(floor.point) && collider.ray(start, above).is_none()).then_some(floor.point)
    })
}

/// The plane that takes away what hides a point from the eye, if anything does.
pub fn cutaway(point: DVec3, world: &World, sight: Sight, eye: DVec3) -> Option<Plane> {
    let up = world.up.vector();
    let start = point.move_towards(eye, margin(eye, point));
    sight([eye, start])?;
    let nearest = sight([start, eye]).or_else(|| sight([eye, start]))?;
    let short_of_it = point.lerp(nearest.point, 0.85);
    // Taking off a ceiling leaves the floor in front, which a cut across the view would take too.
    let is_overhead = nearest.normal.dot(up).abs() > 0.7 && (short_of_it - point).dot(up) > world.agent.height / 2.0;
    Some(Plane { point: short_of_it, normal: if is_overhead { up } else { (eye - point).normalize_or(up) } })
}
