//! A schedule on a figure: something that gives a pose at a time, like a single clip.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::root_path::{RootPath, Takes};
use super::{Compiled, INSTANT, events};
use crate::anim::{Event, Figure, Mixer, Motion, Take, Timing, Transform};
use crate::formats::limits;
use crate::library::{Bound, Library, Problem};

#[derive(Debug)]
pub struct Performance {
    pub compiled: Arc<Compiled>,
    /// The first clip of the lowest layer. The whole sequence plays on its figure.
    pub lead: Bound,
    takes: Takes,
    /// For each scope, a weight per chain.
    masks: Vec<Option<Vec<f32>>>,
    root_path: RootPath,
}

impl Performance {
    /// None if the sequence plays no open clip. A clip that cannot be read or does not suit the figure is a problem.
    pub fn new(compiled: Arc<Compiled>, library: &Library, problems: &mut Vec<Problem>) -> Option<Self> {
        let schedule = &compiled.schedule;
        let mut seen = BTreeSet::new();
        let used = schedule
            .main_layers()
            .flat_map(|layer| layer.plays())
            .map(|play| play.clip)
            .filter(|clip| seen.insert(*clip));
        let (mut lead, mut takes) = (None, Takes::new());
        let mut keys = limits::SEQUENCE_KEYS.budget();
        for (number, entry) in used.filter_map(|number| Some((number, compiled.catalog.entries.get(number)?))) {
            match library.clip(entry) {
                Ok(clip) => {
                    if let Err(error) = keys.spend(clip.key_count()) {
                        problems.push(
                            library.problem(entry, format_args!("it and the clips after it are left out: {error}")),
                        );
                        break;
                    }
                    let figure = &lead.get_or_insert_with(|| library.bind(entry, clip.clone())).cast.figure;
                    let take = Take::new(clip, figure.clone());
                    if take.driven_bones().next().is_none() && !figure.skeleton.is_empty() {
                        problems.push(
                            library
                                .problem(
                                    entry,
                                    "it is made for another rig than the sequence's first clip, and moves nothing",
                                )
                                .into_warning(),
                        );
                    }
                    takes.insert(number, take);
                }
                Err(problem) => problems.push(problem),
            }
        }
        let lead: Bound = lead?;
        let masks =
            schedule.lanes.iter().map(|lane| lead.cast.figure.mask(&lane.mask).filter(|_| !lane.is_base)).collect();
        let root_path = schedule
            .main_layers()
            .find(|layer| layer.number == 0)
            .map(|layer| RootPath::new(layer, &takes))
            .unwrap_or_default();
        Some(Self { compiled, lead, takes, masks, root_path })
    }
}

impl Motion for Performance {
    fn figure(&self) -> &Arc<Figure> {
        &self.lead.cast.figure
    }

    fn timing(&self) -> Timing {
        Timing {
            duration: self.compiled.schedule.length as f32,
            frame_rate: self.lead.take.timing().frame_rate,
            loops: false,
        }
    }

    fn root_at(&self, time: f32) -> Transform {
        let base = self.compiled.schedule.main_layers().next().filter(|layer| layer.number == 0);
        base.map_or(Transform::IDENTITY, |layer| self.root_path.at(layer, &self.takes, time.into()))
    }

    fn take(&self) -> Option<&Take> {
        None
    }

    /// A moment early, as a clip that ends with the sequence has left its layer at the end itself.
    fn end(&self) -> f32 {
        (self.compiled.schedule.end - 5.0 * INSTANT).max(0.0) as f32
    }

    fn events(&self) -> Cow<'_, [Event]> {
        let schedule = &self.compiled.schedule;
        events::gather(schedule.main_layers(), &self.takes, schedule.length).into()
    }

    fn mix(&self, time: f32, mixer: &mut Mixer) -> Transform {
        let schedule = &self.compiled.schedule;
        mixer.begin(self.figure());
        for layer in schedule.main_layers() {
            for active in schedule.effective(schedule.main_context, layer, time.into()) {
                if let Some(take) = self.takes.get(&active.play.clip) {
                    let clip_time = layer.clip_time(&active, time.into()) as f32;
                    mixer.add(
                        take,
                        clip_time,
                        active.weight as f32,
                        self.masks.get(active.play.scope).and_then(Option::as_deref),
                    );
                }
            }
            mixer.finish_layer(self.figure());
        }
        self.root_at(time)
    }
}
