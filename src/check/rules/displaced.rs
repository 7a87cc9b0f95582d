//! Ground that has come loose and moved straight up or down.
//!
//! Something may cover the place, or the step may be where nobody walks over it, so that no other rule speaks. But its
//! open edges still lie exactly over or under those that they were joined to.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::arrays::Mapped;
use crate::check::surface::{PARALLEL, Span, Surface};
use crate::check::{Defect, Rule, Severity, groups};

/// The least height that counts, in metres, as for a lip.
const LOWEST: f64 = 0.000_98;
/// More edges than this over each other are the storeys of a building.
const MOST_STACKED: usize = 8;
/// A larger piece of ground is a level of its own.
const MOST_FACES: usize = 64;

/// `holes` are the edges of the known holes, and `others` the other findings of the ground.
pub(super) fn find<'a>(
    surface: &Surface,
    holes: &FxHashSet<u32>,
    others: impl Iterator<Item = &'a Defect>,
) -> Vec<Defect> {
    let up = surface.world.up;
    let plan = |span: Span| surface.ends(span).mapped(|end| (up.ground(end) + 0.0).to_array().mapped(f64::to_bits));
    let rims = surface.open.rims.iter().filter(|span| !surface.is_leaf(span.face()));
    let mut rims: Vec<_> = rims.map(|&span| (plan(span), span)).collect();
    rims.sort_unstable();

    // The pairs of edges, by the loose shell and the height that it has moved, in tenths of the least.
    let mut moves: BTreeMap<(usize, i64), Vec<[Span; 2]>> = BTreeMap::new();
    for &([from, to], own) in &rims {
        let shell = surface.shells.number_of(own.face());
        if !surface.is_walkable(own.face()) || surface.shells.list[shell].faces.len() > MOST_FACES {
            continue;
        }
        let facing = rims[rims.partition_point(|(key, _)| *key < [to, from])..].iter();
        for &(_, other) in facing.take_while(|(key, _)| *key == [to, from]).take(MOST_STACKED) {
            let ([a, b], [c, d]) = (surface.ends(own), surface.ends(other));
            let (rise, touch) = (up.height(a - d), surface.touch([a, b, c, d]));
            // A ceiling has the same rim as its floor.
            let is_ceiling = surface.world.is_walkable(-surface.normal(other.face()));
            let is_host = surface.shells.of(other.face()).area > surface.shells.list[shell].area;
            let is_in_range = (surface.metres(LOWEST).max(touch)..=surface.agent.height).contains(&rise.abs());
            if is_in_range && (rise - up.height(b - c)).abs() <= touch && is_host && !is_ceiling {
                let step = (10.0 * rise / surface.metres(LOWEST)).round() as i64;
                let near = [step - 1, step + 1].into_iter().find(|&near| moves.contains_key(&(shell, near)));
                moves.entry((shell, near.unwrap_or(step))).or_default().push([own, other]);
            }
        }
    }
    let mut sizes_at: FxHashMap<u32, Vec<f64>> = FxHashMap::default();
    for other in others {
        other.triangles.iter().for_each(|&triangle| sizes_at.entry(triangle).or_default().push(other.size));
    }
    let is_named = |&[own, host]: &[Span; 2]| {
        let rise = up.height(surface.middle(own) - surface.middle(host)).abs();
        // A hairline beside a tile does not speak for its having sunk.
        let has_its_size = |span: Span| {
            let sizes = sizes_at.get(&surface.faces[span.face() as usize].triangle);
            sizes.is_some_and(|sizes| sizes.iter().any(|&size| size >= rise / 2.0))
        };
        [own, host].into_iter().any(|span| holes.contains(&span.edge) || has_its_size(span))
    };
    let is_new = |pairs: &&Vec<[Span; 2]>| !pairs.iter().any(is_named);
    moves.values().filter(is_new).filter_map(|pairs| defect(surface, pairs)).collect()
}

fn defect(surface: &Surface, pairs: &[[Span; 2]]) -> Option<Defect> {
    let way = |[own, _]: &[Span; 2]| (surface.point(own.to) - surface.point(own.from)).normalize();
    // One edge alone, or two opposite ones, is a stair with no risers.
    pairs.iter().find(|pair| way(pair).dot(way(&pairs[0])).abs() < PARALLEL)?;
    let exposed: Vec<&[Span; 2]> = pairs
        .iter()
        .filter(|[_, host]| !surface.is_buried(surface.middle(*host), surface.normal(host.face())))
        .collect();
    let &&[own, host] = exposed.get(groups::most_central(exposed.iter().map(|[_, host]| surface.middle(*host))))?;

    let rise = surface.world.up.height(surface.middle(own) - surface.middle(host));
    let rule = if rise.abs() <= surface.narrow() { Rule::Lip } else { Rule::Hole };
    let along = surface.defect_along(rule, Severity::Warning, pairs.as_flattened());
    Some(Defect { position: surface.middle(host), size: rise.abs(), ..along }.with_message(|defect| {
        format!(
            "a piece of ground {} lies {} {} the edges that it belongs to, so feet catch and rays slip past it; \
             move it back and weld it",
            defect.place(),
            surface.world.units.describe(defect.size),
            if rise < 0.0 { "below" } else { "above" },
        )
    }))
}
