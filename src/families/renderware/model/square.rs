//! A square to show a UV animation on, when no model uses it.

use glam::{Vec2, Vec3};

use crate::anim::{
    BlendFactors, Material, Mesh, MeshGroup, MeshParts, SecondPass, Skeleton, Surface, Texture,
    Vertex,
};

const NAME: &str = "square";
/// The square is one unit high, so this keeps it just off the ground.
const TOP: f32 = 1.1;
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];

/// A square whose material is bound to `animation`. With `both_channels` it has a second pass.
#[expect(clippy::expect_used, reason = "no file has a say in its indices")]
pub fn uv_square(animation: &str, both_channels: bool) -> Mesh {
    let mut material = Material {
        uv_bindings: vec![animation.into()],
        ..Material::default()
    };
    if both_channels {
        material.second = Some(SecondPass {
            texture: Texture::default(),
            blend: BlendFactors::ALPHA,
        });
    }
    let parts = MeshParts {
        name: NAME.into(),
        vertices: CORNERS.map(corner).into(),
        surfaces: vec![Surface {
            indices: vec![0, 1, 2, 0, 2, 3],
            group: 0,
            material: 0,
        }],
        groups: vec![MeshGroup {
            name: NAME.into(),
            hidden: false,
        }],
        materials: vec![material],
        joints: Vec::new(),
    };
    Mesh::new(parts, &Skeleton::default()).expect("the square is valid")
}

fn corner(uv: Vec2) -> Vertex {
    let position = Vec3::new(uv.x - 0.5, TOP - uv.y, 0.0);
    Vertex {
        uvs: [uv; 3],
        ..Vertex::rigid(position, Vec3::Z, 0)
    }
}
