//! Whether a point is inside a solid.
//!
//! Levels are open pieces that overlap and lack their bottoms, so neither the parity of one ray nor the nearest
//! face tells inside from outside. Here a ray counts the faces that it enters and leaves, and it started inside if
//! it ever leaves more than it has entered. Several rays then vote.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

use super::{Collider, RayHit};
use crate::World;
use crate::arrays::Mapped;
use crate::geometry::{Aabb, Triangle};
use crate::mesh::bulk;
use crate::sorting::Order;

/// The first of the rays round an axis, in radians. The odd angle keeps them off the edges and diagonals that a
/// level is built along, where one crossing would count twice.
const SKEW: f64 = 0.297;
/// How many rays go round an axis.
const ROUND: u32 = 8;
/// How far the rays round an axis lean toward it, to stay off the plane that they start beside.
const LEAN: f64 = 0.002;
/// The longest ray in metres. Out to a stray vertex, the hits nearby would lose their order.
const LONGEST: f64 = 100_000.0;

/// How many triangles stand for the level in the search for an enclosure.
const SAMPLES: usize = 128;
/// An enclosure holds this share of the rest of the level,
const HELD: f64 = 0.75;
/// is this many agent heights across, or `VAST` where the ground goes on outside it,
const WIDE: f64 = 4.0;
const VAST: f64 = 16.0;
/// and has no more triangles than a fine sky dome.
const MOST_ENCLOSING: usize = 8192;

/// The solids that a mesh's faces bound.
///
/// An enclosure, such as a bounding box or a sky dome round the level, is no solid even though it faces outward.
#[derive(Clone)]
pub(crate) struct Solids<'a> {
    pub collider: &'a Collider,
    pub world: &'a World,
    /// Faces that are nearer than this are taken to touch.
    pub slack: f64,
    /// The triangles that bound nothing.
    ignored: FxHashSet<u32>,
    /// The level direction that rays round an upright axis start from.
    heading: DVec2,
}

impl<'a> Solids<'a> {
    /// It casts about a hundred rays, so keep it for many questions.
    pub fn new(collider: &'a Collider, world: &'a World, slack: f64) -> Self {
        let mut solids = Self::of_one_part(collider, world, slack);
        while let Some(enclosure) = solids.enclosure() {
            solids.ignored.extend(enclosure);
        }
        solids
    }

    /// For a mesh that is no level, in which every surface bounds a solid.
    pub fn of_one_part(collider: &'a Collider, world: &'a World, slack: f64) -> Self {
        Self { collider, world, slack, ignored: FxHashSet::default(), heading: DVec2::X }
    }

    /// Leaves out more triangles, such as copies, which would count twice.
    pub fn without(mut self, triangles: impl IntoIterator<Item = u32>) -> Self {
        self.ignored.extend(triangles);
        self
    }

    /// Turns the rays with the level, so that where they slip out of an open solid does not depend on how it is
    /// turned. It reads every triangle.
    pub fn turned_with_level(self) -> Self {
        let (mesh, up) = (self.collider.mesh(), self.world.up);
        // At four times their angle, the edges of a level that is built square all point one way.
        let fourfold = |[from, to]: [DVec3; 2]| {
            let (way, length) = up.ground(to - from).normalize_and_length();
            let twofold = way.rotate(way);
            twofold.rotate(twofold) * length.min(self.world.agent.height)
        };
        // The chunks are fixed, so that the sum is rounded alike on any number of threads.
        const CHUNK: usize = 1 << 14;
        let of_chunk = |nth: usize| {
            let triangles = (nth * CHUNK..mesh.triangle_count()).take(CHUNK);
            triangles.flat_map(|triangle| mesh.local_triangle(triangle as u32).edges()).map(fourfold).sum()
        };
        let sums: Vec<DVec2> = bulk::map(0..mesh.triangle_count().div_ceil(CHUNK), of_chunk);
        Self { heading: DVec2::from_angle(sums.iter().sum::<DVec2>().to_angle() / 4.0), ..self }
    }

    /// Whether a point is inside a solid or under the ground. The solid may be open at two ends, as a tree trunk is.
    pub fn contains(&self, point: DVec3) -> bool {
        let up = self.world.up.vector();
        let is_covered = self.is_left_toward(point, self.along(up));
        let below = self.crossings_toward(point, self.along(-up));
        if is_covered && depths(&below).all(|depth| depth <= 0) {
            return true;
        }
        // One ray for each of the four sides.
        let open_ends = usize::from(!is_covered) + usize::from(!starts_inside(&below));
        let mut escapes = self.round(up).step_by(2).filter(|&way| !self.is_left_toward(point, way));
        escapes.nth(2 - open_ends).is_none()
    }

    /// Whether the level ways out from a point leave a solid. Up and down say less: props lack their undersides,
    /// pillars end in the ceiling, and floors are wound either way.
    pub fn walls_in(&self, point: DVec3) -> bool {
        self.is_ringed(point, self.world.up.vector())
    }

    /// Whether a point beside a surface is inside a solid, judged without looking through that surface. `side` is the
    /// unit vector from the surface to the point. The rays round it tell a solid from a mere roof.
    pub fn buries(&self, point: DVec3, side: DVec3) -> bool {
        let ahead = self.crossings_toward(point, self.along(side));
        starts_inside(&ahead) && self.is_ringed(point, side) || !ahead.is_empty() && self.is_mostly_shut_in(point, side)
    }

    /// Inside a bar with open ends, or a tangle of pieces, some rays find a way out or a front. Most still do not.
    fn is_mostly_shut_in(&self, point: DVec3, axis: DVec3) -> bool {
        const RAYS: u32 = 16;
        const MOST_ESCAPES: usize = 3;
        const GOLDEN_ANGLE: f64 = 2.399_963;
        let (u, v) = self.across(axis);
        let way = |nth: u32| {
            let (at, rise) = (
                DVec2::from_angle(SKEW + GOLDEN_ANGLE * f64::from(nth)),
                f64::from(2 * nth + 1) / f64::from(RAYS) - 1.0,
            );
            (u * at.x + v * at.y) * (1.0 - rise * rise).sqrt() + axis * rise
        };
        (0..RAYS).map(way).filter(|&way| !self.is_left_toward(point, way)).nth(MOST_ESCAPES).is_none()
    }

    /// Whether four rays at right angles round an axis each leave a solid. The backs of a level's rooms have gaps
    /// between them, so there are two sets of rays, of which either will do.
    fn is_ringed(&self, point: DVec3, axis: DVec3) -> bool {
        [0, 1].into_iter().any(|set| self.round(axis).skip(set).step_by(2).all(|way| self.is_left_toward(point, way)))
    }

    /// Whether one ray leaves a solid that it never entered.
    fn is_left_toward(&self, point: DVec3, direction: DVec3) -> bool {
        starts_inside(&self.crossings_toward(point, direction))
    }

    /// The faces on a segment, in order. Of faces back to back, the one that is entered comes first. So a two-sided
    /// sheet is never left, and where solids touch, the next is entered before the last is left.
    pub fn crossings(&self, from: DVec3, to: DVec3) -> Vec<RayHit> {
        let mut hits = Vec::new();
        self.collider.for_each_ray_hit(from, to, |hit| {
            hits.extend((!self.ignored.contains(&hit.triangle)).then_some(hit));
        });
        let delay = self.slack / from.distance(to);
        let place = |hit: &RayHit| if hit.back_face { hit.t + delay } else { hit.t };
        // Faces in one place go by their corners, so that the order of the file does not matter.
        let corners = |hit: &RayHit| self.collider.mesh().triangle(hit.triangle).centroid().to_array();
        hits.order_by(|a, b| {
            (place(a).total_cmp(&place(b)))
                .then_with(|| corners(a).mapped(f64::to_bits).cmp(&corners(b).mapped(f64::to_bits)))
        });
        hits
    }

    /// The faces from a point onward along a unit vector, out of the level.
    pub fn crossings_toward(&self, from: DVec3, direction: DVec3) -> Vec<RayHit> {
        self.crossings(from, from + direction * self.way_out(from))
    }

    /// Whether there is nothing at all from a point onward along a unit vector.
    pub fn is_open_toward(&self, from: DVec3, direction: DVec3) -> bool {
        self.first_toward(from, direction).is_none()
    }

    /// The first face from a point onward along a unit vector.
    pub fn first_toward(&self, from: DVec3, direction: DVec3) -> Option<RayHit> {
        let to = from + direction * self.way_out(from);
        self.collider.ray_where(from, to, |triangle| !self.ignored.contains(&triangle))
    }

    fn way_out(&self, from: DVec3) -> f64 {
        (1.01 * self.collider.mesh().bounds().including(from).diagonal()).min(self.world.units.metres(LONGEST))
    }

    /// Two unit vectors across an axis.
    fn across(&self, axis: DVec3) -> (DVec3, DVec3) {
        let level = self.world.up.vector().cross(axis);
        let is_upright = level.length() < 0.05;
        let u = if is_upright { self.world.up.compose(self.heading, 0.0).reject_from(axis) } else { level }.normalize();
        (u, axis.cross(u))
    }

    /// An axis, a little askew.
    fn along(&self, axis: DVec3) -> DVec3 {
        let (u, v) = self.across(axis);
        (axis + u * 0.0113 + v * 0.0071).normalize()
    }

    fn round(&self, axis: DVec3) -> impl Iterator<Item = DVec3> {
        let (u, v) = self.across(axis);
        let angles = (0..ROUND).map(|turn| SKEW + f64::from(turn) * std::f64::consts::TAU / f64::from(ROUND));
        angles.map(DVec2::from_angle).map(move |at| (u * at.x + v * at.y + axis * LEAN).normalize())
    }

    /// The outermost surface that has most of the level in it, with room to stand under its back.
    fn enclosure(&self) -> Option<FxHashSet<u32>> {
        let (mesh, up, agent) = (self.collider.mesh(), self.world.up, self.world.agent);
        let count = mesh.triangle_count();
        let samples = (0..count as u32).step_by(count.div_ceil(SAMPLES).max(1));
        let samples: Vec<u32> = samples.filter(|triangle| !self.ignored.contains(triangle)).collect();

        let floors = samples.iter().map(|&triangle| mesh.triangle(triangle));
        let floors = floors.filter(|floor| self.world.is_walkable(floor.normal()));
        let (mut lids, mut under_sky) = (Vec::new(), Vec::new());
        for feet in floors.map(|floor| floor.centroid() + up.vector() * 2.0 * self.slack) {
            let above = self.crossings_toward(feet, self.along(up.vector()));
            match above.last() {
                Some(lid) if starts_inside(&above) && lid.point.distance(feet) >= agent.height => {
                    lids.push(lid.triangle);
                }
                Some(_) => {}
                None => under_sky.push(feet),
            }
        }
        // The lid itself is under the sky, but above all that it covers. Most levels are done with here.
        let covered = Aabb::around(lids.iter().flat_map(|&lid| mesh.triangle(lid).0));
        if 2 * lids.len() <= under_sky.iter().filter(|&&feet| up.height(feet) < up.height(covered.min)).count() {
            return None;
        }
        lids.order_by(|&a, &b| {
            up.height(mesh.triangle(b).centroid()).total_cmp(&up.height(mesh.triangle(a).centroid()))
        });
        let piece = self.piece(*lids.first()?, MOST_ENCLOSING)?;
        let bounds = Aabb::around(piece.iter().flat_map(|&triangle| mesh.triangle(triangle).0)).grown(self.slack);
        let others: Vec<Triangle> =
            samples.iter().filter(|it| !piece.contains(it)).map(|&it| mesh.triangle(it)).collect();
        let is_within = |other: &Triangle| {
            let start = other.centroid() + up.vector() * 2.0 * self.slack;
            let above = self.crossings_toward(start, self.along(up.vector()));
            let first = above.iter().find(|hit| piece.contains(&hit.triangle));
            bounds.contains(other.centroid()) && first.is_some_and(|hit| hit.back_face)
        };
        let held: Vec<Triangle> = others.iter().copied().filter(is_within).collect();
        let fitting = held.iter().filter(|it| it.0.iter().all(|&corner| bounds.grown(agent.height).contains(corner)));
        let is_all_held =
            fitting.map(Triangle::area).sum::<f64>() >= HELD * others.iter().map(Triangle::area).sum::<f64>();
        let is_wide =
            up.ground(bounds.size()).abs().min_element() >= if is_all_held { WIDE } else { VAST } * agent.height;
        (is_wide && !held.is_empty() && held.len() as f64 >= HELD * others.len() as f64).then_some(piece)
    }

    /// The triangles of one part that are joined to this one by corners, unless there are more than `most`.
    pub fn piece(&self, start: u32, most: usize) -> Option<FxHashSet<u32>> {
        let mesh = self.collider.mesh();
        let (mut piece, mut waiting) = (FxHashSet::from_iter([start]), vec![start]);
        while let Some(triangle) = waiting.pop() {
            for corner in mesh.triangle(triangle).0 {
                self.collider.for_each_overlapping(&Aabb::around([corner]).grown(self.slack), |other| {
                    let is_joined = || mesh.triangle(other).0.iter().any(|own| own.distance(corner) <= self.slack);
                    if !piece.contains(&other) && is_joined() && mesh.part_of(other) == mesh.part_of(start) {
                        piece.insert(other);
                        waiting.push(other);
                    }
                });
            }
            if piece.len() > most {
                return None;
            }
        }
        Some(piece)
    }
}

/// After each crossing, how many more solids have been entered than left.
pub(crate) fn depths(crossings: &[RayHit]) -> impl Iterator<Item = i32> {
    crossings.iter().scan(0, |depth, hit| {
        *depth += if hit.back_face { -1 } else { 1 };
        Some(*depth)
    })
}

/// Whether a ray at some point has left more solids than it has entered.
pub(crate) fn starts_inside(crossings: &[RayHit]) -> bool {
    depths(crossings).any(|depth| depth < 0)
}

#[cfg(test)]
mod tests {
    use glam::{DQuat, dvec3};

    use super::*;
    use crate::Mesh;
    use crate::geometry::OrientedBox;

    fn faces(shape: impl Into<OrientedBox>) -> Vec<Triangle> {
        let corners = shape.into().corners();
        let quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        quads
            .into_iter()
            .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
            .map(|t| Triangle(t.map(|i| corners[i])))
            .collect()
    }

    #[test]
    fn overlapping_boxes_agree_with_their_own_equations_inside_any_number_of_enclosures() {
        let (mut rng, world) = (fastrand::Rng::with_seed(1), World::default());
        let mut point = |reach: f64| dvec3(rng.f64() - 0.5, rng.f64() - 0.5, rng.f64() - 0.5) * 2.0 * reach;
        for round in 0..30 {
            let mut random_box = || {
                let turn = DQuat::from_scaled_axis(point(3.0));
                OrientedBox { center: point(2.0), half_axes: DVec3::AXES.map(|axis| turn * axis * 1.2) }
            };
            let boxes = [(); 5].map(|()| random_box());
            let enclosures = (0..round % 3).map(|nth| Aabb::around([DVec3::ZERO]).grown(20.0 + 9.0 * f64::from(nth)));
            let level: Vec<Triangle> = boxes.into_iter().flat_map(faces).chain(enclosures.flat_map(faces)).collect();
            let collider = Collider::new(Mesh::from_parts([("Level", level)]).unwrap());
            let solids = Solids::new(&collider, &world, 1e-6);
            for at in (0..200).map(|_| point(3.0)) {
                let holds = |it: &OrientedBox| it.half_axes.iter().all(|a| (at - it.center).dot(*a).abs() < a.dot(*a));
                let answers = [solids.contains(at), solids.walls_in(at), solids.buries(at, DVec3::X)];
                assert_eq!(answers, [boxes.iter().any(holds); 3], "round {round}, at {at}");
            }
        }
    }

    #[test]
    fn the_outer_skin_of_a_hollow_building_is_no_enclosure() {
        let [outer, inner] = [10.0, 9.0].map(|half| faces(Aabb::around([DVec3::ZERO]).grown(half)));
        let inner = inner.into_iter().map(|Triangle([a, b, c])| Triangle([a, c, b])).collect();
        let (collider, world) =
            (Collider::new(Mesh::from_parts([("Outer", outer), ("Inner", inner)]).unwrap()), World::default());
        let solids = Solids::new(&collider, &world, 1e-6);
        assert!(solids.contains(DVec3::X * 9.5) && !solids.contains(DVec3::X));
    }
}
