//! The tools, their verdicts, and what floats over the view.

use egui::epaint::text::FontId;

use super::*;
use crate::boxes::BoxKind;
use crate::viewer::overlay::{self, Selection};

impl Session {
    /// Of an OBJ that is kept in `folder`.
    fn of_obj(folder: &tempfile::TempDir, text: &str, change: impl FnOnce(&mut Settings)) -> Self {
        std::fs::write(folder.path().join("level.obj"), text).unwrap();
        let mut settings = Settings::for_files(vec![folder.path().join("level.obj")]);
        change(&mut settings);
        Self::open(settings, Use::Picture)
    }

    fn edit(&mut self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.0.state_mut().scene.settings);
        self.settle();
    }

    fn right_click_at(&mut self, point: DVec3) {
        self.drag_with(PointerButton::Secondary, self.place_of(point), self.place_of(point), Modifiers::NONE);
    }

    #[track_caller]
    fn says(&self, words: &str) {
        assert!(
            self.has(words),
            "{words:?} is not said; the probe's verdict is {:?}",
            self.scene().probing().verdict()
        );
    }
}

/// A closed box, as OBJ.
fn cuboid(name: &str, min: DVec3, max: DVec3) -> String {
    let corner = |n: usize| DVec3::select(glam::BVec3::new(n & 1 != 0, n & 2 != 0, n & 4 != 0), max, min);
    let vertices: String = (0..8).map(corner).map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
    format!(
        "o {name}\n{vertices}f -6 -5 -7 -8\nf -3 -1 -2 -4\nf -7 -3 -4 -8\nf -2 -1 -5 -6\nf -4 -2 -6 -8\nf -5 -1 -3 -7\n"
    )
}

/// A floor 2 mm under a cell's boundary, a fence 12 cm thick from x = 3, and a block.
fn yard() -> String {
    let floor =
        "o Floor\nusemtl Cobbles\nv -9 -0.002 -9\nv -9 -0.002 9\nv 9 -0.002 9\nv 9 -0.002 -9\nf 1 2 3 4\nusemtl Wood\n";
    [
        floor,
        &cuboid("Fence", dvec3(3.0, 0.0, -4.0), dvec3(3.12, 2.0, 4.0)),
        &cuboid("Block", dvec3(-8.0, 0.0, -8.0), dvec3(-5.0, 3.0, -5.0)),
    ]
    .concat()
}

fn in_yard(folder: &tempfile::TempDir) -> Session {
    Session::of_obj(folder, &yard(), |settings| {
        (settings.probe.position, settings.probe.radius) = (Some(dvec3(-1.0, 0.218, 1.0)), Some(0.2));
        (settings.camera.position, settings.camera.focal_point) = (Some(dvec3(-12.0, 12.0, 14.0)), Some(DVec3::ZERO));
        settings.grid.cell_size = Some(2.0);
    })
}

#[test]
fn the_probe_answers_in_an_empty_cell_under_the_floor_and_in_a_solid() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = in_yard(&folder);
    let near = session.scene().probing().nearby().unwrap();
    assert!(near.own.triangles.is_empty() && near.others.len() == 1 && near.triangles.iter().all(|it| it.facing));
    session.says("The probe is 2 cm above Floor. Its own cell is empty; it reaches 2 triangles in 1 other cell");
    for (position, words) in [
        (dvec3(-1.0, 1.198, 1.0), "The probe is 1 m above Floor. Its cell is empty"),
        (dvec3(-1.0, 0.148, 1.0), "The probe touches Floor, 5 cm deep"),
        (dvec3(-1.0, -0.502, 1.0), "The probe is 0.5 m under the floor of Floor"),
        (dvec3(-6.5, 1.5, -6.5), "The probe is inside Block"),
    ] {
        session.edit(|settings| settings.probe.position = Some(position));
        session.says(words);
    }
}

#[test]
fn a_move_starts_and_stays_on_the_ground_and_gets_one_verdict() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = in_yard(&folder);
    let end = |session: &Session| session.settings().probe.to.unwrap();
    session.click("Give it a move");
    assert!((end(&session).y - 0.218).abs() < 1e-4, "{}", end(&session));
    session.says("is clear");
    let beyond = dvec3(7.0, 0.218, 1.0);
    session.drag(session.place_of(end(&session)), session.place_of(beyond), Modifiers::NONE);
    assert!(end(&session).distance(beyond) < 0.01, "{}", end(&session));
    session.says("Blocked by Fence after 3.8 m");

    // Its own arrows lift it off the ground.
    let on_arrow = session.place_of(end(&session)) - egui::vec2(0.0, 35.0);
    session.drag(on_arrow, on_arrow - egui::vec2(0.0, 100.0), Modifiers::NONE);
    assert!(end(&session).y > 1.0 && end(&session).with_y(0.218).distance(beyond) < 0.01, "{}", end(&session));
    session.right_click_at(end(&session));
    session.click("Remove the move");
    assert!(session.settings().probe.to.is_none() && session.app().menu.is_none());
}

#[test]
fn a_box_that_blocks_a_clear_move_is_named_and_then_turned_alone() {
    let mut session = Session::tour("boxes");
    session.edit(|settings| {
        (settings.probe.position, settings.probe.to) = (Some(dvec3(8.8, 0.9, 18.0)), Some(dvec3(8.8, 0.9, 15.6)));
    });
    session.says("Blocked by the box of Wall3 after 1.");
    session.says("; the mesh itself is clear");
    let legend =
        overlay::compose(session.scene(), &Default::default(), &session.app().view(), None, None, false).legend;
    assert!(legend.iter().any(|entry| entry.text == "where the probe stops"));
    assert!(!legend.iter().any(|entry| entry.text.contains("hits nothing")));

    let boxes = |session: &Session| session.scene().collision().boxes().unwrap().boxes().to_vec();
    let before = boxes(&session);
    session.click_at(before[2].bounds.center(), Modifiers::NONE);
    assert_eq!(session.app().selected, Some(Selection::Box { part: before[2].part, nth: 0 }));
    session.says("loose: up to 3.46 m");
    session.0.get_all_by_label("turned to fit").last().unwrap().click();
    session.settle();
    session.says("snug");
    session.says("The move of 2.4 m is clear");
    let after = boxes(&session);
    assert!(after[2].turned.is_some() && [0, 1, 3].iter().all(|&other| after[other] == before[other]));
    assert_eq!(session.settings().boxes.kind, BoxKind::Aabb);
    session.click("Fit like the rest");
    assert_eq!(boxes(&session), before);
}

#[test]
fn a_move_through_a_hitbox_is_not_called_clear() {
    let mut session = Session::open(demo::first_view(), Use::Picture);
    for (height, words) in [(1.65, "Hits the hitbox of head after 1."), (2.5, "The move of 4 m is clear")] {
        session.edit(|settings| {
            (settings.probe.position, settings.probe.to) =
                (Some(dvec3(3.5, height, 2.5)), Some(dvec3(3.5, height, -1.5)));
        });
        session.says(words);
    }
}

#[test]
fn a_throw_is_aimed_by_a_click_or_its_arrow_and_its_miss_is_told_and_marked() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = in_yard(&folder);
    session.key(Modifiers::NONE, Key::K);
    session.click_at(dvec3(3.0, 1.0, 1.0), Modifiers::NONE);
    // It stays aimed at that point.
    session.enter("Speed", "90");
    assert!(session.scene().probing().throw().unwrap().bounces()[0].point.distance(dvec3(3.0, 1.0, 1.0)) < 0.1);
    session.says("Bounced off Fence at tick 3");
    session.click("both sides");
    session.says("Went through Fence at tick 3: a step of 1.5 m, and the wall is 0.12 m thick");

    // A click near the mark goes to its very tick.
    let (track, line) = (session.0.get_by_label("Timeline").rect(), session.scene().timeline(Clock::Throw).unwrap());
    let mark = egui::pos2(
        track.left() + 6.0 + (track.width() - 8.0) * (3.0 * line.tick / line.duration) as f32,
        track.center().y,
    );
    session.drag(mark, mark, Modifiers::NONE);
    assert_eq!(session.scene().timeline(Clock::Throw).unwrap().step(), 3);

    let way = session.settings().throw.velocity.unwrap().normalize();
    let tip = session.probe() + way * (0.2 + 84.0 * session.app().view().point_size_at(session.probe()));
    session.drag(session.place_of(tip), session.place_of(dvec3(-6.5, 1.5, -5.0)), Modifiers::NONE);
    session.says("Block at tick");
}

#[test]
fn the_verdict_is_that_of_the_last_action() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = in_yard(&folder);
    session.right_click_at(dvec3(0.0, 0.0, 6.0));
    session.click("Measure from here");
    session.click_at(dvec3(-4.0, 0.0, 6.0), Modifiers::NONE);
    assert!(session.has("The points are 4 m apart") && !session.has("The probe is"));
    session.click("Probe tool");
    session.click_at(dvec3(1.0, 0.0, -3.0), Modifiers::NONE);
    assert!(session.has("The probe is 2 cm above") && session.probe().distance(dvec3(1.0, 0.218, -3.0)) < 0.02);
    session.click("Steer tool");
    session.click_at(dvec3(-3.0, 0.0, 3.0), Modifiers::SHIFT);
    session.click_at(dvec3(-3.0, 0.0, -1.0), Modifiers::NONE);
    assert!(session.has("The walker arrives after 4") && !session.has("The probe is"));
}

#[test]
fn a_house_in_centimetres_with_z_up_is_put_right_by_one_click() {
    let walls = [[0.0, 0.0, 900.0, 20.0], [0.0, 880.0, 900.0, 900.0]]
        .map(|[left, near, right, far]| cuboid("Wall", dvec3(left, near, 0.0), dvec3(right, far, 280.0)));
    let house = walls.concat() + &cuboid("Site", dvec3(-300.0, -300.0, -20.0), dvec3(1200.0, 1200.0, 0.0));
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::of_obj(&folder, &house, |_| {});
    session.says("This file seems to be Z up and in cm.");
    session.click("Take it that way");
    assert_eq!((session.settings().up, session.settings().units), (crate::Up::Z, "cm".parse().unwrap()));
    assert!(!session.has("This file seems") && session.app().view().camera.forward().z < -0.3);
    session.says("above Site");
}

#[test]
fn a_search_finds_materials_and_says_when_it_finds_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = in_yard(&folder);
    session.click("Parts");
    session.enter("Find part", "cobb");
    assert!(session.has("Floor, made of Cobbles") && !session.has("Fence"));
    session.enter("Find part", "marble");
    session.says("No part or material matches \"marble\"");
}

#[test]
fn the_legend_turns_pages_and_folds_and_the_gizmo_turns_the_camera() {
    let mut session = Session::tour("grid");
    session.edit(|settings| settings.set_layers(&[Layer::Boxes, Layer::Tree, Layer::Hitboxes], true));
    session.click("2 more");
    session.click("6 more");
    session.click("Fold");
    assert!(session.settings().view.legend_folded && !session.has("2 more"));
    session.click("Look along Y");
    assert!(session.app().view().camera.forward().y < -0.999);
}

#[test]
fn each_view_of_the_demo_has_its_caption_and_its_controls() {
    let mut session = Session::open(demo::first_view(), Use::Picture);
    let controls = ["Boxed parts", "Cell size", "Tick rate", "Bullet speed", "Strength", "Next"];
    for (tour, control) in tours::TOURS.iter().zip(controls) {
        session.click(tour.name);
        session.says(tour.shows);
        session.says(control);
    }
}

#[test]
fn letters_that_the_built_in_font_lacks_come_from_the_system() {
    let can_write = |context: egui::Context| {
        let mut can = false;
        let ask =
            |ui: &mut egui::Ui| can = ui.fonts_mut(|fonts| fonts.has_glyphs(&FontId::proportional(12.0), "壁 קיר"));
        context.run_ui(Default::default(), ask).textures_delta.clear();
        can
    };
    assert!(!can_write(egui::Context::default()));
    assert!(can_write(theme::context()), "scripts/test installs a font that has these");
}
