use std::path::{Path, PathBuf};

use super::*;
use crate::edit::{Change, Draft};
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::{cpk, fpk, qar, wesys, zip};
use crate::fixtures::{Scratch, open_sound};
use crate::formats::fox::fpk_write::Package;
use crate::formats::xml::Element;
use crate::library::Library;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::storage::{Members, Source};

const ARCHIVE: &str = "/Assets/tpp/motion/a.mtar";
const OTHER_ARCHIVE: &str = "/Assets/tpp/motion/b.mtar";
const PACKAGE: &str = "/Assets/tpp/pack/player/motion/player2_resident_motion.fpk";
const PACKAGE_KEY: &str = "5920718166525809910";
const OTHER_PACKAGE: &str = "/Assets/tpp/pack/mission/other.fpk";

fn package() -> Vec<u8> {
    fpk(&[("/Assets/x.bin", b"first"), (ARCHIVE, DEMO_ARCHIVE)])
}

/// Removes the first clip of the archive at this position.
fn edited(library: &Library, position: usize) -> Draft {
    let archive = &library.archives()[position];
    let change = Change::Remove {
        key: archive.clips[0].key.unwrap(),
    };
    let draft = Draft::open(library, archive.id).unwrap();
    let applied = draft.apply(library, &change, &Progress::default());
    applied.unwrap().draft
}

fn request(path: PathBuf) -> SaveRequest {
    SaveRequest {
        path,
        details: ModDetails::named("Mine"),
        ..SaveRequest::default()
    }
}

fn save_first(library: &Library, request: &SaveRequest) -> Result<Saved, Problem> {
    save(library, &[edited(library, 0)], request)
}

/// A mod that has been written.
struct WrittenMod {
    files: Vec<(String, Vec<u8>)>,
}

impl WrittenMod {
    fn read(path: &Path) -> Self {
        let members = Members::of_zip(&Source::disk(path).unwrap()).unwrap();
        let members = members.into_list().into_iter().map(Result::unwrap);
        let files = members.map(|member| (member.name().into(), member.read().unwrap().into()));
        Self {
            files: files.collect(),
        }
    }

    fn file(&self, path: &str) -> &[u8] {
        let name = path.trim_start_matches('/');
        &self.files.iter().find(|file| file.0 == name).unwrap().1
    }

    fn metadata(&self) -> Element {
        Element::parse(self.file("metadata.xml")).unwrap()
    }

    fn listed(&self, section: &str, attribute: &str) -> Vec<String> {
        let metadata = self.metadata();
        let entries = metadata.section(section).iter();
        entries.map(|each| each.text_of(attribute).into()).collect()
    }

    /// Lists the contents of a package's members.
    fn members(&self, package: &str) -> Vec<&[u8]> {
        let files = Package::read(self.file(package)).unwrap().files;
        files.iter().map(|file| file.content).collect()
    }
}

#[test]
fn a_package_keeps_its_other_members() {
    let scratch = Scratch::new();
    let library = open_sound(&[scratch.write("a.fpk", package())]);
    let saved = save_first(&library, &request(scratch.path().join("b.fpk"))).unwrap();

    let data = std::fs::read(saved.path).unwrap();
    let files = Package::read(&data).unwrap().files;
    assert_eq!(files[0].content, b"first");
    assert_eq!(files[1].path(), ARCHIVE);
    assert!(files[1].content == edited(&library, 0).bytes());
}

#[test]
fn an_input_is_replaced_only_when_that_is_asked_for() {
    let scratch = Scratch::new();
    let path = scratch.write("a.mtar", DEMO_ARCHIVE);
    let library = open_sound(std::slice::from_ref(&path));
    let drafts = [edited(&library, 0)];
    let mut request = request(path.clone());
    let problem = save(&library, &drafts, &request).unwrap_err();
    assert_eq!(problem.message, "it already exists");
    assert!(std::fs::read(&path).unwrap() == DEMO_ARCHIVE);

    request.overwrite = true;
    save(&library, &drafts, &request).unwrap();
    assert_eq!(open_sound(&[path]).clips().count(), 5);
}

#[test]
fn a_package_can_be_saved_over_itself_twice() {
    let scratch = Scratch::new();
    let path = scratch.write("a.fpk", package());
    let mut request = request(path.clone());
    request.overwrite = true;
    for clip_count in [5, 4] {
        save_first(&open_sound(std::slice::from_ref(&path)), &request).unwrap();
        let library = open_sound(std::slice::from_ref(&path));
        assert_eq!(library.clips().count(), clip_count);
    }
}

#[test]
fn a_mod_holds_only_the_changed_archive_and_keeps_text_as_text() {
    let scratch = Scratch::new();
    let library = open_sound(&[scratch.write(&PACKAGE[1..], package())]);
    let mut request = request(scratch.path().join("a.mgsv"));
    request.details.name = "Tom & \"Jerry\"".into();
    request.details.description = "</Description> é".into();
    let saved = save_first(&library, &request).unwrap();
    assert_eq!(saved.packages, [PACKAGE]);

    let written = WrittenMod::read(&saved.path);
    assert_eq!(written.files.len(), 2);
    assert!(written.members(PACKAGE) == [edited(&library, 0).bytes()]);
    assert_eq!(written.listed("QarEntries", "Hash"), [PACKAGE_KEY]);
    assert_eq!(written.listed("FpkEntries", "FilePath"), [ARCHIVE]);

    let reopened = open_sound(&[saved.path]);
    let options = SaveOptions::of(&reopened, &[edited(&reopened, 0)]);
    assert_eq!(options.details, request.details);
    assert_eq!(options.usual_format(), SaveFormat::Mod);
}

#[test]
fn a_loose_archive_needs_both_game_paths_for_a_mod() {
    let scratch = Scratch::new();
    let library = open_sound(&[scratch.write("a.mtar", DEMO_ARCHIVE)]);
    let options = SaveOptions::of(&library, &[edited(&library, 0)]);
    assert!(options.needs_package_path() && options.needs_archive_path());
    assert!(options.obstacle(SaveFormat::Package).is_some());

    let mut request = request(scratch.path().join("a.mgsv"));
    request.package_path = Some(PACKAGE.into());
    let problem = save_first(&library, &request).unwrap_err();
    assert!(problem.message.contains("path in the game is not known"));
    assert!(!request.path.exists());

    request.archive_path = Some(ARCHIVE.into());
    assert_eq!(save_first(&library, &request).unwrap().packages, [PACKAGE]);
}

/// Installs a game that has the archive in two packages, and returns the folder.
fn install(scratch: &Scratch) -> PathBuf {
    let other = fpk(&[(ARCHIVE, DEMO_ARCHIVE)]);
    let container = qar(&[(PACKAGE, &package()), (OTHER_PACKAGE, &other)]);
    scratch.write("game/master/chunk0.dat", container);
    scratch.path().join("game")
}

#[test]
fn an_installed_archive_is_saved_only_as_a_mod_of_every_package() {
    let scratch = Scratch::new();
    let lines = [PACKAGE, OTHER_PACKAGE].map(|path| path.trim_end_matches(".fpk"));
    let dictionary = scratch.write("qar_dictionary.txt", lines.join("\r\n"));
    let library = open_sound(&[install(&scratch), dictionary]);
    for name in ["a.mtar", "a.fpk"] {
        let problem = save_first(&library, &request(scratch.path().join(name))).unwrap_err();
        assert!(problem.message.contains("only as a .mgsv"), "{problem}");
    }

    let mut saved = save_first(&library, &request(scratch.path().join("a.mgsv"))).unwrap();
    saved.packages.sort();
    assert_eq!(saved.packages, [OTHER_PACKAGE, PACKAGE]);
    assert_eq!(saved.warnings, []);
    let written = WrittenMod::read(&saved.path);
    for package in saved.packages {
        assert!(written.members(&package) == [edited(&library, 0).bytes()]);
    }
}

#[test]
fn a_package_with_no_known_path_goes_by_its_hash() {
    let scratch = Scratch::new();
    let library = open_sound(&[install(&scratch)]);
    let mut request = request(scratch.path().join("a.mgsv"));
    let saved = save_first(&library, &request).unwrap();
    assert!(saved.warnings[0].message.contains("2 packages"));
    let written = WrittenMod::read(&saved.path);
    assert!(
        written
            .listed("QarEntries", "Hash")
            .contains(&PACKAGE_KEY.into())
    );
    assert!(
        saved.packages.contains(&"/29dcd9af914f6.fpk".into()),
        "{saved:?}"
    );

    request.overwrite = true;
    request.package_path = Some(PACKAGE.into());
    let saved = save_first(&library, &request).unwrap();
    assert!(saved.packages.contains(&PACKAGE.into()));
    assert!(saved.warnings[0].message.contains("one package"));

    request.package_path = Some("/Assets/tpp/pack/wrong.fpk".into());
    let problem = save_first(&library, &request).unwrap_err();
    assert!(problem.message.contains("does not have it in"));
}

#[test]
fn a_game_without_snakebite_is_saved_as_its_files() {
    let scratch = Scratch::new();
    let container = scratch.write("dt13.cpk", cpk(&[("common/a.mtar", DEMO_ARCHIVE)]));
    let library = open_sound(&[container]);
    let options = SaveOptions::of(&library, &[edited(&library, 0)]);
    assert!(options.obstacle(SaveFormat::Mod).is_some());
    assert_eq!(options.usual_format(), SaveFormat::Archive);
}

#[test]
fn saving_a_mod_again_keeps_the_rest_of_it_and_changes_every_copy() {
    let scratch = Scratch::new();
    let metadata = br#"<ModEntry Name="Old" Extra="kept"><FileEntries>
        <FileEntry FilePath="/mod/x.lua" /></FileEntries></ModEntry>"#;
    let old = zip(&[
        ("metadata.xml", metadata),
        (&PACKAGE[1..], &package()),
        (&OTHER_PACKAGE[1..], &package()),
        ("GameDir/mod/x.lua", b"return {}"),
    ]);
    let library = open_sound(&[scratch.write("old.mgsv", old)]);
    let saved = save_first(&library, &request(scratch.path().join("new.mgsv"))).unwrap();

    let written = WrittenMod::read(&saved.path);
    assert_eq!(written.file("GameDir/mod/x.lua"), b"return {}");
    assert_eq!(written.metadata().text_of("Extra"), "kept");
    assert_eq!(written.listed("FileEntries", "FilePath"), ["/mod/x.lua"]);
    assert_eq!(written.listed("FpkEntries", "FilePath").len(), 4);
    let draft = edited(&library, 0);
    for package in [PACKAGE, OTHER_PACKAGE] {
        assert!(written.members(package) == [&b"first"[..], draft.bytes()]);
    }
}

#[test]
fn two_archives_of_one_package_are_saved_together() {
    let scratch = Scratch::new();
    let both = fpk(&[(ARCHIVE, DEMO_ARCHIVE), (OTHER_ARCHIVE, DEMO_ARCHIVE)]);
    let library = open_sound(&[scratch.write(&PACKAGE[1..], both)]);
    let drafts = [edited(&library, 0), edited(&library, 1)];
    for name in ["a.fpk", "a.mgsv"] {
        let saved = save(&library, &drafts, &request(scratch.path().join(name))).unwrap();
        let reopened = open_sound(&[saved.path]);
        let counts: Vec<usize> = reopened
            .archives()
            .iter()
            .map(|each| each.clips.len())
            .collect();
        assert_eq!(counts, [5, 5]);
    }
    assert!(save(&library, &drafts, &request(scratch.path().join("a.mtar"))).is_err());
}

#[test]
fn typed_paths_are_only_for_the_archive_that_lacks_them() {
    let scratch = Scratch::new();
    let unpacked = format!("{}{ARCHIVE}", PACKAGE[1..].replace(".fpk", "_fpk"));
    let files = [&unpacked, "loose.mtar"].map(|name| scratch.write(name, DEMO_ARCHIVE));
    let library = open_sound(&files);
    let mut request = request(scratch.path().join("a.mgsv"));
    request.package_path = Some(OTHER_PACKAGE.into());
    request.archive_path = Some(OTHER_ARCHIVE.into());
    let drafts = [edited(&library, 0), edited(&library, 1)];
    let written = WrittenMod::read(&save(&library, &drafts, &request).unwrap().path);
    let listed = |attribute| written.listed("FpkEntries", attribute);
    assert_eq!(listed("FpkFile"), [PACKAGE, OTHER_PACKAGE]);
    assert_eq!(listed("FilePath"), [ARCHIVE, OTHER_ARCHIVE]);
}

#[test]
fn two_archives_are_not_saved_to_one_place_in_a_mod() {
    let scratch = Scratch::new();
    let library = open_sound(&["a.mtar", "b.mtar"].map(|name| scratch.write(name, DEMO_ARCHIVE)));
    let mut request = request(scratch.path().join("a.mgsv"));
    request.package_path = Some(PACKAGE.into());
    request.archive_path = Some(ARCHIVE.into());
    let drafts = [edited(&library, 0), edited(&library, 1)];
    let problem = save(&library, &drafts, &request).unwrap_err();
    assert!(problem.message.contains("also goes to"), "{problem}");
    assert!(!request.path.exists());
}

/// Returns the demo with another last byte, and so of the same length.
fn demo_with_other_end() -> Vec<u8> {
    let mut bytes = DEMO_ARCHIVE.to_vec();
    *bytes.last_mut().unwrap() ^= 1;
    bytes
}

#[test]
fn a_compressed_member_is_the_original_only_if_it_has_its_bytes() {
    let scratch = Scratch::new();
    let library = open_sound(&[scratch.write("a.fpk", package())]);
    let draft = edited(&library, 0);
    for (inside, position) in [(DEMO_ARCHIVE, Some(0)), (&demo_with_other_end(), None)] {
        let data = fpk(&[(ARCHIVE, &wesys(inside))]);
        let package = Package::read(&data).unwrap();
        assert_eq!(repack::position_of(&package, &draft), position);
    }
}

#[test]
fn an_archive_that_has_changed_since_is_not_saved_over_its_twin() {
    let scratch = Scratch::new();
    let library = open_sound(&[scratch.write("a.fpk", package())]);
    let changed = demo_with_other_end();
    let newer = fpk(&[(ARCHIVE, &changed), (OTHER_ARCHIVE, DEMO_ARCHIVE)]);
    let newer = Source::memory("a.fpk", newer.into());
    let problem = repack::repack(&newer, &[edited(&library, 0)]).unwrap_err();
    assert_eq!(problem.message, "it no longer holds a");
}

#[test]
fn removing_a_clip_that_a_graph_plays_is_a_hazard() {
    let scratch = Scratch::new();
    let graph = crate::fixtures::fox::demo_mog();
    let package = fpk(&[(ARCHIVE, DEMO_ARCHIVE), ("/Assets/a.mog", &graph)]);
    let library = open_sound(&[scratch.write("a.fpk", package)]);
    let draft = Draft::open(&library, library.archives()[0].id).unwrap();
    let progress = Progress::default();
    assert!(hazards(&library, &draft, &progress).is_empty());

    let key = crate::fixtures::entry(&library, "demo_idle").key.unwrap();
    let applied = draft.apply(&library, &Change::Remove { key }, &progress);
    let found = hazards(&library, &applied.unwrap().draft, &progress);
    assert_eq!(found[0].kind, "graph");
    assert_eq!(found[0].clip.as_deref(), Some("demo_idle"));
}
