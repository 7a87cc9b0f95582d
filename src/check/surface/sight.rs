//! What lies round a place. A fault that no player can come upon is no finding.

use glam::{DVec2, DVec3};

use super::Surface;

/// A face that a ray passes.
#[derive(Clone, Copy)]
pub(in crate::check) struct Crossing {
    pub face: u32,
    pub distance: f64,
    /// Whether the ray comes at it from behind, and so leaves the solid that it bounds.
    pub leaves: bool,
}

impl Surface<'_> {
    /// The faces between two points, nearest first.
    pub fn crossings(&self, from: DVec3, to: DVec3) -> Vec<Crossing> {
        let (length, mut crossings) = (from.distance(to), Vec::new());
        self.collider.for_each_ray_hit(from, to, |hit| {
            let crossing = |face| Crossing { face, distance: hit.t * length, leaves: hit.back_face };
            crossings.extend(self.face_of(hit.triangle).map(crossing));
        });
        // Of faces back to back, the one that is entered comes first, so a two-sided sheet is never left.
        let touch = self.touch([from]);
        let order = |crossing: &Crossing| crossing.distance + if crossing.leaves { touch } else { 0.0 };
        crossings.sort_by(|a, b| order(a).total_cmp(&order(b)).then(a.face.cmp(&b.face)));
        crossings
    }

    /// The faces from a point onward, out of the scene.
    pub fn crossings_toward(&self, from: DVec3, direction: DVec3) -> Vec<Crossing> {
        // Not the diagonal: a stray vertex would make the ray so long that the hits nearby lose their order.
        let length = (2.0 * self.mesh.bounds().diagonal()).min(self.metres(100_000.0));
        self.crossings(from, from + direction * length)
    }

    pub fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.collider.ray_where(from, to, |triangle| self.face_of(triangle).is_some()).is_none()
    }

    /// Whether the space just off a point, on the side of the unit vector `side`, is inside a solid.
    ///
    /// Solids overlap and lack their bottoms, so no shell need be closed: rays straight out and all round
    /// must each leave something that they never entered. The level ones tell a solid from a mere roof.
    pub fn is_buried(&self, point: DVec3, side: DVec3) -> bool {
        let start = point + side * self.touch([point]).max(self.metres(0.000_5));
        let (u, v) = side.any_orthonormal_pair();
        // The odd angles keep the rays off the edges of axis-aligned geometry, where a crossing counts twice.
        let round = [0.37, 1.94, 3.51, 5.08].map(DVec2::from_angle).map(|at| u * at.x + v * at.y + side * 0.002);
        let out = side + u * 0.113 + v * 0.071;
        [out].into_iter().chain(round).all(|way| starts_inside(&self.crossings_toward(start, way.normalize())))
    }
}

/// Whether a ray at some point has left more solids than it has entered.
pub(in crate::check) fn starts_inside(crossings: &[Crossing]) -> bool {
    let mut entered = 0;
    crossings.iter().any(|crossing| {
        entered += if crossing.leaves { -1 } else { 1 };
        entered < 0
    })
}
