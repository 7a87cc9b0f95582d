//! The causes as a glTF scene of pins, to lay over the level in an editor.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DVec2, Vec3};
use serde_json::{Value, json};

use super::{Report, Severity};
use crate::arrays::Mapped;
use crate::{Up, text};

/// A pin's height and the radius of its head, in metres.
const HEIGHT: f64 = 1.0;
const RADIUS: f64 = 0.15;
/// Linear red, amber and blue, in the order of the meshes.
const COLORS: [(Severity, [f32; 3]); 3] =
    [(Severity::Error, [1.0, 0.03, 0.03]), (Severity::Warning, [1.0, 0.5, 0.03]), (Severity::Note, [0.2, 0.5, 1.0])];
/// glTF's number for `f32`.
const FLOAT: u32 = 5126;

impl Report {
    /// A GLB file with a pin for each cause, named as in `01 error crack-5f1c09`, and with its message as `extras`.
    ///
    /// Each pin's translation is the cause's position. Their parent turns that into glTF's metres with Y up.
    pub fn markers(&self) -> Vec<u8> {
        let corners = self.pin();
        let digits = self.causes.len().to_string().len().max(2);
        let pins = (1..).zip(&self.causes).map(|(number, cause): (usize, _)| {
            json!({
                "name": format!("{number:0digits$} {} {}", cause.severity, cause.id),
                "mesh": COLORS.iter().position(|&(severity, _)| severity == cause.severity),
                "translation": cause.position,
                "extras": {"id": cause.id, "count": cause.count, "message": text::printable(&cause.message)},
            })
        });
        let mut root = json!({
            "name": "colliscope findings",
            "scale": ([self.units.to_metres(1.0); 3]),
            "rotation": if self.up == Up::Z { [-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2] } else { [0.0, 0.0, 0.0, 1.0] },
        });
        // glTF allows no empty list.
        if !self.causes.is_empty() {
            root["children"] = (1..=self.causes.len()).collect();
        }
        let material = |(severity, [red, green, blue]): (Severity, [f32; 3])| {
            let surface = json!({"baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0});
            json!({"name": severity, "pbrMetallicRoughness": surface, "emissiveFactor": [red, green, blue]})
        };
        let mesh = |index: usize| json!({"name": COLORS[index].0, "primitives": [{"attributes": {"POSITION": 0}, "material": index}]});
        let [min, max] = [Vec3::min, Vec3::max].mapped(|pick| corners.iter().copied().reduce(pick));
        let data: Vec<u8> = corners.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect();
        let document = json!({
            "asset": {"version": "2.0", "generator": concat!("colliscope ", env!("CARGO_PKG_VERSION"))},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": ([root].into_iter().chain(pins).collect::<Value>()),
            "meshes": ([0, 1, 2].mapped(mesh)),
            "materials": COLORS.mapped(material),
            "accessors": [{"bufferView": 0, "componentType": FLOAT, "count": corners.len(), "type": "VEC3", "min": min, "max": max}],
            "bufferViews": [{"buffer": 0, "byteLength": data.len()}],
            "buffers": [{"byteLength": data.len()}],
        });
        container(document.to_string().into_bytes(), &data)
    }

    /// The corners of the triangles of a diamond that stands on its tip.
    fn pin(&self) -> Vec<Vec3> {
        let at = |ground: DVec2, height: f64| (self.up.compose(ground, height) * self.units.metres(1.0)).as_vec3();
        let ring = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].mapped(|way| at(way * RADIUS, HEIGHT - RADIUS));
        let [tip, top] = [0.0, HEIGHT].mapped(|height| at(DVec2::ZERO, height));
        (0..4).flat_map(|side| [tip, ring[(side + 1) % 4], ring[side], top, ring[side], ring[(side + 1) % 4]]).collect()
    }
}

fn container(mut document: Vec<u8>, data: &[u8]) -> Vec<u8> {
    document.resize(document.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let whole = length(12 + 8 + document.len() + 8 + data.len());
    [
        b"glTF",
        &2_u32.to_le_bytes(),
        &whole,
        &length(document.len()),
        b"JSON",
        &document[..],
        &length(data.len()),
        b"BIN\0",
        data,
    ]
    .concat()
}
