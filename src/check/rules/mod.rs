//! The ten rules that look at the surface itself, one in each file.

mod crack;
mod degenerate;
mod duplicate;
mod flipped;
mod hole;
mod inside_out;
mod lip;
mod non_manifold;
mod normal_mismatch;
mod t_junction;

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::groups::Run;
use super::surface::Surface;
use super::{Defect, Rule, Severity};
use crate::{Cancelled, text};

/// Every fault of the surface, under the rule that fits it best.
///
/// That rule is the same whichever rules were chosen, so all of them always run.
pub(super) fn find(surface: &Surface, spawn: Option<DVec3>) -> Result<Vec<Defect>, Cancelled> {
    let inside_out = inside_out::find(surface, spawn)?;
    // Where such a solid meets its neighbours, faces and edges clash. Turning it the right way out mends those too.
    let inverted: FxHashSet<u32> = inside_out.iter().flat_map(|defect| &defect.triangles).copied().collect();
    let is_its_own = |defect: &Defect| !defect.triangles.iter().any(|triangle| inverted.contains(triangle));

    let mut defects = inside_out;
    defects.extend(flipped::find(surface)?.into_iter().filter(is_its_own));
    defects.extend(normal_mismatch::find(surface, &defects)?);

    let mut gaps = crack::gaps(surface)?;
    defects.extend(hole::find(surface, &mut gaps)?);
    defects.extend(crack::find(surface, &gaps));
    defects.extend(lip::find(surface, &gaps)?);
    defects.extend(t_junction::find(surface, &gaps)?);

    defects.extend(degenerate::find(surface));
    defects.extend(duplicate::find(surface).into_iter().chain(non_manifold::find(surface)?).filter(is_its_own));
    Ok(defects)
}

/// A defect at the worst place of a crack or lip.
fn defect_of_run(surface: &Surface, run: &Run, rule: Rule, severity: Severity, noun: &str, advice: &str) -> Defect {
    let worst = run.worst();
    let faces = [worst].into_iter().chain(&run.0).flat_map(|stretch| stretch.faces);
    Defect {
        position: worst.middle(),
        size: run.size(),
        edges: run.0.iter().map(|stretch| stretch.ends).collect(),
        facing: worst.facing,
        ..surface.defect(rule, severity, faces.map(|face| surface.faces[face as usize].triangle))
    }
    .with_message(|defect| {
        let [size, length] = [defect.size, run.length()].map(|length| surface.world.units.describe(length));
        format!("a {size} {noun} runs for {length} {}, {advice}", defect.place_between())
    })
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
