//! Quake-style .map files.

use colliscope::glam::{DVec3, dvec3};
use colliscope::import::{self, ErrorKind};
use colliscope::{Units, Up};
use fastrand::Rng;

use crate::support::{between, direction, point};
use crate::{body, census, first_on, in_project, read};

fn yard() -> String {
    std::fs::read_to_string(in_project("tests/level/yard.map")).unwrap()
}

/// The line of the brace under the comment that labels a brush.
fn line_of(label: &str) -> usize {
    yard().lines().position(|line| line == format!("// {label}")).unwrap() + 2
}

#[test]
fn brushes_are_hulls_named_by_entity_and_line() {
    let (level, warnings) = read("yard.map", yard());
    let expected = [
        ("worldspawn", "floor", "fixed hull"),
        ("worldspawn", "ramp, in Valve 220", "fixed hull"),
        ("worldspawn", "clip", "fixed hull"),
        ("worldspawn", "monster clip, by Quake 2's flags", "fixed hull"),
        ("worldspawn", "Quake 3 brushDef", "fixed hull"),
        ("worldspawn", "Quake 3 patch", "fixed mesh"),
        ("func_door gate", "door", "fixed hull"),
        ("trigger_hurt", "trigger", "trigger hull"),
    ];
    assert_eq!(
        census(&level),
        expected.map(|(entity, label, what)| format!("{entity} line {}: {what}", line_of(label)))
    );
    assert_eq!(warnings, "");
    let world = |label: &str| body(&level, &format!("worldspawn line {}", line_of(label)));
    assert_eq!(
        [world("floor").bounds.min, world("floor").bounds.max],
        [dvec3(-256.0, -256.0, -16.0), dvec3(256.0, 256.0, 0.0)]
    );
    assert_eq!(
        ["floor", "clip", "monster clip, by Quake 2's flags"].map(|it| (world(it).seen, world(it).layers)),
        [(true, 1), (false, 1), (false, 2)]
    );
    assert_eq!(level.mesh().source_line(0), Some(line_of("floor") as u32));
    // The top of a quadratic curve is half as high as its middle control point.
    let top = level.queries(1).ray(dvec3(-192.0, 150.0, 99.0), dvec3(-192.0, 150.0, -9.0)).unwrap();
    assert!((top.point.z - 32.0).abs() < 1e-3, "{top:?}");

    let player = level.player().unwrap();
    assert_eq!((&player.spawns[..], player.step), (&[dvec3(0.0, 0.0, 24.0), dvec3(-64.0, 0.0, 24.0)][..], Some(18.0)));
    assert_eq!(
        import::conventions(in_project("tests/level/yard.map")),
        Some((Up::Z, Units::try_from(1.0 / 32.0).unwrap()))
    );
}

#[test]
fn a_brush_is_just_what_lies_behind_all_its_planes() {
    let mut rng = Rng::with_seed(15);
    for _ in 0..30 {
        let center = point(&mut rng, 3000.0);
        let ways: Vec<DVec3> = DVec3::AXES
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .chain((0..12).map(|_| direction(&mut rng)))
            .collect();
        let planes: Vec<(DVec3, f64)> = ways.into_iter().map(|way| (way, between(&mut rng, 20.0, 60.0))).collect();
        let side = |&(normal, distance): &(DVec3, f64)| {
            let (on, (u, v)) = (center + normal * distance, normal.any_orthonormal_pair());
            let [a, b, c] = [on + u * 64.0, on, on + v * 64.0].map(|at| format!("( {} {} {} )", at.x, at.y, at.z));
            format!("{a} {b} {c} rock 0 0 0 1 1\n")
        };
        let text =
            format!("{{\n\"classname\" \"worldspawn\"\n{{\n{}}}\n}}", planes.iter().map(side).collect::<String>());
        let (level, _) = read("rock.txt", text);
        for _ in 0..50 {
            let way = direction(&mut rng);
            let exits = planes
                .iter()
                .filter(|(normal, _)| normal.dot(way) > 0.0)
                .map(|(normal, distance)| distance / normal.dot(way));
            let hit = level.queries(1).ray(center + way * 200.0, center).unwrap();
            assert!((hit.point.distance(center) - exits.fold(f64::MAX, f64::min)).abs() < 0.02 && !hit.back_face);
        }
    }
}

#[test]
fn text_as_editors_save_it_reads_the_same() {
    let expected = census(&read("yard.map", yard()).0);
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(yard().encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let tight = yard().replace("( ", "(").replace(" )", ")");
    for bytes in [yard().replace('\n', "\r\n").into(), yard().replace('\n', "\r").into(), tight.into(), utf16] {
        assert_eq!(census(&read("yard.obj", bytes).0), expected);
    }
}

#[test]
fn an_open_brush_is_left_out_with_its_line() {
    let text = yard();
    let mut lines: Vec<&str> = text.lines().collect();
    lines[line_of("floor")] = "";
    let (level, warnings) = read("yard.map", lines.join("\n"));
    assert!(
        warnings.contains(&format!("1 brush whose planes enclose no solid (first on line {})", line_of("floor"))),
        "{warnings}"
    );
    assert_eq!(first_on(&level, [0.0, 0.0, 9.0], [0.0, 0.0, -99.0]), None);
}

#[test]
fn a_broken_map_names_its_line_and_no_change_of_it_panics() {
    let error = import::load_bytes("yard.map", yard().replacen("( -256", "( -2x6", 1).as_bytes()).unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Malformed, Some(line_of("floor") as u32 + 1)));
    assert!(error.to_string().contains("`-2x6`"), "{error}");
    let cut = yard().find("// ramp").unwrap();
    assert!(import::load_bytes("yard.map", &yard().as_bytes()[..cut]).unwrap_err().to_string().contains("cut off"));

    let (mut rng, sound, mut opened) = (Rng::with_seed(2), yard().into_bytes(), 0);
    for _ in 0..400 {
        let (mut bytes, at) = (sound.clone(), rng.usize(..sound.len()));
        let words: [&[u8]; 8] = [b"", b"\"", b"}", b"{", b"(", b"1e300", b"0", b"\n"];
        bytes.splice(at..(at + rng.usize(..4)).min(sound.len()), words[rng.usize(..words.len())].iter().copied());
        let level = import::load_bytes("yard.map", &bytes)
            .map(|model| model.into_level(&Default::default(), &Default::default()));
        opened += u32::from(level.is_ok());
    }
    assert!((50..350).contains(&opened), "{opened}");
}
