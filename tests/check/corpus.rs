//! Public levels and models keep to their known findings, so that a new false alarm shows.

use std::collections::BTreeMap;
use std::path::PathBuf;

use colliscope::check::{CheckOptions, check};
use colliscope::{Up, World, import};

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
    ("levels/recast/dungeon.obj", Up::Y, "m", "2 crack, 2 lip, 28 non-manifold"),
    ("levels/recast/undulating.obj", Up::Y, "m", ""),
    ("levels/room/INRIA_MUSIS.stl", Up::Z, "mm", ""),
    ("levels/three-pathfinding/level.glb", Up::Y, "m", ""),
    ("levels/three-pathfinding/level.nav.obj", Up::Y, "m", "13 hole"),
    ("models/assimp/WusonOBJ.obj", Up::Y, "m", "1 non-manifold"),
    ("models/assimp/spider.obj", Up::Y, "cm", "4 degenerate, 4 flipped, 1 crack"),
    ("models/bullet/duck_vhacd.obj", Up::Y, "m", ""),
    ("models/helix/leone.3DBuilder.obj", Up::Z, "cm", ""),
    ("models/max/teapot.obj", Up::Z, "cm", ""),
    ("models/trimesh/plate_holes.STL", Up::Z, "mm", ""),
    ("models/trimesh/quadknot.obj", Up::Y, "cm", ""),
    ("models/trimesh/suzanne.ply", Up::Y, "m", ""),
];

#[test]
#[ignore = "needs ../shared"]
fn public_meshes_raise_only_their_known_faults() {
    let shared =
        std::env::var_os("COLLISCOPE_SHARED").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared").into());
    let corpus = PathBuf::from(shared).join("corpus");
    for &(file, up, units, expected) in EXPECTED {
        let mut options = CheckOptions::default();
        options.world = World::new(up, units.parse().unwrap());
        let report = check(import::load(corpus.join(file)).unwrap().mesh, &options).unwrap();
        let mut counts = BTreeMap::new();
        report.findings().iter().for_each(|finding| *counts.entry(finding.rule).or_insert(0) += 1);
        let counts: Vec<String> = counts.iter().map(|(rule, count)| format!("{count} {rule}")).collect();
        assert_eq!(counts.join(", "), expected, "{file}:\n{report}");
    }
}
