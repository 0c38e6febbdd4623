//! `check`: decodes every curve, solves every frame and compiles every sequence.

use std::path::Path;

use super::arguments::Inputs;
use super::progress_bar::with_progress;
use super::session::{Failure, Session};
use crate::analysis::check;
use crate::catalog::DocumentKind;
use crate::families::Depth;
use crate::library::Library;
use crate::problem::Problem;
use crate::sequence::Sequence;

pub fn run(session: &mut Session, inputs: &Inputs) -> Result<(), Failure> {
    session.open(&inputs.paths, Depth::Bones);
    let library = &session.library;
    let mut report = with_progress("Checking", |progress| check(library, progress));

    let mut problems = std::mem::take(&mut session.problems);
    problems.append(&mut report.problems);
    for document in library.documents() {
        if document.kind == DocumentKind::Sequence {
            match check_sequence(&document.path, library) {
                Ok(found) => problems.extend(found),
                Err(problem) => problems.push(problem),
            }
        }
    }
    report.problems = problems;

    // Advice is this command's result. Damage also goes to standard error, like any bad input.
    let mut advice = String::new();
    for problem in &report.problems {
        if problem.is_error {
            session.problems.push(problem.clone());
        } else {
            advice += &format!("advice: {problem}\n");
        }
    }
    let damaged = session.problems.len();
    session.print(&report, || {
        format!(
            "{advice}{} clips, {} keys, {} poses, {damaged} damaged\n",
            report.clips, report.keys, report.poses
        )
    })
}

/// The problems of the sequence at `path`. Fails with the one that keeps it from being compiled.
fn check_sequence(path: &Path, library: &Library) -> Result<Vec<Problem>, Problem> {
    let (sequence, mut problems) = Sequence::open(path, library.documents())?;
    for warning in &sequence.compile(library)?.schedule.warnings {
        problems.push(Problem::warning(sequence.label(), warning));
    }
    Ok(problems)
}
