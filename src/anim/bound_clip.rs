//! A clip bound to the figure that it plays on.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Quat, Vec4};

use super::cursor::Cursors;
use super::solve::{Channels, bone_or_root, set};
use super::{
    Branch, Clip, CurveKind, Drive, Figure, Mixer, Motion, Target, Timing, Track, Transform,
};

#[derive(Debug)]
pub struct BoundClip {
    pub clip: Arc<Clip>,
    pub figure: Arc<Figure>,
    /// Tells whose cursors a buffer holds.
    serial: u64,
    /// The channel that each curve feeds, if any.
    channel_of_curve: Vec<Option<usize>>,
    /// Every channel that the clip has a say in.
    pub(super) driven: Vec<usize>,
    /// The channels before sampling, with constant curves already in place.
    initial: Channels,
    /// Curve and channel, for the curves that vary.
    varying: Vec<(usize, usize)>,
    /// The channels of IK targets, which are stored in clip space.
    targets: Vec<usize>,
    /// The first channel of each animated loose bone, what its keys are relative to, and their scale.
    loose: Vec<(usize, Transform, f32)>,
}

impl BoundClip {
    pub fn new(clip: Arc<Clip>, figure: Arc<Figure>) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let mut bound = Self {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            channel_of_curve: vec![None; clip.curves.len()],
            initial: figure.rest.clone(),
            driven: Vec::new(),
            varying: Vec::new(),
            targets: Vec::new(),
            loose: Vec::new(),
            clip: clip.clone(),
            figure: figure.clone(),
        };
        bound.initial.set(0, Quat::IDENTITY);
        let rig = figure.rig.as_ref().filter(|rig| {
            clip.rig_segments
                .as_ref()
                .is_some_and(|kinds| rig.fits(clip.body_tracks().count(), kinds))
        });
        bound
            .driven
            .extend(0..rig.map_or(0, |rig| rig.segment_count));
        let branch = Branch::find(&figure.skeleton, &clip);
        for track in &clip.tracks {
            for (index, curve) in track.curves.clone().zip(clip.curves_of(track)) {
                let channel = match track.target {
                    Target::Root => Some(usize::from(curve.kind != CurveKind::Rotation)),
                    Target::RigUnit(_) => curve.segment.filter(|_| rig.is_some()),
                    Target::Bone(_) | Target::Node(_) => {
                        bound.loose_channel(track, curve.kind, branch)
                    }
                    Target::Uv(..) | Target::Extra => None,
                };
                // A position read as a rotation would blow up the pose, and a damaged clip can number its curves so.
                let is_expected = |channel: &usize| {
                    rig.is_none()
                        || clip
                            .rig_segments
                            .as_ref()
                            .and_then(|kinds| kinds.get(*channel))
                            .is_none_or(|kind| *kind == curve.kind)
                };
                let Some(channel) = channel.filter(is_expected) else {
                    continue;
                };
                set(&mut bound.channel_of_curve, index, Some(channel));
                if curve.is_constant() {
                    bound.initial.set(channel, curve.sample(0.0));
                } else {
                    bound.varying.push((index, channel));
                }
            }
        }
        let targets = rig
            .iter()
            .flat_map(|rig| rig.drives())
            .filter(|drive| matches!(drive, Drive::Limb(_)));
        bound.targets = targets
            .filter_map(|drive| drive.segments().1)
            .filter(|target| bound.channel_of_curve.contains(&Some(*target)))
            .collect();
        bound
    }

    /// Starts a loose bone at no rotation and no offset; `sample` then puts that on top of its base.
    fn loose_channel(
        &mut self,
        track: &Track,
        kind: CurveKind,
        branch: Option<Branch>,
    ) -> Option<usize> {
        let skeleton = &self.figure.skeleton;
        let (index, replaces) = match track.target {
            Target::Bone(hash) => (skeleton.find(hash)?, false),
            Target::Node(node) => (branch?.first_bone + node, true),
            _ => return None,
        };
        let (bone, first) = (
            skeleton.bones().get(index)?,
            self.figure.loose_channel(index)?,
        );
        if !self.driven.contains(&first) {
            self.loose.push(if replaces {
                (first, bone.anchor, bone.key_scale)
            } else {
                (first, bone.rest, 1.0)
            });
            self.driven.extend([first, first + 1]);
            self.initial.set(first, Quat::IDENTITY);
            self.initial.set(first + 1, Vec4::ZERO);
            self.initial.loose_bones_move = true;
        }
        match kind {
            CurveKind::Rotation => Some(first),
            CurveKind::Position => Some(first + 1),
            _ => None,
        }
    }

    /// Fills `channels`, all in root space, and returns the root. `cursors` only speed it up.
    pub(super) fn sample(
        &self,
        time: f32,
        channels: &mut Channels,
        cursors: &mut Cursors,
    ) -> Transform {
        let time = self.clip.timing.sample_time(time);
        channels.copy_from(&self.initial);
        let cursors = cursors.of(self.serial, self.varying.len());
        let (curves, values) = (self.clip.curves.as_slice(), channels.values.as_mut_slice());
        for (&(curve, channel), cursor) in self.varying.iter().zip(cursors) {
            if let Some(curve) = curves.get(curve) {
                set(values, channel, cursor.sample(curve, time));
            }
        }
        let root = Transform::new(channels.rotation(0), channels.vector(1));
        let to_root_space = root.inverse();
        for &target in &self.targets {
            channels.set_vector(target, to_root_space.point(channels.vector(target)));
        }
        for &(first, base, scale) in &self.loose {
            let local =
                base * Transform::new(channels.rotation(first), channels.vector(first + 1) * scale);
            channels.set(first, local.rotation);
            channels.set_vector(first + 1, local.translation);
        }
        root
    }

    /// The clip's motion points in root space, given the solved `bones`.
    pub(super) fn points(&self, time: f32, bones: &[Transform]) -> impl Iterator<Item = Transform> {
        self.clip.points.iter().map(move |point| {
            let stored = self
                .clip
                .tracks
                .get(point.track)
                .map_or(Transform::IDENTITY, |track| self.clip.track_at(track, time));
            match point
                .parent
                .and_then(|hash| self.figure.skeleton.find(hash))
            {
                Some(bone) => bone_or_root(bones, Some(bone)) * stored,
                None => stored.relative_to(self.clip.root_at(time)),
            }
        })
    }

    /// The chain that `track` feeds.
    pub fn chain_of(&self, track: &Track) -> Option<usize> {
        let channel = track
            .curves
            .clone()
            .find_map(|curve| *self.channel_of_curve.get(curve)?)?;
        Some(self.figure.channels.get(channel)?.chain)
    }

    /// The bone that a curve moves, if it is known, else its track; and what the curve means.
    pub fn describe(&self, track: &Track, curve: usize) -> (String, &'static str) {
        let channel = self
            .channel_of_curve
            .get(curve)
            .copied()
            .flatten()
            .filter(|_| track.target != Target::Root);
        let channel = channel.and_then(|channel| self.figure.channels.get(channel));
        let bone = channel
            .and_then(|channel| channel.bone)
            .map(|bone| self.figure.skeleton.name(bone));
        let kind = self
            .clip
            .curves
            .get(curve)
            .map_or("", |curve| curve.kind.name());
        (
            bone.unwrap_or(&track.name).to_owned(),
            channel.and_then(|channel| channel.role).unwrap_or(kind),
        )
    }

    pub fn driven_bones(&self) -> impl Iterator<Item = usize> {
        let chains = self
            .clip
            .tracks
            .iter()
            .filter_map(|track| self.figure.chains.get(self.chain_of(track)?));
        chains.flat_map(|chain| chain.bones.iter().copied())
    }

    /// How many body curves move nothing.
    pub fn unused_curves(&self) -> usize {
        let moves_a_bone = |track: &&Track| {
            self.chain_of(track)
                .and_then(|chain| self.figure.chains.get(chain))
                .is_some_and(|chain| !chain.bones.is_empty())
        };
        self.clip
            .body_tracks()
            .filter(|track| track.target != Target::Root && !moves_a_bone(track))
            .map(|track| track.curves.len())
            .sum()
    }

    /// The value of each channel in root space, which needs no skeleton.
    pub fn channel_values(&self, time: f32) -> Vec<Vec4> {
        let mut channels = Channels::default();
        self.sample(time, &mut channels, &mut Cursors::default());
        channels.values
    }
}

impl Motion for BoundClip {
    fn figure(&self) -> &Arc<Figure> {
        &self.figure
    }

    fn timing(&self) -> Timing {
        self.clip.timing
    }

    fn root_at(&self, time: f32) -> Transform {
        self.clip.root_at(time)
    }

    fn bound(&self) -> Option<&BoundClip> {
        Some(self)
    }

    fn mix(&self, time: f32, mixer: &mut Mixer) -> Transform {
        mixer.play_alone(self, time)
    }
}
