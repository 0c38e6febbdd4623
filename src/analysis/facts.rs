//! What search and sorting know of a clip's content. Each clip is decoded for it once.

use std::sync::Arc;

use glam::Vec3A;

use super::every_clip::map_clips;
use crate::anim::Clip;
use crate::catalog::ClipEntry;
use crate::library::Library;
use crate::progress::Progress;

/// The root is sampled this often, which is enough to follow a turn past half a circle.
const TURN_SAMPLES: u32 = 32;

/// How a clip travels, and what it carries.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Facts {
    /// Metres a second along the ground, from where the root starts to where it ends.
    pub speed: f32,
    /// The degrees that the root turns in all. To the left is positive.
    pub turn: f32,
    /// The degrees from the way that it faces at first to the way that it travels.
    pub heading: f32,
    /// The hashes of its events, each once.
    pub events: Box<[u32]>,
    /// The hashes of the strings that its events carry, each once.
    pub event_strings: Box<[u32]>,
    /// The hashes of its motion points.
    pub points: Box<[u32]>,
}

/// The facts of a clip as the library keeps them. A damaged clip has none.
struct Gathered(Option<Arc<Facts>>);

impl Facts {
    pub fn of(clip: &Clip) -> Self {
        let duration = clip.timing.duration;
        let start = clip.root_at(0.0);
        let mut previous = start;
        let mut turn = 0.0;
        for step in 1..=TURN_SAMPLES {
            let root = clip.root_at(duration * step as f32 / TURN_SAMPLES as f32);
            turn += yaw_of(root.relative_to(previous).rotation * Vec3A::Z);
            previous = root;
        }
        let travel = previous.relative_to(start).translation.with_y(0.0);
        let speed = if duration > 0.0 {
            travel.length() / duration
        } else {
            0.0
        };

        let strings = clip.events.iter().flat_map(|event| &event.string_hashes);
        Self {
            speed,
            turn,
            heading: yaw_of(travel),
            events: distinct(clip.events.iter().map(|event| event.hash)),
            event_strings: distinct(strings.copied()),
            points: clip.points.iter().map(|point| point.hash).collect(),
        }
    }

    /// Returns the facts of an open clip, and decodes it if they are not yet known.
    pub fn gather(library: &Library, entry: &ClipEntry) -> Option<Arc<Self>> {
        let gathered = library.summary(entry, || {
            let clip = library.decode(entry).ok();
            Gathered(clip.map(|clip| Arc::new(Self::of(&clip))))
        });
        gathered.0.clone()
    }

    /// Keeps the facts of a clip that has been decoded for some other purpose.
    pub(super) fn remember(library: &Library, entry: &ClipEntry, clip: &Clip) {
        library.summary(entry, || Gathered(Some(Arc::new(Self::of(clip)))));
    }

    /// Returns the facts of an open clip if they are at hand. It is quick enough for every frame.
    pub fn known(library: &Library, entry: &ClipEntry) -> Option<Arc<Self>> {
        library.known_summary::<Gathered>(entry)?.0.clone()
    }
}

fn distinct(hashes: impl Iterator<Item = u32>) -> Box<[u32]> {
    let mut hashes: Vec<u32> = hashes.collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes.into()
}

/// Returns the degrees from straight ahead to `direction`, seen from above.
fn yaw_of(direction: Vec3A) -> f32 {
    direction.x.atan2(direction.z).to_degrees()
}

/// Works out, on every core, the facts of those of `entries` that have none yet.
pub fn gather_facts<'a>(
    library: &Library,
    entries: impl IntoIterator<Item = &'a Arc<ClipEntry>>,
    progress: &Progress,
) {
    let pending: Vec<Arc<ClipEntry>> = entries
        .into_iter()
        .filter(|entry| library.known_summary::<Gathered>(entry).is_none())
        .cloned()
        .collect();
    map_clips(&pending, progress, |entry| {
        Facts::gather(library, entry);
    });
}

/// A number that clips can be compared and sorted by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// In seconds.
    Duration,
    /// In metres a second.
    Speed,
    /// In degrees, either way.
    Turn,
}

impl Measure {
    /// Measures a clip. A damaged one has no measure.
    pub fn of(self, library: &Library, entry: &ClipEntry) -> Option<f32> {
        Some(match self {
            Self::Duration => entry.timing.as_ref().ok()?.duration,
            Self::Speed => Facts::gather(library, entry)?.speed,
            Self::Turn => Facts::gather(library, entry)?.turn.abs(),
        })
    }
}
