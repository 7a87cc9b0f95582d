//! What is built. Each stands on the origin, faces +Z, and reaches a little below the ground.

use std::f64::consts::FRAC_PI_2;

use colliscope::glam::{DAffine3, DVec2, dvec3};

use super::paint::{BRICK, GLASS, MARBLE, PLASTER, Paint, STONE, TILE, TIMBER};
use super::solid::Solid;

const FOOTING: f64 = -0.3;
const EAVES: f64 = 2.9;
const SHELL: f64 = 0.3;
/// The rise of a roof over its run.
const PITCH: f64 = 0.8;
const DOOR: DVec2 = DVec2::new(0.7, 2.2);
const PILLAR_HEIGHT: f64 = 3.8;

/// A hollow house of this width and depth, with an open doorway in its front gable.
pub fn house(size: DVec2, roof_paint: Paint) -> Vec<Solid> {
    let DVec2 { x, y: z } = size / 2.0;
    let ridge = EAVES + x * PITCH;
    let gable = [(x, FOOTING), (x, EAVES), (0.0, ridge), (-x, EAVES), (-x, FOOTING)];
    let doorway = [(-DOOR.x, FOOTING), (-DOOR.x, DOOR.y), (DOOR.x, DOOR.y), (DOOR.x, FOOTING)];
    let plastered = |outline: &[(f64, f64)]| outline.iter().map(|&(x, y)| (x, y, PLASTER)).collect::<Vec<_>>();
    let mut solids = vec![
        Solid::prism(&plastered(&[&gable[..], &doorway[..]].concat()), [z - SHELL, z]),
        Solid::prism(&plastered(&gable), [-z, SHELL - z]),
        roof(x + 0.5, z + 0.5, ridge, roof_paint),
        door_frame(z),
        Solid::block(dvec3(0.35 * x, ridge - 1.0, -0.6 * z), dvec3(0.35 * x + 0.7, ridge + 0.6, 0.7 - 0.6 * z), BRICK),
    ];
    for side in [-1.0, 1.0] {
        let block = |[x0, x1]: [f64; 2], [y0, y1]: [f64; 2], [z0, z1]: [f64; 2], paint| {
            Solid::block(dvec3(side * x0, y0, z0), dvec3(side * x1, y1, z1), paint)
        };
        let (inside, outside) = (x - SHELL - 0.06, x - 0.06);
        solids.extend([
            block([inside, outside], [FOOTING - 0.1, EAVES + 0.06], [0.1 - z, z - 0.1], PLASTER),
            block([outside - 0.1, outside + 0.06], [1.2, 2.1], [-0.7, 0.7], GLASS),
            block([0.5 * x + 0.05, 0.5 * x + 0.7], [1.2, 2.0], [z - 0.1, z + 0.06], GLASS),
            block([x - 0.28, x + 0.08], [FOOTING - 0.2, EAVES - 0.06], [z - 0.24, z + 0.12], TIMBER),
            block([x - 0.28, x + 0.08], [FOOTING - 0.2, EAVES - 0.06], [0.24 - z, -0.12 - z], TIMBER),
        ]);
        solids.push(Solid::block(
            dvec3(0.1 - x, 2.55, side * (z - 0.1)),
            dvec3(x - 0.1, 2.75, side * (z + 0.06)),
            TIMBER,
        ));
    }
    solids
}

/// Its underside lies below the top of the gables.
fn roof(half_width: f64, half_depth: f64, ridge: f64, paint: Paint) -> Solid {
    let (under, over, drop) = (ridge - 0.1, ridge + 0.2, half_width * PITCH);
    let outline = [
        (0.0, under, TIMBER),
        (half_width, under - drop, TIMBER),
        (half_width, over - drop, paint),
        (0.0, over, paint),
        (-half_width, over - drop, TIMBER),
        (-half_width, under - drop, TIMBER),
    ];
    Solid::prism(&outline, [-half_depth, half_depth])
}

fn door_frame(front: f64) -> Solid {
    let (inner, outer, foot) = (DOOR - 0.06, DOOR + 0.14, FOOTING - 0.1);
    let half = |size: DVec2| [(size.x, foot), (size.x, size.y), (-size.x, size.y), (-size.x, foot)];
    let corners = half(outer).into_iter().chain(half(inner).into_iter().rev());
    Solid::prism(&corners.map(|(x, y)| (x, y, TIMBER)).collect::<Vec<_>>(), [front - SHELL - 0.06, front + 0.08])
}

/// A slab from the origin along +Z. It is a plain box, so that a straight one fills its collision box.
pub fn wall(length: f64, height: f64, thickness: f64, paint: Paint) -> Solid {
    Solid::block(dvec3(-thickness / 2.0, FOOTING, 0.0), dvec3(thickness / 2.0, height, length), paint)
}

pub fn pillar() -> Solid {
    let top = PILLAR_HEIGHT;
    let profile = [
        (0.62, FOOTING, STONE),
        (0.62, 0.5, MARBLE),
        (0.44, 0.75, MARBLE),
        (0.37, top - 0.5, MARBLE),
        (0.58, top - 0.25, MARBLE),
        (0.58, top, MARBLE),
    ];
    Solid::lathe(8, &profile)
}

/// It lies along X, on top of a row of pillars.
pub fn beam(length: f64) -> Solid {
    Solid::block(
        dvec3(-length / 2.0, PILLAR_HEIGHT - 0.1, -0.4),
        dvec3(length / 2.0, PILLAR_HEIGHT + 0.45, 0.4),
        MARBLE,
    )
}

pub fn windmill() -> Vec<Solid> {
    let tower = [(2.3, -2.0, STONE), (2.1, 0.9, PLASTER), (1.45, 5.8, TIMBER), (1.85, 5.9, TILE), (0.0, 8.0, TILE)];
    let hub = DAffine3::from_translation(dvec3(0.0, 5.3, 2.1));
    let axle = Solid::lathe(6, &[(0.3, -1.0, TIMBER), (0.3, 0.3, TIMBER)]);
    let mut solids = vec![
        Solid::lathe(8, &tower),
        Solid::block(dvec3(-0.5, -1.5, 1.5), dvec3(0.5, 1.9, 2.15), TIMBER),
        axle.transformed(hub * DAffine3::from_rotation_x(FRAC_PI_2)),
    ];
    for quarter in 0..4 {
        let turn = hub * DAffine3::from_rotation_z(0.6 + FRAC_PI_2 * f64::from(quarter));
        solids.push(Solid::block(dvec3(-0.08, 0.15, -0.1), dvec3(0.08, 3.9, 0.12), TIMBER).transformed(turn));
        solids.push(Solid::block(dvec3(0.0, 0.9, -0.04), dvec3(0.95, 3.8, 0.04), MARBLE).transformed(turn));
    }
    solids
}
