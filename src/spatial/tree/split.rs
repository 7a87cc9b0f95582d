//! Where to cut a run of triangles in two.

use glam::{Vec3, Vec3A, Vec4};

use super::WIDTH;
use crate::mesh::bulk::{self, PIECE, partition, partition_on_all_cores};

/// The most triangles of a leaf.
pub(super) const LEAF: usize = 4;
/// Even runs up to this long are cut by count alone, so that their nodes and leaves come out full.
const SMALL_RUN: usize = 256;
/// The most triangles that are looked at to place one cut, quickly and with care.
const SAMPLE: usize = 128;
const CAREFUL_SAMPLE: usize = 4096;
/// Huge triangles that are rarer than one in this many may be missed by a sample.
const RARE: usize = 1024;

/// Where cuts are weighed with care, which takes three times as long and leaves nodes less full.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Care {
    Everywhere,
    WhereUneven,
}

/// A triangle's box. Its number rides in the spare lanes, in two halves that are exact as floats.
#[derive(Clone, Copy)]
pub(super) struct Item {
    min: Vec4,
    max: Vec4,
}

impl Item {
    #[inline]
    pub fn new(index: u32, [a, b, c]: [Vec3; 3]) -> Self {
        let [a, b, c] = [Vec3A::from(a), Vec3A::from(b), Vec3A::from(c)];
        Self { min: a.min(b).min(c).extend((index >> 16) as f32), max: a.max(b).max(c).extend((index & 0xffff) as f32) }
    }

    #[inline]
    pub fn index(&self) -> u32 {
        (self.min.w as u32) << 16 | self.max.w as u32
    }

    #[inline]
    fn center(&self) -> Vec4 {
        self.min * 0.5 + self.max * 0.5
    }

    #[inline]
    fn center_on(&self, axis: usize) -> f32 {
        self.min.as_ref()[axis & 3] * 0.5 + self.max.as_ref()[axis & 3] * 0.5
    }
}

/// The box round some triangles, and the size of the largest on each axis.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    min: Vec4,
    max: Vec4,
    largest: Vec4,
}

impl Extent {
    const EMPTY: Self = Self { min: Vec4::INFINITY, max: Vec4::NEG_INFINITY, largest: Vec4::ZERO };

    #[inline]
    pub fn of(items: &[Item]) -> Self {
        let of_piece = |items: &[Item]| items.iter().fold(Self::EMPTY, Self::including);
        if items.len() <= 2 * PIECE {
            of_piece(items)
        } else {
            bulk::map(items.chunks(PIECE), of_piece).into_iter().fold(Self::EMPTY, Self::union)
        }
    }

    pub fn corners(&self) -> (Vec3, Vec3) {
        (self.min.truncate(), self.max.truncate())
    }

    #[inline]
    fn including(self, item: &Item) -> Self {
        Self {
            min: self.min.min(item.min),
            max: self.max.max(item.max),
            largest: self.largest.max(item.max - item.min),
        }
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), largest: self.largest.max(other.largest) }
    }

    #[inline]
    fn size(&self) -> Vec3 {
        (self.max - self.min).truncate()
    }

    /// Whether some of `count` triangles are far larger than they would be if they tiled a sheet across the box.
    #[inline]
    pub fn is_uneven(&self, count: usize) -> bool {
        // A tiling gives 2 to 4 in place of this, and a rolled-up one about 16.
        const CROWDED: f32 = 24.0;
        let (largest, whole) = (self.largest.truncate().max_element(), self.size().max_element());
        largest * largest * count as f32 > CROWDED * whole * whole
    }

    /// Half the surface area, to which the chance of a visit is proportional.
    #[inline]
    pub fn half_area(&self) -> f32 {
        let size = self.size();
        size.x * size.y + size.z * (size.x + size.y)
    }
}

/// The triangles of a full leaf, node of leaves or node of those: the largest that is less than `count`.
pub(super) fn unit_within(count: usize) -> usize {
    [LEAF * WIDTH * WIDTH, LEAF * WIDTH].into_iter().find(|&unit| unit < count).unwrap_or(LEAF)
}

/// Reorders more than four items and returns how many go to the first side, which is never all or none.
pub(super) fn with_care(items: &mut [Item], extent: &Extent) -> usize {
    let stride = (items.len() / CAREFUL_SAMPLE) | 1;
    // More bins than these few items fill would only take time.
    let chosen = match items.len() {
        ..=32 => by_area::<8>(items, stride),
        33..=256 => by_area::<16>(items, stride),
        _ => by_size(items, extent).or_else(|| by_area::<32>(items, stride)),
    };
    chosen.unwrap_or_else(|| by_count(items, extent))
}

/// The same for items that are much alike, among which any cut near the middle is good.
pub(super) fn quickly(items: &mut [Item], extent: &Extent) -> usize {
    let chosen = if items.len() > SMALL_RUN { by_area::<8>(items, (items.len() / SAMPLE).max(5) | 1) } else { None };
    chosen.unwrap_or_else(|| by_count(items, extent))
}

/// Cuts across the longest side, at a count near the middle that fills whole nodes or leaves.
pub(super) fn by_count(items: &mut [Item], extent: &Extent) -> usize {
    let unit = unit_within(items.len()).min(LEAF * WIDTH);
    let middle = items.len().div_ceil(unit) / 2 * unit;
    let axis = extent.size().max_position();
    match items.len() {
        ..=8 => select_few::<8>(items, middle, axis, extent),
        9..=16 => select_few::<16>(items, middle, axis, extent),
        17..=32 => select_few::<32>(items, middle, axis, extent),
        33..=64 => select_few::<64>(items, middle, axis, extent),
        65..=SMALL_RUN => select_few::<SMALL_RUN>(items, middle, axis, extent),
        _ => _ = items.select_nth_unstable_by(middle, |a, b| a.center_on(axis).total_cmp(&b.center_on(axis))),
    }
    middle
}

/// Moves the `count` lowest of at most `N` items to the front. For a few, counting ranks takes more steps than
/// quickselect, but they are SIMD steps with no branch to mispredict.
fn select_few<const N: usize>(items: &mut [Item], count: usize, axis: usize, extent: &Extent) {
    let (mut keys, low) = ([i32::MAX; N], extent.min[axis]);
    for (position, (key, item)) in keys.iter_mut().zip(&*items).enumerate() {
        // The bits of a positive float order as it does. The position makes each key different.
        *key = (((item.center_on(axis) - low).abs().to_bits() as usize & !(N - 1)) | position) as i32;
    }
    let rank = |key: i32| keys.iter().map(|&other| u32::from(other < key)).sum::<u32>() as usize;
    let pivot = match N {
        ..=32 => keys.into_iter().find(|&key| rank(key) == count).unwrap_or(i32::MAX),
        _ => {
            let mut reordered = keys;
            *reordered[..items.len()].select_nth_unstable(count).1
        }
    };
    partition(items, |position, _| keys[position % N] < pivot);
}

/// Sets a few huge triangles apart. Left among small ones they would swell every box above them.
fn by_size(items: &mut [Item], extent: &Extent) -> Option<usize> {
    let threshold = extent.size().max_element() / 4.0;
    if extent.largest.truncate().max_element() < 2.0 * threshold {
        return None;
    }
    let is_huge = |item: &Item| (item.max - item.min).truncate().max_element() > threshold;
    let huge = bulk::map(items.chunks(PIECE), |piece| piece.iter().filter(|item| is_huge(item)).count());
    (1..=items.len() / RARE).contains(&huge.iter().sum()).then(|| partition_on_all_cores(items, is_huge))
}

/// The binned surface-area heuristic (Wald 2007), judged on a sample. An odd `stride` does not fall in step with
/// pairs of triangles or rows of a power of two.
fn by_area<const BINS: usize>(items: &mut [Item], stride: usize) -> Option<usize> {
    let sample = || items.iter().step_by(stride);
    let nothing = (Vec4::INFINITY, Vec4::NEG_INFINITY);
    let (low, high) = sample().map(Item::center).fold(nothing, |(low, high), c| (low.min(c), high.max(c)));
    let scale = Vec4::splat(BINS as f32) / (high - low);

    let mut bins = [[(Extent::EMPTY, 0); BINS]; 3];
    for item in sample() {
        let place = (item.center() - low) * scale;
        for (axis, bins) in bins.iter_mut().enumerate() {
            let (extent, count) = &mut bins[usize::from(place[axis] as u8).min(BINS - 1)];
            (*extent, *count) = (extent.including(item), *count + 1);
        }
    }
    let cuts = bins.iter().enumerate().filter_map(|(axis, bins)| Some((axis, cheapest_cut(bins)?)));
    let (axis, (cut, _)) = cuts.min_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b))?;
    let plane = low[axis] + cut as f32 / scale[axis];
    let first_side = partition_on_all_cores(items, |item| item.center_on(axis) < plane);
    (1..items.len()).contains(&first_side).then_some(first_side)
}

/// How many bins go to the first side, and what that costs.
fn cheapest_cut<const BINS: usize>(bins: &[(Extent, usize); BINS]) -> Option<(usize, f32)> {
    let join = |(a, m): (Extent, usize), (b, n): (Extent, usize)| (a.union(b), m + n);
    // A leaf costs the same however full it is, and a ray sees few of many. On real levels the square root spares a
    // tenth of the nodes and a fifth of the leaves that the usual plain count has rays visit.
    let cost = |(extent, count): (Extent, usize)| match count.div_ceil(LEAF) {
        0 => f32::INFINITY,
        leaves => extent.half_area() * (leaves as u32 as f32).sqrt(),
    };
    let mut costs = [0.0; BINS];
    let (mut before, mut after) = ((Extent::EMPTY, 0), (Extent::EMPTY, 0));
    for cut in 1..BINS {
        (before, after) = (join(before, bins[cut - 1]), join(after, bins[BINS - cut]));
        costs[cut] += cost(before);
        costs[BINS - cut] += cost(after);
    }
    costs.into_iter().enumerate().skip(1).filter(|(_, cost)| cost.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
}
