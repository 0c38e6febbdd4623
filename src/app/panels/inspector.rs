//! The right panel: what the clip is, what it plays on, and how well.

use egui::{Label, RichText, ScrollArea, Ui};

use super::icons::Icon;
use super::widgets::{self, choice, fact, field, heading, hint, padded};
use super::{Cx, chains, item};
use crate::app::Action;
use crate::app::preview::{Overlay, Preview, Subject};
use crate::app::wording::count;
use crate::catalog::ClipEntry;
use crate::families::{Choice, PositionScale};

const SCALES: [(PositionScale, &str); 4] = [
    (PositionScale::Auto, "As the clip says"),
    (PositionScale::Mgsv, "MGSV (× 128)"),
    (PositionScale::Pes, "PES (÷ 128)"),
    (PositionScale::Centimetres, "Centimetres"),
];

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    ui.take_available_space();
    let Some(preview) = &cx.state.preview else {
        return widgets::placeholder(ui, "Open a clip to see what it plays on.");
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        padded(ui, 8, |ui| {
            ui.add(Label::new(RichText::new(&preview.title).size(15.0)).wrap());
            match (cx.state.shown_editor(), &preview.entry) {
                (Some(editor), _) => item::draw(ui, cx, editor),
                (None, Some(entry)) => clip(ui, cx, preview, entry),
                (None, None) => {}
            }
            plays_on(ui, cx, preview);
            mesh_groups(ui, cx, preview);
            if matches!(preview.subject, Subject::Clip(_)) {
                layering(ui, cx, preview);
            }
        });
        chains::draw(ui, cx, preview);
    });
}

fn clip(ui: &mut Ui, cx: &Cx, preview: &Preview, entry: &ClipEntry) {
    let (clip, timing, facts) = (
        &preview.bound().clip,
        preview.bound().clip.timing,
        &preview.facts,
    );
    ui.add(
        Label::new(
            RichText::new(cx.state.browser.shown.file_name(entry))
                .small()
                .color(cx.tones.dim),
        )
        .truncate(),
    )
    .on_hover_text(
        cx.state
            .library
            .game_path(entry)
            .map_or_else(|| entry.source.to_string(), String::from),
    );
    heading(ui, "Clip");
    fact(
        ui,
        "Length",
        format!(
            "{:.2} s{}",
            timing.duration,
            if timing.loops { ", loop" } else { "" }
        ),
    );
    if let Some((frames, rate)) = timing.frames().zip(timing.frame_rate) {
        fact(
            ui,
            "Frames",
            format!("{frames} at {} fps", (rate * 100.0).round() / 100.0),
        );
    }
    fact(
        ui,
        "Keys",
        format!(
            "{} in {}",
            clip.key_count(),
            count(clip.curves.len(), "curve")
        ),
    );
    if facts.speed >= 0.05 {
        let way = match facts.heading {
            heading if heading.abs() < 25.0 => "forward",
            heading if heading.abs() > 135.0 => "backward",
            heading if heading > 0.0 => "left",
            _ => "right",
        };
        fact(ui, "Travel", format!("{:.2} m/s {way}", facts.speed));
    }
    if facts.turn.abs() >= 1.0 {
        fact(
            ui,
            "Turn",
            format!(
                "{:.0}° {}",
                facts.turn.abs(),
                if facts.turn > 0.0 { "left" } else { "right" }
            ),
        );
    }
    entry
        .key_text()
        .into_iter()
        .for_each(|key| fact(ui, "Key", key));
}

fn plays_on(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let (character, fit, figure) = (
        &preview.resolved.character,
        preview.fit,
        &preview.bound().figure,
    );
    if character.rig.is_none() && character.skeleton.is_none() && preview.alternatives.is_empty() {
        return;
    }
    heading(
        ui,
        if matches!(preview.subject, Subject::Model(_)) {
            "Model"
        } else {
            "Plays on"
        },
    );
    let is_uv = preview.bound().clip.uv_binding().is_some();
    let label = if is_uv { "Model" } else { "Skeleton" };
    let chosen = character
        .skeleton
        .as_ref()
        .map_or_else(|| "None".into(), |skeleton| skeleton.name());
    match preview
        .entry
        .as_ref()
        .filter(|_| preview.alternatives.len() > usize::from(character.skeleton.is_some()))
    {
        Some(entry) => {
            let current = cx.state.library.choice(entry.id.archive);
            let automatic = match current {
                Choice::Automatic if preview.resolved.mismatch.is_some() => {
                    format!("{chosen} (poor fit)")
                }
                Choice::Automatic => format!("{chosen} (best fit)"),
                _ => "Best fit".into(),
            };
            let options = std::iter::once((Choice::Automatic, automatic)).chain(
                preview
                    .alternatives
                    .iter()
                    .map(|other| (other.choice(), other.name())),
            );
            choice(ui, label, ui.available_width(), &current, options)
                .into_iter()
                .for_each(|picked| cx.emit(Action::Choose(entry.id.archive, picked)));
        }
        None => fact(ui, label, chosen),
    }
    if let Some((asset_ref, rig)) = character.rig.as_ref().zip(figure.rig.as_ref()) {
        fact(
            ui,
            "Rig",
            asset_ref
                .asset()
                .map_or_else(|| rig.name.clone(), |asset| asset.name()),
        );
    }
    character
        .models
        .iter()
        .filter(|model| {
            character
                .skeleton
                .as_ref()
                .and_then(|own| own.asset())
                .is_none_or(|own| own.id != model.id)
        })
        .for_each(|model| fact(ui, "With", model.name()));
    if figure.help_bone_count() > 0 {
        fact(ui, "Help bones", figure.help_bone_count().to_string());
    }
    if is_uv {
        return;
    }
    if preview.entry.is_none() {
        return fact(ui, "Bones", figure.skeleton.len().to_string());
    }
    fact(
        ui,
        "Bones",
        format!("{} of {} driven", fit.bones_driven, figure.skeleton.len()),
    );
    if fit.curves_unused > 0 {
        fact(ui, "Unused", count(fit.curves_unused, "curve"));
    }
    match fit.limbs_short {
        _ if figure.chains.iter().all(|chain| chain.limb.is_none())
            || figure.skeleton.is_empty() => {}
        0 => fact(ui, "Limbs", "all reach"),
        short => fact(
            ui,
            "Limbs",
            format!("{short} short, by {:.0} mm", fit.worst_shortfall * 1000.0),
        ),
    }
    let scale = cx.state.library.position_scale();
    if preview.offers_position_scale || scale != PositionScale::Auto {
        let picked = field(ui, "Positions", |ui| {
            choice(
                ui,
                "Position scale",
                ui.available_width(),
                &scale,
                SCALES.map(|(scale, text)| (scale, text.into())),
            )
        });
        picked
            .into_iter()
            .for_each(|scale| cx.emit(Action::Scale(scale)));
    }
}

fn mesh_groups(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let meshes = preview.actor.meshes.meshes.iter().enumerate();
    let groups: Vec<_> = meshes
        .flat_map(|(index, mesh)| {
            mesh.groups
                .iter()
                .enumerate()
                .filter(|(group, _)| mesh.surfaces.iter().any(|surface| surface.group == *group))
                .map(move |group| (index, group))
        })
        .collect();
    if !groups.is_empty() {
        egui::CollapsingHeader::new(count(groups.len(), "mesh group"))
            .id_salt("groups")
            .icon(widgets::twisty)
            .show_unindented(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (mesh, (index, group)) in groups {
                    let mut is_shown =
                        group.hidden == cx.state.view.toggled_groups.contains(&(mesh, index));
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                    cx.emit_if(
                        ui.checkbox(&mut is_shown, RichText::new(&group.name).monospace())
                            .changed(),
                        || Action::ToggleGroup(mesh, index),
                    );
                }
            });
    }
}

pub fn mask_options(preview: &Preview, whole: &str) -> Vec<(String, String)> {
    std::iter::once((String::new(), whole.into()))
        .chain(
            preview
                .bound()
                .figure
                .mask_names()
                .map(|name| (name.into(), name.into())),
        )
        .collect()
}

fn layering(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let (view, has_masks) = (
        &cx.state.view,
        preview.bound().figure.mask_names().next().is_some(),
    );
    if !has_masks && preview.overlay.is_none() {
        return;
    }
    heading(ui, "Masks and layers");
    if has_masks {
        let picked = field(ui, "Move only", |ui| {
            choice(
                ui,
                "Mask",
                ui.available_width(),
                &view.mask.clone().unwrap_or_default(),
                mask_options(preview, "Everything"),
            )
        });
        picked
            .into_iter()
            .for_each(|mask| cx.emit(Action::Mask(Some(mask).filter(|mask| !mask.is_empty()))));
    }
    let Some((applied, overlay)) = preview.overlay.as_ref().zip(view.overlay.as_ref()) else {
        return hint(ui, "Right-click another clip to layer it over this one.");
    };
    field(ui, "Layered", |ui| {
        widgets::right_aligned(ui, |ui| {
            cx.emit_if(
                widgets::icon_button(ui, Icon::Close, "Remove the layer").clicked(),
                || Action::Layer(None),
            );
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(RichText::new(&applied.clip_name).monospace()).truncate())
            });
        });
    });
    let picked = field(ui, "Through", |ui| {
        choice(
            ui,
            "Layer mask",
            ui.available_width(),
            &applied.mask,
            mask_options(preview, "All that it moves"),
        )
    });
    picked.into_iter().for_each(|mask| {
        cx.emit(Action::Layer(Some(Overlay {
            mask: Some(mask),
            ..overlay.clone()
        })))
    });
}
