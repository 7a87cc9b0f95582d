//! The search for a small oriented box round a set of points.
//!
//! Once one axis is chosen, the other two follow exactly: they are those of the least rectangle round
//! the points' shadow. So the search is over one direction only. Principal axes are no shortcut,
//! because they follow where the vertices are dense and not the shape.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec2, DVec3};

use super::{Aabb, OrientedBox};
use crate::arrays::{self, Mapped};
use crate::sorting::Order;

/// How many evenly spread directions pick the first outer points and start the search.
const DIRECTIONS: usize = 32;
/// How many of the best starts are refined.
const FINALISTS: usize = 4;
/// How often points that stick out of the box may join the search.
const MAX_ROUNDS: usize = 8;
/// The smallest tilt tried, in radians. A finer one gains less than a thousandth of the volume.
const FINEST_TILT: f64 = 1e-3;
/// A gain below this share is rounding, and must not turn a box that is already square with the world.
const LEAST_GAIN: f64 = 1e-9;

/// The perpendicular unit axes, as columns, of a small box round finite points.
pub(crate) fn fit_axes(points: &[DVec3]) -> DMat3 {
    let bounds = Aabb::around(points.iter().copied());
    search(&points.iter().map(|point| *point - bounds.center()).collect::<Vec<_>>(), bounds.diagonal())
}

/// As [`fit_axes`] in a small part of the time, and often nearly as well. It starts from axes that suited a like shape.
pub(crate) fn guess_axes(points: &[DVec3], hint: DMat3) -> DMat3 {
    let size = Aabb::around(points.iter().copied()).diagonal();
    if points.is_empty() || !size.is_normal() {
        return hint;
    }
    let mut search = Search::new(size);
    let diagonals = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].mapped(|[x, y]| DVec3::new(x, y, 1.0));
    search.add_outermost(points, DVec3::AXES.into_iter().chain(diagonals).map(|direction| hint * direction));
    let mut best = search.fit_about(hint.z_axis);
    // The first four are the sides and the normal of the large triangle.
    for axis in [hint.x_axis, hint.y_axis].into_iter().chain(search.shape_directions().into_iter().take(4)) {
        best.keep_better(search.fit_about(axis));
    }
    let DMat3 { x_axis, y_axis, z_axis } = best.axes;
    search.add_outermost(points, [x_axis, y_axis, z_axis]);
    best = search.fit_about(z_axis);
    for axis in [x_axis, y_axis] {
        best.keep_better(search.fit_about(axis));
    }
    best.axes
}

/// The box that spans `extents` along the columns of `axes`.
pub(crate) fn box_along(axes: DMat3, extents: Aabb) -> OrientedBox {
    let half = extents.size() / 2.0;
    OrientedBox { center: axes * extents.center(), half_axes: arrays::from_fn(|k| axes.col(k) * half[k]) }
}

/// How far points reach along the columns of `axes`.
#[inline]
pub(crate) fn extents(points: &[DVec3], axes: DMat3) -> Aabb {
    let into_box = axes.transpose();
    Aabb::around(points.iter().map(|point| into_box * *point))
}

/// Searches among a few outer points, and adds those that the answer leaves outside until none is.
fn search(points: &[DVec3], size: f64) -> DMat3 {
    if points.is_empty() || !size.is_normal() {
        return DMat3::IDENTITY;
    }
    let mut search = Search::new(size);
    search.add_outermost(points, DVec3::AXES.into_iter().chain(spread_directions()));
    let mut best = Fit { axes: DMat3::IDENTITY, cost: search.cost(extents(points, DMat3::IDENTITY).size()) };
    for _ in 0..MAX_ROUNDS {
        let axes = search.best_fit(best.axes).axes;
        best.keep_better(Fit { axes, cost: search.cost(extents(points, axes).size()) });
        if !search.add_outermost(points, [axes.x_axis, axes.y_axis, axes.z_axis]) {
            break;
        }
    }
    best.axes
}

/// A Fibonacci spiral over half the sphere.
fn spread_directions() -> impl Iterator<Item = DVec3> {
    (0..DIRECTIONS).map(|index| {
        let height = (index as f64 + 0.5) / DIRECTIONS as f64;
        let ring = DVec2::from_angle(index as f64 * PI * (3.0 - 5_f64.sqrt())) * (1.0 - height * height).sqrt();
        ring.extend(height)
    })
}

/// The points with the lowest and the highest score.
fn extremes(points: &[DVec3], score: impl Fn(DVec3) -> f64) -> [DVec3; 2] {
    let (mut low, mut high) = ((f64::INFINITY, points[0]), (f64::NEG_INFINITY, points[0]));
    for &point in points {
        let value = score(point);
        if value < low.0 {
            low = (value, point);
        }
        if value > high.0 {
            high = (value, point);
        }
    }
    [low.1, high.1]
}

#[derive(Clone, Copy)]
struct Fit {
    axes: DMat3,
    cost: f64,
}

impl Fit {
    fn keep_better(&mut self, other: Self) -> bool {
        let better = other.cost < self.cost * (1.0 - LEAST_GAIN);
        if better {
            *self = other;
        }
        better
    }
}

struct Search {
    outer: Vec<DVec3>,
    thickness: f64,
    /// Scratch space for [`Self::fit_about`].
    shadow: Vec<DVec2>,
    hull: Vec<DVec2>,
}

impl Search {
    fn new(size: f64) -> Self {
        // With a little thickness, flat sets still prefer the least area, and straight ones the least length.
        Self { outer: Vec::new(), thickness: size * 1e-7, shadow: Vec::new(), hull: Vec::new() }
    }

    fn cost(&self, size: DVec3) -> f64 {
        (size + self.thickness).element_product()
    }

    /// Whether any point was new.
    fn add_outermost(&mut self, points: &[DVec3], directions: impl IntoIterator<Item = DVec3>) -> bool {
        let before = self.outer.len();
        for point in directions.into_iter().flat_map(|direction| extremes(points, |point| point.dot(direction))) {
            if !self.outer.contains(&point) {
                self.outer.push(point);
            }
        }
        self.outer.len() > before
    }

    fn best_fit(&mut self, so_far: DMat3) -> Fit {
        let starts = [so_far.x_axis, so_far.y_axis, so_far.z_axis].into_iter().chain(self.shape_directions());
        let mut fits: Vec<Fit> = starts.chain(spread_directions()).map(|axis| self.fit_about(axis)).collect();
        // The earlier of equal fits wins, so an axis of the world survives exactly where it serves.
        let mut best = fits[0];
        for fit in &fits {
            best.keep_better(*fit);
        }
        fits.order_by(|a, b| a.cost.total_cmp(&b.cost));
        fits.dedup_by(|later, earlier| later.cost <= earlier.cost * (1.0 + LEAST_GAIN));
        for fit in fits.into_iter().take(FINALISTS) {
            best.keep_better(self.refined(fit));
        }
        best
    }

    /// The edges and normals of a large triangle among the points and of the two tetrahedra on it
    /// (Larsson and Källberg's DiTO). They hit the true axes of anything built like a box.
    fn shape_directions(&self) -> Vec<DVec3> {
        let farthest_from = |from: DVec3| extremes(&self.outer, |point| point.distance_squared(from))[1];
        let a = farthest_from(self.outer[0]);
        let b = farthest_from(a);
        let c = extremes(&self.outer, |point| (point - a).cross(b - a).length_squared())[1];
        let normal = (b - a).cross(c - a);
        let mut directions = vec![b - a, c - b, a - c, normal];
        for apex in extremes(&self.outer, |point| point.dot(normal)) {
            for (p, q) in [(a, b), (b, c), (c, a)] {
                directions.extend([p - apex, (p - apex).cross(q - apex)]);
            }
        }
        directions.into_iter().filter_map(DVec3::try_normalize).collect()
    }

    /// Turns the box about each of its axes, and tilts it by ever smaller angles where that is stuck.
    fn refined(&mut self, mut fit: Fit) -> Fit {
        let mut tilt = 0.16;
        for _ in 0..40 {
            let before = fit.cost;
            let DMat3 { x_axis, y_axis, z_axis } = fit.axes;
            let lean = |side: u32| DVec2::from_angle(f64::from(side) * TAU / 5.0 + tilt * 100.0) * tilt;
            let tilted = (0..5).map(lean).map(|lean| z_axis + x_axis * lean.x + y_axis * lean.y);
            for axis in [x_axis, y_axis].into_iter().chain(tilted) {
                fit.keep_better(self.fit_about(axis.normalize()));
            }
            if fit.cost > before * (1.0 - 1e-4) {
                tilt /= 3.0;
            }
            if tilt < FINEST_TILT {
                break;
            }
        }
        fit
    }

    /// The best box with a given third axis. One side of the least rectangle lies along an edge of the hull.
    fn fit_about(&mut self, axis: DVec3) -> Fit {
        let (u, v) = axis.any_orthonormal_pair();
        let [bottom, top] = extremes(&self.outer, |point| point.dot(axis));
        let height = (top - bottom).dot(axis);
        self.shadow.clear();
        self.shadow.extend(self.outer.iter().map(|point| DVec2::new(point.dot(u), point.dot(v))));
        convex_hull(&mut self.shadow, &mut self.hull);

        let edges = self.hull.windows(2).filter_map(|edge| (edge[1] - edge[0]).try_normalize());
        let mut best = (DVec2::X, f64::INFINITY);
        for along in [DVec2::X].into_iter().chain(edges) {
            let turned = self.hull.iter().map(|point| DVec2::new(along.dot(*point), along.perp_dot(*point)));
            let (low, high) = turned.fold((DVec2::MAX, DVec2::MIN), |(low, high), p| (low.min(p), high.max(p)));
            let cost = self.cost((high - low).extend(height));
            if cost < best.1 {
                best = (along, cost);
            }
        }
        let first = u * best.0.x + v * best.0.y;
        Fit { axes: DMat3::from_cols(first, axis.cross(first), axis), cost: best.1 }
    }
}

/// Andrew's monotone chain. The outline is closed: it ends where it starts.
fn convex_hull(points: &mut [DVec2], hull: &mut Vec<DVec2>) {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    hull.clear();
    for _lower_then_upper in 0..2 {
        let start = hull.len();
        for &point in points.iter() {
            while let [.., a, b] = hull[start..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        points.reverse();
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use glam::{DQuat, dvec3};

    use super::*;

    fn point(rng: &mut Rng) -> DVec3 {
        dvec3(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0
    }

    fn rotation(rng: &mut Rng) -> DQuat {
        DQuat::from_scaled_axis(point(rng) * 3.0)
    }

    fn assert_holds(fitted: &OrientedBox, points: &[DVec3]) {
        let [x, y, z] = fitted.half_axes.map(DVec3::normalize_or_zero);
        assert!(x.dot(y).abs().max(y.dot(z).abs()).max(z.dot(x).abs()) < 1e-9);
        for offset in points.iter().map(|point| *point - fitted.center) {
            let clamped = |axis: &DVec3| axis.normalize_or_zero() * offset.dot(axis.normalize_or_zero());
            assert!(fitted.half_axes.iter().all(|axis| clamped(axis).length() <= axis.length() + 1e-8));
            assert!(fitted.half_axes.iter().map(clamped).sum::<DVec3>().distance(offset) < 1e-8);
        }
    }

    fn fit_oriented_box(points: &[DVec3]) -> OrientedBox {
        let axes = fit_axes(points);
        box_along(axes, extents(points, axes))
    }

    #[test]
    fn a_turned_cuboid_is_found_again_far_from_zero() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..100 {
            let (half, turn) = (point(&mut rng).abs() * 3.0 + 0.01, rotation(&mut rng));
            let corners = OrientedBox::from(Aabb { min: -half, max: half }).corners();
            let inner: Vec<DVec3> = (0..50).map(|_| point(&mut rng).abs() * half).collect();
            let points: Vec<DVec3> = corners.iter().chain(&inner).map(|p| turn * *p + 5_400_000.0).collect();
            let fitted = fit_oriented_box(&points);
            assert_holds(&fitted, &points);
            assert!(fitted.volume() < 8.0 * half.element_product() * 1.001, "{half} {fitted:?}");
        }
    }

    #[test]
    fn thousands_of_random_turns_do_no_better() {
        let mut rng = Rng::with_seed(2);
        for _ in 0..30 {
            let (stretch, turn) = (point(&mut rng).abs() + 0.1, rotation(&mut rng));
            let points: Vec<DVec3> = (0..rng.usize(4..120)).map(|_| turn * (point(&mut rng) * stretch)).collect();
            let fitted = fit_oriented_box(&points);
            assert_holds(&fitted, &points);
            let tried = (0..3000).map(|_| extents(&points, DMat3::from_quat(rotation(&mut rng))).volume());
            assert!(fitted.volume() <= tried.fold(f64::INFINITY, f64::min) * 1.01);
            assert!(fitted.volume() <= Aabb::around(points).volume());
        }
    }

    #[test]
    fn flat_straight_and_single_point_sets_get_the_least_box() {
        let sides = |points: &[DVec3]| {
            let fitted = fit_oriented_box(points);
            assert_holds(&fitted, points);
            let mut sides = fitted.half_axes.map(|axis| (axis.length() * 2e6).round() / 1e6);
            sides.sort_by(f64::total_cmp);
            sides
        };
        let diamond = [DVec3::ZERO, dvec3(3.0, 0.0, 4.0), dvec3(-5.0, 0.0, 10.0), dvec3(-8.0, 0.0, 6.0)];
        assert_eq!(sides(&diamond), [0.0, 5.0, 10.0]);
        assert_eq!(sides(&[DVec3::ZERO, dvec3(1.0, 2.0, 2.0)]), [0.0, 0.0, 3.0]);
        assert_eq!(sides(&[DVec3::ONE]), [0.0; 3]);
    }
}
