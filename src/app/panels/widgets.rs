//! Small parts that several panels share.

use egui::{
    Align, Align2, Button, Color32, ComboBox, FontId, Label, Layout, Rect, Response, RichText,
    Role, Sense, Ui, WidgetInfo, pos2, vec2,
};

use super::Cx;
use super::icons::{self, Icon};
use crate::app::Command;
use crate::app::theme::{self, ROW_HEIGHT, Tones};
use crate::formats::text::shortened;

pub const PADDING: f32 = 10.0;
const LABEL_WIDTH: f32 = 78.0;

/// Names a hand-drawn widget for screen readers.
pub fn describe(response: &Response, role: Role, label: &str) {
    response.widget_info(|| WidgetInfo::labeled(role, response.enabled(), label));
}

pub fn icon_at(ui: &mut Ui, rect: Rect, icon: Icon, label: &str, is_on: bool) -> Response {
    let (tones, response) = (
        Tones::of(ui),
        ui.interact(
            rect,
            ui.scope_id()
                .with((label, rect.left() as i32, rect.top() as i32)),
            Sense::click(),
        ),
    );
    describe(&response, Role::Button, label);
    let is_lit = response.hovered() || response.has_focus();
    if is_on || is_lit {
        ui.painter().rect_filled(
            rect,
            4.0,
            if is_on {
                tones.wash(if is_lit { 0.34 } else { 0.22 })
            } else {
                tones.hover
            },
        );
    }
    icons::paint(
        ui.painter(),
        icon,
        rect.center(),
        if is_on {
            tones.accent
        } else if is_lit {
            tones.text
        } else {
            tones.dim.lerp_to_gamma(tones.text, 0.45)
        },
    );
    response
}

pub fn icon_button(ui: &mut Ui, icon: Icon, label: &str, is_on: bool) -> Response {
    let (_, rect) = ui.allocate_space(vec2(26.0, ROW_HEIGHT));
    icon_at(ui, rect, icon, label, is_on)
}

pub fn command_icon(ui: &mut Ui, cx: &mut Cx, icon: Icon, command: Command) {
    let response = icon_button(
        ui,
        icon,
        command.label(),
        cx.state.is_on(command) == Some(true),
    );
    cx.run_if(
        response.on_hover_text(command.tooltip(ui.ctx())).clicked(),
        command,
    );
}

/// A button for a command; lit, if it is a switch that is on.
pub fn command_button(ui: &mut Ui, cx: &mut Cx, text: &str, command: Command) {
    let button = cx
        .state
        .is_on(command)
        .map_or_else(|| Button::new(text), |is_on| tab(ui, text, is_on));
    cx.run_if(
        ui.add_enabled(cx.state.can(command), button)
            .on_hover_text(command.tooltip(ui.ctx()))
            .clicked(),
        command,
    );
}

pub fn tab<'a>(ui: &Ui, text: &str, is_on: bool) -> Button<'a> {
    Button::selectable(
        is_on,
        if is_on {
            RichText::new(text)
        } else {
            RichText::new(text).color(Tones::of(ui).dim)
        },
    )
}

pub fn primary<'a>(ui: &Ui, text: &str) -> Button<'a> {
    let tones = Tones::of(ui);
    Button::new(RichText::new(text).color(if ui.visuals().dark_mode {
        Color32::BLACK
    } else {
        Color32::WHITE
    }))
    .fill(tones.accent)
    .min_size(vec2(76.0, 0.0))
}

pub fn right_aligned<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::right_to_left(Align::Center), contents)
        .inner
}

pub fn padded<T>(ui: &mut Ui, vertical: i8, contents: impl FnOnce(&mut Ui) -> T) -> T {
    egui::Frame::new()
        .inner_margin(egui::Margin::symmetric(PADDING as i8, vertical))
        .show(ui, contents)
        .inner
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(9.0);
    ui.label(
        RichText::new(text.to_uppercase())
            .size(10.5)
            .extra_letter_spacing(0.9)
            .color(Tones::of(ui).dim),
    );
}

pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(
        Label::new(
            RichText::new(text)
                .font(theme::small())
                .color(Tones::of(ui).dim),
        )
        .wrap(),
    );
}

/// What an empty panel says.
pub fn placeholder(ui: &mut Ui, text: &str) {
    let rect = ui.available_rect_before_wrap();
    ui.put(
        rect.shrink2(vec2(24.0, 0.0)),
        Label::new(RichText::new(text).color(Tones::of(ui).dim))
            .wrap()
            .halign(Align::Center),
    );
}

/// A dim label, and `contents` in a column of their own.
pub fn field<T>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let (rect, response) = ui.allocate_exact_size(
            vec2(LABEL_WIDTH, ui.spacing().interact_size.y),
            Sense::hover(),
        );
        text(
            ui,
            rect,
            Align::Min,
            label,
            theme::body(),
            Tones::of(ui).dim,
        );
        ui.label_inputs_by(response.id, contents)
    });
    row.inner
}

pub fn fact(ui: &mut Ui, label: &str, value: impl Into<String>) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 15.0;
        field(ui, label, |ui| {
            ui.add(Label::new(RichText::new(value).monospace()).truncate())
        });
    });
}

/// Returns the option that was picked in this frame.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    current: &T,
    options: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let options: Vec<(T, String)> = options.into_iter().collect();
    let shown = options
        .iter()
        .find(|option| option.0 == *current)
        .map(|option| option.1.clone())
        .unwrap_or_default();
    let boxed = ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| {
        ComboBox::from_id_salt(name)
            .width(width)
            .height(420.0)
            .truncate()
            .selected_text(shown)
            .icon(|ui, rect, visuals, _| {
                icons::paint(
                    ui.painter(),
                    Icon::Expanded,
                    rect.center(),
                    visuals.text_color(),
                )
            })
            .show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                options
                    .into_iter()
                    .filter(|(value, text)| ui.selectable_label(value == current, text).clicked())
                    .last()
            })
    });
    describe(&boxed.inner.response, Role::ComboBox, name);
    boxed.inner.inner.flatten().map(|(value, _)| value)
}

/// One line in `rect`, cut short if it does not fit.
pub fn text(ui: &Ui, rect: Rect, align: Align, text: &str, font: FontId, colour: Color32) {
    let mut job = egui::text::LayoutJob::simple_singleline(text.into(), font, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width());
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(
        Align2([align, Align::Center])
            .align_size_within_rect(galley.size(), rect)
            .min,
        galley,
        colour,
    );
}

/// Like `text`, but what does not fit is cut from near the start.
pub fn name(ui: &Ui, rect: Rect, name: &str, font: FontId, colour: Color32) {
    let fits = |text: &String| {
        ui.painter()
            .layout_no_wrap(text.clone(), font.clone(), colour)
            .size()
            .x
            <= rect.width()
    };
    let longest = name
        .chars()
        .count()
        .min((rect.width() / (font.size * 0.4)) as usize);
    let fitted = (1..=longest)
        .rev()
        .map(|length| shortened(name, length))
        .find(fits);
    text(
        ui,
        rect,
        Align::Min,
        &fitted.unwrap_or_default(),
        font,
        colour,
    );
}

/// A row of a list across the whole panel, with its ground drawn. Rows are worked by the arrow keys, not by Tab.
pub fn row(ui: &mut Ui, label: &str, is_selected: bool, is_current: bool) -> (Rect, Response) {
    let (tones, (rect, response)) = (
        Tones::of(ui),
        ui.allocate_exact_size(
            vec2(ui.available_width(), ROW_HEIGHT),
            Sense::CLICK | Sense::DRAG,
        ),
    );
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_selected, label));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(
            rect,
            0.0,
            if is_selected {
                tones.wash(0.17)
            } else {
                tones.control
            },
        );
    }
    if is_current {
        ui.painter()
            .rect_filled(rect.with_max_x(rect.left() + 2.5), 0.0, tones.accent);
    }
    (rect, response)
}

/// Takes `width` off the left of `rect`.
pub fn cut_left(rect: &mut Rect, width: f32) -> Rect {
    let part = rect.with_max_x(rect.left() + width);
    rect.min.x = part.right();
    part
}

pub fn cut_right(rect: &mut Rect, width: f32) -> Rect {
    let part = Rect::from_min_max(pos2(rect.right() - width, rect.top()), rect.max);
    rect.max.x = part.left();
    part
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The arrow of a collapsing header.
pub fn twisty(ui: &mut Ui, openness: f32, response: &Response) {
    icons::paint(
        ui.painter(),
        if openness > 0.5 {
            Icon::Expanded
        } else {
            Icon::Collapsed
        },
        response.rect.center(),
        Tones::of(ui).dim,
    );
}
