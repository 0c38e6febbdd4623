//! Adds and changes lanes, which are the scopes of the controller definition.

use crate::formats::mannequin::extra;
use crate::formats::xml::{Element, valid_name};
use crate::sequence::setup::files::SetupFiles;

/// Makes a lane play through the rig mask of that name.
pub fn set_mask(files: &mut SetupFiles, lane: usize, mask: &str) {
    if let Some(scopes) = scope_defs(files)
        && let Some(scope) = scopes.get_mut(lane)
    {
        scope.set(extra::MASK, mask);
    }
}

/// Adds a lane on a layer above all the others, and names it after its mask.
pub fn add(files: &mut SetupFiles, mask: &str) {
    let context = files.main_context();
    let Some(scopes) = scope_defs(files) else {
        return;
    };
    let layer = scopes.iter().map(first_layer_above).max().unwrap_or(0);
    let mut name = valid_name(if mask.is_empty() { "Layer" } else { mask });
    if scopes.iter().any(|scope| scope.is(&name)) {
        name += &layer.to_string();
    }
    let scope = Element::new(&name)
        .with("layer", layer)
        .with("numLayers", 1)
        .with("context", context)
        .with(extra::MASK, mask);
    scopes.push(scope);
}

fn scope_defs(files: &mut SetupFiles) -> Option<&mut Vec<Element>> {
    let controller = files.controller_mut()?;
    Some(&mut controller.child_or_insert("ScopeDefs").children)
}

fn first_layer_above(scope: &Element) -> u32 {
    let first = scope.unsigned("layer", 0);
    first.saturating_add(scope.unsigned("numLayers", 0))
}
