//! Installed games: their offer, their trees of clips and models, and their closing.

use egui::{Key, OutputCommand, Role};
use egui_kittest::kittest::Queryable;
use ganiview::internals::fixtures::fox::{fpk, qar, zip};
use ganiview::internals::human_model;
use ganiview::internals::window::{Action, Settings, SteamFolder, TaskKind, apply};

use crate::support::files::Scratch;
use crate::support::window::{ARCHIVE, Window};

/// A game's container, with four archives and two models.
fn container() -> Vec<u8> {
    let clips = fpk(&[
        ("/Assets/motion/goat/Goat.mtar", ARCHIVE),
        ("/Assets/motion/player/Pipe.mtar", ARCHIVE),
        ("/Assets/motion/rat/Rat.mtar", ARCHIVE),
        ("/Assets/motion/stork/Stork.mtar", ARCHIVE),
    ]);
    let models = fpk(&[
        ("/Assets/chara/adult.fmdl", &human_model(1.0)),
        ("/Assets/chara/child.fmdl", &human_model(0.6)),
    ]);
    qar(&[
        ("/Assets/clips.fpk", &clips),
        ("/Assets/models.fpk", &models),
    ])
}

fn window_with_game() -> Window {
    let mut window = Window::new();
    window.scratch.write("Quiet/master/chunk0.dat", container());
    window.drop_file(window.scratch.join("Quiet"));
    window
}

fn playing_archive(window: &Window) -> &str {
    let state = window.state();
    let id = state.viewer.current_clip().unwrap().archive;
    &state.library().archive(id).unwrap().name
}

#[test]
fn one_click_opens_an_archive_of_a_game_and_plays_it() {
    let mut window = window_with_game();
    assert!(window.has_exact_label("Quiet") && window.has_exact_label("Assets/motion"));
    assert!(
        window
            .harness
            .query_by_role_and_label(Role::ListItem, "demo_wave")
            .is_none()
    );
    window.play("stork/Stork");
    assert_eq!(playing_archive(&window), "Stork");
    window.play("demo_wave");
    assert_eq!(window.title(), "demo_wave");
}

#[test]
fn the_arrow_keys_lead_into_the_next_archive_and_open_it() {
    let mut window = window_with_game();
    window.play("stork/Stork");
    window.key(Key::ArrowUp);
    assert_eq!(playing_archive(&window), "Rat");
    assert_eq!(window.state().browser.shown.outline.visible().count(), 12);
}

#[test]
fn a_search_finds_paths_and_opens_their_branches() {
    let mut window = window_with_game();
    window.ctrl(Key::F);
    window.type_text("stork wave");
    assert!(!window.has_exact_label("rat/Rat"));
    window.play("demo_wave");
    assert_eq!(playing_archive(&window), "Stork");
    window.button("Clear the search");
    assert!(window.has_exact_label("rat/Rat"));
    assert_eq!(window.state().browser.shown.outline.visible().count(), 6);
}

#[test]
fn a_model_is_found_shown_and_exported_alone() {
    let mut window = window_with_game();
    window.button("Open models");
    window.play("adult.fmdl");
    window.key(Key::ArrowDown);
    assert_eq!(window.title(), "child.fmdl");
    window.ctrl(Key::F);
    window.type_text("ADU");
    assert!(window.has_exact_label("1 of 2 models"));
    window.key(Key::Enter);
    assert_eq!(window.title(), "adult.fmdl");

    window.ctrl(Key::E);
    assert!(window.has_label("adult, at rest"));
    window.button("Export");
    assert!(window.scratch.join("out/adult.glb").is_file());
}

#[test]
fn a_game_is_closed_as_one() {
    let mut window = window_with_game();
    window.hover(window.point(Role::ListItem, "Quiet", 0.5));
    window.button("Close");
    let library = window.state().library();
    assert!(library.archives().is_empty() && library.assets().is_empty());
    assert!(window.has_label(".dat, .g0s or .cpk"));
}

#[test]
fn a_cancelled_opening_says_so_and_adds_nothing_more() {
    let mut window = Window::new();
    let path = window.scratch.write("Quiet/master/chunk0.dat", container());
    apply(window.state_mut(), Action::Open(vec![path]));
    window.apply(Action::Cancel(TaskKind::Open));
    assert!(window.has_label("Opening was stopped"));
    assert!(window.state().library().assets().is_empty());
}

#[test]
fn steam_games_are_offered_at_the_start_and_in_the_file_menu() {
    let scratch = Scratch::new();
    scratch.write("steam/steamapps/common/Other/readme.txt", "Not ours");
    scratch.write("disk/steamapps/common/Quiet/master/chunk0.dat", container());
    let library = scratch
        .join("disk")
        .display()
        .to_string()
        .replace('\\', "/");
    let list = format!(r#""libraryfolders" {{ "0" {{ "path" "{library}" }} }}"#);
    scratch.write("steam/steamapps/libraryfolders.vdf", list);
    let mut settings = Settings::default();
    settings.folders.steam = SteamFolder::At(scratch.join("steam"));
    settings.folders.index = Some(scratch.join("index"));

    let mut window = Window::with_settings(scratch, settings);
    assert!(!window.has_label("Other"));
    window.button("Quiet");
    assert_eq!(window.state().browser.shown.total, 24);
    assert!(!window.has_label("INSTALLED GAMES"));
    assert!(window.scratch.join("index").is_dir());

    window.ctrl(Key::W);
    window.button("File");
    window.button("Open Quiet");
    assert_eq!(window.state().browser.shown.total, 24);
}

#[test]
fn clips_without_names_lead_to_the_dictionary() {
    let mut window = Window::new();
    assert!(!window.has_label("mtar_dictionary.txt"));
    // The table starts after the header, and each of its rows with the clip's key.
    let mut archive = ARCHIVE.to_vec();
    for row in 0..6 {
        archive[32 + 32 * row] ^= 1;
    }
    window.drop_new_file("unknown.mtar", archive);

    window
        .harness
        .get_by_label("mtar_dictionary.txt")
        .click_accesskit();
    window.harness.step();
    let commands = &window.harness.output().platform_output.commands;
    let [OutputCommand::OpenUrl(link)] = &commands[..] else {
        panic!("no link was emitted");
    };
    assert_eq!(link.url, "https://github.com/TinManTex/mgsv-lookup-strings");
}

#[test]
fn the_toolbar_turns_textures_off() {
    let mut window = Window::new();
    window.button("Show…");
    window.click_with(egui::Modifiers::NONE, Role::CheckBox, "Textures");
    assert!(!window.state().settings.look.textures);
}

#[test]
fn a_mod_is_a_branch_with_its_archives_by_game_path() {
    let mut window = window_with_game();
    let archives_of_game = window.state().library().archives().len();
    let package = fpk(&[("/Assets/motion/goat/Goat.mtar", ARCHIVE)]);
    let packages = [
        ("Assets/pack/farm.fpk", &package[..]),
        ("Assets/pack/quest.fpk", &package[..]),
    ];
    window.drop_new_file("Goats.mgsv", zip(&packages));
    for row in [
        "Goats.mgsv",
        "Assets/motion/goat",
        "Goat in farm",
        "Goat in quest",
    ] {
        assert!(window.has_exact_label(row), "{row}");
    }

    window.hover(window.point(Role::ListItem, "Goats.mgsv", 0.5));
    window.button("Close");
    assert_eq!(window.state().library().archives().len(), archives_of_game);
}
