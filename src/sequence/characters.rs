//! What a compiled sequence knows of its characters: which have a model, and when each is there.

use std::collections::BTreeSet;

use super::document::Compiled;
use super::replay::layer::Layer;
use crate::formats::text::some_of;

/// Attachments are followed through this many holders.
const MOST_HOLDERS: usize = 16;

impl Compiled {
    /// The characters with a model that join the main one at some time: first those that stand by
    /// themselves, then those that are attached.
    pub fn other_characters(&self) -> Vec<usize> {
        let schedule = &self.schedule;
        let mut others = Vec::new();
        for (position, character) in schedule.characters.iter().enumerate() {
            if !character.model.is_empty()
                && !self.is_shown_as_main(position)
                && self.arrival(position).is_some()
            {
                others.push(position);
            }
        }
        others.sort_by_key(|other| self.holders_above(*other));
        others
    }

    /// Whether the main character's figure stands for `character`, which then has no actor.
    fn is_shown_as_main(&self, character: usize) -> bool {
        let main = self.schedule.main_character;
        self.schedule.context_of(character) == self.schedule.context_of(main)
            && self.shares_figure(main, character)
    }

    /// The character on whose figure `character` rides when it first comes, if it is attached.
    pub fn holder_of(&self, character: usize) -> Option<usize> {
        let schedule = &self.schedule;
        let attachment = schedule.characters[character].attachment.as_ref()?;
        let Some(context) = attachment.context else {
            return Some(schedule.main_character);
        };
        let holder = schedule
            .bindings
            .character_at(context, self.arrival(character)?)?;
        if self.is_shown_as_main(holder) {
            Some(schedule.main_character)
        } else {
            Some(holder)
        }
    }

    /// How long the line of holders is that `character` hangs from. A circle of them is cut short.
    fn holders_above(&self, character: usize) -> usize {
        let holders = std::iter::successors(Some(character), |held| self.holder_of(*held));
        holders.take(MOST_HOLDERS).count()
    }

    /// When a character first comes, if it ever does.
    fn arrival(&self, character: usize) -> Option<f64> {
        let described = &self.schedule.characters[character];
        match described.context {
            Some(context) => self.schedule.bindings.first_time_of(context, character),
            None if described.enabled => Some(0.0),
            None => None,
        }
    }

    /// Says which models the setup names for the characters of this sequence that are not open, if
    /// there are any.
    pub fn lack_of_models(&self) -> Option<String> {
        let mut lacking = Vec::new();
        let main = self.schedule.main_character;
        for character in std::iter::once(main).chain(self.other_characters()) {
            let model = &self.schedule.characters.get(character)?.model;
            let is_open = self.clip_finder.model_of(character).is_some();
            if !is_open && !model.is_empty() && !lacking.contains(model) {
                lacking.push(model.clone());
            }
        }
        let (noun, pronoun) = match lacking.len() {
            0 => return None,
            1 => ("model", "it"),
            _ => ("models", "them"),
        };
        Some(format!(
            "it lacks the {noun} {}. Put {pronoun} in the project, and open the sequence again",
            some_of(&lacking)
        ))
    }

    /// Says which names are played from the project's files, as their character's table lacks them.
    pub(super) fn names_not_in_tables(&self) -> Option<String> {
        let schedule = &self.schedule;
        let mut names = BTreeSet::new();
        for character in 0..schedule.characters.len() {
            if self.clip_finder.model_of(character).is_none() {
                continue;
            }
            for play in schedule.layers_of(character).flat_map(Layer::plays) {
                let animation = &play.animation;
                if schedule.bound_in_place_of(character, play.start) == Some(character)
                    && animation.archive.is_empty()
                    && self
                        .clip_finder
                        .in_table(character, &animation.name)
                        .is_none()
                {
                    names.insert(animation.name.clone());
                }
            }
        }
        if names.is_empty() {
            return None;
        }
        Some(format!(
            "the character's list of animations lacks {}, so the project's file of that name plays",
            some_of(&Vec::from_iter(names))
        ))
    }

    /// Whether what `other` plays is shown on the figure of `character`.
    ///
    /// The main character stands in for all of its context that have no model open, as it plays on
    /// whatever suits its clips.
    pub(super) fn shares_figure(&self, character: usize, other: usize) -> bool {
        let has_model = |character: usize| self.clip_finder.model_of(character).is_some();
        if character == self.schedule.main_character && !has_model(character) {
            return !has_model(other);
        }
        let characters = &self.schedule.characters;
        characters[character].has_model_of(&characters[other])
    }

    /// Whether a character is to be seen at `time`: while it is bound, and the main one also while
    /// none takes its place.
    pub(super) fn is_present(&self, character: usize, time: f64) -> bool {
        let schedule = &self.schedule;
        let is_main = character == schedule.main_character;
        match schedule.bound_in_place_of(character, time) {
            Some(bound) if is_main => self.shares_figure(character, bound),
            Some(bound) => bound == character,
            None => is_main || schedule.context_of(character).is_none(),
        }
    }
}
