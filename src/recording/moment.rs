//! How ticks are stored, and the world at one of them.
//!
//! A recording is cut into reels. Each starts with a keyframe, which holds every body, and goes on with changes alone.
//! A seek replays part of one reel, and so costs the same anywhere.

use std::sync::Arc;

use glam::{DQuat, DVec3, Quat};

use super::{Note, RecordedBody, RecordedContact, RecordedQuery, Recording, Traits};

/// The bodies by their slots. A slot is used again once its body has gone.
pub(super) type Slots = Vec<Option<RecordedBody>>;

#[derive(Clone, Debug, Default)]
pub(super) struct Reel {
    /// As they were before its first tick.
    pub keyframe: Arc<Slots>,
    pub ticks: Vec<TickStart>,
    /// Each takes the next values of those of the three lists that it names.
    pub changes: Vec<Change>,
    pub places: Vec<DVec3>,
    pub turns: Vec<Quat>,
    /// `None` removes the body.
    pub traits: Vec<Option<Arc<Traits>>>,
    pub contacts: Vec<RecordedContact>,
    pub queries: Vec<RecordedQuery>,
    pub notes: Vec<Note>,
}

/// How long the reel's lists were when a tick began.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TickStart {
    pub tick: u64,
    pub line: u64,
    pub changes: usize,
    pub contacts: usize,
    pub queries: usize,
}

/// A slot, and in the low bits what changes in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change(u32);

impl Change {
    pub const PLACE: u32 = 1;
    pub const TURN: u32 = 2;
    pub const TRAITS: u32 = 4;
    pub const TELEPORT: u32 = 8;
    const FLAG_BITS: u32 = 4;

    pub fn new(slot: usize, flags: u32) -> Self {
        Self((slot as u32) << Self::FLAG_BITS | flags)
    }

    fn slot(self) -> usize {
        (self.0 >> Self::FLAG_BITS) as usize
    }

    fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

impl Reel {
    /// Where the next tick would begin.
    pub fn end(&self) -> TickStart {
        let (changes, contacts, queries) = (self.changes.len(), self.contacts.len(), self.queries.len());
        TickStart { changes, contacts, queries, ..TickStart::default() }
    }

    pub fn shrink_to_fit(&mut self) {
        self.ticks.shrink_to_fit();
        self.changes.shrink_to_fit();
        self.places.shrink_to_fit();
        self.turns.shrink_to_fit();
        self.contacts.shrink_to_fit();
        self.queries.shrink_to_fit();
    }
}

/// The rotation that is stored for one that was read.
pub(super) fn restored(turn: Quat) -> DQuat {
    turn.as_dquat().normalize()
}

/// The world at the end of one tick, and what happened in that tick.
#[derive(Clone, Debug)]
pub struct Moment {
    slots: Slots,
    /// The slots that changed in this tick. One may be listed twice.
    changed: Vec<usize>,
    reel: Arc<Reel>,
    reel_number: usize,
    /// Of this tick in the reel.
    index: usize,
    /// How many places, turns and traits of the reel have been used.
    used: [usize; 3],
}

impl Moment {
    pub(super) fn at_start_of(reel: &Arc<Reel>, reel_number: usize) -> Self {
        let slots = Slots::clone(&reel.keyframe);
        let mut moment =
            Self { slots, changed: Vec::new(), reel: Arc::clone(reel), reel_number, index: 0, used: [0; 3] };
        moment.replay();
        moment
    }

    /// The game's number for it.
    pub fn tick(&self) -> u64 {
        self.start().tick
    }

    /// Every body that there is.
    pub fn bodies(&self) -> impl Iterator<Item = &RecordedBody> + Clone {
        self.slots.iter().flatten()
    }

    /// The body of this name.
    pub fn body(&self, name: &str) -> Option<&RecordedBody> {
        self.bodies().find(|body| body.name() == name)
    }

    /// The contacts of this tick.
    pub fn contacts(&self) -> &[RecordedContact] {
        &self.reel.contacts[self.start().contacts..self.end().contacts]
    }

    /// The queries of this tick.
    pub fn queries(&self) -> &[RecordedQuery] {
        &self.reel.queries[self.start().queries..self.end().queries]
    }

    /// Goes on to the next tick of its recording, which may have grown since, and says whether there is one. That is
    /// much cheaper than a seek.
    pub fn advance(&mut self, recording: &Recording) -> bool {
        let Some((reel_number, index)) = self.next_place(recording) else { return false };
        if reel_number != self.reel_number {
            self.used = [0; 3];
        }
        (self.reel, self.reel_number, self.index) = (Arc::clone(&recording.reels[reel_number]), reel_number, index);
        self.replay();
        true
    }

    pub(crate) fn next_tick(&self, recording: &Recording) -> Option<u64> {
        self.next_place(recording).map(|(reel, index)| recording.reels[reel].ticks[index].tick)
    }

    /// The line at which the tick starts.
    pub(crate) fn line(&self) -> u64 {
        self.start().line
    }

    pub(crate) fn slots(&self) -> &[Option<RecordedBody>] {
        &self.slots
    }

    pub(crate) fn changed_slots(&self) -> &[usize] {
        &self.changed
    }

    fn next_place(&self, recording: &Recording) -> Option<(usize, usize)> {
        let places = [(self.reel_number, self.index + 1), (self.reel_number + 1, 0)];
        places.into_iter().find(|&(reel, index)| recording.reels.get(reel).is_some_and(|reel| index < reel.ticks.len()))
    }

    fn start(&self) -> TickStart {
        self.reel.ticks[self.index]
    }

    fn end(&self) -> TickStart {
        self.reel.ticks.get(self.index + 1).copied().unwrap_or_else(|| self.reel.end())
    }

    fn replay(&mut self) {
        for slot in self.changed.drain(..) {
            self.slots[slot].iter_mut().for_each(|body| body.teleported = false);
        }
        let changes = self.start().changes..self.end().changes;
        let (reel, [places, turns, traits]) = (&*self.reel, &mut self.used);
        let next = |used: &mut usize| std::mem::replace(used, *used + 1);
        for &change in &reel.changes[changes] {
            self.changed.push(change.slot());
            if change.slot() >= self.slots.len() {
                self.slots.resize(change.slot() + 1, None);
            }
            let slot = &mut self.slots[change.slot()];
            if change.has(Change::TRAITS) {
                let (pose, teleported) = slot.as_ref().map(|body| (body.pose(), body.teleported)).unwrap_or_default();
                let body = |traits| RecordedBody { at: pose.at, rotation: pose.rotation, teleported, traits };
                *slot = reel.traits[next(traits)].clone().map(body);
            }
            let Some(body) = slot else { continue };
            if change.has(Change::PLACE) {
                body.at = reel.places[next(places)];
            }
            if change.has(Change::TURN) {
                body.rotation = restored(reel.turns[next(turns)]);
            }
            body.teleported |= change.has(Change::TELEPORT);
        }
    }
}
