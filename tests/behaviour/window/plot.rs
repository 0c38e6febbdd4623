//! The curve plot, and the time axis that it shares with the timeline.

use egui::{Key, Role, vec2};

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
    let mut labels = Vec::new();
    for clipped in &window.harness.output().shapes {
        if let egui::Shape::Text(text) = &clipped.shape
            && axis.contains(text.pos)
        {
            labels.push(text.galley.text().to_owned());
        }
    }
    labels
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
