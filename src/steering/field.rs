//! The raster of nearest obstacles.
//!
//! A distance transform hands the pieces of the outlines from cell to cell. Each cell keeps its piece,
//! not a distance, so a slanted wall and a sharp corner give exact forces between the cells too.

use glam::{DVec2, IVec2};

use super::obstacles::Obstacles;
use super::outline::{self, Circle, Piece};
use super::raster::Raster;
use super::storey::Storey;
use super::tuning::Nearest;
use crate::arrays::Mapped;
use crate::{Cancelled, Progress};

#[derive(Clone, Debug)]
pub(super) struct Field {
    cells: Raster<Cell>,
    pieces: Vec<Piece>,
    /// For each piece.
    circles: Vec<Circle>,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    /// The nearest piece.
    piece: u32,
    /// About the square of its distance, in columns.
    cost: f32,
}

/// What one cell says about a point near it, in columns.
struct Reading {
    piece: usize,
    /// From the piece to the point.
    offset: DVec2,
    distance: f64,
    is_inside: bool,
}

/// In columns: closer to a side than this, the way to it is only rounding.
const ON_SIDE: f64 = 1e-6;
/// In columns: a piece that stands this far in front of the nearest side is another obstacle.
const IN_FRONT: f64 = 0.05;

const NO_PIECE: Cell = Cell { piece: u32::MAX, cost: f32::INFINITY };

impl Field {
    pub fn build(storey: &Storey, obstacles: Obstacles, progress: &Progress) -> Result<Self, Cancelled> {
        let pieces = outline::pieces(storey, obstacles, progress)?;
        let mut cells = Raster::filled(storey.heights.extent(), NO_PIECE);
        for (piece, index) in pieces.iter().zip(0..) {
            cells[piece.column] = Cell { piece: index, cost: cost(piece, piece.column, true) };
        }
        let mut field = Self { cells, circles: outline::circles(&pieces), pieces };
        progress.begin("Spreading forces", 2)?;
        for way in [1, -1] {
            field.sweep(storey, way);
            progress.advance(1)?;
        }
        Ok(field)
    }

    /// From a column to its nearest obstacle, in columns.
    pub fn distance(&self, column: IVec2) -> f64 {
        f64::from(self.cells[column].cost.sqrt())
    }

    /// The obstacle that is nearest a place on the ground, among those of the four cells round it.
    pub fn nearest(&self, storey: &Storey, ground: DVec2) -> Option<Nearest> {
        let (at, spacing) = (storey.lattice.coordinates(ground), storey.lattice.spacing);
        let readings = self.cells.around(at)?.mapped(|(column, _)| self.read(storey, column, at));
        let readings = || readings.iter().flatten();
        // Of a sheet's two faces, the one that the point is in front of.
        let rank = |reading: &&Reading| reading.distance + if reading.is_inside { 0.01 } else { 0.0 };
        let nearest = readings().min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
        let (distance, away) = if nearest.is_inside {
            (0.0, self.pieces[nearest.piece].outward)
        } else {
            let away = nearest.offset / nearest.distance;
            let others =
                readings().filter(|other| !other.is_inside && (nearest.offset - other.offset).dot(away) > IN_FRONT);
            // The blend goes by distance and not by cell, so that the two cancel on the very middle of a gap.
            let blended = others.min_by(|a, b| a.distance.total_cmp(&b.distance)).map_or(away, |other| {
                away.lerp(other.offset / other.distance, (1.0 - (other.distance - nearest.distance)).max(0.0) / 2.0)
            });
            (nearest.distance, blended)
        };
        let circle = self.circles[nearest.piece];
        Some(Nearest {
            distance: distance * spacing,
            away,
            from_center: (at - circle.center) * spacing,
            size: circle.radius * spacing,
        })
    }

    #[inline]
    fn read(&self, storey: &Storey, column: IVec2, at: DVec2) -> Option<Reading> {
        let index = self.cells[column].piece as usize;
        let piece = self.pieces.get(index)?;
        let offset = piece.offset(at);
        let distance = offset.length();
        let is_inside = distance < ON_SIDE || (piece.hides(offset) && !storey.has_ground(column));
        Some(Reading { piece: index, offset, distance, is_inside })
    }

    /// One pass of Danielsson's transform, up the rows for a `way` of 1 and down them for -1.
    fn sweep(&mut self, storey: &Storey, way: i32) {
        let [first, last] = self.cells.extent();
        let behind = [IVec2::NEG_X, IVec2::new(-1, -way), IVec2::new(0, -way), IVec2::new(1, -way)];
        for row in 0..=last.y - first.y {
            let y = if way > 0 { first.y + row } else { last.y - row };
            (first.x..=last.x).for_each(|x| self.take_nearer(storey, IVec2::new(x, y), &behind));
            (first.x..=last.x).rev().for_each(|x| self.take_nearer(storey, IVec2::new(x, y), &[IVec2::X]));
        }
    }

    #[inline]
    fn take_nearer(&mut self, storey: &Storey, column: IVec2, directions: &[IVec2]) {
        let (mut best, has_ground) = (self.cells[column], storey.has_ground(column));
        for &direction in directions {
            // Ground takes no piece through a wall or from another floor.
            if let Some(&Cell { piece, .. }) = self.cells.get(column + direction)
                && piece != best.piece
                && piece != NO_PIECE.piece
                && (!has_ground || storey.joins(column, column + direction))
            {
                let cost = cost(&self.pieces[piece as usize], column, has_ground);
                if cost < best.cost {
                    best = Cell { piece, cost };
                }
            }
        }
        self.cells[column] = best;
    }
}

/// Both faces of a sheet are equally near. The penalty gives each cell beside it the face that it sees.
#[inline]
fn cost(piece: &Piece, column: IVec2, has_ground: bool) -> f32 {
    let offset = piece.offset(column.as_dvec2());
    offset.length_squared() as f32 + if !has_ground && piece.hides(offset) { 0.01 } else { 0.0 }
}
