//! A frame of the same [`App`] as the window shows, drawn off screen.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::{App, Output, theme};
use crate::files;
use crate::viewer::overlay::palette;
use crate::viewer::render::{Gl, Image, Pace, Renderer, Target, UiPainter};
use crate::viewer::saved::png;

/// egui sizes panels and floating areas in one pass and shows them in the next.
const PASSES: usize = 3;

/// The picture that the scene's view settings describe.
pub fn take(gl: &Gl, renderer: &mut Renderer, app: &mut App) -> anyhow::Result<Image> {
    let (size, scale) = (app.scene.settings.view.resolution, app.scene.settings.view.scale as f32);
    let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x as f32, size.y as f32) / scale);
    let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
    let (target, mut painter, context) = (Target::new(gl, size, 0)?, UiPainter::new(gl)?, theme::context());
    context.all_styles_mut(|style| style.animation_time = 0.0);

    let mut shot = None;
    let mut output = egui::FullOutput::default();
    for _ in 0..PASSES {
        output.append(context.run_ui(input.clone(), |ui| shot = app.frame(ui, Output::Picture)));
    }
    renderer.clear(Some(&target), palette::BACKGROUND);
    let drawn = shot.map(|shot| renderer.draw(&shot, Pace::Exact, Some(&target)));
    painter.paint(&context, output, Some(&target), size);
    drawn.context("the panel leaves no room for the scene; ask for a larger --resolution")??;
    Ok(target.read())
}

/// Writes what the window shows into the current folder, under the first number that is free.
pub fn screenshot(gl: &Gl, renderer: &mut Renderer, app: &mut App, with_panel: bool) -> anyhow::Result<PathBuf> {
    app.record_view(with_panel);
    let image = take(gl, renderer, app)?;
    let bytes = png::encode(&image, Some(app.scene.to_text(Path::new("shot.png"))?))?;
    let mut number = 0;
    loop {
        number += 1;
        let path = PathBuf::from(format!("{}-{number:03}.png", app.scene.stem()));
        let written =
            if path.exists() { Err(ErrorKind::AlreadyExists.into()) } else { files::write_new(&path, &bytes) };
        if !written.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
            written.with_context(|| format!("cannot write {}", path.display()))?;
            return Ok(std::path::absolute(&path).unwrap_or(path));
        }
    }
}
