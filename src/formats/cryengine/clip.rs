//! A clip in a file of its own: a compiled `.caf`, or the `.i_caf` that an exporter writes.

use binrw::BinRead;
use glam::{Vec3, Vec4};

use super::chunk::{
    CONTROLLER, Chunk, ChunkFile, METRES_PER_CENTIMETRE, MOTION_PARAMETERS, TIMING,
};
use super::keys::{Controller, Keys, ValueKind, read_frames, require_rotation};
use crate::formats::fields::sane;
use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result, limits};

/// The engine plays every clip at this rate, whatever its file says.
pub const FRAME_RATE: f32 = 30.0;

const TICKS_PER_FRAME: f32 = 160.0;
const ADDITIVE: u32 = 1;
const ENDS_MATCH: u32 = 2;
const COMPRESSED_VERSIONS: [u32; 3] = [0x829, 0x831, 0x832];
const NO_LENGTH: &str = "it does not say how long it is: it is damaged, or is no clip";

/// Which frames of a clip are played, and how.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Header {
    pub first_frame: i32,
    /// How many steps from frame to frame it lasts. A pose has none.
    pub steps: u32,
    pub is_additive: bool,
    /// Whether its last pose is its first, so that it can be played as a cycle.
    pub ends_match: bool,
}

/// The start of the 132 bytes in which the compiler sums up a clip.
#[derive(BinRead)]
struct MotionParameters {
    flags: u32,
    #[br(pad_before = 12)]
    start: i32,
    #[br(pad_after = 108)]
    end: i32,
}

/// The header of a compressed controller. The older versions have no scale.
#[derive(BinRead)]
#[br(import(version: u32))]
struct Compressed {
    id: u32,
    #[br(pad_before = if version == 0x831 { 4 } else { 0 })]
    rotation_count: u16,
    position_count: u16,
    #[br(if(version == 0x832))]
    scale_count: u16,
    rotation_format: u8,
    rotation_time_format: u8,
    position_format: u8,
    position_time_source: u8,
    position_time_format: u8,
    #[br(if(version == 0x832))]
    scale_format: u8,
    #[br(if(version == 0x832))]
    scale_time_source: u8,
    #[br(if(version == 0x832))]
    scale_time_format: u8,
    #[br(if(version != 0x832, 1), pad_after = 2)]
    aligned: u8,
}

/// A key of version 0x833.
#[derive(BinRead)]
struct FullKey {
    #[br(try_map = sane)]
    position: [f32; 3],
    rotation: [f32; 4],
    #[br(try_map = sane)]
    scale: [f32; 3],
}

/// A key of versions 0x827 and 0x830.
#[derive(BinRead)]
struct LogarithmKey {
    tick: i32,
    #[br(try_map = sane)]
    position: [f32; 3],
    #[br(try_map = sane)]
    logarithm: [f32; 3],
}

impl Header {
    pub fn read(file: &ChunkFile) -> Result<Self> {
        if let Some(chunk) = file.first(MOTION_PARAMETERS) {
            return Self::of_motion_parameters(&mut file.body(chunk, "motion parameters")?);
        }
        let Some(chunk) = file.first(TIMING) else {
            return Err(FormatError::Unsupported(NO_LENGTH.into()));
        };
        let body = file.body(chunk, "timing")?;
        let steps = match chunk.version {
            0x918 => {
                let [first, last]: [i32; 2] = body.ahead(40, "timing").peek()?;
                steps_between(first, last)?
            }
            0x919 => steps_between(1, body.peek()?)?,
            _ => return Err(chunk.unknown_version("timing")),
        };
        Ok(Self {
            steps,
            ..Self::default()
        })
    }

    pub(super) fn of_motion_parameters(reader: &mut Reader) -> Result<Self> {
        let stored: MotionParameters = reader.read()?;
        let is_additive = stored.flags & ADDITIVE != 0;
        // The first frame of an additive clip is the pose that the others differ from.
        let first_frame = stored.start.saturating_add(is_additive.into());
        Ok(Self {
            first_frame,
            steps: steps_between(first_frame, stored.end)?,
            is_additive,
            ends_match: stored.flags & ENDS_MATCH != 0,
        })
    }

    /// Makes it last until the last of the keys. Some games' additive clips need a frame more than
    /// they declare, to end with the clips that they go with.
    pub fn extend_to_keys(&mut self, controllers: &[Controller]) -> Result<()> {
        for controller in controllers {
            for keys in [&controller.rotations, &controller.positions] {
                if let Some(&last) = keys.frames.last() {
                    let steps = steps_between(self.first_frame, last as i32)?;
                    self.steps = self.steps.max(steps);
                }
            }
        }
        Ok(())
    }
}

fn steps_between(first: i32, last: i32) -> Result<u32> {
    let steps = (i64::from(last) - i64::from(first)).max(0);
    Ok(limits::FRAMES.check(steps)? as u32)
}

/// Reads the keys of every joint. Of a file that has both forms, the compressed one is read.
pub fn read_controllers(file: &ChunkFile) -> Result<Vec<Controller>> {
    let is_compressed = |chunk: &Chunk| COMPRESSED_VERSIONS.contains(&chunk.version);
    let has_compressed = file.of_kind(CONTROLLER).any(is_compressed);
    let mut keys = limits::KEYS.budget();
    let mut controllers = Vec::new();
    for chunk in file.of_kind(CONTROLLER) {
        if has_compressed && !is_compressed(chunk) {
            continue;
        }
        let body = file.body(chunk, "controller")?;
        let controller = match chunk.version {
            0x833 => read_full_keys(body)?,
            0x827 | 0x830 => read_logarithm_keys(body, chunk.version)?,
            version if has_compressed => read_compressed(body, version)?,
            _ => return Err(chunk.unknown_version("controller")),
        };
        keys.spend(controller.key_count())?;
        controllers.push(controller);
        limits::BONES.check(controllers.len())?;
    }
    Ok(controllers)
}

/// The arrays of a compressed controller, which are read in turn.
struct Arrays<'a> {
    reader: Reader<'a>,
    body_start: usize,
    is_aligned: bool,
}

/// Where an array of values gets its times.
enum Times<'a> {
    /// They follow it, in this format.
    Own(u8),
    SharedWith(&'a Keys),
}

impl Arrays<'_> {
    fn align(&mut self) {
        if self.is_aligned {
            let distance = self.reader.offset - self.body_start;
            self.reader.offset = self.body_start + distance.next_multiple_of(4);
        }
    }

    fn keys(&mut self, kind: ValueKind, format: u8, count: u16, times: Times) -> Result<Keys> {
        if count == 0 {
            return Ok(Keys::default());
        }
        self.align();
        let start = self.reader;
        let values = kind.read(&mut self.reader, format, count.into())?;
        let frames = match times {
            Times::Own(format) => {
                self.align();
                read_frames(&mut self.reader, format, count.into())?
            }
            Times::SharedWith(other) => other.frames.clone(),
        };
        Keys::new(frames, values, &start)
    }
}

fn read_compressed(mut body: Reader, version: u32) -> Result<Controller> {
    let body_start = body.offset;
    let header: Compressed = body.read_with((version,))?;
    let mut arrays = Arrays {
        reader: body,
        body_start,
        is_aligned: header.aligned != 0,
    };
    let rotations = arrays.keys(
        ValueKind::Rotation,
        header.rotation_format,
        header.rotation_count,
        Times::Own(header.rotation_time_format),
    )?;
    let positions = arrays.keys(
        ValueKind::Vector,
        header.position_format,
        header.position_count,
        match header.position_time_source {
            0 => Times::SharedWith(&rotations),
            _ => Times::Own(header.position_time_format),
        },
    )?;
    let scales = arrays.keys(
        ValueKind::Vector,
        header.scale_format,
        header.scale_count,
        match header.scale_time_source {
            0 => Times::SharedWith(&rotations),
            1 => Times::SharedWith(&positions),
            _ => Times::Own(header.scale_time_format),
        },
    )?;
    Ok(Controller {
        id: header.id,
        rotations,
        positions,
        scales,
    })
}

fn read_full_keys(mut body: Reader) -> Result<Controller> {
    let start = body;
    let [count, id]: [u32; 2] = body.read()?;
    let keys: Vec<FullKey> = body.list(limits::KEYS.check(count)?, 40)?;
    let frames: Vec<f32> = (0..keys.len()).map(|frame| frame as f32).collect();
    let mut rotations = Vec::new();
    let mut positions = Vec::new();
    let mut scales = Vec::new();
    for key in keys {
        require_rotation(key.rotation.into(), &start)?;
        rotations.push(key.rotation.into());
        positions.push(in_metres(key.position));
        scales.push(Vec3::from(key.scale).extend(0.0));
    }
    Ok(Controller {
        id,
        rotations: Keys::new(frames.clone(), rotations, &start)?,
        positions: Keys::new(frames.clone(), positions, &start)?,
        scales: Keys::new(frames, scales, &start)?,
    })
}

fn read_logarithm_keys(mut body: Reader, version: u32) -> Result<Controller> {
    let start = body;
    let [count, id]: [u32; 2] = body.read()?;
    if version == 0x830 {
        let _flags: u32 = body.read()?;
    }
    let keys: Vec<LogarithmKey> = body.list(limits::KEYS.check(count)?, 28)?;
    let mut first_tick = None;
    let mut frames = Vec::new();
    let mut rotations = Vec::new();
    let mut positions = Vec::new();
    for key in keys {
        let ticks = i64::from(key.tick) - i64::from(*first_tick.get_or_insert(key.tick));
        frames.push(ticks as f32 / TICKS_PER_FRAME);
        rotations.push(rotation_of_logarithm(key.logarithm.into()));
        positions.push(in_metres(key.position));
    }
    Ok(Controller {
        id,
        rotations: Keys::new(frames.clone(), rotations, &start)?,
        positions: Keys::new(frames, positions, &start)?,
        scales: Keys::default(),
    })
}

/// The logarithm's length is half of the angle, and it points against the axis.
fn rotation_of_logarithm(logarithm: Vec3) -> Vec4 {
    let (sine, cosine) = logarithm.length().sin_cos();
    (-logarithm.normalize_or_zero() * sine).extend(cosine)
}

fn in_metres(position: [f32; 3]) -> Vec4 {
    (Vec3::from(position) * METRES_PER_CENTIMETRE).extend(0.0)
}
