//! The character, its hitboxes and shooting.

use super::*;
use crate::character::{BulletOutcome, FitOver};
use crate::geometry::OrientedBox;
use crate::viewer::app::unsaved::Leaving;

#[test]
fn a_shot_at_the_head_is_logged_and_its_box_can_be_adjusted() {
    let mut session = Session::tour("hitboxes");
    let head = dvec3(0.0, 1.68, 4.0);
    session.click("Shoot tool");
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
    session.click("Fit");
    session.click("rest");
    session.click("Worst frame of Walk");
    let worst = &session.scene().actor().coverage().unwrap()[1];
    assert_eq!((session.scene().actor().clip().unwrap().0, session.settings().character.time), (1, worst.surface_time));
    assert!(worst.score.surface < 1.0 && session.scene().shows(Layer::Bare));
    // The painted pose stands in the village and the scored one at the origin, so they round differently.
    assert!((1.0 - session.scene().actor().bare_skin().unwrap().share - worst.score.surface).abs() < 1e-12);
}

/// The demo character alone, at rest, with the head's box chosen from the list.
fn with_the_head_chosen() -> (Session, usize) {
    let mut settings = Settings { files: vec!["demo:character.glb".into()], ..Settings::default() };
    settings.character.fit = FitOver::Rest;
    (settings.camera.position, settings.camera.focal_point) = (Some(dvec3(1.0, 2.4, 1.6)), Some(dvec3(0.0, 1.6, 0.0)));
    let mut session = Session::open(settings, Use::Picture);
    session.click("Boxes by joint");
    session.click("head");
    let joint = session.app().chosen_hitbox().unwrap();
    (session, joint)
}

#[test]
fn handles_size_move_and_turn_a_box_and_the_score_follows() {
    let (mut session, head) = with_the_head_chosen();
    let shape = |session: &Session| session.scene().actor().hitbox(head).unwrap();
    let drag =
        |session: &mut Session, from, to| session.drag(session.place_of(from), session.place_of(to), Modifiers::NONE);
    let (start, phantom) = (shape(&session), session.scene().actor().score().unwrap().phantom);
    let [x, y, z] = start.half_axes;

    drag(&mut session, start.center + x, start.center + x * 3.0);
    let sized = shape(&session);
    assert!(sized.center.distance(start.center + x) < 1e-3 && sized.half_axes[0].distance(x * 2.0) < 1e-3, "{sized:?}");
    let score = session.scene().actor().score().unwrap();
    assert!(score.phantom > phantom + 0.03 && session.has(&score.percentages()[1]) && session.has("unsaved edits"));

    session.click("Move it");
    let points = session.app().view().point_size_at(sized.center);
    let on_arrow = sized.center + y.normalize() * 50.0 * points;
    drag(&mut session, on_arrow, on_arrow + y);
    let moved = shape(&session);
    assert!(moved.center.distance(sized.center + y) < 0.1 * y.length() && moved.half_axes == sized.half_axes);

    session.click("Turn it");
    let radius = 64.0 * session.app().view().point_size_at(moved.center);
    let on_ring = |angle: f64| moved.center + (x.normalize() * angle.cos() + y.normalize() * angle.sin()) * radius;
    drag(&mut session, on_ring(0.5), on_ring(1.0));
    let [turned_x, _, turned_z] = shape(&session).half_axes;
    assert!((turned_x.angle_between(x) - 0.5).abs() < 0.05 && turned_x.dot(y) > 0.0 && turned_z.distance(z) < 1e-9);

    for _ in 0..3 {
        session.click("Undo");
    }
    assert_eq!(shape(&session), start);
}

#[test]
fn a_box_is_named_on_hover_and_once_it_is_deleted_a_shot_goes_through_the_skin() {
    let (mut session, head) = with_the_head_chosen();
    let face = dvec3(0.0, 1.72, 0.0);
    assert_eq!(
        session.app().hitbox_under(&session.app().view(), session.app().view().project(face).unwrap()),
        Some(head)
    );
    assert!(session.scene().actor().score().unwrap().missed < 0.001);
    session.key(Modifiers::NONE, Key::Delete);
    assert!(session.scene().actor().hitbox(head).is_none() && session.scene().actor().score().unwrap().missed > 0.03);

    session.click("Shoot tool");
    session.click_at(face + DVec3::Y * 0.03, Modifiers::NONE);
    session.0.run_steps(90);
    assert!(session.has("Passed through the skin near head") && !session.scene().has_bullets_in_flight());
    let log = &session.scene().shooting.log;
    assert!(log.len() == 1 && log[0].place(session.scene()).unwrap().distance(face) < 0.15);
    session.click("Restore");
    assert!(session.scene().actor().hitbox(head).is_some());
}

#[test]
fn each_limb_has_one_colour_and_the_air_is_where_a_box_stands_off_the_body() {
    let (mut session, head) = with_the_head_chosen();
    let limbs = session.scene().actor().hitboxes().unwrap().limbs();
    // The trunk, the head, and two arms and two legs of three joints each.
    let sizes: Vec<usize> = limbs.chunk_by(|a, b| a == b).map(<[usize]>::len).collect();
    assert_eq!(sizes, [1, 2, 2, 3, 3, 3, 3]);

    let air =
        |session: &Session| session.scene().actor().air().unwrap().iter().find(|air| air.joint == head).unwrap().share;
    let fitted = air(&session);
    let shape = session.scene().actor().hitboxes().unwrap().box_of(head).unwrap().shape();
    session.0.state_mut().scene.set_hitbox(head, OrientedBox { center: shape.center + DVec3::Y, ..shape });
    assert!((0.15..0.55).contains(&fitted) && air(&session) == 1.0, "{fitted}");
}

#[test]
fn a_hidden_part_can_be_left_out_of_the_fit() {
    let (mut session, _) = with_the_head_chosen();
    let part = session.scene().mesh().parts()[0].name.clone();
    let triangles = |session: &Session| session.scene().actor().hitboxes().map(|it| it.skin().triangles.len()).ok();
    let all = triangles(&session).unwrap();
    session.0.state_mut().scene.settings.view.hidden_parts.insert(part);
    assert_eq!(triangles(&session), Some(all));
    session.click("Fit");
    session.click("Leave out hidden parts");
    assert_eq!(triangles(&session).unwrap_or(0), all - session.scene().mesh().parts()[0].triangles);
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
