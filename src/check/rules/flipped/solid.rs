//! Closed pieces that are wound both ways.
//!
//! They are taken as the file gives them. Joined by position, a solid is tangled with whatever it is snapped to.

use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use crate::Cancelled;
use crate::arrays::Mapped;
use crate::check::rules::inside_out;
use crate::check::surface::{Shell, Span, Surface};
use crate::disjoint_sets::DisjointSets;
use crate::mesh::bulk;
use crate::sorting;
use crate::sorting::Order;

pub(super) struct Mixed {
    pub vertices: Vec<u32>,
    /// The triangles to flip, in patches.
    pub wrong: Vec<Vec<u32>>,
}

/// A triangle of the file, and the face that stands for it.
type Member = (u32, u32);

pub(super) fn mixed(surface: &Surface, conflicts: &[[Span; 2]]) -> Result<Vec<Mixed>, Cancelled> {
    let spans = conflicts.as_flattened().iter().chain(surface.edges.crowded.iter().flatten());
    let suspects = spans.map(|span| &surface.faces[span.face() as usize]).chain(&surface.copies);
    let mut parts: Vec<usize> = suspects.map(|face| surface.mesh.part_of(face.triangle)).collect();
    parts.sort_unstable();
    parts.dedup();
    let mut found = surface.scan("Checking winding", parts.len(), |index, found| {
        let triangles: Vec<u32> = surface.mesh.parts()[parts[index]].triangle_indices().collect();
        // Solids of one part that touch are still apart by their vertex numbers, unless each face has its own.
        let apart = surface.connected_in_file(&triangles).into_iter().filter(|piece| piece.len() < triangles.len());
        let mut taken = FxHashSet::default();
        for sides in apart.flat_map(|piece| closed_pieces(surface, &piece)) {
            taken.extend(sides.iter().flatten().flatten().map(|&(triangle, _)| triangle));
            found.extend(judge(surface, sides));
        }
        let rest: Vec<u32> = triangles.into_iter().filter(|triangle| !taken.contains(triangle)).collect();
        found.extend(closed_pieces(surface, &rest).into_iter().filter_map(|sides| judge(surface, sides)));
    })?;
    found.order_by(|a: &Mixed, b| a.vertices.cmp(&b.vertices));
    Ok(found)
}

/// The pieces in which every edge has two faces, each as the patches that are wound one way and the other.
fn closed_pieces(surface: &Surface, triangles: &[u32]) -> Vec<[Vec<Vec<Member>>; 2]> {
    let members: Vec<Member> =
        triangles.iter().filter_map(|&triangle| Some((triangle, surface.face_or_original(triangle)?))).collect();
    let edges =
        |(index, &(_, face)): (u32, &Member)| (0..3).map(move |corner| (surface.span(3 * face + corner), index));
    let mut spans: Vec<(Span, u32)> = (0..).zip(&members).flat_map(edges).collect();
    bulk::sort_by(&mut spans, &|a, b| a.0.vertices().cmp(&b.0.vertices()));

    let [mut pieces, mut patches] = [(); 2].mapped(|()| DisjointSets::new(members.len()));
    // Each member is here twice, as it is and turned over. A conflict joins the one of a face to the other of the next.
    let mut windings = DisjointSets::new(2 * members.len());
    let mut open = Vec::new();
    for shared in spans.chunk_by(|a, b| a.0.vertices() == b.0.vertices()) {
        let &[(first, a), (second, b)] = shared else {
            open.extend(shared.iter().map(|&(_, member)| member));
            continue;
        };
        pieces.join(a, b);
        let turn = u32::from(!first.agrees_with(second));
        (0..2).for_each(|side| windings.join(2 * a + side, 2 * b + (side ^ turn)));
        if turn == 0 {
            patches.join(a, b);
        }
    }
    // A surface with a half twist has no right way round.
    open.extend((0..members.len() as u32).filter(|&it| windings.find(2 * it) == windings.find(2 * it + 1)));
    let open: FxHashSet<u32> = open.into_iter().map(|member| pieces.find(member)).collect();

    let mut closed: FxHashMap<u32, [Vec<Vec<Member>>; 2]> = FxHashMap::default();
    for patch in patches.into_groups() {
        let piece = pieces.find(patch[0]);
        if !open.contains(&piece) {
            let side = usize::from(windings.find(2 * patch[0]) != windings.find(2 * piece));
            closed.entry(piece).or_default()[side].push(patch.iter().map(|&it| members[it as usize]).collect());
        }
    }
    sorting::by_key(closed).into_iter().map(|(_, sides)| sides).collect()
}

/// A solid faces outward, and a room inward.
fn judge(surface: &Surface, mut sides: [Vec<Vec<Member>>; 2]) -> Option<Mixed> {
    let faces_of = |side: &Vec<Vec<Member>>| side.iter().flatten().map(|&(_, face)| face).collect::<Vec<u32>>();
    let mut faces = sides.each_ref().mapped(faces_of);
    let apex = surface.shape(*faces[1].first()?).0[0];
    let volume = surface.volume_about(apex, &faces[0]) - surface.volume_about(apex, &faces[1]);
    if volume < 0.0 {
        sides.reverse();
        faces.reverse();
    }
    let ([outward, inward], mut all) = (sides, faces.concat());
    all.sort_unstable();
    let shell = Shell::new(surface, all, false);
    // Two triangles in one place enclose nothing, and are `duplicate`'s.
    if volume.abs() < shell.area * surface.touch([shell.bounds.min, shell.bounds.max]) {
        return None;
    }
    // Something may well be sunk in a crate, so only the spawn makes a room of what mostly faces outward.
    let inward_share = surface.area(&faces[1]) / shell.area;
    let is_room = inward_share > 0.5 && inside_out::is_room(surface, &shell, &faces[1])
        || inward_share > 0.25 && inside_out::holds_spawn(surface, &shell);
    let triangles = |patch: &Vec<Member>| patch.iter().map(|&(triangle, _)| triangle).collect();
    let mut vertices: Vec<u32> = shell.faces.iter().flat_map(|&face| surface.faces[face as usize].corners).collect();
    vertices.sort_unstable();
    vertices.dedup();
    Some(Mixed { vertices, wrong: if is_room { outward } else { inward }.iter().map(triangles).collect() })
}
