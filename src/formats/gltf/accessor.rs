//! Finds the numbers of an accessor in their buffer, and decodes them.

use std::ops::Range;

use gltf::accessor::util::{Item, ItemIter};
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, Type};
use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};

use super::document::{damaged, item};
use crate::formats::Result;

/// glTF allows no wider step from one element to the next.
const LONGEST_STRIDE: usize = 252;

/// Some bytes of a buffer.
#[derive(Debug, Clone)]
pub struct Extent {
    pub buffer: Index<Buffer>,
    pub range: Range<u64>,
}

/// Evenly spaced elements that are known to lie within their view.
#[derive(Debug, Clone)]
pub struct Run {
    pub extent: Extent,
    stride: usize,
    element: Element,
}

/// The elements that a sparse accessor has in place of those of its base.
#[derive(Debug, Clone)]
pub struct Replacements {
    pub positions: Run,
    pub values: Run,
}

/// Where the numbers of one accessor are.
#[derive(Debug, Clone)]
pub struct Layout {
    pub count: usize,
    /// How many numbers make one element.
    pub width: usize,
    /// Without a base, the elements are zero.
    pub base: Option<Run>,
    pub replacements: Option<Replacements>,
}

/// How one element is stored.
#[derive(Debug, Clone, Copy)]
struct Element {
    component: ComponentType,
    width: usize,
    is_normalised: bool,
}

impl Extent {
    pub fn of_view(root: &Root, index: Index<View>) -> Result<Self> {
        let view = item(&root.buffer_views, index, "buffer view")?;
        let start = view.byte_offset.unwrap_or_default().0;
        Ok(Self {
            buffer: view.buffer,
            range: start..start.saturating_add(view.byte_length.0),
        })
    }
}

impl Layout {
    /// Checks the accessor at `index`, which must have one of `shapes`. Its count is not bounded.
    pub fn of(root: &Root, index: Index<Accessor>, shapes: &[Type]) -> Result<Self> {
        let accessor = item(&root.accessors, index, "accessor")?;
        let element = match (accessor.type_, accessor.component_type) {
            (Valid(shape), Valid(GenericComponentType(component))) if shapes.contains(&shape) => {
                Element {
                    component,
                    width: shape.multiplicity(),
                    is_normalised: accessor.normalized,
                }
            }
            _ => return Err(damaged(format!("accessor {index} is of the wrong type"))),
        };
        let mut layout = Self {
            count: usize::try_from(accessor.count.0).unwrap_or(usize::MAX),
            width: element.width,
            base: None,
            replacements: None,
        };
        if let Some(view) = accessor.buffer_view {
            let offset = accessor.byte_offset.unwrap_or_default().0;
            layout.base = Some(element.run(root, view, offset, accessor.count.0)?);
        }
        if let Some(sparse) = &accessor.sparse {
            let Valid(IndexComponentType(component)) = sparse.indices.component_type else {
                return Err(damaged(format!("accessor {index} has indices of no type")));
            };
            let position = Element {
                component,
                width: 1,
                is_normalised: false,
            };
            let count = sparse.count.0.min(accessor.count.0);
            let indices = &sparse.indices;
            let values = &sparse.values;
            layout.replacements = Some(Replacements {
                positions: position.run(root, indices.buffer_view, indices.byte_offset.0, count)?,
                values: element.run(root, values.buffer_view, values.byte_offset.0, count)?,
            });
        }
        Ok(layout)
    }

    /// Puts each element of `values` in place of the one of `numbers` at its position.
    pub fn replace(&self, numbers: &mut [f32], positions: &[f32], values: &[f32]) -> Result<()> {
        for (&position, value) in positions.iter().zip(values.chunks_exact(self.width)) {
            let Some(element) = numbers.chunks_exact_mut(self.width).nth(position as usize) else {
                return Err(damaged(
                    "a sparse accessor replaces an element that it lacks",
                ));
            };
            element.copy_from_slice(value);
        }
        Ok(())
    }
}

impl Element {
    fn run(self, root: &Root, view: Index<View>, offset: u64, count: u64) -> Result<Run> {
        let size = self.width * self.component.size();
        let stride = match item(&root.buffer_views, view, "buffer view")?.byte_stride {
            Some(stride) if stride.0 > 0 => stride.0,
            _ => size,
        };
        if !(size..=LONGEST_STRIDE).contains(&stride) {
            return Err(damaged(format!(
                "buffer view {view} has a stride of {stride}"
            )));
        }
        let length = match count.checked_sub(1) {
            Some(steps) => steps
                .saturating_mul(stride as u64)
                .saturating_add(size as u64),
            None => 0,
        };
        let mut extent = Extent::of_view(root, view)?;
        let start = extent.range.start.saturating_add(offset);
        let end = start.saturating_add(length);
        if end > extent.range.end || end == u64::MAX {
            return Err(damaged(format!(
                "an accessor runs past the end of buffer view {view}"
            )));
        }
        extent.range = start..end;
        Ok(Run {
            extent,
            stride,
            element: self,
        })
    }
}

impl Run {
    /// Decodes the `bytes` of its extent. Whole numbers stay exact up to 16 million, which is above
    /// every limit on what they count.
    pub fn numbers(&self, bytes: &[u8]) -> Vec<f32> {
        match self.element.component {
            ComponentType::I8 => self.decode(bytes, |stored: i8| self.scaled(stored, i8::MAX)),
            ComponentType::U8 => self.decode(bytes, |stored: u8| self.scaled(stored, u8::MAX)),
            ComponentType::I16 => self.decode(bytes, |stored: i16| self.scaled(stored, i16::MAX)),
            ComponentType::U16 => self.decode(bytes, |stored: u16| self.scaled(stored, u16::MAX)),
            ComponentType::U32 => self.decode(bytes, |stored: u32| stored as f32),
            ComponentType::F32 => self.decode(bytes, |stored: f32| stored),
        }
    }

    fn decode<T: Item>(&self, bytes: &[u8], convert: impl Fn(T) -> f32) -> Vec<f32> {
        let width = self.element.width;
        let mut numbers = Vec::with_capacity(bytes.len().div_ceil(self.stride) * width);
        for element in bytes.chunks(self.stride) {
            let components = ItemIter::new(element, size_of::<T>());
            numbers.extend(components.take(width).map(&convert));
        }
        numbers
    }

    /// Brings a normalised number to between -1 and 1.
    fn scaled<T: Into<f32>>(&self, stored: T, largest: T) -> f32 {
        if self.element.is_normalised {
            (stored.into() / largest.into()).max(-1.0)
        } else {
            stored.into()
        }
    }
}
