//! The clip as a tree of chains, bones and curves. It shares its selection with the viewport and
//! the plot.

use egui::{Align, Rect, Ui, vec2};

use super::fold;
use crate::anim::{BoneIndex, BoundClip, ChainIndex, Clip, CurveLabel, Target, Track};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::labels::track_title;
use crate::app::panels::widgets::{self, PADDING, RowLook, cut_left, cut_right, padded};
use crate::app::preview::Preview;
use crate::app::settings::Fold;
use crate::app::state::view::Focus;
use crate::app::theme::{self, ROW_HEIGHT};
use crate::formats::text::counted;

const BONE_INDENT: f32 = 37.0;
const CURVE_INDENT: f32 = 49.0;
const CURVE_ROW_HEIGHT: f32 = 17.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let bound = preview.bound();
    let plotted = cx.state.view.track(preview);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut last_section = "";
    for (index, track) in bound.clip.tracks.iter().enumerate() {
        if track.curves.is_empty() {
            continue;
        }
        let section = section_of(&bound.clip, index);
        if section != last_section {
            if !last_section.is_empty() {
                padded(ui, 0, |ui| widgets::heading(ui, section));
            } else if !padded(ui, 0, |ui| fold::heading(ui, cx, Fold::Tracks, section)) {
                break;
            }
            ui.add_space(4.0);
            last_section = section;
        }
        let is_plotted = plotted.is_some_and(|plotted| std::ptr::eq(plotted, track));
        // A track is plotted even before the user has chosen one, but it is not expanded then.
        let look = RowLook {
            is_selected: is_plotted && cx.state.view.focus.is_some(),
            is_current: is_plotted,
        };
        ui.push_id(index, |ui| {
            track_row(ui, cx, bound, track, look);
            if look.is_selected {
                bones_and_curves(ui, cx, bound, track);
            }
        });
    }
    ui.add_space(PADDING);
}

/// The heading that the track at `index` goes under.
fn section_of(clip: &Clip, index: usize) -> &'static str {
    match clip.tracks[index].target {
        Target::Extra if clip.points.iter().any(|point| point.track == index) => "Motion points",
        Target::Extra => "Shader tracks",
        Target::Uv(..) => "UV nodes",
        _ => "Chains",
    }
}

/// The bones of the chain that `track` moves.
fn bones_of<'a>(bound: &'a BoundClip, track: &Track) -> &'a [BoneIndex] {
    match bound.chain_of(track) {
        Some(chain) => &bound.figure.chains[chain].bones,
        None => &[],
    }
}

fn track_row(ui: &mut Ui, cx: &mut Cx, bound: &BoundClip, track: &Track, look: RowLook) {
    // A face has hundreds of tracks, so those out of view only take up their room.
    if !ui.is_rect_visible(ui.cursor().with_max_y(ui.cursor().top() + ROW_HEIGHT)) {
        ui.add_space(ROW_HEIGHT);
        return;
    }
    let tones = cx.tones;
    let is_expanded = look.is_selected;
    let title = track_title(bound, track);
    let response = widgets::row(ui, &title, look);
    let mut rest = response.rect.shrink2(vec2(PADDING, 0.0));
    let arrow = cut_left(&mut rest, 14.0).center() - vec2(2.0, 0.0);
    icons::paint(ui.painter(), Icon::arrow(is_expanded), arrow, tones.dim);
    side_dot(ui, cx, cut_left(&mut rest, 13.0), bound, track);

    let switch = cut_right(&mut rest, 22.0);
    let has_effect = match bound.chain_of(track) {
        Some(chain) => {
            let is_muted = cx.state.view.muted.contains(&chain);
            if is_muted || is_expanded || ui.rect_contains_pointer(response.rect) {
                mute_switch(ui, cx, switch, chain, &title);
            }
            !is_muted
        }
        None => track.target == Target::Extra || bound.clip.uv_binding().is_some(),
    };
    let colour = if has_effect { tones.text } else { tones.dim };
    widgets::text(ui, rest, Align::Min, &title, theme::body(), colour);

    if response.clicked() {
        if is_expanded {
            cx.emit(Action::Focus(None));
        } else {
            cx.emit(Action::Focus(Some(Focus::Track(track.name.clone()))));
        }
    }
}

/// Draws a dot in the colour of the side of the body that the track moves.
fn side_dot(ui: &Ui, cx: &Cx, cell: Rect, bound: &BoundClip, track: &Track) {
    let mut colour = cx.tones.hover;
    if let Some(&bone) = bones_of(bound, track).first()
        && let Some(side) = cx.tones.palette.side(bound.figure.side(bone))
    {
        colour = theme::colour(side);
    }
    ui.painter()
        .circle_filled(cell.left_center() + vec2(4.0, 0.0), 3.0, colour);
}

fn mute_switch(ui: &mut Ui, cx: &mut Cx, rect: Rect, chain: ChainIndex, title: &str) {
    let is_muted = cx.state.view.muted.contains(&chain);
    let icon = if is_muted { Icon::EyeShut } else { Icon::Eye };
    let response = widgets::icon_switch_at(ui, rect, icon, &format!("Mute {title}"), is_muted);
    if response
        .on_hover_text("Mute: hold this chain at rest")
        .clicked()
    {
        cx.emit(Action::ToggleMuted(chain));
    }
}

/// Lists each bone of the track's chain with its curves, and then the curves that are of no bone.
fn bones_and_curves(ui: &mut Ui, cx: &mut Cx, bound: &BoundClip, track: &Track) {
    let skeleton = &bound.figure.skeleton;
    let bones = bones_of(bound, track);
    for &bone in bones {
        let name = skeleton.name(bone);
        bone_row(ui, cx, bone, name);
        curve_rows(ui, cx, bound, track, |owner| owner == name);
    }
    curve_rows(ui, cx, bound, track, |owner| {
        bones.iter().all(|bone| skeleton.name(*bone) != owner)
    });
}

fn bone_row(ui: &mut Ui, cx: &mut Cx, bone: BoneIndex, name: &str) {
    let response = widgets::row(ui, name, RowLook::default());
    let is_focused = cx.state.view.focus == Some(Focus::Bone(bone));
    let colour = if is_focused {
        cx.tones.accent
    } else {
        cx.tones.text
    };
    let rect = indented(response.rect, BONE_INDENT);
    widgets::text(ui, rect, Align::Min, name, theme::mono(), colour);
    if response.clicked() {
        cx.emit(Action::Focus(Some(Focus::Bone(bone))));
    }
}

/// Lists the curves of `track` whose owner, a bone or the track itself, `belongs` here by its name.
fn curve_rows(
    ui: &mut Ui,
    cx: &Cx,
    bound: &BoundClip,
    track: &Track,
    belongs: impl Fn(&str) -> bool,
) {
    for index in track.curves.clone() {
        let CurveLabel { owner, role } = bound.describe(track, index);
        if !belongs(owner) {
            continue;
        }
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), CURVE_ROW_HEIGHT));
        let rect = indented(row, CURVE_INDENT);
        let keys = counted(bound.clip.curves[index].times.len(), "key");
        widgets::text(ui, rect, Align::Min, role, theme::small(), cx.tones.dim);
        widgets::text(ui, rect, Align::Max, &keys, theme::small(), cx.tones.dim);
    }
}

fn indented(row: Rect, indent: f32) -> Rect {
    row.with_min_x(row.left() + indent)
        .with_max_x(row.right() - PADDING)
}
