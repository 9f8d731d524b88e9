//! An OpenGL context that needs no window.

use std::ffi::{CStr, c_void};
use std::sync::Arc;

use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version};
use glutin::display::Display;
use glutin::prelude::*;

use super::Gl;
use crate::base::Result;

/// Drape draws with the core profile. The compatibility profile has the real fixed-function pipeline to compare with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Core,
    Compatibility,
}

/// A context that is current on the thread that made it. Drop what was made with it first.
pub struct Headless {
    gl: Arc<glow::Context>,
    display: Display,
    _context: PossiblyCurrentContext,
    _host: platform::Host,
}

impl Headless {
    pub fn new(profile: Profile) -> Result<Self> {
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(if profile == Profile::Core { GlProfile::Core } else { GlProfile::Compatibility });
        let (display, context, host) = platform::open(attributes)
            .map_err(|cause| format!("no OpenGL 3.3 context could be made ({cause}). {}", platform::ADVICE))?;
        // SAFETY: The context is current, and the addresses are its own display's.
        let gl = Arc::new(unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) });
        Gl::new(gl.clone())?;
        Ok(Self { gl, display, _context: context, _host: host })
    }

    pub fn gl(&self) -> &Arc<glow::Context> {
        &self.gl
    }

    /// The address of an OpenGL function, for those that glow lacks.
    pub fn proc_address(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }
}

type Opened = Result<(Display, PossiblyCurrentContext, platform::Host), Box<dyn std::error::Error>>;

/// EGL opens a device with no display at all.
#[cfg(not(any(windows, target_os = "macos")))]
mod platform {
    use glutin::api::egl;
    use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};

    use super::*;

    pub const ADVICE: &str = "Drape needs EGL with a graphics driver, or with Mesa's software one. On Debian or Ubuntu: \
                              sudo apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri";

    pub struct Host;

    /// The first device that works. Mesa lists its software device after the GPUs.
    pub fn open(attributes: ContextAttributesBuilder) -> Opened {
        let attributes = attributes.build(None);
        let open_device = |device: egl::device::Device| -> Opened {
            // SAFETY: EGL listed this device, and no native display is passed.
            let display = unsafe { egl::display::Display::with_device(&device, None) }?;
            let template = ConfigTemplateBuilder::new()
                .with_surface_type(ConfigSurfaceTypes::empty())
                .with_api(Api::OPENGL)
                .build();
            // SAFETY: The template holds no window handle.
            let config = unsafe { display.find_configs(template) }?.next().ok_or("the device has no OpenGL")?;
            // SAFETY: The attributes hold no window handle.
            let context = unsafe { display.create_context(&config, &attributes) }?.make_current_surfaceless()?;
            Ok((Display::Egl(display), PossiblyCurrentContext::Egl(context), Host))
        };
        let devices = egl::device::Device::query_devices().map_err(|error| format!("EGL: {error}"))?;
        let mut attempts = devices.map(open_device);
        let first = attempts.next().ok_or("EGL has no device")?;
        first.or_else(|error| attempts.find(Result::is_ok).unwrap_or(Err(error)))
    }
}

/// Windows and macOS have no EGL, but always have a display, so a hidden window hosts the context.
#[cfg(any(windows, target_os = "macos"))]
mod platform {
    use glutin::display::GetGlDisplay;
    use glutin::surface::{Surface, WindowSurface};
    use glutin_winit::GlWindow;
    use winit::event_loop::EventLoop;
    use winit::raw_window_handle::HasWindowHandle;
    use winit::window::Window;

    use super::*;

    pub const ADVICE: &str = "Install or update the graphics driver.";

    pub type Host = (Surface<WindowSurface>, Window, EventLoop<()>);

    pub fn open(attributes: ContextAttributesBuilder) -> Opened {
        let events = EventLoop::new()?;
        let builder = glutin_winit::DisplayBuilder::new()
            .with_window_attributes(Some(Window::default_attributes().with_visible(false)));
        let (window, config) = builder
            .build(&events, Default::default(), |mut configs| configs.next().expect("glutin offers a configuration"))?;
        let (window, display) = (window.ok_or("no hidden window could be opened")?, config.display());
        // SAFETY: The window outlives what is made from it, since `Host` is dropped last and in this order.
        let context =
            unsafe { display.create_context(&config, &attributes.build(Some(window.window_handle()?.as_raw()))) }?;
        // SAFETY: The window outlives what is made from it, since `Host` is dropped last and in this order.
        let surface =
            unsafe { display.create_window_surface(&config, &window.build_surface_attributes(Default::default())?) }?;
        let context = context.make_current(&surface)?;
        Ok((display, context, (surface, window, events)))
    }
}
