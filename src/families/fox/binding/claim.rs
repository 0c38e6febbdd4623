//! Decides between models that fit a clip equally well.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::anim::{Clip, Target};
use crate::catalog::{Asset, BoneLayout, ClipEntry, Rank};
use crate::families::context::Context;
use crate::families::fox::descriptions;
use crate::families::fox::names::clip_name;
use crate::formats::fox::hash::str_code32;
use crate::formats::fox::parts::ModelDescription;

/// A character's clips and models start alike, as `wmu0_s_rdy_st` and `wmu0_main0_def` do.
const PREFIX_LENGTH: usize = 4;
/// Models are looked up under this many of the commonest prefixes among an archive's clips.
const MOST_PREFIXES: usize = 3;
const HEAD_BONE: &str = "SKL_004_HEAD";
const WAIST_BONE: &str = "SKL_000_WAIST";

/// The reasons to think that a model is the one meant. Claims compare field by field, from the top.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    is_named_file: bool,
    is_in_same_package: bool,
    /// Whether a `.parts` that comes with the archive's package names it.
    is_described: bool,
    is_in_named_package: bool,
    /// How many of the archive's clips have a name that starts as the model's does.
    clips_of_its_name: usize,
    /// How many first letters it shares with the archive's name, if they are a whole prefix.
    letters_of_archive_name: usize,
    face: FaceClaim,
}

/// How well a skeleton would show a face clip. For any other clip it is the default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FaceClaim {
    is_head_alone: bool,
    /// A masked face has about a third of the bones of a bare one.
    head_bones: usize,
}

/// What an archive gives away about its model.
///
/// The clues are the same for all its clips of one shape, so that those can be chained.
pub struct ArchiveClues<'a> {
    entry: &'a ClipEntry,
    /// The identities of the packages that hold the archive.
    pub packages: Vec<u64>,
    /// The models that the `.parts` of those packages describe.
    pub described: Vec<ModelDescription>,
    clips_by_prefix: HashMap<String, usize>,
    is_face_clip: bool,
}

fn prefix(name: &str) -> String {
    let start: String = name.chars().take(PREFIX_LENGTH).collect();
    start.to_lowercase()
}

impl<'a> ArchiveClues<'a> {
    pub fn of(context: &Context, entry: &'a ClipEntry, clip: &Clip) -> Self {
        let mut clips_by_prefix = HashMap::new();
        let mut packages = Vec::new();
        let mut described = Vec::new();
        if let Some(archive) = context.catalog.archive(entry.id.archive) {
            packages.extend(archive.packages().map(|package| package.identity()));
            described = descriptions::in_packages(context, archive.packages());
            for other in &archive.clips {
                if let Some(name) = clip_name(context.names(), other) {
                    *clips_by_prefix.entry(prefix(name)).or_default() += 1;
                }
            }
        }
        let waist = Target::Bone(str_code32(WAIST_BONE));
        let moves_waist = clip.tracks.iter().any(|track| track.target == waist);
        Self {
            entry,
            packages,
            described,
            clips_by_prefix,
            is_face_clip: clip.rig_segments.is_none() && !moves_waist,
        }
    }

    /// Returns the package or folder that the archive is in.
    pub fn place(&self) -> u64 {
        self.entry.source.place()
    }

    /// Lists how the name of the archive's model is likely to start.
    pub fn likely_prefixes(&self) -> Vec<String> {
        let mut by_count: Vec<(&String, &usize)> = self.clips_by_prefix.iter().collect();
        by_count.sort_by_key(|(prefix, count)| (Reverse(**count), *prefix));
        let mut prefixes = Vec::new();
        for (prefix, _) in by_count.into_iter().take(MOST_PREFIXES) {
            prefixes.push(prefix.clone());
        }
        // A large game has many models under one prefix, so the whole stem is tried as well.
        prefixes.push(self.entry.source.stem().into());
        prefixes.push(prefix(self.entry.source.stem()));
        prefixes
    }

    pub fn claim_of(&self, model: &Asset, layout: &BoneLayout) -> Claim {
        let is_in_package = model.source.own_path().is_none();
        let stem = model.source.stem();
        let letter_pairs = stem.bytes().zip(self.entry.source.stem().bytes());
        let shared_letters = letter_pairs
            .take_while(|(own, other)| own.eq_ignore_ascii_case(other))
            .count();
        Claim {
            is_named_file: model.rank == Rank::Named && !is_in_package,
            is_in_same_package: model
                .packages()
                .any(|package| self.packages.contains(&package.identity())),
            is_described: self
                .described
                .iter()
                .any(|each| model.is_at_game_path(&each.model)),
            is_in_named_package: model.rank == Rank::Named && is_in_package,
            clips_of_its_name: self
                .clips_by_prefix
                .get(&prefix(stem))
                .copied()
                .unwrap_or(0),
            letters_of_archive_name: match shared_letters {
                PREFIX_LENGTH.. => shared_letters,
                _ => 0,
            },
            face: self.face_claim_of(layout),
        }
    }

    pub fn face_claim_of(&self, layout: &BoneLayout) -> FaceClaim {
        if !self.is_face_clip {
            return FaceClaim::default();
        }
        let head_bones = layout.count_below(str_code32(HEAD_BONE));
        FaceClaim {
            is_head_alone: head_bones > 0 && !layout.has(str_code32(WAIST_BONE)),
            head_bones,
        }
    }
}
