//! What helps the eye but is no part of the scene: the ground grid, the selection and the ruler.

use glam::DVec2;

use super::{Canvas, Drawn, Selection, palette};
use crate::arrays::Mapped;
use crate::text;
use crate::viewer::scene::Scene;
use crate::viewer::settings::Topic;

pub fn ground(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (extent, up) = (scene.extent(), scene.settings.up);
    let reach = up.ground(extent.size()).abs().max_element().max(extent.diagonal() * 0.7) * 0.9;
    let spacing = crate::viewer::scene::round_number(reach / 12.0);
    let middle = (up.ground(extent.center()) / spacing).round() * spacing;
    // A little below the lowest point, so that a flat floor hides it.
    let height = up.height(extent.min) - extent.diagonal() * 0.005;
    canvas.keep(&scene.files(), &[spacing, middle.x, middle.y, height, up.vector().y], move |_, sketch| {
        let count = (reach / spacing).ceil() as i32;
        let vertex = |steps: DVec2| {
            let fade = (1.0 - (steps.length() * spacing / reach).powi(2)).max(0.0);
            (up.compose(middle + steps * spacing, height), palette::GROUND.with_alpha(0.4 * fade))
        };
        for (across, along) in (-count..=count).flat_map(|across| (-count..count).map(move |along| (across, along))) {
            let ends = [along, along + 1].mapped(|along| DVec2::new(across.into(), along.into()));
            sketch.fading_hairline(ends.mapped(vertex));
            sketch.fading_hairline(ends.mapped(|end| vertex(DVec2::new(end.y, end.x))));
        }
    })
}

pub fn selection(scene: &Scene, canvas: &mut Canvas, selected: Option<Selection>) {
    if let Some(index) = scene.inspected_triangle() {
        let triangle = scene.mesh().triangle(index);
        canvas.live.outlined_face(triangle, 0.35, 2.0, palette::SELECTED);
        canvas.label(triangle.centroid(), format!("triangle {index}"), palette::SELECTED);
    }
    if let Some(outline) = selected.and_then(|selection| selection.outline(scene)) {
        canvas.on_top.outlined_box(outline, 2.5, palette::SELECTED);
    }
}

pub fn hovered_hitbox(scene: &Scene, canvas: &mut Canvas, joint: Option<usize>) -> Option<()> {
    let (joint, actor) = (joint?, scene.actor());
    let (shape, color) = (actor.hitbox(joint)?, palette::of_limb(actor.hitboxes().ok()?.limbs()[joint]));
    canvas.live.filled_box(shape, color.with_alpha(0.15));
    canvas.on_top.outlined_box(shape, 2.2, color);
    canvas.label(shape.center, actor.joint_name(joint), color);
    Some(())
}

pub fn ruler(scene: &Scene, canvas: &mut Canvas) {
    let ends = &scene.settings.view.ruler;
    for &end in ends {
        canvas.on_top.dot(end, 7.0, palette::SELECTED);
    }
    if let [from, to] = ends[..] {
        canvas.on_top.line([from, to], 2.0, palette::SELECTED);
        let mut text = scene.settings.units.describe(from.distance(to));
        if scene.settings.is_classic() {
            text += &format!("  ({})", text::vector(to - from));
        }
        canvas.verdict(Topic::Ruler, scene.ruler_verdict());
        canvas.label(from.midpoint(to), text, palette::SELECTED);
    }
}
