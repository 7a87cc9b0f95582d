//! Faces that are wound the wrong way.
//!
//! Where two faces are wound against each other, area does not say which is wrong: a block may have four of its six
//! sides inward. So [`solid`] judges each closed piece by what it encloses, and [`evidence`] judges the rest by what
//! the agent sees and which way the floors face.

mod evidence;
mod patches;
mod solid;

use rustc_hash::FxHashSet;

use super::by_count;
use crate::check::surface::{Span, Surface};
use crate::check::{Defect, Rule, Severity, groups};
use crate::sorting::Order;
use crate::{Cancelled, text};
use patches::Patches;

/// `inverted` are the triangles of solids that face inward as a whole.
pub(super) fn find(surface: &Surface, inverted: &FxHashSet<u32>) -> Result<Vec<Defect>, Cancelled> {
    let seams = surface.open.seams.iter().filter(|&&[a, b]| !a.agrees_with(b) && is_smooth(surface, [a, b]));
    let all_conflicts: Vec<[Span; 2]> = surface.edges.conflicts.iter().chain(seams).copied().collect();

    // The pieces round a solid that is wound both ways clash with it, through no fault of theirs.
    let solids = solid::mixed(surface, &all_conflicts)?;
    let judged: FxHashSet<u32> = solids.iter().flat_map(|solid| &solid.vertices).copied().collect();
    let mut conflicts = all_conflicts.clone();
    conflicts.retain(|[span, _]| !span.vertices().iter().all(|vertex| judged.contains(vertex)));
    let mut wrong: Vec<Vec<u32>> = solids.into_iter().flat_map(|solid| solid.wrong).collect();

    let as_triangles = |faces: Vec<u32>| faces.iter().map(|&face| surface.faces[face as usize].triangle).collect();
    if !conflicts.is_empty() || surface.reach.is_some() {
        let patches = Patches::across_smooth_seams(surface);
        let sides = patches.opposed_sides(&conflicts, true)?;
        wrong.extend(sides.into_iter().flat_map(|sides| evidence::wrong_side(surface, sides)).map(as_triangles));
        wrong.extend(patches.wrong_within(&conflicts).into_iter().map(as_triangles));
        let named: FxHashSet<u32> = wrong.iter().flatten().chain(inverted).copied().collect();
        wrong.extend(evidence::trodden_backs(surface, &patches, &named)?.into_iter().map(as_triangles));
    }
    let mut named = FxHashSet::default();
    wrong.iter_mut().for_each(|triangles| triangles.retain(|&triangle| named.insert(triangle)));
    wrong.retain(|triangles| !triangles.is_empty());
    let mut defects: Vec<Defect> = wrong.iter().map(|triangles| defect(surface, triangles)).collect();
    remember_smaller_sides(surface, &all_conflicts, &mut defects)?;
    Ok(defects)
}

/// Separate pieces meet along seams at any angle, so only one that carries the surface on says anything.
fn is_smooth(surface: &Surface, [a, b]: [Span; 2]) -> bool {
    // The cosine of 135°.
    surface.outward(a).dot(surface.outward(b)) < -0.7
}

/// The first release blamed the side with less area. Its baselines go on accepting the fault on the other side.
fn remember_smaller_sides(surface: &Surface, conflicts: &[[Span; 2]], defects: &mut [Defect]) -> Result<(), Cancelled> {
    if conflicts.is_empty() || defects.is_empty() {
        return Ok(());
    }
    let corners = |face: u32| surface.faces[face as usize].corners;
    let mut at_vertex: Vec<(u32, usize)> = Vec::new();
    for (index, defect) in defects.iter().enumerate() {
        let faces = defect.triangles.iter().filter_map(|&triangle| surface.face_of(triangle));
        at_vertex.extend(faces.flat_map(corners).map(|vertex| (vertex, index)));
    }
    at_vertex.sort_unstable();
    let sides = Patches::across_all_seams(surface).opposed_sides(conflicts, false)?;
    for patch in
        sides.into_iter().flat_map(|sides| evidence::smaller_first(surface, sides).into_iter().next()).flatten()
    {
        let position = surface.defect_over(Rule::Flipped, Severity::Error, &patch).position;
        for vertex in patch.iter().flat_map(|&face| corners(face)) {
            let from = at_vertex.partition_point(|&(at, _)| at < vertex);
            for &(_, index) in at_vertex[from..].iter().take_while(|&&(at, _)| at == vertex) {
                let defect = &mut defects[index];
                if defect.position != position && defect.formerly.last() != Some(&position) {
                    defect.formerly.push(position);
                }
            }
        }
    }
    Ok(())
}

fn defect(surface: &Surface, triangles: &[u32]) -> Defect {
    let mut faces: Vec<u32> = triangles.iter().filter_map(|&triangle| surface.face_or_original(triangle)).collect();
    faces.sort_unstable();
    let lets_agent_through = has_room_for_agent(surface, &faces);
    let severity = if lets_agent_through { Severity::Error } else { Severity::Warning };
    // A face that it has in common with a neighbour may stand under the neighbour's number.
    let mut own = triangles.to_vec();
    own.sort_unstable();
    let Defect { triangles, parts, line, .. } = surface.defect(Rule::Flipped, severity, own);
    let over = surface.defect_over(Rule::Flipped, severity, &faces);
    Defect { triangles, parts, line, facing: -over.facing, ..over }.with_message(|defect| {
        format!(
            "{} {} {} the wrong way, so one-sided collision lets {} through; flip {}",
            text::count(faces.len(), "triangle"),
            defect.place(),
            by_count(faces.len(), "faces", "face"),
            if lets_agent_through { "players" } else { "shots and small things" },
            by_count(faces.len(), "it", "them"),
        )
    })
}

/// Whether some point of the faces is the agent's radius from their rim.
fn has_room_for_agent(surface: &Surface, faces: &[u32]) -> bool {
    const MOST_TRIED: usize = 64;
    let mut spans: Vec<Span> =
        faces.iter().flat_map(|&face| 3 * face..3 * face + 3).map(|it| surface.span(it)).collect();
    spans.order_by_key(|span| span.vertices());
    let (rim, inner): (Vec<&[Span]>, Vec<_>) =
        spans.chunk_by(|a, b| a.vertices() == b.vertices()).partition(|shared| shared.len() == 1);
    let incentre = |&face: &u32| {
        let [a, b, c] = surface.shape(face).0;
        let [at_a, at_b, at_c] = [b.distance(c), c.distance(a), a.distance(b)];
        a + ((b - a) * at_b + (c - a) * at_c) / (at_a + at_b + at_c)
    };
    let middles = groups::spread(&inner, MOST_TRIED).map(|shared| surface.middle(shared[0]));
    groups::spread(faces, MOST_TRIED).map(incentre).chain(middles).any(|point| {
        rim.iter().all(|shared| groups::distance_to_edge(point, surface.ends(shared[0])) >= surface.agent.radius)
    })
}
