//! Points on walls where the rows and columns of one fixed lattice meet them.
//!
//! Their number goes with a wall's area, and but for slender faces they do not depend on how it is cut up.

use glam::{DVec2, DVec3};

use crate::Up;
use crate::arrays::Mapped;
use crate::geometry::Triangle;

/// The lattice is shifted by this share of its spacing, off the round numbers on which edges lie.
const SHIFT: f64 = 0.381_966;
/// About the most points on all walls together.
const BUDGET: f64 = 2e6;

pub(super) struct Lattice {
    up: Up,
    spacing: f64,
    /// The most rows, and the most columns, on one triangle. A larger one skips some.
    most: f64,
}

impl Lattice {
    pub fn new(up: Up, spacing: f64, walls: impl Iterator<Item = Triangle> + Clone) -> Self {
        let lines = |wall: Triangle| {
            let size = wall.bounds().size();
            DVec2::new(up.ground(size).abs().max_element(), up.height(size)) / spacing
        };
        let points = |most: f64| {
            walls.clone().map(|wall| lines(wall).min(DVec2::splat(most)).element_product() / 2.0).sum::<f64>()
        };
        let most = [1024.0, 256.0, 64.0, 16.0, 4.0].into_iter().find(|&most| points(most) <= BUDGET).unwrap_or(2.0);
        Self { up, spacing, most }
    }

    pub fn points(&self, wall: &Triangle) -> Vec<DVec3> {
        let (bounds, facing) = (wall.bounds(), self.up.ground(wall.scaled_normal()).abs());
        let along = |point: DVec3| self.up.ground(point)[facing.min_position()];
        let height = |point: DVec3| self.up.height(point);
        let mut points = Vec::new();
        // A rail or a picket can lie between two lines.
        let is_long = wall.longest_edge() > self.spacing;
        let is_slender = is_long && (along(bounds.max) - along(bounds.min)).abs() < self.spacing;
        for row in self.lines(height(bounds.min), height(bounds.max), is_long) {
            let crossing = |[a, b]: [DVec3; 2]| {
                ((height(a) > row) != (height(b) > row)).then(|| a.lerp(b, (row - height(a)) / (height(b) - height(a))))
            };
            let mut ends = wall.edges().into_iter().filter_map(crossing);
            if let (Some(a), Some(b)) = (ends.next(), ends.next()) {
                let columns = self.lines(along(a).min(along(b)), along(a).max(along(b)), is_slender);
                points.extend(columns.map(|column| a.lerp(b, (column - along(a)) / (along(b) - along(a)))));
            }
        }
        points
    }

    /// The lattice's lines from `low` up to but not including `high`; or if `needs_one`, at least the middle.
    fn lines(&self, low: f64, high: f64, needs_one: bool) -> impl Iterator<Item = f64> {
        let [first, end] = [low, high].mapped(|value| (value / self.spacing - SHIFT).ceil());
        let stride = ((end - first) / self.most).ceil().max(1.0);
        let middle = (needs_one && first == end && low < high).then(|| low.midpoint(high));
        (0..((end - first) / stride).ceil() as usize)
            .map(move |line| (first + line as f64 * stride + SHIFT) * self.spacing)
            .chain(middle)
    }
}
