//! The triangles of one grid cell, and which of them face a point.

use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;

use super::error::check_point;
use super::session::faces;
use super::{GridError, QueryError};
use crate::mesh::bulk;
use crate::spatial::Grid;
use crate::{Mesh, NormalSource, Progress};

/// A mesh with a sparse uniform grid over it.
#[derive(Clone, Debug)]
pub struct CellGrid {
    mesh: Arc<Mesh>,
    grid: Grid,
}

/// The cell that holds a point.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cell {
    /// Cell `[i, j, k]` is the cube from `i × size` up to `(i + 1) × size` on each axis.
    pub cell: [i64; 3],
    /// The triangles that touch it, ascending.
    pub triangles: Vec<CellTriangle>,
}

/// A triangle of a [`Cell`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CellTriangle {
    /// Its number.
    pub index: u32,
    /// The mean of its corners, which may lie outside the cell.
    pub centroid: DVec3,
    /// Its unit normal, or zero where it has none.
    pub normal: DVec3,
    /// Whether (point − centroid) · normal ≥ 0.
    pub facing: bool,
}

impl CellGrid {
    /// Builds the grid, on all cores. With no cell size, a useful one is chosen.
    pub fn new(mesh: impl Into<Arc<Mesh>>, cell_size: Option<f64>) -> Result<Self, GridError> {
        let mesh = mesh.into();
        Ok(Self { grid: Grid::build(&mesh, cell_size, &Progress::default())?, mesh })
    }

    /// The length of a cell's side.
    pub fn cell_size(&self) -> f64 {
        self.grid.cell_size()
    }

    /// The cell that holds `at`, with the facing test for each of its triangles.
    pub fn cell(&self, at: DVec3, normals: NormalSource) -> Result<Cell, QueryError> {
        Cell::at(&self.mesh, &self.grid, at, normals)
    }
}

impl Cell {
    pub(crate) fn at(mesh: &Mesh, grid: &Grid, at: DVec3, normals: NormalSource) -> Result<Self, QueryError> {
        check_point("at", at)?;
        let value = at.abs().max_element();
        if value / grid.cell_size() > 1e14 {
            return Err(QueryError::BadNumber { name: "at", wanted: "within 1e14 cells of zero", value });
        }
        let describe = |index| CellTriangle {
            index,
            centroid: mesh.triangle(index).centroid(),
            // Adding zero turns -0 into 0.
            normal: mesh.normal(index, normals) + 0.0,
            facing: faces(mesh, index, at, normals),
        };
        let cell = grid.cell_of(at);
        let indices = grid.triangles_touching(mesh, cell);
        Ok(Self { cell, triangles: bulk::look_up(indices.len(), |nth| describe(indices[nth])) })
    }
}
