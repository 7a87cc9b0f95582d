//! The chosen finding: a camera that sees it, the probe beside it, and the walk to a leak.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::viewpoint::{self, Scout, Stage};
use super::{Clock, Memo, Outcome, Same, Scene, Unready};
use crate::arrays::Mapped;
use crate::check::{Finding, Report, Rule, Severity};
use crate::geometry::Aabb;
use crate::query::{CollisionTest, RayHit};
use crate::viewer::camera::{Camera, View};
use crate::viewer::draw::Plane;
use crate::viewer::settings::{ClipPlane, Layer, ProbeSettings, ShownShape, ThrowSettings};
use crate::{World, text};

#[derive(Default)]
pub struct Caches {
    finding: Memo<(Same<Report>, String), Option<Arc<Finding>>>,
    stage: Memo<Same<Finding>, Stage>,
}

/// The finding that the settings name.
#[derive(Clone, Copy)]
pub struct ChosenFinding<'a> {
    scene: &'a Scene,
    caches: &'a Caches,
}

impl Scene {
    pub fn chosen(&self) -> ChosenFinding<'_> {
        ChosenFinding { scene: self, caches: &self.chosen_caches }
    }

    /// Chooses a finding, and returns a camera that sees it. Where there is no probe yet, it starts there.
    pub fn go_to_finding(&mut self, finding: &Finding, view: &View) -> Camera {
        if finding.tick.is_some() {
            // While the scene opens, a tick that was asked for stays.
            let asked = self.settings.recording.tick.filter(|_| self.settings.camera.position.is_none());
            (self.settings.recording.tick, self.settings.recording.follow) = (asked.or(finding.tick), None);
        }
        (self.settings.check.finding, self.settings.check.time) = (Some(finding.id.clone()), None);
        self.settings.layers.remove(&Layer::Findings);
        let camera = self.chosen().camera_for(finding, view);
        if self.settings.probe.position.is_none() && self.replay().is_none() && !self.throw_at_thin_wall(finding) {
            let radius = self.settings.probe.radius.unwrap_or(super::round_number(camera.distance() * 0.01));
            let beside = camera.focal_point - camera.right() * radius * 5.0 - camera.forward() * radius * 2.0
                + finding.facing * radius * 1.5;
            (self.settings.probe.position, self.settings.probe.radius) = (Some(self.tidy(beside)), Some(radius));
        }
        camera
    }

    /// Sets up the probe to pass a thin wall in one tick. Returns whether the finding is one.
    pub fn throw_at_thin_wall(&mut self, finding: &Finding) -> bool {
        let (Rule::Tunnel, &[before, after]) = (finding.rule, &finding.path[..]) else { return false };
        let (agent, settings) = (self.settings.world().agent, &mut self.settings);
        let tick_rate = settings.throw.tick_rate;
        settings.probe = ProbeSettings { position: Some(before), radius: Some(agent.radius), ..Default::default() };
        settings.throw = ThrowSettings {
            velocity: Some((after - before) * tick_rate),
            gravity: Some(0.0),
            test: CollisionTest::Facing,
            time: Some(2.0 / tick_rate),
            ..settings.throw.clone()
        };
        for layer in [Layer::Probe, Layer::Contacts] {
            settings.layers.entry(layer).or_insert(true);
        }
        true
    }
}

impl ChosenFinding<'_> {
    pub fn finding(&self) -> Outcome<Finding> {
        let id = self.scene.settings.check.finding.as_ref().ok_or(Unready::Absent("no finding is chosen"))?;
        let findings = self.scene.checks().findings().or_else(|_| self.scene.checks().all_findings())?;
        let find = || findings.findings_and_accepted().find(|finding| finding.id == *id).cloned().map(Arc::new);
        let chosen = self.caches.finding.get((Same(findings.clone()), id.clone()), find);
        Option::clone(&chosen).ok_or_else(|| {
            let ids = text::some_of(findings.findings().iter().map(|finding| finding.id.as_str()), 4);
            let there_are = if ids.is_empty() { "there are none".to_owned() } else { format!("there are {ids}") };
            let problem = format!("no finding has the id {}; with these options {there_are}", text::printable(id));
            self.scene.workshop.report(&problem);
            Unready::Failed(problem)
        })
    }

    fn leak(&self) -> Outcome<Finding> {
        Some(self.finding()?)
            .filter(|finding| finding.rule.is_played() && finding.path.len() > 1)
            .ok_or(Unready::Absent("the finding has no walk"))
    }

    pub(super) fn leak_duration(&self) -> Result<f64, Unready> {
        Ok(self.leak()?.path.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f64>() / self.running_speed())
    }

    /// A leak may be far from the spawn, so the agent runs.
    fn running_speed(&self) -> f64 {
        self.scene.steering().tuning().speed * 3.0
    }

    /// The agent's feet on its way to the chosen leak.
    pub fn leak_walker(&self) -> Option<DVec3> {
        let (leak, mut left) = (self.leak().ok()?, self.scene.timeline(Clock::Leak).ok()?.time * self.running_speed());
        for leg in leak.path.windows(2) {
            let length = leg[0].distance(leg[1]);
            if left < length {
                return Some(leg[0].lerp(leg[1], left / length));
            }
            left -= length;
        }
        leak.path.last().copied()
    }

    /// From high above, with every cause in view.
    pub fn map_camera(&self, findings: &Report, view: &View) -> Camera {
        let (up, aspect) = (self.scene.settings.up, view.aspect());
        let camera = view.camera.looking_along(up.compose(DVec2::new(0.0, 0.45), -1.0));
        let (extent, margin) = (self.scene.extent(), 4.0 * self.scene.settings.world().agent.height);
        let causes = findings.causes().iter().map(|cause| cause.position);
        let causes = Aabb::around(causes.filter(|&point| extent.grown(extent.diagonal()).contains(point)));
        // The whole of a huge ground plane would leave them all in a speck.
        let around = causes.grown(margin.max(causes.diagonal() / 20.0));
        if causes.is_empty() || around.diagonal() > extent.diagonal() / 4.0 && extent.grown(margin).overlaps(&causes) {
            return self.scene.framing().everything(camera, aspect);
        }
        camera.framing_box(around, aspect)
    }

    /// A level cut over the highest error or warning, if that takes a roof off most of them.
    pub fn map_cut(&self, findings: &Report) -> Option<ClipPlane> {
        let (World { up, agent, .. }, top) = (self.scene.settings.world(), self.scene.extent().max);
        let causes =
            || findings.causes().iter().filter(|cause| cause.severity > Severity::Note).map(|cause| cause.position);
        let at = causes().map(|position| up.height(position)).reduce(f64::max)? + 2.0 * agent.height;
        let is_roofed = |position: &DVec3| {
            let line =
                [up.height(top).max(at) + agent.height, at].mapped(|height| up.compose(up.ground(*position), height));
            self.sight(line).is_some()
        };
        (2 * causes().filter(is_roofed).count() > causes().count()).then(|| ClipPlane::over(up, at))
    }

    /// The first thing that is drawn along a line.
    fn sight(&self, line @ [from, to]: [DVec3; 2]) -> Option<RayHit> {
        let (settings, collision) = (&self.scene.settings, self.scene.collision());
        if settings.check.shape != ShownShape::Collision {
            return collision.pick(line);
        }
        let collider = collision.collider().ok()?;
        let is_drawn = |triangle| {
            !settings.view.cull_back_faces || collider.mesh().triangle(triangle).normal().dot(to - from) < 0.0
        };
        collider.ray_where(from, to, is_drawn)
    }

    /// Where the chosen finding is looked at.
    pub fn stage(&self) -> Option<Stage> {
        let finding = self.finding().ok()?;
        if finding.tick.is_some() {
            // Its own body gives the scale.
            return Some(Stage { point: finding.position, side: finding.facing, figure: None });
        }
        let collider = self.scene.collision().collider().ok()?;
        let set = || {
            let reach = finding.reachable.and_then(|_| self.scene.exploring().reach().ok());
            let is_met = reach.as_ref().map(|reach| |point| reach.touches(&collider, point));
            Stage::new(&finding, &self.scene.settings.world(), &collider, is_met.as_ref().map(|it| it as _))
        };
        Some(*self.caches.stage.get(Same(finding.clone()), set))
    }

    /// The cut that opens the view onto the chosen finding, while the camera is on it.
    pub fn cutaway(&self, camera: Camera) -> Option<Plane> {
        let point = self.stage()?.point;
        // What a body met must stay in the picture, and is in front of the point from half the sides.
        if self.finding().is_ok_and(|finding| finding.tick.is_some())
            && self.sight([camera.position, point]).is_none_or(|hit| hit.t > 0.8)
        {
            return None;
        }
        let is_on_it = camera.focal_point.distance(point) < 0.1 * camera.distance();
        let (world, sight) = (self.scene.settings.world(), |line| self.sight(line));
        is_on_it.then(|| viewpoint::cutaway(point, &world, &sight, camera.position)).flatten()
    }

    /// From the side, so that a body's way is seen as a line, unless the level hides the place from both sides.
    fn camera_for_tick(&self, finding: &Finding, view: &View) -> Option<Camera> {
        let (point, up, tick) = (finding.position, self.scene.settings.up.vector(), finding.tick?);
        let moment = self.scene.replay()?.recording().at(tick);
        let body =
            finding.bodies.first().and_then(|name| moment.body(name)).filter(|_| finding.rule != Rule::WrongAnswer);
        let reach = finding.outline(8).map(|it| it.distance(point)).fold(0.0, f64::max);
        let size = body.map_or(0.0, |body| body.bounds().diagonal()).max(reach);
        let distance =
            (3.5 * size).clamp(self.scene.settings.units.metres(2.0), self.scene.settings.units.metres(60.0));
        let way = finding.path.first_chunk().and_then(|[from, to]| (*to - *from).cross(up).try_normalize());
        let mirrored = way.map_or(up, |side| finding.facing.reflect(side));
        let mut eyes = [finding.facing, mirrored].mapped(|side| point + side * distance).into_iter();
        let position = eyes.find(|&eye| self.sight([eye, point]).is_none_or(|hit| hit.t > 0.9))?;
        Some(Camera { position, focal_point: point, ..view.camera })
    }

    fn camera_for(&self, finding: &Finding, view: &View) -> Camera {
        let (world, sight) = (self.scene.settings.world(), |line| self.sight(line));
        let stage = self.stage().unwrap_or(Stage { point: finding.position, side: world.up.vector(), figure: None });
        if let Some(camera) = self.camera_for_tick(finding, view) {
            return camera;
        }
        Scout { finding, world: &world, sight: &sight, stage, extent: self.scene.extent().diagonal() }.camera(view)
    }
}
