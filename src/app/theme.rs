//! One dark theme and one light, with one accent colour. Both reach the contrast of WCAG AA.

#[cfg(test)]
mod tests;

use egui::style::WidgetVisuals;
use egui::{
    Color32, CornerRadius, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme, Visuals, vec2,
};

use crate::render::{Colour, Palette};

/// The height of a row in a list, and of a button, in points.
pub const ROW_HEIGHT: f32 = 22.0;

/// The background of the main button, whose text is black in both themes.
pub const PRIMARY: Color32 = colour(Palette::DARK.accent);

/// The colours of one theme.
#[derive(Debug, Clone, Copy)]
pub struct Tones {
    /// The background of the bars along the window's edges.
    pub frame: Color32,
    pub panel: Color32,
    /// The background of what is set into a panel: fields, lists, the plot and the lanes.
    pub well: Color32,
    /// The background of a button.
    pub control: Color32,
    pub hover: Color32,
    /// The colour of dividing lines.
    pub rule: Color32,
    /// The colour of the edge of a field or a checkbox.
    pub outline: Color32,
    pub text: Color32,
    /// The colour of text that matters less.
    pub dim: Color32,
    pub accent: Color32,
    /// What backgrounds are tinted with, so that text in `accent` can still be read on them.
    tint: Color32,
    pub error: Color32,
    /// A yellow and a magenta, for plots that have more curves than the axes have colours.
    pub extra_curves: [Color32; 2],
    /// The colours that the panels share with the 3D view.
    pub palette: Palette,
}

/// A colour of the 3D view's palette, as egui takes it.
pub const fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub const DARK: Tones = Tones {
    frame: colour([21, 23, 28]),
    panel: colour([29, 31, 38]),
    well: colour([22, 24, 29]),
    control: colour([43, 47, 56]),
    hover: colour([56, 61, 73]),
    rule: colour([45, 48, 58]),
    outline: colour([108, 115, 130]),
    text: colour([224, 227, 234]),
    dim: colour([168, 175, 188]),
    accent: colour(Palette::DARK.accent),
    tint: colour([196, 132, 44]),
    error: colour([255, 140, 132]),
    extra_curves: [colour([236, 214, 72]), colour([220, 108, 240])],
    palette: Palette::DARK,
};

pub const LIGHT: Tones = Tones {
    frame: colour([232, 234, 239]),
    panel: colour([243, 244, 247]),
    well: colour([253, 253, 254]),
    control: colour([225, 228, 234]),
    hover: colour([214, 218, 226]),
    rule: colour([212, 215, 223]),
    outline: colour([132, 139, 153]),
    text: colour([22, 25, 32]),
    dim: colour([80, 87, 102]),
    accent: colour(Palette::LIGHT.accent),
    tint: colour([250, 160, 40]),
    error: colour([176, 32, 30]),
    extra_curves: [colour([122, 111, 0]), colour([164, 36, 190])],
    palette: Palette::LIGHT,
};

impl Tones {
    /// The colours of the theme that `ui` is drawn in.
    pub fn of(ui: &egui::Ui) -> Self {
        if ui.visuals().dark_mode { DARK } else { LIGHT }
    }

    /// The background of something selected: the panel, tinted by `strength` from 0 to 1.
    pub fn wash(&self, strength: f32) -> Color32 {
        self.panel.lerp_to_gamma(self.tint, strength)
    }
}

pub fn mono() -> FontId {
    FontId::monospace(11.5)
}

pub fn small() -> FontId {
    FontId::proportional(11.5)
}

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

/// The font of the numbers along an axis.
pub fn tick_font() -> FontId {
    FontId::monospace(10.0)
}

/// Gives the controls in `ui` an edge, without which an empty checkbox or field is hard to see.
pub fn outline_controls(ui: &mut egui::Ui) {
    let outline = Tones::of(ui).outline;
    let widgets = &mut ui.visuals_mut().widgets;
    widgets.inactive.bg_stroke = Stroke::new(1.0, outline);
    widgets.hovered.bg_stroke = Stroke::new(1.0, outline);
}

/// Gives egui both themes.
pub fn install(context: &egui::Context) {
    context.style_mut_of(Theme::Dark, |style| {
        set_sizes(style);
        style.visuals = visuals(DARK, Visuals::dark());
    });
    context.style_mut_of(Theme::Light, |style| {
        set_sizes(style);
        style.visuals = visuals(LIGHT, Visuals::light());
    });
}

fn set_sizes(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, small()),
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Heading, FontId::proportional(17.0)),
        (TextStyle::Monospace, mono()),
    ]
    .into();
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size = vec2(28.0, ROW_HEIGHT);
    style.spacing.menu_margin = Margin::same(6);
    style.spacing.window_margin = Margin::same(18);
    style.interaction.selectable_labels = false;
}

/// egui's own `visuals`, in our colours.
fn visuals(tones: Tones, mut visuals: Visuals) -> Visuals {
    visuals.panel_fill = tones.panel;
    visuals.extreme_bg_color = tones.well;
    visuals.faint_bg_color = tones.well;

    let shadow = Shadow {
        offset: [0, 6],
        blur: 22,
        spread: 0,
        color: Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 40 }),
    };
    visuals.window_fill = tones.panel;
    visuals.window_stroke = Stroke::new(1.0, tones.hover);
    visuals.window_shadow = shadow;
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.popup_shadow = shadow;
    visuals.menu_corner_radius = CornerRadius::same(6);

    visuals.selection.bg_fill = tones.wash(0.24);
    visuals.selection.stroke = Stroke::new(1.0, tones.accent.lerp_to_gamma(tones.text, 0.2));
    visuals.hyperlink_color = tones.accent;
    visuals.warn_fg_color = tones.accent;
    visuals.error_fg_color = tones.error;
    visuals.weak_text_color = Some(tones.dim);
    visuals.text_cursor.stroke.color = tones.accent;
    // A blinking cursor would repaint a window that is otherwise at rest.
    visuals.text_cursor.blink = false;

    let widget = |fill: Color32, outline: Color32| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, outline),
        fg_stroke: Stroke::new(1.2, tones.text),
        corner_radius: CornerRadius::same(4),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(tones.panel, tones.rule);
    visuals.widgets.inactive = widget(tones.control, Color32::TRANSPARENT);
    visuals.widgets.hovered = widget(tones.hover, Color32::TRANSPARENT);
    visuals.widgets.active = widget(tones.hover, tones.accent);
    visuals.widgets.open = widget(tones.control, Color32::TRANSPARENT);
    visuals
}
