//! Wavefront OBJ.
//!
//! The file is cut into chunks of whole statements. Each is parsed knowing nothing of the others, and
//! joined on in file order. So the text is never all in memory.

mod assembly;
mod chunk;
mod common;
mod cutter;
mod materials;
mod parts;
mod statement;

use std::ops::ControlFlow;
use std::path::Path;

use super::draft::Draft;
use super::error::{Cause, Fault};
use super::pipeline::{self, CHUNK_BYTES};
use super::source::Stream;
use assembly::Assembly;
use chunk::Chunk;
use cutter::Cutter;

/// `stem` names the faces that have no object or group. Material files are looked for in `folder`.
pub(super) fn read(
    text: Stream<'_>,
    stem: &str,
    folder: Option<&Path>,
    warnings: &mut Vec<String>,
) -> Result<Draft, Fault> {
    let (mut draft, libraries) = assemble(Cutter::new(text, CHUNK_BYTES), stem)?.finish()?;
    if let Some(folder) = folder {
        materials::colour(&mut draft.raw.materials, &libraries, folder, warnings);
    }
    Ok(draft)
}

/// A chunk's text, why it could not be read, and what it holds.
type Job = (Vec<u8>, Option<Cause>, Chunk);

fn assemble(mut cutter: Cutter<'_>, stem: &str) -> Result<Assembly, Fault> {
    let (mut assembly, mut fault) = (Assembly::new(stem), None);
    pipeline::run::<Job>(
        &mut |(text, failure, _)| cutter.next(text).map(|outcome| *failure = outcome.err()).is_some(),
        &|(text, failure, chunk)| match failure.take() {
            None => chunk.parse(text),
            Some(cause) => chunk.fail_to_read(cause),
        },
        &mut |(.., chunk)| {
            fault = assembly.append(chunk).err();
            if fault.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        },
    );
    fault.map_or(Ok(assembly), Err)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Progress;
    use crate::import::encoding;

    /// Everything that a load gives, as text.
    fn outcome(text: &[u8], chunk_bytes: usize) -> String {
        let mut warnings = Vec::new();
        let draft = assemble(Cutter::new(Box::new(text), chunk_bytes), "a").and_then(Assembly::finish);
        let mesh = draft.map(|(draft, _)| draft.finish(&mut warnings, &Progress::default()));
        format!("{mesh:?} {warnings:?}")
    }

    #[test]
    fn no_case_depends_on_where_chunks_are_cut() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/obj");
        let mut files: Vec<_> =
            folder.read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
        files
            .push(b"v 0 0 0\r\r\nv 1 \\ \r\r\n0 0\rvn 0 0 1\n\nv 0 1 0\nf -3//-1 \\\n\\\n-2//-2 -1\nzz\nzz\nyy".into());
        files.push(b"v 0 0 0\nv 1 0 0\nf -1 -2 -2\nf -1 -2 -3\nf -9 -1 -1\nv x".into());
        for text in files.iter().map(|file| encoding::text(file)) {
            let whole = outcome(&text, CHUNK_BYTES);
            for chunk_bytes in 1..=text.len() {
                assert_eq!(outcome(&text, chunk_bytes), whole, "in chunks of {chunk_bytes} bytes");
            }
        }
    }
}
