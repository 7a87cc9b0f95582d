//! The camera, and the view that it gives through a viewport.

use glam::dcamera::rh::{proj::directx, view};
use glam::{DMat4, DQuat, DVec2, DVec3, DVec4};

use crate::Up;
use crate::arrays::Mapped;
use crate::geometry::{Aabb, OrientedBox};

const FIELD_OF_VIEW: f64 = 40_f64.to_radians();
/// Short of straight up or down, where "up" on screen would be undefined.
const STEEPEST: f64 = 89.99_f64.to_radians();

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: DVec3,
    pub focal_point: DVec3,
    pub orthographic: bool,
    pub up: Up,
}

/// Half the view's height at a distance of one.
fn spread() -> f64 {
    (FIELD_OF_VIEW / 2.0).tan()
}

impl Camera {
    /// From above at an angle.
    pub fn default_direction(up: Up) -> DVec3 {
        up.compose(DVec2::new(-0.5, 0.8), -0.66).normalize()
    }

    pub fn distance(&self) -> f64 {
        self.position.distance(self.focal_point)
    }

    pub fn forward(&self) -> DVec3 {
        (self.focal_point - self.position).normalize_or(Self::default_direction(self.up))
    }

    pub fn right(&self) -> DVec3 {
        self.forward().cross(self.up.vector()).normalize_or(DVec3::X)
    }

    pub fn screen_up(&self) -> DVec3 {
        self.right().cross(self.forward())
    }

    pub fn looking_along(self, direction: DVec3) -> Self {
        Self { position: self.focal_point - direction.normalize_or(self.forward()) * self.distance(), ..self }
    }

    /// Looking the same way, from just far enough to see all of `points`, and with their outline in the middle.
    pub fn framing(self, points: impl Iterator<Item = DVec3>, aspect: f64) -> Self {
        const MARGIN: f64 = 1.12;
        let (axes, forward) = ([self.right(), self.screen_up()], self.forward());
        let points: Vec<DVec3> = points.collect();
        let bounds = Aabb::around(points.iter().copied());
        let (mut focal_point, mut distance) = (bounds.center(), bounds.diagonal() * 0.3);
        for (axis, widening) in axes.into_iter().zip([aspect, 1.0]) {
            // Two opposite sides of the view, pushed in until each touches a point, meet at the eye.
            let slope = spread() * widening / MARGIN;
            let lean = if self.orthographic { 0.0 } else { slope };
            let [high, low] = [axis, -axis].mapped(|out| {
                points.iter().map(|&point| (point - bounds.center()).dot(out - forward * lean)).fold(f64::MIN, f64::max)
            });
            focal_point += axis * (high - low) / 2.0;
            distance = distance.max((high + low) / 2.0 / slope);
        }
        let nearest = points.iter().map(|&point| (bounds.center() - point).dot(forward)).fold(0.0, f64::max);
        let distance = Some(distance.max(nearest * 1.1)).filter(|&distance| distance > 0.0).unwrap_or(1.0);
        Self { position: focal_point - forward * distance, focal_point, ..self }
    }

    pub fn framing_box(self, bounds: Aabb, aspect: f64) -> Self {
        self.framing(OrientedBox::from(bounds).corners().into_iter(), aspect)
    }

    /// The direction after turning by `angles`: to the right, and downward.
    fn turned(&self, angles: DVec2) -> DVec3 {
        let pitch = self.up.height(self.forward()).clamp(-1.0, 1.0).asin();
        let tilt = (pitch - angles.y).clamp(-STEEPEST, STEEPEST) - pitch;
        DQuat::from_axis_angle(self.up.vector(), -angles.x)
            * DQuat::from_axis_angle(self.right(), tilt)
            * self.forward()
    }

    pub fn orbited(self, angles: DVec2) -> Self {
        self.looking_along(self.turned(angles))
    }

    pub fn turned_in_place(self, angles: DVec2) -> Self {
        Self { focal_point: self.position + self.turned(angles) * self.distance(), ..self }
    }

    pub fn shifted(self, offset: DVec3) -> Self {
        Self { position: self.position + offset, focal_point: self.focal_point + offset, ..self }
    }

    /// Scaled about `anchor`, which therefore stays where it is on screen.
    pub fn zoomed(self, anchor: DVec3, factor: f64) -> Self {
        let [position, focal_point] = [self.position, self.focal_point].mapped(|point| anchor.lerp(point, factor));
        Self { position, focal_point, ..self }
    }

    pub fn toward(self, goal: Self, share: f64) -> Self {
        let focal_point = self.focal_point.lerp(goal.focal_point, share);
        Self { position: self.position.lerp(goal.position, share), focal_point, ..goal }
    }
}

/// A camera with a viewport. Screen places are in points, from the viewport's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub camera: Camera,
    pub size: DVec2,
    /// What the near and far planes must keep.
    pub scene: Aabb,
}

impl View {
    pub fn aspect(&self) -> f64 {
        self.size.x / self.size.y
    }

    pub fn ortho_extent(&self) -> Option<f64> {
        self.camera.orthographic.then(|| self.camera.distance() * spread())
    }

    /// How far ahead of the eye the scene starts and ends.
    fn depth_range(&self) -> (f64, f64) {
        let Camera { position, orthographic, .. } = self.camera;
        let reach = position.distance(self.scene.center()) + self.scene.diagonal() * 2.0 + self.camera.distance();
        let gap = position.distance(position.clamp(self.scene.min, self.scene.max));
        let near = (gap * 0.1).clamp(self.camera.distance() * 0.004, self.camera.distance() * 0.1);
        (if orthographic { -reach } else { near }, reach)
    }

    /// The length from the near plane to the far one.
    pub fn depth_span(&self) -> f64 {
        let (near, far) = self.depth_range();
        far - near
    }

    /// Takes points relative to the eye. Depth falls from 1 at the near plane toward 0, where floats are finest.
    pub fn clip_from_eye(&self) -> DMat4 {
        let (near, far) = self.depth_range();
        let projection = match self.ortho_extent() {
            Some(y) => directx::orthographic(-y * self.aspect(), y * self.aspect(), -y, y, far, near),
            None => directx::perspective_infinite_reverse(FIELD_OF_VIEW, self.aspect(), near),
        };
        projection * view::look_to_mat4(DVec3::ZERO, self.camera.forward(), self.camera.screen_up())
    }

    /// Where a point is on screen, unless it is behind the eye.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let offset = point - self.camera.position;
        let across = DVec2::new(offset.dot(self.camera.right()), -offset.dot(self.camera.screen_up()));
        let scale = self.point_size_at(point);
        (scale > 0.0).then(|| self.size / 2.0 + across / scale)
    }

    /// The length that one screen point covers at a place in the scene; negative behind the eye.
    pub fn point_size_at(&self, point: DVec3) -> f64 {
        self.point_size_at_depth((point - self.camera.position).dot(self.camera.forward()))
    }

    pub fn point_size_at_depth(&self, depth: f64) -> f64 {
        self.ortho_extent().unwrap_or(depth * spread()) * 2.0 / self.size.y
    }

    /// The point under a screen place, at the depth of `like`.
    pub fn unproject(&self, place: DVec2, like: DVec3) -> DVec3 {
        self.at_depth(place, (like - self.camera.position).dot(self.camera.forward()))
    }

    fn at_depth(&self, place: DVec2, depth: f64) -> DVec3 {
        let across = (place - self.size / 2.0) * self.point_size_at_depth(depth);
        let camera = &self.camera;
        camera.position + camera.forward() * depth + camera.right() * across.x - camera.screen_up() * across.y
    }

    /// The ends of the line of sight through a screen place.
    pub fn sight_line(&self, place: DVec2) -> [DVec3; 2] {
        <[f64; 2]>::from(self.depth_range()).mapped(|depth| self.at_depth(place, depth))
    }

    /// For a box in view, the length that one screen point covers at its nearest corner.
    pub fn detail_meter(&self) -> impl Fn(&Aabb) -> Option<f64> + '_ {
        let rows = self.clip_from_eye().transpose();
        let sides: [DVec4; 4] = [rows.x_axis, -rows.x_axis, rows.y_axis, -rows.y_axis].mapped(|row| rows.w_axis + row);
        move |bounds| {
            let (center, half) = (bounds.center() - self.camera.position, bounds.size() / 2.0);
            let in_view =
                sides.iter().all(|side| side.truncate().dot(center) + side.truncate().abs().dot(half) + side.w >= 0.0);
            let nearest = center.dot(self.camera.forward()) - half.dot(self.camera.forward().abs());
            in_view.then(|| self.point_size_at_depth(nearest.max(0.0)))
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{dvec2, dvec3};

    use super::*;

    fn views() -> impl Iterator<Item = View> {
        let scene = Aabb { min: dvec3(5e6, -3.0, 10.0), max: dvec3(5e6 + 80.0, 9.0, 25.0) };
        [(Up::Y, false), (Up::Z, false), (Up::Y, true)].into_iter().map(move |(up, orthographic)| {
            let camera =
                Camera { position: -Camera::default_direction(up), focal_point: DVec3::ZERO, orthographic, up };
            View { camera: camera.framing_box(scene, 1.5), size: dvec2(900.0, 600.0), scene }
        })
    }

    #[test]
    fn framing_puts_every_corner_on_screen_where_the_matrix_does() {
        for view in views() {
            for corner in OrientedBox::from(view.scene).corners() {
                let clip = view.clip_from_eye().project_point3(corner - view.camera.position);
                assert!(clip.abs().max_element() < 1.0, "{clip}");
                let place = view.project(corner).unwrap();
                assert!(place.distance((dvec2(clip.x, -clip.y) + 1.0) * view.size / 2.0) < 1e-4);
                assert!(view.unproject(place, corner).distance(corner) < 1e-6);
            }
        }
    }

    #[test]
    fn zooming_keeps_the_anchor_under_the_cursor() {
        for view in views() {
            let zoomed = View { camera: view.camera.zoomed(view.scene.min, 0.3), ..view };
            assert!(zoomed.project(view.scene.min).unwrap().distance(view.project(view.scene.min).unwrap()) < 1e-4);
        }
    }

    #[test]
    fn orbiting_stops_short_of_the_pole() {
        for view in views() {
            let above = view.camera.orbited(dvec2(0.0, 9.0));
            assert!(above.right().dot(view.camera.right()) > 0.999);
            assert!(above.up.height(above.forward()) < -0.999);
        }
    }
}
