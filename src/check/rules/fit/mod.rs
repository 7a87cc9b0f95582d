//! The rules `invisible-wall` and `walk-through`.

mod advice;
mod mismatch;
mod scenery;
#[cfg(test)]
mod tests;

use glam::DVec3;

use super::{MOST_FACES, judged_agent, part_names, prop_of};
use crate::check::{Defect, Rule, Severity, groups};
use crate::deviation::comparison::{Comparison, Side};
use crate::deviation::gauge::Sample;
use crate::deviation::regions::{self, BUDGET, Misfit, Region};
use crate::mesh::bulk;
use crate::sorting::Order;
use crate::{Cancelled, Mesh, Part, Progress, text};
use scenery::Scenery;

/// A part no more than this many links across is a prop, and all its misfits are one finding: 4.8 m by default.
const PROP_SIZE: f64 = 6.0;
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
        bulk::try_map(regions.iter().enumerate(), describe)
    }

    fn walk_throughs(&self, is_met: Option<IsMet>, progress: &Progress) -> Result<Vec<Defect>, Cancelled> {
        let side = &self.seen;
        let regions = self.regions("Looking for missing collision", side, &self.collision, progress)?;
        let scenery = Scenery::new(self, is_met);
        let describe = |region: &Region| {
            let name = text::printable(&side.selection.opened.parts()[side.opened_part(region.worst.triangle)].name);
            let distance = self.world.units.describe(region.worst.distance);
            let warning = |effect: &str| (Severity::Warning, effect.to_owned(), None);
            let (severity, effect, way) = if scenery.is_clutter(region) {
                (Severity::Note, "but is small enough to need none".to_owned(), None)
            } else if let Some(way) = scenery.way_through(region) {
                let scale = 10_f64.powf((10.0 / self.world.agent.radius).log10().ceil());
                let at = text::vector((way.point * scale).round() / scale + 0.0);
                let effect = format!("so players pass through it, as at {at}; extend the collision to cover it");
                (Severity::Error, effect, Some(way))
            } else if scenery.is_light(&region.worst) {
                warning("but is unlit and see-through, as light is; give it some only if it is meant as a barrier")
            } else if scenery.is_foliage(region) {
                warning("so players brush through it; give it some, unless it is foliage")
            } else if self.is_agent_sized(region, is_met) {
                warning("so shots pass through it, but it bars no way; give it some, unless it is decoration")
            } else {
                warning("so shots pass through it and players clip it; extend the collision to cover it")
            };
            // The furthest point may be far from where the agent passes, so a line through that place marks it.
            let line = |way: Sample| {
                let out = side.mesh().triangle(way.triangle).normal() * 2.0 * self.world.agent.radius;
                [way.point - out, way.point + out]
            };
            let message = format!("{name} stands up to {distance} outside all collision, {effect}");
            Defect {
                edges: way.map(line).into_iter().collect(),
                ..side.defect(Rule::WalkThrough, severity, region, message)
            }
        };
        Ok(bulk::map(&regions, describe))
    }

    /// Whether the two shapes are far enough apart for the agent's middle to get between them, where it comes.
    fn is_agent_sized(&self, region: &Region, is_met: Option<IsMet>) -> bool {
        const MOST_TRIED: usize = 500;
        let radius = judged_agent(&self.world, self.seen.mesh()).radius;
        let samples = region.misfits.iter().map(|misfit| &misfit.worst).chain([&region.worst]);
        let far: Vec<DVec3> = samples.filter(|sample| sample.distance >= radius).map(|sample| sample.point).collect();
        groups::spread(&far, MOST_TRIED).any(|&point| is_met.is_none_or(|is_met| is_met(point)))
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
        boxed.order_by_cached_key(part_of);

        // Misfits with no room for the agent between them are one, unless the tolerance is on another scale.
        let link = (2.0 * self.world.agent.radius).min(8.0 * gauge.tolerance).max(2.0 * gauge.tolerance);
        let is_prop: Vec<bool> = (from.mesh().parts().iter().zip(&from.shared))
            .map(|(part, shared)| !shared && is_within(from.mesh(), part, PROP_SIZE * link / 2.0))
            .collect();
        let prop = |misfit: &Misfit| Some(from.mesh().part_of(misfit.worst.triangle)).filter(|&part| is_prop[part]);
        let mut groups = regions::join(&others, link, prop, progress)?;
        groups.extend(boxed.chunk_by(|a, b| part_of(a) == part_of(b)).map(<[Misfit]>::to_vec));

        let region = |misfits| progress.advance(0).map(|()| Region::new(&gauge, misfits));
        let mut regions: Vec<Region> = bulk::try_map(groups, region)?;
        regions.order_by(|a, b| b.worst.compare(&a.worst));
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
        patches.order_by(|a, b| b.radius.total_cmp(&a.radius));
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
