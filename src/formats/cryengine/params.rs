//! The file that names a skeleton's animations (`.chrparams`).

use super::path;
use crate::formats::xml::Element;
use crate::formats::{Result, limits};

/// What one `.chrparams` says, without the files that it includes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Params {
    pub entries: Vec<Entry>,
    /// A clip whose name has one of these in it is an aim or a look pose. They are in lower case.
    pub aim_tokens: Vec<String>,
}

/// One line of the list of animations.
#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    /// The folder of the animations that follow.
    Folder(String),
    /// A `.dba`, or a pattern for several.
    Database(String),
    Include(String),
    Events(String),
    /// One animation, or a pattern for many. Its path starts at the current folder.
    Animation {
        name: String,
        path: String,
    },
}

impl Params {
    pub fn read(data: &[u8]) -> Result<Self> {
        let root = Element::parse_with_root(data, "Params")?;
        let mut params = Self::default();
        for element in root.section("AnimationList") {
            if element.is("Animation") {
                limits::PATH_BYTES.check(element.text_of("path").len())?;
                limits::PATH_BYTES.check(element.text_of("name").len())?;
                params.entries.extend(entry(element));
            }
        }
        for definition in root.section("IK_Definition") {
            for joint in definition.section("DirectionalBlends") {
                let token = joint.text_of("AnimToken").to_ascii_lowercase();
                if !token.is_empty() && !params.aim_tokens.contains(&token) {
                    params.aim_tokens.push(token);
                    limits::BONES.check(params.aim_tokens.len())?;
                }
            }
        }
        Ok(params)
    }
}

fn entry(element: &Element) -> Option<Entry> {
    let name = element.text_of("name");
    let written = element.text_of("path");
    let path = path::tidy(written);
    match name.to_ascii_lowercase().as_str() {
        "#filepath" => Some(Entry::Folder(path)),
        "$tracksdatabase" => Some(Entry::Database(path)),
        "$include" => Some(Entry::Include(path)),
        "$animeventdatabase" => Some(Entry::Events(path)),
        _ if name.is_empty() || name.starts_with(['$', '#']) => None,
        // The path is tidied once it has been joined, as it may climb out of the folder.
        _ => Some(Entry::Animation {
            name: name.into(),
            path: written.into(),
        }),
    }
}
