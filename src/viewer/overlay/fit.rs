//! The distance between the collision shape and what is seen, painted on both.

use super::{Canvas, Drawn, Swatch, palette};
use crate::deviation::PaintedPatch;
use crate::viewer::camera::Camera;
use crate::viewer::draw::Color;
use crate::viewer::scene::Scene;
use crate::viewer::settings::ShownShape;

/// Within the tolerance it is cool. Past the middle stop, which is the tolerance, it is a fault.
const SCALE: &[Color] = &[
    Color::rgb(70, 104, 150),
    Color::rgb(96, 170, 170),
    Color::rgb(250, 226, 110),
    Color::rgb(255, 140, 50),
    palette::HIT,
];

pub fn distances(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (painting, shown, up) = (scene.checks().fit_painting()?, scene.settings.check.shape, scene.settings.up);
    let (tolerance, top) = (painting.tolerance, painting.largest.max(painting.tolerance * 2.0));
    let color = move |patch: &PaintedPatch| {
        let share = match patch.distance {
            _ if patch.hidden => 0.0,
            within if within <= tolerance => within / tolerance * 0.5,
            beyond => 0.5 + (beyond - tolerance) / (top - tolerance) * 0.5,
        };
        // Overlays are not lit, and with no shading at all the shapes would read as one flat blot.
        let light = patch.shape.normal().dot(up.vector() * 0.5 - Camera::default_direction(up)).abs();
        Color::ramp(SCALE, share).mix(palette::EDGE, 0.4 - light * 0.28)
    };
    canvas.keep(&painting, &[f64::from(shown as u8)], move |painting, sketch| {
        if shown != ShownShape::Collision {
            painting.seen.iter().for_each(|patch| sketch.face(patch.shape, color(patch)));
        }
        sketch.solid = true;
        if shown == ShownShape::Collision {
            painting.collision.iter().for_each(|patch| sketch.face(patch.shape, color(patch)));
        }
    })?;
    if shown == ShownShape::Both {
        canvas.keep(&painting, &[], move |painting, sketch| {
            for patch in painting.collision.iter().filter(|patch| !patch.shared && !patch.hidden) {
                sketch.face(patch.shape, color(patch).with_alpha(if patch.distance > tolerance { 0.5 } else { 0.2 }));
            }
        })?;
    }
    let units = scene.settings.units;
    let title = format!("distance to the other shape; yellow is the tolerance, {}", units.describe(tolerance));
    canvas.legend(Swatch::Scale { stops: SCALE, ends: ["0".to_owned(), units.describe(top)] }, title);
    Ok(())
}
