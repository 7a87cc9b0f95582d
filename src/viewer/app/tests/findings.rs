//! The work list.

use super::*;
use crate::check::Rule;

fn chosen(session: &Session) -> Option<String> {
    session.settings().check.finding.clone()
}

#[test]
fn causes_are_filtered_and_a_thin_wall_offers_to_show_its_own_miss() {
    let mut session = Session::tour("findings");
    assert!(session.has("Check: 5 errors, 8 warnings, 1 note") && session.has("flipped, "));
    session.click("5 errors");
    assert!(!session.has("flipped, "));
    session.0.state_mut().scene.settings.probe.position = Some(DVec3::ONE);
    session.0.get_by_label_contains("tunnel, ").click();
    session.settle();
    let finding = session.scene().chosen().finding().unwrap();
    assert!(session.app().view().camera.focal_point.distance(finding.position) < 1e-3);
    assert_eq!(session.probe(), DVec3::ONE);
    session.click("Throw the probe at it");
    assert!(!session.scene().probing().throw().unwrap().misses().is_empty());
}

#[test]
fn markers_keys_and_buttons_go_through_the_causes() {
    let mut session = Session::tour("findings");
    let causes = session.scene().checks().findings().unwrap().causes().to_vec();
    session.click_at(causes[4].position, Modifiers::NONE);
    assert_eq!(chosen(&session).as_ref(), Some(&causes[4].id));
    session.key(Modifiers::NONE, Key::CloseBracket);
    assert_eq!(chosen(&session).as_ref(), Some(&causes[5].id));
    session.key(Modifiers::NONE, Key::Escape);
    assert!(chosen(&session).is_none() && session.scene().shows(Layer::Findings));
    session.click("Previous");
    assert_eq!(chosen(&session).as_ref(), Some(&causes[13].id));
}

#[test]
fn a_cause_is_accepted_with_a_reason_and_taken_back_and_accepting_all_again_refreshes_the_list() {
    let (folder, mut settings) = (tempfile::tempdir().unwrap(), Session::tour("findings").settings().clone());
    let path = folder.path().join("accepted.json");
    crate::check::Baseline::default().save(&path).unwrap();
    settings.check.baseline = Some(path.clone());
    let mut session = Session::open(settings, Use::Picture);
    let left = |session: &Session| session.scene().checks().findings().unwrap().causes().len();

    session.click("Next");
    session.enter("Reason", "the way out");
    session.click("Accept");
    assert!(left(&session) == 13 && session.has("leak: the way out"));
    assert!(std::fs::read_to_string(&path).unwrap().contains("the way out"));
    assert!(chosen(&session).unwrap().starts_with("walk-through"));
    for _ in 0..2 {
        session.click("Take back");
        assert!(left(&session) > 0);
        session.click("Accept all…");
        assert_eq!(left(&session), 0);
    }
}

#[test]
fn what_hides_a_finding_is_cut_away() {
    let mut session = Session::tour("findings");
    let findings = session.scene().checks().findings().unwrap();
    for finding in findings.findings() {
        let view = session.app().view();
        let scene = &mut session.0.state_mut().scene;
        let mut camera = scene.go_to_finding(finding, &view);
        assert_eq!(scene.chosen().cutaway(camera), None, "{} is in the open", finding.id);
        if finding.rule == Rule::Lip {
            camera.position = dvec3(2.0, 0.6, 9.0);
            let cut = scene.chosen().cutaway(camera).unwrap();
            let is_cut = |point: DVec3| (point - cut.point).dot(cut.normal) > 0.0;
            assert!(is_cut(dvec3(2.0, 0.3, 5.8)) && !is_cut(finding.position));
        }
    }
}

#[test]
fn the_map_of_a_report_takes_off_a_roof_but_leaves_an_open_yard_whole() {
    let cut_of = |session: &Session| session.scene().chosen().map_cut(&session.scene().checks().findings().unwrap());
    let open = Session::tour("findings");
    assert_eq!(cut_of(&open), None);

    let (folder, mut settings) = (tempfile::tempdir().unwrap(), open.settings().clone());
    let roof = folder.path().join("roof.obj");
    std::fs::write(&roof, "v -20 12 -20\nv -20 12 20\nv 20 12 20\nv 20 12 -20\nf 1 2 3 4\n").unwrap();
    settings.files.push(roof);
    let cut = cut_of(&Session::open(settings, Use::Picture)).unwrap();
    assert!((3.6..12.0).contains(&cut.at) && !cut.flipped, "{cut:?}");
}
