//! Starts the window, and says why if it cannot.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{App, Settings};

const USAGE: &str = "Usage: ganiview [PATH]...\n\nOpens the window on archives, clips, rigs, models, packages, sequences or folders.\nFor scripts, use ganiview-cli.";
pub const SMALLEST_WINDOW: [f32; 2] = [1024.0, 640.0];

pub fn run() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    match paths.first().and_then(|first| first.to_str()) {
        Some("-h" | "--help") => println!("{USAGE}"),
        Some("-V" | "--version") => println!("ganiview {}", env!("CARGO_PKG_VERSION")),
        _ => return open_window(paths),
    }
    ExitCode::SUCCESS
}

fn open_window(paths: Vec<PathBuf>) -> ExitCode {
    let settings = Settings::load(Settings::usual_path());
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("ganiview")
        .with_inner_size(settings.layout.window)
        .with_min_inner_size(SMALLEST_WINDOW)
        .with_maximized(settings.layout.maximised)
        .with_drag_and_drop(true)
        .with_icon(
            eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"))
                .unwrap_or_default(),
        );
    // The scene is smoothed in a buffer of its own, so the window asks for no multisampling or depth that it might not get.
    let options = eframe::NativeOptions {
        viewport,
        event_loop_builder: event_loop_hook(),
        ..Default::default()
    };
    let run = || {
        eframe::run_native(
            "Ganiview",
            options,
            Box::new(|creation| Ok(Box::new(App::new(creation, settings, paths)))),
        )
    };
    let message = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => format!(
            "Ganiview could not open its window. It needs a display and OpenGL 3.3; updating the graphics driver usually helps.\n\n{error}"
        ),
        Err(panic) => {
            format!(
                "Ganiview has to close after an internal error.\n\n{}",
                super::tasks::panic_text(&*panic)
            )
        }
    };
    eprintln!("{message}");
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Ganiview")
        .set_description(message)
        .show();
    ExitCode::FAILURE
}

/// Dropped files never arrive under Wayland, so XWayland is the better choice where there is one.
#[cfg(target_os = "linux")]
fn event_loop_hook() -> Option<eframe::EventLoopBuilderHook> {
    use winit::platform::x11::EventLoopBuilderExtX11;
    std::env::var_os("DISPLAY").filter(|display| !display.is_empty())?;
    Some(Box::new(|builder| {
        builder.with_x11();
    }))
}

/// The default menu's Quit ends the process with no chance to ask about unsaved edits. Without that menu, Cmd+Q
/// arrives as a key.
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
