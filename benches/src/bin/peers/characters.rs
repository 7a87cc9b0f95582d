//! The rows about the capsule, the box and `slide`, which are what a game's characters use.
//!
//! With *e* the median edge, both shapes are 2*e* wide and 4*e* tall, and the box is turned. Where the answers differ,
//! the gap between the shape and the triangles at each side's answer decides.

use colliscope::Up;
use colliscope::geometry::Triangle;
use colliscope::glam::{DQuat, DVec3, dvec3};
use colliscope::query::Shape;
use fastrand::Rng;
use parry3d::math::Vector;
use parry3d::shape::{Capsule, Cuboid};

use crate::parry::{self, Probe};
use crate::queries::{Arena, Move, Race};
use crate::report::{Report, Row};
use crate::{Result, oracle};

/// Fewer than in the other rows, since parry takes ten times as long for each.
const QUERIES: usize = 2000;

/// How far a shape at a place is from a triangle. It is negative where they overlap.
type Gap<'a> = &'a dyn Fn(DVec3, &Triangle) -> f64;

pub fn compare(arena: &Arena, rng: &mut Rng, report: &mut Report) -> Result<()> {
    let Arena { ours, parry, edge } = arena;
    let (half, turn) = (dvec3(1.0, 2.0, 1.0) * edge, DQuat::from_rotation_y(0.5));
    let (reach, tolerance) = (half.length(), edge / 100.0);
    let capsule_gap: Gap = &|at, triangle| {
        let to_core = |share: f64| oracle::distance(at + DVec3::Y * edge * (2.0 * share - 1.0), triangle);
        to_core(oracle::lowest(to_core)) - edge
    };
    let box_gap: Gap = &|at, triangle| box_gap(half, triangle.0.map(|corner| turn.inverse() * (corner - at)));
    let least_gap = |gap: Gap, at: DVec3| {
        let near = parry::near(parry, at, at, reach + edge).into_iter().map(|index| ours.mesh().triangle(index));
        near.map(|triangle| gap(at, &triangle)).fold(*edge, f64::min)
    };
    let capsule = Shape::capsule(*edge, 4.0 * edge, Up::Y)?;
    let their_capsule = Probe { shape: &Capsule::new_y(*edge as f32, *edge as f32), turn: DQuat::IDENTITY };
    let their_box = Probe { shape: &Cuboid::new(Vector::from_array(half.as_vec3().to_array())), turn };
    let row = |name: String| Row::new(name, "parry", "us", 1.0).threads("1:1");

    for (name, shape, probe, gap) in [
        ("capsule", capsule, &their_capsule, capsule_gap),
        ("box", Shape::cuboid(half)?.rotated(turn)?, &their_box, box_gap),
    ] {
        let race = Race {
            queries: QUERIES,
            question: &|rng| arena.short_move(rng),
            ours: &|(at, _)| ours.contact(at, shape).triangles,
            theirs: &|(at, _)| probe.contact(parry, at),
            agree: &|_, a, b| a == b,
            is_right: &|(at, _), a, b| {
                let gap_to = |index: &u32| gap(at, &ours.mesh().triangle(*index));
                a.iter().all(|index| b.contains(index) || gap_to(index) <= tolerance)
                    && b.iter().all(|index| a.contains(index) || gap_to(index) >= -tolerance)
            },
        };
        report.add(race.run(row(format!("{name} contact")), rng)?);

        let race = Race {
            queries: QUERIES,
            question: &|rng| arena.short_move(rng),
            ours: &|(from, to)| ours.sweep(from, to, shape).map(|hit| hit.t),
            theirs: &|(from, to)| probe.sweep(parry, from, to),
            agree: &|step, a, b| arena.is_same_place(step, a, b),
            is_right: &|(from, to), a, b| {
                let earlier = b.filter(|&theirs| a.is_none_or(|ours| theirs < ours));
                a.is_none_or(|t| least_gap(gap, from.lerp(to, t)) <= tolerance)
                    && earlier.is_none_or(|t| least_gap(gap, from.lerp(to, t)) >= -tolerance)
            },
        };
        report.add(race.run(row(format!("{name} sweep")), rng)?);
    }

    // The loop round parry's sweep pushes nothing out, so every slide starts clear.
    let roomy = Shape::capsule(1.1 * edge, 4.2 * edge, Up::Y)?;
    let is_clear = |&(from, _): &Move| ours.contact(from, roomy).triangles.is_empty();
    let race = Race {
        queries: QUERIES,
        question: &|rng| std::iter::repeat_with(|| arena.short_move(rng)).find(is_clear).expect("it has no end"),
        ours: &|(from, to)| ours.slide(from, to, capsule).end,
        theirs: &|(from, to)| their_capsule.slide(parry, from, to, tolerance),
        // The two keep different gaps and turn differently in a crease, so ours is only held to ending clear.
        agree: &|_, a, b| a.distance(*b) <= edge / 2.0,
        is_right: &|_, &end, _| least_gap(capsule_gap, end) >= -tolerance,
    };
    report.add(race.run(row("capsule slide".to_owned()), rng)?);
    Ok(())
}

/// The widest gap between a box about zero and a triangle, on the thirteen axes that can part them.
fn box_gap(half: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let across = [b - a, c - b, a - c].into_iter().flat_map(|edge| DVec3::AXES.map(|axis| axis.cross(edge)));
    let axes = across.chain(DVec3::AXES).chain([(b - a).cross(c - a)]).filter_map(DVec3::try_normalize);
    let gap = |axis: DVec3| {
        let along = dvec3(a.dot(axis), b.dot(axis), c.dot(axis));
        along.min_element().max(-along.max_element()) - half.dot(axis.abs())
    };
    axes.map(gap).fold(f64::NEG_INFINITY, f64::max)
}
