//! An OpenGL context with no window on screen.

use std::error::Error;

use super::Renderer;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Runs `work` with a renderer. On Linux that needs no display.
pub fn with_renderer<T>(work: impl FnOnce(&mut Renderer) -> T) -> Outcome<T> {
    #[cfg(target_os = "linux")]
    if let Ok((gl, _current)) = surfaceless_context() {
        return Ok(work(&mut Renderer::new(gl)?));
    }
    in_hidden_window(work).map_err(|error| {
        format!("pictures need OpenGL 3.3, which is not available (on Linux, install libegl1 and Mesa): {error}").into()
    })
}

#[cfg(target_os = "linux")]
fn surfaceless_context() -> Outcome<(
    std::sync::Arc<three_d::context::Context>,
    glutin::api::egl::context::PossiblyCurrentContext,
)> {
    use glutin::api::egl::{device::Device, display::Display};
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::ContextAttributesBuilder;
    use glutin::display::GlDisplay;

    let open = |device: Device| -> Outcome<_> {
        // SAFETY: no native display or window handle is passed, so there is none that could be invalid.
        unsafe {
            let display = Display::with_device(&device, None)?;
            let template = ConfigTemplateBuilder::new()
                .with_surface_type(ConfigSurfaceTypes::empty())
                .build();
            let config = display
                .find_configs(template)?
                .next()
                .ok_or("no EGL configuration")?;
            let current = display
                .create_context(&config, &ContextAttributesBuilder::new().build(None))?
                .make_current_surfaceless()?;
            Ok((
                std::sync::Arc::new(three_d::context::Context::from_loader_function_cstr(
                    |name| display.get_proc_address(name),
                )),
                current,
            ))
        }
    };
    Device::query_devices()?
        .find_map(|device| open(device).ok())
        .ok_or_else(|| "no EGL device".into())
}

fn in_hidden_window<T>(work: impl FnOnce(&mut Renderer) -> T) -> Outcome<T> {
    let mut result = None;
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_visible(false),
        ..Default::default()
    };
    // The work is done while the app is being created; failing to create one then ends the event loop.
    let outcome = eframe::run_native(
        "Ganiview",
        options,
        Box::new(|creation| {
            result = Some(work(&mut Renderer::new(
                creation.gl.clone().ok_or("no OpenGL context")?,
            )?));
            Err("finished".into())
        }),
    );
    result.ok_or_else(|| {
        outcome
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
            .into()
    })
}
