//! Writes tracks as a table, or as the headerless body of a type 2 archive, laid out as retail
//! ones are.

use super::layout::{GAP_BEFORE_STREAMS, Parameter, SEGMENT_WORD_SIZE};
use super::mtar::BLOCK_SIZE;
use super::streams::{STREAM_ALIGNMENT, Stream, Tracks, UnitStreams};
use crate::formats::writer::{pad, to_bytes};

const TABLE_HEADER_SIZE: usize = 20;
const UNIT_OFFSET_SIZE: usize = 4;
/// At least so many zero bytes follow the offsets of the units.
const GAP_BEFORE_UNITS: usize = 12;
/// The record of a unit and that of a segment both have this size, and start on a multiple of it.
const RECORD_SIZE: usize = 8;
/// This is set in the kind of every segment but the last of its unit.
const MORE_SEGMENTS: u8 = 0x80;
/// Nearly all retail tables have these two bytes after the rig flag. Their meaning is not known.
const AFTER_RIG_FLAG: [u8; 2] = [0, 1];

/// Writes a header, the offsets of the units, their records, and last the streams.
pub fn table(tracks: &Tracks) -> Vec<u8> {
    let mut bytes = table_header(tracks);
    let offsets_end = TABLE_HEADER_SIZE + UNIT_OFFSET_SIZE * tracks.units.len();
    let first_record = (offsets_end + GAP_BEFORE_UNITS).next_multiple_of(RECORD_SIZE);
    let mut offset = first_record;
    for unit in &tracks.units {
        bytes.extend((offset as u32).to_le_bytes());
        offset += RECORD_SIZE * (1 + unit.streams.len());
    }
    bytes.resize(first_record, 0);

    let mut streams = StreamArea::at(offset);
    let mut first_index = 0;
    for unit in &tracks.units {
        add_unit(&mut bytes, unit, first_index, &mut streams);
        first_index += unit.streams.len();
    }
    bytes.extend(streams.bytes);
    pad(&mut bytes, BLOCK_SIZE);
    bytes
}

fn table_header(tracks: &Tracks) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.extend((tracks.units.len() as u32).to_le_bytes());
    bytes.extend((tracks.streams().count() as u32).to_le_bytes());
    bytes.extend(u16::from(tracks.rig_driven).to_le_bytes());
    bytes.extend(AFTER_RIG_FLAG);
    bytes.extend(tracks.frames.to_le_bytes());
    bytes.extend([tracks.ticks_per_frame as u8, 0, 0, 0]);
    bytes
}

/// Adds the records of `unit`, whose segments are numbered from `first_index`.
fn add_unit(bytes: &mut Vec<u8>, unit: &UnitStreams, first_index: usize, area: &mut StreamArea) {
    bytes.extend(unit.name.to_le_bytes());
    bytes.extend([unit.streams.len() as u8, unit.flags, 0, 0]);
    for (position, stream) in unit.streams.iter().enumerate() {
        let is_last = position + 1 == unit.streams.len();
        let more = if is_last { 0 } else { MORE_SEGMENTS };
        let distance = area.add(stream, bytes.len());
        bytes.extend(distance.to_le_bytes());
        bytes.extend(((first_index + position) as u16).to_le_bytes());
        bytes.extend([stream.kind as u8 | more, stream.bits]);
    }
}

/// Writes a body for an archive whose layout has the units and segments of `tracks`.
///
/// A word holds 24 bits of a stream's offset, which is more than the largest body that an archive
/// takes.
pub fn headerless_body(tracks: &Tracks, parameters: &[Parameter]) -> Vec<u8> {
    let mut bytes = tracks.frames.to_le_bytes().to_vec();
    bytes.extend([0, parameters.len() as u8, 0, 0]);
    for parameter in parameters {
        bytes.extend(to_bytes(parameter));
    }
    bytes.extend(tracks.units.iter().map(|unit| unit.flags));
    pad(&mut bytes, SEGMENT_WORD_SIZE);

    let words_end = bytes.len() + SEGMENT_WORD_SIZE * tracks.streams().count();
    let mut streams = StreamArea::at(words_end + GAP_BEFORE_STREAMS);
    for stream in tracks.streams() {
        let distance = streams.add(stream, bytes.len());
        bytes.extend((distance << 8 | u32::from(stream.bits)).to_le_bytes());
    }
    bytes.resize(streams.start, 0);
    bytes.extend(streams.bytes);
    // Most retail bodies end in spare zeros, which a reader that runs ahead may rely on.
    bytes.resize(bytes.len().next_multiple_of(BLOCK_SIZE) + BLOCK_SIZE, 0);
    bytes
}

/// The streams so far, which will lie one after another from `start`.
struct StreamArea {
    start: usize,
    bytes: Vec<u8>,
}

impl StreamArea {
    fn at(start: usize) -> Self {
        Self {
            start,
            bytes: Vec::new(),
        }
    }

    /// Appends `stream`, and returns its distance from the offset `link`, or 0 if it has no keys.
    fn add(&mut self, stream: &Stream, link: usize) -> u32 {
        if !stream.has_keys() {
            return 0;
        }
        let distance = self.start + self.bytes.len() - link;
        self.bytes.extend(&stream.bytes);
        pad(&mut self.bytes, STREAM_ALIGNMENT);
        distance as u32
    }
}
