//! Starts the window, and says why if it cannot.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

use super::settings::{Folders, SMALLEST_WINDOW, Settings};
use super::tasks::panic_text;
use super::window::App;

const USAGE: &str = "\
Usage: ganiview [PATH]...

Opens the window on games, archives, clips, rigs, models, packages, sequences or folders.
For scripts, use ganiview-cli.";

const ICON: &[u8] = include_bytes!("../../assets/icon.png");

/// Opens the window on the paths that this process was given, and returns when it closes.
pub fn run() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    match paths.first().and_then(|first| first.to_str()) {
        Some("-h" | "--help") => println!("{USAGE}"),
        Some("-V" | "--version") => println!("ganiview {}", env!("CARGO_PKG_VERSION")),
        _ => {
            if let Err(message) = run_window(paths) {
                show_fatal_error(&message);
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}

/// Runs the window until it closes. The error is a message for the user.
fn run_window(paths: Vec<PathBuf>) -> Result<(), String> {
    let mut settings = Settings::load(Settings::usual_path());
    settings.folders = Folders::usual();
    let options = native_options(&settings);
    let create: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(App::new(creation, settings, paths))));
    match catch_unwind(AssertUnwindSafe(|| {
        eframe::run_native("Ganiview", options, create)
    })) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(error)) => Err(format!(
            "Ganiview could not open its window. It needs a display and OpenGL 3.3; \
             updating the graphics driver usually helps.\n\n{error}"
        )),
        Err(panic) => Err(format!(
            "Ganiview has to close after an internal error.\n\n{}",
            panic_text(&*panic)
        )),
    }
}

/// The scene is smoothed in a buffer of its own, so the window asks for no multisampling or depth
/// buffer, which it might not get.
fn native_options(settings: &Settings) -> eframe::NativeOptions {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("ganiview")
        .with_inner_size(settings.layout.window)
        .with_min_inner_size(SMALLEST_WINDOW)
        .with_maximized(settings.layout.maximised)
        .with_drag_and_drop(true)
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default());
    eframe::NativeOptions {
        viewport,
        event_loop_builder: event_loop_hook(),
        ..Default::default()
    }
}

/// A program that was started from the desktop has no terminal, so the message goes in a box too.
fn show_fatal_error(message: &str) {
    eprintln!("{message}");
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Ganiview")
        .set_description(message)
        .show();
}

/// Dropped files never arrive under Wayland, so XWayland is the better choice where there is one.
#[cfg(target_os = "linux")]
fn event_loop_hook() -> Option<eframe::EventLoopBuilderHook> {
    use winit::platform::x11::EventLoopBuilderExtX11;
    if std::env::var_os("DISPLAY")?.is_empty() {
        return None;
    }
    Some(Box::new(|builder| {
        builder.with_x11();
    }))
}

/// The default menu's Quit ends the process with no chance to ask about unsaved edits. Without that
/// menu, Cmd+Q arrives as a key.
#[cfg(target_os = "macos")]
fn event_loop_hook() -> Option<eframe::EventLoopBuilderHook> {
    use winit::platform::macos::EventLoopBuilderExtMacOS;
    Some(Box::new(|builder| {
        builder.with_default_menu(false);
    }))
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn event_loop_hook() -> Option<eframe::EventLoopBuilderHook> {
    None
}
