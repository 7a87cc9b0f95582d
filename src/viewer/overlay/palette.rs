//! What each colour means. Red is kept for what is hit or wrong.

use crate::arrays::Mapped;
use crate::check::Severity;
use crate::viewer::draw::Color;
use crate::viewer::settings::Look;

pub const BACKGROUND: Color = Color::rgb(24, 26, 30);
pub const GROUND: Color = Color::rgb(96, 102, 114);
pub const MESH: Color = Color::rgb(134, 136, 141);
pub const CHARACTER: Color = Color::rgb(158, 148, 136);
pub const BACK_FACE: Color = Color::rgb(134, 100, 168);
pub const COLLISION: Color = Color::rgb(96, 190, 230);
pub const EDGE: Color = Color::rgb(14, 15, 18);
pub const WHITE: Color = Color::rgb(255, 255, 255);
pub const CELLS: Color = Color::rgb(38, 172, 170);
pub const CELL: Color = Color::rgb(255, 226, 40);
pub const NEAR_CELL: Color = Color::rgb(226, 190, 84);
pub const SKIPPED: Color = Color::rgb(214, 204, 232);
pub const NORMAL: Color = Color::rgb(48, 120, 255);
pub const VERTEX_NORMAL: Color = Color::rgb(120, 222, 255);
pub const MISMATCH: Color = Color::rgb(255, 70, 220);
pub const FACING: Color = Color::rgb(60, 230, 96);
pub const HIT: Color = Color::rgb(255, 48, 48);
pub const PROBE: Color = Color::rgb(255, 156, 44);
/// Where something goes after it has met something.
pub const RESULT: Color = Color::rgb(64, 232, 255);
pub const SELECTED: Color = Color::rgb(255, 244, 190);
pub const TREE: Color = Color::rgb(190, 150, 255);
pub const FACING_AWAY: Color = Color::rgb(176, 112, 240);
pub const TOO_FAR: Color = Color::rgb(236, 206, 110);
pub const BONE: Color = Color::rgb(96, 200, 255);
pub const AIR: Color = Color::rgb(226, 242, 255);
pub const AXES: [Color; 3] = [Color::rgb(236, 96, 104), Color::rgb(134, 204, 84), Color::rgb(92, 150, 246)];

/// From little to much. It brightens all the way, so it reads without colour too.
pub const HEAT: &[Color] =
    &[Color::rgb(34, 96, 128), Color::rgb(40, 180, 150), Color::rgb(200, 220, 70), Color::rgb(255, 250, 190)];

pub fn of_severity(severity: Severity) -> Color {
    match severity {
        Severity::Error => HIT,
        Severity::Warning => Color::rgb(255, 190, 50),
        Severity::Note => Color::rgb(130, 190, 255),
    }
}

/// Muted, so that overlays stand out, with hues a golden angle apart, so that neighbours differ.
pub fn of_part(part: usize) -> Color {
    let hue = part as f64 * 2.399_963;
    let channel = |turn: f64| (138.0 + 36.0 * (hue - turn * std::f64::consts::TAU / 3.0).cos()) as u8;
    Color::rgb(channel(0.0), channel(1.0), channel(2.0))
}

/// No red, which is a hit, and no magenta, which is bare skin. Limbs that follow each other lie far apart in hue.
pub fn of_limb(limb: usize) -> Color {
    const LIMBS: [Color; 8] = [
        Color::rgb(250, 214, 84),
        Color::rgb(84, 214, 226),
        Color::rgb(170, 140, 255),
        Color::rgb(110, 226, 110),
        Color::rgb(255, 166, 84),
        Color::rgb(92, 156, 255),
        Color::rgb(200, 232, 96),
        Color::rgb(72, 206, 168),
    ];
    LIMBS[limb % LIMBS.len()]
}

/// Drawn toward the mesh's grey, for the same reason.
pub fn of_material(diffuse: Option<[f32; 3]>, look: Look) -> Color {
    /// Textured materials are mostly white, which would swallow the white overlays.
    const BRIGHTEST: f64 = 148.0;
    let Some([red, green, blue]) = diffuse.map(|channels| channels.mapped(|channel| (channel * 255.0) as u8)) else {
        return MESH;
    };
    let muted = Color::rgb(red, green, blue).mix(Color::rgb(84, 86, 92), 0.4);
    let brightness = muted.0[..3].iter().map(|&channel| f64::from(channel)).sum::<f64>() / 3.0;
    match look {
        Look::Solid => muted.mix(Color::rgb(0, 0, 0), 1.0 - BRIGHTEST / brightness).mix(MESH, 0.3),
        Look::Classic => muted,
    }
}
