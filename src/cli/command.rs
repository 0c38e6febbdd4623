//! The commands, and the way from the process's arguments to its exit status.
//!
//! In this folder, the doc comments on what clap derives are the text of `--help`.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use super::arguments::Inputs;
use super::session::Session;
use super::{check, curves, diff, edit, export, graph, list, models, pose, sequence};
use crate::families::PositionScale;

const EXAMPLES: &str = "\
Examples:
  ganiview-cli list player2_resident.mtar mtar_dictionary.txt --filter \"is:loop speed>1\"
  ganiview-cli export player2_resident.mtar sna0_main0_def.fmdl --clip 12 --out walk.glb
  ganiview-cli export ih_sheep_quest.fpk --all --format bvh --out sheep
  ganiview-cli diff original.mtar modded.mtar
  ganiview-cli check unpacked_game_folder

Exit status: 0 done, 1 bad input, 2 bad usage.";

const LIST_EXAMPLES: &str = "\
Example:
  ganiview-cli list player2_resident.mtar --filter \"is:loop is:forward speed<2 \
  -event:rattle_weapon\"";

const MODELS_EXAMPLES: &str = "\
Example:
  ganiview-cli models steamapps/common/MGS_TPP";

const CURVES_EXAMPLES: &str = "\
Example:
  ganiview-cli curves Goat_layers.mtar --clip 3 --json";

const POSE_EXAMPLES: &str = "\
Example:
  ganiview-cli pose Hostage2_layers.mtar --clip 9 --frame 48.5";

const SEQUENCE_EXAMPLES: &str = "\
Example:
  ganiview-cli sequence patrol.xml preview.xml Parasite2_layers.mtar \
mtar_dictionary.txt --time 2.5";

const GRAPH_EXAMPLES: &str = "\
Example:
  ganiview-cli graph Goat_layers.mog Goat_layers.mtar mtar_dictionary.txt";

const EXPORT_EXAMPLES: &str = "\
Examples:
  ganiview-cli export Hostage2_layers.mtar --all --out clips
  ganiview-cli export Hostage2_layers.mtar --clip 3 --clip 9 --out two.mtar";

const EDIT_EXAMPLES: &str = "\
Examples:
  ganiview-cli edit Hostage2_layers.mtar --replace 14=walk.glb --out new.mtar
  ganiview-cli edit ih_sheep_quest.fpk --replace 0=Goat_layers.mtar#1 --mirror 0 --out new.fpk
  ganiview-cli edit MGS_TPP mtar_dictionary.txt qar_dictionary.txt \
--replace snapnon_s_wk_lp_vr1_l=walk.glb --out walk.mgsv";

const CHECK_EXAMPLES: &str = "\
Example:
  ganiview-cli check my_mod.mgsv";

const DIFF_EXAMPLES: &str = "\
Example:
  ganiview-cli diff original.mtar modded.mtar";

#[cfg(feature = "gui")]
const RENDER_EXAMPLES: &str = "\
Examples:
  ganiview-cli render Goat.fpk --clip 3 --out run.gif
  ganiview-cli render Goat.fpk --sheet --out all.png";

fn about() -> String {
    let engines = crate::families::engine_names();
    format!("Lists, checks, exports and edits the animation of {engines}, and Mannequin sequences")
}

#[derive(Debug, Parser)]
#[command(name = "ganiview-cli", version, about = about(), after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Print JSON, not a table
    #[arg(long, global = true)]
    json: bool,
    /// How to read 16-bit positions in Fox clips
    #[arg(
        long,
        global = true,
        value_enum,
        default_value_t,
        value_name = "SCALE",
        hide_short_help = true
    )]
    position_scale: PositionScale,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List clips
    #[command(after_help = LIST_EXAMPLES)]
    List(list::Arguments),
    /// List models
    #[command(after_help = MODELS_EXAMPLES)]
    Models(Inputs),
    /// Print the stored keys of a clip
    #[command(after_help = CURVES_EXAMPLES)]
    Curves(curves::Arguments),
    /// Print every bone at one moment, in model space
    #[command(after_help = POSE_EXAMPLES)]
    Pose(pose::Arguments),
    /// Print what a Mannequin sequence plays at one moment
    #[command(after_help = SEQUENCE_EXAMPLES)]
    Sequence(sequence::Arguments),
    /// Print the states of motion graphs, their clips, and the listed transitions
    #[command(after_help = GRAPH_EXAMPLES)]
    Graph(Inputs),
    /// Write clips or a sequence for other tools
    #[command(after_help = EXPORT_EXAMPLES)]
    Export(export::Arguments),
    /// Change clips of a Fox archive, and save it as a .mtar, a .fpk or a SnakeBite mod
    #[command(after_help = EDIT_EXAMPLES)]
    Edit(edit::Arguments),
    /// Decode every curve and solve every frame, and report damage
    #[command(after_help = CHECK_EXAMPLES)]
    Check(Inputs),
    /// List what changed between two archives, and what would break in the game
    #[command(after_help = DIFF_EXAMPLES)]
    Diff(diff::Arguments),
    /// Draw a clip as a PNG or a looping GIF, or many as a contact sheet
    #[cfg(feature = "gui")]
    #[command(after_help = RENDER_EXAMPLES)]
    Render(super::render::Arguments),
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let command_line = CommandLine::parse();
    let mut session = Session::new(command_line.json, command_line.position_scale);
    let outcome = match command_line.command {
        Command::List(arguments) => list::run(&mut session, &arguments),
        Command::Models(inputs) => models::run(&mut session, &inputs),
        Command::Curves(arguments) => curves::run(&mut session, &arguments),
        Command::Pose(arguments) => pose::run(&mut session, &arguments),
        Command::Sequence(arguments) => sequence::run(&mut session, &arguments),
        Command::Graph(inputs) => graph::run(&mut session, &inputs),
        Command::Export(arguments) => export::run(&mut session, &arguments),
        Command::Edit(arguments) => edit::run(&mut session, &arguments),
        Command::Check(arguments) => check::run(&mut session, &arguments),
        Command::Diff(arguments) => diff::run(&mut session, &arguments),
        #[cfg(feature = "gui")]
        Command::Render(arguments) => super::render::run(&mut session, &arguments),
    };
    session.finish(outcome)
}
