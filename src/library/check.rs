//! Decodes and solves everything that is open, and reports damage and advice.

use std::collections::HashSet;
use std::sync::Arc;

use super::{ClipEntry, Fit, Library, map_clips};
use crate::anim::Clip;
use crate::problem::Problem;
use crate::progress::Progress;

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
        let (mut report, mut seen) = (
            Report {
                clips: entries.len(),
                ..Report::default()
            },
            HashSet::new(),
        );
        for part in map_clips(&entries, progress, |entry| self.check_clip(entry)) {
            report.poses += part.poses;
            report.keys += part.keys;
            report.problems.extend(
                part.problems
                    .into_iter()
                    .filter(|problem| seen.insert(problem.clone())),
            );
        }
        for archive in self
            .archives
            .iter()
            .filter(|archive| archive.table().is_some_and(|table| !table.is_sorted()))
        {
            report.problems.push(Problem::warning(
                &archive.place,
                "its clip table is not sorted by key, so the game will not find every clip",
            ));
        }
        for model in self.assets.iter().filter(|asset| {
            asset.can_be_shown() && !matches!(asset.content, super::Content::Skeleton(_))
        }) {
            if let Err(error) =
                self.meshes_of(model, &model.skeleton().cloned().unwrap_or_default())
            {
                report.problems.push(Problem::error(&model.source, error));
            }
        }
        report
    }

    fn check_clip(&self, entry: &ClipEntry) -> Report {
        match self.decode(entry) {
            Ok(clip) => self.check_decoded(entry, clip),
            Err(problem) if entry.timing.is_ok() => Report {
                problems: vec![problem],
                ..Report::default()
            },
            Err(_) => Report::default(),
        }
    }

    /// Binds the clip, and solves its every frame.
    pub(super) fn check_decoded(&self, entry: &ClipEntry, clip: Clip) -> Report {
        let mut report = Report {
            keys: clip.key_count(),
            problems: self.flaws(entry, &clip),
            ..Report::default()
        };
        if !clip.damage.is_empty() {
            return report;
        }
        let resolved = self.bind(entry, Arc::new(clip));
        for message in resolved.need.iter().chain(resolved.warnings()) {
            report
                .problems
                .push(Problem::warning(&entry.source, message));
        }
        if resolved.character.figure.skeleton.is_empty() {
            return report;
        }
        let fit = Fit::of(&resolved.bound);
        report.poses = u64::from(resolved.bound.clip.timing.last_frame()) + 1;
        if let Some(frame) = fit.first_broken_frame {
            report.problems.push(self.problem(
                entry,
                format_args!("its pose at frame {frame} is not finite"),
            ));
        }
        if fit.limbs_short > 0 {
            let message = format!(
                "{} of its limbs cannot reach their targets, by up to {:.0} mm",
                fit.limbs_short,
                fit.worst_shortfall * 1000.0
            );
            report
                .problems
                .push(self.problem(entry, message).into_warning());
        }
        report
    }

    /// What was wrong with a clip that could be decoded all the same.
    pub fn flaws(&self, entry: &ClipEntry, clip: &Clip) -> Vec<Problem> {
        let summary = |messages: &[String]| match messages {
            [] => None,
            [only] => Some(self.problem(entry, only)),
            [first, rest @ ..] => {
                Some(self.problem(entry, format_args!("{first} (and {} more)", rest.len())))
            }
        };
        summary(&clip.damage)
            .into_iter()
            .chain(summary(&clip.notes).map(Problem::into_warning))
            .collect()
    }
}
