//! The sizes of the window and its panels.

use egui::{Key, vec2};

use crate::support::window::{USUAL_SIZE, Window};

#[test]
fn panels_return_to_the_size_that_they_were_dragged_to() {
    let mut window = Window::new();
    let edge = window.rect("Viewport").left_center() - vec2(1.5, 0.0);
    window.drag(edge, edge + vec2(40.0, 0.0));
    let dragged = window.rect("Viewport");
    assert!((dragged.left() - edge.x - 40.0).abs() < 2.0, "{dragged:?}");

    window.resize([1024.0, 640.0]);
    assert!(window.rect("Viewport").left() < edge.x);
    window.resize(USUAL_SIZE);
    assert_eq!(window.rect("Viewport"), dragged);
}

#[test]
fn a_window_with_no_room_for_the_viewport_carries_on() {
    let mut window = Window::new();
    for size in [[480.0, 600.0], [460.0, 300.0], [300.0, 150.0], [40.0, 40.0]] {
        window.resize(size);
        window.key(Key::Q);
        window.key(Key::F);
        window.key(Key::Q);
    }
    window.resize(USUAL_SIZE);
    assert!(window.has_label("Viewport"));
    assert!(window.state().view.camera.distance < 10.0);
}
