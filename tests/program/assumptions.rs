//! The units and the up axis that a command assumed, and its doubts about them.

use colliscope::glam::{DVec3, dvec3};

use crate::folder::{Folder, in_project};
use crate::support::shared;

/// An OBJ with each of its positions moved.
fn moved(obj: &str, place: impl Fn(DVec3) -> DVec3) -> String {
    let line = |line: &str| match line.strip_prefix("v ") {
        Some(numbers) => {
            let numbers: Vec<f64> = numbers.split_whitespace().map(|it| it.parse().unwrap()).collect();
            let DVec3 { x, y, z } = place(DVec3::from_slice(&numbers));
            format!("v {x} {y} {z}\n")
        }
        None => format!("{line}\n"),
    };
    obj.lines().map(line).collect()
}

#[test]
fn wrong_units_and_a_wrong_up_axis_are_doubted_and_the_right_ones_are_not() {
    let folder = Folder::new();
    let faults = std::fs::read_to_string(in_project("assets/faults.obj")).unwrap();
    for (file, obj, command) in [("room", folder.read("room.obj"), "check"), ("faults", faults, "info")] {
        folder.write(&format!("{file}-cm.obj"), moved(&obj, |at| at * 100.0));
        folder.write(&format!("{file}-z.obj"), moved(&obj, |at| dvec3(at.x, -at.z, at.y)));
        for (variant, flag) in [("cm", "--units cm"), ("z", "--up z")] {
            let unaware = folder.run(&format!("{command} {file}-{variant}.obj")).says(&[&format!("try {flag}")]);
            assert!((unaware.stdout + &unaware.stderr).contains("Y is up and a unit is 1 m"));
            let told = folder.run(&format!("{command} {file}-{variant}.obj {flag}"));
            assert!(told.status < 2 && !told.stderr.contains("try --"), "{}", told.stderr);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn public_levels_with_their_right_flags_are_not_doubted() {
    let levels = [
        "assimp_house/regr01.obj --up z --units cm",
        "bullet/stadium.obj --up z",
        "bullet/terrain.obj --up z",
        "cornell/CornellBox-Original.obj",
        "cornell/cornell_box.obj --units mm",
        "dotrecast/bridge.obj",
        "kaykit_dungeon/floor_tile_large_rocks.obj",
        "kaykit_dungeon/stairs_walled.obj",
        "kaykit_dungeon/wall_broken.obj",
        "kaykit_prototype/Wall_Doorway.obj",
        "kenney/platform-large.glb",
        "recast/dungeon.obj",
        "recast/undulating.obj",
        "room/INRIA_MUSIS.stl --up z --units mm",
        "three-pathfinding/level.glb",
    ];
    let folder = Folder::new();
    for level in levels {
        let output = folder.command(&format!("info {level}")).current_dir(shared("corpus/levels")).output();
        let run = crate::folder::Run::from(output.unwrap()).exits(0);
        assert!(!run.stderr.contains("try --u"), "{level}: {}", run.stderr);
    }
}
