//! A small project that the tests add to.

use std::path::PathBuf;

use glam::Vec3;

use crate::anim::{BoneIndex, Pose, PoseOptions, RootMode};
use crate::fixtures::cryengine::{Keys, bones, compiled_clip, file};
use crate::fixtures::{Scratch, entry};
use crate::library::{Library, Request, scan};
use crate::progress::Progress;

pub const JOINTS: [(&str, Vec3); 3] = [
    ("base", Vec3::ZERO),
    ("hips", Vec3::Z),
    ("hand", Vec3::new(1.0, 0.0, 1.0)),
];
pub const HAND: BoneIndex = BoneIndex(2);
pub const EVERY_CLIP: &str =
    r##"<Animation name="#filepath" path="animations\hero"/><Animation name="*" path="*/*.caf"/>"##;

/// A project whose files are in another letter case than the paths that name them.
pub struct Project(pub Scratch);

impl Project {
    /// Makes the skeleton `Hero.chr`, whose `.chrparams` has these lines.
    pub fn new(animation_list: &str) -> Self {
        let project = Self(Scratch::new());
        project.write("Objects/Hero/Hero.chr", file(&[bones(&JOINTS)]));
        project.write("Objects/Hero/hero.chrparams", params(animation_list));
        project
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Writes a `.cdf` for the skeleton.
    pub fn character(&self, stem: &str, attachments: &str) -> PathBuf {
        self.write(&format!("Objects/Hero/{stem}.cdf"), definition(attachments))
    }

    pub fn folder(&self) -> PathBuf {
        self.0.path().into()
    }
}

pub fn params(animation_list: &str) -> String {
    format!("<Params><AnimationList>{animation_list}</AnimationList></Params>")
}

pub fn definition(attachments: &str) -> String {
    format!(
        r#"<CharacterDefinition><Model File="objects\hero\HERO.chr"/>
        <AttachmentList>{attachments}</AttachmentList></CharacterDefinition>"#
    )
}

/// Makes a clip that goes a metre forward on each of two frames, with its hips at `height`.
pub fn walk(height: f32) -> Vec<u8> {
    let root = Keys::moving("base", &[Vec3::ZERO, Vec3::Y, Vec3::Y * 2.0]);
    compiled_clip(0, &[Keys::moving("hips", &[Vec3::Z * height]), root])
}

/// Opens `path` in a library that has been in use.
pub fn also_open(library: &mut Library, path: PathBuf) {
    let mut add = |found| drop(library.add(found));
    let options = Default::default();
    scan(
        &[Request::named(path)],
        &options,
        &Progress::default(),
        &mut add,
    );
}

pub fn names(library: &Library) -> Vec<String> {
    let clips = library.clips();
    clips.map(|entry| library.name(entry).into()).collect()
}

pub fn pose(library: &Library, clip: &str, frame: f32) -> Pose {
    let options = PoseOptions {
        root: RootMode::Authored,
        ..PoseOptions::default()
    };
    let resolved = library.resolve(&entry(library, clip)).unwrap();
    Pose::of(&*resolved.bound, frame / 30.0, &options)
}

#[track_caller]
pub fn assert_hand_at(library: &Library, clip: &str, frame: f32, expected: [f32; 3]) {
    let hand = Vec3::from(pose(library, clip, frame).shown(HAND).translation);
    assert!(hand.abs_diff_eq(expected.into(), 1e-4), "{hand}");
}
