//! Moving chosen items to the front of a list, and sorting by that.

use std::cmp::Ordering;

use super::{map, take};

/// A long list is worked on in pieces of this many.
pub(crate) const PIECE: usize = 1 << 15;

/// Moves the chosen items to the front and counts them. It swaps always, so that it never mispredicts.
#[inline]
pub(crate) fn partition<T>(items: &mut [T], goes_first: impl Fn(usize, &T) -> bool) -> usize {
    let mut count = 0;
    for index in 0..items.len() {
        let chosen = goes_first(index, &items[index]);
        items.swap(count, index);
        count += usize::from(chosen);
    }
    count
}

/// The same, in an order that does not depend on the number of threads.
#[inline]
pub(crate) fn partition_on_all_cores<T: Send>(items: &mut [T], goes_first: impl Fn(&T) -> bool + Sync) -> usize {
    let of_piece = |piece: &mut [T]| partition(piece, |_, item| goes_first(item));
    if items.len() <= 8 * PIECE {
        return of_piece(items);
    }
    let counts = map(items.chunks_mut(PIECE), of_piece);
    join_pieces(items, &counts)
}

/// Takes pieces that each start with so many chosen items, and swaps those that are on the wrong side of the whole.
fn join_pieces<T: Send>(items: &mut [T], counts: &[usize]) -> usize {
    let middle: usize = counts.iter().sum();
    let (mut too_early, mut too_late) = (Vec::new(), Vec::new());
    for (number, (piece, &count)) in items.chunks_mut(PIECE).zip(counts).enumerate() {
        let (chosen, others) = piece.split_at_mut(count);
        let before_middle = middle.saturating_sub(number * PIECE);
        too_late.push(&mut chosen[before_middle.min(count)..]);
        let early = before_middle.saturating_sub(count).min(others.len());
        too_early.push(&mut others[..early]);
    }
    let mut pairs = Vec::new();
    while let (Some(early), Some(late)) = (too_early.last_mut(), too_late.last_mut()) {
        match (early.len(), late.len()) {
            (0, _) => drop(too_early.pop()),
            (_, 0) => drop(too_late.pop()),
            (a, b) => pairs.push((take(early, a.min(b)), take(late, a.min(b)))),
        }
    }
    map(pairs, |(early, late)| early.swap_with_slice(late));
    middle
}

/// An unstable sort. Unlike rayon's, it shares out even its first pass over the items.
pub(crate) fn sort<T: Copy + Ord + Send + Sync>(items: &mut [T]) {
    sort_by(items, &T::cmp);
}

pub(crate) fn sort_by<T: Copy + Send + Sync>(items: &mut [T], order: &(impl Fn(&T, &T) -> Ordering + Sync)) {
    /// The pivot is the median of this many.
    const SAMPLE: usize = 63;
    /// So many are sorted in about the time that it takes to wake a thread.
    const SHORT: usize = 4096;
    // A reference to a closure is called through a function that is not inlined.
    let direct = |a: &T, b: &T| (*order)(a, b);
    if items.len() > SHORT {
        let mut sample: Vec<T> = items.iter().step_by(items.len() / SAMPLE).copied().collect();
        sample.sort_unstable_by(direct);
        let pivot = sample[sample.len() / 2];
        let middle = partition_on_all_cores(items, |item| order(item, &pivot).is_lt());
        // A lopsided cut means many equal items, which the standard sort is good at.
        if middle.min(items.len() - middle) > items.len() / 16 {
            let (low, high) = items.split_at_mut(middle);
            map([low, high], |half| sort_by(half, order));
            return;
        }
    }
    items.sort_unstable_by(direct);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_keeps_its_items_and_has_the_chosen_ones_first() {
        let count = 9 * PIECE as u32 + 77;
        let choices: [fn(&u32) -> bool; 5] =
            [|_| true, |_| false, |n| n % 3 == 0, |&n| n > 100_000, |n| n.wrapping_mul(2_654_435_761) < 1 << 20];
        for is_chosen in choices {
            let mut items: Vec<u32> = (0..count).collect();
            let middle = partition_on_all_cores(&mut items, is_chosen);
            assert!(items[..middle].iter().all(is_chosen) && !items[middle..].iter().any(is_chosen));
            items.sort_unstable();
            assert!(items.into_iter().eq(0..count));
        }
    }

    #[test]
    fn a_long_list_is_sorted_whatever_its_order_and_however_many_items_are_equal() {
        let shapes: [fn(u32) -> u32; 5] = [|n| n, |n| !n, |_| 7, |n| n % 3, |n| n.wrapping_mul(2_654_435_761)];
        for shape in shapes {
            let mut items: Vec<u32> = (0..9 * PIECE as u32 + 77).map(shape).collect();
            let mut expected = items.clone();
            expected.sort_unstable();
            sort(&mut items);
            assert!(items == expected);
        }
    }
}
