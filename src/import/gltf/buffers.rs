//! Buffers and their views, each read on first use, so that those of images never are.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::document::{self, Document, size};
use super::{GltfError, MAX_UNPACKED_BYTES, entry, meshopt};
use crate::mesh::bulk::{self, lock};

/// How many numbers any file may decode to. Shared, sparse and compressed data let a few bytes name
/// any amount, so the rest must be earned by bytes that are really there.
const FREE_NUMBERS: usize = 1 << 26;
const NUMBERS_PER_BYTE: usize = 64;
/// The bytes of all external buffers together.
const MAX_EXTERNAL_BYTES: u64 = 16 << 30;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    folder: Option<&'a Path>,
    loaded: Vec<Cached<Cow<'a, [u8]>>>,
    /// For each view, its bytes if it is compressed.
    unpacked: Vec<Cached<Vec<u8>>>,
    file_bytes: usize,
    external_bytes: AtomicUsize,
    /// The external buffers that have been read, each with its hash.
    external_files: Mutex<Vec<(PathBuf, u64)>>,
    numbers_decoded: AtomicUsize,
}

impl<'a> Buffers<'a> {
    pub fn new(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        folder: Option<&'a Path>,
        file_bytes: usize,
    ) -> Self {
        Self {
            document,
            binary_chunk,
            folder,
            loaded: document.buffers.iter().map(|_| Cached::default()).collect(),
            unpacked: document.buffer_views.iter().map(|_| Cached::default()).collect(),
            file_bytes,
            external_bytes: AtomicUsize::new(0),
            external_files: Mutex::default(),
            numbers_decoded: AtomicUsize::new(0),
        }
    }

    /// To be called before decoding so many numbers, or making room for them.
    pub fn allow(&self, numbers: usize) -> Result<(), GltfError> {
        let bytes = self.file_bytes + self.external_bytes.load(Relaxed);
        let limit = bytes.saturating_mul(NUMBERS_PER_BYTE).saturating_add(FREE_NUMBERS);
        let add = |total: usize| Some(total.saturating_add(numbers)).filter(|&total| total <= limit);
        let (Ok(before) | Err(before)) = self.numbers_decoded.fetch_update(Relaxed, Relaxed, add);
        GltfError::within(before.saturating_add(numbers), limit, "decoded numbers for a file of its size").map(drop)
    }

    /// The files that have been read, in no particular order, and the sum of their hashes.
    pub fn external_files(&self) -> (Vec<PathBuf>, u64) {
        let files = lock(&self.external_files);
        let hash = files.iter().fold(0_u64, |sum, (_, hash)| sum.wrapping_add(*hash));
        (files.iter().map(|(path, _)| path.clone()).collect(), hash)
    }

    pub fn view(&self, index: usize) -> Result<&[u8], GltfError> {
        let view = entry(&self.document.buffer_views, "buffer view", index)?;
        let mut extensions = view.extensions.iter().flat_map(|extensions| &extensions.others);
        let Some((name, packing)) = extensions.find(|(name, _)| meshopt::EXTENSIONS.contains(&name.as_str())) else {
            return self.range(index, view.buffer.value(), view.byte_offset.map_or(0, size), size(view.byte_length));
        };
        let bytes = self.unpacked[index].get_or_make(|| {
            let packing: meshopt::Packing = document::extension(name, packing)?;
            let packed = self.range(index, packing.buffer, packing.byte_offset, packing.byte_length)?;
            let length = packing.count.saturating_mul(packing.byte_stride);
            self.allow(GltfError::within(length, MAX_UNPACKED_BYTES, "bytes in one compressed view")? / 4)?;
            let damaged =
                |cause| GltfError::damaged(format!("buffer view {index}"), format!("its meshopt data {cause}"));
            packing.unpack(packed).map_err(damaged)
        })?;
        Ok(bytes)
    }

    fn range(&self, view: usize, buffer: usize, offset: usize, length: usize) -> Result<&[u8], GltfError> {
        let (bytes, end) = (self.buffer(buffer)?, offset.saturating_add(length));
        let cause = || format!("it ends at offset {end}, past the {} bytes of buffer {buffer}", bytes.len());
        bytes.get(offset..end).ok_or_else(|| GltfError::damaged(format!("buffer view {view}"), cause()))
    }

    fn buffer(&self, index: usize) -> Result<&[u8], GltfError> {
        let buffer = entry(&self.document.buffers, "buffer", index)?;
        let (mut place, expected) = (format!("buffer {index}"), size(buffer.byte_length));
        let bytes = self.loaded[index].get_or_make(|| {
            let bytes = match (buffer.uri.as_deref(), self.binary_chunk) {
                (Some(uri), _) if is_embedded(uri) => {
                    embedded(uri).map_err(|cause| GltfError::damaged(&place, cause))?.into()
                }
                (Some(uri), _) => {
                    place = format!("its buffer \"{uri}\"");
                    self.external(uri, expected)?.into()
                }
                (None, Some(chunk)) if index == 0 => Cow::Borrowed(chunk),
                (None, _) => {
                    return Err(GltfError::damaged(place, "it has no uri, and there is no binary chunk for it"));
                }
            };
            if bytes.len() < expected {
                Err(GltfError::CutOff { place, found: bytes.len(), expected })
            } else {
                Ok(bytes)
            }
        })?;
        Ok(bytes)
    }

    fn external(&self, uri: &str, length: usize) -> Result<Vec<u8>, GltfError> {
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        // One letter before a colon is a drive. Two slashes name a host, which Windows would contact.
        let has_scheme = name.split('/').next().and_then(|start| start.find(':')).is_some_and(|colon| colon > 1);
        if has_scheme || name.starts_with("//") || name.starts_with("/??/") {
            return Err(GltfError::RemoteBuffer(uri.to_owned()));
        }
        let failed = |cause: String| GltfError::Buffer { uri: name.clone(), cause };
        let folder = self.folder.ok_or_else(|| failed("the glTF was not read from a folder".to_owned()))?;
        let limit = usize::try_from(MAX_EXTERNAL_BYTES).unwrap_or(usize::MAX);
        GltfError::within(
            self.external_bytes.load(Relaxed).saturating_add(length),
            limit,
            "bytes of external buffers",
        )?;
        // Some exporters write a name with a percent sign as it is.
        let read = |path: PathBuf| read_start(&path, length).map(|bytes| (path, bytes));
        let (path, bytes) = read(folder.join(&name))
            .or_else(|error| read(folder.join(uri)).or(Err(error)))
            .map_err(|error| failed(error.to_string()))?;
        let hash = xxhash_rust::xxh3::xxh3_64(&bytes);
        lock(&self.external_files).push((path, hash));
        self.external_bytes.fetch_add(bytes.len(), Relaxed);
        Ok(bytes)
    }
}

/// A value that the first thread to need it makes, while the others wait. Making it must start no parallel work,
/// during which that thread could take up a task that waits for it.
#[derive(Default)]
struct Cached<T> {
    value: OnceLock<T>,
    making: Mutex<()>,
}

impl<T> Cached<T> {
    fn get_or_make(&self, make: impl FnOnce() -> Result<T, GltfError>) -> Result<&T, GltfError> {
        let _making = lock(&self.making);
        match self.value.get() {
            Some(value) => Ok(value),
            None => make().map(|value| self.value.get_or_init(|| value)),
        }
    }
}

fn is_embedded(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

fn embedded(uri: &str) -> Result<Vec<u8>, String> {
    let (kind, data) = uri.split_once(',').ok_or("its data URI has no comma")?;
    let data = Cow::from(percent_decode_str(data));
    if !kind.ends_with(";base64") {
        return Ok(data.into_owned());
    }
    BASE64.decode(data).map_err(|error| format!("its base64 is damaged ({error})"))
}

fn read_start(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    // A pipe or a device could block for ever, even on opening.
    let found = path.metadata()?;
    if !found.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let length = found.len().min(length as u64);
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize)?;
    bulk::advise_huge_pages(&bytes);
    std::fs::File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
