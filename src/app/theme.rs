//! One dark theme and one light, with one accent colour.

use egui::{
    Color32, CornerRadius, FontId, Margin, Shadow, Stroke, TextStyle, Theme, Visuals, vec2,
};

use crate::render::{Colour, Palette};

pub const ROW_HEIGHT: f32 = 22.0;

#[derive(Debug, Clone, Copy)]
pub struct Tones {
    /// Bars along the window's edges.
    pub frame: Color32,
    pub panel: Color32,
    /// Fields, lists, the plot and the lanes.
    pub well: Color32,
    pub control: Color32,
    pub hover: Color32,
    pub rule: Color32,
    pub text: Color32,
    pub dim: Color32,
    pub accent: Color32,
    pub error: Color32,
    pub palette: Palette,
}

pub const fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

const DARK: Tones = Tones {
    frame: colour([21, 23, 28]),
    panel: colour([29, 31, 38]),
    well: colour([22, 24, 29]),
    control: colour([43, 47, 56]),
    hover: colour([56, 61, 73]),
    rule: colour([45, 48, 58]),
    text: colour([224, 227, 234]),
    dim: colour([146, 153, 168]),
    accent: colour(Palette::DARK.accent),
    error: colour([248, 118, 110]),
    palette: Palette::DARK,
};

const LIGHT: Tones = Tones {
    frame: colour([232, 234, 239]),
    panel: colour([243, 244, 247]),
    well: colour([253, 253, 254]),
    control: colour([225, 228, 234]),
    hover: colour([210, 214, 223]),
    rule: colour([212, 215, 223]),
    text: colour([22, 25, 32]),
    dim: colour([92, 99, 114]),
    accent: colour(Palette::LIGHT.accent),
    error: colour([194, 44, 40]),
    palette: Palette::LIGHT,
};

impl Tones {
    pub fn of(ui: &egui::Ui) -> Self {
        if ui.visuals().dark_mode { DARK } else { LIGHT }
    }

    /// The ground of something selected.
    pub fn wash(&self, strength: f32) -> Color32 {
        self.panel.lerp_to_gamma(self.accent, strength)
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

pub fn install(context: &egui::Context) {
    for (theme, tones, base) in [
        (Theme::Dark, DARK, Visuals::dark()),
        (Theme::Light, LIGHT, Visuals::light()),
    ] {
        context.style_mut_of(theme, |style| {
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
            style.visuals = visuals(tones, base);
        });
    }
}

fn visuals(tones: Tones, mut visuals: Visuals) -> Visuals {
    let shadow = Shadow {
        offset: [0, 6],
        blur: 22,
        spread: 0,
        color: Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 40 }),
    };
    (
        visuals.panel_fill,
        visuals.window_fill,
        visuals.extreme_bg_color,
        visuals.faint_bg_color,
    ) = (tones.panel, tones.panel, tones.well, tones.well);
    (
        visuals.window_stroke,
        visuals.window_shadow,
        visuals.popup_shadow,
    ) = (Stroke::new(1.0, tones.hover), shadow, shadow);
    (visuals.window_corner_radius, visuals.menu_corner_radius) =
        (CornerRadius::same(8), CornerRadius::same(6));
    (visuals.selection.bg_fill, visuals.selection.stroke) = (
        tones.wash(0.24),
        Stroke::new(1.0, tones.accent.lerp_to_gamma(tones.text, 0.2)),
    );
    (
        visuals.hyperlink_color,
        visuals.warn_fg_color,
        visuals.error_fg_color,
        visuals.weak_text_color,
    ) = (tones.accent, tones.accent, tones.error, Some(tones.dim));
    visuals.text_cursor.stroke.color = tones.accent;
    // A blinking cursor would repaint a window that is otherwise at rest.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    let looks = [
        (&mut widgets.noninteractive, tones.panel, tones.rule),
        (&mut widgets.inactive, tones.control, Color32::TRANSPARENT),
        (&mut widgets.hovered, tones.hover, Color32::TRANSPARENT),
        (&mut widgets.active, tones.hover, tones.accent),
        (&mut widgets.open, tones.control, Color32::TRANSPARENT),
    ];
    for (widget, fill, outline) in looks {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) =
            (fill, fill, Stroke::new(1.0, outline));
        (widget.fg_stroke, widget.corner_radius, widget.expansion) =
            (Stroke::new(1.2, tones.text), CornerRadius::same(4), 0.0);
    }
    visuals
}
