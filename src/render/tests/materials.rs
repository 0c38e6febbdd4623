//! Materials, each on a square that faces along z and fills the picture.

use glam::Vec2;

use super::*;
use crate::anim::{
    AlphaUse, BlendFactor, BlendFactors, BoundClip, Figure, Layer, LayerBlend, Material, Mesh,
    MeshGroup, MeshParts, SecondPass, Skeleton, Surface, Texture, Vertex, Wrap,
};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const FRONT: f32 = 0.0;
const BACK: f32 = std::f32::consts::PI;

/// What is seen near the top of the square and near its bottom.
#[derive(Debug, PartialEq)]
struct Seen {
    top: [u8; 4],
    bottom: [u8; 4],
}

fn texture(top: [u8; 4], bottom: [u8; 4]) -> Texture {
    let image = Image {
        width: 1,
        height: 2,
        pixels: vec![top, bottom],
    };
    Texture {
        wrap: [Wrap::Clamp; 2],
        image: Some(Arc::new(image)),
        ..Texture::default()
    }
}

fn square(material: Material) -> Scene {
    let corner = |uv: Vec2| Vertex {
        uvs: [uv; 3],
        tangent: [1.0, 0.0, 0.0, 1.0],
        ..Vertex::rigid(Vec3::new(uv.x - 0.5, 1.5 - uv.y, 0.0), Vec3::Z, 0)
    };
    let parts = MeshParts {
        vertices: [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(corner).into(),
        surfaces: vec![Surface {
            indices: vec![0, 1, 2, 0, 2, 3],
            group: 0,
            material: 0,
        }],
        groups: vec![MeshGroup {
            name: String::new(),
            hidden: false,
        }],
        materials: vec![material],
        ..MeshParts::default()
    };
    let figure = Arc::new(Figure::new(Skeleton::default(), None));
    let mesh = Mesh::new(parts, &figure.skeleton).unwrap();
    let meshes = CharacterMeshes::new(vec![mesh], true, &figure.skeleton);
    let still = BoundClip::new(Arc::default(), figure);
    Scene::of(Actor::new(Arc::new(still), Arc::new(meshes)))
}

fn seen_from(yaw: f32, material: Material) -> Seen {
    seen_in(&draw_list(&square(material), 0.0), yaw)
}

fn seen_in(list: &DrawList, yaw: f32) -> Seen {
    let camera = Camera {
        offset: Vec3::Y,
        yaw,
        pitch: 0.0,
        distance: 1.6,
        ..Camera::default()
    };
    let image = headless::with_renderer(|renderer| renderer.picture(list, &camera, [16, 16], 1.0));
    let pixels = image.unwrap().pixels;
    Seen {
        top: pixels[16 + 8],
        bottom: pixels[14 * 16 + 8],
    }
}

fn is_red([red, _, blue, _]: [u8; 4]) -> bool {
    red > 200 && blue < 60
}

fn is_backdrop(pixel: [u8; 4]) -> bool {
    pixel[..3].iter().all(|part| *part < 110)
}

fn red_over_blue() -> Material {
    Material {
        texture: Some(texture(RED, BLUE)),
        ..Material::default()
    }
}

#[test]
fn a_texture_is_upright_and_lit_from_both_sides() {
    for yaw in [FRONT, BACK] {
        let seen = seen_from(yaw, red_over_blue());
        assert!(is_red(seen.top) && seen.bottom[2] > 200, "{seen:?}");
    }
}

#[test]
fn a_one_sided_material_is_invisible_from_behind() {
    let material = Material {
        is_one_sided: true,
        ..red_over_blue()
    };
    assert!(is_red(seen_from(FRONT, material.clone()).top));
    assert!(is_backdrop(seen_from(BACK, material).top));
}

#[test]
fn a_cut_out_is_either_opaque_or_not_there() {
    let material = Material {
        texture: Some(texture([255, 0, 0, 150], [255, 0, 0, 110])),
        alpha: AlphaUse::CutOut(0.5),
        ..Material::default()
    };
    let seen = seen_from(FRONT, material);
    assert!(is_red(seen.top) && is_backdrop(seen.bottom), "{seen:?}");
}

#[test]
fn a_normal_map_turns_the_surface_to_the_light_or_away() {
    let brightness_gap = |top: [u8; 4], bottom: [u8; 4]| {
        let material = Material {
            normal_map: Some(texture(top, bottom)),
            ..Material::default()
        };
        let seen = seen_from(FRONT, material);
        i32::from(seen.top[1]) - i32::from(seen.bottom[1])
    };
    // The key light is up and to the left.
    let up = [128, 218, 218, 255];
    let down = [128, 38, 218, 255];
    assert!(brightness_gap(up, down) > 40);
    let left = [38, 128, 218, 255];
    let right = [218, 128, 218, 255];
    assert!(brightness_gap(left, right) > 40);
}

#[test]
fn a_second_pass_blends_by_its_factors() {
    let adding = SecondPass {
        texture: texture(BLUE, BLUE),
        blend: BlendFactors {
            source: BlendFactor::One,
            destination: BlendFactor::One,
        },
    };
    let material = Material {
        second: Some(adding),
        ..red_over_blue()
    };
    let [red, _, blue, _] = seen_from(FRONT, material).top;
    assert!(red > 200 && blue > 200);
}

#[test]
fn a_layer_shows_where_its_mask_is_red() {
    let layer = Layer {
        pattern: texture(RED, RED),
        mask: texture(RED, BLUE),
        uv_matrix: glam::Affine2::IDENTITY,
        blend: LayerBlend::Multiply,
    };
    let material = Material {
        texture: Some(texture([255; 4], [255; 4])),
        layer: Some(layer),
        ..Material::default()
    };
    let seen = seen_from(FRONT, material);
    assert!(is_red(seen.top) && seen.bottom[2] > 200, "{seen:?}");
}

#[test]
fn alpha_can_be_ignored_and_black_adds_nothing_to_a_glow() {
    let with_alpha = |alpha: AlphaUse, top: [u8; 4]| Material {
        texture: Some(texture(top, [0, 0, 0, 255])),
        alpha,
        ..Material::default()
    };
    assert!(is_red(
        seen_from(FRONT, with_alpha(AlphaUse::Ignored, [255, 0, 0, 0])).top
    ));
    let glow = seen_from(FRONT, with_alpha(AlphaUse::Glow, RED));
    assert!(is_red(glow.top) && glow.bottom[2] > 20, "{glow:?}");
}

#[test]
fn without_textures_a_surface_is_clay() {
    let look = Look {
        textures: false,
        ..Look::default()
    };
    let view = ViewOptions::new(look, Palette::DARK);
    let clay = seen_in(&DrawList::new(&square(red_over_blue()), 0.0, &view), FRONT);
    assert_eq!(clay, seen_from(FRONT, Material::default()));
}
