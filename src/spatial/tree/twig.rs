//! A node whose children are all leaves, in one cache line instead of four.
//!
//! Most nodes are such, and on a large mesh every query waits for one or two of them to come from memory.
//! Their boxes are rounded outward to 255 steps of a frame of their own, as in Ylitie, Karras and Laine (2017).

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

use super::{Node, WIDTH, lanes};
use crate::arrays::Mapped;
use crate::spatial::Boxes;

/// The bits of a frame's word that hold the exponent of its step. The rest are the top of its origin.
const EXPONENT: u32 = 0xff;
const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Twig {
    /// In steps: the lower planes on each axis, then the upper ones. An empty lane is inside out.
    pub planes: [[[u8; WIDTH]; 3]; 2],
    frames: [u32; 3],
    /// The others follow it.
    pub first_leaf: u32,
}

impl Twig {
    /// `None` for boxes at the very end of what `f32` holds.
    #[inline]
    pub fn new(node: &Node, first_leaf: u32) -> Option<Self> {
        let mut twig = Self { planes: [[[u8::MAX; WIDTH]; 3], [[0; WIDTH]; 3]], frames: [0; 3], first_leaf };
        for axis in 0..3 {
            let [low, high] = [0, 1].mapped(|side| node.boxes.mapped(|half| half.0[side][axis]));
            twig.frames[axis] = frame(low[0].min(low[1]).min_element(), high[0].max(high[1]).max_element())?;
            let (origin, step) = twig.frame(axis);
            let [low, high]: [[f32; WIDTH]; 2] = bytemuck::cast([low, high]);
            // The quotient is at most one step out, and the very sum that a query makes says which way.
            let (steps_to, plane) =
                (|at: f32| ((at - origin) / step) as u8, |steps: u8| origin + f32::from(steps) * step);
            for lane in lanes(node.occupied) {
                let (below, above) = (steps_to(low[lane]), steps_to(high[lane]));
                twig.planes[0][axis][lane] = (0..=below).rev().find(|&steps| plane(steps) <= low[lane])?;
                twig.planes[1][axis][lane] = (above..=u8::MAX).find(|&steps| plane(steps) >= high[lane])?;
            }
        }
        Some(twig)
    }

    /// Where the steps start on an axis, and how long each is. That is a power of two, so that its multiples are exact.
    #[inline(always)]
    pub fn frame(&self, axis: usize) -> (f32, f32) {
        let word = self.frames[axis];
        (f32::from_bits(word & !EXPONENT), f32::from_bits((word & EXPONENT) << MANTISSA_BITS))
    }

    /// A bit for each lane that has a leaf.
    #[inline(always)]
    pub fn occupied(&self) -> u32 {
        // Only an empty lane has the last step for its lower plane, and so the lanes that end the list are all ones.
        let empty = u64::from_le_bytes(self.planes[0][0]).leading_ones() / u8::BITS;
        0xff >> empty
    }

    /// The boxes of the first four lanes, or of the last four.
    #[inline(always)]
    pub fn boxes(&self, half: usize) -> Boxes {
        let plane = |side: usize, axis: usize| {
            let ((origin, step), steps) = (self.frame(axis), &self.planes[side][axis][4 * half..]);
            Vec4::new(steps[0].into(), steps[1].into(), steps[2].into(), steps[3].into()) * step + origin
        };
        Boxes([[plane(0, 0), plane(0, 1), plane(0, 2)], [plane(1, 0), plane(1, 1), plane(1, 2)]])
    }
}

/// The word of a frame that has both ends within its first 254 steps.
fn frame(least: f32, most: f32) -> Option<u32> {
    // Cutting off bits moves a negative number up, so it first goes down by as much.
    let origin = (least.to_bits() + if least < 0.0 { EXPONENT } else { 0 }) & !EXPONENT;
    let wanted = (most - f32::from_bits(origin)) / 253.0;
    let exponent = (wanted.to_bits() >> MANTISSA_BITS & EXPONENT) + 1;
    (f32::from_bits(origin).abs() < 1e30 && wanted < 1e30).then_some(origin | exponent)
}
