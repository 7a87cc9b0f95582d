//! The pass of the rules that look at the surface itself.

use rustc_hash::FxHashSet;

use super::{
    crack, degenerate, displaced, duplicate, flipped, gap, hole, inside_out, lip, missing_face, non_manifold,
    normal_mismatch, t_junction,
};
use crate::Cancelled;
use crate::check::Defect;
use crate::check::surface::Surface;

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
    let hole::Holes { defects: holes, rims: mut claimed, explained } = hole::find(surface, &mut gaps)?;
    claimed.extend(gaps.iter().filter(|gap| !gap.stretch.hidden).flat_map(|gap| gap.edges));
    let mut openings = gap::find(surface, &claimed)?;
    let mut narrow = crack::find(surface, &gaps);
    narrow.extend(lip::find(surface, &gaps)?);
    openings.extend(displaced::find(surface, &explained, openings.iter().chain(&narrow)));
    defects.extend(missing_face::find(surface, &explained, &openings)?);
    defects.extend([holes, openings, narrow].into_iter().flatten());
    defects.extend(t_junction::find(surface, &gaps)?);

    defects.extend(degenerate::find(surface));
    defects.extend(duplicate::find(surface).into_iter().chain(non_manifold::find(surface)?).filter(is_its_own));
    Ok(defects)
}
