//! The rules `invisible-wall` and `walk-through`.

mod advice;
mod mismatch;
#[cfg(test)]
mod tests;

use glam::DVec3;
use rayon::prelude::*;

use super::{MOST_FACES, is_pebble, judged_agent, part_names, prop_of};
use crate::check::{Defect, Rule, Severity, groups};
use crate::deviation::comparison::{Comparison, Side};
use crate::deviation::regions::{self, BUDGET, Misfit, Region};
use crate::deviation::slack;
use crate::query::inside::Solids;
use crate::{Cancelled, Mesh, Part, Progress, text};

/// A part no more than this many links across is a prop, and all its misfits are one finding: 4.8 m by default.
const PROP_SIZE: f64 = 6.0;
/// How many places of a misfit are looked at, to tell what it is made of.
const MOST_PIECES: usize = 24;
/// For how many of the worst boxes other boxes are tried.
const MOST_ADVICE: usize = 100;

pub(crate) type IsMet<'a> = &'a (dyn Fn(DVec3) -> bool + Sync);

impl Comparison {
    #[cfg(test)]
    fn defects(&self, wanted: impl Fn(Rule) -> bool, progress: &Progress) -> Result<Vec<Defect>, Cancelled> {
        self.defects_where(wanted, None, progress)
    }

    /// The defects under those of `invisible-wall` and `walk-through` for which `wanted` is true.
    ///
    /// Their triangles and lines are those of the opened files: for `walk-through`, of the visual one. `is_met` says
    /// whether the agent gets to a point, if that is known.
    pub fn defects_where(
        &self,
        wanted: impl Fn(Rule) -> bool,
        is_met: Option<IsMet>,
        progress: &Progress,
    ) -> Result<Vec<Defect>, Cancelled> {
        let rules: Vec<Rule> =
            [Rule::InvisibleWall, Rule::WalkThrough].into_iter().filter(|&rule| wanted(rule)).collect();
        if let Some(mismatch) = rules.first().and_then(|&rule| self.mismatch(rule)) {
            return Ok(vec![mismatch]);
        }
        let mut defects = Vec::new();
        for rule in rules {
            defects.extend(match rule {
                Rule::InvisibleWall => self.invisible_walls(is_met, progress)?,
                _ => self.walk_throughs(is_met, progress)?,
            });
        }
        Ok(defects)
    }

    fn invisible_walls(&self, is_met: Option<IsMet>, progress: &Progress) -> Result<Vec<Defect>, Cancelled> {
        let side = &self.collision;
        let regions = self.regions("Looking for invisible walls", side, &self.seen, progress)?;
        let describe = |(rank, region): (usize, &Region)| {
            let part = side.opened_part(region.worst.triangle);
            let name = text::printable(&side.selection.opened.parts()[part].name);
            let (what, remedy) = match self.boxed[part] {
                true if rank < MOST_ADVICE => ("box", self.advice(part, progress)?),
                true => ("box", "turn it with --box-kind obb or split it with --box-splits".to_owned()),
                false => ("collision", "trim it to what is seen, or show something there".to_owned()),
            };
            let distance = self.world.units.describe(region.worst.distance);
            let (severity, verb) = if self.is_agent_sized(region, is_met) {
                (Severity::Error, "blocks")
            } else {
                (Severity::Warning, "holds")
            };
            let message =
                format!("the {what} of {name} {verb} players up to {distance} from anything they can see; {remedy}");
            Ok(side.defect(Rule::InvisibleWall, severity, region, message))
        };
        regions.par_iter().enumerate().map(describe).collect()
    }

    fn walk_throughs(&self, is_met: Option<IsMet>, progress: &Progress) -> Result<Vec<Defect>, Cancelled> {
        let side = &self.seen;
        let regions = self.regions("Looking for missing collision", side, &self.collision, progress)?;
        let solids = Solids::of_one_part(&side.collider, &self.world, slack(side.mesh(), &self.world));
        // Scenery that the agent meets only as it falls past is in nobody's way, but ground that does not hold is.
        let is_in_the_way = |point: DVec3| {
            let (up, agent) = (self.world.up.vector(), self.world.agent);
            let is_over_ground =
                || self.collision.collider.ray(point, point - up * (agent.height + agent.jump)).is_some();
            let is_ground =
                || self.world.is_walkable(side.mesh().triangle(side.collider.closest(point).triangle).normal());
            is_met.is_some_and(|is_met| is_met(point)) && (is_over_ground() || is_ground())
        };
        let in_the_way = is_met.map(|_| &is_in_the_way as IsMet);
        let describe = |region: &Region| {
            let name = text::printable(&side.selection.opened.parts()[side.opened_part(region.worst.triangle)].name);
            let distance = self.world.units.describe(region.worst.distance);
            let (severity, effect) = match region {
                _ if self.is_clutter(&solids, region) => (Severity::Note, "but is small enough to need none"),
                _ if self.is_cards(&solids, region) => {
                    (Severity::Warning, "so players brush through it; give it some, unless it is foliage")
                }
                _ if self.is_agent_sized(region, in_the_way) => {
                    (Severity::Error, "so players pass through it; extend the collision to cover it")
                }
                _ => (
                    Severity::Warning,
                    "so shots pass through it and players clip it; extend the collision to cover it",
                ),
            };
            let message = format!("{name} stands up to {distance} outside all collision, {effect}");
            side.defect(Rule::WalkThrough, severity, region, message)
        };
        Ok(regions.par_iter().map(describe).collect())
    }

    /// Whether the two shapes are far enough apart for the agent's middle to get between them, where it comes.
    fn is_agent_sized(&self, region: &Region, is_met: Option<IsMet>) -> bool {
        const MOST_TRIED: usize = 500;
        let radius = judged_agent(&self.world, self.seen.mesh()).radius;
        let samples = region.misfits.iter().map(|misfit| &misfit.worst).chain([&region.worst]);
        let far: Vec<DVec3> = samples.filter(|sample| sample.distance >= radius).map(|sample| sample.point).collect();
        groups::spread(&far, MOST_TRIED).any(|&point| is_met.is_none_or(|is_met| is_met(point)))
    }

    /// Whether all that stands out is loose upright cards, as bushes are made of.
    fn is_cards(&self, seen: &Solids, region: &Region) -> bool {
        const MOST_TRIANGLES: usize = 4;
        /// In metres. A larger one is a wall.
        const LARGEST: f64 = 2.5;
        let mesh = self.seen.mesh();
        let is_card = |misfit: &Misfit| {
            seen.piece(misfit.worst.triangle, MOST_TRIANGLES).is_some_and(|piece| {
                let shapes = || piece.iter().map(|&triangle| mesh.triangle(triangle));
                groups::diameter(shapes().flat_map(|shape| shape.0)) <= self.world.units.metres(LARGEST)
                    && shapes().all(|shape| !self.world.is_walkable(shape.normal()))
            })
        };
        groups::spread(&region.misfits, MOST_PIECES).all(is_card)
    }

    /// Whether all that stands out is pebbles and tufts of grass: small loose pieces that lie low.
    fn is_clutter(&self, seen: &Solids, region: &Region) -> bool {
        const MOST_TRIANGLES: usize = 256;
        let (mesh, agent) = (self.seen.mesh(), judged_agent(&self.world, self.seen.mesh()));
        let is_small = |misfit: &Misfit| {
            let Some(piece) = seen.piece(misfit.worst.triangle, MOST_TRIANGLES) else { return false };
            let mut piece = Vec::from_iter(piece);
            piece.sort_unstable();
            let shapes = || piece.iter().map(|&triangle| mesh.triangle(triangle));
            let diameter = groups::diameter(shapes().flat_map(|shape| shape.0));
            // Blades and cards have no top to stand on, as a box of their size has.
            let top: f64 = shapes().filter(|shape| self.world.is_walkable(shape.normal())).map(|it| it.area()).sum();
            let is_tuft = diameter <= 0.6 * agent.height && top < 0.1 * diameter.powi(2);
            is_tuft || is_pebble(diameter, &agent)
        };
        region.worst.distance <= agent.height / 3.0 && groups::spread(&region.misfits, MOST_PIECES).all(is_small)
    }

    /// The furthest first.
    fn regions(
        &self,
        stage: &'static str,
        from: &Side,
        to: &Side,
        progress: &Progress,
    ) -> Result<Vec<Region>, Cancelled> {
        let (gauge, triangles) = (self.gauge(from, to), from.triangles(false));
        progress.begin(stage, triangles.len() + BUDGET)?;
        let misfits = regions::misfits(&gauge, &triangles, BUDGET, progress)?;

        // A part's boxes are one finding, and no one else's, since the advice is for that part.
        let part_of = |misfit: &Misfit| from.opened_part(misfit.worst.triangle);
        let is_boxed = |misfit: &Misfit| std::ptr::eq(from, &self.collision) && self.boxed[part_of(misfit)];
        let (mut boxed, others): (Vec<Misfit>, Vec<Misfit>) = misfits.into_iter().partition(is_boxed);
        boxed.sort_by_cached_key(part_of);

        // Misfits with no room for the agent between them are one, unless the tolerance is on another scale.
        let link = (2.0 * self.world.agent.radius).min(8.0 * gauge.tolerance).max(2.0 * gauge.tolerance);
        let is_prop: Vec<bool> = (from.mesh().parts().iter().zip(&from.shared))
            .map(|(part, shared)| !shared && is_within(from.mesh(), part, PROP_SIZE * link / 2.0))
            .collect();
        let prop = |misfit: &Misfit| Some(from.mesh().part_of(misfit.worst.triangle)).filter(|&part| is_prop[part]);
        let mut groups = regions::join(&others, link, prop, progress)?;
        groups.extend(boxed.chunk_by(|a, b| part_of(a) == part_of(b)).map(<[Misfit]>::to_vec));

        let region = |misfits| progress.advance(0).map(|()| Region::new(&gauge, misfits));
        let mut regions: Vec<Region> = groups.into_par_iter().map(region).collect::<Result<_, _>>()?;
        regions.sort_by(|a, b| b.worst.compare(&a.worst));
        Ok(regions)
    }
}

/// Whether all of a part lies within a radius of its middle.
fn is_within(mesh: &Mesh, part: &Part, radius: f64) -> bool {
    let mut corners = part.triangle_indices().flat_map(|triangle| mesh.triangle(triangle).0);
    corners.all(|corner| corner.distance(part.bounds.center()) <= radius)
}

impl Side {
    fn defect(&self, rule: Rule, severity: Severity, Region { misfits, worst }: &Region, message: String) -> Defect {
        let opened = &self.selection.opened;
        let triangles = self.selection.sources_of(misfits.iter().map(|misfit| misfit.worst.triangle));
        let source = self.selection.source(worst.triangle);
        let mut patches: Vec<_> = misfits.iter().map(|misfit| &misfit.patch).collect();
        patches.sort_by(|a, b| b.radius.total_cmp(&a.radius));
        Defect {
            position: worst.point,
            size: worst.distance,
            parts: part_names(opened, source, &triangles),
            line: opened.source_line(source),
            triangles,
            message,
            faces: patches.iter().take(MOST_FACES).map(|patch| patch.shape).collect(),
            facing: (worst.point - worst.nearest).normalize_or(DVec3::Y),
            prop: prop_of(opened, source),
            ..Defect::new(rule, severity)
        }
    }
}
