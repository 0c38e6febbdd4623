//! Fox clips, self-contained or headerless.

use std::collections::HashMap;

use crate::anim::{
    Clip, Curve, CurveKind, Event, Interpolation, MotionPoint, Span, Target, Timing,
};
use crate::families::Names;
use crate::formats::Result;
use crate::formats::fox::events::{self, StoredEvent};
use crate::formats::fox::gani::Gani;
use crate::formats::fox::keys::{Flaw, MGSV_BIAS, PES_BIAS};
use crate::formats::fox::layout::Layout;
use crate::formats::fox::tracks::{SegmentKind, TrackTable, Unit};
use crate::formats::limits::{self, Budget};

const RIG_ROOT: u32 = 0xD3C3_FF90;

/// How to read 16-bit positions. Sources disagree about PES, so the user can choose.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum PositionScale {
    /// Go by the clip's own header
    #[default]
    Auto,
    /// A half float times 128
    Mgsv,
    /// A half float divided by 128
    Pes,
    /// A half float in centimetres, as some PES tools have it
    Centimetres,
}

/// The stored bytes of a headerless clip. Parts that it lacks are empty.
#[derive(Debug, Clone, Copy)]
pub struct Parts<'a> {
    pub body: &'a [u8],
    pub points: &'a [u8],
    pub events: &'a [u8],
}

fn timing(frames: u32, ticks_per_frame: i8, is_pes: bool, loops: bool) -> Result<Timing> {
    limits::FRAMES.check(frames)?;
    // One exporter writes the frame rate where the ticks belong.
    let ticks = if (1..=30).contains(&ticks_per_frame) {
        f32::from(ticks_per_frame)
    } else {
        5.0
    };
    Ok(Timing::of_frames(
        frames,
        if is_pes { 300.0 } else { 300_000.0 / 1001.0 } / ticks,
        loops,
    ))
}

pub fn peek_gani(data: &[u8]) -> Result<Timing> {
    let gani = Gani::read(data)?;
    let table = gani.body()?;
    timing(
        table.frames,
        table.ticks_per_frame,
        gani.is_pes(),
        table.loops(),
    )
}

pub fn peek_headerless(layout: &Layout, body: &[u8]) -> Result<Timing> {
    let (frames, loops) = layout.peek(body)?;
    timing(frames, layout.table.ticks_per_frame, false, loops)
}

pub fn from_gani(data: &[u8], names: &Names, scale: PositionScale) -> Result<Clip> {
    let gani = Gani::read(data)?;
    let mut decoder = Decoder::new(
        &gani.body()?,
        data,
        gani.is_pes(),
        names,
        scale,
        gani.spelled_names(),
        0,
    )?;
    decoder.extra("motion points", |decoder| {
        let parents = gani.point_parents()?;
        gani.points()?.map_or(Ok(()), |table| {
            decoder.add_points(&table, data, |index, _| parents.get(index).copied())
        })
    });
    decoder.extra("shader tracks", |decoder| {
        gani.shader_tracks().try_for_each(|track| {
            let (name, table) = track?;
            // A table without units would otherwise cost nothing, however often it is repeated.
            decoder.curves.spend(table.units.len())?;
            table
                .units
                .iter()
                .try_for_each(|unit| decoder.add_unit(unit, name, Target::Extra, &table, data))
        })
    });
    decoder.extra("events", |decoder| {
        gani.events().map_or(Ok(()), |set| decoder.add_events(set))
    });
    Ok(decoder.clip)
}

pub fn from_headerless(
    layout: &Layout,
    parts: Parts,
    names: &Names,
    scale: PositionScale,
) -> Result<Clip> {
    let mut decoder = Decoder::new(
        &layout.table_of(parts.body)?,
        parts.body,
        false,
        names,
        scale,
        Vec::new(),
        parts.points.len(),
    )?;
    if !parts.points.is_empty() {
        let parent = |_: usize, point: u32| {
            layout
                .point_parents
                .iter()
                .find(|pair| pair[0] == point)
                .map(|pair| pair[1])
        };
        decoder.extra("motion points", |decoder| {
            decoder.add_points(&TrackTable::read(parts.points, 0)?, parts.points, parent)
        });
    }
    if !parts.events.is_empty() {
        decoder.extra("events", |decoder| decoder.add_events(parts.events));
    }
    Ok(decoder.clip)
}

struct Decoder<'a> {
    clip: Clip,
    names: &'a Names,
    spelled: HashMap<u32, String>,
    bias: u32,
    /// Applied to 16-bit positions after the bias.
    factor: f32,
    keys: Budget,
    curves: Budget,
}

impl<'a> Decoder<'a> {
    /// Decodes the body. `other_bytes` is the size of any further data that holds keys.
    fn new(
        table: &TrackTable,
        data: &[u8],
        is_pes: bool,
        names: &'a Names,
        scale: PositionScale,
        spelled: Vec<(u32, String)>,
        other_bytes: usize,
    ) -> Result<Self> {
        let (bias, factor) = match scale {
            PositionScale::Centimetres => (PES_BIAS, 1.28),
            PositionScale::Pes => (PES_BIAS, 1.0),
            PositionScale::Auto if is_pes => (PES_BIAS, 1.0),
            PositionScale::Auto | PositionScale::Mgsv => (MGSV_BIAS, 1.0),
        };
        let rig_driven = table.rig_driven
            || (is_pes
                && table
                    .units
                    .first()
                    .is_some_and(|unit| unit.name == RIG_ROOT));
        let clip = Clip {
            timing: timing(table.frames, table.ticks_per_frame, is_pes, table.loops())?,
            rig_segments: rig_driven.then(|| {
                table
                    .segments()
                    .map(|segment| curve_kind(segment.kind))
                    .collect()
            }),
            ..Clip::default()
        };
        let keys = limits::KEYS
            .at_most(4 * (data.len() + other_bytes))
            .budget();
        let mut decoder = Self {
            clip,
            names,
            spelled: spelled.into_iter().collect(),
            bias,
            factor,
            keys,
            curves: limits::CURVES.budget(),
        };
        for (index, unit) in table.units.iter().enumerate() {
            let target = match rig_driven {
                _ if index == 0 && unit.is_root() => Target::Root,
                true => Target::RigUnit(unit.name),
                false => Target::Bone(unit.name),
            };
            decoder.add_unit(unit, unit.name, target, table, data)?;
        }
        Ok(decoder)
    }

    /// Damage to an extra leaves the pose whole, so it is noted and the clip still plays.
    fn extra(&mut self, what: &str, read: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = read(self) {
            self.clip
                .damage
                .push(format!("its {what} cannot be read: {error}"));
        }
    }

    fn add_unit(
        &mut self,
        unit: &Unit,
        name: u32,
        target: Target,
        table: &TrackTable,
        data: &[u8],
    ) -> Result<()> {
        let name = match self.spelled.get(&name) {
            Some(text) => text.clone(),
            None if target == Target::Root => self.names.known(name).unwrap_or("root").into(),
            None => self.names.word(name),
        };
        let frames = limits::FRAMES.check(table.frames)? as u32;
        let rate = self.clip.timing.rate();
        let mut curves = Vec::with_capacity(unit.segments.len());
        for segment in &unit.segments {
            let mut keys = segment.keys(data, segment.encoding(unit.flags, frames, self.bias));
            self.keys.spend(keys.frames.len())?;
            if let Some(flaw) = keys.flaw {
                let list = if flaw == Flaw::Overshoots {
                    &mut self.clip.notes
                } else {
                    &mut self.clip.damage
                };
                list.push(format!("curve {} ({name}): {flaw}", segment.index));
            }
            let kind = curve_kind(segment.kind);
            if self.factor != 1.0 && kind == CurveKind::Position && segment.bits == 16 {
                keys.values
                    .iter_mut()
                    .chain(&mut keys.tangents)
                    .for_each(|value| *value *= self.factor);
            }
            if !keys.frames.is_empty() {
                let mut curve = Curve::new(
                    kind,
                    keys.frames
                        .into_iter()
                        .map(|frame| frame as i32 as f32 / rate)
                        .collect(),
                    keys.values,
                );
                curve.segment = (target != Target::Extra).then_some(segment.index.into());
                if !keys.tangents.is_empty() {
                    curve.interpolation = Interpolation::Hermite(keys.tangents);
                }
                curves.push(curve);
            }
        }
        self.curves.spend(curves.len())?;
        self.clip.add_track(name, target, curves);
        Ok(())
    }

    /// `parent` is given a point's position in the table and its name.
    fn add_points(
        &mut self,
        table: &TrackTable,
        data: &[u8],
        parent: impl Fn(usize, u32) -> Option<u32>,
    ) -> Result<()> {
        limits::BONES.check(table.units.len())?;
        for (index, unit) in table
            .units
            .iter()
            .enumerate()
            .filter(|(_, unit)| !unit.segments.is_empty())
        {
            self.add_unit(unit, unit.name, Target::Extra, table, data)?;
            self.clip.points.push(MotionPoint {
                hash: unit.name,
                track: self.clip.tracks.len() - 1,
                parent: parent(index, unit.name),
            });
        }
        Ok(())
    }

    fn add_events(&mut self, data: &[u8]) -> Result<()> {
        self.clip.events = events::read(data)?
            .into_iter()
            .map(|event| self.event(event))
            .collect();
        Ok(())
    }

    fn event(&self, stored: StoredEvent) -> Event {
        let timing = self.clip.timing;
        let time = |frame: i32| timing.time_of(frame as f32).clamp(0.0, timing.duration);
        let spans = stored.sections.iter().flat_map(|&[start, end]| match end {
            -1 => [Some(Span::Instant(time(start))), None],
            _ if end < start => [
                Some(Span::Range(time(start), timing.duration)),
                Some(Span::Range(0.0, time(end))),
            ],
            _ => [Some(Span::Range(time(start), time(end))), None],
        });
        let text = |hash: &u64| {
            self.names
                .known(*hash as u32)
                .map_or_else(|| format!("{hash:012x}"), String::from)
        };
        Event {
            name: self.names.word(stored.name),
            hash: stored.name,
            category: self.names.word(stored.category),
            spans: spans.flatten().collect(),
            strings: stored.strings.iter().map(text).collect(),
            integers: stored.integers,
            floats: stored.floats,
        }
    }
}

fn curve_kind(kind: SegmentKind) -> CurveKind {
    match kind {
        SegmentKind::Rotation | SegmentKind::RootRotation => CurveKind::Rotation,
        SegmentKind::Position | SegmentKind::RootPosition => CurveKind::Position,
        SegmentKind::Scalar => CurveKind::Scalar,
        SegmentKind::Vector2 => CurveKind::Vector2,
        SegmentKind::Vector4 => CurveKind::Vector4,
    }
}
