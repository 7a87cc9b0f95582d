//! A short list for each vertex, in two flat arrays.

#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    ends: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), items: Vec::new() }
    }
}

impl<T> Lists<T> {
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.ends.push(self.items.len());
    }

    /// Every list past the last one pushed is empty.
    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        let Some(&end) = self.ends.get(index) else { return &[] };
        &self.items[index.checked_sub(1).map_or(0, |previous| self.ends[previous])..end]
    }

    /// The items of all lists.
    pub fn items(&self) -> &[T] {
        &self.items
    }
}
