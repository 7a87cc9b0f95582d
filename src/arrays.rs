//! Forms of `map`, `from_fn` and `resize` for short arrays that are always inlined.
//!
//! The standard ones are up to seven functions for each closure, and two of those are inlined only by link-time
//! optimisation. Without that, a loop over the corners of triangles takes half as long again.

/// The item for each index, made in that order.
#[inline(always)]
pub(crate) fn from_fn<T: Copy + Default, const N: usize>(mut item: impl FnMut(usize) -> T) -> [T; N] {
    let (mut items, mut index) = ([T::default(); N], 0);
    while index < N {
        items[index] = item(index);
        index += 1;
    }
    items
}

/// Lengthens a list as `resize` does, where only an item or two is missing.
#[inline(always)]
pub(crate) fn pad<T: Copy>(items: &mut Vec<T>, len: usize, item: T) {
    while items.len() < len {
        items.push(item);
    }
}

pub(crate) trait Mapped<T, const N: usize> {
    /// Calls `change` on each item, from the first to the last.
    fn mapped<U>(self, change: impl FnMut(T) -> U) -> [U; N];
}

macro_rules! mapped {
    ($($count:literal: $($item:ident)+;)+) => {$(
        impl<T> Mapped<T, $count> for [T; $count] {
            #[inline(always)]
            fn mapped<U>(self, mut change: impl FnMut(T) -> U) -> [U; $count] {
                let [$($item),+] = self;
                [$(change($item)),+]
            }
        }
    )+};
}

mapped! {
    2: a b;
    3: a b c;
    4: a b c d;
    6: a b c d e f;
    8: a b c d e f g h;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_changed_in_order() {
        let mut so_far = String::new();
        let changed = ["a", "b", "c", "d"].mapped(|letter| {
            so_far += letter;
            so_far.clone()
        });
        assert_eq!(changed, ["a", "ab", "abc", "abcd"]);
        assert_eq!(from_fn(|index| changed[index].len()), [1, 2, 3, 4]);
    }

    #[test]
    fn padding_lengthens_a_list_and_never_shortens_it() {
        let mut items = vec![1, 2];
        pad(&mut items, 4, 9);
        pad(&mut items, 3, 7);
        assert_eq!(items, [1, 2, 9, 9]);
    }
}
