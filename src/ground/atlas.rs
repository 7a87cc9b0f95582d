//! The ground at the detail that it needs: columns beside walls, edges and steep faces, and whole squares between.
//!
//! Its regions are the nodes of the graph that a flood follows.

use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;

use super::leaf::{self, Form, NO_REGION, SIDE, Sighting, Surveyed};
use super::plain::Plain;
use super::quadtree::{Cell, Quadtree};
use super::{Columns, Footing, Lattice, Place, Rect, Site, Span, Square};
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::mesh::bulk;
use crate::query::Collider;
use crate::sorting::Order;

/// In columns from the lattice's origin: sums and differences of coordinates stay inside an `i32`.
const FURTHEST: f64 = (1 << 28) as f64;

/// Squares are surveyed this many at a time, so that the budget is looked at often.
const BATCH: usize = 1024;

/// How many rectangles one core looks up at a time.
const RECTS: usize = 32;

/// Firm places of one square that the agent walks between both ways, or else one steep place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Region(pub u32);

pub(super) struct Leaf {
    pub square: Square,
    pub form: Form,
    /// The number of its first span, or of a plain's first floor.
    first_id: u32,
    regions: std::ops::Range<u32>,
    is_surrounded: bool,
}

/// A move, as the places that it passes. The last is where it ends.
#[derive(Clone, Copy)]
pub(crate) struct Move<'a> {
    pub trail: &'a [Place],
    pub to: Place,
    pub is_jump: bool,
    /// Whether it touches a kill volume, or ends under the kill height.
    pub is_deadly: bool,
}

pub(crate) struct Atlas {
    pub lattice: Lattice,
    /// Whether some ground was left out, for want of memory or of numbers.
    pub is_full: bool,
    /// Whether the box runs on further than columns can be numbered.
    is_clipped: bool,
    most_spans: usize,
    kill_level: f32,
    tree: Quadtree,
    leaves: Vec<Leaf>,
    /// The leaves that have columns.
    tiles: FxHashMap<IVec2, u32>,
    /// These two are by the id of a place. The second is empty without kill volumes.
    regions: Vec<u32>,
    deadly: Vec<f32>,
    /// For each region, its leaf and its most central place.
    anchors: Vec<(u32, Place)>,
}

impl Atlas {
    /// An atlas of the ground over a box and a little round it, with nothing surveyed yet.
    pub fn new(lattice: Lattice, bounds: Aabb, most_spans: usize, site: Site) -> Self {
        let [a, b] = [bounds.min, bounds.max].mapped(|end| lattice.coordinates(lattice.world.up.ground(end)));
        let ends = [a.min(b), a.max(b)];
        let [first, last] = ends.mapped(|end| end.clamp(DVec2::splat(-FURTHEST), DVec2::splat(FURTHEST)).as_ivec2());
        let margin = (lattice.radius / lattice.spacing) as i32 + SIDE;
        let first = (first - margin) & !(SIDE - 1);
        let side = ((last + margin - first).max_element() as u32).next_power_of_two() as i32;
        Self {
            lattice,
            is_full: false,
            is_clipped: ends.iter().any(|end| end.abs().max_element() > FURTHEST),
            most_spans,
            kill_level: site.kill_level(&lattice),
            tree: Quadtree::new(Square { first, side }),
            leaves: Vec::new(),
            tiles: FxHashMap::default(),
            regions: Vec::new(),
            deadly: Vec::new(),
            anchors: Vec::new(),
        }
    }

    /// Surveys whatever is still unknown in some rectangles, on all cores.
    pub fn survey(&mut self, rects: impl IntoIterator<Item = Rect>, site: Site) -> Result<(), Cancelled> {
        let mut wanted: Vec<(Cell, Rect)> = rects.into_iter().map(|rect| (self.tree.root, rect)).collect();
        let whole = self.tree.root.square.rect();
        self.is_full |= self.is_clipped && wanted.iter().any(|&(_, rect)| rect.within(whole) != rect);
        while !wanted.is_empty() {
            let unknown_in = |wanted: &[(Cell, Rect)]| {
                let mut unknown = Vec::new();
                for &(cell, rect) in wanted {
                    let mut note = |cell, leaf: Option<u32>| unknown.extend(leaf.is_none().then_some((cell, rect)));
                    self.tree.for_each_in(cell, rect, &mut note);
                }
                unknown
            };
            let unknown = bulk::joined(bulk::map(wanted.chunks(RECTS), unknown_in));
            let mut cells: Vec<Cell> = unknown.iter().map(|&(cell, _)| cell).collect();
            cells.order_by_key(|cell| cell.index);
            cells.dedup();
            for cells in cells.chunks(BATCH) {
                if self.regions.len() + 8 * self.anchors.len() + 16 * self.leaves.len() > self.most_spans {
                    self.is_full = true;
                    return Ok(());
                }
                let sightings = bulk::map(cells, |cell| leaf::survey(&self.lattice, cell.square, site));
                let done = cells.iter().zip(&sightings).filter(|(_, sighting)| !matches!(sighting, Sighting::Mixed));
                let over_mesh = self.lattice.rect_over(site.collider.mesh().bounds());
                site.progress
                    .advance(done.map(|(cell, _)| Self::steps_in(cell.square.rect().within(over_mesh))).sum())?;
                cells.iter().zip(sightings).for_each(|(&cell, sighting)| self.record(cell, sighting));
            }
            wanted = unknown;
        }
        Ok(())
    }

    /// How many steps [`Self::survey`] reports for a rectangle over the mesh.
    pub fn steps_in(rect: Rect) -> usize {
        (rect.size() / SIDE).as_dvec2().element_product() as usize
    }

    fn record(&mut self, cell: Cell, sighting: Sighting) {
        match sighting {
            Sighting::Leaf(surveyed) => self.add(cell, surveyed),
            Sighting::Mixed => _ = self.tree.split(cell),
            Sighting::Quarters(quarters) => {
                self.tree.split(cell).into_iter().zip(quarters).for_each(|(cell, quarter)| self.record(cell, quarter));
            }
        }
    }

    fn add(&mut self, cell: Cell, Surveyed { mut form, regions, anchors, deadly }: Surveyed) {
        let [leaf, first_id, first] = [self.leaves.len(), self.regions.len(), self.anchors.len()].mapped(|n| n as u32);
        if let Form::Fine(tile) = &mut form {
            tile.first = first_id;
            self.tiles.insert(cell.square.first / SIDE, leaf);
        }
        if !deadly.is_empty() {
            self.deadly.resize(self.regions.len(), f32::INFINITY);
            self.deadly.extend(deadly);
        }
        self.regions.extend(regions.into_iter().map(|region| region.saturating_add(first)));
        self.anchors.extend(anchors.into_iter().map(|anchor| (leaf, Place { id: first_id + anchor.id, ..anchor })));
        let regions = first..self.anchors.len() as u32;
        self.leaves.push(Leaf { square: cell.square, form, first_id, regions, is_surrounded: false });
        self.tree.fill(cell, leaf);
    }

    /// Surveys every column that a move from these regions can end on.
    pub fn survey_around(&mut self, regions: &[Region], site: Site) -> Result<(), Cancelled> {
        let mut rects = Vec::new();
        for region in regions {
            let leaf = &mut self.leaves[self.anchors[region.0 as usize].0 as usize];
            if !std::mem::replace(&mut leaf.is_surrounded, true) {
                let margin = if matches!(leaf.form, Form::Fine(_)) { self.lattice.longest_move() } else { 1 };
                rects.push(leaf.square.rect().grown(margin));
            }
        }
        self.survey(rects, site)
    }

    /// One more than the highest id of a place.
    pub fn place_count(&self) -> usize {
        self.regions.len()
    }

    pub fn region_count(&self) -> usize {
        self.anchors.len()
    }

    /// The void has no region, and neither has a place that kills.
    #[inline]
    pub fn region(&self, place: Place) -> Option<Region> {
        Some(self.regions[place.id as usize]).filter(|&region| region != NO_REGION).map(Region)
    }

    /// A region's most central place. On open ground, its span is that of the highest point.
    #[inline]
    pub fn anchor(&self, region: Region) -> Place {
        self.anchors[region.0 as usize].1
    }

    #[inline]
    pub(super) fn leaf(&self, region: Region) -> &Leaf {
        &self.leaves[self.anchors[region.0 as usize].0 as usize]
    }

    pub fn rect(&self, region: Region) -> Rect {
        self.leaf(region).square.rect()
    }

    /// The open ground that a region is a floor of, and which floor.
    #[inline]
    pub(super) fn plain(&self, region: Region) -> Option<(&Plain, usize)> {
        let leaf = self.leaf(region);
        match &leaf.form {
            Form::Plain(plain) => Some((plain, (region.0 - leaf.regions.start) as usize)),
            Form::Fine(_) => None,
        }
    }

    /// The places of a region. Open ground has none to list.
    pub fn members(&self, region: Region) -> impl Iterator<Item = Place> {
        let (leaf, anchor) = (self.leaf(region), self.anchor(region));
        let rect = if anchor.span.is_firm() { leaf.square.rect() } else { Rect::at(anchor.column) };
        let tile = if let Form::Fine(tile) = &leaf.form { Some(tile) } else { None };
        tile.into_iter().flat_map(move |tile| {
            rect.columns(1).filter_map(move |column| {
                let (first, spans) = tile.column(column);
                let index = self.regions[first as usize..][..spans.len()].iter().position(|&own| own == region.0)?;
                Some(Place { column, id: first + index as u32, span: spans[index] })
            })
        })
    }

    /// Visits the regions of the surveyed squares that overlap a rectangle.
    pub fn for_each_region_in(&self, rect: Rect, mut visit: impl FnMut(Region)) {
        self.for_each_leaf_in(rect, |leaf| leaf.regions.clone().map(Region).for_each(&mut visit));
    }

    pub(super) fn for_each_leaf_in(&self, rect: Rect, mut visit: impl FnMut(&Leaf)) {
        let mut visit = |_, leaf: Option<u32>| leaf.into_iter().for_each(|leaf| visit(&self.leaves[leaf as usize]));
        self.tree.for_each_in(self.tree.root, rect, &mut visit);
    }

    /// The place over a leaf's nth floor on a column. A plain has no spans, so there it takes the one given.
    pub(super) fn on_floor(&self, leaf: &Leaf, floor: usize, column: IVec2, span: Span) -> Option<Place> {
        match &leaf.form {
            Form::Plain(plain) => {
                (floor < plain.floors.len()).then(|| Place { column, id: leaf.first_id + floor as u32, span })
            }
            Form::Fine(_) => self.places(column).nth(floor + 1),
        }
    }

    /// A place with its true span, which one on open ground lacks.
    pub fn settled(&self, place: Place, collider: &Collider) -> Place {
        let Some(region) = self.region(place) else { return place };
        let Some((plain, floor)) = self.plain(region) else { return place };
        Place { span: plain.span(floor, &self.lattice, self.leaf(region).square, place.column, collider), ..place }
    }

    /// The places on any surveyed column but the void, unsettled where it is open ground.
    pub fn standing(&self, column: IVec2) -> impl Iterator<Item = Place> {
        let plain = self.column(column).1.is_empty().then(|| self.tree.leaf_at(column)).flatten();
        let plain = plain.map(|leaf| &self.leaves[leaf as usize]);
        let floors = plain.into_iter().flat_map(|leaf| leaf.regions.clone());
        floors.map(move |region| Place { column, ..self.anchor(Region(region)) }).chain(self.places(column).skip(1))
    }

    /// The settled places within a distance of a point on the ground, among those that are wanted.
    pub fn places_near(
        &self,
        point: DVec3,
        distance: f64,
        collider: &Collider,
        is_wanted: impl Fn(Place) -> bool,
    ) -> impl Iterator<Item = Place> {
        // Each column of open ground costs a query, and tells no more than its neighbours.
        const THINNING: i32 = 4;
        let middle = self.lattice.column_at(point);
        let is_kept = move |&column: &IVec2| {
            (column - middle) % THINNING == IVec2::ZERO || self.tiles.contains_key(&(column >> SIDE.ilog2()))
        };
        let is_in_range = self.tree.root.square.rect().grown(FURTHEST as i32).contains(middle);
        let columns = is_in_range.then(|| self.lattice.columns_near(point, distance)).into_iter().flatten();
        let places = columns.filter(is_kept).flat_map(|column| self.standing(column));
        places.filter(move |&place| is_wanted(place)).map(move |place| self.settled(place, collider))
    }

    /// Whether the body dies in a place when its feet are at a height.
    #[inline]
    pub fn kills(&self, place: Place, height: f32) -> bool {
        place.span.floor < self.kill_level || self.deadly.get(place.id as usize).is_some_and(|&from| height >= from)
    }

    /// A view that finds the columns of one region's own square without a search.
    pub fn around(&self, region: Region) -> Around<'_> {
        Around { atlas: self, home: self.leaf(region) }
    }
}

impl Columns for Atlas {
    fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    #[inline]
    fn column(&self, column: IVec2) -> (u32, &[Span]) {
        match self.tiles.get(&(column >> SIDE.ilog2())).map(|&leaf| &self.leaves[leaf as usize].form) {
            Some(Form::Fine(tile)) => tile.column(column),
            _ => (0, &[]),
        }
    }
}

/// The atlas, as seen from one square.
pub(crate) struct Around<'a> {
    atlas: &'a Atlas,
    home: &'a Leaf,
}

impl Columns for Around<'_> {
    fn lattice(&self) -> &Lattice {
        &self.atlas.lattice
    }

    #[inline]
    fn column(&self, column: IVec2) -> (u32, &[Span]) {
        match &self.home.form {
            Form::Fine(tile) if self.home.square.rect().contains(column) => tile.column(column),
            _ => self.atlas.column(column),
        }
    }
}

impl Around<'_> {
    /// A quick test that a move leads nowhere new: it is to a column whose only floor is the region's own.
    #[inline]
    pub fn stays_in(&self, region: Region, from: Place, direction: IVec2) -> bool {
        let (atlas, column) = (self.atlas, from.column + direction);
        let Form::Fine(tile) = &self.home.form else { return false };
        let own = self.home.square.rect().contains(column).then(|| tile.column(column));
        let Some((first, [void, _])) = own else { return false };
        atlas.regions[first as usize + 1] == region.0 && void.ceiling < from.span.floor && atlas.deadly.is_empty()
    }

    /// Visits each move in one direction from a place of the home square, onto open ground and off it too.
    #[inline]
    pub fn for_each_step(&self, from: Place, direction: IVec2, mut visit: impl FnMut(Move)) {
        let (atlas, next) = (self.atlas, from.column + direction);
        let is_home = self.home.square.rect().contains(next);
        let floor = match self.home.form {
            Form::Plain(_) => from.id - self.home.first_id,
            Form::Fine(_) if is_home || !self.column(next).1.is_empty() => {
                return self.for_each_move(from, direction, |trail| {
                    let mut last = from;
                    let is_deadly = trail.iter().any(|&place| {
                        let (before, height) = (last, last.span.floor.max(place.span.floor));
                        last = place;
                        atlas.kills(before, height) || atlas.kills(place, height)
                    });
                    let (to, is_jump) = (trail[trail.len() - 1], atlas.lattice.is_jump(from, trail));
                    visit(Move { trail, to, is_jump, is_deadly });
                });
            }
            Form::Fine(_) if from.span.footing == Footing::Void => return,
            Form::Fine(_) => from.id - self.column(from.column).0 - 1,
        };
        let leaf =
            if is_home { Some(self.home) } else { atlas.tree.leaf_at(next).map(|leaf| &atlas.leaves[leaf as usize]) };
        if let Some(to) = leaf.and_then(|leaf| atlas.on_floor(leaf, floor as usize, next, from.span)) {
            visit(Move { trail: &[to], to, is_jump: false, is_deadly: atlas.region(to).is_none() });
        }
    }
}
