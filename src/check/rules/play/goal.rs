//! The way to each goal, and the `unreachable` rule for those that have none.

use glam::DVec3;

use super::{Goal, facing};
use crate::check::{Defect, Rule, Severity};
use crate::ground::explored::Explored;
use crate::ground::{Place, Site};
use crate::{Cancelled, text};

#[derive(Default)]
pub(super) struct Sought {
    pub goals: Vec<Goal>,
    /// Where the agent is when it has reached one.
    pub places: Vec<Place>,
    pub defects: Vec<Defect>,
}

pub(super) fn seek(explored: &mut Explored, goals: &[DVec3], site: Site) -> Result<Sought, Cancelled> {
    let (collider, world, mut sought) = (site.collider, explored.atlas.lattice.world, Sought::default());
    for &position in goals {
        let aim = explored.aim_at(position, site)?;
        let mut goal = Goal { position, reached: false, path: Vec::new(), flights: Vec::new() };
        if let Some(place) = explored.arrival(&aim, collider) {
            let path = explored.path_to(collider, place, Some(aim.point)).unwrap_or_default();
            (goal.reached, goal.path, goal.flights) = (true, path.feet, path.flights);
            sought.places.push(place);
        } else {
            let (barrier, end) = explored.barrier(&aim, site)?;
            let defect = Defect {
                position: barrier.position,
                size: barrier.size,
                blocked_by: Some(barrier.blocked_by),
                edges: vec![barrier.line],
                facing: facing(&world, aim.point, barrier.position),
                path: explored.path_to(collider, end, None).unwrap_or_default().feet,
                ..Defect::new(Rule::Unreachable, Severity::Error)
            };
            let defect = defect.touching(collider.mesh(), barrier.triangles).with_message(|defect| {
                let (goal, parts) = (text::vector(position), defect.part_list());
                format!("no spawn leads to the goal at {goal}: at {parts} there is {}", barrier.message)
            });
            sought.defects.push(defect);
        }
        sought.goals.push(goal);
    }
    Ok(sought)
}
