//! Every rule. [`table`] lists them, and the rest of this file is the wording that they share.

mod crack;
mod degenerate;
mod displaced;
mod duplicate;
mod fit;
mod flipped;
mod gap;
mod hole;
mod inside_out;
mod lip;
mod missing_face;
pub(crate) mod motion;
mod non_manifold;
mod normal_mismatch;
mod of_surface;
pub(crate) mod play;
mod t_junction;
pub(super) mod table;
mod tunnel;

use rustc_hash::FxHashSet;

use super::causes::Prop;
use super::groups::Run;
use super::surface::Surface;
use super::{Defect, Rule, Severity};
use crate::{Agent, Mesh, World, text};

/// The most faces that one defect highlights.
const MOST_FACES: usize = 20_000;

/// The agent that sizes are judged against. A model that is smaller than the agent is no level, so there the agent is
/// taken to be as tall as the model is long.
pub(super) fn judged_agent(world: &World, mesh: &Mesh) -> Agent {
    let (agent, scale) = (world.agent, (mesh.bounds().diagonal() / world.agent.height).min(1.0));
    Agent { radius: agent.radius * scale, height: agent.height * scale, step: agent.step * scale, ..agent }
}

/// Whether a loose thing this long is a pebble, which the agent steps over without noticing.
fn is_pebble(diameter: f64, agent: &Agent) -> bool {
    diameter <= 1.25 * agent.radius
}

/// The names of the parts that hold the triangles, each once, starting with that of `first`.
fn part_names(mesh: &Mesh, first: u32, triangles: &[u32]) -> Vec<String> {
    let mut listed = FxHashSet::default();
    let names =
        [first].into_iter().chain(triangles.iter().copied()).map(|triangle| &mesh.parts()[mesh.part_of(triangle)].name);
    names.filter(|&name| listed.insert(name)).cloned().collect()
}

/// The part of a triangle, unless that is the whole level.
fn prop_of(mesh: &Mesh, triangle: u32) -> Option<Prop> {
    // Measuring a larger part for each of its findings would take long, and it is no prop.
    const MOST_MEASURED: usize = 10_000;
    let number = mesh.part_of(triangle);
    let part = &mesh.parts()[number];
    let area = part.triangle_indices().take(MOST_MEASURED).map(|index| mesh.local_triangle(index).area()).sum();
    (mesh.parts().len() > 1).then_some(Prop { placing: [number, 0], triangles: part.triangles, area })
}

/// A defect at the worst place of a crack or lip.
fn defect_of_run(surface: &Surface, run: &Run, rule: Rule, severity: Severity) -> Defect {
    let worst = run.worst();
    let faces = [worst].into_iter().chain(&run.0).flat_map(|stretch| stretch.faces);
    Defect {
        position: worst.middle(),
        size: run.size(),
        edges: run.0.iter().map(|stretch| stretch.ends).collect(),
        facing: worst.facing,
        ..surface.defect(rule, severity, faces.map(|face| surface.faces[face as usize].triangle))
    }
}

impl Defect {
    /// "in Floor", "in Floor and Ramp", "in A, B and 3 more".
    fn place(&self) -> String {
        format!("in {}", self.part_list())
    }

    /// As [`Self::place`], but "between Floor and Ramp" for more than one part.
    fn place_between(&self) -> String {
        if self.parts.len() > 1 { format!("between {}", self.part_list()) } else { self.place() }
    }

    fn part_list(&self) -> String {
        match &*self.parts {
            [first, second] => format!("{} and {}", text::printable(first), text::printable(second)),
            parts => text::some_of(parts.iter().map(String::as_str), 2),
        }
    }

    fn with_message(mut self, message: impl FnOnce(&Self) -> String) -> Self {
        self.message = message(&self);
        self
    }
}

/// The words for one thing or for several.
fn by_count<'a>(count: usize, one: &'a str, several: &'a str) -> &'a str {
    if count == 1 { one } else { several }
}
