//! The attribute stream: differences between elements, stored a byte position at a time.

use super::{Fault, Stream, UNKNOWN_VERSION, unzigzag};
use crate::arrays::{self, Mapped};

/// Differences are packed in groups of this many.
const GROUP: usize = 16;
const MAX_BLOCK: usize = 256;

/// `stride` is a multiple of 4, from 4 to 256.
pub(super) fn decode(packed: &[u8], count: usize, stride: usize) -> Result<Vec<u8>, Fault> {
    let mut stream = Stream(packed);
    let channels = stride / 4;
    // Version 1 adds a byte for each four-byte channel, to the tail and to each block.
    let (extra, least_tail) = match stream.byte()? {
        0xa0 => (0, 32),
        0xa1 => (channels, 24),
        _ => return Err(UNKNOWN_VERSION),
    };
    let modes = stream.take_last(extra)?;
    let mut previous: Vec<[u8; 4]> = stream.take_last(stride)?.as_chunks().0.to_vec();
    stream.take_last(usize::saturating_sub(least_tail, stride + extra))?;

    let block_size = ((8192 / stride) & !(GROUP - 1)).min(MAX_BLOCK);
    let mut bytes = Vec::new();
    for first in (0..count).step_by(block_size) {
        let elements = block_size.min(count - first);
        let controls = stream.take(extra)?;
        bytes.resize((first + elements) * stride, 0);
        for (channel, value) in previous.iter_mut().enumerate() {
            let mut deltas = [[0; MAX_BLOCK]; 4];
            for (byte, deltas) in deltas.iter_mut().enumerate() {
                read_deltas(
                    &mut stream,
                    controls.get(channel).map(|control| control >> (2 * byte) & 3),
                    elements,
                    deltas,
                )?;
            }
            for (index, element) in bytes[first * stride..].chunks_exact_mut(stride).enumerate() {
                let delta = arrays::from_fn(|byte| deltas[byte][index]);
                *value = apply(modes.get(channel).copied().unwrap_or(0), *value, delta)?;
                element[4 * channel..][..4].copy_from_slice(value);
            }
        }
    }
    stream.finish().map(|()| bytes)
}

/// One byte position of every element of a block. Version 0 has no `control`.
fn read_deltas(
    stream: &mut Stream,
    control: Option<u8>,
    elements: usize,
    deltas: &mut [u8; MAX_BLOCK],
) -> Result<(), Fault> {
    let widths = match control {
        None => [0, 2, 4, 8],
        Some(0) => [0, 1, 2, 4],
        Some(1) => [1, 2, 4, 8],
        Some(2) => return Ok(()),
        Some(_) => return stream.take(elements).map(|literal| deltas[..elements].copy_from_slice(literal)),
    };
    let groups = elements.div_ceil(GROUP);
    let header = stream.take(groups.div_ceil(4))?;
    for (index, group) in deltas.chunks_exact_mut(GROUP).take(groups).enumerate() {
        read_group(stream, widths[usize::from(header[index / 4] >> (index % 4 * 2) & 3)], group)?;
    }
    Ok(())
}

fn read_group(stream: &mut Stream, bits: usize, group: &mut [u8]) -> Result<(), Fault> {
    let packed = stream.take(GROUP * bits / 8)?;
    match bits {
        0 => {}
        8 => group.copy_from_slice(packed),
        _ => {
            // All ones means that the real value follows the group as a whole byte.
            let escape = (1 << bits) - 1;
            for (index, delta) in group.iter_mut().enumerate() {
                let bit = index * bits;
                let shift = if bits == 1 { bit % 8 } else { 8 - bits - bit % 8 };
                let code = packed[bit / 8] >> shift & escape;
                *delta = if code == escape { stream.byte()? } else { code };
            }
        }
    }
    Ok(())
}

/// The next value of a channel, whose differences are of bytes, of 16-bit halves, or a rotated exclusive or.
fn apply(mode: u8, previous: [u8; 4], delta: [u8; 4]) -> Result<[u8; 4], Fault> {
    let [previous_word, delta_word] = [previous, delta].mapped(u32::from_le_bytes);
    let half = |shift: u32| (previous_word >> shift).wrapping_add(unzigzag(delta_word >> shift & 0xffff)) & 0xffff;
    match (mode & 15, mode >> 4) {
        (0, 0) => Ok(arrays::from_fn(|byte| previous[byte].wrapping_add(unzigzag(delta[byte].into()) as u8))),
        (1, 0) => Ok((half(0) | half(16) << 16).to_le_bytes()),
        (2, rotation) => Ok((previous_word ^ delta_word.rotate_right(rotation.into())).to_le_bytes()),
        _ => Err("has an unknown channel mode"),
    }
}
