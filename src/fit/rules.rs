//! The rules `invisible-wall` and `walk-through`.

use glam::DVec3;
use rayon::prelude::*;

use super::comparison::{Comparison, Side};
use super::regions::{self, BUDGET, Region};
use super::{MOST_FACES, part_names};
use crate::check::{Defect, Rule, Severity};
use crate::{Cancelled, Progress, text};

/// A part no larger than this many agents' heights is a prop, and all its misfits are one finding.
const PROP_SIZE: f64 = 2.5;
/// For how many of the worst boxes other boxes are tried.
const MOST_ADVICE: usize = 100;

impl Comparison {
    /// The defects under those of `invisible-wall` and `walk-through` for which `wanted` is true.
    ///
    /// Their triangles and lines are those of the opened files: for `walk-through`, of the visual one.
    pub fn defects(&self, wanted: impl Fn(Rule) -> bool, progress: &Progress) -> Result<Vec<Defect>, Cancelled> {
        let rules: Vec<Rule> =
            [Rule::InvisibleWall, Rule::WalkThrough].into_iter().filter(|&rule| wanted(rule)).collect();
        if let Some(mismatch) = rules.first().and_then(|&rule| self.mismatch(rule)) {
            return Ok(vec![mismatch]);
        }
        let mut defects = Vec::new();
        for rule in rules {
            defects.extend(match rule {
                Rule::InvisibleWall => self.invisible_walls(progress)?,
                _ => self.walk_throughs(progress)?,
            });
        }
        Ok(defects)
    }

    fn invisible_walls(&self, progress: &Progress) -> Result<Vec<Defect>, Cancelled> {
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
            let message =
                format!("the {what} of {name} blocks players up to {distance} from anything they can see; {remedy}");
            Ok(side.defect(Rule::InvisibleWall, region, message))
        };
        regions.par_iter().enumerate().map(describe).collect()
    }

    fn walk_throughs(&self, progress: &Progress) -> Result<Vec<Defect>, Cancelled> {
        let side = &self.seen;
        let regions = self.regions("Looking for missing collision", side, &self.collision, progress)?;
        let describe = |region: &Region| {
            let name = text::printable(&side.selection.opened.parts()[side.opened_part(region.worst.triangle)].name);
            let distance = self.world.units.describe(region.worst.distance);
            let message = format!(
                "{name} stands up to {distance} outside all collision, so players pass through it; \
                 extend the collision to cover it"
            );
            side.defect(Rule::WalkThrough, region, message)
        };
        Ok(regions.iter().map(describe).collect())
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

        // Misfits with no room for the agent between them are one, unless the tolerance is on another scale.
        let link = (2.0 * self.world.agent.radius).min(8.0 * gauge.tolerance).max(2.0 * gauge.tolerance);
        let has_boxes = std::ptr::eq(from, &self.collision);
        let whole = |triangle: u32| {
            let part = from.opened_part(triangle);
            let is_prop = from.selection.opened.parts()[part].bounds.diagonal() <= PROP_SIZE * self.world.agent.height;
            ((is_prop && from.selection.opened.parts().len() > 1) || (has_boxes && self.boxed[part])).then_some(part)
        };
        let mut regions = regions::regions(&gauge, &misfits, link, whole, progress)?;
        regions.sort_by(|a, b| b.worst.compare(&a.worst));
        Ok(regions)
    }
}

impl Side {
    fn defect(&self, rule: Rule, Region { misfits, worst }: &Region, message: String) -> Defect {
        let opened = &self.selection.opened;
        let triangles = self.selection.sources_of(misfits.iter().map(|misfit| misfit.worst.triangle));
        let source = self.selection.source(worst.triangle);
        let mut patches: Vec<_> = misfits.iter().map(|misfit| &misfit.patch).collect();
        patches.sort_by(|a, b| b.radius.total_cmp(&a.radius));
        Defect {
            rule,
            severity: Severity::Error,
            position: worst.point,
            size: worst.distance,
            parts: part_names(opened, source, &triangles),
            line: opened.source_line(source),
            triangles,
            message,
            edges: vec![[worst.point, worst.nearest]],
            faces: patches.iter().take(MOST_FACES).map(|patch| patch.shape).collect(),
            facing: (worst.point - worst.nearest).normalize_or(DVec3::Y),
            path: Vec::new(),
        }
    }
}
