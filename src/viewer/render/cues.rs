//! Depth cues: creases, outlines and ambient occlusion, from the depth of the opaque surfaces.
//!
//! Crease lines from the mesh itself would be sharper, but they need its adjacency, and as many lines again to draw.

use glam::UVec2;
use glow::HasContext;

use super::passes::Pass;
use super::program::Program;
use super::{Gl, GlError, Target, depth};

/// The pixels in one draw call, which a software renderer fills in about a hundredth of a second.
const BAND: u32 = 120_000;

/// What the cues are worked out in.
pub struct Cues {
    depths: Texture,
    occlusion: Texture,
}

/// A texture that can be drawn into.
struct Texture {
    gl: Gl,
    id: glow::Texture,
    framebuffer: glow::Framebuffer,
    size: UVec2,
}

impl Cues {
    /// The one in `slot`, made anew when its size is not the one wanted.
    pub fn sized<'a>(slot: &'a mut Option<Self>, gl: &Gl, size: UVec2) -> Result<&'a Self, GlError> {
        let new = || {
            Ok(Self {
                depths: Texture::new(gl, size, depth::FORMAT)?,
                occlusion: Texture::new(gl, (size + 1) / 2, glow::R8)?,
            })
        };
        let cues = slot.take().filter(|cues| cues.depths.size == size).map_or_else(new, Ok)?;
        Ok(slot.insert(cues))
    }

    /// Shades what has been drawn into `canvas` so far, and leaves that bound.
    pub fn apply(&self, pass: &Pass, canvas: &Target) {
        let gl = pass.gl;
        pass.pacer.heavy_call(|| canvas.copy_into(Some(self.depths.framebuffer), UVec2::ZERO, glow::DEPTH_BUFFER_BIT));
        unsafe {
            gl.disable(glow::DEPTH_TEST);
            gl.disable(glow::BLEND);
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.occlusion.framebuffer));
            gl.viewport(0, 0, self.occlusion.size.x as i32, self.occlusion.size.y as i32);
        }
        self.begin(pass, &pass.programs.occlusion);
        fill(pass, self.occlusion.size);

        canvas.bind();
        self.begin(pass, &pass.programs.cues).set_texture("occlusion", 1, self.occlusion.id);
        unsafe {
            gl.enable(glow::BLEND);
            // Twice the product, so that the shader can lighten as well as darken.
            gl.blend_func_separate(glow::DST_COLOR, glow::SRC_COLOR, glow::ZERO, glow::ONE);
        }
        fill(pass, canvas.size);
        pass.reset_state();
    }

    fn begin<'p>(&self, pass: &Pass, program: &'p Program) -> &'p Program {
        let view = &pass.shot.view;
        pass.begin_on_screen(program);
        program.set_texture("depths", 0, self.depths.id);
        let points_per_pixel = view.size.y / f64::from(pass.shot.size.y);
        program.set("pixel_size", &[(view.point_size_at_depth(1.0) * points_per_pixel) as f32]);
        program.set("depth_span", &[view.depth_span() as f32]);
        program
    }
}

/// Draws over every pixel, in bands.
fn fill(pass: &Pass, size: UVec2) {
    let rows = (BAND / size.x).max(1);
    unsafe { pass.gl.enable(glow::SCISSOR_TEST) };
    for row in (0..size.y).step_by(rows as usize) {
        pass.pacer.heavy_call(|| unsafe {
            pass.gl.scissor(0, row as i32, size.x as i32, rows as i32);
            pass.gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
        });
    }
    unsafe { pass.gl.disable(glow::SCISSOR_TEST) };
}

impl Texture {
    fn new(gl: &Gl, size: UVec2, format: u32) -> Result<Self, GlError> {
        let (channels, attachment, filter) = match format {
            depth::FORMAT => (glow::DEPTH_COMPONENT, glow::DEPTH_ATTACHMENT, glow::NEAREST),
            _ => (glow::RED, glow::COLOR_ATTACHMENT0, glow::LINEAR),
        };
        let [width, height] = size.as_ivec2().to_array();
        unsafe {
            let (id, framebuffer) =
                (gl.create_texture().map_err(GlError::Driver)?, gl.create_framebuffer().map_err(GlError::Driver)?);
            let texture = Self { gl: gl.clone(), id, framebuffer, size };
            gl.bind_texture(glow::TEXTURE_2D, Some(id));
            let nothing = glow::PixelUnpackData::Slice(None);
            gl.tex_image_2d(glow::TEXTURE_2D, 0, format as i32, width, height, 0, channels, glow::FLOAT, nothing);
            for (name, value) in [
                (glow::TEXTURE_MIN_FILTER, filter),
                (glow::TEXTURE_MAG_FILTER, filter),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            ] {
                gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32);
            }
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, Some(id), 0);
            if format == depth::FORMAT {
                // OpenGL 3.3 takes a framebuffer that names a missing colour buffer as incomplete.
                gl.draw_buffer(glow::NONE);
                gl.read_buffer(glow::NONE);
            }
            match gl.check_framebuffer_status(glow::FRAMEBUFFER) {
                glow::FRAMEBUFFER_COMPLETE => Ok(texture),
                _ => Err(GlError::TooLarge { width: size.x, height: size.y }),
            }
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        unsafe {
            self.gl.delete_framebuffer(self.framebuffer);
            self.gl.delete_texture(self.id);
        }
    }
}
