//! Openings in the ground that no loop of open edges outlines: a gap between closed boxes or right across a road,
//! and the upright slit where two levels of detail meet.
//!
//! Wherever ground ends, rays feel for more of it across or below, with nothing in between.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::hole;
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::check::groups::{Run, Stretch};
use crate::check::surface::{Link, PARALLEL, Surface};
use crate::check::{Defect, Rule, Severity};
use crate::geometry::{Aabb, Triangle};
use crate::mesh::bulk;

/// The narrowest gap in metres, with room for rounding. Closed boxes are often set a little apart on purpose.
const NARROWEST: f64 = 0.039;
/// An edge is felt this often along its length, in metres.
const SPACING: f64 = 0.5;
/// The least height of the unit normal of ground that may have a slit. Terrain is often too steep to walk on.
const STEEPEST: f64 = 0.3;
/// The sine of 2°. Where ground climbs more along a low slit, `lip` does not see it.
const CLIMBS: f64 = 0.035;

/// `claimed` are the edges of the cracks and holes that are known.
pub(super) fn find(surface: &Surface, claimed: &FxHashSet<u32>) -> Result<Vec<Defect>, Cancelled> {
    let feeler = Feeler { surface, claimed, up: surface.world.up.vector() };
    let looks_up = bulk::tabulate(surface.faces.len(), |face| surface.normal(face as u32).dot(feeler.up) >= STEEPEST);
    let found = surface.scan("Looking for gaps", surface.faces.len(), |face, found| {
        if !looks_up[face] {
            return;
        }
        let face = face as u32;
        for edge in (3 * face..3 * face + 3).filter(|edge| !claimed.contains(edge)) {
            let link = surface.edges.across(edge);
            let ends_ground =
                !matches!(link, Link::Twin(twin) if looks_up[twin as usize / 3]) && surface.is_walkable(face);
            if !ends_ground && link != Link::Open || !surface.may_end_ground(edge) {
                continue;
            }
            let [from, to] = surface.ends(surface.span(edge));
            let Some(out) = (to - from).cross(feeler.up).try_normalize() else { continue };
            let pieces = (from.distance(to) / surface.metres(SPACING) + 0.4).ceil().clamp(2.0, 512.0);
            for ends in
                (0..pieces as u32).map(|piece| [piece, piece + 1].mapped(|end| from.lerp(to, f64::from(end) / pieces)))
            {
                let level = ends_ground.then(|| feeler.across(face, ends, out)).flatten().map(|it| (Rule::Crack, it));
                let upright = || (link == Link::Open).then(|| feeler.below(face, ends, out)).flatten();
                found.extend(level.or_else(|| Some((Rule::Hole, upright()?))));
            }
        }
    })?;
    let runs = |rule: Rule| {
        let stretches: Vec<Stretch> =
            found.iter().filter(|(own, _)| *own == rule).map(|&(_, stretch)| stretch).collect();
        Run::gather(&stretches, surface.world.units).collect::<Vec<_>>()
    };
    // A gap that is wider than it is long is where two corners come near each other.
    let gaps =
        runs(Rule::Crack).into_iter().filter(|run| run.diameter() >= (0.9 * run.size()).max(surface.agent.radius));
    // Less is the tip of a sliver that has curled up.
    let is_slit = |run: &Run| {
        run.size() > surface.narrow() / 2.0 && run.length() >= (2.0 * run.size()).max(6.0 * surface.narrow())
    };
    let slits = runs(Rule::Hole).into_iter().filter(is_slit);
    Ok(gaps.map(|run| gap(surface, &run)).chain(slits.map(|run| slit(surface, &run))).collect())
}

struct Feeler<'a> {
    surface: &'a Surface<'a>,
    claimed: &'a FxHashSet<u32>,
    up: DVec3,
}

impl Feeler<'_> {
    fn is_claimed(&self, face: u32) -> bool {
        (3 * face..3 * face + 3).any(|edge| self.claimed.contains(&edge))
    }

    /// The gap from a stretch of edge to ground that faces it, if there is nothing at all under that.
    fn across(&self, face: u32, ends: [DVec3; 2], out: DVec3) -> Option<Stretch> {
        let (surface, agent, up) = (self.surface, self.surface.world.agent, self.up);
        let (near, narrowest) = (ends[0].midpoint(ends[1]), surface.metres(NARROWEST));
        let is_over_nothing = |point: DVec3| surface.solids.is_open_toward(point + up * agent.step, -up);
        if !is_over_nothing(near + out * narrowest / 2.0) {
            return None;
        }
        let (width, far, far_face) = self.facing_ground(near, out)?;
        let ankle = up * (agent.step + surface.narrow());
        let has_room = |feet: DVec3| {
            surface.is_clear(surface.beside(feet, up) + up * narrowest, feet + up * agent.height)
                && !surface.is_buried(feet + up * narrowest, up)
        };
        let [before, beyond] = [near - out * narrowest, far + out * narrowest];
        let is_gap = width >= narrowest
            && !self.is_claimed(far_face)
            && [0.5, 0.9].iter().all(|&share| is_over_nothing(near.lerp(far, share)));
        is_gap.then(|| Stretch {
            ends: ends.mapped(|end| end + (far - near) / 2.0),
            size: width,
            faces: [face, far_face],
            facing: up,
            hidden: !(surface.is_clear(before + ankle, beyond + ankle) && has_room(before) && has_room(beyond)),
        })
    }

    /// The nearest ground within the agent's width and step whose edge runs beside ours: how far, where, and its face.
    fn facing_ground(&self, near: DVec3, out: DVec3) -> Option<(f64, DVec3, u32)> {
        let (surface, agent, up) = (self.surface, self.surface.world.agent, self.up);
        let (widest, along) = (2.0 * agent.radius + surface.touch([near]), out.cross(up));
        let corners = [near, near + out * widest].mapped(|end| [end + up * agent.step, end - up * agent.step]);
        let mut nearest: Option<(f64, DVec3, u32, bool)> = None;
        surface.collider.for_each_overlapping(&Aabb::around(corners.concat()), |triangle| {
            let Some(face) = surface.face_of(triangle).filter(|&face| surface.is_walkable(face)) else { return };
            for [a, b] in surface.shape(face).edges() {
                let [from, to] = [a, b].mapped(|end| (end - near).dot(along));
                let point = a.lerp(b, from / (from - to));
                let width = (point - near).dot(out);
                let is_met = from * to <= 0.0 && (point - near).dot(up).abs() <= agent.step;
                let is_nearer = nearest.is_none_or(|(least, _, other, _)| (width, face) < (least, other));
                if is_met && width > surface.metres(NARROWEST) / 2.0 && width <= widest && is_nearer {
                    nearest =
                        Some((width, point, face, (to - from).abs() >= PARALLEL * (b - a).reject_from(up).length()));
                }
            }
        });
        nearest.and_then(|(width, point, face, is_parallel)| is_parallel.then_some((width, point, face)))
    }

    /// The upright opening from a stretch of open edge down to ground that starts right under it.
    fn below(&self, face: u32, ends: [DVec3; 2], out: DVec3) -> Option<Stretch> {
        let (surface, up) = (self.surface, self.up);
        let (top, aside) = (ends[0].midpoint(ends[1]), out * surface.narrow());
        let hit =
            surface.collider.ray(top + aside + up * surface.narrow(), top + aside - up * surface.world.agent.height)?;
        let lower = surface.face_of(hit.triangle).filter(|_| !hit.back_face && hit.normal.dot(up) >= STEEPEST)?;
        if (3 * lower..3 * lower + 3).all(|edge| surface.edges.across(edge) != Link::Open) {
            return None;
        }
        let depth_under = |point: DVec3| (point - hit.point).dot(hit.normal) / up.dot(hit.normal);
        let (height, along) = (depth_under(top), (ends[1] - ends[0]).normalize());
        let is_lip = along.dot(hit.normal).abs() <= CLIMBS && height <= surface.narrow();
        if height <= surface.touch(ends).max(surface.metres(0.001)) || is_lip || self.is_claimed(lower) {
            return None;
        }
        let middle = top - up * height / 2.0;
        // Treads with no risers have the floor under them. A terrain may have anything under it, but is one piece.
        let under_edge =
            middle - aside / 2.0 - up * ((aside / 2.0).dot(surface.normal(face)) / up.dot(surface.normal(face))).abs();
        let is_one_piece = surface.shells.number_of(face) == surface.shells.number_of(lower);
        let leads_out = surface
            .solids
            .first_toward(under_edge, -up)
            .is_none_or(|floor| is_one_piece && floor.point.distance(top) > height + 2.0 * surface.narrow());
        let is_other =
            |triangle| surface.face_of(triangle).is_some_and(|it| surface.normal(it).dot(up).abs() < STEEPEST);
        let is_closed = surface.collider.ray_where(middle + aside, middle - 2.0 * aside, is_other).is_some();
        (leads_out && !is_closed).then(|| Stretch {
            ends,
            size: ends.mapped(depth_under).into_iter().fold(height, f64::max),
            faces: [face, lower],
            facing: out,
            hidden: surface.is_buried(middle, out),
        })
    }
}

fn gap(surface: &Surface, run: &Run) -> Defect {
    let up = surface.world.up.vector();
    let rims = |stretch: &Stretch| {
        let half = (stretch.ends[1] - stretch.ends[0]).cross(up).normalize_or_zero() * stretch.size / 2.0;
        stretch.ends.mapped(|end| end - half)
    };
    // It was felt from both sides.
    let defect = Defect {
        edges: run.0.iter().map(rims).collect(),
        ..super::defect_of_run(surface, run, Rule::Crack, Severity::Warning)
    };
    defect.with_message(|defect| {
        let [size, length] =
            [defect.size, run.diameter().max(run.length() / 2.0)].mapped(|it| surface.world.units.describe(it));
        format!(
            "a {size} gap runs for {length} {}, with nothing under it, so feet catch and small things fall out of the \
             level; close it, or put something under it",
            defect.place_between()
        )
    })
}

fn slit(surface: &Surface, run: &Run) -> Defect {
    let (up, worst) = (surface.world.up.vector(), run.worst());
    let lets_agent_through = hole::fits_upright(surface, run.diameter(), run.size());
    let severity = if lets_agent_through { Severity::Error } else { Severity::Warning };
    let foot = |stretch: &Stretch, end: DVec3| {
        let (floor, normal) = (surface.shape(stretch.faces[1]), surface.normal(stretch.faces[1]));
        end - up * (end - floor.0[0]).dot(normal) / up.dot(normal)
    };
    let curtain = |stretch: &Stretch| {
        let ([a, b], [c, d]) = (stretch.ends, stretch.ends.mapped(|end| foot(stretch, end)));
        [[a, c, d], [a, d, b]].mapped(Triangle)
    };
    let mut defect = super::defect_of_run(surface, run, Rule::Hole, severity);
    defect.position = worst.middle().midpoint(foot(worst, worst.middle()));
    defect.edges.extend(run.0.iter().map(|stretch| stretch.ends.mapped(|end| foot(stretch, end))));
    defect.faces = run.0.iter().flat_map(curtain).collect();
    defect.with_message(|defect| {
        let [size, length] = [defect.size, run.length()].mapped(|length| surface.world.units.describe(length));
        format!(
            "an upright opening {size} high runs for {length} {}, where {} get under the ground; weld the edges together, \
             or add a face between them",
            defect.place_between(),
            if lets_agent_through { "players" } else { "shots and small things" },
        )
    })
}
