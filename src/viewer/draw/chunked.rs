//! Primitives in spatial chunks, for culling, with coarser stand-ins for a moving camera.
//!
//! A software renderer pays for each primitive, however small, so the only way to be fast is to draw fewer.

use std::ops::Range;

use glam::{DVec3, U64Vec3};

use crate::geometry::Aabb;
use crate::mesh::bulk;

/// Bounds the draw calls, whatever the number of primitives.
const MOST_CHUNKS: usize = 256;
/// Fewer primitives than this draw faster than they can be culled or thinned.
const SMALLEST_CHUNK: usize = 2048;
/// Stand-ins double in size from one level to the next.
const MOST_DOUBLINGS: usize = 12;

pub struct Chunked<T> {
    /// The exact primitives, then each level of stand-ins.
    items: Vec<T>,
    /// Empty until [`Self::sort_into_chunks`].
    bounds: Vec<Aabb>,
    /// From exact to coarsest.
    levels: Vec<Level>,
    /// Whether the chunks must meet without a gap.
    pub is_surface: bool,
}

struct Level {
    /// The size of the detail that this level has lost.
    blur: f64,
    chunks: Vec<Range<usize>>,
}

impl<T> Default for Chunked<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for Chunked<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, bounds: Vec::new(), levels: Vec::new(), is_surface: false }
    }
}

impl<T: Copy + Send + Sync> Chunked<T> {
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Orders the primitives along a Morton curve and cuts that into chunks.
    pub fn sort_into_chunks(&mut self, bounds_of: impl Fn(&T) -> Aabb + Sync) {
        let count = self.items.len();
        if count <= SMALLEST_CHUNK {
            return;
        }
        let all = Aabb::around(self.sample().map(|item| bounds_of(item).center()));
        let scale = 1023.0 / all.size().max_element().max(f64::MIN_POSITIVE);
        let key =
            |index: usize| morton((bounds_of(&self.items[index]).center() - all.min) * scale) << 32 | index as u64;
        let mut order = bulk::tabulate(count, key);
        bulk::sort(&mut order);
        self.items = bulk::tabulate(count, |place| self.items[order[place] as u32 as usize]);

        let per_chunk = count.div_ceil(MOST_CHUNKS).max(SMALLEST_CHUNK);
        let chunk_bounds = |chunk: &[T]| chunk.iter().map(&bounds_of).fold(Aabb::EMPTY, Aabb::union);
        self.bounds = bulk::map(self.items.chunks(per_chunk), chunk_bounds);
        let chunks = bulk::spans(count, per_chunk).collect();
        self.levels = vec![Level { blur: 0.0, chunks }];
    }

    /// Adds ever coarser levels. `coarsen` gets the size to lose and each chunk of the level before.
    pub fn add_stand_ins(&mut self, bounds_of: impl Fn(&T) -> Aabb, coarsen: impl Fn(f64, &[&[T]]) -> Vec<Vec<T>>) {
        let mut sizes: Vec<f64> = self.sample().map(|item| bounds_of(item).size().max_element()).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let scene = self.bounds.iter().copied().fold(Aabb::EMPTY, Aabb::union);
        let Some(typical) = sizes.get(sizes.len() / 2) else { return };
        let finest = (typical * 2.0).max(scene.diagonal() / f64::from(1 << (MOST_DOUBLINGS + 2)));

        for blur in std::iter::successors(Some(finest), |blur| Some(blur * 2.0)).take(MOST_DOUBLINGS) {
            let Some(finer) = self.levels.last() else { return };
            let chunks: Vec<&[T]> = finer.chunks.iter().map(|range| &self.items[range.clone()]).collect();
            let before: usize = chunks.iter().map(|chunk| chunk.len()).sum();
            if before <= SMALLEST_CHUNK {
                return;
            }
            let coarser = coarsen(blur, &chunks);
            // A level that saves little is not worth its memory.
            if coarser.iter().map(Vec::len).sum::<usize>() < before * 2 / 3 {
                let append = |chunk: Vec<T>| {
                    let start = self.items.len();
                    self.items.extend(chunk);
                    start..self.items.len()
                };
                let chunks = coarser.into_iter().map(append).collect();
                self.levels.push(Level { blur, chunks });
            }
        }
    }

    /// The primitives of each level but the exact one.
    pub fn stand_ins_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let length = |level: &Level| level.chunks.iter().map(Range::len).sum::<usize>();
        let mut rest = &mut self.items[..];
        self.levels.iter().filter_map(move |level| rest.split_off_mut(..length(level))).skip(1)
    }

    /// What to draw. `allowed_blur` gives the detail that a chunk may lose, or `None` when it is out of view.
    pub fn ranges(&self, allowed_blur: impl Fn(&Aabb) -> Option<f64>) -> Vec<Range<usize>> {
        if self.levels.is_empty() {
            return std::iter::once(0..self.items.len()).filter(|all| !all.is_empty()).collect();
        }
        let level_of =
            |bounds| allowed_blur(bounds).and_then(|blur| self.levels.iter().rposition(|it| it.blur <= blur));
        let chosen: Vec<(&Aabb, Option<usize>)> = self.bounds.iter().map(|bounds| (bounds, level_of(bounds))).collect();
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for (number, level) in self.levels.iter().enumerate() {
            let at_level: Vec<&Aabb> = chosen.iter().filter(|it| it.1 == Some(number)).map(|it| it.0).collect();
            // Two levels do not meet, so the coarser runs on under its finer neighbours. A gap would pass for a crack.
            let underlies = |bounds: &Aabb| self.is_surface && at_level.iter().any(|other| other.overlaps(bounds));
            for (&(bounds, own), range) in chosen.iter().zip(&level.chunks) {
                if own.is_some_and(|own| own == number || own < number && underlies(bounds)) {
                    match ranges.last_mut() {
                        Some(last) if last.end == range.start => last.end = range.end,
                        _ => ranges.push(range.clone()),
                    }
                }
            }
        }
        ranges
    }

    fn sample(&self) -> impl Iterator<Item = &T> {
        self.items.iter().step_by((self.items.len() / 1024) | 1)
    }
}

/// Interleaves ten bits of each coordinate.
fn morton(place: DVec3) -> u64 {
    let mut bits = place.as_u64vec3().min(U64Vec3::splat(1023));
    for (shift, mask) in [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
        bits = (bits | bits << shift) & U64Vec3::splat(mask);
    }
    bits.x | bits.y << 1 | bits.z << 2
}
