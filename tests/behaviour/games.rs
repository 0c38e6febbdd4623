//! An installed game on the command line: its files' paths, its models, and `--model`.

use ganiview::internals::fixtures::fox::{fpk, qar};
use ganiview::internals::human_model;

use crate::support::cli::{Cli, cli};
use crate::support::files::{DEMO, Scratch, sample};

/// Writes a game that has the demo's clips in a package with an adult, and a child in another.
fn game() -> Scratch {
    let scratch = Scratch::new();
    let clips = std::fs::read(DEMO).unwrap();
    let scene = fpk(&[
        ("/Assets/motion/clips.mtar", &clips),
        ("/Assets/chara/adult.fmdl", &human_model(1.0)),
    ]);
    let other = fpk(&[("/Assets/chara/child.fmdl", &human_model(0.6))]);
    let container = qar(&[("/Assets/scene.fpk", &scene), ("/Assets/other.fpk", &other)]);
    scratch.write("game/master/chunk0.dat", container);
    scratch
}

fn on_game(command: &str, scratch: &Scratch) -> Cli {
    cli(command, &[scratch.join("game")]).with_cache_in(scratch.join("cache"))
}

#[test]
fn clips_and_models_are_listed_with_their_paths_in_the_game() {
    let game = game();
    let first = on_game("list", &game).run().succeeded_quietly();
    assert_eq!(
        first.list("clips")[0]["game_file"],
        "/Assets/motion/clips.mtar"
    );
    assert_eq!(on_game("list", &game).run().json, first.json);

    let run = on_game("models", &game).run().succeeded_quietly();
    let models = run.list("models");
    assert_eq!(models.len(), 2);
    assert_eq!(models[1]["name"], "child");
    assert_eq!(models[1]["game_file"], "/Assets/chara/child.fmdl");
    assert_eq!(game.join("game/master").read_dir().unwrap().count(), 1);
}

#[test]
fn a_loose_file_has_no_path_in_a_game() {
    let run = cli("list", &[DEMO]).run();
    assert!(run.list("clips")[0]["game_file"].is_null());
}

#[test]
fn the_model_flag_takes_a_stem_a_name_or_a_path() {
    let game = game();
    let pose = |flags: &str| {
        on_game("pose", &game)
            .flags("--clip 0 --frame 0")
            .flags(flags)
            .run()
    };
    assert_eq!(pose("").json["skeleton"], "adult.fmdl");
    for wanted in ["CHILD", "child.fmdl", "/Assets/chara/child.fmdl"] {
        let run = pose(&format!("--model {wanted}")).succeeded();
        assert_eq!(run.json["skeleton"], "child.fmdl");
    }

    let unknown = pose("--model nobody");
    assert_eq!(unknown.status, 1);
    assert!(unknown.errors.contains("there is no model nobody"));
}

#[test]
#[ignore = "needs the samples"]
fn an_archive_of_survive_is_saved_in_its_package_and_not_as_a_mod() {
    let scratch = Scratch::new();
    let reverse_into = |file: &str| {
        cli("edit", &[sample("install/METAL GEAR SURVIVE")])
            .flags("--reverse 0")
            .out(scratch.join(file))
            .with_cache_in(scratch.join("cache"))
            .run()
    };
    let refused = reverse_into("edited.mgsv");
    assert_ne!(refused.status, 0);
    assert!(refused.errors.contains("The Phantom Pain only"));
    assert!(!scratch.join("edited.mgsv").exists());

    reverse_into("edited.fpk").succeeded();
    assert!(scratch.read("edited.fpk").starts_with(b"foxfpk"));
}
