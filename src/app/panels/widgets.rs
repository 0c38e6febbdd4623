//! Small parts that several panels share.

use std::ops::{Range, RangeInclusive};

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Button, Color32, ComboBox, FontId, Frame, Key, Label, Layout, Margin, Panel,
    Rect, Response, RichText, Role, Sense, TextWrapMode, Ui, UiBuilder, WidgetInfo, vec2,
};

use super::abbreviation::Abbreviation;
use super::context::Cx;
use super::icons::{self, Icon};
use crate::app::commands::Command;
use crate::app::theme::{self, ROW_HEIGHT, Tones};

/// The space between the edge of a panel and its contents.
pub const PADDING: f32 = 10.0;
pub const SPACE_ABOVE_HEADING: f32 = 9.0;
const LABEL_WIDTH: f32 = 78.0;
const ICON_BUTTON_WIDTH: f32 = 26.0;
const TALLEST_CHOICE_LIST: f32 = 420.0;

/// Names a hand-drawn widget for screen readers.
pub fn describe(response: &Response, role: Role, label: &str) {
    response.widget_info(|| WidgetInfo::labeled(role, response.enabled(), label));
}

/// Puts a button that shows only an icon in `rect`. The `label` is for screen readers.
pub fn icon_at(ui: &mut Ui, rect: Rect, icon: Icon, label: &str) -> Response {
    icon_switch_at(ui, rect, icon, label, false)
}

/// Like `icon_at`, for a button that is lit while it `is_on`.
pub fn icon_switch_at(ui: &mut Ui, rect: Rect, icon: Icon, label: &str, is_on: bool) -> Response {
    let tones = Tones::of(ui);
    let id = ui
        .scope_id()
        .with((label, rect.left() as i32, rect.top() as i32));
    let response = ui.interact(rect, id, Sense::click());
    describe(&response, Role::Button, label);

    let is_pointed_at = response.hovered() || response.has_focus();
    let painter = ui.painter();
    let colour = if is_on {
        let strength = if is_pointed_at { 0.34 } else { 0.22 };
        painter.rect_filled(rect, 4.0, tones.wash(strength));
        tones.accent
    } else if is_pointed_at {
        painter.rect_filled(rect, 4.0, tones.hover);
        tones.text
    } else {
        tones.dim.lerp_to_gamma(tones.text, 0.45)
    };
    icons::paint(painter, icon, rect.center(), colour);
    response
}

/// Adds a button that shows only an icon. The `label` is for screen readers.
pub fn icon_button(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    let (_, rect) = ui.allocate_space(vec2(ICON_BUTTON_WIDTH, ROW_HEIGHT));
    icon_at(ui, rect, icon, label)
}

/// Adds an icon that runs `command`. It is lit if the command is a switch that is on.
pub fn command_icon(ui: &mut Ui, cx: &mut Cx, icon: Icon, command: Command) {
    let (_, rect) = ui.allocate_space(vec2(ICON_BUTTON_WIDTH, ROW_HEIGHT));
    let is_on = cx.state.is_on(command) == Some(true);
    let response = icon_switch_at(ui, rect, icon, command.label(), is_on);
    run_on_click(cx, response, command);
}

/// Adds a button that runs `command`. It is lit if the command is a switch that is on.
pub fn command_button(ui: &mut Ui, cx: &mut Cx, text: &str, command: Command) {
    let button = match cx.state.is_on(command) {
        Some(is_on) => tab(ui, text, is_on),
        None => Button::new(text),
    };
    let response = ui.add_enabled(cx.state.can(command), button);
    run_on_click(cx, response, command);
}

/// Adds one of the two tabs that `command` switches between.
pub fn command_tab(ui: &mut Ui, cx: &mut Cx, text: &str, is_on: bool, command: Command) {
    let response = ui
        .add(tab(ui, text, is_on))
        .on_hover_text(command.tooltip(ui.ctx()));
    if response.clicked() && !is_on {
        cx.run(command);
    }
}

/// Gives a widget the tooltip of `command`, and runs that when it is clicked.
pub fn run_on_click(cx: &mut Cx, response: Response, command: Command) {
    let tooltip = command.tooltip(&response.ctx);
    if response.on_hover_text(tooltip).clicked() {
        cx.run(command);
    }
}

/// A button with no frame, which is lit while it `is_on`.
pub fn tab<'a>(ui: &Ui, text: &str, is_on: bool) -> Button<'a> {
    let mut text = RichText::new(text);
    if !is_on {
        text = text.color(Tones::of(ui).dim);
    }
    Button::selectable(is_on, text)
}

/// The button for the main action of a dialog or a panel.
pub fn primary<'a>(ui: &Ui, text: &str) -> Button<'a> {
    Button::new(RichText::new(text).color(Color32::BLACK))
        .stroke((1.0, Tones::of(ui).accent))
        .fill(theme::PRIMARY)
        .min_size(vec2(76.0, 0.0))
}

/// Whether Enter was pressed for a dialog or a list as a whole, and not on one of its widgets.
pub fn is_confirmed(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(Key::Enter))
        && ui.memory(|memory| memory.focused().is_none())
}

/// The value in `range` at which the track of `slider` was clicked within one frame. egui's slider
/// follows only a button that is held from one frame to the next.
pub fn quick_click(slider: &Response, range: RangeInclusive<f32>) -> Option<f32> {
    let pointer = slider.ctx.input(|input| input.pointer.clone());
    let is_quick = pointer.primary_pressed() && pointer.primary_released();
    if !is_quick || !slider.enabled() || !slider.contains_pointer() {
        return None;
    }
    let track = slider.rect.x_range().shrink(slider.rect.height() / 2.0);
    Some(egui::remap_clamp(pointer.interact_pos()?.x, track, range))
}

/// Lays `contents` out from right to left.
pub fn right_aligned<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::right_to_left(Align::Center), contents)
        .inner
}

/// Lays `contents` out from left to right, in the room that a `right_aligned` row has left.
pub fn left_aligned<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::left_to_right(Align::Center), contents)
        .inner
}

/// Puts `PADDING` on either side of `contents`, and `vertical` above and below.
pub fn padded<T>(ui: &mut Ui, vertical: i8, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let margin = Margin::symmetric(PADDING as i8, vertical);
    Frame::new().inner_margin(margin).show(ui, contents).inner
}

/// Puts `contents` in a bar along the top of a tab.
pub fn toolbar(ui: &mut Ui, name: &'static str, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new()
        .fill(Tones::of(ui).panel)
        .inner_margin(Margin::symmetric(PADDING as i8, 6));
    Panel::top(name)
        .frame(frame)
        .resizable(false)
        .show(ui, contents);
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(SPACE_ABOVE_HEADING);
    ui.label(
        RichText::new(text.to_uppercase())
            .size(10.5)
            .extra_letter_spacing(0.9)
            .color(Tones::of(ui).dim),
    );
}

/// Adds small, dim text that wraps.
pub fn hint(ui: &mut Ui, text: &str) {
    let text = RichText::new(text)
        .font(theme::small())
        .color(Tones::of(ui).dim);
    ui.add(Label::new(text).wrap());
}

/// Writes what an empty panel says in the middle of it.
pub fn placeholder(ui: &mut Ui, text: &str) {
    let rect = ui.available_rect_before_wrap().shrink2(vec2(24.0, 0.0));
    let text = RichText::new(text).color(Tones::of(ui).dim);
    // A label in a layout that fills the width would stretch its spaces to do so.
    let layout = Layout::top_down(Align::Center)
        .with_main_justify(true)
        .with_main_align(Align::Center);
    let builder = UiBuilder::new().max_rect(rect).layout(layout);
    ui.scope_builder(builder, |ui| ui.add(Label::new(text).wrap()));
}

/// Adds a row with a dim label, and `contents` in a column of their own.
pub fn field<T>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        let colour = Tones::of(ui).dim;
        text(ui, rect, Align::Min, label, theme::body(), colour);
        ui.label_inputs_by(response.id, contents)
    });
    row.inner
}

/// Adds a `field` whose value is only read.
pub fn fact(ui: &mut Ui, label: &str, value: impl Into<String>) {
    styled_fact(ui, label, RichText::new(value).monospace());
}

/// Like `fact`, for a phrase. It is set in the narrower font, so that its last word fits.
pub fn worded_fact(ui: &mut Ui, label: &str, value: impl Into<String>) {
    styled_fact(ui, label, RichText::new(value));
}

fn styled_fact(ui: &mut Ui, label: &str, value: RichText) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 15.0;
        let value = Label::new(value).truncate();
        field(ui, label, |ui| ui.add(value));
    });
}

/// Adds a drop-down list of `options`, each a value and its text. Returns the value that was picked
/// in this frame.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    current: &T,
    options: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let options: Vec<(T, String)> = options.into_iter().collect();
    let current_text = match options.iter().find(|(value, _)| value == current) {
        Some((_, text)) => text.clone(),
        None => String::new(),
    };
    long_choice(ui, name, width, current, current_text, options)
}

/// Like [`choice`], for a list that can be long: `options` is only read while the list is open.
pub fn long_choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    current: &T,
    current_text: String,
    options: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let combo_box = ComboBox::from_id_salt(name)
        .width(width)
        .height(TALLEST_CHOICE_LIST)
        .truncate()
        .selected_text(current_text)
        .icon(|ui, rect, visuals, _| {
            let colour = visuals.text_color();
            icons::paint(ui.painter(), Icon::Expanded, rect.center(), colour);
        });

    let mut picked = None;
    ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| {
        let shown = combo_box.show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
            for (value, text) in options {
                if ui.selectable_label(value == *current, text).clicked() {
                    picked = Some(value);
                }
            }
        });
        describe(&shown.response, Role::ComboBox, name);
    });
    picked
}

/// Writes one line in `rect`, and cuts its end off if it does not fit.
pub fn text(ui: &Ui, rect: Rect, align: Align, text: &str, font: FontId, colour: Color32) {
    let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = ui.painter().layout_job(job);
    let place = Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, colour);
}

/// Like `text`, but what does not fit is cut from near the start, as names differ most at the end.
/// Returns the width that it took.
pub fn name(ui: &Ui, rect: Rect, name: &str, font: FontId, colour: Color32) -> f32 {
    name_among(ui, rect, name, &[name], font, colour).width
}

/// What came of writing a name.
pub struct WrittenName {
    pub width: f32,
    pub is_whole: bool,
}

/// Like `name`, but what is cut is what the name shares with its `neighbours`.
pub fn name_among(
    ui: &Ui,
    rect: Rect,
    name: &str,
    neighbours: &[impl AsRef<str>],
    font: FontId,
    colour: Color32,
) -> WrittenName {
    let narrow_character = font.size * 0.4;
    let most_that_could_fit = (rect.width() / narrow_character) as usize;
    let longest = name.chars().count().min(most_that_could_fit);
    let abbreviation = Abbreviation::new(name, neighbours);
    for length in (1..=longest).rev() {
        let short = abbreviation.cut_to(length);
        let is_whole = short == name;
        let galley = ui.painter().layout_no_wrap(short, font.clone(), colour);
        let width = galley.size().x;
        if width <= rect.width() {
            let place = Align2::LEFT_CENTER.align_size_within_rect(galley.size(), rect);
            ui.painter().galley(place.min, galley, colour);
            return WrittenName { width, is_whole };
        }
    }
    WrittenName {
        width: 0.0,
        is_whole: false,
    }
}

/// The positions in a list of `count` whose names those in `visible` must differ from. They reach
/// out of sight, so that a name seldom changes as the list scrolls.
pub fn with_neighbours(visible: &Range<usize>, count: usize) -> Range<usize> {
    const REACH: usize = 8;
    visible.start.saturating_sub(REACH)..count.min(visible.end + REACH)
}

/// How a row of a list stands out from the others.
#[derive(Debug, Clone, Copy, Default)]
pub struct RowLook {
    /// A selected row is tinted.
    pub is_selected: bool,
    /// The row of what the viewport shows has a bar at its left edge.
    pub is_current: bool,
}

/// Adds an empty row across the whole panel. Rows are reached with the arrow keys, not with Tab.
pub fn row(ui: &mut Ui, label: &str, look: RowLook) -> Response {
    let tones = Tones::of(ui);
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, look.is_selected, label));
    if look.is_selected {
        ui.painter().rect_filled(rect, 0.0, tones.wash(0.17));
    } else if response.hovered() {
        ui.painter().rect_filled(rect, 0.0, tones.control);
    }
    if look.is_current {
        let bar = rect.with_max_x(rect.left() + 2.5);
        ui.painter().rect_filled(bar, 0.0, tones.accent);
    }
    response
}

/// Where the row at `index` lies, in a scrolled list that is about to draw the row `first_visible`.
pub fn row_rect(ui: &Ui, index: usize, first_visible: usize) -> Rect {
    let top = ui.cursor().top() + (index as f32 - first_visible as f32) * ROW_HEIGHT;
    Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW_HEIGHT)
}

/// Takes `width` off the left of `rect`, and returns that part.
pub fn cut_left(rect: &mut Rect, width: f32) -> Rect {
    let part = rect.with_max_x(rect.left() + width);
    rect.min.x = part.right();
    part
}

/// Takes `width` off the right of `rect`, and returns that part.
pub fn cut_right(rect: &mut Rect, width: f32) -> Rect {
    let part = rect.with_min_x(rect.right() - width);
    rect.max.x = part.left();
    part
}

/// Draws the arrow of a collapsing header.
pub fn twisty(ui: &mut Ui, openness: f32, response: &Response) {
    let icon = Icon::arrow(openness > 0.5);
    let colour = Tones::of(ui).dim;
    icons::paint(ui.painter(), icon, response.rect.center(), colour);
}
