//! `millpond view`: the window. This file speaks to winit and pixels, and [`viewer`] does the rest.

mod hand;
mod keys;
mod readout;
mod viewer;
mod watch;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::draw::{ShowArgs, Size};
use viewer::Viewer;

const NO_WINDOW: &str = "`millpond render --out picture.png` draws the same picture without one";
/// The least rate at which frames are asked for, in mHz.
const USUAL_REFRESH: u32 = 60_000;
/// A window with more pixels than this is drawn at a half or a third of its size, and scaled up.
const MOST_PIXELS: u32 = 2560 * 1440;
const LONGEST_SIDE: u32 = 4096;
/// The pixels that a touchpad scrolls for one notch of a wheel.
const NOTCH_PIXELS: f32 = 40.0;

/// Open a level in a window, to splash, drop things and swim in
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond view
  millpond view map.tmx --entities 200 --look classic

In the window, H lists the controls.")]
pub struct Args {
    /// Start paused
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    show: ShowArgs,
}

pub fn run(args: Args) -> Result<()> {
    let size = args.show.size;
    let viewer = Viewer::new(args.show, args.paused)?;
    let event_loop = EventLoop::new()
        .map_err(|_| anyhow!("there is no display to open a window on. {NO_WINDOW}"))?;
    let mut app = App { viewer, size, screen: None, last_frame: Instant::now(), outcome: Ok(()) };
    event_loop.run_app(&mut app).context("the connection to the display was lost")?;
    app.outcome
}

struct Screen {
    window: Arc<Window>,
    pixels: Pixels<'static>,
    /// Pixels of the window to one of the picture, each way.
    shrink: u32,
    /// The size of window that `pixels` is set up for.
    fitted: PhysicalSize<u32>,
    frame_time: Duration,
    is_covered: bool,
}

impl Screen {
    fn open(event_loop: &ActiveEventLoop, [width, height]: Size) -> Result<Self> {
        let size = LogicalSize::new(width.min(LONGEST_SIDE), height.min(LONGEST_SIDE));
        let attributes = Window::default_attributes().with_title("millpond").with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes)?);
        let surface = SurfaceTexture::new(1, 1, window.clone());
        let pixels = PixelsBuilder::new(1, 1, surface).enable_vsync(false).build()?;
        let (fitted, frame_time) = Default::default();
        Ok(Self { window, pixels, shrink: 1, fitted, frame_time, is_covered: false })
    }

    fn fit_window(&mut self, viewer: &mut Viewer) -> Result<()> {
        let refresh = self.window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
        self.frame_time = Duration::from_secs(1000) / refresh.unwrap_or(0).max(USUAL_REFRESH);
        self.fitted = self.window.inner_size();
        let longest = self.pixels.device().limits().max_texture_dimension_2d;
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
        self.pixels.resize_surface(width, height)?;
        self.pixels.resize_buffer(size[0], size[1])?;
        viewer.resize(size, self.window.scale_factor() as f32 / self.shrink as f32);
        Ok(())
    }

    /// `Pixels::render` retries for ever if the window is not the size that it was told. So this
    /// asks at the last moment, and frames are paced by a timer rather than by waiting in there.
    fn present(&mut self, viewer: &mut Viewer) -> Result<()> {
        if self.window.inner_size() != self.fitted {
            return self.fit_window(viewer);
        }
        self.window.pre_present_notify();
        self.pixels.render().context("cannot show the picture")
    }

    fn is_minimised(&self) -> bool {
        self.fitted.width == 0 || self.fitted.height == 0
    }

    fn is_seen(&self) -> bool {
        !self.is_minimised() && !self.is_covered
    }
}

struct App {
    viewer: Viewer,
    size: Size,
    screen: Option<Screen>,
    last_frame: Instant,
    outcome: Result<()>,
}

impl App {
    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        let (Some(screen), viewer) = (&mut self.screen, &mut self.viewer) else { return Ok(()) };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => viewer.quit(),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                screen.fit_window(viewer)?
            }
            WindowEvent::Occluded(is_covered) => screen.is_covered = is_covered,
            WindowEvent::Focused(false) => viewer.let_go(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => viewer.key(&event),
            WindowEvent::MouseInput { state, button, .. } => {
                viewer.button(button, state.is_pressed())
            }
            WindowEvent::CursorMoved { position, .. } => {
                viewer
                    .point_at([position.x, position.y].map(|at| at as f32 / screen.shrink as f32));
            }
            WindowEvent::MouseWheel { delta, .. } => viewer.zoom_at_pointer(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(moved) => moved.y as f32 / NOTCH_PIXELS,
            }),
            WindowEvent::RedrawRequested if screen.is_seen() => {
                let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
                viewer.frame(elapsed, screen.pixels.frame_mut())?;
                screen.present(viewer)?;
            }
            _ => {}
        }
        Ok(())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let opened = Screen::open(event_loop, self.size)
            .and_then(|screen| self.screen.insert(screen).fit_window(&mut self.viewer));
        self.outcome =
            opened.map_err(|cause| anyhow!("cannot open a window: {cause}. {NO_WINDOW}"));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.outcome.is_ok() {
            self.outcome = self.handle(event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.outcome.is_err() || self.viewer.has_quit() {
            return event_loop.exit();
        }
        event_loop.set_control_flow(ControlFlow::Wait);
        let Some(screen) = self.screen.as_ref().filter(|screen| screen.is_seen()) else { return };
        let due = self.last_frame + screen.frame_time;
        if Instant::now() < due {
            event_loop.set_control_flow(ControlFlow::WaitUntil(due));
        } else {
            screen.window.request_redraw();
        }
    }

    /// The surface must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}
