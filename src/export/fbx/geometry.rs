//! The triangles of a mesh, with their normals, coordinates and colours.

use std::collections::HashMap;

use super::record::Record;
use crate::anim::{Mesh, UvSet, Vertex};
use crate::export::rest_pose::exported_surfaces;

/// The name of each UV set, by which a texture chooses one.
pub const UV_SET_NAMES: [&str; 3] = ["UVMap", "UVMap2", "UVMap3"];
const UV_ELEMENT: &str = "LayerElementUV";
const WHITE: [u8; 3] = [255; 3];

/// The visible part of a mesh, with only the vertices and the materials that it uses.
#[derive(Default)]
pub struct Geometry {
    pub vertices: Vec<Vertex>,
    /// The position of each of its materials among those of the mesh.
    pub materials: Vec<usize>,
    /// Each three are the positions of a triangle's vertices.
    corners: Vec<i32>,
    /// For each triangle, a position in `materials`.
    triangle_materials: Vec<i32>,
    uv_set_count: usize,
}

impl Geometry {
    pub fn of(mesh: &Mesh) -> Self {
        let mut geometry = Self::default();
        let mut new_positions = HashMap::new();
        for surface in exported_surfaces(mesh) {
            let material = geometry.material_slot(surface.material);
            let (triangles, _) = surface.indices.as_chunks();
            for &[a, b, c] in triangles {
                // Strips leave such triangles behind, and importers take them for damage.
                if a == b || b == c || c == a {
                    continue;
                }
                for old in [a, b, c] {
                    let new = new_positions.entry(old).or_insert_with(|| {
                        geometry.vertices.push(mesh.vertices[old as usize]);
                        geometry.vertices.len() as i32 - 1
                    });
                    geometry.corners.push(*new);
                }
                geometry.triangle_materials.push(material as i32);
            }
        }
        let normal_maps = mesh.materials.iter().flat_map(|each| &each.normal_map);
        let last_set = normal_maps.map(|texture| texture.uv_set as usize).max();
        geometry.uv_set_count = 1 + last_set.unwrap_or(UvSet::First as usize);
        geometry
    }

    fn material_slot(&mut self, material: usize) -> usize {
        if let Some(slot) = self.materials.iter().position(|each| *each == material) {
            return slot;
        }
        self.materials.push(material);
        self.materials.len() - 1
    }

    /// Completes the record of its object.
    pub fn fill(&self, record: Record) -> Record {
        let mut polygons = self.corners.clone();
        // The last corner of a polygon is marked by inverting its bits.
        for [_, _, last] in polygons.as_chunks_mut().0 {
            *last = !*last;
        }
        let mut elements = vec![self.normals(), self.smoothing(), self.material_element()];
        if self
            .vertices
            .iter()
            .any(|vertex| vertex.colour[..3] != WHITE)
        {
            elements.push(self.colours());
        }
        let mut names: Vec<&str> = elements.iter().map(Record::name).collect();
        names.push(UV_ELEMENT);
        let mut layers = vec![layer(0, &names)];
        layers.extend((1..self.uv_set_count).map(|set| layer(set, &[UV_ELEMENT])));
        elements.extend((0..self.uv_set_count).map(|set| self.uvs(set)));
        record
            .field("GeometryVersion", 124)
            .field(
                "Vertices",
                self.numbers(|vertex| vertex.position.to_array()),
            )
            .field("PolygonVertexIndex", polygons)
            .children(elements)
            .children(layers)
    }

    fn numbers<const WIDTH: usize>(&self, of: impl Fn(&Vertex) -> [f32; WIDTH]) -> Vec<f64> {
        self.vertices.iter().flat_map(of).map(f64::from).collect()
    }

    fn normals(&self) -> Record {
        mapped(element("LayerElementNormal", 0, ""), "ByVertice", "Direct")
            .field("Normals", self.numbers(|vertex| vertex.normal.to_array()))
    }

    /// Every triangle is in one smoothing group. Unreal warns of a mesh that has none.
    fn smoothing(&self) -> Record {
        let record = element("LayerElementSmoothing", 0, "");
        mapped(record, "ByPolygon", "Direct")
            .field("Smoothing", vec![1; self.triangle_materials.len()])
    }

    fn material_element(&self) -> Record {
        let record = element("LayerElementMaterial", 0, "");
        mapped(record, "ByPolygon", "IndexToDirect")
            .field("Materials", self.triangle_materials.clone())
    }

    /// Like the viewport, this leaves out a vertex's alpha, which games use for other things.
    fn colours(&self) -> Record {
        let colours = self.numbers(|vertex| {
            let [red, green, blue, _] = vertex.colour;
            [red, green, blue, u8::MAX].map(|part| f32::from(part) / 255.0)
        });
        let record = element("LayerElementColor", 0, "Colour");
        mapped(record, "ByPolygonVertex", "IndexToDirect")
            .field("Colors", colours)
            .field("ColorIndex", self.corners.clone())
    }

    /// In FBX, v counts from the bottom of the image.
    fn uvs(&self, set: usize) -> Record {
        let uvs = self.numbers(|vertex| [vertex.uvs[set].x, 1.0 - vertex.uvs[set].y]);
        let record = element(UV_ELEMENT, set, UV_SET_NAMES[set]);
        mapped(record, "ByPolygonVertex", "IndexToDirect")
            .field("UV", uvs)
            .field("UVIndex", self.corners.clone())
    }
}

fn element(kind: &'static str, layer: usize, name: &str) -> Record {
    let record = Record::new(kind).value(layer as i32);
    record.field("Version", 101).field("Name", name)
}

/// Says what an element has a value for, and whether it finds that through an index.
fn mapped(element: Record, mapping: &str, reference: &str) -> Record {
    element
        .field("MappingInformationType", mapping)
        .field("ReferenceInformationType", reference)
}

/// Lists the kinds of element that layer `number` has.
fn layer(number: usize, kinds: &[&str]) -> Record {
    let entries = kinds.iter().map(|kind| {
        let entry = Record::new("LayerElement").field("Type", *kind);
        entry.field("TypedIndex", number as i32)
    });
    let record = Record::new("Layer").value(number as i32);
    record.field("Version", 100).children(entries)
}
