//! The `leak` rule: one finding for each opening.

use glam::{DVec2, DVec3, IVec2, IVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::opening::{Form, Opening, openings};
use super::{path, shore};
use crate::check::{Defect, Rule, Severity};
use crate::disjoint_sets::DisjointSets;
use crate::geometry::Aabb;
use crate::ground::flood::{Exit, Flood};
use crate::ground::{DIRECTIONS, Lattice, Survey};
use crate::query::Collider;
use crate::{Cancelled, World, text};

/// Open edges that come within about this many radii of each other are one, parted by a rock or a tree.
const SAME_EDGE: f64 = 8.0;

/// How many of an opening's exits are tried for a path that the sweeps confirm.
const TRIES: usize = 16;

pub(super) fn find(flood: &mut Flood, spawn: DVec3, survey: Survey) -> Result<Vec<Defect>, Cancelled> {
    let Survey { collider, progress, .. } = survey;
    let stretches = shore::stretches(flood, survey)?;
    let flood = &*flood;
    progress.begin("Measuring leaks", stretches.len())?;
    let found: Vec<Vec<Opening>> = (stretches.into_par_iter())
        .map(|exits| progress.advance(1).map(|()| openings(collider, flood, exits)))
        .collect::<Result<_, _>>()?;
    let openings = joined(&flood.ground.lattice, without_drops_into_holes(found.into_iter().flatten().collect()));
    progress.begin("Confirming leaks", openings.len())?;
    let defects: Vec<Option<Defect>> = (openings.par_iter())
        .map(|opening| progress.advance(1).map(|()| defect(collider, flood, spawn, opening)))
        .collect::<Result<_, _>>()?;
    Ok(defects.into_iter().flatten().collect())
}

/// Leaves out the ledges that leak only because a hole lies under them.
fn without_drops_into_holes(openings: Vec<Opening>) -> Vec<Opening> {
    // The box round the columns that are fallen down, and round the heights of their brinks.
    let shaft = |opening: &Opening| {
        Aabb::around(opening.exits.iter().map(|exit| exit.void.as_dvec2().extend(exit.brink.span.floor.into())))
    };
    let holes: Vec<Aabb> = openings.iter().filter(|opening| matches!(opening.form, Form::Hole(_))).map(shaft).collect();
    let is_over = |ledge: Aabb, hole: &Aabb| {
        let (low, high) = (hole.min.truncate() - 1.0, hole.max.truncate() + 1.0);
        ledge.min.z > hole.min.z && ledge.min.truncate().cmpge(low).all() && ledge.max.truncate().cmple(high).all()
    };
    let is_its_own = |opening: &Opening| {
        let ledge = shaft(opening);
        !holes.iter().any(|hole| is_over(ledge, hole))
    };
    openings.into_iter().filter(is_its_own).collect()
}

/// Joins the pieces of one open edge, and the openings that were found from two sides.
fn joined(lattice: &Lattice, openings: Vec<Opening>) -> Vec<Opening> {
    let World { agent, .. } = lattice.world;
    let mut sets = DisjointSets::new(openings.len());
    let mut owners: FxHashMap<(bool, IVec3), u32> = FxHashMap::default();
    for (opening, index) in openings.iter().zip(0..) {
        let (points, distance): (Vec<DVec3>, f64) = match opening.form {
            Form::Edge => (opening.exits.iter().map(|exit| brink(lattice, exit)).collect(), SAME_EDGE * agent.radius),
            Form::Hole(narrows) | Form::Gap(narrows) => (vec![narrows.middle()], agent.radius),
        };
        let is_edge = matches!(opening.form, Form::Edge);
        let corner = lattice.point(IVec2::ZERO, 0.0);
        let mut cells: Vec<IVec3> = points.iter().map(|&p| ((p - corner) / distance).floor().as_ivec3()).collect();
        cells.dedup();
        // Points in cells that touch share a corner of those cells.
        for corner in cells.iter().flat_map(|&cell| (0..8).map(move |i| cell + IVec3::new(i & 1, i >> 1 & 1, i >> 2))) {
            sets.join(index, *owners.entry((is_edge, corner)).or_insert(index));
        }
    }
    let join = |group: Vec<u32>| Opening {
        form: openings[group[0] as usize].form,
        exits: group.iter().flat_map(|&index| openings[index as usize].exits.iter().copied()).collect(),
    };
    sets.into_groups().into_iter().map(join).collect()
}

fn brink(lattice: &Lattice, exit: &Exit) -> DVec3 {
    lattice.point(exit.brink.column, exit.brink.span.contact)
}

fn defect(collider: &Collider, flood: &Flood, spawn: DVec3, Opening { form, exits }: &Opening) -> Option<Defect> {
    let (lattice, mesh) = (flood.ground.lattice, collider.mesh());
    let World { up, units, .. } = lattice.world;
    let mut tries = exits.iter().step_by(exits.len().div_ceil(TRIES));
    let path = tries.find_map(|&exit| path::confirmed(collider, flood, spawn, exit))?;
    let nearest = collider.closest(brink(&lattice, &exits[0]));

    let (position, size, mut triangles) = match form {
        Form::Hole(narrows) | Form::Gap(narrows) => (narrows.middle(), narrows.width(), narrows.triangles.to_vec()),
        Form::Edge => (nearest.point, breadth(&lattice, exits), vec![nearest.triangle]),
    };
    triangles.sort_unstable();
    triangles.dedup();
    let mut parts: Vec<String> = triangles.iter().map(|&t| mesh.parts()[mesh.part_of(t)].name.clone()).collect();
    parts.sort();
    parts.dedup();

    let (width, names) = (units.describe(size), parts.iter().map(|name| text::printable(name)).collect::<Vec<_>>());
    let names = names.join(" and ");
    let message = match form {
        Form::Hole(_) => format!("the agent falls out of the level through a hole {width} wide in {names}; cover it"),
        Form::Gap(_) => format!("the agent walks out of the level through a gap {width} wide at {names}; close it"),
        Form::Edge => format!("the agent walks off an open edge of {names} that spans {width}; put a wall along it"),
    };
    let edges = match form {
        Form::Gap(narrows) => vec![narrows.sides],
        Form::Hole(narrows) => [narrows.sides].into_iter().chain(outline(collider, &lattice, exits)).collect(),
        Form::Edge => outline(collider, &lattice, exits),
    };
    let toward_spawn = up.compose(up.ground(spawn - position).normalize_or(DVec2::X), 1.0).normalize();
    Some(Defect {
        position,
        size,
        parts,
        line: mesh.source_line(triangles[0]),
        triangles,
        message,
        edges,
        facing: toward_spawn,
        path,
        ..Defect::new(Rule::Leak, Severity::Error)
    })
}

/// About the greatest distance between two exits: from any one to the furthest, and from that to the furthest.
fn breadth(lattice: &Lattice, exits: &[Exit]) -> f64 {
    let columns = || exits.iter().map(|exit| exit.void.as_i64vec2());
    let furthest = |from| columns().max_by_key(|column| column.distance_squared(from)).unwrap_or(from);
    let end = furthest(exits[0].void.as_i64vec2());
    ((furthest(end) - end).as_dvec2().length() * lattice.spacing).max(2.0 * lattice.world.agent.radius)
}

/// Short lines along the edge of the mesh that the exits hang from.
fn outline(collider: &Collider, lattice: &Lattice, exits: &[Exit]) -> Vec<[DVec3; 2]> {
    // One point for each square of this many columns.
    const SQUARE: i32 = 4;
    let mut points: FxHashMap<IVec2, DVec3> = FxHashMap::default();
    let mut lines = Vec::new();
    for exit in exits {
        let square = exit.brink.column.div_euclid(IVec2::splat(SQUARE));
        if !points.contains_key(&square) {
            let point = collider.closest(brink(lattice, exit)).point;
            let neighbours = DIRECTIONS.iter().filter_map(|&direction| points.get(&(square + direction)));
            let is_on_edge =
                |other: DVec3| other != point && collider.closest(other.midpoint(point)).distance < lattice.spacing;
            lines.extend(neighbours.filter(|&&other| is_on_edge(other)).map(|&other| [other, point]));
            points.insert(square, point);
        }
    }
    lines
}
