//! Open edges that face each other across a narrow gap with nothing closing it.

use glam::DVec3;

use crate::Cancelled;
use crate::arrays::Mapped;
use crate::check::causes::HAIRLINE;
use crate::check::groups::{Run, Stretch};
use crate::check::surface::{Alongside, Span, Surface};
use crate::check::{Defect, Rule, Severity};

/// A gap is tested this often along its length, in metres.
const SPACING: f64 = 0.25;
/// Geometry within this many metres before or behind a gap closes it.
const BACKING: f64 = 0.1;
/// A wedge that opens wider than any crack, at more than this slope of 3°, is the tip of a notch.
const NOTCH: f64 = 0.052;

/// A stretch of gap and the open edges on its two sides.
pub(super) struct Gap {
    pub edges: [u32; 2],
    pub stretch: Stretch,
}

pub(super) fn gaps(surface: &Surface) -> Result<Vec<Gap>, Cancelled> {
    surface.scan("Looking for cracks", surface.neighbours.pairs.len(), |index, gaps| {
        let edges = surface.neighbours.pairs[index];
        let spans = edges.mapped(|edge| surface.span(edge));
        let Some(beside) = Alongside::new(surface.ends(spans[0]), surface.ends(spans[1])) else { return };
        let [start, end] = [0.0, 1.0].mapped(|share| beside.gap_at(share));
        if start.max(end) > surface.narrow() && (start - end).abs() > NOTCH * beside.length() {
            return;
        }
        let pieces = (beside.length() / surface.metres(SPACING) + 0.4).ceil().clamp(2.0, 256.0);
        for piece in 0..pieces as u32 {
            let shares = [piece, piece + 1].mapped(|end| f64::from(end) / pieces);
            gaps.extend(stretch(surface, spans, &beside, shares).map(|stretch| Gap { edges, stretch }));
        }
    })
}

pub(super) fn find(surface: &Surface, gaps: &[Gap]) -> Vec<Defect> {
    let stretches: Vec<Stretch> = gaps.iter().map(|gap| gap.stretch).collect();
    // A gap that is about as wide as it is long is a nick in a rim.
    let is_slit = |run: &Run| run.diameter() > 2.0 * run.size();
    Run::gather(&stretches, surface.world.units).filter(is_slit).map(|run| defect(surface, &run)).collect()
}

fn stretch(surface: &Surface, spans: [Span; 2], beside: &Alongside, shares: [f64; 2]) -> Option<Stretch> {
    let sides @ [near, far] = beside.at(shares[0].midpoint(shares[1]));
    let touch = surface.touch(spans.into_iter().flat_map(|span| surface.ends(span)));
    if !(touch..=surface.narrow()).contains(&near.distance(far)) || !face_each_other(surface, spans, far - near, touch)
    {
        return None;
    }
    let faces = spans.mapped(Span::face);
    let [first, second] = faces.mapped(|face| surface.normal(face));
    let front = (first + if first.dot(second) < -0.5 { -second } else { second }).normalize_or(first);
    let through = (far - near).cross(beside.first[1] - beside.first[0]).normalize_or(front);
    Some(Stretch {
        ends: shares.mapped(|share| beside.at(share)).mapped(|[near, far]| near.midpoint(far)),
        size: beside.gap_at(shares[0]).max(beside.gap_at(shares[1])).min(surface.narrow()),
        faces,
        facing: front,
        hidden: is_closed(surface, faces, sides, through * through.dot(front).signum())
            || surface.is_buried(near.midpoint(far), front),
    })
}

/// Whether neither edge is behind the other, so that they leave a gap and do not overlap.
fn face_each_other(surface: &Surface, [a, b]: [Span; 2], gap: DVec3, touch: f64) -> bool {
    let (out_of_a, out_of_b) = (surface.outward(a), surface.outward(b));
    if super::lip::look_level(surface, [a, b].mapped(|span| surface.normal(span.face()))) {
        // Between floors, a difference in height alone is a lip.
        let [from, to] = surface.ends(a);
        let level = (to - from).cross(surface.world.up.vector()).normalize_or_zero();
        return gap.dot(level) > touch && gap.dot(out_of_a) > touch && out_of_a.dot(out_of_b) < 0.0;
    }
    gap.dot(out_of_a) > -touch && gap.dot(out_of_b) < touch
}

/// Whether something lies in the gap, just before it or just behind it. `through` points to the front.
fn is_closed(surface: &Surface, faces: [u32; 2], [near, far]: [DVec3; 2], through: DVec3) -> bool {
    let depth = through * surface.metres(BACKING);
    let own_shell =
        |face: u32| faces.iter().any(|&own| surface.shells.number_of(own) == surface.shells.number_of(face));
    let is_covered = |share: f64| {
        let point = near.lerp(far, share);
        // The far skin of a thin solid is met from inside, where a player who got that far is stuck.
        (surface.solids.crossings(point + depth, point - depth).iter())
            .any(|hit| !(faces.contains(&surface.crossed(hit)) || hit.back_face && own_shell(surface.crossed(hit))))
    };
    let is_parted = || {
        let between = surface.solids.crossings(near.lerp(far, 0.1), near.lerp(far, 0.9));
        between.iter().any(|hit| !own_shell(surface.crossed(hit)))
    };
    [0.47, 0.13, 0.87].into_iter().any(is_covered) || is_parted()
}

fn defect(surface: &Surface, run: &Run) -> Defect {
    let lets_agent_through = run.size() >= 2.0 * surface.agent.radius;
    let severity = if lets_agent_through { Severity::Error } else { Severity::Warning };
    let hairline = surface.metres(HAIRLINE) * surface.agent.height / surface.world.agent.height;
    let effect = match run.size() {
        _ if lets_agent_through => "where players slip through",
        gap if gap < hairline => "a hairline that only a ray slips through",
        _ => "where rays and small things slip through",
    };
    super::defect_of_run(surface, run, Rule::Crack, severity).with_message(|defect| {
        let [size, length] = [defect.size, run.length()].mapped(|length| surface.world.units.describe(length));
        format!("a {size} gap runs for {length} {}, {effect}; weld the edges together", defect.place_between())
    })
}
