//! Where the agent can get to from the spawn.

use glam::DVec3;

use super::{Derived, Outcome, Same, Scene, Unready};
use crate::World;
use crate::check::play::{self, Reach, ReachCells};
use crate::query::Collider;

/// More reach cells than this would be finer than the pixels of any view of them all.
const MOST_REACH_CELLS: usize = 150_000;

#[derive(Default)]
pub struct Caches {
    reach: Derived<Same<Collider>, (World, DVec3), Reach>,
    reach_cells: Derived<(), Same<Reach>, ReachCells>,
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
        let spawn = self.scene.settings.check.spawn.ok_or(Unready::Absent("there is no spawn: give --spawn"))?;
        let (collider, world) = (self.scene.collision().collider()?, self.scene.settings.world());
        self.caches.reach.get(&self.scene.workshop, Same(collider.clone()), (world, spawn), move |progress| {
            Ok(play::explore(&collider, &world, spawn, progress)?)
        })
    }

    pub fn reach_cells(&self) -> Outcome<ReachCells> {
        let (reach, collider) = (self.reach()?, self.scene.collision().collider()?);
        self.caches
            .reach_cells
            .get(&self.scene.workshop, (), Same(reach.clone()), move |_| Ok(reach.cells(&collider, MOST_REACH_CELLS)))
    }
}
