//! assets/faults.obj, and all fourteen rules together.

#[path = "../../examples/make_faults/yard.rs"]
mod generator;

use colliscope::boxes::BoxOptions;
use colliscope::check::{CheckError, CheckOptions, Report, Rule, Severity, check};
use colliscope::glam::{DVec3, dvec3};
use colliscope::{Mesh, NameFilter, import};

use crate::scene::{Placement, Scene, check_text, floor, moved, plain_floor, reversed};
use crate::support::cuboid;

const FAULTS: &str = include_str!("../../assets/faults.obj");

fn with_spawn(spawn: DVec3) -> CheckOptions {
    let mut options = CheckOptions::default();
    options.spawn = Some(spawn);
    options
}

fn rules_of(report: &Report) -> Vec<Rule> {
    let mut rules: Vec<Rule> = report.findings().iter().map(|finding| finding.rule).collect();
    rules.sort();
    rules
}

#[test]
fn the_file_is_what_its_generator_writes() {
    assert!(FAULTS.replace("\r\n", "\n") == generator::text(), "run the make_faults example");
}

#[test]
fn the_yard_has_one_reachable_example_of_each_rule() {
    let mut options = with_spawn(dvec3(0.0, 0.0, 4.0));
    (options.speed, options.tick_rate) = (Some(15.0), 30.0);
    let report = check_text(FAULTS, &options);
    assert_eq!(rules_of(&report), Rule::ALL[..14], "{report}");
    assert!(report.findings().iter().all(|finding| finding.reachable == Some(true)), "{report}");
    assert_eq!(report.warnings(), [""; 0]);
}

#[test]
fn triangles_and_lines_are_the_files_own_although_colliders_replace_some_parts() {
    let mesh = import::load_bytes("faults.obj", FAULTS.as_bytes()).unwrap().mesh;
    let report = check_text(FAULTS, &CheckOptions::default());
    assert_eq!(report.findings().len(), 12);
    for finding in report.findings() {
        let part = |&triangle: &u32| &mesh.parts()[mesh.part_of(triangle)].name;
        assert!(finding.triangles.iter().map(part).all(|name| finding.parts.contains(name)), "{}", finding.id);
        assert!(finding.triangles.iter().any(|&triangle| mesh.source_line(triangle) == finding.line), "{}", finding.id);
    }
}

#[test]
fn a_finding_out_of_reach_is_a_note_with_the_same_id() {
    let pierced = floor(6, |at, tile| if at == [2.0, 2.0] { Vec::new() } else { tile });
    let scene = Scene::default().with("Floor", plain_floor(6)).with("Roof", moved(&pierced, |p| p + DVec3::Y * 5.0));
    let obj = scene.export(&Placement::default(), 0);
    let hole = |options| check_text(&obj, &options).findings().iter().find(|f| f.rule == Rule::Hole).cloned().unwrap();
    let [alone, below, above] =
        [CheckOptions::default(), with_spawn(dvec3(1.0, 0.0, 1.0)), with_spawn(dvec3(1.0, 5.0, 1.0))].map(hole);
    assert_eq!((alone.reachable, alone.severity), (None, Severity::Error));
    assert_eq!((below.reachable, below.severity, below.id), (Some(false), Severity::Note, alone.id));
    assert_eq!((above.reachable, above.severity), (Some(true), Severity::Error));
}

#[test]
fn an_empty_room_is_told_from_an_inside_out_box_by_the_spawn() {
    let room = Mesh::from_parts([("Room", reversed(&cuboid(DVec3::ZERO, dvec3(5.0, 3.0, 5.0))))]).unwrap();
    assert_eq!(rules_of(&check(room.clone(), &CheckOptions::default()).unwrap()), [Rule::InsideOut]);
    assert_eq!(rules_of(&check(room, &with_spawn(dvec3(2.0, 0.0, 2.0))).unwrap()), []);
}

#[test]
fn a_spawn_over_nothing_is_an_error() {
    let mesh = Mesh::from_parts([("Floor", plain_floor(3))]).unwrap();
    assert!(matches!(check(mesh, &with_spawn(dvec3(9.0, 0.0, 1.0))), Err(CheckError::Reach(_))));
}

#[test]
fn the_fit_rules_take_boxes_or_a_second_mesh() {
    let straight = cuboid(DVec3::ZERO, dvec3(4.0, 2.0, 0.3));
    let slanted = Mesh::from_parts([("Wall", moved(&straight, |p| p + DVec3::Z * p.x))]).unwrap();
    let mut options = CheckOptions::default();
    options.boxes = Some(BoxOptions::default());
    assert!(rules_of(&check(slanted.clone(), &options).unwrap()).contains(&Rule::InvisibleWall));

    options.boxes.as_mut().unwrap().parts = NameFilter::new(["Fence"]);
    let unmatched = check(slanted.clone(), &options).unwrap();
    assert!(unmatched.warnings()[0].contains("\"Fence\" matches no part"), "{:?}", unmatched.warnings());

    (options.boxes, options.visual) = (None, Some(slanted.into()));
    let report = check(Mesh::from_parts([("Wall", straight)]).unwrap(), &options).unwrap();
    assert!(rules_of(&report).contains(&Rule::WalkThrough), "{report}");
}

#[test]
fn a_chosen_rule_that_cannot_run_says_what_it_needs() {
    let mut options = CheckOptions::default();
    options.rules = vec![Rule::Crack, Rule::Leak];
    let report = check_text(FAULTS, &options);
    assert_eq!(report.rules(), [Rule::Crack]);
    assert_eq!(report.warnings(), ["leak did not run; it needs --spawn"]);
}
