//! UV animation, through `KHR_texture_transform` and `KHR_animation_pointer`.

use std::f32::consts::PI;

use glam::{Affine2, Vec2};
use gltf_json::extensions::texture::{Info, TextureTransform};
use gltf_json::{Animation, Index, Material};
use serde_json::{Value, json};

use super::Document;
use super::animation::add_sampler;
use crate::anim::{Clip, Target};
use crate::export::Outcome;
use crate::export::bake::Baked;

/// glTF has no two keys at one time, so a jump is spread over this long.
const JUMP: f32 = 1e-4;
const VISIBLE_SKEW: f32 = 1e-3;

/// The angle, the scale and the skew of a matrix. Of the equivalent angles it takes the one nearest `previous`.
fn decompose(matrix: Affine2, previous: f32) -> (f32, Vec2, f32) {
    let (right, up) = (matrix.matrix2.x_axis, matrix.matrix2.y_axis);
    let angle = if right == Vec2::ZERO {
        previous
    } else {
        right.to_angle()
    };
    let angle = angle + ((previous - angle) / PI).round() * PI;
    let along = Vec2::from_angle(angle);
    (
        angle,
        Vec2::new(right.dot(along), up.dot(along.perp())),
        up.dot(along),
    )
}

impl Document {
    /// Returns what glTF cannot hold.
    pub(super) fn add_uv_channels(
        &mut self,
        animation: &mut Animation,
        clip: &Clip,
        baked: &Baked,
        materials: &[Index<Material>],
    ) -> Vec<String> {
        let length = baked.times.last().copied().unwrap_or(0.0);
        let keys = clip
            .curves
            .iter()
            .flat_map(|curve| &curve.times)
            .flat_map(|time| [time - JUMP, *time])
            .map(|time| baked.frames.export_time(time));
        let mut times: Vec<f32> = keys
            .filter(|time| (0.0..=length).contains(time))
            .chain(baked.times.iter().copied())
            .collect();
        times.sort_by(f32::total_cmp);
        times.dedup();

        let (mut offsets, mut angles, mut scales, mut angle, mut is_skewed) =
            (Vec::new(), Vec::new(), Vec::new(), 0.0, false);
        for time in &times {
            let [matrix, _] = clip.uv_at(baked.frames.motion_time(*time));
            let (scale, skew);
            (angle, scale, skew) = decompose(matrix, angle);
            is_skewed |= skew.abs() > VISIBLE_SKEW;
            offsets.push(matrix.translation.to_array());
            // glTF turns the other way.
            angles.push([-angle]);
            scales.push(scale.to_array());
        }
        if !materials.is_empty() {
            let input = self.add_times(&times);
            let outputs = [
                ("offset", self.add_keys(&offsets)),
                ("rotation", self.add_keys(&angles)),
                ("scale", self.add_keys(&scales)),
            ];
            for (property, output) in outputs {
                let sampler = add_sampler(animation, input, output);
                for material in materials {
                    let pointer = format!(
                        "/materials/{material}/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/{property}"
                    );
                    let target = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
                    self.pointer_channels.push((
                        self.root.animations.len(),
                        json!({ "sampler": sampler, "target": target }),
                    ));
                }
            }
        }
        for material in materials {
            let texture = self
                .root
                .materials
                .get_mut(material.value())
                .and_then(|material| material.pbr_metallic_roughness.base_color_texture.as_mut());
            texture.into_iter().for_each(|texture| {
                texture.extensions = Some(Info {
                    texture_transform: Some(TextureTransform {
                        tex_coord: Some(0),
                        ..TextureTransform::default()
                    }),
                    ..Info::default()
                })
            });
        }
        let has_second = clip
            .tracks
            .iter()
            .any(|track| matches!(track.target, Target::Uv(_, 1)));
        let notes = [
            (
                is_skewed,
                "glTF has no texture skew, so the skew is left out",
            ),
            (
                has_second,
                "a glTF material has one colour texture, so the second UV channel is left out",
            ),
        ];
        notes
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, note)| note.into())
            .collect()
    }

    pub(super) fn json_with_pointers(&mut self) -> Outcome<Vec<u8>> {
        self.root.extensions_used = vec![
            "KHR_animation_pointer".into(),
            "KHR_texture_transform".into(),
        ];
        let mut json = serde_json::to_value(&self.root)?;
        for (animation, channel) in self.pointer_channels.drain(..) {
            if let Some(Value::Array(channels)) =
                json.pointer_mut(&format!("/animations/{animation}/channels"))
            {
                channels.push(channel);
            }
        }
        Ok(serde_json::to_vec(&json)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scale_through_zero_does_not_spin_the_texture() {
        let (angle, scale, skew) = decompose(
            Affine2::from_scale_angle_translation(Vec2::new(-2.0, 3.0), 0.3, Vec2::ZERO),
            0.25,
        );
        assert!(
            (angle - 0.3).abs() < 1e-5
                && scale.abs_diff_eq(Vec2::new(-2.0, 3.0), 1e-5)
                && skew.abs() < 1e-5
        );
    }
}
