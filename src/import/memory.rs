//! Refusing a scene that would not fit in memory, before any of it is made.
//!
//! Instances let a small file name any number of triangles, and running out of memory aborts the process.

use crate::arrays::Mapped;

/// A triangle's corners and normals, and its share of the tree and the grid.
const BYTES_PER_TRIANGLE: u64 = 96;
/// A position and a normal.
const BYTES_PER_VERTEX: u64 = 24;
/// Below this, asking is not worth the time.
const SURELY_FITS: u64 = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "its {} would need about {:.1} GiB of memory, which is more than is free; \
     open fewer instances, or use a machine with more",
    crate::text::count(*triangles, "triangle"),
    *bytes as f64 / f64::from(1 << 30)
)]
pub(crate) struct OutOfMemory {
    triangles: usize,
    bytes: u64,
}

pub(super) fn check(triangles: usize, vertices: usize) -> Result<(), OutOfMemory> {
    let [for_triangles, for_vertices] = [(triangles, BYTES_PER_TRIANGLE), (vertices, BYTES_PER_VERTEX)]
        .mapped(|(count, each)| (count as u64).saturating_mul(each));
    let bytes = for_triangles.saturating_add(for_vertices);
    if bytes <= SURELY_FITS || can_reserve(bytes) && free_bytes().is_none_or(|free| bytes <= free) {
        Ok(())
    } else {
        Err(OutOfMemory { triangles, bytes })
    }
}

/// This meets a limit on the address space, and on Windows the commit limit. Nothing is touched, so it costs no time.
fn can_reserve(bytes: u64) -> bool {
    let mut room: Vec<u8> = Vec::new();
    let is_reserved = usize::try_from(bytes).is_ok_and(|bytes| room.try_reserve_exact(bytes).is_ok());
    // Without this the compiler may drop an allocation that is never used, and take it to have succeeded.
    std::hint::black_box(&room);
    is_reserved
}

/// Linux promises more than it has, and kills the process later, so it must be asked. So must a container.
fn free_bytes() -> Option<u64> {
    let read = |path: &str| std::fs::read_to_string(path).ok();
    let report = read("/proc/meminfo")?;
    let kibibytes = |field: &str| {
        report.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse::<u64>().ok())
    };
    let free = (kibibytes("MemAvailable:")? + kibibytes("SwapFree:").unwrap_or(0)) << 10;
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    Some(limits.into_iter().filter_map(|path| read(path)?.trim().parse().ok()).fold(free, u64::min))
}
