//! The cells round the probe, and their triangles.
//!
//! A sphere that rests on a floor often has its centre in the cell above the floor's. A game tests every cell that
//! the sphere overlaps, so those are shown too.

use glam::DVec3;

use super::Probe;
use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::mesh::bulk;
use crate::query::{Cell, faces};
use crate::spatial::Grid;
use crate::{Mesh, NormalSource};

/// A probe rests on what is no further from it than this share of its radius.
const RESTING_GAP: f64 = 0.25;
/// A probe that spans more cells than this along an axis shows only its own.
const WIDEST: i64 = 6;

pub struct Nearby {
    /// The cell that holds the probe's centre, which may be empty.
    pub own: Cell,
    /// The other cells that it overlaps or rests on, where they have triangles.
    pub others: Vec<Aabb>,
    /// Those of all these cells, each once.
    pub triangles: Vec<NearTriangle>,
}

pub struct NearTriangle {
    pub index: u32,
    pub centroid: DVec3,
    pub normal: DVec3,
    pub facing: bool,
}

impl Nearby {
    pub(super) fn new(mesh: &Mesh, grid: &Grid, probe: Probe, normals: NormalSource) -> anyhow::Result<Self> {
        let own = Cell::at(mesh, grid, probe.center, normals)?;
        let shape = probe.shape.grown(probe.radius * RESTING_GAP);
        let reach = DVec3::from_array(DVec3::AXES.mapped(|axis| shape.reach_along(axis)));
        let [low, high] = [probe.center - reach, probe.center + reach].mapped(|corner| grid.cell_of(corner));
        let is_narrow = (0..3).all(|axis| high[axis].saturating_sub(low[axis]) < WIDEST);
        let along = |axis: usize| if is_narrow { low[axis]..=high[axis] } else { own.cell[axis]..=own.cell[axis] };
        let cells = along(0).flat_map(|i| along(1).flat_map(move |j| along(2).map(move |k| [i, j, k])));

        let (mut others, mut indices) = (Vec::new(), Vec::from_iter(own.triangles.iter().map(|it| it.index)));
        for cell in cells.filter(|&cell| cell != own.cell) {
            let bounds = grid.cell_bounds(cell);
            let to_cell = probe.center.clamp(bounds.min, bounds.max) - probe.center;
            if to_cell.length() <= shape.reach_along(to_cell.normalize_or(DVec3::X)) {
                let triangles = grid.triangles_touching(mesh, cell);
                others.extend((!triangles.is_empty()).then_some(bounds));
                indices.extend(triangles);
            }
        }
        indices.sort_unstable();
        indices.dedup();
        let describe = |index| NearTriangle {
            index,
            centroid: mesh.triangle(index).centroid(),
            normal: mesh.normal(index, normals),
            facing: faces(mesh, index, probe.center, normals),
        };
        Ok(Self { own, others, triangles: bulk::look_up(indices.len(), |nth| describe(indices[nth])) })
    }
}
