//! The units and the up axis that a level is taken to have, and whether they look right.
//!
//! A file does not say either, and the wrong one makes the checks pass quietly: a 2 cm crack is then 2 m wide and no
//! crack, and a floor is a wall.

use std::fmt;

use glam::DVec3;
use serde::Serialize;

use crate::arrays::Mapped;
use crate::geometry::Triangle;
use crate::{Mesh, Units, Up, World, text};

/// About how many triangles stand for the whole mesh.
const SAMPLE: usize = 20_000;
/// A face within about six degrees of upright is a wall. Terrain has next to none.
const UPRIGHT: f64 = 0.1;
/// In metres. A room in centimetres is taller than this, and few places with walls are.
const IMPLAUSIBLE_HEIGHT: f64 = 100.0;

/// What was assumed of a level.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Assumptions {
    up: Up,
    units: Units,
    /// In metres, along X, Y and Z.
    size: DVec3,
    #[serde(skip)]
    pub doubts: Vec<String>,
    #[serde(skip)]
    pub likelier_up: Option<Up>,
    /// With its name.
    #[serde(skip)]
    pub likelier_units: Option<(&'static str, Units)>,
}

impl Assumptions {
    pub fn new(mesh: &Mesh, world: &World) -> Self {
        let faces = mesh.sample(SAMPLE);
        let size = mesh.bounds().size() * world.units.to_metres(1.0);
        let likelier_up = likelier_up(&faces, size, world.up);
        let mut doubts = Vec::from_iter(likelier_up.map(|up| {
            let (name, assumed) = (axis_name(up), axis_name(world.up));
            format!(
                "the level's floors seem to face {name}, but {assumed} is taken as up; try --up {}",
                name.to_lowercase()
            )
        }));
        let (unit, doubt) = doubt_of_units(&faces, size, likelier_up.unwrap_or(world.up), world).unzip();
        let likelier_units = Units::NAMED.into_iter().find(|&(name, _)| Some(name) == unit);
        doubts.extend(doubt);
        Self { up: world.up, units: world.units, size, doubts, likelier_up, likelier_units }
    }
}

fn axis_name(up: Up) -> &'static str {
    if up == Up::Y { "Y" } else { "Z" }
}

/// A level is lower than it is wide, and more of it faces up than any other way. Either alone is true of many walls.
fn likelier_up(faces: &[Triangle], size: DVec3, assumed: Up) -> Option<Up> {
    let other = if assumed == Up::Y { Up::Z } else { Up::Y };
    let facing = |way: DVec3| faces.iter().map(|face| face.scaled_normal().dot(way).max(0.0)).sum::<f64>();
    let [floors, backs, assumed_floors] = [other.vector(), -other.vector(), assumed.vector()].mapped(facing);
    let narrower_side = other.ground(size).abs().min_element();
    // A wall of a kit is thin too, but it is small, and it has as much back as front.
    let is_a_place = narrower_side > 5.0 || floors > 1.2 * backs && narrower_side > 2.0;
    (is_a_place && other.height(size) < 0.7 * narrower_side && floors > 1.3 * assumed_floors).then_some(other)
}

/// The name of a likelier unit, and why.
fn doubt_of_units(faces: &[Triangle], size: DVec3, up: Up, world: &World) -> Option<(&'static str, String)> {
    let metres = |length: f64| world.units.to_metres(length);
    let (height, largest) = (up.height(size), size.max_element());
    if metres(1.0) < 1.0 && largest < 0.1 * metres(world.agent.height) && world.units.metres(largest) > 2.0 {
        let size = world.units.describe(world.units.metres(largest));
        return Some((
            "m",
            format!("the level is only {size} across in these units; if it is in metres, try --units m"),
        ));
    }

    let walls = || faces.iter().filter(|face| face.area() > 0.0 && up.height(face.normal()).abs() < UPRIGHT);
    let wall_share = walls().map(Triangle::area).sum::<f64>() / faces.iter().map(Triangle::area).sum::<f64>();
    let mut heights: Vec<f64> = walls().map(|face| metres(up.height(face.bounds().size()))).collect();
    heights.sort_unstable_by(f64::total_cmp);
    let typical = *heights.get(heights.len() / 2)?;
    // Finely cut walls have low triangles in any unit, and then only the whole is telling.
    let is_too_tall = height > IMPLAUSIBLE_HEIGHT && typical > 8.0 && wall_share > 0.02
        || height > 2.5 * IMPLAUSIBLE_HEIGHT && wall_share > 0.2;
    let unit = if typical > 1000.0 || height > 2000.0 && largest < 30_000.0 { "mm" } else { "cm" };
    (is_too_tall && metres(1.0) >= 1.0).then(|| {
        let height = text::significant(height, 3);
        (unit, format!("the level is {height} m tall if its unit is a metre, which is far too large for its agent; try --units {unit}"))
    })
}

impl fmt::Display for Assumptions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [x, y, z] = self.size.to_array().mapped(|side| text::significant(side, 3));
        let unit = self.units.describe(1.0);
        write!(f, "{} is up and a unit is {unit}, so the level measures {x} × {y} × {z} m", axis_name(self.up))
    }
}
