//! A compiled sequence: everything that happens in it, looked up by time.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Quat, Vec3A, Vec4};

use super::bar::Bar;
use super::bindings::Bindings;
use super::instant::INSTANT;
use super::layer::{Active, Layer};
use crate::anim::Transform;
use crate::formats::mannequin::database::Flags;
use crate::formats::mannequin::history::ParameterValue;
use crate::sequence::setup::characters::SetupCharacter;

/// These parameters steer blend spaces, as do those whose names start with `BlendWeight`.
const MOTION_PARAMETERS: [&str; 7] = [
    "TravelSpeed",
    "TurnSpeed",
    "TravelAngle",
    "TravelSlope",
    "TurnAngle",
    "TravelDist",
    "StopLeg",
];

/// The result of a replay. Its times are seconds from the sequence's origin.
#[derive(Debug, Clone, Default)]
pub struct Schedule {
    /// The length of the timeline. As in the Mannequin editor, it may run a second past `end`.
    pub length: f64,
    /// When the last item has come and the last clip has played out.
    pub end: f64,
    /// There is one lane for each scope.
    pub lanes: Vec<Lane>,
    pub bars: Vec<Bar>,
    pub tag_changes: Vec<Change<Vec<String>>>,
    /// The parameters, by their name in lower case.
    pub parameters: BTreeMap<String, Parameter>,
    pub warnings: Vec<String>,
    pub(super) layers: BTreeMap<LayerId, Layer>,
    pub characters: Vec<SetupCharacter>,
    /// The position in `characters` of the one that the others join.
    pub main_character: usize,
    pub(in crate::sequence) bindings: Bindings,
}

/// A layer of one context's character.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LayerId {
    pub context: usize,
    pub number: u32,
}

/// A scope as the timeline shows it.
#[derive(Debug, Clone)]
pub struct Lane {
    pub name: String,
    /// The name of the rig mask that it plays through, if the rig has one.
    pub mask: String,
    /// Whether it owns layer 0, and so moves the whole body.
    pub is_base: bool,
    /// Whether it has layers, and no lane of its context has a lower one.
    pub(in crate::sequence) is_lowest: bool,
    pub(in crate::sequence) context: usize,
    pub(super) layers: Range<u32>,
    /// The character whose database holds the fragments that are made for it.
    pub(in crate::sequence) character: Option<usize>,
    /// The tags that a fragment needs to play on it, as a file lists them.
    pub(in crate::sequence) tags: String,
    /// Its positions in `Schedule::bars`, sorted by the time of their request.
    pub bars: Vec<usize>,
}

impl Lane {
    /// Whether it has a lower layer than `other`, of the same context.
    pub(super) fn lies_under(&self, other: &Self) -> bool {
        self.context == other.context
            && !self.layers.is_empty()
            && self.layers.start < other.layers.start
    }
}

/// The values that one parameter is set to.
#[derive(Debug, Clone)]
pub struct Parameter {
    /// The name as it was first spelled.
    pub name: String,
    pub changes: Vec<Change<ParameterValue>>,
}

/// A value that an item sets.
#[derive(Debug, Clone)]
pub struct Change<T> {
    /// The item's position in the file.
    pub item: usize,
    pub time: f64,
    pub value: T,
}

/// A clip that has some weight at some time. Its fields are those of the command line's JSON.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Playing<'a> {
    /// The name of the preview setup's entry that it plays on.
    pub character: &'a str,
    pub scope: &'a str,
    pub layer: u32,
    pub clip: &'a str,
    /// The clip's position among those of the `ClipFinder`.
    #[serde(skip)]
    pub(in crate::sequence) clip_number: usize,
    /// The time within the clip.
    pub time: f32,
    pub weight: f32,
}

/// Whether the parameter steers blend spaces, and so is a plain number whatever else it holds.
pub fn is_motion_parameter(name: &str) -> bool {
    name.starts_with("BlendWeight") || MOTION_PARAMETERS.contains(&name)
}

impl Schedule {
    /// The names of the global tags that are set at `time`.
    pub fn tags_at(&self, time: f64) -> &[String] {
        match latest(&self.tag_changes, time) {
            Some(tags) => tags,
            None => &[],
        }
    }

    /// The name and value of each parameter that has been set by `time`.
    pub fn parameters_at(&self, time: f64) -> impl Iterator<Item = (&str, ParameterValue)> {
        self.parameters.values().filter_map(move |parameter| {
            let value = latest(&parameter.changes, time)?;
            Some((parameter.name.as_str(), *value))
        })
    }

    /// The name and place of each parameter that is a location.
    pub fn locations_at(&self, time: f64) -> impl Iterator<Item = (&str, Transform)> {
        self.parameters_at(time)
            .filter_map(|(name, value)| Some((name, location(name, value)?)))
    }

    /// Every clip with a weight above 0, layer by layer, the oldest first.
    pub fn playing_at(&self, time: f64) -> Vec<Playing<'_>> {
        let mut playing = Vec::new();
        for (id, layer) in &self.layers {
            let first = playing.len();
            let character = match self.bindings.character_at(id.context, time) {
                Some(character) => self.characters[character].name.as_str(),
                None => "",
            };
            for active in self.effective(id.context, layer, time) {
                playing.push(Playing {
                    character,
                    scope: &self.lanes[active.play.scope].name,
                    layer: layer.number,
                    clip: &active.play.animation.name,
                    clip_number: active.play.clip,
                    time: layer.clip_time(&active, time) as f32,
                    weight: active.weight as f32,
                });
            }
            playing[first..].reverse();
        }
        playing
    }

    /// The plays of `layer` with the weights that they are blended with. Above layer 0, those
    /// include the animation's own weight, and what layer 0 allows.
    pub(in crate::sequence) fn effective<'a>(
        &self,
        context: usize,
        layer: &'a Layer,
        time: f64,
    ) -> impl Iterator<Item = Active<'a>> + use<'a> {
        let allowed = self.weight_allowed_above_base(context, time);
        let weighted = layer.active(time).map(move |mut active| {
            if layer.number > 0 {
                active.weight = active.weight * active.play.animation.weight * allowed;
            }
            active
        });
        weighted.filter(|active| active.weight > INSTANT)
    }

    /// A clip on layer 0 can silence the layers above it, as far as it has faded in.
    fn weight_allowed_above_base(&self, context: usize, time: f64) -> f64 {
        let Some(base) = self.layers.get(&LayerId { context, number: 0 }) else {
            return 1.0;
        };
        let silenced: f64 = base
            .active(time)
            .filter(|active| active.play.flags.has(Flags::DISABLE_MULTILAYER))
            .map(|active| active.weight)
            .sum();
        1.0 - silenced
    }

    pub(in crate::sequence) fn context_of(&self, character: usize) -> Option<usize> {
        self.characters.get(character)?.context
    }

    /// The character that has the context of `character` at `time`, which may well be that one.
    pub(in crate::sequence) fn bound_in_place_of(
        &self,
        character: usize,
        time: f64,
    ) -> Option<usize> {
        self.bindings
            .character_at(self.context_of(character)?, time)
    }

    /// The layers of a character's context, the lowest first.
    pub(in crate::sequence) fn layers_of(&self, character: usize) -> impl Iterator<Item = &Layer> {
        let context = self.context_of(character).into_iter();
        let layers = context.flat_map(|context| self.layers.range(LayerId::all_of(context)));
        layers.map(|(_, layer)| layer)
    }

    /// Layer 0 of a character's context, which alone moves the root.
    pub(in crate::sequence) fn base_layer_of(&self, character: usize) -> Option<&Layer> {
        let context = self.context_of(character)?;
        self.layers.get(&LayerId { context, number: 0 })
    }

    /// The layers of the main character, the lowest first.
    #[cfg(test)]
    pub(in crate::sequence) fn main_layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers_of(self.main_character)
    }

    /// When the tags or a parameter are last set.
    pub(super) fn last_change_time(&self) -> f64 {
        let mut end: f64 = 0.0;
        for change in &self.tag_changes {
            end = end.max(change.time);
        }
        for change in self.parameter_changes() {
            end = end.max(change.time);
        }
        end
    }

    /// When an item is asked for. One that does nothing has no time here.
    pub fn time_of(&self, item: usize) -> Option<f64> {
        if let Some(bar) = self.bars.iter().find(|bar| bar.item == item) {
            return Some(bar.requested);
        }
        if let Some(change) = self.tag_changes.iter().find(|change| change.item == item) {
            return Some(change.time);
        }
        let change = self
            .parameter_changes()
            .find(|change| change.item == item)?;
        Some(change.time)
    }

    /// The bar that best stands for an item: its first that plays, or else its first.
    pub fn bar_of(&self, item: usize) -> Option<&Bar> {
        self.bars
            .iter()
            .filter(|bar| bar.item == item)
            .min_by_key(|bar| !bar.plays)
    }

    fn parameter_changes(&self) -> impl Iterator<Item = &Change<ParameterValue>> {
        let parameters = self.parameters.values();
        parameters.flat_map(|parameter| &parameter.changes)
    }
}

impl LayerId {
    /// The range that holds every layer of a context.
    pub fn all_of(context: usize) -> std::ops::RangeInclusive<Self> {
        let layer = |number: u32| Self { context, number };
        layer(0)..=layer(u32::MAX)
    }
}

/// The value of the last change that has come by `time`.
fn latest<T>(changes: &[Change<T>], time: f64) -> Option<&T> {
    let count = changes.partition_point(|change| change.time <= time + INSTANT);
    changes[..count].last().map(|change| &change.value)
}

/// The place that a parameter stands for, if it is a location. A number or a vector has no
/// position, so a place at the origin is known only by `Target` in its name.
fn location(name: &str, value: ParameterValue) -> Option<Transform> {
    let [x, y, z, qx, qy, qz, qw] = value;
    let position = Vec3A::new(x, y, z);
    if is_motion_parameter(name) || (position == Vec3A::ZERO && !name.contains("Target")) {
        return None;
    }
    let rotation = Quat::from_vec4(Vec4::new(qx, qy, qz, qw).normalize_or(Vec4::W));
    Some(Transform::new(rotation, position))
}
