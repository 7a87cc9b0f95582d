//! Off-screen colour and depth buffers.

use glam::UVec2;
use glow::HasContext;

use super::{Gl, GlError, depth};
use crate::viewer::draw::Color;

pub(super) const COLOR_AND_DEPTH: u32 = glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT;

/// RGB rows from the top.
#[derive(Clone, PartialEq)]
pub struct Image {
    pub size: UVec2,
    pub pixels: Vec<[u8; 3]>,
}

pub struct Target {
    gl: Gl,
    pub(super) framebuffer: glow::Framebuffer,
    renderbuffers: Vec<glow::Renderbuffer>,
    pub size: UVec2,
}

impl Target {
    pub fn new(gl: &Gl, size: UVec2, samples: i32) -> Result<Self, GlError> {
        let framebuffer = unsafe { gl.create_framebuffer() }.map_err(GlError::Driver)?;
        let mut target = Self { gl: gl.clone(), framebuffer, renderbuffers: Vec::new(), size };
        target.bind();
        let buffers = [(glow::RGBA8, glow::COLOR_ATTACHMENT0), (depth::FORMAT, glow::DEPTH_ATTACHMENT)];
        for (format, attachment) in buffers {
            let buffer = unsafe { gl.create_renderbuffer() }.map_err(GlError::Driver)?;
            target.renderbuffers.push(buffer);
            unsafe {
                gl.bind_renderbuffer(glow::RENDERBUFFER, Some(buffer));
                gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, samples, format, size.x as i32, size.y as i32);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, Some(buffer));
            }
        }
        match unsafe { gl.check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(target),
            _ => Err(GlError::TooLarge { width: size.x, height: size.y }),
        }
    }

    /// The target in `slot`, made anew when its size is not the one wanted.
    pub(super) fn sized<'a>(
        slot: &'a mut Option<Self>,
        gl: &Gl,
        size: UVec2,
        samples: i32,
    ) -> Result<&'a Self, GlError> {
        let target =
            slot.take().filter(|target| target.size == size).map_or_else(|| Self::new(gl, size, samples), Ok)?;
        Ok(slot.insert(target))
    }

    pub(super) fn bind(&self) {
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            self.gl.viewport(0, 0, self.size.x as i32, self.size.y as i32);
        }
    }

    /// Fills whichever target is bound, and its depth.
    pub(super) fn clear_bound(gl: &Gl, background: Color) {
        let [red, green, blue, _] = background.to_floats();
        unsafe {
            gl.depth_mask(true);
            gl.clear_color(red, green, blue, 1.0);
            gl.clear_depth_f64(depth::FARTHEST);
            gl.clear(COLOR_AND_DEPTH);
            gl.depth_mask(false);
        }
    }

    /// Copies to another target, or to the window for `None`, with its lower left at `corner`.
    pub(super) fn copy_to(&self, destination: Option<&Self>, corner: UVec2, buffers: u32) {
        self.copy_into(destination.map(|target| target.framebuffer), corner, buffers);
    }

    pub(super) fn copy_into(&self, framebuffer: Option<glow::Framebuffer>, corner: UVec2, buffers: u32) {
        let ([width, height], [x, y]) = (self.size.as_ivec2().to_array(), corner.as_ivec2().to_array());
        unsafe {
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer));
            self.gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, framebuffer);
            self.gl.blit_framebuffer(0, 0, width, height, x, y, x + width, y + height, buffers, glow::NEAREST);
        }
    }

    /// Returns once all that was sent has been drawn.
    pub fn wait(&self) {
        unsafe { self.gl.finish() };
    }

    pub fn read(&self) -> Image {
        let [width, height] = self.size.as_ivec2().to_array();
        let mut bottom_up = vec![[0_u8; 4]; self.size.element_product() as usize];
        self.bind();
        let bytes = glow::PixelPackData::Slice(Some(bottom_up.as_flattened_mut()));
        unsafe { self.gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, bytes) };
        let pixels = bottom_up.rchunks(width as usize).flatten().map(|&[red, green, blue, _]| [red, green, blue]);
        Image { size: self.size, pixels: pixels.collect() }
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        unsafe {
            self.gl.delete_framebuffer(self.framebuffer);
            self.renderbuffers.iter().for_each(|&buffer| self.gl.delete_renderbuffer(buffer));
        }
    }
}
