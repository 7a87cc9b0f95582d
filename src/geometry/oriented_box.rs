use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use super::Aabb;
use crate::arrays::{self, Mapped};

/// The box `center ± half_axes[0] ± half_axes[1] ± half_axes[2]`.
///
/// The axes need not be perpendicular: a joint with an uneven scale shears its box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrientedBox {
    /// The middle of the box.
    pub center: DVec3,
    /// From the middle to the centre of three faces.
    pub half_axes: [DVec3; 3],
}

impl OrientedBox {
    /// The eight corners. Bit `k` of a corner's index is set on the positive side of axis `k`.
    pub fn corners(&self) -> [DVec3; 8] {
        arrays::from_fn(|corner| {
            let side = |axis: usize| if corner >> axis & 1 == 1 { 1.0 } else { -1.0 };
            self.center + (0..3).map(|axis| self.half_axes[axis] * side(axis)).sum::<DVec3>()
        })
    }

    /// The space that the box takes up.
    pub fn volume(&self) -> f64 {
        let [x, y, z] = self.half_axes;
        8.0 * x.cross(y).dot(z).abs()
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        let reach = self.half_axes.iter().map(|axis| axis.abs()).sum::<DVec3>();
        Aabb { min: self.center - reach, max: self.center + reach }
    }

    #[inline]
    pub(crate) fn transformed(&self, transform: &DAffine3) -> Self {
        Self {
            center: transform.transform_point3(self.center),
            half_axes: self.half_axes.mapped(|axis| transform.transform_vector3(axis)),
        }
    }
}

impl From<Aabb> for OrientedBox {
    #[inline]
    fn from(aabb: Aabb) -> Self {
        let half = aabb.size() / 2.0;
        Self { center: aabb.center(), half_axes: DVec3::AXES.mapped(|axis| axis * half) }
    }
}
