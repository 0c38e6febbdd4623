//! Samples a curve, and keeps the interval between two keys ready so that the next frame costs
//! only a few multiplications.

use glam::{Quat, Vec4};

use super::curve::{Curve, Interpolation};

/// Above this cosine, a corrected blend along the chord is within 0.002 degrees of the arc.
const SMALL_ARC: f32 = 0.95;

/// The way from one key to the next.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Path {
    #[default]
    Line,
    SmallArc,
    WideArc,
    Hermite,
}

/// Two neighbouring keys of a curve.
struct Interval {
    /// The number of the first of the two.
    key: usize,
    start: f32,
    end: f32,
    from: Vec4,
    to: Vec4,
}

/// The interval of one curve that was sampled last. It saves time, and never alters the result.
///
/// The default holds no interval.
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

impl Interval {
    /// The interval that starts at `key`, if there is one and `time` is in it.
    #[inline(always)]
    fn starting_at(curve: &Curve, key: usize, time: f32) -> Option<Self> {
        let &[start, end, ..] = curve.times.get(key..)? else {
            return None;
        };
        let &[from, to, ..] = curve.values.get(key..)? else {
            return None;
        };
        if !(start..end).contains(&time) {
            return None;
        }
        Some(Self {
            key,
            start,
            end,
            from,
            to,
        })
    }

    /// Searches the whole curve. Outside its keys, the interval has no length and holds the
    /// nearest.
    #[inline(always)]
    fn search(curve: &Curve, time: f32) -> Self {
        let key = curve.key_at(time);
        if let Some(interval) = Self::starting_at(curve, key, time) {
            return interval;
        }
        // A curve may have no key at all.
        let held = curve.values.get(key).copied().unwrap_or(Vec4::W);
        Self {
            key,
            start: time,
            end: time,
            from: held,
            to: held,
        }
    }
}

impl Cursor {
    #[inline(always)]
    pub fn sample(&mut self, curve: &Curve, time: f32) -> Vec4 {
        if !self.holds(time) {
            self.seek(curve, time);
        }
        self.value(curve, time)
    }

    #[inline(always)]
    fn holds(&self, time: f32) -> bool {
        (self.start <= time) & (time < self.end)
    }

    /// The value at `time`, to which the cursor must have been moved.
    #[inline(always)]
    pub fn value(&self, curve: &Curve, time: f32) -> Vec4 {
        let t = (time - self.start) * self.per_second;
        match self.path {
            Path::SmallArc => {
                let evened = t + t * (t - 1.0) * (2.0 * t - 1.0) * self.evening;
                (self.from + self.change * evened).normalize()
            }
            Path::Line => self.from + self.change * t,
            Path::WideArc | Path::Hermite => self.sample_slowly(curve, t),
        }
    }

    /// Moves to the interval that holds `time`. In playback that is nearly always the next one.
    #[inline(always)]
    fn seek(&mut self, curve: &Curve, time: f32) {
        let Interval {
            key,
            start,
            end,
            from,
            to,
        } = match Interval::starting_at(curve, self.key + 1, time) {
            Some(next) => next,
            None => Interval::search(curve, time),
        };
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
            Interpolation::Normalised => {
                self.change = to * Vec4::ONE.copysign(from.dot_into_vec(to)) - from;
                self.path = Path::SmallArc;
            }
            Interpolation::Spherical => {
                let cosine = from.dot_into_vec(to);
                // A quaternion and its negative are one rotation, and the nearer gives the short
                // arc.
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
        match &curve.interpolation {
            Interpolation::Hermite(tangents) => self.along_tangents(tangents, t),
            _ => self.along_wide_arc(t),
        }
    }

    fn along_wide_arc(&self, t: f32) -> Vec4 {
        let from = Quat::from_vec4(self.from.normalize());
        let to = Quat::from_vec4((self.from + self.change).normalize());
        from.slerp(to, t).normalize().into()
    }

    fn along_tangents(&self, tangents: &[Vec4], t: f32) -> Vec4 {
        let Some(&[leaving, arriving, ..]) = tangents.get(self.key..) else {
            return self.from;
        };
        self.from
            + self.change * (t * t * (3.0 - 2.0 * t))
            + (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t))
    }
}

/// A cursor for each varying curve of the clip that was sampled last.
#[derive(Debug, Clone, Default)]
pub struct Cursors {
    owner: Option<u64>,
    cursors: Vec<Cursor>,
    /// Room to list the cursors that must move.
    outdated: Vec<usize>,
}

impl Cursors {
    /// Returns the `count` cursors of the clip numbered `owner`, each moved to `time` on the curve
    /// that `curve_of` gives for its position. They are new if another clip had them last.
    #[inline]
    pub fn at<'a>(
        &mut self,
        time: f32,
        owner: u64,
        count: usize,
        curve_of: impl Fn(usize) -> &'a Curve,
    ) -> &[Cursor] {
        if self.owner != Some(owner) {
            self.owner = Some(owner);
            self.cursors.clear();
            self.cursors.resize(count, Cursor::default());
            self.outdated.resize(count, 0);
        }
        // The processor cannot predict which curves have a key here, so those are listed without a
        // branch: a position stays in the list only if the count then moves past it.
        let mut outdated_count = 0;
        for (position, cursor) in self.cursors.iter().enumerate() {
            self.outdated[outdated_count] = position;
            outdated_count += usize::from(!cursor.holds(time));
        }
        for &position in &self.outdated[..outdated_count] {
            self.cursors[position].seek(curve_of(position), time);
        }
        &self.cursors
    }
}
