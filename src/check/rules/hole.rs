//! Loops of open edges inside a surface.

use glam::{DVec2, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::crack::Gap;
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::check::causes::HAIRLINE;
use crate::check::surface::{Loop, Span, Surface};
use crate::check::{Defect, Rule, Severity, groups};
use crate::geometry::Triangle;
use crate::query::RayHit;
use crate::query::inside::starts_inside;

/// Geometry within this many metres of a hole's plane covers it.
pub(super) const COVER: f64 = 0.1;
/// How many places of an opening, or of its rim, are tested.
const SAMPLES: usize = 16;

/// A loop of more edges than this may be the rims of many pieces.
const MANY_EDGES: usize = 16;

#[derive(Default)]
pub(super) struct Holes {
    pub defects: Vec<Defect>,
    /// The edges of their rims.
    pub rims: FxHashSet<u32>,
    /// Those, less the rims of long loops that are mostly covered. Such a loop follows the seam between two parts, and
    /// does not speak for a fault beside it.
    pub explained: FxHashSet<u32>,
}

/// Finds the holes, and takes out of `gaps` the narrow corners that belong to one.
pub(super) fn find(surface: &Surface, gaps: &mut Vec<Gap>) -> Result<Holes, Cancelled> {
    let mut cracked: FxHashMap<u32, f64> = FxHashMap::default();
    for Gap { edges, stretch } in gaps.iter() {
        for &edge in edges {
            *cracked.entry(edge).or_default() += stretch.ends[0].distance(stretch.ends[1]);
        }
    }
    let loops = surface.loops();
    let found = surface.scan("Looking for holes", loops.len(), |index, found| {
        let opening = Opening::of_loop(surface, &loops[index]).filter(|opening| !opening.is_slit(&cracked));
        found.extend(opening.and_then(|opening| opening.as_hole()).map(|hole| (&loops[index].spans, hole)));
    })?;
    let mut holes = Holes::default();
    for (spans, (defect, is_mostly_open)) in found {
        let edges = spans.iter().map(|span| span.edge);
        holes.explained.extend(edges.clone().filter(|_| is_mostly_open || spans.len() <= MANY_EDGES));
        holes.rims.extend(edges);
        holes.defects.push(defect);
    }
    gaps.retain(|gap| !gap.edges.iter().all(|edge| holes.rims.contains(edge)));
    Ok(holes)
}

/// A loop, measured.
pub(super) struct Opening<'a> {
    surface: &'a Surface<'a>,
    spans: &'a [Span],
    points: Vec<DVec3>,
    /// The unit normal of a face that would fill it.
    pub front: DVec3,
    area: f64,
    perimeter: f64,
    /// How the surface would carry on: 1 is into the loop, as at a hole in a floor; 0 is along its axis,
    /// as at the missing side of a box; -1 is away from it, as at the outer rim of a terrain.
    closing: f64,
    /// How the faces round it look: 1 is toward its middle, as in a room; -1 is away, as on a crate.
    looking_in: f64,
}

impl<'a> Opening<'a> {
    fn of_loop(surface: &'a Surface, rim: &'a Loop) -> Option<Self> {
        Self::new(surface, rim.vertices.iter().map(|&vertex| surface.point(vertex)).collect(), &rim.spans)
    }

    /// Each span joins the point of its number to the next. The sides after the last have no open edge.
    pub fn new(surface: &'a Surface, points: Vec<DVec3>, spans: &'a [Span]) -> Option<Self> {
        let fan = points.windows(2).map(|pair| Triangle([points[0], pair[0], pair[1]]).scaled_normal());
        let scaled_axis = fan.sum::<DVec3>() / 2.0;
        let axis = scaled_axis.try_normalize()?;

        let (mut perimeter, mut closing, mut looking_in, mut along_winding) = (0.0, 0.0, 0.0, 0.0);
        for (index, &span) in spans.iter().enumerate() {
            let step = points[(index + 1) % points.len()] - points[index];
            perimeter += step.length();
            closing += surface.outward(span).dot(axis.cross(step));
            looking_in += surface.normal(span.face()).dot(axis.cross(step));
            along_winding += if surface.point(span.from) == points[index] { step.length() } else { -step.length() };
        }
        Some(Self {
            surface,
            spans,
            points,
            front: -axis * along_winding.signum(),
            area: scaled_axis.length(),
            perimeter,
            closing: closing / perimeter,
            looking_in: looking_in / perimeter,
        })
    }

    /// Whether most of its rim is the side of a crack.
    fn is_slit(&self, cracked: &FxHashMap<u32, f64>) -> bool {
        let narrow = |span: &Span| cracked.get(&span.edge).map_or(0.0, |length| length.min(self.surface.length(*span)));
        // Every side of a small square hole is near the one opposite.
        let is_long = self.perimeter > 7.0 * self.surface.narrow() || self.perimeter.powi(2) > 24.0 * self.area;
        is_long && self.spans.iter().map(narrow).sum::<f64>() > 0.6 * self.perimeter
    }

    /// The defect, and whether most of it is open.
    fn as_hole(&self) -> Option<(Defect, bool)> {
        if !(self.is_inside_surface() || self.is_missing_side() || self.shows_agent_the_inside()) {
            return None;
        }
        let width = self.width();
        if width <= self.surface.touch(self.points.iter().copied()) || self.is_resting(width) {
            return None;
        }
        let fill = self.fill();
        let samples: Vec<DVec3> = groups::spread_over(&fill, SAMPLES).into_iter().map(|(point, _)| point).collect();
        let open: Vec<DVec3> = samples.iter().copied().filter(|&point| !self.is_covered(point, width)).collect();
        // A sliver may show beside whatever covers it, and the crack rule speaks for that.
        let exposed = *open.get(samples.len() / 8)?;
        let position = self.centroid(&fill).filter(|&middle| !self.is_covered(middle, width)).unwrap_or(exposed);
        Some((self.defect(position, fill, true), 2 * open.len() >= samples.len()))
    }

    /// The centre of the area that fills it, unless it is so bent that this lies outside.
    pub fn centroid(&self, fill: &[Triangle]) -> Option<DVec3> {
        let middle = fill.iter().map(|piece| piece.centroid() * piece.area()).sum::<DVec3>()
            / fill.iter().map(Triangle::area).sum::<f64>();
        let is_inside = |piece: &Triangle| {
            let sides = piece.edges().mapped(|[a, b]| (b - a).cross(middle - a).dot(piece.normal()));
            sides.iter().all(|&side| side >= -1e-6 * self.area)
        };
        fill.iter().any(is_inside).then_some(middle)
    }

    /// It is no error, whatever its size, unless it `is_in_the_way` of the agent.
    pub fn defect(&self, position: DVec3, fill: Vec<Triangle>, is_in_the_way: bool) -> Defect {
        let width = self.width();
        let fits_agent = self.swallows_agent(width);
        let swallows = fits_agent && is_in_the_way;
        let severity = if swallows { Severity::Error } else { Severity::Warning };
        let along = self.surface.defect_along(Rule::Hole, severity, self.spans);
        let effect = match width {
            _ if swallows => "lets players through the surface; fill it with faces",
            _ if fits_agent => "lets shots through, and players if they get into it; fill it with faces",
            _ if width < self.surface.metres(HAIRLINE) => "lets only a ray through; merge its vertices",
            _ => "is too small for players, but lets shots and small things through; fill it with faces",
        };
        Defect { position, size: width, facing: self.front, faces: fill, ..along }.with_message(|defect| {
            format!("a hole {} wide {} {effect}", self.surface.world.units.describe(width), defect.place())
        })
    }

    fn swallows_agent(&self, width: f64) -> bool {
        let (surface, up) = (self.surface, self.surface.world.up);
        let heights = || self.points.iter().map(|&point| up.height(point));
        let height = heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min);
        // Through one in a slope, as through one in a floor, it goes feet first.
        let lies_flat = up.height(self.front).abs() > 0.5;
        fits_upright(
            surface,
            width + surface.touch(self.points.iter().copied()),
            if lies_flat { f64::INFINITY } else { height },
        )
    }

    pub fn middle(&self) -> DVec3 {
        self.points.iter().sum::<DVec3>() / self.points.len() as f64
    }

    /// Whether the agent comes to it and looks at the backs of a solid's faces, as on a ramp that has lost its slope.
    fn shows_agent_the_inside(&self) -> bool {
        let (surface, middle) = (self.surface, self.middle());
        self.looking_in < -0.5
            && surface.world.up.height(self.front) > -0.5
            && surface.is_met(middle, self.front)
            && surface
                .solids
                .crossings_toward(middle, -self.front)
                .iter()
                .any(|hit| hit.back_face && self.is_own(surface.crossed(hit)))
    }

    fn is_inside_surface(&self) -> bool {
        self.closing > 0.25
    }

    /// Whether it is the open side of a solid. A room's open side and a terrain's skirt are outer rims.
    fn is_missing_side(&self) -> bool {
        let shell = self.surface.shells.of(self.spans[0].face());
        self.closing > -0.1 && self.looking_in < -0.5 && (self.area < 0.4 * shell.area || self.is_top_or_front())
    }

    /// A slab that lacks a main face has the shape of a terrain with a skirt, and only how it stands tells them apart.
    fn is_top_or_front(&self) -> bool {
        let rise = self.surface.world.up.height(self.front);
        rise > 0.999 || rise.abs() < 0.02 && self.rim_samples().any(|&span| self.rests(span, self.surface.narrow()))
    }

    fn flattened(&self) -> Vec<DVec2> {
        let (u, v) = self.front.any_orthonormal_pair();
        self.points.iter().map(|&point| point - self.points[0]).map(|to| DVec2::new(to.dot(u), to.dot(v))).collect()
    }

    /// The least distance between parallel lines that hold it. Where it winds, its area says more: four
    /// times that over the perimeter is the diameter of the circle that fits in a triangle or a square.
    pub fn width(&self) -> f64 {
        let points = self.flattened();
        let across = |side: &[DVec2]| {
            let normal = (side[1] - side[0]).perp().try_normalize()?;
            let offsets = points.iter().map(|point| point.dot(normal));
            Some(offsets.clone().fold(f64::MIN, f64::max) - offsets.fold(f64::MAX, f64::min))
        };
        let sides = points.windows(2).step_by(points.len().div_ceil(64));
        sides.filter_map(across).fold(4.0 * self.area / self.perimeter, f64::min)
    }

    /// Triangles that would close it.
    pub fn fill(&self) -> Vec<Triangle> {
        let mut corners: Vec<usize> = Vec::new();
        earcut::Earcut::new().earcut(self.flattened().iter().map(DVec2::to_array), &[], &mut corners);
        corners.as_chunks().0.iter().map(|corners| Triangle(corners.mapped(|corner| self.points[corner]))).collect()
    }

    fn is_own(&self, face: u32) -> bool {
        self.surface.shells.number_of(face) == self.surface.shells.number_of(self.spans[0].face())
    }

    fn rim_samples(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().step_by(self.spans.len().div_ceil(SAMPLES))
    }

    /// Whether a piece of the rim touches something else, or is sunk into it.
    fn rests(&self, span: Span, reach: f64) -> bool {
        let (surface, middle) = (self.surface, self.surface.middle(span));
        // The sides of two blocks, back to back, line the pit where one has lost its top.
        let is_lining = |face| self.is_flat() && surface.shells.of(face).is_two_sided(surface);
        let is_other = |triangle| surface.face_of(triangle).is_some_and(|face| !self.is_own(face) && !is_lining(face));
        surface.collider.closest_where(middle, reach, is_other).is_some()
            || surface.is_buried(middle, surface.normal(span.face()))
    }

    /// Whether nearly all of the rim rests.
    fn is_resting(&self, width: f64) -> bool {
        let reach = self.surface.narrow().min(width / 4.0);
        let length = |span: &Span| self.surface.length(*span);
        let free: f64 = self.rim_samples().filter(|&&span| !self.rests(span, reach)).map(length).sum();
        free < 0.1 * self.rim_samples().map(length).sum::<f64>()
    }

    fn is_flat(&self) -> bool {
        self.closing > 0.7
    }

    fn is_covered(&self, point: DVec3, width: f64) -> bool {
        let behind = self.surface.metres(COVER);
        // A prop on rough ground stands clear of it in places, by more the larger it is.
        let before = if self.is_flat() { behind } else { behind.max(width / 4.0) };
        let near = self.surface.solids.crossings(point + self.front * before, point - self.front * behind);
        // The far skin of a thin solid covers nothing.
        near.iter().any(|hit| !(hit.back_face && self.is_own(self.surface.crossed(hit))))
            || self.leads_nowhere(point)
            || self.surface.is_buried(point, self.front)
    }

    /// Whether going in at this point takes a player through no surface that matters.
    fn leads_nowhere(&self, point: DVec3) -> bool {
        let surface = self.surface;
        let inward = surface.solids.crossings_toward(point, -self.front);
        let far_side = inward.iter().position(|hit| self.is_own(surface.crossed(hit)));
        let on_the_way = &inward[..far_side.unwrap_or(inward.len())];

        // From under a sunken prop, one leaves the ground before meeting its far side.
        let is_sunk = (far_side.is_some() || !self.is_flat()) && starts_inside(on_the_way);
        // A tube has no far side, and if it stands on something it is a fence or a collar.
        let bounds = surface.shells.of(self.spans[0].face()).bounds.grown(surface.narrow());
        let is_floor = |hit: &RayHit| !hit.back_face && bounds.contains(hit.point);
        // But where the agent gets in among the backs of its faces, it is a step or a crate that has lost its top.
        let is_entered = |hit: &RayHit| self.looking_in < -0.5 && surface.is_met(hit.point, self.front);
        let is_collar = !self.is_flat()
            && far_side.is_none()
            && inward.first().is_some_and(|hit| is_floor(hit) && !is_entered(hit));
        let outward = surface.solids.crossings_toward(point, self.front);
        // Between two sections of one body, both ways lead inside. The back of a floor overhead says nothing.
        let is_indoors = starts_inside(&inward)
            && outward.first().is_some_and(|back| back.back_face && !surface.is_walkable(surface.crossed(back)));
        // Kit pieces have no underside, and where one overhangs the void nobody is there to mind.
        let is_base = !self.is_inside_surface() && surface.world.up.height(self.front) < -0.97 && outward.is_empty();
        is_sunk || is_collar || is_indoors && !surface.is_met(point, self.front) || is_base
    }
}

/// Whether the agent passes through an upright opening.
pub(super) fn fits_upright(surface: &Surface, width: f64, height: f64) -> bool {
    width >= 2.0 * surface.agent.radius && height >= surface.agent.height
}
