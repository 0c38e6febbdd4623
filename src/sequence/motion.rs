//! A schedule on a figure: something that gives a pose at a time, like a single clip.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::document::Compiled;
use super::events;
use super::replay::instant::INSTANT;
use super::root_path::{BoundClips, RootPath};
use crate::anim::{BoundClip, Event, Figure, Mixer, Motion, PerChain, Timing, Transform};
use crate::formats::limits;
use crate::library::{Library, ResolvedClip};
use crate::problem::Problem;

#[derive(Debug)]
pub struct SequenceMotion {
    pub compiled: Arc<Compiled>,
    /// The first clip of the lowest layer. The whole sequence plays on its figure.
    pub lead: ResolvedClip,
    bound_clips: BoundClips,
    /// For each scope, a weight per chain.
    masks: Vec<Option<PerChain<f32>>>,
    root_path: RootPath,
}

impl SequenceMotion {
    /// None if the sequence plays no open clip. A clip that cannot be read or does not suit the figure is a problem.
    pub fn new(
        compiled: Arc<Compiled>,
        library: &Library,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        let schedule = &compiled.schedule;
        let mut seen = BTreeSet::new();
        let used = schedule
            .main_layers()
            .flat_map(|layer| layer.plays())
            .map(|play| play.clip)
            .filter(|clip| seen.insert(*clip));
        let (mut lead, mut bound_clips) = (None, BoundClips::new());
        let mut keys = limits::SEQUENCE_KEYS.budget();
        for (number, entry) in
            used.filter_map(|number| Some((number, compiled.clip_finder.entries.get(number)?)))
        {
            match library.clip(entry) {
                Ok(clip) => {
                    if let Err(error) = keys.spend(clip.key_count()) {
                        problems.push(library.problem(
                            entry,
                            format_args!("it and the clips after it are left out: {error}"),
                        ));
                        break;
                    }
                    let figure = &lead
                        .get_or_insert_with(|| library.bind(entry, clip.clone()))
                        .character
                        .figure;
                    let bound = BoundClip::new(clip, figure.clone());
                    if bound.driven_bones().next().is_none() && !figure.skeleton.is_empty() {
                        problems.push(
                            library
                                .problem(
                                    entry,
                                    "it is made for another rig than the sequence's first clip, and moves nothing",
                                )
                                .into_warning(),
                        );
                    }
                    bound_clips.insert(number, bound);
                }
                Err(problem) => problems.push(problem),
            }
        }
        let lead: ResolvedClip = lead?;
        let masks = schedule
            .lanes
            .iter()
            .map(|lane| {
                lead.character
                    .figure
                    .mask(&lane.mask)
                    .filter(|_| !lane.is_base)
            })
            .collect();
        let root_path = schedule
            .main_layers()
            .find(|layer| layer.number == 0)
            .map(|layer| RootPath::new(layer, &bound_clips))
            .unwrap_or_default();
        Some(Self {
            compiled,
            lead,
            bound_clips,
            masks,
            root_path,
        })
    }
}

impl Motion for SequenceMotion {
    fn figure(&self) -> &Arc<Figure> {
        &self.lead.character.figure
    }

    fn timing(&self) -> Timing {
        Timing {
            duration: self.compiled.schedule.length as f32,
            frame_rate: self.lead.bound.timing().frame_rate,
            loops: false,
        }
    }

    fn root_at(&self, time: f32) -> Transform {
        let base = self
            .compiled
            .schedule
            .main_layers()
            .next()
            .filter(|layer| layer.number == 0);
        base.map_or(Transform::IDENTITY, |layer| {
            self.root_path.at(layer, &self.bound_clips, time.into())
        })
    }

    fn bound(&self) -> Option<&BoundClip> {
        None
    }

    /// A moment early, as a clip that ends with the sequence has left its layer at the end itself.
    fn end(&self) -> f32 {
        (self.compiled.schedule.end - 5.0 * INSTANT).max(0.0) as f32
    }

    fn events(&self) -> Cow<'_, [Event]> {
        let schedule = &self.compiled.schedule;
        events::gather(schedule.main_layers(), &self.bound_clips, schedule.length).into()
    }

    fn mix(&self, time: f32, mixer: &mut Mixer) -> Transform {
        let schedule = &self.compiled.schedule;
        mixer.begin(self.figure());
        for layer in schedule.main_layers() {
            for active in schedule.effective(schedule.main_context, layer, time.into()) {
                if let Some(bound) = self.bound_clips.get(&active.play.clip) {
                    let clip_time = layer.clip_time(&active, time.into()) as f32;
                    mixer.add(
                        bound,
                        clip_time,
                        active.weight as f32,
                        self.masks.get(active.play.scope).and_then(Option::as_ref),
                    );
                }
            }
            mixer.finish_layer(self.figure());
        }
        self.root_at(time)
    }
}
