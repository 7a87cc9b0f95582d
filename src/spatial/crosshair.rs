//! Which of four triangles a line surely passes by, decided in `f32`.

use glam::{DVec3, Vec4};

use super::Packet;
use super::boxes::single;

/// Covers the dozen `f32` roundings in a weight, each of at most 2⁻²⁴, and the blur that the exact test allows.
const SLACK: f32 = 2e-6;

/// The view along a line, sheared as in the exact ray test so that the line is a point.
pub(crate) struct Crosshair {
    /// The axis on which the line moves furthest comes last.
    axes: [usize; 3],
    from: [Vec4; 3],
    shear: [Vec4; 2],
    /// The largest coordinate of the line's start.
    furthest: Vec4,
}

impl Crosshair {
    #[inline(always)]
    pub fn new(from: DVec3, step: DVec3) -> Self {
        let (from, step) = (single(from), single(step));
        let z = longest_axis(step.abs().as_dvec3());
        let [x, y] = other_axes(z);
        let (start, shear) = (from.to_array(), (step / step.as_ref()[z]).to_array());
        Self {
            axes: [x, y, z],
            from: [Vec4::splat(start[x]), Vec4::splat(start[y]), Vec4::splat(start[z])],
            shear: [Vec4::splat(shear[x]), Vec4::splat(shear[y])],
            furthest: Vec4::splat(from.abs().max_element()),
        }
    }

    /// A bit for each triangle that the line may meet. Where a product overflows, the bit is set.
    #[inline(always)]
    pub fn may_meet(&self, packet: &Packet) -> u32 {
        let sheared = |corner: &[Vec4; 3]| {
            let offset = |k: usize| corner[self.axes[k].min(2)] - self.from[k];
            let z = offset(2);
            (offset(0) - self.shear[0] * z, offset(1) - self.shear[1] * z, z)
        };
        let [a, b, c] = &packet.corners;
        let ((ax, ay, az), (bx, by, bz), (cx, cy, cz)) = (sheared(a), sheared(b), sheared(c));
        let (u, v, w) = (bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx);
        let outside = u.max(v).max(w).min(-u.min(v).min(w));

        let extent = (ax.abs() + ay.abs()) + (bx.abs() + by.abs()) + (cx.abs() + cy.abs());
        let depth = az.abs().max(bz.abs()).max(cz.abs());
        let error = (extent + depth + self.furthest) * extent * SLACK + f32::MIN_POSITIVE;
        !outside.cmpgt(error).bitmask() & 0b1111
    }
}

/// As `max_position`, but with no branch to mispredict.
#[inline(always)]
pub(crate) fn longest_axis(size: DVec3) -> usize {
    let is_z = usize::from((size.z > size.x) & (size.z > size.y));
    (2 * is_z).max(usize::from(size.y > size.x))
}

/// The two axes that follow this one.
#[inline(always)]
pub(crate) fn other_axes(axis: usize) -> [usize; 2] {
    const FOLLOWING: &[[usize; 2]; 3] = &[[1, 2], [2, 0], [0, 1]];
    FOLLOWING[axis]
}
