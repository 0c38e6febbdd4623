//! Shortens a name so that it still differs from the names around it.

use crate::formats::text::shortened;

const SEPARATORS: [char; 5] = ['_', '/', ' ', '.', '-'];
/// In fewer characters than this, ellipses between the parts of a name would leave only letters.
const FEWEST_FOR_PARTS: usize = 10;

/// A name, with the order in which its characters earn their room.
pub struct Abbreviation<'a> {
    name: &'a str,
    characters: Vec<char>,
    /// Positions in `characters`, the most telling first. It is empty if the name has no neighbour.
    order: Vec<usize>,
    /// Where each word in which it parts from a neighbour starts, in rising order.
    telling_words: Vec<usize>,
}

impl<'a> Abbreviation<'a> {
    /// First come the characters at which `name` parts from each of `neighbours`, then the words
    /// that hold those, and then the rest from the end.
    pub fn new(name: &'a str, neighbours: &[impl AsRef<str>]) -> Self {
        let characters: Vec<char> = name.chars().collect();
        let differences = first_differences(name, neighbours);
        let mut order = differences.clone();
        for &position in &differences {
            order.extend(rest_of_word(&characters, position));
        }
        if !order.is_empty() {
            order.extend((0..characters.len()).rev());
        }
        let rising = differences.iter().rev();
        let telling_words = rising
            .map(|&position| start_of_word(&characters, position))
            .collect();
        Self {
            name,
            characters,
            order,
            telling_words,
        }
    }

    /// The name in at most `length` characters, with an ellipsis for each part that is left out.
    pub fn cut_to(&self, length: usize) -> String {
        if self.order.is_empty() || self.characters.len() <= length {
            return shortened(self.name, length);
        }
        if length < FEWEST_FOR_PARTS {
            self.one_part(length)
        } else {
            self.several_parts(length)
        }
    }

    /// The name from the first telling word at which the rest fits, or else the start of the last.
    fn one_part(&self, length: usize) -> String {
        let mut rest = self.characters.as_slice();
        for &start in &self.telling_words {
            rest = &self.characters[start..];
            if rest.len() < length {
                return format!("…{}", String::from_iter(rest));
            }
            if rest.len() == length {
                return String::from_iter(rest);
            }
        }
        format!("{}…", String::from_iter(&rest[..length.saturating_sub(1)]))
    }

    /// As many characters as fit, taken by their `order`.
    fn several_parts(&self, length: usize) -> String {
        let mut is_kept = vec![false; self.characters.len()];
        // With nothing kept, there is one ellipsis.
        let mut used = 1;
        for &position in &self.order {
            if is_kept[position] {
                continue;
            }
            // The character takes the place of an ellipsis, and needs one for each gap beside it.
            let has_gap_before = position > 0 && !is_kept[position - 1];
            let has_gap_after = is_kept.get(position + 1) == Some(&false);
            used += usize::from(has_gap_before) + usize::from(has_gap_after);
            if used > length {
                break;
            }
            is_kept[position] = true;
        }

        let mut text = String::new();
        for (position, &character) in self.characters.iter().enumerate() {
            // An ellipsis for one character would save nothing.
            let is_lone_gap = (position == 0 || is_kept[position - 1])
                && is_kept.get(position + 1) != Some(&false);
            if is_kept[position] || is_lone_gap {
                text.push(character);
            } else if !text.ends_with('…') {
                text.push('…');
            }
        }
        text
    }
}

/// The position at which `name` parts from each of `neighbours`. The last comes first, as it tells
/// the name from those that are most like it.
fn first_differences(name: &str, neighbours: &[impl AsRef<str>]) -> Vec<usize> {
    let Some(last) = name.chars().count().checked_sub(1) else {
        return Vec::new();
    };
    let mut positions = Vec::new();
    for neighbour in neighbours {
        let neighbour = neighbour.as_ref();
        if neighbour != name {
            let pairs = name.chars().zip(neighbour.chars());
            let shared = pairs.take_while(|(own, other)| own == other).count();
            positions.push(shared.min(last));
        }
    }
    positions.sort_unstable();
    positions.dedup();
    positions.reverse();
    positions
}

fn start_of_word(characters: &[char], position: usize) -> usize {
    let before = &characters[..position];
    match before
        .iter()
        .rposition(|character| SEPARATORS.contains(character))
    {
        Some(separator) => separator + 1,
        None => 0,
    }
}

/// The other positions of the word at `position`: on to its end, and then back to its start.
fn rest_of_word(characters: &[char], position: usize) -> impl Iterator<Item = usize> {
    let is_in_word = |index: &usize| !SEPARATORS.contains(&characters[*index]);
    let after = (position + 1..characters.len()).take_while(is_in_word);
    let before = (0..position).rev().take_while(is_in_word);
    after.chain(before)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn cut_all(names: &[impl AsRef<str>], length: usize) -> Vec<String> {
        let cut = |name: &str| Abbreviation::new(name, names).cut_to(length);
        names.iter().map(|name| cut(name.as_ref())).collect()
    }

    #[test]
    fn what_neighbours_share_is_dropped() {
        let names = ["stand_rifle_walk_forward_3p", "stand_rifle_run_forward_3p"];
        assert_eq!(cut_all(&names, 12), ["…walk…ard_3p", "…run…ward_3p"]);
        assert_eq!(cut_all(&names, 27), names);
    }

    #[test]
    fn in_little_room_the_telling_words_are_kept_together() {
        let names = [
            "demo_idle",
            "demo_walk_st",
            "demo_walk_ed",
            "demo_sprinting",
        ];
        assert_eq!(
            cut_all(&names, 8),
            ["…idle", "…walk_st", "…walk_ed", "sprinti…"]
        );
        assert_eq!(cut_all(&names, 4), ["idle", "…st", "…ed", "spr…"]);
        assert_eq!(cut_all(&names, 1), ["…"; 4]);
    }

    #[test]
    fn an_ellipsis_stands_for_more_than_one_character() {
        let names = [
            "soldier_s_dm_rd_forward_loop",
            "soldier_q_dm_rd",
            "soldier_s_wk",
            "soldier_s_dm_up",
        ];
        assert_eq!(cut_all(&names, 14)[0], "…s_dm_rd…_loop");
    }

    #[test]
    fn a_name_with_no_other_beside_it_keeps_its_start_and_its_end() {
        assert_eq!(cut_all(&["0123456789", "0123456789"], 6), ["0…6789"; 2]);
    }

    #[test]
    fn names_that_differ_anywhere_still_differ_and_fit() {
        let mut names = Vec::new();
        for stance in ["stand", "stoop"] {
            for weapon in ["rifle", "pistol", "pístol"] {
                for end in ["l_loop_3p", "r_loop_3p", "r_loop_3p_01", "r_loop_3p_02"] {
                    names.push(format!("soldier_{stance}_tac_{weapon}_strafe_{end}"));
                }
            }
        }
        for length in 13..50 {
            let short = cut_all(&names, length);
            assert!(short.iter().all(|name| name.chars().count() <= length));
            assert_eq!(
                HashSet::<&String>::from_iter(&short).len(),
                names.len(),
                "{short:?}"
            );
        }
    }
}
