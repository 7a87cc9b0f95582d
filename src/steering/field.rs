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
    distance: f64,
    away: DVec2,
    weight: f64,
}

/// The cosine of the angle within which two cells' directions come from one side.
const SAME_SIDE: f64 = 0.95;

/// In columns: closer to a side than this, the way to it is only rounding.
const ON_SIDE: f64 = 1e-6;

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
        let readings = self.cells.around(at)?.map(|(column, weight)| self.read(storey, column, at, weight));
        let readings = || readings.iter().flatten();
        let nearest =
            readings().min_by(|a, b| a.distance.total_cmp(&b.distance).then(b.weight.total_cmp(&a.weight)))?;
        // Pieces of one side or corner agree with the nearest. Only another obstacle's direction is blended in.
        let away =
            |reading: &Reading| if reading.away.dot(nearest.away) > SAME_SIDE { nearest.away } else { reading.away };
        let total: f64 = readings().map(|reading| reading.weight).sum();
        let circle = self.circles[nearest.piece];
        Some(Nearest {
            distance: nearest.distance * spacing,
            away: readings().map(|reading| away(reading) * reading.weight).sum::<DVec2>() / total,
            from_center: (at - circle.center) * spacing,
            size: circle.radius * spacing,
        })
    }

    fn read(&self, storey: &Storey, column: IVec2, at: DVec2, weight: f64) -> Option<Reading> {
        let index = self.cells[column].piece as usize;
        let piece = self.pieces.get(index).filter(|_| weight > 0.0)?;
        let offset = piece.offset(at);
        let length = offset.length();
        let is_inside = length < ON_SIDE || (piece.hides(offset) && !storey.has_ground(column));
        let (distance, away) = if is_inside { (0.0, piece.outward) } else { (length, offset / length) };
        Some(Reading { piece: index, distance, away, weight })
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
