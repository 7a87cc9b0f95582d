//! Flight: the parabolas that join two points, and whether the body is clear along one.

use glam::DVec3;
use serde::Serialize;

use super::Site;
use crate::World;

/// In radii: the most that a leg of a path cuts under the parabola.
const SAG: f64 = 1.0 / 16.0;

/// No jump has more legs, however long its fall.
const MOST_LEGS: f64 = 256.0;

/// How hard the agent jumps, from the least that gets it across to the most that it can, in the order tried.
const EFFORTS: [f64; 4] = [1.0, 0.6, 0.3, 0.0];

/// How an agent that has both a speed and a jump moves through the air.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ballistics {
    speed: f64,
    gravity: f64,
    /// The upward speed of its highest jump.
    launch: f64,
    /// From the ground and in the air.
    jumps: u32,
}

/// One jump of a leap: the first from the ground, and any others in the air.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Jump {
    /// The upward speed that it starts with.
    pub launch: f64,
    /// The seconds until the next one, or until the landing.
    pub seconds: f64,
}

impl Ballistics {
    pub fn new(world: &World, speed: Option<f64>, gravity: f64) -> Option<Self> {
        let (launch, jumps) = ((2.0 * gravity * world.agent.jump).sqrt(), world.agent.air_jumps + 1);
        speed.filter(|_| launch > 0.0).map(|speed| Self { speed, gravity, launch, jumps })
    }

    /// The seconds until a jump comes down through a height.
    fn airtime(&self, launch: f64, rise: f64) -> f64 {
        (launch + (launch * launch - 2.0 * self.gravity * rise).max(0.0).sqrt()) / self.gravity
    }

    fn highest(&self) -> f64 {
        self.launch * self.launch / (2.0 * self.gravity)
    }

    /// How far across it gets while it gains a height, or zero. Jumps go furthest when each gains the same.
    #[inline]
    pub fn longest(&self, rise: f64) -> f64 {
        let jumps = f64::from(self.jumps);
        if rise > jumps * self.highest() { 0.0 } else { self.speed * jumps * self.airtime(self.launch, rise / jumps) }
    }

    /// Ways to go `run` across and `rise` up at no more than its speed, with the fewest jumps first.
    fn ways(self, run: f64, rise: f64) -> impl Iterator<Item = Vec<Jump>> {
        let with = move |count: u32| {
            let (each, least_time) = (rise / f64::from(count), run / self.speed / f64::from(count));
            let time = least_time.max((2.0 * each.abs() / self.gravity).sqrt()).max(1e-9);
            let least = (each / time + self.gravity * time / 2.0).max(0.0);
            let even = EFFORTS.into_iter().filter(move |_| least <= self.launch).map(move |effort| {
                let launch = least + (self.launch - least) * effort;
                vec![Jump { launch, seconds: self.airtime(launch, each) }; count as usize]
            });
            // To clear something high, each jump starts at the top of the one before.
            let left = rise - f64::from(count - 1) * self.highest();
            let mut soaring = vec![Jump { launch: self.launch, seconds: self.launch / self.gravity }; count as usize];
            soaring[count as usize - 1].seconds = self.airtime(self.launch, left);
            even.chain(
                (count > 1 && left <= self.highest() && seconds(&soaring) * self.speed >= run).then_some(soaring),
            )
        };
        (1..=self.jumps).flat_map(with)
    }

    /// The feet at the ends of the legs of a leap.
    pub fn feet(&self, world: &World, [from, to]: [DVec3; 2], jumps: &[Jump]) -> Vec<DVec3> {
        let (up, longest_leg) = (world.up, (8.0 * SAG * world.agent.radius / self.gravity).sqrt());
        let velocity = up.compose(up.ground(to - from) / seconds(jumps), 0.0);
        let mut feet = vec![from];
        for &Jump { launch, seconds } in jumps {
            let (start, top) = (feet[feet.len() - 1], (launch / self.gravity).min(seconds));
            let at = |time: f64| start + velocity * time + up.vector() * (launch - self.gravity * time / 2.0) * time;
            // The top is a corner, so that no ceiling is passed under.
            for [begin, end] in [[0.0, top], [top, seconds]] {
                let legs = ((end - begin) / longest_leg - 1e-6).ceil().min(MOST_LEGS);
                feet.extend((1..=legs as u32).map(|leg| at(begin + (end - begin) * f64::from(leg) / legs)));
            }
        }
        feet.truncate((feet.len() - 1).max(1));
        feet.push(to);
        feet
    }

    /// The first way from one position of the feet to another on which the body touches nothing.
    pub fn clear_leap(&self, world: &World, ends @ [from, to]: [DVec3; 2], site: Site) -> Option<Vec<Jump>> {
        let (body, waist) = world.body();
        self.ways(world.up.ground(to - from).length(), world.up.height(to - from)).find(|jumps| {
            let feet = self.feet(world, ends, jumps);
            let legs = || feet.windows(2).rev().map(|leg| [leg[0] + waist, leg[1] + waist]);
            // Rays are far cheaper than sweeps, and stop most leaps that fail.
            legs().all(|[from, to]| site.collider.ray(from, to).is_none())
                && [site.collider]
                    .into_iter()
                    .chain(site.kill_volumes)
                    .all(|collider| legs().all(|[from, to]| collider.sweep(from, to, body).is_none()))
        })
    }
}

/// How long a leap takes.
pub(crate) fn seconds(jumps: &[Jump]) -> f64 {
    jumps.iter().map(|jump| jump.seconds).sum()
}
