//! Decodes and solves everything that is open, and reports damage and advice.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::every_clip::map_clips;
use super::fit::Fit;
use super::graph_hazards::graph_hazards;
use crate::anim::Clip;
use crate::catalog::{Asset, ClipEntry, Role};
use crate::families::family;
use crate::library::Library;
use crate::problem::Problem;
use crate::progress::Progress;

/// How much was checked, and what was wrong with it.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub clips: usize,
    pub poses: u64,
    pub keys: usize,
    pub problems: Vec<Problem>,
}

/// Checks every clip, archive, graph and model. Damage that was found on opening is not reported
/// again.
pub fn check(library: &Library, progress: &Progress) -> Report {
    let entries: Vec<Arc<ClipEntry>> = library.clips().cloned().collect();
    let mut report = Report {
        clips: entries.len(),
        ..Report::default()
    };
    // All the clips of an archive can lack the same model.
    let mut reported = HashSet::new();
    for part in map_clips(&entries, progress, |entry| check_entry(library, entry)) {
        report.poses += part.poses;
        report.keys += part.keys;
        for problem in part.problems {
            if reported.insert(problem.clone()) {
                report.problems.push(problem);
            }
        }
    }

    let context = library.context();
    for archive in library.archives() {
        let Some(first) = archive.clips.first() else {
            continue;
        };
        for hazard in family(first.family()).archive_hazards(&context, None, archive) {
            let problem = Problem::warning(&archive.place, hazard.message);
            report.problems.push(problem);
        }
    }
    report
        .problems
        .extend_from_slice(&library.graphs().problems);
    report.problems.extend(check_models(library, progress));
    report
}

/// Reads every model on every core.
fn check_models(library: &Library, progress: &Progress) -> Vec<Problem> {
    let assets = library.assets().iter();
    let mut models: Vec<&Arc<Asset>> = assets.filter(|asset| asset.role == Role::Model).collect();
    // The models of one package are read together, so that it is unpacked once.
    models.sort_by_key(|model| model.source.package().map(|package| package.identity()));
    progress.start(models.len());
    let context = library.context();
    let check_model = |model: &&Arc<Asset>| {
        progress.advance();
        let error = family(model.family()).check_model(&context, model).err()?;
        Some(Problem::error(&model.source, error))
    };
    models.par_iter().filter_map(check_model).collect()
}

fn check_entry(library: &Library, entry: &ClipEntry) -> Report {
    if entry.timing.is_err() {
        return Report::default();
    }
    match library.decode(entry) {
        Ok(clip) => check_clip(library, entry, clip),
        Err(problem) => Report {
            problems: vec![problem],
            ..Report::default()
        },
    }
}

/// Binds a decoded clip, and solves its every frame.
pub(super) fn check_clip(library: &Library, entry: &ClipEntry, clip: Clip) -> Report {
    let mut report = Report {
        keys: clip.key_count(),
        problems: flaws(library, entry, &clip),
        ..Report::default()
    };
    if !clip.damage.is_empty() {
        return report;
    }
    for hazard in graph_hazards(library, entry.key, None, Some(&clip)) {
        let problem = library.problem(entry, hazard.message).into_warning();
        report.problems.push(problem);
    }
    let resolved = library.bind(entry, Arc::new(clip));
    for message in resolved.need.iter().chain(resolved.warnings()) {
        let problem = Problem::warning(&entry.source, message);
        report.problems.push(problem);
    }
    if resolved.character.figure.skeleton.is_empty() {
        return report;
    }

    let fit = Fit::of(&resolved.bound);
    report.poses = u64::from(resolved.bound.clip.timing.last_frame()) + 1;
    if let Some(frame) = fit.first_broken_frame {
        let message = format!("its pose at frame {frame} is not finite");
        report.problems.push(library.problem(entry, message));
    }
    if fit.limbs_short > 0 {
        let message = format!(
            "{} of its limbs cannot reach their targets, by up to {:.0} mm",
            fit.limbs_short,
            fit.worst_shortfall * 1000.0
        );
        let problem = library.problem(entry, message).into_warning();
        report.problems.push(problem);
    }
    report
}

/// Lists what is wrong with a clip that could be decoded all the same.
pub fn flaws(library: &Library, entry: &ClipEntry, clip: &Clip) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Some(damage) = in_one_line(&clip.damage) {
        problems.push(library.problem(entry, damage));
    }
    if let Some(notes) = in_one_line(&clip.notes) {
        problems.push(library.problem(entry, notes).into_warning());
    }
    problems
}

fn in_one_line(messages: &[String]) -> Option<String> {
    match messages {
        [] => None,
        [only] => Some(only.clone()),
        [first, rest @ ..] => Some(format!("{first} (and {} more)", rest.len())),
    }
}
