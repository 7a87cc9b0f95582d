//! Which fixed bodies are near a place, while some of them come, go and move.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::arrays::Mapped;
use crate::geometry::{Aabb, BoxTree};
use crate::level::{BodyKind, LevelOptions, shares_a_layer};
use crate::recording::{Moment, RecordedBody};

/// The tree is built anew once so many bodies, which have since come to rest, lie outside it.
const MOST_AT_REST_OUTSIDE: usize = 32;

#[derive(Clone, Default)]
pub(super) struct BroadPhase {
    /// By slots: round where a solid body is and where it was before it last changed.
    bounds: Vec<Option<Aabb>>,
    /// With the slot of each box.
    tree: Option<Arc<(BoxTree, Vec<usize>)>>,
    /// The slots that have changed since the tree was built, and are tried one by one.
    outside: BTreeSet<usize>,
    /// Those that changed in this tick.
    changed: BTreeSet<usize>,
}

impl BroadPhase {
    pub fn update(&mut self, moment: &Moment, before: &[Option<RecordedBody>], options: &LevelOptions) {
        self.bounds.resize(before.len(), None);
        self.changed.clear();
        for &slot in moment.changed_slots() {
            let [now, before] =
                [&moment.slots()[slot], &before[slot]].mapped(|it| it.as_ref().filter(|it| is_solid(it, options)));
            self.bounds[slot] = now.into_iter().chain(before).map(RecordedBody::bounds).reduce(Aabb::union);
            if self.bounds[slot].is_some() {
                self.changed.insert(slot);
            }
        }
        self.outside.extend(&self.changed);
        if self.outside.len() > self.changed.len() + MOST_AT_REST_OUTSIDE {
            let at_rest = (0..self.bounds.len()).filter(|slot| !self.changed.contains(slot));
            let (boxes, slots): (Vec<Aabb>, Vec<usize>) = at_rest.filter_map(|it| Some((self.bounds[it]?, it))).unzip();
            self.tree = Some(Arc::new((BoxTree::new(boxes), slots)));
            self.outside.clone_from(&self.changed);
        }
    }

    pub fn has_changed(&self, slot: usize) -> bool {
        self.changed.contains(&slot)
    }

    /// The slots whose boxes pass a test. Any box round one that passes must pass too.
    pub fn slots(&self, passes: impl Fn(&Aabb) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        if let Some((tree, slots)) = self.tree.as_deref() {
            tree.for_each(&passes, |index| found.push(slots[index]));
            found.retain(|slot| !self.outside.contains(slot));
        }
        for &slot in &self.outside {
            if self.bounds[slot].as_ref().is_some_and(&passes) {
                found.push(slot);
            }
        }
        found
    }
}

/// Whether it is fixed, and the user's options leave it in.
pub(super) fn is_solid(body: &RecordedBody, options: &LevelOptions) -> bool {
    body.kind() == BodyKind::Fixed
        && shares_a_layer(body.traits.layers, options.mask)
        && !is_named(&options.ignore, body)
        && !is_named(&options.kill, body)
        && (options.solid.is_empty() || is_named(&options.solid, body))
}

pub(super) fn is_named(filter: &crate::NameFilter, body: &RecordedBody) -> bool {
    !filter.is_empty() && filter.matches(body.name())
}
