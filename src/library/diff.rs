//! Compares two versions of an archive, and flags what would break a mod in the game.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use serde::Serialize;

use super::{Archive, ClipEntry, ClipId, Library, Progress, map_clips};
use crate::anim::{Clip, Curve, Target};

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
        self.clip.iter().try_for_each(|clip| write!(formatter, "{clip}: "))?;
        formatter.write_str(&self.message)
    }
}

impl Library {
    /// Clips pair up by key, or by name if they have none. Their content is compared, not their bytes.
    pub fn diff(&self, old: &[Arc<Archive>], new: &[Arc<Archive>], progress: &Progress) -> Diff {
        let [old_clips, new_clips] =
            [old, new].map(|side| side.iter().flat_map(|archive| archive.clips.iter().cloned()).collect::<Vec<_>>());
        let is_lone_pair = old_clips.len() == 1
            && new_clips.len() == 1
            && old_clips.iter().chain(&new_clips).any(|entry| entry.key.is_none());
        let identity = |entry: &ClipEntry| {
            if is_lone_pair { String::new() } else { entry.key_text().unwrap_or_else(|| self.name(entry).into()) }
        };
        let mut unpaired: HashMap<String, VecDeque<&Arc<ClipEntry>>> = HashMap::new();
        old_clips.iter().for_each(|entry| unpaired.entry(identity(entry)).or_default().push_back(entry));
        let partners: HashMap<ClipId, _> = new_clips
            .iter()
            .filter_map(|entry| Some((entry.id, unpaired.get_mut(&identity(entry))?.pop_front()?)))
            .collect();

        let change = |entry: &ClipEntry, old: Option<ClipId>, new: Option<ClipId>| ClipChange {
            name: self.name(entry).into(),
            key: entry.key_text(),
            changes: Vec::new(),
            old,
            new,
        };
        let mut diff = Diff::default();
        let comparisons = map_clips(&new_clips, progress, |entry| {
            (entry.clone(), partners.get(&entry.id).map(|old| (old.id, self.compare(old, entry))))
        });
        for (ref entry, comparison) in comparisons {
            match comparison {
                None => diff.added.push(change(entry, None, Some(entry.id))),
                Some((_, (changes, _))) if changes.is_empty() => diff.unchanged += 1,
                Some((old, (changes, hazards))) => {
                    diff.changed.push(ClipChange { changes, ..change(entry, Some(old), Some(entry.id)) });
                    diff.hazards.extend(hazards);
                }
            }
        }
        let is_removed = |entry: &&Arc<ClipEntry>| {
            unpaired.get(&identity(entry)).is_some_and(|left| left.iter().any(|other| other.id == entry.id))
        };
        diff.removed = old_clips.iter().filter(is_removed).map(|entry| change(entry, Some(entry.id), None)).collect();
        diff.hazards.splice(0..0, table_hazards(old, new));
        diff
    }

    fn compare(&self, old: &ClipEntry, new: &ClipEntry) -> (Vec<String>, Vec<Hazard>) {
        let hazard = |kind: &'static str, message: String| Hazard { kind, clip: Some(self.name(new).into()), message };
        let (before, after) = match (self.decode(old), self.decode(new)) {
            (_, Err(problem)) => return (vec!["cannot be read".into()], vec![hazard("damaged", problem.message)]),
            (Err(_), _) => return (vec!["could not be read before".into()], Vec::new()),
            (Ok(before), Ok(after)) => (before, after),
        };
        let mut hazards: Vec<Hazard> =
            after.damage.iter().take(1).map(|damage| hazard("damaged", damage.clone())).collect();
        let has_event =
            |clip: &Clip, hash: u32| clip.events.iter().any(|event| event.hash == hash && !event.spans.is_empty());
        for hash in SYNC_EVENTS.into_iter().filter(|hash| has_event(&before, *hash) && !has_event(&after, *hash)) {
            hazards
                .push(hazard("sync-event", format!("it lost the event {}: movement will lock", self.names.word(hash))));
        }
        for lost in before.points.iter().filter(|point| after.points.iter().all(|kept| kept.hash != point.hash)) {
            hazards.push(hazard(
                "motion-point",
                format!("it lost the motion point {}: the player will slide", self.names.word(lost.hash)),
            ));
        }
        let layout =
            |clip: &Clip| (clip.body_tracks().map(|track| track.target).collect::<Vec<_>>(), clip.rig_segments.clone());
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
        let length = format!("length {} to {} frames", before.timing.last_frame(), after.timing.last_frame());
        let changes = [
            (before.timing.duration != after.timing.duration, length.as_str()),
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
        (changes.into_iter().filter(|(differs, _)| *differs).map(|(_, what)| what.into()).collect(), hazards)
    }
}

fn curves(clip: &Clip, extras: bool) -> impl Iterator<Item = &Curve> {
    clip.tracks
        .iter()
        .filter(move |track| (track.target == Target::Extra) == extras)
        .flat_map(|track| clip.curves_of(track))
}

fn table_hazards(old: &[Arc<Archive>], new: &[Arc<Archive>]) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    for archive in new {
        let mut flag = |kind: &'static str, message: &str| {
            hazards.push(Hazard { kind, clip: None, message: format!("{}: {message}", archive.name) })
        };
        if archive.table().is_some_and(|table| !table.is_sorted()) {
            flag("unsorted", "its clip table is unsorted, so the game will not find every clip");
        }
        let partner = old.iter().find(|other| old.len() == 1 || other.name == archive.name);
        let [before, after] = [partner, Some(archive)].map(|archive| archive?.clips.first()?.layout());
        if before.zip(after).is_some_and(|(before, after)| !before.table.same_shape(&after.table)) {
            flag("layout", "its track layout changed, so its clips no longer suit the same rig");
        }
    }
    hazards
}
