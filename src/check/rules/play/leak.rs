//! The `leak` rule: one finding for each opening.

use glam::{DVec2, DVec3, IVec2, IVec3};
use rustc_hash::FxHashMap;

use super::opening::{Form, Opening, openings};
use super::{facing, part_name};
use crate::arrays::Mapped;
use crate::check::{Defect, Rule, Severity};
use crate::disjoint_sets::DisjointSets;
use crate::geometry::Aabb;
use crate::ground::explored::Explored;
use crate::ground::flood::Exit;
use crate::ground::path::Path;
use crate::ground::standing::is_floor;
use crate::ground::{DIRECTIONS, Lattice, Place, Site};
use crate::mesh::bulk;
use crate::query::Collider;
use crate::sorting::Order;
use crate::{Cancelled, World, text};

/// Open edges that come within about this many radii of each other are one, parted by a rock or a tree.
const SAME_EDGE: f64 = 8.0;

/// How many of an opening's exits are tried for a path that the sweeps confirm.
const TRIES: usize = 16;

/// A message names no more of a chain of footholds than its last few.
const MOST_FOOTHOLDS: usize = 4;

/// An edge runs all round the ground when the mean of the ways over it is shorter than this.
const ALL_ROUND: f64 = 0.5;

pub(super) fn find(explored: &Explored, stretches: Vec<Vec<Exit>>, site: Site) -> Result<Vec<Defect>, Cancelled> {
    let Site { collider, progress, .. } = site;
    progress.begin("Measuring leaks", stretches.len())?;
    let found = bulk::try_map(stretches, |exits| progress.advance(1).map(|()| openings(collider, explored, exits)))?;
    let openings = joined(&explored.atlas.lattice, without_drops_into_holes(bulk::joined(found)));
    let kill_height = openings.iter().any(|opening| is_all_round(explored, opening)).then(|| kill_height(explored));
    progress.begin("Confirming leaks", openings.len())?;
    let defects = bulk::try_map(openings, |opening| {
        progress.advance(1).map(|()| defect(collider, explored, opening, kill_height))
    })?;
    Ok(defects.into_iter().flatten().collect())
}

/// Whether the agent can walk off on all sides, as it can where falling is part of the game.
fn is_all_round(explored: &Explored, opening: &Opening) -> bool {
    let on_foot = || opening.exits.iter().filter(|exit| !explored.needs_jump(exit.brink));
    let outward: DVec2 = on_foot().map(|exit| (exit.void - exit.brink.column).as_dvec2().normalize_or_zero()).sum();
    matches!(opening.form, Form::Edge) && outward.length() < ALL_ROUND * on_foot().count() as f64
}

/// A round height, well under all the ground that is reached.
fn kill_height(explored: &Explored) -> f64 {
    let (atlas, World { up, agent, .. }) = (&explored.atlas, explored.atlas.lattice.world);
    let heights = bulk::map(&explored.flood.regions, |&region| up.height(atlas.bounds(region).min));
    let unit = 10_f64.powf(agent.height.log10().floor());
    ((heights.into_iter().fold(f64::MAX, f64::min) - 2.0 * agent.height) / unit).floor() * unit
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
    lattice.contact_in(exit.brink)
}

/// The agent's feet from a spawn to a body's length under the brink, if it falls past the whole mesh from there.
fn path_out(collider: &Collider, explored: &Explored, exit: &Exit) -> Option<Path> {
    let (lattice, up) = (explored.atlas.lattice, explored.atlas.lattice.world.up);
    let (over_void, (body, waist)) = (lattice.feet(exit.void, exit.brink.span.floor), lattice.world.body());
    let bottom = up.compose(up.ground(over_void), up.height(collider.mesh().bounds().min)) - 4.0 * waist;
    collider.sweep(over_void + waist, bottom + waist, body).is_none().then_some(())?;
    let mut path = explored.path_to(collider, exit.brink, Some(over_void))?;
    let end = path.feet.last().filter(|end| end.distance(over_void) < lattice.spacing / 2.0)?;
    path.feet.push(end - 2.0 * waist);
    Some(path)
}

fn defect(collider: &Collider, explored: &Explored, opening: Opening, kill_height: Option<f64>) -> Option<Defect> {
    let (lattice, mesh, Opening { form, mut exits }) = (explored.atlas.lattice, collider.mesh(), opening);
    let from_spawn =
        |exit: &Exit| explored.starts.iter().map(|start| start.floor.distance(brink(&lattice, exit)).to_bits()).min();
    // Where it takes a jump, the foothold matters more than the distance.
    let jumps = |exit: &Exit| explored.needs_jump(exit.brink).then(|| explored.cost_of(exit.brink).to_bits());
    exits.order_by_cached_key(|exit| (jumps(exit), from_spawn(exit), exit.brink.column.to_array()));
    let path = exits.iter().step_by(exits.len().div_ceil(TRIES)).find_map(|exit| path_out(collider, explored, exit))?;
    let nearest = collider.closest(brink(&lattice, &exits[0]));

    let (position, size, triangles) = match form {
        Form::Hole(narrows) | Form::Gap(narrows) => (narrows.middle(), narrows.width(), narrows.triangles.to_vec()),
        Form::Edge => (nearest.point, breadth(&lattice, &exits), vec![nearest.triangle]),
    };
    let edges = match form {
        Form::Gap(narrows) => vec![narrows.sides],
        Form::Hole(narrows) => [narrows.sides].into_iter().chain(outline(collider, &lattice, &exits)).collect(),
        Form::Edge => outline(collider, &lattice, &exits),
    };
    let facing = facing(&lattice.world, position, path.feet[0]);
    let mut defect =
        Defect { position, size, edges, facing, ..Defect::new(Rule::Leak, Severity::Error) }.touching(mesh, triangles);

    let (width, names) = (lattice.world.units.describe(size), defect.part_list());
    let (how, mend) = match form {
        Form::Hole(_) => (format!("falls out of the level through a hole {width} wide in {names}"), "cover it"),
        Form::Gap(_) => (format!("walks out of the level through a gap {width} wide at {names}"), "close it"),
        Form::Edge => (format!("walks off an open edge of {names} that spans {width}"), "put a wall along it"),
    };
    let kill_height = kill_height.filter(|_| matches!(form, Form::Edge));
    defect.message = match (kill_height, path.footholds.last()) {
        (Some(height), _) => {
            format!("the agent {how}; if falling is part of the game, give --kill-height {}", text::number(height))
        }
        (None, Some(&[start, _])) => {
            let names: Vec<String> = footholds(collider, &lattice, &path).into_iter().map(text::printable).collect();
            let at = text::vector((lattice.contact_in(start) * 100.0).round() / 100.0);
            let mend = match (form, &names[..]) {
                (Form::Edge, [_, .., foothold, last]) => format!("move {foothold} or raise {last}"),
                (Form::Edge, [_, last]) => format!("raise {last}"),
                (Form::Edge, _) => "move that foothold or raise what it jumps onto".to_owned(),
                _ => mend.to_owned(),
            };
            let chain = names[names.len().saturating_sub(MOST_FOOTHOLDS)..].join(" to ");
            format!("the agent jumps from {chain}, last at {at}, and {how}; {mend}")
        }
        (None, None) => format!("the agent {how}; {mend}"),
    };
    Some(Defect { path: path.feet, ..defect })
}

/// The parts that a path jumps from and onto, in order, with no name twice in a row.
fn footholds<'a>(collider: &'a Collider, lattice: &Lattice, path: &Path) -> Vec<&'a str> {
    let base = lattice.world.up.vector() * lattice.world.agent.radius;
    let under = |place: &Place| {
        let (at, is_floor) = (lattice.feet_in(*place) + base, |triangle| is_floor(collider, &lattice.world, triangle));
        // Beside a prop, its side is as near as the floor is.
        let floor = collider.closest_where(at, 1.05 * lattice.world.agent.radius, is_floor);
        part_name(collider.mesh(), floor.unwrap_or_else(|| collider.closest(at)).triangle)
    };
    let mut names: Vec<&str> = path.footholds.iter().flatten().map(under).collect();
    names.dedup();
    names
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
    let square_of = |exit: &Exit| exit.brink.column.div_euclid(IVec2::splat(SQUARE));
    let (mut numbers, mut firsts) = (FxHashMap::default(), Vec::new());
    for exit in exits {
        numbers.entry(square_of(exit)).or_insert_with(|| {
            firsts.push(exit);
            firsts.len() - 1
        });
    }
    let points = bulk::map(&firsts, |exit| collider.closest(brink(lattice, exit)).point);
    bulk::gather(points.len(), |own| {
        let (point, square) = (points[own], square_of(firsts[own]));
        let earlier = DIRECTIONS.mapped(|direction| {
            numbers.get(&(square + direction)).filter(|&&other| other < own).map(|&other| points[other])
        });
        let is_on_edge =
            move |&other: &DVec3| other != point && collider.closest(other.midpoint(point)).distance < lattice.spacing;
        earlier.into_iter().flatten().filter(is_on_edge).map(move |other| [other, point])
    })
}
