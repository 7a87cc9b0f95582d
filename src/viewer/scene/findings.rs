//! The scene's checks, and the reach and the fit that they share with the layers.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Derived, Outcome, Same, Scene, Unready};
use crate::arrays::Mapped;
use crate::boxes::PartBoxes;
use crate::check::play::Reach;
use crate::check::{self, Baseline, CheckOptions, Report, Subject};
use crate::deviation::{Comparison, Painting};
use crate::level::Shapes;
use crate::query::Collider;
use crate::sorting;
use crate::viewer::settings::CheckSettings;
use crate::{World, text};

/// The options, and those parts of the level that were built for them.
type Inputs = (CheckSettings, World, Option<f64>, Option<Same<Comparison>>, Option<Same<Reach>>);
/// The boxes that stand for collision, if any do, and the tolerance.
type Compared = (Option<Same<PartBoxes>>, World, f64);

#[derive(Default)]
pub struct Caches {
    comparison: Derived<Same<Shapes>, Compared, Option<Arc<Comparison>>>,
    painting: Derived<(), Same<Comparison>, Painting>,
    all: Derived<Same<Collider>, Inputs, Report>,
    new: Derived<(), (Same<Report>, PathBuf, u64), Report>,
    /// How often the baseline's file has been written from here.
    baseline_edits: Cell<u64>,
}

/// The checks, and the comparison that they share with the `fit` layer.
#[derive(Clone, Copy)]
pub struct Checks<'a> {
    scene: &'a Scene,
    caches: &'a Caches,
}

impl Scene {
    pub fn checks(&self) -> Checks<'_> {
        Checks { scene: self, caches: &self.finding_caches }
    }
}

impl Checks<'_> {
    fn comparison(&self) -> Result<Option<Arc<Comparison>>, Unready> {
        let (shapes, world) = (self.scene.collision().shapes()?, self.scene.settings.world());
        let boxes =
            (!self.scene.settings.boxes.parts.is_empty()).then(|| self.scene.collision().boxes()).transpose()?;
        let tolerance = self.tolerance();
        let (base, key) = (Same(shapes.clone()), (boxes.clone().map(Same), world, tolerance));
        let build = move |_: &_| Ok(Comparison::new(&shapes, boxes.as_deref(), &world, tolerance).map(Arc::new));
        Ok(Option::clone(&*self.caches.comparison.get(&self.scene.workshop, base, key, build)?))
    }

    pub fn tolerance(&self) -> f64 {
        self.scene.settings.check.tolerance.unwrap_or(self.scene.settings.units.metres(0.1))
    }

    pub fn fit_painting(&self) -> Outcome<Painting> {
        let comparison =
            self.comparison()?.ok_or(Unready::Absent("there is no collision shape apart from the visible one"))?;
        self.caches
            .painting
            .get(&self.scene.workshop, (), Same(comparison.clone()), move |progress| Ok(comparison.paint(progress)?))
    }

    /// Also those that a baseline accepts.
    pub fn all_findings(&self) -> Outcome<Report> {
        let (settings, mut options) = (&self.scene.settings.check, CheckOptions::default());
        (options.world, options.tick_rate) = (self.scene.settings.world(), self.scene.settings.throw.tick_rate);
        (options.rules, options.skip) = (settings.rules.clone(), settings.skip.clone());
        self.scene.settings.put_play_options(&mut options);
        let asked =
            CheckSettings { baseline: None, finding: None, time: None, shape: Default::default(), ..settings.clone() };
        if let Some(replay) = self.scene.replay() {
            let boxes = self.scene.collision().box_options();
            (options.tolerance, options.boxes) = (settings.tolerance, Some(boxes).filter(|it| !it.parts.is_empty()));
            return replay.findings(asked, options);
        }
        let reach = settings.spawn.map(|_| self.scene.exploring().reach()).transpose()?;
        let level = Subject {
            shapes: self.scene.collision().shapes()?,
            collider: self.scene.collision().collider()?,
            comparison: self.comparison()?,
            reach,
        };

        let tick_rate = settings.speed.map(|_| options.tick_rate);
        let inputs =
            (asked, options.world, tick_rate, level.comparison.clone().map(Same), level.reach.clone().map(Same));
        self.caches.all.get(&self.scene.workshop, Same(level.collider.clone()), inputs, move |progress| {
            Ok(check::check_level(&level, &options, progress)?)
        })
    }

    pub fn findings(&self) -> Outcome<Report> {
        let all = self.all_findings()?;
        let Some(file) = self.scene.settings.check.baseline.clone() else { return Ok(all) };
        self.caches.new.get(
            &self.scene.workshop,
            (),
            (Same(all.clone()), file.clone(), self.caches.baseline_edits.get()),
            move |_| {
                let mut findings = Report::clone(&all);
                findings.remove_accepted(&Baseline::load(file)?);
                Ok(findings)
            },
        )
    }

    pub fn reread_baseline(&self) {
        self.caches.baseline_edits.update(|edits| edits + 1);
    }

    /// Without running the checks.
    pub fn last_findings(&self) -> Option<Arc<Report>> {
        match (&self.scene.settings.check.baseline, self.scene.replay()) {
            (Some(_), _) => self.caches.new.peek(),
            (None, Some(replay)) => replay.last_findings(),
            (None, None) => self.caches.all.peek(),
        }
    }
}

/// What a reload changed, in a sentence.
pub fn changes_in_findings(before: &Report, now: &Report) -> String {
    let [before, now] = [before, now]
        .mapped(|findings| sorting::distinct(findings.findings().iter().map(|finding| finding.id.as_str())));
    let listed = |ids: &[&str], others: &[&str], word: &str| {
        let ids: Vec<&str> = ids.iter().copied().filter(|id| others.binary_search(id).is_err()).collect();
        (!ids.is_empty()).then(|| format!("{} {word} ({})", ids.len(), text::some_of(ids, 4)))
    };
    let changes = [listed(&now, &before, "new"), listed(&before, &now, "gone")];
    match changes.into_iter().flatten().collect::<Vec<_>>() {
        changes if changes.is_empty() => "Findings: none new, none gone".to_owned(),
        changes => format!("Findings: {}", changes.join(", ")),
    }
}
