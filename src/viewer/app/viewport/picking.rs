//! What is under the cursor.

use glam::{DVec2, DVec3};

use crate::arrays::Mapped;
use crate::viewer::app::App;
use crate::viewer::camera::View;
use crate::viewer::draw::cube_edges;
use crate::viewer::overlay::Selection;
use crate::viewer::settings::Layer;

/// How near a box's edge a click must be, in points.
const EDGE_REACH: f64 = 5.0;

/// From a place on screen to a segment there.
pub(super) fn distance_to_segment(place: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    let along = (place - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    place.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

impl App {
    /// Chooses what is marked there, or else the triangle. A second click on a box goes through to its triangle.
    pub(super) fn inspect(&mut self, view: &View, cursor: DVec2) {
        if self.click_finding(view, cursor) {
            return;
        }
        if let Some((grab, _)) = self.handle_at(view, cursor) {
            return self.chosen_handle = grab.handle;
        }
        let line = view.sight_line(cursor);
        let is_in_front = |&(_, t): &(String, f64)| self.scene.collision().pick(line).is_none_or(|hit| t < hit.t);
        if let Some((name, _)) = self.scene.replay().and_then(|replay| replay.pick(line)).filter(is_in_front) {
            return self.inspect_recorded(name);
        }
        let part_box = || self.box_under(view, cursor).filter(|&part_box| self.selected != Some(part_box));
        let selection = self.hitbox_under(view, cursor).map(Selection::Hitbox).or_else(part_box);
        self.select(selection);
        let hit = self.scene.collision().pick(line);
        self.scene.settings.view.triangle = hit.filter(|_| selection.is_none()).map(|hit| hit.triangle);
    }

    /// The collision box whose edge is there, or else that of the part which is, or else the first on the way to that.
    pub(super) fn box_under(&self, view: &View, cursor: DVec2) -> Option<Selection> {
        let boxes = self.scene.shows(Layer::Boxes).then(|| self.scene.collision().boxes().ok())??;
        let (boxes, [near, far]) = (boxes.boxes(), view.sight_line(cursor));
        let hit = self.scene.collision().pick([near, far]);
        let end = hit.map_or(far, |hit| hit.point + (far - near).normalize() * view.point_size_at(hit.point));
        let is_on_edge = |index: usize| {
            let corners = boxes[index].shape().corners().mapped(|corner| view.project(corner));
            let distance = |[from, to]: [usize; 2]| Some(distance_to_segment(cursor, [corners[from]?, corners[to]?]));
            cube_edges().filter_map(distance).any(|distance| distance <= EDGE_REACH)
        };
        let part = hit.map(|hit| self.scene.mesh().part_of(hit.triangle));
        let is_own = |index: usize| part == Some(boxes[index].part);
        let rank = |index: usize| {
            let entry = boxes[index].entry(near, end);
            let grazed = || boxes[index].bounds.grown(EDGE_REACH * view.point_size_at(end)).entry(near, end);
            match entry {
                _ if grazed().is_some() && is_on_edge(index) => Some((0, entry.unwrap_or(1.0), index)),
                Some(t) if is_own(index) => Some((1, t, index)),
                // A box that holds the eye would take every click.
                Some(t) if t > 0.0 => Some((2, t, index)),
                _ => None,
            }
        };
        let (.., index) = (0..boxes.len()).filter_map(rank).min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        let part = boxes[index].part;
        Some(Selection::Box { part, nth: boxes[..index].iter().filter(|other| other.part == part).count() })
    }

    /// The joint of the first visible hitbox under a place on screen, unless the level hides it.
    pub(in crate::viewer::app) fn hitbox_under(&self, view: &View, place: DVec2) -> Option<usize> {
        let [near, far] = view.sight_line(place);
        let joint = self.scene.actor().hitbox_along([near, far])?;
        let wall = self.scene.has_level().then(|| self.scene.collision().pick([near, far])).flatten();
        wall.map_or(Some(joint), |wall| self.scene.actor().hitbox_along([near, wall.point]))
    }

    /// The surface under a place on screen, or else the point there at the focal depth.
    pub(super) fn point_under(&self, view: &View, place: DVec2) -> DVec3 {
        let hit = self.scene.collision().pick(view.sight_line(place));
        hit.map_or_else(|| view.unproject(place, view.camera.focal_point), |hit| hit.point)
    }
}
