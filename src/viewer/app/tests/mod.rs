//! The panel and the viewport, driven by label and by pointer, with no OpenGL.

mod bodies;
mod character;
mod findings;
mod recording;
mod steering;
mod tools;

use egui::{Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};

use super::{App, Output, theme};
use crate::query::Op;
use crate::viewer::demo;
use crate::viewer::scene::{Clock, Scene, Use, tours};
use crate::viewer::settings::{Layer, Settings};

struct Session(Harness<'static, App>);

impl Session {
    /// Tall enough for every section. Work is waited for, except under [`Use::Window`].
    fn open(mut settings: Settings, used_for: Use) -> Self {
        // The other fits take far longer, and only the tests of the character need them.
        if settings.character.clip.as_deref() == Some("Idle") {
            settings.character.fit = crate::character::FitOver::Rest;
        }
        let app = App::new(Scene::open(settings.into(), used_for, &Default::default()).unwrap());
        let builder =
            Harness::builder().with_size([1280.0, 1500.0]).with_step_dt(1.0 / 30.0).with_context_setup(theme::apply);
        let mut session = Self(builder.build_ui_state(|ui, app: &mut App| drop(app.frame(ui, Output::Window)), app));
        session.settle();
        session
    }

    fn tour(name: &str) -> Self {
        Self::open(tours::TOURS.iter().find(|tour| tour.name == name).unwrap().settings(), Use::Picture)
    }

    fn settle(&mut self) {
        self.0.run_steps(8);
        while !self.app().status.running.is_empty() || self.app().flight.is_some() {
            self.0.step();
        }
    }

    fn app(&self) -> &App {
        self.0.state()
    }

    fn scene(&self) -> &Scene {
        &self.app().scene
    }

    fn settings(&self) -> &Settings {
        &self.scene().settings
    }

    fn has(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).next().unwrap().click();
        self.settle();
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Into the last control with this label: a slider's is its number.
    fn enter(&mut self, label: &str, text: &str) {
        self.0.get_all_by_label(label).last().unwrap().focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.to_owned()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn place_of(&self, point: DVec3) -> Pos2 {
        let viewport = self.0.ctx.read_response(egui::Id::unique("viewport")).unwrap().rect;
        let place = self.app().view().project(point).unwrap();
        viewport.min + egui::vec2(place.x as f32, place.y as f32)
    }

    /// A click, when the two places are one.
    fn drag(&mut self, from: Pos2, to: Pos2, modifiers: Modifiers) {
        self.drag_with(PointerButton::Primary, from, to, modifiers);
    }

    fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2, modifiers: Modifiers) {
        let button = |pos, pressed| egui::Event::PointerButton { pos, button, pressed, modifiers };
        for event in
            [egui::Event::PointerMoved(from), button(from, true), egui::Event::PointerMoved(to), button(to, false)]
        {
            self.0.event_modifiers(event, modifiers);
        }
        self.settle();
    }

    fn click_at(&mut self, point: DVec3, modifiers: Modifiers) {
        self.drag(self.place_of(point), self.place_of(point), modifiers);
    }

    fn probe(&self) -> DVec3 {
        self.settings().probe.position.unwrap()
    }
}

#[test]
fn the_cell_size_changes_live_and_a_refused_one_keeps_the_old_grid() {
    let mut session = Session::open(demo::first_view(), Use::Window);
    session.enter("Cell size", "4");
    assert!(session.has("cells of 4 m"));
    session.enter("Cell size", "0.00001");
    assert!(session.has("smallest that works") && session.has("cells of 4 m"));
    session.enter("Cell size", "-1");
    assert!(session.has("must be above zero"));
    session.click("Automatic size");
    assert!(session.settings().grid.cell_size.is_none() && !session.has("smallest that works"));
}

#[test]
fn a_click_on_the_cost_plot_sets_the_cell_size() {
    let mut session = Session::tour("grid");
    session.click("What cell sizes cost");
    let plot = session.0.get_by_label("Cost by cell size").rect();
    let right = plot.right_center() - egui::vec2(20.0, 0.0);
    session.drag(right, right, Modifiers::NONE);
    assert!(session.settings().grid.cell_size.unwrap() > 10.0);
}

#[test]
fn layers_follow_their_switches_and_keys_and_undo() {
    let mut session = Session::tour("grid");
    assert!(!session.app().history.can_undo());
    session.click("All cells");
    assert!(!session.scene().shows(Layer::Cells));
    session.key(Modifiers::NONE, Key::G);
    assert!(session.scene().shows(Layer::Cells));
    session.key(Modifiers::COMMAND, Key::Z);
    assert!(!session.scene().shows(Layer::Cells));
    session.click("Redo");
    assert!(session.scene().shows(Layer::Cells));
}

#[test]
fn boxes_are_chosen_by_name_and_turning_them_saves_volume() {
    let mut session = Session::tour("boxes");
    session.enter("Boxed parts", "Wall3, Crate?");
    session.click("turned to fit");
    let boxes = session.scene().collision().boxes().unwrap();
    assert!(boxes.boxes().len() == 5 && boxes.volume().saved > 0.5 && session.has("5 boxes"));
}

#[test]
fn parts_are_searched_hidden_isolated_and_framed() {
    let mut session = Session::tour("boxes");
    session.click("Parts");
    session.enter("Find part", "wall");
    assert!(session.has("Show Wall4") && !session.has("Show Terrain"));
    session.click("Show Wall2");
    assert_eq!(session.settings().view.hidden_parts, ["Wall2".to_owned()].into());
    session.click("only");
    assert_eq!(session.settings().view.hidden_parts.len(), session.scene().mesh().parts().len() - 1);
    session.click("Wall1");
    assert!(session.app().view().camera.focal_point.with_y(0.0).distance(dvec3(0.5, 0.0, 11.5)) < 0.5);
}

#[test]
fn a_clicked_triangle_is_inspected() {
    let mut session = Session::tour("grid");
    session.click_at(dvec3(2.6, 0.0, 3.3), Modifiers::NONE);
    let (index, mesh) = (session.settings().view.triangle.unwrap(), session.scene().mesh());
    assert!(mesh.triangle(index).bounds().grown(0.01).contains(dvec3(2.6, 0.0, 3.3)));
    assert!(session.has(&format!("Triangle {index}")) && session.has("Terrain"));
    assert!(session.has(&format!("village.obj, line {}", mesh.source_line(index).unwrap())));
}

#[test]
fn the_probe_moves_by_typing_keys_an_axis_and_ctrl_click() {
    let mut session = Session::tour("grid");
    session.enter("Position x", "2");
    assert_eq!(session.probe(), dvec3(2.0, 0.8, 1.2));
    session.key(Modifiers::NONE, Key::PageUp);
    assert_eq!(session.probe(), dvec3(2.0, 0.85, 1.2));

    let on_axis = session.place_of(session.probe() + DVec3::Y * 0.33);
    session.drag(on_axis, on_axis + egui::vec2(30.0, -100.0), Modifiers::NONE);
    assert!(session.probe().with_y(0.0) == dvec3(2.0, 0.0, 1.2) && session.probe().y > 1.1, "{}", session.probe());
    session.click_at(dvec3(2.6, 0.0, 3.3), Modifiers::COMMAND);
    assert!(session.probe().distance(dvec3(2.6, 0.275, 3.3)) < 0.01);
}

#[test]
fn a_solid_probe_is_stopped_by_the_ground() {
    let mut session = Session::tour("grid");
    session.click("Stop at walls");
    let from = session.place_of(session.probe());
    session.drag(from, from + egui::vec2(0.0, 400.0), Modifiers::NONE);
    assert!((session.probe().y - 0.25).abs() < 0.001, "{}", session.probe());
}

#[test]
fn the_query_is_copied_as_a_command() {
    let mut session = Session::tour("grid");
    for label in ["Give it a move", "Tests made", "Query", "sweep", "tree"] {
        session.click(label);
    }
    assert_eq!(session.scene().probing().request().unwrap().op, Op::Sweep);
    session.click("Copy query as command");
    assert!(session.has("colliscope query demo:village.obj --cell-size 2 --boxes Wall sweep --from 1.3,0.8,1.2 --to"));
    assert!(session.has("--radius 0.25 --explain --index tree"));
}

#[test]
fn a_dropped_probe_steps_plays_to_rest_and_resets() {
    let mut session = Session::tour("grid");
    for label in ["Throw tool", "Let it fall", "Rewind", "Step", "Step"] {
        session.click(label);
    }
    assert_eq!(session.scene().timeline(Clock::Throw).unwrap().step(), 2);
    session.click("Play");
    session.0.run_steps(90);
    assert!(
        session.app().playback.is_idle() && (session.scene().probing().probe().unwrap().center.y - 0.25).abs() < 0.01
    );
}

#[test]
fn the_ruler_measures_between_two_clicks() {
    let mut session = Session::tour("steering");
    session.key(Modifiers::NONE, Key::R);
    session.click_at(dvec3(-1.0, 0.0, 5.0), Modifiers::NONE);
    session.click_at(dvec3(2.0, 0.0, 5.0), Modifiers::NONE);
    let ruler = &session.settings().view.ruler;
    assert!((ruler[0].distance(ruler[1]) - 3.0).abs() < 0.02);
}

#[test]
fn a_failed_load_keeps_the_scene_and_each_tour_opens() {
    let mut session = Session::open(demo::first_view(), Use::Window);
    session.0.state_mut().open_paths(vec!["no-such-level.obj".into()]);
    session.settle();
    assert!(session.has("no-such-level.obj") && session.settings().files == demo::first_view().files);
    for tour in &tours::TOURS {
        session.click(tour.name);
        assert_eq!((&session.settings().files, &session.app().status.problems), (&tour.settings().files, &Vec::new()));
    }
    session.key(Modifiers::NONE, Key::H);
    assert!(session.has("Zoom toward the cursor"));
}

#[test]
fn the_visible_mesh_in_use_is_the_one_that_the_settings_name() {
    let mut session = Session::tour("boxes");
    let in_use =
        |session: &Session| (session.scene().files().visual.is_some(), session.settings().check.visual.is_some());
    session.0.state_mut().scene.settings.check.visual = Some(demo::FAULTS.into());
    session.settle();
    assert_eq!(in_use(&session), (true, true));
    session.click("Undo");
    assert_eq!(in_use(&session), (false, false));
    session.0.state_mut().scene.settings.check.visual = Some("no-such-mesh.obj".into());
    session.settle();
    assert!(in_use(&session) == (false, false) && session.has("no-such-mesh.obj"));
}
