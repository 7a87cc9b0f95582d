//! What a mesh file does not say: which way is up, how long a unit is, and who walks in it.

use std::str::FromStr;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::arrays::Mapped;
use crate::text;

/// Each one adds to the arcs that are tried from every edge, and no game has this many.
const MOST_AIR_JUMPS: u32 = 8;

/// The axis that points away from gravity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Up {
    /// +Y, as in glTF, Unity and Godot
    #[default]
    Y,
    /// +Z, as in Blender and Unreal
    Z,
}

impl Up {
    /// The unit vector that points up.
    pub fn vector(self) -> DVec3 {
        self.compose(DVec2::ZERO, 1.0)
    }

    pub(crate) fn height(self, point: DVec3) -> f64 {
        match self {
            Self::Y => point.y,
            Self::Z => point.z,
        }
    }

    /// A point's place on the ground. With the height, these axes are right-handed.
    pub(crate) fn ground(self, point: DVec3) -> DVec2 {
        match self {
            Self::Y => DVec2::new(point.x, -point.z),
            Self::Z => point.truncate(),
        }
    }

    /// The inverse of [`Self::ground`] and [`Self::height`].
    pub(crate) fn compose(self, ground: DVec2, height: f64) -> DVec3 {
        match self {
            // Subtracting from zero never gives the -0 that negating would print.
            Self::Y => DVec3::new(ground.x, height, 0.0 - ground.y),
            Self::Z => ground.extend(height),
        }
    }
}

/// The length of one of the file's units. Parses from `m`, `cm`, `mm`, `in` or a number of metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Units(f64);

impl Units {
    pub(crate) const NAMED: [(&str, Self); 4] =
        [("m", Self(1.0)), ("cm", Self(0.01)), ("mm", Self(0.001)), ("in", Self(0.0254))];

    /// A length in metres, in the file's units.
    pub fn metres(self, metres: f64) -> f64 {
        metres / self.0
    }

    pub(crate) fn to_metres(self, length: f64) -> f64 {
        length * self.0
    }

    /// A length in the file's units as a person would say it: "4 mm", "2.5 m".
    pub(crate) fn describe(self, length: f64) -> String {
        let metres = self.to_metres(length);
        let (value, unit) = match metres.abs() {
            0.0 | 0.1.. => (metres, "m"),
            0.01.. => (metres * 100.0, "cm"),
            _ => (metres * 1000.0, "mm"),
        };
        format!("{} {unit}", text::significant(value, 3))
    }
}

impl Default for Units {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TryFrom<f64> for Units {
    type Error = String;

    fn try_from(metres_per_unit: f64) -> Result<Self, String> {
        if (1e-9..=1e9).contains(&metres_per_unit) {
            Ok(Self(metres_per_unit))
        } else {
            Err(format!("a unit must be between 1e-9 and 1e9 metres long, not {metres_per_unit}"))
        }
    }
}

impl From<Units> for f64 {
    fn from(units: Units) -> Self {
        units.0
    }
}

impl FromStr for Units {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Self::NAMED.iter().find(|(name, _)| text.eq_ignore_ascii_case(name)) {
            Some(&(_, units)) => Ok(units),
            None => text.parse::<f64>().map_err(|_| "use m, cm, mm, in or the metres in one unit")?.try_into(),
        }
    }
}

/// The character that walks the level. Lengths are in the file's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// Half its width.
    pub radius: f64,
    /// From its feet to the top of its head.
    pub height: f64,
    /// The highest ledge that it walks over.
    pub step: f64,
    /// The steepest ground that it stands on, in degrees.
    pub slope: f64,
    /// The highest ledge that it jumps onto.
    pub jump: f64,
    /// How many more times it can jump before it lands.
    pub air_jumps: u32,
}

impl Agent {
    /// The highest ledge that it gets onto, by a step or by all its jumps.
    pub(crate) fn highest_ledge(&self) -> f64 {
        self.step.max(self.jump * f64::from(self.air_jumps + 1))
    }
}

/// The facts about a level that gravity, steering and the checks share.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct World {
    /// Which way is up.
    pub up: Up,
    /// How long a unit is.
    pub units: Units,
    /// Who walks in it.
    pub agent: Agent,
}

impl World {
    /// A world whose agent is 0.8 m wide and 1.8 m tall, steps 0.35 m, climbs 45° and cannot jump.
    pub fn new(up: Up, units: Units) -> Self {
        let [radius, height, step] = [0.4, 1.8, 0.35].mapped(|metres| units.metres(metres));
        Self { up, units, agent: Agent { radius, height, step, slope: 45.0, jump: 0.0, air_jumps: 0 } }
    }

    /// 9.81 m/s², in the file's units.
    pub(crate) fn earth_gravity(&self) -> f64 {
        self.units.metres(9.81)
    }

    /// Whether the agent can stand on a face with this unit normal.
    pub(crate) fn is_walkable(&self, normal: DVec3) -> bool {
        // The slack keeps a ramp modelled at exactly the limit walkable after rounding to f32.
        self.up.height(normal) >= self.agent.slope.to_radians().cos() - 1e-5
    }

    /// Names the first of the agent's measures that makes no sense.
    pub(crate) fn validate(&self) -> Result<(), String> {
        let Agent { radius, height, step, slope, jump, air_jumps } = self.agent;
        let rules = [
            ("radius", radius, radius > 0.0, "above zero"),
            ("height", height, height > 0.0, "above zero"),
            ("step", step, step >= 0.0 && step < height, "from zero to less than its height"),
            ("jump", jump, jump >= 0.0, "zero or more"),
            ("number of air jumps", air_jumps.into(), air_jumps <= MOST_AIR_JUMPS, "from 0 to 8"),
            ("slope", slope, (0.0..90.0).contains(&slope), "from 0 to less than 90 degrees"),
        ];
        match rules.iter().find(|(_, value, sound, _)| !(*sound && value.is_finite())) {
            Some((name, value, _, wanted)) => Err(format!("the agent's {name} must be {wanted}, not {value}")),
            None => Ok(()),
        }
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new(Up::default(), Units::default())
    }
}
