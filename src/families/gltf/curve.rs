//! Turns a sampler into keys that are joined by straight lines.

use glam::Vec4;
use gltf::json::accessor::Type;
use gltf::json::animation::{Interpolation, Sampler};
use gltf::json::validation::Checked::{Invalid, Valid};

use super::buffers::Buffers;
use crate::anim::{Curve, CurveKind};
use crate::formats;
use crate::formats::gltf::damaged;
use crate::formats::limits::{self, Budget};
use crate::storage::ReadError;

/// A spline is cut into lines that stay this close to it.
const SPLINE_TOLERANCE: f32 = 2e-5;
/// However sharply a spline bends, it gets no more keys a second than this.
const FINEST_SPLINE_RATE: f32 = 240.0;

/// Reads the curves of one animation.
pub struct CurveReader<'a> {
    buffers: Buffers<'a>,
    /// The time in the file that becomes time 0.
    start: f32,
    keys: Budget,
}

/// One key of a cubic spline. Its tangents are changes a second.
#[derive(Debug, Clone, Copy)]
struct SplineKey {
    time: f32,
    arriving: Vec4,
    value: Vec4,
    leaving: Vec4,
}

impl<'a> CurveReader<'a> {
    pub fn new(buffers: Buffers<'a>, start: f32) -> Self {
        Self {
            buffers,
            start,
            keys: limits::KEYS.budget(),
        }
    }

    /// The curve has at least one key. Rotations are not yet of unit length, and a scale still has
    /// a factor for each axis.
    pub fn read(&mut self, sampler: &Sampler, kind: CurveKind) -> Result<Curve, ReadError> {
        let shape = match kind {
            CurveKind::Rotation => Type::Vec4,
            _ => Type::Vec3,
        };
        let input = self.buffers.layout(sampler.input, Type::Scalar)?;
        let output = self.buffers.layout(sampler.output, shape)?;
        let values_per_key = match sampler.interpolation {
            Valid(Interpolation::CubicSpline) => 3,
            Valid(_) => 1,
            Invalid => return Err(damaged("its interpolation is unknown").into()),
        };
        self.keys.spend(input.count)?;
        if input.count == 0 || output.count != input.count * values_per_key {
            return Err(damaged("its times and its values differ in number").into());
        }
        let mut times = self.buffers.sane_numbers(&input)?;
        if !times.is_sorted() {
            return Err(damaged("its times run backwards").into());
        }
        for time in &mut times {
            *time -= self.start;
        }
        let numbers = self.buffers.sane_numbers(&output)?;
        let values = numbers.chunks_exact(output.width).map(padded).collect();
        let stored = Curve::new(kind, times, values);
        match sampler.interpolation {
            Valid(Interpolation::Step) => Ok(stepped(&stored)),
            Valid(Interpolation::CubicSpline) => Ok(self.along_spline(&stored)?),
            _ => Ok(stored),
        }
    }

    /// `stored` has three values for each time.
    fn along_spline(&mut self, stored: &Curve) -> formats::Result<Curve> {
        let (triples, _) = stored.values.as_chunks();
        let mut keys = Vec::with_capacity(triples.len());
        for (&time, &[arriving, value, leaving]) in stored.times.iter().zip(triples) {
            keys.push(SplineKey {
                time,
                arriving,
                value,
                leaving,
            });
        }
        let mut curve = Curve::new(stored.kind, Vec::new(), Vec::new());
        for &[from, to] in keys.array_windows() {
            let steps = from.steps_to(to);
            self.keys.spend(steps - 1)?;
            for step in 0..steps {
                let share = step as f32 / steps as f32;
                let time = from.time + (to.time - from.time) * share;
                add_key(&mut curve, time.min(to.time), from.towards(to, share));
            }
        }
        if let Some(last) = keys.last() {
            add_key(&mut curve, last.time, last.value);
        }
        Ok(curve)
    }
}

impl SplineKey {
    /// How many lines follow the spline from here to `next`. It bends most at one of its ends.
    fn steps_to(self, next: Self) -> usize {
        let seconds = next.time - self.time;
        let change = next.value - self.value;
        let at_start = 6.0 * change - (4.0 * self.leaving + 2.0 * next.arriving) * seconds;
        let at_end = 6.0 * change - (2.0 * self.leaving + 4.0 * next.arriving) * seconds;
        let bend = at_start.abs().max(at_end.abs()).max_element();
        let steps = (bend / (8.0 * SPLINE_TOLERANCE)).sqrt();
        (steps.min(seconds * FINEST_SPLINE_RATE).ceil() as usize).max(1)
    }

    fn towards(self, next: Self, share: f32) -> Vec4 {
        let seconds = next.time - self.time;
        let rest = 1.0 - share;
        self.value
            + (next.value - self.value) * (share * share * (3.0 - 2.0 * share))
            + (self.leaving * rest - next.arriving * share) * (share * rest * seconds)
    }
}

/// Holds each value up to the next key, and jumps there.
fn stepped(stored: &Curve) -> Curve {
    let mut curve = Curve::new(stored.kind, Vec::new(), Vec::new());
    for (&time, &value) in stored.times.iter().zip(&stored.values) {
        if let Some(&held) = curve.values.last()
            && held != value
        {
            add_key(&mut curve, time, held);
        }
        add_key(&mut curve, time, value);
    }
    curve
}

fn add_key(curve: &mut Curve, time: f32, value: Vec4) {
    curve.times.push(time);
    curve.values.push(value);
}

/// Makes a vector of up to four `components`. The rest are zero.
pub fn padded(components: &[f32]) -> Vec4 {
    let mut all = [0.0; 4];
    for (slot, component) in all.iter_mut().zip(components) {
        *slot = *component;
    }
    all.into()
}
