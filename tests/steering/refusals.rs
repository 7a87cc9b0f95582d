//! Bad input gets an error that says what to do.

use colliscope::query::Collider;
use colliscope::steering::{InfluenceMap, NoGoZone, Outcome, SteerError, Tuning};
use colliscope::{NameFilter, Progress};

use crate::level::Level;

fn pillar() -> Level {
    Level::floor(10.0).block("Pillar", [-2.0, 0.0, -2.0], [2.0, 5.0, 2.0])
}

#[test]
fn a_bad_start_names_the_cause_and_a_place_that_works() {
    let level = pillar();
    for (start, cause, within) in [
        ([1.0, 0.0, 0.0], "inside a solid obstacle", 1.7),
        ([2.2, 0.0, 0.0], "no room", 0.5),
        ([40.0, 0.0, 0.0], "off the ground", 30.2),
        ([5.0, -3.0, 0.0], "off the ground", 3.1),
    ] {
        let error = level.try_map(&[], start).err().unwrap();
        assert!(error.to_string().contains(cause) && error.to_string().contains("nearest place"), "{error}");
        let SteerError::Start(misplaced) = error else { panic!("{error}") };
        let nearest = misplaced.nearest.unwrap();
        assert!(nearest.distance(start.into()) < within, "{nearest}");
        assert!(level.try_map(&[], nearest.into()).is_ok());
    }
}

#[test]
fn a_walk_from_another_storey_is_refused() {
    let level = pillar();
    let mapped = level.map([5.0, 0.0, 0.0]);
    let walk = mapped.map.walk(&mapped.collider, level.point([0.0, 5.0, 0.0]), level.point([5.0; 3]), &mapped.tuning);
    assert!(matches!(walk, Err(SteerError::OffMap(_))));
}

#[test]
fn a_raster_that_is_too_large_is_refused() {
    let level =
        Level::empty().sheet("Road", [0.0, 0.0], [900.0, 3.0], 0.0).sheet("Road", [0.0, 0.0], [3.0, 900.0], 0.0);
    assert_eq!(level.try_map(&[], [1.0, 0.0, 1.0]).err(), Some(SteerError::TooLarge));
}

#[test]
fn a_stray_triangle_far_away_costs_nothing() {
    assert!(pillar().sheet("Stray", [1e9, 1e9], [2e9, 2e9], 0.0).try_map(&[], [5.0, 0.0, 0.0]).is_ok());
}

#[test]
fn numbers_that_make_no_sense_are_named() {
    let level = pillar();
    let (start, mapped) = (level.point([5.0, 0.0, 0.0]), level.map([5.0, 0.0, 0.0]));
    type Spoil = fn(&mut Tuning);
    let faults: [(&str, Spoil); 4] = [
        ("reach", |tuning| tuning.reach = -1.0),
        ("strength", |tuning| tuning.strength = f64::NAN),
        ("speed", |tuning| tuning.speed = 0.0),
        ("zone", |tuning| tuning.zones.push(NoGoZone { center: [0.0; 3].into(), radius: f64::INFINITY })),
    ];
    for (name, spoil) in faults {
        let mut tuning = mapped.tuning.clone();
        spoil(&mut tuning);
        assert!(mapped.map.walk(&mapped.collider, start, -start, &tuning).unwrap_err().to_string().contains(name));
    }
    assert!(mapped.map.walk(&mapped.collider, start, start * f64::NAN, &mapped.tuning).is_err());
    assert!(matches!(level.try_map(&[], [f64::NAN; 3]), Err(SteerError::Invalid(_))));
}

#[test]
fn a_build_can_be_cancelled() {
    let (level, progress) = (pillar(), Progress::default());
    progress.cancel();
    let start = level.point([5.0, 0.0, 0.0]);
    let map = InfluenceMap::build(&Collider::new(level.mesh()), &level.world, &NameFilter::default(), start, &progress);
    assert!(matches!(map, Err(SteerError::Cancelled(_))));
}

#[test]
fn extreme_numbers_end_in_an_answer_or_an_error() {
    let (level, start) = (pillar(), [5.0, 0.0, 0.0]);
    for far in [1e12, 1e39, 1e300] {
        assert!(level.try_map(&[], [far, -far, 0.0]).is_err());
        assert_eq!(level.map(start).walk(start, [far, far, 0.0]).outcome, Outcome::Stuck);
        assert_eq!(level.map(start).force([far, 0.0, -far]).length(), 0.0);
        let mut giant = pillar();
        giant.world.agent.radius = far;
        assert!(giant.try_map(&[], start).is_err());
    }
}
