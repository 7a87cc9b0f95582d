//! Where the boxes and the body differ: skin in no box, and air in a box.

use glam::DVec3;

use super::Hitboxes;
use super::posed::Solid;
use super::volley::{Volley, spacing_for};
use crate::arrays::Mapped;
use crate::character::Pose;
use crate::geometry::clip::divide;
use crate::geometry::{Aabb, Triangle};
use crate::sorting;

use rustc_hash::FxHashMap;

/// A piece with less than this share of its triangle's area is rounding, as where two boxes meet face to face.
const SLIVER: f64 = 1e-9;
/// About how many points of all the boxes together are tried for air.
const AIR_POINTS: f64 = 12_000.0;
/// The volleys that look for it, and how many shots of each meet the body.
const AIR_VOLLEYS: usize = 24;
const AIR_SHOTS: usize = 5000;

/// The skin that lies in no box.
pub(crate) struct BareSkin {
    /// The triangles less the boxes, each piece with its joint.
    pub pieces: Vec<(Triangle, usize)>,
    /// Their share of the skin's area.
    pub share: f64,
}

/// The part of a box through which a shot can pass without touching the body.
pub(crate) struct Air {
    pub joint: usize,
    /// On a lattice that fills the box.
    pub points: Vec<DVec3>,
    /// Their share of that lattice.
    pub share: f64,
}

impl BareSkin {
    pub fn worst_joint(&self) -> Option<usize> {
        let mut areas: FxHashMap<usize, f64> = FxHashMap::default();
        self.pieces.iter().for_each(|(piece, joint)| *areas.entry(*joint).or_default() += piece.area());
        sorting::by_key(areas).into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(joint, _)| joint)
    }
}

impl Hitboxes {
    /// Exact: each box is cut out of each triangle.
    pub(crate) fn bare_skin(&self, pose: &Pose) -> BareSkin {
        let (skin, posed) = (self.skin().posed(pose), self.posed(pose));
        let holds = |solid: &Solid, triangle: &Triangle| triangle.0.iter().all(|&corner| solid.contains(corner));
        let (mut pieces, mut near, mut left, mut next) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, triangle) in skin.triangles().enumerate() {
            if posed.solid(skin.skin.likely_joint(index)).is_some_and(|own| holds(own, &triangle)) {
                continue;
            }
            near.clear();
            posed.solids_near(0, &triangle.bounds(), &mut near);
            if near.iter().any(|solid| holds(solid, &triangle)) {
                continue;
            }
            let least = SLIVER * triangle.area();
            left.push(triangle);
            for solid in &near {
                left.drain(..).for_each(|piece| cut_out(solid, piece, &mut next));
                std::mem::swap(&mut left, &mut next);
            }
            let bare = left.drain(..).filter(|piece| piece.area() > least);
            pieces.extend(bare.map(|piece| (piece, skin.joint_at(index, piece.centroid()))));
        }
        let area: f64 = pieces.iter().map(|(piece, _)| piece.area()).sum();
        BareSkin { share: if area > 0.0 { (area / skin.area()).min(1.0) } else { 0.0 }, pieces }
    }

    /// The air in each box. It asks for no closed mesh, because it goes by shots and not by what is inside.
    pub(crate) fn air(&self, pose: &Pose) -> Vec<Air> {
        let (skin, boxes) = (self.skin().posed(pose), self.posed(pose).boxes().collect::<Vec<_>>());
        let Some(spacing) = spacing_for(&skin, AIR_SHOTS) else { return Vec::new() };
        let volleys: Vec<Volley> = (0..AIR_VOLLEYS).map(|nth| Volley::fire(&skin, &[], spacing, nth)).collect();
        let step = (boxes.iter().map(|(_, shape)| shape.volume()).sum::<f64>() / AIR_POINTS).cbrt();
        let airs = boxes.iter().filter(|(_, shape)| shape.volume() > 0.0).map(|&(joint, shape)| {
            // A flat box would otherwise have far more points than its volume earns.
            let counts = shape.half_axes.mapped(|axis| ((2.0 * axis.length() / step) as usize).clamp(2, 40));
            let all = counts.iter().product();
            let lattice = (0..all).map(|nth: usize| {
                let cell = [nth % counts[0], nth / counts[0] % counts[1], nth / counts[0] / counts[1]];
                let along = |axis: usize| (2 * cell[axis] + 1) as f64 / counts[axis] as f64 - 1.0;
                shape.center + (0..3).map(|axis| shape.half_axes[axis] * along(axis)).sum::<DVec3>()
            });
            let points: Vec<_> = lattice.filter(|&at| volleys.iter().any(|volley| volley.passes_clear(at))).collect();
            Air { joint, share: points.len() as f64 / all as f64, points }
        });
        airs.collect()
    }
}

/// Adds the pieces of a triangle that lie outside a box.
fn cut_out(solid: &Solid, triangle: Triangle, outside: &mut Vec<Triangle>) {
    let Some(in_cube) = solid.in_cube(triangle).filter(|it| it.bounds().overlaps(&Solid::CUBE)) else {
        return outside.push(triangle);
    };
    let start = outside.len();
    if peel(in_cube, 0, outside) {
        outside[start..].iter_mut().for_each(|piece| *piece = solid.in_world(*piece));
    } else {
        // It only passes a corner, and stays whole.
        outside.truncate(start);
        outside.push(triangle);
    }
}

/// Adds what lies beyond each face of the cube, from this one on, and says whether anything was left inside.
fn peel(triangle: Triangle, face: usize, outside: &mut Vec<Triangle>) -> bool {
    if face == 6 {
        return true;
    }
    let (axis, outer_side, Aabb { min, max }) = (face / 2, face % 2, Solid::CUBE);
    let mut is_cut = false;
    divide(&triangle, axis, [min, max][outer_side][axis], |side, piece| {
        if side == outer_side { outside.push(piece) } else { is_cut |= peel(piece, face + 1, outside) }
    });
    is_cut
}
