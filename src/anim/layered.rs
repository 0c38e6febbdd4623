//! One clip over another.

use std::sync::Arc;

use super::bound_clip::BoundClip;
use super::figure::Figure;
use super::index::PerChain;
use super::mixer::Mixer;
use super::motion::Motion;
use super::socket::PointMixer;
use super::timing::Timing;
use super::transform::Transform;

/// A second clip over a first: an upper body through a mask, a face, or an additive clip.
#[derive(Debug, Clone)]
pub struct Layered {
    pub base: Arc<BoundClip>,
    /// It is bound to the same figure. It repeats if it is a loop, and else holds its end.
    pub overlay: BoundClip,
    /// How much the overlay affects each chain. Without a mask it has its full effect.
    pub mask: Option<PerChain<f32>>,
}

impl Layered {
    fn overlay_time(&self, time: f32) -> f32 {
        let timing = self.overlay.timing();
        if timing.loops && timing.duration > 0.0 {
            time % timing.duration
        } else {
            time
        }
    }
}

impl Motion for Layered {
    fn figure(&self) -> &Arc<Figure> {
        &self.base.figure
    }

    fn timing(&self) -> Timing {
        self.base.timing()
    }

    fn root_at(&self, time: f32) -> Transform {
        self.base.root_at(time)
    }

    fn bound(&self) -> Option<&BoundClip> {
        Some(&self.base)
    }

    fn mix_point(&self, time: f32, mixer: &mut PointMixer) {
        mixer.add(&self.base, time, 1.0, None);
        mixer.finish_layer();
        let overlay_time = self.overlay_time(time);
        mixer.add(&self.overlay, overlay_time, 1.0, self.mask.as_ref());
        mixer.finish_layer();
    }

    fn mix(&self, time: f32, mixer: &mut Mixer) -> Transform {
        let overlay_time = self.overlay_time(time);
        mixer.begin_with(&self.base, time);
        mixer.add(&self.overlay, overlay_time, 1.0, self.mask.as_ref());
        mixer.finish_layer(self.figure());
        self.root_at(time)
    }
}
