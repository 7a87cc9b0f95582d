//! The pass of the rules that look at the surface itself.

use rustc_hash::FxHashSet;

use super::{
    crack, degenerate, displaced, duplicate, flipped, gap, hole, inside_out, lip, non_manifold, normal_mismatch,
    t_junction,
};
use crate::Cancelled;
use crate::check::surface::Surface;
use crate::check::{Defect, Rule};

/// Every fault of the surface, under the rule that fits it best.
///
/// That rule is the same whichever rules were chosen, so all of them always run.
pub(super) fn find(surface: &Surface) -> Result<Vec<Defect>, Cancelled> {
    let inside_out = inside_out::find(surface)?;
    // Where such a solid meets its neighbours, faces and edges clash. Turning it the right way out mends those too.
    let inverted: FxHashSet<u32> = inside_out.iter().flat_map(|defect| &defect.triangles).copied().collect();
    let is_its_own = |defect: &Defect| !defect.triangles.iter().any(|triangle| inverted.contains(triangle));

    let mut defects = inside_out;
    defects.extend(flipped::find(surface, &inverted)?.into_iter().filter(is_its_own));
    let miswound: FxHashSet<u32> = defects.iter().flat_map(|defect| &defect.triangles).copied().collect();
    let is_its_own = |defect: &Defect| !defect.triangles.iter().any(|triangle| miswound.contains(triangle));
    defects.extend(normal_mismatch::find(surface, &miswound)?);

    let mut gaps = crack::gaps(surface)?;
    let (holes, mut claimed) = hole::find(surface, &mut gaps)?;
    claimed.extend(gaps.iter().filter(|gap| !gap.stretch.hidden).flat_map(|gap| gap.edges));
    defects.extend(holes);
    defects.extend(gap::find(surface, &claimed)?);
    defects.extend(crack::find(surface, &gaps));
    defects.extend(lip::find(surface, &gaps)?);
    let of_ground = defects.iter().filter(|defect| matches!(defect.rule, Rule::Hole | Rule::Crack | Rule::Lip));
    defects.extend(displaced::find(surface, &of_ground.flat_map(|defect| &defect.triangles).copied().collect()));
    defects.extend(t_junction::find(surface, &gaps)?);

    defects.extend(degenerate::find(surface));
    defects.extend(duplicate::find(surface).into_iter().chain(non_manifold::find(surface)?).filter(is_its_own));
    Ok(defects)
}
