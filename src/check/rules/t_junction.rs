//! Vertices that lie on another triangle's edge.
//!
//! Only seams count, where one surface carries on into the next. A crate's corner that happens to stand on
//! an edge of the floor is a separate body to a physics engine, with nothing to smooth.

use rustc_hash::FxHashSet;

use super::by_count;
use super::crack::Gap;
use crate::arrays::Mapped;
use crate::check::surface::{Span, Surface};
use crate::check::{Defect, Rule, Severity, groups};
use crate::{Cancelled, text};

pub(super) fn find(surface: &Surface, gaps: &[Gap]) -> Result<Vec<Defect>, Cancelled> {
    // Where a triangle with no area fills the junction, that triangle is the finding.
    let filled: FxHashSet<u32> = surface.degenerate.iter().flat_map(|face| face.corners).collect();
    let seams = surface.scan("Looking for T-junctions", surface.open.seams.len(), |index, seams| {
        let seam @ [a, b] = surface.open.seams[index];
        let front = (surface.normal(a.face()) + surface.normal(b.face())).normalize_or(surface.normal(a.face()));
        if a.agrees_with(b)
            && !surface.lie_together(a, b)
            && junctions(surface, seam).any(|(vertex, _)| !filled.contains(&vertex))
        {
            seams.push((seam, surface.is_buried(surface.middle(a), front)));
        }
    })?;
    let runs = groups::by_vertex(&seams, |([span, _], _)| span.vertices()).into_iter();
    let exposed =
        runs.map(|run| run.into_iter().filter(|(_, buried)| !buried).map(|(seam, _)| seam).collect::<Vec<_>>());
    let cracks = gaps.iter().filter(|gap| !gap.stretch.hidden).flat_map(|gap| gap.edges);
    let cracked: FxHashSet<u32> = cracks.flat_map(|edge| surface.span(edge).vertices()).collect();
    let of_their_own = exposed.filter(|seams| !seams.is_empty() && !follows_from_crack(surface, seams, &cracked));
    Ok(of_their_own.map(|seams| defect(surface, &seams)).collect())
}

/// A tile that has slid far enough to open a crack also leaves its corners just short of its neighbours'.
fn follows_from_crack(surface: &Surface, seams: &[[Span; 2]], cracked: &FxHashSet<u32>) -> bool {
    let all = || seams.iter().flat_map(|&seam| junctions(surface, seam));
    let is_near_miss = |(vertex, host): (u32, Span)| {
        surface.ends(host).iter().any(|end| end.distance(surface.point(vertex)) <= surface.narrow())
    };
    all().all(is_near_miss) && all().any(|(vertex, _)| cracked.contains(&vertex))
}

/// The ends of a seam that are not ends of an edge there, each with that whole edge.
fn junctions(surface: &Surface, seam: [Span; 2]) -> impl Iterator<Item = (u32, Span)> {
    let hosts = seam.mapped(|span| surface.span(span.edge));
    let ends = hosts.into_iter().flat_map(move |host| seam[0].vertices().mapped(|vertex| (vertex, host)));
    ends.filter(|(vertex, host)| !host.vertices().contains(vertex))
}

fn defect(surface: &Surface, seams: &[[Span; 2]]) -> Defect {
    let is_ground = |seam: &[Span; 2]| seam.iter().all(|span| surface.is_walkable(span.face()));
    let on_ground = seams.iter().any(is_ground);
    let worst = seams.iter().filter(|seam| is_ground(seam) == on_ground);
    let worst: Vec<(u32, Span)> = worst.flat_map(|&seam| junctions(surface, seam)).collect();
    let (vertex, host) = worst[groups::most_central(worst.iter().map(|&(vertex, _)| surface.point(vertex)))];
    let vertices: FxHashSet<u32> = seams.iter().flat_map(|&seam| junctions(surface, seam)).map(|(v, _)| v).collect();

    let severity = if on_ground { Severity::Warning } else { Severity::Note };
    Defect {
        position: surface.point(vertex),
        size: worst.iter().map(|&(_, host)| surface.length(host)).fold(0.0, f64::max),
        ..surface.defect_along(Rule::TJunction, severity, &[&[host], seams.as_flattened()].concat())
    }
    .with_message(|defect| {
        format!(
            "{} {} on another triangle's edge {}, so {} can bump on the seam; split the edge there and weld it",
            text::thousands(vertices.len()),
            by_count(vertices.len(), "vertex lies", "vertices lie"),
            defect.place_between(),
            if on_ground { "walking players" } else { "sliding bodies" },
        )
    })
}
