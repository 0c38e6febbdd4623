//! A compiled sequence: everything that happens in it, looked up by time.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3A, Vec4};

use super::instant::INSTANT;
use super::layer::{Active, Layer};
use crate::anim::Transform;
use crate::formats::mannequin::database::Flags;
use crate::formats::xml::Element;

/// A loop has no end, so the timeline makes room for this many rounds of it.
pub const SHOWN_LOOPS: f64 = 2.0;

/// A request's stay on one scope.
#[derive(Debug, Clone, Default)]
pub struct Bar {
    /// The item's position in the file.
    pub item: usize,
    pub scope: usize,
    pub label: String,
    pub requested: f64,
    pub start: f64,
    pub end: f64,
    /// Why this fragment won, or why nothing plays.
    pub reason: String,
    /// Whether it is on this scope by its own right and found all its clips.
    pub plays: bool,
    /// The named clips on the scope's first layer.
    pub clips: Vec<BarClip>,
    pub procedurals: Vec<Procedural>,
    /// The last clip on the scope's first layer.
    pub last_clip: Option<LastClip>,
    /// When that clip ends; if it loops, when it starts.
    pub(in crate::sequence) played_out: f64,
    pub(in crate::sequence) fragment: Option<Arc<Element>>,
}

/// A clip that starts within a bar.
#[derive(Debug, Clone)]
pub struct BarClip {
    pub start: f64,
    /// The seconds over which it fades in.
    pub fade: f64,
    pub name: String,
}

/// The clip with which a bar ends.
#[derive(Debug, Clone, Copy)]
pub struct LastClip {
    pub duration: f64,
    pub loops: bool,
}

#[derive(Debug, Clone)]
pub struct Procedural {
    pub layer: usize,
    pub start: f64,
    pub end: f64,
    pub label: String,
}

/// The values that one parameter is set to.
#[derive(Debug, Clone)]
pub struct Parameter {
    /// The name as it was first spelled.
    pub name: String,
    /// Each value is x, y, z, qx, qy, qz and qw.
    pub changes: Vec<Change<[f32; 7]>>,
}

/// A value that an item sets.
#[derive(Debug, Clone)]
pub struct Change<T> {
    pub item: usize,
    pub time: f64,
    pub value: T,
}

#[derive(Debug, Clone)]
pub struct Lane {
    pub name: String,
    pub mask: String,
    /// Whether it owns layer 0, and so moves the whole body.
    pub is_base: bool,
    /// Positions in `Schedule::bars`, by the time of their request.
    pub bars: Vec<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Schedule {
    /// Of the timeline. As in the Mannequin editor, it runs on a second past the last clip.
    pub length: f64,
    /// When the last item has come and the last clip has played out.
    pub end: f64,
    /// One per scope.
    pub lanes: Vec<Lane>,
    pub bars: Vec<Bar>,
    pub tag_changes: Vec<Change<Vec<String>>>,
    /// The parameters, by their name in lower case.
    pub parameters: BTreeMap<String, Parameter>,
    pub warnings: Vec<String>,
    /// By context and layer number.
    pub(in crate::sequence) layers: BTreeMap<(usize, u32), Layer>,
    /// The context of the character that is shown.
    pub(in crate::sequence) main_context: usize,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Playing<'a> {
    pub scope: &'a str,
    pub layer: u32,
    pub clip: &'a str,
    pub time: f32,
    pub weight: f32,
}

fn latest<T>(changes: &[Change<T>], time: f64) -> Option<&T> {
    changes
        .get(
            changes
                .partition_point(|change| change.time <= time + INSTANT)
                .checked_sub(1)?,
        )
        .map(|change| &change.value)
}

/// These are numbers that steer blend spaces.
pub fn is_motion_parameter(name: &str) -> bool {
    name.starts_with("BlendWeight")
        || [
            "TravelSpeed",
            "TurnSpeed",
            "TravelAngle",
            "TravelSlope",
            "TurnAngle",
            "TravelDist",
            "StopLeg",
        ]
        .contains(&name)
}

impl Bar {
    /// When its last clip has played through; twice, if that loops.
    pub fn natural_end(&self) -> f64 {
        match self.last_clip {
            Some(LastClip {
                duration,
                loops: true,
            }) => self.clips.last().map_or(self.start, |clip| clip.start) + SHOWN_LOOPS * duration,
            Some(_) => self.played_out,
            None => self.start,
        }
    }

    /// When it stops moving: a loop plays for as long as the bar lasts, and any other clip then holds its last frame.
    pub fn moves_until(&self) -> f64 {
        let loops = self.last_clip.is_some_and(|clip| clip.loops);
        if loops {
            self.end
        } else {
            self.natural_end().min(self.end)
        }
    }
}

impl Schedule {
    pub fn tags_at(&self, time: f64) -> &[String] {
        latest(&self.tag_changes, time).map_or(&[], Vec::as_slice)
    }

    pub fn parameters_at(&self, time: f64) -> impl Iterator<Item = (&str, [f32; 7])> {
        self.parameters.values().filter_map(move |parameter| {
            Some((parameter.name.as_str(), *latest(&parameter.changes, time)?))
        })
    }

    /// The parameters that are places. A number or a vector is stored in the rotation, and has no position.
    pub fn locations_at(&self, time: f64) -> impl Iterator<Item = (&str, Transform)> {
        let places = self.parameters_at(time).filter(|(name, value)| {
            !is_motion_parameter(name) && (value[..3] != [0.0; 3] || name.contains("Target"))
        });
        places.map(|(name, [x, y, z, a, b, c, d])| {
            (
                name,
                Transform::new(
                    Quat::from_vec4(Vec4::new(a, b, c, d).normalize_or(Vec4::W)),
                    Vec3A::new(x, y, z),
                ),
            )
        })
    }

    /// The lane that moves the whole body, and when a clip added to its end should start.
    pub fn end_of_base_lane(&self) -> (usize, f64) {
        let lane = self.lanes.iter().position(|lane| lane.is_base).unwrap_or(0);
        (
            lane,
            self.bars
                .iter()
                .filter(|bar| bar.scope == lane)
                .map(Bar::natural_end)
                .fold(0.0, f64::max),
        )
    }

    /// When the last item has come, and each request has played through or been replaced.
    pub fn end_of_items(&self) -> f64 {
        let mut end: f64 = 0.0;
        for bar in &self.bars {
            end = end.max(bar.natural_end().min(bar.end));
        }
        for change in &self.tag_changes {
            end = end.max(change.time);
        }
        for parameter in self.parameters.values() {
            for change in &parameter.changes {
                end = end.max(change.time);
            }
        }
        end
    }

    /// Every clip with a weight above 0, layer by layer, the oldest first.
    pub fn playing_at(&self, time: f64) -> Vec<Playing<'_>> {
        let mut playing = Vec::new();
        for ((context, _), layer) in &self.layers {
            let first = playing.len();
            playing.extend(self.effective(*context, layer, time).map(|active| {
                Playing {
                    scope: self
                        .lanes
                        .get(active.play.scope)
                        .map_or("", |lane| &lane.name),
                    layer: layer.number,
                    clip: &active.play.animation.name,
                    time: layer.clip_time(&active, time) as f32,
                    weight: active.weight as f32,
                }
            }));
            playing
                .get_mut(first..)
                .into_iter()
                .for_each(<[_]>::reverse);
        }
        playing
    }

    /// The plays of `layer` with their effective weights.
    pub(in crate::sequence) fn effective<'a>(
        &self,
        context: usize,
        layer: &'a Layer,
        time: f64,
    ) -> impl Iterator<Item = Active<'a>> + use<'a> {
        let base = self
            .layers
            .get(&(context, 0))
            .into_iter()
            .flat_map(|base| base.active(time));
        let allowed = 1.0
            - base
                .filter(|active| active.play.flags.has(Flags::DISABLE_MULTILAYER))
                .map(|active| active.weight)
                .sum::<f64>();
        let scaled = layer.active(time).map(move |active| match layer.number {
            0 => active,
            _ => Active {
                weight: active.weight * active.play.animation.weight * allowed,
                ..active
            },
        });
        scaled.filter(|active| active.weight > INSTANT)
    }

    pub(in crate::sequence) fn main_layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers
            .range((self.main_context, 0)..=(self.main_context, u32::MAX))
            .map(|(_, layer)| layer)
    }

    /// When an item is asked for.
    pub fn time_of(&self, item: usize) -> Option<f64> {
        let tags = self
            .tag_changes
            .iter()
            .map(|change| (change.item, change.time));
        let parameters = self
            .parameters
            .values()
            .flat_map(|parameter| &parameter.changes)
            .map(|change| (change.item, change.time));
        self.bars
            .iter()
            .map(|bar| (bar.item, bar.requested))
            .chain(tags)
            .chain(parameters)
            .find(|found| found.0 == item)
            .map(|found| found.1)
    }

    /// The bar that best stands for an item: its first that plays.
    pub fn bar_of(&self, item: usize) -> Option<&Bar> {
        self.bars
            .iter()
            .filter(|bar| bar.item == item)
            .min_by_key(|bar| !bar.plays)
    }
}
