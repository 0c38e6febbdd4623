use super::arguments::Inputs;
use super::session::{Failure, Session, with_progress};
use crate::library::DocumentKind;
use crate::problem::Problem;
use crate::sequence::Sequence;

pub fn run(session: &mut Session, inputs: &Inputs) -> Result<(), Failure> {
    session.open(&inputs.paths);
    let library = &session.library;
    let mut report = with_progress("Checking", |progress| library.check(progress));
    for document in library
        .documents()
        .iter()
        .filter(|document| document.kind == DocumentKind::Sequence)
    {
        let checked =
            Sequence::open(&document.path, library.documents()).and_then(|(sequence, problems)| {
                let warnings = sequence.compile(library)?.schedule.warnings;
                Ok(problems
                    .into_iter()
                    .chain(
                        warnings
                            .iter()
                            .map(|warning| Problem::warning(sequence.label(), warning)),
                    )
                    .collect())
            });
        report
            .problems
            .extend(checked.unwrap_or_else(|problem| vec![problem]));
    }
    report
        .problems
        .splice(0..0, session.problems.iter().cloned());
    // Advice is the result here; damage also goes to standard error, like any bad input.
    session.problems = report
        .problems
        .iter()
        .filter(|problem| problem.is_error)
        .cloned()
        .collect();
    session.print(&report, || {
        let advice: String = report
            .problems
            .iter()
            .filter(|problem| !problem.is_error)
            .map(|problem| format!("advice: {problem}\n"))
            .collect();
        format!(
            "{advice}{} clips, {} keys, {} poses, {} damaged\n",
            report.clips,
            report.keys,
            report.poses,
            session.problems.len()
        )
    })
}
