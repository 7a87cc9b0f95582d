//! The scene's influence map and its walker.

use std::sync::{Mutex, PoisonError};

use glam::DVec3;

use super::{Clock, Derived, Memo, Outcome, Same, Scene, Unready};
use crate::query::Collider;
use crate::steering::{self, Barrier, InfluenceMap, Marks, Step, Storeys, TrapMap, Tuning, Walk, default_route};
use crate::{NameFilter, Progress, World};

/// More marks than this would be finer than the pixels of any view of them all.
const MOST_MARKS: usize = 120_000;

const NO_ROUTE: Unready = Unready::Absent("there is no route: give --walk-from and --walk-to");

/// What decides which ground there is.
type Ground = (Same<Collider>, World, Vec<String>);
type WalkCache = Derived<Same<Collider>, (Same<InfluenceMap>, [DVec3; 2], Tuning), Walk>;

#[derive(Default)]
pub struct Caches {
    route: Derived<Ground, (), [DVec3; 2]>,
    map: Derived<Ground, DVec3, InfluenceMap>,
    /// The start that the map was built from. It serves every other start on the same ground.
    mapped_from: std::cell::Cell<Option<DVec3>>,
    storeys: Memo<Ground, Mutex<Storeys>>,
    marks: Derived<Same<Collider>, (Same<InfluenceMap>, Tuning), Marks>,
    walk: WalkCache,
    other_walk: WalkCache,
    lone_walk: Derived<Ground, ([DVec3; 2], Tuning), Walk>,
    barrier: Derived<Ground, [DVec3; 2], Option<Barrier>>,
    traps: Derived<Same<Collider>, (Same<InfluenceMap>, DVec3, Tuning), TrapMap>,
}

/// The influence map and the walker.
#[derive(Clone, Copy)]
pub struct Steering<'a> {
    scene: &'a Scene,
    caches: &'a Caches,
}

impl Scene {
    pub fn steering(&self) -> Steering<'_> {
        Steering { scene: self, caches: &self.steering_caches }
    }
}

impl Steering<'_> {
    pub fn tuning(&self) -> Tuning {
        let (settings, mut tuning) = (&self.scene.settings.steering, Tuning::new(&self.scene.settings.world()));
        (tuning.falloff, tuning.heading_weight, tuning.zones) =
            (settings.falloff, settings.heading_weight, settings.no_go.clone());
        tuning.strength = settings.strength.unwrap_or(tuning.strength);
        tuning.reach = settings.reach.unwrap_or(tuning.reach);
        tuning.speed = settings.speed.unwrap_or(tuning.speed);
        tuning
    }

    fn ground(&self) -> Result<Ground, Unready> {
        Ok((
            Same(self.scene.collision().collider()?),
            self.scene.settings.world(),
            self.scene.settings.steering.obstacles.clone(),
        ))
    }

    /// A route for a user who has given none.
    pub(super) fn suggested_route(&self) -> Outcome<[DVec3; 2]> {
        let (Same(collider), world, obstacles) = self.ground()?;
        self.caches.route.get(&self.scene.workshop, self.ground()?, (), move |progress| {
            default_route(&collider, &world, &NameFilter::new(obstacles), progress)?.ok_or_else(|| {
                anyhow::anyhow!("the agent can walk nowhere in this mesh; check --up, --units and its size")
            })
        })
    }

    /// The force at any point, on whichever storey it is. It waits for the map, so it is for commands alone.
    pub fn influence_at(&self, at: DVec3, heading: Option<DVec3>) -> anyhow::Result<DVec3> {
        let (Same(collider), world, obstacles) = self.ground()?;
        let unmapped = || Mutex::new(Storeys::new(&world, &NameFilter::new(obstacles)));
        let storeys = self.caches.storeys.get(self.ground()?, unmapped);
        let mut storeys = storeys.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(storeys.force(&collider, at, heading, &self.tuning(), &Progress::default())?)
    }

    /// The map of the storey under the walker's start.
    fn influence_map_at(&self, start: DVec3) -> Outcome<InfluenceMap> {
        let (caches, (Same(collider), world, obstacles)) = (&self.caches, self.ground()?);
        let is_covered = caches.map.peek().is_some_and(|map| map.covers(&collider, start));
        let start = caches.mapped_from.get().filter(|_| is_covered).unwrap_or(start);
        let map = caches.map.get(&self.scene.workshop, self.ground()?, start, move |progress| {
            Ok(InfluenceMap::build_to_fit(&collider, &world, &NameFilter::new(obstacles), start, progress)?)
        });
        caches.mapped_from.set(Some(start).filter(|_| caches.map.is_current()));
        map
    }

    fn route(&self) -> Result<[DVec3; 2], Unready> {
        self.scene.settings.steering.from.zip(self.scene.settings.steering.to).map(Into::into).ok_or(NO_ROUTE)
    }

    pub fn influence_marks(&self) -> Outcome<Marks> {
        let (map, collider, tuning) =
            (self.influence_map_at(self.route()?[0])?, self.scene.collision().collider()?, self.tuning());
        let (base, key) = (Same(collider.clone()), (Same(map.clone()), tuning.clone()));
        self.caches.marks.get(&self.scene.workshop, base, key, move |_| Ok(map.marks(&collider, &tuning, MOST_MARKS)))
    }

    pub fn walk(&self) -> Outcome<Walk> {
        self.walk_with(&self.caches.walk, self.tuning())
    }

    /// The walk, for a command that has no use for a map of the whole storey.
    pub fn lone_walk(&self) -> Outcome<Walk> {
        let ((Same(collider), world, obstacles), route, tuning) = (self.ground()?, self.route()?, self.tuning());
        self.caches.lone_walk.get(&self.scene.workshop, self.ground()?, (route, tuning.clone()), move |progress| {
            Ok(steering::walk(&collider, &world, &NameFilter::new(obstacles), route, &tuning, progress)?)
        })
    }

    /// What closes every way from the start to the goal, if anything does.
    pub fn barrier(&self) -> Outcome<Option<Barrier>> {
        let ((Same(collider), world, _), route) = (self.ground()?, self.route()?);
        self.caches.barrier.get(&self.scene.workshop, self.ground()?, route, move |progress| {
            Ok(steering::barrier(&collider, &world, route, progress)?)
        })
    }

    /// The same walk with the heading weight the other way.
    pub fn other_walk(&self) -> Outcome<Walk> {
        let mut tuning = self.tuning();
        tuning.heading_weight ^= true;
        self.walk_with(&self.caches.other_walk, tuning)
    }

    fn walk_with(&self, cache: &WalkCache, tuning: Tuning) -> Outcome<Walk> {
        let route @ [from, to] = self.route()?;
        let (map, collider) = (self.influence_map_at(from)?, self.scene.collision().collider()?);
        let (base, key) = (Same(collider.clone()), (Same(map.clone()), route, tuning.clone()));
        cache.get(&self.scene.workshop, base, key, move |_| Ok(map.walk(&collider, from, to, &tuning)?))
    }

    /// The walker at the walk's present time.
    pub fn walker(&self) -> Option<Step> {
        self.walk().ok()?.steps.get(self.scene.timeline(Clock::Walk).ok()?.step()).copied()
    }

    pub fn traps(&self) -> Outcome<TrapMap> {
        let [from, to] = self.route()?;
        let (map, collider, tuning) = (self.influence_map_at(from)?, self.scene.collision().collider()?, self.tuning());
        let (base, key) = (Same(collider.clone()), (Same(map.clone()), to, tuning.clone()));
        self.caches
            .traps
            .get(&self.scene.workshop, base, key, move |progress| Ok(map.traps(&collider, to, &tuning, progress)?))
    }
}
