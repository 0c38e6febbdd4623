//! One clip's card in the gallery: a frame round its picture, with its name and facts below.

use std::borrow::Cow;
use std::sync::Arc;

use egui::{
    Align, Align2, CornerRadius, Rect, Response, Role, Sense, Shape, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::grid::CAPTION_HEIGHT;
use crate::analysis::Facts;
use crate::app::commands::Command;
use crate::app::panels::browser::respond_to_clip;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::labels::LEAST_SPEED;
use crate::app::panels::star;
use crate::app::panels::widgets::{self, cut_right};
use crate::app::state::State;
use crate::app::state::listing::modders_number;
use crate::app::theme;
use crate::catalog::ClipEntry;

/// The radius of a card's corners, in points.
pub const RADIUS: u8 = 7;
const TEXT_INSET: f32 = 8.0;
const LINE_HEIGHT: f32 = 15.0;
const ICON_WIDTH: f32 = 14.0;
const STAR_SIZE: f32 = 26.0;
const PLAYHEAD_HEIGHT: f32 = 2.0;

/// A card that has been laid out. The renderer shows its picture between the two paintings.
pub struct Card<'a> {
    pub entry: &'a Arc<ClipEntry>,
    pub picture: Rect,
    response: Response,
    is_selected: bool,
    is_current: bool,
}

impl<'a> Card<'a> {
    pub fn new(ui: &Ui, cx: &Cx, entry: &'a Arc<ClipEntry>, rect: Rect) -> Self {
        let state = cx.state;
        let is_selected = state.browser.selected.contains(&entry.id);
        // Cards are reached with the arrow keys, not with Tab.
        let id = ui.scope_id().with(entry.id);
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            let name = state.library().name(entry);
            WidgetInfo::selected(Role::GridCell, true, is_selected, name)
        });
        Self {
            entry,
            picture: rect.with_max_y(rect.bottom() - CAPTION_HEIGHT),
            response,
            is_selected,
            is_current: state.viewer.current_clip() == Some(entry.id),
        }
    }

    pub fn is_hovered(&self) -> bool {
        // The star lies over the card, and would take the hover from it.
        self.response.contains_pointer()
    }

    /// Paints the card, and the backdrop that stands in for a picture which is not ready.
    pub fn paint_below_picture(&self, ui: &Ui, cx: &Cx) {
        let tones = cx.tones;
        let fill = if self.is_selected {
            tones.wash(0.17)
        } else if self.is_hovered() {
            tones.control
        } else {
            tones.panel
        };
        let top_corners = CornerRadius {
            sw: 0,
            se: 0,
            ..CornerRadius::same(RADIUS)
        };
        let backdrop = theme::colour(tones.palette.horizon);
        ui.painter().rect_filled(self.response.rect, RADIUS, fill);
        ui.painter()
            .rect_filled(self.picture, top_corners, backdrop);
    }

    /// Paints the rest, with a name that differs from those of its `neighbours`.
    pub fn paint_over_picture(&self, ui: &Ui, cx: &Cx, neighbours: &[Cow<str>]) {
        self.paint_playhead(ui, cx);
        self.paint_remark(ui, cx);
        self.paint_caption(ui, cx, neighbours);

        let tones = cx.tones;
        let outline = if self.is_current {
            (2.0, tones.accent)
        } else if self.is_selected {
            (1.0, tones.accent)
        } else if self.is_hovered() {
            (1.0, tones.dim)
        } else {
            (1.0, tones.rule)
        };
        ui.painter()
            .rect_stroke(self.response.rect, RADIUS, outline, StrokeKind::Middle);
    }

    /// Marks the card as the first of a run from one archive.
    pub fn paint_archive_name(&self, ui: &Ui, cx: &Cx) {
        let Some(archive) = cx.state.library().archive(self.entry.id.archive) else {
            return;
        };
        let corner = self.picture.left_top() + vec2(TEXT_INSET, 4.0);
        let size = vec2(
            self.picture.width() - 2.0 * TEXT_INSET - ICON_WIDTH,
            LINE_HEIGHT,
        );
        let line = Rect::from_min_size(corner, size);
        // The picture may have any colour, so the name gets a backdrop once its width is known.
        let backdrop = ui.painter().add(Shape::Noop);
        let width = widgets::name(ui, line, &archive.name, theme::small(), cx.tones.dim);
        let around = line.with_max_x(line.left() + width).expand2(vec2(4.0, 0.0));
        let shape = Shape::rect_filled(around, 4.0, cx.tones.panel);
        ui.painter().set(backdrop, shape);
    }

    /// Shows under a moving picture how much of its clip has played.
    fn paint_playhead(&self, ui: &Ui, cx: &Cx) {
        let clip = self.entry.id;
        let Some(tile) = cx.state.gallery.tile(clip) else {
            return;
        };
        let timing = tile.thumbnail.timing();
        if timing.is_pose() || !(self.is_current || cx.state.gallery.moves(clip)) {
            return;
        }
        let share = cx.state.moment_of_tile(clip, tile).time / timing.duration;
        let mut bar = self
            .picture
            .with_min_y(self.picture.bottom() - PLAYHEAD_HEIGHT);
        bar.set_width(bar.width() * share.min(1.0));
        let colour = if self.is_current || self.is_hovered() {
            cx.tones.accent
        } else {
            cx.tones.dim.gamma_multiply(0.45)
        };
        ui.painter().rect_filled(bar, 0.0, colour);
    }

    /// Says why the picture shows no figure.
    fn paint_remark(&self, ui: &Ui, cx: &Cx) {
        let gallery = &cx.state.gallery;
        let tile = gallery.tile(self.entry.id);
        let (text, colour) = if gallery.is_unreadable(self.entry.id) {
            ("Damaged", cx.tones.error)
        } else if tile.is_some_and(|tile| tile.resolved.need.is_some()) {
            ("Needs its model or rig", cx.tones.dim)
        } else {
            return;
        };
        let place = self.picture.lerp_inside([0.5, 0.3]);
        ui.painter_at(self.picture).text(
            place,
            Align2::CENTER_CENTER,
            text,
            theme::small(),
            colour,
        );
    }

    fn paint_caption(&self, ui: &Ui, cx: &Cx, neighbours: &[Cow<str>]) {
        let tones = cx.tones;
        let corner = self.picture.left_bottom() + vec2(TEXT_INSET, 4.0);
        let size = vec2(self.picture.width() - 2.0 * TEXT_INSET, LINE_HEIGHT);
        let first_line = Rect::from_min_size(corner, size);
        let colour = if self.is_current {
            tones.accent
        } else {
            tones.text
        };
        let library = cx.state.library();
        let mut details = facts_text(cx.state, self.entry);
        match library.note(self.entry) {
            // A note says more than a key, and takes its place.
            Some(note) if !library.is_named(self.entry) => {
                widgets::text(ui, first_line, Align::Min, note, theme::small(), colour);
            }
            note => {
                let name = library.name(self.entry);
                widgets::name_among(ui, first_line, &name, neighbours, theme::mono(), colour);
                if let Some(note) = note {
                    details = note.into();
                }
            }
        }

        let mut second_line = first_line.translate(vec2(0.0, LINE_HEIGHT));
        if self.entry.timing.as_ref().is_ok_and(|timing| timing.loops) {
            let cell = cut_right(&mut second_line, ICON_WIDTH);
            icons::paint(ui.painter(), Icon::Loop, cell.center(), tones.dim);
        }
        if cx.state.drafts.mark(self.entry).is_some() {
            let cell = cut_right(&mut second_line, ICON_WIDTH);
            icons::paint(ui.painter(), Icon::Changed, cell.center(), tones.accent);
        }
        widgets::text(
            ui,
            second_line,
            Align::Min,
            &details,
            theme::small(),
            tones.dim,
        );
    }

    /// A card acts as the clip's row does, and a double click shows the clip in the viewport.
    pub fn respond(&self, ui: &Ui, cx: &mut Cx) {
        respond_to_clip(ui, cx, &self.response, self.entry);
        if self.response.double_clicked() {
            cx.run(Command::ShowViewport);
        }
        let library = cx.state.library();
        if library.is_starred(self.entry) || self.is_hovered() {
            let centre = self.picture.right_top() + vec2(-STAR_SIZE, STAR_SIZE) / 2.0;
            let rect = Rect::from_center_size(centre, Vec2::splat(STAR_SIZE));
            star::button(ui, cx, rect, self.entry, "Star of the tile");
        }
        if let Some(note) = library.note(self.entry) {
            let name = library.name(self.entry);
            self.response
                .clone()
                .on_hover_text(format!("{name}\n{note}"));
        }
    }
}

/// The clip's number among modders, its length and its speed.
fn facts_text(state: &State, entry: &ClipEntry) -> String {
    let mut parts = Vec::new();
    if let Some(number) = modders_number(entry) {
        parts.push(format!("n:{number}"));
    }
    if entry.is_additive {
        parts.push("additive".to_string());
    }
    match &entry.timing {
        Ok(_) if entry.is_blend_space => parts.push("blend space".to_string()),
        Ok(timing) if timing.is_pose() => parts.push("pose".to_string()),
        Ok(timing) => parts.push(format!("{:.1} s", timing.duration)),
        Err(_) => (),
    }
    if let Some(facts) = Facts::known(state.library(), entry)
        && facts.speed >= LEAST_SPEED
    {
        parts.push(format!("{:.1} m/s", facts.speed));
    }
    parts.join(" · ")
}
