//! Finds numbers that the engine would read as something else than their author meant, such as `16,1`.

use crate::formats::text::shortened;
use crate::formats::xml::Element;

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

/// A warning that quotes the first such number in the file, and counts the others.
pub fn misread(root: &Element) -> Option<String> {
    let mut found = Vec::new();
    collect(root, &mut found);
    let (element, name, text) = *found.first()?;
    let value = if is_among(name, &REAL_ATTRIBUTES) {
        element.number(name, 0.0)
    } else {
        element.unsigned(name, 0).into()
    };
    let mut message = format!(
        "{name}=\"{}\" is read as {value}, as the engine reads it",
        shortened(text, LONGEST_QUOTE)
    );
    if text.contains(',') {
        message += ". Write decimals with a point";
    }
    if found.len() > 1 {
        message += &format!(" ({} more numbers are cut short too)", found.len() - 1);
    }
    Some(message)
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Adds each such attribute to `found`, as its element, name and text.
fn collect<'a>(element: &'a Element, found: &mut Vec<(&'a Element, &'a str, &'a str)>) {
    // What a procedural clip or the scenery holds is never read, and can be anything.
    if element.is("Procedural") || element.is("Background") {
        return;
    }
    for (name, text) in &element.attributes {
        let number = text
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite());
        let is_misread = if is_among(name, &REAL_ATTRIBUTES) {
            number.is_none()
        } else {
            is_among(name, &WHOLE_ATTRIBUTES) && number.is_none_or(|number| number.fract() != 0.0)
        };
        if is_misread && !text.trim().is_empty() {
            found.push((element, name, text));
        }
    }
    for child in &element.children {
        collect(child, found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warning(attributes: &str) -> Option<String> {
        misread(
            &Element::parse(format!("<History><Item {attributes}/></History>").as_bytes()).unwrap(),
        )
    }

    #[test]
    fn a_number_that_is_cut_short_is_quoted() {
        assert!(
            warning("Time='16,1'")
                .unwrap()
                .starts_with("Time=\"16,1\" is read as 16,")
        );
        assert!(
            warning("speed='fast' layer='1.5'")
                .unwrap()
                .contains("1 more")
        );
        assert_eq!(
            warning("Time=' -4.3160208e+008' OptionIdx='-1' EndTime='' name='1,2'"),
            None
        );
    }
}
