//! Builds and changes the XML of one fragment.

use super::items::rounded;
use crate::analysis::TimedStep;
use crate::catalog::ClipEntry;
use crate::formats::mannequin::database::DEFAULT_FADE;
use crate::formats::mannequin::{extra, names};
use crate::formats::xml::Element;
use crate::library::Library;
use crate::sequence::replay::excerpt::Excerpt;
use crate::sequence::setup::clip_finder::record_clip;
use crate::sequence::setup::complete::simple_fragment;

/// A fragment that plays `clip`, fading in over `fade` seconds.
pub fn of_clip(library: &Library, clip: &ClipEntry, fade: f64) -> Element {
    simple_fragment(animation_of(library, clip), fade)
}

/// A fragment that plays one step of a walk through a motion graph.
pub fn of_step(library: &Library, step: &TimedStep) -> Element {
    let mut animation = animation_of(library, &step.entry);
    if step.speed != 1.0 {
        animation.set("speed", step.speed);
    }
    if step.is_mirrored {
        animation.set(extra::MIRROR, 1);
    }
    let blend = Element::new("Blend")
        .with("ExitTime", 0)
        .with("StartTime", step.offset)
        .with("Duration", step.fade);
    let layer = Element::new("AnimLayer").holding([blend, animation]);
    Element::new("Fragment").with("Tags", "").holding([layer])
}

fn animation_of(library: &Library, clip: &ClipEntry) -> Element {
    let loops = clip.timing.as_ref().is_ok_and(|timing| timing.loops);
    let mut animation = Element::new("Animation").with("name", library.name(clip));
    set_loop_flag(&mut animation, loops);
    record_clip(&mut animation, clip);
    animation
}

/// Makes the fragment play `clip` and nothing else. It keeps the time of its first fade.
pub fn set_clip(fragment: &mut Element, library: &Library, clip: &ClipEntry) {
    let elements = fragment.all();
    let fade = match elements.iter().find(|element| element.is("Blend")) {
        Some(blend) => blend.number("Duration", DEFAULT_FADE),
        None => DEFAULT_FADE,
    };
    fragment.replace_with(of_clip(library, clip, fade));
}

/// Sets whether the last clip on the fragment's first layer loops.
pub fn set_looping(fragment: &mut Element, loops: bool) {
    match fragment
        .child_or_insert("AnimLayer")
        .children
        .as_mut_slice()
    {
        [] => {}
        [clip] => set_loop_flag(clip, loops),
        [.., blend, clip] => {
            // The flags of a blend count for the clip after it too.
            set_loop_flag(blend, false);
            set_loop_flag(clip, loops);
        }
    }
}

/// Makes a fragment of one clip play `excerpt` of it.
///
/// Mannequin has no attribute for where a clip ends. So a cut is stored as the same clip once more,
/// at a speed of 0, which holds the frame that it has come to and lets the next request start.
pub fn set_excerpt(fragment: &mut Element, excerpt: Excerpt) {
    let layer = fragment.child_or_insert("AnimLayer");
    let Some(position) = layer
        .children
        .iter()
        .position(|child| child.is("Animation"))
    else {
        return;
    };
    while layer.children.len() > position + 1 {
        layer.remove_child(position + 1);
    }
    let animation = &mut layer.children[position];
    set_factor(animation, "speed", excerpt.speed);
    set_factor(animation, "weight", excerpt.weight);
    let mut held = Element::new("Animation");
    held.attributes.clone_from(&animation.attributes);
    if position == 0 {
        layer.children.insert(0, Element::new("Blend"));
    }
    layer.children[position.saturating_sub(1)].set("StartTime", rounded(excerpt.offset));
    set_looping(fragment, excerpt.loops);

    if let Some(seconds) = excerpt.cut_after
        && rounded(seconds) < rounded(excerpt.longest())
    {
        held.unset("flags");
        held.unset(extra::AUTO_LOOP);
        held.set("speed", 0);
        let blend = Element::new("Blend")
            .with("ExitTime", rounded(seconds))
            .with("StartTime", rounded(excerpt.clip_time(seconds)))
            .with("Duration", 0);
        let layer = fragment.child_or_insert("AnimLayer");
        layer.children.extend([blend, held]);
    }
}

/// Sets an attribute whose default is 1, or leaves it out if it is that.
fn set_factor(element: &mut Element, attribute: &str, factor: f64) {
    if rounded(factor) == 1.0 {
        element.unset(attribute);
    } else {
        element.set(attribute, rounded(factor));
    }
}

/// Sets the seconds over which the fragment's first layer fades in.
pub fn set_fade(fragment: &mut Element, seconds: f64) {
    let layer = &mut fragment.child_or_insert("AnimLayer").children;
    if !layer.first().is_some_and(|first| first.is("Blend")) {
        layer.insert(0, Element::new("Blend"));
    }
    layer[0].set("Duration", seconds);
}

/// Sets or clears `Loop` among the element's flags. From then on its clip has no say in that.
pub fn set_loop_flag(element: &mut Element, loops: bool) {
    let mut flags: Vec<&str> = names(element.text_of("flags"))
        .filter(|flag| !flag.eq_ignore_ascii_case("Loop"))
        .collect();
    if loops {
        flags.push("Loop");
    }
    let flags = flags.join("+");
    if flags.is_empty() {
        element.unset("flags");
    } else {
        element.set("flags", flags);
    }
    element.unset(extra::AUTO_LOOP);
}
