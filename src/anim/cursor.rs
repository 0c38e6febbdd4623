//! Samples a curve, keeping the interval between two keys ready so that the next frame costs a few multiplications.

use glam::{Quat, Vec4};

use super::{Curve, Interpolation};

/// Above this cosine, a corrected blend along the chord is within 0.002 degrees of the arc.
const SMALL_ARC: f32 = 0.95;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Path {
    #[default]
    Line,
    SmallArc,
    WideArc,
    Hermite,
}

/// It belongs to one curve, and never alters the result. The default holds no interval.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cursor {
    from: Vec4,
    change: Vec4,
    start: f32,
    end: f32,
    per_second: f32,
    /// The first term of the series that evens out the speed along an arc.
    evening: f32,
    key: usize,
    path: Path,
}

impl Cursor {
    #[inline(always)]
    pub fn sample(&mut self, curve: &Curve, time: f32) -> Vec4 {
        if !(self.start..self.end).contains(&time) {
            self.seek(curve, time);
        }
        let t = (time - self.start) * self.per_second;
        match self.path {
            Path::SmallArc => (self.from
                + self.change * (t + t * (t - 1.0) * (2.0 * t - 1.0) * self.evening))
                .normalize(),
            Path::Line => self.from + self.change * t,
            Path::WideArc | Path::Hermite => self.sample_slowly(curve, t),
        }
    }

    #[inline(always)]
    fn seek(&mut self, curve: &Curve, time: f32) {
        let interval = |key: usize| match (curve.times.get(key..), curve.values.get(key..)) {
            (Some(&[start, end, ..]), Some(&[from, to, ..])) if (start..end).contains(&time) => {
                Some((key, [start, end], [from, to]))
            }
            _ => None,
        };
        let (key, [start, end], [from, to]) = interval(self.key + 1).unwrap_or_else(|| {
            let key = curve.key_at(time);
            // Outside its keys a curve holds the nearest.
            interval(key).unwrap_or((
                key,
                [time; 2],
                [curve.values.get(key).copied().unwrap_or(Vec4::W); 2],
            ))
        });
        let per_second = if end > start {
            (1.0 / (end - start)).min(f32::MAX)
        } else {
            0.0
        };
        *self = Self {
            from,
            change: to - from,
            start,
            end,
            per_second,
            evening: 0.0,
            key,
            path: Path::Line,
        };
        match curve.interpolation {
            Interpolation::Linear => {}
            Interpolation::Hermite(_) => self.path = Path::Hermite,
            Interpolation::Spherical => {
                let cosine = from.dot_into_vec(to);
                self.change = to * Vec4::ONE.copysign(cosine) - from;
                self.evening = (1.0 - cosine.x.abs()) * (1.0 / 3.0);
                self.path = if cosine.x.abs() >= SMALL_ARC {
                    Path::SmallArc
                } else {
                    Path::WideArc
                };
            }
        }
    }

    #[cold]
    fn sample_slowly(&self, curve: &Curve, t: f32) -> Vec4 {
        let Interpolation::Hermite(tangents) = &curve.interpolation else {
            let [from, to] =
                [self.from, self.from + self.change].map(|key| Quat::from_vec4(key.normalize()));
            return from.slerp(to, t).normalize().into();
        };
        let Some(&[leaving, arriving, ..]) = tangents.get(self.key..) else {
            return self.from;
        };
        self.from
            + self.change * (t * t * (3.0 - 2.0 * t))
            + (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t))
    }
}

/// A cursor for each curve of the take that was sampled last.
#[derive(Debug, Clone, Default)]
pub struct Cursors {
    owner: Option<u64>,
    cursors: Vec<Cursor>,
}

impl Cursors {
    pub fn of(&mut self, owner: u64, count: usize) -> &mut [Cursor] {
        if self.owner.replace(owner) != Some(owner) {
            self.cursors.clear();
            self.cursors.resize(count, Cursor::default());
        }
        &mut self.cursors
    }
}
