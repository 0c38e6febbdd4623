//! Reads attributes as numbers and flags, as forgivingly as the engine does.

use super::element::Element;
use crate::formats::limits::is_sane;

/// No more bytes than this count towards a number.
const LONGEST_NUMBER: usize = 64;

impl Element {
    /// Reads an attribute as C's `atof` does: its longest numeric prefix, or else 0. The result is
    /// within the range of an `f32`. `default` is for an attribute that is missing.
    pub fn number(&self, attribute: &str, default: f64) -> f64 {
        let Some(text) = self.get(attribute) else {
            return default;
        };
        let mut prefix: String = text
            .trim_start()
            .chars()
            .take(LONGEST_NUMBER)
            .take_while(|character| character.is_ascii_digit() || "+-.eE".contains(*character))
            .collect();
        while !prefix.is_empty() {
            if let Ok(number) = prefix.parse::<f64>() {
                return number.clamp(f32::MIN.into(), f32::MAX.into());
            }
            prefix.pop();
        }
        0.0
    }

    /// Reads an attribute that starts with `N` numbers of a usable size, with commas between them.
    pub fn numbers<const N: usize>(&self, attribute: &str) -> Option<[f32; N]> {
        let mut parts = self.get(attribute)?.split(',');
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = parts.next()?.trim().parse().ok()?;
            if !is_sane(*number) {
                return None;
            }
        }
        Some(numbers)
    }

    /// Reads an attribute as C's `strtoul` does, so that -1 is the largest value. `default` is for
    /// an attribute that is missing.
    pub fn unsigned(&self, attribute: &str, default: u32) -> u32 {
        let Some(text) = self.get(attribute).map(str::trim_start) else {
            return default;
        };
        let mut value: u32 = 0;
        for character in text.trim_start_matches(['+', '-']).chars() {
            let Some(digit) = character.to_digit(10) else {
                break;
            };
            value = value.saturating_mul(10).saturating_add(digit);
        }
        if text.starts_with('-') {
            value.wrapping_neg()
        } else {
            value
        }
    }

    /// Whether the attribute is `true`, or a whole number other than 0.
    pub fn flag(&self, attribute: &str) -> bool {
        let is_true = self.text_of(attribute).trim().eq_ignore_ascii_case("true");
        is_true || self.unsigned(attribute, 0) != 0
    }
}
