//! The data that is on the GPU.

use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::Buffers;
use super::{Gl, GlError};
use crate::viewer::draw::{DrawList, Item};

/// By each item's address. The item is kept, so that no other can take that address.
#[derive(Default)]
pub struct Uploads(FxHashMap<usize, (Item, Buffers)>);

impl Uploads {
    /// Uploads what is new, frees what is gone, and returns the bytes sent.
    pub fn update(&mut self, gl: &Gl, list: &DrawList) -> Result<usize, GlError> {
        let items = || list.still.iter().chain(&list.moving);
        let wanted: FxHashSet<usize> = items().map(Item::address).collect();
        self.0.retain(|address, _| wanted.contains(address));
        let mut bytes = 0;
        for item in items() {
            if self.get(item).is_none() {
                let buffers = Buffers::upload(gl, item)?;
                bytes += buffers.bytes();
                self.0.insert(item.address(), (item.clone(), buffers));
            }
        }
        Ok(bytes)
    }

    pub fn get(&self, item: &Item) -> Option<&Buffers> {
        self.0.get(&item.address()).map(|(_, buffers)| buffers)
    }
}
