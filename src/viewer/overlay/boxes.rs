//! The collision boxes.

use super::{Canvas, Drawn, Swatch, palette};
use crate::text;
use crate::viewer::draw::Sketch;
use crate::viewer::scene::Scene;

/// Up to this many get smooth lines that show through the mesh. More are hairlines, which cost far less.
const FEW: usize = 1000;

pub fn boxes(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let boxes = scene.collision().boxes()?;
    canvas.keep(&boxes, &[], |boxes, sketch| {
        let are_few = boxes.boxes().len() <= FEW;
        sketch.hidden_opacity = if are_few { Sketch::FAINT } else { 0.0 };
        for shape in boxes.boxes().iter().map(|part_box| part_box.shape()) {
            if are_few {
                sketch.outlined_box(shape, 1.4, palette::WHITE);
            } else {
                sketch.wire_box(shape, palette::WHITE);
            }
        }
    })?;
    canvas.legend(
        Swatch::Line(palette::WHITE, 1.4),
        format!("collision boxes: {}", text::thousands(boxes.boxes().len())),
    );

    let Some(probe) = scene.probing().probe() else { return Ok(()) };
    let found = boxes.query(probe.center, probe.to);
    let hit = found.hit.as_ref().filter(|hit| !found.inside_indices.contains(&hit.index));
    for &index in found.inside_indices.iter().chain(hit.map(|hit| &hit.index)).take(super::MOST_LIVE) {
        let part_box = &boxes.boxes()[index];
        canvas.live.outlined_box(part_box.shape(), 3.0, palette::HIT);
        canvas.label(
            part_box.bounds.center() + scene.settings.up.vector() * part_box.bounds.size() / 2.0,
            text::printable(&part_box.name),
            palette::WHITE,
        );
    }
    if !found.inside.is_empty() {
        canvas.legend(Swatch::Line(palette::HIT, 3.0), "box that holds the probe's centre");
    }
    if let Some(hit) = hit {
        canvas.on_top.dot(hit.point, 7.0, palette::HIT);
        let share = format!(", at t = {}", text::significant(hit.t, 3));
        let words = format!("first box on the move{}", if scene.settings.is_classic() { &share } else { "" });
        canvas.legend(Swatch::Line(palette::HIT, 3.0), words);
    }
    Ok(())
}
