//! Steering and playing.

use super::*;

#[test]
fn a_zone_is_placed_dragged_and_deleted_and_the_goal_is_dragged() {
    let mut session = Session::tour("steering");
    let plain = session.scene().steering().walk().unwrap().length;
    session.click("Add a no-go zone");
    session.click_at(dvec3(-1.0, 0.0, 5.0), Modifiers::NONE);
    let on_route = dvec3(-3.5, 0.0, 0.0);
    session.drag(session.place_of(dvec3(-1.0, 0.0, 5.0)), session.place_of(on_route), Modifiers::NONE);
    assert!(session.settings().steering.no_go[0].center.distance(on_route) < 0.05);
    assert!(session.scene().steering().walk().unwrap().length > plain + 0.1);
    session.key(Modifiers::NONE, Key::Delete);
    assert!(session.settings().steering.no_go.is_empty());

    session.enter("Goal x", "-3");
    session.drag(session.place_of(dvec3(-3.0, 0.0, 0.0)), session.place_of(dvec3(2.0, 0.0, 4.0)), Modifiers::NONE);
    assert!(session.scene().steering().walk().unwrap().path.last().unwrap().distance(dvec3(2.0, 0.0, 4.0)) < 0.1);
}

#[test]
fn a_goal_is_added_typed_and_removed() {
    let mut session = Session::tour("findings");
    session.click("Add a goal");
    session.enter("Goal 1 x", "500");
    assert!(session.has("0 of 1 goal"));
    session.click("Remove goal 1");
    assert!(session.settings().check.goals.is_empty());
}

#[test]
fn the_user_starts_at_a_leak_walks_out_of_it_and_is_put_back() {
    let mut session = Session::tour("findings");
    let findings = session.scene().checks().findings().unwrap();
    let leak = findings.findings().iter().find(|finding| finding.rule == crate::check::Rule::Leak).unwrap();
    session.0.state_mut().scene.settings.check.finding = Some(leak.id.clone());
    session.settle();
    session.click("Play from the finding");
    let feet = |session: &Session| session.scene().playtest().unwrap().controller.feet();
    let start = feet(&session);
    assert!(start.distance(leak.position) < 4.0 && session.app().view().camera.focal_point.distance(start) < 1.8);

    session.key(Modifiers::NONE, Key::Space);
    assert!(feet(&session).y > start.y + 0.5);
    session.key(Modifiers::NONE, Key::V);
    assert!(session.app().view().camera.position.distance(feet(&session)) < 1.8);
    session.0.run_steps(30);

    session.0.key_down(Key::W);
    session.0.run_steps(90);
    let test = session.scene().playtest().unwrap();
    assert!(test.ending.as_ref().is_some_and(|ending| ending.starts_with("Fell out")) && test.trail.len() > 20);
}
