//! The rows about single queries, on one thread.
//!
//! With *e* the median edge, a query starts within 3*e* of a random triangle, the radius is 2*e*, and
//! sweeps and short rays are 10*e* long. A long ray joins two random points of the scene's box. Every
//! round asks new questions, so that none finds its part of the tree left in the cache. Where the
//! answers differ by more than *e*/100, `f64` brute force says whether ours is wrong.

use colliscope::glam::DVec3;
use colliscope::query::{Collider, Shape};
use colliscope_benches::workloads::Workload;
use fastrand::Rng;
use parry3d::shape::TriMesh;

use crate::embree::Embree;
use crate::rays::Obvhs;
use crate::report::{Agreement, Report, Row};
use crate::timing::{ROUNDS, best_of, timed};
use crate::{Result, characters, oracle, parry};

const QUERIES: usize = 20_000;

pub type Move = (DVec3, DVec3);

pub fn compare(workload: &Workload, report: &mut Report) -> Result<()> {
    let arena =
        Arena { ours: Collider::new(workload.mesh()), parry: parry::build(workload)?, edge: workload.median_edge() };
    let (Arena { ours, parry, edge }, obvhs) = (&arena, Obvhs::new(workload));
    let (radius, tolerance) = (2.0 * edge, edge / 100.0);
    let sphere = Shape::sphere(radius)?;
    let mut rng = Rng::with_seed(3);
    let row = |name: &str, peer, least: f64| Row::new(name, peer, "us", least).threads("1:1");

    let race = Race {
        queries: QUERIES,
        question: &|rng: &mut Rng| arena.short_move(rng),
        ours: &|(at, _)| ours.closest(at).distance,
        theirs: &|(at, _)| parry::closest(parry, at),
        agree: &|_, a: &f64, b: &f64| (a - b).abs() <= tolerance,
        is_right: &|(at, _), &distance: &f64, _| (arena.distance(at, distance + edge) - distance).abs() <= tolerance,
    };
    report.add(race.run(row("closest point", "parry", 1.8), &mut rng)?);

    let race = Race {
        queries: QUERIES,
        question: &|rng: &mut Rng| arena.short_move(rng),
        ours: &|(at, _)| ours.contact(at, sphere).triangles,
        theirs: &|(at, _)| parry::contact(parry, at, radius),
        agree: &|_, a: &Vec<u32>, b: &Vec<u32>| a == b,
        is_right: &|(at, _): Move, triangles: &Vec<u32>, _| {
            let at_most = arena.within(at, radius + stored_rounding(at.abs() + radius));
            arena.within(at, radius).iter().all(|index| triangles.contains(index))
                && triangles.iter().all(|index| at_most.contains(index))
        },
    };
    report.add(race.run(row("contact", "parry", 2.2), &mut rng)?);

    let same_place = |step: Move, a: &Option<f64>, b: &Option<f64>| arena.is_same_place(step, a, b);
    let race = Race {
        queries: QUERIES,
        question: &|rng: &mut Rng| arena.short_move(rng),
        ours: &|(from, to)| ours.sweep(from, to, sphere).map(|hit| hit.t),
        theirs: &|(from, to)| parry::sweep(parry, from, to, radius),
        agree: &same_place,
        // A graze within the resting skin may count either way.
        is_right: &|step, t: &Option<f64>, _| {
            [1.0, 0.999].iter().any(|s| same_place(step, t, &arena.touch(step, s * radius)))
        },
    };
    report.add(race.run(row("sphere sweep", "parry", 8.0), &mut rng)?);

    characters::compare(&arena, &mut rng, report)?;

    let embree = Embree::new(&workload.positions, &workload.triangles);
    let with_parry: &dyn Fn(Move) -> Option<f64> = &|(from, to)| parry::ray(parry, from, to);
    let with_obvhs: &dyn Fn(Move) -> Option<f64> = &|(from, to)| obvhs.ray(from, to);
    let with_embree: &dyn Fn(Move) -> Option<f64> = &|(from, to)| embree.as_ref().ok()?.ray(from, to);
    let of_embree = if workload.name == "terrain" { 1.0 } else { 0.8 };
    let [short, long] = [Arena::short_move, Arena::long_move];
    for (name, question, peer, theirs, target) in [
        ("short ray", short, "parry", with_parry, 1.5),
        ("short ray", short, "obvhs", with_obvhs, 1.0),
        ("short ray", short, "Embree", with_embree, of_embree),
        ("long ray", long, "parry", with_parry, 1.2),
        ("long ray", long, "obvhs", with_obvhs, 1.0),
        ("long ray", long, "Embree", with_embree, of_embree),
    ] {
        let row = row(name, peer, target);
        if let (Err(error), "Embree") = (&embree, peer) {
            report.add(row.not_run(&format!("set EMBREE_LIBRARY ({error})")));
            continue;
        }
        let race = Race {
            queries: QUERIES,
            question: &|rng: &mut Rng| question(&arena, rng),
            ours: &|(from, to)| ours.ray(from, to).map(|hit| hit.t),
            theirs,
            agree: &same_place,
            is_right: &|step: Move, t: &Option<f64>, _| {
                let end = t.filter(|&t| t == 0.0 || t == 1.0).map(|t| step.0.lerp(step.1, t));
                same_place(step, t, &arena.touch(step, 1e-10 * step.0.distance(step.1)))
                    || end.is_some_and(|end| arena.distance(end, *edge) <= stored_rounding(end))
            },
        };
        report.add(race.run(row, &mut rng)?);
    }
    Ok(())
}

pub struct Race<'a, Answer> {
    /// In each round.
    pub queries: usize,
    pub question: &'a dyn Fn(&mut Rng) -> Move,
    pub ours: &'a dyn Fn(Move) -> Answer,
    pub theirs: &'a dyn Fn(Move) -> Answer,
    pub agree: &'a Verdict<'a, Answer>,
    /// Asked only where they do not agree.
    pub is_right: &'a Verdict<'a, Answer>,
}

/// From a question, our answer and theirs.
type Verdict<'a, Answer> = dyn Fn(Move, &Answer, &Answer) -> bool + 'a;

impl<Answer> Race<'_, Answer> {
    pub fn run(&self, row: Row, rng: &mut Rng) -> Result<Row> {
        let mut agreement = Agreement::default();
        let [ours, theirs] = best_of(ROUNDS, || {
            let questions: Vec<Move> = (0..self.queries).map(|_| (self.question)(rng)).collect();
            let (ours, our_time) = timed(|| questions.iter().copied().map(self.ours).collect::<Vec<_>>());
            let (theirs, their_time) = timed(|| questions.iter().copied().map(self.theirs).collect::<Vec<_>>());
            for ((&question, ours), theirs) in questions.iter().zip(&ours).zip(&theirs) {
                let disputed = !(self.agree)(question, ours, theirs);
                agreement.compared += 1;
                agreement.disputed += usize::from(disputed);
                agreement.ours_wrong += usize::from(disputed && !(self.is_right)(question, ours, theirs));
            }
            Ok([our_time, their_time].map(|milliseconds| milliseconds * 1e3 / self.queries as f64))
        })?;
        Ok(row.measured(ours, theirs).checked(agreement))
    }
}

/// One mesh, the questions that are asked of it, and their brute-force answers.
pub struct Arena {
    pub ours: Collider,
    pub parry: TriMesh,
    pub edge: f64,
}

impl Arena {
    pub fn is_same_place(&self, (from, to): Move, a: &Option<f64>, b: &Option<f64>) -> bool {
        match (a, b) {
            (Some(a), Some(b)) => (a - b).abs() * from.distance(to) <= self.edge / 100.0,
            _ => a == b,
        }
    }

    pub fn short_move(&self, rng: &mut Rng) -> Move {
        let mesh = self.ours.mesh();
        let centroid = mesh.triangle(rng.u32(..mesh.triangle_count() as u32)).centroid();
        let from = centroid + direction(rng) * 3.0 * self.edge * rng.f64();
        (from, from + direction(rng) * 10.0 * self.edge)
    }

    fn long_move(&self, rng: &mut Rng) -> Move {
        let bounds = self.ours.mesh().bounds();
        let mut point = || bounds.min + bounds.size() * in_unit_cube(rng);
        (point(), point())
    }

    fn distance_to(&self, index: u32, point: DVec3) -> f64 {
        oracle::distance(point, &self.ours.mesh().triangle(index))
    }

    fn distance(&self, at: DVec3, at_most: f64) -> f64 {
        parry::near(&self.parry, at, at, at_most)
            .iter()
            .map(|&index| self.distance_to(index, at))
            .fold(at_most, f64::min)
    }

    fn within(&self, at: DVec3, radius: f64) -> Vec<u32> {
        let mut triangles = parry::near(&self.parry, at, at, radius + self.edge);
        triangles.retain(|&index| self.distance_to(index, at) <= radius);
        triangles.sort_unstable();
        triangles
    }

    fn touch(&self, (from, to): Move, radius: f64) -> Option<f64> {
        let could_touch = |&index: &u32| {
            let [a, b, c] = self.ours.mesh().triangle(index).0;
            let off_line = (a - from).reject_from(to - from).length();
            off_line <= radius + a.distance(b).max(a.distance(c))
        };
        let touch = |index| oracle::first_zero(|t| self.distance_to(index, from.lerp(to, t)) - radius);
        let near = parry::near(&self.parry, from, to, radius + self.edge);
        near.into_iter().filter(could_touch).filter_map(touch).reduce(f64::min)
    }
}

/// How far storing the mesh as `f32` may have moved a point. A ray's end or a sphere that is this near does touch.
fn stored_rounding(point: DVec3) -> f64 {
    6e-8 * point.length()
}

fn in_unit_cube(rng: &mut Rng) -> DVec3 {
    DVec3::new(rng.f64(), rng.f64(), rng.f64())
}

fn direction(rng: &mut Rng) -> DVec3 {
    loop {
        let point = 2.0 * in_unit_cube(rng) - 1.0;
        if (1e-6..=1.0).contains(&point.length_squared()) {
            return point.normalize();
        }
    }
}
