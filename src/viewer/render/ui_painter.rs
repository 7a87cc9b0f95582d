//! egui's output, painted over the scene.

use glam::UVec2;
use glow::HasContext;

use super::{Gl, GlError, Target};

/// Holds the textures of one `egui::Context`.
pub struct UiPainter(egui_glow::Painter);

impl UiPainter {
    pub fn new(gl: &Gl) -> Result<Self, GlError> {
        let painter = egui_glow::Painter::new(gl.functions.clone(), "", None, false);
        painter.map(Self).map_err(|error| GlError::Driver(error.to_string()))
    }

    /// Paints into a target, or into the window for `None`.
    pub fn paint(
        &mut self,
        context: &egui::Context,
        mut output: egui::FullOutput,
        target: Option<&Target>,
        size: UVec2,
    ) {
        unsafe { self.0.gl().bind_framebuffer(glow::FRAMEBUFFER, target.map(|target| target.framebuffer)) };
        let primitives = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        self.0.paint_and_update_textures(
            size.to_array(),
            output.pixels_per_point,
            &primitives,
            &mut output.textures_delta,
        );
    }
}

impl Drop for UiPainter {
    fn drop(&mut self) {
        self.0.destroy();
    }
}
