//! A segment with a margin round it, to search a tree of boxes with.

use glam::{DVec3, Vec3Swizzles};

use crate::geometry::Aabb;

pub(super) struct Beam {
    middle: DVec3,
    half: DVec3,
    margin: f64,
}

impl Beam {
    pub fn new([from, to]: [DVec3; 2], margin: f64) -> Self {
        Self { middle: from.midpoint(to), half: (to - from) / 2.0, margin }
    }

    /// Whether the segment meets the box, grown by the margin. Testing the six axes that could part them needs no division.
    #[inline]
    pub fn meets(&self, bounds: &Aabb) -> bool {
        let (extent, reach) = ((bounds.max - bounds.min) / 2.0 + self.margin, self.half.abs());
        let offset = self.middle - bounds.min.midpoint(bounds.max);
        offset.abs().cmple(extent + reach).all()
            && offset.cross(self.half).abs().cmple(extent.yzx() * reach.zxy() + extent.zxy() * reach.yzx()).all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_clipping_the_segment() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut point = || DVec3::new(rng.f64(), rng.f64(), rng.f64());
        for _ in 0..2000 {
            let (ends @ [from, to], bounds) = ([point(), point()], Aabb::around([point(), point()]));
            assert_eq!(Beam::new(ends, 0.05).meets(&bounds), bounds.grown(0.05).entry(from, to).is_some());
        }
    }
}
