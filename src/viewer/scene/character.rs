//! The scene's character: its pose, its place and its hitboxes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Context;
use glam::{DAffine3, DQuat, DVec3};

use super::{Clock, Derived, Memo, Outcome, Same, Scene, Unready, Use};
use crate::character::{
    Air, BareSkin, Character, ClipCoverage, FitOver, Hitboxes, JointBox, Pose, PosedHitboxes, Score,
};
use crate::geometry::OrientedBox;
use crate::viewer::settings::Layer;
use crate::{Mesh, NameFilter, Up};

/// The pace, in metres a second, that a walk clip is taken to be made for.
const STRIDE_SPEED: f64 = 1.4;

pub const NO_CHARACTER: Unready =
    Unready::Absent("there is no character: open a glTF file that has a skin or an animation");

#[derive(Default)]
pub struct Caches {
    pose: Memo<(Option<usize>, f64, DAffine3), Pose>,
    mesh: Memo<Same<Pose>, Mesh>,
    fitted: Derived<(), Source, Hitboxes>,
    adjusted: Derived<(), Edited, Hitboxes>,
    posed: Memo<InPose, PosedHitboxes>,
    bare: Memo<InPose, BareSkin>,
    air: Memo<InPose, Vec<Air>>,
    score: Derived<(), InPose, Score>,
    coverage: Derived<(), Same<Hitboxes>, Vec<ClipCoverage>>,
}

/// Where the hitboxes come from, before any edits.
#[derive(Clone, PartialEq)]
struct Source {
    over: FitOver,
    file: Option<PathBuf>,
    /// The names of the parts that do not count.
    left_out: BTreeSet<String>,
}

#[derive(PartialEq)]
struct Edited {
    from: Same<Hitboxes>,
    adjusted: Vec<JointBox>,
    removed: Vec<String>,
}

#[derive(PartialEq)]
struct InPose {
    hitboxes: Same<Hitboxes>,
    pose: Same<Pose>,
}

/// The character in its pose, with its hitboxes.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    scene: &'a Scene,
    caches: &'a Caches,
}

impl Scene {
    pub fn actor(&self) -> Actor<'_> {
        Actor { scene: self, caches: &self.character_caches }
    }

    pub fn character(&self) -> Option<&Character> {
        self.files.character.as_ref().map(|(_, character)| character)
    }

    /// Whether the character is kept out of [`Self::mesh`], so that it can move without the level being rebuilt.
    pub fn character_stands_apart(&self) -> bool {
        self.character().is_some()
            && self.has_level()
            && self.used_for != Use::Measure
            && !self.files.character_is_level
    }

    /// Replaces the box of a joint with one in that joint's space.
    pub fn set_hitbox(&mut self, joint: usize, shape: OrientedBox) {
        let Some(joint) = self.character().and_then(|character| character.joints().get(joint)) else { return };
        let edited = JointBox::new(&joint.name, shape);
        let adjusted = &mut self.settings.character.adjusted;
        match adjusted.iter_mut().find(|known| known.joint == edited.joint) {
            Some(known) => *known = edited,
            None => adjusted.push(edited),
        }
    }
}

impl Actor<'_> {
    /// The index and duration of the chosen clip.
    pub fn clip(&self) -> Option<(usize, f64)> {
        let character = self.scene.character()?;
        let index = character.find_clip(self.scene.settings.character.clip.as_ref()?).ok()?;
        Some((index, character.clips()[index].duration))
    }

    pub fn pose(&self) -> Outcome<Pose> {
        let (character, settings) = (self.scene.character().ok_or(NO_CHARACTER)?, &self.scene.settings.character);
        let up = self.scene.settings.up;
        let (mut clip, mut time) = (self.clip().map(|(index, _)| index), settings.time);
        let (mut position, mut turn) = (settings.position, settings.turn.to_radians());
        if self.scene.character_stands_apart()
            && self.scene.shows(Layer::Path)
            && let (Some(step), Ok(line)) = (self.scene.steering().walker(), self.scene.timeline(Clock::Walk))
        {
            let named = |word: &str| character.clips().iter().position(|clip| clip.name.to_lowercase().contains(word));
            let is_walking = 0.0 < line.time && line.time < line.duration;
            clip = if is_walking { named("walk") } else { named("idle") }.or(clip);
            let strides =
                line.time * self.scene.settings.units.to_metres(self.scene.steering().tuning().speed) / STRIDE_SPEED;
            time = clip.map_or(0.0, |clip| strides % character.clips()[clip].duration.max(f64::MIN_POSITIVE));
            // A glTF character faces +Z, which is a quarter turn clockwise from the ground's first axis.
            (position, turn) = (Some(step.feet), up.ground(step.heading).to_angle() + std::f64::consts::FRAC_PI_2);
        }
        // glTF is Y up, so in a Z-up level a character that has been placed is also stood upright.
        let lies_down = up == Up::Z && self.scene.has_level() && position.is_some();
        let upright = if lies_down { DQuat::from_rotation_arc(DVec3::Y, DVec3::Z) } else { DQuat::IDENTITY };
        let placement = DAffine3::from_scale_rotation_translation(
            DVec3::splat(settings.scale.unwrap_or(1.0)),
            DQuat::from_axis_angle(up.vector(), turn) * upright,
            position.unwrap_or_default(),
        );
        Ok(self.caches.pose.get((clip, time, placement), || character.pose(clip, time).placed(placement)))
    }

    pub fn mesh(&self) -> Outcome<Mesh> {
        let (character, pose) = (self.scene.character().ok_or(NO_CHARACTER)?, self.pose()?);
        Ok(self.caches.mesh.get(Same(pose.clone()), || character.mesh(&pose)))
    }

    /// The scale that suits the level: glTF's metres in its units, unless that makes a giant or a mouse.
    pub(super) fn fitting_scale(&self) -> Option<f64> {
        let (file, _) = self.scene.files.character.as_ref()?;
        let (height, agent) =
            (self.scene.files.meshes[*file].bounds().size().max_element(), self.scene.settings.world().agent);
        let in_units = self.scene.settings.units.metres(1.0);
        let is_plausible = (0.2..3.0).contains(&(height * in_units / agent.height)) || height == 0.0;
        Some(if is_plausible { in_units } else { agent.height / height })
    }

    pub fn hitboxes(&self) -> Outcome<Hitboxes> {
        let (character, settings) =
            (self.scene.character().ok_or(NO_CHARACTER)?.clone(), &self.scene.settings.character);
        let (over, file) = (settings.fit, settings.hitboxes.clone());
        let source = Source { over, file, left_out: self.parts_left_out() };
        let fitted = self.caches.fitted.get(&self.scene.workshop, (), source.clone(), move |progress| {
            let character = character.without_hitting(|part| source.left_out.contains(part));
            let character = character.context("every part of the character is left out of its hitboxes; keep one")?;
            match source.file {
                Some(file) => Ok(Hitboxes::load(&character, file)?),
                None => Ok(Hitboxes::fit(&character, source.over, progress)?),
            }
        })?;
        if settings.adjusted.is_empty() && settings.removed.is_empty() {
            return Ok(fitted);
        }
        let (adjusted, removed) = (settings.adjusted.clone(), settings.removed.clone());
        let edits = Edited { from: Same(fitted.clone()), adjusted: adjusted.clone(), removed: removed.clone() };
        self.caches.adjusted.get(&self.scene.workshop, (), edits, move |_| {
            let mut hitboxes = Hitboxes::clone(&fitted);
            adjusted.iter().try_for_each(|joint_box| hitboxes.set_box(joint_box))?;
            removed.iter().try_for_each(|joint| hitboxes.remove_box(joint))?;
            Ok(hitboxes)
        })
    }

    fn mesh_at_rest(&self) -> Option<&Mesh> {
        self.scene.files.character.as_ref().map(|&(file, _)| &*self.scene.files.meshes[file])
    }

    fn parts_left_out(&self) -> BTreeSet<String> {
        let (settings, hidden) = (&self.scene.settings.character, &self.scene.settings.view.hidden_parts);
        let named = NameFilter::new(&settings.fit_without);
        let is_left_out = |name: &&String| named.matches(name) || settings.fit_without_hidden && hidden.contains(*name);
        let parts = self.mesh_at_rest().map_or(&[][..], Mesh::parts);
        parts.iter().map(|part| &part.name).filter(is_left_out).cloned().collect()
    }

    /// Of names that match no part.
    pub fn warnings(&self) -> Vec<String> {
        let named = NameFilter::new(&self.scene.settings.character.fit_without);
        self.mesh_at_rest().map_or(Vec::new(), |mesh| named.unmatched_warnings("--fit-without", mesh))
    }

    fn in_pose(&self) -> Result<InPose, Unready> {
        Ok(InPose { hitboxes: Same(self.hitboxes()?), pose: Same(self.pose()?) })
    }

    pub fn posed_hitboxes(&self) -> Outcome<PosedHitboxes> {
        self.in_this_pose(&self.caches.posed, Hitboxes::posed)
    }

    pub fn bare_skin(&self) -> Outcome<BareSkin> {
        self.in_this_pose(&self.caches.bare, Hitboxes::bare_skin)
    }

    pub fn air(&self) -> Outcome<Vec<Air>> {
        self.in_this_pose(&self.caches.air, Hitboxes::air)
    }

    fn in_this_pose<T>(&self, memo: &Memo<InPose, T>, make: fn(&Hitboxes, &Pose) -> T) -> Outcome<T> {
        let key = self.in_pose()?;
        let (hitboxes, pose) = (key.hitboxes.0.clone(), key.pose.0.clone());
        Ok(memo.get(key, || make(&hitboxes, &pose)))
    }

    pub fn coverage(&self) -> Outcome<Vec<ClipCoverage>> {
        let hitboxes = self.hitboxes()?;
        self.caches
            .coverage
            .get(&self.scene.workshop, (), Same(hitboxes.clone()), move |progress| Ok(hitboxes.coverage(progress)?))
    }

    /// Whether [`Self::coverage`] is of the boxes as they are now, and no stand-in.
    pub fn is_scored(&self) -> bool {
        self.caches.coverage.is_current() && self.caches.fitted.is_current()
    }

    /// The score in the present pose.
    pub fn score(&self) -> Outcome<Score> {
        let (hitboxes, pose) = (self.hitboxes()?, self.pose()?);
        self.caches
            .score
            .get(&self.scene.workshop, (), self.in_pose()?, move |progress| Ok(hitboxes.score(&pose, progress)?))
    }

    pub fn is_pose_scored(&self) -> bool {
        self.caches.score.is_current() && self.caches.fitted.is_current()
    }

    pub fn world_from_joint(&self, joint: usize) -> Option<DAffine3> {
        let character = self.scene.character().filter(|character| joint < character.joints().len())?;
        Some(character.world_from_joint(&*self.pose().ok()?, joint))
    }

    /// A joint's box in the world.
    pub fn hitbox(&self, joint: usize) -> Option<OrientedBox> {
        self.posed_hitboxes().ok()?.boxes().find(|&(owner, _)| owner == joint).map(|(_, shape)| shape)
    }

    /// The joint of the first visible hitbox on a line.
    pub fn hitbox_along(&self, [from, to]: [DVec3; 2]) -> Option<usize> {
        let hitboxes = self.scene.shows(Layer::Hitboxes).then(|| self.posed_hitboxes().ok())??;
        hitboxes.shoot(from, to).hit.map(|hit| hit.index)
    }

    pub fn joint_name(&self, joint: usize) -> String {
        let joint = self.scene.character().and_then(|character| character.joints().get(joint));
        joint.map(|joint| crate::text::printable(&joint.name)).unwrap_or_default()
    }

    /// The size of the character as it is placed, which scales what is drawn round it.
    pub fn size(&self) -> f64 {
        self.mesh_at_rest().map_or(1.0, |mesh| mesh.bounds().diagonal()).max(f64::MIN_POSITIVE)
            * self.scene.settings.character.scale.unwrap_or(1.0)
    }
}
