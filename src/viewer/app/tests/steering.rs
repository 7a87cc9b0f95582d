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
