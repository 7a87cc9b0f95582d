use glam::dvec3;

use super::*;
use crate::steering::tests::{corpus_level, obj};

/// A floor of 10 by 4 m, parted at x = 6 by a fence, with a shelf 2.5 m up over its near end.
const FENCED: &str = "v 0 0 0\nv 0 0 4\nv 10 0 4\nv 10 0 0\nf -4 -3 -2 -1\n\
    v 6 0 -1\nv 6 3 -1\nv 6 3 5\nv 6 0 5\nf -4 -3 -2 -1\n\
    v 0 2.5 0\nv 0 2.5 4\nv 2 2.5 4\nv 2 2.5 0\nf -4 -3 -2 -1\n";

fn course(spawn: DVec3) -> Course {
    crate::check::CheckOptions { spawn: Some(spawn), ..Default::default() }.course().unwrap()
}

const SPAWN: DVec3 = dvec3(3.0, 0.0, 2.0);

fn from(collider: &Collider, spawn: DVec3) -> Reach {
    Reach::explore(collider, None, &course(spawn), &Progress::default()).unwrap()
}

#[test]
fn the_agent_touches_what_is_beside_it_and_nothing_behind_a_fence_or_overhead() {
    let collider = obj(FENCED);
    let reach = from(&collider, SPAWN);
    for point in [[1.0, 0.0, 1.0], [6.0, 0.0, 2.0], [6.0, 1.7, 2.0], [0.0, 0.0, 0.0]] {
        assert!(reach.touches(&collider, point.into()), "{point:?}");
    }
    for point in [[6.15, 0.0, 2.0], [8.0, 0.0, 2.0], [6.0, 2.8, 2.0], [1.0, 2.5, 1.0], [3.0, -0.3, 2.0], [1e30; 3]] {
        assert!(!reach.touches(&collider, point.into()), "{point:?}");
    }
}

#[test]
fn the_reach_is_the_floor_of_each_storey_that_the_agent_gets_to() {
    let area = |spawn| from(&obj(FENCED), spawn).played.reach.area;
    // Each point of the 10 cm lattice counts whole, and these edges lie on its lines.
    let (floor, shelf) = (5.7 * 4.1, 2.1 * 4.1);
    assert!((area(SPAWN) - floor).abs() < 0.3);
    assert!((area(dvec3(1.0, 2.5, 2.0)) - floor - shelf).abs() < 0.3);
}

#[test]
fn exploring_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(Reach::explore(&obj(FENCED), None, &course(SPAWN), &progress).err(), Some(Cancelled.into()));
}

#[test]
fn too_much_detail_gets_a_coarser_lattice_and_then_a_partial_answer() {
    let (field, progress) = (obj("v -50 0 -50\nv -50 0 50\nv 50 0 50\nv 50 0 -50\nf 1 2 3 4"), Progress::default());
    let within =
        |most_spans| Reach::explore_within(most_spans, Site::harmless(&field, &progress), &course(SPAWN)).unwrap();
    let reaches = [400_000, 100_000, 60_000, 30_000, 15_000, 300].map(within);
    assert!(reaches[0].warning.is_none() && reaches[0].defects.len() == 1);
    let coarse = reaches.iter().find(|reach| reach.warning.is_some()).unwrap();
    assert!(
        coarse.is_complete && coarse.defects.len() == 1 && coarse.warning.as_ref().unwrap().contains("narrower than")
    );
    assert!(!reaches[5].is_complete && reaches[5].warning.as_ref().unwrap().contains("only some leaks"));
}

#[test]
fn the_drawn_faces_cover_the_reach_and_part_off_what_has_no_way_back() {
    let walled = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 9 -9\nv -9 9 9\nv 9 9 9\nv 9 9 -9\n\
        f 1 2 3 4\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\nv 0 2 0\nv 0 2 4\nv 4 3 4\nv 4 2.5 0\nf -4 -3 -2 -1";
    let collider = obj(walled);
    let ReachFaces { free, trapped } = from(&collider, dvec3(2.0, 4.0, 2.0)).faces(&collider);
    let area = |faces: &[Triangle]| faces.iter().map(|face| face.scaled_normal().y.abs() / 2.0).sum::<f64>();
    assert!((area(&free) - 16.0).abs() < 1.0 && (area(&trapped) - 17.2 * 17.2).abs() < 4.0);
    assert!(free.iter().chain(&trapped).all(|face| collider.closest(face.centroid()).distance < 0.06));
}

#[test]
#[ignore = "needs ../shared"]
fn the_dungeon_is_sealed_and_reached_on_every_storey_up_to_its_barred_gate() {
    let dungeon = corpus_level("recast/dungeon.obj");
    let reach = from(&dungeon, dvec3(0.0, 10.0, -20.0));
    assert_eq!(reach.defects, []);
    for floor in [[40.0, 10.0, 0.0], [-11.0, 0.0, 0.0], [28.0, 15.0, -80.0]] {
        assert!(reach.touches(&dungeon, floor.into()), "{floor:?}");
    }
    assert!(!reach.touches(&dungeon, dvec3(-5.0, 0.0, 0.0)));
}

#[test]
#[ignore = "needs ../shared"]
fn the_rim_of_a_corpus_terrain_is_one_leak() {
    assert_eq!(
        from(&corpus_level("recast/undulating.obj"), dvec3(5030.0, 10.0, 5040.0))
            .defects
            .iter()
            .filter(|it| it.rule == crate::check::Rule::Leak)
            .count(),
        1
    );
}
