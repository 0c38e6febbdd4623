//! A schedule on a figure: something that gives a pose at a time, like a single clip.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::document::Compiled;
use super::events;
use super::replay::instant::INSTANT;
use super::replay::layer::{Active, Layer};
use super::root_path::{BoundClips, RootPath};
use super::setup::characters::SetupCharacter;
use crate::anim::blend_space::Example;
use crate::anim::{
    BoundClip, ChannelMirror, Event, Figure, LayerPlace, Mixer, Motion, PerChain, PointMixer,
    Timing, Transform,
};
use crate::formats::limits;
use crate::library::{Library, ResolvedClip};
use crate::problem::Problem;

/// A clip that ends with the sequence has left its layer at the end itself, so the last pose is
/// taken this much earlier.
const BEFORE_THE_END: f64 = 5.0 * INSTANT;

/// One character of a compiled sequence, with its clips decoded and bound.
#[derive(Debug)]
pub struct SequenceMotion {
    pub compiled: Arc<Compiled>,
    /// The character's position in the setup.
    pub character: usize,
    /// The first clip of the lowest layer, on the character's own model or else on what suits that
    /// clip. All of its clips play on that figure.
    pub lead: ResolvedClip,
    /// Whether it plays on the model that its setup names, and so by the engine's own layer rules.
    /// Any other figure blends by rig unit, through the masks of its lanes.
    has_own_model: bool,
    bound_clips: BoundClips,
    /// The examples of each of those clips that is a blend space.
    bound_examples: HashMap<usize, Vec<BoundClip>>,
    /// For each lane, the weight of each chain, unless it moves the whole body.
    masks: Vec<Option<PerChain<f32>>>,
    root_path: RootPath,
    mirror: ChannelMirror,
}

impl Compiled {
    /// Whether the clip is an aim pose, which has a weight in the schedule and is never played.
    pub fn is_aim_pose(&self, playing: &super::Playing) -> bool {
        let entry = self.clip_finder.entries.get(playing.clip_number);
        entry.is_some_and(|entry| entry.is_aim_pose)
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

impl SequenceMotion {
    /// The motion of the main character.
    pub fn new(
        compiled: Arc<Compiled>,
        library: &Library,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        let main = compiled.schedule.main_character;
        Self::of_character(compiled, main, library, problems)
    }

    /// Returns `None` if the character has no model, and plays no open clip.
    ///
    /// A clip that cannot be read, or does not suit the figure, is added to `problems`.
    pub fn of_character(
        compiled: Arc<Compiled>,
        character: usize,
        library: &Library,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        let (lead, bound_clips) = bind_clips(&compiled, character, library, problems)?;
        let mut masks = Vec::new();
        for lane in &compiled.schedule.lanes {
            masks.push(if lane.is_base {
                None
            } else {
                lead.bound.figure.mask(&lane.mask)
            });
        }
        let root_path = match compiled.schedule.base_layer_of(character) {
            Some(layer) => RootPath::new(layer, &bound_clips),
            None => RootPath::default(),
        };
        Some(Self {
            bound_examples: bind_examples(&compiled, &bound_clips),
            mirror: ChannelMirror::new(&lead.bound.figure),
            has_own_model: compiled.clip_finder.model_of(character).is_some(),
            compiled,
            character,
            lead,
            bound_clips,
            masks,
            root_path,
        })
    }

    /// The character as its setup describes it.
    pub fn setup_character(&self) -> Option<&SetupCharacter> {
        self.compiled.schedule.characters.get(self.character)
    }

    /// Whether there is anything to pose or to draw.
    pub fn has_figure(&self) -> bool {
        self.has_own_model || !self.figure().skeleton.is_empty()
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.compiled.schedule.layers_of(self.character)
    }

    /// The clips that play on `layer`, the newest first.
    fn playing<'a>(&'a self, layer: &'a Layer, time: f32) -> impl Iterator<Item = PlayingClip<'a>> {
        let schedule = &self.compiled.schedule;
        let context = schedule.context_of(self.character).unwrap_or_default();
        let effective = schedule.effective(context, layer, time.into());
        effective.flat_map(move |active| {
            let examples = self.playing_examples(layer, active, time);
            let plain = match examples {
                Some(_) => None,
                None => self.playing_clip(layer, active, time),
            };
            examples.into_iter().flatten().chain(plain)
        })
    }

    fn playing_clip(&self, layer: &Layer, active: Active, time: f32) -> Option<PlayingClip<'_>> {
        Some(PlayingClip {
            bound: self.bound_clips.get(&active.play.clip)?,
            time: layer.clip_time(&active, time.into()) as f32,
            weight: active.weight as f32,
            mask: self.masks[active.play.scope].as_ref(),
            is_mirrored: active.play.animation.is_mirrored,
        })
    }

    /// The examples that play in place of `active`, if it is a blend space.
    fn playing_examples<'a>(
        &'a self,
        layer: &'a Layer,
        active: Active,
        time: f32,
    ) -> Option<impl Iterator<Item = PlayingClip<'a>> + use<'a>> {
        let state = layer.blend_state(active.index, time.into())?;
        let examples = self.bound_examples.get(&active.play.clip)?;
        let whole = self.playing_clip(layer, active, time)?;
        let samples = state.weighting.samples(state.phase);
        Some(samples.map(move |sample| PlayingClip {
            bound: &examples[sample.example],
            time: sample.time,
            weight: whole.weight * sample.weight,
            ..whole
        }))
    }

    fn mix_by_rig_unit(&self, time: f32, mixer: &mut Mixer) {
        mixer.begin(self.figure());
        for layer in self.layers() {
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
    }

    fn mix_by_joint(&self, time: f32, mixer: &mut Mixer) {
        mixer.begin_joints(self.figure());
        for layer in self.layers() {
            let place = match layer.number {
                0 => LayerPlace::Base,
                _ => LayerPlace::Upper,
            };
            add_oldest_first(&mut self.playing(layer, time), place, mixer);
            mixer.finish_joint_layer(self.figure());
        }
    }
}

/// Adds a layer's few clips in reverse, with no buffer to hold them.
fn add_oldest_first<'a>(
    newest_first: &mut impl Iterator<Item = PlayingClip<'a>>,
    place: LayerPlace,
    mixer: &mut Mixer,
) {
    if let Some(clip) = newest_first.next() {
        add_oldest_first(newest_first, place, mixer);
        mixer.add_joints(clip.bound, clip.time, clip.weight, place);
    }
}

/// The numbers of the clips that `character` plays, each once, from the lowest layer up.
fn played_clips(compiled: &Compiled, character: usize) -> Vec<usize> {
    let schedule = &compiled.schedule;
    let mut seen = HashSet::new();
    let mut clips = Vec::new();
    for play in schedule.layers_of(character).flat_map(Layer::plays) {
        let player = schedule.bound_in_place_of(character, play.start);
        if player.is_some_and(|player| compiled.shares_figure(character, player))
            && seen.insert(play.clip)
        {
            clips.push(play.clip);
        }
    }
    clips
}

/// Binds the character's clips to its own model, or else to the figure of the first that can be
/// read.
fn bind_clips(
    compiled: &Compiled,
    character: usize,
    library: &Library,
    problems: &mut Vec<Problem>,
) -> Option<(ResolvedClip, BoundClips)> {
    let model = compiled.clip_finder.model_of(character);
    let mut lead = None;
    let mut bound_clips = BoundClips::new();
    let mut key_budget = limits::SEQUENCE_KEYS.budget();
    for number in played_clips(compiled, character) {
        let Some(entry) = compiled.clip_finder.entries.get(number) else {
            continue;
        };
        // An aim pose is a table of directions for IK, which fragments name like any clip.
        if entry.is_aim_pose {
            continue;
        }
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
        let lead = lead.get_or_insert_with(|| match model {
            Some(model) => library.on_bare_model(clip.clone(), model),
            None => library.bind_as_saved(entry, clip.clone(), &compiled.clip_finder.saved_models),
        });
        let clip = library.adapted(entry, clip, &lead.character);
        let bound = BoundClip::new(clip, lead.bound.figure.clone());
        let moves_nothing = bound.driven_bones().next().is_none();
        if moves_nothing && model.is_none() && !bound.figure.skeleton.is_empty() {
            let message =
                "it is made for another rig than the sequence's first clip, and moves nothing";
            problems.push(library.problem(entry, message).into_warning());
        }
        bound_clips.insert(number, bound);
    }
    let lead = match lead {
        Some(lead) => lead,
        None => library.on_bare_model(Arc::default(), model?),
    };
    Some((lead, bound_clips))
}

/// Binds the examples of each blend space among `bound_clips` to the figure that it plays on.
fn bind_examples(compiled: &Compiled, bound_clips: &BoundClips) -> HashMap<usize, Vec<BoundClip>> {
    let mut bound_examples = HashMap::new();
    for (&number, bound) in bound_clips {
        if let Some(space) = compiled.clip_finder.blend_space(number) {
            let examples = space.examples.iter();
            let bind =
                |example: &Example| BoundClip::new(example.clip.clone(), bound.figure.clone());
            bound_examples.insert(number, examples.map(bind).collect());
        }
    }
    bound_examples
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
        match self.compiled.schedule.base_layer_of(self.character) {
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

    fn is_present(&self, time: f32) -> bool {
        self.compiled.is_present(self.character, time.into())
    }

    fn events(&self) -> Cow<'_, [Event]> {
        let length = self.compiled.schedule.length;
        events::gather(self.layers(), &self.bound_clips, length).into()
    }

    fn mix_point(&self, time: f32, mixer: &mut PointMixer) {
        for layer in self.layers() {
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
        if self.has_own_model {
            self.mix_by_joint(time, mixer);
        } else {
            self.mix_by_rig_unit(time, mixer);
        }
        self.root_at(time)
    }
}
