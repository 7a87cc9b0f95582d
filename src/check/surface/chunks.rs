//! Sharing a pass over millions of items among the threads.

use std::ops::Range;

use crate::mesh::bulk;

/// It does not depend on the number of threads, so neither does the rounding of a sum.
const CHUNK: usize = 1 << 14;

/// What `work` makes of each stretch of the numbers below `count`, in order.
pub(super) fn in_chunks<T: Send>(count: usize, work: &(dyn Fn(Range<usize>) -> T + Sync)) -> Vec<T> {
    bulk::in_spans(count, CHUNK, work)
}

/// The runs of like items that start in a range, each to its end.
pub(super) fn runs_from<T>(
    items: &[T],
    range: Range<usize>,
    are_alike: impl Fn(&T, &T) -> bool + Copy,
) -> impl Iterator<Item = &[T]> {
    let starts_run = |&at: &usize| at == 0 || !are_alike(&items[at - 1], &items[at]);
    let start = range.clone().find(starts_run);
    let end = start.and_then(|_| (range.end..items.len()).find(starts_run)).unwrap_or(items.len());
    items[start.unwrap_or(end)..end].chunk_by(are_alike)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_is_seen_once_and_whole_even_if_it_is_longer_than_a_chunk() {
        let lengths = [1, CHUNK - 1, 3, 3 * CHUNK, 2, CHUNK];
        let items: Vec<usize> = (0..).zip(lengths).flat_map(|(key, length)| vec![key; length]).collect();
        let seen =
            in_chunks(items.len(), &|range| Vec::from_iter(runs_from(&items, range, PartialEq::eq).map(<[_]>::len)));
        assert_eq!(seen.concat(), lengths);
    }
}
