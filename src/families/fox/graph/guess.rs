//! Recovers the names of states, tags and graphs, which a file stores only as hashes.
//!
//! The names are a few English words, so they can be guessed. A hash has 48 bits, and a guess that
//! matches one is right beyond reasonable doubt.

use std::collections::{BTreeSet, HashMap};

use crate::anim::graph::{Graph, GraphState};
use crate::cache::key_of;
use crate::catalog::Names;
use crate::families::context::Context;
use crate::families::fox::names::path_of_key;
use crate::formats::fox::hash::{str_code64, str_code64_of_terminated};

/// The words that the names in retail graphs are made of.
const WORDS: &str = "
    90 180 A Aim Anti Attack B Back Bark Blade Blow Body Bound C Car Charge Combat Crawl D Damage
    Dash Dead Default Demo Disarmament Discovery Down Driver Dying Eat End Equip F Failed Fall Fast
    Fire Fireball Fog Front Fulton Generate Get Gun Head Heli Help High Horse Idle Jump Knife L Land
    Left Lock Locked Look Loop Low Machete Move Normal Null Push R Raise Ready Recover Recovery
    Release Reload Right Run Scared Seat Shoot Sleep Smoke Smoked Sniff Sprint Squat Stand Standby
    Start Supine Throw To Turn Up Vehicle Walk Wall Warm Warp Water Zombie";

/// The names of graphs and tags that those words do not make.
const OTHER_NAMES: &str = "init Full Lower Upper LowerDiff DamageDiff AimDiff DisableAim";

/// Most states have this in front of their words.
const STATE_PREFIX: &str = "state";

/// Every name of up to this many words is tried, which takes two million hashes. One word more
/// would take seconds, so longer names are only sought after the commonest first word, and next to
/// those that have been found.
const MOST_WORDS_TRIED: usize = 3;
const COMMONEST_FIRST_WORD: &str = "Stand";
const MOST_WORDS: usize = 8;
/// No more found names than this are varied. Each costs about a thousand hashes.
const MOST_VARIED: usize = 5000;
/// A guess is first looked up in a table of this many flags, by its low bits.
const FILTER_SIZE: usize = 1 << 18;

/// The names that were found, by their hashes.
struct Guessed(HashMap<u64, String>);

/// Gives `graphs` all the names that can be found. It takes about as long for many as for one.
pub fn recover_names(context: &Context, graphs: &mut [&mut Graph]) {
    let mut hashes = BTreeSet::new();
    for graph in graphs.iter_mut() {
        hashes.extend(graph.names_mut().iter().map(|name| name.hash));
    }
    let guessed = context
        .parsed
        .get_or_compute(key_of(&hashes), || guess(&hashes));
    for graph in graphs {
        for name in graph.names_mut() {
            name.text = match guessed.0.get(&name.hash) {
                Some(text) => Some(text.clone()),
                None => from_dictionary(context.names(), name.hash),
            };
        }
        for state in &mut graph.states {
            if state.name.text.is_none() {
                state.name.text = from_own_clip(context.names(), state);
            }
        }
    }
}

fn from_dictionary(names: &Names, hash: u64) -> Option<String> {
    let word = names.known(hash as u32)?;
    if str_code64(word) == hash {
        Some(word.into())
    } else {
        None
    }
}

/// Some states are named after one of their clips.
fn from_own_clip(names: &Names, state: &GraphState) -> Option<String> {
    for clip in &state.clips {
        let Some(path) = path_of_key(names, clip.key) else {
            continue;
        };
        let clip_name = path.rsplit('/').next().unwrap_or(path);
        for name in [format!("{STATE_PREFIX}{clip_name}"), clip_name.into()] {
            if str_code64(&name) == state.name.hash {
                return Some(name);
            }
        }
    }
    None
}

fn guess(hashes: &BTreeSet<u64>) -> Guessed {
    let words: Vec<&'static str> = WORDS.split_whitespace().collect();
    let mut guesser = Guesser::new(hashes);
    for name in OTHER_NAMES.split_whitespace() {
        guesser.try_name(&[name]);
    }
    for length in 1..=MOST_WORDS_TRIED {
        guesser.try_all(&mut Vec::new(), length, &words);
    }
    guesser.try_all(&mut vec![COMMONEST_FIRST_WORD], MOST_WORDS_TRIED, &words);
    for _ in 0..MOST_VARIED {
        let Some(found) = guesser.to_vary.pop() else {
            break;
        };
        guesser.try_variations(&found, &words);
    }
    Guessed(guesser.found)
}

struct Guesser<'a> {
    wanted: &'a BTreeSet<u64>,
    /// Whether some wanted hash has these low bits. Nearly every guess fails here, and cheaply.
    filter: Vec<bool>,
    found: HashMap<u64, String>,
    /// The words of the found names whose variations have not been tried.
    to_vary: Vec<Vec<&'static str>>,
    /// Room for the guess that is being hashed.
    buffer: Vec<u8>,
}

impl<'a> Guesser<'a> {
    fn new(wanted: &'a BTreeSet<u64>) -> Self {
        let mut filter = vec![false; FILTER_SIZE];
        for hash in wanted {
            if let Some(flag) = filter.get_mut(*hash as usize % FILTER_SIZE) {
                *flag = true;
            }
        }
        Self {
            wanted,
            filter,
            found: HashMap::new(),
            to_vary: Vec::new(),
            buffer: Vec::new(),
        }
    }

    /// Tries every name that is `start` and `length` more of `words`.
    fn try_all(&mut self, start: &mut Vec<&'static str>, length: usize, words: &[&'static str]) {
        if length == 0 {
            return self.try_name(start);
        }
        if self.found.len() == self.wanted.len() {
            return;
        }
        for word in words {
            start.push(word);
            self.try_all(start, length - 1, words);
            start.pop();
        }
    }

    /// Tries `name` with one word more, and with each of its words replaced.
    fn try_variations(&mut self, name: &[&'static str], words: &[&'static str]) {
        if name.len() < MOST_WORDS_TRIED || name.len() == MOST_WORDS {
            return;
        }
        let mut varied = Vec::new();
        for position in 0..=name.len() {
            let (before, after) = name.split_at(position);
            for rest in [after, after.get(1..).unwrap_or_default()] {
                for word in words {
                    varied.clear();
                    varied.extend_from_slice(before);
                    varied.push(word);
                    varied.extend_from_slice(rest);
                    self.try_name(&varied);
                }
            }
        }
    }

    /// Tries the words with the prefix of a state, and without.
    fn try_name(&mut self, words: &[&'static str]) {
        self.buffer.clear();
        self.buffer.extend_from_slice(STATE_PREFIX.as_bytes());
        for word in words {
            self.buffer.extend_from_slice(word.as_bytes());
        }
        self.buffer.push(0);
        for (prefix, start) in [(STATE_PREFIX, 0), ("", STATE_PREFIX.len())] {
            let hash = str_code64_of_terminated(self.buffer.get(start..).unwrap_or_default());
            if self.filter.get(hash as usize % FILTER_SIZE) == Some(&true)
                && self.wanted.contains(&hash)
                && !self.found.contains_key(&hash)
            {
                self.found.insert(hash, prefix.to_owned() + &words.concat());
                self.to_vary.push(words.to_vec());
            }
        }
    }
}
