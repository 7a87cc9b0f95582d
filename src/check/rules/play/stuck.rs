//! The `stuck` rule: one finding for each trap.

use glam::{DVec2, DVec3};

use super::{Course, facing};
use crate::arrays::Mapped;
use crate::check::{Defect, Rule, Severity};
use crate::ground::explored::Explored;
use crate::ground::traps::Trap;
use crate::query::inside::Solids;
use crate::query::{Collider, Shape};
use crate::text;

/// In square metres: a larger trap may be the way onward.
const ROOMY: f64 = 100.0;

/// How many places of a trap are looked round from, and in how many directions from each.
const LOOKOUTS: usize = 16;
const GLANCES: u32 = 48;

/// The share of those glances that must meet the back of a face. A few stray faces do not make a backstage.
const BACKSTAGE: f64 = 0.02;

/// A trap of more regions than this is highlighted coarsely.
const FINELY_DRAWN: usize = 400;

pub(super) fn defect(explored: &Explored, collider: &Collider, trap: &Trap, course: &Course) -> Option<Defect> {
    let (atlas, lattice) = (&explored.atlas, explored.atlas.lattice);
    let (world, feet) = (lattice.world, lattice.feet_in(trap.place));
    let path = explored.path_to(collider, trap.place, None)?.feet;
    let base = feet + world.up.vector() * world.agent.radius;
    let solids = Solids::of_one_part(collider, &world, 1e-3 * world.agent.radius);
    let is_backstage = shows_backs(explored, &solids, trap);

    let is_inside = |place| atlas.region(place).is_some_and(|region| trap.regions.binary_search(&region).is_ok());
    let mut way = explored.way_back(collider, trap.place).map(|stop| stop.place);
    let brink = way.find(|&place| place.span.is_firm() && !is_inside(place)).unwrap_or(trap.place);
    let [depth, climb] = [f64::from(brink.span.contact - trap.place.span.contact), world.agent.highest_ledge()]
        .mapped(|length| world.units.describe(length.max(0.0)));
    let square_metres = trap.area * world.units.to_metres(1.0).powi(2);
    let may_lead_on = square_metres > ROOMY && !is_backstage && course.goals.is_empty();

    let touched = Shape::sphere(lattice.narrowest_sure_hole() / 2.0).map(|ball| collider.contact(base, ball).triangles);
    let triangles = touched.ok().filter(|_| trap.is_wedge).unwrap_or_else(|| vec![collider.closest(feet).triangle]);
    let finest = if trap.regions.len() > FINELY_DRAWN { 8 } else { 2 };
    let faces = trap.regions.iter().flat_map(|&region| atlas.faces(region, finest, collider));
    let defect = Defect {
        position: if trap.is_wedge { feet } else { collider.closest(feet).point },
        size: trap.area,
        faces: faces.take(super::super::MOST_FACES).collect(),
        facing: facing(&world, feet, lattice.feet_in(brink)),
        path,
        ..Defect::new(Rule::Stuck, if may_lead_on { Severity::Warning } else { Severity::Error })
    };
    Some(defect.touching(collider.mesh(), triangles).with_message(|defect| {
        let (parts, area) = (defect.part_list(), text::significant(square_metres, 3));
        if trap.is_wedge {
            format!(
                "the agent is wedged {depth} down between steep faces of {parts}, and never lands; fill the crevice"
            )
        } else if is_backstage && solids.walls_in(base) {
            format!("the agent drops {depth} into a solid, onto {parts}, and cannot get out; close the solid's top")
        } else if is_backstage {
            format!("the agent drops {depth} behind the level, onto {parts}, and cannot get back; close the way in")
        } else {
            let advice = if may_lead_on { "give a goal there if it is the way onward" } else { "give it a way out" };
            format!("the agent drops {depth} onto {area} m² of {parts}, and climbs only {climb}; {advice}")
        }
    }))
}

/// Whether a player in the trap would see the backs of faces, which a game does not draw.
fn shows_backs(explored: &Explored, solids: &Solids, trap: &Trap) -> bool {
    let (atlas, world) = (&explored.atlas, solids.world);
    let firm: Vec<_> = trap.regions.iter().filter(|&&region| atlas.anchor(region).span.is_sure()).collect();
    let lookouts = firm.iter().step_by(firm.len().div_ceil(LOOKOUTS).max(1));
    let places = lookouts.map(|&&region| atlas.sample(region, DVec2::splat(0.5), solids.collider)).chain([trap.place]);
    let eyes: Vec<DVec3> = places.map(|place| atlas.lattice.feet_in(place) + world.body().1).collect();
    // A golden spiral over the sky. The floor is left out, since it may be wound either way.
    let ways = (0..GLANCES).map(f64::from).map(|index| {
        let height = (index + 0.5) / f64::from(GLANCES);
        world.up.compose(DVec2::from_angle(index * 2.399_963) * (1.0 - height * height).sqrt(), height)
    });
    let glances = eyes.iter().flat_map(|&eye| ways.clone().map(move |way| (eye, way)));
    let backs =
        glances.filter(|&(eye, way)| solids.crossings_toward(eye, way).first().is_some_and(|hit| hit.back_face));
    backs.count() as f64 > BACKSTAGE * f64::from(GLANCES) * eyes.len() as f64
}
