//! Edges of three or more faces.

use glam::DVec3;

use crate::Cancelled;
use crate::check::surface::{Span, Surface};
use crate::check::{Defect, Rule, Severity, groups};

pub(super) fn find(surface: &Surface) -> Result<Vec<Defect>, Cancelled> {
    let crowded: Vec<&[Span]> = surface.edges.crowded.iter().map(Vec::as_slice).collect();
    let chains = groups::by_vertex(&crowded, |spans| spans[0].vertices());
    surface.scan("Checking shared edges", chains.len(), |index, defects| {
        defects.extend(defect(surface, &chains[index]));
    })
}

/// The highest direction from which an edge is seen in front of one of its faces. A buried edge has none.
fn open_side(surface: &Surface, spans: &[Span]) -> Option<DVec3> {
    let side = |&span: &Span| {
        let (normal, inward) = (surface.normal(span.face()), -surface.outward(span));
        let is_open = !surface.is_buried(surface.middle(span) + inward * surface.metres(0.002), normal);
        is_open.then(|| (normal + inward).normalize())
    };
    let height = |side: &DVec3| surface.world.up.height(*side);
    spans.iter().take(8).filter_map(side).max_by(|a, b| height(a).total_cmp(&height(b)))
}

fn defect(surface: &Surface, edges: &[&[Span]]) -> Option<Defect> {
    let exposed: Vec<_> = edges.iter().filter_map(|&spans| Some((spans, open_side(surface, spans)?))).collect();
    let &(middle, facing) =
        exposed.get(groups::most_central(exposed.iter().map(|(spans, _)| surface.middle(spans[0]))))?;
    let along = surface.defect_along(Rule::NonManifold, Severity::Note, &[middle, &edges.concat()].concat());
    let defect = Defect {
        position: surface.middle(middle[0]),
        size: edges.iter().map(|spans| surface.length(spans[0])).sum(),
        edges: edges.iter().map(|spans| surface.ends(spans[0])).collect(),
        facing,
        ..along
    };
    Some(defect.with_message(|defect| {
        format!(
            "{} faces share {} of edge {}, so an engine cannot tell which one a body slides onto; \
             delete the inner faces or part the pieces",
            middle.len(),
            surface.world.units.describe(defect.size),
            defect.place(),
        )
    }))
}
