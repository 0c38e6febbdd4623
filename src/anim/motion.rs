//! Anything that can be played.

use std::borrow::Cow;
use std::sync::Arc;

use super::bound_clip::BoundClip;
use super::event::Event;
use super::figure::Figure;
use super::mixer::Mixer;
use super::socket::PointMixer;
use super::timing::Timing;
use super::transform::Transform;

/// Something that gives a pose at a time: a clip, one clip over another, or a sequence.
pub trait Motion: Send + Sync {
    fn figure(&self) -> &Arc<Figure>;

    fn timing(&self) -> Timing;

    /// Where the root is in clip space.
    fn root_at(&self, time: f32) -> Transform;

    /// The clip that supplies events, motion points and UV matrices, if there is a main one.
    fn bound(&self) -> Option<&BoundClip>;

    /// Leaves the channels at `time` in `mixer`, and returns the root.
    fn mix(&self, time: f32, mixer: &mut Mixer) -> Transform;

    /// Adds the clips that play at `time` to `mixer`, which blends one of their motion points.
    fn mix_point(&self, time: f32, mixer: &mut PointMixer) {
        if let Some(bound) = self.bound() {
            mixer.add(bound, time, 1.0, None);
            mixer.finish_layer();
        }
    }

    /// The time after which there is nothing more to see.
    ///
    /// A timeline may run on past that, and an export should not.
    fn end(&self) -> f32 {
        self.timing().duration
    }

    /// Whether its figure is there at `time`. A character of a sequence may come and go.
    fn is_present(&self, _time: f32) -> bool {
        true
    }

    /// Its events, on its own clock.
    fn events(&self) -> Cow<'_, [Event]> {
        match self.bound() {
            Some(bound) => Cow::Borrowed(&bound.clip.events),
            None => Cow::Borrowed(&[]),
        }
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
