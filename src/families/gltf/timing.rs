//! When an animation starts, how long it lasts, and at what rate it was keyed.

use gltf::json::accessor::Type;
use gltf::json::{Accessor, Animation, Index};
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use crate::anim::Timing;
use crate::formats::gltf::item;
use crate::formats::limits;
use crate::storage::ReadError;

/// glTF stores no rate, so one of these is assumed where the keys are spaced by it.
const USUAL_RATES: [f32; 11] = [
    24.0,
    24000.0 / 1001.0,
    25.0,
    30.0,
    30000.0 / 1001.0,
    48.0,
    50.0,
    60.0,
    60000.0 / 1001.0,
    100.0,
    120.0,
];
/// The share by which the spacing of keys may differ from a rate.
const RATE_TOLERANCE: f32 = 2e-4;
const STATED_RATES: std::ops::RangeInclusive<f32> = 10.0..=1000.0;

/// An animation's place on the file's clock.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    /// The time of the first key, which becomes time 0.
    pub start: f32,
    pub timing: Timing,
}

/// What Ganiview's own exports say in an animation's `extras`.
#[derive(Debug, Default, Deserialize)]
struct Extras {
    fps: Option<f32>,
    #[serde(default)]
    loops: bool,
}

/// The times of one sampler.
#[derive(Debug, Clone, Copy)]
struct KeyTimes {
    first: f32,
    last: f32,
    count: u64,
}

impl Clock {
    /// Reads no key, unless the file leaves out the bounds that it should state.
    pub fn of(buffers: &mut Buffers, animation: &Animation) -> Result<Self, ReadError> {
        let mut samplers = Vec::new();
        for sampler in &animation.samplers {
            samplers.push(KeyTimes::of(buffers, sampler.input)?);
        }
        let firsts = samplers.iter().map(|times| times.first);
        let start = firsts.reduce(f32::min).unwrap_or_default();
        let lasts = samplers.iter().map(|times| times.last);
        let end = lasts.fold(start, f32::max);

        let extras = match &animation.extras {
            Some(text) => serde_json::from_str(text.get()).unwrap_or_default(),
            None => Extras::default(),
        };
        let densest = samplers.iter().max_by_key(|times| times.count);
        let stated_rate = extras.fps.filter(|rate| STATED_RATES.contains(rate));
        let timing = Timing {
            duration: end - start,
            frame_rate: stated_rate.or(densest.and_then(KeyTimes::usual_rate)),
            loops: extras.loops,
        };
        limits::FRAMES.check(timing.last_frame())?;
        Ok(Self { start, timing })
    }
}

impl KeyTimes {
    fn of(buffers: &mut Buffers, index: Index<Accessor>) -> Result<Self, ReadError> {
        let accessor = item(&buffers.root.accessors, index, "accessor")?;
        let count = accessor.count.0;
        if let Some(first) = bound_of(accessor.min.as_ref())
            && let Some(last) = bound_of(accessor.max.as_ref())
        {
            return Ok(Self { first, last, count });
        }
        limits::KEYS.check(count)?;
        let times = buffers.sane_numbers(&buffers.layout(index, Type::Scalar)?)?;
        Ok(Self {
            first: times.first().copied().unwrap_or_default(),
            last: times.last().copied().unwrap_or_default(),
            count,
        })
    }

    fn usual_rate(&self) -> Option<f32> {
        let rate = self.count.saturating_sub(1) as f32 / (self.last - self.first);
        let mut rates = USUAL_RATES.into_iter();
        rates.find(|usual| (rate / usual - 1.0).abs() < RATE_TOLERANCE)
    }
}

fn bound_of(bounds: Option<&Value>) -> Option<f32> {
    let bound = bounds?.get(0)?.as_f64()? as f32;
    if limits::is_sane(bound) {
        Some(bound)
    } else {
        None
    }
}
