//! Arranges the curves of one clip as another archive needs them, or says why it cannot be done.

use std::collections::HashSet;

use crate::catalog::Names;
use crate::families::fox::clip::mgsv_frame_rate;
use crate::formats::fox::streams::{Stream, Tracks, UnitStreams};
use crate::formats::fox::tracks::{STATIC, TrackTable, Unit};
use crate::formats::text::counted;

/// Why a clip cannot go into an archive. Each reads on from "it cannot suit the archive:".
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Misfit {
    #[error("it is made for a rig, and the archive's clips move their bones without one")]
    NeedsRig,
    #[error("it moves its bones without a rig, and the archive's clips are made for one")]
    LacksRig,
    #[error(
        "it is made for another kind of body, whose rig has {} where the archive's has {wanted}",
        counted(*found, "part")
    )]
    UnitCount { found: usize, wanted: usize },
    #[error("it is made for another rig, which differs in the unit {0}")]
    OtherUnit(String),
    #[error("it moves {0} in a way that the archive's track layout has no place for")]
    NoPlace(String),
    #[error("it is made for another skeleton than the archive's clips")]
    OtherSkeleton,
    #[error("it has another frame rate than the archive's clips")]
    OtherRate,
}

/// Gives `source` exactly the units and segments of `layout`, which a type 2 archive shares.
pub fn to_layout(source: &Tracks, layout: &TrackTable, names: &Names) -> Result<Tracks, Misfit> {
    if source.rig_driven || layout.rig_driven {
        return to_rig(source, layout, names);
    }
    require_same_rate(source, layout)?;
    require_same_skeleton(source, std::slice::from_ref(layout))?;
    let mut unplaced = source.units.clone();
    let mut units = Vec::with_capacity(layout.units.len());
    for wanted in &layout.units {
        let found = unplaced.iter_mut().find(|unit| is_same_unit(unit, wanted));
        units.push(take_streams(found, wanted));
    }
    if let Some(unit) = unplaced.iter().find(|unit| unit.has_keys()) {
        return Err(Misfit::NoPlace(names.word(unit.name)));
    }
    let mut tracks = with_units(source, layout, units);
    tracks.set_loops(source.loops());
    Ok(tracks)
}

/// Suits `source` to a type 1 archive, where it must be like one of the clips that have `tables`.
pub fn to_any_of(source: &Tracks, tables: &[TrackTable], names: &Names) -> Result<Tracks, Misfit> {
    if !source.rig_driven
        && let Some(rigless) = tables.iter().find(|table| !table.rig_driven)
    {
        require_same_rate(source, rigless)?;
        require_same_skeleton(source, tables)?;
        return Ok(without_empty_segments(source));
    }
    let mut first_misfit = None;
    for table in tables {
        match to_rig(source, table, names) {
            Ok(tracks) => return Ok(tracks),
            Err(misfit) => first_misfit.get_or_insert(misfit),
        };
    }
    Err(first_misfit.unwrap_or(Misfit::OtherSkeleton))
}

/// A rig refers to segments by number, so only the order of the units may differ.
fn to_rig(source: &Tracks, table: &TrackTable, names: &Names) -> Result<Tracks, Misfit> {
    if !table.rig_driven {
        return Err(Misfit::NeedsRig);
    }
    if !source.rig_driven {
        return Err(Misfit::LacksRig);
    }
    require_same_rate(source, table)?;
    if source.units.len() != table.units.len() {
        return Err(Misfit::UnitCount {
            found: source.units.len(),
            wanted: table.units.len(),
        });
    }
    let mut unplaced: Vec<&UnitStreams> = source.units.iter().collect();
    let mut units = Vec::with_capacity(table.units.len());
    for wanted in &table.units {
        let fits = |unit: &&UnitStreams| is_same_unit(unit, wanted) && has_kinds_of(unit, wanted);
        let Some(position) = unplaced.iter().position(fits) else {
            return Err(Misfit::OtherUnit(names.word(wanted.name)));
        };
        units.push(UnitStreams {
            name: wanted.name,
            ..unplaced.remove(position).clone()
        });
    }
    Ok(with_units(source, table, units))
}

/// The root goes by many names, and is known by its segments.
fn is_same_unit(unit: &UnitStreams, wanted: &Unit) -> bool {
    if wanted.is_root() {
        unit.is_root()
    } else {
        unit.name == wanted.name
    }
}

fn has_kinds_of(unit: &UnitStreams, wanted: &Unit) -> bool {
    let kinds = unit.streams.iter().map(|stream| stream.kind);
    kinds.eq(wanted.segments.iter().map(|segment| segment.kind))
}

/// Makes the unit `wanted` of the streams that it has a place for, which are taken out of `found`.
fn take_streams(found: Option<&mut UnitStreams>, wanted: &Unit) -> UnitStreams {
    let mut flags = STATIC;
    let mut unplaced = &mut Vec::new();
    if let Some(found) = found {
        flags = found.flags;
        unplaced = &mut found.streams;
    }
    let mut streams = Vec::with_capacity(wanted.segments.len());
    for segment in &wanted.segments {
        match unplaced.iter().position(|each| each.kind == segment.kind) {
            Some(position) => streams.push(unplaced.remove(position)),
            None => streams.push(Stream::empty(segment.kind)),
        }
    }
    UnitStreams {
        name: wanted.name,
        flags,
        streams,
    }
}

fn with_units(source: &Tracks, table: &TrackTable, units: Vec<UnitStreams>) -> Tracks {
    Tracks {
        rig_driven: table.rig_driven,
        frames: source.frames,
        ticks_per_frame: table.ticks_per_frame,
        units,
    }
}

/// A self-contained clip without a rig lists only the curves that it has, and its root.
pub fn without_empty_segments(source: &Tracks) -> Tracks {
    let mut tracks = source.clone();
    tracks
        .units
        .retain(|unit| unit.is_root() || unit.has_keys());
    for unit in &mut tracks.units {
        if !unit.is_root() {
            unit.streams.retain(Stream::has_keys);
        }
    }
    tracks
}

fn require_same_rate(source: &Tracks, table: &TrackTable) -> Result<(), Misfit> {
    if mgsv_frame_rate(source.ticks_per_frame) == mgsv_frame_rate(table.ticks_per_frame) {
        Ok(())
    } else {
        Err(Misfit::OtherRate)
    }
}

/// Requires more than half of the bones that `source` moves to be among those of `tables`. A clip
/// that moves only its root suits only others that do.
fn require_same_skeleton(source: &Tracks, tables: &[TrackTable]) -> Result<(), Misfit> {
    let units = tables.iter().flat_map(|table| &table.units);
    let bones = units.filter(|unit| !unit.is_root());
    let known: HashSet<u32> = bones.map(|unit| unit.name).collect();
    let mut moved_count = 0;
    let mut known_count = 0;
    for unit in &source.units {
        if !unit.is_root() && unit.has_keys() {
            moved_count += 1;
            known_count += usize::from(known.contains(&unit.name));
        }
    }
    if 2 * known_count > moved_count || (moved_count == 0 && known.is_empty()) {
        Ok(())
    } else {
        Err(Misfit::OtherSkeleton)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;
    use crate::fixtures::fox::{ClipKind, UnitSpec, track_table, tracks};
    use crate::formats::fox::tracks::SegmentKind::{self, Position, Rotation};

    fn unit(name: &str, kinds: &[SegmentKind]) -> UnitSpec {
        let ramps = Vec::from_iter(kinds.iter().map(|kind| (*kind, Vec4::W, Vec4::X)));
        UnitSpec::ramp(name, 9, &ramps)
    }

    fn suited(units: &[UnitSpec]) -> Result<Tracks, Misfit> {
        let shared = [
            unit("box", &[Rotation]),
            unit("lid", &[Rotation, Position]),
            unit("latch", &[Rotation]),
        ];
        let layout = TrackTable::read(&track_table(&shared, 1, ClipKind::MgsvBones), 0).unwrap();
        let source = tracks(units, 9, ClipKind::MgsvBones);
        to_layout(&source, &layout, &Names::default())
    }

    #[test]
    fn bones_are_matched_by_name_and_segments_by_kind() {
        let body = suited(&[unit("latch", &[Rotation]), unit("lid", &[Position])]).unwrap();
        let filled = Vec::from_iter(body.streams().map(Stream::has_keys));
        assert_eq!(filled, [false, false, true, true]);
        assert_eq!(without_empty_segments(&body).streams().count(), 2);
    }

    #[test]
    fn a_curve_that_the_layout_lacks_is_refused() {
        let refusal = suited(&[unit("box", &[Rotation, Position])]);
        assert!(matches!(refusal, Err(Misfit::NoPlace(_))));
    }
}
