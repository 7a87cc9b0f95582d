//! From a storey to a raster of the nearest obstacle.
//!
//! The mesh is asked for its exact sides along the border of the ground. A distance transform then
//! hands those sides from cell to cell, so a slanted wall gives straight, unstepped forces.

use glam::{DVec2, IVec2, Vec2};
use rayon::prelude::*;

use super::obstacles::{Obstacles, Side};
use super::raster::Raster;
use super::storey::Storey;
use crate::disjoint_sets::DisjointSets;
use crate::reach::ground::DIRECTIONS;
use crate::reach::slice::nearest_on;
use crate::{Cancelled, Progress, World};

/// What the map stores for each column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// To the nearest obstacle's outline: zero inside it, and infinite when there is none.
    pub distance: f32,
    /// A unit vector.
    pub away: Vec2,
    /// An index into the map's outlines, when the distance is finite.
    pub outline: u32,
}

/// The circle round one obstacle, in columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub center: DVec2,
    pub radius: f64,
}

/// A short piece of an obstacle's outline, in columns.
#[derive(Clone, Copy)]
struct Piece {
    /// The column on the border of the ground that it was seen from.
    column: IVec2,
    point: DVec2,
    ends: [DVec2; 2],
}

/// The nearest piece that a cell has been offered.
#[derive(Clone, Copy)]
struct Offer {
    piece: u32,
    cost: f32,
}

const NO_OFFER: Offer = Offer { piece: u32::MAX, cost: f32::INFINITY };

/// In columns: how much of an edge is kept each way. Further on, it may have left the body's height.
const PIECE_LENGTH: f64 = 2.0;

pub(super) fn nearest_obstacles(
    storey: &Storey,
    obstacles: Obstacles,
    progress: &Progress,
) -> Result<(Raster<Cell>, Vec<Circle>), Cancelled> {
    let pieces = pieces(storey, obstacles, progress)?;
    let mut offers = Raster::filled(storey.heights.extent(), NO_OFFER);
    for (piece, index) in pieces.iter().zip(0..) {
        offers[piece.column] = Offer { piece: index, cost: piece.cost(piece.column, true) };
    }
    let (outline_of, circles) = outlines(&pieces, &offers);
    progress.begin("Spreading forces", 2)?;
    for way in [1, -1] {
        sweep(storey, &pieces, &mut offers, way);
        progress.advance(1)?;
    }
    let cell = |(index, offer): (usize, &Offer)| match pieces.get(offer.piece as usize) {
        None => Cell { distance: f32::INFINITY, away: Vec2::ZERO, outline: 0 },
        Some(piece) => {
            let column = offers.column_of(index);
            let offset = piece.offset(column);
            let offset = if !storey.has_ground(column) && piece.hides(offset) { DVec2::ZERO } else { offset };
            Cell {
                distance: (offset.length() * storey.lattice.spacing) as f32,
                away: offset.try_normalize().unwrap_or_else(|| piece.outward().normalize_or_zero()).as_vec2(),
                outline: outline_of[offer.piece as usize],
            }
        }
    };
    Ok((offers.with_values(offers.values.par_iter().enumerate().map(cell).collect()), circles))
}

impl Piece {
    fn new(column: IVec2, Side { point, edge }: Side, spacing: f64) -> Self {
        let point = column.as_dvec2() + point / spacing;
        let ends = edge.map(|end| point.move_towards(column.as_dvec2() + end / spacing, PIECE_LENGTH));
        Self { column, point, ends }
    }

    fn outward(&self) -> DVec2 {
        self.column.as_dvec2() - self.point
    }

    /// From the piece to a column.
    #[inline]
    fn offset(&self, column: IVec2) -> DVec2 {
        -nearest_on(self.ends.map(|end| end - column.as_dvec2()))
    }

    fn hides(&self, offset: DVec2) -> bool {
        offset.dot(self.outward()) < 0.0
    }

    /// Both faces of a sheet are equally near. The penalty gives each cell beside it the face that it sees.
    #[inline]
    fn cost(&self, column: IVec2, has_ground: bool) -> f32 {
        let offset = self.offset(column);
        offset.length_squared() as f32 + if !has_ground && self.hides(offset) { 0.01 } else { 0.0 }
    }
}

/// The nearest side to each column on the border of the ground.
fn pieces(storey: &Storey, obstacles: Obstacles, progress: &Progress) -> Result<Vec<Piece>, Cancelled> {
    let parted = |column| DIRECTIONS.into_iter().filter(move |&direction| !storey.joins(column, column + direction));
    let border: Vec<IVec2> = (0..storey.heights.values.len())
        .into_par_iter()
        .map(|index| storey.heights.column_of(index))
        .filter(|&column| storey.has_ground(column) && parted(column).next().is_some())
        .collect();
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
    let pieces: Vec<Option<Piece>> = (border.into_par_iter())
        .map(|column| {
            let side = obstacles.repelling(storey.point(column), 2.0 * agent.radius).or_else(|| drop(column));
            progress.advance(1).map(|()| side.map(|side| Piece::new(column, side, storey.lattice.spacing)))
        })
        .collect::<Result<_, _>>()?;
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

/// Joins the pieces that were seen from neighbouring columns. Gives each piece's outline, and each outline's circle.
fn outlines(pieces: &[Piece], offers: &Raster<Offer>) -> (Vec<u32>, Vec<Circle>) {
    let mut sets = DisjointSets::new(pieces.len());
    for (piece, index) in pieces.iter().zip(0..) {
        let neighbours = DIRECTIONS.iter().map(|&direction| offers[piece.column + direction].piece);
        neighbours.filter(|&other| other != NO_OFFER.piece).for_each(|other| sets.join(index, other));
    }
    let mut outline_of = vec![0; pieces.len()];
    let circle = |(members, outline): (Vec<u32>, u32)| {
        members.iter().for_each(|&member| outline_of[member as usize] = outline);
        let points = || members.iter().flat_map(|&member| pieces[member as usize].ends);
        let center = points().fold(DVec2::MAX, DVec2::min).midpoint(points().fold(DVec2::MIN, DVec2::max));
        Circle { center, radius: points().map(|point| point.distance(center)).fold(0.0, f64::max) }
    };
    let circles = sets.into_groups().into_iter().zip(0..).map(circle).collect();
    (outline_of, circles)
}

/// One pass of Danielsson's transform, up the rows for a `way` of 1 and down them for -1.
fn sweep(storey: &Storey, pieces: &[Piece], offers: &mut Raster<Offer>, way: i32) {
    let [first, last] = offers.extent();
    let mut take = |column: IVec2, directions: &[IVec2]| {
        let (mut best, has_ground) = (offers[column], storey.has_ground(column));
        for &direction in directions {
            // Ground takes no piece through a wall or from another floor.
            if let Some(&Offer { piece, .. }) = offers.get(column + direction)
                && piece != best.piece
                && piece != NO_OFFER.piece
                && (!has_ground || storey.joins(column, column + direction))
            {
                let cost = pieces[piece as usize].cost(column, has_ground);
                if cost < best.cost {
                    best = Offer { piece, cost };
                }
            }
        }
        offers[column] = best;
    };
    let behind = [IVec2::NEG_X, IVec2::new(-1, -way), IVec2::new(0, -way), IVec2::new(1, -way)];
    for row in 0..=last.y - first.y {
        let y = if way > 0 { first.y + row } else { last.y - row };
        (first.x..=last.x).for_each(|x| take(IVec2::new(x, y), &behind));
        (first.x..=last.x).rev().for_each(|x| take(IVec2::new(x, y), &[IVec2::X]));
    }
}
