//! The events of a sequence's clips, on the sequence's clock.

use std::borrow::Cow;

use super::replay::instant::INSTANT;
use super::replay::layer::Layer;
use super::root_path::BoundClips;
use crate::anim::{BoundClip, Event, Side, Span};
use crate::formats::mannequin::database::Flags;

/// A short loop that plays for hours would otherwise have events without end.
const MOST_SPANS: usize = 200_000;
/// So many halvings find a moment of a day to within a microsecond.
const HALVINGS: usize = 40;

/// The stretch of time in which one play is the newest on its layer.
struct Stretch<'a> {
    layer: &'a Layer,
    /// The position of the play on the layer.
    play: usize,
    start: f64,
    end: f64,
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
        for (position, (play, end)) in layer.plays().iter().zip(layer.play_ends()).enumerate() {
            let stretch = Stretch {
                layer,
                play: position,
                start: play.start,
                end: end.min(sequence_end),
            };
            if stretch.end > stretch.start
                && let Some(bound) = bound_clips.get(&play.clip)
            {
                for event in stretch.own_events(bound).iter() {
                    events.extend(stretch.place_event(event, &mut room));
                }
            }
        }
    }
    events
}

impl Stretch<'_> {
    /// The events of its clip, in clip time. A blend space has those of the example that is the
    /// heaviest at its start.
    fn own_events<'a>(&self, bound: &'a BoundClip) -> Cow<'a, [Event]> {
        let Some(state) = self.layer.blend_state(self.play, self.start) else {
            return Cow::Borrowed(&bound.clip.events);
        };
        let duration = self.layer.plays()[self.play].duration;
        let per_segment = duration / state.weighting.segments_per_round() as f64;
        state.weighting.events(|phase| phase * per_segment).into()
    }

    /// The clip's `event` on the sequence's clock, if the stretch reaches it.
    ///
    /// The spans that it looks at are taken off `room`, and it stops when that runs out.
    fn place_event(&self, event: &Event, room: &mut usize) -> Option<Event> {
        let laps = self.lap_count().min(room.checked_div(event.spans.len())?);
        *room -= laps * event.spans.len();
        let lap_length = self.layer.plays()[self.play].duration;
        let mut spans = Vec::new();
        for lap in 0..laps {
            for span in &event.spans {
                spans.extend(self.place_span(*span, lap as f64 * lap_length));
            }
        }
        if spans.is_empty() {
            return None;
        }
        let mut placed = Event {
            spans,
            ..event.clone()
        };
        if self.layer.plays()[self.play].animation.is_mirrored {
            placed.side = event.side.opposite();
            placed.footfall = event.footfall.map(Side::opposite);
        }
        Some(placed)
    }

    /// How many laps of its clip the play has begun by the end of the stretch.
    fn lap_count(&self) -> usize {
        let play = &self.layer.plays()[self.play];
        if play.flags.has(Flags::LOOP) && play.duration > 0.0 {
            ((self.advance(self.end) - INSTANT) / play.duration).ceil() as usize
        } else {
            1
        }
    }

    /// The clip's `span` in the lap that starts at `lap_start`, if the stretch reaches it.
    fn place_span(&self, span: Span, lap_start: f64) -> Option<Span> {
        let first = self.advance(self.start) - INSTANT;
        let last = self.advance(self.end) + INSTANT;
        let start = lap_start + f64::from(span.start());
        match span {
            Span::Instant(_) if (first..last).contains(&start) => {
                Some(Span::Instant(self.time_of(start)))
            }
            Span::Range(_, end) if start < last && lap_start + f64::from(end) > first => {
                let end = lap_start + f64::from(end);
                Some(Span::Range(self.time_of(start), self.time_of(end)))
            }
            _ => None,
        }
    }

    /// The clip seconds that the play has advanced by `time`, counted through every lap of a loop.
    fn advance(&self, time: f64) -> f64 {
        self.layer.advance(self.play, time)
    }

    /// When the play has advanced so far. Time warping bends its clock, so the moment is searched
    /// for.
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
}
