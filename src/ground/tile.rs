//! A square of lattice columns, each cut into the spans of height in which the body is free.

use glam::{DVec2, DVec3, IVec2};

use super::facet::{Facet, Rest};
use super::{Footing, Lattice, Span};
use crate::geometry::Aabb;
use crate::query::Collider;

/// Columns along a tile's side.
pub(super) const SIDE: i32 = 32;
pub(super) const COLUMNS: usize = (SIDE * SIDE) as usize;

/// An edge holds the body up only while it is this far under its round base, as the cosine of the
/// contact's angle. Without a limit, a stack of boxes set back by a millimetre each would be a ladder.
const LEDGE_GRIP: f64 = 0.35;

/// Heights this close, as a share of the radius, are one contact that two triangles share.
const TIE: f64 = 1e-4;

pub(super) struct Tile {
    /// The number, in the whole lattice, of its first span.
    pub first: u32,
    /// Whether the eight tiles round it are there too.
    pub is_surrounded: bool,
    /// Where each column's spans start, and where the last ends.
    starts: Vec<u32>,
    spans: Vec<Span>,
}

/// Heights of the centre of the body's round base at which the body overlaps the mesh.
#[derive(Clone, Copy)]
pub(super) struct Blocked {
    low: f64,
    top: Rest,
    footing: Footing,
}

impl Tile {
    /// Builds the tile whose first column is `corner`. `columns` is scratch space.
    pub fn build(
        collider: &Collider,
        lattice: &Lattice,
        corner: IVec2,
        is_barred: impl Fn(u32) -> bool,
        columns: &mut Vec<Vec<Blocked>>,
    ) -> Self {
        columns.resize_with(COLUMNS, Vec::new);
        columns.iter_mut().for_each(Vec::clear);
        let (up, mesh) = (lattice.world.up, collider.mesh());
        let origin = lattice.ground(corner);
        let heights = [mesh.bounds().min, mesh.bounds().max].map(|point| up.height(point));
        let region = [up.compose(origin, heights[0]), up.compose(lattice.ground(corner + (SIDE - 1)), heights[1])];
        collider.for_each_overlapping(&Aabb::around(region).grown(lattice.radius), |triangle| {
            let to_tile = |point| (up.ground(point) - origin).extend(up.height(point) - lattice.datum);
            block(lattice, mesh.triangle(triangle).0.map(to_tile), is_barred(triangle), columns);
        });
        Self::from_blocked(lattice, columns)
    }

    fn from_blocked(lattice: &Lattice, columns: &[Vec<Blocked>]) -> Self {
        let mut starts = Vec::with_capacity(COLUMNS + 1);
        let mut spans = Vec::with_capacity(columns.iter().map(|column| column.len() + 1).sum());
        let feet = |center: f64| (center - lattice.radius) as f32;
        for column in columns {
            starts.push(spans.len() as u32);
            let mut span = Span::BOTTOMLESS;
            for &Blocked { low, top, footing } in column {
                spans.push(Span { ceiling: feet(low), ..span });
                span = Span { floor: feet(top.center), contact: top.contact as f32, footing, ..Span::BOTTOMLESS };
            }
            spans.push(span);
        }
        starts.push(spans.len() as u32);
        Self { first: 0, is_surrounded: false, starts, spans }
    }

    pub fn span_count(&self) -> usize {
        self.spans.len()
    }

    /// The number of the lowest span in a column of the lattice, and the spans from there up.
    #[inline]
    pub fn column(&self, column: IVec2) -> (u32, &[Span]) {
        let local = column & (SIDE - 1);
        let index = (local.y * SIDE + local.x) as usize;
        let (start, end) = (self.starts[index], self.starts[index + 1]);
        (self.first + start, &self.spans[start as usize..end as usize])
    }
}

/// Adds what one triangle blocks to each column within the radius of it.
fn block(lattice: &Lattice, corners: [DVec3; 3], is_barred: bool, columns: &mut [Vec<Blocked>]) {
    let Lattice { radius, spacing, .. } = *lattice;
    let bounds = Aabb::around(corners);
    let shadow = bounds.grown(radius);
    let first = (shadow.min.truncate() / spacing).ceil().max(DVec2::ZERO).as_ivec2();
    let last = (shadow.max.truncate() / spacing).floor().as_ivec2().min(IVec2::splat(SIDE - 1));
    let facet = Facet::new(corners, radius);
    // A head raised under a triangle is a ball lowered onto its mirror image.
    let mirrored = facet.mirrored();
    let is_floor = facet.levelness() >= lattice.least_levelness;
    let footing = |top: Rest| match top.center - top.contact {
        _ if is_barred => Footing::Barred,
        above if above >= radius * lattice.least_levelness => Footing::Level,
        above if above >= radius * LEDGE_GRIP && is_floor => Footing::Ledge,
        _ => Footing::Steep,
    };
    for y in first.y..=last.y {
        for x in first.x..=last.x {
            let at = IVec2::new(x, y).as_dvec2() * spacing;
            let column = &mut columns[(y * SIDE + x) as usize];
            // On dense ground, most triangles block only what a nearer one already has. Their boxes tell.
            let rise_squared =
                radius * radius - at.distance_squared(at.max(bounds.min.truncate()).min(bounds.max.truncate()));
            let holds_box = |old: &Blocked| {
                let spare =
                    (old.top.center - bounds.max.z - 8.0 * TIE * radius).min(bounds.min.z - lattice.trunk - old.low);
                spare > 0.0 && spare * spare > rise_squared
            };
            if rise_squared <= 0.0 || column.last().is_some_and(holds_box) {
                continue;
            }
            let Some(top) = facet.rest(at) else { continue };
            let low = mirrored.rest(at).map_or(top.center, |rest| -rest.center) - lattice.trunk;
            insert(column, Blocked { low, top, footing: footing(top) }, TIE * radius);
        }
    }
}

/// Keeps a column's blocked heights apart and in ascending order.
#[inline]
fn insert(column: &mut Vec<Blocked>, mut new: Blocked, tie: f64) {
    let rank = |blocked: &Blocked| blocked.top.center + tie * f64::from(blocked.footing as u8);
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
