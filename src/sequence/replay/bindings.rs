//! Which character each context is bound to, from moment to moment.

use super::instant::INSTANT;

/// The changes of character in each context, in order of time.
#[derive(Debug, Clone, Default)]
pub struct Bindings {
    by_context: Vec<Vec<Binding>>,
}

/// From `time` on, a context is bound to the character at this position in the setup, or to none.
#[derive(Debug, Clone, Copy)]
struct Binding {
    time: f64,
    character: Option<usize>,
}

impl Bindings {
    /// Starts each context with its character, if it has one.
    pub(super) fn new(first_characters: impl Iterator<Item = Option<usize>>) -> Self {
        let time = 0.0;
        let by_context = first_characters.map(|character| vec![Binding { time, character }]);
        Self {
            by_context: by_context.collect(),
        }
    }

    /// Records a change. It takes the place of any other at that very time.
    pub(super) fn bind(&mut self, context: usize, time: f64, character: Option<usize>) {
        let bindings = &mut self.by_context[context];
        bindings.pop_if(|last| last.time + INSTANT >= time);
        if bindings.last().map(|last| last.character) != Some(character) {
            bindings.push(Binding { time, character });
        }
    }

    pub fn character_at(&self, context: usize, time: f64) -> Option<usize> {
        let bindings = self.by_context.get(context)?;
        let count = bindings.partition_point(|binding| binding.time <= time + INSTANT);
        bindings[..count.max(1)].last()?.character
    }

    /// When `character` is first bound to `context`, if it ever is.
    pub fn first_time_of(&self, context: usize, character: usize) -> Option<f64> {
        let mut bindings = self.by_context.get(context)?.iter();
        Some(
            bindings
                .find(|binding| binding.character == Some(character))?
                .time,
        )
    }
}
