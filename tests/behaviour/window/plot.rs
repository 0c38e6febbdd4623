//! The curve plot, and the time axis that it shares with the timeline.

use egui::epaint::TextShape;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, vec2};

use crate::support::window::Window;

const PLOT: &str = "Plot of rotation";

fn paused() -> Window {
    let mut window = Window::new();
    window.key(Key::Home);
    window
}

fn assert_in_line_with_the_timeline(window: &Window) {
    let plot = window.rect(PLOT);
    let lane = window.rect("Keys lane");
    assert_eq!(plot.x_range(), lane.x_range());
}

/// The labels that are painted on the value axis of the top plot.
fn value_labels(window: &Window) -> Vec<String> {
    let plot = window.rect(PLOT);
    let axis = plot.with_min_x(plot.left() - 46.0).with_max_x(plot.left());
    painted_texts(window)
        .iter()
        .filter(|text| axis.contains(text.pos))
        .map(|text| text.galley.text().to_owned())
        .collect()
}

fn painted_texts(window: &Window) -> Vec<&TextShape> {
    let mut texts = Vec::new();
    for clipped in &window.harness.output().shapes {
        if let egui::Shape::Text(text) = &clipped.shape {
            texts.push(text);
        }
    }
    texts
}

fn double_click(window: &mut Window, pos: Pos2) {
    window.hover(pos);
    for pressed in [true, false, true, false] {
        window.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    window.settle();
}

#[test]
fn dragging_the_plot_scrubs_and_hovering_reads_it() {
    let mut window = paused();
    assert_in_line_with_the_timeline(&window);
    window.drag(
        window.point(Role::Canvas, PLOT, 0.1),
        window.point(Role::Canvas, PLOT, 0.5),
    );
    assert!((window.state().playback.frame() - 32.0).abs() < 0.5);
    window.hover(window.point(Role::Canvas, PLOT, 0.25));
    assert!(window.has_label("Frame 16.0"));
}

#[test]
fn dragging_the_value_axis_zooms_it_until_another_clip_plays() {
    let mut window = paused();
    let fitted = value_labels(&window);
    assert!(fitted.len() >= 2, "{fitted:?}");
    let axis = window.point(Role::Canvas, PLOT, 0.0) - vec2(20.0, 0.0);
    for distance in [60.0, 600.0, -600.0] {
        window.drag(axis, axis + vec2(0.0, distance));
        assert_ne!(value_labels(&window), fitted);
        assert_in_line_with_the_timeline(&window);
    }
    assert_eq!(window.state().playback.time, 0.0);
    window.play("demo_wave");
    window.play("demo_walk_lp");
    assert_eq!(value_labels(&window), fitted);
}

#[test]
fn a_double_click_fits_the_values_and_leaves_the_playhead() {
    let mut window = paused();
    let fitted = value_labels(&window);
    window.click_at(window.point(Role::Canvas, PLOT, 0.25));
    let time = window.state().playback.time;
    assert!(time > 0.0);
    let axis = window.point(Role::Canvas, PLOT, 0.0) - vec2(20.0, 0.0);
    window.drag(axis, axis + vec2(0.0, 60.0));
    assert_ne!(value_labels(&window), fitted);

    let elsewhere = window.point(Role::Canvas, PLOT, 0.75);
    double_click(&mut window, elsewhere);
    assert_eq!(value_labels(&window), fitted);
    assert_eq!(window.state().playback.time, time);
    assert!(!window.state().playback.is_scrubbing());
}

#[test]
fn the_hover_tells_true_values_from_distances_in_the_colours_of_the_curves() {
    let mut window = paused();
    for is_centred in [true, false] {
        window.state_mut().settings.centre_curves = is_centred;
        window.hover(window.point(Role::Canvas, PLOT, 0.25));
        assert_eq!(window.has_exact_label("from middle"), is_centred);

        // The legend writes the name first, and the hover last.
        let mut colours = Vec::new();
        for text in painted_texts(&window) {
            if text.galley.text() == "x" {
                colours.push(text.galley.job.sections[0].format.color);
            }
        }
        assert!(window.has_exact_label("x"));
        assert_eq!(colours.first(), colours.last());
    }
}

#[test]
fn a_value_in_the_legend_is_nearer_to_its_own_name_than_to_the_next() {
    let window = paused();
    let texts = painted_texts(&window);
    let place = texts
        .iter()
        .position(|text| text.galley.text() == "x")
        .unwrap();
    let gap_after = |place: usize| {
        let end = texts[place].pos.x + texts[place].galley.size().x;
        texts[place + 1].pos.x - end
    };
    assert_eq!(texts[place + 2].galley.text(), "y");
    assert!(gap_after(place) < gap_after(place + 1));
}

#[test]
fn the_text_of_an_empty_panel_is_not_stretched() {
    let mut window = Window::new();
    window.ctrl(Key::W);
    assert!(window.has_label("Drop an animation"));
    for text in painted_texts(&window) {
        assert!(!text.galley.job.justify, "{}", text.galley.text());
    }
}
