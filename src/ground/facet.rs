//! The height at which a ball that is lowered onto a triangle comes to rest.
//!
//! This is the "drop cutter" test of machining. Points are (ground x, ground y, height).

use glam::{DVec2, DVec3};

use crate::arrays::Mapped;

/// Below this, a unit normal's height is too small to divide by, and the edges alone hold the ball.
const UPRIGHT: f64 = 1e-6;

/// Where a lowered ball stops.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rest {
    /// The height of its centre.
    pub center: f64,
    /// The height of the point that it touches.
    pub contact: f64,
}

/// A triangle, prepared for lowering many balls of one radius onto it.
pub(super) struct Facet {
    edges: [Edge; 3],
    /// Of unit length and never pointing down, whichever way the triangle was wound.
    normal: DVec3,
    radius: f64,
}

/// An edge in the frame of its shadow on the ground. The triangle lies to its left.
#[derive(Clone, Copy)]
struct Edge {
    start: DVec2,
    along: DVec2,
    length: f64,
    height: f64,
    /// How far an upright edge hangs down from `height`; zero for any other.
    upright_drop: f64,
    /// Height gained for each unit along the shadow.
    grade: f64,
    /// The sine of its angle to the ground.
    sine: f64,
    /// How far to the left of a ball's centre the ball touches the triangle's plane.
    contact_shift: f64,
}

impl Facet {
    pub fn new([a, mut b, mut c]: [DVec3; 3], radius: f64) -> Self {
        let mut normal = (b - a).cross(c - a).normalize_or_zero();
        if normal.z < 0.0 {
            (b, c, normal) = (c, b, -normal);
        }
        let shift = -radius * normal.truncate();
        Self { edges: [(a, b), (b, c), (c, a)].mapped(|(from, to)| Edge::new(from, to, shift)), normal, radius }
    }

    /// Its image in level ground, which has the same shadow.
    pub fn mirrored(&self) -> Self {
        let mirror = |edge: Edge| Edge {
            height: edge.upright_drop - edge.height,
            grade: -edge.grade,
            sine: -edge.sine,
            contact_shift: -edge.contact_shift,
            ..edge
        };
        Self { edges: self.edges.mapped(mirror), normal: (-self.normal).with_z(self.normal.z), radius: self.radius }
    }

    /// The cosine of the angle between the triangle and level ground.
    pub fn levelness(&self) -> f64 {
        self.normal.z
    }

    /// No more than the distance on the ground from a point to the triangle, and exact beside an edge.
    #[inline]
    pub fn least_distance(&self, at: DVec2) -> f64 {
        let beyond = |edge: &Edge| if edge.length > 0.0 { edge.along.perp_dot(edge.start - at) } else { 0.0 };
        self.edges.iter().map(beyond).fold(0.0, |most, distance| if distance > most { distance } else { most })
    }

    /// Where a ball lowered over `at` stops, unless it misses.
    #[inline]
    pub fn rest(&self, at: DVec2) -> Option<Rest> {
        let is_upright = self.normal.z < UPRIGHT;
        let mut best: Option<Rest> = None;
        let mut on_face = true;
        for edge in &self.edges {
            let left = edge.along.perp_dot(at - edge.start);
            // The height is concave over the triangle, so its peak lies on an edge that the plane's peak is beyond.
            if is_upright || left + edge.contact_shift < 0.0 {
                on_face = false;
                if let Some(rest) = edge.rest(at, left, self.radius)
                    && best.is_none_or(|best| rest.center > best.center)
                {
                    best = Some(rest);
                }
            }
        }
        if on_face { Some(self.rest_on_plane(at)) } else { best }
    }

    fn rest_on_plane(&self, at: DVec2) -> Rest {
        let Edge { start, height, .. } = self.edges[0];
        let center = height + (self.radius - self.normal.truncate().dot(at - start)) / self.normal.z;
        Rest { center, contact: center - self.radius * self.normal.z }
    }
}

impl Edge {
    fn new(from: DVec3, to: DVec3, shift: DVec2) -> Self {
        let (start, shadow, rise) = (from.truncate(), (to - from).truncate(), to.z - from.z);
        let length = shadow.length();
        if length <= UPRIGHT * rise.abs() {
            // Only the top of an upright edge can hold a ball.
            let height = from.z.max(to.z);
            let along = shadow.normalize_or(DVec2::X);
            let contact_shift = along.perp_dot(shift);
            return Self {
                start,
                along,
                length: 0.0,
                height,
                upright_drop: rise.abs(),
                grade: 0.0,
                sine: 0.0,
                contact_shift,
            };
        }
        let along = shadow / length;
        let sine = rise / (to - from).length();
        Self {
            start,
            along,
            length,
            height: from.z,
            upright_drop: 0.0,
            grade: rise / length,
            sine,
            contact_shift: along.perp_dot(shift),
        }
    }

    #[inline]
    fn rest(&self, at: DVec2, left: f64, radius: f64) -> Option<Rest> {
        // The edge's upright plane cuts the ball in a circle.
        let circle_squared = radius * radius - left * left;
        if circle_squared <= 0.0 {
            return None;
        }
        let ahead = self.along.dot(at - self.start);
        let touch = (ahead + circle_squared.sqrt() * self.sine).max(0.0).min(self.length);
        let above_squared = circle_squared - (touch - ahead).powi(2);
        let contact = self.height + self.grade * touch;
        (above_squared > 0.0).then(|| Rest { center: contact + above_squared.sqrt(), contact })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The highest rest on a dense spread of the triangle's points.
    fn sampled_rest([a, b, c]: [DVec3; 3], at: DVec2, radius: f64) -> Option<f64> {
        const STEPS: u32 = 120;
        let share = |i: u32| f64::from(i) / f64::from(STEPS);
        (0..=STEPS)
            .flat_map(|i| (0..=STEPS - i).map(move |j| a + (b - a) * share(i) + (c - a) * share(j)))
            .map(|point| point.z + (radius * radius - point.truncate().distance_squared(at)).sqrt())
            .filter(|center| center.is_finite())
            .reduce(f64::max)
    }

    #[test]
    fn a_ball_rests_where_brute_force_puts_it() {
        let mut rng = fastrand::Rng::with_seed(6);
        let mut rests = 0;
        for case in 0..1000 {
            let mut point = || DVec3::from_array([(); 3].map(|()| rng.f64() - 0.5));
            let [a, b, c, at] = [point(), point(), point(), point() * 1.5];
            let corners = match case % 5 {
                0 => [a, b, b.with_z(c.z)],
                1 => [a, b, a.midpoint(b).with_z(c.z)],
                2 => [a, b.with_z(a.z), c.with_z(a.z)],
                _ => [a, b, c],
            };
            let rest = Facet::new(corners, 0.4).rest(at.truncate()).map_or(f64::MIN, |rest| rest.center);
            let sampled = |radius| sampled_rest(corners, at.truncate(), radius).unwrap_or(f64::MIN);
            // Every point of the triangle is within 0.015 of a sample.
            assert!(sampled(0.4) <= rest + 1e-9 && rest <= sampled(0.415), "{corners:?} from over {at}");
            let [mirrored, rebuilt] =
                [Facet::new(corners, 0.4).mirrored(), Facet::new(corners.map(|p| p.with_z(-p.z)), 0.4)]
                    .map(|facet| facet.rest(at.truncate()).map_or(f64::MIN, |rest| rest.center));
            assert!((mirrored - rebuilt).abs() < 1e-9, "{corners:?} from under {at}");
            rests += usize::from(rest > f64::MIN);
        }
        assert!(rests > 300);
    }
}
