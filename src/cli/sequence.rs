//! The `sequence` command, which prints what a Mannequin sequence plays at one moment.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::arguments::{Inputs, moment};
use super::session::{Failure, Session};
use super::table::{numbers, table};
use crate::catalog::DocumentKind;
use crate::export::Subject;
use crate::families::Depth;
use crate::problem::Problem;
use crate::scene::SequenceActors;
use crate::sequence::{Compiled, Playing, Schedule, Sequence, SequenceMotion};

const NO_CLIPS: &str =
    "it plays none of the open clips. Add their archive, and a dictionary that names them";
const HEADER: [&str; 6] = ["scope", ">layer", "clip", ">time", ">weight", "character"];

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Seconds from the sequence's origin
    #[arg(long, value_parser = moment())]
    time: f32,
}

/// The state of a sequence at one moment. Its fields are those of the command's JSON.
#[derive(Serialize)]
struct Report<'a> {
    length: f32,
    tags: &'a [String],
    params: BTreeMap<&'a str, [f32; 7]>,
    playing: Vec<Playing<'a>>,
}

/// A sequence that is ready to be drawn or exported.
pub struct Replayed {
    /// The main character.
    pub subject: Subject,
    pub characters: SequenceActors,
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.open(&arguments.inputs.paths, Depth::Clips);
    let sequence = open_sequence(session)?;
    let schedule = compile(session, &sequence)?.schedule;
    let time = f64::from(arguments.time);
    let report = Report {
        length: schedule.length as f32,
        tags: schedule.tags_at(time),
        params: schedule.parameters_at(time).collect(),
        playing: schedule.playing_at(time),
    };
    session.print(&report, || report.to_text())
}

/// The session's sequence with all its characters, which have no meshes yet.
pub fn replay(session: &mut Session) -> Result<Replayed, Failure> {
    let sequence = open_sequence(session)?;
    let compiled = Arc::new(compile(session, &sequence)?);
    let characters = SequenceActors::new(&compiled, &session.library, &mut session.problems);
    let main = characters.main().map(|main| main.motion.clone());
    let main = require_figure(main, &sequence, &compiled)?;
    if let Some(lack) = compiled.lack_of_models()
        && !compiled.other_characters().is_empty()
    {
        session
            .problems
            .push(Problem::warning(sequence.label(), lack));
    }
    Ok(Replayed {
        subject: subject_of(&sequence, main),
        characters,
    })
}

/// One character of the session's sequence, by its name in the setup, or else the main one.
pub fn character(session: &mut Session, name: Option<&str>) -> Result<Subject, Failure> {
    let sequence = open_sequence(session)?;
    let compiled = Arc::new(compile(session, &sequence)?);
    let character = match name {
        Some(name) => find_character(&compiled.schedule, name)
            .map_err(|message| Problem::error(sequence.label(), message))?,
        None => compiled.schedule.main_character,
    };
    let problems = &mut session.problems;
    let motion =
        SequenceMotion::of_character(compiled.clone(), character, &session.library, problems);
    let motion = require_figure(motion.map(Arc::new), &sequence, &compiled)?;
    Ok(subject_of(&sequence, motion))
}

fn find_character(schedule: &Schedule, name: &str) -> Result<usize, String> {
    let names: Vec<&str> = schedule.characters.iter().map(|each| &*each.name).collect();
    match names.iter().position(|own| own.eq_ignore_ascii_case(name)) {
        Some(position) => Ok(position),
        None => Err(format!(
            "its setup has no character {name}. Give one of: {}",
            names.join(", ")
        )),
    }
}

/// It is an error if a character has no clips to play, or lacks the model to play them on.
fn require_figure(
    motion: Option<Arc<SequenceMotion>>,
    sequence: &Sequence,
    compiled: &Compiled,
) -> Result<Arc<SequenceMotion>, Problem> {
    match (motion, compiled.lack_of_models()) {
        (Some(motion), lack) if motion.has_figure() || lack.is_none() => Ok(motion),
        (Some(_), Some(lack)) => Err(Problem::error(sequence.label(), lack)),
        (_, lack) => {
            let mut message = NO_CLIPS.to_owned();
            if let Some(lack) = lack {
                message += &format!("; {lack}");
            }
            Err(Problem::error(sequence.label(), message))
        }
    }
}

fn subject_of(sequence: &Sequence, motion: Arc<SequenceMotion>) -> Subject {
    Subject {
        name: sequence.name(),
        resolved: motion.lead.clone(),
        motion,
    }
}

/// Opens the sequence among the session's files, and the characters and clips that it needs.
fn open_sequence(session: &mut Session) -> Result<Sequence, Failure> {
    let Some(path) = sequence_path(session) else {
        return Err(why_no_sequence(session).into());
    };
    let (sequence, problems) = Sequence::open(&path, session.library.documents())?;
    session.problems.extend(problems);
    if let Some(setup) = &sequence.setups.current
        && sequence.setups.equally_likely > 1
    {
        let message = format!(
            "{} setups suit it equally well, and {} is used. Name the one that you mean",
            sequence.setups.equally_likely,
            setup.display()
        );
        session
            .problems
            .push(Problem::warning(sequence.label(), message));
    }

    let (files, missing) = sequence.files_to_open(&session.library);
    session.problems.extend(missing);
    session.open(&files, Depth::Clips);
    let clip_files = sequence.clip_files_to_open(&session.library);
    session.open(&clip_files, Depth::Clips);
    if sequence.uses_demo() {
        session.library.add_demo();
    }
    Ok(sequence)
}

/// Words the lack of a sequence. An XML file that failed to open may well have been one.
fn why_no_sequence(session: &Session) -> &'static str {
    let is_xml_error =
        |problem: &Problem| problem.is_error && problem.source.to_lowercase().ends_with(".xml");
    if session.problems.iter().any(is_xml_error) {
        "no sequence could be read: see the error above"
    } else {
        "none of the files is a Mannequin sequence (an XML file whose root is <History>)"
    }
}

/// The path of the first open sequence. One that the user named comes before one in a folder.
fn sequence_path(session: &Session) -> Option<PathBuf> {
    let documents = session.library.documents().iter();
    let document = documents
        .filter(|document| document.kind == DocumentKind::Sequence)
        .min_by_key(|document| document.rank)?;
    Some(document.path.clone())
}

/// Compiles the sequence, and adds its warnings to the session's.
fn compile(session: &mut Session, sequence: &Sequence) -> Result<Compiled, Failure> {
    let compiled = sequence.compile(&session.library)?;
    for warning in &compiled.schedule.warnings {
        let problem = Problem::warning(sequence.label(), warning);
        session.problems.push(problem);
    }
    Ok(compiled)
}

impl Report<'_> {
    fn to_text(&self) -> String {
        let mut text = format!("length: {:.3} s\n", self.length);
        text += &format!("tags: {}\n", self.tags.join("+"));
        for (name, value) in &self.params {
            text += &format!("{name}: {}\n", numbers(value));
        }
        let rows = self.playing.iter().map(|clip| {
            [
                clip.scope.into(),
                clip.layer.to_string(),
                clip.clip.into(),
                format!("{:.3}", clip.time),
                format!("{:.3}", clip.weight),
                clip.character.into(),
            ]
        });
        let playing = table(HEADER, rows);
        format!("{text}\n{playing}")
    }
}
