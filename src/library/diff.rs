//! Compares two versions of an archive, and flags what would break a mod in the game.

mod pairing;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

pub use pairing::{ArchivePair, Side, pair_archives};
use serde::Serialize;

use super::{Archive, ClipEntry, ClipId, Library, map_clips};
use crate::anim::{Clip, Curve, Target};
use crate::progress::Progress;

/// `MTEV_AG_SYNC_L` and `_R`: the motion graph waits for them before it lets the player move on.
const SYNC_EVENTS: [u32; 2] = [0x3450_F814, 0xD962_D8AD];

#[derive(Debug, Clone, Serialize)]
pub struct ClipChange {
    pub name: String,
    pub key: Option<String>,
    /// What differs; empty for a clip that was added or removed.
    pub changes: Vec<String>,
    #[serde(skip)]
    pub old: Option<ClipId>,
    #[serde(skip)]
    pub new: Option<ClipId>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Hazard {
    /// `sync-event`, `motion-point`, `layout`, `unsorted` or `damaged`.
    pub kind: &'static str,
    pub clip: Option<String>,
    pub message: String,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Diff {
    pub added: Vec<ClipChange>,
    pub removed: Vec<ClipChange>,
    pub changed: Vec<ClipChange>,
    pub unchanged: usize,
    pub hazards: Vec<Hazard>,
}

impl Diff {
    pub fn summary(&self) -> String {
        format!(
            "{} added, {} removed, {} changed, {} unchanged",
            self.added.len(),
            self.removed.len(),
            self.changed.len(),
            self.unchanged
        )
    }
}

impl std::fmt::Display for Hazard {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.clip
            .iter()
            .try_for_each(|clip| write!(formatter, "{clip}: "))?;
        formatter.write_str(&self.message)
    }
}

impl Library {
    /// Compares each archive with its own other version. Content counts, not bytes.
    pub fn diff(&self, pairs: &[ArchivePair], progress: &Progress) -> Diff {
        let mut diff = Diff::default();
        let mut new_clips = Vec::new();
        let mut old_version_of: HashMap<ClipId, Arc<ClipEntry>> = HashMap::new();
        for pair in pairs {
            diff.hazards.extend(table_hazards(pair));
            let removed = self.pair_clips(pair, &mut old_version_of);
            diff.removed.extend(
                removed
                    .iter()
                    .map(|entry| self.change(entry, Some(entry.id), None)),
            );
            new_clips.extend(clips_of(&pair.new).iter().cloned());
        }
        let comparisons = map_clips(&new_clips, progress, |entry| {
            let comparison = match old_version_of.get(&entry.id) {
                Some(old) => self.compare(old, entry),
                None => (Vec::new(), self.damage_hazard(entry).into_iter().collect()),
            };
            (entry.clone(), comparison)
        });
        for (entry, (changes, hazards)) in comparisons {
            diff.hazards.extend(hazards);
            match old_version_of.get(&entry.id) {
                None => diff.added.push(self.change(&entry, None, Some(entry.id))),
                Some(_) if changes.is_empty() => diff.unchanged += 1,
                Some(old) => diff.changed.push(ClipChange {
                    changes,
                    ..self.change(&entry, Some(old.id), Some(entry.id))
                }),
            }
        }
        diff
    }

    /// Pairs clips by key, or by name if they have none. Returns the old clips that are left over.
    fn pair_clips(
        &self,
        pair: &ArchivePair,
        old_version_of: &mut HashMap<ClipId, Arc<ClipEntry>>,
    ) -> Vec<Arc<ClipEntry>> {
        let old_clips = clips_of(&pair.old);
        let new_clips = clips_of(&pair.new);
        // Two loose files are versions of each other, whatever they are called.
        if let ([old], [new]) = (old_clips, new_clips)
            && (old.key.is_none() || new.key.is_none())
        {
            old_version_of.insert(new.id, old.clone());
            return Vec::new();
        }
        let identity =
            |entry: &ClipEntry| entry.key_text().unwrap_or_else(|| self.name(entry).into());
        let mut unpaired: HashMap<String, VecDeque<Arc<ClipEntry>>> = HashMap::new();
        for old in old_clips {
            unpaired
                .entry(identity(old))
                .or_default()
                .push_back(old.clone());
        }
        for new in new_clips {
            if let Some(old) = unpaired
                .get_mut(&identity(new))
                .and_then(VecDeque::pop_front)
            {
                old_version_of.insert(new.id, old);
            }
        }
        let mut left_over: Vec<_> = unpaired.into_values().flatten().collect();
        left_over.sort_by_key(|entry| entry.index);
        left_over
    }

    fn change(&self, entry: &ClipEntry, old: Option<ClipId>, new: Option<ClipId>) -> ClipChange {
        ClipChange {
            name: self.name(entry).into(),
            key: entry.key_text(),
            changes: Vec::new(),
            old,
            new,
        }
    }

    fn damage_hazard(&self, entry: &ClipEntry) -> Option<Hazard> {
        let message = match self.decode(entry) {
            Ok(clip) => clip.damage.into_iter().next()?,
            Err(problem) => problem.message,
        };
        Some(Hazard {
            kind: "damaged",
            clip: Some(self.name(entry).into()),
            message,
        })
    }

    fn compare(&self, old: &ClipEntry, new: &ClipEntry) -> (Vec<String>, Vec<Hazard>) {
        let hazard = |kind: &'static str, message: String| Hazard {
            kind,
            clip: Some(self.name(new).into()),
            message,
        };
        let (before, after) = match (self.decode(old), self.decode(new)) {
            (_, Err(problem)) => {
                return (
                    vec!["cannot be read".into()],
                    vec![hazard("damaged", problem.message)],
                );
            }
            (Err(_), _) => {
                return (
                    vec!["could not be read before".into()],
                    self.damage_hazard(new).into_iter().collect(),
                );
            }
            (Ok(before), Ok(after)) => (before, after),
        };
        let mut hazards: Vec<Hazard> = after
            .damage
            .iter()
            .take(1)
            .map(|damage| hazard("damaged", damage.clone()))
            .collect();
        let has_event = |clip: &Clip, hash: u32| {
            clip.events
                .iter()
                .any(|event| event.hash == hash && !event.spans.is_empty())
        };
        for hash in SYNC_EVENTS
            .into_iter()
            .filter(|hash| has_event(&before, *hash) && !has_event(&after, *hash))
        {
            hazards.push(hazard(
                "sync-event",
                format!(
                    "it lost the event {}: movement will lock",
                    self.names.word(hash)
                ),
            ));
        }
        for lost in before
            .points
            .iter()
            .filter(|point| after.points.iter().all(|kept| kept.hash != point.hash))
        {
            hazards.push(hazard(
                "motion-point",
                format!(
                    "it lost the motion point {}: the player will slide",
                    self.names.word(lost.hash)
                ),
            ));
        }
        let layout = |clip: &Clip| {
            (
                clip.body_tracks()
                    .map(|track| track.target.clone())
                    .collect::<Vec<_>>(),
                clip.rig_segments.clone(),
            )
        };
        let has_new_layout = layout(&before) != layout(&after);
        // A layout that a whole archive shares is reported once, for the archive.
        if has_new_layout && (old.layout().is_none() || new.layout().is_none()) {
            hazards.push(hazard(
                "layout",
                format!(
                    "its track layout changed, from {} units to {}",
                    before.body_tracks().count(),
                    after.body_tracks().count()
                ),
            ));
        }
        let length = format!(
            "length {} to {} frames",
            before.timing.last_frame(),
            after.timing.last_frame()
        );
        let changes = [
            (
                before.timing.duration != after.timing.duration,
                length.as_str(),
            ),
            (before.timing.loops != after.timing.loops, "loop flag"),
            (has_new_layout, "track layout"),
            (curves(&before, false).ne(curves(&after, false)), "motion"),
            (
                curves(&before, true).ne(curves(&after, true)) || before.points != after.points,
                "motion points or shader tracks",
            ),
            (before.events != after.events, "events"),
            (before.damage != after.damage, "damage"),
        ];
        (
            changes
                .into_iter()
                .filter(|(differs, _)| *differs)
                .map(|(_, what)| what.into())
                .collect(),
            hazards,
        )
    }
}

fn curves(clip: &Clip, extras: bool) -> impl Iterator<Item = &Curve> {
    clip.tracks
        .iter()
        .filter(move |track| (track.target == Target::Extra) == extras)
        .flat_map(|track| clip.curves_of(track))
}

fn clips_of(archive: &Option<Arc<Archive>>) -> &[Arc<ClipEntry>] {
    archive
        .as_ref()
        .map(|archive| archive.clips.as_slice())
        .unwrap_or_default()
}

fn table_hazards(pair: &ArchivePair) -> Vec<Hazard> {
    let Some(archive) = &pair.new else {
        return Vec::new();
    };
    let hazard = |kind: &'static str, message: &str| Hazard {
        kind,
        clip: None,
        message: format!("{}: {message}", archive.name),
    };
    let mut hazards = Vec::new();
    if archive.table().is_some_and(|table| !table.is_sorted()) {
        hazards.push(hazard(
            "unsorted",
            "its clip table is unsorted, so the game will not find every clip",
        ));
    }
    let [before, after] = [&pair.old, &pair.new].map(|archive| clips_of(archive).first()?.layout());
    if let (Some(before), Some(after)) = (before, after)
        && !before.table.same_shape(&after.table)
    {
        hazards.push(hazard(
            "layout",
            "its track layout changed, so its clips no longer suit the same rig",
        ));
    }
    hazards
}
