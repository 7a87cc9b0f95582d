//! Squares of columns, split only where somebody has asked what is in them.

use glam::IVec2;

use crate::arrays::Mapped;

/// Columns in a square whose side is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Square {
    pub first: IVec2,
    pub side: i32,
}

/// Columns from one corner to the other, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub first: IVec2,
    pub last: IVec2,
}

impl Square {
    pub fn rect(self) -> Rect {
        Rect { first: self.first, last: self.first + (self.side - 1) }
    }

    pub fn quarter(self, index: u32) -> Self {
        let side = self.side / 2;
        Self { first: self.first + IVec2::new(index as i32 & 1, index as i32 >> 1) * side, side }
    }
}

impl Rect {
    pub fn at(column: IVec2) -> Self {
        Self { first: column, last: column }
    }

    pub fn grown(self, margin: i32) -> Self {
        let margin = IVec2::splat(margin);
        Self { first: self.first.saturating_sub(margin), last: self.last.saturating_add(margin) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    /// The part that lies in another. With none, it is the nearest rim of the other.
    pub fn within(self, other: Self) -> Self {
        Self { first: other.nearest(self.first), last: other.nearest(self.last) }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.first.cmple(other.last).all() && other.first.cmple(self.last).all()
    }

    #[inline]
    pub fn contains(self, column: IVec2) -> bool {
        self.overlaps(Self::at(column))
    }

    pub fn nearest(self, column: IVec2) -> IVec2 {
        column.clamp(self.first, self.last)
    }

    pub fn size(self) -> IVec2 {
        self.last - self.first + 1
    }

    /// Every `stride`th column of every `stride`th row.
    pub fn columns(self, stride: usize) -> impl Iterator<Item = IVec2> + Clone {
        let Self { first, last } = self;
        let row = move |y| (first.x..=last.x).step_by(stride).map(move |x| IVec2::new(x, y));
        (first.y..=last.y).step_by(stride).flat_map(row)
    }
}

#[derive(Clone, Copy)]
enum Content {
    Unknown,
    /// With the number of the first of its quarters.
    Split(u32),
    Leaf(u32),
}

/// One square of the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub index: u32,
    pub square: Square,
}

pub(super) struct Quadtree {
    pub root: Cell,
    contents: Vec<Content>,
}

impl Quadtree {
    pub fn new(square: Square) -> Self {
        Self { root: Cell { index: 0, square }, contents: vec![Content::Unknown] }
    }

    pub fn split(&mut self, cell: Cell) -> [Cell; 4] {
        let first = self.contents.len() as u32;
        self.contents[cell.index as usize] = Content::Split(first);
        self.contents.extend([Content::Unknown; 4]);
        [0, 1, 2, 3].mapped(|quarter| Cell { index: first + quarter, square: cell.square.quarter(quarter) })
    }

    pub fn fill(&mut self, cell: Cell, leaf: u32) {
        self.contents[cell.index as usize] = Content::Leaf(leaf);
    }

    /// Visits each unsplit cell of another that overlaps a rectangle, with its leaf if it has one yet.
    pub fn for_each_in(&self, cell: Cell, rect: Rect, visit: &mut impl FnMut(Cell, Option<u32>)) {
        if !cell.square.rect().overlaps(rect) {
            return;
        }
        match self.contents[cell.index as usize] {
            Content::Unknown => visit(cell, None),
            Content::Leaf(leaf) => visit(cell, Some(leaf)),
            Content::Split(first) => (0..4).for_each(|quarter| {
                self.for_each_in(Cell { index: first + quarter, square: cell.square.quarter(quarter) }, rect, visit);
            }),
        }
    }

    pub fn leaf_at(&self, column: IVec2) -> Option<u32> {
        let Square { first, mut side } = Some(self.root.square).filter(|square| square.rect().contains(column))?;
        let (offset, mut index) = (column - first, 0);
        loop {
            side /= 2;
            match self.contents[index as usize] {
                Content::Unknown => return None,
                Content::Leaf(leaf) => return Some(leaf),
                Content::Split(first) => {
                    index = first + u32::from(offset.x & side != 0) + 2 * u32::from(offset.y & side != 0);
                }
            }
        }
    }
}
