//! The places where a figure can hold something.

use std::sync::Arc;

use super::bound_clip::BoundClip;
use super::clip::Clip;
use super::figure::Figure;
use super::index::{BoneIndex, BoneSlice, ChainIndex, PerChain};
use super::skeleton::Skeleton;
use super::transform::Transform;

/// A place that can hold something: a hand, a connect point, a motion point or a bone.
///
/// It goes by names and hashes, so it carries over from one clip or figure to the next.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Socket {
    pub name: String,
    /// The hash of the motion point that it follows, in the clips that have that point.
    pub point: Option<u32>,
    /// The name of the bone that it is otherwise fixed to. With none, it is fixed to the root.
    pub bone: Option<String>,
    /// Where it is fixed, relative to that bone.
    pub offset: Transform,
    /// What takes the place of `offset` while one clip plays that lacks the point.
    pub borrowed: Option<BorrowedPoint>,
}

/// A motion point of another clip, which is as long and makes the same movement.
#[derive(Debug, Clone, PartialEq)]
pub struct BorrowedPoint {
    pub clip_name: String,
    pub clip: Arc<Clip>,
    /// The position of the point's track in that clip. Its keys are relative to the socket's bone.
    pub track: usize,
}

impl Socket {
    /// The socket at the origin of a bone.
    pub fn of_bone(name: &str) -> Self {
        Self {
            name: name.into(),
            bone: Some(name.into()),
            ..Self::default()
        }
    }

    /// A socket for each motion point of `bound`. Clips that lack the point leave it where this
    /// one starts it.
    pub fn of_points(bound: &BoundClip) -> Vec<Self> {
        let clip = &bound.clip;
        let skeleton = &bound.figure.skeleton;
        let mut sockets = Vec::new();
        for point in &clip.points {
            let track = &clip.tracks[point.track];
            let parent = point.parent.and_then(|hash| skeleton.find(hash));
            let mut offset = clip.track_at(track, 0.0);
            if parent.is_none() {
                offset = offset.relative_to(clip.root_at(0.0));
            }
            sockets.push(Self {
                name: track.name.clone(),
                point: Some(point.hash),
                bone: parent.map(|bone| skeleton.name(bone).into()),
                offset,
                borrowed: None,
            });
        }
        sockets
    }

    /// Finds its bone in `skeleton`. This gives `None` if there is no such bone.
    pub fn bind(&self, skeleton: &Skeleton) -> Option<BoundSocket> {
        let mut bone = None;
        if let Some(name) = &self.bone {
            let mut bones = skeleton.indices();
            bone = Some(bones.find(|bone| skeleton.name(*bone) == name)?);
        }
        Some(BoundSocket {
            point: self.point,
            bone,
            offset: self.offset,
            borrowed: self.borrowed.clone(),
        })
    }
}

/// A [`Socket`] on one skeleton.
#[derive(Debug, Clone, PartialEq)]
pub struct BoundSocket {
    pub(super) point: Option<u32>,
    pub(super) bone: Option<BoneIndex>,
    offset: Transform,
    borrowed: Option<BorrowedPoint>,
}

impl BoundSocket {
    pub fn bone(&self) -> Option<BoneIndex> {
        self.bone
    }

    /// Where it is at `time`, relative to its bone, unless a clip that plays has its point.
    pub(super) fn offset_at(&self, time: f32) -> Transform {
        match &self.borrowed {
            Some(point) => point.clip.track_at(&point.clip.tracks[point.track], time),
            None => self.offset,
        }
    }
}

/// Blends one motion point over the clips that play, layer by layer, as `Mixer` blends channels.
pub struct PointMixer<'a> {
    point: u32,
    /// The chain whose weight in a mask is the point's.
    chain: ChainIndex,
    bones: &'a BoneSlice<Transform>,
    /// Where the finished layers leave the point, in root space.
    pub(super) place: Transform,
    layer_place: Transform,
    layer_weight: f32,
}

impl<'a> PointMixer<'a> {
    /// Starts with the point at `fixed`, where it stays unless a clip has it.
    pub(super) fn new(
        figure: &Figure,
        bones: &'a BoneSlice<Transform>,
        point: u32,
        bone: Option<BoneIndex>,
        fixed: Transform,
    ) -> Self {
        Self {
            point,
            chain: bone.map_or(ChainIndex::ROOT, |bone| figure.chain_of(bone)),
            bones,
            place: fixed,
            layer_place: fixed,
            layer_weight: 0.0,
        }
    }

    /// Adds a clip to the layer. One that lacks the point keeps it where the layers below have it.
    pub fn add(&mut self, bound: &BoundClip, time: f32, weight: f32, mask: Option<&PerChain<f32>>) {
        let mut points = bound.clip.points.iter();
        match points.find(|point| point.hash == self.point) {
            Some(point) => self.add_place(bound.place_point(point, time, self.bones), weight, mask),
            None => self.add_without_point(weight, mask),
        }
    }

    /// Adds a clip that has no say in where the point is.
    pub fn add_without_point(&mut self, weight: f32, mask: Option<&PerChain<f32>>) {
        self.add_place(self.place, weight, mask);
    }

    fn add_place(&mut self, place: Transform, mut weight: f32, mask: Option<&PerChain<f32>>) {
        if let Some(mask) = mask {
            weight *= mask[self.chain];
        }
        if weight > 0.0 {
            self.layer_weight += weight;
            self.layer_place = self.layer_place.blend(place, weight / self.layer_weight);
        }
    }

    /// Lays the clips that were added over the layers below.
    pub fn finish_layer(&mut self) {
        let weight = self.layer_weight.min(1.0);
        self.place = self.place.blend(self.layer_place, weight);
        self.layer_weight = 0.0;
    }
}
