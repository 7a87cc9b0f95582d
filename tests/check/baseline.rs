//! Accepting findings.

use colliscope::check::{Baseline, CheckOptions, Report, Rule, Severity, check};
use colliscope::geometry::Triangle;
use colliscope::glam::{DVec3, dvec3};
use colliscope::{Mesh, import};

use crate::scene::{Placement, Scene, check_text, floor, moved, plain_floor, reversed, tile};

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
fn a_finding_may_move_until_the_stored_point_is_off_it() {
    let before = holes(&[[1.0, 1.0]], 0.0, 1);
    for (shift, left) in [(0.002, 0), (0.4, 0), (0.6, 1)] {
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
fn the_first_releases_sample_still_accepts_holes_that_are_errors_now() {
    let mut report = holes(&[[1.0, 1.0], [3.0, 3.0]], 0.0, 1);
    let sample = std::fs::read_to_string(SAMPLE).unwrap();
    assert!(report.findings().iter().all(|it| it.severity == Severity::Error && sample.contains(&it.id)), "{report}");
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

fn left_by(before: &Report, mut after: Report) -> String {
    after.remove_accepted(&Baseline::new(before));
    after.findings().iter().map(|finding| finding.id.as_str()).collect()
}

fn from_text(text: &str) -> Baseline {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Baseline::load(&file).unwrap()
}

#[test]
fn splitting_the_quads_of_the_yard_the_other_way_raises_nothing() {
    let mesh = import::load_bytes("faults.obj", include_bytes!("../../assets/faults.obj")).unwrap().mesh;
    let mut options = CheckOptions::default();
    (options.speed, options.tick_rate) = (Some(15.0), 30.0);
    let split = |turned: bool| {
        let part = |part: &colliscope::Part| {
            let mut triangles: Vec<Triangle> = part.triangle_indices().map(|index| mesh.triangle(index)).collect();
            let mut at = 0;
            while turned && at + 1 < triangles.len() {
                let ([a, b, c], [d, e, f]) = (triangles[at].0, triangles[at + 1].0);
                let other = [Triangle([b, c, f]), Triangle([b, f, a])];
                let is_quad =
                    (a, c) == (d, e) && other.iter().all(|it| it.normal().dot(triangles[at].normal()) > 0.999);
                if is_quad {
                    triangles[at..at + 2].copy_from_slice(&other);
                }
                at += 1 + usize::from(is_quad);
            }
            (part.name.clone(), triangles)
        };
        check(Mesh::from_parts(mesh.parts().iter().map(part)).unwrap(), &options).unwrap()
    };
    let (before, after) = (split(false), split(true));
    assert!(after.findings().iter().filter(|finding| before.get(&finding.id).is_none()).count() >= 2, "ids must move");
    assert_eq!(left_by(&before, after), "");
}

#[test]
fn a_crack_stays_accepted_when_it_grows_or_its_floor_is_subdivided() {
    let cracked = |length: f64, pieces: u32| {
        let z = |piece: u32| length * f64::from(piece) / f64::from(pieces);
        let beside = (0..pieces).flat_map(|piece| tile([5.02, 9.0], [z(piece), z(piece + 1)], 0.0)).collect();
        Scene::default()
            .with("A", tile([0.0, 5.0], [0.0, length], 0.0))
            .with("B", beside)
            .check(&Placement::default(), 0)
    };
    for after in [cracked(11.0, 1), cracked(10.0, 4)] {
        assert_ne!(after.findings()[0].id, cracked(10.0, 1).findings()[0].id);
        assert_eq!(left_by(&cracked(10.0, 1), after), "");
    }
}

#[test]
fn a_hole_that_grows_to_swallow_the_agent_is_new() {
    let hole = |width: f64| {
        let ground = floor(5, |at, tile| if at == [2.0, 2.0] { Vec::new() } else { tile });
        Scene::default()
            .with("Floor", moved(&ground, |p| (p - dvec3(2.5, 0.0, 2.5)) * width))
            .check(&Placement::default(), 0)
    };
    assert_eq!(left_by(&hole(0.5), hole(0.6)), "");
    assert!(left_by(&hole(0.5), hole(1.0)).starts_with("hole-"));
}

#[test]
fn an_entry_of_the_first_release_that_blamed_the_sound_side_accepts_the_other() {
    let ground = plain_floor(3);
    let scene = Scene::default().with("Road", ground[..6].to_vec()).with("Verge", reversed(&ground[6..]));
    let mut report = scene.check(&Placement::default(), 0);
    assert_eq!(report.findings()[0].parts, ["Verge"]);
    // As the release wrote it for this level.
    report.remove_accepted(&from_text(OLD_FLIPPED));
    assert_eq!(report.findings(), []);
}

const OLD_FLIPPED: &str = r#"{"colliscope_baseline": 1, "accepted": [
  {"id":"flipped-02276f","severity":"error","position":[0.33333,0.0,1.66667],"parts":["Road"]}
]}"#;

#[test]
fn utf_16_is_read_and_an_unknown_rule_is_named() {
    let (mut report, file) = (holes(&[[1.0, 1.0]], 0.0, 1), tempfile::NamedTempFile::new().unwrap());
    let id = &report.findings()[0].id;
    let text = format!(
        "\u{feff}{{\"colliscope_baseline\": 1, \"accepted\": [{{\"id\": \"{id}\"}}, {{\"id\": \"crak-05afe6\"}}]}}"
    );
    std::fs::write(&file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).unwrap();
    report.remove_accepted(&Baseline::load(&file).unwrap());
    assert!(report.findings().is_empty() && report.warnings()[0].contains("crak-05afe6"), "{:?}", report.warnings());
}

#[test]
fn renewing_keeps_reasons_own_fields_and_the_entries_of_rules_that_did_not_run() {
    let (yard, file) = (include_str!("../../assets/faults.obj"), tempfile::NamedTempFile::new().unwrap());
    let all = check_text(yard, &CheckOptions::default());
    let mut baseline = Baseline::new(&all);
    assert_eq!(baseline.accept(&all, "crack-05afe6", "a drain"), 1);
    baseline.save(&file).unwrap();
    let text = std::fs::read_to_string(&file).unwrap().replace("\"a drain\"", "\"a drain\",\"ticket\":7");

    let (mut baseline, mut options) = (from_text(&text), CheckOptions::default());
    options.rules = vec![Rule::Crack];
    baseline.renew(&check_text(yard, &options));
    baseline.save(&file).unwrap();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
}
