//! The character, its hitboxes and shooting.

use super::*;
use crate::character::BulletOutcome;
use crate::viewer::app::unsaved::Leaving;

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

#[test]
fn edits_to_hitboxes_are_marked_and_never_lost_unasked() {
    let mut session = Session::tour("hitboxes");
    session.click_at(dvec3(0.0, 1.68, 4.0), Modifiers::NONE);
    assert!(!session.app().has_unsaved_edits());
    session.enter("Size x", "0.5");
    let leavings: [fn(&mut App); 3] =
        [|app| app.open_paths(Vec::new()), |app| app.start_tour(&tours::TOURS[0]), |app| app.leave(Leaving::Close)];
    for leave in leavings {
        leave(session.0.state_mut());
        session.settle();
        session.click("Cancel");
        assert!(session.app().has_unsaved_edits() && !session.app().is_closed && !session.has("Discard the edits"));
    }

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.toml"), "").unwrap();
    session.0.state_mut().scene.saved_as = Some(folder.path().join("scene.toml"));
    session.0.state_mut().leave(Leaving::Close);
    session.settle();
    session.click("Save the scene");
    assert!(session.app().is_closed);
    assert!(std::fs::read_to_string(folder.path().join("scene.toml")).unwrap().contains("joint = \"head\""));

    session.enter("Size x", "0.6");
    session.0.state_mut().start_tour(&tours::TOURS[0]);
    session.settle();
    session.click("Discard the edits");
    assert!(session.settings().character.adjusted.is_empty());
}
