//! Typed access to an accessor's elements, with every bound checked once, up front.

use std::borrow::Cow;

use gltf_json::accessor::{ComponentType, Type};
use gltf_json::validation::Checked;

use super::document::size;
use super::{Buffers, GltfError, entry};
use crate::arrays;
use crate::mesh::bulk;
use crate::sorting::Order;

/// Elements are decoded one at a time, so that many primitives can share a large accessor cheaply.
pub(super) struct Accessor<'a> {
    index: usize,
    pub count: usize,
    /// How many numbers make one element.
    pub width: usize,
    component: ComponentType,
    /// Asked once, since gltf-json is built unoptimised.
    component_bytes: usize,
    /// The stored value that stands for 1, where integers are normalized.
    one: Option<f64>,
    /// With no data, every element is zero.
    data: Option<Cow<'a, [u8]>>,
    stride: usize,
    /// The elements that a sparse accessor replaces, ascending, with their bytes.
    replaced: Vec<(usize, &'a [u8])>,
}

impl<'a> Accessor<'a> {
    /// An accessor whose elements must be of one type.
    pub fn open(buffers: &'a Buffers, index: usize, expected: Type) -> Result<Self, GltfError> {
        let mut accessor = Self::describe(buffers, index, expected)?;
        let source = &buffers.document.accessors[index];
        let element = accessor.stride;
        if let Some(view) = source.buffer_view.map(|view| view.value()) {
            let bytes = buffers.view(view)?;
            let stride = buffers.document.buffer_views[view].byte_stride.map(|stride| stride.0);
            accessor.stride = stride.filter(|&stride| stride > 0).unwrap_or(element);
            if accessor.stride < element {
                return Err(accessor.damaged(format!("its {element}-byte elements are only {} apart", accessor.stride)));
            }
            let length = accessor
                .count
                .checked_sub(1)
                .map_or(0, |last| last.saturating_mul(accessor.stride).saturating_add(element));
            accessor.data = Some(accessor.slice(bytes, source.byte_offset.map_or(0, size), length)?.into());
        }
        if let Some(sparse) = &source.sparse {
            accessor.replaced = accessor.replacements(buffers, sparse, element)?;
        }
        Ok(accessor)
    }

    /// An accessor whose numbers come from a decompressor and not from its view.
    pub fn of_decoded(
        buffers: &Buffers,
        index: usize,
        expected: Type,
        numbers: &[f32],
        were_integers: bool,
    ) -> Result<Self, GltfError> {
        let described = Self::describe(buffers, index, expected)?;
        Ok(Self {
            count: numbers.len() / described.width,
            component: ComponentType::F32,
            component_bytes: size_of::<f32>(),
            one: described.one.filter(|_| were_integers),
            data: Some(numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
            stride: described.width * size_of::<f32>(),
            ..described
        })
    }

    /// What the JSON says, with no data yet.
    fn describe(buffers: &Buffers, index: usize, expected: Type) -> Result<Self, GltfError> {
        let source = entry(&buffers.document.accessors, "accessor", index)?;
        let damaged = |cause: String| GltfError::damaged(format!("accessor {index}"), cause);
        if source.type_ != Checked::Valid(expected) {
            return Err(damaged(format!("its use calls for the type {}", format!("{expected:?}").to_uppercase())));
        }
        let Checked::Valid(component) = source.component_type else {
            return Err(damaged("its componentType is not one of glTF's".to_owned()));
        };
        let (component, width) = (component.0, expected.multiplicity());
        let one = match component {
            ComponentType::I8 => Some(i8::MAX.into()),
            ComponentType::U8 => Some(u8::MAX.into()),
            ComponentType::I16 => Some(i16::MAX.into()),
            ComponentType::U16 => Some(u16::MAX.into()),
            ComponentType::U32 | ComponentType::F32 => None,
        };
        let (count, one, stride) = (size(source.count), one.filter(|_| source.normalized), width * component.size());
        Ok(Self {
            index,
            count,
            width,
            component,
            component_bytes: component.size(),
            one,
            data: None,
            stride,
            replaced: Vec::new(),
        })
    }

    fn replacements(
        &self,
        buffers: &'a Buffers,
        sparse: &gltf_json::accessor::sparse::Sparse,
        element: usize,
    ) -> Result<Vec<(usize, &'a [u8])>, GltfError> {
        let (count, indices, values) = (size(sparse.count), &sparse.indices, &sparse.values);
        let kind = match indices.component_type {
            Checked::Valid(kind) if is_unsigned(kind.0) => kind.0,
            _ => return Err(self.damaged("its sparse indices are not unsigned integers")),
        };
        let index_view = buffers.view(indices.buffer_view.value())?;
        let indices = self.slice(index_view, size(indices.byte_offset), count.saturating_mul(kind.size()))?;
        let value_view = buffers.view(values.buffer_view.value())?;
        let values = self.slice(value_view, size(values.byte_offset), count.saturating_mul(element))?;
        buffers.allow(count)?;
        let indices = indices.chunks_exact(kind.size()).map(|bytes| number(kind, bytes) as usize);
        let mut replaced: Vec<(usize, &[u8])> = indices.zip(values.chunks_exact(element)).collect();
        replaced.order_by_key(|&(index, _)| index);
        match replaced.last() {
            Some(&(last, _)) if last >= self.count => {
                Err(self.damaged(format!("it replaces element {last}, but has only {}", self.count)))
            }
            _ => Ok(replaced),
        }
    }

    fn slice(&self, view: &'a [u8], offset: usize, length: usize) -> Result<&'a [u8], GltfError> {
        let end = offset.saturating_add(length);
        view.get(offset..end)
            .ok_or_else(|| self.damaged(format!("it needs {end} bytes of a view that has {}", view.len())))
    }

    pub fn damaged(&self, cause: impl Into<String>) -> GltfError {
        GltfError::damaged(format!("accessor {}", self.index), cause)
    }

    /// The accessor, if it has an element for each of `count` vertices, joints or instances.
    pub fn at_least(self, count: usize) -> Result<Self, GltfError> {
        if self.count < count {
            return Err(self.damaged(format!("it has {} elements where {count} are needed", self.count)));
        }
        Ok(self)
    }

    /// The bytes of an element below `count`, or none where it is zero by default.
    #[inline]
    fn bytes(&self, element: usize) -> Option<&[u8]> {
        match self.replaced.binary_search_by_key(&element, |&(index, _)| index) {
            Ok(found) => Some(self.replaced[found].1),
            Err(_) => Some(&self.data.as_ref()?[element * self.stride..]),
        }
    }

    #[inline(always)]
    fn decode(&self, bytes: Option<&[u8]>, component: usize) -> f64 {
        let Some(bytes) = bytes else { return 0.0 };
        let stored = number(self.component, &bytes[component * self.component_bytes..]);
        if let Some(one) = self.one { (stored / one).max(-1.0) } else { stored }
    }

    /// An element below `count`. `N` must be the width.
    #[inline]
    pub fn get<const N: usize>(&self, element: usize) -> [f64; N] {
        let bytes = self.bytes(element);
        arrays::from_fn(|component| self.decode(bytes, component))
    }

    /// Every number of every element. All must be finite.
    pub fn finite_numbers(&self, buffers: &Buffers) -> Result<Vec<f32>, GltfError> {
        buffers.allow(self.count.saturating_mul(self.width))?;
        let elements = (0..self.count).map(|element| self.bytes(element));
        let numbers: Vec<f32> =
            elements.flat_map(|bytes| (0..self.width).map(move |k| self.decode(bytes, k) as f32)).collect();
        match numbers.iter().position(|number| !number.is_finite()) {
            Some(bad) => Err(self.damaged(format!("element {} is not finite", bad / self.width))),
            None => Ok(numbers),
        }
    }

    pub fn indices(&self, buffers: &Buffers) -> Result<Vec<u32>, GltfError> {
        if !is_unsigned(self.component) || self.one.is_some() {
            return Err(self.damaged("indices must be unsigned integers"));
        }
        buffers.allow(self.count)?;
        Ok(bulk::tabulate(self.count, |element| self.get::<1>(element)[0] as u32))
    }
}

fn is_unsigned(component: ComponentType) -> bool {
    matches!(component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32)
}

#[inline(always)]
fn number(component: ComponentType, bytes: &[u8]) -> f64 {
    match component {
        ComponentType::I8 => bytes[0].cast_signed().into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}
