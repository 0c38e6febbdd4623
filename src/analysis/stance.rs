//! Whether a figure stands, crouches or lies when a clip starts and ends.
//!
//! Heights are those of the solved pose, as shares of the same figure's height at rest.

use std::sync::Arc;

use super::body::Body;
use super::every_clip::map_clips;
use super::facts::Facts;
use crate::anim::{BoneIndex, BoundClip, Pose, PoseOptions};
use crate::catalog::ClipEntry;
use crate::library::Library;
use crate::progress::Progress;

/// The head of a person who walks with bent knees is at 0.85, and that of one who sneaks at 0.6.
/// One who sits on the ground has it at 0.4, and one who aims while prone at 0.2.
const TWO_LEGS: Limits = Limits {
    standing: 0.72,
    lying: 0.3,
};
/// These are for the shoulders and hips together, as an animal lowers its head to graze. A
/// galloping dog has them at 0.7, and a sitting one at 0.55.
const FOUR_LEGS: Limits = Limits {
    standing: 0.65,
    lying: 0.42,
};
/// A figure that is bent, and whose lowest joint is higher than this, hangs or is carried.
const OFF_THE_GROUND: f32 = 0.3;
/// A figure whose head is above its hips by more than this share of its back sits, however low.
const SITTING_UP: f32 = 0.55;
/// A head that is further than this below the hips is upside down.
const UPSIDE_DOWN: f32 = 0.1;

/// How a figure holds itself. Sitting and kneeling count as crouching.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Standing,
    Crouching,
    Lying,
}

impl Stance {
    /// The word for it in a search and in the window.
    pub fn word(self) -> &'static str {
        match self {
            Self::Standing => "standing",
            Self::Crouching => "crouching",
            Self::Lying => "lying",
        }
    }

    /// Returns the stance that people mean by `word`, which is in lower case.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "stand" | "stands" | "standing" | "upright" => Some(Self::Standing),
            "crouch" | "crouches" | "crouched" | "crouching" | "squat" | "squatting" | "kneel"
            | "kneeling" | "sneak" | "sneaking" | "sit" | "sitting" => Some(Self::Crouching),
            "lie" | "lies" | "lying" | "laying" | "prone" | "supine" | "crawl" | "crawling" => {
                Some(Self::Lying)
            }
            _ => None,
        }
    }
}

/// The stances of a clip. A figure that hangs, tumbles or is carried has none at that moment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stances {
    pub start: Option<Stance>,
    pub end: Option<Stance>,
    /// The height of the figure's hips at rest, in metres.
    pub leg_length: f32,
}

impl Stances {
    /// Solves the first and last poses. A prop, a face and a clip that leaves the legs alone have
    /// no stances.
    pub fn of(bound: &BoundClip) -> Option<Self> {
        let skeleton = &bound.figure.skeleton;
        let body = Body::of(skeleton)?;
        let is_in_leg = |bone| body.legs.iter().any(|leg| leg.contains(&bone));
        let moves_legs = bound.driven_bones().any(is_in_leg);
        if !moves_legs || bound.is_additive() {
            return None;
        }
        let rest = Heights::of(&body, |bone| skeleton.model_space(bone).translation.y);
        if rest.top <= rest.lowest {
            return None;
        }
        let limits = match body.head {
            Some(_) => TWO_LEGS,
            None => FOUR_LEGS,
        };
        let mut pose = Pose::default();
        let mut stance_at = |time: f32| {
            pose.solve(bound, time, &PoseOptions::default());
            Heights::of(&body, |bone| pose.bones[bone].translation.y).stance(rest, limits)
        };
        Some(Self {
            start: stance_at(0.0),
            end: stance_at(bound.clip.timing.duration),
            leg_length: rest.hips - rest.lowest,
        })
    }

    /// Returns the stances of an open clip on what it plays on, and solves them only once.
    pub fn gather(library: &Library, entry: &ClipEntry) -> Option<Self> {
        if !entry.moves_bones {
            return None;
        }
        *library.bound_summary(entry, || {
            let clip = library.decode(entry).ok()?;
            Facts::remember(library, entry, &clip);
            Self::of(&library.bind(entry, Arc::new(clip)).bound)
        })
    }

    /// Works out the stances and the facts of every open clip, on every core and with one decoding.
    pub fn gather_with_facts(library: &Library, progress: &Progress) {
        let entries: Vec<Arc<ClipEntry>> = library.clips().cloned().collect();
        map_clips(&entries, progress, |entry| {
            Self::gather(library, entry);
            Facts::gather(library, entry);
        });
    }

    /// Tells whether the clip starts or ends in `stance`.
    pub fn has(self, stance: Stance) -> bool {
        self.start == Some(stance) || self.end == Some(stance)
    }
}

/// The shares of its height at rest that part a figure's stances.
#[derive(Clone, Copy)]
struct Limits {
    /// A figure stands if it is at least this tall.
    standing: f32,
    /// It lies if it is lower than this.
    lying: f32,
}

/// The heights of a body's joints in one pose, in metres.
#[derive(Clone, Copy)]
struct Heights {
    /// That of the head, or else of the hips.
    top: f32,
    hips: f32,
    lowest: f32,
}

impl Heights {
    fn of(body: &Body, height_of: impl Fn(BoneIndex) -> f32) -> Self {
        let sum: f32 = body.legs.iter().map(|leg| height_of(leg[0])).sum();
        let hips = sum / body.legs.len() as f32;
        let top = match body.head {
            Some(head) => height_of(head),
            None => hips,
        };
        let mut lowest = top;
        for &bone in body.legs.iter().flatten() {
            lowest = lowest.min(height_of(bone));
        }
        Self { top, hips, lowest }
    }

    fn stance(self, rest: Self, limits: Limits) -> Option<Stance> {
        let size = rest.top - rest.lowest;
        let top = (self.top - self.lowest) / size;
        let hips = (self.hips - self.lowest) / size;
        let sits_up = self.top - self.hips > SITTING_UP * (rest.top - rest.hips);
        if top >= limits.standing {
            Some(Stance::Standing)
        } else if self.lowest / size > OFF_THE_GROUND {
            None
        } else if top.max(hips) < limits.lying && !sits_up {
            Some(Stance::Lying)
        } else if top >= hips - UPSIDE_DOWN {
            Some(Stance::Crouching)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests;
