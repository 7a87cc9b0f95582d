//! Buffers on the GPU: the unit shapes, and each item's data.

use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::cast_slice;
use glam::{DVec3, Vec3, vec3};
use glow::HasContext;

use super::{Gl, GlError};
use crate::arrays::Mapped;
use crate::geometry::OrientedBox;
use crate::viewer::draw::{Item, cube_edges};

pub struct Buffer {
    gl: Gl,
    pub id: glow::Buffer,
    pub bytes: usize,
}

impl Buffer {
    /// One buffer that holds the pieces end to end.
    fn new(gl: &Gl, pieces: &[&[u8]]) -> Result<Self, GlError> {
        let bytes: usize = pieces.iter().map(|piece| piece.len()).sum();
        let too_large =
            || GlError::Driver(format!("no room for a buffer of {bytes} bytes; hide a layer or some parts"));
        let size = i32::try_from(bytes).map_err(|_| too_large())?;
        unsafe {
            let buffer = Self { gl: gl.clone(), id: gl.create_buffer().map_err(GlError::Driver)?, bytes };
            gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(buffer.id));
            gl.buffer_data_size(glow::COPY_WRITE_BUFFER, size, glow::STATIC_DRAW);
            if gl.get_error() == glow::OUT_OF_MEMORY {
                return Err(too_large());
            }
            let mut offset = 0;
            for piece in pieces.iter().filter(|piece| !piece.is_empty()) {
                gl.buffer_sub_data_u8_slice(glow::COPY_WRITE_BUFFER, offset, piece);
                offset += piece.len() as i32;
            }
            Ok(buffer)
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        unsafe { self.gl.delete_buffer(self.id) };
    }
}

pub struct SurfaceBuffers {
    pub positions: Buffer,
    pub colors: Buffer,
    pub triangles: Buffer,
}

pub struct SketchBuffers {
    pub faces: Buffer,
    pub hairlines: Buffer,
    pub wire_boxes: Buffer,
    pub lines: Buffer,
    pub balls: Buffer,
}

pub enum Buffers {
    Surface(SurfaceBuffers),
    Sketch(SketchBuffers),
}

impl Buffers {
    pub fn upload(gl: &Gl, item: &Item) -> Result<Self, GlError> {
        let buffer = |bytes: &[u8]| Buffer::new(gl, &[bytes]);
        Ok(match item {
            Item::Placed(item, _) => Self::upload(gl, item)?,
            Item::Surface(surface, _) => Self::Surface(SurfaceBuffers {
                positions: Buffer::new(gl, &[cast_slice(surface.mesh.positions()), cast_slice(&surface.copies)])?,
                colors: buffer(cast_slice(&surface.colors))?,
                triangles: buffer(cast_slice(surface.triangles.items()))?,
            }),
            Item::Sketch(sketch) => Self::Sketch(SketchBuffers {
                faces: buffer(cast_slice(sketch.faces.items()))?,
                hairlines: buffer(cast_slice(sketch.hairlines.items()))?,
                wire_boxes: buffer(cast_slice(sketch.wire_boxes.items()))?,
                lines: buffer(cast_slice(sketch.lines.items()))?,
                balls: buffer(cast_slice(sketch.balls.items()))?,
            }),
        })
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Surface(it) => it.positions.bytes + it.colors.bytes + it.triangles.bytes,
            Self::Sketch(it) => {
                it.faces.bytes + it.hairlines.bytes + it.wire_boxes.bytes + it.lines.bytes + it.balls.bytes
            }
        }
    }
}

/// A shape that is uploaded once and drawn by instances.
pub struct UnitShape {
    pub vertices: Buffer,
    pub mode: u32,
}

pub struct UnitShapes {
    pub cube: UnitShape,
    pub line: UnitShape,
    pub sphere: UnitShape,
}

impl UnitShapes {
    pub fn upload(gl: &Gl) -> Result<Self, GlError> {
        let shape =
            |vertices: &[Vec3], mode| Ok(UnitShape { vertices: Buffer::new(gl, &[cast_slice(vertices)])?, mode });
        let corners = OrientedBox { center: DVec3::ZERO, half_axes: DVec3::AXES }.corners();
        let cube: Vec<Vec3> = cube_edges().flatten().map(|corner| corners[corner].as_vec3()).collect();
        let quad = [vec3(0.0, 1.0, 0.0), vec3(0.0, -1.0, 0.0), vec3(1.0, 1.0, 0.0), vec3(1.0, -1.0, 0.0)];
        Ok(Self {
            cube: shape(&cube, glow::LINES)?,
            line: shape(&quad, glow::TRIANGLE_STRIP)?,
            sphere: shape(&sphere(), glow::TRIANGLES)?,
        })
    }
}

/// A unit sphere with two rings at the equator, one just above and one just below, that a capsule pulls apart.
fn sphere() -> Vec<Vec3> {
    const RINGS_PER_HALF: u8 = 12;
    const SEGMENTS: u8 = 48;
    let upper = (0..=RINGS_PER_HALF).map(|ring| (f32::from(ring) / f32::from(RINGS_PER_HALF) * FRAC_PI_2).max(1e-4));
    let latitudes: Vec<f32> = upper.clone().rev().map(|latitude| -latitude).chain(upper).collect();
    let point = |latitude: f32, segment: u8| {
        let longitude = f32::from(segment) / f32::from(SEGMENTS) * TAU;
        vec3(latitude.cos() * longitude.sin(), latitude.sin(), latitude.cos() * longitude.cos())
    };
    let quad =
        |band: &[f32], at: u8| [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].mapped(|(i, j)| point(band[i], at + j));
    latitudes.windows(2).flat_map(|band| (0..SEGMENTS).flat_map(move |at| quad(band, at))).collect()
}
