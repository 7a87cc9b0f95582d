//! Comparing a picture with a reference that another driver may have drawn.
//!
//! Drivers differ in how they round an edge: by a shade, or by one pixel. So a pixel differs only when its
//! colour lies outside the range of the pixels round the same place in the other picture.

use glam::IVec2;
use rayon::prelude::*;

use crate::render::Image;

/// How far outside that range a channel may lie, out of 255.
const SHADE: u8 = 20;
/// The share of the pixels that may differ: 46 of 1280×720.
pub const DEFAULT_THRESHOLD: f64 = 0.000_05;

pub struct Difference {
    pub pixels: usize,
    /// The picture, dimmed, with the pixels that differ in red.
    pub image: Image,
}

/// `None` when the sizes differ.
pub fn compare(picture: &Image, reference: &Image) -> Option<Difference> {
    const MARK: [u8; 3] = [255, 40, 40];
    if picture.size != reference.size {
        return None;
    }
    let marked = |index: usize| {
        let (ours, theirs) = (picture.pixels[index], reference.pixels[index]);
        let differs = ours != theirs && (is_foreign(ours, reference, index) || is_foreign(theirs, picture, index));
        if differs { MARK } else { [(ours.iter().map(|&channel| u16::from(channel)).sum::<u16>() / 8) as u8; 3] }
    };
    let pixels: Vec<[u8; 3]> = (0..picture.pixels.len()).into_par_iter().map(marked).collect();
    Some(Difference {
        pixels: pixels.iter().filter(|&&pixel| pixel == MARK).count(),
        image: Image { size: picture.size, pixels },
    })
}

fn is_foreign(color: [u8; 3], image: &Image, index: usize) -> bool {
    let size = image.size.as_ivec2();
    let place = IVec2::new(index as i32 % size.x, index as i32 / size.x);
    let around: [[u8; 3]; 9] = std::array::from_fn(|step| {
        let near = (place + IVec2::new(step as i32 % 3, step as i32 / 3) - 1).clamp(IVec2::ZERO, size - 1);
        image.pixels[(near.y * size.x + near.x) as usize]
    });
    (0..3).any(|channel| {
        let value = color[channel];
        around.iter().all(|near| near[channel].saturating_add(SHADE) < value)
            || around.iter().all(|near| value.saturating_add(SHADE) < near[channel])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_line(column: Option<usize>, background: u8) -> Image {
        let pixel = |index: usize| [if Some(index % 16) == column { 255 } else { background }; 3];
        Image { size: glam::UVec2::new(16, 10), pixels: (0..160).map(pixel).collect() }
    }

    #[test]
    fn a_shade_or_one_pixel_is_forgiven_but_a_moved_or_missing_line_is_not() {
        let differing = |other: Image| compare(&with_line(Some(5), 30), &other).unwrap().pixels;
        assert_eq!(differing(with_line(Some(6), 34)), 0);
        assert_eq!(differing(with_line(Some(8), 30)), 20);
        assert_eq!(differing(with_line(None, 30)), 10);
    }
}
