//! The image data of a PNG, filtered and compressed on all cores.
//!
//! The png crate does both on one thread, which takes a tenth of the time for a picture of a large level.

use std::io::{self, Write};
use std::ops::Range;

use flate2::Compression;
use flate2::write::DeflateEncoder;

use crate::mesh::bulk;
use crate::viewer::render::Image;

/// A strip of rows is about this long, which is eight times as far as deflate looks back.
const STRIP_BYTES: usize = 256 << 10;
/// zlib's header for deflate at the default level, and deflate's empty last block.
const START: [u8; 2] = [0x78, 0x9c];
const END: [u8; 2] = [0x03, 0x00];
const PIXEL_BYTES: usize = 3;

pub fn of(image: &Image) -> io::Result<Vec<u8>> {
    let (bytes, width) = (image.pixels.as_flattened(), PIXEL_BYTES * image.size.x as usize);
    let strips = bulk::try_map(bulk::spans(image.size.y as usize, STRIP_BYTES.div_ceil(width)), |rows| {
        let filtered = filtered(bytes, width, rows);
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&filtered)?;
        // A flush ends on a whole byte and leaves the stream open, so the next strip can follow.
        encoder.flush()?;
        Ok::<_, io::Error>((std::mem::take(encoder.get_mut()), filtered))
    })?;
    let (mut packed, mut checksum) = (START.to_vec(), simd_adler32::Adler32::new());
    for (strip, filtered) in strips {
        packed.extend(strip);
        checksum.write(&filtered);
    }
    packed.extend(END.into_iter().chain(checksum.finish().to_be_bytes()));
    Ok(packed)
}

/// Each row after the number of its filter: its differences from the left or from above, whichever are smaller.
fn filtered(bytes: &[u8], width: usize, rows: Range<usize>) -> Vec<u8> {
    const FROM_LEFT: u8 = 1;
    const FROM_ABOVE: u8 = 2;
    let differences = |filter: u8, row: &[u8], unchanged: usize, others: &[u8]| {
        let mut line = [&[filter], row].concat();
        line[1 + unchanged..].iter_mut().zip(others).for_each(|(byte, other)| *byte = byte.wrapping_sub(*other));
        line
    };
    let size = |line: &Vec<u8>| line.iter().map(|byte| u32::from(byte.cast_signed().unsigned_abs())).sum::<u32>();
    let mut lines = Vec::with_capacity(rows.len() * (width + 1));
    for start in rows.map(|row| row * width) {
        let (row, above) = (&bytes[start..start + width], &bytes[start.saturating_sub(width)..start]);
        let [from_left, from_above] =
            [differences(FROM_LEFT, row, PIXEL_BYTES, row), differences(FROM_ABOVE, row, 0, above)];
        lines.extend(std::cmp::min_by_key(from_left, from_above, size));
    }
    lines
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::super::png::{decode, encode};
    use super::*;

    #[test]
    fn the_png_crate_reads_back_every_pixel_of_one_strip_or_of_many() {
        let mut rng = fastrand::Rng::with_seed(1);
        for size in [UVec2::ONE, UVec2::new(1, 9), UVec2::new(9, 1), UVec2::new(701, 400)] {
            let pixel =
                |nth: u32| [(nth % size.x) as u8, (nth / size.x * 7) as u8, rng.u8(..) * u8::from(nth % 5000 < 900)];
            let image = Image { size, pixels: (0..size.element_product()).map(pixel).collect() };
            let read = decode(&encode(&image, None).unwrap()).unwrap();
            assert!(read.size == size && read.pixels == image.pixels, "{size}");
            // Unlike the png crate, this reader minds the checksum.
            let unpacked = io::copy(&mut flate2::read::ZlibDecoder::new(&of(&image).unwrap()[..]), &mut io::sink());
            assert_eq!(unpacked.unwrap(), u64::from((3 * size.x + 1) * size.y));
        }
    }
}
