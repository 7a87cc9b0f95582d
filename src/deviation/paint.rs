//! The distances between the two shapes, as small triangles for the `fit` layer to colour.

use super::comparison::{Comparison, Side};
use super::gauge::Patch;
use crate::geometry::Triangle;
use crate::{Cancelled, Progress};

/// The most patches of each shape. Of a shape with more triangles, those that fit worst are kept.
const MOST_PATCHES: usize = 200_000;
/// How many patches halving may add to each shape.
const BUDGET: usize = 60_000;

/// Both shapes, each painted with its distance from the other. Lengths are in the file's units.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Painting {
    pub collision: Vec<PaintedPatch>,
    pub seen: Vec<PaintedPatch>,
    pub tolerance: f64,
    /// The largest distance of any patch that is not hidden, for the top of the scale.
    pub largest: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PaintedPatch {
    pub shape: Triangle,
    /// From its centroid to the other shape.
    pub distance: f64,
    /// It is beyond the tolerance but inside a solid or under the ground, where that does no harm.
    pub hidden: bool,
    /// It belongs to a part that is its own collision, so it is in both lists.
    pub shared: bool,
}

impl Comparison {
    pub fn paint(&self, progress: &Progress) -> Result<Painting, Cancelled> {
        let collision = self.paint_side(&self.collision, &self.seen, progress)?;
        let seen = self.paint_side(&self.seen, &self.collision, progress)?;
        let largest = collision.iter().chain(&seen).map(PaintedPatch::harm).fold(0.0, f64::max);
        Ok(Painting { collision, seen, tolerance: self.tolerance, largest })
    }

    fn paint_side(&self, from: &Side, to: &Side, progress: &Progress) -> Result<Vec<PaintedPatch>, Cancelled> {
        let (gauge, triangles) = (self.gauge(from, to), from.triangles(false));
        progress.begin("Painting distances", triangles.len() + BUDGET)?;
        // A patch is of one colour when it all fits closely, or is small beside its distance.
        let is_fine = |patch: &Patch| {
            patch.bound <= gauge.tolerance / 2.0
                || patch.radius <= (gauge.tolerance / 2.0).max(patch.sample.distance / 16.0)
        };
        let finish = |Patch { shape, sample, .. }| {
            let hidden = sample.distance > gauge.tolerance && gauge.is_hidden(&sample);
            Some(PaintedPatch { shape, distance: sample.distance, hidden, shared: false })
        };
        let mut patches = gauge.refine(&triangles, BUDGET, is_fine, finish, progress)?;
        if patches.len() > MOST_PATCHES {
            patches.select_nth_unstable_by(MOST_PATCHES, |a, b| b.harm().total_cmp(&a.harm()));
            patches.truncate(MOST_PATCHES);
        }
        let shared = from.triangles(true).into_iter().take(MOST_PATCHES - patches.len());
        let shapes = shared.map(|triangle| from.mesh().triangle(triangle));
        patches.extend(shapes.map(|shape| PaintedPatch { shape, distance: 0.0, hidden: false, shared: true }));
        Ok(patches)
    }
}

impl PaintedPatch {
    fn harm(&self) -> f64 {
        if self.hidden { 0.0 } else { self.distance }
    }
}
