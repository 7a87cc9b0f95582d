//! The scene's checks, and the reach and the fit that they share with the layers.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;

use super::{Derived, Memo, Outcome, Same, Scene, Unready};
use crate::boxes::PartBoxes;
use crate::check::{self, Baseline, CheckOptions, Finding, Level, Report};
use crate::fit::{Comparison, Painting, Shapes};
use crate::query::Collider;
use crate::reach::{self, Reach, ReachCells};
use crate::settings::CheckSettings;
use crate::{World, text};

/// More reach cells than this would be finer than the pixels of any view of them all.
const MOST_REACH_CELLS: usize = 150_000;

/// The options, and those parts of the level that were built for them.
type Inputs = (CheckSettings, World, Option<f64>, Option<Same<Comparison>>, Option<Same<Reach>>);
/// The boxes that stand for collision, if any do, and the tolerance.
type Compared = (Option<Same<PartBoxes>>, World, f64);

#[derive(Default)]
pub struct Caches {
    comparison: Derived<Same<Shapes>, Compared, Option<Arc<Comparison>>>,
    painting: Derived<(), Same<Comparison>, Painting>,
    reach: Derived<Same<Collider>, (World, DVec3), Reach>,
    reach_cells: Derived<(), Same<Reach>, ReachCells>,
    all: Derived<Same<Collider>, Inputs, Report>,
    new: Derived<(), (Same<Report>, PathBuf), Report>,
    pub(super) chosen: Memo<(Same<Report>, String), Option<Arc<Finding>>>,
}

impl Scene {
    fn comparison(&self) -> Result<Option<Arc<Comparison>>, Unready> {
        let (shapes, world) = (self.shapes()?, self.settings.world());
        let boxes = (!self.settings.boxes.parts.is_empty()).then(|| self.boxes()).transpose()?;
        let tolerance = self.tolerance();
        let (base, key) = (Same(shapes.clone()), (boxes.clone().map(Same), world, tolerance));
        let build = move |_: &_| Ok(Comparison::new(&shapes, boxes.as_deref(), &world, tolerance).map(Arc::new));
        Ok(Option::clone(&*self.finding_caches.comparison.get(&self.workshop, base, key, build)?))
    }

    pub fn tolerance(&self) -> f64 {
        self.settings.check.tolerance.unwrap_or(self.settings.units.metres(0.1))
    }

    pub fn fit_painting(&self) -> Outcome<Painting> {
        let comparison =
            self.comparison()?.ok_or(Unready::Absent("there is no collision shape apart from the visible one"))?;
        self.finding_caches
            .painting
            .get(&self.workshop, (), Same(comparison.clone()), move |progress| Ok(comparison.paint(progress)?))
    }

    fn reach(&self) -> Outcome<Reach> {
        let spawn = self.settings.check.spawn.ok_or(Unready::Absent("there is no spawn: give --spawn"))?;
        let (collider, world) = (self.collider()?, self.settings.world());
        self.finding_caches.reach.get(&self.workshop, Same(collider.clone()), (world, spawn), move |progress| {
            Ok(reach::explore(&collider, &world, spawn, progress)?)
        })
    }

    pub fn reach_cells(&self) -> Outcome<ReachCells> {
        let (reach, collider) = (self.reach()?, self.collider()?);
        self.finding_caches
            .reach_cells
            .get(&self.workshop, (), Same(reach.clone()), move |_| Ok(reach.cells(&collider, MOST_REACH_CELLS)))
    }

    /// Also those that a baseline accepts.
    pub fn all_findings(&self) -> Outcome<Report> {
        let (settings, mut options) = (&self.settings.check, CheckOptions::default());
        (options.world, options.tick_rate) = (self.settings.world(), self.settings.throw.tick_rate);
        (options.rules, options.skip) = (settings.rules.clone(), settings.skip.clone());
        (options.speed, options.spawn) = (settings.speed, settings.spawn);
        let reach = settings.spawn.map(|_| self.reach()).transpose()?;
        let level = Level { shapes: self.shapes()?, collider: self.collider()?, comparison: self.comparison()?, reach };

        let asked =
            CheckSettings { baseline: None, finding: None, time: None, shape: Default::default(), ..settings.clone() };
        let tick_rate = settings.speed.map(|_| options.tick_rate);
        let inputs =
            (asked, options.world, tick_rate, level.comparison.clone().map(Same), level.reach.clone().map(Same));
        self.finding_caches.all.get(&self.workshop, Same(level.collider.clone()), inputs, move |progress| {
            Ok(check::check_level(&level, &options, progress)?)
        })
    }

    pub fn findings(&self) -> Outcome<Report> {
        let all = self.all_findings()?;
        let Some(file) = self.settings.check.baseline.clone() else { return Ok(all) };
        self.finding_caches.new.get(&self.workshop, (), (Same(all.clone()), file.clone()), move |_| {
            let mut findings = Report::clone(&all);
            findings.remove_accepted(&Baseline::load(file)?);
            Ok(findings)
        })
    }

    /// Without running the checks.
    pub fn last_findings(&self) -> Option<Arc<Report>> {
        if self.settings.check.baseline.is_some() {
            self.finding_caches.new.peek()
        } else {
            self.finding_caches.all.peek()
        }
    }
}

/// What a reload changed, in a sentence.
pub fn changes_in_findings(before: &Report, now: &Report) -> String {
    let [before, now] = [before, now]
        .map(|findings| findings.findings().iter().map(|finding| finding.id.as_str()).collect::<BTreeSet<_>>());
    let listed = |ids: Vec<&str>, word: &str| {
        (!ids.is_empty()).then(|| format!("{} {word} ({})", ids.len(), text::some_of(ids, 4)))
    };
    let changes = [
        listed(now.difference(&before).copied().collect(), "new"),
        listed(before.difference(&now).copied().collect(), "gone"),
    ];
    match changes.into_iter().flatten().collect::<Vec<_>>() {
        changes if changes.is_empty() => "Findings: none new, none gone".to_owned(),
        changes => format!("Findings: {}", changes.join(", ")),
    }
}
