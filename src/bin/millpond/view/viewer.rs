//! What the window shows, and what its controls do.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use millpond::render::{Camera, Look, Renderer, Style, UnderwaterView};
use millpond::{EntityEdit, EntityId, limits};
use winit::event::{KeyEvent, MouseButton};

use super::hand::{self, Grip, Tool};
use super::keys::{Action, HELP, RECORDING_HELP, Steering, Thing};
use super::readout::{ALARM, Corner, PLAIN, Page, Readout};
use super::watch::Watch;
use crate::draw::{Show, ShowArgs, Size, encode_png};
use crate::output;

const ZOOM_A_NOTCH: f32 = 1.15;
const SLOW_MOTION: f32 = 0.2;
/// A frame steps through no more than this much time, and spends no longer than this on it, so
/// that a level too heavy to keep up slows down and still answers.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
const NOTICE_TIME: Duration = Duration::from_secs(3);

pub struct Viewer {
    args: ShowArgs,
    show: Show,
    watch: Option<Watch>,
    renderer: Renderer,
    style: Style,
    size: Size,
    shrink: f32,
    text_scale: usize,
    /// `None` until the camera is moved or given a zoom: till then it frames the level, whatever the window's size.
    moved_camera: Option<Camera>,
    first_camera: Camera,
    clock: Clock,
    pointer: [f32; 2],
    is_panning: bool,
    grip: Option<Grip>,
    tool: Tool,
    is_working: bool,
    /// How far along a recording the pointer asks for. It is sought once a frame, however fast that moves.
    scrub: Option<f32>,
    is_scrubbing: bool,
    swimmer: Option<EntityId>,
    steering: Steering,
    panels: Panels,
    wants_screenshot: bool,
    has_quit: bool,
}

#[derive(Debug, Default)]
struct Clock {
    is_paused: bool,
    is_slow: bool,
    /// How far the picture is from the last tick but one to the last, from 0 to 1.
    fraction: f32,
}

#[derive(Debug, Default)]
struct Panels {
    hides_readout: bool,
    shows_help: bool,
    readout: Readout,
    notice: Option<(String, Instant)>,
    /// Why the level could not be loaded again. It stays until it can.
    error: Option<String>,
}

impl Viewer {
    pub fn new(args: ShowArgs, is_paused: bool) -> Result<Self> {
        let (watch, show) = (args.path.clone().map(Watch::new), args.open()?);
        // One that is still being written would start again and again.
        let watch = watch.filter(|_| show.playback.is_none());
        let mut viewer = Self {
            watch,
            renderer: Renderer::new(),
            style: args.style(&show),
            size: args.size,
            shrink: 1.0,
            text_scale: 1,
            moved_camera: args.zoom.map(|_| args.camera(&show, args.size)),
            first_camera: args.camera(&show, args.size),
            clock: Clock { is_paused, is_slow: false, fraction: 1.0 },
            pointer: args.size.map(|side| 0.5 * side as f32),
            is_panning: false,
            grip: None,
            tool: Tool::Hand,
            is_working: false,
            scrub: None,
            is_scrubbing: false,
            swimmer: None,
            steering: Steering::default(),
            panels: Panels::default(),
            wants_screenshot: false,
            has_quit: false,
            show,
            args,
        };
        viewer.begin();
        // A camera that the renderer refuses is found before a window opens.
        viewer.show.draw(
            &mut viewer.renderer,
            &viewer.first_camera,
            &viewer.style,
            &mut [0; 4],
            [1, 1],
        )?;
        Ok(viewer)
    }

    fn begin(&mut self) {
        self.show.world.set_timing(true);
        let swimmer = self.show.world.entities().find(|entity| entity.swimmer().is_some());
        (self.swimmer, self.grip) = (swimmer.map(|swimmer| swimmer.id()), None);
        (self.is_working, self.is_scrubbing) = (false, false);
    }

    fn reload(&mut self) {
        match self.args.open() {
            Ok(show) => {
                self.style.horizon = self.args.style(&show).horizon;
                (self.show, self.panels.error) = (show, None);
                self.begin();
                self.notify("level loaded".into());
            }
            Err(error) => {
                output::note(&format!("error: {error:#}"));
                self.panels.error = Some(format!("{error:#}"));
            }
        }
    }

    fn notify(&mut self, text: String) {
        output::note(&text);
        self.panels.notice = Some((text, Instant::now()));
    }

    pub fn quit(&mut self) {
        self.has_quit = true;
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// A pixel of the picture is `shrink` of the window's, each way. `density` is the window's pixels
    /// in one of a display of ordinary sharpness.
    pub fn resize(&mut self, size: Size, shrink: f32, density: f32) {
        // Things stay as large in the window as they were.
        let change = std::mem::replace(&mut self.shrink, shrink) / shrink;
        self.moved_camera = self.moved_camera.map(|camera| zoomed(camera, change));
        self.pointer = self.pointer.map(|at| at * change);
        (self.size, self.text_scale) = (size, ((density / shrink).round() as usize).max(1));
        self.first_camera = self.args.camera(&self.show, size);
    }

    fn camera(&self) -> Camera {
        self.moved_camera.unwrap_or(self.first_camera)
    }

    fn pointed(&self) -> [f32; 2] {
        self.camera().to_world(self.pointer, self.size)
    }

    /// Moves the camera so that `point` of the world is under the pointer.
    fn anchor(&mut self, point: [f32; 2]) {
        let (camera, now) = (self.camera(), self.pointed());
        let center = [0, 1].map(|axis| camera.center[axis] + point[axis] - now[axis]);
        self.moved_camera =
            Some(camera.center(center.map(|at| at.clamp(-limits::EXTENT, limits::EXTENT))));
    }

    pub fn point_at(&mut self, pixel: [f32; 2]) {
        let held = self.pointed();
        self.pointer = pixel;
        if self.is_panning {
            self.anchor(held);
        }
        self.note_scrub();
        self.work(0);
        if let Some(grip) = self.grip.filter(|_| self.clock.is_paused) {
            let pointed = self.pointed();
            grip.place(&mut self.show.world, pointed);
        }
    }

    fn note_scrub(&mut self) {
        if self.is_scrubbing {
            self.scrub = Some((self.pointer[0] / self.size[0] as f32).clamp(0.0, 1.0));
        }
    }

    fn skip(&mut self, ticks: i64) {
        if let Show { playback: Some(playback), world, .. } = &mut self.show {
            playback.seek(world, world.tick().saturating_add_signed(ticks));
            self.clock.fraction = 1.0;
        }
    }

    fn work(&mut self, ticks: u32) {
        if self.is_working {
            let point = self.pointed();
            self.tool.apply(&mut self.show.world, point, ticks);
        }
    }

    pub fn zoom_at_pointer(&mut self, notches: f32) {
        let (held, camera) = (self.pointed(), self.camera());
        self.moved_camera = Some(zoomed(camera, ZOOM_A_NOTCH.powf(notches)));
        self.anchor(held);
    }

    pub fn button(&mut self, button: MouseButton, is_down: bool) {
        let (point, zoom) = (self.pointed(), self.camera().zoom);
        match button {
            MouseButton::Left if self.show.playback.is_some() => {
                self.is_scrubbing = is_down;
                self.note_scrub();
            }
            MouseButton::Left if self.tool != Tool::Hand => {
                (self.is_working, self.grip) = (is_down, None);
                self.work(0);
            }
            MouseButton::Left if is_down => {
                self.grip = Grip::take_or_splash(&mut self.show.world, point, zoom)
            }
            MouseButton::Left => self.grip = None,
            MouseButton::Right | MouseButton::Middle => self.is_panning = is_down,
            _ => {}
        }
    }

    /// The window lost the focus, and will not hear of keys and buttons coming up.
    pub fn let_go(&mut self) {
        (self.is_working, self.is_scrubbing) = (false, false);
        (self.grip, self.is_panning, self.steering) = (None, false, Steering::default());
    }

    pub fn key(&mut self, event: &KeyEvent) {
        let is_down = event.state.is_pressed();
        if self.steering.set(&event.logical_key, event.physical_key, is_down) {
            self.take_the_helm();
        } else if let Some(action) = Action::of(&event.logical_key)
            && is_down
            && (!event.repeat || action.repeats())
        {
            self.act(action);
        }
    }

    fn take_the_helm(&mut self) {
        self.show.script.iter_mut().for_each(|script| script.diver = None);
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Zoom(notches) => self.zoom_at_pointer(notches),
            Action::Fit => self.moved_camera = Some(self.show.fit(self.size)),
            Action::Drop(_) | Action::NextTool if self.show.playback.is_some() => {
                self.notify("a recording cannot be changed".into())
            }
            Action::Drop(thing) => self.drop(thing),
            Action::NextTool => {
                let (tool, name) = self.tool.next();
                (self.tool, self.is_working) = (tool, false);
                self.notify(format!("the pointer {name}"));
            }
            Action::Pause => self.clock.is_paused ^= true,
            Action::Step => {
                (self.clock.is_paused, self.clock.fraction) = (true, 1.0);
                self.step();
            }
            Action::StepBack => {
                self.clock.is_paused |= self.show.playback.is_some();
                self.skip(-1);
            }
            Action::Skip { seconds } => {
                self.skip(i64::from(seconds) * i64::from(self.show.world.def().tick_rate))
            }
            Action::SlowMotion => self.clock.is_slow ^= true,
            Action::NextLook => {
                let mut onwards =
                    Look::ALL.iter().cycle().skip_while(|&&look| look != self.style.look);
                self.style.look = onwards.nth(1).copied().unwrap_or_default();
            }
            Action::Underwater => {
                self.style.underwater = self.style.underwater.xor(Some(UnderwaterView::default()))
            }
            Action::Overlay(index) => {
                let all = &mut self.style.overlays;
                *[
                    &mut all.columns,
                    &mut all.grid,
                    &mut all.sleep,
                    &mut all.immersion,
                    &mut all.forces,
                ][index] ^= true;
            }
            Action::Screenshot => self.wants_screenshot = true,
            Action::Restart => self.reload(),
            Action::Readout => self.panels.hides_readout ^= true,
            Action::Help => self.panels.shows_help ^= true,
            Action::Quit => self.quit(),
        }
    }

    fn drop(&mut self, thing: Thing) {
        let point = self.pointed();
        let dropped = hand::drop(thing, &mut self.show.world, point);
        if thing == Thing::Swimmer && dropped.is_some() {
            self.swimmer = dropped;
        }
    }

    fn step(&mut self) {
        let pointed = self.pointed();
        self.grip.iter().for_each(|grip| grip.pull(&mut self.show.world, pointed));
        self.work(1);
        // The showcase's script steers after this, until a key takes its diver from it.
        if let Some(swimmer) = self.swimmer.filter(|_| self.show.playback.is_none()) {
            self.show.world.edit(swimmer, EntityEdit::Steer(self.steering.input())).ok();
        }
        self.show.step();
    }

    fn advance(&mut self, elapsed: Duration) {
        let pace = if self.clock.is_slow { SLOW_MOTION } else { 1.0 };
        let ticks = elapsed.min(LONGEST_FRAME).as_secs_f32()
            * pace
            * self.show.world.def().tick_rate as f32;
        let (due, start) = (self.clock.fraction + ticks, Instant::now());
        self.clock.fraction = due.fract();
        (0..due as u32).take_while(|_| start.elapsed() < LONGEST_FRAME).for_each(|_| self.step());
    }

    /// Moves on by `elapsed`, and draws into `rgba`.
    pub fn frame(&mut self, elapsed: Duration, rgba: &mut [u8]) -> Result<()> {
        if self.watch.as_mut().is_some_and(Watch::has_changed) {
            self.reload();
        }
        self.show.focus(&self.camera(), self.size)?;
        if let Show { playback: Some(playback), world, .. } = &mut self.show
            && let Some(share) = self.scrub.take()
        {
            let (first, last) = playback.ticks().into_inner();
            playback.seek(world, first + (f64::from(share) * (last - first) as f64).round() as u64);
        }
        if !self.clock.is_paused && !self.is_scrubbing {
            self.advance(elapsed);
        }
        if self.show.playback.as_ref().is_some_and(|it| *it.ticks().end() == self.show.world.tick())
        {
            self.clock.fraction = 1.0;
        }
        let (camera, start) = (self.camera().fraction(self.clock.fraction), Instant::now());
        self.show.draw(&mut self.renderer, &camera, &self.style, rgba, self.size)?;
        self.panels.readout.record(&self.show.world, start.elapsed(), elapsed);
        if std::mem::take(&mut self.wants_screenshot) {
            let notice = save_screenshot(rgba, self.size)
                .unwrap_or_else(|error| format!("error: {error:#}"));
            self.notify(notice);
        }
        self.write_panels(&mut Page { rgba, size: self.size, scale: self.text_scale });
        Ok(())
    }

    fn write_panels(&self, page: &mut Page<'_>) {
        let (Panels { readout, notice, error, .. }, world) = (&self.panels, &self.show.world);
        if !self.panels.hides_readout {
            let pace = match self.clock {
                Clock { is_paused: true, .. } => ", paused",
                Clock { is_slow: true, .. } => ", slow",
                _ => "",
            };
            let heading = format!("{:<18}H: help", format!("{}{pace} ", self.style.look));
            let swimmer = self.swimmer.and_then(|swimmer| world.entity(swimmer).ok());
            page.write(Corner::TopRight, &readout.text(&heading, world, swimmer), PLAIN);
        }
        let playback = self.show.playback.as_ref();
        if let Some((first, last)) = playback.map(|playback| playback.ticks().into_inner()) {
            page.draw_bar((world.tick() - first) as f64 / (last - first).max(1) as f64);
        }
        if self.panels.shows_help {
            page.write(Corner::TopLeft, playback.map_or(HELP, |_| RECORDING_HELP), PLAIN);
        }
        if let Some(error) =
            error.as_ref().or(playback.and_then(|playback| playback.fault.as_ref()))
        {
            page.write(Corner::BottomLeft, error, ALARM);
        } else if let Some((notice, _)) =
            notice.as_ref().filter(|(_, at)| at.elapsed() < NOTICE_TIME)
        {
            page.write(Corner::BottomLeft, notice, PLAIN);
        }
    }
}

fn zoomed(camera: Camera, factor: f32) -> Camera {
    camera.zoom((camera.zoom * factor).clamp(Camera::MIN_ZOOM, Camera::MAX_ZOOM))
}

/// Writes the first of millpond-1.png, millpond-2.png and so on that is not there, and says so.
fn save_screenshot(rgba: &[u8], size: Size) -> Result<String> {
    let mut names = (1_u64..).map(|number| PathBuf::from(format!("millpond-{number}.png")));
    let path = names.find(|path| !path.exists()).unwrap_or_default();
    output::write_file(&path, &encode_png(rgba, size)?)?;
    Ok(format!("saved {}", path.display()))
}
