//! Tiny steps between floors that look level.
//!
//! A lip may be a slab's side, a modelled riser or just the rim of a sheet, so it is not read off the
//! topology. Wherever walkable ground ends, rays feel for more of it just below.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::crack::Gap;
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::check::groups::{Run, Stretch};
use crate::check::surface::{Link, Span, Surface};
use crate::check::{Defect, Rule, Severity};
use crate::mesh::bulk;

/// The lowest lip in metres, with room for rounding.
const LOWEST: f64 = 0.000_98;
/// An edge is felt this often along its length, in metres.
const SPACING: f64 = 0.5;
/// How far out from the edge the lower floor may start, in metres: at once, or past a bevel or a joint.
const STARTS: [f64; 3] = [0.002, 0.015, 0.055];
/// How far, in metres, the upper and the lower floor must carry on. Less is a moulding or a groove.
const UPPER_DEPTH: f64 = 0.05;
const LOWER_DEPTH: f64 = 0.2;
/// The shortest lip in metres.
const SHORTEST: f64 = 0.1;

pub(super) fn find(surface: &Surface, gaps: &[Gap]) -> Result<Vec<Defect>, Cancelled> {
    let cracked: FxHashSet<u32> = gaps.iter().filter(|gap| !gap.stretch.hidden).flat_map(|gap| gap.edges).collect();
    let walkable = bulk::tabulate(surface.faces.len(), |face| surface.is_walkable(face as u32));
    let ends_ground = |edge: u32| match surface.edges.across(edge) {
        Link::Twin(twin) => !walkable[twin as usize / 3],
        Link::Open | Link::Unclear => !cracked.contains(&edge),
    };
    let stretches = surface.scan("Looking for lips", 3 * walkable.len(), |edge, stretches| {
        if walkable[edge / 3] && ends_ground(edge as u32) && surface.may_end_ground(edge as u32) {
            feel_along(surface, surface.span(edge as u32), stretches);
        }
    })?;
    let runs = Run::gather(&stretches, surface.world.units).filter(|run| run.length() >= surface.metres(SHORTEST));
    Ok(runs.map(|run| defect(surface, &run)).collect())
}

/// Whether faces with these normals are both walkable, and within 10° of each other.
pub(super) fn look_level(surface: &Surface, [a, b]: [DVec3; 2]) -> bool {
    surface.world.is_walkable(a) && surface.world.is_walkable(b) && a.dot(b) > 0.985
}

/// The plane of a face that looks upward.
#[derive(Clone, Copy)]
struct Floor {
    face: u32,
    point: DVec3,
    normal: DVec3,
}

impl Floor {
    /// The highest one within a lip's height of a point.
    fn near(surface: &Surface, point: DVec3) -> Option<Self> {
        let up = surface.world.up.vector();
        let reach = up * 1.2 * surface.narrow();
        let looks_up = |triangle| surface.face_of(triangle).is_some_and(|face| surface.normal(face).dot(up) > 0.0);
        let hit = surface.collider.ray_where(point + reach, point - reach, looks_up)?;
        let face = surface.face_of(hit.triangle)?;
        Some(Self { face, point: hit.point, normal: surface.normal(face) })
    }

    /// How far a point is above it.
    fn depth_below(&self, point: DVec3, up: DVec3) -> f64 {
        (point - self.point).dot(self.normal) / up.dot(self.normal)
    }

    /// Its point at a level offset from the one straight below or above `point`.
    fn beside(&self, point: DVec3, offset: DVec3, up: DVec3) -> DVec3 {
        point + offset - up * self.depth_below(point + offset, up)
    }
}

fn feel_along(surface: &Surface, span: Span, stretches: &mut Vec<Stretch>) {
    let [from, to] = surface.ends(span);
    let normal = surface.normal(span.face());
    let pieces = (from.distance(to) / surface.metres(SPACING) + 0.4).ceil().clamp(1.0, 512.0);
    for piece in 0..pieces as u32 {
        let ends = [piece, piece + 1].mapped(|end| from.lerp(to, f64::from(end) / pieces));
        let upper = Floor { face: span.face(), point: ends[0].midpoint(ends[1]), normal };
        stretches.extend(step_down(surface, upper, ends));
    }
}

fn step_down(surface: &Surface, upper: Floor, ends: [DVec3; 2]) -> Option<Stretch> {
    let up = surface.world.up.vector();
    let along = (ends[1] - ends[0]).try_normalize()?;
    let out = along.cross(up).try_normalize()?;
    let lower = STARTS.iter().find_map(|&start| {
        let floor = Floor::near(surface, upper.beside(upper.point, out * surface.metres(start), up));
        floor.filter(|floor| surface.world.is_walkable(floor.normal))
    })?;
    let height = lower.depth_below(upper.point, up);
    let lowest = surface.metres(LOWEST).max(surface.touch(surface.shape(lower.face).0));
    // The side of a ramp that sinks into a floor passes through every height, but climbs by more than 2°.
    let climbs = along.dot(lower.normal).abs() > 0.035;
    if !(lowest..=surface.narrow()).contains(&height) || climbs || !look_level(surface, [upper.normal, lower.normal]) {
        return None;
    }
    let highest = ends.mapped(|end| lower.depth_below(end, up)).into_iter().fold(height, f64::max);
    Some(Stretch {
        ends,
        size: highest.min(surface.narrow()),
        faces: [upper.face, lower.face],
        facing: (out + up).normalize(),
        hidden: !can_be_walked_over(surface, upper, lower, out),
    })
}

/// Whether both floors carry on, with room to stand on them and nothing in between.
fn can_be_walked_over(surface: &Surface, upper: Floor, lower: Floor, out: DVec3) -> bool {
    let up = surface.world.up.vector();
    let foothold = |floor: Floor, other: Floor, offset: DVec3| {
        let found = Floor::near(surface, floor.beside(upper.point, offset, up))?;
        let [off_own, off_other] = [floor, other].mapped(|plane| plane.depth_below(found.point, up).abs());
        let feet = found.point + up * surface.metres(LOWEST);
        let has_room = || surface.is_clear(feet, feet + up * surface.world.agent.height);
        (off_own < off_other && surface.world.is_walkable(found.normal) && has_room()).then_some(feet)
    };
    let Some(above) = foothold(upper, lower, -out * surface.metres(UPPER_DEPTH)) else { return false };
    let Some(below) = foothold(lower, upper, out * surface.metres(LOWER_DEPTH)) else { return false };
    let ankle = up * 2.0 * surface.narrow();
    surface.is_clear(above + ankle, below + ankle) && !surface.is_buried(above, upper.normal)
}

fn defect(surface: &Surface, run: &Run) -> Defect {
    // A step that goes all the way round something is twice as long as that is across, or more.
    let is_pebble = super::is_pebble(run.diameter(), &surface.agent) && run.length() >= 2.0 * run.diameter();
    let severity = if is_pebble { Severity::Note } else { Severity::Warning };
    super::defect_of_run(surface, run, Rule::Lip, severity).with_message(|defect| {
        let [size, length] = [defect.size, run.length()].mapped(|length| surface.world.units.describe(length));
        let place = defect.place_between();
        if is_pebble {
            let across = surface.world.units.describe(run.diameter());
            return format!("a bump {size} high and {across} across {place} is stepped over; it need not collide");
        }
        format!(
            "a {size} step runs for {length} {place}, where the ground looks level but feet and wheels catch; \
             level it or ramp it"
        )
    })
}
