//! Compares two versions of an archive, and flags what would break a mod in the game.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use serde::Serialize;

use super::every_clip::map_clips;
use super::graph_hazards::graph_hazards;
use super::pairing::ArchivePair;
use crate::anim::{Clip, Curve, Target};
use crate::catalog::{Archive, ClipEntry, ClipId};
use crate::families::{ClipVersion, Hazard, family};
use crate::library::Library;
use crate::progress::Progress;

/// A clip that was added, removed or changed.
#[derive(Debug, Clone, Serialize)]
pub struct ClipChange {
    pub name: String,
    pub key: Option<String>,
    /// What differs, if the clip is in both versions.
    pub changes: Vec<String>,
    #[serde(skip)]
    pub old: Option<ClipId>,
    #[serde(skip)]
    pub new: Option<ClipId>,
}

/// How one version of some archives differs from another.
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

impl ClipChange {
    fn of(library: &Library, entry: &ClipEntry) -> Self {
        Self {
            name: library.name(entry).into(),
            key: entry.key_text(),
            changes: Vec::new(),
            old: None,
            new: None,
        }
    }
}

/// The old version of each new clip that has one.
type OldVersions = HashMap<ClipId, Arc<ClipEntry>>;

/// What was found about one clip of the new version.
struct Comparison {
    change: ClipChange,
    hazards: Vec<Hazard>,
}

/// Compares each archive with its other version. Content counts, and not bytes.
pub fn diff(library: &Library, pairs: &[ArchivePair], progress: &Progress) -> Diff {
    let mut diff = Diff::default();
    let mut new_clips = Vec::new();
    let mut old_versions = OldVersions::new();
    for pair in pairs {
        diff.hazards.extend(archive_hazards(library, pair));
        for removed in pair_clips(library, pair, &mut old_versions) {
            diff.removed.push(ClipChange {
                old: Some(removed.id),
                ..ClipChange::of(library, &removed)
            });
        }
        new_clips.extend_from_slice(clips_of(&pair.new));
    }

    diff.hazards
        .extend(removal_hazards(library, pairs, &new_clips));

    let comparisons = map_clips(&new_clips, progress, |new| {
        compare(library, old_versions.get(&new.id), new)
    });
    for Comparison { change, hazards } in comparisons {
        for hazard in hazards {
            let clip = Some(change.name.clone());
            diff.hazards.push(Hazard { clip, ..hazard });
        }
        if change.old.is_none() {
            diff.added.push(change);
        } else if change.changes.is_empty() {
            diff.unchanged += 1;
        } else {
            diff.changed.push(change);
        }
    }
    diff
}

fn clips_of(archive: &Option<Arc<Archive>>) -> &[Arc<ClipEntry>] {
    match archive {
        Some(archive) => &archive.clips,
        None => &[],
    }
}

fn archive_hazards(library: &Library, pair: &ArchivePair) -> Vec<Hazard> {
    let Some(new) = &pair.new else {
        return Vec::new();
    };
    let Some(first) = new.clips.first() else {
        return Vec::new();
    };
    let old = pair.old.as_deref();
    let mut hazards = family(first.family()).archive_hazards(&library.context(), old, new);
    for hazard in &mut hazards {
        hazard.message = format!("{}: {}", new.name, hazard.message);
    }
    hazards
}

/// Lists the clips that a motion graph uses and that have left their archive, unless for another.
fn removal_hazards(
    library: &Library,
    pairs: &[ArchivePair],
    new_clips: &[Arc<ClipEntry>],
) -> Vec<Hazard> {
    let kept_keys: HashSet<Option<u64>> = new_clips.iter().map(|entry| entry.key).collect();
    let mut hazards = Vec::new();
    // A mod holds only the archives that it changes, and a loose clip may not tell its key.
    for pair in pairs {
        if !clips_of(&pair.new).iter().any(|entry| entry.key.is_some()) {
            continue;
        }
        for old in clips_of(&pair.old) {
            if kept_keys.contains(&old.key) {
                continue;
            }
            for hazard in graph_hazards(library, old.key, None, None) {
                let clip = Some(library.name(old).into());
                hazards.push(Hazard { clip, ..hazard });
            }
        }
    }
    hazards
}

/// Pairs clips by key, or by name if they have none. It returns the old clips that are left over.
fn pair_clips(
    library: &Library,
    pair: &ArchivePair,
    old_versions: &mut OldVersions,
) -> Vec<Arc<ClipEntry>> {
    let old_clips = clips_of(&pair.old);
    let new_clips = clips_of(&pair.new);
    // Two loose files are versions of each other, whatever they are called.
    if let ([old], [new]) = (old_clips, new_clips)
        && (old.key.is_none() || new.key.is_none())
    {
        old_versions.insert(new.id, old.clone());
        return Vec::new();
    }

    let key_or_name = |entry: &ClipEntry| match entry.key_text() {
        Some(key) => key,
        None => library.name(entry).into(),
    };
    let mut unpaired: HashMap<String, VecDeque<Arc<ClipEntry>>> = HashMap::new();
    for old in old_clips {
        let namesakes = unpaired.entry(key_or_name(old)).or_default();
        namesakes.push_back(old.clone());
    }
    for new in new_clips {
        if let Some(namesakes) = unpaired.get_mut(&key_or_name(new))
            && let Some(old) = namesakes.pop_front()
        {
            old_versions.insert(new.id, old);
        }
    }
    let mut left_over: Vec<Arc<ClipEntry>> = unpaired.into_values().flatten().collect();
    left_over.sort_by_key(|entry| entry.index);
    left_over
}

fn compare(library: &Library, old: Option<&Arc<ClipEntry>>, new: &ClipEntry) -> Comparison {
    let mut change = ClipChange {
        old: old.map(|old| old.id),
        new: Some(new.id),
        ..ClipChange::of(library, new)
    };
    let mut hazards = Vec::new();
    let after = match library.decode(new) {
        Ok(clip) => clip,
        Err(problem) => {
            if old.is_some() {
                change.changes.push("cannot be read".into());
            }
            hazards.push(Hazard::new("damaged", problem.message));
            return Comparison { change, hazards };
        }
    };
    if let Some(damage) = after.damage.first() {
        hazards.push(Hazard::new("damaged", damage));
    }
    let Some(old) = old else {
        return Comparison { change, hazards };
    };
    let Ok(before) = library.decode(old) else {
        change.changes.push("could not be read before".into());
        return Comparison { change, hazards };
    };

    change.changes = differences(&before, &after);
    hazards.extend(graph_hazards(library, old.key, Some(&before), Some(&after)));
    let old = ClipVersion {
        entry: old,
        clip: &before,
    };
    let new = ClipVersion {
        entry: new,
        clip: &after,
    };
    hazards.extend(family(new.entry.family()).clip_hazards(&library.context(), old, new));
    Comparison { change, hazards }
}

/// Names what differs between two versions of a clip.
fn differences(before: &Clip, after: &Clip) -> Vec<String> {
    let mut changes = Vec::new();
    if before.timing.duration != after.timing.duration {
        changes.push(format!(
            "length {} to {} frames",
            before.timing.last_frame(),
            after.timing.last_frame()
        ));
    }
    if before.timing.loops != after.timing.loops {
        changes.push("loop flag".into());
    }
    if body_targets(before) != body_targets(after) || before.rig_segments != after.rig_segments {
        changes.push("track layout".into());
    }
    let is_extra = |target: &Target| *target == Target::Extra;
    let is_motion = |target: &Target| *target != Target::Extra;
    if curves(before, is_motion) != curves(after, is_motion) {
        changes.push("motion".into());
    }
    if curves(before, is_extra) != curves(after, is_extra) || before.points != after.points {
        changes.push("motion points or shader tracks".into());
    }
    if before.events != after.events {
        changes.push("events".into());
    }
    if before.damage != after.damage {
        changes.push("damage".into());
    }
    changes
}

fn body_targets(clip: &Clip) -> Vec<&Target> {
    clip.body_tracks().map(|track| &track.target).collect()
}

/// Lists the curves of the tracks whose target `is_wanted`.
fn curves(clip: &Clip, is_wanted: impl Fn(&Target) -> bool) -> Vec<&Curve> {
    let tracks = clip.tracks.iter().filter(|track| is_wanted(&track.target));
    tracks.flat_map(|track| clip.curves_of(track)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::demo_clip;

    /// Scripts match these words in the JSON.
    #[test]
    fn a_moved_motion_point_is_reported_in_the_released_words() {
        let wave = demo_clip("demo_wave").clip.clone();
        let mut moved = Clip::clone(&wave);
        let curve = moved.tracks[moved.points[0].track].curves.start;
        moved.curves[curve].values[0].x += 0.5;
        let changes = differences(&wave, &moved);
        assert_eq!(changes, ["motion points or shader tracks"]);
    }
}
