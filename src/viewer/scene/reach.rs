//! Where the agent can get to from the spawns.

use super::{Derived, Outcome, Same, Scene, Unready};
use crate::check::CheckOptions;
use crate::check::play::{Course, Reach, ReachFaces};
use crate::query::Collider;

#[derive(Default)]
pub struct Caches {
    reach: Derived<Same<Collider>, (Course, Option<Same<Collider>>), Reach>,
    faces: Derived<(), Same<Reach>, ReachFaces>,
    pub(super) playtest: Option<super::Playtest>,
}

/// The ground that the agent reaches.
#[derive(Clone, Copy)]
pub struct Exploring<'a> {
    scene: &'a Scene,
    caches: &'a Caches,
}

impl Scene {
    pub fn exploring(&self) -> Exploring<'_> {
        Exploring { scene: self, caches: &self.reach_caches }
    }
}

impl Exploring<'_> {
    pub fn reach(&self) -> Outcome<Reach> {
        let mut options = CheckOptions::default();
        self.scene.settings.put_play_options(&mut options);
        let course = options.course().ok_or(Unready::Absent("there is no spawn: give --spawn"))?;
        let collision = self.scene.collision();
        let (collider, shapes, kill) = (collision.collider()?, collision.shapes()?, collision.kill_volumes()?);
        let key = (course.clone(), kill.clone().map(Same));
        self.caches.reach.get(&self.scene.workshop, Same(collider.clone()), key, move |progress| {
            Ok(Reach::explore(&collider, kill.as_deref(), &course.in_level(&shapes), progress)?)
        })
    }

    pub fn reach_faces(&self) -> Outcome<ReachFaces> {
        let (reach, collider) = (self.reach()?, self.scene.collision().collider()?);
        self.caches.faces.get(&self.scene.workshop, (), Same(reach.clone()), move |_| Ok(reach.faces(&collider)))
    }
}
