//! Builds a clip from Fox track tables, within the limits on its size.

use std::collections::HashMap;

use super::events::event;
use super::units::{Game, position_bias, position_factor, timing};
use crate::anim::{Blend, Clip, Curve, CurveKind, Interpolation, MotionPoint, Target};
use crate::catalog::Names;
use crate::families::context::PositionScale;
use crate::formats::Result;
use crate::formats::fox::events;
use crate::formats::fox::keys::{Flaw, Keys};
use crate::formats::fox::tracks::{Segment, SegmentKind, TrackTable, Unit};
use crate::formats::limits::{self, Budget};

/// The hash of `RIG_ROOT`.
const RIG_ROOT: u32 = 0xD3C3_FF90;
/// Curves can share their bytes, but no real clip has more keys than this for each byte.
const MOST_KEYS_PER_BYTE: usize = 4;
const HALF_FLOAT_BITS: u8 = 16;

/// What a decoder needs to know besides the tables.
pub struct Settings<'a> {
    pub game: Game,
    pub scale: PositionScale,
    pub names: &'a Names,
    /// The names that the clip itself spells out, by hash.
    pub spelled_names: HashMap<u32, String>,
    /// The size of all the data that holds the clip's keys.
    pub byte_count: usize,
}

/// A clip whose body has been decoded, and that extras can be added to.
pub struct Decoder<'a> {
    clip: Clip,
    settings: Settings<'a>,
    key_budget: Budget,
    curve_budget: Budget,
}

impl<'a> Decoder<'a> {
    /// Decodes the body, whose `table` was read from `data`.
    pub fn new(table: &TrackTable, data: &[u8], settings: Settings<'a>) -> Result<Self> {
        let is_rig_driven = is_rig_driven(table, settings.game);
        let mut clip = Clip {
            timing: timing(
                table.frames,
                table.ticks_per_frame,
                settings.game,
                table.loops(),
            )?,
            ..Clip::default()
        };
        if is_rig_driven {
            let kinds = table.segments().map(|segment| curve_kind(segment.kind));
            clip.rig_segments = Some(kinds.collect());
        }
        let most_keys = MOST_KEYS_PER_BYTE * settings.byte_count;
        let mut decoder = Self {
            clip,
            settings,
            key_budget: limits::KEYS.at_most(most_keys).budget(),
            curve_budget: limits::CURVES.budget(),
        };
        for (position, unit) in table.units.iter().enumerate() {
            let target = if position == 0 && unit.is_root() {
                Target::Root
            } else if is_rig_driven {
                Target::RigUnit(unit.name)
            } else {
                Target::Bone(unit.name)
            };
            decoder.add_track(unit.name, target, unit, table, data)?;
        }
        Ok(decoder)
    }

    pub fn finish(self) -> Clip {
        self.clip
    }

    /// Runs `read`. Damage to an extra leaves the pose whole, so it is noted and the clip still
    /// plays.
    pub fn read_extra(&mut self, what: &str, read: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = read(self) {
            let damage = format!("its {what} cannot be read: {error}");
            self.clip.damage.push(damage);
        }
    }

    /// Adds the motion points of `table`. `parent_of` is given a point's position and its name.
    pub fn add_points(
        &mut self,
        table: &TrackTable,
        data: &[u8],
        parent_of: impl Fn(usize, u32) -> Option<u32>,
    ) -> Result<()> {
        limits::BONES.check(table.units.len())?;
        for (position, unit) in table.units.iter().enumerate() {
            if unit.segments.is_empty() {
                continue;
            }
            self.add_track(unit.name, Target::Extra, unit, table, data)?;
            self.clip.points.push(MotionPoint {
                hash: unit.name,
                track: self.clip.tracks.len() - 1,
                parent: parent_of(position, unit.name),
            });
        }
        Ok(())
    }

    pub fn add_shader_track(&mut self, name: u32, table: &TrackTable, data: &[u8]) -> Result<()> {
        // Units without curves would otherwise cost nothing, however often they are repeated.
        self.curve_budget.spend(table.units.len())?;
        for unit in &table.units {
            self.add_track(name, Target::Extra, unit, table, data)?;
        }
        Ok(())
    }

    pub fn add_events(&mut self, data: &[u8]) -> Result<()> {
        for stored in events::read(data)? {
            let event = event(stored, self.clip.timing, self.settings.names);
            self.clip.events.push(event);
        }
        Ok(())
    }

    /// Adds `unit` of `table` as a track, named after the hash `name`.
    fn add_track(
        &mut self,
        name: u32,
        target: Target,
        unit: &Unit,
        table: &TrackTable,
        data: &[u8],
    ) -> Result<()> {
        let name = self.track_name(name, &target);
        let frames = limits::FRAMES.check(table.frames)? as u32;
        let bias = position_bias(self.settings.scale, self.settings.game);
        let mut curves = Vec::with_capacity(unit.segments.len());
        for segment in &unit.segments {
            let keys = segment.keys(data, segment.encoding(unit.flags, frames, bias));
            self.key_budget.spend(keys.frames.len())?;
            if let Some(flaw) = keys.flaw {
                self.note_flaw(flaw, segment, &name);
            }
            if keys.frames.is_empty() {
                continue;
            }
            let mut curve = self.curve(segment, keys);
            if target != Target::Extra {
                curve.segment = Some(segment.index.into());
            }
            curves.push(curve);
        }
        self.curve_budget.spend(curves.len())?;
        self.clip.add_track(name, target, Blend::AddToRest, curves);
        Ok(())
    }

    fn track_name(&self, hash: u32, target: &Target) -> String {
        let names = self.settings.names;
        match self.settings.spelled_names.get(&hash) {
            Some(name) => name.clone(),
            None if *target == Target::Root => names.known(hash).unwrap_or("root").into(),
            None => names.word(hash),
        }
    }

    fn note_flaw(&mut self, flaw: Flaw, segment: &Segment, track_name: &str) {
        let message = format!("curve {} ({track_name}): {flaw}", segment.index);
        if flaw == Flaw::Overshoots {
            self.clip.notes.push(message);
        } else {
            self.clip.damage.push(message);
        }
    }

    fn curve(&self, segment: &Segment, mut keys: Keys) -> Curve {
        let kind = curve_kind(segment.kind);
        if kind == CurveKind::Position
            && segment.bits == HALF_FLOAT_BITS
            && let Some(factor) = position_factor(self.settings.scale)
        {
            for value in keys.values.iter_mut().chain(&mut keys.tangents) {
                *value *= factor;
            }
        }
        let rate = self.clip.timing.rate();
        // The conversion is quicker from a signed number, and the buffer is reused in place.
        let time_of = |frame: u32| frame as i32 as f32 / rate;
        let times = keys.frames.into_iter().map(time_of).collect();
        let mut curve = Curve::new(kind, times, keys.values);
        if !keys.tangents.is_empty() {
            curve.interpolation = Interpolation::Hermite(keys.tangents);
        }
        curve
    }
}

/// Whether the clip needs a rig. PES leaves the flag unset, so the name of the root has to tell.
fn is_rig_driven(table: &TrackTable, game: Game) -> bool {
    let first_name = table.units.first().map(|unit| unit.name);
    table.rig_driven || (game == Game::Pes && first_name == Some(RIG_ROOT))
}

pub fn curve_kind(kind: SegmentKind) -> CurveKind {
    match kind {
        SegmentKind::Rotation | SegmentKind::RootRotation => CurveKind::Rotation,
        SegmentKind::Position | SegmentKind::RootPosition => CurveKind::Position,
        SegmentKind::Scalar => CurveKind::Scalar,
        SegmentKind::Vector2 => CurveKind::Vector2,
        SegmentKind::Vector4 => CurveKind::Vector4,
    }
}
