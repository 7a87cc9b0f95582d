//! A recording at the scene's tick: its world, its trails, its findings, and the camera and the probe that it leads.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, ensure};
use glam::DVec3;

use super::recorded::Recorded;
use super::{Derived, Files, Memo, Outcome, Same, Scene, Use};
use crate::arrays::Mapped;
use crate::boxes::BoxOptions;
use crate::check::motion::{Judge, check_scenery};
use crate::check::{CheckOptions, Finding, Report};
use crate::level::{BodyKind, Contents, Level, LevelOptions, shares_a_layer};
use crate::recording::{Moment, Pose, RecordedBody, RecordedQuery, Recording, Traits, with_bodies};
use crate::viewer::settings::{CheckSettings, Layer, ProbeSettings};
use crate::{World, text};

/// The layers that work on what collides, and so need the platforms of the tick to be part of that.
const OF_THE_WORLD: [Layer; 12] = [
    Layer::Probe,
    Layer::Contacts,
    Layer::Explain,
    Layer::Cells,
    Layer::Cell,
    Layer::Centroids,
    Layer::Normals,
    Layer::AllNormals,
    Layer::Facing,
    Layer::Tree,
    Layer::Boxes,
    Layer::Slope,
];

/// The report on the level, and the judge of the ticks.
type Court = (Report, Mutex<Judge>);
/// The boxes that stand for collision, the tick rate of `tunnel`, and gravity.
type Tuning = (Option<BoxOptions>, f64, Option<f64>);
/// The bodies that are in the level at one tick and not at all of them.
type Platforms = Vec<(Same<Traits>, Pose)>;

/// What a scene keeps for its recording.
pub struct Playhead {
    /// As far as it has been read.
    recording: Arc<Recording>,
    /// As far as it has been given to the rules.
    judged: Arc<Recording>,
    /// Whether the tick is changing from frame to frame. The level is not built anew for each.
    pub is_running: bool,
    /// How far playing has got into the tick, from 0 to 1.
    pub(super) progress: f64,
    /// Where a copy of a pipe was last kept.
    pub kept_as: Option<PathBuf>,
    /// Whether it has grown since it was opened, which makes its hash stale.
    pub(super) has_grown: bool,
    moment: Memo<(Same<Recording>, u64), Moment>,
    trails: Memo<(Same<Moment>, f64), Vec<Trail>>,
    world: Memo<(Same<Files>, Platforms), Contents>,
    court: Derived<Same<Files>, (CheckSettings, LevelOptions, World, Tuning), Court>,
    findings: Derived<Same<Court>, Same<Recording>, Report>,
}

/// Where a body's centre has been since it came or was last teleported, a point for each tick.
pub struct Trail {
    pub name: Arc<str>,
    pub points: Vec<DVec3>,
}

#[derive(Clone, Copy)]
pub struct Replay<'a> {
    scene: &'a Scene,
    recorded: &'a Recorded,
    pub playhead: &'a Playhead,
}

impl Playhead {
    pub(super) fn new(recording: &Arc<Recording>) -> Self {
        let (is_running, progress, kept_as, has_grown, moment, trails, world, court, findings) = Default::default();
        let (recording, judged) = (recording.clone(), recording.clone());
        Self { recording, judged, is_running, progress, kept_as, has_grown, moment, trails, world, court, findings }
    }
}

impl Scene {
    pub fn replay(&self) -> Option<Replay<'_>> {
        Some(Replay { scene: self, recorded: self.files.recorded.as_ref()?, playhead: self.playhead.as_ref()? })
    }

    /// Refuses what the settings ask of a recording and it does not have, and sets up the probe.
    pub(super) fn open_replay(&mut self) -> anyhow::Result<()> {
        let asked = self.settings.recording.clone();
        let Some(replay) = self.replay() else {
            let is_unasked = asked.tick.is_none() && asked.follow.is_none() && asked.query.is_none();
            ensure!(is_unasked, "--tick, --follow and --recorded-query need a recording, and no file here is one");
            return Ok(());
        };
        // In a window, it may yet grow to have them.
        if !self.is_live() {
            let (first, last) = replay.recording().ticks().into_inner();
            if let Some(tick) = asked.tick {
                ensure!((first..=last).contains(&tick), "there is no tick {tick}; the recording has {first} to {last}");
            }
            let moment = replay.moment();
            if let Some(name) = asked.follow.filter(|name| self.saved_as.is_none() && moment.body(name).is_none()) {
                let nearest = text::nearest(&name, moment.bodies().map(RecordedBody::name)).unwrap_or_default();
                let [name, nearest] = [&name, nearest].mapped(text::printable);
                anyhow::bail!("tick {} has no body \"{name}\"; did you mean \"{nearest}\"?", moment.tick());
            }
        }
        if let Some(number) = asked.query {
            let moment = replay.moment();
            let query = moment.queries().get(number.wrapping_sub(1)).with_context(|| {
                format!(
                    "tick {} has no query {number}; it has {}, counted from 1",
                    moment.tick(),
                    moment.queries().len()
                )
            })?;
            self.take_over(query);
            self.settings.recording.query = None;
        }
        let (camera, view) = (&self.settings.camera, &self.settings.view);
        let is_unplaced = camera.position.is_none() && self.settings.check.finding.is_none();
        self.keep_following(view.resolution.as_dvec2() / view.scale, is_unplaced);
        Ok(())
    }

    /// Takes in a recording that has grown. The tick goes with it if it stood at the end. `is_first` says that it was
    /// read anew from the start.
    pub fn extend_recording(&mut self, recording: Recording, is_first: bool) {
        let (Some(replay), recording) = (self.replay(), Arc::new(recording)) else { return };
        let (before, settings) = (replay.recording().clone(), &self.settings);
        let is_at_end =
            settings.recording.tick.map_or(settings.check.finding.is_none(), |it| it == *before.ticks().end());
        let was_empty = !before.has_had_bodies();
        if before.scenery_stamp() != recording.scenery_stamp() || was_empty && recording.has_had_bodies() {
            self.files = Arc::new(self.files.with_recording(recording.clone()));
            if was_empty {
                self.settings.camera = Default::default();
            }
        }
        if is_at_end {
            self.settings.recording.tick = Some(*recording.ticks().end());
        }
        let Some(playhead) = &mut self.playhead else { return };
        let has_grown = playhead.has_grown || before.ticks() != recording.ticks();
        if is_first {
            *playhead = Playhead::new(&recording);
        }
        (playhead.recording, playhead.has_grown) = (recording, has_grown);
    }

    /// Gives the rules what has come since they last ran, unless they are still at work.
    pub fn judge_the_rest(&mut self) {
        if let Some(playhead) = self.playhead.as_mut().filter(|playhead| playhead.findings.is_current()) {
            playhead.judged = playhead.recording.clone();
        }
    }

    /// Makes a query of the game's the probe's, and explains it.
    pub fn take_over(&mut self, query: &RecordedQuery) {
        let request = query.request();
        self.settings.probe = ProbeSettings {
            position: Some(query.from),
            to: request.to,
            // For an op with no shape, it is only a handle.
            radius: request.radius.filter(|&radius| radius > 0.0).or(Some(self.settings.units.metres(0.05))),
            height: request.height,
            half_extents: request.half_extents,
            rotation: request.rotation,
            // A swept point is a ray.
            query: Some(if request.radius == Some(0.0) && request.op.moves() {
                crate::query::Op::Ray
            } else {
                request.op
            }),
            faces: request.faces,
            ..self.settings.probe.clone()
        };
        self.settings.throw.velocity = None;
        self.settings.set_layers(&[Layer::Probe, Layer::Contacts, Layer::Explain], true);
        let is_unseen =
            |body: &RecordedBody| body.kind() == BodyKind::Fixed && !shares_a_layer(body.traits.layers, query.mask);
        if self.replay().is_some_and(|replay| replay.moment().bodies().any(is_unseen)) {
            self.settings.bodies.mask = Some(query.mask);
        }
    }

    /// Puts the camera's focal point on the body that it follows. The first time, it also comes close.
    pub fn keep_following(&mut self, viewport: glam::DVec2, comes_close: bool) {
        /// How many of its own sizes the camera stands from a body.
        const DISTANCE: f64 = 5.0;
        let Some((replay, name)) = self.replay().zip(self.settings.recording.follow.as_ref()) else { return };
        let Some((centre, size)) = replay.moment().body(name).map(|it| (it.centre(), it.bounds().diagonal())) else {
            return;
        };
        let mut camera = self.view(viewport).camera;
        if comes_close {
            let distance = DISTANCE * size.max(self.settings.world().agent.height);
            camera.position = camera.focal_point - camera.forward() * distance;
        }
        if comes_close || self.tidy(centre) != camera.focal_point {
            self.set_camera(camera.shifted(centre - camera.focal_point));
        }
    }
}

impl<'a> Replay<'a> {
    pub fn recording(&self) -> &'a Arc<Recording> {
        &self.playhead.recording
    }

    pub fn path(&self) -> &'a PathBuf {
        &self.recorded.path
    }

    pub fn is_all_judged(&self) -> bool {
        Arc::ptr_eq(&self.playhead.judged, self.recording())
    }

    pub fn tick(&self) -> u64 {
        let (first, last) = self.recording().ticks().into_inner();
        let of_finding = || self.scene.chosen().finding().ok()?.tick;
        self.scene.settings.recording.tick.or_else(of_finding).unwrap_or(first).clamp(first, last)
    }

    pub fn moment(&self) -> Arc<Moment> {
        let tick = self.tick();
        self.playhead.moment.get((Same(self.recording().clone()), tick), || self.recording().at(tick))
    }

    /// The body in the inspector, if it is there at this tick.
    pub fn inspected(&self) -> Option<RecordedBody> {
        self.moment().body(self.scene.settings.recording.body.as_ref()?).cloned()
    }

    /// Whether a body is in the level's mesh at this tick, and so is drawn and picked as that is.
    pub fn is_in_mesh(&self) -> impl Fn(&RecordedBody) -> bool + use<'a> {
        let (recording, has_platforms) = (&self.recorded.recording, self.has_platforms());
        move |body| recording.is_lasting(body) || has_platforms && body.kind() == BodyKind::Fixed
    }

    fn has_platforms(&self) -> bool {
        !self.playhead.is_running && OF_THE_WORLD.iter().any(|&layer| self.scene.shows(layer))
    }

    /// A command gets every body. A picture gets what it must, since each change uploads the level anew.
    pub(super) fn contents(&self) -> Arc<Contents> {
        let (files, takes_all) = (&self.scene.files, matches!(self.scene.used_for, Use::Measure | Use::Walk));
        let scenery = files.level.clone().expect("a recording has a level");
        if !takes_all && !self.has_platforms() {
            return scenery;
        }
        let (moment, is_lasting) = (self.moment(), |body: &&RecordedBody| self.recorded.recording.is_lasting(body));
        let others = moment.bodies().filter(|body| !is_lasting(body) && (takes_all || body.kind() == BodyKind::Fixed));
        let key: Vec<_> = others.clone().map(|body| (Same(body.traits.clone()), body.pose())).collect();
        if key.is_empty() {
            return scenery;
        }
        // What lasts comes first, so that its triangles keep their numbers from tick to tick.
        let build =
            || with_bodies(self.recorded.level_files.as_deref(), moment.bodies().filter(is_lasting).chain(others));
        self.playhead.world.get((Same(files.clone()), key), build)
    }

    pub fn trails(&self) -> Arc<Vec<Trail>> {
        /// Of all the trails together. With many bodies they get shorter.
        const MOST_POINTS: usize = 30_000;
        let (now, seconds, recording) = (self.moment(), self.scene.settings.recording.trail, self.recording());
        self.playhead.trails.get((Same(now.clone()), seconds), || {
            let is_traced = |body: &&RecordedBody| body.kind() == BodyKind::Moving;
            let most = (MOST_POINTS / now.bodies().filter(is_traced).count().max(1)) as u64;
            let mut moment =
                recording.at(now.tick().saturating_sub(((seconds * recording.tick_rate()) as u64).min(most)));
            let mut paths = vec![Vec::new(); now.slots().len()];
            loop {
                for ((then, now), path) in moment.slots().iter().zip(now.slots()).zip(&mut paths) {
                    let same = then
                        .as_ref()
                        .filter(|then| now.as_ref().is_some_and(|it| it.traits.serial == then.traits.serial));
                    let Some(body) = same.filter(is_traced) else { continue };
                    if body.teleported {
                        path.clear();
                    }
                    path.push(body.centre());
                }
                if moment.tick() >= now.tick() || !moment.advance(recording) {
                    break;
                }
            }
            let trail = |(body, points): (&Option<RecordedBody>, _)| {
                Some(Trail { name: body.as_ref()?.traits.name.clone(), points })
            };
            now.slots().iter().zip(paths).filter_map(trail).filter(|trail| trail.points.len() > 1).collect()
        })
    }

    /// How a body was at the tick before this.
    pub fn before(&self, body: &RecordedBody) -> Option<RecordedBody> {
        let tick = self.moment().tick().checked_sub(1).filter(|tick| self.recording().ticks().contains(tick))?;
        self.recording().at(tick).body(body.name()).filter(|it| it.traits.serial == body.traits.serial).cloned()
    }

    /// The nearest body along a line that is not in the level's mesh, and how far along it is. A trigger would catch
    /// every click on what is in it, and so is passed over.
    pub fn pick(&self, [from, to]: [DVec3; 2]) -> Option<(String, f64)> {
        let (moment, is_in_mesh) = (self.moment(), self.is_in_mesh());
        let hit = |body: &RecordedBody| {
            let t = body.solid()?.collider.ray(body.pose().local(from), body.pose().local(to))?.t;
            Some((body.name().to_owned(), t))
        };
        let bodies =
            moment.bodies().filter(|body| !is_in_mesh(body) && body.kind() != BodyKind::Trigger && self.shows(body));
        bodies.filter_map(hit).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether the settings let it be drawn.
    pub fn shows(&self, body: &RecordedBody) -> bool {
        let settings = &self.scene.settings;
        !settings.bodies.hidden_kinds.contains(&body.kind())
            && shares_a_layer(body.traits.layers, settings.bodies.shown_layers.unwrap_or(u32::MAX))
            && !settings.view.hidden_parts.contains(body.name())
    }

    /// The findings that happened at this tick, worst first.
    pub fn findings_now(&self) -> Vec<Finding> {
        let (tick, checks) = (Some(self.moment().tick()), self.scene.checks());
        // A window runs the checks when it has nothing better to do.
        let report = if self.scene.is_live() { checks.last_findings() } else { checks.findings().ok() };
        report.iter().flat_map(|report| report.findings()).filter(|finding| finding.tick == tick).cloned().collect()
    }

    /// The rules of levels look at the first tick whatever is shown, so that the list stands still. A command can ask
    /// for another.
    pub(super) fn findings(&self, asked: CheckSettings, options: CheckOptions) -> Outcome<Report> {
        let (scene, files) = (self.scene, self.scene.files());
        let visual = files.visual.clone().filter(|_| asked.visual.is_some());
        let level_options = LevelOptions { visual, ..scene.settings.level_options() };
        let tuning = (options.boxes.clone(), options.tick_rate, options.gravity);
        let (key, recorded) = ((asked, level_options.clone(), options.world, tuning), self.recorded.clone());
        let tick = scene.settings.recording.tick.filter(|_| scene.used_for == Use::Measure).unwrap_or(0);
        let court = self.playhead.court.get(&scene.workshop, Same(files), key, move |progress| {
            let (level_files, start) = (recorded.level_files.as_deref(), recorded.recording.at(tick));
            let at_start = Level::new(&with_bodies(level_files, start.bodies()), &level_options, progress)?;
            let level = Level::new(&with_bodies(level_files, [].iter()), &level_options, progress)?;
            let judge = Judge::new(Arc::new(level), level_options, &options);
            Ok((check_scenery(&at_start, &options, progress)?, Mutex::new(judge)))
        })?;
        let recording = self.playhead.judged.clone();
        self.playhead.findings.get(&scene.workshop, Same(court.clone()), Same(recording.clone()), move |progress| {
            let (of_level, judge) = &*court;
            Ok(judge.lock().unwrap_or_else(PoisonError::into_inner).report(&recording, of_level, progress)?)
        })
    }

    pub(super) fn last_findings(&self) -> Option<Arc<Report>> {
        self.playhead.findings.peek()
    }
}
