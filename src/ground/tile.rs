//! A square of lattice columns, each cut into the spans of height in which the body is free.

use glam::{DVec2, DVec3, IVec2};

use super::facet::{Facet, Rest};
use super::window::{Face, Sheet, Window};
use super::{Footing, Lattice, Span};
use crate::arrays::Mapped;
use crate::geometry::Aabb;

/// An edge holds the body up only while it is this far under its round base, as the cosine of the
/// contact's angle. Without a limit, a stack of boxes set back by a millimetre each would be a ladder.
pub(crate) const LEDGE_GRIP: f64 = 0.35;

/// A contact leans off its face when the cosines of their slopes differ by more than this.
const LEAN: f64 = 0.01;

/// Heights this close, as a share of the radius, are one contact that two triangles share.
const TIE: f64 = 1e-4;

/// A sheet of fewer faces than this is as quick to take face by face.
const DENSE: u32 = 8;

pub(super) struct Tile<const SIDE: i32> {
    /// The number, in the whole lattice, of its first span.
    pub first: u32,
    /// Where each column's spans start, and where the last ends.
    starts: Box<[u32]>,
    spans: Box<[Span]>,
}

/// Heights of the centre of the body's round base at which the body overlaps the mesh.
#[derive(Clone, Copy)]
pub(super) struct Blocked {
    low: f64,
    top: Rest,
    footing: Footing,
}

/// What blocks each column of a tile. It is kept from one tile to the next, to spare the allocator.
pub(super) type Scratch = Vec<Vec<Blocked>>;

/// Lends the thread's own, whose lists have their room already.
pub(super) fn with_scratch<R>(work: impl FnOnce(&mut Scratch) -> R) -> R {
    thread_local!(static SCRATCH: std::cell::RefCell<Scratch> = const { std::cell::RefCell::new(Vec::new()) });
    SCRATCH.with_borrow_mut(work)
}

impl<const SIDE: i32> Tile<SIDE> {
    const COLUMNS: usize = (SIDE * SIDE) as usize;

    /// Builds the tile of a window from its faces.
    pub fn build(window: &Window, faces: &[Face], is_barred: impl Fn(u32) -> bool, columns: &mut Scratch) -> Self {
        let lattice = window.lattice;
        Self::find_blocked(window, faces, is_barred, columns);
        let mut starts = Vec::with_capacity(Self::COLUMNS + 1);
        let mut spans = Vec::with_capacity(columns.iter().map(|column| column.len() + 1).sum());
        let feet = |center: f64| (center - lattice.radius) as f32;
        for column in columns {
            starts.push(spans.len() as u32);
            let mut span = Span::BOTTOMLESS;
            for &Blocked { low, top, footing } in &*column {
                spans.push(Span { ceiling: feet(low), ..span });
                span = Span { floor: feet(top.center), contact: top.contact as f32, footing, ..Span::BOTTOMLESS };
            }
            spans.push(span);
        }
        starts.push(spans.len() as u32);
        Self { first: 0, starts: starts.into(), spans: spans.into() }
    }

    /// For each span, the least height from its floor up at which the body touches one of some other faces.
    pub fn first_touches(&self, window: &Window, faces: &[Face], columns: &mut Scratch) -> Vec<f32> {
        let radius = window.lattice.radius;
        Self::find_blocked(window, faces, |_| false, columns);
        let touch = |(index, span): (usize, &Span)| {
            let center = f64::from(span.floor) + radius * (1.0 - 8.0 * TIE);
            let next = columns[index].iter().find(|blocked| blocked.top.center >= center);
            next.map_or(f32::INFINITY, |blocked| (blocked.low - radius) as f32)
        };
        (0..Self::COLUMNS)
            .flat_map(|index| self.nth(index).1.iter().map(move |span| (index, span)))
            .map(touch)
            .collect()
    }

    fn find_blocked(window: &Window, faces: &[Face], is_barred: impl Fn(u32) -> bool, columns: &mut Scratch) {
        columns.resize_with(Self::COLUMNS, Vec::new);
        columns.iter_mut().for_each(Vec::clear);
        let mut rest: Vec<&Face> = faces.iter().collect();
        if faces.len() >= DENSE as usize && !faces.iter().any(|face| is_barred(face.triangle)) {
            let tilt = Window::tilt(faces);
            let is_dense = |sheet: &Sheet| sheet.is_unbroken() && sheet.plies == 1 && sheet.faces >= DENSE;
            for sheet in window.sheets(faces, tilt).into_iter().filter(is_dense) {
                let is_member = |face: &mut &Face| {
                    face.grade.is_some() && (sheet.range[0]..=sheet.range[1]).contains(&window.range(face, tilt)[0])
                };
                Self::block_sheet(window.lattice, &sheet, rest.extract_if(.., is_member), columns);
            }
        }
        // Floors go first, since they cover most of what the walls under them would block.
        let floors = rest.iter().filter(|face| face.grade.is_some());
        for face in floors.chain(rest.iter().filter(|face| face.grade.is_none())) {
            Self::block(window.lattice, face.corners, is_barred(face.triangle), columns);
        }
    }

    pub fn span_count(&self) -> usize {
        self.spans.len()
    }

    /// The number of the lowest span in a column of the lattice, and the spans from there up.
    #[inline]
    pub fn column(&self, column: IVec2) -> (u32, &[Span]) {
        let local = column & (SIDE - 1);
        self.nth((local.y * SIDE + local.x) as usize)
    }

    #[inline]
    fn nth(&self, index: usize) -> (u32, &[Span]) {
        let (start, end) = (self.starts[index], self.starts[index + 1]);
        (self.first + start, &self.spans[start as usize..end as usize])
    }

    /// The columns in a box on the ground: each one's index and place.
    #[inline]
    fn columns_in([low, high]: [DVec2; 2], spacing: f64) -> impl Iterator<Item = (usize, DVec2)> {
        // A cast rounds toward zero, and is many times quicker than `floor` on a plain x86-64.
        let [low, high] = [low, high].mapped(|end| (end / spacing).clamp(DVec2::NEG_ONE, DVec2::splat(SIDE.into())));
        let [first, end] = [(low + 1.0).as_ivec2(), (high + 1.0).as_ivec2().min(IVec2::splat(SIDE))];
        (first.y..end.y).flat_map(move |y| {
            (first.x..end.x).map(move |x| ((y * SIDE + x) as usize, IVec2::new(x, y).as_dvec2() * spacing))
        })
    }

    /// Adds what an unbroken sheet blocks.
    ///
    /// A ball touches such a sheet at a slope that lies among those of its faces. So on smooth ground each face
    /// matters only to the few columns that are over it, and not to all those within a radius.
    fn block_sheet<'a>(lattice: &Lattice, sheet: &Sheet, faces: impl Iterator<Item = &'a Face>, columns: &mut Scratch) {
        let Lattice { radius, spacing, .. } = *lattice;
        let [least, most] = sheet.grades;
        let levelness = 1.0 / least.abs().max(most.abs()).extend(1.0).length();
        let [back, ahead] =
            [least.min(least * levelness) - TIE, most.max(most * levelness) + TIE].mapped(|g| g * radius);
        let nothing = Rest { center: f64::MIN, contact: f64::MIN };
        let mut blocked = vec![Blocked { low: f64::MAX, top: nothing, footing: Footing::Level }; Self::COLUMNS];
        for face in faces {
            let bounds = Aabb::around(face.corners);
            let [low, high] = [bounds.min, bounds.max].mapped(DVec3::truncate);
            let mut over = Self::columns_in([low - ahead, high - back], spacing).peekable();
            let mut under = Self::columns_in([low + back, high + ahead], spacing).peekable();
            if over.peek().is_none() && under.peek().is_none() {
                continue;
            }
            let facet = Facet::new(face.corners, radius);
            over.for_each(|(index, at)| {
                if let Some(top) = facet.rest(at).filter(|top| top.center > blocked[index].top.center) {
                    blocked[index].top = top;
                }
            });
            let mirrored = facet.mirrored();
            under.for_each(|(index, at)| {
                if let Some(rest) = mirrored.rest(at) {
                    blocked[index].low = blocked[index].low.min(-rest.center - lattice.trunk);
                }
            });
        }
        for (column, blocked) in columns.iter_mut().zip(blocked) {
            insert(column, blocked, TIE * radius);
        }
    }

    /// Adds what one triangle blocks to each column within the radius of it.
    fn block(lattice: &Lattice, corners: [DVec3; 3], is_barred: bool, columns: &mut Scratch) {
        let Lattice { radius, spacing, .. } = *lattice;
        let bounds = Aabb::around(corners);
        let [low, high] = [bounds.min, bounds.max].mapped(DVec3::truncate);
        let facet = Facet::new(corners, radius);
        // A head raised under a triangle is a ball lowered onto its mirror image.
        let mirrored = facet.mirrored();
        let is_floor = facet.levelness() >= lattice.least_levelness;
        let footing = |top: Rest| match top.center - top.contact {
            _ if is_barred => Footing::Barred,
            above if above >= radius * lattice.least_levelness => {
                if is_floor && above >= radius * (facet.levelness() - LEAN) { Footing::Level } else { Footing::Rim }
            }
            above if above >= radius * LEDGE_GRIP && is_floor => Footing::Ledge,
            _ => Footing::Steep,
        };
        // A floor takes a tie for its footing. A wall, such as the side of a crate under its lid, adds nothing in one.
        let margin = TIE * radius * if is_floor || is_barred { 8.0 } else { -1e-3 };
        Self::columns_in([low - radius, high + radius], spacing).for_each(|(index, at)| {
            let column = &mut columns[index];
            // Most triangles block only what a nearer one already has. Their heights and distances tell.
            let (to_box, to_edge) = (at.distance_squared(at.max(low).min(high)), facet.least_distance(at).powi(2));
            let rise_squared = radius * radius - if to_box > to_edge { to_box } else { to_edge };
            let holds =
                |over: f64, under: f64| over > 0.0 && under > 0.0 && (over * over).min(under * under) > rise_squared;
            let holds_box = |old: &Blocked| {
                holds(old.top.center - bounds.max.z - margin, bounds.min.z - lattice.trunk - old.low - margin)
            };
            if rise_squared > 0.0
                && !column.last().is_some_and(holds_box)
                && let Some(top) = facet.rest(at)
            {
                let low = mirrored.rest(at).map_or(top.center, |rest| -rest.center) - lattice.trunk;
                insert(column, Blocked { low, top, footing: footing(top) }, TIE * radius);
            }
        });
    }
}

/// Keeps a column's blocked heights apart and in ascending order.
#[inline]
fn insert(column: &mut Vec<Blocked>, mut new: Blocked, tie: f64) {
    let rank = |blocked: &Blocked| blocked.top.center + tie * f64::from(blocked.footing as u8);
    if column.is_empty() {
        return column.push(new);
    }
    let first = column.iter().take_while(|old| old.top.center < new.low).count();
    let mut end = first;
    while let Some(old) = column.get(end).filter(|old| old.low <= new.top.center) {
        new = Blocked { low: old.low.min(new.low), ..if rank(old) >= rank(&new) { *old } else { new } };
        end += 1;
    }
    if end == first {
        column.insert(first, new);
    } else {
        column[first] = new;
        if end > first + 1 {
            column.drain(first + 1..end);
        }
    }
}
