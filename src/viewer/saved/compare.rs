//! Comparing a picture with a reference that another driver may have drawn.
//!
//! Drivers differ in how they round an edge: by a shade, or by one pixel. So a pixel differs only when its
//! colour lies outside the range of the pixels round the same place in the other picture. They also
//! spread a thin line over one pixel or two, so the same must hold once both pictures are blurred.

use glam::IVec2;

use crate::arrays::{self, Mapped};
use crate::mesh::bulk;
use crate::viewer::render::Image;

/// How far outside that range a channel may lie, out of 255.
const SHADE: u8 = 20;
const BLURRED_SHADE: u8 = 8;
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
        let (size, ours) = (picture.size.as_ivec2(), picture.pixels[index]);
        let place = IVec2::new(index as i32 % size.x, index as i32 / size.x);
        let differs = ours != reference.pixels[index]
            && is_foreign([picture, reference].mapped(|image| around(place, |near| pixel(image, near))), SHADE)
            && is_foreign(
                [picture, reference].mapped(|image| around(place, |near| blurred(image, near))),
                BLURRED_SHADE,
            );
        if differs { MARK } else { [(ours.iter().map(|&channel| u16::from(channel)).sum::<u16>() / 8) as u8; 3] }
    };
    let pixels: Vec<[u8; 3]> = bulk::tabulate(picture.pixels.len(), marked);
    Some(Difference {
        pixels: pixels.iter().filter(|&&pixel| pixel == MARK).count(),
        image: Image { size: picture.size, pixels },
    })
}

/// Three rows of three pixels.
type Patch = [[u8; 3]; 9];

fn around(place: IVec2, color_at: impl Fn(IVec2) -> [u8; 3]) -> Patch {
    arrays::from_fn(|step| color_at(place + IVec2::new(step as i32 % 3, step as i32 / 3) - 1))
}

fn pixel(image: &Image, place: IVec2) -> [u8; 3] {
    let place = place.clamp(IVec2::ZERO, image.size.as_ivec2() - 1).as_uvec2();
    image.pixels[(place.y * image.size.x + place.x) as usize]
}

fn blurred(image: &Image, place: IVec2) -> [u8; 3] {
    let patch = around(place, |near| pixel(image, near));
    arrays::from_fn(|channel| (patch.iter().map(|near| u16::from(near[channel])).sum::<u16>() / 9) as u8)
}

/// Whether the middle of either patch lies more than `shade` outside the range of the other.
fn is_foreign([ours, theirs]: [Patch; 2], shade: u8) -> bool {
    let is_outside = |color: [u8; 3], patch: Patch| {
        (0..3).any(|channel| {
            patch.iter().all(|near| near[channel].saturating_add(shade) < color[channel])
                || patch.iter().all(|near| color[channel].saturating_add(shade) < near[channel])
        })
    };
    is_outside(ours[4], theirs) || is_outside(theirs[4], ours)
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

        let mut spread = with_line(None, 30);
        spread.pixels.chunks_mut(16).for_each(|row| row[5..7].fill([142; 3]));
        assert_eq!(differing(spread), 0);
    }
}
