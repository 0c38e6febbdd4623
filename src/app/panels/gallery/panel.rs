//! Scrolls the grid, and has the renderer show the pictures of the cards that are in view.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use eframe::egui_glow::CallbackFn;
use egui::emath::GuiRounding;
use egui::{PaintCallback, Rangef, Rect, ScrollArea, Ui, UiBuilder, Vec2};

use super::card::{self, Card};
use super::grid::Grid;
use super::toolbar;
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, PADDING};
use crate::app::panels::{gl_viewport, viewport};
use crate::app::state::State;
use crate::app::state::gallery::Sight;
use crate::app::state::listing::Order;
use crate::app::tasks::TaskKind;
use crate::app::tile_pictures::tile_key;
use crate::cache::lock;
use crate::catalog::{ClipEntry, ClipId};
use crate::render::Renderer;

/// This many rows above and below those in view are made ready too.
const NEARBY_ROWS: usize = 1;

/// The gallery, with what it needs to keep the user's place.
#[derive(Default)]
pub struct GalleryPanel {
    /// The grid and the scroll position of the last frame.
    grid: Option<Grid>,
    scrolled: f32,
    /// What the scroll position last followed.
    followed: Option<Followed>,
}

/// A change to any of this moves the gallery.
#[derive(PartialEq)]
struct Followed {
    clip: Option<ClipId>,
    search: String,
    order: Order,
    descending: bool,
}

impl GalleryPanel {
    pub fn draw(&mut self, ui: &mut Ui, cx: &mut Cx, renderer: Option<&Arc<Mutex<Renderer>>>) {
        widgets::toolbar(ui, "gallery toolbar", |ui| toolbar::draw(ui, cx));
        let rect = ui.available_rect_before_wrap();
        ui.painter().rect_filled(rect, 0.0, cx.tones.well);

        let sight = if listed(cx.state).is_empty() {
            widgets::placeholder(ui, empty_text(cx.state));
            Sight::default()
        } else {
            self.scrolled_grid(ui, cx, renderer)
        };
        if sight != *cx.state.gallery.sight() {
            cx.emit(Action::GalleryLaidOut(sight));
        }
        take_zoom(ui, cx, rect);
        if cx.is_confirmed && ui.is_enabled() && cx.state.browser.disk.is_none() {
            cx.run(Command::ShowViewport);
        }
        let mut inside = ui.new_child(UiBuilder::new().max_rect(rect.shrink(PADDING)));
        viewport::notices(&mut inside, cx);
    }

    fn scrolled_grid(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        renderer: Option<&Arc<Mutex<Renderer>>>,
    ) -> Sight {
        let state = cx.state;
        let wanted_width = state.settings.gallery.tile_width;
        let grid = Grid::new(ui.available_width(), wanted_width, ui.pixels_per_point());
        let mut area = ScrollArea::vertical().id_salt("gallery").auto_shrink(false);
        if let Some(offset) = self.jump(state, grid, ui.available_height()) {
            area = area.vertical_scroll_offset(offset);
        }
        self.grid = Some(grid);

        let output = area.show_viewport(ui, |ui, in_view| {
            self.scrolled = in_view.top();
            ui.set_height(grid.height(listed(state).len()));
            let visible = grid.cards_within(in_view.y_range(), listed(state).len());
            let hovered = draw_cards(ui, cx, grid, visible.clone(), renderer);
            Sight {
                hovered,
                ..sight(state, grid, visible, ui.pixels_per_point())
            }
        });
        output.inner
    }

    /// The scroll position to jump to in this frame, if there is a reason to.
    fn jump(&mut self, state: &State, grid: Grid, height: f32) -> Option<f32> {
        let in_view = Rangef::new(self.scrolled, self.scrolled + height);
        let clips = listed(state);
        if let Some(before) = self.grid
            && before != grid
        {
            return Some(grid.scroll_to_keep_place(before, self.scrolled));
        }

        // Until the search ends, the clips are those of the search before.
        if state.tasks.is_running(TaskKind::Search) {
            return None;
        }
        let now = Followed::of(state);
        if self.followed.as_ref() == Some(&now) {
            return None;
        }
        let starts_from_top = self
            .followed
            .as_ref()
            .is_some_and(|before| now.is_new_result_after(before));
        let current = clips.iter().position(|entry| Some(entry.id) == now.clip);
        self.followed = Some(now);
        if starts_from_top {
            return Some(0.0);
        }
        Some(grid.scroll_to_show(current?, in_view))
    }
}

impl Followed {
    fn of(state: &State) -> Self {
        let listing = &state.browser.listing;
        Self {
            clip: state.viewer.current_clip(),
            search: listing.text.clone(),
            order: listing.order,
            descending: listing.descending,
        }
    }

    /// Whether the user has searched or sorted. Clearing the search keeps what it led to in view.
    fn is_new_result_after(&self, before: &Self) -> bool {
        let has_searched = self.search != before.search && !self.search.is_empty();
        has_searched || self.order != before.order || self.descending != before.descending
    }
}

fn listed(state: &State) -> &[Arc<ClipEntry>] {
    &state.browser.shown.outline.reachable
}

fn empty_text(state: &State) -> &'static str {
    let shown = &state.browser.shown;
    if shown.total == 0 {
        "Drop a game's folder or an archive here, to see all of its clips side by side."
    } else if shown.matching.is_empty() {
        "No clip matches the search."
    } else {
        "The gallery leaves out the branches that you have closed. Open one in the list."
    }
}

/// Draws the `visible` cards, and returns the clip of the one under the pointer.
fn draw_cards(
    ui: &Ui,
    cx: &mut Cx,
    grid: Grid,
    visible: Range<usize>,
    renderer: Option<&Arc<Mutex<Renderer>>>,
) -> Option<ClipId> {
    let origin = ui.max_rect().min.to_vec2();
    let state = cx.state;
    let near = &listed(state)[widgets::with_neighbours(&visible, listed(state).len())];
    let names: Vec<_> = near
        .iter()
        .map(|entry| state.library().name(entry))
        .collect();
    let mut cards = Vec::new();
    for index in visible {
        let place = grid.card(index).translate(origin);
        let corner = place.min.round_to_pixels(ui.pixels_per_point());
        let rect = Rect::from_min_size(corner, place.size());
        cards.push(Card::new(ui, cx, &listed(cx.state)[index], rect));
    }
    for card in &cards {
        card.paint_below_picture(ui, cx);
    }
    if let Some(renderer) = renderer {
        ui.painter()
            .add(pictures_callback(ui.clip_rect(), &cards, renderer.clone()));
    }
    let has_several_archives = cx.state.library().archives().len() > 1;
    let mut previous_archive = None;
    let mut hovered = None;
    for card in &cards {
        card.paint_over_picture(ui, cx, &names);
        let archive = Some(card.entry.id.archive);
        if has_several_archives && archive != previous_archive {
            card.paint_archive_name(ui, cx);
        }
        previous_archive = archive;
        card.respond(ui, cx);
        if card.is_hovered() {
            hovered = Some(card.entry.id);
        }
    }
    hovered
}

/// The shape that has the renderer show the cards' pictures, when egui paints the frame.
fn pictures_callback(rect: Rect, cards: &[Card], renderer: Arc<Mutex<Renderer>>) -> PaintCallback {
    let pictures: Vec<(ClipId, Rect)> = cards
        .iter()
        .map(|card| (card.entry.id, card.picture))
        .collect();
    let callback = CallbackFn::new(move |info, _| {
        let renderer = lock(&renderer);
        let scissor = gl_viewport::of_pixels(info.clip_rect_in_pixels()).into();
        let radius = f32::from(card::RADIUS) * info.pixels_per_point;
        for (clip, rect) in &pictures {
            let viewport = gl_viewport::of_rect(*rect, &info);
            renderer.paint_tile(tile_key(*clip), viewport, scissor, radius);
        }
    });
    PaintCallback {
        rect,
        callback: Arc::new(callback),
    }
}

fn sight(state: &State, grid: Grid, visible: Range<usize>, pixels_per_point: f32) -> Sight {
    let clips = listed(state);
    let ids = |range: Range<usize>| clips[range].iter().map(|entry| entry.id);
    let margin = NEARBY_ROWS * grid.columns;
    let below = visible.end..(visible.end + margin).min(clips.len());
    let above = visible.start.saturating_sub(margin)..visible.start;
    let Vec2 { x, y } = (grid.picture * pixels_per_point).round();
    Sight {
        visible: ids(visible).collect(),
        nearby: ids(below).chain(ids(above)).collect(),
        hovered: None,
        columns: grid.columns,
        picture_size: [x as u32, y as u32],
    }
}

/// Ctrl and the wheel, or a pinch, change the size of the tiles.
fn take_zoom(ui: &Ui, cx: &mut Cx, rect: Rect) {
    let zoom = ui.input(|input| input.zoom_delta());
    if zoom != 1.0 && ui.rect_contains_pointer(rect) {
        let width = cx.state.settings.gallery.tile_width * zoom;
        cx.emit(Action::ResizeTiles(width));
    }
}
