//! Letters that the built-in font lacks, from the system's fonts.
//!
//! egui's own provider for this would add the whole of the `windows` crate to a build.

use std::sync::{Arc, LazyLock};

use egui::epaint::text::{FallbackRequest, FontData, FontInsert};
use skrifa::MetadataProvider;

use crate::sorting::Order;

/// Read only once a letter is missing, which for most levels is never.
static SYSTEM_FONTS: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    fonts
});

pub fn fall_back_on_the_system(context: &egui::Context) {
    context.add_font_provider(Arc::new(|request: &FallbackRequest<'_>| font_with(request.cluster.chars().next()?)));
}

/// The plainest font that has this letter.
fn font_with(letter: char) -> Option<FontInsert> {
    let mut faces: Vec<_> = SYSTEM_FONTS.faces().collect();
    faces.order_by_key(|face| {
        let (name, weight) = (&face.post_script_name, face.weight.0.abs_diff(fontdb::Weight::NORMAL.0));
        (face.style != fontdb::Style::Normal, weight, face.monospaced, !name.contains("Sans"), name.len(), name)
    });
    faces.into_iter().find_map(|face| {
        let data = SYSTEM_FONTS.with_face_data(face.id, |bytes, index| {
            let font = skrifa::FontRef::from_index(bytes, index).ok()?;
            // A font of coloured bitmaps has the letter, but no outline that could be drawn.
            font.outline_glyphs().get(font.charmap().map(letter)?)?;
            Some(FontData::from_blob(Arc::new(bytes.to_vec()), index))
        })??;
        Some(FontInsert::new(&face.post_script_name, data, Vec::new()))
    })
}
