//! The cached picture of what does not move, and the buffers that it is drawn in.

use glam::UVec2;
use glow::HasContext;

use super::costs::Quality;
use super::cues::Cues;
use super::passes::Pass;
use super::target::COLOR_AND_DEPTH;
use super::{Gl, GlError, Target};

const SAMPLES: i32 = 4;
/// Past this, multisampling would take gigabytes, and its effect could not be seen.
const MOST_MULTISAMPLED_PIXELS: u32 = 4096 * 4096;

pub struct Still {
    samples: i32,
    /// The last picture that was drawn whole.
    shown: Option<Target>,
    /// A finished picture is drawn here, so that the last one can be shown meanwhile.
    canvas: Option<Target>,
    cues: Option<Cues>,
}

impl Still {
    pub fn new(gl: &Gl) -> Self {
        let samples = SAMPLES.min(unsafe { gl.get_parameter_i32(glow::MAX_SAMPLES) });
        Self { samples: if samples > 1 { samples } else { 0 }, shown: None, canvas: None, cues: None }
    }

    pub fn shown(&self) -> Option<&Target> {
        self.shown.as_ref()
    }

    /// Draws as much of the shot's still items as the pass's pacer allows.
    pub fn draw(&mut self, pass: &Pass, quality: Quality) -> Result<(), GlError> {
        let (gl, list, size) = (pass.gl, &pass.shot.list, pass.shot.size);
        let pass = &Pass { coarseness: quality.coarseness, section: list.section, ..*pass };
        let samples = if size.element_product() <= MOST_MULTISAMPLED_PIXELS { self.samples } else { 0 };
        let shown = Target::sized(&mut self.shown, gl, size, 0)?;
        let canvas = if quality.is_finished { Target::sized(&mut self.canvas, gl, size, samples)? } else { shown };
        let has_cues = quality.is_finished && list.has_depth_cues && list.still.iter().any(|item| item.is_opaque());
        let cues = has_cues.then(|| Cues::sized(&mut self.cues, gl, size)).transpose()?;

        canvas.bind();
        pass.pacer.heavy_call(|| Target::clear_bound(gl, list.background));
        match cues {
            // Overlays come after, so that their colours stay pure.
            Some(cues) => {
                pass.items(list.still.iter().filter(|item| item.is_opaque()));
                cues.apply(pass, canvas);
                pass.items(list.still.iter().filter(|item| !item.is_opaque()));
            }
            None => pass.items(&list.still),
        }
        if quality.is_finished {
            pass.pacer.heavy_call(|| canvas.copy_to(Some(shown), UVec2::ZERO, COLOR_AND_DEPTH));
        }
        Ok(())
    }
}
