//! Faces that are missing where no clean loop of open edges shows it.
//!
//! In a real level a hole runs into the rim of a skirt, a seam that was never welded or a crowded edge. What is left of
//! its outline is a few open edges in one plane. Doorways and the corners of floors have that shape too, so it counts
//! only where the agent comes to it, and what lies behind it is the inside of the level.

mod outline;

use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

use super::hole::Opening;
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::check::surface::{PARALLEL, Span, Surface};
use crate::check::{Defect, Rule, groups};
use crate::geometry::Triangle;
use crate::query::RayHit;
use crate::sorting::Order;
use outline::{Outline, Rims};

/// How many places of an opening are tested, from how many of them rays are cast, and how many each way from each.
const SAMPLES: usize = 16;
const LOOKOUTS: usize = 4;
const GLANCES: u32 = 12;
/// The sine of 65°. Rays that lean further would meet the wall that the opening is in.
const WIDEST_GLANCE: f64 = 0.906;
/// At least this share of the rays meet backs of faces behind a missing face, and at most that share before it.
const BACKS_BEHIND: f64 = 0.25;
const BACKS_BEFORE: f64 = 0.15;
/// In degrees: an outline that turns less is a bend in a rim, and one that turns more than the second has three sides.
const CORNER: f64 = 60.0;
const THREE_SIDES: f64 = 150.0;
/// A floor has this many times the area of a bite out of its rim. A larger bay is the shape of the floor.
const BITE: f64 = 20.0;

/// `holes` are the edges of the known holes, and `gaps` the known openings of the ground.
pub(super) fn find(surface: &Surface, holes: &FxHashSet<u32>, gaps: &[Defect]) -> Result<Vec<Defect>, Cancelled> {
    if surface.reach.is_none() {
        return Ok(Vec::new());
    }
    let rims = Rims::new(surface)?;
    let outlines = rims.outlines()?;
    let gapped: FxHashSet<(Rule, u32)> =
        gaps.iter().flat_map(|gap| gap.triangles.iter().map(|&triangle| (gap.rule, triangle))).collect();
    let is_new = |suspect: &Suspect| {
        // A gap across the ground does not speak for a wall beside it.
        let rules =
            if suspect.is_wall() { &[Rule::Hole, Rule::Lip][..] } else { &[Rule::Hole, Rule::Lip, Rule::Crack] };
        let mut triangles = suspect.outline.spans.iter().map(|span| surface.faces[span.face() as usize].triangle);
        !triangles.any(|triangle| rules.iter().any(|&rule| gapped.contains(&(rule, triangle))))
    };
    let mut found = surface.scan("Looking for missing faces", outlines.len(), |index, found| {
        let outline = &outlines[index];
        if !outline.spans.iter().any(|span| holes.contains(&span.edge)) {
            let suspect = Suspect::new(surface, outline).filter(is_new);
            found.extend(suspect.and_then(Suspect::defect).map(|defect| (outline, defect)));
        }
    })?;
    // Of the outlines that share an edge, the widest stands for the opening.
    found.order_by(|a, b| b.1.size.total_cmp(&a.1.size));
    let mut taken = FxHashSet::default();
    found.retain(|(outline, _)| {
        let shared = outline.spans.iter().filter(|span| !taken.insert((span.edge, span.from)));
        shared.count() == 0
    });
    Ok(found.into_iter().map(|(_, defect)| defect).collect())
}

/// An opening that the agent comes to.
struct Suspect<'a> {
    surface: &'a Surface<'a>,
    outline: &'a Outline,
    opening: Opening<'a>,
    fill: Vec<Triangle>,
    /// The points of it that nothing covers. There are at least two.
    exposed: Vec<DVec3>,
}

impl<'a> Suspect<'a> {
    fn new(surface: &'a Surface<'a>, outline: &'a Outline) -> Option<Self> {
        let opening = Opening::new(surface, outline.points(surface), &outline.spans)?;
        let (front, middle) = (opening.front, opening.middle());
        // Props lack their undersides, and what is narrower is a crack.
        if surface.world.up.height(front) < -0.5 || opening.width() < 1.5 * surface.narrow() {
            return None;
        }
        let fill = opening.fill();
        let samples = groups::spread_over(&fill, SAMPLES).into_iter().map(|(point, _)| point);
        let mut exposed: Vec<DVec3> = samples.filter(|&point| !is_covered(surface, point, front)).collect();
        // Of a skirt under a floor, the agent gets only to the top.
        let by_rim = outline.spans.iter().map(|&span| surface.middle(span).move_towards(middle, surface.narrow()));
        let by_rim = by_rim.filter(|&point| !is_covered(surface, point, front));
        if exposed.len() < 2 || !exposed.iter().copied().chain(by_rim).any(|point| surface.is_met(point, front)) {
            return None;
        }
        exposed.retain(|&point| !surface.is_buried(point, front));
        (exposed.len() >= 2).then_some(Self { surface, outline, opening, fill, exposed })
    }

    fn is_wall(&self) -> bool {
        self.surface.world.up.height(self.opening.front) < 0.7
    }

    fn defect(self) -> Option<Defect> {
        let (surface, front, is_wall) = (self.surface, self.opening.front, self.is_wall());
        let is_bounded = self.outline.is_closed || self.is_chord_on_something();
        let has_three_sides = self.outline.turn >= THREE_SIDES.to_radians();
        let leads_out = || !self.is_open_side_of_room() && self.leads_behind();
        let is_missing = if self.outline.apex.is_some() {
            // One edge says little, so all the other signs are needed.
            self.has_no_ground_behind() && self.share_of_backs(-1.0) >= 2.0 * BACKS_BEHIND && self.shows_inside()
        } else if self.outline.is_closed {
            !self.is_collar() && (self.shows_inside() || leads_out() || self.is_unlined())
        } else if is_bounded {
            self.shows_inside() || leads_out()
        } else {
            // Where a skirt ends, or a hill meets the rim of a terrain, the agent looks under the ground too.
            let is_in_a_surface = self.outline.spans.iter().all(|span| surface.normal(span.face()).dot(front) > 0.8);
            let is_open_top = !is_wall && self.is_side_of_solid();
            let is_notch =
                has_three_sides && !is_open_top || is_in_a_surface && self.outline.turn >= CORNER.to_radians();
            is_notch && self.shows_inside() || has_three_sides && (is_wall || self.is_bite()) && leads_out()
        };
        if !is_missing {
            return None;
        }
        let middle = self
            .opening
            .centroid(&self.fill)
            .filter(|&middle| !is_covered(surface, middle, front) && !surface.is_buried(middle, front));
        // The rim beside a bite drops the agent just as well, and a skirt is under its feet.
        let is_way_through = self.outline.apex.is_none()
            && if is_wall { self.has_ground_before() } else { is_bounded }
            && 4 * self.exposed.len() >= 3 * SAMPLES
            && middle.is_some_and(|middle| surface.is_met(middle, front));
        let position = middle.unwrap_or(self.exposed[self.exposed.len() / 2]);
        Some(self.opening.defect(position, self.fill, is_way_through))
    }

    /// Whether the side that has no open edge lies along some other geometry.
    fn is_chord_on_something(&self) -> bool {
        let (surface, [from, to]) = (self.surface, self.outline.chord(self.surface));
        let reach = surface.narrow().min(self.opening.width() / 4.0);
        let is_near = |share| surface.collider.closest_where(from.lerp(to, share), reach, |_| true).is_some();
        [0.5, 0.25, 0.75].into_iter().all(is_near)
    }

    /// Whether there are backs of faces behind it, which no player is meant to see, and fronts or sky before it.
    fn shows_inside(&self) -> bool {
        self.share_of_backs(-1.0) >= BACKS_BEHIND && self.share_of_backs(1.0) <= BACKS_BEFORE
    }

    fn share_of_backs(&self, side: f64) -> f64 {
        const GOLDEN_ANGLE: f64 = 2.399_963;
        let (surface, axis) = (self.surface, self.opening.front * side);
        // The rays turn with the level.
        let [from, to] = self.outline.longest_side(surface);
        let u = (to - from).reject_from(axis).normalize();
        let lookouts = groups::spread(&self.exposed, LOOKOUTS);
        let glances = lookouts.zip(0..).flat_map(|(&point, lookout)| {
            (0..GLANCES).map(move |nth| {
                let lean = WIDEST_GLANCE * ((f64::from(nth) + 0.5) / f64::from(GLANCES)).sqrt();
                let round = DVec2::from_angle(GOLDEN_ANGLE * f64::from(nth + GLANCES * lookout)) * lean;
                let way = u * round.x + axis.cross(u) * round.y + axis * (1.0 - lean * lean).sqrt();
                is_back_first(surface, point, way)
            })
        });
        let (backs, all) = glances.fold((0, 0), |(backs, all), is_back| (backs + u32::from(is_back), all + 1));
        f64::from(backs) / f64::from(all)
    }

    /// Whether going in leads to the back of a face, or to no ground at all.
    fn leads_behind(&self) -> bool {
        is_back_first(self.surface, self.central(), -self.opening.front) || self.has_no_ground_behind()
    }

    fn central(&self) -> DVec3 {
        self.exposed[groups::most_central(self.exposed.iter().copied())]
    }

    fn has_no_ground_behind(&self) -> bool {
        let (surface, point) = (self.surface, self.central());
        let behind = point - self.opening.front * if self.is_wall() { surface.agent.radius / 2.0 } else { 0.0 };
        let below = surface.solids.crossings_toward(behind, -surface.world.up.vector());
        surface.is_clear(point, behind) && below.first().is_none_or(|hit| hit.back_face)
    }

    /// Whether the backs of the faces round it show from behind. A pit or a shaft has sides of its own.
    fn is_unlined(&self) -> bool {
        let surface = self.surface;
        let behind = self.opening.middle() - self.opening.front * (self.opening.width() / 4.0).min(surface.narrow());
        let shows_back = |span: &&Span| {
            let inside = surface.middle(**span).move_towards(surface.shape(span.face()).centroid(), surface.narrow());
            is_back_first(surface, behind, (inside - behind).normalize_or_zero())
        };
        2 * self.outline.spans.iter().filter(shows_back).count() > self.outline.spans.len()
    }

    /// How each face round it looks: 1 is toward its middle, and -1 is away.
    fn looks(&self) -> impl Iterator<Item = f64> {
        self.outline.spans.iter().map(|&span| {
            let [from, to] = self.surface.ends(span);
            self.surface.normal(span.face()).dot((to - from).cross(self.opening.front).normalize_or_zero())
        })
    }

    fn is_open_side_of_room(&self) -> bool {
        self.looks().all(|look| look > 0.5)
    }

    fn is_side_of_solid(&self) -> bool {
        self.looks().all(|look| look < -0.5)
    }

    /// Whether the agent can walk into it.
    fn has_ground_before(&self) -> bool {
        let (surface, up) = (self.surface, self.surface.world.up);
        let before = self.opening.middle() + self.opening.front * surface.agent.radius / 2.0;
        let depth =
            self.fill.iter().flat_map(|piece| piece.0).map(|corner| up.height(before - corner)).fold(0.0, f64::max);
        let floor = surface.collider.ray(before, before - up.vector() * (depth + surface.agent.highest_ledge()));
        floor.is_some_and(|floor| surface.world.is_walkable(floor.normal))
    }

    /// Whether it is the top of a ring of walls that stands on a floor and keeps the agent out, as a fence does.
    fn is_collar(&self) -> bool {
        let (surface, front) = (self.surface, self.opening.front);
        let floor = || surface.solids.first_toward(self.opening.middle(), -front).filter(|hit| !hit.back_face);
        self.is_side_of_solid() && floor().is_some_and(|floor| !surface.is_met(floor.point, front))
    }

    /// Whether it is a small piece out of a rim that runs on straight, or nearly so, on both sides.
    fn is_bite(&self) -> bool {
        let (surface, [from, to]) = (self.surface, self.outline.chord(self.surface));
        let is_in_line = |&span: &Span| {
            let [start, end] = surface.ends(span);
            (end - start).normalize().dot((to - from).normalize()) >= PARALLEL.powi(2)
        };
        let area: f64 = self.fill.iter().map(Triangle::area).sum();
        BITE * area <= surface.shells.of(self.outline.spans[0].face()).area
            && self.outline.beyond.iter().all(|onward| onward.iter().any(is_in_line))
    }
}

/// The far skin of a thin solid covers nothing.
fn is_covered(surface: &Surface, point: DVec3, front: DVec3) -> bool {
    let depth = front * surface.metres(super::hole::COVER);
    let is_far_skin = |hit: &RayHit| hit.back_face && hit.t > 0.55;
    !surface.solids.crossings(point + depth, point - depth).iter().all(is_far_skin)
}

/// Of two faces back to back, the front is met first.
fn is_back_first(surface: &Surface, from: DVec3, way: DVec3) -> bool {
    let Some(hit) = surface.solids.first_toward(from, way).filter(|hit| hit.back_face) else { return false };
    let [before, after] = [-way, way].mapped(|side| surface.beside(hit.point, side));
    surface.solids.crossings(before, after).iter().all(|hit| hit.back_face)
}
