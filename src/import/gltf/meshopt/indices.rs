//! The two index streams: triangles that reuse recent edges and vertices, and plain sequences.

use super::{Fault, Stream, UNKNOWN_VERSION, unzigzag};

/// The last sixteen values pushed.
#[derive(Default)]
struct Recent<T> {
    values: [T; 16],
    pushed: usize,
}

impl<T: Copy> Recent<T> {
    fn push(&mut self, value: T) {
        self.values[self.pushed % 16] = value;
        self.pushed += 1;
    }

    /// The newest has age 0.
    fn get(&self, age: u8) -> Result<T, Fault> {
        let index = self.pushed.checked_sub(usize::from(age) + 1).ok_or("refers to a triangle before the first")?;
        Ok(self.values[index % 16])
    }
}

/// Where a corner comes from.
#[derive(Clone, Copy)]
enum Source {
    /// The lowest index not used yet.
    Next,
    Recent {
        age: u8,
    },
    /// A step from the last explicit index.
    Step(i32),
    /// A difference from the last explicit index, read from the stream.
    Explicit,
}

impl Source {
    /// The meaning of a four-bit code in a triangle that shares no edge.
    fn of(code: u8) -> Self {
        match code {
            0 => Self::Next,
            15 => Self::Explicit,
            _ => Self::Recent { age: code - 1 },
        }
    }
}

struct Decoder<'a> {
    data: Stream<'a>,
    edges: Recent<[u32; 2]>,
    vertices: Recent<u32>,
    next: u32,
    last: u32,
}

pub(super) fn decode_triangles(packed: &[u8], count: usize) -> Result<Vec<u32>, Fault> {
    let mut data = Stream(packed);
    let has_steps = match data.byte()? {
        0xe0 => false,
        0xe1 => true,
        _ => return Err(UNKNOWN_VERSION),
    };
    let (codes, table) = (data.take(count)?, data.take_last(16)?);
    let mut decoder = Decoder { data, edges: Recent::default(), vertices: Recent::default(), next: 0, last: 0 };
    let mut indices = Vec::with_capacity(3 * codes.len());
    for &code in codes {
        let [a, b, c] = match (code >> 4, code & 15) {
            (15, entry @ ..14) => decoder.lone_triangle(Source::Next, table[usize::from(entry)])?,
            (15, first) => {
                let others = decoder.data.byte()?;
                if others == 0 {
                    decoder.next = 0;
                }
                decoder.lone_triangle(if first == 14 { Source::Next } else { Source::Explicit }, others)?
            }
            (edge, third) => {
                let source = match third {
                    13 if has_steps => Source::Step(-1),
                    14 if has_steps => Source::Step(1),
                    0 | 15 => Source::of(third),
                    age => Source::Recent { age },
                };
                let ([a, b], c) = (decoder.edges.get(edge)?, decoder.corner(source)?);
                decoder.remember(source, c);
                [a, b, c]
            }
        };
        decoder.edges.push([c, b]);
        decoder.edges.push([a, c]);
        indices.extend([a, b, c]);
    }
    decoder.data.finish().map(|()| indices)
}

impl Decoder<'_> {
    /// A triangle that shares no recent edge. `others` holds the codes of its second and third corners.
    fn lone_triangle(&mut self, first: Source, others: u8) -> Result<[u32; 3], Fault> {
        let sources = [first, Source::of(others >> 4), Source::of(others & 15)];
        let corners = [self.corner(sources[0])?, self.corner(sources[1])?, self.corner(sources[2])?];
        sources.into_iter().zip(corners).for_each(|(source, corner)| self.remember(source, corner));
        self.edges.push([corners[1], corners[0]]);
        Ok(corners)
    }

    fn corner(&mut self, source: Source) -> Result<u32, Fault> {
        let step = match source {
            Source::Next => {
                self.next = self.next.wrapping_add(1);
                return Ok(self.next.wrapping_sub(1));
            }
            Source::Recent { age } => return self.vertices.get(age),
            Source::Step(step) => step.cast_unsigned(),
            Source::Explicit => unzigzag(self.data.varint()?),
        };
        self.last = self.last.wrapping_add(step);
        Ok(self.last)
    }

    fn remember(&mut self, source: Source, corner: u32) {
        if !matches!(source, Source::Recent { .. }) {
            self.vertices.push(corner);
        }
    }
}

/// Each index is a difference from one of two earlier ones, chosen by its lowest bit.
pub(super) fn decode_sequence(packed: &[u8], count: usize) -> Result<Vec<u32>, Fault> {
    let mut stream = Stream(packed);
    if !matches!(stream.byte()?, 0xd0 | 0xd1) {
        return Err(UNKNOWN_VERSION);
    }
    stream.take_last(4)?;
    let (mut baselines, mut indices) = ([0_u32; 2], Vec::new());
    for _ in 0..count {
        let code = stream.varint()?;
        let baseline = &mut baselines[code as usize & 1];
        *baseline = baseline.wrapping_add(unzigzag(code >> 1));
        indices.push(*baseline);
    }
    stream.finish().map(|()| indices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_follows_two_baselines_and_must_end_at_its_tail() {
        // +5 on the first baseline, +1000 on the second, -1 on the first, +1 on the second.
        let stream = [0xd1, 20, 0xa1, 0x1f, 2, 5, 0, 0, 0, 0];
        assert_eq!(decode_sequence(&stream, 4), Ok(vec![5, 1000, 4, 1001]));
        assert_eq!(decode_sequence(&stream, 3), Err("has bytes left over"));
        assert_eq!(decode_sequence(&stream, usize::MAX), Err("ends early"));
    }
}
