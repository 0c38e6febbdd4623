//! Carries all that a clip holds besides its body over to a new body.

use super::curves::{self, Outcome};
use super::events;
use super::sides::Sides;
use crate::anim::Transform;
use crate::edit::change::ChangeReport;
use crate::edit::encode::SampledUnit;
use crate::edit::reshape::FrameMap;
use crate::formats::fox::clip_content::{CLIP_SPACE, ClipContent, Point};
use crate::formats::fox::streams::Tracks;
use crate::formats::text::counted;

/// Two roots are in the same place if no number of theirs differs by more, in metres or in the
/// parts of a quaternion. It is about what encoding a root again changes.
const SAME_ROOT_WITHIN: f32 = 0.001;
/// A change of travel is worth a note if it is over this share of the old travel, and this far.
const NOTABLE_TRAVEL_SHARE: f32 = 0.2;
const NOTABLE_TRAVEL: f32 = 0.05;

/// The path of the root before and after a change, on the new frames.
struct RootPaths {
    old: Vec<Transform>,
    new: Vec<Transform>,
}

/// Makes the clip that has `body` and all else of `old`, retimed to its length.
pub fn replaced(
    old: ClipContent,
    mut body: Tracks,
    report: &mut ChangeReport,
) -> Outcome<ClipContent> {
    let map = FrameMap::retiming(old.body.frames, body.frames.max(1))?;
    let roots = RootPaths {
        old: curves::root_path(&old.body, &map),
        new: curves::root_path(&body, &FrameMap::retiming(body.frames, map.new_frames())?),
    };
    report.notes.extend(kept_note(&old, &map));
    report.notes.extend(roots.travel_note());

    body.set_loops(old.body.loops());
    let mut clip = ClipContent { body, ..old };
    if !map.keeps_timing() {
        retime(&mut clip, &map, report)?;
    }
    let has_clip_space_points = clip.points.iter().any(|point| point.parent == CLIP_SPACE);
    if has_clip_space_points && roots.differ() {
        let note = "Its motion points in clip space follow the new path of the root.";
        report.notes.push(note.into());
        move_points(&mut clip, &map, |point, frame, place| {
            if point.parent == CLIP_SPACE {
                roots.new[frame] * place.relative_to(roots.old[frame])
            } else {
                place
            }
        })?;
    } else if !map.keeps_timing() {
        move_points(&mut clip, &map, |_, _, place| place)?;
    }
    Ok(clip)
}

/// Makes the clip that has `body`, which is that of `old` after `map`, and all else of `old`
/// changed in the same way.
pub fn reshaped(
    old: ClipContent,
    body: Tracks,
    map: &FrameMap,
    sides: Sides,
    report: &mut ChangeReport,
) -> Outcome<ClipContent> {
    let mut clip = ClipContent { body, ..old };
    if !map.keeps_timing() {
        retime(&mut clip, map, report)?;
    }
    if map.new_frames() != map.old_frames() {
        let note = "A clip that is paired with it, or aims by its frames, needs the same change.";
        report.notes.push(note.into());
    }
    if map.mirrors() {
        mirror(&mut clip, map, sides, report)?;
    } else {
        move_points(&mut clip, map, |_, _, place| place)?;
    }
    Ok(clip)
}

/// Takes the events and the shader tracks to the new frames.
fn retime(clip: &mut ClipContent, map: &FrameMap, report: &mut ChangeReport) -> Outcome<()> {
    if let Some(categories) = &mut clip.events {
        let removed_count = events::retime(categories, map);
        if removed_count > 0 {
            let events = counted(removed_count, "event");
            report.losses.push(format!("Trimming removed {events}."));
        }
    }
    for value in clip.shaders.iter_mut().flat_map(|each| &mut each.values) {
        value.tracks = curves::retime(&value.tracks, map)?;
    }
    Ok(())
}

fn mirror(
    clip: &mut ClipContent,
    map: &FrameMap,
    sides: Sides,
    report: &mut ChangeReport,
) -> Outcome<()> {
    if let Some(categories) = &mut clip.events {
        events::mirror(categories, sides);
        let note = "Left and right are swapped in the events whose names are known.";
        report.notes.push(note.into());
    }
    // A point keeps its bone unless its name changes, since an archive lists bones by name.
    let stays = |point: &Point| {
        sides.other_name(point.unit.name) == point.unit.name
            && sides.other_bone(point.parent) != point.parent
    };
    move_points(clip, map, |point, _, place| {
        if stays(point) {
            place
        } else {
            place.mirrored()
        }
    })?;
    for point in &mut clip.points {
        if stays(point) {
            let name = sides.names.word(point.unit.name);
            let note = format!("The motion point {name} has no known twin, and keeps its side.");
            report.notes.push(note);
        } else {
            point.unit.name = sides.other_name(point.unit.name);
            point.parent = sides.other_bone(point.parent);
        }
    }
    Ok(())
}

/// Takes the motion points to the new frames, where `place_of` is given each point, frame and
/// place, and says where the point is to be.
fn move_points(
    clip: &mut ClipContent,
    map: &FrameMap,
    place_of: impl Fn(&Point, usize, Transform) -> Transform,
) -> Outcome<()> {
    for point in &mut clip.points {
        let mut sampled = SampledUnit::of(&point.unit, clip.point_frames, map);
        let mut places = curves::places(&sampled);
        for (frame, place) in places.iter_mut().enumerate() {
            *place = place_of(point, frame, *place);
        }
        curves::set_places(&mut sampled, &places);
        point.unit = sampled.encode(clip.body.loops())?;
    }
    clip.point_frames = map.new_frames();
    Ok(())
}

/// Says what a replaced clip keeps of `old`, if that has anything to keep.
fn kept_note(old: &ClipContent, map: &FrameMap) -> Option<String> {
    let shader_count = old.shaders.iter().map(|shader| shader.values.len()).sum();
    let mut kept = Vec::new();
    for (count, what) in [
        (old.event_count(), "event"),
        (old.points.len(), "motion point"),
        (shader_count, "shader track"),
    ] {
        if count > 0 {
            kept.push(counted(count, what));
        }
    }
    let kept = match kept.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} and {last}", others.join(", ")),
    };
    if map.keeps_timing() {
        return Some(format!("It keeps its {kept}."));
    }
    Some(format!(
        "It keeps its {kept}, retimed from {} frames to {}. That is right only if the new motion \
         has the rhythm of the old.",
        map.old_frames(),
        map.new_frames()
    ))
}

impl RootPaths {
    fn differ(&self) -> bool {
        let is_same = |(old, new): (&Transform, &Transform)| {
            let turn = old.rotation.inverse() * new.rotation;
            turn.xyz().length() <= SAME_ROOT_WITHIN
                && old.translation.distance(new.translation) <= SAME_ROOT_WITHIN
        };
        !self.old.iter().zip(&self.new).all(is_same)
    }

    fn travel_note(&self) -> Option<String> {
        let old = travel(&self.old)?;
        let new = travel(&self.new)?;
        if (new - old).abs() <= NOTABLE_TRAVEL.max(NOTABLE_TRAVEL_SHARE * old) {
            return None;
        }
        Some(format!(
            "Its root now travels {new:.2} m, and did {old:.2} m. The game moves the character \
             by the root."
        ))
    }
}

/// How far the end of `path` is from its start.
fn travel(path: &[Transform]) -> Option<f32> {
    Some(path.first()?.translation.distance(path.last()?.translation))
}
