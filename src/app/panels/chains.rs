//! The clip as a tree of chains, bones and curves, tied to the selection in the viewport and the plot.

use egui::{Align, Ui, vec2};

use super::Cx;
use super::icons::{self, Icon};
use super::widgets::{self, PADDING, cut_left, cut_right, padded};
use crate::anim::{BoundClip, CurveLabel, Target, Track};
use crate::app::Action;
use crate::app::preview::Preview;
use crate::app::theme::{self, ROW_HEIGHT};
use crate::app::view::Focus;
use crate::app::wording::count;

/// What to call a track: as the rig labels it, or else by its first bone.
pub fn title(bound: &BoundClip, track: &Track) -> String {
    if let Some(chain) = bound.chain_of(track)
        && let chain = &bound.figure.chains[chain]
        && let Some(&bone) = chain.bones.first()
    {
        let bone_name = bound.figure.skeleton.name(bone);
        let name = chain.label.as_deref().unwrap_or(bone_name);
        match chain.limb {
            Some(_) => format!("{name} (IK)"),
            None => name.into(),
        }
    } else if track.target == Target::Root {
        "Root".into()
    } else {
        track.name.clone()
    }
}

pub fn draw(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let clip = &preview.bound().clip;
    let is_point = |index: usize| clip.points.iter().any(|point| point.track == index);
    let group_of = |index: usize, track: &Track| match track.target {
        Target::Extra if is_point(index) => "Motion points",
        Target::Extra => "Shader tracks",
        Target::Uv(..) => "UV nodes",
        _ => "Chains",
    };
    let (selected, mut group) = (cx.state.view.track(preview), "");
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, track) in clip
        .tracks
        .iter()
        .enumerate()
        .filter(|(_, track)| !track.curves.is_empty())
    {
        if std::mem::replace(&mut group, group_of(index, track)) != group {
            padded(ui, 0, |ui| widgets::heading(ui, group));
            ui.add_space(4.0);
        }
        let is_selected = selected.is_some_and(|selected| std::ptr::eq(selected, track));
        ui.push_id(index, |ui| {
            branch(ui, cx, preview.bound(), track, is_selected)
        });
    }
    ui.add_space(PADDING);
}

fn branch(ui: &mut Ui, cx: &mut Cx, bound: &BoundClip, track: &Track, is_selected: bool) {
    let (tones, view, chain) = (cx.tones, &cx.state.view, bound.chain_of(track));
    let is_open = is_selected && view.focus.is_some();
    if !is_open && !ui.is_rect_visible(ui.cursor().with_max_y(ui.cursor().top() + ROW_HEIGHT)) {
        return ui.add_space(ROW_HEIGHT);
    }
    let (title, is_muted) = (
        title(bound, track),
        chain.is_some_and(|chain| view.muted.contains(&chain)),
    );
    let bones = chain
        .and_then(|chain| bound.figure.chains.get(chain))
        .map(|chain| chain.bones.as_slice())
        .unwrap_or_default();
    let response = widgets::row(
        ui,
        &title,
        widgets::RowLook {
            is_selected: is_open,
            is_current: is_selected,
        },
    );
    let rect = response.rect;
    let mut rest = rect.shrink2(vec2(PADDING, 0.0));
    icons::paint(
        ui.painter(),
        if is_open {
            Icon::Expanded
        } else {
            Icon::Collapsed
        },
        cut_left(&mut rest, 14.0).center() - vec2(2.0, 0.0),
        tones.dim,
    );
    let side = bones
        .first()
        .and_then(|bone| tones.palette.side(bound.figure.side(*bone)));
    ui.painter().circle_filled(
        cut_left(&mut rest, 13.0).left_center() + vec2(4.0, 0.0),
        3.0,
        side.map_or(tones.hover, theme::colour),
    );
    let switch = cut_right(&mut rest, 22.0);
    if let Some(chain) = chain.filter(|_| is_muted || is_open || ui.rect_contains_pointer(rect)) {
        let button = widgets::icon_switch_at(
            ui,
            switch,
            if is_muted { Icon::EyeShut } else { Icon::Eye },
            &format!("Mute {title}"),
            is_muted,
        );
        cx.emit_if(
            button
                .on_hover_text("Mute: hold this chain at rest")
                .clicked(),
            || Action::Mute(chain),
        );
    }
    widgets::text(
        ui,
        rest,
        Align::Min,
        &title,
        theme::body(),
        if is_muted
            || chain.is_none() && track.target != Target::Extra && bound.clip.uv_binding().is_none()
        {
            tones.dim
        } else {
            tones.text
        },
    );
    cx.emit_if(response.clicked(), || {
        Action::Focus((!is_open).then(|| Focus::Track(track.name.clone())))
    });
    if !is_open {
        return;
    }
    for &bone in bones {
        let name = bound.figure.skeleton.name(bone);
        let response = widgets::row(ui, name, widgets::RowLook::default());
        let rect = response.rect;
        let colour = if view.focus == Some(Focus::Bone(bone)) {
            tones.accent
        } else {
            tones.text
        };
        widgets::text(
            ui,
            rect.with_min_x(rect.left() + 37.0)
                .with_max_x(rect.right() - PADDING),
            Align::Min,
            name,
            theme::mono(),
            colour,
        );
        cx.emit_if(response.clicked(), || {
            Action::Focus(Some(Focus::Bone(bone)))
        });
        leaves(ui, cx, bound, track, |owner| owner == name);
    }
    leaves(ui, cx, bound, track, |owner| {
        bones
            .iter()
            .all(|bone| bound.figure.skeleton.name(*bone) != owner)
    });
}

/// The curves whose owner `belongs` here.
fn leaves(ui: &mut Ui, cx: &Cx, bound: &BoundClip, track: &Track, belongs: impl Fn(&str) -> bool) {
    for (index, curve) in track.curves.clone().zip(bound.clip.curves_of(track)) {
        let CurveLabel { owner, role } = bound.describe(track, index);
        if belongs(owner) {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 17.0));
            let rect = rect
                .with_min_x(rect.left() + 49.0)
                .with_max_x(rect.right() - PADDING);
            widgets::text(ui, rect, Align::Min, role, theme::small(), cx.tones.dim);
            widgets::text(
                ui,
                rect,
                Align::Max,
                &count(curve.times.len(), "key"),
                theme::small(),
                cx.tones.dim,
            );
        }
    }
}
