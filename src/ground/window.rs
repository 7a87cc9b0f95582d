//! The triangles that the body can touch on a square of columns, and the unbroken sheets of floor among them.

use glam::{DVec2, DVec3};

use super::{Lattice, Square};
use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::query::Collider;

/// In radii: what rounding may move a height or an edge by.
pub(super) const ROUNDING: f64 = 1e-3;

/// Where sheets are counted, as a share of the window. No edge of a modelled level runs through it.
const PLUMB: DVec2 = DVec2::new(0.013_742_917_3, -0.027_182_818_3);

/// A square of columns, the ring of columns round it, and a radius more.
///
/// Its points are (ground x, ground y, height), about its first column and the lattice's datum.
pub(super) struct Window<'a> {
    pub lattice: &'a Lattice,
    origin: DVec2,
    center: DVec2,
    half: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    pub triangle: u32,
    /// Anticlockwise from above.
    pub corners: [DVec3; 3],
    /// The height gained along each axis, if the agent can stand on it.
    pub grade: Option<DVec2>,
    /// For each corner.
    digests: [u64; 3],
}

/// Floors that lie at about one height, when a common tilt is taken off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sheet {
    /// The least and the greatest height without the tilt.
    pub range: [f64; 2],
    /// The corners of the box round the faces' grades.
    pub grades: [DVec2; 2],
    pub faces: u32,
    /// How many faces lie over one point of the window.
    pub plies: u32,
    /// Each edge in the window adds a digest of its ends, which the same edge run backward takes away.
    unpaired: u64,
}

impl Sheet {
    /// With no open edge in the window, it has as many plies everywhere as at one point.
    pub fn is_unbroken(&self) -> bool {
        self.unpaired == 0 && self.plies > 0
    }

    fn joined(self, other: Self) -> Self {
        Self {
            range: [self.range[0].min(other.range[0]), self.range[1].max(other.range[1])],
            grades: [self.grades[0].min(other.grades[0]), self.grades[1].max(other.grades[1])],
            faces: self.faces + other.faces,
            plies: self.plies + other.plies,
            unpaired: self.unpaired.wrapping_add(other.unpaired),
        }
    }
}

impl<'a> Window<'a> {
    pub fn new(lattice: &'a Lattice, square: Square) -> Self {
        let middle = f64::from(square.side - 1) / 2.0 * lattice.spacing;
        let half = middle + lattice.spacing + (1.0 + ROUNDING) * lattice.radius;
        Self { lattice, origin: lattice.ground(square.first), center: DVec2::splat(middle), half }
    }

    /// The triangles whose boxes reach into it, unless there are more than `most`.
    pub fn triangles(&self, collider: &Collider, most: usize) -> Option<Vec<u32>> {
        let (up, bounds) = (self.lattice.world.up, collider.mesh().bounds());
        let middle = [bounds.min, bounds.max].mapped(|end| up.compose(self.origin + self.center, up.height(end)));
        collider.overlapping(&Aabb::around(middle).grown(self.outer_half()), most)
    }

    pub fn faces(&self, collider: &Collider) -> Vec<Face> {
        let triangles = self.triangles(collider, usize::MAX).unwrap_or_default();
        triangles.into_iter().filter_map(|triangle| self.face(collider, triangle)).collect()
    }

    /// Faces are taken from a little further than edges, so that rounding never leaves out one side of an edge.
    fn outer_half(&self) -> f64 {
        self.half + ROUNDING * self.lattice.radius
    }

    /// A triangle, if it does reach into the window.
    #[inline]
    pub fn face(&self, collider: &Collider, triangle: u32) -> Option<Face> {
        let Lattice { world, datum, least_levelness, .. } = *self.lattice;
        let local = |point| (world.up.ground(point) - self.origin).extend(world.up.height(point) - datum);
        let [a, mut b, mut c] = collider.mesh().triangle(triangle).0.mapped(local);
        let mut normal = (b - a).cross(c - a);
        if normal.z < 0.0 {
            (b, c, normal) = (c, b, -normal);
        }
        let is_floor = normal.z > 0.0 && normal.z.powi(2) >= least_levelness.powi(2) * normal.length_squared();
        let (corners, grade) = ([a, b, c], is_floor.then(|| normal.truncate() / -normal.z));
        (!self.is_beyond_an_edge(corners)).then(|| Face { triangle, corners, grade, digests: corners.mapped(digest) })
    }

    /// Adds those faces of a larger window that reach into this one.
    pub fn take_from(&self, larger: &Self, faces: &[Face], own: &mut Vec<Face>) {
        let shift = self.origin - larger.origin;
        let [low, high] = [-1.0, 1.0].mapped(|side| shift + self.center + side * self.outer_half());
        for face in faces {
            let [a, b, c] = face.corners.mapped(DVec3::truncate);
            let [least, most] = [a.min(b).min(c), a.max(b).max(c)];
            if least.x <= high.x && least.y <= high.y && most.x >= low.x && most.y >= low.y {
                let corners = face.corners.mapped(|corner| corner - shift.extend(0.0));
                if (least.cmpge(low) & most.cmple(high)).all() || !self.is_beyond_an_edge(corners) {
                    own.push(Face { corners, ..*face });
                }
            }
        }
    }

    #[inline]
    fn is_beyond_an_edge(&self, [a, b, c]: [DVec3; 3]) -> bool {
        let half = self.outer_half();
        let is_beyond = |from: DVec3, to: DVec3| {
            let along = (to - from).truncate();
            along.perp_dot(self.center - from.truncate()) < -half * along.abs().element_sum()
        };
        is_beyond(a, b) || is_beyond(b, c) || is_beyond(c, a)
    }

    /// The grade of the widest floor. With it taken off, the two sides of a sloping slab lie apart.
    pub fn tilt(faces: &[Face]) -> DVec2 {
        let shadow = |&Face { corners: [a, b, c], .. }: &Face| (b - a).truncate().perp_dot((c - a).truncate());
        let widest = faces.iter().filter(|face| face.grade.is_some()).max_by(|a, b| shadow(a).total_cmp(&shadow(b)));
        widest.and_then(|face| face.grade).unwrap_or_default()
    }

    /// Bounds on the heights of the part of a face that is in the window, with a tilt taken off.
    #[inline]
    pub fn range(&self, face: &Face, tilt: DVec2) -> [f64; 2] {
        let [a, b, c] = face.corners.mapped(|corner| corner.z - tilt.dot(corner.truncate()));
        let [low, high] = [a.min(b).min(c), a.max(b).max(c)];
        let Some(grade) = face.grade.map(|grade| grade - tilt) else { return [low, high] };
        let middle = a + grade.dot(self.center - face.corners[0].truncate());
        let spread = self.outer_half() * grade.abs().element_sum();
        [(middle - spread).max(low).min(high), (middle + spread).min(high).max(low)]
    }

    /// The sheets that the floors among the faces make, from the lowest up.
    pub fn sheets(&self, faces: &[Face], tilt: DVec2) -> Vec<Sheet> {
        let slack = ROUNDING * self.lattice.radius;
        let mut sheets: Vec<Sheet> = Vec::new();
        for mut new in faces.iter().filter_map(|face| self.sheet(face, tilt)) {
            if let [only] = &mut sheets[..]
                && only.range[0] <= new.range[1]
                && new.range[0] <= only.range[1]
            {
                *only = only.joined(new);
                continue;
            }
            let first = sheets.partition_point(|old| old.range[1] + slack < new.range[0]);
            let mut end = first;
            while let Some(&old) = sheets.get(end).filter(|old| old.range[0] - slack <= new.range[1]) {
                (new, end) = (new.joined(old), end + 1);
            }
            if end == first + 1 {
                sheets[first] = new;
            } else {
                sheets.splice(first..end, [new]);
            }
        }
        sheets
    }

    #[inline]
    fn sheet(&self, face: &Face, tilt: DVec2) -> Option<Sheet> {
        let (grade, plumb) = (face.grade?, self.center + PLUMB * self.half);
        let (ends, digests) = (face.corners.mapped(DVec3::truncate), face.digests);
        let (mut unpaired, mut covers) = (0_u64, true);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let (along, offset) = (ends[to] - ends[from], self.center - (ends[from] + ends[to]) / 2.0);
            let is_in_window = offset.abs().cmple(along.abs() / 2.0 + self.half).all()
                && along.perp_dot(offset).abs() <= self.half * along.abs().element_sum();
            if is_in_window {
                let pair = |a: u64, b: u64| a.rotate_left(29).wrapping_mul(b);
                let edge = pair(digests[from], digests[to]).wrapping_sub(pair(digests[to], digests[from]));
                unpaired = unpaired.wrapping_add(edge);
            }
            covers &= along.perp_dot(plumb - ends[from]) > 0.0;
        }
        Some(Sheet { range: self.range(face, tilt), grades: [grade; 2], faces: 1, plies: covers.into(), unpaired })
    }
}

/// A corner's coordinates, mixed as SplitMix64 does.
#[inline]
fn digest(corner: DVec3) -> u64 {
    // Adding zero turns -0 into 0.
    (corner + 0.0).to_array().into_iter().fold(0x9e37_79b9_7f4a_7c15, |state: u64, coordinate| {
        let state = state ^ coordinate.to_bits();
        let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        state ^ state >> 27
    })
}
