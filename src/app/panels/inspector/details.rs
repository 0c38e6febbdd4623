//! The numbers of the clip that few need to see.

use egui::Ui;

use super::fold;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::fact;
use crate::app::preview::Preview;
use crate::app::settings::Fold;
use crate::app::state::listing::modders_number;
use crate::catalog::ClipEntry;
use crate::formats::text::counted;

pub fn draw(ui: &mut Ui, cx: &mut Cx, preview: &Preview, entry: &ClipEntry) {
    if !fold::heading(ui, cx, Fold::Details, "Details") {
        return;
    }
    let clip = &preview.bound().clip;
    if let Some(number) = modders_number(entry) {
        fact(ui, "Number", format!("{number:04}"));
    }
    if let Some(key) = entry.key_text() {
        fact(ui, "Key", key);
    }
    if let Some(frames) = clip.timing.frames()
        && let Some(rate) = clip.timing.frame_rate
    {
        let rate = (rate * 100.0).round() / 100.0;
        fact(ui, "Frames", format!("{frames} at {rate} fps"));
    }
    let curves = counted(clip.curves.len(), "curve");
    fact(ui, "Keys", format!("{} in {curves}", clip.key_count()));
}
