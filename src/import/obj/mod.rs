//! Wavefront OBJ.
//!
//! The file is cut into chunks of whole statements. Each thread reads the next chunk, parses it
//! knowing nothing of the others, and hands it in to be joined on in file order. So the text is
//! never all in memory, and each chunk is parsed while it is still in the cache.

mod assembly;
mod chunk;
mod common;
mod cutter;
mod materials;
mod parts;
mod queue;
mod statement;

use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;

use super::draft::Draft;
use super::error::Fault;
use super::source::Stream;
use assembly::Assembly;
use chunk::Chunk;
use cutter::Cutter;
use queue::{Queue, lock};

/// Small enough that a chunk's text and its numbers share a core's cache.
const CHUNK_BYTES: usize = 256 << 10;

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

fn assemble(cutter: Cutter<'_>, stem: &str) -> Result<Assembly, Fault> {
    let cutter = Mutex::new(cutter);
    let queue = Queue::new(Assembly::new(stem));
    (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).for_each(|_| {
        let (mut text, mut chunk) = (Vec::new(), Chunk::default());
        loop {
            let Some((number, outcome)) = lock(&cutter).next(&mut text) else { break };
            match outcome {
                Ok(()) => chunk.parse(&text),
                Err(cause) => chunk.fail_to_read(cause),
            }
            let Some(emptied) = queue.hand_in(number, chunk) else { break };
            chunk = emptied;
        }
    });
    queue.finish()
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
