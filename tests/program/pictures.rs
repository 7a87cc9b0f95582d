//! `-o`, with each layer in turn.

use crate::folder::{Folder, ROOM};
use crate::picture::*;

const PROBED: &str = "room.obj --cell-size 2 --probe -1,0.5,1.2 --radius 0.3 --normal-length 1";
const FAULTS: &str = "demo:faults.obj --spawn 0,0,4";
const WALK: &str = "room.obj --walk-from -3,0,1 --walk-to 3,0,1 --no-go 0,0,1,0.5";
/// Straight down on the room, with 32 pixels to a unit and its middle at 240,180.
const FROM_ABOVE: &str = "--camera-position 0,15.4546,0 --camera-focal-point 0,0,0 --camera-orthographic";

#[test]
fn each_layer_draws_its_own_colour_and_nothing_is_drawn_without_it() {
    let folder = Folder::new();
    let lit: Hue = |pixel| pixel.iter().any(|&channel| channel > 36);
    let cases: &[(&str, &str, Hue)] = &[
        ("mesh", PROBED, GREY),
        ("edges", PROBED, GREY),
        ("boxes", "room.obj --boxes Wall", WHITE),
        ("cells", PROBED, TEAL),
        ("cell", PROBED, YELLOW),
        ("centroids", PROBED, BLUE),
        ("normals", PROBED, BLUE),
        ("all-normals", PROBED, BLUE),
        ("vertex-normals", PROBED, CYAN),
        ("mismatched", PROBED, MAGENTA),
        ("facing", PROBED, GREEN),
        ("probe", PROBED, ORANGE),
        ("contacts", "room.obj --probe -1,0.2,1 --radius 0.5", RED),
        ("explain", "room.obj --probe -1,0.2,1 --radius 0.5", TEAL),
        ("tree", PROBED, PURPLE),
        ("skeleton", "demo:character.glb", CYAN),
        ("hitboxes", "demo:character.glb", GREEN),
        ("bare", "demo:character.glb --fit rest --set character.removed=[\\\"head\\\"]", MAGENTA),
        ("air", "demo:character.glb --fit rest", GREEN),
        ("hierarchy", "demo:character.glb", PURPLE),
        ("uncovered", "demo:character.glb --fit rest --clip Wave --time 0.8", MAGENTA),
        ("influence", WALK, GREY),
        ("path", WALK, GREEN),
        ("traps", WALK, GREEN),
        ("findings", FAULTS, RED),
        ("fit", FAULTS, RED),
        ("reach", FAULTS, GREEN),
        ("ground", PROBED, lit),
        ("axes", PROBED, GREEN),
    ];
    for &(layer, scene, hue) in cases {
        let count = folder.picture(&format!("{scene} --only {layer}")).count(hue);
        assert!(count >= 8, "{layer} drew {count} pixels of its colour");
    }
    assert_eq!(folder.picture(&format!("{PROBED} --only mesh --hide mesh")).count(lit), 0);
}

#[test]
fn the_legend_lists_what_is_drawn() {
    let folder = Folder::new();
    let [_, _, right, bottom] = folder.picture(&format!("{PROBED} --only cell,legend")).extent(YELLOW);
    let [_, _, _, bottom_without] = folder.picture(&format!("{PROBED} --only cell")).extent(YELLOW);
    assert!(bottom > 320 && bottom_without < 320 && right < 480, "{bottom} {bottom_without}");
    assert_eq!(folder.picture(&format!("{PROBED} --only legend")).count(YELLOW), 0);
}

#[test]
fn boxes_and_cells_are_drawn_where_they_are() {
    let folder = Folder::new();
    let is_near = |found: [usize; 4], wanted: [usize; 4]| {
        found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= 2)
    };
    let wall = folder.picture(&format!("room.obj --boxes Wall --only boxes {FROM_ABOVE}")).extent(WHITE);
    assert!(is_near(wall, [144, 84, 336, 116]), "{wall:?}");
    let cell = folder.picture(&format!("{PROBED} --only cell {FROM_ABOVE}")).extent(YELLOW);
    assert!(is_near(cell, [176, 180, 240, 244]), "{cell:?}");
}

#[test]
fn a_box_turns_red_only_while_it_holds_the_probe() {
    let red =
        |probe: &str| Folder::new().picture(&format!("room.obj --boxes Wall --only boxes --probe {probe}")).count(RED);
    assert!(red("0,1,-2.5") > 500);
    assert_eq!(red("0,1,-1.9"), 0);
}

#[test]
fn the_ground_stops_facing_a_probe_under_it_and_an_empty_cell_is_drawn_too() {
    let folder = Folder::new();
    folder.write("raised.obj", "v 0 1 0\nv 0 1 2\nv 2 1 0\nf 1 2 3\n");
    let picture =
        |height: f64| folder.picture(&format!("raised.obj --cell-size 2 --only facing,cell --probe 0.5,{height},0.5"));
    let (above, below, far) = (picture(1.5), picture(0.5), picture(2.5));
    assert!(above.count(GREEN) > 500);
    assert_eq!((below.count(GREEN), far.count(GREEN)), (0, 0));
    assert!(below.count(YELLOW) > 100 && far.count(YELLOW) > 100);
    assert!(below.count(PALE) > 100 && above.count(PALE) == 0, "a skipped triangle is drawn faintly");
}

/// Straight down on a floor with a square ledge in its middle, which is 128 pixels wide.
fn ledge(folder: &Folder, more: &str) -> Picture {
    let square = |half: f64, y: f64| {
        format!(
            "v -{half} {y} -{half}\nv -{half} {y} {half}\nv {half} {y} {half}\nv {half} {y} -{half}\nf -4 -3 -2 -1\n"
        )
    };
    folder.write("ledge.obj", square(9.0, 0.0) + &square(2.0, 0.5));
    folder.picture(&format!("ledge.obj {FROM_ABOVE} {more}"))
}

#[test]
fn a_ledge_stands_out_from_the_floor_below_it_and_flat_ground_stays_even() {
    let folder = Folder::new();
    let row = |picture: Picture| [100, 172, 200, 240].map(|x| picture.pixels[180 * 480 + x][1]);
    let [floor, foot, top, middle] = row(ledge(&folder, "--only mesh"));
    assert!(foot < floor - 15 && top == middle && floor == middle, "{floor} {foot} {top} {middle}");
    assert_eq!(
        row(ledge(&folder, "--only mesh --look classic")).windows(2).filter(|pair| pair[0] != pair[1]).count(),
        0
    );
}

#[test]
fn a_probe_in_the_air_has_a_shadow_under_it() {
    let folder = Folder::new();
    let view = "room.obj --only mesh,probe --radius 0.4 --camera-position 0,6,9 --camera-focal-point 0,0,1";
    let middle = |probe: &str| folder.picture(&format!("{view} --probe {probe}")).pixels[182 * 480 + 245][2];
    assert!(middle("0,2,1") < middle("2,2,1") - 40);
}

#[test]
fn influence_is_smooth_and_counts_tint_the_surface() {
    let folder = Folder::new();
    let field = folder.picture(&format!("{WALK} --only influence {FROM_ABOVE}"));
    // Away from the wall, down the left of the picture.
    let shades: Vec<i32> = (135..175).map(|y| field.pixels[y * 480 + 160][1]).collect();
    assert!(shades[0] > shades[39] + 20 && shades.windows(2).all(|pair| pair[1] <= pair[0] + 1), "{shades:?}");
    let counted = folder.picture(&format!("{PROBED} --only cells --set grid.color-by-count=true {FROM_ABOVE}"));
    assert!(counted.count(|pixel| pixel.iter().any(|&channel| channel > 60)) > 60_000);
}

#[test]
fn a_probe_under_the_ground_still_shows() {
    assert!(Folder::new().picture("room.obj --only mesh,probe --probe 0,-1,0 --radius 0.5").count(ORANGE) > 8);
}

#[test]
fn an_interior_opens_with_its_ceiling_culled_but_an_inside_out_crate_does_not() {
    let folder = Folder::new();
    let purple = |half: f64, more: &str| {
        let corners = (0..8).map(|n| [1, 2, 4].map(|bit| if n & bit == 0 { -half } else { half }));
        let vertices: String = corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
        folder.write("inward.obj", vertices + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n");
        folder.picture(&format!("inward.obj --hide legend,axes,normals,centroids {more}")).count(PURPLE)
    };
    assert_eq!(purple(10.0, ""), 0);
    assert!(purple(10.0, "--show back-faces") > 10_000 && purple(1.0, "") > 10_000);
}

#[test]
fn back_faces_are_tinted_or_culled() {
    let picture = |more: &str| Folder::new().picture(&format!("room.obj --camera-direction 0.1,1,0.1 {more}"));
    assert!(picture("--only mesh,back-faces").count(PURPLE) > 20_000);
    assert_eq!(picture("--only mesh").count(PURPLE), 0);
    assert_eq!(picture("--only mesh,back-faces --cull-back-faces").count(PURPLE), 0);
}

#[test]
fn hiding_clipping_and_opacity_take_away_from_the_mesh() {
    let picture = |more: &str| Folder::new().picture(&format!("room.obj --only mesh {FROM_ABOVE} {more}"));
    assert_eq!(picture("").extent(GREY), [112, 52, 367, 307]);
    assert_eq!(picture("--clip-plane x=1").extent(GREY), [112, 52, 271, 307]);
    assert_eq!(picture("--clip-plane -x=1").extent(GREY), [272, 52, 367, 307]);
    assert_eq!(picture("--set 'view.hidden-parts=[\"Floor\"]'").extent(GREY), [144, 84, 335, 115]);
    assert_eq!(picture("--opacity 0.1").count(GREY), 0);
}

#[test]
fn a_mesh_far_from_the_origin_or_with_a_stray_vertex_is_framed_like_any_other() {
    let folder = Folder::new();
    let moved = |line: &str| match line
        .strip_prefix("v ")
        .map(|rest| rest.split(' ').map(|word| word.parse::<f64>().unwrap()).collect::<Vec<_>>())
    {
        Some(v) => format!("v {} {} {}\n", v[0] + 500_000.0, v[1], v[2] + 5_400_000.0),
        None => format!("{line}\n"),
    };
    folder.write("far.obj", ROOM.lines().map(moved).collect::<String>());
    folder.write("stray.obj", format!("{ROOM}v 0 0 -1e9\nf 5 6 -1\n"));
    let near = folder.picture("room.obj --only mesh");
    let [left, top, right, bottom] = near.extent(GREY);
    assert!(left > 0 && top > 0 && right < 479 && bottom < 359 && right - left > 330, "{left} {top} {right} {bottom}");
    assert!(folder.picture("far.obj --only mesh").differences(&near) < 200);
    assert!(folder.picture("stray.obj --only mesh").count(GREY) >= near.count(GREY) * 9 / 10);
}

#[test]
fn the_first_view_shows_the_probe_with_its_cell_normals_and_facing_triangles() {
    let picture = Folder::new().picture("demo:village.obj --hide legend,axes --resolution 1280x720");
    for (name, hue) in [("probe", ORANGE), ("cell", YELLOW), ("normals", BLUE), ("facing", GREEN)] {
        assert!(picture.count(hue) > 10, "{name}");
    }
}

#[test]
fn the_probe_lights_the_hitbox_that_its_move_hits() {
    let red = |height: f64| {
        Folder::new()
            .picture(&format!("demo:character.glb --only hitboxes --probe 0,{height},2 --to 0,{height},-2"))
            .count(RED)
    };
    assert!(red(1.65) > 100);
    assert_eq!(red(2.5), 0);
}

#[test]
fn only_a_tick_test_marks_a_miss_at_the_thin_wall() {
    let red =
        |test: &str| Folder::new().picture(&format!("--demo tunnelling --only contacts --tick-test {test}")).count(RED);
    assert!(red("facing") > 100);
    assert_eq!(red("swept"), 0);
}

#[test]
fn the_panel_takes_the_left_of_the_picture() {
    let picture = Folder::new().picture("room.obj --only cells --panel --resolution 900x600");
    assert!(picture.extent(TEAL)[0] > 292);
    assert!(picture.pixels.chunks(900).flat_map(|row| &row[..292]).filter(|&&pixel| WHITE(pixel)).count() > 200);
}

#[test]
#[cfg(target_os = "linux")]
fn strict_opengl_3_3_draws_the_same_picture() {
    let (folder, scene) =
        (Folder::new(), format!("{PROBED} --boxes Wall --show cells,edges --to 1,0,2 --resolution 480x360"));
    let usual = folder.picture(&scene);
    let mut strict = folder.command(&format!("{scene} -o strict.png"));
    strict.env("GALLIUM_DRIVER", "softpipe").env("LIBGL_ALWAYS_SOFTWARE", "1").env("MESA_GL_VERSION_OVERRIDE", "3.3");
    let run = crate::folder::Run::from(strict.env("MESA_DEBUG", "1").output().unwrap()).exits(0);
    assert!(!run.stderr.contains("GL_INVALID"), "{}", run.stderr);
    let strict = Picture::read(&folder.path("strict.png"));
    for hue in [GREY, RED, YELLOW, BLUE, ORANGE, WHITE] {
        // It has no multisampling, so edges differ, but everything is there.
        assert!((0.6..1.6).contains(&(strict.count(hue) as f64 / usual.count(hue) as f64)));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_display_and_no_opengl_each_say_what_to_do() {
    let folder = Folder::new();
    folder.run("room.obj").exits(2).says(&["no display", "-o shot.png"]);
    let without_gl = |arguments: &str| {
        crate::folder::Run::from(
            folder.command(arguments).env("__EGL_VENDOR_LIBRARY_FILENAMES", "none").output().unwrap(),
        )
    };
    without_gl("room.obj -o shot.png").exits(2).says(&["OpenGL", "hidden window", "DISPLAY", "libegl-mesa0"]);
    assert!(!folder.path("shot.png").exists());
    without_gl("check room.obj --report report.html").exits(1).says(&["no pictures"]);
    assert!(!folder.read("report.html").contains("<img"));
}

#[test]
fn draw_calls_do_not_grow_with_parts_and_a_dragged_probe_uploads_nothing_static() {
    let folder = Folder::new();
    let frames = |parts: usize| {
        let part = |part: usize| {
            let (x, z) = (part % 200, part / 200);
            format!("o Tile{part}\nv {x} 0 {z}\nv {x} 0.5 {z}.9\nv {x}.9 0 {z}\nf -3 -2 -1\n")
        };
        folder.write("tiles.obj", (0..parts).map(part).collect::<String>());
        let run = folder.run("tiles.obj --show boxes,cells --cell-size 1 --resolution 400x150 --benchmark-frames");
        run.exits(0).json()
    };
    let (few, many) = (frames(2000), frames(20_000));
    let figure = |report: &serde_json::Value, frame: &str, name: &str| report[frame][name].as_u64().unwrap();
    assert!(figure(&many, "exact", "draw_calls") <= figure(&few, "exact", "draw_calls") + 2, "{few}\n{many}");
    assert!(figure(&many, "exact", "primitives") > 60_000);
    assert!(figure(&many, "orbit", "primitives") < figure(&many, "exact", "primitives") * 2 / 3, "{many}");
    assert!(figure(&many, "drag", "primitives") < 500, "{many}");
    assert!(["orbit", "exact", "drag"].iter().all(|frame| figure(&many, frame, "uploaded_bytes") < 20_000), "{many}");
}

#[test]
fn every_pixel_beside_the_panel_is_written_at_an_uneven_scale() {
    let picture = Folder::new().picture("room.obj --only mesh --panel --set view.scale=1.25 --resolution 1366x767");
    // Nothing that is drawn here is darker than the panel's text fields, and fresh memory is black.
    assert_eq!(picture.count(|pixel| pixel == [0; 3]), 0);
}

#[test]
fn faces_10_cm_apart_at_200_m_keep_their_order_when_the_focal_point_is_1_m_away() {
    let folder = Folder::new();
    // The further wall shows its back, which is purple. The floor keeps the near plane close.
    let wall = |z: f64, face: &str| format!("v -50 0 {}\nv 50 0 {z}\nv 50 40 {z}\nv -50 40 {0}\nf {face}\n", z + 9.0);
    let (near, far) = (wall(-200.0, "-4 -3 -2 -1"), wall(-200.1, "-1 -2 -3 -4"));
    let floor = "v -5 0 5\nv 5 0 5\nv 0 0 -5\nf 1 2 3\n";
    let view = "walls.obj --only mesh,back-faces --camera-position 0,2,0 --resolution 480x360 -o walls.png";
    for extensions in ["", "-GL_ARB_clip_control"] {
        let purple = |walls: &[&str]| {
            folder.write("walls.obj", floor.to_owned() + &walls.concat());
            let mut command = folder.command(&format!("{view} --camera-focal-point 0,2,-1"));
            crate::folder::Run::from(command.env("MESA_EXTENSION_OVERRIDE", extensions).output().unwrap()).exits(0);
            Picture::read(&folder.path("walls.png")).count(PURPLE)
        };
        assert!(purple(&[&far]) > 10_000);
        assert_eq!([purple(&[&near, &far]), purple(&[&far, &near])], [0, 0], "with {extensions:?}");
    }
}
