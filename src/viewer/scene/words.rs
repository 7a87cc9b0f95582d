//! Numbers and names as the window writes them.

use glam::DVec3;

use crate::arrays::Mapped;
use crate::{Units, text};

/// The end of a node path, which says most.
pub fn name(path: &str) -> String {
    text::printable(path.rmatch_indices('/').nth(1).map_or(path, |(at, _)| &path[at + 1..]))
}

/// `X 1.5  Y 0  Z -2`.
pub fn vector(vector: DVec3) -> String {
    let [x, y, z] = vector.to_array().mapped(text::number);
    format!("X {x}  Y {y}  Z {z}")
}

/// `4 m × 3 m × 2 cm`.
pub fn size(size: DVec3, units: Units) -> String {
    size.to_array().mapped(|side| units.describe(side)).join(" × ")
}

pub fn area(area: f64, units: Units) -> String {
    match area * units.to_metres(1.0).powi(2) {
        square_metres @ (0.0 | 0.01..) => format!("{} m²", text::significant(square_metres, 3)),
        square_metres => format!("{} cm²", text::significant(square_metres * 1e4, 3)),
    }
}

pub fn volume(volume: f64, units: Units) -> String {
    match volume * units.to_metres(1.0).powi(3) {
        cubic_metres @ 1000.0..1e15 => format!("{} m³", text::thousands(cubic_metres.round() as usize)),
        cubic_metres @ (0.0 | 0.01..) => format!("{} m³", text::significant(cubic_metres, 3)),
        cubic_metres => format!("{} litres", text::significant(cubic_metres * 1000.0, 3)),
    }
}

pub fn seconds(seconds: f64) -> String {
    format!("{} s", text::significant(seconds, 3))
}

/// The name of the file's own unit, for a number that is edited in it.
pub fn unit(units: Units) -> &'static str {
    Units::NAMED.iter().find(|&&(_, named)| named == units).map_or("units", |&(name, _)| name)
}
