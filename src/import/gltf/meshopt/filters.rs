//! The filters that store normals, rotations and floats in a form that packs better.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::Fault;
use crate::arrays::Mapped;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    /// Only vertex colours use it, and they are never read.
    Color,
}

impl Filter {
    pub fn undo(self, bytes: &mut [u8], stride: usize) -> Result<(), Fault> {
        match (self, stride) {
            (Self::None, _) => {}
            (Self::Exponential, _) => replace(bytes, |word| exponential(i32::from_le_bytes(word)).to_le_bytes()),
            (Self::Octahedral, 4) => replace(bytes, |element: [u8; 4]| {
                octahedral(element.mapped(|byte| byte.cast_signed().into()), i8::MAX.into()).mapped(|value| value as u8)
            }),
            (Self::Octahedral, 8) => replace_shorts(bytes, |element| octahedral(element, i16::MAX.into())),
            (Self::Quaternion, 8) => replace_shorts(bytes, quaternion),
            _ => return Err("has a filter that does not suit it"),
        }
        Ok(())
    }
}

fn replace<const N: usize>(bytes: &mut [u8], decode: impl Fn([u8; N]) -> [u8; N]) {
    bytes.as_chunks_mut().0.iter_mut().for_each(|element| *element = decode(*element));
}

fn replace_shorts(bytes: &mut [u8], decode: impl Fn([i16; 4]) -> [i16; 4]) {
    replace(bytes, |element: [u8; 8]| {
        let shorts = bytemuck::cast::<_, [[u8; 2]; 4]>(element).mapped(i16::from_le_bytes);
        bytemuck::cast(decode(shorts).mapped(i16::to_le_bytes))
    });
}

/// A signed 8-bit exponent above a signed 24-bit mantissa.
fn exponential(word: i32) -> f32 {
    (f64::from(word << 8 >> 8) * 2_f64.powi(word >> 24)) as f32
}

/// A point on an unfolded octahedron, then the number that stands for 1, then a value to keep.
fn octahedral([x, y, one, kept]: [i16; 4], full: f32) -> [i16; 4] {
    let flat = Vec2::new(x.into(), y.into()) / f32::from(one);
    let z = 1.0 - flat.abs().element_sum();
    let normal = (flat + flat.signum() * z.min(0.0)).extend(z).normalize_or_zero();
    let [x, y, z] = (normal * full).round().to_array().mapped(|value| value as i16);
    [x, y, z, kept]
}

/// The three smallest components times √2, then the number that stands for 1, whose low bits place the largest.
fn quaternion([x, y, z, last]: [i16; 4]) -> [i16; 4] {
    let smallest = Vec3::new(x.into(), y.into(), z.into()) / f32::from(last | 3) * std::f32::consts::FRAC_1_SQRT_2;
    let largest = (1.0 - smallest.length_squared()).max(0.0).sqrt();
    let mut components = [largest, smallest.x, smallest.y, smallest.z];
    components.rotate_right((last & 3) as usize);
    components.mapped(|component| (component * f32::from(i16::MAX)).round() as i16)
}
