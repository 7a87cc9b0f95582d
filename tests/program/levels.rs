//! Small levels, each with a command and its right result, from `tests/cases/levels.jsonl`.

use colliscope::glam::DVec3;
use serde_json::Value;

use crate::folder::{Folder, Run, in_project};

fn point(value: &Value) -> DVec3 {
    serde_json::from_value(value.clone()).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Whether a finding is all that an entry of `finds` asks for.
fn is_as_wanted(finding: &Value, wanted: &Value) -> bool {
    wanted.as_object().unwrap().iter().all(|(key, value)| match key.as_str() {
        "rule" => finding["rule"] == *value || list(value).contains(&finding["rule"]),
        "severity" | "blocked_by" | "triangles" => finding[key] == *value,
        "part" => list(&finding["parts"]).contains(value),
        "not_part" => !list(&finding["parts"]).contains(value),
        "size" => (finding["size"].as_f64().unwrap() / value.as_f64().unwrap() - 1.0).abs() <= 0.15,
        "near" => point(&finding["position"]).distance(point(value)) <= wanted["within"].as_f64().unwrap(),
        "within" => true,
        other => panic!("a finding has no {other}"),
    })
}

fn holds(case: &Value, run: &Run) -> bool {
    let Ok(result) = serde_json::from_str::<Value>(&run.stdout) else { return false };
    let above_notes = |name: &str| list(&result[name]).iter().filter(|it| it["severity"] != "note").collect::<Vec<_>>();
    let (findings, causes) = (above_notes("findings"), above_notes("causes"));
    case.as_object().unwrap().iter().all(|(key, value)| match key.as_str() {
        "topic" | "command" | "why" => true,
        "finds" => list(value).iter().all(|wanted| findings.iter().any(|finding| is_as_wanted(finding, wanted))),
        "never" => result["findings"].is_array() && !findings.iter().any(|it| list(value).contains(&it["rule"])),
        "quiet" => result["findings"].is_array() && findings.is_empty(),
        "causes" => value.as_object().unwrap().iter().all(|(severity, most)| {
            let count = causes.iter().filter(|cause| severity == "all" || cause["severity"] == **severity).count();
            result["causes"].is_array() && count as u64 <= most.as_u64().unwrap()
        }),
        "hit" => result.get("hit").is_some_and(|hit| *value != hit.is_null()),
        "length" => (result["length"].as_f64().unwrap() - value.as_f64().unwrap()).abs() <= 0.5,
        "warns" => run.stderr.contains(value.as_str().unwrap()),
        other => panic!("a case has no {other}"),
    })
}

fn run_topic(topic: &str) {
    let lines = std::fs::read_to_string(in_project("tests/cases/levels.jsonl")).unwrap();
    let cases = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let (folder, mut ran, mut failures) = (Folder::new(), 0, Vec::new());
    for case in cases.filter(|case| case["topic"] == topic) {
        let mut command = folder.command(&format!("{} --json", case["command"].as_str().unwrap()));
        let run = Run::from(command.current_dir(in_project("tests/cases/levels")).output().unwrap());
        ran += 1;
        if !holds(&case, &run) {
            failures.push(format!("{case}\n{:.1500}{}", run.stdout, run.stderr));
        }
    }
    assert!(ran >= 10 && failures.is_empty(), "{} of {ran} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn bodies_are_those_that_the_engine_would_have() {
    run_topic("bodies");
}

#[test]
fn levels_are_played_as_a_player_would() {
    run_topic("play");
}

#[test]
fn findings_are_those_that_matter() {
    run_topic("findings");
}
