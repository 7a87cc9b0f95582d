//! The connected pieces of the surface.

use glam::DVec3;

use super::{Span, Surface, in_chunks};
use crate::Cancelled;
use crate::check::groups;
use crate::geometry::{Aabb, Triangle};
use crate::mesh::bulk;
use crate::sorting::Order;

#[derive(Default)]
pub(in crate::check) struct Shells {
    pub list: Vec<Shell>,
    shell_of: Vec<u32>,
}

/// Faces that are connected across edges and seams.
pub(in crate::check) struct Shell {
    /// Ascending.
    pub faces: Vec<u32>,
    pub bounds: Aabb,
    pub area: f64,
    /// What it encloses, if it is closed and wound one way throughout: below zero when it faces inward.
    pub volume: Option<f64>,
}

impl Shells {
    pub(super) fn new(surface: &Surface) -> Result<Self, Cancelled> {
        surface.progress.begin("Finding closed surfaces", 1)?;
        let mut sets = surface.joined_across_twins();
        let (agreeing, conflicting): (Vec<[Span; 2]>, Vec<_>) =
            surface.open.seams.iter().partition(|[a, b]| a.agrees_with(*b));
        agreeing.iter().for_each(|[a, b]| sets.join(a.face(), b.face()));
        let conflicts = || surface.edges.conflicts.iter().chain(&conflicting);
        conflicts().for_each(|[a, b]| sets.join(a.face(), b.face()));

        let (groups, shell_of) = sets.into_numbered_groups();
        let mut closed = vec![true; groups.len()];
        let unbalanced = surface.edges.crowded.iter().flat_map(|spans| unbalanced(spans, &shell_of));
        for span in surface.open.rims.iter().chain(conflicts().flatten()).copied().chain(unbalanced) {
            closed[shell_of[span.face() as usize] as usize] = false;
        }
        let list = bulk::map(groups.into_iter().zip(closed), |(faces, closed)| Shell::new(surface, faces, closed));
        Ok(Self { list, shell_of })
    }

    pub fn number_of(&self, face: u32) -> usize {
        self.shell_of[face as usize] as usize
    }

    pub fn of(&self, face: u32) -> &Shell {
        &self.list[self.number_of(face)]
    }
}

/// One span for each shell that does not leave a crowded edge as often as it arrives.
fn unbalanced(spans: &[Span], shell_of: &[u32]) -> Vec<Span> {
    let shell = |span: &Span| shell_of[span.face() as usize];
    let mut spans = spans.to_vec();
    spans.order_by_key(shell);
    let balanced = |own: &[Span]| 2 * own.iter().filter(|span| span.from < span.to).count() == own.len();
    spans.chunk_by(|a, b| shell(a) == shell(b)).filter(|own| !balanced(own)).map(|own| own[0]).collect()
}

impl Shell {
    pub fn new(surface: &Surface, faces: Vec<u32>, closed: bool) -> Self {
        let apex = surface.shape(faces[0]).0[0];
        let nothing = (Aabb::EMPTY, 0.0, 0.0, DVec3::ZERO);
        let add =
            |a: (Aabb, f64, f64, DVec3), b: (Aabb, f64, f64, DVec3)| (a.0.union(b.0), a.1 + b.1, a.2 + b.2, a.3 + b.3);
        let measure = |&face: &u32| {
            let shape @ Triangle([corner, ..]) = surface.shape(face);
            let normal = shape.scaled_normal() / 2.0;
            (shape.bounds(), normal.length(), normal.dot(corner - apex) / 3.0, normal)
        };
        let sums = in_chunks(faces.len(), &|range| faces[range].iter().map(measure).fold(nothing, add));
        let (bounds, area, volume, unclosed) = sums.into_iter().fold(nothing, add);
        // A face that another stands for has no open edge of its own, but its area is left over here.
        let closed = closed && unclosed.length() < 1e-3 * area;
        Self { faces, bounds, area, volume: closed.then_some(volume) }
    }

    pub fn diameter(&self, surface: &Surface) -> f64 {
        groups::diameter(self.faces.iter().flat_map(|&face| surface.shape(face).0))
    }

    /// Whether it is a sheet with a face on each side and nothing between.
    pub fn is_two_sided(&self, surface: &Surface) -> bool {
        self.volume.is_some_and(|volume| volume.abs() < self.area * surface.touch([self.bounds.min, self.bounds.max]))
    }
}
