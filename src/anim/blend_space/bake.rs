//! Writes one round of a blend space out as a clip, which plays, plots and exports like any other.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec4;

use super::weighting::Weighting;
use crate::anim::clip::Clip;
use crate::anim::cursor::Cursor;
use crate::anim::curve::{Curve, CurveKind};
use crate::anim::event::{Event, Span};
use crate::anim::figure::Figure;
use crate::anim::loose_bone::LooseBone;
use crate::anim::timing::Timing;
use crate::anim::track::{Blend, Target, Track};
use crate::anim::transform::Transform;

const KINDS: [CurveKind; 3] = [CurveKind::Rotation, CurveKind::Position, CurveKind::Scale];
/// It bounds the work, as a round is baked again for each move of a slider.
const MOST_KEYS_PER_ROUND: usize = 360;

/// One bone's track in each of the examples that count, in the order of their weights.
struct SharedTrack<'a> {
    /// The track of the heaviest example that has one.
    first: &'a Track,
    curves: Vec<&'a [Curve]>,
}

/// The moments at which the baked curves have keys.
struct Keys {
    phases: Vec<f64>,
    times: Vec<f32>,
    /// For each example that counts, its own time at each key.
    example_times: Vec<Vec<f32>>,
}

impl Weighting {
    /// An example that lacks a bone's track counts as the rest pose of `figure`. With no figure it
    /// counts as the heaviest example that has the track.
    pub fn bake(&self, figure: Option<&Figure>) -> Clip {
        let keys = self.keys();
        let mut clip = Clip {
            timing: Timing {
                duration: self.duration() as f32,
                frame_rate: None,
                loops: true,
            },
            events: self.events(|phase| self.seconds_to(phase)),
            ..Clip::default()
        };
        let root = self.root_curves(&keys);
        clip.add_track(self.root_name(), Target::Root, Blend::Replace, root);
        for shared in self.shared_tracks() {
            let track = shared.first;
            let neutral = neutral_key(track, figure);
            let curves = KINDS.map(|kind| self.blended_curve(&shared, kind, neutral, &keys));
            let curves = curves.into_iter().flatten();
            clip.add_track(
                track.name.clone(),
                track.target.clone(),
                track.blend,
                curves,
            );
        }
        for example in &self.space.examples {
            for damage in &example.clip.damage {
                clip.damage.push(format!("in {}, {damage}", example.name));
            }
        }
        clip.damage.dedup();
        clip
    }

    /// Each segment gets a key for each frame of its longest example. Different clips have their
    /// frames at different phases, so a blend of them gets twice as many.
    fn keys(&self) -> Keys {
        let examples = self.weights.iter();
        let examples: Vec<_> = examples
            .map(|one| &self.space.examples[one.example])
            .collect();
        let is_one_clip = examples
            .iter()
            .all(|example| Arc::ptr_eq(&example.clip, &examples[0].clip));
        let keys_per_frame = if is_one_clip { 1 } else { 2 };

        let mut phases = vec![0.0];
        for played in 0..self.segments_per_round() {
            let mut frames = 1;
            for example in &examples {
                let own = example.segment(played).duration * example.clip.timing.rate();
                frames = frames.max(own.round() as usize);
            }
            let most = MOST_KEYS_PER_ROUND / self.segments_per_round();
            let count = (frames * keys_per_frame).min(most);
            phases.extend((1..=count).map(|key| played as f64 + key as f64 / count as f64));
        }

        let mut times = Vec::new();
        let mut example_times = vec![Vec::new(); examples.len()];
        for phase in &phases {
            times.push(self.seconds_to(*phase) as f32);
            for (index, sample) in self.samples(*phase).enumerate() {
                example_times[index].push(examples[index].clip.timing.sample_time(sample.time));
            }
        }
        Keys {
            phases,
            times,
            example_times,
        }
    }

    /// What the examples call their root.
    fn root_name(&self) -> String {
        let examples = self.space.examples.iter();
        let mut tracks = examples.filter_map(|example| example.clip.tracks.first());
        match tracks.find(|track| track.target == Target::Root) {
            Some(track) => track.name.clone(),
            None => "root".into(),
        }
    }

    fn root_curves(&self, keys: &Keys) -> [Curve; 2] {
        let mut root = Transform::IDENTITY;
        let mut before = 0.0;
        let mut rotations = Vec::new();
        let mut positions = Vec::new();
        for &phase in &keys.phases {
            root = (root * self.root_step(before, phase)).normalised();
            before = phase;
            rotations.push(root.rotation.into());
            positions.push(root.translation.extend(0.0));
        }
        [
            Curve::new(CurveKind::Rotation, keys.times.clone(), rotations),
            Curve::new(CurveKind::Position, keys.times.clone(), positions),
        ]
    }

    fn shared_tracks(&self) -> Vec<SharedTrack<'_>> {
        let mut shared = Vec::new();
        let mut positions = HashMap::new();
        for (index, one) in self.weights.iter().enumerate() {
            let clip = &self.space.examples[one.example].clip;
            for track in &clip.tracks {
                if !matches!(track.target, Target::Bone(_) | Target::Node(_)) {
                    continue;
                }
                let position = *positions.entry(&track.target).or_insert(shared.len());
                if position == shared.len() {
                    shared.push(SharedTrack {
                        first: track,
                        curves: vec![&[]; self.weights.len()],
                    });
                }
                // A difference cannot be averaged with a whole transform.
                if shared[position].first.blend == track.blend {
                    shared[position].curves[index] = clip.curves_of(track);
                }
            }
        }
        shared
    }

    /// The weighted sum of the track's curves of one kind, unless no example has any.
    fn blended_curve(
        &self,
        shared: &SharedTrack,
        kind: CurveKind,
        neutral: Option<Transform>,
        keys: &Keys,
    ) -> Option<Curve> {
        let mut sources = Vec::new();
        for curves in &shared.curves {
            sources.push(curves.iter().find(|curve| curve.kind == kind));
        }
        let heaviest = sources.iter().flatten().next()?;
        let stand_in = match (neutral, kind) {
            (None, _) => heaviest.sample(0.0),
            (Some(key), CurveKind::Rotation) => key.rotation.into(),
            (Some(key), CurveKind::Position) => key.translation.extend(0.0),
            (Some(key), _) => Vec4::X * key.scale,
        };
        let is_constant = sources.iter().flatten().all(|curve| curve.is_constant());
        let key_count = if is_constant { 1 } else { keys.times.len() };

        let mut sums = vec![Vec4::ZERO; key_count];
        for (index, source) in sources.iter().enumerate() {
            let mut cursor = Cursor::default();
            for (sum, time) in sums.iter_mut().zip(&keys.example_times[index]) {
                let mut value = match source {
                    Some(curve) => cursor.sample(curve, *time),
                    None => stand_in,
                };
                // The heaviest example comes first, and the others take its side.
                if kind == CurveKind::Rotation && value.dot(*sum) < 0.0 {
                    value = -value;
                }
                *sum += value * self.weights[index].weight;
            }
        }
        if kind == CurveKind::Rotation {
            for sum in &mut sums {
                *sum = sum.normalize_or(Vec4::W);
            }
        }
        Some(Curve::new(kind, keys.times[..key_count].to_vec(), sums))
    }

    /// The events of the heaviest example, through one round. `time_of` gives the time of a phase.
    pub fn events(&self, time_of: impl Fn(f64) -> f64) -> Vec<Event> {
        let example = &self.space.examples[self.weights[0].example];
        let mut events = example.clip.events.clone();
        for event in &mut events {
            let own_spans = std::mem::take(&mut event.spans);
            for lap_start in (0..self.segments_per_round()).step_by(example.segment_count()) {
                let moved = |time| time_of(lap_start as f64 + example.phase_of(time)) as f32;
                event.spans.extend(own_spans.iter().map(|span| match *span {
                    Span::Instant(time) => Span::Instant(moved(time)),
                    Span::Range(start, end) => Span::Range(moved(start), moved(end)),
                }));
            }
        }
        events
    }
}

/// The key with which `track` would change nothing, if that can be known.
fn neutral_key(track: &Track, figure: Option<&Figure>) -> Option<Transform> {
    if track.blend != Blend::Replace {
        return Some(Transform::IDENTITY);
    }
    let figure = figure?;
    let Target::Bone(hash) = track.target else {
        return None;
    };
    let bone = figure.skeleton.find(hash)?;
    let channels = figure.loose_channels(bone)?;
    Some(LooseBone::new(bone, &figure.skeleton.bones()[bone], channels, track.blend).neutral_key)
}
