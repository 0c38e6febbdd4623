//! Games that the tests build, from their containers to a clip on its model.

use std::fs;
use std::path::{Path, PathBuf};

use md5::{Digest, Md5};

use super::container::Container;
use crate::catalog::{Found, Role};
use crate::families::fox::{descriptions, tags};
use crate::families::{DEMO_ARCHIVE, Depth, ScanOptions};
use crate::fixtures::fox::{cpk, demo_mog, fmdl, fpk, frdv, g0s, parts, qar, wesys};
use crate::fixtures::scenes::{
    box_model, chain_of, first_clip, human_model, lid_clip, pes_clip, skeleton_name,
};
use crate::fixtures::{Scratch, bytes, open, open_sound, sample};
use crate::library::{Library, Request, scan, watchlist_of};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::storage::Source;

const MOVIE: &[u8] = b"\x30\x26\xB2\x75 and so on";

/// Builds a `.dat` of one package.
fn dat(package: &str, members: &[(&str, &[u8])]) -> Vec<u8> {
    qar(&[(&format!("/Assets/pack/{package}.fpk"), &fpk(members))])
}

/// Lists the game paths of the open clip archives, then of the models.
fn game_files(library: &Library) -> Vec<&str> {
    let archives = library.archives().iter().filter_map(|each| each.source());
    let assets = library.assets().iter();
    let models = assets.filter(|asset| asset.role == Role::Model);
    let sources = archives.chain(models.map(|model| &model.source));
    sources.map(|source| source.game_file().unwrap()).collect()
}

fn open_with(path: &Path, options: &ScanOptions) -> (Library, Vec<Problem>) {
    let mut library = Library::default();
    let mut problems = Vec::new();
    scan(
        &[Request::named(path)],
        options,
        &Progress::default(),
        &mut |found| {
            problems.extend(library.add(found));
        },
    );
    (library, problems)
}

fn at_depth(depth: Depth) -> ScanOptions {
    ScanOptions {
        depth,
        ..ScanOptions::default()
    }
}

#[test]
fn a_graph_is_not_read_until_it_is_asked_about() {
    let scratch = Scratch::new();
    let graph = demo_mog();
    let members = [
        ("/Assets/a.mtar", DEMO_ARCHIVE),
        ("/Assets/a.mog", &graph),
        ("/Assets/cut.mog", &graph[..100]),
    ];
    scratch.write("master/chunk0.dat", dat("player", &members));
    let library = open_sound(&[scratch.path().into()]);

    let graphs = library.graphs();
    let idle = crate::fixtures::entry(&library, "demo_idle");
    assert_eq!(graphs.label(graphs.uses_of(idle.key)[0].state), "stateIdle");
    assert!(graphs.problems[0].source.ends_with("cut.mog"));
}

#[test]
fn a_patch_replaces_a_whole_package_and_movies_are_passed_over() {
    let scratch = Scratch::new();
    let original = [
        ("/Assets/a.mtar", DEMO_ARCHIVE),
        ("/Assets/gone.mtar", DEMO_ARCHIVE),
    ];
    scratch.write("master/chunk0.dat", dat("player", &original));
    scratch.write(
        "master/1/V1/0/00.dat",
        dat("player", &[("/Assets/v1.mtar", DEMO_ARCHIVE)]),
    );
    scratch.write(
        "master/1/V2/0/00.dat",
        dat("player", &[("/Assets/v2.mtar", DEMO_ARCHIVE)]),
    );
    scratch.write("master/e2f0.dat", MOVIE);
    scratch.write(
        "mgo/chunk0.dat",
        dat("online", &[("/Assets/mgo.mtar", DEMO_ARCHIVE)]),
    );
    scratch.write("master/chunk0_dat/unpacked.mtar", DEMO_ARCHIVE);
    let game = [scratch.path().to_owned()];
    assert_eq!(
        game_files(&open_sound(&game)),
        ["/Assets/mgo.mtar", "/Assets/v2.mtar"]
    );

    scratch.write(
        "master/0/00.dat",
        dat("player", &[("/Assets/mod.mtar", DEMO_ARCHIVE)]),
    );
    assert_eq!(
        game_files(&open_sound(&game)),
        ["/Assets/mgo.mtar", "/Assets/mod.mtar"]
    );
}

#[test]
fn a_game_opens_from_its_master_folder_or_from_above_and_one_container_opens_alone() {
    let scratch = Scratch::new();
    scratch.write(
        "Game/MASTER/0/00.dat",
        dat("a", &[("/Assets/new.mtar", DEMO_ARCHIVE)]),
    );
    let old = dat("a", &[("/Assets/old.mtar", DEMO_ARCHIVE)]);
    let container = scratch.write("Game/MASTER/CHUNK0.DAT", old);
    for path in [scratch.path().join("Game/MASTER"), scratch.path().into()] {
        assert_eq!(game_files(&open_sound(&[path])), ["/Assets/new.mtar"]);
    }
    assert_eq!(game_files(&open_sound(&[container])), ["/Assets/old.mtar"]);

    // A folder inside a game gives its own containers, and not the game.
    scratch.write(
        "Game/mods/mine.dat",
        dat("b", &[("/Assets/mine.mtar", DEMO_ARCHIVE)]),
    );
    let mods = scratch.path().join("Game/mods");
    assert_eq!(game_files(&open_sound(&[mods])), ["/Assets/mine.mtar"]);
}

#[test]
fn copies_are_listed_once_and_another_size_is_another_version() {
    let scratch = Scratch::new();
    let model = box_model();
    let changed = fmdl(&chain_of(&["box"]));
    scratch.write(
        "master/chunk0.dat",
        dat("a", &[("/Assets/box.fmdl", &model)]),
    );
    scratch.write(
        "master/chunk1.dat",
        dat("b", &[("/Assets/box.fmdl", &model)]),
    );
    scratch.write(
        "master/chunk2.dat",
        dat("c", &[("/Assets/box.fmdl", &changed)]),
    );
    let library = open_sound(&[scratch.path().into()]);
    let models = library.assets().iter();
    let package_counts: Vec<usize> = models.map(|model| model.packages().count()).collect();
    assert_eq!(package_counts, [2, 1]);
}

#[test]
fn a_clip_finds_its_model_by_package_then_parts_then_name_then_bones() {
    let scratch = Scratch::new();
    let human = human_model(1.0);
    let clips = ("/Assets/clips.mtar", DEMO_ARCHIVE);
    let model_at = |depth: Depth| skeleton_name(&open_with(scratch.path(), &at_depth(depth)).0);
    scratch.write("master/chunk0.dat", dat("motion", &[clips]));
    scratch.write(
        "master/chunk1.dat",
        dat("one", &[("/Assets/any.fmdl", &human)]),
    );
    assert_eq!(model_at(Depth::Bones), "any.fmdl");

    scratch.write(
        "master/chunk2.dat",
        dat("two", &[("/Assets/demo_main.fmdl", &human)]),
    );
    assert_eq!(model_at(Depth::Clips), "demo_main.fmdl");

    let description = parts(&[("modelFile", &["/Assets/any.fmdl"])]);
    let data_package = fpk(&[("/Assets/any.parts", &description)]);
    scratch.write(
        "master/data1.dat",
        qar(&[("/Assets/pack/motion.fpkd", &data_package)]),
    );
    assert_eq!(model_at(Depth::Clips), "any.fmdl");

    // The clips are read from the first package, and the model lies with their copy.
    scratch.write(
        "master/chunk3.dat",
        dat("scene", &[clips, ("/Assets/own.fmdl", &human)]),
    );
    assert_eq!(model_at(Depth::Clips), "own.fmdl");
    assert_eq!(model_at(Depth::Bones), "own.fmdl");
}

#[test]
fn a_parts_file_names_help_bones_of_another_stem() {
    let scratch = Scratch::new();
    let package = fpk(&[
        ("/Assets/lid.gani", &lid_clip()),
        ("/Assets/box.fmdl", &box_model()),
        ("/Assets/shared.frdv", &frdv(&[])),
    ]);
    let description = parts(&[
        ("modelFile", &["/Assets/box.fmdl"]),
        ("helpBoneFile", &["/Assets/shared.frdv"]),
    ]);
    let container = qar(&[
        ("/Assets/pack/box.fpk", &package),
        (
            "/Assets/pack/box.fpkd",
            &fpk(&[("/Assets/box.parts", &description)]),
        ),
    ]);
    let library = open_sound(&[scratch.write("chunk0.dat", container)]);
    let character = first_clip(&library).character;
    assert_eq!(character.help_bones[0].name(), "shared.frdv");
}

#[test]
fn a_head_in_the_same_package_is_offered_and_not_attached() {
    let scratch = Scratch::new();
    let head = fmdl(&chain_of(&["SKL_003_NECK", "SKL_004_HEAD", "nose"]));
    let package = fpk(&[
        ("/Assets/clips.mtar", DEMO_ARCHIVE),
        ("/Assets/body.fmdl", &human_model(1.0)),
        ("/Assets/head.fmdl", &head),
    ]);
    let mut library = open_sound(&[scratch.write("a.fpk", package)]);
    let resolved = first_clip(&library);
    assert_eq!(resolved.character.models.len(), 1);
    assert!(
        library
            .load_meshes(&resolved)
            .missing_parts
            .contains(&"head")
    );

    let offered = library.attachable_parts(&resolved.character);
    assert_eq!(offered.len(), 1);
    let archive = library.archives()[0].id;
    library.preference_mut(archive).parts.push(offered[0].id);
    let resolved = first_clip(&library);
    assert_eq!(resolved.character.models[1].name(), "head.fmdl");
    assert!(
        !library
            .load_meshes(&resolved)
            .missing_parts
            .contains(&"head")
    );
}

#[test]
fn ground_zeroes_names_a_scrambled_path_by_dictionary_or_file_name_or_digest() {
    let true_paths = ["/Assets/a/first.fmdl", "/Assets/a/second.fmdl"];
    let model = box_model();
    let mut package = fpk(&[("/as/\x07?/first.fmdl", &model), ("/as/\x07?.fmdl", &model)]);
    for (index, path) in true_paths.iter().enumerate() {
        package[48 * index + 80..][..16].copy_from_slice(&Md5::digest(path));
    }
    let scratch = Scratch::new();
    scratch.write("game/data_00.g0s", MOVIE);
    scratch.write("game/data_02.g0s", g0s(&[("/Assets/pack/a.fpk", &package)]));
    let game = scratch.path().join("game");

    let library = open_sound(std::slice::from_ref(&game));
    let mut names = game_files(&library);
    names.sort_by_key(|name| name.len());
    assert_eq!(names[0], "first.fmdl");
    assert_eq!(names[1].len(), "0123456789abcdef.fmdl".len());

    let dictionary = scratch.write("paths/list.txt", true_paths.join("\n"));
    assert_eq!(game_files(&open_sound(&[game, dictionary])), true_paths);
}

#[test]
fn pes_takes_the_downloads_that_are_listed_and_sees_through_wrappers() {
    let scratch = Scratch::new();
    let face = |size: usize| {
        wesys(&fpk(&[(
            "face.fmdl",
            &fmdl(&chain_of(&["a", "b"][..size])),
        )]))
    };
    let own = cpk(&[
        ("anime/Run.gani", b"overridden"),
        ("real/1/face.fpk", &face(1)),
        ("real/2/face.fpk", &face(1)),
    ]);
    scratch.write("Data/dt13_all.cpk", own);
    scratch.write(
        "download/early.cpk",
        cpk(&[("anime/run.gani", b"overridden")]),
    );
    scratch.write(
        "download/late.cpk",
        cpk(&[("anime/RUN.gani", &wesys(&pes_clip()))]),
    );
    scratch.write(
        "download/unlisted.cpk",
        cpk(&[("anime/kick.gani", &pes_clip())]),
    );
    let mut list = bytes(&[0u32, 2, 0, 0]);
    for name in ["early.cpk", "LATE.cpk"] {
        list.extend(format!("{name:\0<48}").bytes());
    }
    scratch.write("download/DpFileList.bin", list);

    let library = open_sound(&[scratch.path().into()]);
    assert_eq!(
        game_files(&library),
        ["anime/RUN.gani", "face.fmdl", "face.fmdl"]
    );
    assert_eq!(first_clip(&library).need, None);
}

#[test]
fn one_damaged_entry_or_container_loses_nothing_else() {
    let scratch = Scratch::new();
    let package = |name: &str| fpk(&[(&format!("/Assets/{name}.fmdl"), &box_model())]);
    let mut container = qar(&[
        ("/Assets/pack/hole.fpk", &package("hole")),
        ("/Assets/pack/garbled.fpk", &package("garbled")),
        ("/Assets/pack/sound.fpk", &package("sound")),
    ]);
    container[1024..][..32].fill(0);
    container[2048 + 32..][..8].fill(0);
    scratch.write("master/chunk0.dat", container);
    scratch.write(
        "master/chunk1.dat",
        "not an archive at all, and long enough for a header",
    );

    let (library, problems) = open(&[scratch.path().into()]);
    assert_eq!(game_files(&library), ["/Assets/sound.fmdl"]);
    assert_eq!(problems.len(), 3, "{problems:?}");
    assert!(problems[0].message.contains("download that did not finish"));
    assert!(problems[1].source.ends_with(".fpk"));
    assert!(problems[2].source.ends_with("chunk1.dat"));
}

#[test]
fn a_junk_header_in_a_patch_is_reported() {
    let scratch = Scratch::new();
    let mut patch = dat("a", &[("/Assets/new.mtar", DEMO_ARCHIVE)]);
    patch[1024..][..8].fill(0x5A);
    scratch.write("master/0/00.dat", patch);
    let (_, problems) = open(&[scratch.path().into()]);
    assert!(problems[0].message.contains("not the one in the table"));
}

#[test]
fn a_sound_copy_takes_the_place_of_a_damaged_one() {
    let scratch = Scratch::new();
    let zeros = vec![0; DEMO_ARCHIVE.len()];
    for (number, content) in [&zeros, &zeros, DEMO_ARCHIVE].iter().enumerate() {
        let container = dat(&number.to_string(), &[("/Assets/a.mtar", content)]);
        scratch.write(&format!("master/chunk{number}.dat"), container);
    }
    let (library, problems) = open(&[scratch.path().into()]);
    assert_eq!(library.clips().count(), 6);
    assert_eq!(problems.len(), 1, "{problems:?}");
}

#[test]
fn containers_that_only_share_a_folder_do_not_override_each_other() {
    let scratch = Scratch::new();
    for name in ["one", "two"] {
        let container = dat("a", &[(&format!("/Assets/{name}.mtar"), DEMO_ARCHIVE)]);
        scratch.write(&format!("{name}.dat"), container);
    }
    let mut library = open_sound(&[scratch.path().into()]);
    assert_eq!(game_files(&library).len(), 2);

    library.close_install(&scratch.path().join("one.dat"));
    assert_eq!(game_files(&library), ["/Assets/two.mtar"]);
    assert_eq!(library.catalog().installs().len(), 1);
}

#[test]
fn a_game_is_known_by_the_names_of_its_containers() {
    let scratch = Scratch::new();
    let is_game = |folder: &str| super::install_in(&scratch.path().join(folder)).is_some();
    for path in ["survive/data1.dat", "survive/chunk0.dat"] {
        scratch.write(path, qar(&[]));
    }
    scratch.write("other/data/voices.cpk", cpk(&[("a.gani", b"")]));
    assert!(is_game("survive"));
    assert!(!is_game("other"));
}

#[test]
fn a_damaged_list_of_downloads_hides_none() {
    let scratch = Scratch::new();
    scratch.write("Data/dt13_all.cpk", cpk(&[("run.gani", &pes_clip())]));
    scratch.write("download/patch.cpk", cpk(&[("kick.gani", &pes_clip())]));
    scratch.write("download/DpFileList.bin", "cut");
    assert_eq!(open_sound(&[scratch.path().into()]).clips().count(), 2);
}

#[test]
fn a_table_without_keys_is_read_from_the_entries() {
    let scratch = Scratch::new();
    let mut container = dat("a", &[("/Assets/a.mtar", DEMO_ARCHIVE)]);
    container[32..36].fill(0);
    let library = open_sound(&[scratch.write("a.dat", container)]);
    assert_eq!(library.clips().count(), 6);
}

/// A game of one archive and one model, and a folder for its index.
struct IndexedGame {
    scratch: Scratch,
    options: ScanOptions,
}

impl IndexedGame {
    fn new() -> Self {
        let scratch = Scratch::new();
        let members = [
            ("/Assets/a.mtar", DEMO_ARCHIVE),
            ("/Assets/a.fmdl", &human_model(1.0)),
        ];
        scratch.write("game/master/chunk0.dat", dat("a", &members));
        let options = ScanOptions {
            index_folder: Some(scratch.path().join("cache")),
            ..ScanOptions::default()
        };
        Self { scratch, options }
    }

    fn folder(&self) -> PathBuf {
        self.scratch.path().join("game")
    }

    #[track_caller]
    fn open(&self, depth: Depth) -> Library {
        let options = ScanOptions {
            depth,
            ..self.options.clone()
        };
        let (library, problems) = open_with(&self.folder(), &options);
        assert_eq!(problems, []);
        library
    }

    /// Tells whether the model comes with its bones although they were not asked for.
    fn is_indexed(&self) -> bool {
        self.open(Depth::Files).assets()[0].format == tags::FMDL
    }

    fn index_file(&self) -> PathBuf {
        let mut files = self.scratch.path().join("cache").read_dir().unwrap();
        files.next().unwrap().unwrap().path()
    }
}

#[test]
fn the_second_start_takes_what_the_first_has_read() {
    let game = IndexedGame::new();
    assert!(!game.is_indexed());
    let first = game.open(Depth::Bones);
    assert!(game.is_indexed());

    let second = game.open(Depth::Bones);
    for (first_entry, second_entry) in first.clips().zip(second.clips()) {
        assert_eq!(first_entry.id, second_entry.id);
        assert_eq!(first.decode(first_entry), second.decode(second_entry));
    }
    assert_eq!(skeleton_name(&second), "a.fmdl");
}

#[test]
fn a_damaged_or_stale_index_is_built_again() {
    let game = IndexedGame::new();
    game.open(Depth::Bones);
    let mut index = fs::read(game.index_file()).unwrap();
    *index.last_mut().unwrap() ^= 1;
    fs::write(game.index_file(), index).unwrap();
    assert!(!game.is_indexed());
    assert_eq!(game.open(Depth::Bones).clips().count(), 6);
    assert!(game.is_indexed());

    let changed = dat("b", &[("/Assets/b.fmdl", &box_model())]);
    game.scratch.write("game/master/chunk0.dat", changed);
    assert_eq!(game_files(&game.open(Depth::Bones)), ["/Assets/b.fmdl"]);
}

#[test]
fn an_index_that_cannot_be_written_is_done_without() {
    let game = IndexedGame::new();
    game.scratch
        .write("cache", "a file where the folder should be");
    assert_eq!(game.open(Depth::Bones).clips().count(), 6);
}

#[test]
fn someone_who_watches_gets_clips_before_the_last_container_is_read_and_can_cancel() {
    let game = IndexedGame::new();
    let later = dat("b", &[("/Assets/b.mtar", DEMO_ARCHIVE)]);
    game.scratch.write("game/master/chunk1.dat", later);
    let options = ScanOptions {
        is_watched: true,
        ..game.options.clone()
    };
    let progress = Progress::default();
    let mut library = Library::default();
    scan(
        &[Request::named(game.folder())],
        &options,
        &progress,
        &mut |found| {
            if found.iter().any(|item| matches!(item, Found::Archive(_))) {
                progress.cancel();
            }
            library.add(found);
        },
    );
    assert_eq!(game_files(&library), ["/Assets/a.mtar", "/Assets/a.fmdl"]);
    assert_eq!(game.open(Depth::Clips).clips().count(), 12);
}

#[test]
fn a_changed_container_opens_the_whole_game_again() {
    let game = IndexedGame::new();
    game.scratch.write("game/master/0/00.dat", qar(&[]));
    let mut library = game.open(Depth::Bones);
    let patch = dat("a", &[("/Assets/mod.mtar", DEMO_ARCHIVE)]);
    game.scratch.write("game/master/0/00.dat", patch);

    let mut watchlist = watchlist_of(library.catalog());
    let changed = [watchlist.poll(), watchlist.poll()].concat();
    assert_eq!(changed, [Request::named(game.folder())]);
    scan(
        &changed,
        &game.options,
        &Progress::default(),
        &mut |found| {
            assert_eq!(library.add(found), []);
        },
    );
    assert_eq!(game_files(&library), ["/Assets/mod.mtar"]);
}

/// Returns the content of one entry of a sample container.
fn sample_entry(name: &str, row: usize) -> Vec<u8> {
    let source = Source::disk(&sample(&format!("install/cases/{name}"))).unwrap();
    let file = source.open().unwrap();
    let container = Container::read(&file, &source.extension()).unwrap();
    let entry = container.entry(&file, row).unwrap();
    source.member(entry.member).read().unwrap().into()
}

#[test]
#[ignore = "needs the samples"]
fn the_containers_of_other_packers_are_read() {
    assert_eq!(sample_entry("gzstool_plain.dat", 0).len(), 15);
    let text = sample_entry("gzstool_zlib.dat", 0);
    assert_eq!(text.len(), 27);
    assert_eq!(sample_entry("sizes_swapped.dat", 0), text);

    assert!(sample_entry("cri_packer_masked.cpk", 0).starts_with(b"fLaC"));
    let decompressed = sample_entry("cri_packer_masked.cpk", 2);
    assert_eq!(decompressed.len(), 3592);
    assert!(String::from_utf8(decompressed).is_ok());
}

#[test]
#[ignore = "needs the samples"]
fn entries_cut_from_a_retail_container_are_read() {
    for (name, start, length) in [
        ("retail_entry_zlib.bin", "foxfpk", 240),
        ("retail_entry_wrapped.bin", "<?xml", 378),
    ] {
        let mut bytes = qar(&[("/Assets/any.fpk", b"")]);
        bytes.truncate(1024);
        // The table must not keep the key of the entry that makes way.
        bytes[32..36].fill(0);
        bytes.extend(fs::read(sample(&format!("install/cases/{name}"))).unwrap());
        let source = Source::memory("a.dat", bytes.into());
        let file = source.open().unwrap();
        let entry = Container::read(&file, "dat").unwrap().entry(&file, 0);

        let content = source.member(entry.unwrap().member).read().unwrap();
        assert!(content.starts_with(start.as_bytes()), "{name}");
        assert_eq!(content.len(), length, "{name}");
    }
}

#[test]
#[ignore = "needs the samples"]
fn a_real_parts_file_names_the_rig_and_the_help_bones() {
    let library = open_sound(&[sample("install/Metal Gear Solid Ground Zeroes")]);
    let model = library.catalog().assets().with_prefix("uss0");
    let model = model
        .filter(|asset| asset.role == Role::Model)
        .last()
        .unwrap();
    let descriptions = descriptions::in_packages(&library.context(), model.packages());
    assert_eq!(
        descriptions[0].rig,
        "/Assets/tpp/rig/frig/human_finger.frig"
    );
    assert!(descriptions[0].help_bones.ends_with("uss0_main0_def.frdv"));
}
