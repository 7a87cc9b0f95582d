//! `wrong-answer`: the game's answer to a query differs from the exact one.
//!
//! An answer is wrong in one of two ways: it goes past something fixed, or it stops at nothing. Each is judged with
//! the doubt on the game's side. A graze need not be hit, a platform may be where it was a tick ago, and a moving body
//! or a trigger excuses a hit but never demands one.

use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::stage::{Filter, Obstacle, Stage};
use super::{defect_at, enclosure, seen_from_the_side};
use crate::arrays::Mapped;
use crate::check::{Defect, Rule, Severity};
use crate::geometry::Aabb;
use crate::query::{Faces, Op, Shape};
use crate::recording::{Claim, Pose, RecordedQuery};
use crate::text;

/// An answer may be off by this many metres besides the margins, as the skins of most engines make it,
const TOLERANCE: f64 = 0.01;
/// and along the way by this share of the way, as a `t` of three digits is.
const SHARE: f64 = 0.001;
/// A query that is wrong about one body again within this many seconds is the same finding.
const SAME_FAULT: f64 = 0.5;

/// An op, the body that asked, and the body that it was wrong about.
type Kind = (Op, Option<Arc<str>>, String);

#[derive(Clone, Default)]
pub(super) struct WrongAnswers {
    pub defects: Vec<Defect>,
    /// The first and last tick of the latest spell of each kind of fault.
    spells: FxHashMap<Kind, [u64; 2]>,
}

/// One query, and all that it could meet.
struct Trial<'a> {
    stage: &'a Stage<'a>,
    query: &'a RecordedQuery,
    filter: &'a Filter<'a>,
    obstacles: Vec<Obstacle<'a>>,
    /// A ray is a sphere of no size.
    shape: Shape,
    tolerance: f64,
}

/// What the game got wrong.
struct Fault<'a> {
    /// The body that the exact answer is about.
    body: Option<&'a str>,
    position: DVec3,
    difference: f64,
    /// To follow "A ray by Player in tick 3".
    words: String,
}

/// The first thing on a move.
#[derive(Clone, Copy)]
struct Block<'a> {
    t: f64,
    name: &'a str,
}

impl WrongAnswers {
    pub fn judge(&mut self, stage: &Stage) {
        let tick = stage.moment.tick();
        for query in stage.moment.queries().iter().filter(|query| query.claim != Claim::Nothing) {
            let filter = Filter { mask: query.mask, own_name: query.by.as_deref(), ignores: &query.ignores };
            let Some(fault) = Trial::new(stage, query, &filter).fault() else { continue };
            let kind = (query.op, query.by.clone(), fault.body.unwrap_or_default().to_owned());
            let [first, last] = self.spells.entry(kind).or_insert([tick; 2]);
            if (tick - std::mem::replace(last, tick)) as f64 > SAME_FAULT * stage.tick_rate {
                *first = tick;
            }
            // One that is asked again is no news, but two wrong answers of one tick are two queries.
            if *first != tick {
                continue;
            }
            let by = query.by.as_deref().map(|name| format!(" by {}", text::printable(name))).unwrap_or_default();
            let bodies: Vec<&str> = query.by.as_deref().into_iter().chain(fault.body).collect();
            let noun = if query.op.moves() { query.op.name().to_owned() } else { format!("{} query", query.op.name()) };
            self.defects.push(Defect {
                position: fault.position,
                size: fault.difference,
                path: vec![query.from, query.to],
                edges: vec![[query.from, fault.position]],
                facing: seen_from_the_side(fault.position - query.from, stage.world.up.vector()),
                message: format!("A {noun}{by} in tick {tick} {}", fault.words),
                ..defect_at(stage, Rule::WrongAnswer, Severity::Error, query.line, &bodies)
            });
        }
    }
}

impl<'a> Trial<'a> {
    fn new(stage: &'a Stage<'a>, query: &'a RecordedQuery, filter: &'a Filter<'a>) -> Self {
        let shape = query.shape().unwrap_or(sphere(0.0));
        let tolerance = stage.metres(TOLERANCE) + query.margin + stage.slack_at(query.from.abs().max(query.to.abs()));
        let reach = match query.claim {
            Claim::Distance(_) => f64::INFINITY,
            Claim::End(end) => shape.outer_radius() + end.distance(query.to),
            _ => shape.outer_radius(),
        };
        let is_near = |bounds: &Aabb| {
            reach.is_infinite() || bounds.grown(reach + 10.0 * tolerance).entry(query.from, query.to).is_some()
        };
        Self { stage, query, filter, obstacles: stage.obstacles_where(is_near, filter), shape, tolerance }
    }

    fn fault(&self) -> Option<Fault<'a>> {
        match (self.query.op, self.query.claim) {
            (Op::Contact, claim) => self.of_contact(claim),
            (_, Claim::Miss) => self.of_cast(None),
            (_, Claim::Hit(Some(t))) => self.of_cast(Some(t)),
            (_, Claim::Hit(None)) => self.of_bare_hit(),
            (_, Claim::Distance(distance)) => self.of_closest(distance),
            (_, Claim::End(end)) => self.of_slide(end),
            (_, Claim::Nothing | Claim::Touch(_)) => None,
        }
    }

    fn of_cast(&self, claimed: Option<f64>) -> Option<Fault<'a>> {
        let RecordedQuery { from, to, .. } = *self.query;
        let (length, stop) = (from.distance(to), claimed.unwrap_or(1.0));
        let after = |t: f64| self.stage.describe(t * length);
        let slack = (self.tolerance / length + SHARE).min(1.0);
        let is_late = self.certain_block(from, to).is_some_and(|block| block.t + slack < stop);
        let probe = self.shape.grown(SHARE * length);
        if !is_late
            && claimed.is_none_or(|t| self.is_excused() || self.touches_anything(from.lerp(to, t), probe, t == 0.0))
        {
            return None;
        }
        let exact = self.exact_block(from, to);
        let said = claimed.map_or("missed".to_owned(), |t| format!("hit after {}", after(t)));
        let truth = exact.map_or("nothing is in its way".to_owned(), |block| {
            format!("it meets {} after {}", text::printable(block.name), after(block.t))
        });
        let advice = if is_late {
            "check its mask, and that the engine has the same shape there"
        } else {
            "look for a collider that is not recorded, or an answer from an earlier tick"
        };
        Some(Fault {
            body: exact.map(|block| block.name),
            position: from.lerp(to, exact.filter(|_| is_late).map_or(stop, |block| block.t)),
            difference: (exact.map_or(1.0, |block| block.t) - stop).abs() * length,
            words: format!("{said}, but {truth}; {advice}"),
        })
    }

    /// The game says that it hit something, and not where.
    fn of_bare_hit(&self) -> Option<Fault<'a>> {
        let RecordedQuery { from, to, .. } = *self.query;
        let may_hit = |obstacle: &Obstacle| {
            obstacle.poses().any(|pose| {
                let probe = Obstacle::local_shape(pose, self.shape.grown(self.tolerance));
                obstacle
                    .collider
                    .only(|it| obstacle.admits(it))
                    .sweep(pose.local(from), pose.local(to), probe)
                    .is_some()
            })
        };
        let is_sound = self.is_excused()
            || self.with_bystanders().any(|it| may_hit(&it))
            || self.touches_anything(from, self.shape, true);
        (!is_sound).then(|| Fault {
            body: None,
            position: from.midpoint(to),
            difference: from.distance(to),
            words: "hit, but nothing is in its way; look for a collider that is not recorded".to_owned(),
        })
    }

    fn of_closest(&self, claimed: f64) -> Option<Fault<'a>> {
        let at = self.query.from;
        let nearest = |obstacle: &Obstacle<'a>, pose: Pose| {
            let closest =
                obstacle.collider.closest_where(pose.local(at), f64::INFINITY, self.keep(obstacle, pose.local(at)))?;
            let surface = obstacle.surface(closest.triangle);
            Some((closest.distance, surface.slack + self.tolerance, surface.name, pose.world(closest.point)))
        };
        let is_too_far = self.obstacles.iter().any(|obstacle| {
            obstacle.pose_before.is_some()
                && obstacle.poses().all(|pose| nearest(obstacle, pose).is_some_and(|it| it.0 + it.1 < claimed))
        });
        if !is_too_far && (self.is_excused() || self.touches_anything(at, sphere(claimed), true)) {
            return None;
        }
        let exact = self.obstacles.iter().filter_map(|it| nearest(it, it.pose)).min_by(|a, b| a.0.total_cmp(&b.0));
        let (distance, _, name, position) = exact?;
        let [said, truth] = [claimed, distance].mapped(|length| self.stage.describe(length));
        Some(Fault {
            body: Some(name),
            position,
            difference: (claimed - distance).abs(),
            words: format!("gave a distance of {said}, but {} is nearest, at {truth}", text::printable(name)),
        })
    }

    fn of_contact(&self, claim: Claim) -> Option<Fault<'a>> {
        let at = self.query.from;
        let certain = self.certain_overlap(at);
        let (difference, words) = match (claim, certain) {
            (Claim::Miss, Some((depth, name))) => (
                depth,
                format!("touched nothing, but it is {} inside {}", self.stage.describe(depth), text::printable(name)),
            ),
            (Claim::Touch(Some(said)), Some((depth, name))) if said + self.tolerance < depth => {
                let [said_words, truth] = [said, depth].mapped(|length| self.stage.describe(length));
                (
                    depth - said,
                    format!("gave a depth of {said_words}, but it is {truth} inside {}", text::printable(name)),
                )
            }
            (Claim::Touch(depth), _) if !self.is_excused() && !self.touches_anything(at, self.shape, true) => {
                (depth.unwrap_or(0.0).max(self.tolerance), "touched something, but nothing is there".to_owned())
            }
            _ => return None,
        };
        Some(Fault { body: certain.map(|(_, name)| name), position: at, difference, words })
    }

    /// Engines slide each in their own way, so only what no way allows is wrong.
    fn of_slide(&self, end: DVec3) -> Option<Fault<'a>> {
        let RecordedQuery { from, to, .. } = *self.query;
        let fault = |body, difference, words| Some(Fault { body, position: end, difference, words });
        if self.certain_overlap(from).is_some() {
            return None;
        }
        let centre = Trial { shape: sphere(0.0), obstacles: self.obstacles.clone(), ..*self };
        let is_straight_on = (end - from).reject_from(to - from).length() <= self.shape.radius();
        if let Some(block) =
            self.exact_block(from, end).filter(|_| is_straight_on && centre.certain_block(from, end).is_some())
        {
            let beyond = (1.0 - block.t) * from.distance(end);
            let words =
                format!("ended {} past where {} stops it", self.stage.describe(beyond), text::printable(block.name));
            return fault(Some(block.name), beyond, words);
        }
        if let Some((depth, name)) = self.certain_overlap(end) {
            return fault(
                Some(name),
                depth,
                format!("ended {} inside {}", self.stage.describe(depth), text::printable(name)),
            );
        }
        // Snapping to the ground moves a probe up or down, and is no fault.
        let short = (to - end).reject_from_normalized(self.stage.world.up.vector()).length();
        let is_free = || {
            let meets = |obstacle: Obstacle| {
                obstacle.poses().any(|pose| {
                    let probe = Obstacle::local_shape(pose, self.shape.grown(self.tolerance));
                    obstacle.collider.first_block(pose.local(from), pose.local(to), probe).is_some()
                })
            };
            !self.with_bystanders().any(meets)
        };
        let words = format!("ended {} from its goal, but nothing is in its way", self.stage.describe(short));
        fault(None, short, words).filter(|_| short > self.tolerance && is_free())
    }

    /// The triangles that take part in a query from a point of the obstacle's space.
    fn keep(&self, obstacle: &Obstacle<'a>, from: DVec3) -> impl Fn(u32) -> bool {
        move |triangle| {
            obstacle.stops(triangle, from) && (self.query.faces == Faces::Both || obstacle.faces(triangle, from))
        }
    }

    /// What `query` would answer in this tick.
    fn exact_block(&self, from: DVec3, to: DVec3) -> Option<Block<'a>> {
        let of_obstacle = |obstacle: &Obstacle<'a>| {
            let [from, to] = [from, to].mapped(|end| obstacle.pose.local(end));
            let mut session = obstacle.collider.only(self.keep(obstacle, from));
            let (t, triangle) = if self.query.op == Op::Ray {
                session.ray(from, to).map(|hit| (hit.t, hit.triangle))?
            } else {
                session
                    .sweep(from, to, Obstacle::local_shape(obstacle.pose, self.shape))
                    .map(|hit| (hit.t, hit.triangle))?
            };
            Some(Block { t, name: obstacle.surface(triangle).name })
        };
        self.obstacles.iter().filter_map(of_obstacle).min_by(|a, b| a.t.total_cmp(&b.t))
    }

    /// The latest that any sound engine stops. The path is shifted each way by the tolerance, and every one must hit.
    fn certain_block(&self, from: DVec3, to: DVec3) -> Option<Block<'a>> {
        let way = (to - from).try_normalize()?;
        let slack = self.tolerance + self.first_on(from, to, false)?.1;
        let (across, along) = (way.any_orthonormal_pair(), way * slack.min(from.distance(to) / 2.0));
        let shifts = [across.0, across.1, -across.0, -across.1].mapped(|shift| shift * slack);
        let paths = shifts.into_iter().flat_map(|shift| [false, true].mapped(|is_before| (shift, is_before)));
        let blocks =
            paths.map(|(shift, is_before)| Some(self.first_on(from + shift + along, to + shift + along, is_before)?.0));
        let latest = blocks.collect::<Option<Vec<_>>>()?.into_iter().max_by(|a, b| a.t.total_cmp(&b.t))?;
        Some(Block { t: latest.t + 2.0 * slack / from.distance(to), ..latest })
    }

    /// With the slack of what it hits. What the probe starts in is passed over, since engines differ on that.
    fn first_on(&self, from: DVec3, to: DVec3, is_before: bool) -> Option<(Block<'a>, f64)> {
        let of_obstacle = |obstacle: &Obstacle<'a>| {
            let pose = if is_before { obstacle.pose_before? } else { obstacle.pose };
            let ([from, to], shape) =
                ([from, to].mapped(|end| pose.local(end)), Obstacle::local_shape(pose, self.shape));
            let keep = self.keep(obstacle, from);
            let is_outside = |triangle: u32| !obstacle.surface(triangle).is_convex || obstacle.faces(triangle, from);
            let (t, triangle) = if shape.outer_radius() == 0.0 {
                let hit = obstacle.collider.ray_where(from, to, |it| keep(it) && is_outside(it))?;
                (hit.t, hit.triangle)
            } else {
                let touched = obstacle.collider.only(&keep).contact(from, shape).triangles;
                let started_in: Vec<usize> = touched
                    .iter()
                    .filter(|&&it| obstacle.surface(it).is_convex)
                    .map(|&it| obstacle.piece(it))
                    .collect();
                let is_new = |it: u32| touched.binary_search(&it).is_err() && !started_in.contains(&obstacle.piece(it));
                let hit =
                    obstacle.collider.only(|it| keep(it) && is_outside(it) && is_new(it)).sweep(from, to, shape)?;
                (hit.t, hit.triangle)
            };
            let surface = obstacle.surface(triangle);
            Some((Block { t, name: surface.name }, surface.slack))
        };
        self.obstacles.iter().filter_map(of_obstacle).min_by(|a, b| a.0.t.total_cmp(&b.0.t))
    }

    /// How deep the probe is at a point, if that is beyond doubt, and in what.
    fn certain_overlap(&self, at: DVec3) -> Option<(f64, &'a str)> {
        let of_obstacle = |obstacle: &Obstacle<'a>| {
            let of_pose = |pose: Pose| {
                let (at, shape) = (pose.local(at), Obstacle::local_shape(pose, self.shape));
                let contacts = obstacle.collider.only(self.keep(obstacle, at)).contact_points(at, shape);
                let deepest = contacts.into_iter().max_by(|a, b| a.depth.total_cmp(&b.depth))?;
                let surface = obstacle.surface(deepest.triangle);
                (deepest.depth > self.tolerance + surface.slack).then_some((deepest.depth, surface.name))
            };
            obstacle.pose_before?;
            obstacle.poses().map(of_pose).collect::<Option<Vec<_>>>()?.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
        };
        self.obstacles.iter().filter_map(of_obstacle).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether the game names what it hit, and that is a body which is not fixed or not recorded.
    fn is_excused(&self) -> bool {
        let Some(name) = self.query.claimed_body.as_deref() else { return false };
        let is_fixed = |body: &crate::recording::RecordedBody| body.kind() == crate::level::BodyKind::Fixed;
        !self.stage.moment.body(name).is_some_and(is_fixed) && !self.stage.has_part(name)
    }

    fn with_bystanders(&self) -> impl Iterator<Item = Obstacle<'a>> {
        let bystanders = self.stage.bystanders().filter(|other| self.filter.admits_body(other.body));
        self.obstacles.iter().copied().chain(bystanders.filter_map(|other| other.as_obstacle()))
    }

    /// Whether a probe at a point is within the tolerance of any body's surface, or with `or_inside`, is inside one.
    fn touches_anything(&self, at: DVec3, probe: Shape, or_inside: bool) -> bool {
        let touches = |obstacle: &Obstacle, pose: Pose| {
            let at = pose.local(at);
            let Some(nearest) = obstacle.collider.closest_where(at, f64::INFINITY, |it| obstacle.admits(it)) else {
                return false;
            };
            let probe =
                Obstacle::local_shape(pose, probe.grown(self.tolerance + obstacle.surface(nearest.triangle).slack));
            nearest.distance <= probe.outer_radius()
                && obstacle.collider.only(|it| obstacle.admits(it)).contact(at, probe).normal.is_some()
                || or_inside && enclosure::holding_piece(self.stage, obstacle, at, 0.0).is_some()
        };
        self.with_bystanders().any(|obstacle| obstacle.poses().any(|pose| touches(&obstacle, pose)))
    }
}

fn sphere(radius: f64) -> Shape {
    Shape::sphere(radius).expect("the reader lets only sound lengths through")
}
