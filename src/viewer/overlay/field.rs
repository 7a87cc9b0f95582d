//! Tints that lie on surfaces.

use glam::{DVec2, DVec3, I64Vec2, i64vec2};
use rustc_hash::FxHashMap;

use crate::World;
use crate::arrays::Mapped;
use crate::geometry::clip::Slab;
use crate::geometry::{Aabb, Triangle};
use crate::viewer::draw::{Color, Sketch};

/// The corners of the part of a triangle that is in a box.
pub fn clipped(triangle: Triangle, bounds: Aabb) -> Vec<DVec3> {
    (0..3).fold(triangle.0.to_vec(), |outline, axis| {
        let mut inside = Vec::new();
        Slab { axis, low: bounds.min[axis], high: bounds.max[axis] }.clip(&outline, |corner| inside.push(corner));
        inside
    })
}

/// Joins samples on a square lattice into one sheet. Separate tiles would shimmer once they are a few pixels wide.
pub fn smooth_tint(sketch: &mut Sketch, world: &World, spacing: f64, samples: &[(DVec3, Color)]) {
    let Some(first) = samples.first().map(|&(point, _)| world.up.ground(point)) else { return };
    let place_of = |point: DVec3| ((world.up.ground(point) - first) / spacing).round().as_i64vec2();
    let by_place: FxHashMap<I64Vec2, (f64, Color)> =
        samples.iter().map(|&(point, color)| (place_of(point), (world.up.height(point), color))).collect();
    // A neighbour that is further above or below than this is on other ground.
    let ledge = world.agent.step + 2.0 * spacing;
    for &(point, _) in samples {
        let (place, height) = (place_of(point), world.up.height(point));
        let corner = |way: I64Vec2| {
            let around =
                [I64Vec2::ZERO, way.with_x(0), way.with_y(0), way].mapped(|step| by_place.get(&(place + step)));
            let joined: Vec<_> =
                around.into_iter().flatten().filter(|(other, _)| (other - height).abs() <= ledge).collect();
            let count = joined.len() as f64;
            let height = joined.iter().map(|(height, _)| height).sum::<f64>() / count;
            let mut channels =
                [0, 1, 2, 3].mapped(|at| joined.iter().map(|(_, color)| f64::from(color.0[at])).sum::<f64>() / count);
            // It fades toward its rim, which would otherwise be a flight of steps.
            channels[3] *= (count - 1.0) / 3.0;
            let color = Color(channels.mapped(|channel| channel.round() as u8));
            (world.up.compose(first + (place.as_dvec2() + DVec2::splat(0.5) * way.as_dvec2()) * spacing, height), color)
        };
        let [a, b, c, d] = [i64vec2(-1, -1), i64vec2(1, -1), i64vec2(1, 1), i64vec2(-1, 1)].mapped(corner);
        sketch.shaded_face([a, b, c]);
        sketch.shaded_face([a, c, d]);
    }
}
