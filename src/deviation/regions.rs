//! The stretches of one shape that lie too far from the other, each with its furthest point.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::gauge::{Gauge, Patch, Sample};
use super::order;
use crate::arrays::Mapped;
use crate::disjoint_sets::DisjointSets;
use crate::geometry::BoxTree;
use crate::geometry::Triangle;
use crate::query::primitives::{closest_between_segments, closest_on_triangle};
use crate::{Cancelled, Progress};

/// How many patches may be added to a shape's own triangles.
pub(crate) const BUDGET: usize = 1 << 20;
/// A patch that is known to be beyond the tolerance is halved only to tell its hidden parts from the rest. For that, a
/// radius of this many metres will do however fine the tolerance, or of this many to the length of a small model.
const COARSE: f64 = 0.05;
const DETAILS: f64 = 200.0;
/// The search for the furthest point stops when no patch can beat it by this factor.
const PRECISION: f64 = 1.02;
/// Distances that differ by less than this factor differ only by rounding.
const TIE: f64 = 1.001;

/// A patch that is too far from the other shape, and the sample that shows it.
#[derive(Clone, Copy)]
pub(crate) struct Misfit {
    pub patch: Patch,
    pub worst: Sample,
}

/// Misfits that are one defect.
pub(crate) struct Region {
    pub misfits: Vec<Misfit>,
    pub worst: Sample,
}

impl Region {
    pub fn new(gauge: &Gauge, misfits: Vec<Misfit>) -> Self {
        Self { worst: furthest(gauge, &misfits), misfits }
    }
}

/// Covers the triangles with patches, as small as it takes to tell, and keeps those that do not fit.
pub(crate) fn misfits(
    gauge: &Gauge,
    triangles: &[u32],
    budget: usize,
    progress: &Progress,
) -> Result<Vec<Misfit>, Cancelled> {
    let fits = |patch: &Patch| patch.bound <= gauge.tolerance;
    let coarse = gauge.from.world.units.metres(COARSE).min(gauge.from.collider.mesh().bounds().diagonal() / DETAILS);
    let is_fine = |patch: &Patch| {
        let distance = patch.sample.distance;
        let fine = if distance > gauge.tolerance { coarse.max(distance / 2.0) } else { gauge.tolerance / 4.0 };
        fits(patch) || patch.radius <= fine
    };
    let finish = |patch: Patch| {
        let worst = match patch.sample {
            _ if fits(&patch) => return None,
            sample if sample.distance > gauge.tolerance => sample,
            _ => near_corners(gauge, &patch).into_iter().max_by(Sample::compare)?,
        };
        (patch.shape.area() > 0.0 && gauge.is_misfit(&worst)).then_some(Misfit { patch, worst })
    };
    gauge.refine(triangles, budget, is_fine, finish, progress)
}

/// Just inside each corner, since a point on an edge is on no one side of the faces that meet there.
fn near_corners(gauge: &Gauge, patch: &Patch) -> [Sample; 3] {
    patch.shape.0.mapped(|corner| gauge.sample(corner.lerp(patch.sample.point, 0.02), patch.sample.triangle))
}

/// Groups the misfits that lie within `link` of each other, or for which `whole` gives the same number.
pub(crate) fn join(
    misfits: &[Misfit],
    link: f64,
    whole: impl Fn(&Misfit) -> Option<usize>,
    progress: &Progress,
) -> Result<Vec<Vec<Misfit>>, Cancelled> {
    let mut sets = DisjointSets::new(misfits.len());
    let mut first_of_whole = FxHashMap::default();
    // One small patch stands for all in its cell, which is small enough to keep neighbouring cells linked.
    let mut first_of_cell = FxHashMap::default();
    let mut standing: Vec<(u32, &Patch)> = Vec::new();
    for (index, misfit @ Misfit { patch, .. }) in (0..).zip(misfits) {
        if let Some(whole) = whole(misfit) {
            sets.join(index, *first_of_whole.entry(whole).or_insert(index));
        }
        let cell = (patch.sample.point / (link / 5.0)).floor().as_i64vec3();
        let first = if patch.radius < link / 8.0 { *first_of_cell.entry(cell).or_insert(index) } else { index };
        sets.join(index, first);
        if first == index {
            standing.push((index, patch));
        }
    }
    let index = BoxTree::new(standing.iter().map(|(_, patch)| patch.shape.bounds()));
    for &(misfit, patch) in &standing {
        progress.advance(0)?;
        let around = patch.shape.bounds().grown(link);
        index.for_each(
            |bounds| bounds.overlaps(&around),
            |other| {
                let (other, other_patch) = standing[other];
                if other < misfit && sets.find(misfit) != sets.find(other) && are_within(patch, other_patch, link) {
                    sets.join(misfit, other);
                }
            },
        );
    }
    let group = |members: Vec<u32>| members.into_iter().map(|member| misfits[member as usize]).collect();
    Ok(sets.into_groups().into_iter().map(group).collect())
}

fn are_within(a: &Patch, b: &Patch, link: f64) -> bool {
    let between_centroids = a.sample.point.distance(b.sample.point);
    between_centroids <= link || (between_centroids <= link + a.radius + b.radius && gap(&a.shape, &b.shape) <= link)
}

/// The distance between two triangles that do not cross.
fn gap(a: &Triangle, b: &Triangle) -> f64 {
    let corners =
        [(a, b), (b, a)].into_iter().flat_map(|(from, to)| from.0.mapped(|p| [p, closest_on_triangle(p, to)]));
    let edges = a.edges().into_iter().flat_map(|edge| b.edges().mapped(|other| closest_between_segments(edge, other)));
    corners.chain(edges).map(|[p, q]| p.distance(q)).fold(f64::INFINITY, f64::min)
}

/// Branch and bound: the patch that may hold the furthest point is halved until none may.
fn furthest(gauge: &Gauge, misfits: &[Misfit]) -> Sample {
    let top = misfits.iter().map(|misfit| misfit.worst.distance).fold(0.0, f64::max);
    let tied = misfits.iter().map(|misfit| misfit.worst).filter(|sample| sample.distance * TIE >= top);
    let mut worst = tied.max_by(|a, b| order(a.point, b.point)).expect("a region has a misfit");

    let mut patches: Vec<Patch> = misfits.iter().map(|misfit| misfit.patch).filter(|patch| patch.bound > top).collect();
    // The bits of positive floats are in the same order as their values.
    let mut queue: BinaryHeap<(u64, usize)> = patches.iter().map(|patch| patch.bound.to_bits()).zip(0..).collect();
    for _ in 0..512 + misfits.len() {
        let Some((_, next)) = queue.pop().filter(|&(_, next)| patches[next].bound > worst.distance * PRECISION) else {
            break;
        };
        for half in gauge.halves(&patches[next]) {
            if half.sample.distance > worst.distance * TIE {
                if gauge.is_hidden(&half.sample) {
                    continue;
                }
                worst = half.sample;
            }
            queue.push((half.bound.to_bits(), patches.len()));
            patches.push(half);
        }
    }
    furthest_corner(gauge, misfits, worst.distance / PRECISION).unwrap_or(worst)
}

/// The furthest point is most often a corner of the mesh, which gives an exact size and a steady position.
fn furthest_corner(gauge: &Gauge, misfits: &[Misfit], at_least: f64) -> Option<Sample> {
    let mut corners = Vec::new();
    for Misfit { patch, .. } in misfits.iter().filter(|misfit| misfit.patch.bound >= at_least) {
        let triangle = patch.sample.triangle;
        let of_mesh = gauge.from.collider.mesh().triangle(triangle).0;
        for corner in (0..3).filter(|&corner| of_mesh.contains(&patch.shape.0[corner])) {
            let sample = gauge.sample(patch.shape.0[corner], triangle);
            if sample.distance >= at_least && gauge.is_misfit(&near_corners(gauge, patch)[corner]) {
                corners.push(sample);
            }
        }
    }
    let top = corners.iter().map(|corner| corner.distance).fold(0.0, f64::max);
    corners.into_iter().filter(|corner| corner.distance * TIE >= top).max_by(|a, b| order(a.point, b.point))
}
