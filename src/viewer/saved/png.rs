//! PNG files, with the scene in a text chunk.

use std::io::Cursor;

use anyhow::{Context, ensure};
use glam::UVec2;

use crate::viewer::render::Image;
use crate::viewer::settings::LARGEST_PICTURE;

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The keyword of the `iTXt` chunk.
const KEYWORD: &str = "colliscope";

pub fn encode(image: &Image, scene: Option<String>) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.size.x, image.size.y);
    encoder.set_color(png::ColorType::Rgb);
    if let Some(scene) = scene {
        encoder.add_itxt_chunk(KEYWORD.to_owned(), scene)?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_chunk(png::chunk::IDAT, &super::packed_rows::of(image)?)?;
    writer.finish()?;
    Ok(bytes)
}

fn reader(bytes: &[u8]) -> anyhow::Result<png::Reader<Cursor<&[u8]>>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let reader = decoder.read_info().context("it is not a readable PNG")?;
    let (width, height) = reader.info().size();
    ensure!(
        width.max(height) <= LARGEST_PICTURE,
        "it is {width}x{height}, past the limit of {LARGEST_PICTURE} pixels a side"
    );
    Ok(reader)
}

pub fn decode(bytes: &[u8]) -> anyhow::Result<Image> {
    let mut reader = reader(bytes)?;
    let mut samples = vec![0; reader.output_buffer_size().context("it is too large")?];
    let frame = reader.next_frame(&mut samples).context("it is damaged or cut off")?;
    let rgb = |pixel: &[u8]| if let [red, green, blue, ..] = *pixel { [red, green, blue] } else { [pixel[0]; 3] };
    let pixels = samples[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).map(rgb).collect();
    Ok(Image { size: UVec2::new(frame.width, frame.height), pixels })
}

/// The scene that a picture carries.
pub fn scene_text(bytes: &[u8]) -> anyhow::Result<String> {
    let mut reader = reader(bytes)?;
    // An optimiser may have moved the chunk behind the pixels. Damage there need not cost a chunk before them.
    reader.finish().ok();
    let chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == KEYWORD).cloned();
    let mut chunk = chunk.context(
        "this picture carries no scene. Either colliscope did not write it, or an editor or a chat program \
         removed the scene; ask for the original file",
    )?;
    chunk.decompress_text_with_limit(super::scene_file::LARGEST as usize)?;
    Ok(chunk.get_text()?)
}
