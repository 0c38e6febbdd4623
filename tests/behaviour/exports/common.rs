//! What the export suites share.

use std::path::Path;

use ganiview::internals::fixtures::SegmentKind;
use ganiview::internals::fixtures::fox::{ClipKind, UnitSpec, gani};
use glam::Vec4;

use crate::support::cli::export;
use crate::support::files::Scratch;
use crate::support::mtar::{GROUND_ZEROES_VERSION, PHANTOM_PAIN_VERSION, self_contained};

/// The content of the one file with `extension` that an export with `flags` makes.
#[track_caller]
pub fn exported(inputs: &[impl AsRef<Path>], flags: &str, extension: &str) -> Vec<u8> {
    let scratch = Scratch::new();
    let name = format!("out.{extension}");
    export(inputs, flags, scratch.join(&name)).succeeded();
    scratch.read(&name)
}

/// Like `exported`, for a text format.
#[track_caller]
pub fn exported_text(inputs: &[impl AsRef<Path>], flags: &str, extension: &str) -> String {
    String::from_utf8(exported(inputs, flags, extension)).unwrap()
}

/// The games whose archives must not be mixed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Game {
    PhantomPain,
    GroundZeroes,
    Pes,
}

impl Game {
    pub const ALL: [Self; 3] = [Self::PhantomPain, Self::GroundZeroes, Self::Pes];

    /// A key of the game's kind, with `bits` where the hash of a path goes.
    pub fn key(self, bits: u64) -> u64 {
        match self {
            Self::PhantomPain => 0xFC50_0000_0000_0000 | bits,
            Self::GroundZeroes => 0x00B0_0000_0000_0000 | bits,
            Self::Pes => bits,
        }
    }

    /// An archive with a self-contained clip of `unit_count` units under each of `keys`.
    pub fn archive(self, unit_count: u16, keys: &[u64]) -> Vec<u8> {
        let still = [(SegmentKind::Rotation, Vec4::W, Vec4::W)];
        let units: Vec<UnitSpec> = (0..unit_count)
            .map(|unit| UnitSpec::ramp(&format!("bone{unit}"), 10, &still))
            .collect();
        let kind = match self {
            Self::PhantomPain | Self::GroundZeroes => ClipKind::MgsvBones,
            Self::Pes => ClipKind::PesBones,
        };
        let clip = gani(&units, 10, kind);
        let version = match self {
            Self::PhantomPain => PHANTOM_PAIN_VERSION,
            Self::GroundZeroes | Self::Pes => GROUND_ZEROES_VERSION,
        };
        self_contained(version, unit_count, keys, &clip)
    }
}
