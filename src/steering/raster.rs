//! A rectangle of lattice columns with a value on each.

use std::ops::{Index, IndexMut};

use glam::{DVec2, IVec2};

use crate::arrays::Mapped;

#[derive(Clone, Debug)]
pub(super) struct Raster<T> {
    first: IVec2,
    size: IVec2,
    /// Row by row.
    pub values: Vec<T>,
}

impl<T> Raster<T> {
    pub fn filled([first, last]: [IVec2; 2], value: T) -> Self
    where
        T: Clone,
    {
        let size = last - first + 1;
        Self { first, size, values: vec![value; size.element_product() as usize] }
    }

    pub fn extent(&self) -> [IVec2; 2] {
        [self.first, self.first + self.size - 1]
    }

    pub fn column_of(&self, index: usize) -> IVec2 {
        self.first + IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// Every `stride`th column of every `stride`th row.
    pub fn columns(&self, stride: usize) -> impl Iterator<Item = IVec2> + use<T> {
        let [first, last] = self.extent();
        let row = move |y| (first.x..=last.x).step_by(stride).map(move |x| IVec2::new(x, y));
        (first.y..=last.y).step_by(stride).flat_map(row)
    }

    #[inline]
    pub fn get(&self, column: IVec2) -> Option<&T> {
        let local = column.wrapping_sub(self.first);
        local.as_uvec2().cmplt(self.size.as_uvec2()).all().then(|| &self[column])
    }

    /// The four columns round a point, each with its bilinear weight. Outside the raster there are none.
    #[inline]
    pub fn around(&self, at: DVec2) -> Option<[(IVec2, f64); 4]> {
        let (corner, share) = (at.floor().as_ivec2(), at - at.floor());
        self.get(corner).and(self.get(corner.saturating_add(IVec2::ONE)))?;
        let weighted = |offset: IVec2| (corner + offset, (1.0 - offset.as_dvec2() - share).abs().element_product());
        Some([IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].mapped(weighted))
    }

    #[inline]
    fn index_of(&self, column: IVec2) -> usize {
        let local = column - self.first;
        (local.y * self.size.x + local.x) as usize
    }
}

impl<T> Index<IVec2> for Raster<T> {
    type Output = T;

    #[inline]
    fn index(&self, column: IVec2) -> &T {
        &self.values[self.index_of(column)]
    }
}

impl<T> IndexMut<IVec2> for Raster<T> {
    #[inline]
    fn index_mut(&mut self, column: IVec2) -> &mut T {
        let index = self.index_of(column);
        &mut self.values[index]
    }
}
