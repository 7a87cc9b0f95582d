//! The seventeen joints. At rest none is turned, so each has the axes of the world.

use colliscope::glam::{DVec3, dvec3};

use Bone::*;
use Side::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Left, Right];

    /// The sign of x on this side.
    pub fn sign(self) -> f64 {
        if self == Left { 1.0 } else { -1.0 }
    }

    /// A point that was given for the left side.
    pub fn mirror(self, point: DVec3) -> DVec3 {
        point.with_x(point.x * self.sign())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bone {
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    UpperArm(Side),
    Forearm(Side),
    Hand(Side),
    Thigh(Side),
    Shin(Side),
    Foot(Side),
}

impl Bone {
    #[rustfmt::skip]
    pub const ALL: [Self; 17] = [
        Hips, Spine, Chest, Neck, Head,
        UpperArm(Left), Forearm(Left), Hand(Left), UpperArm(Right), Forearm(Right), Hand(Right),
        Thigh(Left), Shin(Left), Foot(Left), Thigh(Right), Shin(Right), Foot(Right),
    ];

    pub fn index(self) -> usize {
        Self::ALL.iter().take_while(|&&bone| bone != self).count()
    }

    pub fn name(self) -> String {
        let (name, side, ..) = self.describe();
        match side {
            None => name.to_owned(),
            Some(Left) => format!("{name}.L"),
            Some(Right) => format!("{name}.R"),
        }
    }

    pub fn parent(self) -> Option<Self> {
        self.describe().2
    }

    pub fn position(self) -> DVec3 {
        let (_, side, _, position) = self.describe();
        side.unwrap_or(Left).mirror(position)
    }

    /// From the parent.
    pub fn offset(self) -> DVec3 {
        self.position() - self.parent().map_or(DVec3::ZERO, Self::position)
    }

    fn describe(self) -> (&'static str, Option<Side>, Option<Self>, DVec3) {
        match self {
            Hips => ("hips", None, None, dvec3(0.0, 0.96, 0.0)),
            Spine => ("spine", None, Some(Hips), dvec3(0.0, 1.06, 0.0)),
            Chest => ("chest", None, Some(Spine), dvec3(0.0, 1.24, 0.0)),
            Neck => ("neck", None, Some(Chest), dvec3(0.0, 1.49, -0.01)),
            Head => ("head", None, Some(Neck), dvec3(0.0, 1.56, 0.0)),
            UpperArm(side) => ("upper_arm", Some(side), Some(Chest), dvec3(0.2, 1.42, -0.01)),
            Forearm(side) => ("forearm", Some(side), Some(UpperArm(side)), dvec3(0.31, 1.16, -0.02)),
            Hand(side) => ("hand", Some(side), Some(Forearm(side)), dvec3(0.39, 0.93, 0.04)),
            Thigh(side) => ("thigh", Some(side), Some(Hips), dvec3(0.09, 0.92, 0.0)),
            Shin(side) => ("shin", Some(side), Some(Thigh(side)), dvec3(0.105, 0.5, 0.015)),
            Foot(side) => ("foot", Some(side), Some(Shin(side)), dvec3(0.115, 0.09, -0.01)),
        }
    }
}
