//! Binary STL: 80 bytes of anything, a count, and 50 bytes for each triangle.

use std::io::Read;

use glam::Vec3;

use super::push_facet;
use crate::arrays::{self, Mapped};
use crate::import::draft::{Draft, Numbering};
use crate::import::error::{Cause, Fault, Place};
use crate::import::limits;
use crate::import::records::{Records, Stretch};
use crate::import::source::{Buffered, Source};
use crate::mesh::bulk;
use crate::text::count;

const HEADER_BYTES: u64 = 84;
const FACET_BYTES: u64 = 50;

/// Whether a file that starts with `head` has just the length that its header would promise.
pub(in crate::import) fn has_promised_length(head: &[u8], len: u64) -> bool {
    promised_facets(head).is_some_and(|facets| HEADER_BYTES + FACET_BYTES * facets == len)
}

fn promised_facets(head: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*head.get(80..)?.first_chunk()?).into())
}

/// The file is one part, named `stem`.
pub(in crate::import) fn read(source: Source<'_>, stem: &str, warnings: &mut Vec<String>) -> Result<Draft, Fault> {
    let facets = facet_count(&source, warnings).map_err(|cause| cause.at(Place::Offset(source.len)))?;
    limits::TRIANGLES.check(facets)?;
    let first_normal = source.head.get(HEADER_BYTES as usize..).and_then(|body| body.first_chunk::<12>());
    let has_normals = first_normal.is_some_and(|normal| *normal != [0; 12]);
    let mut reader = Buffered::new(source.into_bytes());
    reader.read_exact(&mut [0; HEADER_BYTES as usize])?;

    let mut draft = Draft::default();
    draft.raw.start_part(stem);
    draft.reserve(3 * facets, facets);
    if has_normals {
        bulk::reserve(&mut draft.raw.normals, facets as usize);
        bulk::reserve(&mut draft.raw.corner_normals, facets as usize);
    }
    let records = Records {
        count: facets,
        numbering: Numbering::FromStretch,
        cut: &|bytes, most| {
            let records = most.min(bytes.len() as u64 / FACET_BYTES);
            Stretch { bytes: records * FACET_BYTES, records, lines: 0 }
        },
        parse: &|bytes, _, draft| bytes.as_chunks().0.iter().all(|facet| read_facet(facet, draft).is_ok()),
    };
    let mut facet = [0; FACET_BYTES as usize];
    for _ in records.read(&mut reader, 0, &mut draft)?.records..facets {
        reader.read_exact(&mut facet)?;
        read_facet(&facet, &mut draft)?;
    }
    Ok(draft)
}

#[inline]
fn read_facet(facet: &[u8; FACET_BYTES as usize], draft: &mut Draft) -> Result<(), Cause> {
    let numbers = facet.as_chunks().0;
    let vector = |at: usize| Vec3::from_array(arrays::from_fn(|axis| f32::from_le_bytes(numbers[at + axis])));
    push_facet(draft, &[3, 6, 9].mapped(|at| vector(at).as_dvec3()), vector(0), 0)
}

/// Holds the header's count against the file's length.
fn facet_count(source: &Source<'_>, warnings: &mut Vec<String>) -> Result<u64, Cause> {
    let promised = promised_facets(&source.head).ok_or(Cause::CutOff("it ends inside the header".to_owned()))?;
    let body = source.len.saturating_sub(HEADER_BYTES);
    let (room, loose_bytes) = (body / FACET_BYTES, body % FACET_BYTES);
    let triangles = |facets: u64| count(facets as usize, "triangle");
    let mismatch = format!("the header promises {} but there is room for {}", triangles(promised), triangles(room));
    if room < promised || (promised == 0 && loose_bytes > 0) {
        return Err(Cause::CutOff(mismatch));
    }
    if loose_bytes > 0 {
        let rest = count((body - FACET_BYTES * promised) as usize, "byte");
        warnings.push(format!("ignored {rest} after the last triangle"));
        return Ok(promised);
    }
    if room > promised {
        // An exporter that writes to a stream cannot go back to fill in the count.
        warnings.push(format!("{mismatch}, so all of them were read"));
    }
    Ok(room)
}
