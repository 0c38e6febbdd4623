//! Lays transitions and a fragment end to end, as a list of timed clips for each layer of a scope.

use std::sync::Arc;

use super::instant::INSTANT;
use crate::formats::mannequin::database::{Animation, Blend, Flags, Layers, Slot, Transition};
use crate::sequence::setup::clip_finder::FoundClip;

/// As an exit time, this means the end of the clip before.
const AT_CLIP_END: f64 = -1.0;

/// A function that finds the open clip for an animation.
pub type FindClip<'a> = &'a dyn Fn(&Animation) -> Option<FoundClip>;

/// A slot with its clip looked up. With no clip, it fades the layer out.
#[derive(Debug, Clone)]
pub struct Cue {
    pub blend: Blend,
    pub animation: Option<Arc<Animation>>,
    pub clip: Option<FoundClip>,
    /// The clip seconds that are skipped beyond the blend's own start time.
    skipped: f64,
    /// The seconds after which it is cut short, if the layer ends by holding it on one frame.
    pub cut_after: Option<f64>,
}

impl Cue {
    fn new(slot: &Slot, find_clip: FindClip) -> Self {
        let clip = match &slot.animation {
            Some(animation) if !animation.name.is_empty() => find_clip(animation),
            _ => None,
        };
        Self {
            blend: slot.blend,
            animation: slot.animation.clone(),
            clip,
            skipped: 0.0,
            cut_after: None,
        }
    }

    /// The blend that ends a transition's layer which has no closing blend of its own.
    fn closing() -> Self {
        Self {
            blend: Blend {
                exit_time: AT_CLIP_END,
                ..Blend::default()
            },
            animation: None,
            clip: None,
            skipped: 0.0,
            cut_after: None,
        }
    }

    /// The name of the clip that it asks for, whether or not that is open.
    pub fn name(&self) -> Option<&str> {
        let name = self.animation.as_ref()?.name.as_str();
        if name.is_empty() { None } else { Some(name) }
    }

    /// The flags of its blend and its animation together.
    pub fn flags(&self) -> Flags {
        let mut flags = self.blend.flags;
        if let Some(animation) = &self.animation {
            flags = flags.with(animation.flags);
            if animation.loops_with_clip && self.clip.is_some_and(|clip| clip.timing.loops) {
                flags = flags.with(Flags::LOOP);
            }
        }
        flags
    }

    pub fn loops(&self) -> bool {
        self.flags().has(Flags::LOOP)
    }

    /// The seconds over which it fades in.
    pub fn fade(&self) -> f64 {
        self.blend.duration.max(0.0)
    }

    /// The length of its clip, in the clip's own seconds.
    pub fn duration(&self) -> f64 {
        match self.clip {
            Some(clip) => clip.timing.duration.into(),
            None => 0.0,
        }
    }

    pub fn speed(&self) -> f64 {
        match &self.animation {
            Some(animation) => animation.speed,
            None => 0.0,
        }
    }

    /// The clip time at which it starts.
    pub fn offset(&self) -> f64 {
        self.blend.start_time.clamp(0.0, self.duration()) + self.skipped
    }

    /// The seconds until it has played out. A loop makes way at once, unless it is cut.
    pub fn span(&self) -> f64 {
        if let Some(seconds) = self.cut_after {
            seconds
        } else if self.loops() || self.speed() <= 0.0 {
            0.0
        } else {
            ((self.duration() - self.offset()) / self.speed()).max(0.0)
        }
    }
}

/// Marks the last clip but one as cut, if the last is the same clip standing still. That is how a
/// fragment plays less than the whole of a clip, or a loop for a set time.
fn mark_cut(cues: &mut [Cue]) {
    if let [.., moving, held] = cues
        && held.name().is_some()
        && held.name() == moving.name()
        && held.speed() == 0.0
        && !held.loops()
        && held.blend.exit_time > 0.0
    {
        moving.cut_after = Some(held.blend.exit_time);
    }
}

/// When each cue of a layer starts, in seconds from the start of the plan.
pub fn start_times(cues: &[Cue]) -> Vec<f64> {
    let mut times = Vec::with_capacity(cues.len());
    let mut time = 0.0;
    let mut previous_span = 0.0;
    for cue in cues {
        if cue.blend.exit_time < 0.0 {
            time += previous_span;
        } else {
            time += cue.blend.exit_time;
        }
        times.push(time);
        previous_span = cue.span();
    }
    times
}

/// What one scope is to play from now on.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// The cues for each of the scope's layers.
    pub layers: Vec<Vec<Cue>>,
    /// The seconds until the fragment starts.
    pub lead_in: f64,
    /// How long the request's later scopes are held back: as long as the transitions last, without
    /// those that count as the tail of the old request.
    pub delay_for_others: f64,
}

/// What a part of a plan comes from.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Transition,
    Fragment,
}

impl Plan {
    /// Plans the transitions and then the fragment. `delay` holds back a scope that has no
    /// transition of its own.
    pub fn new(
        transitions: &[&Transition],
        fragment: Option<&Layers>,
        delay: f64,
        find_clip: FindClip,
    ) -> Self {
        let mut plan = Self::default();
        if transitions.is_empty() {
            plan.lead_in = delay;
        }
        for transition in transitions {
            plan.add_transition(transition, find_clip);
        }
        if let Some(fragment) = fragment {
            let mut layers = cues_of(fragment, find_clip);
            if let Some(last) = transitions.last()
                && last.enter_time > 0.0
            {
                for layer in &mut layers {
                    skip(layer, last.enter_time);
                }
            }
            for layer in &mut layers {
                mark_cut(layer);
            }
            plan.append(layers, Part::Fragment);
        }
        plan
    }

    /// The cues of the scope's layer at `offset` from its first.
    pub fn cues(&self, offset: usize) -> &[Cue] {
        match self.layers.get(offset) {
            Some(cues) => cues,
            None => &[],
        }
    }

    /// Adds a transition, which lasts until the closing blend of its first layer.
    fn add_transition(&mut self, transition: &Transition, find_clip: FindClip) {
        let mut layers = cues_of(&transition.layers, find_clip);
        for layer in &mut layers {
            if layer.last().is_some_and(|cue| cue.animation.is_some()) {
                layer.push(Cue::closing());
            }
        }
        let length = match layers.first() {
            Some(first) => start_times(first).pop().unwrap_or(0.0),
            None => 0.0,
        };
        self.append(layers, Part::Transition);
        self.lead_in += length;
        if !transition.outro {
            self.delay_for_others += length;
        }
    }

    /// Puts the cues of each layer after those that are planned for it already.
    fn append(&mut self, layers: Vec<Vec<Cue>>, part: Part) {
        if self.layers.len() < layers.len() {
            self.layers.resize(layers.len(), Vec::new());
        }
        for (planned, mut incoming) in self.layers.iter_mut().zip(layers) {
            let Some(first) = incoming.first_mut() else {
                continue;
            };
            // Normally the first clip takes the empty slot that the closing blend leaves. A layer
            // that closes before the transition is over stays empty until then.
            let closes_on_time = last_gap(planned) >= self.lead_in - INSTANT;
            match planned.pop_if(|closing| closing.blend.terminal || closes_on_time) {
                Some(closing) if part == Part::Transition => {
                    first.blend.exit_time = closing.blend.exit_time;
                }
                Some(closing) => first.blend = closing.blend,
                None => first.blend.exit_time = self.lead_in + first.blend.exit_time.max(0.0),
            }
            planned.extend(incoming);
        }
    }
}

fn cues_of(layers: &Layers, find_clip: FindClip) -> Vec<Vec<Cue>> {
    let mut cues = Vec::new();
    for slots in &layers.animated {
        cues.push(slots.iter().map(|slot| Cue::new(slot, find_clip)).collect());
    }
    cues
}

/// The seconds by which the last cue starts after the one before it.
fn last_gap(cues: &[Cue]) -> f64 {
    match start_times(cues).as_slice() {
        [] => 0.0,
        [only] => *only,
        [.., before, last] => last - before,
    }
}

/// Makes a layer start `seconds` in.
fn skip(layer: &mut Vec<Cue>, seconds: f64) {
    let starts = start_times(layer);
    let begun = starts.iter().take_while(|start| **start <= seconds).count();
    if begun == 0 {
        bring_forward(layer, seconds);
        return;
    }
    let current = begun - 1;
    let late = seconds - starts[current];
    layer.drain(..current);
    layer[0].blend.exit_time = 0.0;
    layer[0].skipped = late * layer[0].speed();
    bring_forward(&mut layer[1..], late);
}

/// Makes the cues come earlier, unless the first of them waits for the end of the clip before.
fn bring_forward(cues: &mut [Cue], seconds: f64) {
    if let Some(first) = cues.first_mut()
        && first.blend.exit_time > 0.0
    {
        first.blend.exit_time -= seconds;
    }
}
