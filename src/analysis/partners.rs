//! Finds the clips that were made to play with a clip: a partner's, or that of a weapon.
//!
//! No file says which those are. They are always of equal length, and their names differ in the
//! first word, which says whose clip it is: `qui0non_q_rdy_rld` and `sr02qui_q_rdy_rld`. Two
//! bodies that were authored together also touch, which shows without any names.

use std::collections::HashSet;
use std::sync::Arc;

use super::meeting::Meeting;
use crate::anim::{BoundClip, Clip, Target};
use crate::catalog::{Asset, ClipEntry};
use crate::library::{Library, ResolvedClip};

/// Of the clips of equal length, only this many of the likeliest are decoded.
const MOST_JUDGED: usize = 48;
const MOST_SUGGESTED: usize = 4;
/// From this likeness on, names are a hint.
const SOMEWHAT_ALIKE: f32 = 0.5;
/// From this likeness on, names are enough.
const ALIKE: f32 = 0.75;
/// A weapon's clip may serve several stances, so a word of its name may differ.
const ALIKE_FOR_PROP: f32 = 0.6;
/// The share of the time for which partners touch, unless their names are alike.
const OFTEN_TOUCHING: f32 = 0.25;
/// Without names, partners are stored within eight places of each other, or touch for this long.
const NEAR: f32 = 1.0 / 8.0;
const MOSTLY_TOUCHING: f32 = 0.75;
/// Without names, being stored side by side counts for this much likeness.
const NEARNESS_WEIGHT: f32 = 0.5;
/// Unrelated clips often touch by chance, so that counts for little beside the names.
const TOUCH_WEIGHT: f32 = 0.1;
/// A prop has at most this many bones, and none of them further than this from its origin.
const MOST_PROP_BONES: usize = 24;
const PROP_REACH: f32 = 0.8;
/// A model and its own clips share this many letters at the start of their names.
const OWNER_LETTERS: usize = 4;

/// How a clip would join another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Company {
    /// It moves something that is held.
    Prop,
    /// It moves a second body.
    Partner,
}

/// A clip that is likely to be made to play with another.
#[derive(Debug, Clone)]
pub struct Suggestion {
    pub entry: Arc<ClipEntry>,
    pub company: Company,
    /// Whether the names say so. If not, it is a guess from the length and the motion.
    pub is_by_name: bool,
    score: f32,
}

/// A clip of the right length.
struct Candidate<'a> {
    entry: &'a Arc<ClipEntry>,
    /// How alike the names are, from 0 to 1, if both clips have one.
    likeness: Option<f32>,
    /// How near each other the two are stored, from 0 to 1.
    nearness: f32,
}

impl Candidate<'_> {
    fn rank(&self) -> f32 {
        self.likeness.unwrap_or(NEARNESS_WEIGHT * self.nearness)
    }
}

/// Lists the few clips that are likeliest to go with `entry`, which plays as `main`, best first.
pub fn suggest(library: &Library, entry: &ClipEntry, main: &ResolvedClip) -> Vec<Suggestion> {
    let mut suggestions = Vec::new();
    for candidate in candidates(library, entry) {
        let Ok(clip) = library.clip(candidate.entry) else {
            continue;
        };
        let suggestion = if is_rigged(&main.bound.clip) && !is_rigged(&clip) {
            as_prop(library, &candidate, main)
        } else {
            as_partner(&candidate, clip, main)
        };
        suggestions.extend(suggestion);
    }
    suggestions.sort_by(|a, b| b.score.total_cmp(&a.score));
    keep_best_guess(&mut suggestions);
    suggestions.truncate(MOST_SUGGESTED);
    suggestions
}

/// Of the partners that no name speaks for, keeps only the first.
fn keep_best_guess(suggestions: &mut Vec<Suggestion>) {
    let mut guesses = 0;
    suggestions.retain(|each| {
        if each.is_by_name || each.company == Company::Prop {
            return true;
        }
        guesses += 1;
        guesses == 1
    });
}

/// Finds the clip that `model` plays while it is held in the clip `entry`.
pub fn clip_of_prop<'a>(
    library: &'a Library,
    entry: &ClipEntry,
    model: &Arc<Asset>,
) -> Option<&'a Arc<ClipEntry>> {
    let mut candidates = candidates(library, entry);
    candidates.retain(|each| each.likeness.is_none_or(|like| like >= ALIKE_FOR_PROP));
    // Many guns have the same bones, so a clip that is named after this one comes first.
    let owner = model.source.stem().get(..OWNER_LETTERS).unwrap_or_default();
    candidates.sort_by_key(|each| !library.name(each.entry).starts_with(owner));
    let mut entries = candidates.into_iter().map(|candidate| candidate.entry);
    entries.find(|entry| is_made_for(library, entry, model))
}

/// Tells whether the clip moves bones of `model`, and nothing else.
pub fn is_made_for(library: &Library, entry: &ClipEntry, model: &Arc<Asset>) -> bool {
    let Ok(clip) = library.clip(entry) else {
        return false;
    };
    let bound = library.on_bare_model(clip, model).bound;
    bound.driven_bones().next().is_some() && bound.unused_curves() == 0
}

/// Tells how `entry` would best join `main`.
pub fn company_of(library: &Library, entry: &ClipEntry, main: &Clip) -> Company {
    let Ok(resolved) = library.resolve_on(entry, None) else {
        return Company::Partner;
    };
    if is_rigged(main) && !is_rigged(&resolved.bound.clip) && fits_in_a_hand(&resolved) {
        Company::Prop
    } else {
        Company::Partner
    }
}

/// Lists the other clips of equal length whose names do not rule them out, the likeliest first.
fn candidates<'a>(library: &'a Library, entry: &ClipEntry) -> Vec<Candidate<'a>> {
    let name = library.name(entry);
    let mut candidates = Vec::new();
    for other in library.catalog().clips_as_long_as(entry) {
        let mut likeness = None;
        if library.is_named(entry) && library.is_named(other) {
            likeness = Some(likeness_of(&name, &library.name(other)));
        }
        if other.id != entry.id && likeness.is_none_or(|like| like >= SOMEWHAT_ALIKE) {
            candidates.push(Candidate {
                entry: other,
                likeness,
                nearness: nearness_of(entry, other),
            });
        }
    }
    candidates.sort_by(|a, b| b.rank().total_cmp(&a.rank()));
    // Many archives of a game hold the same clip.
    let mut keys: HashSet<u64> = entry.key.into_iter().collect();
    candidates.retain(|each| each.entry.key.is_none_or(|key| keys.insert(key)));
    candidates.truncate(MOST_JUDGED);
    candidates
}

/// The share of their words that two names have in common, apart from the first.
///
/// Two moves of one character count as unlike, unless they differ only by a number, which is how
/// the second of a pair is told apart.
fn likeness_of(first: &str, second: &str) -> f32 {
    let (Some((first_owner, first)), Some((second_owner, second))) =
        (first.split_once('_'), second.split_once('_'))
    else {
        return 0.0;
    };
    let first: HashSet<&str> = first.split('_').collect();
    let second: HashSet<&str> = second.split('_').collect();
    let mut differing = first.symmetric_difference(&second);
    let differ_by_number =
        first.len() != second.len() && differing.all(|word| word.parse::<u8>().is_ok());
    if first_owner == second_owner && !differ_by_number {
        return 0.0;
    }
    let shared = first.intersection(&second).count();
    2.0 * shared as f32 / (first.len() + second.len()) as f32
}

/// Archives tend to store their clips in the order of their names, so neighbours have like names.
fn nearness_of(first: &ClipEntry, second: &ClipEntry) -> f32 {
    match (first.number, second.number) {
        (Some(own), Some(other)) if first.id.archive == second.id.archive => {
            1.0 / own.abs_diff(other).max(1) as f32
        }
        _ => 0.0,
    }
}

fn is_rigged(clip: &Clip) -> bool {
    clip.rig_segments.is_some()
}

fn fits_in_a_hand(resolved: &ResolvedClip) -> bool {
    let skeleton = &resolved.character.figure.skeleton;
    let mut rest = skeleton.rest_pose().iter();
    skeleton.len() <= MOST_PROP_BONES && rest.all(|bone| bone.translation.length() <= PROP_REACH)
}

fn as_prop(library: &Library, candidate: &Candidate, main: &ResolvedClip) -> Option<Suggestion> {
    if candidate.likeness.is_some_and(|like| like < ALIKE_FOR_PROP) {
        return None;
    }
    let resolved = library.resolve_on(candidate.entry, None).ok()?;
    let clip = &resolved.bound.clip;
    let mut tracks = clip.body_tracks();
    let moves_bones = tracks.any(|track| track.target != Target::Root);
    let on_main = BoundClip::new(clip.clone(), main.bound.figure.clone());
    let is_for_the_face = on_main.driven_bones().next().is_some();
    // Without names, only the model can show that the clip is a prop's.
    let is_known = candidate.likeness.is_some() || resolved.need.is_none();
    if !moves_bones || is_for_the_face || !is_known || !fits_in_a_hand(&resolved) {
        return None;
    }
    Some(Suggestion {
        entry: candidate.entry.clone(),
        company: Company::Prop,
        is_by_name: candidate.likeness.is_some(),
        score: 1.0 + candidate.likeness.unwrap_or(0.0),
    })
}

fn as_partner(candidate: &Candidate, clip: Arc<Clip>, main: &ResolvedClip) -> Option<Suggestion> {
    let meeting = Meeting::of(&main.bound, clip);
    if !is_pair(&meeting, candidate.likeness, candidate.nearness) {
        return None;
    }
    Some(Suggestion {
        entry: candidate.entry.clone(),
        company: Company::Partner,
        is_by_name: candidate.likeness.is_some(),
        score: candidate.rank() + TOUCH_WEIGHT * meeting.touching,
    })
}

fn is_pair(meeting: &Meeting, likeness: Option<f32>, nearness: f32) -> bool {
    if meeting.collide || meeting.move_alike {
        return false;
    }
    let meet = meeting.start_apart && meeting.touching >= OFTEN_TOUCHING;
    match likeness {
        Some(likeness) => meet || (likeness >= ALIKE && !meeting.start_as_one),
        None => meet && (nearness >= NEAR || meeting.touching >= MOSTLY_TOUCHING),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{open_sound, sample};

    const TOUCHING: Meeting = Meeting {
        start_apart: true,
        start_as_one: false,
        collide: false,
        move_alike: false,
        touching: 0.5,
    };

    #[test]
    fn names_are_alike_by_all_but_their_first_word() {
        assert_eq!(likeness_of("qui0non_q_rdy_rld", "sr02qui_q_rdy_rld"), 1.0);
        assert_eq!(likeness_of("snapres_s_massage", "snapres_s_2_massage"), 0.8);
        assert_eq!(likeness_of("enem_s_chk_tn_l", "enem_s_chk_tn_r"), 0.0);
        assert_eq!(likeness_of("enem_s_thr_ed", "enem_s_thr_run_ed"), 0.0);
        assert_eq!(likeness_of("walk", "walk"), 0.0);
    }

    #[test]
    fn variants_are_no_pair_whatever_their_names() {
        let colliding = Meeting {
            collide: true,
            ..TOUCHING
        };
        let alike = Meeting {
            move_alike: true,
            ..TOUCHING
        };
        assert!(is_pair(&TOUCHING, Some(1.0), 1.0));
        assert!(!is_pair(&colliding, Some(1.0), 1.0));
        assert!(!is_pair(&alike, Some(1.0), 1.0));
    }

    #[test]
    fn a_guess_is_stored_nearby_or_touches_for_long() {
        let holding = Meeting {
            touching: 1.0,
            ..TOUCHING
        };
        assert!(is_pair(&TOUCHING, None, 0.2) && is_pair(&holding, None, 0.0));
        assert!(!is_pair(&TOUCHING, None, 0.05));
    }

    #[test]
    #[ignore = "needs GANIVIEW_SAMPLES"]
    fn retail_variants_are_not_offered_and_a_retail_pair_is() {
        let archive = sample("fox/player2_online.mtar");
        let nameless = open_sound(std::slice::from_ref(&archive));
        let named = open_sound(&[archive, sample("dictionaries/mtar_dictionary.txt")]);
        for library in [&nameless, &named] {
            let mut pairs = Vec::new();
            for entry in library.clips() {
                let main = library.resolve_on(entry, None).unwrap();
                for each in suggest(library, entry, &main) {
                    pairs.push(format!("{} {}", named.name(entry), named.name(&each.entry)));
                }
            }
            println!("PAIRS {} {pairs:?}", pairs.len());
            assert!(pairs.contains(&"snapres_s_massage snapres_s_2_massage".into()));
            assert!(!pairs.contains(&"enemasr_s_eldw_b enemasr_s_eldw".into()));
        }
    }
}
