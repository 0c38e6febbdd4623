//! UV animation, through `KHR_texture_transform` and `KHR_animation_pointer`.

use std::collections::{BTreeMap, HashMap};
use std::f32::consts::PI;

use glam::{Affine2, Vec2};
use gltf_json::animation::Sampler;
use gltf_json::extensions::texture::{Info, TextureTransform};
use gltf_json::{Animation, Index, Material, Root};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::animation::add_sampler;
use super::builder::Builder;
use crate::anim::Clip;
use crate::export::frames::Frames;
use crate::export::outcome::Outcome;

/// glTF has no two keys at one time, so a jump is spread over this many seconds.
const JUMP_SECONDS: f32 = 1e-4;
const LEAST_VISIBLE_SKEW: f32 = 1e-3;
/// The path from a material to the transform of its colour texture.
const TRANSFORM_IN_MATERIAL: &str =
    "pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";

/// A channel that moves a material's texture. `gltf_json` has no type for one.
pub struct PointerChannel {
    sampler: Index<Sampler>,
    material: Index<Material>,
    /// The field of `KHR_texture_transform` that it sets.
    property: &'static str,
}

/// The keys of a moving texture, in the parts that glTF has.
#[derive(Default)]
pub struct TextureKeys {
    times: Vec<f32>,
    offsets: Vec<[f32; 2]>,
    rotations: Vec<[f32; 1]>,
    scales: Vec<[f32; 2]>,
    /// A sentence for each thing in the clip that glTF cannot hold.
    pub omissions: Vec<&'static str>,
}

impl TextureKeys {
    pub fn sample(clip: &Clip, frames: Frames) -> Self {
        let mut keys = Self {
            times: key_times(clip, frames),
            ..Self::default()
        };
        let binding = clip.uv_binding().unwrap_or_default();
        let mut angle = 0.0;
        let mut is_skewed = false;
        for time in &keys.times {
            let [matrix, _] = clip.uv_at(binding, frames.motion_time(*time));
            let parts = decompose(matrix, angle);
            angle = parts.angle;
            is_skewed |= parts.skew.abs() > LEAST_VISIBLE_SKEW;
            keys.offsets.push(matrix.translation.to_array());
            // glTF turns the other way.
            keys.rotations.push([-parts.angle]);
            keys.scales.push(parts.scale.to_array());
        }
        if is_skewed {
            keys.omissions
                .push("glTF has no texture skew, so the skew is left out");
        }
        if moves_second_texture(clip) {
            keys.omissions.push(
                "a glTF material has one colour texture, so the second UV channel is left out",
            );
        }
        keys
    }

    /// Adds the keys to `animation`, and returns the channels that apply them to `materials`.
    pub fn add_to(
        &self,
        builder: &mut Builder,
        animation: &mut Animation,
        materials: &[Index<Material>],
    ) -> Vec<PointerChannel> {
        if materials.is_empty() {
            return Vec::new();
        }
        let times = builder.add_times(&self.times);
        let properties = [
            ("offset", builder.add_keys(&self.offsets)),
            ("rotation", builder.add_keys(&self.rotations)),
            ("scale", builder.add_keys(&self.scales)),
        ];
        let mut channels = Vec::new();
        for (property, values) in properties {
            let sampler = add_sampler(animation, times, values);
            for &material in materials {
                channels.push(PointerChannel {
                    sampler,
                    material,
                    property,
                });
            }
        }
        for material in materials {
            add_texture_transform(&mut builder.root.materials[material.value()]);
        }
        channels
    }
}

/// Every frame, and each stored key with the moment just before it, so that jumps stay sharp.
fn key_times(clip: &Clip, frames: Frames) -> Vec<f32> {
    let mut times = Vec::new();
    for curve in &clip.curves {
        for &key_time in curve.times.iter() {
            times.push(frames.export_time(key_time - JUMP_SECONDS));
            times.push(frames.export_time(key_time));
        }
    }
    times.retain(|time| (0.0..=frames.last_time()).contains(time));
    times.extend(frames.times());
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

fn moves_second_texture(clip: &Clip) -> bool {
    clip.uv_targets().any(|target| target.channel == 1)
}

/// A texture matrix without its translation.
struct MatrixParts {
    angle: f32,
    scale: Vec2,
    skew: f32,
}

/// Of the angles that describe `matrix`, this takes the one nearest `previous_angle`.
fn decompose(matrix: Affine2, previous_angle: f32) -> MatrixParts {
    let right = matrix.matrix2.x_axis;
    let up = matrix.matrix2.y_axis;
    let mut angle = if right == Vec2::ZERO {
        previous_angle
    } else {
        right.to_angle()
    };
    angle += ((previous_angle - angle) / PI).round() * PI;
    let along = Vec2::from_angle(angle);
    MatrixParts {
        angle,
        scale: Vec2::new(right.dot(along), up.dot(along.perp())),
        skew: up.dot(along),
    }
}

/// Gives the colour texture of `material` a transform for the channels to point at.
fn add_texture_transform(material: &mut Material) {
    if let Some(texture) = &mut material.pbr_metallic_roughness.base_color_texture {
        texture.extensions = Some(Info {
            texture_transform: Some(TextureTransform {
                tex_coord: Some(0),
                ..TextureTransform::default()
            }),
            ..Info::default()
        });
    }
}

impl PointerChannel {
    fn to_json(&self) -> Value {
        let pointer = format!(
            "/materials/{}/{TRANSFORM_IN_MATERIAL}/{}",
            self.material, self.property
        );
        json!({
            "sampler": self.sampler,
            "target": {
                "path": "pointer",
                "extensions": { "KHR_animation_pointer": { "pointer": pointer } },
            },
        })
    }
}

/// The JSON of `root`, with `pointers` added to the channels of the animations that they are
/// listed under.
pub fn json_with_pointers(
    mut root: Root,
    pointers: &HashMap<usize, Vec<PointerChannel>>,
) -> Outcome<Vec<u8>> {
    root.extensions_used = vec![
        "KHR_animation_pointer".into(),
        "KHR_texture_transform".into(),
    ];
    // A `Value` takes many times the memory of its text, so the animations become one in turn.
    let mut animations = Vec::new();
    for (number, animation) in std::mem::take(&mut root.animations).iter().enumerate() {
        let mut animation = serde_json::to_value(animation)?;
        if let Some(pointers) = pointers.get(&number)
            && let Some(Value::Array(channels)) = animation.get_mut("channels")
        {
            channels.extend(pointers.iter().map(PointerChannel::to_json));
        }
        animations.push(to_raw_value(&animation)?);
    }
    let mut fields: BTreeMap<String, Box<RawValue>> =
        serde_json::from_value(serde_json::to_value(root)?)?;
    fields.insert("animations".into(), to_raw_value(&animations)?);
    Ok(serde_json::to_vec(&fields)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scale_through_zero_does_not_spin_the_texture() {
        let scale = Vec2::new(-2.0, 3.0);
        let matrix = Affine2::from_scale_angle_translation(scale, 0.3, Vec2::ZERO);
        let parts = decompose(matrix, 0.25);
        assert!((parts.angle - 0.3).abs() < 1e-5);
        assert!(parts.scale.abs_diff_eq(scale, 1e-5));
        assert!(parts.skew.abs() < 1e-5);
    }
}
