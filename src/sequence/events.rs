//! The events of a sequence's clips, on the sequence's clock.

use super::replay::instant::INSTANT;
use super::replay::layer::Layer;
use super::root_path::BoundClips;
use crate::anim::{Event, Span};
use crate::formats::mannequin::database::Flags;

/// A short loop that plays for hours would otherwise have events without end.
const MOST_SPANS: usize = 200_000;
/// Enough to find a moment of a day to within a microsecond.
const HALVINGS: usize = 40;

/// The stretch of time in which one play is the newest on its layer.
struct Stretch<'a> {
    layer: &'a Layer,
    play: usize,
    start: f64,
    end: f64,
}

impl Stretch<'_> {
    /// The clip seconds that the play has advanced by `time`, counted through every round of a loop.
    fn advance(&self, time: f64) -> f64 {
        self.layer.advance(self.play, time)
    }

    /// When the play has advanced so far. Time warping bends its clock, so the moment is searched for.
    fn time_of(&self, advance: f64) -> f32 {
        let mut early = self.start;
        let mut late = self.end;
        for _ in 0..HALVINGS {
            let middle = (early + late) / 2.0;
            if self.advance(middle) < advance {
                early = middle;
            } else {
                late = middle;
            }
        }
        late as f32
    }

    /// `span` in the round of the clip that starts at `round_start`, if the stretch reaches it.
    fn place(&self, span: Span, round_start: f64) -> Option<Span> {
        let first = self.advance(self.start) - INSTANT;
        let last = self.advance(self.end) + INSTANT;
        let start = round_start + f64::from(span.start());
        match span {
            Span::Instant(_) => (first..last)
                .contains(&start)
                .then(|| Span::Instant(self.time_of(start))),
            Span::Range(_, end) => {
                let end = round_start + f64::from(end);
                (start < last && end > first)
                    .then(|| Span::Range(self.time_of(start), self.time_of(end)))
            }
        }
    }
}

/// The events of every play on `layers`, up to `sequence_end`.
pub fn gather<'a>(
    layers: impl Iterator<Item = &'a Layer>,
    bound_clips: &BoundClips,
    sequence_end: f64,
) -> Vec<Event> {
    let mut events = Vec::new();
    let mut room = MOST_SPANS;
    for layer in layers {
        for (index, (play, end)) in layer.plays().iter().zip(layer.play_ends()).enumerate() {
            let stretch = Stretch {
                layer,
                play: index,
                start: play.start,
                end: end.min(sequence_end),
            };
            let Some(bound) = bound_clips
                .get(&play.clip)
                .filter(|_| stretch.end > stretch.start)
            else {
                continue;
            };
            let rounds = if play.flags.has(Flags::LOOP) && play.duration > 0.0 {
                ((stretch.advance(stretch.end) - INSTANT) / play.duration).ceil() as usize
            } else {
                1
            };
            for event in bound
                .clip
                .events
                .iter()
                .filter(|event| !event.spans.is_empty())
            {
                let rounds = rounds.min(room / event.spans.len());
                room -= rounds * event.spans.len();
                let mut spans = Vec::new();
                for round in 0..rounds {
                    spans.extend(
                        event
                            .spans
                            .iter()
                            .filter_map(|span| stretch.place(*span, round as f64 * play.duration)),
                    );
                }
                if !spans.is_empty() {
                    events.push(Event {
                        spans,
                        ..event.clone()
                    });
                }
            }
        }
    }
    events
}
