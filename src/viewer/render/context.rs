//! Getting an OpenGL context: for a window, or with no display at all.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::Instant;

use glow::HasContext;
use glutin::config::{Api, ColorBufferType, Config, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, PossiblyCurrentContext, Version,
};
use glutin::display::{Display, GetGlDisplay};
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval};
use glutin_winit::{DisplayBuilder, GlWindow};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Window, WindowAttributes};

use super::depth;

#[cfg(target_os = "linux")]
const ADVICE: &str = "Install a driver, or Mesa, which needs no GPU. On Debian or Ubuntu: \
    apt install libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri";
#[cfg(not(target_os = "linux"))]
const ADVICE: &str = "Install or update the graphics driver";

#[derive(Debug, thiserror::Error)]
pub enum GlError {
    #[error("OpenGL 3.3 is not available: {0}. {ADVICE}")]
    Unavailable(String),
    #[error("the OpenGL driver failed: {0}")]
    Driver(String),
    #[error("this OpenGL driver cannot draw a picture of {width}x{height}; ask for a smaller --resolution")]
    TooLarge { width: u32, height: u32 },
}

fn unavailable(cause: impl ToString) -> GlError {
    GlError::Unavailable(cause.to_string())
}

/// The functions of a context that is current on this thread.
#[derive(Clone)]
pub struct Gl {
    pub(super) functions: Arc<glow::Context>,
    /// Whether the shaders must write depth themselves.
    pub(super) needs_own_depth: bool,
    not_send: PhantomData<*const ()>,
}

impl std::ops::Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &Self::Target {
        &self.functions
    }
}

impl Gl {
    fn load(display: &Display) -> Self {
        let functions = unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) };
        let needs_own_depth = !depth::store_unmapped(&functions, display);
        Self { functions: Arc::new(functions), needs_own_depth, not_send: PhantomData }
    }

    /// The driver's name for what it draws with.
    pub fn device(&self) -> String {
        unsafe { self.get_parameter_string(glow::RENDERER) }
    }
}

fn create_context(config: &Config, window: Option<RawWindowHandle>) -> Result<NotCurrentContext, GlError> {
    let attributes = ContextAttributesBuilder::new()
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
        .with_profile(GlProfile::Core)
        .build(window);
    unsafe { config.display().create_context(config, &attributes) }.map_err(unavailable)
}

/// A window with its context.
pub struct WindowSurface {
    pub gl: Gl,
    surface: Surface<glutin::surface::WindowSurface>,
    context: PossiblyCurrentContext,
    pub window: Window,
}

impl WindowSurface {
    pub fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self, GlError> {
        Self::build(|| window_builder(attributes).build(event_loop, colour_only(), plainest))
    }

    fn build(
        build: impl FnOnce() -> Result<(Option<Window>, Config), Box<dyn std::error::Error>>,
    ) -> Result<Self, GlError> {
        let built = catch_unwind(AssertUnwindSafe(build)).map_err(|cause| match cause.downcast::<NoConfig>() {
            Ok(_) => unavailable("the display offers no pixel format that it can draw in"),
            Err(other) => resume_unwind(other),
        })?;
        let (window, config) = built.map_err(unavailable)?;
        let window = window.ok_or_else(|| unavailable("no window was made"))?;
        let handle = window.window_handle().map_err(unavailable)?.as_raw();
        let context = create_context(&config, Some(handle))?;
        let attributes = window.build_surface_attributes(Default::default()).map_err(unavailable)?;
        let surface = unsafe { config.display().create_window_surface(&config, &attributes) }.map_err(unavailable)?;
        let context = context.make_current(&surface).map_err(unavailable)?;
        // Without vertical sync the window still works, so a refusal is no error.
        surface.set_swap_interval(&context, swap_interval(handle)).ok();
        Ok(Self { gl: Gl::load(&config.display()), surface, context, window })
    }

    pub fn fit_window(&self) {
        self.window.resize_surface(&self.surface, &self.context);
    }

    pub fn present(&self) -> Result<(), GlError> {
        self.window.pre_present_notify();
        self.surface.swap_buffers(&self.context).map_err(|error| GlError::Driver(error.to_string()))
    }
}

fn window_builder(attributes: WindowAttributes) -> DisplayBuilder {
    DisplayBuilder::new().with_window_attributes(Some(attributes))
}

/// On Wayland a swap that waits blocks for as long as the window is hidden. There the compositor's frame
/// callbacks set the pace instead, which [`WindowSurface::present`] asks for.
fn swap_interval(window: RawWindowHandle) -> SwapInterval {
    match window {
        RawWindowHandle::Wayland(_) => SwapInterval::DontWait,
        _ => SwapInterval::Wait(NonZeroU32::MIN),
    }
}

/// The scene is drawn off screen and copied, so a window needs no depth, stencil or alpha, and 16 bits will do.
fn colour_only() -> ConfigTemplateBuilder {
    let least = ColorBufferType::Rgb { r_size: 5, g_size: 5, b_size: 5 };
    let template = ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_buffer_type(least);
    template.with_alpha_size(0).with_depth_size(0).with_stencil_size(0)
}

/// glutin's picker must return a configuration even when it is given none, so it can only unwind with this.
struct NoConfig;

/// Copying needs a window with no multisampling of its own. Eight bits a channel show what a picture would.
fn plainest(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let cost = |config: &Config| {
        let is_usual = matches!(config.color_buffer_type(), Some(ColorBufferType::Rgb { r_size: 8, .. }));
        (config.num_samples(), !is_usual, config.supports_transparency() == Some(true))
    };
    configs.min_by_key(cost).unwrap_or_else(|| resume_unwind(Box::new(NoConfig)))
}

/// winit's message, without the line of its own source that it starts with.
fn plain(error: &impl ToString) -> String {
    let message = error.to_string();
    let cause = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    cause.map_or(&*message, |(_, cause)| cause).trim_end_matches('.').to_owned()
}

/// A context for pictures, which shows nothing on screen.
pub struct Headless {
    pub gl: Gl,
    _keeps_context_alive: Box<dyn std::any::Any>,
}

impl Headless {
    /// Through EGL where there is one; macOS has none and Windows rarely, so they get a hidden window.
    pub fn open() -> Result<Self, GlError> {
        #[cfg(not(target_vendor = "apple"))]
        if let Ok(headless) = Self::on_egl_device() {
            return Ok(headless);
        }
        Self::in_hidden_window()
    }

    #[cfg(not(target_vendor = "apple"))]
    fn on_egl_device() -> Result<Self, GlError> {
        use glutin::api::egl;

        let open = |device: egl::device::Device| {
            let display =
                Display::Egl(unsafe { egl::display::Display::with_device(&device, None) }.map_err(unavailable)?);
            // The default template asks for a window surface, which no device offers.
            let template = colour_only().with_surface_type(glutin::config::ConfigSurfaceTypes::empty());
            let config = unsafe { display.find_configs(template.build()) }.map_err(unavailable)?.next();
            let config = config.ok_or_else(|| unavailable("EGL offers no configuration"))?;
            let NotCurrentContext::Egl(context) = create_context(&config, None)? else {
                return Err(unavailable("EGL made no context"));
            };
            let context = context.make_current_surfaceless().map_err(unavailable)?;
            Ok(Self { gl: Gl::load(&display), _keeps_context_alive: Box::new(context) })
        };
        let mut failure = unavailable("EGL lists no device");
        for device in egl::device::Device::query_devices().map_err(unavailable)? {
            match open(device) {
                Ok(headless) => return Ok(headless),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    fn in_hidden_window() -> Result<Self, GlError> {
        // Of the window's own type, so that winit's loop is compiled once.
        let event_loop = EventLoop::<Instant>::with_user_event()
            .build()
            .map_err(|error| unavailable(format!("no hidden window could be opened ({})", plain(&error))))?;
        let builder = window_builder(Window::default_attributes().with_visible(false));
        let surface = WindowSurface::build(|| builder.build(&event_loop, colour_only(), plainest))?;
        Ok(Self { gl: surface.gl.clone(), _keeps_context_alive: Box::new((surface, event_loop)) })
    }
}
