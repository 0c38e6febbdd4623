//! A clip bound to the figure that it plays on.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Quat, Vec4};

use super::branch::Branch;
use super::channels::{Channels, LooseChannels};
use super::clip::{Clip, MotionPoint};
use super::cursor::Cursors;
use super::curve::CurveKind;
use super::figure::Figure;
use super::index::{BoneIndex, BoneSlice, ChainIndex, ChannelIndex, PerChannel};
use super::loose_bone::LooseBone;
use super::rig::{Drive, Rig};
use super::track::{Blend, Target, Track};
use super::transform::Transform;

/// A clip whose curves have been matched to the channels of a figure, ready to be sampled.
#[derive(Debug, Clone)]
pub struct BoundClip {
    pub clip: Arc<Clip>,
    pub figure: Arc<Figure>,
    /// What an additive clip is laid over when it plays alone. It is bound to the same figure.
    pub base: Option<Arc<BoundClip>>,
    /// The channels that the clip sets, in place of the layers below.
    pub(super) driven: Vec<ChannelIndex>,
    /// The bones that the clip adds to, on top of the layers below.
    pub(super) additive: Vec<LooseChannels>,
    /// This number tells whose cursors a buffer holds.
    serial: u64,
    /// The channel that each curve feeds, if any.
    channel_of_curve: Vec<Option<ChannelIndex>>,
    /// The channels before sampling, with the constant curves already in place.
    initial: Channels,
    varying: Vec<VaryingCurve>,
    /// The channels of IK targets, which are stored in clip space.
    ik_targets: Vec<ChannelIndex>,
    pub(super) loose_bones: Vec<LooseBone>,
}

/// A curve that has to be sampled on every frame.
#[derive(Debug, Clone, Copy)]
struct VaryingCurve {
    curve: usize,
    channel: ChannelIndex,
}

/// What a curve is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CurveLabel<'a> {
    /// The name of the bone that it moves if that is known, or else of its track.
    pub owner: &'a str,
    /// What it means, such as "rotation" or "IK target".
    pub role: &'static str,
}

impl BoundClip {
    /// Any clip binds to any figure. Curves that find nothing to move are left out.
    pub fn new(clip: Arc<Clip>, figure: Arc<Figure>) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let mut bound = Self {
            clip: clip.clone(),
            figure: figure.clone(),
            base: None,
            driven: Vec::new(),
            additive: Vec::new(),
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            channel_of_curve: vec![None; clip.curves.len()],
            initial: figure.rest.clone(),
            varying: Vec::new(),
            ik_targets: Vec::new(),
            loose_bones: Vec::new(),
        };
        bound
            .initial
            .set_rotation(ChannelIndex::ROOT_ROTATION, Quat::IDENTITY);
        if let Some(rig) = &figure.rig
            && let Some(segments) = &clip.rig_segments
            && rig.fits(clip.body_tracks().count(), segments)
        {
            bound.bind_rig(&clip, rig, segments);
        } else {
            bound.bind_root(&clip);
        }
        bound.bind_bones(&clip, &figure);
        if !bound.initial.loose_bones_move {
            // The solver will not read the rest, so they need not be copied on every frame.
            bound.initial.values.truncate(figure.rig_channel_count);
        }
        bound
    }

    /// Binds the root of a clip that plays without a rig.
    fn bind_root(&mut self, clip: &Clip) {
        for track in &clip.tracks {
            if track.target == Target::Root {
                for curve in track.curves.clone() {
                    if let Some(channel) = root_channel(clip.curves[curve].kind) {
                        self.feed(curve, channel);
                    }
                }
            }
        }
    }

    /// Binds the root and the rig units of a clip whose `segments` fit `rig`.
    fn bind_rig(&mut self, clip: &Clip, rig: &Rig, segments: &[CurveKind]) {
        self.driven.extend((0..rig.segment_count).map(ChannelIndex));
        for track in &clip.tracks {
            for (position, curve) in track.curves.clone().zip(clip.curves_of(track)) {
                let channel = match track.target {
                    Target::Root => root_channel(curve.kind),
                    Target::RigUnit(_) => curve.segment.map(ChannelIndex),
                    _ => None,
                };
                // A damaged clip can number its curves wrongly, and a position that is read as a
                // rotation would blow up the pose.
                if let Some(channel) = channel
                    && segments.get(channel.0) == Some(&curve.kind)
                {
                    self.feed(position, channel);
                }
            }
        }
        for drive in rig.drives() {
            if let Drive::Limb(limb) = drive {
                let target = ChannelIndex(limb.target);
                if self.channel_of_curve.contains(&Some(target)) {
                    self.ik_targets.push(target);
                }
            }
        }
    }

    /// Binds the tracks that name a bone, unless the rig drives that bone.
    fn bind_bones(&mut self, clip: &Clip, figure: &Figure) {
        let branch = Branch::find(&figure.skeleton, clip);
        for track in &clip.tracks {
            let bone = match track.target {
                Target::Bone(hash) => figure.skeleton.find(hash),
                Target::Node(node) => branch.and_then(|branch| branch.bone_of(node)),
                _ => None,
            };
            let Some(bone) = bone else {
                continue;
            };
            let Some(channels) = figure.loose_channels(bone) else {
                continue;
            };
            for curve in track.curves.clone() {
                let loose_bone = self.loose_bone(bone, channels, track.blend);
                match clip.curves[curve].kind {
                    CurveKind::Rotation => {
                        self.loose_bones[loose_bone].has_rotation = true;
                        self.feed(curve, channels.rotation);
                    }
                    CurveKind::Position => {
                        self.loose_bones[loose_bone].has_position = true;
                        self.feed(curve, channels.position);
                    }
                    CurveKind::Scale => {
                        self.loose_bones[loose_bone].scale_curve = Some(curve);
                        self.channel_of_curve[curve] = Some(channels.position);
                    }
                    _ => {}
                }
            }
        }
    }

    /// The position of `bone` among the animated loose bones. The first call for it adds it.
    fn loose_bone(&mut self, bone: BoneIndex, channels: LooseChannels, blend: Blend) -> usize {
        let is_same = |known: &LooseBone| known.channels == channels;
        if let Some(position) = self.loose_bones.iter().rposition(is_same) {
            return position;
        }
        let loose_bone = LooseBone::new(bone, &self.figure.skeleton.bones()[bone], channels, blend);
        self.initial.set_transform(channels, loose_bone.neutral_key);
        self.initial.loose_bones_move = true;
        if blend == Blend::Additive {
            self.additive.push(channels);
        } else {
            self.driven.extend([channels.rotation, channels.position]);
        }
        self.loose_bones.push(loose_bone);
        self.loose_bones.len() - 1
    }

    /// Makes the clip's curve at position `curve` the source of `channel`.
    fn feed(&mut self, curve: usize, channel: ChannelIndex) {
        self.channel_of_curve[curve] = Some(channel);
        let keys = &self.clip.curves[curve];
        if keys.is_constant() {
            self.initial.values[channel] = keys.sample(0.0);
        } else {
            self.varying.push(VaryingCurve { curve, channel });
        }
    }

    /// Whether it has additive tracks, which make sense only on top of another clip.
    pub fn is_additive(&self) -> bool {
        !self.additive.is_empty()
    }

    /// Its base, and the time in that. The base starts again if it is the shorter of the two.
    pub(super) fn base_at(&self, time: f32) -> Option<(&BoundClip, f32)> {
        let base = self.base.as_deref()?;
        let duration = base.clip.timing.duration;
        if time > duration && duration > 0.0 {
            Some((base, time % duration))
        } else {
            Some((base, time))
        }
    }

    /// Fills `channels`, with IK targets in root space, and returns the root in clip space.
    ///
    /// `cursors` only speed it up.
    pub(super) fn sample(
        &self,
        time: f32,
        channels: &mut Channels,
        cursors: &mut Cursors,
    ) -> Transform {
        let time = self.clip.timing.sample_time(time);
        let curves = self.clip.curves.as_slice();
        channels.copy_from(&self.initial);
        let values = channels.values.as_mut_slice();
        let curve_of = |position: usize| &curves[self.varying[position].curve];
        let cursors = cursors.at(time, self.serial, self.varying.len(), curve_of);
        for (varying, cursor) in self.varying.iter().zip(cursors) {
            values[varying.channel] = cursor.value(&curves[varying.curve], time);
        }
        let root = Transform::new(
            channels.rotation(ChannelIndex::ROOT_ROTATION),
            channels.vector(ChannelIndex::ROOT_POSITION),
        );
        let to_root_space = root.inverse();
        for &target in &self.ik_targets {
            channels.set_vector(target, to_root_space.point(channels.vector(target)));
        }
        for loose_bone in &self.loose_bones {
            loose_bone.finish(channels, curves, time);
        }
        root
    }

    /// One of the clip's motion points in root space, given the solved `bones`.
    pub(super) fn place_point(
        &self,
        point: &MotionPoint,
        time: f32,
        bones: &BoneSlice<Transform>,
    ) -> Transform {
        let stored = self.clip.track_at(&self.clip.tracks[point.track], time);
        let skeleton = &self.figure.skeleton;
        match point.parent.and_then(|hash| skeleton.find(hash)) {
            Some(parent) => bones[parent] * stored,
            None => stored.relative_to(self.clip.root_at(time)),
        }
    }

    /// The chain that one of the clip's tracks feeds.
    pub fn chain_of(&self, track: &Track) -> Option<ChainIndex> {
        let mut curves = track.curves.clone();
        let channel = curves.find_map(|curve| self.channel_of_curve[curve])?;
        Some(self.figure.channels[channel].chain)
    }

    /// What to call the clip's curve at position `curve`, which belongs to `track`.
    pub fn describe<'a>(&'a self, track: &'a Track, curve: usize) -> CurveLabel<'a> {
        let mut label = CurveLabel {
            owner: &track.name,
            role: self.clip.curves[curve].kind.name(),
        };
        if track.target != Target::Root
            && let Some(channel) = self.channel_of_curve[curve]
        {
            let channel = &self.figure.channels[channel];
            if let Some(bone) = channel.bone {
                label.owner = self.figure.skeleton.name(bone);
            }
            if let Some(role) = channel.role.name() {
                label.role = role;
            }
        }
        label
    }

    /// The bones that one of the clip's tracks sets.
    pub fn bones_of(&self, track: &Track) -> &[BoneIndex] {
        match self.chain_of(track) {
            Some(chain) => &self.figure.chains[chain].bones,
            None => &[],
        }
    }

    /// The bones that the clip sets, track by track.
    pub fn driven_bones(&self) -> impl Iterator<Item = BoneIndex> {
        let tracks = self.clip.tracks.iter();
        tracks.flat_map(|track| self.bones_of(track)).copied()
    }

    /// How many body curves move nothing.
    pub fn unused_curves(&self) -> usize {
        self.clip
            .body_tracks()
            .filter(|track| track.target != Target::Root && self.bones_of(track).is_empty())
            .map(|track| track.curves.len())
            .sum()
    }

    /// The value of every channel at `time`. Unlike a pose, this needs no skeleton under a rig.
    pub fn channel_values(&self, time: f32) -> PerChannel<Vec4> {
        let mut channels = Channels::default();
        self.sample(time, &mut channels, &mut Cursors::default());
        let mut values = channels.values;
        values.extend_from_slice(&self.figure.rest.values[values.next_key()..]);
        values
    }
}

/// The channel that a curve of the root's track feeds. The root never scales.
fn root_channel(kind: CurveKind) -> Option<ChannelIndex> {
    match kind {
        CurveKind::Rotation => Some(ChannelIndex::ROOT_ROTATION),
        CurveKind::Position => Some(ChannelIndex::ROOT_POSITION),
        _ => None,
    }
}
