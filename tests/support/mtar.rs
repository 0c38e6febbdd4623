//! Reads and makes the table of a Fox archive.

pub const PHANTOM_PAIN_VERSION: u32 = 201_403_250;
/// PES has this version too.
pub const GROUND_ZEROES_VERSION: u32 = 201_304_220;
/// Where the header states the most motion points of any clip.
pub const MOST_POINTS_OFFSET: usize = 0x10;
const HEADER_SIZE: usize = 32;

/// A row in the table of an archive whose clips share a layout. Offsets are absolute.
pub struct Row {
    pub key: u64,
    pub body: usize,
    pub points: Option<usize>,
    pub events: Option<usize>,
}

/// The table of an archive whose clips share a layout.
pub fn rows(archive: &[u8]) -> Vec<Row> {
    let count = number(&archive[4..8]);
    let mut rows = Vec::new();
    for bytes in archive[HEADER_SIZE..].chunks(32).take(count) {
        let mut row = Row {
            key: number(&bytes[0..8]) as u64,
            body: number(&bytes[8..12]),
            points: None,
            events: None,
        };
        let points = 16 * number(&bytes[14..16]);
        if points > 0 {
            row.points = Some(row.body + points);
        }
        let events = number(&bytes[24..28]);
        if events > 0 {
            row.events = Some(events);
        }
        rows.push(row);
    }
    rows
}

/// An archive of self-contained clips, with a copy of `clip` under each of `keys`. Its header
/// states `unit_count` units of one segment each.
pub fn self_contained(version: u32, unit_count: u16, keys: &[u64], clip: &[u8]) -> Vec<u8> {
    let mut archive = Vec::new();
    archive.extend(version.to_le_bytes());
    archive.extend((keys.len() as u32).to_le_bytes());
    archive.extend(unit_count.to_le_bytes());
    archive.extend(unit_count.to_le_bytes());
    archive.resize(HEADER_SIZE, 0);

    let mut padded = clip.to_vec();
    padded.resize(clip.len().next_multiple_of(16), 0);
    let table_end = HEADER_SIZE + 16 * keys.len();
    for (index, key) in keys.iter().enumerate() {
        let offset = table_end + index * padded.len();
        archive.extend(key.to_le_bytes());
        archive.extend((offset as u32).to_le_bytes());
        archive.extend((clip.len() as u32).to_le_bytes());
    }
    archive.extend(padded.repeat(keys.len()));
    archive
}

/// A little-endian number of up to eight bytes.
pub fn number(bytes: &[u8]) -> usize {
    let mut padded = [0; 8];
    padded[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(padded) as usize
}
