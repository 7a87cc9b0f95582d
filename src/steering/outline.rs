//! The outlines of the obstacles, as short exact pieces that are seen from the border of the ground.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::obstacles::{Obstacles, Side};
use super::raster::Raster;
use super::storey::Storey;
use crate::arrays::Mapped;
use crate::disjoint_sets::DisjointSets;
use crate::ground::DIRECTIONS;
use crate::ground::slice::nearest_on;
use crate::mesh::bulk;
use crate::{Cancelled, Progress, World};

/// In columns: how much of an edge is kept each way. Further on, it may have left the body's height.
const PIECE_LENGTH: f64 = 3.0;
/// The sine of the angle within which an edge runs across the line of sight.
const SIDEWAYS: f64 = 0.1;

/// A short piece of an obstacle's outline, in columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    /// The column on the border of the ground that it was seen from.
    pub column: IVec2,
    /// From the piece toward that column.
    pub outward: DVec2,
    ends: [DVec2; 2],
}

/// The circle round one obstacle, in columns.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Circle {
    pub center: DVec2,
    pub radius: f64,
}

impl Piece {
    fn new(column: IVec2, Side { point, edge }: Side, spacing: f64) -> Self {
        let outward = -point.normalize_or_zero();
        // From a corner, the edge may be a diagonal of the obstacle's top, which is no part of its outline.
        let ends =
            edge.mapped(|end| if (end - point).normalize_or_zero().dot(outward) > -SIDEWAYS { end } else { point });
        let ends = ends.mapped(|end| column.as_dvec2() + point.move_towards(end, PIECE_LENGTH * spacing) / spacing);
        Self { column, outward, ends }
    }

    /// From the piece to a point.
    #[inline]
    pub fn offset(&self, at: DVec2) -> DVec2 {
        -nearest_on(self.ends.mapped(|end| end - at))
    }

    /// Whether a point at this offset is behind the piece.
    pub fn hides(&self, offset: DVec2) -> bool {
        offset.dot(self.outward) < 0.0
    }
}

/// The nearest side to each column on the border of the ground.
pub(super) fn pieces(storey: &Storey, obstacles: Obstacles, progress: &Progress) -> Result<Vec<Piece>, Cancelled> {
    let parted = |column| DIRECTIONS.into_iter().filter(move |&direction| !storey.joins(column, column + direction));
    let border: Vec<IVec2> = bulk::gather(storey.heights.values.len(), |index| {
        Some(storey.heights.column_of(index))
            .filter(|&column| storey.has_ground(column) && parted(column).next().is_some())
    });
    let outside = outside(storey);
    let World { up, agent, .. } = *obstacles.world;

    // A pit, or a drop to other ground of the storey. The open rim of the level does not repel.
    let drop = |column: IVec2| {
        let is_drop = |next: IVec2| {
            if storey.has_ground(next) { storey.heights[next] < storey.heights[column] } else { !outside[next] }
        };
        let direction = parted(column).find(|&direction| obstacles.named.is_empty() && is_drop(column + direction))?;
        let over_drop = storey.lattice.point(column + direction, storey.heights[column]);
        let edge = up.ground(obstacles.collider.closest(over_drop).point - storey.point(column));
        // The column may lean over the edge, so the outline is put where the lean must end.
        let point =
            edge + (up.ground(over_drop - storey.point(column)) - edge).normalize_or_zero() * agent.radius * 0.75;
        Some(Side { point, edge: [point; 2] })
    };
    progress.begin("Finding obstacles", border.len())?;
    let pieces: Vec<Option<Piece>> = bulk::try_map(border, |column| {
        let side = obstacles.repelling(storey.point(column), 2.0 * agent.radius).or_else(|| drop(column));
        progress.advance(1).map(|()| side.map(|side| Piece::new(column, side, storey.lattice.spacing)))
    })?;
    Ok(pieces.into_iter().flatten().collect())
}

/// The columns without ground that are not enclosed by it.
fn outside(storey: &Storey) -> Raster<bool> {
    let extent = storey.heights.extent();
    let mut outside = Raster::filled(extent, false);
    let mut pending = vec![extent[0]];
    while let Some(column) = pending.pop() {
        if outside.get(column) == Some(&false) && !storey.has_ground(column) {
            outside[column] = true;
            pending.extend(DIRECTIONS[..4].iter().map(|&direction| column + direction));
        }
    }
    outside
}

/// For each piece, the circle round its obstacle: all the pieces that were seen from neighbouring columns.
pub(super) fn circles(pieces: &[Piece]) -> Vec<Circle> {
    let seen_from: FxHashMap<IVec2, u32> = pieces.iter().map(|piece| piece.column).zip(0..).collect();
    let mut sets = DisjointSets::new(pieces.len());
    for (piece, index) in pieces.iter().zip(0..) {
        let neighbours = DIRECTIONS.iter().filter_map(|&direction| seen_from.get(&(piece.column + direction)));
        neighbours.for_each(|&other| sets.join(index, other));
    }
    let mut circles = vec![Circle::default(); pieces.len()];
    for members in sets.into_groups() {
        let points = || members.iter().flat_map(|&member| pieces[member as usize].ends);
        let center = points().fold(DVec2::MAX, DVec2::min).midpoint(points().fold(DVec2::MIN, DVec2::max));
        let radius = points().map(|point| point.distance(center)).fold(0.0, f64::max);
        members.iter().for_each(|&member| circles[member as usize] = Circle { center, radius });
    }
    circles
}
