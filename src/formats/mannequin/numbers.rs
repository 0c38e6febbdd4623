//! Finds numbers that the engine would read as something else than their author meant, such as
//! `16,1`.

use crate::formats::text::shortened;
use crate::formats::xml::{Attribute, Element};

const REAL_ATTRIBUTES: [&str; 16] = [
    "Time",
    "StartTime",
    "EndTime",
    "ExitTime",
    "Duration",
    "selectTime",
    "enterTime",
    "speed",
    "weight",
    "x",
    "y",
    "z",
    "qx",
    "qy",
    "qz",
    "qw",
];
const WHOLE_ATTRIBUTES: [&str; 4] = ["OptionIdx", "layer", "numLayers", "priority"];
const LONGEST_QUOTE: usize = 40;

/// An attribute that the engine would cut short.
struct Misread<'a> {
    attribute: &'a Attribute,
    /// The number that the engine makes of it.
    read_as: f64,
}

/// A warning that quotes the first such number in the file, and counts the others.
pub fn misread(root: &Element) -> Option<String> {
    let mut found = Vec::new();
    collect(root, &mut found);
    let (first, others) = found.split_first()?;
    let Attribute { name, value } = first.attribute;
    let mut message = format!(
        "{name}=\"{}\" is read as {}, as the engine reads it",
        shortened(value, LONGEST_QUOTE),
        first.read_as
    );
    if value.contains(',') {
        message += ". Write decimals with a point";
    }
    if !others.is_empty() {
        message += &format!(" ({} more numbers are cut short too)", others.len());
    }
    Some(message)
}

fn collect<'a>(element: &'a Element, found: &mut Vec<Misread<'a>>) {
    // What a procedural clip or the scenery holds is never read, and can be anything.
    if element.is("Procedural") || element.is("Background") {
        return;
    }
    for attribute in &element.attributes {
        let name = &attribute.name;
        let text = attribute.value.trim();
        if text.is_empty() {
            continue;
        }
        let number = text.parse::<f64>().unwrap_or(f64::NAN);
        let is_real = number.is_finite();
        let is_whole = is_real && number.fract() == 0.0;
        if is_among(name, &REAL_ATTRIBUTES) && !is_real {
            let read_as = element.number(name, 0.0);
            found.push(Misread { attribute, read_as });
        } else if is_among(name, &WHOLE_ATTRIBUTES) && !is_whole {
            let read_as = element.unsigned(name, 0).into();
            found.push(Misread { attribute, read_as });
        }
    }
    for child in &element.children {
        collect(child, found);
    }
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warning(attributes: &str) -> Option<String> {
        let text = format!("<History><Item {attributes}/></History>");
        misread(&Element::parse(text.as_bytes()).unwrap())
    }

    #[test]
    fn a_number_that_is_cut_short_is_quoted() {
        let comma = warning("Time='16,1'").unwrap();
        assert!(comma.starts_with("Time=\"16,1\" is read as 16,"));
        let two = warning("speed='fast' layer='1.5'").unwrap();
        assert!(two.contains("1 more"));
        let sound = "Time=' -4.3160208e+008' OptionIdx='-1' EndTime='' name='1,2'";
        assert_eq!(warning(sound), None);
    }
}
