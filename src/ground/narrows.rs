//! Measuring across an opening.

use glam::{DVec2, DVec3};

use super::slice::{Slice, nearest_on, slab};
use crate::World;
use crate::arrays::Mapped;
use crate::query::Collider;
use crate::sorting::Order;

/// The cosine of the angle within which one side of an opening counts as opposite the other.
const OPPOSITE: f64 = 0.85;

/// Two points of the mesh that face each other across an opening, level with the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Narrows {
    pub sides: [DVec3; 2],
    pub triangles: [u32; 2],
}

impl Narrows {
    pub fn width(&self) -> f64 {
        self.sides[0].distance(self.sides[1])
    }

    pub fn middle(&self) -> DVec3 {
        self.sides[0].midpoint(self.sides[1])
    }

    pub fn is_crossed_by(&self, [from, to]: [DVec3; 2], world: &World) -> bool {
        let [a, b, p, q] = [self.sides[0], self.sides[1], from, to].mapped(|point| world.up.ground(point - from));
        let parts = |a: DVec2, b: DVec2, p: DVec2, q: DVec2| (b - a).perp_dot(p - a) * (b - a).perp_dot(q - a) <= 0.0;
        parts(a, b, p, q) && parts(p, q, a, b) && world.up.height(from - self.middle()).abs() < world.agent.height
    }
}

/// The nearest geometry between two heights over a point, and the nearest that faces it across the point.
pub(crate) fn narrows(
    collider: &Collider,
    world: &World,
    at: DVec3,
    range: f64,
    heights: [f64; 2],
    counts: impl Fn(u32) -> bool,
) -> Option<Narrows> {
    let mut sides: Vec<(DVec2, [DVec2; 2], u32)> = Vec::new();
    collider.for_each_overlapping(&slab(world.up, at, range, heights), |triangle| {
        if counts(triangle)
            && let Some(slice) = Slice::new(collider.mesh().triangle(triangle), world.up, at, heights)
        {
            let (point, edge) = slice.nearest();
            sides.push((point.truncate(), edge, triangle));
        }
    });
    // A square hole is all ties, and neither rounding nor the order of the faces may break them: the id would change.
    sides.order_by_cached_key(|&(point, [a, b], triangle)| {
        let measures = [point.length(), point.x, point.y, -a.distance(b), (a + b).x, (a + b).y];
        (measures.mapped(|length| (length / world.agent.radius * 1e4 + 0.371).floor() as i64), triangle)
    });
    let &(near, near_edge, near_triangle) = sides.first()?;
    let across = -near.try_normalize()?;
    let &(far, far_edge, far_triangle) = sides.iter().find(|side| side.0.dot(across) > OPPOSITE * side.0.length())?;

    // Sliding each end to the point nearest the other squares the line up with the sides.
    let nearest_to = |point: DVec2, edge: [DVec2; 2]| point + nearest_on(edge.mapped(|end| end - point));
    let near = nearest_to(far, near_edge);
    let far = nearest_to(near, far_edge);
    // In the corner of a room, or along one tessellated wall, the mesh cuts into the circle on the two points.
    let (middle, radius) = (near.midpoint(far), near.distance(far) / 2.0);
    let is_open = sides.iter().all(|&(_, edge, _)| nearest_to(middle, edge).distance(middle) >= 0.8 * radius);
    let sides = [near, far].mapped(|side| at + world.up.compose(side, 0.0));
    is_open.then_some(Narrows { sides, triangles: [near_triangle, far_triangle] })
}
