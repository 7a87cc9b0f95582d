//! Stable sorts that are cheap to compile.
//!
//! The standard library compiles its whole sort anew for each closure, and we have some seventy. These share one.
//! On a long list they are slower, so the few hot sorts keep the standard ones.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

/// Up to this many items are sorted by insertion, as the standard library does, and with no allocation.
const SHORT: usize = 20;

pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// Works out each key once.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.len() > SHORT {
            let order = sorted_places(self.len(), &|a, b| compare(&self[a], &self[b]));
            return rearrange(order, &mut |a, b| self.swap(a, b));
        }
        for mut place in 1..self.len() {
            while place > 0 && compare(&self[place], &self[place - 1]).is_lt() {
                self.swap(place, place - 1);
                place -= 1;
            }
        }
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        rearrange(sorted_places(keys.len(), &|a, b| keys[a].cmp(&keys[b])), &mut |a, b| self.swap(a, b));
    }
}

/// Each once, ascending.
pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.order_by(T::cmp);
    items.dedup();
    items
}

/// The entries by their keys. A `BTreeMap` takes several times as long to compile as a hash map and this.
pub(crate) fn by_key<K: Ord, V>(map: FxHashMap<K, V>) -> Vec<(K, V)> {
    let mut entries = Vec::from_iter(map);
    entries.order_by(|a, b| a.0.cmp(&b.0));
    entries
}

/// For each place, where the item that belongs there is now.
#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Follows each cycle of the order once.
#[inline(never)]
fn rearrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_of_any_length_come_out_as_from_the_standard_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in (0..3 * SHORT).chain([1000]) {
            let mut expected: Vec<(u8, usize)> = (0..count).map(|nth| (rng.u8(..12), nth)).collect();
            let (mut plain, mut cached) = (expected.clone(), expected.clone());
            expected.sort_by_key(|item| item.0);
            plain.order_by_key(|item| item.0);
            cached.order_by_cached_key(|item| item.0);
            assert!(plain == expected && cached == expected, "{count} items");
        }
    }

    #[test]
    fn sets_and_maps_come_out_in_the_order_of_a_b_tree() {
        let entries = || (0..100).map(|nth| (nth * 37 % 41, nth));
        let expected = std::collections::BTreeMap::from_iter(entries());
        assert!(distinct(entries().map(|entry| entry.0)).iter().eq(expected.keys()));
        assert!(by_key(entries().collect()).into_iter().eq(expected));
    }
}
