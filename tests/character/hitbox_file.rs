//! Exporting and loading hitboxes.

use colliscope::character::{FitOver, Hitboxes};
use colliscope::glam::dvec3;
use serde_json::json;

use crate::files::demo;
use crate::measure::fitted;

const SAMPLE: &str = include_str!("../samples/hitboxes-v1.json");

#[test]
fn exported_boxes_load_back_bit_for_bit() {
    let (character, folder) = (demo(), tempfile::tempdir().unwrap());
    let (hitboxes, path) = (fitted(&character, FitOver::Rest), folder.path().join("boxes.json"));
    hitboxes.export(&path).unwrap();
    assert_eq!(Hitboxes::load(&character, &path).unwrap().boxes(), hitboxes.boxes());
    let missing = folder.path().join("no folder/boxes.json");
    for error in [hitboxes.export(&missing).unwrap_err(), Hitboxes::load(&character, &missing).unwrap_err()] {
        assert!(error.to_string().contains("boxes.json"));
    }
}

#[test]
fn the_first_format_still_loads_and_answers_queries() {
    let character = demo();
    let posed = Hitboxes::from_json(&character, SAMPLE).unwrap().posed(&character.pose(None, 0.0));
    let inside = posed.test_point(dvec3(0.0, 1.7, 0.0));
    assert_eq!(json!(inside), json!({"joints": ["head"], "tests": 3}));
    assert_eq!(inside.to_string(), "inside head (3 volumes tested)");
    let shot = posed.shoot(dvec3(0.0, 1.7, 1.125), dvec3(0.0, 1.7, -0.875));
    assert_eq!(json!(shot)["hit"]["joint"], "head");
    assert_eq!(shot.to_string(), "hit head at t = 0.5, point 0,1.7,0.125 (3 volumes tested)");
    assert_eq!(json!(posed.shoot(dvec3(5.0, 0.0, 0.0), dvec3(6.0, 0.0, 0.0))), json!({"hit": null, "tests": 1}));
}

#[test]
fn each_fault_is_named() {
    let faults = [
        (
            SAMPLE.replace("\"head\"", "\"haed\""),
            "no joint \"haed\" (the nearest is \"head\"); its joints are: hips, spine, chest",
        ),
        (SAMPLE.replace("\"head\"", "\"chest\""), "two boxes"),
        (SAMPLE.replace("[0,0,0.125]", "[0.1,0.1,0]"), "\"head\" is flat"),
        (SAMPLE.replace("center", "centre"), "line 4"),
        (r#"{"format": 2, "boxes": "otherwise"}"#.to_owned(), "format 2 is newer"),
        (r#"{"format": 1, "boxes": []}"#.to_owned(), "no boxes"),
        (r#"{"boxes": []}"#.to_owned(), "missing field `format`"),
    ];
    let character = demo();
    for (text, cause) in faults {
        let error = Hitboxes::from_json(&character, &text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
