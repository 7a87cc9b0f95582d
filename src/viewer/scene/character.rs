//! The scene's character: its pose, its place and its hitboxes.

use std::path::PathBuf;

use glam::{DAffine3, DQuat, DVec3};

use super::{Clock, Derived, Memo, Outcome, Same, Scene, Unready, Use};
use crate::character::{Character, ClipCoverage, FitOver, Hitboxes, JointBox, Pose, PosedHitboxes};
use crate::geometry::OrientedBox;
use crate::viewer::settings::Layer;
use crate::{Mesh, Up};

/// The pace, in metres a second, that a walk clip is taken to be made for.
const STRIDE_SPEED: f64 = 1.4;

pub const NO_CHARACTER: Unready =
    Unready::Absent("there is no character: open a glTF file that has a skin or an animation");

#[derive(Default)]
pub struct Caches {
    pose: Memo<(Option<usize>, f64, DAffine3), Pose>,
    mesh: Memo<Same<Pose>, Mesh>,
    fitted: Derived<(), (FitOver, Option<PathBuf>), Hitboxes>,
    adjusted: Derived<(), (Same<Hitboxes>, Vec<JointBox>), Hitboxes>,
    posed: Memo<(Same<Hitboxes>, Same<Pose>), PosedHitboxes>,
    coverage: Derived<(), Same<Hitboxes>, Vec<ClipCoverage>>,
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
        self.character().is_some() && self.has_level() && self.used_for != Use::Measure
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
        let (caches, over, file) = (&self.caches, settings.fit, settings.hitboxes.clone());
        let fitted = caches.fitted.get(&self.scene.workshop, (), (over, file.clone()), move |progress| match file {
            Some(file) => Ok(Hitboxes::load(&character, file)?),
            None => Ok(Hitboxes::fit(&character, over, progress)?),
        })?;
        if settings.adjusted.is_empty() {
            return Ok(fitted);
        }
        let adjusted = settings.adjusted.clone();
        caches.adjusted.get(&self.scene.workshop, (), (Same(fitted.clone()), adjusted.clone()), move |_| {
            let mut hitboxes = Hitboxes::clone(&fitted);
            adjusted.iter().try_for_each(|joint_box| hitboxes.set_box(joint_box))?;
            Ok(hitboxes)
        })
    }

    pub fn posed_hitboxes(&self) -> Outcome<PosedHitboxes> {
        let (hitboxes, pose) = (self.hitboxes()?, self.pose()?);
        Ok(self.caches.posed.get((Same(hitboxes.clone()), Same(pose.clone())), || hitboxes.posed(&pose)))
    }

    pub fn coverage(&self) -> Outcome<Vec<ClipCoverage>> {
        let hitboxes = self.hitboxes()?;
        self.caches
            .coverage
            .get(&self.scene.workshop, (), Same(hitboxes.clone()), move |progress| Ok(hitboxes.coverage(progress)?))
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
        let at_rest = |(file, _): &(usize, Character)| self.scene.files.meshes[*file].bounds().diagonal();
        self.scene.files.character.as_ref().map_or(1.0, at_rest).max(f64::MIN_POSITIVE)
            * self.scene.settings.character.scale.unwrap_or(1.0)
    }
}
