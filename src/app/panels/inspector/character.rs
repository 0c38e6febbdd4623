//! What the clip plays on, how well it fits, and which parts of the model are shown.

use egui::{Label, RichText, TextWrapMode, Ui};

use super::{fold, picker};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::widgets::{self, choice, fact, field, heading};
use crate::app::preview::{Preview, Subject};
use crate::app::settings::Fold;
use crate::app::state::picker::PickerTab;
use crate::app::theme;
use crate::catalog::Asset;
use crate::families::Choice;
use crate::families::PositionScale;
use crate::formats::text::counted;

const SCALES: [(PositionScale, &str); 4] = [
    (PositionScale::Auto, "As the clip says"),
    (PositionScale::Mgsv, "MGSV (× 128)"),
    (PositionScale::Pes, "PES (÷ 128)"),
    (PositionScale::Centimetres, "Centimetres"),
];

pub fn draw(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let character = &preview.resolved.character;
    let has_curves = !preview.bound().clip.curves.is_empty();
    let could_have_model = has_curves && !cx.state.library().assets().is_empty();
    if character.rig.is_none() && character.skeleton.is_none() && !could_have_model {
        return;
    }
    match preview.subject {
        Subject::Model(_) => heading(ui, "Model"),
        _ => heading(ui, "Plays on"),
    }
    if preview.bound().clip.uv_binding().is_some() {
        skeleton(ui, cx, preview, "Model");
        other_files(ui, cx, preview);
        return;
    }
    skeleton(ui, cx, preview, "Skeleton");
    other_files(ui, cx, preview);
    missing_parts(ui, cx, preview);
    if preview.entry.is_some() {
        fit(ui, preview);
        position_scale(ui, cx, preview);
    } else {
        let bone_count = preview.bound().figure.skeleton.len();
        fact(ui, "Bones", bone_count.to_string());
    }
}

/// Names the file that the skeleton comes from. For a clip, that is the picker's button.
fn skeleton(ui: &mut Ui, cx: &mut Cx, preview: &Preview, label: &str) {
    let skeleton = &preview.resolved.character.skeleton;
    let name = match skeleton {
        Some(skeleton) => skeleton.name(),
        None => "None".into(),
    };
    let Some(entry) = &preview.entry else {
        fact(ui, label, name);
        return;
    };
    let choice = cx.state.library().preference(entry.id.archive).choice;
    let is_picked = skeleton
        .as_ref()
        .is_some_and(|used| used.choice() == choice);
    let text = if is_picked || skeleton.is_none() {
        name
    } else if preview.resolved.mismatch.is_some() {
        format!("{name} (poor fit)")
    } else {
        format!("{name} (best fit)")
    };
    picker::draw(ui, cx, &text);
    if !is_picked && matches!(choice, Choice::File(_)) {
        widgets::hint(
            ui,
            "The model that you picked is not open, or does not fit this clip.",
        );
    }
}

/// Names a model that is attached to the body, with a button that takes it off again.
fn part(ui: &mut Ui, cx: &mut Cx, preview: &Preview, model: &Asset) {
    let name = model.name();
    let archive = preview.entry.as_ref().map(|entry| entry.id.archive);
    let library = cx.state.library();
    let Some(archive) = archive.filter(|id| library.preference(*id).parts.contains(&model.id))
    else {
        fact(ui, "With", name);
        return;
    };
    field(ui, "With", |ui| {
        widgets::right_aligned(ui, |ui| {
            let button = widgets::icon_button(ui, Icon::Close, &format!("Remove {name}"));
            if button.on_hover_text("Remove").clicked() {
                cx.emit(Action::TogglePart(archive, model.id));
            }
            let label = Label::new(RichText::new(name).monospace()).truncate();
            widgets::left_aligned(ui, |ui| ui.add(label));
        });
    });
}

/// Says what the body leaves to other models, and offers those.
fn missing_parts(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let missing = &preview.actor.meshes.missing_parts;
    let Some((last, others)) = missing.split_last() else {
        return;
    };
    let text = match others {
        [] => format!("This body has no {last}."),
        _ => format!("This body has no {} or {last}.", others.join(", ")),
    };
    widgets::hint(ui, &text);
    if preview.entry.is_some() && ui.button("Add a part…").clicked() {
        cx.emit(Action::OpenPicker(PickerTab::Parts));
    }
}

/// Names the rig, any further models, and the help bones.
fn other_files(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let character = &preview.resolved.character;
    let figure = &preview.bound().figure;
    if let Some(source) = &character.rig
        && let Some(rig) = &figure.rig
    {
        match source.asset() {
            Some(file) => fact(ui, "Rig", file.name()),
            None => fact(ui, "Rig", &rig.name),
        }
    }
    let skeleton_file = character
        .skeleton
        .as_ref()
        .and_then(|source| source.asset());
    for model in &character.models {
        if skeleton_file.is_none_or(|file| file.id != model.id) {
            part(ui, cx, preview, model);
        }
    }
    if figure.help_bone_count() > 0 {
        fact(ui, "Help bones", figure.help_bone_count().to_string());
    }
}

fn fit(ui: &mut Ui, preview: &Preview) {
    let fit = preview.fit;
    let figure = &preview.bound().figure;
    fact(
        ui,
        "Bones",
        format!("{} of {} driven", fit.bones_driven, figure.skeleton.len()),
    );
    if fit.curves_unused > 0 {
        fact(ui, "Unused", counted(fit.curves_unused, "curve"));
    }
    let has_limbs = figure.chains.iter().any(|chain| chain.limb.is_some());
    if !has_limbs || figure.skeleton.is_empty() {
        return;
    }
    if fit.limbs_short == 0 {
        fact(ui, "Limbs", "all reach");
    } else {
        let millimetres = fit.worst_shortfall * 1000.0;
        fact(
            ui,
            "Limbs",
            format!("{} short, by {millimetres:.0} mm", fit.limbs_short),
        );
    }
}

fn position_scale(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let scale = cx.state.library().position_scale();
    if !preview.offers_position_scale && scale == PositionScale::Auto {
        return;
    }
    field(ui, "Positions", |ui| {
        let options = SCALES.map(|(scale, text)| (scale, text.into()));
        if let Some(picked) = choice(ui, "Position scale", ui.available_width(), &scale, options) {
            cx.emit(Action::Scale(picked));
        }
    });
}

/// A group of a mesh's surfaces, which can be shown or hidden.
struct GroupRow<'a> {
    mesh: usize,
    group: usize,
    name: &'a str,
    is_shown: bool,
}

/// Draws a checkbox for each mesh group that has something in it.
pub fn mesh_groups(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let rows = group_rows(cx, preview);
    if rows.is_empty() || !fold::heading(ui, cx, Fold::MeshGroups, "Mesh groups") {
        return;
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        theme::outline_controls(ui);
        for mut row in rows {
            let name = RichText::new(row.name).monospace();
            if ui.checkbox(&mut row.is_shown, name).changed() {
                cx.emit(Action::ToggleMeshGroup {
                    mesh: row.mesh,
                    group: row.group,
                });
            }
        }
    });
}

fn group_rows<'a>(cx: &Cx, preview: &'a Preview) -> Vec<GroupRow<'a>> {
    let mut rows = Vec::new();
    for (mesh_index, mesh) in preview.actor.meshes.meshes.iter().enumerate() {
        for (index, group) in mesh.groups.iter().enumerate() {
            if !mesh.surfaces.iter().any(|surface| surface.group == index) {
                continue;
            }
            let is_toggled = cx.state.view.toggled_groups.contains(&(mesh_index, index));
            rows.push(GroupRow {
                mesh: mesh_index,
                group: index,
                name: &group.name,
                is_shown: group.hidden == is_toggled,
            });
        }
    }
    rows
}
