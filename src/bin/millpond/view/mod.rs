//! `millpond view`: the window. This file speaks to winit, and [`viewer`] does the rest.

mod display;
mod hand;
mod keys;
mod readout;
mod screen;
mod viewer;
mod watch;

use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use crate::draw::{ShowArgs, Size};
use screen::Screen;
use viewer::Viewer;

const NO_WINDOW: &str = "`millpond render --out picture.png` draws the same picture without one";
/// The pixels that a touchpad scrolls for one notch of a wheel.
const NOTCH_PIXELS: f32 = 40.0;

/// Open a level in a window, to splash, drop things and swim in, or a recording to watch
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond view
  millpond view map.tmx --entities 200 --look classic
  millpond view match.recording --paused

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
    let event_loop = display::connect().map_err(|cause| anyhow!("{cause}. {NO_WINDOW}"))?;
    let mut app = App { viewer, size, screen: None, last_frame: Instant::now(), outcome: Ok(()) };
    event_loop.run_app(&mut app).context("the connection to the display was lost")?;
    app.outcome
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
                screen.show(viewer, elapsed)?;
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
