//! A CryEngine project with four characters: two bodies on one skeleton, a gun and a dog.

use std::f32::consts::FRAC_PI_2;
use std::fs;
use std::path::{Path, PathBuf};

use ganiview::internals::fixtures::cryengine::{Keys, bones, compiled_clip, file, triangle};
use glam::{Quat, Vec3};

pub const SEQUENCES: &str = "Animations/Mannequin/FragmentSequences";

const CONTROLLER: &str = r#"<ControllerDef>
    <Tags filename="Animations/Mannequin/ADB/tags.xml"/>
    <Fragments filename="Animations/Mannequin/ADB/ids.xml"/>
    <ScopeDefs>
        <Arms layer="0" numLayers="1" context="First"/>
        <Body layer="0" numLayers="3" context="Third"/>
        <Weapon layer="0" numLayers="1" context="Weapon"/>
        <Pet layer="0" numLayers="1" context="Pet"/>
    </ScopeDefs>
</ControllerDef>"#;

const PREVIEW: &str = r#"<MannequinPreview>
    <controllerDef filename="Animations/Mannequin/ADB/controller.xml"/>
    <contexts>
        <contextData name="Arms" enabled="1" context="First" model="objects/arms.cdf"
            database="Animations/Mannequin/ADB/moves.adb"/>
        <contextData name="Hero" enabled="1" context="Third" model="Objects\Hero.cdf"
            database="Animations/Mannequin/ADB/moves.adb"/>
        <contextData name="Gun" tags="armed" context="Weapon" model="objects/gun.chr"
            attachment="weapon" attachmentContext="First"
            database="Animations/Mannequin/ADB/moves.adb"/>
        <contextData name="Dog" enabled="1" context="Pet" model="objects/dog.chr"
            startPosition="2,3,0" startRotation="0,0,90"
            database="Animations/Mannequin/ADB/moves.adb"/>
    </contexts>
</MannequinPreview>"#;

const DATABASE: &str = r#"<AnimDB><FragmentList><Move><Fragment>
    <AnimLayer><Blend Duration="0"/><Animation name="move" flags="Loop"/></AnimLayer>
    <AnimLayer><Blend Duration="0"/><Animation name="turn" flags="Loop"/></AnimLayer>
    <AnimLayer><Blend Duration="0"/><Animation name="aim_up" flags="Loop"/></AnimLayer>
</Fragment></Move></FragmentList></AnimDB>"#;

/// All move from the start, and the gun comes after a second.
const SEQUENCE: &str = r#"<History StartTime="0" EndTime="4">
    <Item Time="0" FragmentID="Move" OptionIdx="0"/>
    <Item Time="1" TagState="armed"/>
    <Item Time="1" FragmentID="Move" OptionIdx="0" Trump="1"/>
</History>"#;

/// The setup of another creature, which knows nothing of `Move`.
const OTHER_PREVIEW: &str = r#"<MannequinPreview>
    <controllerDef filename="Animations/Mannequin/ADB/other.xml"/>
    <contexts><contextData name="Stray" enabled="1" context="Pet" model="objects/dog.chr"/></contexts>
</MannequinPreview>"#;

const OTHER_CONTROLLER: &str = r#"<ControllerDef>
    <ScopeDefs><Pet layer="0" numLayers="1" context="Pet"/></ScopeDefs>
    <FragmentDefs><Bark scopes="Pet"/></FragmentDefs>
</ControllerDef>"#;

/// A character definition with a socket at the hand, and a triangle for each of `skins`.
fn definition(skins: &[&str]) -> Vec<u8> {
    let mut list = String::from(r#"<Attachment Type="CA_BONE" AName="Weapon" BoneName="hand"/>"#);
    for name in skins {
        list += &format!(r#"<Attachment Type="CA_SKIN" AName="{name}" Binding="objects/a.skin"/>"#);
    }
    let model = r#"<Model File="objects/human.chr"/>"#;
    format!(
        "<CharacterDefinition>{model}<AttachmentList>{list}</AttachmentList></CharacterDefinition>"
    )
    .into()
}

fn params(folder: &str) -> Vec<u8> {
    format!(
        r##"<Params><AnimationList>
            <Animation name="#filepath" path="animations/{folder}"/><Animation name="*" path="*.caf"/>
        </AnimationList><IK_Definition><AimIK_Definition><DirectionalBlends>
            <Joint AnimToken="aim_"/>
        </DirectionalBlends></AimIK_Definition></IK_Definition></Params>"##
    )
    .into()
}

/// A clip of a second, in which `joint` stays at `place` while the root goes ahead by `stride`.
fn moving(joint: &'static str, place: Vec3, stride: f32) -> Vec<u8> {
    let path: Vec<Vec3> = (0..=30)
        .map(|frame| Vec3::Y * stride * frame as f32 / 30.0)
        .collect();
    compiled_clip(
        0,
        &[
            Keys::moving("root", &path),
            Keys::moving(joint, &[place; 31]),
        ],
    )
}

/// The path and the bytes of each file but those of Mannequin.
pub fn assets() -> Vec<(&'static str, Vec<u8>)> {
    let skeleton = |tip: &str| vec![bones(&[("root", Vec3::ZERO), (tip, Vec3::Z)])];
    let skin = [triangle("a", Vec3::ZERO, 1), skeleton("hand")].concat();
    let turn = Keys {
        joint: "hand",
        rotations: vec![Quat::from_rotation_z(FRAC_PI_2); 2],
        ..Keys::default()
    };
    vec![
        ("Objects/arms.cdf", definition(&["arms"])),
        ("Objects/hero.cdf", definition(&["arms", "head"])),
        ("Objects/a.skin", file(&skin)),
        ("Objects/a.mtl", "<Material/>".into()),
        ("Objects/human.chr", file(&skeleton("hand"))),
        ("Objects/human.chrparams", params("human")),
        ("Objects/gun.chr", file(&skeleton("slide"))),
        ("Objects/gun.chrparams", params("gun")),
        ("Objects/dog.chr", file(&skeleton("tail"))),
        ("Objects/dog.chrparams", params("dog")),
        (
            "Animations/human/move.caf",
            moving("hand", Vec3::Z * 1.5, 2.0),
        ),
        ("Animations/human/turn.caf", compiled_clip(0, &[turn])),
        (
            "Animations/human/aim_up.caf",
            moving("hand", Vec3::Z * 9.0, 0.0),
        ),
        (
            "Animations/gun/move.caf",
            moving("slide", Vec3::Y * 0.25, 0.0),
        ),
        (
            "Animations/dog/move.caf",
            moving("tail", Vec3::Z * 0.5, 1.0),
        ),
    ]
}

pub fn write(root: &Path, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = root.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

/// Writes the Mannequin files under `root`, and returns the path of the sequence.
pub fn write_mannequin(root: &Path) -> PathBuf {
    for (name, text) in [
        ("ADB/controller.xml", CONTROLLER),
        ("ADB/other.xml", OTHER_CONTROLLER),
        ("ADB/tags.xml", "<TagDefinition><armed/></TagDefinition>"),
        ("ADB/ids.xml", "<TagDefinition><Move/></TagDefinition>"),
        ("ADB/moves.adb", DATABASE),
        ("Preview/Animal.xml", OTHER_PREVIEW),
        ("Preview/Player.xml", PREVIEW),
        ("Preview/Stray.xml", OTHER_PREVIEW),
    ] {
        write(root, &format!("Animations/Mannequin/{name}"), text);
    }
    write(root, &format!("{SEQUENCES}/patrol.xml"), SEQUENCE)
}

/// Writes the whole project under `root`, and returns the path of the sequence.
pub fn write_project(root: &Path) -> PathBuf {
    for (name, content) in assets() {
        write(root, name, content);
    }
    write_mannequin(root)
}
