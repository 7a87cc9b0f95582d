//! JSON, text and the HTML report, and the options that choose what goes in them.

use std::collections::HashMap;

use colliscope::check::{CheckError, CheckOptions, Report, Rule, Severity, check};
use colliscope::glam::DVec3;
use colliscope::{Mesh, geometry::Triangle};
use serde_json::json;

use crate::scene::{Placement, Scene, check_text, floor, reversed, tile};

const CRACKED: &str = "o Floor2\nv 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4\n\
                       o Floor3\nv 2.004 0 0\nv 2.004 0 2\nv 4 0 2\nv 4 0 0\nf 5 6 7 8\n";

/// Nine holes and a flipped tile.
fn riddled() -> Scene {
    let ground = floor(8, |[x, z], tile| match [x, z] {
        [7.0, 7.0] => reversed(&tile),
        _ if x % 2.0 == 1.0 && z % 2.0 == 1.0 && x.max(z) < 7.0 => Vec::new(),
        _ => tile,
    });
    Scene::default().with("Floor", ground)
}

fn rules_of(report: &Report) -> Vec<Rule> {
    report.findings().iter().map(|finding| finding.rule).collect()
}

#[test]
fn json_has_the_documented_fields() {
    let report = check_text(CRACKED, &CheckOptions::default());
    let finding = &report.findings()[0];
    let message = "a 4 mm gap runs for 2 m between Floor2 and Floor3, where rays and small things slip through; \
                   weld the edges together";
    let expected = json!({
        "findings": [{
            "id": finding.id, "cause": finding.id, "rule": "crack", "severity": "warning", "position": finding.position,
            "size": finding.size, "parts": ["Floor2", "Floor3"], "bodies": ["Floor2", "Floor3"], "triangles": [1, 2],
            "line": 6, "message": message,
        }],
        "causes": [
            {"id": finding.id, "rule": "crack", "severity": "warning", "count": 1, "position": finding.position, "message": message}
        ],
    });
    assert_eq!(serde_json::to_value(&report).unwrap(), expected);
    assert_eq!(finding.id.strip_prefix("crack-").unwrap().len(), 6);
    assert_eq!(report.get(&finding.id), Some(finding));
}

#[test]
fn a_dropped_polygon_is_one_finding_at_a_finite_corner() {
    let obj = format!("{CRACKED}v nan 0 0\nv 7 0 0\nv 8 0 0\nv 8 0 1\nf 9 10 11 12\n");
    let report = check_text(&obj, &CheckOptions::default());
    let [_, dropped] = report.findings() else { panic!("{report}") };
    assert_eq!((dropped.rule, dropped.line, dropped.size), (Rule::Degenerate, Some(17), 0.0));
    assert_eq!(dropped.position, DVec3::X * 7.0);
}

#[test]
fn text_puts_the_worst_first_and_counts_what_it_leaves_out() {
    let report = riddled().check(&Placement::default(), 0);
    let text = report.to_string();
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines.len() <= 24 && lines[0].starts_with("error: hole-"), "{text}");
    assert_eq!(lines[18..], ["and 1 flipped error", "", "10 errors from 10 rules"]);
    assert_eq!(format!("{report:.10}").matches("error: ").count(), 10);
}

#[test]
fn rules_can_be_chosen_and_skipped() {
    let obj = riddled().export(&Placement::default(), 0);
    let mut options = CheckOptions::default();
    options.skip = vec![Rule::Flipped];
    let holes = check_text(&obj, &options);
    assert_eq!(rules_of(&holes), [Rule::Hole; 9]);
    let cracked = check_text(CRACKED, &options);
    assert!(cracked.fails_on(Severity::Warning) && !cracked.fails_on(Severity::Error));
    (options.skip, options.rules) = (Vec::new(), vec![Rule::Flipped, Rule::Lip]);
    assert_eq!(rules_of(&check_text(&obj, &options)), [Rule::Flipped]);
}

#[test]
fn rule_names_are_those_of_the_json_and_a_misspelt_one_gets_a_hint() {
    for &rule in Rule::ALL {
        assert_eq!(json!(rule).as_str().unwrap().parse(), Ok(rule));
    }
    assert!("tjunction".parse::<Rule>().unwrap_err().to_string().contains("did you mean t-junction?"));
}

#[test]
fn options_that_make_no_sense_are_refused() {
    let changes: [fn(&mut CheckOptions); 5] = [
        |options| options.tolerance = Some(0.0),
        |options| options.speed = Some(f64::NAN),
        |options| options.tick_rate = -1.0,
        |options| options.spawn = Some(DVec3::INFINITY),
        |options| options.world.agent.radius = 0.0,
    ];
    for change in changes {
        let mut options = CheckOptions::default();
        change(&mut options);
        let mesh = Mesh::from_parts([("Floor", tile([0.0, 1.0], [0.0, 1.0], 0.0))]).unwrap();
        assert!(matches!(check(mesh, &options), Err(CheckError::BadOption(_))), "{options:?}");
    }
}

#[test]
fn names_stay_text_in_the_terminal_and_the_report() {
    let report = check_text(&CRACKED.replace("Floor2", "<img src=x>\"&\u{1b}[2J"), &CheckOptions::default());
    assert!(!report.to_string().contains('\u{1b}'));
    let html = report.html("</title><script>", &HashMap::new());
    assert!(html.contains("&lt;img src=x&gt;&quot;&amp;"));
    assert!(!html.contains("<img") && !html.contains("<script") && !html.contains('\u{1b}'));
}

#[test]
fn the_report_embeds_its_pictures_and_says_when_it_lacks_them() {
    let report = riddled().check(&Placement::default(), 0);
    let with_pictures = |count: usize| {
        let pictures = report.findings()[..count].iter().map(|finding| (finding.id.clone(), b"PNG".to_vec()));
        report.html("level.obj", &pictures.collect())
    };
    assert!(with_pictures(0).contains("without pictures"));
    assert!(with_pictures(3).contains("pictures for 3 of the 10 causes"));
    let whole = with_pictures(10);
    assert_eq!(whole.matches("src=\"data:image/png;base64,UE5H\"").count(), 10);
    assert!(!whole.contains("class=\"notice\""));
}

/// Triangles on a coarse lattice share edges, overlap and lie in lines in every way at once.
#[test]
fn a_random_heap_gives_the_same_findings_in_any_order_and_on_any_threads() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let (one, several) = (pool(1), pool(5));
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut corner = || DVec3::from_array([(); 3].map(|()| f64::from(rng.u8(..4)) + 0.01 * f64::from(rng.u8(..2))));
        let scene = Scene::default().with("Heap", (0..150).map(|_| Triangle([(); 3].map(|()| corner()))).collect());
        let placement = Placement::default();
        let report = one.install(|| scene.check(&placement, 1));
        assert_eq!(report.findings(), several.install(|| scene.check(&placement, 1)).findings());
        let ids = |report: &Report| report.findings().iter().map(|f| f.id.clone()).collect::<Vec<_>>();
        assert_eq!(ids(&report), ids(&scene.check(&placement, 2)), "seed {seed}");
        assert!(report.findings().iter().all(|finding| finding.position.is_finite() && finding.size.is_finite()));
    }
}

#[test]
fn a_stray_vertex_far_away_hides_nothing() {
    for far in ["1e6", "1e20", "3e38"] {
        let obj = format!("{CRACKED}v {far} 9 0\nv 0 9 {far}\nv 0 9 0\nf 9 10 11\nf 9 10 11\n");
        assert_eq!(rules_of(&check_text(&obj, &CheckOptions::default())), [Rule::Crack, Rule::Duplicate], "{far}");
    }
}
