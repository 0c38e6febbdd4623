//! `models`: prints a row for each model.

use serde::Serialize;

use super::arguments::Inputs;
use super::session::{Failure, Session};
use super::table::table;
use crate::catalog::Role;
use crate::families::Depth;

#[derive(Serialize)]
struct Output<'a> {
    models: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    /// What `--model` takes.
    name: &'a str,
    source: String,
    /// The model's path inside its package, if it is in one.
    game_file: Option<&'a str>,
}

pub fn run(session: &mut Session, inputs: &Inputs) -> Result<(), Failure> {
    session.open(&inputs.paths, Depth::Files);
    let mut output = Output { models: Vec::new() };
    for asset in session.library.assets() {
        if asset.role == Role::Model {
            output.models.push(Row {
                name: asset.source.stem(),
                source: asset.source.to_string(),
                game_file: asset.source.game_file(),
            });
        }
    }
    session.print(&output, || {
        table(["model", "file"], output.models.iter().map(cells))
    })
}

fn cells(row: &Row) -> [String; 2] {
    [row.name.into(), row.game_file.unwrap_or(&row.source).into()]
}
