//! The depth buffer: floats that run from 1 at the near plane to 0 at infinity.
//!
//! Depth falls as one over the distance, and floats grow finer toward zero at the same pace, so faces are told
//! apart to a millionth of their distance wherever the near plane is. With 24 fixed bits and the near plane at
//! 4 mm, faces half a metre apart at 200 m would share one depth.
//!
//! OpenGL 3.3 maps depth from -1..1 to 0..1, which rounds those fine floats away. Most drivers can switch that
//! off. On the rest, which include macOS, each fragment shader writes its own depth, at some cost in speed.

use std::ffi::CStr;

use glow::HasContext;
use glutin::display::{Display, GlDisplay};

pub(super) const FORMAT: u32 = glow::DEPTH_COMPONENT32F;
pub(super) const FARTHEST: f64 = 0.0;
pub(super) const IN_FRONT: u32 = glow::GEQUAL;
pub(super) const BEHIND: u32 = glow::LESS;
/// How far solid faces are set back, so that glass on them never z-fights: this share of their distance, which
/// is some eight roundings, plus what their depth changes over this share of a pixel.
pub(super) const SETBACK: [f32; 2] = [1e-6, 0.1];
/// A translucent surface comes forward by this share of its distance. It often lies in the plane of a solid one
/// with other corners, which round to other depths.
pub(super) const GLASS_LEAD: f32 = 1e-4;

type ClipControl = unsafe extern "system" fn(origin: u32, depth: u32);

/// Has clip space's depth of 0 to 1 stored as it is, and says whether the driver can. glow lacks this call.
pub(super) fn store_unmapped(gl: &glow::Context, display: &Display) -> bool {
    const NAME: &CStr = c"glClipControl";
    let address = display.get_proc_address(NAME);
    let is_offered = gl.supported_extensions().contains("GL_ARB_clip_control") && !address.is_null();
    if is_offered {
        // The extension gives the function this signature.
        unsafe { std::mem::transmute::<*const _, ClipControl>(address)(glow::LOWER_LEFT, glow::ZERO_TO_ONE) };
    }
    is_offered
}
