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

/// The highest direction from which an edge is seen in front of one of its faces. There is none for an edge
/// that is buried, or that is only where a crate with no bottom stands on a floor.
fn open_side(surface: &Surface, spans: &[Span]) -> Option<DVec3> {
    let (buried, open): (Vec<Span>, Vec<Span>) = spans.iter().take(8).partition(|&&span| {
        let inside = surface.middle(span) - surface.outward(span) * surface.metres(0.002);
        surface.is_buried(inside, surface.normal(span.face()))
    });
    if let (&[under], &[a, b]) = (&*buried, &*open)
        && (surface.carries_on(under, a) || surface.carries_on(under, b))
    {
        return None;
    }
    let sides = open.iter().map(|&span| (surface.normal(span.face()) - surface.outward(span)).normalize());
    sides.max_by(|a, b| surface.world.up.height(*a).total_cmp(&surface.world.up.height(*b)))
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
