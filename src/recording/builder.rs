//! From lines to reels.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use glam::{DQuat, DVec3, Quat};
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::Cause;
use super::fields::{Fields, needed};
use super::moment::{Change, Reel, TickStart, restored};
use super::shapes::{Catalogue, Piece};
use super::{
    Figure, Header, Note, RecordedBody, RecordedContact, RecordedQuery, Recording, SIGNATURE, Traits, VERSION, limits,
    quick,
};
use crate::arrays::Mapped;
use crate::level::BodyKind;
use crate::query::Op;
use crate::{Units, text};

/// A reel ends once it has this many changes and ticks, so that a seek takes about a tenth of a millisecond,
const REEL_LENGTH: usize = 8192;
/// and this many for each body, so that keyframes take a small share of the memory.
const CHANGES_PER_KEYFRAME: usize = 8;

#[derive(Debug)]
pub(super) struct Builder {
    header: Header,
    /// Of the bodies that are given none.
    margin: f64,
    finished: Vec<Arc<Reel>>,
    reel: Reel,
    /// False while the lines are those before the first tick, which belong to it.
    has_ticked: bool,
    /// Whether the first tick is whole, since another has begun.
    pub is_under_way: bool,
    bodies: Vec<Option<Living>>,
    slot_of: FxHashMap<Box<[u8]>, usize>,
    free_slots: Vec<usize>,
    catalogue: Catalogue,
    figures: FxHashMap<(usize, [u64; 3]), Weak<Figure>>,
    facets: usize,
    body_count: u64,
    founders: u64,
    disturbed: Arc<FxHashSet<u64>>,
    /// For each kind of line that was passed over, the first and how many.
    skipped: BTreeMap<&'static str, (u64, usize)>,
}

#[derive(Debug)]
struct Living {
    traits: Arc<Traits>,
    at: DVec3,
    turn: Quat,
    /// Whether it is fixed only for want of a `kind`, until it moves.
    is_kind_guessed: bool,
    /// Whether it has been there since the first tick, just as it is.
    is_undisturbed: bool,
}

impl Builder {
    pub fn new(path: &Path, fields: &Fields, line: u64) -> Result<Self, Cause> {
        match fields.whole(SIGNATURE)? {
            None | Some(0) => return Err(Cause::NoHeader),
            Some(..=VERSION) => {}
            Some(newer) => return Err(Cause::Newer(newer)),
        }
        let is_rate = |rate: f64| (1e-3..=1e9).contains(&rate).then_some(rate);
        let named_units = fields.text("units").ok().flatten().and_then(|name| name.parse::<Units>().ok());
        let units = || fields.get("units", "the metres in one unit, such as 0.01");
        let level: Vec<String> = match fields.text("level") {
            Ok(one) => one.into_iter().map(String::from).collect(),
            Err(_) => fields.get("level", "a list of file names")?.unwrap_or_default(),
        };
        let header = Header {
            tick_rate: fields.checked("tick_rate", "a number from 0.001 to 1e9", is_rate)?.unwrap_or(60.0),
            up: fields.get("up", "\"y\" or \"z\"")?.unwrap_or_default(),
            units: named_units.map_or_else(units, |units| Ok(Some(units)))?.unwrap_or_default(),
            level: level.iter().map(|name| path.parent().unwrap_or(Path::new("")).join(name)).collect(),
        };
        Ok(Self {
            header,
            margin: fields.length("margin")?.unwrap_or(0.0),
            finished: Vec::new(),
            reel: Reel { ticks: vec![TickStart { line, ..TickStart::default() }], ..Reel::default() },
            has_ticked: false,
            is_under_way: false,
            bodies: Vec::new(),
            slot_of: FxHashMap::default(),
            free_slots: Vec::new(),
            catalogue: Catalogue::default(),
            figures: FxHashMap::default(),
            facets: 0,
            body_count: 0,
            founders: 0,
            disturbed: Arc::default(),
            skipped: BTreeMap::new(),
        })
    }

    pub fn recording(&self, path: PathBuf, more_warnings: impl Iterator<Item = String>) -> Recording {
        let skipped = self.skipped.iter().map(|(what, &(first, count))| {
            format!("skipped {} {what}, first at line {first}", text::count(count, "line"))
        });
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let warnings = skipped.chain(more_warnings).map(|warning| text::printable(&format!("{name}: {warning}")));
        Recording {
            warnings: warnings.collect(),
            path,
            header: self.header.clone(),
            reels: self.finished.iter().cloned().chain([Arc::new(self.reel.clone())]).collect(),
            founders: self.founders,
            disturbed: Arc::clone(&self.disturbed),
            body_count: self.body_count,
        }
    }

    pub fn skip(&mut self, what: &'static str, line: u64) {
        self.skipped.entry(what).or_insert((line, 0)).1 += 1;
    }

    /// Returns whether it knows the body.
    #[inline]
    pub fn add_move(&mut self, &quick::Move { name, at, rotation }: &quick::Move) -> bool {
        self.slot_of.get(name).copied().map(|slot| self.change(slot, None, at, rotation, false)).is_some()
    }

    pub fn add(&mut self, fields: &Fields, line: u64) -> Result<(), Cause> {
        if fields.raw(SIGNATURE).is_some() {
            return Err(Cause::SecondHeader);
        }
        let tick = fields.whole("tick")?.map(|tick| self.start_tick(tick, line)).transpose()?;
        let known = |name: &str| self.bodies[*self.slot_of.get(name.as_bytes())?].as_ref();
        let intern = |name: &str| known(name).map_or_else(|| name.into(), |body| Arc::clone(&body.traits.name));
        if let Some(op) = fields.text("op")? {
            match Op::ALL.into_iter().find(|known| known.name() == op && *known != Op::Cell) {
                Some(op) => self.reel.queries.push(RecordedQuery::read(op, fields, self.header.up, &intern, line)?),
                None => self.skip("with an `op` other than ray, sweep, slide, contact and closest", line),
            }
        } else if let Some(body) = fields.name("contact")? {
            match RecordedContact::read(&body, fields, &intern, line)? {
                Some(contact) => self.reel.contacts.push(contact),
                None => self.skip("with a contact whose normal is zero", line),
            }
        } else if let Some(name) = fields.name("remove")? {
            self.remove(&name, line);
        } else if let Some(name) = fields.name("define")? {
            self.catalogue.define(&name, needed(fields.given("shape"), "define", "shape")?, self.header.up)?;
        } else if let Some(name) = fields.name("body")? {
            self.add_body(&name, fields)?;
        } else if tick.is_none() && fields.given("note").is_none() {
            self.skip("with none of `tick`, `body`, `remove`, `define`, `contact`, `op` and `note`", line);
        }
        if let Some(text) = fields.text("note")? {
            self.reel.notes.push(Note::read(&text, fields, self.tick())?);
        }
        Ok(())
    }

    fn tick(&self) -> u64 {
        self.reel.ticks.last().map_or(0, |start| start.tick)
    }

    fn start_tick(&mut self, tick: u64, line: u64) -> Result<(), Cause> {
        if !std::mem::replace(&mut self.has_ticked, true) {
            self.reel.ticks[0] = TickStart { tick, line, ..TickStart::default() };
            self.reel.notes.iter_mut().for_each(|note| note.tick = tick);
        } else if tick < self.tick() {
            return Err(Cause::TickFalls { tick, last: self.tick() });
        } else if tick > self.tick() {
            if !std::mem::replace(&mut self.is_under_way, true) {
                // At once, so that the scenery does not seem to change whenever one of them first moves.
                for body in self.bodies.iter_mut().flatten().filter(|body| body.traits.kind != BodyKind::Fixed) {
                    body.is_undisturbed = false;
                    Arc::make_mut(&mut self.disturbed).insert(body.traits.serial);
                }
            }
            let length =
                self.reel.changes.len() + self.reel.ticks.len() + self.reel.contacts.len() + self.reel.queries.len();
            if length >= REEL_LENGTH.max(CHANGES_PER_KEYFRAME * self.bodies.len()) {
                self.start_reel();
            }
            self.reel.ticks.push(TickStart { tick, line, ..self.reel.end() });
        }
        Ok(())
    }

    fn start_reel(&mut self) {
        let as_recorded = |&Living { ref traits, at, turn, .. }: &Living| RecordedBody {
            at,
            rotation: restored(turn),
            teleported: false,
            traits: Arc::clone(traits),
        };
        let next = Reel {
            keyframe: Arc::new(self.bodies.iter().map(|body| body.as_ref().map(as_recorded)).collect()),
            changes: Vec::with_capacity(self.reel.changes.len()),
            places: Vec::with_capacity(self.reel.places.len()),
            turns: Vec::with_capacity(self.reel.turns.len()),
            ..Reel::default()
        };
        self.reel.shrink_to_fit();
        self.finished.push(Arc::new(std::mem::replace(&mut self.reel, next)));
    }

    fn add_body(&mut self, name: &str, fields: &Fields) -> Result<(), Cause> {
        let slot = self.slot_of.get(name.as_bytes()).copied();
        let before = slot.and_then(|slot| self.bodies[slot].as_ref()).map(|body| Arc::clone(&body.traits));
        let shape = fields.given("shape").map(|shape| self.catalogue.read(shape, self.header.up)).transpose()?;
        let old = before.as_deref();
        let figure = self.figure(
            shape.or_else(|| old.map(|old| Arc::clone(&old.figure.unscaled))).unwrap_or_default(),
            fields.vector("scale")?.or(old.map(|old| old.figure.scale)).unwrap_or(DVec3::ONE),
        );
        let kind = fields.get("kind", "\"fixed\", \"moving\" or \"trigger\"")?;
        let ignores = fields.names("ignores")?.map(Arc::from);
        let traits = Traits {
            serial: old.map_or(self.body_count, |old| old.serial),
            name: old.map_or_else(|| name.into(), |old| Arc::clone(&old.name)),
            kind: kind.or(old.map(|old| old.kind)).unwrap_or_default(),
            layers: fields.bits("layers")?.or(old.map(|old| old.layers)).unwrap_or(1),
            mask: fields.bits("mask")?.or(old.map(|old| old.mask)).unwrap_or(u32::MAX),
            ignores: ignores.or_else(|| old.map(|old| Arc::clone(&old.ignores))).unwrap_or_default(),
            margin: fields.length("margin")?.or(old.map(|old| old.margin)).unwrap_or(self.margin),
            continuous: fields.flag("continuous")?.or(old.map(|old| old.continuous)).unwrap_or(false),
            figure,
        };
        let (at, rotation, teleport) = (fields.vector("at")?, fields.rotation()?, fields.flag("teleport")?);
        let facets = self.facets - old.map_or(0, |old| old.figure.most_facets) + traits.figure.most_facets;
        limits::check(facets, limits::TRIANGLES, "triangles in the bodies of one tick")?;
        limits::check(self.slot_of.len() + usize::from(slot.is_none()), limits::BODIES, "bodies in one tick")?;
        self.facets = facets;

        let traits = old.is_none_or(|old| !old.is_like(&traits)).then(|| Arc::new(traits));
        let slot = slot.unwrap_or_else(|| self.bring_in(traits.clone().expect("a new body has new traits")));
        self.bodies[slot].iter_mut().for_each(|body| body.is_kind_guessed &= kind.is_none());
        self.change(slot, traits, at, rotation, teleport == Some(true));
        Ok(())
    }

    fn figure(&mut self, pieces: Arc<[Piece]>, scale: DVec3) -> Arc<Figure> {
        // A figure that is alive keeps its pieces alive, so their address stands for them.
        let known = self.figures.entry((pieces.as_ptr().addr(), scale.to_array().mapped(f64::to_bits))).or_default();
        known.upgrade().unwrap_or_else(|| {
            let figure = Arc::new(Figure::new(pieces, scale));
            *known = Arc::downgrade(&figure);
            figure
        })
    }

    fn bring_in(&mut self, traits: Arc<Traits>) -> usize {
        let slot = self.free_slots.pop().unwrap_or(self.bodies.len());
        self.bodies.resize_with(self.bodies.len().max(slot + 1), || None);
        self.slot_of.insert(traits.name.as_bytes().into(), slot);
        let is_undisturbed = !self.is_under_way;
        // No place is equal to NaN, so its first one is no move, and is always stored.
        self.bodies[slot] =
            Some(Living { traits, at: DVec3::NAN, turn: Quat::IDENTITY, is_kind_guessed: true, is_undisturbed });
        self.body_count += 1;
        self.founders += u64::from(is_undisturbed);
        slot
    }

    /// Stores only what differs, since many games write every body in every tick.
    #[inline]
    fn change(
        &mut self,
        slot: usize,
        mut traits: Option<Arc<Traits>>,
        at: Option<DVec3>,
        rotation: Option<DQuat>,
        teleport: bool,
    ) {
        let is_under_way = self.is_under_way;
        let (Some(body), reel) = (&mut self.bodies[slot], &mut self.reel) else { return };
        let is_new = body.at.x.is_nan();
        let mut flags = if teleport { Change::TELEPORT } else { 0 };
        if let Some(at) = at.or(is_new.then_some(DVec3::ZERO)).filter(|&at| at != body.at) {
            (body.at, flags) = (at, flags | Change::PLACE);
            reel.places.push(at);
        }
        if let Some(turn) = rotation.map(DQuat::as_quat).filter(|&turn| turn != body.turn) {
            (body.turn, flags) = (turn, flags | Change::TURN);
            reel.turns.push(turn);
        }
        if body.is_kind_guessed && flags != 0 && !is_new && is_under_way {
            body.is_kind_guessed = false;
            traits = Some(Arc::new(Traits {
                kind: BodyKind::Moving,
                ..Traits::clone(traits.as_ref().unwrap_or(&body.traits))
            }));
        }
        if let Some(traits) = traits {
            (body.traits, flags) = (Arc::clone(&traits), flags | Change::TRAITS);
            reel.traits.push(Some(traits));
        }
        if flags != 0 {
            reel.changes.push(Change::new(slot, flags));
            if is_under_way && std::mem::take(&mut body.is_undisturbed) {
                Arc::make_mut(&mut self.disturbed).insert(body.traits.serial);
            }
        }
    }

    fn remove(&mut self, name: &str, line: u64) {
        let slot = self.slot_of.remove(name.as_bytes());
        let Some((slot, body)) = slot.and_then(|slot| Some((slot, self.bodies[slot].take()?))) else {
            return self.skip("with `remove` for a body that is not there", line);
        };
        if body.is_undisturbed {
            Arc::make_mut(&mut self.disturbed).insert(body.traits.serial);
        }
        self.facets -= body.traits.figure.most_facets;
        self.free_slots.push(slot);
        self.reel.changes.push(Change::new(slot, Change::TRAITS));
        self.reel.traits.push(None);
    }
}
