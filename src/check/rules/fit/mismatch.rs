//! Two shapes that would match but for a unit factor or a swapped up axis.

use glam::{DMat3, DVec3};

use crate::arrays::Mapped;
use crate::check::rules::{MOST_FACES, part_names};
use crate::check::{Defect, Rule, Severity};
use crate::deviation::comparison::{Comparison, Side};
use crate::deviation::gauge::Sample;
use crate::deviation::order;
use crate::text;

/// How many of the smaller unit make one of the larger.
const FACTORS: [(f64, &str); 9] = [
    (100.0, "centimetres and metres"),
    (1000.0, "millimetres and metres"),
    (10.0, "millimetres and centimetres"),
    (1.0 / 0.0254, "inches and metres"),
    (2.54, "centimetres and inches"),
    (25.4, "millimetres and inches"),
    (1.0 / 0.3048, "feet and metres"),
    (30.48, "centimetres and feet"),
    (12.0, "inches and feet"),
];
/// What brings the collision's axes to those of what is seen, and how that is said.
const SWAPS: [(DMat3, &str); 3] = [
    (DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y), "has Z up while what is seen has Y up"),
    (DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y), "has Y up while what is seen has Z up"),
    (DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y), "has Y and Z swapped against what is seen, so another up axis"),
];
/// Points spread over each shape.
const POINTS: usize = 400;
/// Shapes are as far apart as all but this share of their points are, since each has details of its own.
const OUTLIERS: f64 = 0.2;
/// Shapes match when they are no further apart than this share of their size,
const MATCH: f64 = 0.05;
/// and this many times nearer than they are in the files.
const IMPROVEMENT: f64 = 4.0;

/// A guess at how the collision was exported differently.
#[derive(Clone, Copy)]
struct Guess {
    /// How many times too large the collision is, and the units that would explain it.
    factor: Option<(f64, &'static str)>,
    swap: Option<(DMat3, &'static str)>,
}

impl Comparison {
    /// One defect in place of all those that a wrong unit or up axis would cause.
    pub(super) fn mismatch(&self, rule: Rule) -> Option<Defect> {
        let (collision, seen) = (self.collision.spread(), self.seen.spread());
        if collision.is_empty() || seen.is_empty() {
            return None;
        }
        let parts = self.seen.mesh().parts().iter().zip(&self.seen.shared).filter(|&(_, shared)| !shared);
        let size = parts.map(|(part, _)| part.bounds).reduce(|a, b| a.union(b))?.diagonal();
        let apart = |guess: Guess, limit: f64| {
            let (matrix, factor) = (guess.seen_from_collision(), guess.times());
            let there = self.seen.distances(&collision, matrix, limit, 1.0);
            (bulk(&there) <= limit).then(|| [there, self.collision.distances(&seen, matrix.inverse(), limit, factor)])
        };
        let as_exported = apart(Guess { factor: None, swap: None }, f64::INFINITY)?;
        let exported_bulk = bulk(&as_exported[0]).max(bulk(&as_exported[1]));
        if exported_bulk <= self.tolerance {
            return None;
        }
        let limit = (MATCH * size).min(exported_bulk / IMPROVEMENT);
        // The bulk of a level is its floor, so it is the mean that tells whether the props match too.
        let mean = |distances: &[f64], scale: f64| {
            distances.iter().map(|distance| (distance * scale).min(limit)).sum::<f64>() / distances.len() as f64
        };
        let rank = |guess: Guess| {
            let both_ways = apart(guess, limit)?;
            // A collision that is tiny lies close to the floor, so its distances are scaled up with it.
            let scales = [guess.times().recip().max(1.0), 1.0];
            let means = [0, 1].mapped(|way| mean(&both_ways[way], 1.0));
            let is_no_worse = |way: usize| means[way] <= mean(&as_exported[way], scales[way]) + limit / POINTS as f64;
            let misfit = (means[0] + means[1]) / limit * POINTS as f64;
            (bulk(&both_ways[1]) <= limit && (0..2).all(is_no_worse)).then_some((misfit as u32, guess))
        };
        // A shape that is symmetrical matches under several guesses, of which the first is the simplest.
        let (_, guess) = guesses().filter_map(rank).min_by_key(|&(misfit, _)| misfit)?;
        Some(self.describe(rule, guess, &collision, &seen))
    }

    fn describe(&self, rule: Rule, guess: Guess, collision: &[(DVec3, u32)], seen: &[(DVec3, u32)]) -> Defect {
        let furthest = |from: &Side, to: &Side, points: &[(DVec3, u32)]| {
            let gauge = self.gauge(from, to);
            let corners =
                points.iter().flat_map(|&(_, triangle)| from.mesh().triangle(triangle).0.mapped(|p| (p, triangle)));
            corners
                .map(|(point, triangle)| gauge.sample(point, triangle))
                .max_by(Sample::compare)
                .expect("there are points")
        };
        let (side, worst) = (&self.collision, furthest(&self.collision, &self.seen, collision));
        let size = worst.distance.max(furthest(&self.seen, side, seen).distance);
        let measured = side.triangles(false);
        let corners = measured.iter().flat_map(|&triangle| side.mesh().triangle(triangle).0.mapped(|p| (p, triangle)));
        let (position, triangle) = corners.max_by(|a, b| order(a.0, b.0)).expect("there are points");
        let (opened, source) = (&side.selection.opened, side.selection.source(triangle));
        Defect {
            position,
            size,
            parts: part_names(opened, source, &[]),
            triangles: vec![source],
            line: opened.source_line(source),
            message: guess.message(),
            faces: measured.iter().take(MOST_FACES).map(|&triangle| side.mesh().triangle(triangle)).collect(),
            facing: (worst.point - worst.nearest).normalize_or(self.world.up.vector()),
            ..Defect::new(rule, Severity::Error)
        }
    }
}

fn guesses() -> impl Iterator<Item = Guess> {
    let factors = FACTORS.into_iter().flat_map(|(factor, units)| [Some((factor, units)), Some((1.0 / factor, units))]);
    let swaps = [None].into_iter().chain(SWAPS.mapped(Some));
    swaps
        .flat_map(move |swap| [None].into_iter().chain(factors.clone()).map(move |factor| Guess { factor, swap }))
        .skip(1)
}

impl Guess {
    fn seen_from_collision(&self) -> DMat3 {
        self.swap.map_or(DMat3::IDENTITY, |swap| swap.0) / self.times()
    }

    fn times(&self) -> f64 {
        self.factor.map_or(1.0, |factor| factor.0)
    }

    fn message(&self) -> String {
        let scale = self.factor.map(|(factor, units)| {
            let (times, way) = if factor > 1.0 { (factor, "larger") } else { (1.0 / factor, "smaller") };
            format!("is {} times {way} than what is seen, the unit factor between {units}", text::significant(times, 4))
        });
        let faults: Vec<&str> = scale.as_deref().into_iter().chain(self.swap.map(|swap| swap.1)).collect();
        let settings: Vec<&str> =
            self.factor.map(|_| "unit scale").into_iter().chain(self.swap.map(|_| "up axis")).collect();
        format!(
            "the collision {}, so nothing collides where it is seen; export both with the same {}",
            faults.join(", and "),
            settings.join(" and ")
        )
    }
}

impl Side {
    /// Points with their triangles, spread by area over the parts that the other shape lacks.
    fn spread(&self) -> Vec<(DVec3, u32)> {
        let triangles = self.triangles(false);
        let area = |&triangle: &u32| self.mesh().local_triangle(triangle).area();
        let share = triangles.iter().map(area).sum::<f64>() / POINTS as f64;
        let (mut points, mut covered) = (Vec::new(), 0.0);
        for triangle in &triangles {
            covered += area(triangle);
            while covered > share * (points.len() as f64 + 0.5) {
                // Roberts's R2 sequence, folded into the triangle.
                let [u, v] = [0.754_877_666_2, 0.569_840_291].mapped(|step| (0.5 + step * points.len() as f64).fract());
                let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
                let [a, b, c] = self.mesh().triangle(*triangle).0;
                points.push((a + (b - a) * u + (c - a) * v, *triangle));
            }
        }
        points
    }

    /// How far each moved point is from this side's own parts, in multiples of `unit`. They come in ascending
    /// order, and are infinite beyond the limit.
    fn distances(&self, points: &[(DVec3, u32)], matrix: DMat3, limit: f64, unit: f64) -> Vec<f64> {
        let is_own = |triangle: u32| !self.shared[self.mesh().part_of(triangle)];
        let distance = |&(point, _): &(DVec3, u32)| {
            let closest = self.collider.closest_where(matrix * point, limit * unit, is_own);
            closest.map_or(f64::INFINITY, |closest| closest.distance / unit)
        };
        let mut distances: Vec<f64> = points.iter().map(distance).collect();
        distances.sort_unstable_by(f64::total_cmp);
        distances
    }
}

/// The largest of ascending distances, outliers apart.
fn bulk(distances: &[f64]) -> f64 {
    distances[((1.0 - OUTLIERS) * distances.len() as f64) as usize]
}
