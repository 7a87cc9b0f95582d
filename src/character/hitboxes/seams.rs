//! The points that make boxes hold whole faces, and not only their corners.
//!
//! A triangle whose corners belong to different joints is cut into three quadrilaterals, from its centroid to
//! the middles of its edges. Boxes are convex, so one that holds the corners of a quadrilateral holds all of it.

use glam::DVec3;

use crate::arrays::Mapped;
use crate::character::skinning::Skinning;
use crate::character::{Character, Pose};

/// The middle of an edge or the centroid of a triangle, which a joint's box must reach.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SeamPoint {
    piece: usize,
    pub joint: usize,
    /// The point is the mean of these vertices.
    corners: [Option<u32>; 3],
}

pub(super) fn find(character: &Character) -> Vec<SeamPoint> {
    let (rig, joints) = (&character.0.rig, &character.0.joints);
    let mut points = Vec::new();
    for (index, piece) in character.hittable_pieces() {
        let Some(skin) = piece.skin.map(|skin| &rig.skins[skin]) else { continue };
        let owner = |vertex: u32| joints.carrier(skin.nodes[piece.surface.influences.get(vertex as usize)[0].slot]).0;
        for &[a, b, c] in &piece.surface.triangles {
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|&[from, to]| owner(from) != owner(to)) {
                for corners in [[Some(from.min(to)), Some(from.max(to)), None], [a, b, c].mapped(Some)] {
                    points.extend([from, to].mapped(|end| SeamPoint { piece: index, joint: owner(end), corners }));
                }
            }
        }
    }
    points.sort_unstable();
    points.dedup();
    points
}

/// Calls `visit` with each point's joint and its place in the world.
pub(super) fn for_each_posed(
    character: &Character,
    pose: &Pose,
    points: &[SeamPoint],
    mut visit: impl FnMut(usize, DVec3),
) {
    if points.is_empty() {
        return;
    }
    let rig = &character.0.rig;
    let skinning = Skinning::new(rig, pose);
    for point in points {
        let (posed, corners) = (skinning.piece(&rig.pieces[point.piece]), point.corners.iter().flatten());
        let sum: DVec3 = corners.clone().map(|&vertex| posed.position(vertex as usize)).sum();
        visit(point.joint, sum / corners.count() as f64);
    }
}
