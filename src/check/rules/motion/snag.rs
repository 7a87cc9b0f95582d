//! `snag`: a contact whose normal belongs to no surface there.
//!
//! A normal belongs to a point of the surface if a tiny ball, set down on that point from that direction, sinks into
//! nothing. That holds for faces, edges and corners alike. It fails on a seam, whose edge the next tile hides.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::stage::{Mover, Obstacle, Stage};
use super::{defect_at, seen_from_the_side};
use crate::arrays::Mapped;
use crate::check::{Defect, Rule, Severity};
use crate::geometry::{Aabb, Triangle};
use crate::query::primitives::{closest_on_segment, closest_on_triangle};
use crate::recording::{Pose, RecordedContact};
use crate::sorting::Order;
use crate::text;

/// Engines' normals are off by a few degrees on any surface, and a player feels none under this.
const LEAST_ANGLE: f64 = 10.0;
/// Our facets of a round shape add this many.
const FACET_ANGLE: f64 = 6.0;
/// A contact may belong to any surface within this many metres, besides the margins. Engines round the edges of
/// boxes by about so much.
const NEAR: f64 = 0.04;
/// Snags of one body within this many seconds and its own width of each other are one.
const SAME_SNAG: f64 = 0.5;

#[derive(Clone, Default)]
pub(super) struct Snags {
    pub defects: Vec<Defect>,
    /// For each body that has snagged, its last defect and the last tick of that.
    last: FxHashMap<u64, (usize, u64)>,
}

/// The triangles round a contact, and how to ask about the rest.
struct Place<'a> {
    obstacles: Vec<(Obstacle<'a>, Pose)>,
    /// In the world, each with the name of its body and whether that is round.
    faces: Vec<(Triangle, &'a str, bool)>,
    /// Where the body's centre is and was.
    centres: Vec<DVec3>,
    /// The radius of the tiny ball.
    radius: f64,
    /// How far from the contact a surface may be that it belongs to.
    reach: f64,
}

impl Snags {
    pub fn judge(&mut self, stage: &Stage) {
        if stage.moment.contacts().is_empty() {
            return;
        }
        let movers: FxHashMap<&str, Mover> = stage.movers().map(|mover| (mover.body.name(), mover)).collect();
        for contact in stage.moment.contacts() {
            // A contact of a body that was teleported is from where it no longer is.
            let Some(mover) = movers.get(&*contact.body).filter(|mover| !mover.body.teleported) else { continue };
            let other = contact.with.as_deref().map(|name| movers.get(name).map(|other| other.body.kind()));
            if matches!(other, Some(Some(kind)) if kind != crate::level::BodyKind::Fixed) {
                continue;
            }
            let Some(defect) = snag(stage, mover, contact) else { continue };
            // A body that the recording does not have may be anywhere.
            let is_with_a_stranger =
                other == Some(None) && contact.with.as_deref().is_some_and(|it| !stage.has_part(it));
            if !is_with_a_stranger && (other.is_some() || !touches_a_bystander(stage, mover, contact)) {
                self.add(stage, mover, defect);
            }
        }
    }

    fn add(&mut self, stage: &Stage, mover: &Mover, defect: Defect) {
        let (serial, tick) = (mover.body.traits.serial, stage.moment.tick());
        let width = mover.body.bounds().diagonal().max(stage.metres(NEAR));
        let is_same = |&(index, last): &(usize, u64)| {
            (tick - last) as f64 <= SAME_SNAG * stage.tick_rate
                && self.defects[index].position.distance(defect.position) <= width
        };
        let index = self.last.get(&serial).copied().filter(is_same).map_or(self.defects.len(), |(index, _)| index);
        self.last.insert(serial, (index, tick));
        if index == self.defects.len() {
            self.defects.push(defect);
        }
    }
}

/// Whether the contact may be with a body that is not fixed.
fn touches_a_bystander(stage: &Stage, mover: &Mover, contact: &RecordedContact) -> bool {
    let near = stage.metres(NEAR) + mover.body.traits.margin;
    let is_other =
        |other: &Mover| other.body.name() != mover.body.name() && other.body.kind() != crate::level::BodyKind::Trigger;
    let others =
        stage.bystanders().filter(is_other).filter(|other| other.swept_bounds().grown(near).contains(contact.point));
    others.filter_map(|other| other.as_obstacle()).any(|other| {
        let is_at = |pose: Pose| {
            let point = pose.local(contact.point);
            other.collider.closest(point).distance <= near
                || super::enclosure::holding_piece(stage, &other, point, 0.0).is_some()
        };
        other.poses().any(is_at)
    })
}

fn snag(stage: &Stage, mover: &Mover, contact: &RecordedContact) -> Option<Defect> {
    let filter = mover.filter();
    // A point on the body may be as deep as the body has sunk.
    let furthest = stage.metres(NEAR) + mover.body.traits.margin + mover.least_width() / 4.0;
    let obstacles = stage.obstacles(Aabb::around([contact.point]).grown(2.0 * furthest), &filter);
    let centres: Vec<DVec3> = [mover.body].into_iter().chain(mover.before).map(|body| body.centre()).collect();
    // Engines differ on which way a normal points.
    let is_reversed = centres.iter().all(|centre| contact.normal.dot(*centre - contact.point) < 0.0);
    let normal = if is_reversed { -contact.normal } else { contact.normal };

    // The contact may be from before a platform moved, or from after.
    let has_moved = obstacles.iter().any(|obstacle| obstacle.poses().count() > 1);
    let verdicts = [false, true].into_iter().take(1 + usize::from(has_moved)).filter_map(|is_before| {
        let posed = obstacles.iter().map(|it| (*it, it.pose_before.filter(|_| is_before).unwrap_or(it.pose)));
        let place = Place::new(stage, mover, posed.collect(), contact.point, furthest, centres.clone())?;
        Some((place.misfit(contact.point, normal)?, place))
    });
    let ((angle, name, true_normal), place) =
        verdicts.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0)).filter(|(verdict, _)| verdict.0 > 0.0)?;
    let name = contact.with.as_deref().unwrap_or(name);
    let length = mover.least_width().max(stage.metres(0.25));
    Some(Defect {
        position: contact.point,
        size: (angle * 10.0).round() / 10.0,
        edges: place.seam(contact.point, normal, true_normal, 2.0 * length).into_iter().collect(),
        path: vec![contact.point, contact.point + normal * length],
        facing: seen_from_the_side(-normal.reject_from_normalized(true_normal), true_normal),
        message: format!(
            "{} caught on {} in tick {}, on a normal {}° off any surface there; make the seam one shape, or round \
             the body's edges",
            mover.name(),
            text::printable(name),
            stage.moment.tick(),
            text::significant(angle, 2)
        ),
        ..defect_at(stage, Rule::Snag, Severity::Warning, contact.line, &[mover.body.name(), name])
    })
}

impl<'a> Place<'a> {
    /// `None` where nothing fixed is near.
    fn new(
        stage: &Stage,
        mover: &Mover,
        obstacles: Vec<(Obstacle<'a>, Pose)>,
        point: DVec3,
        furthest: f64,
        centres: Vec<DVec3>,
    ) -> Option<Self> {
        let mut place = Self { obstacles, faces: Vec::new(), centres, radius: stage.slack_at(point), reach: 0.0 };
        let nearest = place.distance(point, furthest);
        let reach = nearest + stage.metres(NEAR) + mover.body.traits.margin;
        place.reach = reach;
        for (obstacle, pose) in place.obstacles.iter().filter(|_| nearest < furthest) {
            let (local, mesh) = (pose.local(point), obstacle.collider.mesh());
            obstacle.collider.for_each_overlapping(&Aabb::around([local]).grown(2.0 * reach), |index| {
                let (face, surface) = (mesh.triangle(index), obstacle.surface(index));
                if obstacle.admits(index)
                    && face.area() > 0.0
                    && closest_on_triangle(local, &face).distance(local) <= reach + surface.slack
                {
                    place.faces.push((
                        Triangle(face.0.mapped(|corner| pose.world(corner))),
                        surface.name,
                        surface.is_round,
                    ));
                }
            });
        }
        let distance = |face: &Triangle| closest_on_triangle(point, face).distance(point);
        place.faces.order_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)));
        (!place.faces.is_empty()).then_some(place)
    }

    /// How many degrees a normal is from the nearest that belongs here, or zero if that is too few to matter; and the
    /// body and normal of the face that it is nearest to. `None` if no face is open to the body.
    fn misfit(&self, point: DVec3, normal: DVec3) -> Option<(f64, &'a str, DVec3)> {
        let allowed = LEAST_ANGLE + if self.faces.iter().any(|face| face.2) { FACET_ANGLE } else { 0.0 };
        let mut nearest: Option<(f64, &str, DVec3)> = None;
        for &(face, name, _) in &self.faces {
            let on_face = closest_on_triangle(point, &inset(&face, 2.0 * self.radius));
            let outward = face.normal() * face.normal().dot(self.centres[0] - on_face).signum();
            for outward in [outward, -outward] {
                let angle = outward.angle_between(normal).to_degrees();
                if nearest.is_none_or(|nearest| angle < nearest.0)
                    && self.is_open(on_face + outward * self.radius / 2.0)
                {
                    if angle <= allowed {
                        return Some((0.0, name, outward));
                    }
                    nearest = Some((angle, name, outward));
                }
            }
        }
        let (mut angle, name, outward) = nearest?;
        for [from, to] in self.faces.iter().flat_map(|face| face.0.edges()) {
            // The end of an edge may be in a wall, and yet the edge is real.
            let trim = (to - from).clamp_length_max(2.0 * self.radius).clamp_length_max(from.distance(to) / 2.0);
            let on_edge = closest_on_segment(point, [from + trim, to - trim]);
            let seats = [on_edge, from].into_iter().filter(|seat| seat.distance(point) <= self.reach);
            for ball in seats.map(|seat| seat + normal * self.radius) {
                let off = (self.distance(ball, self.radius) / self.radius).min(1.0).acos().to_degrees();
                if off < angle && self.is_open(ball) {
                    angle = off;
                }
            }
        }
        Some((if angle <= allowed { 0.0 } else { angle }, name, outward))
    }

    /// The edge that the body most likely caught on, out to `most` on either side: the one that lies in the surface
    /// and most squarely across the normal.
    fn seam(&self, point: DVec3, normal: DVec3, surface: DVec3, most: f64) -> Option<[DVec3; 2]> {
        let edges = self.faces.iter().flat_map(|face| face.0.edges());
        let near = edges.filter(|&edge| closest_on_segment(point, edge).distance(point) <= self.reach);
        let across = |[from, to]: &[DVec3; 2]| (*to - *from).normalize_or_zero().dot(normal.cross(surface)).abs();
        let edge = near.max_by(|a, b| across(a).total_cmp(&across(b)))?;
        Some(edge.mapped(|end| closest_on_segment(point, edge).move_towards(end, most)))
    }

    /// To the nearest surface, or `most`.
    fn distance(&self, point: DVec3, most: f64) -> f64 {
        let nearest = |(obstacle, pose): &(Obstacle, Pose)| {
            obstacle.collider.closest_where(pose.local(point), most, |triangle| obstacle.admits(triangle))
        };
        self.obstacles.iter().filter_map(nearest).map(|closest| closest.distance).fold(most, f64::min)
    }

    /// Whether a point is on the body's side of every surface, and not buried behind one.
    fn is_open(&self, point: DVec3) -> bool {
        let hides = |centre: DVec3, (obstacle, pose): &(Obstacle, Pose)| {
            obstacle
                .collider
                .ray_where(pose.local(centre), pose.local(point), |triangle| obstacle.admits(triangle))
                .is_some()
        };
        self.centres.iter().any(|&centre| !self.obstacles.iter().any(|obstacle| hides(centre, obstacle)))
    }
}

/// The triangle with its edges moved inward, down to a point at most.
fn inset(triangle: &Triangle, by: f64) -> Triangle {
    let [a, b, c] = triangle.0;
    let sides = DVec3::new(b.distance(c), c.distance(a), a.distance(b));
    let incentre = a + ((b - a) * sides.y + (c - a) * sides.z) / sides.element_sum();
    let inradius = 2.0 * triangle.area() / sides.element_sum();
    Triangle(triangle.0.mapped(|corner| corner.lerp(incentre, (by / inradius).min(0.99))))
}
