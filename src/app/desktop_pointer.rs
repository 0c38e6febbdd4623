//! Follows the pointer while files are dragged from the desktop, when the window is not told of it.

use egui::{Event, Pos2, RawInput};

/// Asks the system where the pointer is, so that a file can be dropped on a widget.
#[derive(Default)]
pub struct DesktopPointer {
    screen: system::Screen,
}

impl DesktopPointer {
    /// Adds the pointer's place to the input of a frame in which files hover or are dropped. Where
    /// the system does not tell it, the pointer counts as being over no widget.
    pub fn add_to(&mut self, context: &egui::Context, input: &mut RawInput) {
        if input.hovered_files.is_empty() && input.dropped_files.is_empty() {
            return;
        }
        let event = match self.place_in_window(context, input) {
            Some(place) => Event::PointerMoved(place),
            None => Event::PointerGone,
        };
        input.events.push(event);
        // No event will say that the pointer has moved on.
        context.request_repaint();
    }

    fn place_in_window(&mut self, context: &egui::Context, input: &RawInput) -> Option<Pos2> {
        let window = input.viewport().inner_rect?;
        let on_screen = self.screen.pointer()? / context.pixels_per_point();
        Some(on_screen - window.min.to_vec2())
    }
}

#[cfg(target_os = "linux")]
mod system {
    use egui::{Pos2, pos2};
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{ConnectionExt, Window};
    use x11rb::rust_connection::RustConnection;

    /// The X server's screen. It is connected to when the first file is dragged.
    #[derive(Default)]
    pub struct Screen(Option<(RustConnection, Window)>);

    impl Screen {
        /// Returns the pointer's place, in pixels.
        pub fn pointer(&mut self) -> Option<Pos2> {
            if self.0.is_none() {
                let (connection, number) = RustConnection::connect(None).ok()?;
                let root = connection.setup().roots.get(number)?.root;
                self.0 = Some((connection, root));
            }
            let (connection, root) = self.0.as_ref()?;
            let reply = connection.query_pointer(*root).ok()?.reply().ok()?;
            Some(pos2(reply.root_x.into(), reply.root_y.into()))
        }
    }
}

#[cfg(windows)]
mod system {
    use egui::{Pos2, pos2};
    use windows_sys::Win32::Foundation::POINT;
    use windows_sys::Win32::UI::WindowsAndMessaging::GetCursorPos;

    #[derive(Default)]
    pub struct Screen {}

    impl Screen {
        /// Returns the pointer's place, in pixels.
        pub fn pointer(&mut self) -> Option<Pos2> {
            let mut point = POINT { x: 0, y: 0 };
            // SAFETY: the function only writes to `point`, which outlives the call.
            if unsafe { GetCursorPos(&mut point) } == 0 {
                return None;
            }
            Some(pos2(point.x as f32, point.y as f32))
        }
    }
}

#[cfg(not(any(target_os = "linux", windows)))]
mod system {
    #[derive(Default)]
    pub struct Screen {}

    impl Screen {
        pub fn pointer(&mut self) -> Option<egui::Pos2> {
            None
        }
    }
}
