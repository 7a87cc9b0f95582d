//! A lattice that has every column, for work that wants a height on each.

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tile::{Tile, with_scratch};
use super::window::Window;
use super::{Columns, DIRECTIONS, Lattice, Span, Square};
use crate::arrays::Mapped;
use crate::mesh::bulk;
use crate::query::Collider;
use crate::{Cancelled, Progress};

/// Columns along a tile's side.
const SIDE: i32 = 32;

/// Tiles are built in parallel, in square blocks of this many a side.
const BLOCK: i32 = 4;

/// The tiles of a lattice that have been built so far.
pub(crate) struct Ground {
    pub lattice: Lattice,
    tiles: FxHashMap<IVec2, Tile<SIDE>>,
    /// The tiles that have all eight neighbours.
    surrounded: FxHashSet<IVec2>,
    /// The one of them that was asked for last. A flood stays in a tile for many columns.
    last_surrounded: Option<IVec2>,
    span_count: usize,
}

/// What a [`Ground`] is built from.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    pub collider: &'a Collider,
    /// For each triangle, whether it gives [`super::Footing::Barred`]. It may be empty.
    pub barred: &'a [bool],
    pub progress: &'a Progress,
}

impl Ground {
    pub fn new(lattice: Lattice) -> Self {
        Self {
            lattice,
            tiles: FxHashMap::default(),
            surrounded: FxHashSet::default(),
            last_surrounded: None,
            span_count: 0,
        }
    }

    pub fn span_count(&self) -> usize {
        self.span_count
    }

    /// How many steps [`Self::extend_around`] reports in covering a rectangle of this many columns.
    pub fn steps_to_cover(size: IVec2) -> usize {
        (size.as_dvec2() / f64::from(SIDE * BLOCK) + 1.5).element_product() as usize
    }

    /// Builds every column that a move from this one can end on.
    #[inline]
    pub fn extend_around(&mut self, column: IVec2, survey: Survey) -> Result<(), Cancelled> {
        let key = tile_of(column);
        if self.last_surrounded != Some(key) {
            self.surround(key, survey)?;
            self.last_surrounded = Some(key);
        }
        Ok(())
    }

    fn surround(&mut self, key: IVec2, survey: Survey) -> Result<(), Cancelled> {
        if self.surrounded.contains(&key) {
            return Ok(());
        }
        for neighbour in DIRECTIONS.mapped(|direction| key + direction) {
            if !self.tiles.contains_key(&neighbour) {
                self.build_block(neighbour & !(BLOCK - 1), survey);
                survey.progress.advance(1)?;
            }
        }
        self.surrounded.insert(key);
        Ok(())
    }

    fn build_block(&mut self, corner: IVec2, Survey { collider, barred, .. }: Survey) {
        let is_barred = |triangle: u32| barred.get(triangle as usize) == Some(&true);
        let built: Vec<(IVec2, Tile<SIDE>)> = bulk::map(0..BLOCK * BLOCK, |index| {
            let key = corner + IVec2::new(index % BLOCK, index / BLOCK);
            let window = Window::new(&self.lattice, Square { first: key * SIDE, side: SIDE });
            (key, with_scratch(|scratch| Tile::build(&window, &window.faces(collider), is_barred, scratch)))
        });
        for (key, mut tile) in built {
            tile.first = self.span_count as u32;
            self.span_count += tile.span_count();
            self.tiles.insert(key, tile);
        }
    }
}

impl Columns for Ground {
    fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    #[inline]
    fn column(&self, column: IVec2) -> (u32, &[Span]) {
        self.tiles.get(&tile_of(column)).map_or((0, &[]), |tile| tile.column(column))
    }
}

#[inline]
fn tile_of(column: IVec2) -> IVec2 {
    column >> SIDE.ilog2()
}
