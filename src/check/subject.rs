//! What the rules look at.

use std::sync::Arc;

use glam::DVec3;

use super::play::{Course, Reach};
use super::{CheckError, CheckOptions, Defect, Report, Rule};
use crate::boxes::PartBoxes;
use crate::deviation::Comparison;
use crate::geometry::Triangle;
use crate::level::{Level, LevelOptions, NOTHING_COLLIDES, Shapes};
use crate::query::Collider;
use crate::{Mesh, Progress};

/// A level, prepared for the options of one check. A viewer that has these already can share them, and so
/// draws the very data that the rules used.
#[derive(Clone)]
pub(crate) struct Subject {
    pub shapes: Arc<Shapes>,
    /// The tree of the collision mesh in `shapes`.
    pub collider: Arc<Collider>,
    /// Where there is a collision shape apart from the visible one.
    pub comparison: Option<Arc<Comparison>>,
    /// With a spawn.
    pub reach: Option<Arc<Reach>>,
}

impl Level {
    /// Runs every chosen rule that the options allow. What collides, kills and is seen was settled when the level was
    /// made, so `collision`, `kill` and `visual` of these options are not used.
    pub fn check(&self, options: &CheckOptions, progress: &Progress) -> Result<Report, CheckError> {
        super::check_level(&Subject::of_level(self, options, progress)?, options, progress)
    }
}

impl Subject {
    pub fn new(mesh: Arc<Mesh>, options: &CheckOptions, progress: &Progress) -> Result<Self, CheckError> {
        options.validate()?;
        let naming = LevelOptions {
            collision: options.collision.clone(),
            kill: options.kill.clone(),
            visual: options.visual.clone(),
            up: options.world.up,
            units: options.world.units,
            ..LevelOptions::default()
        };
        Self::of_level(&Level::from_mesh(mesh, &naming, progress)?, options, progress)
    }

    fn of_level(level: &Level, options: &CheckOptions, progress: &Progress) -> Result<Self, CheckError> {
        options.validate()?;
        let shapes = Arc::clone(level.shapes().ok_or_else(|| CheckError::BadOption(NOTHING_COLLIDES.to_owned()))?);
        let boxes = options.boxes.as_ref().map(|boxes| PartBoxes::build(level.mesh(), boxes, progress)).transpose()?;
        let collider = Collider::new(Arc::clone(shapes.collision()));
        let kill_volumes = level.kill_volumes().map(Collider::new);
        let explore =
            |course: Course| Reach::explore(&collider, kill_volumes.as_ref(), &course.in_level(&shapes), progress);
        let reach = options.course().map(explore).transpose()?;
        let tolerance = options.tolerance.unwrap_or(options.world.units.metres(0.1));
        let comparison = Comparison::new(&shapes, boxes.as_ref(), &options.world, tolerance).map(Arc::new);
        Ok(Self { shapes, collider: Arc::new(collider), comparison, reach: reach.map(Arc::new) })
    }

    /// Defects that were found on the collision mesh, with the opened file's triangle numbers, and less those that
    /// come of how we cut a shape into triangles. Their part names and lines are right already.
    pub(super) fn renumbered(&self, mut defects: Vec<Defect>) -> Vec<Defect> {
        defects.retain(|defect| !super::artefacts::is_our_doing(defect, &self.shapes));
        for defect in defects.iter_mut().filter(|_| self.shapes.is_renumbered()) {
            defect.triangles = self.shapes.collision_selection().sources_of(defect.triangles.iter().copied());
        }
        defects
    }

    /// With a spawn, whether the agent can touch any of a defect. `spacing` is how finely its edges are tried.
    pub(super) fn can_reach(&self, defect: &Defect, spacing: f64) -> Option<bool> {
        const MOST_EDGES: usize = 2_000;
        let reach = self.reach.as_ref().filter(|reach| reach.is_complete())?;
        let stride = (defect.edges.len() + 3 * defect.faces.len()).div_ceil(MOST_EDGES).max(1);
        let faces = defect.faces.iter().step_by(stride);
        let edges = defect.edges.iter().step_by(stride).copied().chain(faces.clone().flat_map(Triangle::edges));
        let along = |[from, to]: [DVec3; 2]| {
            let count = (from.distance(to) / spacing).ceil().clamp(1.0, 64.0);
            (0..count as u32).map(move |step| from.lerp(to, (f64::from(step) + 0.5) / count))
        };
        let points = [defect.position].into_iter().chain(faces.map(Triangle::centroid));
        // A surface that lets the agent through is met sooner than one that it has to touch.
        let is_open = matches!(defect.rule, Rule::Hole | Rule::Flipped);
        let before = points.clone().filter(|_| is_open).filter_map(|point| {
            let outside = point + defect.facing * spacing / 2.0;
            self.collider.ray(point.lerp(outside, 0.01), outside).is_none().then_some(outside)
        });
        Some(points.chain(edges.flat_map(along)).chain(before).any(|point| reach.touches(&self.collider, point)))
    }
}
