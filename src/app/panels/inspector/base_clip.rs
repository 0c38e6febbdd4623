//! Names the clip that an additive clip plays over, and offers others.

use egui::Ui;

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{field, heading, hint, long_choice};
use crate::app::preview::Preview;
use crate::catalog::ClipEntry;
use crate::library::BaseChoice;

const REST_POSE: &str = "The rest pose";
/// The menu of a clip reaches those that the list has no room for.
const MOST_OFFERED: usize = 200;

pub fn draw(ui: &mut Ui, cx: &mut Cx, preview: &Preview, entry: &ClipEntry) {
    let library = cx.state.library();
    let Some(archive) = library.archive(entry.id.archive) else {
        return;
    };
    let current = library.clip_choices().base(entry.id);
    let current_text = match preview.resolved.base.and_then(|id| library.entry(id)) {
        Some(base) => library.name(base).into_owned(),
        None => REST_POSE.into(),
    };
    let fixed = [
        (BaseChoice::Automatic, "The likeliest clip".to_string()),
        (BaseChoice::RestPose, REST_POSE.to_string()),
    ];
    let clips = archive.clips.iter().filter(|clip| clip.can_be_base());
    let clips = clips.map(|clip| (BaseChoice::Clip(clip.id), library.name(clip).into_owned()));
    let options = fixed.into_iter().chain(clips.take(MOST_OFFERED));

    heading(ui, "Additive");
    let picked = field(ui, "Plays over", |ui| {
        let width = ui.available_width();
        long_choice(ui, "Base clip", width, &current, current_text, options)
    });
    hint(
        ui,
        "It holds only differences. Right-click another clip to use that as its base.",
    );
    if let Some(choice) = picked {
        cx.emit(Action::ChooseBase(choice));
    }
}
