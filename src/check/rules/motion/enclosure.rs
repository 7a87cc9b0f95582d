//! Whether a body's centre is inside an obstacle.
//!
//! This asks what an engine would, of one shape at a time. A convex shape is solid. A mesh is a shell, and counts as
//! solid only where it closes in so tightly that it cannot be meant as a room.

use glam::DVec3;

use super::stage::{Obstacle, Stage};
use crate::arrays::Mapped;
use crate::query::RayHit;
use crate::sorting::Order;

/// Near the axes, but off the edges and diagonals that levels are built along.
const WAYS: [DVec3; 3] =
    [DVec3::new(0.013, 1.0, 0.007), DVec3::new(1.0, -0.011, 0.017), DVec3::new(-0.019, 0.005, 1.0)];
/// A closed mesh is a room when it is this many agent heights across in every direction,
const CLOSED_ROOM: f64 = 4.0;
/// and one that lacks a side, as a prop with no bottom does, when it is this many of the body's widths across.
const OPEN_ROOM: f64 = 2.0;

/// The obstacle that a point is in, and a triangle of the piece that holds it.
pub(super) fn holder<'a, 'o>(
    stage: &Stage,
    obstacles: &'o [Obstacle<'a>],
    point: DVec3,
    width: f64,
) -> Option<(&'o Obstacle<'a>, u32)> {
    obstacles
        .iter()
        .find_map(|obstacle| Some((obstacle, holding_piece(stage, obstacle, obstacle.pose.local(point), width)?)))
}

/// `point` is in the obstacle's space.
pub(super) fn holding_piece(stage: &Stage, obstacle: &Obstacle, point: DVec3, width: f64) -> Option<u32> {
    let mesh = obstacle.collider.mesh();
    if !mesh.bounds().contains(point) {
        return None;
    }
    let up = stage.world.up.vector();
    let first_way = if up == DVec3::Y { WAYS[0] } else { WAYS[2] };
    let mut hits: Vec<RayHit> = Vec::new();
    // No room is so wide, and a ray out to an endless plane's rim would lose the order of what is near.
    let length = (2.0 * mesh.bounds().size().dot(up)).min(stage.metres(1e4));
    obstacle.collider.for_each_ray_hit(point, point + first_way * length, |hit| {
        hits.extend(Some(hit).filter(|hit| obstacle.admits(hit.triangle)));
    });
    hits.order_by(|a, b| obstacle.piece(a.triangle).cmp(&obstacle.piece(b.triangle)).then(a.t.total_cmp(&b.t)));
    hits.dedup_by_key(|hit| obstacle.piece(hit.triangle));
    let holds =
        |&triangle: &u32| obstacle.surface(triangle).is_convex || closes_in(stage, obstacle, triangle, point, width);
    hits.iter().filter(|hit| hit.back_face).map(|hit| hit.triangle).find(holds)
}

fn closes_in(stage: &Stage, obstacle: &Obstacle, triangle: u32, point: DVec3, width: f64) -> bool {
    let piece = obstacle.piece(triangle);
    let length = obstacle.collider.mesh().parts()[piece].bounds.diagonal();
    let distance_to_back = |way: DVec3| {
        let hit = obstacle.collider.ray_where(point, point + way * length, |other| obstacle.piece(other) == piece);
        hit.filter(|hit| hit.back_face).map(|hit| hit.t * length)
    };
    let distances = WAYS.mapped(|way| [way, -way].mapped(distance_to_back));
    let narrowest = distances.iter().filter_map(|&[one, other]| Some(one? + other?)).fold(f64::INFINITY, f64::min);
    match distances.as_flattened().iter().flatten().count() {
        6 => narrowest < CLOSED_ROOM * stage.world.agent.height,
        5 => narrowest < OPEN_ROOM * width,
        _ => false,
    }
}
