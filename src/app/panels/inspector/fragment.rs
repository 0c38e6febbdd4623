//! The inspector of a fragment that is previewed alone: all that its row may have no room for.

use egui::{Label, RichText, Ui};

use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{fact, heading, hint};
use crate::sequence::FragmentPlace;

pub fn draw(ui: &mut Ui, cx: &Cx, place: FragmentPlace) {
    let outline = cx.state.database.outline.as_ref();
    let Some(fragment) = outline.and_then(|outline| outline.fragment(place)) else {
        return;
    };
    hint(ui, "Fragment, played alone");
    if !fragment.scope.is_empty() {
        fact(ui, "Scope", &fragment.scope);
    }
    let option = format!("{} of {}", fragment.option + 1, fragment.option_count);
    fact(ui, "Option", option);
    for (label, names) in [
        ("Tag", &fragment.tags),
        ("Fragtag", &fragment.fragtags),
        ("Procedural", &fragment.procedurals),
    ] {
        for name in names {
            fact(ui, label, name);
        }
    }
    if !fragment.clips.is_empty() {
        heading(ui, "Clips");
    }
    for clip in &fragment.clips {
        let mut name = RichText::new(&clip.name).monospace();
        if clip.is_missing {
            name = name.color(cx.tones.error);
        }
        ui.add(Label::new(name).wrap());
    }
}
