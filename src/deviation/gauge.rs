//! The distance from patches of one shape to the other shape.

use std::cmp::Ordering;

use glam::DVec3;

use super::order;
use crate::arrays::Mapped;
use crate::geometry::Triangle;
use crate::mesh::bulk;
use crate::query::Collider;
use crate::query::inside::Solids;
use crate::query::primitives::closest_on_triangle;
use crate::{Cancelled, Progress, World};

/// How many patches one thread measures between looks at the progress.
const CHUNK: usize = 512;

/// Measures from one shape to the other.
pub(crate) struct Gauge<'a> {
    pub from: Solids<'a>,
    pub to: Solids<'a>,
    pub tolerance: f64,
}

/// A point of the shape that is measured from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub point: DVec3,
    /// Its triangle in that shape.
    pub triangle: u32,
    /// The nearest point of the other shape.
    pub nearest: DVec3,
    pub distance: f64,
}

/// A triangle of the shape that is measured from, or a piece of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub shape: Triangle,
    /// At its centroid.
    pub sample: Sample,
    /// No point of it is further from the centroid.
    pub radius: f64,
    /// No point of it is further from the other shape.
    pub bound: f64,
}

impl Sample {
    /// Further is greater. Ties are settled by position, so that the order of faces does not matter.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| order(self.point, other.point))
    }
}

impl<'a> Gauge<'a> {
    /// Faces that are nearer than `slack` are taken to touch.
    pub fn new([from, to]: [&'a Collider; 2], world: &'a World, slack: f64, tolerance: f64) -> Self {
        let [from, to] = [from, to].mapped(|collider| Solids::new(collider, world, slack));
        // A shape that is out by exactly the tolerance passes, however it was rounded.
        Self { from, to, tolerance: tolerance + slack }
    }

    pub fn sample(&self, point: DVec3, triangle: u32) -> Sample {
        let closest = self.to.collider.closest(point);
        Sample { point, triangle, nearest: closest.point, distance: closest.distance }
    }

    pub fn whole_triangle(&self, triangle: u32) -> Patch {
        self.patch(self.from.collider.mesh().triangle(triangle), triangle)
    }

    /// The two halves of a patch, cut across its longest edge.
    pub fn halves(&self, patch: &Patch) -> [Patch; 2] {
        let rotations = [0, 1, 2].mapped(|first| [0, 1, 2].mapped(|step| patch.shape.0[(first + step) % 3]));
        let longer = |[a, b, _]: &[DVec3; 3], [c, d, _]: &[DVec3; 3]| {
            a.distance_squared(*b).total_cmp(&c.distance_squared(*d)).then_with(|| order(*a + *b, *c + *d))
        };
        let [a, b, c] = rotations.into_iter().max_by(longer).expect("a triangle has edges");
        let middle = a.midpoint(b);
        [[a, middle, c], [middle, b, c]].mapped(|corners| self.patch(Triangle(corners), patch.sample.triangle))
    }

    /// Distance to one triangle is convex, so over a patch it is greatest at a corner. That bound is exact
    /// where both shapes are flat, which lets large matching faces pass in one step.
    fn patch(&self, shape: Triangle, triangle: u32) -> Patch {
        let point = shape.centroid();
        let closest = self.to.collider.closest(point);
        let target = self.to.collider.mesh().triangle(closest.triangle);
        let most = |measure: &dyn Fn(DVec3) -> f64| shape.0.into_iter().map(measure).fold(0.0, f64::max);
        let radius = most(&|corner| corner.distance(point));
        let bound =
            most(&|corner| closest_on_triangle(corner, &target).distance(corner)).min(closest.distance + radius);
        let sample = Sample { point, triangle, nearest: closest.point, distance: closest.distance };
        Patch { shape, sample, radius, bound }
    }

    /// Whether the sample is beyond the tolerance where a player would notice.
    pub fn is_misfit(&self, sample: &Sample) -> bool {
        sample.distance > self.tolerance && !self.is_hidden(sample)
    }

    /// Whether the sample is within the other shape, or within another solid of its own.
    pub fn is_hidden(&self, sample: &Sample) -> bool {
        let normal = self.from.collider.mesh().local_triangle(sample.triangle).normal();
        self.is_backing(sample)
            || self.to.contains(sample.point)
            || self.from.contains(sample.point + normal * 2.0 * self.from.slack)
    }

    /// Whether the sample is under the other shape's ground, or is the far side of a slab whose near side
    /// matches the other shape: a thick collider behind a wall of one quad.
    fn is_backing(&self, sample: &Sample) -> bool {
        self.to.normal_if_behind(sample.point, sample.nearest).is_some_and(|normal| {
            self.to.world.is_walkable(normal)
                || self.from.collider.closest_where(sample.nearest, self.tolerance, |_| true).is_some()
        })
    }

    /// Halves patches, round by round, until `is_fine` accepts them, and hands each on to `finish`.
    ///
    /// Once `budget` patches have been added, the rest are handed on as they are. Every triangle has then
    /// been halved about as often, so it is the largest that are left coarse.
    pub fn refine<T: Send>(
        &self,
        triangles: &[u32],
        mut budget: usize,
        is_fine: impl Fn(&Patch) -> bool + Sync,
        finish: impl Fn(Patch) -> Option<T> + Sync,
        progress: &Progress,
    ) -> Result<Vec<T>, Cancelled> {
        let mut finished = Vec::new();
        let whole = |&triangle: &u32| [self.whole_triangle(triangle)];
        let mut open = round(&[triangles], whole, &is_fine, &finish, &mut finished, progress)?;
        while !open.is_empty()
            && let Some(left) = budget.checked_sub(open.iter().map(Vec::len).sum())
        {
            budget = left;
            open = round(&open, |patch| self.halves(patch), &is_fine, &finish, &mut finished, progress)?;
        }
        round(&open, |&patch| [patch], |_| true, &finish, &mut finished, progress)?;
        Ok(finished)
    }
}

/// Makes patches of the items, finishes those that are fine, and returns the rest. Those stay in the lists that
/// the threads made, since one thread would be long in joining them.
fn round<Item: Sync, T: Send, const N: usize>(
    lists: &[impl AsRef<[Item]>],
    patches: impl Fn(&Item) -> [Patch; N] + Sync,
    is_fine: impl Fn(&Patch) -> bool + Sync,
    finish: impl Fn(Patch) -> Option<T> + Sync,
    finished: &mut Vec<T>,
    progress: &Progress,
) -> Result<Vec<Vec<Patch>>, Cancelled> {
    let of_chunk = |chunk: &[Item]| {
        progress.advance(chunk.len())?;
        let (fine, open): (Vec<Patch>, Vec<Patch>) = chunk.iter().flat_map(&patches).partition(&is_fine);
        Ok((fine.into_iter().filter_map(&finish).collect::<Vec<T>>(), open))
    };
    let chunks: Vec<&[Item]> = lists.iter().flat_map(|list| list.as_ref().chunks(CHUNK)).collect();
    let mut all_open = Vec::new();
    for (done, open) in bulk::try_map(chunks, of_chunk)? {
        finished.extend(done);
        all_open.extend((!open.is_empty()).then_some(open));
    }
    Ok(all_open)
}
