//! Baked tracks as channels, and a clip's events and shader tracks as extras.

use glam::{Vec3A, Vec4};
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Animation, Index, Node};
use serde::Serialize;

use super::Document;
use crate::anim::{self, CurveKind, Motion, Span, Transform};
use crate::export::Outcome;
use crate::export::bake::Baked;

/// Going from root space to local space leaves this much noise in a value that does not change.
const NOISE: f32 = 4e-6;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Extras<'a> {
    fps: f32,
    loops: bool,
    events: Vec<Event<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shader_tracks: Vec<ShaderTrack<'a>>,
}

#[derive(Serialize)]
struct Event<'a> {
    name: &'a str,
    category: &'a str,
    time: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<f32>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    integers: &'a [u32],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    floats: &'a [f32],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    strings: &'a [String],
}

#[derive(Serialize)]
struct ShaderTrack<'a> {
    name: &'a str,
    /// One per frame.
    values: Vec<f32>,
}

pub fn add_sampler(animation: &mut Animation, input: Index<Accessor>, output: Index<Accessor>) -> Index<Sampler> {
    Index::push(
        &mut animation.samplers,
        Sampler { input, output, interpolation: Valid(Interpolation::Linear), extensions: None, extras: None },
    )
}

impl Document {
    /// A constant channel gets one key, or none if it is the node's rest value. The root's translation always
    /// spans the clip, so that a still clip keeps its length.
    pub(super) fn animation(
        &mut self,
        name: &str,
        baked: &Baked,
        nodes: &[Index<Node>],
        motion: &dyn Motion,
    ) -> Outcome<Animation> {
        let extras = Some(serde_json::value::to_raw_value(&extras(motion, baked))?);
        let mut animation =
            Animation { name: Some(name.into()), channels: Vec::new(), samplers: Vec::new(), extensions: None, extras };
        let mut ends = vec![0.0, baked.times.last().copied().unwrap_or(0.0)];
        ends.dedup();
        let mut inputs: Vec<(usize, Index<Accessor>)> = Vec::new();
        let size =
            motion.figure().skeleton.rest_pose().iter().fold(1.0, |size, bone| bone.translation.length().max(size));
        let (mut translations, mut rotations) = (Vec::new(), Vec::new());
        for (place, (node, track)) in nodes.iter().zip(baked.tracks()).enumerate() {
            let rest = self.root.nodes.get(node.value());
            let rest_translation = rest.and_then(|node| node.translation).map_or(Vec3A::ZERO, Vec3A::from);
            let rest_rotation = rest.and_then(|node| node.rotation).map_or(Vec4::W, |rotation| rotation.0.into());
            fill_translations(
                &mut translations,
                track,
                (place > 0).then_some(rest_translation),
                NOISE * size.max(rest_translation.length()),
            );
            fill_rotations(&mut rotations, track, rest_rotation);
            if let (0, [only]) = (place, translations.as_slice()) {
                translations = vec![*only; ends.len()];
            }
            let outputs = [
                (
                    Property::Translation,
                    translations.len(),
                    (!translations.is_empty()).then(|| self.add_keys(&translations)),
                ),
                (Property::Rotation, rotations.len(), (!rotations.is_empty()).then(|| self.add_keys(&rotations))),
            ];
            for (property, count, output) in
                outputs.into_iter().filter_map(|(property, count, output)| Some((property, count, output?)))
            {
                let input = inputs.iter().find(|input| input.0 == count).map(|input| input.1).unwrap_or_else(|| {
                    let input = self.add_times(ends.get(..count).unwrap_or(&baked.times));
                    inputs.push((count, input));
                    input
                });
                let target = Target { node: *node, path: Valid(property), extensions: None, extras: None };
                let sampler = add_sampler(&mut animation, input, output);
                animation.channels.push(Channel { sampler, target, extensions: None, extras: None });
            }
        }
        Ok(animation)
    }
}

fn fill_translations(keys: &mut Vec<[f32; 3]>, track: &[Transform], rest: Option<Vec3A>, tolerance: f32) {
    keys.clear();
    let stays_at = |value: Vec3A| track.iter().all(|key| key.translation.abs_diff_eq(value, tolerance));
    if !rest.is_some_and(stays_at) {
        let count = if track.first().is_some_and(|first| stays_at(first.translation)) { 1 } else { track.len() };
        keys.extend(track.iter().take(count).map(|key| key.translation.to_array()));
    }
}

/// Neighbouring keys keep to one hemisphere, for importers that blend components.
fn fill_rotations(keys: &mut Vec<[f32; 4]>, track: &[Transform], rest: Vec4) {
    keys.clear();
    let stays_at = |value: Vec4| {
        track
            .iter()
            .map(|key| Vec4::from(key.rotation))
            .all(|key| key.abs_diff_eq(value, NOISE) || key.abs_diff_eq(-value, NOISE))
    };
    if !stays_at(rest) {
        let count = if track.first().is_some_and(|first| stays_at(first.rotation.into())) { 1 } else { track.len() };
        let mut previous = rest;
        keys.extend(track.iter().take(count).map(|key| {
            let rotation = Vec4::from(key.rotation);
            previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
            previous.normalize().to_array()
        }));
    }
}

fn extras<'a>(motion: &'a dyn Motion, baked: &Baked) -> Extras<'a> {
    let clip = motion.take().map(|take| &*take.clip);
    let length = baked.times.last().copied().unwrap_or(0.0);
    let spans = clip
        .into_iter()
        .flat_map(|clip| &clip.events)
        .flat_map(|event| event.spans.iter().map(move |span| (event, *span)));
    let events = spans.filter_map(|(event, span)| {
        let (time, end) =
            (span.start() - baked.start, if let Span::Range(_, end) = span { Some(end - baked.start) } else { None });
        let anim::Event { name, category, integers, floats, strings, .. } = event;
        (time <= length && end.unwrap_or(time) >= 0.0).then(|| Event {
            name,
            category,
            time: time.max(0.0),
            end: end.map(|end| end.min(length)),
            integers,
            floats,
            strings,
        })
    });
    let curves = clip.into_iter().flat_map(|clip| {
        clip.tracks.iter().flat_map(|track| clip.curves_of(track).iter().map(move |curve| (track, curve)))
    });
    let scalars =
        curves.filter(|(track, curve)| track.target == anim::Target::Extra && curve.kind == CurveKind::Scalar);
    let shader_tracks = scalars.map(|(track, curve)| ShaderTrack {
        name: &track.name,
        values: baked.times.iter().map(|time| curve.sample(baked.start + time).x).collect(),
    });
    Extras {
        fps: baked.frame_rate,
        loops: motion.timing().loops,
        events: events.collect(),
        shader_tracks: shader_tracks.collect(),
    }
}
