//! Reading.

use std::collections::BTreeMap;

use colliscope::glam::{DVec3, dvec3};
use colliscope::level::BodyKind;
use colliscope::recording::{Moment, Reader, Recording};
use serde_json::json;

use crate::{HEADER, Script, in_project, point, sphere};

fn sample() -> String {
    std::fs::read_to_string(in_project("tests/samples/recording-v1.jsonl")).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Recording, String> {
    Recording::from_bytes("run.jsonl", bytes.as_ref()).map_err(|error| error.to_string())
}

fn places(moment: &Moment) -> BTreeMap<String, DVec3> {
    moment.bodies().map(|body| (body.name().to_owned(), body.at)).collect()
}

#[test]
fn the_sample_of_version_1_opens_whole() {
    let recording = read(sample()).unwrap();
    assert_eq!((recording.ticks(), recording.warnings()), (0..=3, &[][..]));
    let moment = recording.at(1);
    assert_eq!(
        moment.body("player").map(|body| (body.at, body.kind())),
        Some((dvec3(0.1, 0.9, 0.0), BodyKind::Moving))
    );
    assert_eq!((moment.contacts()[0].normal, moment.queries()[0].stop()), (DVec3::Y, Some(DVec3::ZERO)));
    assert!(recording.at(2).body("player").unwrap().teleported && recording.at(3).body("player").is_none());
    assert_eq!(recording.notes().map(|note| (note.tick, &*note.text)).collect::<Vec<_>>(), [(2, "respawned")]);
    assert_eq!(crate::findings_of(&recording), []);
}

#[test]
fn a_crash_at_any_byte_leaves_every_whole_line() {
    let text = sample();
    for end in text.find('\n').unwrap()..text.len() {
        let is_whole = text[..end].ends_with('\n') || text[end..].starts_with('\n');
        let expected = read(if is_whole { &text[..end] } else { &text[..text[..end].rfind('\n').unwrap()] }).unwrap();
        let cut = read(&text[..end]).unwrap();
        assert_eq!((cut.ticks(), places(&cut.at(9))), (expected.ticks(), places(&expected.at(9))));
        assert_eq!(cut.warnings().len(), usize::from(!is_whole), "{end}");
    }
    for tail in ["\0\0\0\0", "{\"body\": \"cra\n", "{\"tick\": 4\n\n"] {
        assert!(read(format!("{text}{tail}")).unwrap().warnings()[0].contains("is cut off"));
    }
}

#[test]
fn it_reads_alike_in_any_pieces_encoding_and_line_ends() {
    let text = sample().replace("player", "Zoë");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        format!("Engine v4\n\n{text}"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin]) {
        for size in [1, 2, 7, 9999] {
            let mut reader = Reader::new("run.jsonl");
            bytes.chunks(size).for_each(|piece| reader.feed(piece).unwrap());
            let recording = reader.finish().unwrap();
            assert_eq!(
                (places(&recording.at(1)), recording.warnings()),
                (places(&read(&text).unwrap().at(1)), &[][..])
            );
        }
    }
}

#[test]
fn a_bad_line_gives_its_number_and_cause() {
    for (line, cause) in [
        ("hello", "it is not JSON: expected value at column 1"),
        ("[1]", "must be an object"),
        (r#"{"body": "a""#, "stops in the middle"),
        (r#"{"body": "a", "at": [0, -nan, 0]}"#, "holds `nan`"),
        (r#"{"body": "a", "at": [0, 1]}"#, "`at` must be three numbers below 1e12, as in [0, 1, 0], not [0, 1]"),
        (r#"{"body": "a", "at": [0, 1e40, 0]}"#, "`at` must be"),
        (r#"{"body": "a", "rotation": [0, 0, 0, 0]}"#, "`rotation` must be a quaternion"),
        (r#"{"body": "a", "kind": "dynamic"}"#, "`kind` must be \"fixed\""),
        (r#"{"body": "a", "shape": {"cone": {}}}"#, "`shape` must be a box"),
        (r#"{"body": "a", "shape": {"sphere": {}}}"#, "`sphere` needs `radius`"),
        (r#"{"body": "a", "shape": {"sphere": {"radius": -1}}}"#, "`radius` must be"),
        (r#"{"body": "a", "shape": {"capsule": {"radius": 1, "height": 1}}}"#, "at least twice the radius"),
        (
            r#"{"body": "a", "shape": {"mesh": {"points": [[0,0,0],[1,0,0],[0,1,0]], "triangles": [[0,1,3]]}}}"#,
            "`mesh`",
        ),
        (r#"{"body": "a", "shape": {"compound": [{"shape": {"compound": []}}]}}"#, "cannot hold another"),
        (r#"{"body": "a", "shape": "\u001b[2Jrock"}"#, "names the shape \"\\u{1b}[2Jrock\""),
        (r#"{"tick": 4}"#, "tick 4 comes after tick 5"),
        (r#"{"tick": 6.5}"#, "`tick` must be a whole number"),
        (r#"{"contact": "a", "point": [0, 0, 0]}"#, "`contact` needs `normal`"),
        (r#"{"op": "sweep", "from": [0, 0, 0], "to": [0, 1, 0]}"#, "`sweep` needs `radius`"),
        (r#"{"op": "ray", "from": [0, 0, 0], "to": [0, 1, 0], "hit": {"t": 7}}"#, "`t` must be a share"),
        (HEADER.trim(), "a second recording starts here"),
    ] {
        let error = read(format!("{HEADER}{{\"tick\": 5}}\r\n\r\n{line}\n{{\"tick\": 9}}\n")).unwrap_err();
        assert!(error.starts_with("run.jsonl, line 4: ") && error.contains(cause), "{error}");
    }
    assert!(read("{\"colliscope_recording\": 2}").unwrap_err().contains("upgrade colliscope"));
    assert!(
        [read(""), read("{\"tick\": 0}")].iter().all(|it| it.as_ref().unwrap_err().contains("this is no recording"))
    );
}

#[test]
fn a_small_file_cannot_ask_for_endless_triangles() {
    let pieces = vec![json!({"shape": sphere(1.0)}); 1000];
    let start = Script::new().line(json!({"define": "heap", "shape": {"compound": pieces}}));
    let script = (0..30).fold(start, |script, body| script.line(json!({"body": body, "shape": "heap"})));
    assert!(read(script.text).unwrap_err().contains("past the limit of 50,000,000 triangles"));
}

#[test]
fn unknown_fields_are_ignored_and_unknown_lines_are_counted() {
    let script = Script::new()
        .line(json!({"body": "a", "health": {"at": "x"}}))
        .line(json!({"score": 1}))
        .line(json!({"fps": 2}));
    assert!(
        matches!(script.recording().warnings(), [only] if only.contains("skipped 2 lines") && only.ends_with("line 3"))
    );
}

#[test]
fn a_body_with_no_kind_is_fixed_until_it_moves() {
    let recording = Script::new().path("a", [DVec3::X, DVec3::X, DVec3::Y]).recording();
    assert_eq!([1, 2].map(|tick| recording.at(tick).body("a").unwrap().kind()), [BodyKind::Fixed, BodyKind::Moving]);
}

#[test]
fn every_seek_and_step_gives_what_was_written_while_the_recording_grows() {
    let (mut random, mut reader) = (fastrand::Rng::with_seed(9), Reader::new("run.jsonl"));
    let (mut world, mut worlds, mut follower) = (BTreeMap::new(), Vec::new(), None::<Moment>);
    reader.feed(HEADER.as_bytes()).unwrap();
    for tick in 0..1500 {
        let mut text = format!("{{\"tick\": {}}}\n", 10 + 2 * tick);
        for _ in 0..random.usize(0..40) {
            let (name, at) = (format!("b{}", random.u8(0..30)), point(&mut random, 1e6));
            if random.u8(0..10) == 0 && world.remove(&name).is_some() {
                text += &format!("{{\"remove\": \"{name}\"}}\n");
            } else {
                text += &format!("{{\"body\": \"{name}\", \"at\": {at}}}\n");
                world.insert(name, at);
            }
        }
        reader.feed(text.as_bytes()).unwrap();
        worlds.push(world.clone());
        let so_far = reader.recording().unwrap();
        let follower = follower.get_or_insert_with(|| so_far.at(0));
        assert!(follower.advance(&so_far) == (tick > 0) && places(follower) == world);
    }
    let recording = reader.finish().unwrap();
    for index in (0..worlds.len()).step_by(7) {
        let moment = recording.at(11 + 2 * index as u64);
        assert_eq!((moment.tick(), &places(&moment)), (10 + 2 * index as u64, &worlds[index]));
    }
}

#[cfg(unix)]
#[test]
fn the_example_of_the_manual_records_a_ball_that_tunnels() {
    let page = std::fs::read_to_string(in_project("docs/recording-format.md")).unwrap();
    let example = page.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(example.lines().count() <= 10);
    let output = std::process::Command::new("sh").args(["-c", example]).output().unwrap();
    let [found] = &crate::findings_of(&read(output.stdout).unwrap())[..] else { panic!() };
    assert!(page.contains(&found.message), "{}", found.message);
}
