//! Where to cut a run of triangles in two.

use glam::{Vec3, Vec3A, Vec4};
use rayon::prelude::*;

/// Runs up to this long are cut by count alone, so that their nodes and leaves come out full.
const SMALL_RUN: usize = 64;
const BINS: usize = 8;
/// The most triangles that are looked at to place one cut.
const SAMPLE: usize = 128;
/// Near the root there are too few runs to keep the threads busy, so each is measured in pieces of this many.
const PIECE: usize = 1 << 16;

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
            items.par_chunks(PIECE).map(of_piece).reduce(|| Self::EMPTY, Self::union)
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

    /// Half the surface area, to which the chance of a visit is proportional.
    #[inline]
    pub fn half_area(&self) -> f32 {
        let size = self.size();
        size.x * size.y + size.z * (size.x + size.y)
    }
}

/// Reorders more than four items and returns how many go to the first side, which is never all or none.
pub(super) fn split(items: &mut [Item], extent: &Extent) -> usize {
    let chosen = if items.len() > SMALL_RUN { by_size(items, extent).or_else(|| by_area(items)) } else { None };
    chosen.unwrap_or_else(|| by_count(items, extent))
}

/// Cuts across the longest side, at a count near the middle that fills whole nodes or leaves.
pub(super) fn by_count(items: &mut [Item], extent: &Extent) -> usize {
    let unit = if items.len() > 16 { 16 } else { 4 };
    let middle = items.len().div_ceil(unit) / 2 * unit;
    let axis = extent.size().max_position();
    match items.len() {
        ..=16 => select_few::<16>(items, middle, axis, extent),
        17..=32 => select_few::<32>(items, middle, axis, extent),
        33..=SMALL_RUN => select_few::<SMALL_RUN>(items, middle, axis, extent),
        _ => _ = items.select_nth_unstable_by(middle, |a, b| a.center_on(axis).total_cmp(&b.center_on(axis))),
    }
    middle
}

/// Moves the `count` lowest of at most `N` items to the front. Counting ranks takes more steps than
/// quickselect, but they are SIMD steps with no branch to mispredict.
fn select_few<const N: usize>(items: &mut [Item], count: usize, axis: usize, extent: &Extent) {
    let (mut keys, low) = ([i32::MAX; N], extent.min[axis]);
    for (position, (key, item)) in keys.iter_mut().zip(&*items).enumerate() {
        // The bits of a positive float order as it does. The position makes each key different.
        *key = (((item.center_on(axis) - low).abs().to_bits() as usize & !(N - 1)) | position) as i32;
    }
    let rank = |key: i32| keys.iter().map(|&other| u32::from(other < key)).sum::<u32>() as usize;
    let pivot = keys.into_iter().find(|&key| rank(key) == count).unwrap_or(i32::MAX);
    partition(items, |position, _| keys[position % N] < pivot);
}

/// Sets a few huge triangles apart. Left among small ones they would swell every box above them.
fn by_size(items: &mut [Item], extent: &Extent) -> Option<usize> {
    let threshold = extent.size().max_element() / 4.0;
    if extent.largest.truncate().max_element() < 2.0 * threshold {
        return None;
    }
    let is_huge = |item: &Item| (item.max - item.min).truncate().max_element() > threshold;
    let huge = items.iter().filter(|item| is_huge(item)).count();
    (1..=items.len() / 4).contains(&huge).then(|| partition(items, |_, item| is_huge(item)))
}

/// The binned surface-area heuristic (Wald 2007), judged on a sample.
fn by_area(items: &mut [Item]) -> Option<usize> {
    // An odd stride does not fall in step with pairs of triangles or rows of a power of two.
    let sample = || items.iter().step_by((items.len() / SAMPLE).max(5) | 1);
    let nothing = (Vec4::INFINITY, Vec4::NEG_INFINITY);
    let (low, high) = sample().map(Item::center).fold(nothing, |(low, high), c| (low.min(c), high.max(c)));
    let scale = Vec4::splat(BINS as f32) / (high - low);

    let mut bins = [[(Extent::EMPTY, 0.0); BINS]; 3];
    for item in sample() {
        let place = (item.center() - low) * scale;
        for (axis, bins) in bins.iter_mut().enumerate() {
            let (extent, count) = &mut bins[usize::from(place[axis] as u8).min(BINS - 1)];
            (*extent, *count) = (extent.including(item), *count + 1.0);
        }
    }
    let cuts = bins.iter().enumerate().filter_map(|(axis, bins)| Some((axis, cheapest_cut(bins)?)));
    let (axis, (cut, _)) = cuts.min_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b))?;
    let plane = low[axis] + cut as f32 / scale[axis];
    let first_side = partition(items, |_, item| item.center_on(axis) < plane);
    (1..items.len()).contains(&first_side).then_some(first_side)
}

/// How many bins go to the first side, and what that costs.
fn cheapest_cut(bins: &[(Extent, f32); BINS]) -> Option<(usize, f32)> {
    let join = |(a, m): (Extent, f32), (b, n): (Extent, f32)| (a.union(b), m + n);
    let cost = |(extent, count): (Extent, f32)| if count > 0.0 { extent.half_area() * count } else { f32::INFINITY };
    let mut costs = [0.0; BINS];
    let (mut before, mut after) = ((Extent::EMPTY, 0.0), (Extent::EMPTY, 0.0));
    for cut in 1..BINS {
        (before, after) = (join(before, bins[cut - 1]), join(after, bins[BINS - cut]));
        costs[cut] += cost(before);
        costs[BINS - cut] += cost(after);
    }
    costs.into_iter().enumerate().skip(1).filter(|(_, cost)| cost.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// Moves the chosen items to the front and counts them. It swaps always, so that it never mispredicts.
fn partition(items: &mut [Item], goes_first: impl Fn(usize, &Item) -> bool) -> usize {
    let mut count = 0;
    for index in 0..items.len() {
        let chosen = goes_first(index, &items[index]);
        items.swap(count, index);
        count += usize::from(chosen);
    }
    count
}
