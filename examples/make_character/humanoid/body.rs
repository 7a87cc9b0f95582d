//! The skin: closed tubes through rings, whose weights slide from one joint to the next.

use std::f64::consts::TAU;

use colliscope::glam::{DVec3, dvec3};

use super::Bone::{self, *};
use super::Side;
use Paint::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    Skin,
    Tunic,
    Trousers,
    Leather,
    Hair,
}

impl Paint {
    /// With their colours in linear RGB.
    pub const ALL: [(Self, [f64; 3]); 5] = [
        (Skin, [0.72, 0.43, 0.28]),
        (Tunic, [0.07, 0.25, 0.2]),
        (Trousers, [0.3, 0.24, 0.16]),
        (Leather, [0.13, 0.06, 0.03]),
        (Hair, [0.04, 0.025, 0.02]),
    ];
}

pub struct Vertex {
    pub position: DVec3,
    pub bones: [Bone; 2],
    /// The weight of the second bone.
    pub blend: f64,
}

/// A ring's centre on the left side, its half width along x and half depth, its place along the tube's
/// bones (1.25 is a quarter of the way from the second to the third), and the paint from there on.
type Ring = ([f64; 3], [f64; 2], f64, Paint);

#[rustfmt::skip]
const TRUNK: &[Ring] = &[
    ([0.0, 0.885,  0.004], [0.192, 0.136], 0.0,  Tunic),
    ([0.0, 0.950,  0.000], [0.180, 0.124], 0.0,  Tunic),
    ([0.0, 1.010,  0.000], [0.156, 0.108], 0.15, Leather),
    ([0.0, 1.014,  0.000], [0.164, 0.116], 0.15, Leather),
    ([0.0, 1.058,  0.000], [0.159, 0.113], 0.45, Leather),
    ([0.0, 1.062,  0.000], [0.149, 0.104], 0.55, Tunic),
    ([0.0, 1.150,  0.004], [0.156, 0.110], 1.0,  Tunic),
    ([0.0, 1.236,  0.006], [0.172, 0.120], 1.45, Tunic),
    ([0.0, 1.244,  0.006], [0.174, 0.121], 1.55, Tunic),
    ([0.0, 1.350,  0.004], [0.196, 0.130], 2.0,  Tunic),
    ([0.0, 1.440, -0.006], [0.196, 0.106], 2.0,  Tunic),
    ([0.0, 1.488, -0.010], [0.092, 0.074], 2.3,  Tunic),
    ([0.0, 1.492, -0.010], [0.056, 0.056], 2.6,  Skin),
    ([0.0, 1.556, -0.002], [0.051, 0.054], 3.4,  Skin),
    ([0.0, 1.562,  0.016], [0.058, 0.074], 3.8,  Skin),
    ([0.0, 1.610,  0.016], [0.082, 0.096], 4.0,  Skin),
    ([0.0, 1.680,  0.012], [0.092, 0.104], 4.0,  Skin),
    ([0.0, 1.750,  0.008], [0.084, 0.096], 4.0,  Skin),
];

#[rustfmt::skip]
const HAIR: &[Ring] = &[
    ([0.0, 1.610, -0.036], [0.070, 0.062], 0.0, Hair),
    ([0.0, 1.665, -0.026], [0.094, 0.088], 0.0, Hair),
    ([0.0, 1.716, -0.010], [0.100, 0.108], 0.0, Hair),
    ([0.0, 1.728,  0.008], [0.101, 0.120], 0.0, Hair),
    ([0.0, 1.772,  0.008], [0.088, 0.106], 0.0, Hair),
    ([0.0, 1.800,  0.004], [0.048, 0.060], 0.0, Hair),
];

#[rustfmt::skip]
const NOSE: &[Ring] = &[
    ([0.0, 1.630, 0.116], [0.018, 0.022], 0.0, Skin),
    ([0.0, 1.684, 0.112], [0.008, 0.008], 0.0, Skin),
];

#[rustfmt::skip]
const EYE: &[Ring] = &[
    ([0.038, 1.674, 0.102], [0.013, 0.008], 0.0, Hair),
    ([0.038, 1.692, 0.102], [0.013, 0.008], 0.0, Hair),
];

#[rustfmt::skip]
const ARM: &[Ring] = &[
    ([0.182, 1.468, -0.010], [0.040, 0.044], 0.55, Tunic),
    ([0.202, 1.425, -0.010], [0.066, 0.068], 0.8,  Tunic),
    ([0.238, 1.335, -0.013], [0.060, 0.064], 1.0,  Tunic),
    ([0.274, 1.245, -0.017], [0.056, 0.060], 1.05, Tunic),
    ([0.276, 1.241, -0.017], [0.047, 0.051], 1.05, Skin),
    ([0.309, 1.164, -0.020], [0.041, 0.043], 1.45, Skin),
    ([0.312, 1.156, -0.019], [0.041, 0.043], 1.55, Skin),
    ([0.334, 1.090, -0.002], [0.045, 0.048], 2.0,  Leather),
    ([0.388, 0.934,  0.039], [0.031, 0.035], 2.4,  Leather),
    ([0.390, 0.929,  0.040], [0.023, 0.028], 2.6,  Skin),
    ([0.406, 0.872,  0.055], [0.023, 0.047], 3.0,  Skin),
    ([0.414, 0.812,  0.068], [0.018, 0.043], 3.0,  Skin),
    ([0.408, 0.768,  0.076], [0.010, 0.028], 3.0,  Skin),
];

#[rustfmt::skip]
const THUMB: &[Ring] = &[
    ([0.395, 0.900, 0.070], [0.015, 0.016], 0.0, Skin),
    ([0.386, 0.838, 0.118], [0.009, 0.010], 0.0, Skin),
];

#[rustfmt::skip]
const LEG: &[Ring] = &[
    ([0.080, 0.960,  0.000], [0.070, 0.080], 0.3,  Trousers),
    ([0.090, 0.870,  0.000], [0.086, 0.096], 0.75, Trousers),
    ([0.096, 0.720,  0.008], [0.081, 0.090], 1.0,  Trousers),
    ([0.102, 0.570,  0.013], [0.064, 0.070], 1.1,  Trousers),
    ([0.105, 0.504,  0.015], [0.058, 0.064], 1.45, Trousers),
    ([0.105, 0.496,  0.015], [0.058, 0.064], 1.55, Trousers),
    ([0.107, 0.400,  0.003], [0.058, 0.066], 2.0,  Leather),
    ([0.107, 0.396,  0.003], [0.070, 0.078], 2.0,  Leather),
    ([0.109, 0.330, -0.002], [0.064, 0.072], 2.0,  Leather),
    ([0.113, 0.160, -0.008], [0.045, 0.051], 2.1,  Leather),
    ([0.115, 0.104, -0.008], [0.046, 0.056], 2.45, Leather),
    ([0.115, 0.096, -0.002], [0.047, 0.064], 2.6,  Leather),
    ([0.117, 0.056,  0.044], [0.056, 0.122], 3.0,  Leather),
    ([0.117, 0.022,  0.050], [0.060, 0.134], 3.0,  Leather),
    ([0.117, 0.000,  0.050], [0.058, 0.130], 3.0,  Leather),
];

/// The way that a tube runs, square to its rings.
enum Run {
    Up,
    Down,
    FirstToLast,
}

#[derive(Default)]
pub struct Body {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<([usize; 3], Paint)>,
}

impl Body {
    pub fn build() -> Self {
        let mut body = Self::default();
        body.tube(TRUNK, 12, Run::Up, Side::Left, &[Hips, Spine, Chest, Neck, Head]);
        body.tube(HAIR, 12, Run::Up, Side::Left, &[Head]);
        body.tube(NOSE, 4, Run::Up, Side::Left, &[Head]);
        for side in Side::BOTH {
            body.tube(EYE, 4, Run::Up, side, &[Head]);
            body.tube(ARM, 8, Run::FirstToLast, side, &[Chest, UpperArm(side), Forearm(side), Hand(side)]);
            body.tube(THUMB, 4, Run::FirstToLast, side, &[Hand(side)]);
            body.tube(LEG, 10, Run::Down, side, &[Hips, Thigh(side), Shin(side), Foot(side)]);
        }
        body
    }

    fn tube(&mut self, rings: &[Ring], sides: usize, run: Run, side: Side, bones: &[Bone]) {
        let center = |ring: &Ring| side.mirror(ring.0.into());
        let (first, last) = (&rings[0], &rings[rings.len() - 1]);
        let along = match run {
            Run::Up => DVec3::Y,
            Run::Down => DVec3::NEG_Y,
            Run::FirstToLast => (center(last) - center(first)).normalize(),
        };
        let across = dvec3(1.0, 0.0, 0.0).reject_from(along).normalize();
        let start = self.vertices.len();
        for ring @ &(_, [width, depth], place, _) in rings {
            let bones = [place.floor(), place.ceil()].map(|index| bones[index as usize]);
            self.vertices.extend((0..sides).map(|corner| {
                let (sin, cos) = (TAU * corner as f64 / sides as f64).sin_cos();
                let position = center(ring) + across * width * cos + along.cross(across) * depth * sin;
                Vertex { position, bones, blend: place.fract() }
            }));
        }

        let at = |ring: usize, corner: usize| start + ring * sides + corner % sides;
        for (ring, &(.., paint)) in rings[..rings.len() - 1].iter().enumerate() {
            for corner in 0..sides {
                let [a, b, c, d] =
                    [at(ring, corner), at(ring, corner + 1), at(ring + 1, corner + 1), at(ring + 1, corner)];
                self.triangles.extend([([a, b, c], paint), ([a, c, d], paint)]);
            }
        }
        let end = rings.len() - 1;
        for corner in 1..sides - 1 {
            self.triangles.push(([at(0, 0), at(0, corner + 1), at(0, corner)], first.3));
            self.triangles.push(([at(end, 0), at(end, corner), at(end, corner + 1)], last.3));
        }
    }
}
