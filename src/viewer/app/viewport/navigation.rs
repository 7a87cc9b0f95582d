//! Moving the camera.

use egui::Key;
use glam::{DVec2, DVec3};

use crate::geometry::Aabb;
use crate::viewer::app::App;
use crate::viewer::camera::{Camera, View};

const RADIANS_PER_POINT: f64 = 0.006;
const FLIGHT_SECONDS: f64 = 0.35;

/// The camera on its way somewhere, so that the user sees where that is.
pub struct Flight {
    from: Camera,
    to: Camera,
    elapsed: f64,
}

impl App {
    pub(super) fn move_camera(&mut self, camera: Camera) {
        self.flight = None;
        self.scene.set_camera(camera);
    }

    pub fn fly_to(&mut self, to: Camera) {
        self.flight = Some(Flight { from: self.view().camera, to, elapsed: 0.0 });
    }

    pub fn fly_on(&mut self, seconds: f64) {
        let Some(flight) = &mut self.flight else { return };
        flight.elapsed += seconds;
        let share = (flight.elapsed / FLIGHT_SECONDS).min(1.0);
        self.scene.set_camera(flight.from.toward(flight.to, share * share * (3.0 - 2.0 * share)));
        self.flight.take_if(|_| share == 1.0);
    }

    pub(super) fn orbit(&mut self, motion: DVec2) {
        if motion != DVec2::ZERO {
            self.move_camera(self.view().camera.orbited(motion * RADIANS_PER_POINT));
        }
    }

    pub(super) fn orbit_about(&mut self, view: &View, cursor: DVec2) {
        if let Some(hit) = self.scene.collision().pick(view.sight_line(cursor)) {
            self.fly_to(Camera { focal_point: hit.point, ..view.camera });
        }
    }

    pub(super) fn zoom(&mut self, view: &View, cursor: DVec2, factor: f64) {
        // Closer than this, f32 positions shake; further, the scene is a speck.
        let size = self.scene.extent().diagonal();
        let distance = view.camera.distance();
        let allowed = (distance * factor).clamp((size * 1e-5).min(distance), (size * 100.0).max(distance));
        self.move_camera(view.camera.zoomed(self.point_under(view, cursor), allowed / distance));
    }

    pub(super) fn look_and_fly(&mut self, context: &egui::Context, motion: DVec2) {
        let camera = self.view().camera;
        let ways = [
            (Key::W, Key::S, camera.forward()),
            (Key::D, Key::A, camera.right()),
            (Key::E, Key::Q, camera.up.vector()),
        ];
        let (way, seconds, fast) = context.input(|input| {
            let push = |(ahead, back, way): (Key, Key, DVec3)| {
                way * (f64::from(input.key_down(ahead)) - f64::from(input.key_down(back)))
            };
            (
                ways.into_iter().map(push).sum::<DVec3>(),
                input.stable_dt.min(crate::viewer::app::LONGEST_FRAME),
                input.modifiers.shift,
            )
        });
        if way != DVec3::ZERO || motion != DVec2::ZERO {
            let speed = camera.distance().min(self.scene.extent().diagonal() * 0.4) * if fast { 2.0 } else { 0.5 };
            self.move_camera(
                camera.turned_in_place(motion * RADIANS_PER_POINT / 2.0).shifted(way * speed * f64::from(seconds)),
            );
            context.request_repaint();
        }
    }

    pub fn look_along(&mut self, direction: DVec3) {
        self.move_camera(self.view().camera.looking_along(direction));
    }

    pub fn frame_everything(&mut self) {
        let view = self.view();
        self.fly_to(self.scene.framing().everything(view.camera, view.aspect()));
    }

    pub fn frame_bounds(&mut self, bounds: Aabb) {
        let view = self.view();
        self.fly_to(view.camera.framing_box(bounds.grown(self.scene.extent().diagonal() * 1e-4), view.aspect()));
    }

    pub fn frame_selection(&mut self) {
        let scene = &self.scene;
        let triangle = || scene.inspected_triangle().map(|index| scene.mesh().triangle(index).bounds());
        let selected = || self.selected.and_then(|selection| selection.outline(scene)).map(|outline| outline.bounds());
        let body = || Some(scene.collision().level().ok()?.body_at(scene.settings.view.triangle?)?.bounds);
        match triangle().or_else(body).or_else(selected).or_else(|| scene.probing().surroundings()) {
            Some(bounds) => self.frame_bounds(bounds),
            None => self.frame_everything(),
        }
    }
}
