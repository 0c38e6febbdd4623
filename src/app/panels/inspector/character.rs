//! What the clip plays on, how well it fits, and which parts of the model are shown.

use egui::{CollapsingHeader, RichText, TextWrapMode, Ui};

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, choice, fact, field, heading};
use crate::app::preview::{Preview, Subject};
use crate::families::{Choice, PositionScale};
use crate::formats::text::counted;

const SCALES: [(PositionScale, &str); 4] = [
    (PositionScale::Auto, "As the clip says"),
    (PositionScale::Mgsv, "MGSV (× 128)"),
    (PositionScale::Pes, "PES (÷ 128)"),
    (PositionScale::Centimetres, "Centimetres"),
];

pub fn draw(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let character = &preview.resolved.character;
    if character.rig.is_none() && character.skeleton.is_none() && preview.alternatives.is_empty() {
        return;
    }
    match preview.subject {
        Subject::Model(_) => heading(ui, "Model"),
        _ => heading(ui, "Plays on"),
    }
    if preview.bound().clip.uv_binding().is_some() {
        skeleton(ui, cx, preview, "Model");
        other_files(ui, preview);
        return;
    }
    skeleton(ui, cx, preview, "Skeleton");
    other_files(ui, preview);
    if preview.entry.is_some() {
        fit(ui, preview);
        position_scale(ui, cx, preview);
    } else {
        let bone_count = preview.bound().figure.skeleton.len();
        fact(ui, "Bones", bone_count.to_string());
    }
}

/// Names the file that the skeleton comes from, and offers the others if there are any.
fn skeleton(ui: &mut Ui, cx: &mut Cx, preview: &Preview, label: &str) {
    let skeleton = &preview.resolved.character.skeleton;
    let name = match skeleton {
        Some(skeleton) => skeleton.name(),
        None => "None".into(),
    };
    // The alternatives include the one that is in use.
    let has_others = preview.alternatives.len() > usize::from(skeleton.is_some());
    let archive = match &preview.entry {
        Some(entry) if has_others => entry.id.archive,
        _ => {
            fact(ui, label, name);
            return;
        }
    };

    let current = cx.state.library().preference(archive).choice;
    let automatic = if current != Choice::Automatic {
        "Best fit".into()
    } else if preview.resolved.mismatch.is_some() {
        format!("{name} (poor fit)")
    } else {
        format!("{name} (best fit)")
    };
    let mut options = vec![(Choice::Automatic, automatic)];
    for alternative in preview.alternatives.iter() {
        options.push((alternative.choice(), alternative.name()));
    }
    if let Some(picked) = choice(ui, label, ui.available_width(), &current, options) {
        cx.emit(Action::Choose(archive, picked));
    }
}

/// Names the rig, any further models, and the help bones.
fn other_files(ui: &mut Ui, preview: &Preview) {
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
            fact(ui, "With", model.name());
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
    if rows.is_empty() {
        return;
    }
    CollapsingHeader::new(counted(rows.len(), "mesh group"))
        .id_salt("groups")
        .icon(widgets::twisty)
        .show_unindented(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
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
