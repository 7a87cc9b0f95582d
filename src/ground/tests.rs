//! The atlas against a lattice that has every column, and the columns against the mesh itself.

use fastrand::Rng;
use glam::{DVec2, DVec3, dvec3};
use rustc_hash::FxHashSet;

use super::atlas::Atlas;
use super::explored::Explored;
use super::*;
use crate::Mesh;
use crate::geometry::Triangle;

const HALF: f64 = 9.0;

/// Rolling ground with a few holes and steep peaks, under slabs and tilted sheets that are walls, ramps and roofs.
fn rough_level(rng: &mut Rng) -> Collider {
    let (squares, roughness) = ([1, 6, 40][rng.usize(..3)], rng.f64());
    let peak = DVec2::new(rng.f64(), rng.f64()) * 4.0 + 3.0;
    let point = |i: i32, j: i32| {
        let at = DVec2::new(i.into(), j.into()) * 2.0 * HALF / f64::from(squares) - HALF;
        dvec3(
            at.x,
            roughness * (at.x / 2.0).sin() * (at.y / 3.0).sin() + (3.0 - 2.0 * at.distance(peak)).max(0.0),
            at.y,
        )
    };
    let mut faces: Vec<Triangle> = Vec::new();
    for (i, j) in (0..squares * squares).map(|index| (index / squares, index % squares)) {
        if i > squares / 3 || squares == 1 || rng.usize(..8) > 0 {
            let [a, b, c, d] = [point(i, j), point(i, j + 1), point(i + 1, j + 1), point(i + 1, j)];
            faces.extend([Triangle([a, b, c]), Triangle([a, c, d])]);
        }
    }
    // Abutting slabs, with their sides between them.
    for x in [-8.0, -4.0, 0.0] {
        let corner =
            |bits: usize| dvec3(x + 4.0 * (bits & 1) as f64, 5.0 + 0.25 * (bits & 2) as f64, (bits & 4) as f64 - 2.0);
        let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let quads = sides.map(|side| side.map(corner));
        faces.extend(quads.into_iter().flat_map(|[a, b, c, d]| [Triangle([a, b, c]), Triangle([a, c, d])]));
    }
    for size in [2.0, 2.0, 3.0, 3.0, 12.0] {
        let mut spread = |reach: f64| (rng.f64() * 2.0 - 1.0) * reach;
        let middle = dvec3(spread(HALF), 1.0 + spread(2.0) + size / 3.0, spread(HALF));
        faces.push(Triangle([(); 3].map(|()| middle + dvec3(spread(size), spread(1.5), spread(size)))));
    }
    Collider::new(Mesh::from_parts([("Level", faces)]).unwrap())
}

#[test]
fn a_body_rests_on_each_floor_and_under_each_ceiling_and_is_clear_between() {
    let (mut rng, world, progress) = (Rng::with_seed(1), World::default(), Progress::default());
    let mut ceilings = 0;
    for _ in 0..9 {
        let (collider, lattice) = (rough_level(&mut rng), Lattice::new(&world, 0.096, DVec3::ZERO));
        let (site, bounds) = (Site::harmless(&collider, &progress), collider.mesh().bounds());
        let mut atlas = Atlas::new(lattice, bounds, MOST_SPANS, site);
        atlas.survey([lattice.rect_over(bounds)], site).unwrap();
        let body = Shape::capsule(lattice.radius + 0.05, lattice.trunk + 2.0 * lattice.radius + 0.1, world.up).unwrap();
        let gap = |column, feet: f32| {
            let center = lattice.point(column, feet) + DVec3::Y * (lattice.radius + lattice.trunk / 2.0);
            0.05 - collider.contact(center, body).depth
        };
        for column in lattice.rect_over(bounds).columns(7) {
            for Place { span, .. } in atlas.standing(column).map(|place| atlas.settled(place, &collider)) {
                // Open ground that is all but flat is taken to be flat, and its ceilings are only bounded.
                assert!((-1e-4..5e-3).contains(&gap(column, span.floor)), "{span:?} on {column}");
                if span.ceiling.is_finite() {
                    assert!(gap(column, span.floor.midpoint(span.ceiling)) > -1e-4);
                    assert!(gap(column, span.ceiling) > -1e-4);
                }
            }
            for place in atlas.places(column).filter(|place| place.span.ceiling.is_finite()) {
                assert!(gap(column, place.span.ceiling).abs() < 1e-4, "{place:?}");
                ceilings += 1;
            }
        }
    }
    assert!(ceilings > 1000, "{ceilings}");
}

#[test]
fn the_atlas_reaches_just_what_a_flood_over_every_column_does() {
    let (mut rng, progress) = (Rng::with_seed(2), Progress::default());
    let (mut compared, mut open) = (0, 0);
    for round in 0..12 {
        let (collider, mut world) = (rough_level(&mut rng), World::default());
        world.agent.jump = f64::from(round % 2);
        let Ok(floor) = standing::land(&collider, &world, dvec3(0.0, 9.0, 0.0)) else { continue };
        let (lattice, site) = (Lattice::new(&world, 0.096, floor), Site::harmless(&collider, &progress));
        let mut atlas = Atlas::new(lattice, collider.mesh().bounds(), MOST_SPANS, site);
        let Some(start) = atlas.spot_at(floor, site).unwrap() else { continue };
        let explored = Explored::new(atlas, vec![start], None, site).unwrap();

        let (mut ground, survey) =
            (Ground::new(lattice), Survey { collider: &collider, barred: &[], progress: &progress });
        let mut pending = vec![ground.place_at(floor, survey).unwrap().unwrap()];
        let (mut reached, mut brinks) = (FxHashSet::from_iter([pending[0].id]), FxHashSet::default());
        while let Some(from) = pending.pop() {
            ground.extend_around(from.column, survey).unwrap();
            for direction in DIRECTIONS {
                ground.for_each_move(from, direction, |trail| match trail[trail.len() - 1] {
                    to if to.span.footing == Footing::Void => _ = brinks.insert(from.id),
                    to => pending.extend(reached.insert(to.id).then_some(to)),
                });
            }
        }
        assert_eq!(explored.flood.exits.len(), brinks.len(), "round {round}");
        for column in lattice.rect_over(collider.mesh().bounds()).grown(8).columns(1) {
            let dense = ground.places(column).filter(|place| reached.contains(&place.id)).count();
            let sparse = explored.atlas.standing(column).filter(|&place| explored.has(place)).count();
            assert_eq!(sparse, dense, "round {round}, {column}");
            compared += dense;
            open += usize::from(dense > 0 && explored.atlas.places(column).next().is_none());
        }
    }
    assert!(compared > 200_000 && open > compared / 4, "{open} of {compared}");
}
