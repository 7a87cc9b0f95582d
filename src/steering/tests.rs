use std::path::{Path, PathBuf};

use glam::dvec3;

use super::map::Mark;
use super::*;
use crate::query::Collider;
use crate::{NameFilter, Progress, World, import};

fn load(path: impl AsRef<Path>) -> Collider {
    Collider::new(import::load(path).unwrap().mesh)
}

pub(crate) fn obj(text: &str) -> Collider {
    Collider::new(import::load_bytes("level.obj", text.as_bytes()).unwrap().mesh)
}

pub(crate) fn corpus_level(name: &str) -> Collider {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    load(std::env::var_os("COLLISCOPE_SHARED").map_or_else(beside, PathBuf::from).join("corpus/levels").join(name))
}

/// A 20 m floor with a post of 1 m square and 1 m high at its middle, and a bare floor 3 m over it.
const TWO_STOREYS: &str = "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf -4 -3 -2 -1\n\
    v -10 3 -10\nv -10 3 10\nv 10 3 10\nv 10 3 -10\nf -4 -3 -2 -1\n\
    v -.5 0 -.5\nv -.5 0 .5\nv .5 0 .5\nv .5 0 -.5\nv -.5 1 -.5\nv -.5 1 .5\nv .5 1 .5\nv .5 1 -.5\n\
    f -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";

fn walk_default_route(collider: &Collider) -> Walk {
    let (world, names, progress) = (World::default(), NameFilter::default(), Progress::default());
    let [from, to] = default_route(collider, &world, &names, &progress).unwrap().unwrap();
    let map = InfluenceMap::build(collider, &world, &names, from, &progress).unwrap();
    let walk = map.walk(collider, from, to, &Tuning::new(&world)).unwrap();
    assert_eq!(walk.outcome, Outcome::Arrived);
    assert!(walk.length > 3.0);
    walk
}

fn is_bent(walk: &Walk) -> bool {
    walk.steps.iter().any(|step| step.heading.cross(step.wanted).length() > 0.4)
}

#[test]
fn the_default_route_passes_an_obstacle_where_there_is_one() {
    assert!(is_bent(&walk_default_route(&obj(include_str!("../../assets/village.obj")))));
    assert!(!is_bent(&walk_default_route(&obj("v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4"))));
    let wall = obj("v 0 0 0\nv 9 0 0\nv 9 9 0\nf 1 2 3");
    assert_eq!(default_route(&wall, &World::default(), &NameFilter::default(), &Progress::default()), Ok(None));
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_levels_get_a_route_that_arrives() {
    assert!(is_bent(&walk_default_route(&corpus_level("recast/dungeon.obj"))));
    walk_default_route(&corpus_level("recast/undulating.obj"));
    walk_default_route(&corpus_level("three-pathfinding/level.glb"));
}

#[test]
fn with_no_start_the_point_picks_the_storey() {
    let (collider, world) = (obj(TWO_STOREYS), World::default());
    let mut storeys = Storeys::new(&world, &NameFilter::default());
    let mut force = |at| storeys.force(&collider, at, None, &Tuning::new(&world), &Progress::default()).unwrap();
    // First inside the post, where the nearest place to stand is on top of it.
    assert!(force(dvec3(0.3, 0.5, 0.0)).x > 1.0);
    assert_eq!(force(dvec3(1.5, 3.0, 0.0)), DVec3::ZERO);
    assert!((force(dvec3(1.5, 0.9, 0.0)).x - 0.8).abs() < 1e-6);
    assert!((force(dvec3(0.7, 0.0, 0.0)).x - 4.0).abs() < 1e-6);
    assert_eq!(force(dvec3(500.0, 0.0, 0.0)), DVec3::ZERO);
}

#[test]
fn marks_lie_on_the_floor_within_reach_and_thin_out() {
    let (collider, world) = (obj(TWO_STOREYS), World::default());
    let start = dvec3(5.0, 0.0, 0.0);
    let map = InfluenceMap::build(&collider, &world, &NameFilter::default(), start, &Progress::default()).unwrap();
    let Marks { spacing, marks } = map.marks(&collider, &Tuning::new(&world), 10_000);
    // The post's outline grown by 2 m, less the strip against it in which there is no ground.
    assert!((marks.len() as f64 * spacing * spacing - 19.5).abs() < 1.0);
    assert!(marks.iter().all(|Mark { point, force }| point.y.abs() < 1e-6 && force.dot(*point) > 0.0));
    assert!(map.marks(&collider, &Tuning::new(&world), 100).marks.len() <= 100);
}
