//! Says why a request plays what it does, and when.

use super::select::Query;
use super::state::Request;
use crate::formats::text::shortened;
use crate::sequence::setup::database::Options;
use crate::sequence::setup::definitions::Definitions;
use crate::sequence::setup::tags::Key;

/// Names from files can be of any length, and a message needs no more of one than this.
const LONGEST_LABEL: usize = 200;
/// An explanation lists this many missing clips. The warnings name them all.
const MOST_MISSING_LISTED: usize = 8;
/// It lists this many of the keys that matched and lost.
const MOST_LOSERS_LISTED: usize = 4;
/// A shorter wait, in seconds, would read as 0.00 s.
const SHORTEST_WAIT: f64 = 0.005;

/// The facts of a request's start on one scope.
pub struct Explainer<'a> {
    pub definitions: &'a Definitions,
    pub request: &'a Request,
    pub query: &'a Query,
    /// Every key that the FragmentID has.
    pub candidates: &'a [Options],
    /// Those that match, the winner first.
    pub ranked: &'a [&'a Options],
    /// The seconds that the request spent in the queue.
    pub waited: f64,
    /// The label of the request that kept it there.
    pub waited_for: Option<&'a str>,
    /// The label of the request that held the scope until now.
    pub previous: Option<&'a str>,
    pub missing_clips: &'a [&'a str],
    /// Sentences about the parameters that its blend spaces lack.
    pub parameter_remarks: Vec<String>,
}

impl Explainer<'_> {
    /// What happens, in words that need no knowledge of Mannequin. Each sentence has its own line.
    pub fn reason(&self) -> String {
        let mut sentences = Vec::new();
        if self.request.is_reinstall {
            sentences.push("It starts again, as the tags have changed.".into());
        }
        if let Some(cause) = self.why_nothing_plays() {
            sentences.push(cause.into());
        }
        if self.waited >= SHORTEST_WAIT {
            sentences.push(self.late_start());
        } else if sentences.is_empty() {
            sentences.push(self.punctual_start());
        }
        for name in self.missing_clips.iter().take(MOST_MISSING_LISTED) {
            sentences.push(format!("No open clip is named {name}."));
        }
        sentences.extend_from_slice(&self.parameter_remarks);
        sentences.join("\n")
    }

    /// How the tags and the option chose among the fragments, if there was anything to choose.
    pub fn details(&self) -> Option<String> {
        if !self.query.is_principal || self.candidates.is_empty() {
            return None;
        }
        let Some((winner, losers)) = self.ranked.split_first() else {
            return Some(format!("{} No fragment matches.", self.offered_tags()));
        };
        let mut sentences = Vec::new();
        if self.candidates.len() > 1 {
            sentences.push(self.offered_tags());
            sentences.push(self.ranking(winner, losers));
        }
        let count = winner.fragments.len();
        if count > 1 {
            let number = self.request.option as usize % count + 1;
            sentences.push(format!("It is option {number} of {count}."));
        }
        if sentences.is_empty() {
            None
        } else {
            Some(sentences.join(" "))
        }
    }

    fn why_nothing_plays(&self) -> Option<&'static str> {
        if !self.query.is_principal {
            Some("It only holds this lane; its clips play on an earlier one.")
        } else if self.candidates.is_empty() {
            Some("It plays nothing, as it has no clip.")
        } else if self.ranked.is_empty() {
            Some("It plays nothing, as it has no clip for the tags that are set.")
        } else {
            None
        }
    }

    fn late_start(&self) -> String {
        let obstacle = match self.waited_for {
            Some(label) => shortened(label, LONGEST_LABEL),
            None => "what plays before it".into(),
        };
        format!("It waits {:.2} s for {obstacle}.", self.waited)
    }

    fn punctual_start(&self) -> String {
        let Some(previous) = self.previous.map(|label| shortened(label, LONGEST_LABEL)) else {
            return "It starts on time.".into();
        };
        if self.request.trump {
            format!("It starts on time, without waiting for {previous}.")
        } else {
            format!("It plays next, after {previous}.")
        }
    }

    fn offered_tags(&self) -> String {
        match self.key_text(&self.query.offered) {
            Some(tags) => format!("The tags are {tags}."),
            None => "No tags are set.".into(),
        }
    }

    fn ranking(&self, winner: &Options, losers: &[&Options]) -> String {
        let best = self.described(winner, "fragment");
        if losers.is_empty() {
            return format!("Only the {best} matches.");
        }
        let mut others = Vec::new();
        for loser in losers.iter().take(MOST_LOSERS_LISTED) {
            let other = self.described(loser, "one");
            let score = loser.score;
            if score == winner.score {
                others.push(format!("the {other} ({score}, loaded later)"));
            } else {
                others.push(format!("the {other} ({score})"));
            }
        }
        let score = winner.score;
        let others = others.join(" and ");
        format!("The {best} matches best (score {score}), ahead of {others}.")
    }

    /// `noun`, with the tags that `options` have.
    fn described(&self, options: &Options, noun: &str) -> String {
        match self.key_text(&options.key) {
            Some(tags) => format!("{noun} tagged {tags}"),
            None => format!("untagged {noun}"),
        }
    }

    /// The names of the key's tags, if it has any.
    fn key_text(&self, key: &Key) -> Option<String> {
        let mut names = self.definitions.tags.names(&key.tags);
        if let Some(table) = &self.definitions.ids[self.request.id].fragtags {
            names.extend(table.names(&key.fragtags));
        }
        if names.is_empty() {
            None
        } else {
            Some(shortened(&names.join("+"), LONGEST_LABEL))
        }
    }
}
