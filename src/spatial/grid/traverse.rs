//! A search through the cells, nearest first.
//!
//! Stepping from cell to cell would crawl through empty space, of which a sparse grid is mostly
//! made. This visits the same cells in the same order, but finds them through their bricks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{CellIndex, Grid, brick};
use crate::Mesh;
use crate::geometry::Aabb;
use crate::spatial::{Boxes, Index, Observer, Search};

/// How many bricks share one box.
pub(super) const GROUP: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Cell(CellIndex, usize),
    Brick(usize),
    Group(usize),
}

/// The places still to visit, by the bits of their cost, which order as the costs do.
struct Queue {
    places: BinaryHeap<Reverse<(u32, Place)>>,
    origin: DVec3,
    /// More than a triangle can stand out of the cells that list it.
    margin: f64,
}

impl Queue {
    fn offer(&mut self, search: &impl Search, place: Place, bounds: Aabb) {
        let margin = self.margin + 4.0 * f64::EPSILON * bounds.min.abs().max_element();
        if let Some(cost) = cost(search, bounds.moved(-self.origin).grown(margin)) {
            self.places.push(Reverse((cost.abs().to_bits(), place)));
        }
    }

    fn next(&mut self, limit: f32) -> Option<Place> {
        let Reverse((cost, place)) = self.places.pop()?;
        (f32::from_bits(cost) <= limit).then_some(place)
    }
}

impl Index for Grid {
    fn search<S: Search>(&self, mesh: &Mesh, search: &mut S, observer: &mut impl Observer) {
        observer.test(&self.oversized);
        for &index in &self.oversized {
            test(mesh, search, index);
        }
        let mut queue = Queue { places: BinaryHeap::new(), origin: mesh.origin(), margin: 1e-7 * self.cell_size() };
        for (number, &bounds) in self.groups.iter().enumerate() {
            queue.offer(search, Place::Group(number), bounds);
        }
        let mut seen = FxHashSet::default();
        while let Some(place) = queue.next(search.limit()) {
            match place {
                Place::Group(group) => {
                    for (number, brick) in self.bricks.iter().enumerate().skip(group * GROUP).take(GROUP) {
                        queue.offer(search, Place::Brick(number), self.lattice.bounds(brick.corner, brick::SIDE));
                    }
                }
                Place::Brick(number) => {
                    for (cell, slot) in self.bricks[number].cells() {
                        queue.offer(search, Place::Cell(cell, slot), self.cell_bounds(cell));
                    }
                }
                Place::Cell(cell, slot) => {
                    observer.visit(|| self.cell_bounds(cell));
                    observer.test(self.list(slot));
                    for &index in self.list(slot).iter().filter(|&&index| seen.insert(index)) {
                        test(mesh, search, index);
                    }
                }
            }
        }
    }
}

/// Tries the triangle's box first, as the tree does.
fn test(mesh: &Mesh, search: &mut impl Search, index: u32) {
    let triangle = mesh.local_triangle(index);
    if cost(search, triangle.bounds()).is_some() {
        search.test(index, &triangle);
    }
}

fn cost(search: &impl Search, bounds: Aabb) -> Option<f32> {
    let (costs, within) = search.rate(&Boxes::around(bounds));
    (within != 0).then(|| costs.x)
}
