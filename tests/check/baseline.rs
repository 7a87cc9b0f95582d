//! Accepting findings.

use colliscope::check::{Baseline, Report, Rule};
use colliscope::glam::DVec3;

use crate::scene::{Placement, Scene, floor, moved};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/baseline-v1.json");

/// A floor without the tiles at these corners, moved along x.
fn holes(missing: &[[f64; 2]], shift: f64, order: u64) -> Report {
    let ground = floor(6, |at, tile| if missing.contains(&at) { Vec::new() } else { tile });
    Scene::default().with("Floor", moved(&ground, |p| p + DVec3::X * shift)).check(&Placement::default(), order)
}

#[test]
fn only_new_findings_are_left() {
    let mut later = holes(&[[1.0, 1.0], [4.0, 1.0]], 0.0, 2);
    later.remove_accepted(&Baseline::new(&holes(&[[1.0, 1.0], [3.0, 3.0]], 0.0, 1)));
    let [new] = later.findings() else { panic!("{later}") };
    assert_eq!((new.rule, new.position.round()), (Rule::Hole, DVec3::new(4.5, 0.0, 1.5).round()));
    assert!(later.to_string().ends_with("1 accepted by the baseline"), "{later}");
}

#[test]
fn a_finding_may_drift_by_rounding_but_not_move() {
    let before = holes(&[[1.0, 1.0]], 0.0, 1);
    for (shift, left) in [(0.002, 0), (0.1, 1)] {
        let mut after = holes(&[[1.0, 1.0]], shift, 1);
        assert_ne!(after.findings()[0].id, before.findings()[0].id);
        after.remove_accepted(&Baseline::new(&before));
        assert_eq!(after.findings().len(), left);
    }
}

#[test]
fn an_entry_accepts_nothing_more_severe_than_it_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("baseline.json");
    for (rest, left) in [("", 0), (r#", "severity": "error""#, 0), (r#", "severity": "note""#, 1)] {
        let mut report = holes(&[[1.0, 1.0]], 0.0, 1);
        let id = &report.findings()[0].id;
        std::fs::write(&path, format!(r#"{{"colliscope_baseline": 1, "accepted": [{{"id": "{id}"{rest}}}]}}"#))
            .unwrap();
        report.remove_accepted(&Baseline::load(&path).unwrap());
        assert_eq!(report.findings().len(), left, "{rest}");
    }
}

/// This also pins the ids, which people's baselines and scripts hold.
#[test]
fn the_version_1_sample_is_what_is_written_and_is_still_read() {
    let mut report = holes(&[[1.0, 1.0], [3.0, 3.0]], 0.0, 1);
    let folder = tempfile::tempdir().unwrap();
    let written = folder.path().join("baseline.json");
    Baseline::new(&report).save(&written).unwrap();
    let [written, sample] = [&*written, SAMPLE.as_ref()].map(|path| std::fs::read_to_string(path).unwrap());
    assert_eq!(written, sample.replace("\r\n", "\n"));
    report.remove_accepted(&Baseline::load(SAMPLE).unwrap());
    assert_eq!(report.to_string(), "no new findings from 10 rules; 2 accepted by the baseline");
}

#[test]
fn a_file_that_is_no_baseline_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("accepted.json");
    let error = || Baseline::load(&path).unwrap_err().to_string();
    assert!(error().contains("accepted.json: cannot read"));
    for (text, cause) in [
        ("", "not a baseline"),
        ("[]", "not a baseline"),
        (r#"{"format": 1, "findings": []}"#, "not a baseline"),
        ("{\"colliscope_baseline\": 1, \"accepted\": [\n{\"id\": 3}]}", "line 2"),
        (r#"{"colliscope_baseline": 2, "accepted": 7}"#, "version 2"),
    ] {
        std::fs::write(&path, text).unwrap();
        assert!(error().contains(cause), "{text}: {}", error());
    }
    let unwritable = Baseline::new(&holes(&[], 0.0, 0)).save(folder.path().join("missing/baseline.json"));
    assert!(unwritable.unwrap_err().to_string().contains("cannot write"));
}
