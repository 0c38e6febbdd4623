//! Divides the window between the panels.

use std::sync::{Arc, Mutex};

use egui::{CentralPanel, Frame, Margin, Panel, Rangef, Rect, Ui, Vec2};

use super::browser::BrowserPanel;
use super::context::Cx;
use super::curves::CurvePanel;
use super::gallery::GalleryPanel;
use super::resizable::{Edge, ResizablePanel};
use super::{
    centre, clip_drop, database, dialogs, graph, inspector, menu, status, timeline, viewport,
    widgets,
};
use crate::app::action::Action;
use crate::app::settings::Layout;
use crate::app::state::State;
use crate::app::state::centre::CentreTab;
use crate::app::theme::Tones;
use crate::catalog::ClipEntry;
use crate::render::{DrawList, Renderer};

// The least size of each panel, in points.
const NARROWEST_BROWSER: f32 = 240.0;
const NARROWEST_INSPECTOR: f32 = 220.0;
const SHORTEST_PLOT: f32 = 110.0;

/// The side panels leave this width to the viewport, and share the rest.
const NARROWEST_CENTRE: f32 = 560.0;
const BROWSER_SHARE: f32 = 0.55;
/// A window that is shorter than this starts without the plot.
const SHORTEST_FOR_PLOT: f32 = 760.0;

// The most of the window's height that each panel may take, so that the viewport keeps some room.
const TIMELINE_SHARE: f32 = 0.42;
const PLOT_SHARE: f32 = 0.26;

/// In a tall window the plot may pass its share, as long as it leaves this height to the rest.
const HEIGHT_BESIDE_PLOT: f32 = 560.0;

const GAP_AFTER_MENUS: f32 = 12.0;

/// All the panels, with what they remember from frame to frame and nothing else needs.
#[derive(Default)]
pub struct Panels {
    browser: BrowserPanel,
    curves: CurvePanel,
    gallery: GalleryPanel,
    drop_target: Option<Arc<ClipEntry>>,
}

impl Panels {
    /// Draws one frame, and returns what the user asked for in it.
    pub fn draw(
        &mut self,
        ui: &mut Ui,
        state: &State,
        draw_list: DrawList,
        renderer: Option<&Arc<Mutex<Renderer>>>,
    ) -> Vec<Action> {
        let mut cx = Cx {
            state,
            tones: Tones::of(ui),
            is_confirmed: widgets::is_confirmed(ui),
            actions: Vec::new(),
            drop_target: None,
            has_clip_for_file: false,
        };
        let window = ui.max_rect().size();
        let mut layout = state.settings.layout;
        layout.is_short = window.y < SHORTEST_FOR_PLOT;

        if state.dialogs.open.is_some() {
            disable_without_fading(ui);
        }
        let beside_menus = bars(ui, &mut cx);
        let between_bars = ui.available_rect_before_wrap();
        self.side_panels(ui, &mut cx, window, &mut layout);
        self.bottom_panels(ui, &mut cx, window, &mut layout);
        let tabs_left = beside_menus
            .left()
            .max(ui.available_rect_before_wrap().left());
        centre::tabs(ui, &mut cx, beside_menus.with_min_x(tabs_left));
        CentralPanel::no_frame().show(ui, |ui| match state.centre {
            CentreTab::Viewport => viewport::draw(ui, &mut cx, draw_list, renderer),
            CentreTab::Graph => graph::draw(ui, &mut cx, |ui, cx| {
                viewport::draw(ui, cx, draw_list, renderer)
            }),
            CentreTab::Database => database::draw(ui, &mut cx, |ui, cx| {
                viewport::draw(ui, cx, draw_list, renderer)
            }),
            CentreTab::Gallery => self.gallery.draw(ui, &mut cx, renderer),
        });
        viewport::drop_target(ui, &cx, between_bars);
        clip_drop::label(ui, &cx);
        self.drop_target = cx.drop_target.take();
        dialogs::draw(ui, &mut cx);

        if layout != state.settings.layout {
            // This goes first, or it would bring back a panel that was hidden in the same frame.
            cx.actions.insert(0, Action::ResizePanels(layout));
        }
        cx.actions
    }

    /// The clip that something was dragged over in the last frame, and would replace.
    pub fn drop_target(&self) -> Option<&Arc<ClipEntry>> {
        self.drop_target.as_ref()
    }

    fn side_panels(&mut self, ui: &mut Ui, cx: &mut Cx, window: Vec2, layout: &mut Layout) {
        let room = window.x - NARROWEST_CENTRE;
        if layout.browser {
            let panel = ResizablePanel {
                name: "browser",
                edge: Edge::Left,
                sizes: sizes(NARROWEST_BROWSER, room * BROWSER_SHARE),
            };
            panel.show(ui, &mut layout.browser_width, |ui| {
                self.browser.draw(ui, cx)
            });
        }
        if layout.inspector {
            let panel = ResizablePanel {
                name: "inspector",
                edge: Edge::Right,
                sizes: sizes(NARROWEST_INSPECTOR, room * (1.0 - BROWSER_SHARE)),
            };
            panel.show(ui, &mut layout.inspector_width, |ui| {
                inspector::draw(ui, cx)
            });
        }
    }

    fn bottom_panels(&mut self, ui: &mut Ui, cx: &mut Cx, window: Vec2, layout: &mut Layout) {
        Panel::bottom("timeline")
            .frame(Frame::new().fill(cx.tones.panel))
            .resizable(false)
            .exact_size(timeline::height(cx.state).min(window.y * TIMELINE_SHARE))
            .show(ui, |ui| timeline::draw(ui, cx));

        let shows_viewport = cx.state.centre == CentreTab::Viewport;
        if layout.shows_plot() && shows_viewport && cx.state.shown_editor().is_none() {
            let tallest = (window.y * PLOT_SHARE).max(window.y - HEIGHT_BESIDE_PLOT);
            let panel = ResizablePanel {
                name: "curves",
                edge: Edge::Bottom,
                sizes: sizes(SHORTEST_PLOT, tallest),
            };
            panel.show(ui, &mut layout.plot_height, |ui| self.curves.draw(ui, cx));
        }
    }
}

/// A dialog keeps clicks from the panels under it, but a tooltip that is open already would stay,
/// and be drawn over the dialog. A disabled widget has no tooltip.
fn disable_without_fading(ui: &mut Ui) {
    let usual_alpha = ui.visuals().disabled_alpha;
    ui.visuals_mut().disabled_alpha = 1.0;
    ui.disable();
    ui.visuals_mut().disabled_alpha = usual_alpha;
}

/// Draws the menu bar and the status bar, and returns the part of the first that is left empty.
fn bars(ui: &mut Ui, cx: &mut Cx) -> Rect {
    let frame = Frame::new()
        .fill(cx.tones.frame)
        .inner_margin(Margin::symmetric(8, 3));
    let menus = Panel::top("menu")
        .frame(frame)
        .show(ui, |ui| menu::draw(ui, cx));
    Panel::bottom("status")
        .frame(frame)
        .show(ui, |ui| status::draw(ui, cx));
    menus
        .response
        .rect
        .with_min_x(menus.inner + GAP_AFTER_MENUS)
}

/// The sizes that a panel may have. It keeps its `least` even where there is no `room` for that.
fn sizes(least: f32, room: f32) -> Rangef {
    Rangef::new(least, room.max(least))
}
