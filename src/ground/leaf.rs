//! What a square of the atlas holds: open ground, or columns and the regions that they join into.

use glam::IVec2;

use super::plain::{Floor, Plain};
use super::tile::{Tile, with_scratch};
use super::window::{Face, Window};
use super::{Columns, Footing, Lattice, Place, Site, Span, Square};
use crate::disjoint_sets::DisjointSets;
use crate::mesh::bulk;

/// Columns along the side of the smallest square, which is the only kind that has them.
pub(crate) const SIDE: i32 = 8;

/// A square with more triangles than this is split unseen, since any one of them may force that.
const MOST_TRIANGLES: usize = 4096;

/// A square of this side with `MANY` triangles, or of half of it with any, is split to the end at once. Handing its
/// faces down is much cheaper than asking the mesh again for each quarter.
const WHOLE: i32 = 8 * SIDE;
const MANY: usize = 256;

/// What the void and deadly places have for a region.
pub(super) const NO_REGION: u32 = u32::MAX;

pub(super) enum Form {
    Plain(Plain),
    Fine(Tile<SIDE>),
}

/// A square as it was surveyed, with its spans and regions numbered from zero.
pub(super) struct Surveyed {
    pub form: Form,
    /// For each span, or for each floor of a plain.
    pub regions: Vec<u32>,
    /// For each region, its most central place.
    pub anchors: Vec<Place>,
    /// For each span, the height from which the body touches a kill volume. It is empty where there is none.
    pub deadly: Vec<f32>,
}

/// What a look at a square found.
pub(super) enum Sighting {
    Leaf(Surveyed),
    /// It has to be split, and its quarters can wait until they are wanted.
    Mixed,
    Quarters(Vec<Sighting>),
}

pub(super) fn survey(lattice: &Lattice, square: Square, site: Site) -> Sighting {
    let window = Window::new(lattice, square);
    let most = if square.side <= WHOLE { usize::MAX } else { MOST_TRIANGLES };
    let Some(triangles) = (!is_crowded(lattice, square, site)).then(|| window.triangles(site.collider, most)).flatten()
    else {
        return Sighting::Mixed;
    };
    let is_taken_whole = square.side <= WHOLE / 2 || (square.side == WHOLE && triangles.len() > MANY);
    let mut faces = Vec::with_capacity(triangles.len());
    for triangle in triangles {
        let Some(face) = window.face(site.collider, triangle) else { continue };
        if !is_taken_whole && !Plain::may_hold(lattice, &face) {
            return Sighting::Mixed;
        }
        faces.push(face);
    }
    look(&window, square, &faces, is_taken_whole, site)
}

/// Whether a sample of a large square says that it has too many triangles, which saves counting them all.
fn is_crowded(lattice: &Lattice, square: Square, site: Site) -> bool {
    let middle = Square { first: square.first + (square.side - WHOLE) / 2, side: WHOLE };
    let most = (MOST_TRIANGLES / ((square.side / WHOLE).max(1) as usize).saturating_pow(2)).max(MANY);
    square.side > WHOLE && Window::new(lattice, middle).triangles(site.collider, most).is_none()
}

fn look(window: &Window, square: Square, faces: &[Face], is_taken_whole: bool, site: Site) -> Sighting {
    let (lattice, kill_level) = (window.lattice, site.kill_level(window.lattice));
    let deadly = site.kill_volumes.map(|volumes| window.faces(volumes)).unwrap_or_default();
    if let Some(plain) = Plain::prove(window, faces, &deadly, kill_level) {
        let anchor = |(floor, id): (&Floor, u32)| {
            let height = floor.heights[1] as f32;
            let span = Span { floor: height, contact: height, footing: Footing::Level, ..Span::BOTTOMLESS };
            Place { column: square.first + square.side / 2, id, span }
        };
        let anchors: Vec<Place> = plain.floors.iter().zip(0..).map(anchor).collect();
        let regions = (0..anchors.len() as u32).collect();
        Sighting::Leaf(Surveyed { form: Form::Plain(plain), regions, anchors, deadly: Vec::new() })
    } else if square.side == SIDE {
        let tile = with_scratch(|scratch| Tile::build(window, faces, |_| false, scratch));
        let deadly = if deadly.is_empty() {
            Vec::new()
        } else {
            with_scratch(|scratch| tile.first_touches(window, &deadly, scratch))
        };
        let (regions, anchors) = Lone { lattice, square, tile: &tile }.regions(&deadly, kill_level);
        Sighting::Leaf(Surveyed { form: Form::Fine(tile), regions, anchors, deadly })
    } else if is_taken_whole {
        let look_at = |index| {
            let quarter = square.quarter(index);
            let (smaller, mut own) = (Window::new(lattice, quarter), Vec::with_capacity(faces.len()));
            smaller.take_from(window, faces, &mut own);
            look(&smaller, quarter, &own, true, site)
        };
        // A wave of the flood may want only this square, which would leave the other threads nothing to do.
        Sighting::Quarters(bulk::map(0..4, look_at))
    } else {
        Sighting::Mixed
    }
}

/// A tile with no neighbours.
struct Lone<'a> {
    lattice: &'a Lattice,
    square: Square,
    tile: &'a Tile<SIDE>,
}

impl Columns for Lone<'_> {
    fn lattice(&self) -> &Lattice {
        self.lattice
    }

    #[inline]
    fn column(&self, column: IVec2) -> (u32, &[Span]) {
        if self.square.rect().contains(column) { self.tile.column(column) } else { (0, &[]) }
    }
}

impl Lone<'_> {
    /// Joins the firm places that the agent walks between both ways. Each steep place is a region by itself.
    fn regions(&self, deadly: &[f32], kill_level: f32) -> (Vec<u32>, Vec<Place>) {
        let (lattice, step) = (self.lattice, self.lattice.step());
        let is_safe = |place: &Place, height: f32| deadly.get(place.id as usize).is_none_or(|&from| height < from);
        let mut places = Vec::with_capacity(self.tile.span_count());
        self.square.rect().columns(1).for_each(|column| {
            let is_alive = |place: &Place| place.span.floor >= kill_level && is_safe(place, place.span.floor);
            self.places(column).skip(1).filter(is_alive).for_each(|place| places.push(place));
        });
        let mut sets = DisjointSets::new(self.tile.span_count());
        for from in places.iter().filter(|place| place.span.is_firm()) {
            for direction in [IVec2::X, IVec2::Y] {
                for to in self.beside(*from, direction).filter(|to| to.span.is_firm() && to.span.floor >= kill_level) {
                    let passes = |a: &Place, b: &Place| {
                        lattice.can_rise(a.span, b.span, direction, step) && is_safe(a, a.span.floor.max(b.span.floor))
                    };
                    if passes(from, &to) && passes(&to, from) {
                        sets.join(from.id, to.id);
                    }
                }
            }
        }

        let mut regions = vec![NO_REGION; self.tile.span_count()];
        // For each region, a place, and the sum and the count of its columns.
        let mut found: Vec<(Place, IVec2, i32)> = Vec::with_capacity(16);
        for &place in &places {
            let lowest = sets.find(place.id);
            if lowest == place.id {
                regions[lowest as usize] = found.len() as u32;
                found.push((place, IVec2::ZERO, 0));
            }
            regions[place.id as usize] = regions[lowest as usize];
            let (_, sum, count) = &mut found[regions[lowest as usize] as usize];
            (*sum, *count) = (*sum + (place.column - self.square.first), *count + 1);
        }
        for &place in &places {
            let (anchor, sum, count) = &mut found[regions[place.id as usize] as usize];
            let off_center = |place: &Place| ((place.column - self.square.first) * *count - *sum).abs().element_sum();
            if (place.span.footing, off_center(anchor)) > (anchor.span.footing, off_center(&place)) {
                *anchor = place;
            }
        }
        (regions, found.into_iter().map(|(anchor, ..)| anchor).collect())
    }
}
