//! `ganiview-cli edit`, as a script uses it.

use std::path::Path;

use serde_json::Value;

use crate::support::cli::{Run, cli, export, float};
use crate::support::files::{DEMO, Scratch};
use crate::support::glb::with_changed_json;
use ganiview::internals::fixtures::fox::{fpk, qar};

/// Makes a folder that holds the demo as `demo.mtar`.
fn with_demo() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("demo.mtar", std::fs::read(DEMO).unwrap());
    scratch
}

fn edit(scratch: &Scratch, flags: &str) -> Run {
    let command = cli("edit", &["demo.mtar"]).flags(flags);
    command.in_folder(scratch.path()).run()
}

fn frames_of(archive: impl AsRef<Path>, name: &str) -> Option<u64> {
    let run = cli("list", &[archive]).run().succeeded();
    let clip = run.list("clips").iter().find(|clip| clip["name"] == name)?;
    clip["frames"].as_u64()
}

#[test]
fn clips_are_replaced_added_and_removed_in_one_run() {
    let scratch = with_demo();
    let flags = "--replace demo_idle=demo.mtar#demo_wave --remove demo_wave \
                 --add /Assets/tpp/motion/mine/hop=demo.mtar#demo_run_lp --out new.mtar";
    let run = edit(&scratch, flags).succeeded_quietly();
    assert_eq!(run.written(), [Path::new("new.mtar")]);
    assert_eq!(run.json["worst_error"], 0.0);
    assert_eq!(run.list("changes")[2]["clip"], "hop");

    let new = scratch.join("new.mtar");
    assert_eq!(frames_of(&new, "demo_idle"), frames_of(DEMO, "demo_wave"));
    assert_eq!(frames_of(&new, "demo_wave"), None);
    assert_eq!(cli("list", &[new]).run().list("clips").len(), 6);
}

#[test]
fn an_exported_clip_comes_back_within_two_millimetres() {
    let scratch = with_demo();
    let flags = "--clip demo_run_lp --root authored";
    export(&[DEMO], flags, scratch.join("run#1.glb")).succeeded();
    let run = edit(&scratch, "--replace demo_walk_lp=run#1.glb --out new.mtar").succeeded();
    assert_eq!(run.json["changes"][0]["source"], "run#1.glb");
    assert!(float(&run.json["worst_error"]) < 0.002);
    assert!(float(&run.json["changes"][0]["error"]["degrees"]) < 0.5);
    let frames = frames_of(scratch.join("new.mtar"), "demo_walk_lp");
    assert_eq!(frames, frames_of(DEMO, "demo_run_lp"));
}

#[test]
fn each_loose_clip_of_one_folder_is_a_source_of_its_own() {
    let scratch = with_demo();
    for clip in ["demo_wave", "demo_run_lp"] {
        let out = scratch.join(&format!("{clip}.gani"));
        export(&[DEMO], &format!("--clip {clip}"), out).succeeded();
    }
    let flags = "--replace demo_idle=demo_wave.gani --replace demo_walk_st=demo_run_lp.gani \
                 --out new.mtar";
    edit(&scratch, flags).succeeded();
    let frames = |clip| frames_of(scratch.join("new.mtar"), clip);
    assert_eq!(frames("demo_idle"), frames_of(DEMO, "demo_wave"));
    assert_eq!(frames("demo_walk_st"), frames_of(DEMO, "demo_run_lp"));
}

#[test]
fn all_reshaping_of_a_clip_is_one_change() {
    let scratch = with_demo();
    let flags = "--trim demo_wave=10-40 --retime demo_wave=45 --mirror demo_wave --out new.mtar";
    let run = edit(&scratch, flags).succeeded();
    assert_eq!(run.list("changes").len(), 1);
    assert_eq!(frames_of(scratch.join("new.mtar"), "demo_wave"), Some(45));
}

#[test]
fn the_input_is_replaced_only_with_force() {
    let scratch = with_demo();
    let run = edit(&scratch, "--remove 0 --out demo.mtar");
    assert_eq!(run.status, 1);
    assert!(run.errors.contains("--force"));
    assert!(scratch.read("demo.mtar") == std::fs::read(DEMO).unwrap());
    edit(&scratch, "--remove 0 --out demo.mtar --force").succeeded();
    let run = cli("list", &[scratch.join("demo.mtar")]).run();
    assert_eq!(run.list("clips").len(), 5);
}

#[test]
fn a_mistake_is_named_and_nothing_is_written() {
    let scratch = with_demo();
    for (flags, status, complaint) in [
        ("--remove 9 --out a.mtar", 1, "there is no clip 9"),
        ("--replace 0=demo.mtar --out a.mtar", 1, "demo.mtar#0"),
        ("--replace 0=lost.glb --out a.mtar", 1, "lost.glb"),
        ("--replace 0=demo.mtar#7 --out a.mtar", 1, "no clip 7"),
        (
            "--trim 0=1-9 --trim 0=2-5 --out a.mtar",
            1,
            "--trim is given twice",
        ),
        (
            "--retime 0=9 --retime 0=5 --out a.mtar",
            1,
            "--retime is given twice",
        ),
        ("--remove 0 --out a.fpk", 1, "not opened from a .fpk"),
        ("--remove 0 --out a.mgsv", 1, "--package-path and"),
        ("--remove 0 --out a.glb", 2, ".mtar, .fpk or .mgsv"),
        ("--replace 0 --out a.mtar", 2, "= between"),
        ("--out a.mtar", 2, "--replace"),
    ] {
        let run = edit(&scratch, flags);
        assert_eq!(run.status, status, "{flags}");
        assert!(run.errors.contains(complaint), "{}", run.errors);
    }
    assert_eq!(std::fs::read_dir(scratch.path()).unwrap().count(), 1);
}

#[test]
fn a_bad_input_stops_the_edit() {
    // The positions of clips would count differently without the file that failed.
    let scratch = with_demo();
    let command = cli("edit", &["lost.mtar", "demo.mtar"]).flags("--remove 0 --out a.mtar");
    assert_eq!(command.in_folder(scratch.path()).run().status, 1);
    assert!(!scratch.join("a.mtar").exists());
}

#[test]
fn a_mod_differs_from_its_game_only_by_its_edits() {
    let scratch = Scratch::new();
    let demo = std::fs::read(DEMO).unwrap();
    let shared = fpk(&[("/Assets/tpp/a.mtar", &demo)]);
    let container = qar(&[
        ("/Assets/tpp/pack/first.fpk", &shared),
        ("/Assets/tpp/pack/second.fpk", &shared),
        (
            "/Assets/tpp/pack/third.fpk",
            &fpk(&[("/Assets/tpp/b.mtar", &demo)]),
        ),
    ]);
    scratch.write("game/master/chunk0.dat", container);
    let run = |command, inputs: &[&str], flags| {
        let command = cli(command, inputs).flags(flags).in_folder(scratch.path());
        command.with_cache_in(scratch.path()).run().succeeded()
    };
    let saved = run("edit", &["game"], "--mirror demo_wave --out a.mgsv");
    assert_eq!(saved.list("packages").len(), 2);

    let diff = run("diff", &["game", "a.mgsv"], "");
    let counts = ["added", "removed", "changed"].map(|field| diff.list(field).len());
    assert_eq!(counts, [0, 0, 2]);
}

/// Exports the run with the walk as its partner, as `pair.glb`. As Blender does, it then lists the
/// partner first. The main actor's node gets the name `main_name`.
fn export_pair(scratch: &Scratch, main_name: &str) {
    let flags = "--clip demo_run_lp --with demo_walk_lp --root authored --force";
    export(&[DEMO], flags, scratch.join("pair.glb")).succeeded();
    let changed = with_changed_json(&scratch.read("pair.glb"), |json| {
        let nodes = json["nodes"].as_array_mut().unwrap();
        let is_main = |node: &&mut Value| node["name"] == "Armature";
        let main = nodes.iter_mut().find(is_main).unwrap();
        main["children"].as_array_mut().unwrap().reverse();
        main["name"] = main_name.into();
    });
    scratch.write("pair.glb", changed);
}

/// Asserts that `clip` of `new.mtar` is posed as the demo's clip `expected` is.
#[track_caller]
fn assert_moves_as(scratch: &Scratch, clip: &str, expected: &str) {
    let pose = |archive: &Path, clip: &str| {
        let flags = format!("--clip {clip} --frame 12 --root authored");
        cli("pose", &[archive]).flags(&flags).run().succeeded()
    };
    let written = pose(&scratch.join("new.mtar"), clip);
    let expected = pose(Path::new(DEMO), expected);
    for (written, expected) in written.list("bones").iter().zip(expected.list("bones")) {
        for axis in 0..3 {
            let error = float(&written["position"][axis]) - float(&expected["position"][axis]);
            assert!(error.abs() < 0.003, "{} is out by {error}", written["name"]);
        }
    }
}

#[test]
fn each_clip_of_a_pair_gets_its_own_figure_in_whatever_order_they_come_back() {
    let scratch = with_demo();
    export_pair(&scratch, "Armature.001");
    let flags = "--replace demo_run_lp=pair.glb --replace demo_walk_lp=pair.glb \
                 --replace demo_idle=pair.glb --out new.mtar";
    let run = edit(&scratch, flags).succeeded();
    assert_moves_as(&scratch, "demo_run_lp", "demo_run_lp");
    assert_moves_as(&scratch, "demo_walk_lp", "demo_walk_lp");
    assert_moves_as(&scratch, "demo_idle", "demo_run_lp");
    let said = |change: usize| run.list("changes")[change].to_string();
    assert!(said(0).contains("2 figures, Armature.001 is taken, and not demo_walk_lp."));
    assert!(said(1).contains("2 figures, demo_walk_lp is taken, and not Armature.001."));
    assert!(!said(0).contains("left out"), "{}", said(0));
}

#[test]
fn figures_that_nothing_tells_apart_are_refused_with_a_way_out() {
    let scratch = with_demo();
    export_pair(&scratch, "Rescuer");
    let flags = "--replace demo_run_lp=pair.glb --out new.mtar";
    let errors = edit(&scratch, flags).errors;
    assert!(
        errors.contains("2 figures that suit the archive (demo_walk_lp, Rescuer)"),
        "{errors}"
    );
    assert!(errors.contains("the only one that is called demo_run_lp"));
    assert!(!scratch.join("new.mtar").exists());

    export_pair(&scratch, "demo_run_lp");
    edit(&scratch, flags).succeeded();
    assert_moves_as(&scratch, "demo_run_lp", "demo_run_lp");
}
