//! Lays transitions and a fragment end to end, as a list of timed clips for each layer of a scope.

use std::sync::Arc;

use super::instant::INSTANT;
use crate::formats::mannequin::database::{Animation, Blend, Flags, Layers, Slot, Transition};
use crate::sequence::setup::clip_finder::FoundClip;

/// Finds the open clip for an animation: a number that stands for it, and its timing.
pub type FindClip<'a> = &'a dyn Fn(&Animation) -> Option<FoundClip>;

/// A slot with its clip looked up. With no clip it stops the layer.
#[derive(Debug, Clone)]
pub struct Cue {
    pub blend: Blend,
    pub animation: Option<Arc<Animation>>,
    pub clip: Option<FoundClip>,
    /// Seconds skipped beyond the blend's own start time.
    skipped: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub layers: Vec<Vec<Cue>>,
    /// How long the transitions last.
    pub lead_in: f64,
    /// The same, without those that count as the tail of the old request.
    pub lead_in_for_others: f64,
}

impl Cue {
    pub fn flags(&self) -> Flags {
        let own = self
            .animation
            .as_ref()
            .map_or(Flags::default(), |animation| match self.clip {
                Some(FoundClip { timing, .. }) if animation.loops_with_clip && timing.loops => {
                    animation.flags.with(Flags::LOOP)
                }
                _ => animation.flags,
            });
        own.with(self.blend.flags)
    }

    pub fn duration(&self) -> f64 {
        self.clip.map_or(0.0, |clip| clip.timing.duration.into())
    }

    pub fn speed(&self) -> f64 {
        self.animation
            .as_ref()
            .map_or(0.0, |animation| animation.speed)
    }

    /// The clip time at which it starts.
    pub fn offset(&self) -> f64 {
        self.blend.start_time.clamp(0.0, self.duration()) + self.skipped
    }

    /// How long until it has played out. A loop yields at once.
    pub fn span(&self) -> f64 {
        if self.flags().has(Flags::LOOP) || self.speed() <= 0.0 {
            0.0
        } else {
            ((self.duration() - self.offset()) / self.speed()).max(0.0)
        }
    }
}

/// When each cue starts.
pub fn starts(cues: &[Cue]) -> impl Iterator<Item = f64> {
    cues.iter().scan((0.0, 0.0), |(start, span), cue| {
        *start += if cue.blend.exit_time < 0.0 {
            *span
        } else {
            cue.blend.exit_time
        };
        *span = cue.span();
        Some(*start)
    })
}

fn cues(layers: &Layers, find: FindClip) -> Vec<Vec<Cue>> {
    let cue = |slot: &Slot| {
        let clip = slot
            .animation
            .as_ref()
            .filter(|animation| !animation.name.is_empty())
            .and_then(|animation| find(animation));
        Cue {
            blend: slot.blend,
            animation: slot.animation.clone(),
            clip,
            skipped: 0.0,
        }
    };
    layers
        .animated
        .iter()
        .map(|layer| layer.iter().map(cue).collect())
        .collect()
}

/// Starts a layer `seconds` in.
fn skip(layer: &mut Vec<Cue>, seconds: f64) {
    let begun = starts(layer)
        .take_while(|start| *start <= seconds)
        .enumerate()
        .last();
    let (current, late) = begun.map_or((0, seconds), |(index, start)| (index, seconds - start));
    layer.drain(..current);
    let mut rest = layer.iter_mut();
    if let Some(cue) = begun.and_then(|_| rest.next()) {
        (cue.blend.exit_time, cue.skipped) = (0.0, late * cue.speed());
    }
    rest.next()
        .into_iter()
        .filter(|next| next.blend.exit_time > 0.0)
        .for_each(|next| next.blend.exit_time -= late);
}

impl Plan {
    /// `delay` holds back a scope that has no transition of its own.
    pub fn new(
        transitions: &[&Transition],
        fragment: Option<&Layers>,
        delay: f64,
        find: FindClip,
    ) -> Self {
        let mut plan = Self {
            lead_in: if transitions.is_empty() { delay } else { 0.0 },
            ..Self::default()
        };
        for transition in transitions {
            let mut layers = cues(&transition.layers, find);
            for layer in layers
                .iter_mut()
                .filter(|layer| layer.last().is_some_and(|cue| cue.animation.is_some()))
            {
                layer.push(Cue {
                    blend: Blend {
                        exit_time: -1.0,
                        ..Blend::default()
                    },
                    animation: None,
                    clip: None,
                    skipped: 0.0,
                });
            }
            let length = layers
                .first()
                .and_then(|layer| starts(layer).last())
                .unwrap_or(0.0);
            plan.append(layers, true);
            plan.lead_in += length;
            plan.lead_in_for_others += if transition.outro { 0.0 } else { length };
        }
        let mut layers = fragment
            .map(|fragment| cues(fragment, find))
            .unwrap_or_default();
        if let Some(last) = transitions.last().filter(|last| last.enter_time > 0.0) {
            layers
                .iter_mut()
                .for_each(|layer| skip(layer, last.enter_time));
        }
        plan.append(layers, false);
        plan
    }

    fn append(&mut self, layers: Vec<Vec<Cue>>, is_transition: bool) {
        self.layers
            .resize(self.layers.len().max(layers.len()), Vec::new());
        for (layer, incoming) in self.layers.iter_mut().zip(layers) {
            let mut incoming = incoming.into_iter();
            let Some(mut first) = incoming.next() else {
                continue;
            };
            let times: Vec<f64> = std::iter::once(0.0).chain(starts(layer)).collect();
            let closing_exit = times
                .last_chunk()
                .map_or(0.0, |[before, closing]| closing - before);
            // Normally the first clip takes the empty slot that the closing blend leaves.
            match layer
                .pop_if(|closing| closing.blend.terminal || closing_exit >= self.lead_in - INSTANT)
            {
                Some(closing) if is_transition => first.blend.exit_time = closing.blend.exit_time,
                Some(closing) => first.blend = closing.blend,
                None => first.blend.exit_time = self.lead_in + first.blend.exit_time.max(0.0),
            }
            layer.extend(std::iter::once(first).chain(incoming));
        }
    }
}
