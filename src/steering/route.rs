//! A route that shows off a level's map, for when the user has chosen none.

use glam::{DVec2, DVec3, IVec2};

use super::{InfluenceMap, Outcome, SteerError, Tuning};
use crate::query::Collider;
use crate::reach::standing;
use crate::{NameFilter, NormalSource, Progress, World};

/// How many points of the floor are sampled, and how many of their storeys are mapped.
const SAMPLES: usize = 48;
const MOST_STOREYS: usize = 4;

/// How many starts are tried on a storey.
const TRIES: usize = 400;

/// In radii: the room round each end, and the longest route.
const ROOM: f64 = 4.0;
const LONGEST: f64 = 40.0;

/// A start and a goal on the floor, with an obstacle between them that the agent gets round if there is one.
///
/// Gives nothing when the agent can walk nowhere.
pub(crate) fn default_route(
    collider: &Collider,
    world: &World,
    obstacles: &NameFilter,
    progress: &Progress,
) -> Result<Option<[DVec3; 2]>, SteerError> {
    let mut samples = floor_samples(collider, world);
    let mut best: Option<(usize, InfluenceMap)> = None;
    let mut mapped = 0;
    while let Some(start) = samples.pop() {
        let map = match InfluenceMap::build(collider, world, obstacles, start, progress) {
            Err(SteerError::Start(_)) => continue,
            map => map?,
        };
        samples.retain(|&sample| !map.covers(collider, sample));
        let area = map.storey.columns(1).count();
        best = best.filter(|&(best, _)| best >= area).or(Some((area, map)));
        mapped += 1;
        if mapped == MOST_STOREYS {
            break;
        }
    }
    Ok(best.and_then(|(_, map)| map.route(collider, true).or_else(|| map.route(collider, false))))
}

/// Points spread evenly over the area of the floors, the lowest last. Faces that look down count for little.
fn floor_samples(collider: &Collider, world: &World) -> Vec<DVec3> {
    let mesh = collider.mesh();
    let floors = || (0..mesh.triangle_count() as u32).filter(|&index| standing::is_floor(collider, world, index));
    let weight = |index: u32| {
        mesh.triangle(index).area()
            * if world.is_walkable(mesh.normal(index, NormalSource::Winding)) { 1.0 } else { 0.1 }
    };
    let share = floors().map(weight).sum::<f64>() / SAMPLES as f64;
    let mut samples: Vec<DVec3> = Vec::new();
    let mut passed = 0.0;
    for index in floors() {
        passed += weight(index);
        while samples.len() < SAMPLES && (samples.len() as f64 + 0.5) * share < passed {
            // Roberts's sequence spreads the samples that fall on one large triangle.
            let spread = (DVec2::new(0.754_877_666, 0.569_840_291) * samples.len() as f64 + 0.3).fract();
            let spread = if spread.element_sum() > 1.0 { 1.0 - spread } else { spread };
            let [a, b, c] = mesh.triangle(index).0;
            samples.push(a + (b - a) * spread.x + (c - a) * spread.y);
        }
    }
    samples.sort_by(|a, b| world.up.height(*b).total_cmp(&world.up.height(*a)));
    samples
}

impl InfluenceMap {
    /// The route nearest the middle of the storey on which the agent arrives.
    fn route(&self, collider: &Collider, past_obstacle: bool) -> Option<[DVec3; 2]> {
        let tuning = Tuning::new(&self.world);
        let [first, last] = self.storey.heights.extent();
        let middle = (first + last) / 2;
        let room = if past_obstacle { ROOM } else { 1.0 } * self.world.agent.radius;
        let is_roomy = |column| self.storey.has_ground(column) && self.field.distance(column) * self.spacing() >= room;
        let mut starts: Vec<IVec2> = self.storey.columns(3).filter(|&column| is_roomy(column)).collect();
        starts.sort_by_key(|column| (*column - middle).as_i64vec2().length_squared());

        let longest = (LONGEST * self.world.agent.radius / self.spacing()) as i32;
        let ends = |start: IVec2| {
            let nearest = self.field.nearest(&self.storey, self.storey.lattice.ground(start));
            let away = nearest.map_or(DVec2::ZERO, |nearest| nearest.away.normalize_or_zero());
            let toward = if past_obstacle { -away } else { away.perp().normalize_or(DVec2::X) };
            let line =
                |way: f64| (0..longest).map(move |step| start + (toward * way * f64::from(step)).round().as_ivec2());
            if past_obstacle {
                let goal =
                    line(1.0).skip_while(|&column| self.storey.has_ground(column)).find(|&column| is_roomy(column));
                Some([start, goal?])
            } else {
                let [from, to] = [-1.0, 1.0]
                    .map(|way| line(way).take_while(|&column| is_roomy(column)).take(longest as usize / 3).last());
                Some([from?, to?]).filter(|[from, to]| from != to)
            }
        };
        starts.into_iter().filter_map(ends).take(TRIES).find_map(|[from, to]| {
            let goal = standing::floor_under(collider, &self.world, self.storey.point(to))?;
            let trial = self.trial(collider, self.storey.point(from), goal, &tuning)?;
            (trial.outcome == Outcome::Arrived).then_some([trial.start, goal])
        })
    }
}
