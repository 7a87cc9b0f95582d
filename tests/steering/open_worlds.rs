//! Levels that are far too wide for a lattice, in which the same small gaps are found.

use colliscope::check::Rule;
use colliscope::glam::dvec3;
use colliscope::query::Collider;
use colliscope::steering::{self, Outcome, Tuning};
use colliscope::{NameFilter, Progress};
use fastrand::Rng;

use crate::level::Level;
use crate::support::{between, quad};

const HALF: f64 = 300.0;

#[test]
fn a_gap_of_95_cm_is_found_in_a_wide_yard_and_one_of_70_is_not() {
    let mut rng = Rng::with_seed(1);
    let [z, narrow] = [(); 2].map(|()| between(&mut rng, 10.0, HALF - 10.0));
    let level = (Level::floor(HALF).three_walls(HALF).block("East", [HALF - 0.2, 0.0, -HALF], [HALF, 3.0, -narrow]))
        .block("East", [HALF - 0.2, 0.0, 0.7 - narrow], [HALF, 3.0, z])
        .block("East", [HALF - 0.2, 0.0, z + 0.95], [HALF, 3.0, HALF])
        .anywhere(&mut rng);
    let leak = level.only(&level.options([0.0; 3], &[]), Rule::Leak, [HALF - 0.1, 0.0, z + 0.475], 0.3);
    assert!((leak.size - 0.95).abs() < 0.02, "{leak:#?}");
}

#[test]
fn a_hole_of_95_cm_is_found_in_wide_rolling_ground() {
    let mut rng = Rng::with_seed(2);
    let mut lines: Vec<f64> = (-12..=12).map(|index| f64::from(index) * 25.0).collect();
    let hole = between(&mut rng, 105.0, 120.0);
    lines.extend([hole, hole + 0.95]);
    lines.sort_by(f64::total_cmp);
    let point = |x: f64, z: f64| dvec3(x, 4.0 * (x / 60.0).sin() * (z / 70.0).sin(), z);
    let squares = lines.windows(2).flat_map(|x| lines.windows(2).map(move |z| (x, z)));
    let faces = squares
        .filter(|(x, z)| (x[0], z[0]) != (hole, hole))
        .flat_map(|(x, z)| quad([point(x[0], z[0]), point(x[0], z[1]), point(x[1], z[1]), point(x[1], z[0])]));
    let level = Level::empty().with("Terrain", faces.collect()).anywhere(&mut rng);
    let report = level.play(&level.options([0.0; 3], &[]));
    let [rim, small] = report.findings() else { panic!("{report}") };
    assert!(
        rim.size > 600.0 && level.plan(small.position).distance(point(hole + 0.475, hole + 0.475)) < 0.3,
        "{report}"
    );
    assert!((report.reach().unwrap().area / 360_000.0 - 1.0).abs() < 1e-3);
}

#[test]
fn a_short_walk_is_the_same_on_60_m_of_ground_as_on_10_km() {
    let walk = |half: f64| {
        let level = Level::floor(half).block("Pillar", [-0.5, 0.0, -0.5], [0.5, 3.0, 0.5]);
        let (collider, tuning) = (Collider::new(level.mesh()), Tuning::new(&level.world));
        let route = [[-7.0, 0.0, 0.1], [7.0, 0.0, 0.0]].map(|point| level.point(point));
        steering::walk(&collider, &level.world, &NameFilter::default(), route, &tuning, &Progress::default()).unwrap()
    };
    let [small, vast] = [30.0, 5000.0].map(walk);
    assert!(vast.outcome == Outcome::Arrived && (vast.length - small.length).abs() < 1e-3 && vast.length > 14.2);
}
