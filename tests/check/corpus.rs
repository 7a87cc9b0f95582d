//! Public levels and models keep to their known findings, so that a new false alarm shows.

use std::collections::BTreeMap;

use colliscope::check::{Cause, CheckOptions, Report, Rule, check};
use colliscope::geometry::Triangle;
use colliscope::glam::DAffine3;
use colliscope::{Mesh, Up, World, import};

use crate::support::{shared, transformed};

/// The file, its up axis and unit, and its findings.
const EXPECTED: &[(&str, Up, &str, &str)] = &[
    ("levels/assimp_house/regr01.obj", Up::Z, "cm", "16 degenerate, 1 t-junction, 1 lip, 4 non-manifold"),
    ("levels/bullet/stadium.obj", Up::Z, "m", "1 degenerate"),
    ("levels/bullet/terrain.obj", Up::Z, "m", ""),
    ("levels/cornell/CornellBox-Glossy.obj", Up::Y, "m", ""),
    ("levels/cornell/CornellBox-Original.obj", Up::Y, "m", "2 duplicate"),
    ("levels/cornell/cornell_box.obj", Up::Y, "mm", ""),
    ("levels/dotrecast/bridge.obj", Up::Y, "m", ""),
    ("levels/kaykit_dungeon/floor_tile_large_rocks.obj", Up::Y, "m", ""),
    ("levels/kaykit_dungeon/stairs_walled.obj", Up::Y, "m", ""),
    ("levels/kaykit_dungeon/wall_broken.obj", Up::Y, "m", ""),
    ("levels/kaykit_dungeon/wall_doorway.obj", Up::Y, "m", ""),
    ("levels/kaykit_prototype/Wall_Doorway.obj", Up::Y, "m", ""),
    ("levels/kenney/platform-large.glb", Up::Y, "m", "1 degenerate, 3 lip"),
    ("levels/recast/dungeon.obj", Up::Y, "m", "2 lip, 25 non-manifold"),
    ("levels/recast/undulating.obj", Up::Y, "m", ""),
    ("levels/room/INRIA_MUSIS.stl", Up::Z, "mm", ""),
    ("levels/three-pathfinding/level.glb", Up::Y, "m", ""),
    ("levels/three-pathfinding/level.nav.obj", Up::Y, "m", "3 crack, 13 hole"),
    ("models/assimp/WusonOBJ.obj", Up::Y, "m", "1 non-manifold"),
    ("models/assimp/spider.obj", Up::Y, "cm", "4 degenerate, 4 flipped, 1 crack"),
    ("models/bullet/duck_vhacd.obj", Up::Y, "m", ""),
    ("models/helix/leone.3DBuilder.obj", Up::Z, "cm", ""),
    ("models/max/teapot.obj", Up::Z, "cm", ""),
    ("models/trimesh/plate_holes.STL", Up::Z, "mm", ""),
    ("models/trimesh/quadknot.obj", Up::Y, "cm", ""),
    ("models/trimesh/suzanne.ply", Up::Y, "m", ""),
];

fn counts(report: &Report) -> String {
    let mut counts = BTreeMap::new();
    report.findings().iter().for_each(|finding| *counts.entry(finding.rule).or_insert(0) += 1);
    counts.iter().map(|(rule, count)| format!("{count} {rule}")).collect::<Vec<_>>().join(", ")
}

#[test]
#[ignore = "needs ../shared"]
fn public_meshes_raise_only_their_known_faults() {
    let surprise = |&(file, up, units, expected): &(&str, Up, &str, &str)| {
        let mut options = CheckOptions::default();
        options.world = World::new(up, units.parse().unwrap());
        let report = check(import::load(shared("corpus").join(file)).unwrap().mesh, &options).unwrap();
        (counts(&report) != expected).then(|| format!("{file} has {}, not {expected}:\n{report}\n", counts(&report)))
    };
    let surprises: String = EXPECTED.iter().filter_map(surprise).collect();
    assert!(surprises.is_empty(), "{surprises}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_dungeon_gives_the_same_findings_however_it_is_turned_and_shows_one_reversed_face() {
    let mesh = import::load(shared("corpus/levels/recast/dungeon.obj")).unwrap().mesh;
    let mut triangles: Vec<Triangle> = (0..mesh.triangle_count() as u32).map(|index| mesh.triangle(index)).collect();
    let turned = |triangles: &[Triangle], degrees: f64| {
        let turned = transformed(triangles, DAffine3::from_rotation_y(degrees.to_radians()));
        check(Mesh::from_parts([("Dungeon", turned)]).unwrap(), &CheckOptions::default()).unwrap()
    };
    // Of the 25 notes on crowded edges, one is on the verge of being buried, and shows at some angles.
    let causes = |report: Report| -> Vec<_> {
        let count = |cause: &Cause| if cause.rule == Rule::NonManifold { cause.count.div_ceil(2) } else { cause.count };
        report.causes().iter().map(|cause| (cause.rule, cause.severity, count(cause))).collect()
    };
    let all = [0.0, 30.0, 77.0, 90.0, 200.0].map(|degrees| causes(turned(&triangles, degrees)));
    assert!(all.iter().all(|each| *each == all[0]), "{all:?}");

    let ramp = (0..).find(|&index| mesh.source_line(index) == Some(9955)).unwrap();
    triangles[ramp as usize].0.reverse();
    let worst = turned(&triangles, 0.0).findings()[0].clone();
    assert_eq!((worst.rule, worst.triangles), (Rule::Flipped, vec![ramp]));
}
