//! Shader programs, from the GLSL in `shaders/`.

use glow::HasContext;

use super::{Gl, GlError};

macro_rules! glsl {
    ($file:literal) => {
        include_str!(concat!("../../../shaders/", $file))
    };
}

pub struct Programs {
    pub surface: Program,
    pub plain: Program,
    pub wire_box: Program,
    pub line: Program,
    pub ball: Program,
    pub occlusion: Program,
    pub cues: Program,
}

impl Programs {
    pub fn compile(gl: &Gl) -> Result<Self, GlError> {
        let switches = if gl.needs_own_depth { "#define OWN_DEPTH\n" } else { "" };
        let start = ["#version 330 core\n", switches, glsl!("camera.glsl")].concat();
        let link = |vertex, fragment| {
            let fragment = [&*start, glsl!("fragment.glsl"), fragment].concat();
            Program::link(gl, &[&*start, vertex].concat(), &fragment).map_err(GlError::Driver)
        };
        let on_screen = |fragment| {
            let fragment = [&*start, glsl!("depth.glsl"), fragment].concat();
            Program::link(gl, &[&*start, glsl!("screen.vert")].concat(), &fragment).map_err(GlError::Driver)
        };
        Ok(Self {
            occlusion: on_screen(glsl!("occlusion.frag"))?,
            cues: on_screen(glsl!("cues.frag"))?,
            surface: link(glsl!("surface.vert"), glsl!("surface.frag"))?,
            plain: link(glsl!("plain.vert"), glsl!("plain.frag"))?,
            wire_box: link(glsl!("wire_box.vert"), glsl!("plain.frag"))?,
            line: link(glsl!("line.vert"), glsl!("line.frag"))?,
            ball: link(glsl!("ball.vert"), glsl!("ball.frag"))?,
        })
    }
}

pub struct Program {
    gl: Gl,
    id: glow::Program,
}

impl Program {
    fn link(gl: &Gl, vertex: &str, fragment: &str) -> Result<Self, String> {
        unsafe {
            let program = Self { gl: gl.clone(), id: gl.create_program()? };
            for (kind, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = gl.create_shader(kind)?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(gl.get_shader_info_log(shader));
                }
                gl.attach_shader(program.id, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(program.id);
            if gl.get_program_link_status(program.id) { Ok(program) } else { Err(gl.get_program_info_log(program.id)) }
        }
    }

    pub fn bind(&self) {
        unsafe { self.gl.use_program(Some(self.id)) };
    }

    /// Has a sampler of the bound program read a texture.
    pub fn set_texture(&self, name: &str, unit: u32, texture: glow::Texture) {
        unsafe {
            self.gl.active_texture(glow::TEXTURE0 + unit);
            self.gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            self.gl.uniform_1_i32(self.gl.get_uniform_location(self.id, name).as_ref(), unit as i32);
        }
    }

    /// Sets a float, vector or 4×4 matrix of the bound program. One that it does not use is ignored.
    pub fn set(&self, name: &str, value: &[f32]) {
        unsafe {
            let location = self.gl.get_uniform_location(self.id, name);
            let location = location.as_ref();
            match value.len() {
                1 => self.gl.uniform_1_f32_slice(location, value),
                2 => self.gl.uniform_2_f32_slice(location, value),
                3 => self.gl.uniform_3_f32_slice(location, value),
                4 => self.gl.uniform_4_f32_slice(location, value),
                _ => self.gl.uniform_matrix_4_f32_slice(location, false, value),
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        unsafe { self.gl.delete_program(self.id) };
    }
}
