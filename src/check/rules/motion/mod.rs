//! What went wrong in a recording: `passed-through`, `sunk`, `snag` and `wrong-answer`.
//!
//! The ticks are judged in order and only once, so a recording that grows costs only its new ones. Each shape keeps
//! one tree in its own space, and questions are carried into that space, so a moving platform rebuilds nothing.

mod broad_phase;
mod enclosure;
mod passed_through;
mod snag;
mod stage;
mod sunk;
mod wrong_answer;

use std::sync::Arc;

use glam::DVec3;

use crate::check::{CheckError, CheckOptions, Defect, Finding, Report, Rule, Severity};
use crate::level::{BodyKind, Level, LevelOptions};
use crate::recording::{Moment, RecordedBody, Recording, with_bodies};
use crate::{Cancelled, Progress, World};
use broad_phase::BroadPhase;
use stage::{Mover, Stage};

/// Goes through a recording's ticks.
#[derive(Clone)]
pub(crate) struct Judge {
    /// The level's files, without the recording's bodies.
    level: Arc<Level>,
    level_options: LevelOptions,
    world: World,
    rules: Vec<Rule>,
    /// The last tick that was judged.
    moment: Option<Moment>,
    /// The bodies at the tick before the one being judged, by their slots.
    before: Vec<Option<RecordedBody>>,
    broad_phase: BroadPhase,
    /// By the slots of the moving bodies.
    histories: Vec<History>,
    snags: snag::Snags,
    wrong_answers: wrong_answer::WrongAnswers,
    defects: Vec<Defect>,
}

/// What is remembered of one moving body.
#[derive(Clone, Default)]
struct History {
    serial: Option<u64>,
    passage: passed_through::Passage,
    stay: sunk::Stay,
}

impl Recording {
    /// Runs the four rules of recordings, and the other chosen rules on the level as it was at the first tick. Set the
    /// `world` of the options to [`Self::world`].
    pub fn check(
        &self,
        level: &LevelOptions,
        options: &CheckOptions,
        progress: &Progress,
    ) -> Result<Report, CheckError> {
        let level_options = LevelOptions { up: options.world.up, units: options.world.units, ..level.clone() };
        let files = self.read_level_files(progress).map_err(|error| CheckError::BadOption(error.to_string()));
        progress.advance(0)?;
        let files = files?;
        let at_start = Level::new(&with_bodies(files.as_ref(), self.at(0).bodies()), &level_options, progress)?;
        let of_level = check_scenery(&at_start, options, progress)?;
        let files = Level::new(&with_bodies(files.as_ref(), [].iter()), &level_options, progress)?;
        Ok(Judge::new(Arc::new(files), level_options, options).report(self, &of_level, progress)?)
    }
}

/// The other rules' report on a recording's level, which may have nothing in it.
pub(crate) fn check_scenery(level: &Level, options: &CheckOptions, progress: &Progress) -> Result<Report, CheckError> {
    options.validate()?;
    let of_levels = |rule: &Rule| !rule.is_recorded();
    let rules: Vec<Rule> = options.rules.iter().copied().filter(of_levels).collect();
    if level.collision_mesh().is_none() || rules.is_empty() && !options.rules.is_empty() {
        return Ok(Report::new(Vec::new(), Vec::new(), Vec::new(), &options.world));
    }
    level.check(&CheckOptions { rules, ..options.clone() }, progress)
}

impl Judge {
    pub fn new(level: Arc<Level>, level_options: LevelOptions, options: &CheckOptions) -> Self {
        Self {
            level,
            level_options,
            world: options.world,
            rules: Rule::ALL.iter().copied().filter(|&rule| rule.is_recorded() && options.wants(rule)).collect(),
            moment: None,
            before: Vec::new(),
            broad_phase: BroadPhase::default(),
            histories: Vec::new(),
            snags: Default::default(),
            wrong_answers: Default::default(),
            defects: Vec::new(),
        }
    }

    /// The level's report with the findings of every tick so far. Ask again, and only the ticks since are judged.
    pub fn report(
        &mut self,
        recording: &Recording,
        of_level: &Report,
        progress: &Progress,
    ) -> Result<Report, Cancelled> {
        let (first, last) = recording.ticks().into_inner();
        progress.begin("Judging the recording", (last - first) as usize)?;
        // The last tick may have more to come, so a copy judges it.
        while let Some(tick) = self.next_tick(recording).filter(|&tick| tick < last && !self.rules.is_empty()) {
            progress.advance((tick - self.moment.as_ref().map_or(first, Moment::tick)) as usize)?;
            self.judge_next(recording);
        }
        let mut copy = self.clone();
        copy.judge_next(recording);
        let Self { histories, snags, wrong_answers, mut defects, .. } = copy;
        defects.extend(histories.into_iter().filter_map(|mut history| history.stay.end()));
        defects.extend(snags.defects.into_iter().chain(wrong_answers.defects));
        defects.retain(|defect| self.rules.contains(&defect.rule));
        let findings = defects.into_iter().map(|defect| Finding::new(defect, None)).collect();
        Ok(of_level.with_recorded(findings, &self.rules))
    }

    fn next_tick(&self, recording: &Recording) -> Option<u64> {
        self.moment.as_ref().map_or(Some(*recording.ticks().start()), |moment| moment.next_tick(recording))
    }

    fn judge_next(&mut self, recording: &Recording) {
        if self.moment.as_mut().is_some_and(|moment| !moment.advance(recording)) {
            return;
        }
        let moment = &*self.moment.get_or_insert_with(|| recording.at(0));
        self.before.resize(moment.slots().len(), None);
        if moment.tick() == *recording.ticks().start() {
            // What is fixed has always been there, so the engine can be held to it from the first tick.
            let fixed = |body: &Option<RecordedBody>| body.clone().filter(|body| body.kind() == BodyKind::Fixed);
            self.before = moment.slots().iter().map(fixed).collect();
        }
        self.histories.resize(moment.slots().len(), History::default());
        self.broad_phase.update(moment, &self.before, &self.level_options);
        let stage = Stage {
            moment,
            before: &self.before,
            broad_phase: &self.broad_phase,
            level: &self.level,
            options: &self.level_options,
            world: &self.world,
            tick_rate: recording.tick_rate(),
        };
        let wants = |rule| self.rules.contains(&rule);
        for (slot, history) in
            self.histories.iter_mut().enumerate().filter(|_| wants(Rule::PassedThrough) || wants(Rule::Sunk))
        {
            let mover = stage.mover(slot).filter(|mover| mover.body.kind() == BodyKind::Moving);
            let serial = mover.as_ref().map(|mover| mover.body.traits.serial);
            if serial != history.serial {
                self.defects.extend(std::mem::replace(history, History { serial, ..History::default() }).stay.end());
            }
            let Some(mover) = mover else { continue };
            let filter = mover.filter();
            let obstacles = stage.obstacles(mover.swept_bounds(), &filter);
            let is_still = mover.is_still() && obstacles.iter().all(|obstacle| obstacle.is_unchanged);
            if !is_still {
                history.passage.follow(&stage, &mover, &obstacles, &mut self.defects);
            }
            if !is_still || history.stay.is_open() {
                self.defects.extend(history.stay.follow(&stage, &mover, &obstacles, history.passage.last_entry()));
            }
        }
        if wants(Rule::Snag) {
            self.snags.judge(&stage);
        }
        if wants(Rule::WrongAnswer) {
            self.wrong_answers.judge(&stage);
        }
        for &slot in moment.changed_slots() {
            self.before[slot].clone_from(&moment.slots()[slot]);
        }
    }
}

/// A defect of this tick. The first body is the one that it happened to.
fn defect_at(stage: &Stage, rule: Rule, severity: Severity, line: u64, bodies: &[&str]) -> Defect {
    Defect {
        tick: Some(stage.moment.tick()),
        line: line.try_into().ok(),
        parts: bodies.iter().map(|&name| name.to_owned()).collect(),
        facing: stage.world.up.vector(),
        ..Defect::new(rule, severity)
    }
}

/// The side from which a move into a surface is seen as a line: across it, a little before it, and from above.
fn seen_from_the_side(way: DVec3, up: DVec3) -> DVec3 {
    let way = way.normalize_or_zero();
    let side = way.cross(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    (side + up * 0.6 - way * 0.45).normalize_or(up)
}

impl Mover<'_> {
    fn name(&self) -> String {
        crate::text::printable(self.body.name())
    }
}
