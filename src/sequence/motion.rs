//! A schedule on a figure: something that gives a pose at a time, like a single clip.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::document::Compiled;
use super::events;
use super::replay::instant::INSTANT;
use super::replay::layer::Layer;
use super::replay::schedule::Schedule;
use super::root_path::{BoundClips, RootPath};
use crate::anim::{
    BoundClip, ChannelMirror, Event, Figure, Mixer, Motion, PerChain, PointMixer, Timing, Transform,
};
use crate::formats::limits;
use crate::library::{Library, ResolvedClip};
use crate::problem::Problem;

/// A clip that ends with the sequence has left its layer at the end itself, so the last pose is
/// taken this much earlier.
const BEFORE_THE_END: f64 = 5.0 * INSTANT;

/// The main character of a compiled sequence, with its clips decoded and bound.
#[derive(Debug)]
pub struct SequenceMotion {
    pub compiled: Arc<Compiled>,
    /// The first clip of the lowest layer. The whole sequence plays on its figure.
    pub lead: ResolvedClip,
    bound_clips: BoundClips,
    /// For each lane, the weight of each chain, unless it moves the whole body.
    masks: Vec<Option<PerChain<f32>>>,
    root_path: RootPath,
    mirror: ChannelMirror,
}

impl SequenceMotion {
    /// Returns `None` if the sequence plays no open clip.
    ///
    /// A clip that cannot be read, or does not suit the figure, is added to `problems`.
    pub fn new(
        compiled: Arc<Compiled>,
        library: &Library,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        let (lead, bound_clips) = bind_clips(&compiled, library, problems)?;
        let mut masks = Vec::new();
        for lane in &compiled.schedule.lanes {
            masks.push(if lane.is_base {
                None
            } else {
                lead.bound.figure.mask(&lane.mask)
            });
        }
        let root_path = match base_layer(&compiled.schedule) {
            Some(layer) => RootPath::new(layer, &bound_clips),
            None => RootPath::default(),
        };
        Some(Self {
            mirror: ChannelMirror::new(&lead.bound.figure),
            compiled,
            lead,
            bound_clips,
            masks,
            root_path,
        })
    }

    fn playing<'a>(&'a self, layer: &'a Layer, time: f32) -> impl Iterator<Item = PlayingClip<'a>> {
        let schedule = &self.compiled.schedule;
        let effective = schedule.effective(schedule.main_context, layer, time.into());
        effective.filter_map(move |active| {
            Some(PlayingClip {
                bound: self.bound_clips.get(&active.play.clip)?,
                time: layer.clip_time(&active, time.into()) as f32,
                weight: active.weight as f32,
                mask: self.masks[active.play.scope].as_ref(),
                is_mirrored: active.play.animation.is_mirrored,
            })
        })
    }
}

/// A clip as it plays on one layer at one moment.
struct PlayingClip<'a> {
    bound: &'a BoundClip,
    time: f32,
    weight: f32,
    mask: Option<&'a PerChain<f32>>,
    is_mirrored: bool,
}

/// Layer 0 of the main character, which alone moves the root.
fn base_layer(schedule: &Schedule) -> Option<&Layer> {
    schedule.main_layers().find(|layer| layer.number == 0)
}

/// The numbers of the clips that the main character plays, each once, from the lowest layer up.
fn played_clips(schedule: &Schedule) -> Vec<usize> {
    let mut seen = HashSet::new();
    schedule
        .main_layers()
        .flat_map(Layer::plays)
        .map(|play| play.clip)
        .filter(|clip| seen.insert(*clip))
        .collect()
}

/// Resolves the first clip that can be read, and binds every clip to the figure of that one.
fn bind_clips(
    compiled: &Compiled,
    library: &Library,
    problems: &mut Vec<Problem>,
) -> Option<(ResolvedClip, BoundClips)> {
    let mut lead = None;
    let mut bound_clips = BoundClips::new();
    let mut key_budget = limits::SEQUENCE_KEYS.budget();
    for number in played_clips(&compiled.schedule) {
        let Some(entry) = compiled.clip_finder.entries.get(number) else {
            continue;
        };
        let clip = match library.clip(entry) {
            Ok(clip) => clip,
            Err(problem) => {
                problems.push(problem);
                continue;
            }
        };
        if let Err(error) = key_budget.spend(clip.key_count()) {
            let message = format!("it and the clips after it are left out: {error}");
            problems.push(library.problem(entry, message));
            break;
        }
        let lead = lead.get_or_insert_with(|| library.bind(entry, clip.clone()));
        let bound = BoundClip::new(clip, lead.bound.figure.clone());
        if bound.driven_bones().next().is_none() && !bound.figure.skeleton.is_empty() {
            let message =
                "it is made for another rig than the sequence's first clip, and moves nothing";
            problems.push(library.problem(entry, message).into_warning());
        }
        bound_clips.insert(number, bound);
    }
    Some((lead?, bound_clips))
}

impl Motion for SequenceMotion {
    fn figure(&self) -> &Arc<Figure> {
        &self.lead.bound.figure
    }

    fn timing(&self) -> Timing {
        Timing {
            duration: self.compiled.schedule.length as f32,
            frame_rate: self.lead.bound.timing().frame_rate,
            loops: false,
        }
    }

    fn root_at(&self, time: f32) -> Transform {
        match base_layer(&self.compiled.schedule) {
            Some(layer) => self.root_path.at(layer, &self.bound_clips, time.into()),
            None => Transform::IDENTITY,
        }
    }

    fn bound(&self) -> Option<&BoundClip> {
        None
    }

    fn end(&self) -> f32 {
        (self.compiled.schedule.end - BEFORE_THE_END).max(0.0) as f32
    }

    fn events(&self) -> Cow<'_, [Event]> {
        let schedule = &self.compiled.schedule;
        events::gather(schedule.main_layers(), &self.bound_clips, schedule.length).into()
    }

    fn mix_point(&self, time: f32, mixer: &mut PointMixer) {
        for layer in self.compiled.schedule.main_layers() {
            for clip in self.playing(layer, time) {
                if clip.is_mirrored {
                    // Its points were made for the limbs of the other side.
                    mixer.add_without_point(clip.weight, clip.mask);
                } else {
                    mixer.add(clip.bound, clip.time, clip.weight, clip.mask);
                }
            }
            mixer.finish_layer();
        }
    }

    fn mix(&self, time: f32, mixer: &mut Mixer) -> Transform {
        let schedule = &self.compiled.schedule;
        mixer.begin(self.figure());
        for layer in schedule.main_layers() {
            for clip in self.playing(layer, time) {
                let mirror = if clip.is_mirrored {
                    Some(&self.mirror)
                } else {
                    None
                };
                mixer.add_mirrored(clip.bound, clip.time, clip.weight, clip.mask, mirror);
            }
            mixer.finish_layer(self.figure());
        }
        self.root_at(time)
    }
}
