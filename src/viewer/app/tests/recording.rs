use std::collections::BTreeSet;
use std::io::Write;
use std::time::{Duration, Instant};

use super::*;
use crate::viewer::draw::Item;
use crate::viewer::overlay;

const LIFT: &str = r#"{"colliscope_recording": 1}
{"body": "Floor", "kind": "fixed", "shape": {"box": {"half_extents": [9, 1, 9]}}, "at": [0, -1, 0]}
{"body": "Lift", "kind": "fixed", "shape": {"box": {"half_extents": [1, 0.1, 1]}}}
{"body": "Crate", "kind": "moving", "shape": {"box": {"half_extents": [0.5, 0.5, 0.5]}}}
{"body": "Ball", "kind": "moving", "shape": {"sphere": {"radius": 0.5}}}
"#;

/// The lift rises by a metre in each tick, and the game casts a ray at it.
fn ticks(ticks: std::ops::Range<u32>) -> String {
    let tick = |tick| {
        format!(
            r#"{{"tick": {tick}}}
{{"body": "Lift", "at": [0, {tick}, 0]}}
{{"body": "Crate", "at": [4, 0.5, {tick}]}}
{{"body": "Ball", "at": [-4, 0.5, {tick}]}}
{{"op": "ray", "from": [0, 20.1, 0], "to": [0, 0, 0], "hit": {{"point": [0, {tick}.1, 0]}}}}
"#
        )
    };
    ticks.map(tick).collect()
}

impl Session {
    fn of_lift(used_for: Use) -> (Self, tempfile::NamedTempFile) {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        write!(file, "{LIFT}{}", ticks(0..5)).unwrap();
        (Self::open(Settings::for_files(vec![file.path().to_owned()]), used_for), file)
    }

    fn tick(&self) -> u64 {
        self.scene().replay().unwrap().tick()
    }

    #[track_caller]
    fn wait_until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !has_happened(self) {
            assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
            std::thread::sleep(Duration::from_millis(10));
            self.0.step();
        }
    }
}

#[test]
fn the_timeline_steps_plays_and_marks_notes_and_findings() {
    let mut session = Session::tour("recording");
    assert!(session.has("Ball moved 3.33 m in tick 60"));
    session.click("Step");
    assert!(session.tick() == 61 && !session.has("Ball moved"));
    let marks = session.scene().events(Clock::Recording);
    let marks: Vec<_> = marks.iter().map(|mark| ((mark.time * 60.0).round(), mark.is_fault)).collect();
    assert_eq!(marks, [(10.0, false), (60.0, false), (60.0, true), (10.0, true)]);
    session.click("Rewind");
    let app = session.0.state_mut();
    app.playback.speed = 0.2;
    app.playback.toggle(&mut app.scene);
    session.0.run_steps(10);
    assert!((3..=4).contains(&session.tick()), "less than a tick in a frame adds up: {}", session.tick());
}

#[test]
fn a_finding_goes_to_its_tick() {
    let mut session = Session::tour("recording");
    session.click("Next");
    session.click("Next");
    assert!(session.tick() == 10 && session.has("Crate caught on Tile1"));
}

#[test]
fn choosing_a_finding_while_the_recording_plays_stops_it_there() {
    let mut session = Session::tour("recording");
    session.click("Rewind");
    session.click("Play");
    assert!(session.app().playback.is_playing(Clock::Recording));
    session.key(Modifiers::NONE, Key::CloseBracket);
    assert_eq!(Some(session.tick()), session.scene().chosen().finding().unwrap().tick);
}

#[test]
fn a_body_is_inspected_by_a_click_and_followed() {
    let (mut session, _file) = Session::of_lift(Use::Picture);
    session.enter("Tick", "2");
    session.click_at(dvec3(4.0, 0.5, 2.0), Modifiers::NONE);
    assert!(session.has("moving box") && session.has("1 m, or 60 m/s"));
    session.click("Follow Crate");
    session.click("Step");
    assert_eq!(session.settings().camera.focal_point, Some(dvec3(4.0, 0.5, 3.0)));
}

#[test]
fn a_query_is_taken_over_and_meets_the_platform_where_it_is_at_the_tick() {
    let (mut session, _file) = Session::of_lift(Use::Picture);
    session.enter("Tick", "3");
    session.click("Take over");
    assert!(session.scene().shows(Layer::Explain) && session.has("hits Lift after 17 m"));
    session.click("Step");
    session.0.state_mut().scene.settings.view.verdict = None;
    session.settle();
    assert!(session.has("hits Lift after 16 m"));
}

#[test]
fn moving_a_body_uploads_no_geometry() {
    let (mut session, _file) = Session::of_lift(Use::Picture);
    // They are all kept, so that no address can be used again.
    let frames = [1, 2, 4].map(|tick| {
        let app = session.0.state_mut();
        app.scene.settings.recording.tick = Some(tick);
        let list = overlay::compose(&app.scene, &app.drawings, &app.view(), None, None, false).list;
        let is_of_this_frame = |item: &Item| matches!(item, Item::Sketch(_));
        list.still.into_iter().chain(list.moving.into_iter().filter(|item| !is_of_this_frame(item))).collect::<Vec<_>>()
    });
    let uploads = frames.each_ref().map(|items| items.iter().map(Item::address).collect::<BTreeSet<_>>());
    assert!(uploads[0] == uploads[1] && uploads[1] == uploads[2] && frames[0] != frames[1]);
    assert_eq!(frames[0].iter().filter(|item| matches!(item, Item::Placed(..))).count(), 3);
}

#[test]
fn a_growing_file_is_followed_scrubbed_judged_and_begun_anew() {
    let (mut session, mut file) = Session::of_lift(Use::Window);
    session.0.state_mut().watches = true;
    session.wait_until(|session| session.tick() == 4);
    write!(file, "{}{{\"tick\": 7", ticks(5..7)).unwrap();
    session.wait_until(|session| session.tick() == 6);

    session.click("Back");
    file.write_all(b"}\n{\"body\": \"Ball\", \"at\": [-4, -5, 6]}\n").unwrap();
    session.wait_until(|session| session.has("Findings: 1 error"));
    assert_eq!(session.tick(), 5);
    session.click("To the end");
    file.write_all(b"{\"tick\": 8}\nnonsense\n").unwrap();
    session.wait_until(|session| session.has("line 44: it is not JSON"));
    assert_eq!(session.tick(), 8);

    std::fs::write(&file, format!("{LIFT}{}", ticks(0..3))).unwrap();
    session.wait_until(|session| session.tick() == 2 && session.has("Findings: no findings"));
}
