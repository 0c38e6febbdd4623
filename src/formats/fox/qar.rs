//! The game archive of The Phantom Pain and Survive (`.dat`): a table, then entries that each
//! start with a header. Everything is masked with fixed numbers.

use binrw::BinRead;
use serde::{Deserialize, Serialize};

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

pub const MAGIC: &[u8] = b"SQAR";
pub const HEADER_SIZE: u64 = 32;
pub const ENTRY_HEADER_SIZE: u64 = 32;
const SECTION_SIZE: usize = 8;

const A: u32 = 0x4144_1043;
const B: u32 = 0x11C2_2050;
const C: u32 = 0xD056_08C3;
const D: u32 = 0x532C_7319;
const TABLE_MASKS: [u32; 4] = [A, B, C, D];
/// What the running state of a version 2 table starts at.
const FIRST_STATE: u32 = 0xA2C1_8EC3;
const DATA_MASKS: [u64; 4] = [
    0x6522_9958_BB8A_DEDB,
    0x8812_1302_0845_3206,
    0x2C02_F10C_4C34_4955,
    0xF381_8583_4887_F823,
];
/// The mask of an entry's data repeats after this many bytes.
pub const MASK_PERIOD: usize = 88;

const HAS_LARGE_BLOCKS: u32 = 0x800;
const SURVIVE_VERSION: u32 = 2;

/// The start of the archive.
#[derive(Debug, Clone, Copy, BinRead)]
#[br(magic = b"SQAR")]
pub struct Header {
    #[br(map = |flags: u32| flags ^ A)]
    flags: u32,
    #[br(try_map = |count: u32| limits::ARCHIVE_ENTRIES.check(count ^ B))]
    entry_count: usize,
    #[br(pad_before = 12, map = |version: u32| version ^ A)]
    version: u32,
}

/// What the table says of an entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Section {
    /// Where the entry's header is in the file.
    pub offset: u64,
    /// The entry's key, of which only [`Section::KNOWN_BITS`] are there.
    pub partial_key: u64,
}

impl Section {
    /// The table has room for the top half of a key, which holds its type, and its lowest byte.
    pub const KNOWN_BITS: u64 = 0xFFFF_FFFF_0000_00FF;
}

impl Header {
    pub fn read(data: &[u8]) -> Result<Self> {
        Reader::new(data, 0, "archive header").read()
    }

    /// Whether the archive is Survive's, which masks its table and data further.
    pub fn is_survive(&self) -> bool {
        self.version == SURVIVE_VERSION
    }

    /// Where the table, which follows the header, ends.
    pub fn table_end(&self) -> u64 {
        HEADER_SIZE + (self.entry_count * SECTION_SIZE) as u64
    }

    /// Reads the table from its own bytes.
    pub fn read_table(&self, table: &[u8]) -> Result<Vec<Section>> {
        let block_size = match self.flags & HAS_LARGE_BLOCKS {
            0 => 1024,
            _ => 4096,
        };
        // A table has up to 30,000 rows and is read on every start, so it is not given to binrw.
        let bytes = Reader::new(table, 0, "archive table").take(self.entry_count * SECTION_SIZE)?;
        let (rows, _) = bytes.as_chunks::<SECTION_SIZE>();
        let mut sections = Vec::with_capacity(rows.len());
        let mut state = FIRST_STATE;
        for (index, row) in rows.iter().enumerate() {
            let shift = if self.is_survive() {
                state as usize % TABLE_MASKS.len()
            } else {
                index
            };
            let mask_at = |offset: usize| cycle(TABLE_MASKS, shift + offset / 5);
            let row = u64::from_le_bytes(*row);
            let low = row as u32 ^ mask_at(SECTION_SIZE * index);
            let high = (row >> 32) as u32 ^ mask_at(SECTION_SIZE * index + 4);
            let block = high >> 8;
            state ^= low.rotate_right(block % 19);
            sections.push(Section {
                offset: u64::from(block) * block_size,
                partial_key: u64::from(low) << 32 | u64::from(high & 0xFF),
            });
        }
        Ok(sections)
    }
}

/// Picks one of four masks, counting round and round.
fn cycle<T>([first, second, third, fourth]: [T; 4], count: usize) -> T {
    match count % 4 {
        0 => first,
        1 => second,
        2 => third,
        _ => fourth,
    }
}

/// What comes before an entry's data.
#[derive(Debug, Clone, Copy, BinRead)]
pub struct EntryHeader {
    #[br(map = |key: u64| key ^ pair(A, A))]
    pub key: u64,
    #[br(map = |size: u32| size ^ B)]
    first_size: u32,
    #[br(map = |size: u32| size ^ C)]
    second_size: u32,
    /// The two halves of an MD5. Packers disagree on what it covers, so it is not verified.
    #[br(map = |half: u64| half ^ pair(D, A))]
    first_digest_half: u64,
    #[br(map = |half: u64| half ^ pair(A, B))]
    second_digest_half: u64,
}

const fn pair(low: u32, high: u32) -> u64 {
    (high as u64) << 32 | low as u64
}

impl EntryHeader {
    pub fn read(data: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(data, 0, "entry header");
        let mut stored = data.iter().take(ENTRY_HEADER_SIZE as usize);
        if stored.all(|byte| *byte == 0) {
            return Err(reader.invalid("it is empty, as after a download that did not finish"));
        }
        reader.read()
    }

    /// Whether the data is a zlib stream.
    pub fn is_compressed(&self) -> bool {
        self.first_size != self.second_size
    }

    /// A bound on both the stored and the plain size. Tools disagree on which of them comes first.
    pub fn larger_size(&self) -> u64 {
        self.first_size.max(self.second_size).into()
    }

    pub fn data_mask(&self, archive: &Header) -> DataMask {
        let seed = match (archive.is_survive(), self.key % 2) {
            (false, _) => 0,
            (true, 0) => self.first_digest_half,
            (true, _) => self.second_digest_half,
        };
        DataMask {
            phase: (self.key.wrapping_add(seed) % 4) as u8,
            seed,
        }
    }
}

/// What an entry's data is masked with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataMask {
    /// Which of the four masks comes first.
    phase: u8,
    seed: u64,
}

impl DataMask {
    /// Whether the entry is of Survive, as only that game mixes a seed into the mask.
    pub fn is_survive(self) -> bool {
        self.seed != 0
    }

    /// Masks or unmasks `bytes`, which lie `position` bytes into the entry's data.
    pub fn apply(self, bytes: &mut [u8], position: u64) {
        let mut period = [0; MASK_PERIOD];
        let (groups, _) = period.as_chunks_mut::<8>();
        for (index, group) in groups.iter_mut().enumerate() {
            let mask = cycle(DATA_MASKS, usize::from(self.phase) + 8 * index / 11);
            *group = (mask ^ self.seed).to_le_bytes();
        }
        period.rotate_left((position % MASK_PERIOD as u64) as usize);
        for chunk in bytes.chunks_mut(MASK_PERIOD) {
            for (byte, mask) in chunk.iter_mut().zip(period) {
                *byte ^= mask;
            }
        }
    }
}
