//! Following the ground along a straight line, and measuring on the mesh whatever first stops the agent.

use glam::{DVec2, DVec3};

use super::Lattice;
use super::arc::Ballistics;
use super::barrier::{Barrier, BlockedBy};
use super::narrows::narrows;
use super::standing::is_floor;
use crate::arrays::Mapped;
use crate::query::{Collider, RayHit};
use crate::{Units, World, text};

/// In radii: how far apart the ground is tried, unless that takes more than `MOST_STRIDES`.
const STRIDE: f64 = 0.125;
const MOST_STRIDES: f64 = 400.0;

/// In radii: what rounding may add to a height.
const SLACK: f64 = 2e-3;

/// In degrees: a steeper face is the side of a step or a wall, and no slope.
const SHEER: f64 = 80.0;

/// The excess of a wall, which is more than that of anything that could be mended by a change of size.
const SOLID: f64 = 1000.0;

#[derive(Clone, Copy)]
pub(super) struct Gauge<'a> {
    pub collider: &'a Collider,
    pub lattice: &'a Lattice,
    pub kill_volumes: Option<&'a Collider>,
    pub ballistics: Option<Ballistics>,
}

/// The agent on its way along one line.
struct Trek<'a> {
    gauge: &'a Gauge<'a>,
    world: World,
    start: DVec3,
    end: DVec3,
    way: DVec2,
    /// The height of the last floor that it stood on.
    floor: f64,
    /// How far it rises from one stride to the next without a jump.
    knee: f64,
    /// The edge of the last floor and its triangle, while there is none under it.
    brink: Option<(DVec3, u32)>,
    underfoot: u32,
}

impl Gauge<'_> {
    /// What first stops the agent from walking straight from one point of the ground to another.
    pub fn first_between(&self, start: DVec3, end: DVec3) -> Barrier {
        let world = self.lattice.world;
        let (up, radius, length) = (world.up, world.agent.radius, world.up.ground(end - start).length());
        let strides = (length / (STRIDE * radius)).ceil().clamp(1.0, MOST_STRIDES);
        let knee = world.agent.step.max(length / strides * self.lattice.steepest_grade) + SLACK * radius;
        let (way, floor) = (up.ground(end - start).normalize_or(DVec2::X), up.height(start));
        let underfoot = self.collider.closest(start).triangle;
        let mut trek = Trek { gauge: self, world, start, end, way, floor, knee, brink: None, underfoot };
        let stride = |index: u32| [index, index + 1].mapped(|index| length * f64::from(index) / strides);
        (0..strides as u32).find_map(|index| trek.advance(stride(index))).unwrap_or_else(|| trek.last_resort())
    }
}

impl Trek<'_> {
    fn point(&self, along: f64, over_floor: f64) -> DVec3 {
        self.world.up.compose(self.world.up.ground(self.start) + self.way * along, self.floor + over_floor)
    }

    fn advance(&mut self, [from, to]: [f64; 2]) -> Option<Barrier> {
        if let Some(hit) = self.gauge.collider.ray(self.point(from, self.knee), self.point(to, self.knee)) {
            return self.meet(hit);
        }
        let (body, waist) = self.world.body();
        let [start, end] = [from, to].mapped(|along| self.point(along, 0.0) + waist);
        if let Some(hit) = self.gauge.kill_volumes.and_then(|volumes| volumes.sweep(start, end, body)) {
            let (line, message) = ([start - waist, hit.point], "a kill volume".to_owned());
            return Some(self.barrier(
                BlockedBy::Wall,
                line[0].distance(self.end),
                SOLID / 2.0,
                line,
                &[self.underfoot],
                message,
            ));
        }
        let hit = self.ground_at(to);
        if hit.is_some() == self.brink.is_some() {
            // The edge lies between the two, and halving finds it.
            let edge = (0..12).fold([from, to], |[near, far], _| {
                let middle = (near + far) / 2.0;
                if self.ground_at(middle).is_some() == hit.is_some() { [near, middle] } else { [middle, far] }
            })[0];
            match hit {
                Some(hit) => {
                    let far = self.point(edge, self.world.up.height(hit.point) - self.floor);
                    if let gap @ Some(_) = self.gap_to(far, hit.triangle) {
                        return gap;
                    }
                }
                None => self.brink = Some((self.point(edge, 0.0), self.underfoot)),
            }
        }
        let hit = hit?;
        if is_floor(self.gauge.collider, &self.world, hit.triangle) {
            (self.floor, self.underfoot) = (self.world.up.height(hit.point), hit.triangle);
        }
        self.headroom([from, to]).or_else(|| self.opening(to))
    }

    /// The ground under a point of the line, unless it is too far down to lead on to the end.
    fn ground_at(&self, along: f64) -> Option<RayHit> {
        let depth = (self.floor - self.world.up.height(self.end)).max(0.0) + self.knee;
        self.gauge.collider.ray(self.point(along, self.knee), self.point(along, -depth))
    }

    /// A face at the height of the knee.
    fn meet(&mut self, hit: RayHit) -> Option<Barrier> {
        let (World { up, agent, units }, collider) = (self.world, self.gauge.collider);
        let degrees = up.height(hit.normal).clamp(-1.0, 1.0).acos().to_degrees();
        let foot = up.compose(up.ground(hit.point), self.floor);
        let inside = hit.point + up.compose(self.way * agent.radius / 50.0, 0.0);
        let sky = inside + up.vector() * collider.mesh().bounds().diagonal();
        let top = collider.ray_where(inside, sky, |triangle| is_floor(collider, &self.world, triangle));
        // A sheet has no top to hit, and under a roof the hit is the roof.
        let own_top = collider
            .mesh()
            .triangle(hit.triangle)
            .0
            .mapped(|corner| up.height(corner))
            .into_iter()
            .fold(f64::MIN, f64::max);
        let rise = top.map_or(own_top, |top| up.height(top.point)) - self.floor;
        let line = [foot, foot + up.vector() * rise];
        if let gap @ Some(_) = self.gap_to(if rise <= agent.highest_ledge() { line[1] } else { foot }, hit.triangle) {
            return gap;
        }
        if (agent.slope..SHEER).contains(&degrees) {
            let [degrees_text, limit] = [degrees, agent.slope].mapped(|angle| text::significant(angle, 3));
            let message = format!("a slope of {degrees_text}°; the agent stands on {limit}°");
            let excess = 1.0 + (degrees - agent.slope) / 15.0;
            let line = [hit.point, hit.point + up.vector().reject_from(hit.normal).normalize_or_zero() * agent.radius];
            return Some(self.barrier(BlockedBy::Slope, degrees, excess, line, &[hit.triangle], message));
        }
        let climb = agent.highest_ledge();
        if rise <= climb + SLACK * agent.radius {
            self.floor += rise;
            return None;
        }
        let leads_up = up.height(self.end) - self.floor >= rise - climb - SLACK * agent.radius;
        let [height, most] = [rise, climb].mapped(|length| describe(units, length));
        let (kind, noun, excess) = if leads_up || rise <= agent.height / 2.0 {
            (BlockedBy::Step, format!("a step of {height}"), rise / climb.max(agent.radius / 20.0))
        } else {
            (BlockedBy::Wall, format!("a wall {height} high"), SOLID)
        };
        Some(self.barrier(kind, rise, excess, line, &[hit.triangle], format!("{noun}; the agent climbs {most}")))
    }

    /// The missing ground that ends at a point, if the agent can neither stride nor leap over it.
    fn gap_to(&mut self, far: DVec3, triangle: u32) -> Option<Barrier> {
        let (World { up, agent, units }, (near, behind)) = (self.world, self.brink.take()?);
        let width = up.ground(far - near).length();
        // A far side that is too high for any leap is a step, unless it is too far for a level one as well.
        let rise = Some(up.height(far - near)).filter(|&rise| rise <= agent.jump * f64::from(agent.air_jumps + 1));
        let leap = self.gauge.ballistics.map(|ballistics| ballistics.longest(rise.unwrap_or(0.0)));
        // A round base spans a little less than its width.
        let most = leap.unwrap_or(0.0).max(1.5 * agent.radius);
        let ability = leap.map_or("cannot leap".to_owned(), |leap| format!("leaps {}", describe(units, leap)));
        let message = format!("a gap of {}; the agent {ability}", describe(units, width));
        (width > most)
            .then(|| self.barrier(BlockedBy::Gap, width, width / most, [near, far], &[behind, triangle], message))
    }

    fn headroom(&self, [from, to]: [f64; 2]) -> Option<Barrier> {
        let (World { up, agent, units }, collider) = (self.world, self.gauge.collider);
        // The lattice's body is a little larger than the agent.
        let needed = self.gauge.lattice.trunk + 2.0 * self.gauge.lattice.radius;
        let ahead = |height: f64| collider.ray(self.point(from, height), self.point(to, height));
        let (room, triangle) = match collider.ray(self.point(to, self.knee), self.point(to, needed)) {
            Some(hit) => (up.height(hit.point) - self.floor, hit.triangle),
            // An upright sheet has no underside.
            None => {
                let (hit, halve) = (ahead(needed)?, |[low, high]: [f64; 2], _| {
                    let middle = (low + high) / 2.0;
                    if ahead(middle).is_some() { [low, middle] } else { [middle, high] }
                });
                ((0..12).fold([self.knee, needed], halve)[1], hit.triangle)
            }
        };
        // The underside of the very ledge that is to be climbed is no ceiling.
        (up.height(self.end) < self.floor + room).then_some(())?;
        let [room_text, height] = [room, agent.height].mapped(|length| describe(units, length));
        let message = format!("headroom of {room_text}; the agent is {height} tall");
        let line = [self.point(to, 0.0), self.point(to, room)];
        Some(self.barrier(BlockedBy::Headroom, room, (needed / room).powi(2), line, &[triangle], message))
    }

    fn opening(&self, along: f64) -> Option<Barrier> {
        let (World { agent, units, .. }, Gauge { collider, lattice, .. }) = (self.world, *self.gauge);
        let is_wall = |triangle| !is_floor(collider, &self.world, triangle);
        let (needed, heights) = (2.0 * lattice.radius + lattice.spacing, [self.knee, agent.height]);
        let found = narrows(collider, &self.world, self.point(along, 0.0), needed, heights, is_wall)?;
        let [width, own] = [found.width(), 2.0 * agent.radius].mapped(|length| describe(units, length));
        let message = if found.width() < 2.0 * agent.radius {
            format!("an opening {width} wide; the agent is {own} wide")
        } else {
            format!("an opening {width} wide; the agent is {own} wide, and sure to pass {}", describe(units, needed))
        };
        let excess = (needed / found.width()).powi(2).min(SOLID);
        (excess > 1.0)
            .then(|| self.barrier(BlockedBy::Wall, found.width(), excess, found.sides, &found.triangles, message))
    }

    /// The line has come to the end with nothing in the way, so the end is over it, under it or over nothing.
    fn last_resort(&mut self) -> Barrier {
        let World { up, agent, units } = self.world;
        let (rise, climb) = (up.height(self.end) - self.floor, agent.highest_ledge());
        let triangle = self.gauge.collider.closest(self.end).triangle;
        let line = [up.compose(up.ground(self.end), self.floor), self.end];
        if let Some(gap) = self.gap_to(self.end, triangle) {
            gap
        } else if rise > climb {
            let message = format!("a step of {}; the agent climbs {}", describe(units, rise), describe(units, climb));
            self.barrier(BlockedBy::Step, rise, rise / climb.max(agent.radius / 20.0), line, &[triangle], message)
        } else {
            let distance = self.start.distance(self.end);
            let message = format!("something solid in the last {}", describe(units, distance));
            self.barrier(BlockedBy::Wall, distance, 2.0 * SOLID, [self.start, self.end], &[triangle], message)
        }
    }

    fn barrier(
        &self,
        blocked_by: BlockedBy,
        size: f64,
        excess: f64,
        line: [DVec3; 2],
        triangles: &[u32],
        message: String,
    ) -> Barrier {
        Barrier { blocked_by, size, position: self.start, message, line, triangles: triangles.to_vec(), excess }
    }
}

/// As [`Units::describe`], but in centimetres up to a metre, as steps and doors are measured.
fn describe(units: Units, length: f64) -> String {
    match units.to_metres(length) {
        metres @ 0.1..0.9995 => format!("{} cm", text::significant(metres * 100.0, 3)),
        _ => units.describe(length),
    }
}
