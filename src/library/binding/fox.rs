//! Picks the rig and the skeleton of a Fox clip by how well they fit.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Binding, shape_of};
use crate::anim::{Clip, Drive, Figure, Pose, PoseOptions, Skeleton, Take, Target};
use crate::import::built_in;
use crate::library::cast::{Supplier, attaches_to};
use crate::library::nearby::Reach;
use crate::library::{Asset, ClipEntry, Library, Rank};

/// Reach is judged on this many clips of the archive, at these points of each.
const SAMPLED_CLIPS: usize = 16;
const SAMPLED_PHASES: [f32; 3] = [0.0, 0.35, 0.7];
/// Mean shortfalls closer than this are a tie.
const TIE: f32 = 0.001;
/// Keeps one wild target from deciding.
const LARGEST_SHORTFALL: f32 = 0.2;

struct Candidate {
    rig: Option<Supplier>,
    skeleton: Supplier,
    /// How many of the bones that the clip drives it has, and how many those are.
    matched: usize,
    wanted: usize,
}

impl Candidate {
    fn new(clip: &Clip, rig: Option<&Supplier>, skeleton: Supplier) -> Option<Self> {
        let hashes: Vec<u32> = match rig.and_then(Supplier::rig) {
            Some(rig) => {
                rig.drives().flat_map(Drive::joints).filter_map(|joint| rig.joints.get(*joint).copied()).collect()
            }
            None => clip
                .tracks
                .iter()
                .filter_map(|track| if let Target::Bone(hash) = track.target { Some(hash) } else { None })
                .collect(),
        };
        let bones = skeleton.skeleton()?;
        let matched = hashes.iter().filter(|hash| bones.find(**hash).is_some()).count();
        // A rig works in root space, so a skeleton without its first bone is only a part of the body.
        let is_whole = rig.is_none() || hashes.first().is_some_and(|first| bones.find(*first).is_some());
        (matched > 0 && is_whole).then(|| Self { rig: rig.cloned(), matched, wanted: hashes.len(), skeleton })
    }

    fn suits(&self) -> bool {
        self.matched * if self.rig.is_some() { 3 } else { 2 } >= self.wanted
    }

    fn is_named(&self) -> bool {
        self.skeleton.asset().is_some_and(|asset| asset.rank == Rank::Named)
    }

    /// The mean distance by which limbs fall short of their targets, in steps of `TIE`.
    fn shortfall(&self, samples: &[Arc<Clip>]) -> u32 {
        let (Some(rig), Some(skeleton)) = (self.rig.as_ref().and_then(Supplier::rig), self.skeleton.skeleton()) else {
            return 0;
        };
        let figure = Arc::new(Figure::new(Skeleton::clone(skeleton), Some(rig.clone()), Vec::new()));
        let (mut pose, mut misses) = (Pose::default(), Vec::new());
        for take in samples.iter().map(|clip| Take::new(clip.clone(), figure.clone())) {
            for phase in SAMPLED_PHASES {
                let timing = take.clip.timing;
                pose.solve(
                    &take,
                    if timing.is_pose() { 0.0 } else { phase * timing.duration },
                    &PoseOptions::default(),
                );
                misses.extend(pose.goals.iter().map(|goal| goal.shortfall.min(LARGEST_SHORTFALL)));
            }
        }
        (misses.iter().sum::<f32>() / misses.len().max(1) as f32 / TIE) as u32
    }
}

/// The rigs that fit, best claim first. A rigless clip gets a single `None`.
fn rigs(clip: &Clip, assets: &[Arc<Asset>]) -> Vec<Option<Supplier>> {
    let Some(segments) = &clip.rig_segments else { return vec![None] };
    let files = assets
        .iter()
        .cloned()
        .map(Supplier::File)
        .filter(|file| file.rig().is_some_and(|rig| rig.fits(clip.body_tracks().count(), segments)));
    let (named, others): (Vec<_>, Vec<_>) =
        files.partition(|file| file.asset().is_some_and(|asset| asset.rank == Rank::Named));
    let mut rigs: Vec<Supplier> = Vec::new();
    for rig in named.into_iter().chain(built_in::for_clip(clip).map(Supplier::BuiltIn)).chain(others) {
        if rigs.iter().all(|known| known.rig() != rig.rig()) {
            rigs.push(rig);
        }
    }
    rigs.into_iter().map(Some).collect()
}

pub fn suits(library: &Library, asset: &Asset, entry: &ClipEntry, clip: &Clip) -> bool {
    let rigs = || rigs(clip, &library.assets_near(&entry.source, Reach::Folder));
    let candidate =
        |rig: &Option<Supplier>| Candidate::new(clip, rig.as_ref(), Supplier::File(Arc::new(asset.clone())));
    asset.fox_skeleton().is_some() && rigs().iter().filter_map(candidate).any(|candidate| candidate.suits())
}

pub fn bind(library: &Library, entry: &ClipEntry, clip: &Arc<Clip>, chosen: Option<Supplier>) -> Binding {
    let samples = std::cell::LazyCell::new(|| sample_clips(library, entry, clip));
    let (mut best, mut first_rig) = (None, None);
    for reach in Reach::WIDENING {
        let assets = library.assets_near(&entry.source, reach);
        let rigs = rigs(clip, &assets);
        first_rig = rigs.first().cloned().flatten();
        let files = assets.iter().filter(|asset| asset.fox_skeleton().is_some()).cloned().map(Supplier::File);
        let skeletons: Vec<Supplier> = match &chosen {
            Some(chosen) => vec![chosen.clone()],
            None => built_in::for_clip(clip).map(Supplier::BuiltIn).into_iter().chain(files).collect(),
        };
        let pairs = skeletons
            .iter()
            .flat_map(|skeleton| rigs.iter().filter_map(|rig| Candidate::new(clip, rig.as_ref(), skeleton.clone())));
        let mut candidates: Vec<Candidate> =
            pairs.filter(|candidate| candidate.suits() || candidate.is_named()).collect();

        // Named files win; then the most bones; then reach. On a tie the earlier wins, and the built-in one is first.
        let claim = |candidate: &Candidate| {
            (candidate.suits(), candidate.is_named(), candidate.matched * 1000 / candidate.wanted)
        };
        let best_claim = candidates.iter().map(claim).max();
        candidates.retain(|candidate| Some(claim(candidate)) == best_claim);
        let is_settled = |candidate: &Candidate| candidate.suits() && candidate.skeleton.asset().is_some();
        let needs_reach = candidates.len() > 1 || !candidates.iter().all(is_settled);
        let scored = candidates.into_iter().map(|candidate| {
            (if needs_reach && candidate.rig.is_some() { candidate.shortfall(&samples) } else { 0 }, candidate)
        });
        best = scored.min_by_key(|(shortfall, candidate)| (*shortfall, Reverse(kinship(candidate, entry))));
        if best.as_ref().is_some_and(|(shortfall, best)| {
            is_settled(best) || (best.suits() && (*shortfall == 0 || chosen.is_some()))
        }) {
            break;
        }
    }
    match best {
        Some((_, best)) => Binding { cast: library.cast(best.rig, Some(body_of(library, best.skeleton))), need: None },
        None => Binding { need: Some(need(clip, first_rig.as_ref())), cast: library.cast(first_rig, None) },
    }
}

/// Breaks ties between files: the built-in skeleton, then the clip's own package, then a shared start of name.
fn kinship(candidate: &Candidate, entry: &ClipEntry) -> (bool, bool, usize) {
    let Some(asset) = candidate.skeleton.asset() else { return (true, true, 0) };
    let shared = asset
        .source
        .stem()
        .bytes()
        .zip(entry.source.stem().bytes())
        .take_while(|(a, b)| a.eq_ignore_ascii_case(b))
        .count();
    (false, asset.source.is_beside(&entry.source), if shared > 3 { shared } else { 0 })
}

/// A facial clip fits a head best; if the head's body was named too, show both.
fn body_of(library: &Library, skeleton: Supplier) -> Supplier {
    let Some(part) = skeleton.asset().filter(|asset| asset.rank == Rank::Named).and_then(|asset| asset.fox_skeleton())
    else {
        return skeleton;
    };
    let is_body = |asset: &&Arc<Asset>| {
        asset.rank == Rank::Named && asset.fox_skeleton().is_some_and(|body| attaches_to(part, body))
    };
    library.assets.iter().rfind(is_body).cloned().map_or(skeleton.clone(), Supplier::File)
}

fn sample_clips(library: &Library, entry: &ClipEntry, clip: &Arc<Clip>) -> Vec<Arc<Clip>> {
    let entries = library.archive(entry.id.archive).map(|archive| archive.clips.as_slice()).unwrap_or_default();
    let spread = entries.iter().step_by(entries.len().div_ceil(SAMPLED_CLIPS).max(1));
    let samples: Vec<_> = spread
        .filter_map(|entry| library.decode(entry).ok())
        .filter(|other| shape_of(other) == shape_of(clip))
        .map(Arc::new)
        .collect();
    if samples.is_empty() { vec![clip.clone()] } else { samples }
}

fn need(clip: &Clip, rig: Option<&Supplier>) -> String {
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
            let bones = clip.tracks.iter().filter(|track| matches!(track.target, Target::Bone(_)));
            let first = bones.clone().next().map_or("", |track| &track.name);
            format!(
                "these clips move {} bones ({first} is one) of a model that is not open. Drop its .fmdl, or the .fpk that holds it",
                bones.count()
            )
        }
    }
}
