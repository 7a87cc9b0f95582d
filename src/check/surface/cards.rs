//! Loose cards, such as foliage is made of. Those that happen to come near each other are no split surface.

use std::cell::Cell;

use glam::DVec3;

use super::{Beam, Shell, Surface};
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::geometry::{Aabb, BoxTree, Triangle};

const MOST_FACES: usize = 8;
/// So many loose pieces in one place that do not cross are layers, and the rest are not tried.
const MOST_TRIED: usize = 64;
/// The cosine of 10°: a card that leans less may be a tile of the floor, with grass standing in it.
const LEVEL: f64 = 0.985;

/// What makes a shell a card.
#[derive(Clone, Copy, Default)]
pub(super) struct Looseness {
    /// No longer than half the agent.
    is_small: bool,
    /// It passes through another loose piece at an angle.
    is_tangled: bool,
}

impl Surface<'_> {
    /// Whether a face is of a loose piece that is small and stands up, or that passes through another.
    pub fn is_card(&self, face: u32) -> bool {
        let Looseness { is_small, is_tangled } = self.looseness[self.shells.number_of(face)];
        is_tangled || is_small && !self.is_walkable(face)
    }

    /// Whether a face is of a small card that is no ground, even if it looks upward.
    pub fn is_leaf(&self, face: u32) -> bool {
        self.looseness[self.shells.number_of(face)].is_small
            && self.is_card(face)
            && self.world.up.height(self.normal(face)) < LEVEL
    }

    /// For each shell.
    pub(super) fn find_looseness(&self) -> Result<Vec<Looseness>, Cancelled> {
        let loose: Vec<&Shell> = self.shells.list.iter().filter(|shell| shell.faces.len() <= MOST_FACES).collect();
        let tree = BoxTree::new(loose.iter().map(|shell| shell.bounds));
        self.scan("Looking for foliage", self.shells.list.len(), |index, all| {
            let shell = &self.shells.list[index];
            if shell.faces.len() > MOST_FACES {
                return all.push(Looseness::default());
            }
            let diameter = shell.diameter(self);
            let is_small = diameter <= self.agent.height / 2.0;
            let is_in_doubt = !is_small || shell.faces.iter().any(|&face| self.is_walkable(face));
            let is_tangled = is_in_doubt
                && diameter <= 2.0 * self.agent.height
                && shell.faces.iter().any(|&face| self.pierces(face, &loose, &tree));
            all.push(Looseness { is_small, is_tangled });
        })
    }

    fn pierces(&self, face: u32, loose: &[&Shell], tree: &BoxTree) -> bool {
        let (shape, normal) = (self.shape(face), self.normal(face));
        // Pieces that only meet at their rims may be one surface.
        let inner = Triangle(shape.0.mapped(|corner| corner.lerp(shape.centroid(), 0.2)));
        inner.edges().into_iter().any(|[from, to]| {
            let (beam, tried, is_found) = (Beam::new([from, to], 0.0), Cell::new(0), Cell::new(false));
            let is_across = |&other: &u32| {
                let other = self.shape(other);
                (0.05..0.985).contains(&other.normal().dot(normal).abs()) && passes_through([from, to], &other)
            };
            let is_near = |bounds: &Aabb| !is_found.get() && tried.get() < MOST_TRIED && beam.meets(bounds);
            tree.for_each(is_near, |other| {
                tried.set(tried.get() + 1);
                is_found.set(!loose[other].faces.contains(&face) && loose[other].faces.iter().any(is_across));
            });
            is_found.get()
        })
    }
}

fn passes_through([from, to]: [DVec3; 2], triangle: &Triangle) -> bool {
    let normal = triangle.scaled_normal();
    let [start, end] = [from, to].mapped(|point| (point - triangle.0[0]).dot(normal));
    let point = from.lerp(to, start / (start - end));
    start * end <= 0.0 && triangle.edges().iter().all(|&[a, b]| (b - a).cross(point - a).dot(normal) >= 0.0)
}
