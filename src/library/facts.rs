//! What search and sorting know of a clip's content. Each clip is decoded for it once.

use std::sync::Arc;

use glam::Vec3A;
use rayon::prelude::*;

use super::{ClipEntry, Library};
use crate::anim::Clip;
use crate::progress::Progress;

/// Often enough to follow a turn past half a circle.
const TURN_SAMPLES: u32 = 32;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Facts {
    /// Metres a second along the ground, from where the root starts to where it ends.
    pub speed: f32,
    /// Degrees that the root turns in all; to the left is positive.
    pub turn: f32,
    /// Degrees from the way it faces at first to the way it travels.
    pub heading: f32,
    pub events: Box<[u32]>,
    pub points: Box<[u32]>,
}

impl Facts {
    pub fn of(clip: &Clip) -> Self {
        let duration = clip.timing.duration;
        let yaw = |direction: Vec3A| direction.x.atan2(direction.z).to_degrees();
        let root = |step: u32| clip.root_at(duration * step as f32 / TURN_SAMPLES as f32);
        let travel = root(TURN_SAMPLES)
            .relative_to(root(0))
            .translation
            .with_y(0.0);
        let mut events: Vec<u32> = clip.events.iter().map(|event| event.hash).collect();
        events.sort_unstable();
        events.dedup();
        Self {
            speed: if duration > 0.0 {
                travel.length() / duration
            } else {
                0.0
            },
            turn: (0..TURN_SAMPLES)
                .map(|step| yaw(root(step + 1).relative_to(root(step)).rotation * Vec3A::Z))
                .sum(),
            heading: yaw(travel),
            events: events.into(),
            points: clip.points.iter().map(|point| point.hash).collect(),
        }
    }
}

impl ClipEntry {
    /// None until they are worked out, and for a damaged clip.
    pub fn known_facts(&self) -> Option<&Facts> {
        self.facts.get()?.as_ref()
    }
}

impl Library {
    pub fn facts<'a>(&self, entry: &'a ClipEntry) -> Option<&'a Facts> {
        entry
            .facts
            .get_or_init(|| self.decode(entry).ok().map(|clip| Facts::of(&clip)))
            .as_ref()
    }

    /// Works out the facts of every clip that has none yet.
    pub fn gather_facts(&self, progress: &Progress) {
        let pending: Vec<_> = self
            .clips()
            .filter(|entry| entry.facts.get().is_none())
            .cloned()
            .collect();
        map_clips(&pending, progress, |entry| self.facts(entry).is_some());
    }
}

/// Runs `work` on every core, a file or two at a time, so that memory follows the largest file and not the total.
/// After a cancel the result is shorter than `entries`.
pub fn map_clips<T: Send>(
    entries: &[Arc<ClipEntry>],
    progress: &Progress,
    work: impl Fn(&Arc<ClipEntry>) -> T + Sync,
) -> Vec<T> {
    progress.start(entries.len());
    let step = |entry: &Arc<ClipEntry>| {
        let result = (!progress.is_cancelled()).then(|| work(entry));
        progress.advance();
        result
    };
    let mut results = Vec::with_capacity(entries.len());
    // Loose clips are a file each, and run together.
    let is_packed = |entry: &ClipEntry| matches!(entry.location, super::Location::Packed { .. });
    for run in
        entries.chunk_by(|a, b| a.id.archive == b.id.archive || !(is_packed(a) || is_packed(b)))
    {
        let _held = run
            .first()
            .filter(|_| !progress.is_cancelled())
            .map(|entry| entry.source.read());
        results.extend(
            run.par_iter()
                .map(step)
                .collect::<Vec<_>>()
                .into_iter()
                .flatten(),
        );
        if progress.is_cancelled() {
            break;
        }
    }
    results
}
