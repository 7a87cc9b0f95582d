//! The small files in tests/cases/obj, each with what it must give.

use colliscope::import::load;
use serde_json::{Value, json};

use crate::{in_repository, part_names};

#[test]
fn every_case_gives_what_it_expects() {
    let list = std::fs::read_to_string(in_repository("tests/cases/obj.jsonl")).unwrap();
    let cases: Vec<Value> = list.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cases.len(), 26);
    cases.iter().for_each(check);
}

fn check(case: &Value) {
    let outcome = load(in_repository("tests/cases").join(case["file"].as_str().unwrap()));
    if let Some(mentions) = case["error_mentions"].as_array() {
        // With no folders, whose names could hold a digit that is looked for.
        let message = outcome.expect_err("it opened").to_string().replace(env!("CARGO_MANIFEST_DIR"), "");
        assert!(mentions.iter().all(|word| message.contains(word.as_str().unwrap())), "{case}: {message}");
        return;
    }
    let model = outcome.unwrap_or_else(|error| panic!("{error}"));
    let mesh = &model.mesh;
    assert_eq!(case["triangles"], mesh.triangle_count(), "{case}");
    assert_eq!(case["dropped"], mesh.dropped_count(), "{case}");
    assert!((mesh.area() / case["area"].as_f64().unwrap() - 1.0).abs() < 1e-6, "{case}: {}", mesh.area());
    assert_eq!(case["warns"] == true, !model.warnings.is_empty(), "{case}: {:?}", model.warnings);
    if case["parts"].is_array() {
        assert_eq!(case["parts"], json!(part_names(mesh)), "{case}");
    }
    if case["bounds"].is_object() {
        let corner = |name| serde_json::from_value(case["bounds"][name].clone()).unwrap();
        assert_eq!((mesh.bounds().min, mesh.bounds().max), (corner("min"), corner("max")), "{case}");
    }
}
