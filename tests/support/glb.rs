//! Reads a `.glb`.

use glam::{Mat4, Quat, Vec3};
use serde_json::Value;

use super::cli::{float, items};

pub fn json_of(glb: &[u8]) -> Value {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
    serde_json::from_slice(&glb[20..][..length as usize]).unwrap()
}

/// Returns `glb` after `change` has been made to its JSON.
pub fn with_changed_json(glb: &[u8], change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let old_length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
    let rest = &glb[20 + old_length as usize..];
    let mut json = json_of(glb);
    change(&mut json);
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let lengths = [20 + text.len() + rest.len(), text.len()];
    let [whole, own] = lengths.map(|length| (length as u32).to_le_bytes());
    [&glb[..8], &whole, &own, b"JSON", &text, rest].concat()
}

/// A file whose first animation can be played.
pub struct Glb {
    pub json: Value,
    binary: Vec<u8>,
}

fn index(number: &Value) -> usize {
    number.as_u64().unwrap_or_default() as usize
}

impl Glb {
    pub fn new(glb: &[u8]) -> Self {
        let json_length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
        Self {
            json: json_of(glb),
            binary: glb[28 + json_length as usize..].to_vec(),
        }
    }

    /// Where the node called `joint`, under that called `actor`, is in the scene at a key.
    pub fn position(&self, actor: &str, joint: &str, key: usize) -> Vec3 {
        let nodes = items(&self.json["nodes"]);
        let is_actor = |node: &usize| nodes[*node]["name"] == actor;
        let mut lines = (0..nodes.len()).map(|node| self.with_ancestors(node));
        let line = lines.find(|line| nodes[line[0]]["name"] == joint && line.iter().any(is_actor));
        let mut point = Vec3::ZERO;
        for node in line.unwrap() {
            if let Some(rotation) = self.value(node, "rotation", 4, key) {
                point = Quat::from_slice(&rotation) * point;
            }
            if let Some(translation) = self.value(node, "translation", 3, key) {
                point += Vec3::from_slice(&translation);
            }
        }
        point
    }

    /// The transform in the scene of the first node called `name`, at a key or else at rest.
    pub fn matrix(&self, name: &str, key: Option<usize>) -> Mat4 {
        let mut nodes = items(&self.json["nodes"]).iter();
        let named = nodes.position(|node| node["name"] == name).unwrap();
        let mut matrix = Mat4::IDENTITY;
        for node in self.with_ancestors(named) {
            let value = |path: &str, width: usize| match key {
                Some(key) => self.value(node, path, width, key),
                None => self.rest_value(node, path),
            };
            if let Some(rotation) = value("rotation", 4) {
                matrix = Mat4::from_quat(Quat::from_slice(&rotation)) * matrix;
            }
            if let Some(translation) = value("translation", 3) {
                matrix = Mat4::from_translation(Vec3::from_slice(&translation)) * matrix;
            }
        }
        matrix
    }

    /// The inverse bind matrix of a joint of the first skin.
    pub fn inverse_bind(&self, joint: usize) -> Mat4 {
        let accessor = &self.json["skins"][0]["inverseBindMatrices"];
        Mat4::from_cols_slice(&self.row(accessor, 16, joint))
    }

    fn with_ancestors(&self, node: usize) -> Vec<usize> {
        let is_parent = |other: &Value| {
            let children = other["children"].as_array();
            children.is_some_and(|children| children.contains(&node.into()))
        };
        match items(&self.json["nodes"]).iter().position(is_parent) {
            Some(parent) => [vec![node], self.with_ancestors(parent)].concat(),
            None => vec![node],
        }
    }

    /// The `width` numbers of a node's property at a key, or else at rest.
    fn value(&self, node: usize, path: &str, width: usize, key: usize) -> Option<Vec<f32>> {
        let animation = &self.json["animations"][0];
        let target = serde_json::json!({ "node": node, "path": path });
        let mut channels = items(&animation["channels"]).iter();
        let Some(channel) = channels.find(|channel| channel["target"] == target) else {
            return self.rest_value(node, path);
        };
        let sampler = &animation["samplers"][index(&channel["sampler"])];
        Some(self.row(&sampler["output"], width, key))
    }

    fn rest_value(&self, node: usize, path: &str) -> Option<Vec<f32>> {
        let rest = self.json["nodes"][node][path].as_array()?;
        Some(rest.iter().map(float).collect())
    }

    /// The `width` numbers of an accessor at `key`, or at its last if it has fewer.
    fn row(&self, accessor: &Value, width: usize, key: usize) -> Vec<f32> {
        let accessor = &self.json["accessors"][index(accessor)];
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        let start = index(&view["byteOffset"]) + index(&accessor["byteOffset"]);
        let (numbers, _) = self.binary[start..].as_chunks();
        let key = key.min(index(&accessor["count"]) - 1);
        let own = numbers[key * width..][..width].iter();
        own.map(|bytes| f32::from_le_bytes(*bytes)).collect()
    }
}
