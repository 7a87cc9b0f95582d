//! The axis gizmo. A click on an axis looks along it.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, vec2};
use glam::DVec3;

use crate::sorting::Order;
use crate::viewer::camera::Camera;
use crate::viewer::overlay::palette;

const NAMES: [&str; 3] = ["X", "Y", "Z"];
/// In points.
const ARM: f32 = 27.0;
const KNOB: f32 = 7.5;

/// Returns the direction to look along, if an axis was clicked.
pub fn show(ui: &Ui, origin: Pos2, camera: &Camera) -> Option<DVec3> {
    let (painter, mut far_to_near, mut clicked) = (ui.painter(), [0, 1, 2], None);
    far_to_near.order_by(|&a, &b| camera.forward()[b].total_cmp(&camera.forward()[a]));
    for axis in far_to_near {
        let (way, color) = (DVec3::AXES[axis], palette::AXES[axis]);
        let tip = origin + vec2(way.dot(camera.right()) as f32, -way.dot(camera.screen_up()) as f32) * ARM;
        let area = Rect::from_center_size(tip, egui::Vec2::splat(2.0 * KNOB + 2.0));
        let knob = ui.interact(area, egui::Id::unique(("axis", axis)), Sense::CLICK);
        let action = format!("Look along {}", NAMES[axis]);
        knob.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &action));
        painter.line_segment([origin, tip], Stroke::new(1.5, color));
        painter.circle_filled(tip, if knob.hovered() { KNOB + 2.0 } else { KNOB }, color);
        painter.text(tip, Align2::CENTER_CENTER, NAMES[axis], FontId::proportional(10.5), Color32::BLACK);
        if knob.on_hover_text(format!("{action}; a second click looks from the other side")).clicked() {
            clicked = Some(if camera.forward().dot(way) < -0.999 { way } else { -way });
        }
    }
    clicked
}
