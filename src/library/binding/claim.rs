//! Decides between Fox models that fit a clip equally well.

use std::collections::HashMap;

use crate::anim::{Clip, Skeleton, Target};
use crate::formats::fox::hash::str_code32;
use crate::library::{Asset, ClipEntry, Library, Rank};

/// A character's clips and models start with the same four letters, as in `wmu0_s_rdy_st` and `wmu0_main0_def`.
const PREFIX_LENGTH: usize = 4;
const HEAD_BONE: &str = "SKL_004_HEAD";
const WAIST_BONE: &str = "SKL_000_WAIST";

/// The reasons to think that a model is the one meant. Claims compare field by field, from the top.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    is_named_file: bool,
    is_in_same_package: bool,
    is_in_named_package: bool,
    /// How many of the archive's clips have a name that starts as the model's does.
    clips_of_its_name: usize,
    /// How many letters its name shares with the start of the archive's, if that is enough to mean anything.
    letters_of_archive_name: usize,
    /// For a face clip: whether it is a head with no body.
    is_head_alone: bool,
    /// For a face clip: a masked face has about a third of the bones of a bare one.
    head_bones: usize,
}

/// What a model can have in common with a clip's archive. Clips of one archive agree on it, so that they can be chained.
pub struct Kin<'a> {
    entry: &'a ClipEntry,
    clips_by_prefix: HashMap<String, usize>,
    is_face_clip: bool,
}

fn prefix(name: &str) -> String {
    name.chars()
        .take(PREFIX_LENGTH)
        .collect::<String>()
        .to_lowercase()
}

impl<'a> Kin<'a> {
    pub fn of(library: &Library, entry: &'a ClipEntry, clip: &Clip) -> Self {
        let mut clips_by_prefix = HashMap::new();
        if let Some(archive) = library.archive(entry.id.archive) {
            for other in archive.clips.iter().filter(|other| library.is_named(other)) {
                *clips_by_prefix
                    .entry(prefix(&library.name(other)))
                    .or_default() += 1;
            }
        }
        let waist = Target::Bone(str_code32(WAIST_BONE));
        let is_face_clip =
            clip.rig_segments.is_none() && clip.tracks.iter().all(|track| track.target != waist);
        Self {
            entry,
            clips_by_prefix,
            is_face_clip,
        }
    }

    pub fn is_beside(&self, model: &Asset) -> bool {
        model.source.is_beside(&self.entry.source)
    }

    pub fn claim_of(&self, model: &Asset) -> Claim {
        let is_in_package = model.source.own_path().is_none();
        let letter_pairs = model
            .source
            .stem()
            .bytes()
            .zip(self.entry.source.stem().bytes());
        let shared_letters = letter_pairs
            .take_while(|(own, other)| own.eq_ignore_ascii_case(other))
            .count();
        let mut claim = Claim {
            is_named_file: model.rank == Rank::Named && !is_in_package,
            is_in_same_package: is_in_package && self.is_beside(model),
            is_in_named_package: model.rank == Rank::Named && is_in_package,
            clips_of_its_name: self
                .clips_by_prefix
                .get(&prefix(model.source.stem()))
                .copied()
                .unwrap_or(0),
            letters_of_archive_name: if shared_letters >= PREFIX_LENGTH {
                shared_letters
            } else {
                0
            },
            ..Claim::default()
        };
        if self.is_face_clip
            && let Some(skeleton) = model.skeleton()
        {
            claim.head_bones = head_bones(skeleton);
            claim.is_head_alone =
                claim.head_bones > 0 && skeleton.find(str_code32(WAIST_BONE)).is_none();
        }
        claim
    }
}

fn head_bones(skeleton: &Skeleton) -> usize {
    skeleton
        .find(str_code32(HEAD_BONE))
        .map_or(0, |head| skeleton.descendants(head).len())
}
