//! The command line. It reads no saved settings: its result depends on its arguments and the files beside them.

mod arguments;
mod check;
mod curves;
mod diff;
mod export;
mod list;
mod pose;
#[cfg(feature = "gui")]
mod render;
mod sequence;
mod session;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use session::Session;

pub fn run() -> ExitCode {
    let Arguments {
        command,
        json,
        position_scale,
    } = Arguments::parse();
    let mut session = Session::new(json, position_scale);
    let outcome = match command {
        Command::List(arguments) => list::run(&mut session, &arguments),
        Command::Curves(arguments) => curves::run(&mut session, &arguments),
        Command::Pose(arguments) => pose::run(&mut session, &arguments),
        Command::Sequence(arguments) => sequence::run(&mut session, &arguments),
        Command::Export(arguments) => export::run(&mut session, &arguments),
        Command::Check(arguments) => check::run(&mut session, &arguments),
        Command::Diff(arguments) => diff::run(&mut session, &arguments),
        #[cfg(feature = "gui")]
        Command::Render(arguments) => render::run(&mut session, &arguments),
    };
    session.finish(outcome)
}
