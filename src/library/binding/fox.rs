//! Picks the rig and the skeleton of a Fox clip. How well a model fits counts first; only then, how it was opened.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::sync::Arc;

use super::claim::{Claim, Kin};
use super::{Binding, shape_of};
use crate::anim::{BoundClip, Clip, Drive, Figure, Pose, PoseOptions, Rig, Skeleton, Target};
use crate::families::fox::built_in;
use crate::library::character::{AssetRef, attaches_to};
use crate::library::nearby::Reach;
use crate::library::{Asset, ClipEntry, Library, Rank};

/// Reach is judged on this many clips of the archive, at these points of each.
const SAMPLED_CLIPS: usize = 16;
const SAMPLED_PHASES: [f32; 3] = [0.0, 0.35, 0.7];
/// Keeps one wild target from deciding, in metres.
const LARGEST_SHORTFALL: f32 = 0.2;
/// Limbs that fall short by more than this on average belong to another creature, in millimetres.
const FOREIGN_SHORTFALL: u32 = 10;
/// Creatures share the names of their main bones: a soldier has 58 % of a raven clip's, and the raven itself 77 %.
const FITTING_SHARE: f32 = 2.0 / 3.0;
/// A model with this share of the best one's bones fits as well as that one.
const NEARLY_AS_MANY: f32 = 0.9;

/// A skeleton that a clip could play on, with the rig if it needs one.
struct Candidate {
    rig: Option<AssetRef>,
    skeleton: AssetRef,
    /// How many of the bones that the clip drives it has.
    matched: usize,
    /// How many bones the clip drives.
    wanted: usize,
    /// Whether it has every bone that the rig places in root space. Fingers, ears and tails are not among them.
    has_trunk_and_limbs: bool,
}

/// The hashes of the bones that `drives` set.
fn bones_set_by<'a>(rig: &Rig, drives: impl Iterator<Item = &'a Drive>) -> Vec<u32> {
    drives
        .flat_map(Drive::joints)
        .filter_map(|joint| rig.joints.get(*joint).copied())
        .collect()
}

/// The hashes of the bones that a clip without a rig moves.
fn bones_moved_by(clip: &Clip) -> Vec<u32> {
    let mut hashes = Vec::new();
    for track in &clip.tracks {
        if let Target::Bone(hash) = track.target {
            hashes.push(hash);
        }
    }
    hashes
}

impl Candidate {
    /// None if the clip would move nothing of `skeleton`.
    fn new(clip: &Clip, rig: Option<&AssetRef>, skeleton: AssetRef) -> Option<Self> {
        let bones = skeleton.skeleton()?;
        let has_bone = |hash: &u32| bones.find(*hash).is_some();
        let mut has_trunk_and_limbs = true;
        let hashes = match rig.and_then(AssetRef::rig) {
            Some(rig) => {
                let hashes = bones_set_by(rig, rig.drives());
                // A rig works in root space, so a skeleton without its first bone is only a part of the body.
                if !hashes.first().is_some_and(has_bone) {
                    return None;
                }
                let placed = rig
                    .drives()
                    .filter(|drive| matches!(drive, Drive::Absolute { .. } | Drive::Limb(_)));
                has_trunk_and_limbs = bones_set_by(rig, placed).iter().all(has_bone);
                hashes
            }
            None => bones_moved_by(clip),
        };
        let matched = hashes.iter().filter(|hash| has_bone(hash)).count();
        if matched == 0 {
            return None;
        }
        Some(Self {
            rig: rig.cloned(),
            skeleton,
            matched,
            wanted: hashes.len(),
            has_trunk_and_limbs,
        })
    }

    fn share(&self) -> f32 {
        self.matched as f32 / self.wanted as f32
    }

    /// Whether enough of it moves to be worth offering, however poorly it fits.
    fn suits(&self) -> bool {
        self.share() >= if self.rig.is_some() { 1.0 / 3.0 } else { 0.5 }
    }

    /// Whether the clip could have been made for it.
    fn fits(&self, samples: &Samples) -> bool {
        if self.matched == self.wanted {
            return true;
        }
        let Some(rig) = self.rig.as_ref().and_then(AssetRef::rig) else {
            return self.share() >= FITTING_SHARE;
        };
        if rig.drives().any(|drive| matches!(drive, Drive::Limb(_))) {
            self.has_trunk_and_limbs && self.shortfall(samples) <= FOREIGN_SHORTFALL
        } else {
            self.share() >= FITTING_SHARE
        }
    }

    fn is_named(&self) -> bool {
        self.skeleton
            .asset()
            .is_some_and(|asset| asset.rank == Rank::Named)
    }

    /// The mean distance by which limbs fall short of their targets, in whole millimetres.
    fn shortfall(&self, samples: &Samples) -> u32 {
        let (Some(rig), Some(skeleton)) = (
            self.rig.as_ref().and_then(AssetRef::rig),
            self.skeleton.skeleton(),
        ) else {
            return 0;
        };
        let figure = Arc::new(Figure::new(Skeleton::clone(skeleton), Some(rig.clone())));
        let mut pose = Pose::default();
        let mut misses = Vec::new();
        for clip in samples.iter() {
            let bound = BoundClip::new(clip.clone(), figure.clone());
            for phase in SAMPLED_PHASES {
                pose.solve(
                    &bound,
                    phase * clip.timing.duration,
                    &PoseOptions::default(),
                );
                misses.extend(
                    pose.goals
                        .iter()
                        .map(|goal| goal.shortfall.min(LARGEST_SHORTFALL)),
                );
            }
        }
        (1000.0 * misses.iter().sum::<f32>() / misses.len().max(1) as f32) as u32
    }
}

/// Some clips of the archive, decoded only if reach has to be judged.
type Samples<'a> = LazyCell<Vec<Arc<Clip>>, &'a dyn Fn() -> Vec<Arc<Clip>>>;
/// The rigs that fit, best claim first. A rigless clip gets a single `None`.
fn rigs(clip: &Clip, assets: &[Arc<Asset>]) -> Vec<Option<AssetRef>> {
    let Some(segments) = &clip.rig_segments else {
        return vec![None];
    };
    let files = assets.iter().cloned().map(AssetRef::File).filter(|file| {
        file.rig()
            .is_some_and(|rig| rig.fits(clip.body_tracks().count(), segments))
    });
    let (named, others): (Vec<_>, Vec<_>) =
        files.partition(|file| file.asset().is_some_and(|asset| asset.rank == Rank::Named));
    let mut rigs: Vec<AssetRef> = Vec::new();
    for rig in named
        .into_iter()
        .chain(built_in::for_clip(clip).map(AssetRef::BuiltIn))
        .chain(others)
    {
        if rigs.iter().all(|known| known.rig() != rig.rig()) {
            rigs.push(rig);
        }
    }
    rigs.into_iter().map(Some).collect()
}

/// Those of `models` that suit the clip, under some rig among `companions`.
pub fn suited(models: &[Arc<Asset>], companions: &[Arc<Asset>], clip: &Clip) -> Vec<Arc<Asset>> {
    let rigs = rigs(clip, companions);
    let suits = |model: &&Arc<Asset>| {
        let candidates = rigs.iter().filter_map(|rig| {
            Candidate::new(clip, rig.as_ref(), AssetRef::File(Arc::clone(model)))
        });
        model.fox_skeleton().is_some() && candidates.into_iter().any(|candidate| candidate.suits())
    };
    models.iter().filter(suits).cloned().collect()
}

/// Binds to the skeleton that the user has `chosen`, or else to the best that can be found.
pub fn bind(
    library: &Library,
    entry: &ClipEntry,
    clip: &Arc<Clip>,
    chosen: Option<AssetRef>,
) -> Binding {
    let sample = || sample_clips(library, entry, clip);
    let samples: Samples = LazyCell::new(&sample);
    let kin = Kin::of(library, entry, clip);
    let mut best = None;
    let mut first_rig = None;
    // A whole tree takes long to search, so that is left until the folder has nothing good.
    for reach in [Reach::Folder, Reach::Tree] {
        let assets = library.assets_near(&entry.source, reach);
        let rigs = rigs(clip, &assets);
        first_rig = rigs.first().cloned().flatten();
        let candidates = candidates(clip, &rigs, &assets, chosen.as_ref());
        best = strongest(best_fitting(candidates, &samples), &kin, &samples);
        if let Some(best) = &best {
            let is_file = best.skeleton.asset().is_some();
            if chosen.is_some()
                || (best.fits(&samples) && (is_file || best.shortfall(&samples) == 0))
            {
                break;
            }
        }
    }
    let Some(best) = best else {
        let need = need(clip, first_rig.as_ref());
        return Binding {
            character: library.character(first_rig, None),
            need: Some(need),
            poor_fit: None,
        };
    };
    let poor_fit = (!best.fits(&samples)).then(|| {
        format!(
            "{} is a poor fit: it has {} of the {} bones that these clips move. Drop the model that they were made for",
            best.skeleton.name(),
            best.matched,
            best.wanted
        )
    });
    Binding {
        character: library.character(best.rig, Some(body_of(library, best.skeleton))),
        need: None,
        poor_fit,
    }
}

/// Each skeleton under each rig, as far as they suit the clip or the user named them.
fn candidates(
    clip: &Clip,
    rigs: &[Option<AssetRef>],
    assets: &[Arc<Asset>],
    chosen: Option<&AssetRef>,
) -> Vec<Candidate> {
    let mut skeletons = Vec::new();
    if let Some(chosen) = chosen {
        skeletons.push(chosen.clone());
    } else {
        skeletons.extend(
            assets
                .iter()
                .filter(|asset| asset.fox_skeleton().is_some())
                .cloned()
                .map(AssetRef::File),
        );
        // It comes last, so that it loses every tie with a real model.
        skeletons.extend(built_in::for_clip(clip).map(AssetRef::BuiltIn));
    }
    let mut candidates = Vec::new();
    for skeleton in &skeletons {
        candidates.extend(
            rigs.iter()
                .filter_map(|rig| Candidate::new(clip, rig.as_ref(), skeleton.clone())),
        );
    }
    candidates.retain(|candidate| candidate.suits() || candidate.is_named());
    candidates
}

/// Those that fit about equally well; or, if none fits, those that lack the fewest bones.
fn best_fitting(candidates: Vec<Candidate>, samples: &Samples) -> Vec<Candidate> {
    let best_share = candidates.iter().map(Candidate::share).fold(0.0, f32::max);
    let (mut fitting, mut poor): (Vec<_>, Vec<_>) = candidates
        .into_iter()
        .partition(|candidate| candidate.fits(samples));
    // Under a rig, `fits` has looked at the limbs. Without one there is only the count to go by.
    fitting.retain(|candidate| {
        candidate.rig.is_some() || candidate.share() >= NEARLY_AS_MANY * best_share
    });
    if fitting.is_empty() {
        poor.retain(|candidate| candidate.share() == best_share);
        return poor;
    }
    fitting
}

/// The one with the strongest claim; among equals the most complete, then the one that reaches best, then the first.
fn strongest(mut candidates: Vec<Candidate>, kin: &Kin, samples: &Samples) -> Option<Candidate> {
    let standing = |candidate: &Candidate| {
        let claim = candidate
            .skeleton
            .asset()
            .map_or_else(Claim::default, |model| kin.claim_of(model));
        (claim, candidate.matched)
    };
    let best_standing = candidates.iter().map(standing).max()?;
    candidates.retain(|candidate| standing(candidate) == best_standing);
    if candidates.len() == 1 {
        return candidates.pop();
    }
    candidates.into_iter().min_by_key(|candidate| {
        let is_beside = candidate
            .skeleton
            .asset()
            .is_some_and(|model| kin.is_beside(model));
        (candidate.shortfall(samples), Reverse(is_beside))
    })
}

/// A facial clip fits a head best; if the head's body was named too, show both.
fn body_of(library: &Library, skeleton: AssetRef) -> AssetRef {
    let Some(part) = skeleton
        .asset()
        .filter(|asset| asset.rank == Rank::Named)
        .and_then(|asset| asset.fox_skeleton())
    else {
        return skeleton;
    };
    let is_body = |asset: &&Arc<Asset>| {
        asset.rank == Rank::Named
            && asset
                .fox_skeleton()
                .is_some_and(|body| attaches_to(part, body))
    };
    library
        .assets
        .iter()
        .rfind(is_body)
        .cloned()
        .map_or(skeleton.clone(), AssetRef::File)
}

fn sample_clips(library: &Library, entry: &ClipEntry, clip: &Arc<Clip>) -> Vec<Arc<Clip>> {
    let entries = library
        .archive(entry.id.archive)
        .map(|archive| archive.clips.as_slice())
        .unwrap_or_default();
    let spread = entries
        .iter()
        .step_by(entries.len().div_ceil(SAMPLED_CLIPS).max(1));
    let samples: Vec<_> = spread
        .filter_map(|entry| library.decode(entry).ok())
        .filter(|other| shape_of(other) == shape_of(clip))
        .map(Arc::new)
        .collect();
    if samples.is_empty() {
        vec![clip.clone()]
    } else {
        samples
    }
}

fn need(clip: &Clip, rig: Option<&AssetRef>) -> String {
    let chains = clip.body_tracks().count();
    match (&clip.rig_segments, rig) {
        (Some(segments), None) => {
            format!(
                "these clips need a rig with {chains} chains and {} curves. Drop its .frig and its model, or the .fpk that holds them",
                segments.len()
            )
        }
        (Some(_), Some(rig)) => format!(
            "these clips fit the rig {}, but need its skeleton too. Drop the model (.fmdl), or for PES the .ask",
            rig.name()
        ),
        (None, _) => {
            let bones = clip
                .tracks
                .iter()
                .filter(|track| matches!(track.target, Target::Bone(_)));
            let first = bones.clone().next().map_or("", |track| &track.name);
            format!(
                "these clips move {} bones ({first} is one) of a model that is not open. Drop its .fmdl, or the .fpk that holds it",
                bones.count()
            )
        }
    }
}
