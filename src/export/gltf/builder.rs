//! A glTF file under construction: its JSON, its binary chunk, and the accessors that join them.

use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Node, Root, Scene};

use super::binary::Binary;
use crate::families::FigureClip;

/// What the parts of the glTF exporter add to. Every `Index` that it hands out stays valid.
#[derive(Default)]
pub struct Builder {
    pub root: Root,
    pub binary: Binary,
    /// The nodes that hang directly from the scene's root node.
    pub top_nodes: Vec<Index<Node>>,
    /// The view at the end of the binary chunk, while it is one that holds keys.
    key_view: Option<Index<View>>,
}

impl Builder {
    pub fn node(&self, node: Index<Node>) -> &Node {
        &self.root.nodes[node.value()]
    }

    pub fn add_child(&mut self, parent: Index<Node>, child: Index<Node>) {
        let parent = &mut self.root.nodes[parent.value()];
        parent.children.get_or_insert_default().push(child);
    }

    pub fn add_view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let view = View {
            buffer: Index::new(0),
            byte_length: bytes.len().into(),
            byte_offset: Some(self.binary.len().into()),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        };
        self.binary.append(bytes);
        self.key_view = None;
        self.root.push(view)
    }

    /// Adds `items` in a view of their own.
    pub fn add_array<T: bytemuck::Pod>(
        &mut self,
        items: &[T],
        shape: Type,
        component: ComponentType,
        target: Option<Target>,
    ) -> Index<Accessor> {
        let view = self.add_view(bytemuck::cast_slice(items), target);
        self.add_accessor(view, 0, items.len(), shape, component)
    }

    /// Adds the keys of a sampler. Keys share one view, which keeps the JSON small.
    pub fn add_keys<const WIDTH: usize>(&mut self, keys: &[[f32; WIDTH]]) -> Index<Accessor> {
        let view = match self.key_view {
            Some(view) => view,
            None => self.add_view(&[], None),
        };
        self.key_view = Some(view);

        let bytes: &[u8] = bytemuck::cast_slice(keys.as_flattened());
        let view_length = &mut self.root.buffer_views[view.value()].byte_length;
        let offset = view_length.0 as usize;
        *view_length = (offset + bytes.len()).into();
        self.binary.append(bytes);

        let shape = match WIDTH {
            1 => Type::Scalar,
            2 => Type::Vec2,
            3 => Type::Vec3,
            _ => Type::Vec4,
        };
        self.add_accessor(view, offset, keys.len(), shape, ComponentType::F32)
    }

    /// Adds the times of a sampler, which must rise.
    pub fn add_times(&mut self, times: &[f32]) -> Index<Accessor> {
        let keys: &[[f32; 1]] = times.as_chunks().0;
        let accessor = self.add_keys(keys);
        if let Some(first) = keys.first()
            && let Some(last) = keys.last()
        {
            self.set_bounds(accessor, first, last);
        }
        accessor
    }

    pub fn set_bounds(&mut self, accessor: Index<Accessor>, min: &[f32], max: &[f32]) {
        let accessor = &mut self.root.accessors[accessor.value()];
        accessor.min = Some(min.into());
        accessor.max = Some(max.into());
    }

    /// Adds the scene and the buffer. Nothing may be added after that.
    pub fn complete(&mut self) {
        let scene_root = self.root.push(Node {
            name: Some(FigureClip::MAIN_NAME.into()),
            children: Some(std::mem::take(&mut self.top_nodes)),
            ..Node::default()
        });
        let scene = self.root.push(Scene {
            nodes: vec![scene_root],
            name: None,
            extensions: None,
            extras: None,
        });
        self.root.scene = Some(scene);
        self.root.push(gltf_json::Buffer {
            byte_length: self.binary.len().into(),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        });
        self.root.asset.generator = Some(concat!("Ganiview ", env!("CARGO_PKG_VERSION")).into());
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
