//! The binary chunk, and the accessors into it.

use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index};

use super::Document;

impl Document {
    pub(super) fn add_view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let view = View {
            buffer: Index::new(0),
            byte_length: bytes.len().into(),
            byte_offset: Some(self.buffer.len().into()),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        };
        self.buffer.append(bytes);
        self.open_view = None;
        self.root.push(view)
    }

    /// `items` in a view of their own.
    pub(super) fn add_array<T: bytemuck::Pod>(
        &mut self,
        items: &[T],
        shape: Type,
        component: ComponentType,
        target: Option<Target>,
    ) -> Index<Accessor> {
        let view = self.add_view(bytemuck::cast_slice(items), target);
        self.add_accessor(view, 0, items.len(), shape, component)
    }

    /// Keys share one view, which keeps the JSON small.
    pub(super) fn add_keys<const WIDTH: usize>(
        &mut self,
        keys: &[[f32; WIDTH]],
    ) -> Index<Accessor> {
        let view = self.open_view.unwrap_or_else(|| self.add_view(&[], None));
        let bytes: &[u8] = bytemuck::cast_slice(keys.as_flattened());
        let mut offset = 0;
        if let Some(view) = self.root.buffer_views.get_mut(view.value()) {
            offset = view.byte_length.0 as usize;
            view.byte_length = (offset + bytes.len()).into();
        }
        self.buffer.append(bytes);
        self.open_view = Some(view);
        let shape = match WIDTH {
            1 => Type::Scalar,
            2 => Type::Vec2,
            3 => Type::Vec3,
            _ => Type::Vec4,
        };
        self.add_accessor(view, offset, keys.len(), shape, ComponentType::F32)
    }

    pub(super) fn add_times(&mut self, times: &[f32]) -> Index<Accessor> {
        let accessor = self.add_keys::<1>(times.as_chunks().0);
        self.set_bounds(
            accessor,
            times.first_chunk::<1>().unwrap_or(&[0.0]),
            times.last_chunk::<1>().unwrap_or(&[0.0]),
        );
        accessor
    }

    pub(super) fn set_bounds(&mut self, accessor: Index<Accessor>, min: &[f32], max: &[f32]) {
        if let Some(accessor) = self.root.accessors.get_mut(accessor.value()) {
            (accessor.min, accessor.max) = (Some(min.into()), Some(max.into()));
        }
    }

    fn add_accessor(
        &mut self,
        view: Index<View>,
        offset: usize,
        count: usize,
        shape: Type,
        component: ComponentType,
    ) -> Index<Accessor> {
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: Some(offset.into()),
            count: count.into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            normalized: false,
            min: None,
            max: None,
            sparse: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }
}
