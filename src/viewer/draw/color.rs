use bytemuck::{Pod, Zeroable};

use crate::arrays::{self, Mapped};

/// sRGB with straight alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    pub const fn with_alpha(self, alpha: f64) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (alpha * 255.0 + 0.5) as u8])
    }

    /// This colour at a `share` of 0, and `other` at 1.
    pub fn mix(self, other: Self, share: f64) -> Self {
        let share = share.clamp(0.0, 1.0);
        let channel = |i: usize| f64::from(self.0[i]) * (1.0 - share) + f64::from(other.0[i]) * share;
        Self(arrays::from_fn(|i| channel(i).round() as u8))
    }

    /// The colour at `share` of the way along evenly spaced stops.
    pub fn ramp(stops: &[Self], share: f64) -> Self {
        let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
        let below = (place as usize).min(stops.len() - 2);
        stops[below].mix(stops[below + 1], place - below as f64)
    }

    pub fn to_floats(self) -> [f32; 4] {
        self.0.mapped(|channel| f32::from(channel) / 255.0)
    }
}

impl From<Color> for egui::Color32 {
    fn from(Color([red, green, blue, alpha]): Color) -> Self {
        Self::from_rgba_unmultiplied(red, green, blue, alpha)
    }
}
