//! The window, and the GPU surface that shows the picture in it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use pixels::wgpu::{Backends, SurfaceError};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::viewer::Viewer;
use crate::draw::Size;
use crate::output;

/// The least rate at which frames are asked for, in mHz.
const USUAL_REFRESH: u32 = 60_000;
/// A window with more pixels than this is drawn at a half or a third of its size, and scaled up.
const MOST_PIXELS: u32 = 2560 * 1440;
const LONGEST_SIDE: u32 = 4096;
const NO_GPU: &str = if cfg!(any(windows, target_os = "macos")) {
    "no graphics driver can draw in it"
} else {
    "no Vulkan driver can draw in it: install libvulkan1 and mesa-vulkan-drivers, which needs no GPU"
};

pub struct Screen {
    pub window: Arc<Window>,
    /// `None` only while it is being made again.
    pixels: Option<Pixels<'static>>,
    /// Whether it was made again, and has shown nothing since.
    is_on_trial: bool,
    /// Pixels of the window to one of the picture, each way.
    pub shrink: u32,
    /// The size of window that `pixels` is set up for.
    fitted: PhysicalSize<u32>,
    pub frame_time: Duration,
    pub is_covered: bool,
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop, [width, height]: Size) -> Result<Self> {
        let size = LogicalSize::new(width.min(LONGEST_SIDE), height.min(LONGEST_SIDE));
        let attributes = Window::default_attributes().with_title("millpond").with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes)?);
        let (pixels, (fitted, frame_time)) = (Some(connect(&window)?), Default::default());
        Ok(Self {
            window,
            pixels,
            is_on_trial: false,
            shrink: 1,
            fitted,
            frame_time,
            is_covered: false,
        })
    }

    pub fn fit_window(&mut self, viewer: &mut Viewer) -> Result<()> {
        let refresh = self.window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
        self.frame_time = Duration::from_secs(1000) / refresh.unwrap_or(0).max(USUAL_REFRESH);
        self.fitted = self.window.inner_size();
        let longest = self.pixels()?.device().limits().max_texture_dimension_2d;
        let [width, height] = <[u32; 2]>::from(self.fitted).map(|side| side.min(longest));
        if self.is_minimised() {
            return Ok(());
        }
        let shrunk = |shrink: u32| [width, height].map(|side| (side / shrink).max(1));
        let fits = |[width, height]: Size| {
            width.max(height) <= LONGEST_SIDE && width * height <= MOST_PIXELS
        };
        self.shrink = (1..).find(|&shrink| fits(shrunk(shrink))).unwrap_or(1);
        let size = shrunk(self.shrink);
        self.pixels()?.resize_surface(width, height)?;
        self.pixels()?.resize_buffer(size[0], size[1])?;
        viewer.resize(size, self.shrink as f32, self.window.scale_factor() as f32);
        Ok(())
    }

    pub fn show(&mut self, viewer: &mut Viewer, elapsed: Duration) -> Result<()> {
        viewer.frame(elapsed, self.pixels()?.frame_mut())?;
        if self.window.inner_size() != self.fitted {
            return self.fit_window(viewer);
        }
        self.window.pre_present_notify();
        let shown = self.pixels()?.render();
        // The window was resized in mid-frame, or is busy. The next frame will do.
        if let Err(pixels::Error::Surface(SurfaceError::Outdated | SurfaceError::Timeout)) = shown {
            return Ok(());
        }
        if std::mem::replace(&mut self.is_on_trial, shown.is_err()) || shown.is_ok() {
            return shown.context("cannot show the picture");
        }
        // The surface or the device is lost. A window has one surface, so the old must go first.
        self.pixels = None;
        self.pixels = Some(connect(&self.window)?);
        self.fit_window(viewer)
    }

    fn pixels(&mut self) -> Result<&mut Pixels<'static>> {
        self.pixels.as_mut().context("the window's surface is lost")
    }

    fn is_minimised(&self) -> bool {
        self.fitted.width == 0 || self.fitted.height == 0
    }

    pub fn is_seen(&self) -> bool {
        !self.is_minimised() && !self.is_covered
    }
}

fn connect(window: &Arc<Window>) -> Result<Pixels<'static>> {
    let builder = PixelsBuilder::new(1, 1, SurfaceTexture::new(1, 1, window.clone()));
    let builder = builder.wgpu_backend(Backends::from_env().unwrap_or(Backends::PRIMARY));
    let pixels = builder.enable_vsync(false).build().map_err(|error| match error {
        pixels::Error::AdapterNotFound | pixels::Error::CreateSurface(_) => anyhow!(NO_GPU),
        other => other.into(),
    })?;
    // By default wgpu panics when `pixels` sets up a lost surface again. This way the frame fails.
    pixels
        .device()
        .on_uncaptured_error(Arc::new(|error| output::note(&format!("warning: {error}"))));
    Ok(pixels)
}
