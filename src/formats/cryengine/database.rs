//! The clip database (`.dba`), whose clips share their tracks.

use std::collections::HashMap;
use std::ops::Range;

use binrw::BinRead;

use super::chunk::{CONTROLLER, Chunk, ChunkFile};
use super::clip::Header;
use super::keys::{Controller, Keys, ValueKind, read_frames, time_size};
use super::path;
use crate::formats::fields::{optional_index, terminated_text};
use crate::formats::limits::{self, Limit};
use crate::formats::reader::Reader;
use crate::formats::{Damage, FormatError, Result};

const VERSION: u32 = 0x905;
const TIME_FORMATS: usize = 7;
const VALUE_FORMATS: usize = 9;
const CONTROLLER_SIZE: usize = 20;

/// The tables of a database. The keys stay in the file.
#[derive(Debug)]
pub struct Database {
    pub clips: Vec<Record>,
    position_of_path: HashMap<String, usize>,
    times: Vec<Track>,
    positions: Vec<Track>,
    rotations: Vec<Track>,
}

/// One clip of a database.
#[derive(Debug)]
pub struct Record {
    /// The path of the `.caf` that it stands for, as [`path::key`] gives it.
    pub path: String,
    pub header: Header,
    controllers: Vec<TrackNumbers>,
}

/// One array of times or values.
#[derive(Debug, Clone, Copy)]
struct Track {
    format: u8,
    length: usize,
    /// Where it starts in the file.
    offset: usize,
}

#[derive(BinRead)]
struct Counts {
    positions: u32,
    rotations: u32,
    times: u32,
    clips: u32,
}

/// The tracks of one joint in one clip. A negative number means none.
#[derive(Debug, BinRead)]
struct TrackNumbers {
    id: u32,
    position_times: i32,
    positions: i32,
    rotation_times: i32,
    rotations: i32,
}

/// Returns the chunk that makes `file` a database, if it is one.
pub fn chunk_of<'a>(file: &'a ChunkFile) -> Option<&'a Chunk> {
    file.of_kind(CONTROLLER)
        .find(|chunk| chunk.version == VERSION)
}

impl Database {
    pub fn read(file: &ChunkFile) -> Result<Self> {
        let Some(chunk) = chunk_of(file) else {
            return Err(FormatError::Unsupported("it holds no clip database".into()));
        };
        let mut body = file.body(chunk, "clip database")?;
        let counts: Counts = body.read()?;
        let mut database = Self {
            clips: Vec::new(),
            position_of_path: HashMap::new(),
            times: read_tracks(&mut body, counts.times, TIME_FORMATS)?,
            positions: read_tracks(&mut body, counts.positions, VALUE_FORMATS)?,
            rotations: read_tracks(&mut body, counts.rotations, VALUE_FORMATS)?,
        };
        let is_in_place = database.locate_tracks(&mut body, chunk)?;

        let first_record = body;
        let mut table_bytes = Limit::overlap(chunk.body.len()).budget();
        for position in 0..limits::ARCHIVE_ENTRIES.check(counts.clips)? {
            let record = read_record(&mut body, first_record, is_in_place)?;
            table_bytes.spend(record.controllers.len() * CONTROLLER_SIZE)?;
            let path = record.path.clone();
            database.position_of_path.entry(path).or_insert(position);
            database.clips.push(record);
        }
        Ok(database)
    }

    /// Reads the tracks' offsets and moves on to the clips' records. Returns whether the database
    /// is of the kind that the engine uses in place, which has its keys at the end.
    fn locate_tracks(&mut self, body: &mut Reader, chunk: &Chunk) -> Result<bool> {
        let count = self.times.len() + self.positions.len() + self.rotations.len();
        let offsets: Vec<i32> = body.list(count, 4)?;
        let data_length: i32 = body.read()?;
        let is_in_place = data_length < 0;
        let skipped: u32 = if is_in_place {
            body.read()?
        } else {
            data_length.unsigned_abs().next_multiple_of(4)
        };
        body.offset = chunk.body.start + (body.offset - chunk.body.start).next_multiple_of(4);
        let origin = if is_in_place {
            chunk.body.end
        } else {
            body.offset
        };
        body.take(skipped)?;

        let values = self.positions.iter_mut().chain(&mut self.rotations);
        for (track, offset) in self.times.iter_mut().chain(values).zip(offsets) {
            track.offset = origin.saturating_add_signed(offset as isize);
        }
        Ok(is_in_place)
    }

    /// Returns the position of the clip whose path, as [`path::key`] gives it, is `path`.
    pub fn position_of(&self, path: &str) -> Option<usize> {
        self.position_of_path.get(path).copied()
    }

    /// Reads the keys of one of its clips. `fetch` gives a range of the database's file.
    pub fn controllers<B: AsRef<[u8]>, E: From<FormatError>>(
        &self,
        record: &Record,
        fetch: impl Fn(Range<usize>) -> std::result::Result<B, E>,
    ) -> std::result::Result<Vec<Controller>, E> {
        let read_keys = |kind: ValueKind, values: i32, times: i32| {
            let tracks = match kind {
                ValueKind::Rotation => &self.rotations,
                ValueKind::Vector => &self.positions,
            };
            let (Some(values), Some(times)) = (track(tracks, values)?, track(&self.times, times)?)
            else {
                return Ok::<_, E>(Keys::default());
            };
            let time_bytes = fetch(times.range(time_size(times.format)?))?;
            let value_bytes = fetch(values.range(kind.size(values.format)?))?;
            let mut reader = Reader::new(time_bytes.as_ref(), 0, "track");
            let frames = read_frames(&mut reader, times.format, times.length)?;
            let mut reader = Reader::new(value_bytes.as_ref(), 0, "track");
            let decoded = kind.read(&mut reader, values.format, values.length)?;
            Ok(Keys::new(frames, decoded, &reader)?)
        };
        let mut keys = limits::KEYS.budget();
        let mut controllers = Vec::new();
        for joint in &record.controllers {
            let controller = Controller {
                id: joint.id,
                rotations: read_keys(ValueKind::Rotation, joint.rotations, joint.rotation_times)?,
                positions: read_keys(ValueKind::Vector, joint.positions, joint.position_times)?,
                scales: Keys::default(),
            };
            keys.spend(controller.key_count())?;
            controllers.push(controller);
        }
        Ok(controllers)
    }
}

impl Track {
    fn range(self, item_size: usize) -> Range<usize> {
        self.offset..self.offset.saturating_add(self.length * item_size)
    }
}

fn track(tracks: &[Track], number: i32) -> Result<Option<Track>> {
    let Some(index) = optional_index(number) else {
        return Ok(None);
    };
    match tracks.get(index) {
        Some(track) => Ok(Some(*track)),
        None => Err(FormatError::Invalid {
            what: "clip database",
            offset: 0,
            damage: Damage::BadIndex {
                item: "track",
                index,
                count: tracks.len(),
            },
        }),
    }
}

/// Reads the lengths of some tracks, and how many have each format. They are sorted by that.
fn read_tracks(body: &mut Reader, count: u32, format_count: usize) -> Result<Vec<Track>> {
    let lengths: Vec<u16> = body.list(limits::KEYS.check(count)?, 2)?;
    let counts: Vec<u32> = body.list(format_count, 4)?;
    let mut remaining = lengths.iter();
    let mut tracks = Vec::with_capacity(lengths.len());
    for (format, count) in counts.into_iter().enumerate() {
        for &length in remaining.by_ref().take(count as usize) {
            tracks.push(Track {
                format: format as u8,
                length: length.into(),
                offset: 0,
            });
        }
    }
    if tracks.len() < lengths.len() {
        return Err(body.invalid("some of its tracks have no format"));
    }
    Ok(tracks)
}

fn read_record(body: &mut Reader, first_record: Reader, is_in_place: bool) -> Result<Record> {
    let path_length: u16 = body.read()?;
    let path = path::key(&terminated_text(body.take(path_length)?));
    let header = Header::of_motion_parameters(body)?;
    let skipped: u16 = body.read()?;
    body.take(skipped)?;
    let count = limits::BONES.check(body.read::<u16>()?)?;
    let controllers = if is_in_place {
        let mut table = first_record.ahead(body.read::<i32>()?, "clip's table of tracks");
        table.list(count, CONTROLLER_SIZE)?
    } else {
        body.list(count, CONTROLLER_SIZE)?
    };
    Ok(Record {
        path,
        header,
        controllers,
    })
}
