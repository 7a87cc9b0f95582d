//! Slow, plain `f64` answers that share no code and no method with the library's.

use colliscope::geometry::Triangle;
use colliscope::glam::DVec3;

/// The nearest point: the foot on the plane if it is left of all three edges, or else on an edge.
pub fn nearest(point: DVec3, Triangle([a, b, c]): &Triangle) -> DVec3 {
    let edges = [(*a, *b), (*b, *c), (*c, *a)];
    let normal = (*b - *a).cross(*c - *a).normalize_or_zero();
    let foot = point - normal * normal.dot(point - *a);
    if edges.iter().all(|&(p, q)| (q - p).cross(foot - p).dot(normal) > 0.0) {
        return foot;
    }
    let on_edge = |(p, q): (DVec3, DVec3)| {
        if p == q { p } else { p.lerp(q, ((point - p).dot(q - p) / p.distance_squared(q)).clamp(0.0, 1.0)) }
    };
    edges.map(on_edge).into_iter().min_by(|p, q| p.distance(point).total_cmp(&q.distance(point))).unwrap()
}

pub fn distance(point: DVec3, triangle: &Triangle) -> f64 {
    point.distance(nearest(point, triangle))
}

/// Where from 0 to 1 a convex function is lowest, by golden-section search.
pub fn lowest(function: impl Fn(f64) -> f64) -> f64 {
    const GOLDEN: f64 = 0.618_033_988_749_894_9;
    let (mut low, mut high) = (0.0, 1.0);
    let (mut inner, mut value) = (GOLDEN, function(GOLDEN));
    for _ in 0..60 {
        let other = low + (high - low) * (1.0 - GOLDEN);
        let other_value = function(other);
        if other_value < value {
            (high, inner, value) = (inner, other, other_value);
        } else {
            (low, high) = (high, other);
        }
    }
    inner
}

/// The first `t` from 0 to 1 at which a convex gap closes, by bisection.
pub fn first_zero(gap: impl Fn(f64) -> f64) -> Option<f64> {
    if gap(0.0) <= 0.0 {
        return Some(0.0);
    }
    let (mut clear, mut closed) = (0.0, Some(lowest(&gap)).filter(|&t| gap(t) <= 0.0)?);
    for _ in 0..50 {
        let middle = f64::midpoint(clear, closed);
        *(if gap(middle) > 0.0 { &mut clear } else { &mut closed }) = middle;
    }
    Some(closed)
}
