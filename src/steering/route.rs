//! A route that shows off a level's map, for when the user has chosen none.

use glam::{DVec2, DVec3, IVec2};

use super::{InfluenceMap, Outcome, SteerError, Tuning};
use crate::ground::standing;
use crate::query::Collider;
use crate::sorting::Order;
use crate::{NameFilter, NormalSource, Progress, World};

/// How many points of the floor are sampled, and how many of their storeys are mapped.
const SAMPLES: usize = 48;
const MOST_STOREYS: usize = 4;

/// How many starts are tried on a storey.
const TRIES: usize = 400;

/// In radii: the room wanted round each end, and the room that will do.
const ROOMS: [f64; 2] = [4.0, 2.0];

/// In columns: the longest way across an obstacle, and the clear way that is added at each end.
const LONGEST: usize = 80;
const RUN_OUT: usize = 15;

/// A start and a goal on the floor, with an obstacle between them that the agent gets round if there is one.
///
/// Gives nothing when the agent can walk nowhere.
pub(crate) fn default_route(
    collider: &Collider,
    world: &World,
    obstacles: &NameFilter,
    progress: &Progress,
) -> Result<Option<[DVec3; 2]>, SteerError> {
    world.validate_walker().map_err(SteerError::Invalid)?;
    let mut samples = floor_samples(collider, world);
    let mut best: Option<(usize, InfluenceMap)> = None;
    let mut mapped = 0;
    while let Some(start) = samples.pop() {
        let map = match InfluenceMap::build_to_fit(collider, world, obstacles, start, progress) {
            Err(SteerError::Start(_)) => continue,
            map => map?,
        };
        samples.retain(|&sample| !map.covers(collider, sample));
        let area = map.storey.columns(1).count();
        // A map from upstairs takes in much of the ground floor too, so it must be clearly larger to win.
        best = best.filter(|&(best, _)| 2 * best >= area).or(Some((area, map)));
        mapped += 1;
        if mapped == MOST_STOREYS {
            break;
        }
    }
    Ok(best.and_then(|(_, map)| map.route(collider)))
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
    samples.order_by(|a, b| world.up.height(*b).total_cmp(&world.up.height(*a)));
    samples
}

impl InfluenceMap {
    /// A route on which the agent arrives: past the obstacle nearest the storey's middle, or else a long clear one.
    fn route(&self, collider: &Collider) -> Option<[DVec3; 2]> {
        let tuning = Tuning::new(&self.world);
        let arriving = |[from, to]: [IVec2; 2]| {
            let goal = standing::floor_under(collider, &self.world, self.storey.point(to))?;
            let trial = self.trial(collider, self.storey.point(from), goal, &tuning)?;
            (trial.outcome == Outcome::Arrived).then_some([trial.start, goal])
        };
        let past_obstacle = ROOMS.into_iter().find_map(|room| {
            self.starts(room).into_iter().filter_map(|start| self.across(start, room)).take(TRIES).find_map(arriving)
        });
        past_obstacle.or_else(|| {
            let mut routes: Vec<_> =
                self.starts(1.0).into_iter().take(TRIES).filter_map(|start| self.along(start)).collect();
            routes.order_by_key(|[from, to]| -from.distance_squared(*to));
            routes.into_iter().find_map(arriving)
        })
    }

    /// Columns with this many radii of room, those nearest the middle of the storey and the height of its start first.
    fn starts(&self, room: f64) -> Vec<IVec2> {
        let [first, last] = self.storey.heights.extent();
        let offset = |column: IVec2| {
            let height = f64::from(self.storey.heights[column]) / self.spacing();
            (column - (first + last) / 2).as_dvec2().length() + 3.0 * height.abs()
        };
        let mut starts: Vec<IVec2> = self.storey.columns(3).filter(|&column| self.has_room(column, room)).collect();
        starts.order_by_cached_key(|&column| offset(column) as u64);
        starts
    }

    fn has_room(&self, column: IVec2, radii: f64) -> bool {
        self.storey.has_ground(column)
            && self.field.distance(column) * self.spacing() >= radii * self.world.agent.radius
    }

    /// From a column straight through its nearest obstacle, with a run-up and a run-out.
    fn across(&self, start: IVec2, room: f64) -> Option<[IVec2; 2]> {
        let away = self.field.nearest(&self.storey, self.storey.lattice.ground(start))?.away.try_normalize()?;
        let mut beyond = line(start, -away).take(LONGEST).skip_while(|&column| self.storey.has_ground(column));
        let goal = beyond.find(|&column| self.has_room(column, room))?;
        Some([self.run_out(start, away, room)?, self.run_out(goal, -away, room)?])
    }

    /// Through a column and along its nearest obstacle, if it has one.
    fn along(&self, middle: IVec2) -> Option<[IVec2; 2]> {
        let nearest = self.field.nearest(&self.storey, self.storey.lattice.ground(middle));
        let way = nearest.and_then(|nearest| nearest.away.perp().try_normalize()).unwrap_or(DVec2::X);
        Some([self.run_out(middle, -way, 1.0)?, self.run_out(middle, way, 1.0)?]).filter(|[from, to]| from != to)
    }

    fn run_out(&self, from: IVec2, way: DVec2, room: f64) -> Option<IVec2> {
        line(from, way).take(RUN_OUT).take_while(|&column| self.has_room(column, room)).last()
    }
}

fn line(from: IVec2, way: DVec2) -> impl Iterator<Item = IVec2> {
    (0..).map(move |step| from + (way * f64::from(step)).round().as_ivec2())
}
