//! What other cell sizes would cost, estimated without building them.
//!
//! The references follow from a formula. The rest comes from counting, with the tree, the triangles
//! in the cells round a few points of the surface.

use glam::DVec3;

use super::sizing::{Load, round_sizes_from};
use super::{Brick, Grid, Lattice, brick};
use crate::Mesh;
use crate::arrays::Mapped;
use crate::mesh::bulk;
use crate::spatial::Tree;

/// How many points are spread by triangle, and again by area.
const POINTS: usize = 48;

/// One point of the plot of cost against cell size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SizeEstimate {
    pub cell_size: f64,
    pub cells: f64,
    pub references: f64,
    pub bytes: f64,
    /// The mean number of triangles in the cells that a probe on the surface overlaps.
    pub tested: f64,
}

/// The sample of a mesh from which any cell size is judged.
#[derive(Clone, Debug)]
pub(crate) struct CellSurvey {
    load: Load,
    smallest: f64,
    by_triangle: Vec<DVec3>,
    by_area: Vec<DVec3>,
}

impl CellSurvey {
    /// Reads the mesh twice. The grid says which triangles to leave out as oversized.
    pub fn new(mesh: &Mesh, grid: &Grid) -> Self {
        let load = Load::of_mesh(mesh, grid.oversized());
        let (mut by_triangle, mut by_area) = (Spread::new(load.triangles), Spread::new(load.area));
        for index in (0..mesh.triangle_count() as u32).filter(|index| grid.oversized().binary_search(index).is_err()) {
            by_triangle.add(mesh, index, 1.0);
            by_area.add(mesh, index, Load::of(&mesh.local_triangle(index)).area);
        }
        let smallest = load.smallest_size(mesh.origin());
        Self { load, smallest, by_triangle: by_triangle.points, by_area: by_area.points }
    }

    /// Estimates for the round sizes within a factor of 20 of `around`, ascending, for a probe of
    /// this radius. Sizes too fine to build are left out.
    pub fn estimates(&self, mesh: &Mesh, tree: &Tree, around: f64, radius: f64) -> Vec<SizeEstimate> {
        let sizes = round_sizes_from((around / 20.0).max(self.smallest)).take_while(|&size| size <= around * 20.0);
        bulk::map(sizes.take(16), |size| self.estimate(&Counter { mesh, tree, lattice: Lattice::new(size) }, radius))
    }

    fn estimate(&self, counter: &Counter<'_>, radius: f64) -> SizeEstimate {
        let cell_size = counter.lattice.size();
        let Load { triangles, length, area, .. } = self.load;
        let (from_outlines, from_areas) = (triangles + length / cell_size, area / (cell_size * cell_size));
        // A reference in a cell of n triangles accounts for 1/n of that cell.
        let share = |points: &[DVec3]| mean(points.iter().map(|&point| counter.in_cell_of(point).recip()));
        let cells = (from_outlines * share(&self.by_triangle) + from_areas * share(&self.by_area)).max(1.0);
        let references = from_outlines + from_areas;
        // A surface fills about one layer of a brick.
        let bricks = cells / (brick::SIDE * brick::SIDE) as f64;
        let bytes = (cells + references) * size_of::<u32>() as f64 + bricks * size_of::<Brick>() as f64;
        let points = self.by_triangle.iter().chain(&self.by_area);
        let tested = mean(points.map(|&point| counter.in_cells_round(point, radius)));
        SizeEstimate { cell_size, cells, references, bytes, tested }
    }
}

/// Points at even steps through some weight of the triangles.
struct Spread {
    step: f64,
    passed: f64,
    points: Vec<DVec3>,
}

impl Spread {
    fn new(total: f64) -> Self {
        Self { step: total / POINTS as f64, passed: 0.0, points: Vec::new() }
    }

    #[inline]
    fn add(&mut self, mesh: &Mesh, index: u32, weight: f64) {
        self.passed += weight;
        while self.points.len() < POINTS && self.passed > self.step * (self.points.len() as f64 + 0.5) {
            // The R2 sequence, folded into the triangle, keeps several points of one triangle apart.
            let [u, v] = [0.754_877_666, 0.569_840_291].mapped(|turn| (0.3 + turn * self.points.len() as f64).fract());
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            let [a, b, c] = mesh.triangle(index).0;
            self.points.push(a + (b - a) * u + (c - a) * v);
        }
    }
}

struct Counter<'a> {
    mesh: &'a Mesh,
    tree: &'a Tree,
    lattice: Lattice,
}

impl Counter<'_> {
    fn in_cell_of(&self, point: DVec3) -> f64 {
        self.in_cells_round(point, 0.0)
    }

    fn in_cells_round(&self, point: DVec3, radius: f64) -> f64 {
        let cells = [point - radius, point + radius].mapped(|corner| self.lattice.cell_of(corner));
        let region = self.lattice.bounds(cells[0], 1).union(self.lattice.bounds(cells[1], 1));
        let touches = |index| self.lattice.touches(self.mesh, index, cells);
        self.tree.estimate_count(&region.moved(-self.mesh.origin()), touches).max(1) as f64
    }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}
