//! Open ground, which needs no columns: a square in which there is nothing but unbroken floors.

use glam::{DVec2, IVec2};

use super::window::{Face, ROUNDING, Window};
use super::{Footing, Lattice, Span, Square};
use crate::arrays::Mapped;
use crate::query::{Collider, Shape};

/// In radii: a floor that keeps this close to one plane is that plane.
const FLAT: f64 = 0.01;

/// Floors that cover a whole window, with headroom on each. The agent walks anywhere on one, and never off it.
pub(super) struct Plain {
    tilt: DVec2,
    /// From the lowest up. On any column in or beside the square, the nth floor is the nth span over the void.
    pub floors: Box<[Floor]>,
}

/// One sheet, or several with no room between them, such as the two sides of a slab.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    /// Without the tilt, as is `top`.
    underside: f64,
    top: [f64; 2],
    /// The least and the greatest height of the top, tilt and all.
    pub heights: [f64; 2],
}

impl Plain {
    /// Whether a face is a floor, or low enough to lie hidden in a slab, as the sides of abutting tiles do.
    pub fn may_hold(lattice: &Lattice, face: &Face) -> bool {
        let [a, b, c] = face.corners.mapped(|corner| corner.z);
        face.grade.is_some() || a.max(b).max(c) - a.min(b).min(c) < lattice.trunk + 2.0 * lattice.radius
    }

    /// The floors of a window, if they are all that there is in it and none comes near death.
    pub fn prove(window: &Window, faces: &[Face], deadly: &[Face], kill_level: f32) -> Option<Self> {
        if !faces.iter().all(|face| Self::may_hold(window.lattice, face)) {
            return None;
        }
        let (lattice, tilt) = (window.lattice, Window::tilt(faces));
        let slack = ROUNDING * lattice.radius;
        let headroom = lattice.trunk + 2.0 * lattice.radius * tilt.extend(1.0).length();
        let mut floors: Vec<Floor> = Vec::new();
        for sheet in window.sheets(faces, tilt) {
            let [low, high] = sheet.range;
            if !sheet.is_unbroken() || (sheet.plies > 1 && high - low > headroom - slack) {
                return None;
            }
            match floors.last_mut() {
                Some(under) if high - under.top[0] < headroom - slack => under.top = sheet.range,
                Some(under) if low - under.top[1] < headroom + slack => return None,
                _ => floors.push(Floor { underside: low, top: sheet.range, heights: [f64::MAX, f64::MIN] }),
            }
        }
        for face in faces {
            let ([untilted, top], [low, high]) = (window.range(face, tilt), window.range(face, DVec2::ZERO));
            if face.grade.is_none() {
                floors
                    .iter()
                    .find(|floor| untilted >= floor.underside - slack && top <= floor.top[0] + slack / 16.0)?;
            } else if let Some(floor) =
                floors.iter_mut().find(|floor| (floor.top[0]..=floor.top[1]).contains(&untilted))
            {
                floor.heights = [floor.heights[0].min(low), floor.heights[1].max(high)];
            }
        }
        let is_safe = |floor: &Floor| {
            let is_clear = |[low, high]: [f64; 2]| high < floor.top[0] - slack || low > floor.top[1] + headroom + slack;
            let highest_feet = floor.heights[1] + lattice.radius / lattice.least_levelness - lattice.radius;
            !(floor.heights[0] - slack..=highest_feet + slack).contains(&f64::from(kill_level))
                && deadly.iter().all(|face| is_clear(window.range(face, tilt)))
        };
        floors.iter().all(is_safe).then(|| Self { tilt, floors: floors.into() })
    }

    pub fn is_flat(&self, floor: usize, lattice: &Lattice) -> bool {
        let [low, high] = self.floors[floor].top;
        high - low <= FLAT * lattice.radius
    }

    /// The heights on a column between which the top of a floor lies.
    pub fn top_at(&self, floor: usize, lattice: &Lattice, offset: DVec2) -> [f64; 2] {
        self.floors[floor].top.mapped(|height| height + self.tilt.dot(offset) * lattice.spacing)
    }

    /// The span that a column would have over a floor, had it been built.
    pub fn span(&self, floor: usize, lattice: &Lattice, square: Square, column: IVec2, collider: &Collider) -> Span {
        let (radius, secant) = (lattice.radius, self.tilt.extend(1.0).length());
        let offset = (column - square.first).as_dvec2();
        let [low, high] = self.top_at(floor, lattice, offset);
        let mut center = high + radius * secant;
        let mut contact = center - radius / secant;
        if !self.is_flat(floor, lattice)
            && let Ok(ball) = Shape::sphere(radius)
        {
            let at = |height: f64| lattice.world.up.compose(lattice.ground(column), lattice.datum + height);
            if let Some(hit) = collider.first_block(at(center), at(low), ball) {
                center += (low - center) * hit.t;
                contact = lattice.world.up.height(hit.point) - lattice.datum;
            }
        }
        let overhead = self.floors.get(floor + 1).map_or(f64::INFINITY, |next| next.underside);
        let ceiling = overhead + self.tilt.dot(offset) * lattice.spacing - radius * secant - lattice.trunk - radius;
        Span {
            floor: (center - radius) as f32,
            ceiling: ceiling as f32,
            contact: contact as f32,
            footing: Footing::Level,
        }
    }
}
