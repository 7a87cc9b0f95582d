//! `sunk`: a body stayed deep inside something fixed.

use glam::DVec3;

use super::passed_through::Entry;
use super::stage::{Mover, Obstacle, Stage};
use super::{defect_at, enclosure, seen_from_the_side};
use crate::check::{Defect, Rule, Severity};
use crate::query::RayHit;
use crate::recording::Feeler;
use crate::text;

/// The share of a body's least width that is too deep.
const TOO_DEEP: f64 = 0.25;
/// Engines push a body out over several ticks. It has stayed once it has got no shallower for this many,
const STALLED_TICKS: u32 = 3;
/// which is by less than this share of its depth in each,
const PROGRESS: f64 = 0.01;
/// or is still too deep after this many seconds.
const LONGEST_RECOVERY: f64 = 0.5;

/// The ticks in a row for which a body has been too deep.
#[derive(Clone, Default)]
pub(super) struct Stay(Option<Open>);

#[derive(Clone)]
struct Open {
    /// At the first tick, with the greatest depth so far.
    defect: Defect,
    depth: f64,
    stalled: u32,
    has_stayed: bool,
    was_put_there: bool,
}

struct Overlap<'a> {
    depth: f64,
    name: &'a str,
    point: DVec3,
    /// The way out.
    normal: DVec3,
}

impl Stay {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn end(&mut self) -> Option<Defect> {
        self.0.take().filter(|open| open.has_stayed).map(|open| open.defect)
    }

    /// Returns the defect of a stay that ends here.
    pub fn follow(
        &mut self,
        stage: &Stage,
        mover: &Mover,
        obstacles: &[Obstacle],
        entry: Option<&Entry>,
    ) -> Option<Defect> {
        let Some(overlap) = too_deep(stage, mover, obstacles, entry) else { return self.end() };
        let tick = stage.moment.tick();
        let open = self.0.get_or_insert_with(|| Open {
            defect: Defect {
                position: overlap.point,
                edges: vec![[overlap.point, overlap.point - overlap.normal * overlap.depth]],
                facing: seen_from_the_side(-overlap.normal, stage.world.up.vector()),
                ..defect_at(
                    stage,
                    Rule::Sunk,
                    Severity::Warning,
                    stage.moment.line(),
                    &[mover.body.name(), overlap.name],
                )
            },
            depth: f64::INFINITY,
            stalled: 0,
            has_stayed: false,
            was_put_there: mover.before.is_none(),
        });
        let first = open.defect.tick.unwrap_or(tick);
        open.stalled = if overlap.depth > (1.0 - PROGRESS) * open.depth { open.stalled + 1 } else { 0 };
        open.has_stayed |= open.stalled >= STALLED_TICKS || (tick - first) as f64 >= LONGEST_RECOVERY * stage.tick_rate;
        (open.depth, open.defect.size) = (overlap.depth, open.defect.size.max(overlap.depth));
        if open.has_stayed {
            let advice = if open.was_put_there {
                "it was put there, so move its spawn clear"
            } else {
                "see what pressed it in, and that their layers and masks meet"
            };
            open.defect.message = format!(
                "{} was up to {} inside {} from tick {first} to tick {tick}; {advice}",
                mover.name(),
                stage.describe(open.defect.size),
                text::printable(&open.defect.parts[1])
            );
        }
        None
    }
}

fn too_deep<'a>(
    stage: &Stage,
    mover: &Mover,
    obstacles: &[Obstacle<'a>],
    entry: Option<&Entry>,
) -> Option<Overlap<'a>> {
    let (solid, centre) = (mover.body.solid()?, mover.body.centre());
    let allowed = TOO_DEEP * solid.least_width + mover.body.traits.margin + stage.slack_at(centre);
    let mut deepest: Option<Overlap> = None;
    for obstacle in obstacles {
        let mut consider = |triangle: u32, point: DVec3, normal: DVec3, depth: f64| {
            if depth > deepest.as_ref().map_or(allowed, |deepest| deepest.depth) {
                let surface = obstacle.surface(triangle);
                let (point, normal) = (obstacle.pose.world(point), obstacle.pose.rotation * normal);
                deepest = (depth > allowed + surface.slack)
                    .then_some(Overlap { depth, name: surface.name, point, normal })
                    .or(deepest.take());
            }
        };
        let local = obstacle.pose.local(centre);
        let reach = |normal: DVec3| mover.reach_along(obstacle.pose.rotation * normal);
        let held_by = enclosure::holding_piece(stage, obstacle, local, solid.least_width).map(|it| obstacle.piece(it));
        let way_out = held_by
            .and_then(|piece| obstacle.collider.closest_where(local, f64::INFINITY, |it| obstacle.piece(it) == piece));
        if let Some(out) = way_out {
            let normal = (out.point - local).normalize_or(obstacle.collider.mesh().triangle(out.triangle).normal());
            consider(out.triangle, out.point, normal, out.distance + reach(-normal));
        } else if let Some(&Entry { hit, .. }) = entry.filter(|entry| entry.obstacle == obstacle.id()) {
            consider(hit.triangle, hit.point, hit.normal, (hit.point - local).dot(hit.normal) + reach(-hit.normal));
        }
        solid.feelers.iter().for_each(|feeler| feel(mover, feeler, obstacle, &mut consider));
    }
    deepest
}

/// Reports how deep one piece of a body is, by triangle, point, normal and depth in the obstacle's space.
fn feel(mover: &Mover, feeler: &Feeler, obstacle: &Obstacle, report: &mut impl FnMut(u32, DVec3, DVec3, f64)) {
    let local = |point: DVec3| obstacle.pose.local(mover.body.pose().world(point));
    let centre = local(feeler.centre);
    let shape = Obstacle::local_shape(obstacle.pose, feeler.shape.rotated(mover.body.rotation).unwrap_or(feeler.shape));
    let stops = |triangle: u32| obstacle.stops(triangle, centre);
    for contact in obstacle.collider.only(stops).contact_points(centre, shape) {
        report(contact.triangle, contact.point, contact.normal, contact.depth);
    }
    for corner in feeler.corners.iter().map(|&corner| local(corner)) {
        let Some(RayHit { triangle, point, normal, .. }) = obstacle.collider.ray_where(centre, corner, stops) else {
            continue;
        };
        // A corner that has come out at another side is in nothing.
        if obstacle.collider.ray(corner, centre).is_some_and(|back| back.back_face == obstacle.faces(triangle, centre))
        {
            let nearest = obstacle.collider.closest(corner).distance;
            report(triangle, point, normal, (point - corner).dot(normal).min(nearest));
        }
    }
}
