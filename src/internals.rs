//! Ways in for the behaviour tests, the benchmarks and the fuzz targets. Nothing here is stable.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::anim::{Motion, Pose, PoseOptions};
#[cfg(feature = "gui")]
pub use crate::app::{
    driver::{Driver, Screen},
    internals as window,
};
use crate::catalog::{Found, Install, Names};
use crate::edit::{Change, ClipSource, Draft, Reshape};
use crate::export::{Options, Selection};
use crate::families::fox::clip as fox_clip;
use crate::families::{Family, PositionScale, ScanOptions};
use crate::formats::fox::fpk_write::Package;
use crate::formats::fox::layout::{Layout, Parts};
use crate::formats::fox::mgsv::Mod;
use crate::formats::xml::Element;
use crate::library::Library;
use crate::progress::Progress;
use crate::sequence::{Sequence, SequenceMotion};
use crate::storage::Source;

/// Builders of game files.
pub mod fixtures {
    pub use crate::fixtures::{blending, cryengine, fox, mannequin, renderware};
    pub use crate::formats::fox::tracks::SegmentKind;
}

fn demo_library() -> Library {
    let mut library = Library::default();
    library.add_demo();
    library
}

/// Poses `motion` part of the way through, and panics if a bone is not finite.
fn assert_finite(motion: &dyn Motion) {
    let options = PoseOptions {
        mirror: true,
        points: true,
        ..PoseOptions::default()
    };
    let pose = Pose::of(motion, motion.timing().duration * 0.4, &options);
    for bone in &pose.bones {
        let is_finite = bone.translation.is_finite() && bone.rotation.is_finite();
        assert!(is_finite, "a pose is not finite");
    }
}

/// Opens `files`, each a name and its content, then poses the first clips and models and loads
/// their meshes.
pub fn exercise_files(files: &[(&str, &[u8])]) {
    let mut library = Library::default();
    for (name, bytes) in files {
        library.add_bytes(name, bytes.to_vec().into());
    }
    exercise_library(&library);
    exercise_edits(&library);
}

/// Makes each kind of change to the first archive, and takes it back. Any may be refused.
fn exercise_edits(library: &Library) {
    let Some(archive) = library.archives().first() else {
        return;
    };
    let Ok(draft) = Draft::open(library, archive.id) else {
        return;
    };
    let (Some(first), Some(last)) = (archive.clips.first(), archive.clips.last()) else {
        return;
    };
    let key = first.key.unwrap_or_default();
    let source = ClipSource::Clip(last.clone());
    let reshape = Reshape {
        reverse: true,
        frames: Some(4),
        ..Reshape::default()
    };
    let mirrored = Reshape {
        mirror: true,
        ..reshape
    };
    let mut changes = vec![
        Change::Add {
            game_path: "/Assets/a".into(),
            source: source.clone(),
        },
        Change::Replace { key, source },
        Change::Remove { key },
    ];
    changes.extend([reshape, mirrored].map(|reshape| Change::Reshape { key, reshape }));
    if let Ok(resolved) = library.resolve(last) {
        let source = ClipSource::Motion {
            name: "a".into(),
            motion: resolved.bound,
        };
        changes.push(Change::Replace { key, source });
    }
    for change in changes {
        if let Ok(applied) = draft.apply(library, &change, &Progress::default()) {
            applied.draft.revert(applied.key).ok();
        }
    }
}

/// Reads `bytes` as a whole package, and panics if writing it again changes what it holds.
pub fn exercise_repacking(bytes: &[u8]) {
    if let Ok(package) = Package::read(bytes)
        && let Ok(written) = package.write()
    {
        assert_eq!(Package::read(&written), Ok(package));
    }
}

/// Reads a mod's `metadata.xml`, puts `package` into that mod, and writes it.
pub fn exercise_mod(metadata: &[u8], package: &[u8]) {
    let Ok(mut content) = Mod::from_metadata(metadata) else {
        return;
    };
    content.set_details(&content.details());
    if let Ok(package) = Package::read(package) {
        content.put_package("/Assets/a.fpk", 0, &package).ok();
    }
    content.write().ok();
}

fn exercise_library(library: &Library) {
    const MOST_TRIED: usize = 3;
    let mut subjects = Vec::new();
    for entry in library.clips().take(MOST_TRIED) {
        if let Ok(resolved) = library.resolve(entry) {
            subjects.push(resolved);
        }
    }
    let models = library.assets().iter().filter(|asset| asset.can_be_shown());
    for model in models.take(MOST_TRIED) {
        subjects.push(library.at_rest(model));
    }
    for resolved in subjects {
        assert_finite(&*resolved.bound);
        for mesh in library.load_meshes(&resolved).meshes {
            for vertex in &mesh.vertices {
                assert!(vertex.position.is_finite() && vertex.normal.is_finite());
            }
        }
    }
}

/// Opens a package with a sound CryEngine project, in which `bytes` replace the file at `path`.
pub fn exercise_in_project(path: &str, bytes: &[u8]) {
    let project = crate::fixtures::cryengine::project();
    let mut members: Vec<(&str, &[u8])> = Vec::new();
    for (own, content) in &project {
        members.push((own, if *own == path { bytes } else { content }));
    }
    exercise_files(&[("a.pak", &fixtures::fox::zip(&members))]);
}

/// Opens `bytes` as a game's only container, and decodes the first clips in it.
pub fn exercise_container(name: &str, bytes: &[u8]) {
    let fox = &crate::families::fox::Fox;
    let install = Install {
        family: fox.id(),
        title: name.into(),
        path: name.into(),
        containers: vec![Source::memory(name, bytes.to_vec().into())],
        only_listed: None,
    };
    let mut library = Library::default();
    library.add(vec![Found::Install(install.clone())]);
    let options = ScanOptions::default();
    fox.open_install(&install, &options, &Progress::default(), &mut |found| {
        library.add(found);
    });
    exercise_library(&library);
}

/// Opens `bytes` as a motion graph, and checks the demo's clips against it.
pub fn exercise_graph(bytes: &[u8]) {
    let mut library = demo_library();
    library.add_bytes("a.mog", bytes.to_vec().into());
    crate::analysis::check(&library, &Progress::default());
}

/// Opens a `.bspace` and a `.comb` in a packed project that has clips for them, and poses both.
pub fn exercise_blend_spaces(space: &[u8], combination: &[u8]) {
    let project = fixtures::blending::project();
    let mut files = Vec::from_iter(project.iter().map(|(name, bytes)| (*name, &**bytes)));
    files.push(("Animations/hero/a.bspace", space));
    files.push(("Animations/hero/b.comb", combination));
    let mut library = Library::default();
    library.add_bytes("a.pak", fixtures::fox::zip(&files).into());
    for entry in library.clips().filter(|entry| entry.is_blend_space) {
        if let Ok(resolved) = library.resolve(entry) {
            assert_finite(&*resolved.bound);
        }
    }
}

/// Reads `bytes` as each of the small files that describe a game.
pub fn exercise_game_lists(bytes: &[u8]) {
    crate::formats::fox::parts::read(bytes).ok();
    crate::formats::fox::cpk::download_list::read(bytes).ok();
}

/// Opens `bytes` as the connect points of a model in a package, and lists that model's sockets.
pub fn exercise_connect_points(bytes: &[u8]) {
    let package = fixtures::fox::fpk(&[("/a.fmdl", &human_model(1.0)), ("/a.fcnp", bytes)]);
    let mut library = Library::default();
    library.add_bytes("a.fpk", package.into());
    for model in library.assets() {
        for socket in library.sockets(&library.at_rest(model), &mut Vec::new()) {
            assert!(socket.offset.matrix().is_finite());
        }
    }
}

/// Opens `files` with a model whose base colour and normal map are `/Assets/a`, and loads that.
pub fn exercise_textures(files: &[(&str, &[u8])]) {
    let slots = ["Base_Tex_SRGB", "NormalMap_Tex_NRM"].map(|role| [role, "/Assets/a.tga"]);
    let model = fixtures::fox::textured_fmdl(&[("root".into(), -1, glam::Vec3::ZERO)], 0, &slots);
    exercise_files(&[&[("a.fmdl", &*model)], files].concat());
}

/// Reads the pieces that MtarTool unpacks: `.trk`, `.chnk`, the body, motion points and events.
pub fn exercise_unpacked([trk, chnk, body, points, events]: [&[u8]; 5]) {
    let Ok(layout) = Layout::read_unpacked(trk, chnk) else {
        return;
    };
    // Any answer will do, as long as it is not a panic.
    layout.fits(body);
    let parts = Parts {
        body,
        points,
        events,
    };
    let _ = fox_clip::from_headerless(&layout, parts, &Names::default(), PositionScale::Auto);
}

/// Compiles a sequence over the demo's clips, poses it, and returns how many bars it has.
pub fn exercise_sequence(history: &[u8], setup: &[(&str, &[u8])]) -> Option<usize> {
    let mut parts = Vec::new();
    for (name, bytes) in setup {
        if let Ok(root) = Element::parse(bytes) {
            parts.push((*name, root));
        }
    }
    let sequence = Sequence::from_parts(Element::parse(history).ok()?, parts);
    let library = demo_library();
    let compiled = Arc::new(sequence.compile(&library).ok()?);
    compiled.schedule.playing_at(compiled.schedule.length / 2.0);
    if let Some(motion) = SequenceMotion::new(compiled.clone(), &library, &mut Vec::new()) {
        assert_finite(&motion);
    }
    Some(compiled.schedule.bars.len())
}

/// Opens and checks `path`, and returns how many poses that took.
pub fn check(path: PathBuf) -> u64 {
    let (library, _) = Library::open(&[path], &Progress::default());
    crate::analysis::check(&library, &Progress::default()).poses
}

/// Exports every clip under `path` as glTF, and returns how many files that made.
pub fn export(path: PathBuf, out: &Path) -> usize {
    let (library, _) = Library::open(&[path], &Progress::default());
    let progress = Progress::default();
    let selection = Selection::Clips(library.clips().cloned().collect());
    let report = crate::export::export(&library, &selection, out, &Options::default(), &progress);
    report.written.len()
}

/// Makes a model that MGSV's human clips play on, with its bones `scale` times their usual length.
pub fn human_model(scale: f32) -> Vec<u8> {
    let skeleton = &crate::families::fox::built_in::HUMAN.skeleton;
    fixtures::fox::fmdl(&fixtures::fox::bones_of(skeleton, scale))
}
