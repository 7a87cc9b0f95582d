//! Seeded queries against the oracle: on single awkward triangles, and on soups of them.

use colliscope::geometry::Triangle;
use colliscope::glam::DVec3;
use colliscope::query::{Collider, Shape};
use colliscope::{NormalSource, Up};
use fastrand::Rng;

use crate::oracle;
use crate::scenes::{CORNER_ORDERS, PLACES, awkward_triangle, collider, soup, stored};
use crate::support::{between, direction, point};

const CLOSE: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
struct Probe {
    from: DVec3,
    to: DVec3,
    radius: f64,
    /// Half the length of a capsule's core, along the up axis.
    half: f64,
    up: Up,
}

impl Probe {
    fn random(rng: &mut Rng, reach: f64, capsule: bool) -> Self {
        let (from, through) = (point(rng, reach), point(rng, reach / 3.0));
        let to = match rng.u32(..5) {
            0 => from + (through - from) * 1000.0,
            1 => from.with_x(-from.x),
            2 => from.with_y(-from.y),
            _ => from.lerp(through, between(rng, 0.5, 2.0)),
        };
        let half = if capsule { between(rng, 0.01, 1.0) } else { 0.0 };
        Self { from, to, radius: between(rng, 0.05, 1.2), half, up: if rng.bool() { Up::Y } else { Up::Z } }
    }

    fn shape(&self) -> Shape {
        Shape::capsule(self.radius, 2.0 * (self.radius + self.half), self.up).unwrap()
    }

    fn core_distance(&self, t: f64, triangle: &Triangle) -> f64 {
        let center = self.from.lerp(self.to, t);
        let at = |share: f64| oracle::distance(center + self.up.vector() * self.half * (2.0 * share - 1.0), triangle);
        if self.half == 0.0 { at(0.5) } else { at(oracle::lowest(at)) }
    }

    fn first_touch(&self, radius: f64, triangles: &[Triangle]) -> Option<f64> {
        let touch = |triangle| oracle::first_zero(|t| self.core_distance(t, triangle) - radius);
        triangles.iter().filter_map(touch).reduce(f64::min)
    }
}

/// A collider, and its triangles about the place that it stands at.
struct Scene {
    collider: Collider,
    triangles: Vec<Triangle>,
    place: DVec3,
}

impl Scene {
    fn new(triangles: &[Triangle], place: DVec3) -> Self {
        let collider = collider(triangles, place);
        Self { triangles: stored(collider.mesh(), place), collider, place }
    }

    fn check_closest(&self, at: DVec3) {
        let closest = self.collider.closest(at + self.place);
        let expected = self.triangles.iter().map(|t| oracle::distance(at, t)).fold(f64::INFINITY, f64::min);
        assert!((closest.distance - expected).abs() < CLOSE, "{closest:?} against {expected}");
        assert!((at.distance(closest.point - self.place) - expected).abs() < CLOSE);
        self.check_on(closest.triangle, closest.point);
    }

    fn check_on(&self, triangle: u32, point: DVec3) {
        assert!(oracle::distance(point - self.place, &self.triangles[triangle as usize]) < CLOSE);
    }

    fn check_contact(&self, probe: Probe) {
        let contact = self.collider.contact(probe.from + self.place, probe.shape());
        let distances: Vec<f64> = self.triangles.iter().map(|triangle| probe.core_distance(0.0, triangle)).collect();
        let expected: Vec<u32> = (0..).zip(&distances).filter(|(_, d)| **d <= probe.radius).map(|(i, _)| i).collect();
        assert_eq!(contact.triangles, expected, "{probe:?}");
        assert_eq!(contact.normal.is_some(), !expected.is_empty());

        let points = self.collider.contact_points(probe.from + self.place, probe.shape());
        assert_eq!(points.iter().map(|point| point.triangle).collect::<Vec<_>>(), expected);
        assert_eq!(points.iter().map(|point| point.depth).fold(0.0, f64::max), contact.depth);
        for point in points {
            self.check_on(point.triangle, point.point);
            let distance = distances[point.triangle as usize];
            let pushed = Probe { from: probe.from + point.normal * point.depth, ..probe };
            let freed = pushed.core_distance(0.0, &self.triangles[point.triangle as usize]);
            if distance > CLOSE {
                assert!((point.depth - (probe.radius - distance)).abs() < CLOSE, "{point:?} {probe:?}");
                assert!((freed - probe.radius).abs() < CLOSE, "{point:?} {probe:?}");
            } else {
                assert!(freed > probe.radius - CLOSE, "a pierced capsule is not freed: {point:?} {probe:?}");
            }
        }
    }

    /// Says whether it hit after moving.
    fn check_sweep(&self, probe: Probe) -> bool {
        let hit = self.collider.sweep(probe.from + self.place, probe.to + self.place, probe.shape());
        let expected = probe.first_touch(probe.radius, &self.triangles);
        let (Some(hit), Some(t)) = (hit, expected) else {
            assert_eq!(hit.map(|hit| hit.t), expected, "{probe:?}");
            return false;
        };
        assert!((hit.t - t).abs() * probe.from.distance(probe.to) < 1e-5, "{hit:?} against {t}: {probe:?}");
        assert_eq!(hit.started_inside, t == 0.0);
        assert!(hit.normal.is_normalized());
        self.check_on(hit.triangle, hit.point);
        if t > 0.0 {
            let off_center = hit.point - self.place + hit.normal * probe.radius - probe.from.lerp(probe.to, t);
            assert!(off_center.reject_from(probe.up.vector()).length() < 1e-4, "{hit:?} {probe:?}");
            assert!(off_center.length() < probe.half + 1e-4 && hit.depth == 0.0);
        }
        t > 0.0
    }

    fn check_ray(&self, probe: Probe) -> bool {
        let Probe { from, to, .. } = probe;
        let crossing = |triangle: &Triangle| {
            let [start, end] = [from, to].map(|end| triangle.normal().dot(end - triangle.0[0]));
            let t = start / (start - end);
            (start * end < 0.0 && oracle::distance(from.lerp(to, t), triangle) < 1e-9).then_some(t)
        };
        let expected = self.triangles.iter().filter_map(crossing).reduce(f64::min);
        let hit = self.collider.ray(from + self.place, to + self.place);
        assert_eq!(hit.is_some(), expected.is_some(), "{probe:?}");
        let (Some(hit), Some(t)) = (hit, expected) else { return false };
        assert!((hit.t - t).abs() * from.distance(to) < 1e-5, "{hit:?} against {t}");
        let front = self.triangles[hit.triangle as usize].normal();
        assert_eq!(hit.back_face, front.dot(to - from) > 0.0);
        assert!(hit.normal.abs_diff_eq(if hit.back_face { -front } else { front }, 1e-4));
        self.check_on(hit.triangle, hit.point);
        true
    }
}

#[test]
fn one_triangle_in_all_six_corner_orders_near_and_far() {
    let mut rng = Rng::with_seed(1);
    let (mut sweeps, mut rays) = (0, 0);
    for round in 0..600 {
        let corners = awkward_triangle(&mut rng, DVec3::ZERO).0;
        let probe = Probe::random(&mut rng, 3.0, round % 3 == 0);
        for (order, place) in CORNER_ORDERS.iter().flat_map(|order| PLACES.map(|place| (order, place))) {
            let scene = Scene::new(&[Triangle(order.map(|i| corners[i]))], place);
            scene.check_closest(probe.from);
            scene.check_contact(probe);
            sweeps += usize::from(scene.check_sweep(probe));
            rays += usize::from(scene.check_ray(probe));
        }
    }
    assert!(sweeps > 2000 && rays > 400, "too few hits to prove much: {sweeps} sweeps, {rays} rays");
}

#[test]
fn a_soup_of_triangles_near_and_far() {
    let mut rng = Rng::with_seed(2);
    let mut sweeps = 0;
    for place in PLACES {
        let scene = Scene::new(&soup(&mut rng, 300), place);
        for round in 0..200 {
            let probe = Probe::random(&mut rng, 10.0, round % 25 == 0);
            scene.check_closest(probe.from);
            scene.check_closest(direction(&mut rng) * 1e4);
            scene.check_contact(probe);
            scene.check_contact(Probe::random(&mut rng, 6.0, round % 4 == 0));
            scene.check_ray(probe);
            sweeps += usize::from(scene.check_sweep(probe));
        }
    }
    assert!(sweeps > 150, "only {sweeps} sweeps hit");
}

#[test]
fn front_faces_answer_as_a_mesh_of_the_facing_triangles_would() {
    let mut rng = Rng::with_seed(3);
    let whole = Scene::new(&soup(&mut rng, 200), DVec3::ZERO);
    let front = whole.collider.front_faces(NormalSource::Winding);
    for round in 0..100 {
        let probe @ Probe { from, to, .. } = Probe::random(&mut rng, 7.0, round % 2 == 0);
        let is_facing = |triangle: &Triangle| (from - triangle.centroid()).dot(triangle.normal()) >= 0.0;
        let facing = collider(&whole.triangles.iter().copied().filter(is_facing).collect::<Vec<_>>(), DVec3::ZERO);
        let shape = probe.shape();
        assert_eq!(front.closest(from).unwrap().point, facing.closest(from).point);
        assert_eq!(front.contact(from, shape).triangles.len(), facing.contact(from, shape).triangles.len());
        assert_eq!(front.ray(from, to).map(|hit| hit.t), facing.ray(from, to).map(|hit| hit.t));
        assert_eq!(front.sweep(from, to, shape).map(|hit| hit.t), facing.sweep(from, to, shape).map(|hit| hit.t));
        assert_eq!(front.slide(from, to, shape).path, facing.slide(from, to, shape).path);
    }
}
