//! A renderer with no window on screen.

use std::error::Error;

use super::renderer::Renderer;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Runs `work` with a renderer. On Linux that needs no display.
pub fn with_renderer<T>(work: impl FnOnce(&mut Renderer) -> T) -> Outcome<T> {
    #[cfg(target_os = "linux")]
    if let Some(context) = surfaceless::Context::open() {
        let mut renderer = Renderer::new(context.gl.clone())?;
        return Ok(work(&mut renderer));
    }
    in_hidden_window(work).map_err(|error| {
        let need = "pictures need OpenGL 3.3, which is not available";
        format!("{need} (on Linux, install libegl1 and Mesa): {error}").into()
    })
}

fn in_hidden_window<T>(work: impl FnOnce(&mut Renderer) -> T) -> Outcome<T> {
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_visible(false),
        ..Default::default()
    };
    let mut result = None;
    // The work is done while the app is being created. Failing to create it ends the event loop.
    let create_app: eframe::AppCreator = Box::new(|creation| {
        let gl = creation.gl.clone().ok_or("no OpenGL context")?;
        result = Some(work(&mut Renderer::new(gl)?));
        Err("finished".into())
    });
    let outcome = eframe::run_native("Ganiview", options, create_app);
    match (result, outcome) {
        (Some(result), _) => Ok(result),
        (None, Err(error)) => Err(error.to_string().into()),
        (None, Ok(())) => Err("no window could be made".into()),
    }
}

#[cfg(target_os = "linux")]
mod surfaceless {
    use std::sync::Arc;

    use glutin::api::egl::context::PossiblyCurrentContext;
    use glutin::api::egl::device::Device;
    use glutin::api::egl::display::Display;
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::ContextAttributesBuilder;
    use glutin::display::GlDisplay;
    use three_d::context as gl;

    /// An EGL context that draws to no surface. It is current for as long as it lives.
    pub struct Context {
        pub gl: Arc<gl::Context>,
        _current: PossiblyCurrentContext,
    }

    impl Context {
        /// Opens a context on the first device that gives one.
        pub fn open() -> Option<Self> {
            let mut devices = Device::query_devices().ok()?;
            devices.find_map(|device| Self::open_on(&device))
        }

        fn open_on(device: &Device) -> Option<Self> {
            let template = ConfigTemplateBuilder::new()
                .with_surface_type(ConfigSurfaceTypes::empty())
                .build();
            let attributes = ContextAttributesBuilder::new().build(None);
            // SAFETY: no handle of a native display or window is passed, so none can be invalid.
            unsafe {
                let display = Display::with_device(device, None).ok()?;
                let config = display.find_configs(template).ok()?.next()?;
                let context = display.create_context(&config, &attributes).ok()?;
                let current = context.make_current_surfaceless().ok()?;
                let gl =
                    gl::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
                Some(Self {
                    gl: Arc::new(gl),
                    _current: current,
                })
            }
        }
    }
}
