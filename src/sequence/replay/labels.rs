//! What the user is shown as the name of a request.
//!
//! A FragmentID that Ganiview makes for a clip is the clip's name as XML allows it, with a number
//! if that is in use. Neither change means anything to the user.

use super::state::Replay;
use crate::formats::xml::valid_name;

impl<'a> Replay<'a> {
    /// The name that a FragmentID was made from, or else its own.
    pub(super) fn label_of(&self, id: usize, scope: usize) -> &'a str {
        let name = self.definitions.ids[id].name.as_str();
        let Some(clip) = self.first_clip_of(id, scope) else {
            return name;
        };
        let id_of_clip = valid_name(clip);
        if name == id_of_clip {
            return clip;
        }
        let Some(unnumbered) = without_number(name) else {
            return name;
        };
        if unnumbered == id_of_clip {
            return clip;
        }
        // A state of a motion graph gets a number too, when a walk comes to it again.
        if self.definitions.masks_replace_scopes
            && let Some(original) = self.definitions.find_id(unnumbered)
            && self.first_clip_of(original, scope) == Some(clip)
        {
            return unnumbered;
        }
        name
    }

    /// The name of the first clip of a FragmentID, unless that has several fragments.
    fn first_clip_of(&self, id: usize, scope: usize) -> Option<&'a str> {
        let [options] = self.candidates(id, scope) else {
            return None;
        };
        let [fragment] = options.fragments.as_slice() else {
            return None;
        };
        let slot = fragment.layers.animated.first()?.first()?;
        Some(&slot.animation.as_ref()?.name)
    }
}

/// `walk` for `walk_2`, and nothing for a name that does not end in a number.
fn without_number(name: &str) -> Option<&str> {
    let (rest, number) = name.rsplit_once('_')?;
    if number.parse::<u32>().is_ok() {
        Some(rest)
    } else {
        None
    }
}
