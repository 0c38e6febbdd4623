//! What a changed archive can get wrong that the game will not forgive.

use std::sync::Arc;

use super::binding::shape_of;
use super::stored_clip::{StoredClip, read_table};
use super::{tags, unpacked};
use crate::anim::Clip;
use crate::catalog::{Archive, ClipEntry};
use crate::families::context::Context;
use crate::families::family::{ClipVersion, Hazard};
use crate::formats::fox::hash::str_code32;
use crate::formats::fox::layout::Layout;
use crate::formats::fox::mtar::Mtar;

/// The motion graph waits for these before it lets the player move on.
const SYNC_EVENTS: [&str; 2] = ["MTEV_AG_SYNC_L", "MTEV_AG_SYNC_R"];

pub fn of_archive(context: &Context, old: Option<&Archive>, new: &Archive) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    if table_of(new).is_some_and(|table| !table.is_sorted()) {
        let message = "its clip table is unsorted, so the game will not find every clip";
        hazards.push(Hazard::new("unsorted", message));
    }
    if let Some(old) = old
        && let Some(before) = shared_layout(context, old)
        && let Some(after) = shared_layout(context, new)
        && !before.table.same_shape(&after.table)
    {
        let message = "its track layout changed, so its clips no longer suit the same rig";
        hazards.push(Hazard::new("layout", message));
    }
    hazards
}

fn table_of(archive: &Archive) -> Option<Mtar> {
    let first = archive.clips.first()?;
    if first.format != tags::MTAR {
        return None;
    }
    read_table(&first.source.open().ok()?).ok()
}

/// Returns the track layout that all the clips of a type 2 archive have.
fn shared_layout(context: &Context, archive: &Archive) -> Option<Arc<Layout>> {
    match table_of(archive) {
        Some(table) => table.layout.map(Arc::new),
        None => unpacked::layout_of(context.parsed, archive.clips.first()?).ok(),
    }
}

pub fn of_clip(context: &Context, old: ClipVersion, new: ClipVersion) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    for event in SYNC_EVENTS {
        if has_event(old.clip, event) && !has_event(new.clip, event) {
            let message = format!("it lost the event {event}: movement will lock");
            hazards.push(Hazard::new("sync-event", message));
        }
    }
    for point in &old.clip.points {
        if new.clip.points.iter().all(|kept| kept.hash != point.hash) {
            let name = context.names().word(point.hash);
            let message = format!("it lost the motion point {name}: the player will slide");
            hazards.push(Hazard::new("motion-point", message));
        }
    }
    // A layout that a whole archive shares is reported once, for the archive.
    if shape_of(old.clip) != shape_of(new.clip)
        && !(shares_layout(context, old.entry) && shares_layout(context, new.entry))
    {
        let message = format!(
            "its track layout changed, from {} units to {}",
            old.clip.body_tracks().count(),
            new.clip.body_tracks().count()
        );
        hazards.push(Hazard::new("layout", message));
    }
    hazards
}

fn has_event(clip: &Clip, name: &str) -> bool {
    let hash = str_code32(name);
    clip.events
        .iter()
        .any(|event| event.hash == hash && !event.spans.is_empty())
}

fn shares_layout(context: &Context, entry: &ClipEntry) -> bool {
    StoredClip::read(context, entry).is_ok_and(|stored| stored.layout().is_some())
}
