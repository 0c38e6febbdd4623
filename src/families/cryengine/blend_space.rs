//! Makes a blend space of a `.bspace` or a `.comb`, and of the clips that it names.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::blend_examples::ExampleFinder;
use super::decode;
use super::files::Files;
use crate::anim::blend_space::{
    Axis, BlendSpace, Dimension, Example, Grid, GridParts, PseudoExample, Quantity, Weight,
};
use crate::anim::{Clip, Target};
use crate::cache::key_of;
use crate::catalog::ClipEntry;
use crate::families::context::Context;
use crate::formats::cryengine::blend_space::{
    self as stored, BlendFile, Combination, ParaGroup, Share,
};
use crate::formats::limits::{self, Budget};
use crate::storage::ReadError;

/// Events of these names cut an example into segments.
const SEGMENT_EVENTS: [&str; 3] = ["segment1", "segment2", "segment3"];

/// A blend space in the making.
struct Builder<'a> {
    context: &'a Context<'a>,
    finder: &'a ExampleFinder<'a>,
    space: BlendSpace,
    /// The clips so far, by their name in lower case and the joints that they were cut down to.
    clips: HashMap<u64, Arc<Clip>>,
    /// It counts the keys that are decoded, and the frames that are measured.
    keys: Budget,
}

pub fn read(context: &Context, entry: &ClipEntry) -> Result<BlendSpace, ReadError> {
    let files = Files::of_library(context);
    let finder = ExampleFinder::of_entry(&files, context, entry);
    let mut builder = Builder {
        context,
        finder: &finder,
        space: BlendSpace {
            dimensions: Vec::new(),
            examples: Vec::new(),
            grids: Vec::new(),
        },
        clips: HashMap::new(),
        keys: limits::KEYS.budget(),
    };
    match &*files.parse(&entry.source, BlendFile::parse)? {
        BlendFile::Single(group) => builder.add_group(group, &group.joints)?,
        BlendFile::Combined(combination) => builder.add_combination(combination)?,
    }
    Ok(builder.space)
}

impl Builder<'_> {
    fn add_combination(&mut self, combination: &Combination) -> Result<(), ReadError> {
        if combination.paths.is_empty() {
            return Err(ReadError::explained("it lists no blend spaces"));
        }
        for path in &combination.paths {
            let part = self.finder.part(path)?;
            let mut joints = &combination.joints;
            if joints.is_empty() {
                joints = &part.group.joints;
            }
            self.add_group(&part.group, joints)
                .map_err(|error| ReadError::explained(format!("in {path}, {error}")))?;
        }
        for param in &combination.dimensions {
            let Some((_, dimension)) = self.dimension_named(&param.name) else {
                continue;
            };
            dimension.is_locked = param.is_locked;
            dimension.chooses_grid = param.chooses_space;
            dimension.scale = param.scale;
            let ends = [dimension.min / param.scale, dimension.max / param.scale];
            if !param.chooses_space && ends.into_iter().all(limits::is_sane) {
                dimension.min = ends[0].min(ends[1]);
                dimension.max = ends[0].max(ends[1]);
            }
        }
        Ok(())
    }

    fn add_group(&mut self, group: &ParaGroup, joints: &[String]) -> Result<(), ReadError> {
        let mut parts = GridParts {
            first_example: self.space.examples.len(),
            faces: group.faces.clone(),
            ..GridParts::default()
        };
        for param in &group.dimensions {
            parts.axes.push(Axis {
                dimension: self.add_dimension(param)?,
                min: param.min,
                max: param.max,
                point_count: param.point_count,
            });
        }
        for stored in &group.examples {
            let example = self.example(stored, joints)?;
            parts.places.push(place_of(&example, stored, group));
            self.space.examples.push(example);
        }
        for pair in &group.pseudo_examples {
            parts.pseudo_examples.push(PseudoExample(pair.map(weight)));
        }
        for point in &group.stored_grid {
            parts
                .stored
                .push(point.iter().copied().map(weight).collect());
        }
        let grid = Grid::new(parts).map_err(|error| ReadError::explained(error.to_string()))?;
        self.space.grids.push(grid);
        Ok(())
    }

    /// Returns the dimension of that name, and its position.
    fn dimension_named(&mut self, name: &str) -> Option<(usize, &mut Dimension)> {
        let mut dimensions = self.space.dimensions.iter_mut().enumerate();
        dimensions.find(|(_, dimension)| dimension.name.eq_ignore_ascii_case(name))
    }

    /// Adds a dimension, or widens the one of its name, and returns its position.
    fn add_dimension(&mut self, param: &stored::GridParam) -> Result<usize, ReadError> {
        let min = param.min.min(param.max);
        let max = param.min.max(param.max);
        if let Some((index, dimension)) = self.dimension_named(&param.name) {
            dimension.min = dimension.min.min(min);
            dimension.max = dimension.max.max(max);
            return Ok(index);
        }
        let quantity = quantity_of(&param.name);
        self.space.dimensions.push(Dimension {
            name: param.name.clone(),
            parameter: match quantity {
                Quantity::Speed => "TravelSpeed".into(),
                _ => param.name.clone(),
            },
            quantity,
            min,
            max,
            is_locked: param.is_locked,
            scale: 1.0,
            chooses_grid: false,
        });
        Ok(limits::BLEND_DIMENSIONS.check(self.space.dimensions.len())? - 1)
    }

    fn example(
        &mut self,
        stored: &stored::Example,
        joints: &[String],
    ) -> Result<Example, ReadError> {
        let clip = self.clip(&stored.name, joints)?;
        self.keys.spend(clip.timing.last_frame() as usize)?;
        let cuts = segment_cuts(&clip);
        Ok(Example::new(
            stored.name.clone(),
            clip,
            stored.playback_scale,
            &cuts,
        ))
    }

    /// Decodes the clip of that name, unless an earlier example has it.
    fn clip(&mut self, name: &str, joints: &[String]) -> Result<Arc<Clip>, ReadError> {
        let key = key_of((name.to_ascii_lowercase(), joints));
        if let Some(clip) = self.clips.get(&key) {
            return Ok(clip.clone());
        }
        let entry = self.finder.example(name)?;
        let clip = decode::decode(self.context, &entry).map_err(|error| {
            ReadError::explained(format!("its example {name} cannot be read: {error}"))
        })?;
        self.keys.spend(clip.key_count())?;
        let clip = Arc::new(only_moving(clip, joints));
        self.clips.insert(key, clip.clone());
        Ok(clip)
    }
}

fn weight(share: Share) -> Weight {
    Weight {
        example: share.example,
        weight: share.weight,
    }
}

fn quantity_of(dimension: &str) -> Quantity {
    match dimension.to_ascii_lowercase().as_str() {
        "movespeed" | "travelspeed" => Quantity::Speed,
        "travelangle" => Quantity::TravelAngle,
        "turnangle" => Quantity::TurnAngle,
        "turnspeed" => Quantity::TurnSpeed,
        "traveldist" => Quantity::Distance,
        "travelslope" => Quantity::Slope,
        _ => Quantity::Other,
    }
}

/// The example's coordinates: those that the file gives, and the rest as they are measured.
fn place_of(example: &Example, stored: &stored::Example, group: &ParaGroup) -> Vec3 {
    let mut place = Vec3::ZERO;
    for (index, (given, param)) in stored.coordinates.iter().zip(&group.dimensions).enumerate() {
        let part = param.measured_from..=param.measured_to;
        place[index] = given.unwrap_or_else(|| example.measure(quantity_of(&param.name), part));
    }
    place
}

fn segment_cuts(clip: &Clip) -> Vec<f32> {
    let mut cuts = Vec::new();
    for name in SEGMENT_EVENTS {
        let mut events = clip.events.iter();
        if let Some(event) = events.find(|event| event.name.eq_ignore_ascii_case(name)) {
            cuts.extend(event.spans.first().map(|span| span.start()));
        }
    }
    cuts
}

/// Leaves out the tracks of all joints but `joints`, unless there are none. Root motion stays.
fn only_moving(clip: Clip, joints: &[String]) -> Clip {
    if joints.is_empty() {
        return clip;
    }
    let mut kept = Clip {
        tracks: Vec::new(),
        curves: Vec::new(),
        ..clip.clone()
    };
    for track in &clip.tracks {
        let is_listed = joints
            .iter()
            .any(|name| name.eq_ignore_ascii_case(&track.name));
        if is_listed || track.target == Target::Root {
            let curves = clip.curves_of(track).to_vec();
            kept.add_track(
                track.name.clone(),
                track.target.clone(),
                track.blend,
                curves,
            );
        }
    }
    kept
}
