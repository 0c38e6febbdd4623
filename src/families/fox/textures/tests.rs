//! Finding and decoding textures, from the files to the materials of a mesh.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use serde_json::Value;

use super::alias::Alias;
use super::listing::TextureListing;
use crate::anim::{AlphaUse, LayerBlend, Material};
use crate::families::{LoadedMeshes, TextureQuality};
use crate::fixtures::fox::{fpk, ftex, ground_zeroes_pftxs, pftxs, textured_fmdl, wesys, zip};
use crate::fixtures::{Scratch, open_sound, sample};
use crate::formats::fox::ftex::Ftex;
use crate::formats::fox::pftxs::extension_of_stream;
use crate::library::Library;
use crate::storage::Source;

const PATH: &str = "/Assets/tpp/Pictures/coat_bsm";
const BASE: [&str; 2] = ["Base_Tex_SRGB", "/Assets/tpp/Pictures/coat_bsm.psd"];
const RED: [u8; 4] = [200, 10, 20, 255];
const GREEN: [u8; 4] = [10, 200, 20, 255];

fn model(flags: u32, slots: &[[&str; 2]]) -> Vec<u8> {
    textured_fmdl(&[("root".into(), -1, Vec3::ZERO)], flags, slots)
}

/// Writes the files of a texture at `stem`, and returns the path of its `.ftex`.
fn write_texture(scratch: &Scratch, stem: &str, files: &[Vec<u8>]) -> PathBuf {
    for (stream, file) in (0..).zip(files) {
        scratch.write(&format!("{stem}.{}", extension_of_stream(stream)), file);
    }
    scratch.path().join(format!("{stem}.ftex"))
}

fn load_from(library: &Library) -> LoadedMeshes {
    let model = library.assets().iter().find(|asset| asset.can_be_shown());
    library.load_meshes_at(&library.at_rest(model.unwrap()), TextureQuality::Export)
}

fn load(paths: &[PathBuf]) -> LoadedMeshes {
    load_from(&open_sound(paths))
}

fn material(loaded: &LoadedMeshes) -> &Material {
    &loaded.meshes[0].materials[0]
}

#[track_caller]
fn assert_base(paths: &[PathBuf], side: u32, colour: [u8; 4]) {
    let loaded = load(paths);
    assert_eq!(loaded.problems, []);
    let image = material(&loaded).base_image().unwrap();
    assert_eq!((image.width, image.pixels[0]), (side, colour));
}

#[test]
fn a_pack_of_either_kind_beside_the_model_comes_before_the_tree() {
    for build in [pftxs, ground_zeroes_pftxs] {
        let scratch = Scratch::new();
        let paths = [scratch.write("Assets/tpp/Scenes/a.fmdl", model(0, &[BASE]))];
        write_texture(&scratch, &PATH[1..], &ftex(GREEN));
        assert_base(&paths, 4, GREEN);

        scratch.write("Assets/tpp/Scenes/a.pftxs", build(PATH, &ftex(RED)));
        assert_base(&paths, 4, RED);
    }
}

#[test]
fn each_stream_is_looked_for_by_itself_and_a_damaged_level_gives_way() {
    let scratch = Scratch::new();
    let paths = [scratch.write("a.fmdl", model(0, &[BASE]))];
    scratch.write("a.pftxs", pftxs(PATH, &ftex(RED)[..2]));
    assert_base(&paths, 2, RED);

    scratch.write("near/COAT_bsm.2.ftexs", &ftex(RED)[2]);
    assert_base(&paths, 4, RED);

    scratch.write("near/COAT_bsm.2.ftexs", [7; 90]);
    assert_base(&paths, 2, RED);
}

#[test]
fn a_mod_is_searched_from_the_pack_of_the_package_to_any_other() {
    let package = fpk(&[("/Assets/tpp/Scenes/a.fmdl", &model(0, &[BASE]))]);
    let other = pftxs(PATH, &ftex(GREEN));
    let own = pftxs(PATH, &ftex(RED));
    let members: [(&str, &[u8]); 3] = [
        ("Assets/pack/b.pftxs", &other),
        ("Assets/pack/c.fpk", &package),
        ("Assets/pack/c.pftxs", &own),
    ];
    let scratch = Scratch::new();
    assert_base(&[scratch.write("all.mgsv", zip(&members))], 4, RED);
    assert_base(&[scratch.write("some.mgsv", zip(&members[..2]))], 4, GREEN);
}

#[test]
fn dropped_textures_are_no_errors_and_serve_a_model_elsewhere() {
    let scratch = Scratch::new();
    let model = scratch.write("models/a.fmdl", model(0, &[BASE]));
    let header = write_texture(&scratch, "elsewhere/coat_bsm", &ftex(RED));
    let stream = scratch.write("elsewhere/other.1.ftexs", &ftex(RED)[1]);
    assert_base(&[model.clone(), header, stream], 4, RED);

    let pack = scratch.write("elsewhere/b.pftxs", pftxs(PATH, &ftex(GREEN)));
    assert_base(&[model, pack], 4, GREEN);
}

#[test]
fn a_texture_of_pes_is_found_under_its_own_folder_and_in_a_wrapper() {
    let scratch = Scratch::new();
    let base = ["Base_Tex_SRGB", "/Assets/pes16/model/tga/kit.tga"];
    let wrapped: Vec<_> = ftex(RED).iter().map(|file| wesys(file)).collect();
    write_texture(&scratch, "Asset/model/a/kit", &ftex(GREEN));
    write_texture(&scratch, "Asset/model/tga/#windx11/kit", &wrapped);
    assert_base(
        &[scratch.write("Asset/model/a/a.fmdl", model(0, &[base]))],
        4,
        RED,
    );
}

#[test]
fn a_texture_that_is_lacking_leaves_the_mesh_plain_with_one_note() {
    let scratch = Scratch::new();
    let paths = [scratch.write("a.fmdl", model(0, &[BASE]))];
    let loaded = load(&paths);
    assert_eq!(material(&loaded).base_image(), None);
    assert_eq!(loaded.problems.len(), 1);
    assert!(!loaded.problems[0].is_error);
    assert!(loaded.problems[0].message.contains("1 of 1 texture"));

    let mut files = ftex(RED);
    files[0][8] = 12;
    write_texture(&scratch, "coat_bsm", &files);
    assert!(load(&paths).problems[0].message.contains("format 12"));
}

#[test]
fn a_material_gets_its_flags_its_normal_map_and_a_stand_in_for_the_white_layer() {
    const TWO_SIDED_CUT_OUT: u32 = 0xA0;
    let slots = [
        BASE,
        ["NormalMap_Tex_NRM", "/Assets/bumps.psd"],
        ["LayerMask_Tex_LIN", BASE[1]],
        [
            "Layer_Tex_SRGB",
            "/Assets/tpp/common_source/flat/Pictures/cm_flat_white.tga",
        ],
    ];
    let scratch = Scratch::new();
    write_texture(&scratch, "coat_bsm", &ftex(RED));
    write_texture(&scratch, "bumps", &ftex([132, 128, 132, 204]));
    let loaded = load(&[scratch.write("a.fmdl", model(TWO_SIDED_CUT_OUT, &slots))]);

    let material = material(&loaded);
    assert_eq!(material.name, "paint");
    assert!(matches!(material.alpha, AlphaUse::CutOut(_)) && !material.is_one_sided);
    let normal_map = material.normal_map.clone().unwrap().image.unwrap();
    assert_eq!(normal_map.pixels[0], [204, 128, 229, 255]);
    let layer = material.layer.clone().unwrap();
    assert_eq!(layer.blend, LayerBlend::Multiply);
    assert!(layer.pattern.image.unwrap().pixels[0][0] < 200);
}

#[test]
fn two_loads_share_one_image() {
    let scratch = Scratch::new();
    write_texture(&scratch, "coat_bsm", &ftex(RED));
    let library = open_sound(&[scratch.write("a.fmdl", model(0, &[BASE]))]);
    let image = || material(&load_from(&library)).base_image().unwrap().clone();
    assert!(Arc::ptr_eq(&image(), &image()));
}

#[test]
fn no_changed_byte_of_a_pack_costs_the_mesh() {
    for build in [pftxs, ground_zeroes_pftxs] {
        let pack = build(PATH, &ftex(RED));
        for position in 0..pack.len() {
            let mut damaged = pack.clone();
            damaged[position] ^= 0xFF;
            let mut library = Library::default();
            library.add_bytes("a.fmdl", model(0, &[BASE]).into());
            library.add_bytes("a.pftxs", damaged.into());
            assert_eq!(load_from(&library).meshes.len(), 1);
        }
    }
}

/// Decodes the level that `expected` calls the best, and compares the pixels that it lists.
fn assert_pixels(name: &str, expected: &Value, file: impl Fn(u8) -> Arc<Source>) {
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let best = &expected["best"];
    let Some(listed) = best["pixels"].as_array() else {
        return;
    };
    let header = Ftex::read(&file(0).read().unwrap()).unwrap();
    let level = header.levels[number(&best["level"])];
    let stream = file(level.stream).open().unwrap();
    let stored = stream.read_range(level.extent(stream.length()), "level");
    let pixels = level.decode(&stored.unwrap()).unwrap();
    for listed in listed {
        let pixel = pixels[number(&listed["y"]) * level.width + number(&listed["x"])];
        for (part, wanted) in pixel.iter().zip(listed["value"].as_array().unwrap()) {
            assert!(usize::from(*part).abs_diff(number(wanted)) <= 2, "{name}");
        }
    }
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn real_textures_and_packs_decode_to_the_expected_pixels() {
    let text = std::fs::read(sample("expected/textures.json")).unwrap();
    let expected: Value = serde_json::from_slice(&text).unwrap();
    let open = |path: &Path| Source::disk(&sample("textures").join(path)).unwrap();
    for (name, texture) in expected["files"].as_object().unwrap() {
        assert_pixels(name, texture, |stream| {
            open(&Path::new(name).with_extension(extension_of_stream(stream)))
        });
    }
    for (name, textures) in expected["packs"].as_object().unwrap() {
        let listing = TextureListing::of_packs([open(Path::new(name))]);
        for (key, texture) in textures.as_object().unwrap() {
            let alias = match u64::from_str_radix(key, 16) {
                Ok(key) => Alias::of_key(key),
                Err(_) => Alias::of_game_path(key).unwrap(),
            };
            assert_pixels(key, texture, |stream| {
                listing.find(&[alias], stream).unwrap()
            });
        }
    }
}
