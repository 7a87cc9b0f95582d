//! The rule `tunnel`: walls whose middle the agent's centre can pass in one tick.
//!
//! A test at each tick pushes the agent out by the nearer face. From touching the wall, a step of more than
//! its radius plus half the thickness makes that the far one.

mod lattice;
mod passage;

use glam::DVec3;

use super::{MOST_FACES, part_names, prop_of};
use crate::arrays::Mapped;
use crate::check::{Defect, Rule, Severity};
use crate::deviation::{order, slack};
use crate::disjoint_sets::DisjointSets;
use crate::geometry::{Aabb, BoxTree};
use crate::mesh::bulk;
use crate::query::Collider;
use crate::query::inside::Solids;
use crate::sorting::Order;
use crate::{Cancelled, Mesh, Progress, World, text};
use lattice::Lattice;
use passage::{Prober, Spot};

/// The sine of the most that a wall leans: 25°.
const MOST_LEAN: f64 = 0.4226;
/// Walls of different parts are one where they meet if their thicknesses differ by less than this factor.
const SAME_THICKNESS: f64 = 1.1;

/// The walls that an agent at `speed`, in the file's units a second, passes at `tick_rate` ticks a second.
///
/// Triangles are numbered as in the collider's mesh; see [`super::Shapes::renumber`].
pub(crate) fn thin_walls(
    collider: &Collider,
    world: &World,
    speed: f64,
    tick_rate: f64,
    progress: &Progress,
) -> Result<Vec<Defect>, Cancelled> {
    let mesh: &Mesh = collider.mesh();
    let slack = slack(mesh, world);
    // A wall that is safe at exactly this speed stays safe, however it was rounded.
    let limit = 2.0 * (speed / tick_rate - world.agent.radius) - slack;
    if limit <= 0.0 || !limit.is_finite() {
        return Ok(Vec::new());
    }
    let prober = Prober { solids: Solids::new(collider, world, slack), limit };
    let spots = thin_spots(&prober, progress)?;
    let walls = join(&spots, mesh, world, progress)?;
    progress.begin("Trying thin walls", walls.len())?;
    let defect = |wall: &Vec<Spot>| {
        progress.advance(1)?;
        Ok(thinnest_passage(&prober, wall).map(|passage| describe(&prober, wall, passage, speed, tick_rate)))
    };
    Ok(bulk::try_map(&walls, defect)?.into_iter().flatten().collect())
}

fn thin_spots(prober: &Prober, progress: &Progress) -> Result<Vec<Spot>, Cancelled> {
    let (mesh, world) = (prober.solids.collider.mesh(), prober.solids.world);
    let is_wall = |&triangle: &u32| {
        let normal = mesh.local_triangle(triangle).normal();
        normal != DVec3::ZERO && world.up.height(normal).abs() <= MOST_LEAN && !world.is_walkable(normal)
    };
    let walls: Vec<u32> = bulk::gather(mesh.triangle_count(), |index| Some(index as u32).filter(is_wall));
    let lattice = Lattice::new(world.up, world.agent.radius / 2.0, walls.iter().map(|&wall| mesh.triangle(wall)));
    progress.begin("Measuring walls", walls.len())?;
    let of_wall = |&wall: &u32| {
        progress.advance(1)?;
        let points = lattice.points(&mesh.triangle(wall));
        Ok(points.into_iter().filter_map(|point| prober.thin_spot(point, wall)).collect())
    };
    bulk::try_map(&walls, of_wall).map(bulk::joined)
}

/// Groups the spots into walls. Spots on opposite faces meet in the wall's middle.
fn join(spots: &[Spot], mesh: &Mesh, world: &World, progress: &Progress) -> Result<Vec<Vec<Spot>>, Cancelled> {
    let link = 1.25 * world.agent.radius;
    let middles: Vec<DVec3> = spots.iter().map(Spot::middle).collect();
    let index = BoxTree::new(middles.iter().map(|&middle| Aabb::around([middle])));
    let are_alike = |a: &Spot, b: &Spot| {
        a.thickness.max(b.thickness) <= SAME_THICKNESS * a.thickness.min(b.thickness)
            || mesh.part_of(a.triangle) == mesh.part_of(b.triangle)
    };
    let mut sets = DisjointSets::new(spots.len());
    progress.begin("Joining walls", spots.len())?;
    for (this, spot) in spots.iter().enumerate() {
        progress.advance(1)?;
        if this > 0 && spots[this - 1].triangle == spot.triangle {
            sets.join(this as u32 - 1, this as u32);
        }
        let around = Aabb::around([middles[this]]).grown(link);
        index.for_each(
            |bounds| bounds.overlaps(&around),
            |other| {
                if other < this && middles[this].distance(middles[other]) <= link && are_alike(spot, &spots[other]) {
                    sets.join(this as u32, other as u32);
                }
            },
        );
    }
    Ok(sets.into_groups().into_iter().map(|wall| wall.into_iter().map(|spot| spots[spot as usize]).collect()).collect())
}

/// The thinnest spot that the agent can go through, as near the wall's centre as may be, and where it starts.
fn thinnest_passage(prober: &Prober, wall: &[Spot]) -> Option<(Spot, DVec3)> {
    let center = Aabb::around(wall.iter().map(Spot::middle)).center();
    // In coarse steps, so that rounding does not choose among spots that are as good.
    let step = prober.solids.world.agent.radius / 57.0;
    let rank = |spot: &Spot| [spot.thickness, spot.middle().distance(center)].mapped(|length| (length / step) as u64);
    let mut spots = wall.to_vec();
    spots.order_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| order(a.point, b.point)));
    // A door that the agent only just fits may be passable only between two columns of the lattice.
    let aside = |spot: &Spot, radii: f64| {
        let World { up, agent, .. } = prober.solids.world;
        Spot { point: spot.point + spot.outward.cross(up.vector()) * radii * agent.radius, ..*spot }
    };
    let shifted = spots.iter().take(64).flat_map(|spot| [-1.0, 1.0].mapped(|side| aside(spot, side / 6.0)));
    spots.iter().copied().chain(shifted).find_map(|spot| Some((spot, prober.start(&spot)?)))
}

fn describe(prober: &Prober, wall: &[Spot], (spot, touching): (Spot, DVec3), speed: f64, tick_rate: f64) -> Defect {
    let (mesh, world) = (prober.solids.collider.mesh(), prober.solids.world);
    let safe_speed = (world.agent.radius + spot.thickness / 2.0) * tick_rate;
    let spare = (speed - safe_speed) / tick_rate;
    let before = touching + spot.outward * (spare / 2.0).min(world.agent.radius / 100.0);
    let mut triangles: Vec<u32> = wall.iter().map(|spot| spot.triangle).collect();
    triangles.dedup();

    let name = text::printable(&mesh.parts()[mesh.part_of(spot.triangle)].name);
    let length = |length: f64| world.units.describe(length);
    let thickness = if spot.thickness > 0.0 {
        format!("is {} thick", length(spot.thickness))
    } else {
        "has no thickness".to_owned()
    };
    let message = format!(
        "{name} {thickness}, so at {} ticks a second a player faster than {}/s comes out on the far side; \
         make it more than {} thick for {}/s, or sweep the move",
        text::number(tick_rate),
        length(safe_speed),
        length(spot.thickness + 2.0 * spare),
        length(speed),
    );
    Defect {
        position: spot.point,
        size: safe_speed,
        parts: part_names(mesh, spot.triangle, &triangles),
        line: mesh.source_line(spot.triangle),
        message,
        faces: triangles.iter().take(MOST_FACES).map(|&triangle| mesh.triangle(triangle)).collect(),
        triangles,
        facing: spot.outward,
        path: vec![before, before - spot.outward * speed / tick_rate],
        prop: prop_of(mesh, spot.triangle),
        ..Defect::new(Rule::Tunnel, Severity::Warning)
    }
}
