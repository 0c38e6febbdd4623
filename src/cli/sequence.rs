use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::arguments::{Inputs, moment};
use super::session::{Failure, Session, numbers, table};
use crate::export::Subject;
use crate::library::DocumentKind;
use crate::problem::Problem;
use crate::sequence::{Compiled, Playing, Sequence, SequenceMotion};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Seconds from the sequence's origin
    #[arg(long, value_parser = moment())]
    time: f32,
}

#[derive(Serialize)]
struct State<'a> {
    length: f32,
    tags: &'a [String],
    params: BTreeMap<&'a str, [f32; 7]>,
    playing: Vec<Playing<'a>>,
}

/// Opens the sequence among the session's files, and the archives that it was saved with.
fn compile(session: &mut Session) -> Result<(Sequence, Compiled), Failure> {
    let sequences = session
        .library
        .documents()
        .iter()
        .filter(|document| document.kind == DocumentKind::Sequence);
    let path = sequences
        .min_by_key(|document| document.rank)
        .ok_or("none of the files is a Mannequin sequence (an XML file whose root is <History>)")?
        .path
        .clone();
    let (sequence, problems) = Sequence::open(&path, session.library.documents())?;
    let (files, missing) = sequence.files_to_open(&session.library);
    session.problems.extend(problems.into_iter().chain(missing));
    session.open(&files);
    if sequence.uses_demo() {
        session.library.add_demo();
    }
    let compiled = sequence.compile(&session.library)?;
    session.problems.extend(
        compiled
            .schedule
            .warnings
            .iter()
            .map(|warning| Problem::warning(path.display(), warning)),
    );
    Ok((sequence, compiled))
}

/// The session's sequence, ready to be posed.
pub fn subject(session: &mut Session) -> Result<Subject, Failure> {
    let (sequence, compiled) = compile(session)?;
    let motion = SequenceMotion::new(Arc::new(compiled), &session.library, &mut session.problems);
    let motion = motion.ok_or_else(|| {
        Problem::error(
            sequence.label(),
            "it plays none of the open clips. Add their archive, and a dictionary that names them",
        )
    })?;
    Ok(Subject {
        name: sequence.name(),
        resolved: motion.lead.clone(),
        motion: Arc::new(motion),
    })
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.open(&arguments.inputs.paths);
    let (schedule, time) = (compile(session)?.1.schedule, f64::from(arguments.time));
    let state = State {
        length: schedule.length as f32,
        tags: schedule.tags_at(time),
        params: schedule.parameters_at(time).collect(),
        playing: schedule.playing_at(time),
    };
    session.print(&state, || {
        let parameters: String = state
            .params
            .iter()
            .map(|(name, value)| format!("{name}: {}\n", numbers(value)))
            .collect();
        let cells = |clip: &Playing| {
            [
                clip.scope.into(),
                clip.layer.to_string(),
                clip.clip.into(),
                format!("{:.3}", clip.time),
                format!("{:.3}", clip.weight),
            ]
        };
        let playing = table(
            ["scope", ">layer", "clip", ">time", ">weight"],
            state.playing.iter().map(cells),
        );
        format!(
            "length: {:.3} s\ntags: {}\n{parameters}\n{playing}",
            state.length,
            state.tags.join("+")
        )
    })
}
