//! Decodes and solves everything that is open, and reports damage and advice.

use std::collections::HashSet;
use std::sync::Arc;

use super::{ClipEntry, Fit, Library, Problem, Progress, map_clips};

#[derive(Debug, Default, serde::Serialize)]
pub struct Report {
    pub clips: usize,
    pub poses: u64,
    pub keys: usize,
    pub problems: Vec<Problem>,
}

impl Library {
    /// Clips that were already found damaged on opening are counted, and not reported again.
    pub fn check(&self, progress: &Progress) -> Report {
        let entries: Vec<_> = self.clips().cloned().collect();
        let (mut report, mut seen) = (Report { clips: entries.len(), ..Report::default() }, HashSet::new());
        for part in map_clips(&entries, progress, |entry| self.check_clip(entry)) {
            report.poses += part.poses;
            report.keys += part.keys;
            report.problems.extend(part.problems.into_iter().filter(|problem| seen.insert(problem.clone())));
        }
        for archive in self.archives.iter().filter(|archive| archive.table().is_some_and(|table| !table.is_sorted())) {
            report.problems.push(Problem::warning(
                &archive.place,
                "its clip table is not sorted by key, so the game will not find every clip",
            ));
        }
        for model in self
            .assets
            .iter()
            .filter(|asset| asset.can_be_shown() && !matches!(asset.content, super::Content::Skeleton(_)))
        {
            if let Err(error) = self.meshes_of(model, &model.skeleton().cloned().unwrap_or_default()) {
                report.problems.push(Problem::error(&model.source, error));
            }
        }
        report
    }

    fn check_clip(&self, entry: &ClipEntry) -> Report {
        let clip = match self.decode(entry) {
            Ok(clip) => clip,
            Err(problem) => {
                return Report {
                    problems: entry.timing.is_ok().then_some(problem).into_iter().collect(),
                    ..Report::default()
                };
            }
        };
        let mut report = Report { keys: clip.key_count(), problems: self.flaws(entry, &clip), ..Report::default() };
        if !clip.damage.is_empty() {
            return report;
        }
        let bound = self.bind(entry, Arc::new(clip));
        report.problems.extend(
            bound.need.iter().chain(&bound.cast.warnings).map(|message| Problem::warning(&entry.source, message)),
        );
        if !bound.cast.figure.skeleton.is_empty() {
            let Fit { limbs_short, worst_shortfall, .. } = Fit::of(&bound.take);
            report.poses = u64::from(bound.take.clip.timing.last_frame()) + 1;
            if limbs_short > 0 {
                let message = format!(
                    "{limbs_short} of its limbs cannot reach their targets, by up to {:.0} mm",
                    worst_shortfall * 1000.0
                );
                report.problems.push(self.problem(entry, message).into_warning());
            }
        }
        report
    }

    /// What was wrong with a clip that could be decoded all the same.
    pub fn flaws(&self, entry: &ClipEntry, clip: &crate::anim::Clip) -> Vec<Problem> {
        let summary = |messages: &[String]| match messages {
            [] => None,
            [only] => Some(self.problem(entry, only)),
            [first, rest @ ..] => Some(self.problem(entry, format_args!("{first} (and {} more)", rest.len()))),
        };
        summary(&clip.damage).into_iter().chain(summary(&clip.notes).map(Problem::into_warning)).collect()
    }
}
