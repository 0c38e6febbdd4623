//! Judges whether a clip could have been made for a skeleton.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use super::demand::{Demand, shape_of};
use crate::anim::{BoundClip, Clip, Figure, Pose, PoseOptions, Skeleton};
use crate::cache::key_of;
use crate::catalog::{BoneLayout, ClipEntry};
use crate::families::context::Context;
use crate::families::fox::assets::{LoadedRig, Origin};
use crate::families::fox::stored_clip::StoredClip;

/// Reach is judged on this many clips of the archive, at these points of each.
const SAMPLED_CLIPS: usize = 16;
const SAMPLED_PHASES: [f32; 3] = [0.0, 0.35, 0.7];
/// No target counts as missed by more metres than this, so that one wild key cannot decide.
const LARGEST_SHORTFALL: f32 = 0.2;
/// Limbs that fall short by more millimetres than this on average are another creature's.
const FOREIGN_SHORTFALL: u32 = 10;
/// Creatures share the names of their main bones: a soldier has 58 % of those that a raven's clip
/// moves, and the raven itself 77 %.
const FITTING_SHARE: f32 = 2.0 / 3.0;

/// A skeleton that a clip could play on.
pub struct Candidate<'a> {
    pub demand: &'a Demand,
    pub skeleton: Origin,
    pub layout: Arc<BoneLayout>,
    /// How many of the demanded bones it has.
    pub matched: usize,
}

impl<'a> Candidate<'a> {
    /// Returns `None` if `skeleton` has no bones that Fox clips can play on.
    pub fn new(demand: &'a Demand, skeleton: Origin) -> Option<Self> {
        let layout = skeleton.layout()?;
        Some(Self {
            matched: demand.count_matched(&layout),
            demand,
            skeleton,
            layout,
        })
    }

    pub fn share(&self) -> f32 {
        self.demand.share(self.matched)
    }
}

/// Judges candidates for one clip, and remembers the slow parts of that.
pub struct Judge<'a> {
    context: &'a Context<'a>,
    entry: &'a ClipEntry,
    clip: &'a Arc<Clip>,
    /// Some clips of the archive. They are decoded only if reach has to be judged.
    samples: OnceCell<Vec<Arc<Clip>>>,
    /// The shortfalls that have been measured, by rig and bone layout.
    shortfalls: RefCell<HashMap<u64, u32>>,
}

impl<'a> Judge<'a> {
    pub fn new(context: &'a Context<'a>, entry: &'a ClipEntry, clip: &'a Arc<Clip>) -> Self {
        Self {
            context,
            entry,
            clip,
            samples: OnceCell::new(),
            shortfalls: RefCell::default(),
        }
    }

    /// Tells whether the clip could have been made for the candidate.
    pub fn fits(&self, candidate: &Candidate) -> bool {
        let demand = candidate.demand;
        if candidate.matched == demand.bones.len() {
            return true;
        }
        let mut trunk_and_limbs = demand.trunk_and_limbs.iter();
        if !trunk_and_limbs.all(|hash| candidate.layout.has(*hash)) {
            return false;
        }
        if demand.has_limbs {
            self.shortfall(candidate) <= FOREIGN_SHORTFALL
        } else {
            candidate.share() >= FITTING_SHARE
        }
    }

    /// Returns the mean distance by which limbs fall short of their targets, in whole millimetres.
    pub fn shortfall(&self, candidate: &Candidate) -> u32 {
        let Some(rig) = &candidate.demand.rig else {
            return 0;
        };
        if !candidate.demand.has_limbs {
            return 0;
        }
        let key = key_of((rig.origin.key(), candidate.layout.digest));
        let mut shortfalls = self.shortfalls.borrow_mut();
        *shortfalls
            .entry(key)
            .or_insert_with(|| self.measure_shortfall(rig, &candidate.skeleton))
    }

    fn measure_shortfall(&self, rig: &LoadedRig, skeleton: &Origin) -> u32 {
        let Ok(skeleton) = skeleton.skeleton(self.context) else {
            return u32::MAX;
        };
        let figure = Figure::new(Skeleton::clone(&skeleton), Some(rig.rig.clone()));
        let figure = Arc::new(figure);
        let mut pose = Pose::default();
        let mut total = 0.0;
        let mut count = 0;
        for clip in self.samples.get_or_init(|| self.decode_samples()) {
            let bound = BoundClip::new(clip.clone(), figure.clone());
            for phase in SAMPLED_PHASES {
                let time = phase * clip.timing.duration;
                pose.solve(&bound, time, &PoseOptions::default());
                for goal in &pose.goals {
                    total += goal.shortfall.min(LARGEST_SHORTFALL);
                    count += 1;
                }
            }
        }
        (1000.0 * total / count.max(1) as f32) as u32
    }

    /// Decodes clips from all over the archive, and keeps those of this clip's shape.
    fn decode_samples(&self) -> Vec<Arc<Clip>> {
        let mut samples = Vec::new();
        if let Some(archive) = self.context.catalog.archive(self.entry.id.archive) {
            let shape = shape_of(self.clip);
            let step = archive.clips.len().div_ceil(SAMPLED_CLIPS).max(1);
            for entry in archive.clips.iter().step_by(step) {
                if let Ok(stored) = StoredClip::read(self.context, entry)
                    && let Ok(clip) = stored.decode(self.context)
                    && shape_of(&clip) == shape
                {
                    samples.push(Arc::new(clip));
                }
            }
        }
        if samples.is_empty() {
            samples.push(self.clip.clone());
        }
        samples
    }
}
