//! Anim Animation: the keys of all nodes in one list, each linked to the key before it.

use std::collections::BTreeSet;

use binrw::BinRead;

use crate::formats::reader::{Reader, terminated_text};
use crate::formats::{FormatError, Result, limits};

const FORMAT_VERSION: u32 = 0x100;
/// RenderWare has no frame rate; wherever a frame is needed, this many make a second.
const NOMINAL_RATE: f32 = 30.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// A key is a quaternion and a translation.
    Skeletal,
    /// A key is six numbers: a matrix, or if `parametric` angle, scale u, scale v, skew, move u, move v.
    Uv {
        name: String,
        channels: [u32; 8],
        parametric: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Key {
    pub time: f32,
    pub values: [f32; 7],
}

#[derive(Debug, Clone, PartialEq)]
pub struct Animation {
    pub kind: Kind,
    pub duration: f32,
    pub nodes: Vec<Vec<Key>>,
    /// How many keys had a broken link and were placed by their time.
    pub guessed_keys: usize,
}

#[derive(BinRead)]
struct Header {
    version: u32,
    key_type: u32,
    key_count: u32,
    #[br(pad_before = 4)]
    duration: f32,
}

/// A key, and the index that it links to, if the link is a whole number of keys.
type Linked = (Key, Option<usize>);

fn linked(time: f32, values: [f32; 7], link: i32, unit: usize) -> Linked {
    (
        Key { time, values },
        usize::try_from(link)
            .ok()
            .filter(|link| link % unit == 0)
            .map(|link| link / unit),
    )
}

impl Animation {
    pub fn read(body: &[u8]) -> Result<Self> {
        Self::read_from(&mut Reader::new(body, 0, "animation"))
    }

    /// Leaves `reader` just past the last key.
    pub(super) fn read_from(reader: &mut Reader) -> Result<Self> {
        let start = *reader;
        let header: Header = reader.read()?;
        if header.version != FORMAT_VERSION {
            return Err(start.invalid(format_args!("its format version is {:#x}", header.version)));
        }
        let count = limits::KEYS.check(header.key_count)?;
        let (kind, keys) = match header.key_type {
            1 => {
                let keys = reader.list::<(f32, [f32; 7], i32)>(count, 36)?;
                (
                    Kind::Skeletal,
                    keys.into_iter()
                        .map(|(time, values, link)| linked(time, values, link, 36))
                        .collect(),
                )
            }
            2 => (Kind::Skeletal, read_compressed(reader, count)?),
            0x1C0 | 0x1C1 => {
                let (_, name, channels): (u32, [u8; 32], [u32; 8]) = reader.read()?;
                let keys = reader.list::<(f32, [f32; 6], i32)>(count, 32)?.into_iter();
                let keys = keys.map(|(time, [a, b, c, d, e, f], link)| {
                    linked(time, [a, b, c, d, e, f, 0.0], link, 1)
                });
                (
                    Kind::Uv {
                        name: terminated_text(&name),
                        channels,
                        parametric: header.key_type == 0x1C1,
                    },
                    keys.collect(),
                )
            }
            other => return Err(studio_type(other, &header)),
        };
        Self::assemble(start, kind, header.duration, &keys)
    }

    /// The chunkless `.ska` of older games.
    pub fn read_ska(data: &[u8]) -> Result<Self> {
        let start = Reader::new(data, 0, "animation");
        let mut reader = start;
        let (count, _, duration): (u32, u32, f32) = reader.read()?;
        let keys = reader
            .list::<([f32; 7], f32, i32)>(limits::KEYS.check(count)?, 36)?
            .into_iter();
        let conjugated = keys.map(|([x, y, z, w, a, b, c], time, link)| {
            linked(time, [-x, -y, -z, w, a, b, c], link, 36)
        });
        Self::assemble(
            start,
            Kind::Skeletal,
            duration,
            &conjugated.collect::<Vec<_>>(),
        )
    }

    fn assemble(start: Reader, kind: Kind, duration: f32, keys: &[Linked]) -> Result<Self> {
        start.require_sane(
            keys.iter()
                .flat_map(|(key, _)| key.values.iter().chain([&key.time])),
        )?;
        let duration = if duration > 0.0 {
            duration
        } else {
            keys.iter().fold(0.0, |last, (key, _)| key.time.max(last))
        };
        limits::FRAMES.check((duration * NOMINAL_RATE) as u64)?;

        let by_link = keys
            .iter()
            .skip(1)
            .position(|(_, link)| *link == Some(0))
            .map(|index| index + 1);
        let by_time = keys
            .iter()
            .take_while(|(key, _)| {
                keys.first()
                    .is_some_and(|(first, _)| key.time == first.time)
            })
            .count();
        let (nodes, guessed_keys) = match by_link.map(|count| split(keys, count)) {
            Some((nodes, 0)) => (nodes, 0),
            _ => split(keys, by_time),
        };
        limits::BONES.check(nodes.len())?;
        if nodes
            .iter()
            .any(|keys| !keys.is_sorted_by(|a, b| a.time <= b.time))
        {
            return Err(start.invalid("the keys of a node go back in time"));
        }
        Ok(Self {
            kind,
            duration,
            nodes,
            guessed_keys,
        })
    }
}

/// Deals keys out to nodes. The links of each node's first key are garbage.
fn split(keys: &[Linked], node_count: usize) -> (Vec<Vec<Key>>, usize) {
    let mut nodes: Vec<Vec<Key>> = keys
        .iter()
        .take(node_count)
        .map(|(key, _)| vec![*key])
        .collect();
    // For each key, the node whose latest key it is.
    let mut tip_of: Vec<Option<usize>> = (0..keys.len())
        .map(|index| (index < node_count).then_some(index))
        .collect();
    let tip = |index: usize, node: usize| {
        (
            keys.get(index)
                .map_or(0, |(key, _)| key.time.max(0.0).to_bits()),
            node,
            index,
        )
    };
    let mut earliest: BTreeSet<_> = (0..nodes.len()).map(|node| tip(node, node)).collect();
    let mut guessed = 0;
    for (index, (key, link)) in keys.iter().enumerate().skip(node_count) {
        let sound = link.and_then(|previous| Some(tip(previous, (*tip_of.get(previous)?)?)));
        guessed += usize::from(sound.is_none());
        let Some(old @ (_, node, previous)) = sound.or_else(|| earliest.first().copied()) else {
            break;
        };
        earliest.remove(&old);
        earliest.insert(tip(index, node));
        if let (Ok([before, now]), Some(track)) = (
            tip_of.get_disjoint_mut([previous, index]),
            nodes.get_mut(node),
        ) {
            *now = before.take();
            track.push(*key);
        }
    }
    (nodes, guessed)
}

fn read_compressed(reader: &mut Reader, count: usize) -> Result<Vec<Linked>> {
    let keys = reader.list::<(f32, [u16; 7], i32)>(count, 22)?;
    let [offset, scale]: [[f32; 3]; 2] = reader.read()?;
    let expand = |(time, fields, link): (f32, [u16; 7], i32)| {
        let [x, y, z, w, a, b, c] = fields.map(small_float);
        // Links count 24 bytes a key, the size in memory.
        linked(
            time,
            [
                x,
                y,
                z,
                w,
                a * scale[0] + offset[0],
                b * scale[1] + offset[1],
                c * scale[2] + offset[2],
            ],
            link,
            24,
        )
    };
    Ok(keys.into_iter().map(expand).collect())
}

/// A sign, 4 exponent bits and 11 fraction bits.
pub(super) fn small_float(field: u16) -> f32 {
    let magnitude = u32::from(field & 0x7FFF);
    if magnitude == 0 {
        0.0
    } else {
        f32::from_bits(u32::from(field >> 15) << 31 | ((magnitude << 12) + (112 << 23)))
    }
}

fn studio_type(key_type: u32, header: &Header) -> FormatError {
    let studio = match key_type {
        0x8 | 0x9 => "AKI's",
        0x64 | 0x100 => "TM Studios'",
        0x400 => "8ing's",
        0x1103 => "Climax's",
        _ => "a studio's",
    };
    let Header {
        key_count,
        duration,
        ..
    } = header;
    FormatError::Unsupported(format!(
        "this RenderWare animation ({key_count} keys, {duration:.2} s) uses {studio} own key type {key_type:#x}; \
         only the standard types 1, 2, 0x1c0 and 0x1c1 can be played"
    ))
}
