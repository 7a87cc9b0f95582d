//! The chosen finding: a camera that sees it, the probe beside it, and the walk to a leak.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::{Clock, Memo, Outcome, Same, Scene, Unready};
use crate::check::{Finding, Report, Rule};
use crate::geometry::Aabb;
use crate::query::CollisionTest;
use crate::text;
use crate::viewer::camera::{Camera, View};
use crate::viewer::settings::{Layer, ThrowSettings};

#[derive(Default)]
pub struct Caches {
    finding: Memo<(Same<Report>, String), Option<Arc<Finding>>>,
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

    /// Chooses a finding and puts the probe beside it. Returns a camera that sees it.
    pub fn go_to_finding(&mut self, finding: &Finding, view: &View) -> Camera {
        let camera = self.chosen().camera_for(finding, view);
        let (agent, settings) = (self.settings.world().agent, &mut self.settings);
        (settings.check.finding, settings.check.time) = (Some(finding.id.clone()), None);
        settings.layers.remove(&Layer::Findings);
        (settings.probe.to, settings.probe.height) = (None, None);
        let tick_rate = settings.throw.tick_rate;
        if let (Rule::Tunnel, &[before, after]) = (finding.rule, &finding.path[..]) {
            (settings.probe.position, settings.probe.radius) = (Some(before), Some(agent.radius));
            settings.throw = ThrowSettings {
                velocity: Some((after - before) * tick_rate),
                gravity: Some(0.0),
                test: CollisionTest::Facing,
                time: Some(2.0 / tick_rate),
                ..settings.throw.clone()
            };
            settings.set_layers(&[Layer::Probe, Layer::Contacts], true);
        } else {
            let radius = super::round_number(camera.distance() * 0.02);
            let beside = finding.position + camera.right() * radius * 5.0 - camera.forward() * radius * 2.0
                + finding.facing * radius * 1.5;
            settings.throw = ThrowSettings { tick_rate, ..ThrowSettings::default() };
            (self.settings.probe.position, self.settings.probe.radius) = (Some(self.tidy(beside)), Some(radius));
        }
        camera
    }
}

impl ChosenFinding<'_> {
    pub fn finding(&self) -> Outcome<Finding> {
        let id = self.scene.settings.check.finding.as_ref().ok_or(Unready::Absent("no finding is chosen"))?;
        let findings = self.scene.checks().all_findings()?;
        let chosen =
            self.caches.finding.get((Same(findings.clone()), id.clone()), || findings.get(id).cloned().map(Arc::new));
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
        // The rim of a huge ground plane would leave all the rest a speck.
        let extent = self.scene.extent();
        let causes = findings.causes().iter().map(|cause| cause.position);
        let near: Vec<DVec3> = causes.filter(|&point| extent.grown(extent.diagonal()).contains(point)).collect();
        if near.iter().all(|&point| extent.contains(point)) {
            return self.scene.framing().everything(camera, aspect);
        }
        camera.framing_box(extent.union(Aabb::around(near)), aspect)
    }

    /// From the side that the finding faces, along whichever line of sight is the least blocked.
    fn camera_for(&self, finding: &Finding, view: &View) -> Camera {
        let (world, scene) = (self.scene.settings.world(), self.scene.extent().diagonal());
        let marks = finding.edges.iter().flatten().chain(finding.faces.iter().flat_map(|face| &face.0));
        let reach = Aabb::around(marks.copied()).including(finding.position).diagonal();
        let context =
            (world.agent.height * if finding.path.is_empty() { 2.0 } else { 4.5 }).min(scene * 0.8).max(scene * 0.002);
        let distance = (reach * 1.7).clamp(context, (context * 6.0).min(scene * 1.5).max(context));

        let (up, facing) = (world.up, finding.facing.normalize_or(world.up.vector()));
        let ideal = (facing + up.vector() * 0.5 - Camera::default_direction(up) * 0.6).normalize_or(facing);
        let around = [-0.5, 0.35, 0.8, 2.0].into_iter().flat_map(|rise| {
            (0..12).map(move |turn| {
                up.compose(DVec2::from_angle((f64::from(turn) + 0.3) * std::f64::consts::TAU / 12.0), rise).normalize()
            })
        });
        let start = finding.position + facing * distance * 0.005;
        let clear = |way: DVec3| {
            self.scene
                .collision()
                .pick([start + way * distance * 0.01, start + way * distance])
                .map_or(1.0, |hit| hit.t * 0.85)
        };
        // Square on to a wall, a probe that passes through it would show no movement.
        let slant = if finding.rule == Rule::Tunnel { 0.25 } else { 1.0 };
        let merit = |way: DVec3| {
            clear(way) * 3.0 + way.dot(ideal) * slant + up.height(way) * (1.0 - slant)
                - 2.0 * f64::from(way.dot(facing) < 0.15)
        };
        let way = around.map(|way| (merit(way), way)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(ideal, |(_, way)| way);
        Camera {
            position: finding.position + way * distance * clear(way).max(0.1),
            focal_point: finding.position,
            ..view.camera
        }
    }
}
