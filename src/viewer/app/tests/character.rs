//! The character, its hitboxes and shooting.

use super::*;
use crate::character::BulletOutcome;

#[test]
fn a_shot_at_the_head_is_logged_and_its_box_can_be_adjusted() {
    let mut session = Session::tour("hitboxes");
    let head = dvec3(0.0, 1.68, 4.0);
    session.click("Shoot");
    session.click_at(head, Modifiers::NONE);
    session.0.run_steps(10);
    let BulletOutcome::Hit { joint } = session.scene().shooting.log[0].outcome else { panic!("it missed") };
    assert!(session.scene().shooting.glow.contains_key(&joint) && session.has("Hit head"));

    session.key(Modifiers::NONE, Key::Escape);
    session.click_at(head, Modifiers::NONE);
    session.enter("Size x", "0.5");
    assert!((session.scene().actor().hitbox(joint).unwrap().half_axes[0].length() - 0.25).abs() < 1e-6);
    session.click("Revert");
    assert!(session.settings().character.adjusted.is_empty());
}

#[test]
fn a_clips_worst_frame_is_one_click_away() {
    let mut session = Session::tour("hitboxes");
    session.click("Fit and coverage");
    session.click("rest");
    session.0.get_by_label_contains("% Walk").click();
    session.settle();
    let worst = &session.scene().actor().coverage().unwrap()[1];
    assert_eq!((session.scene().actor().clip().unwrap().0, session.settings().character.time), (1, worst.worst_time));
    assert!(worst.outside > 0 && session.scene().shows(Layer::Uncovered));
}
