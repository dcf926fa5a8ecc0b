//! `millpond view` in a real window, on a virtual display, driven by a mouse and a keyboard.
//!
//! It needs Xvfb, xdotool, ImageMagick's `import` and a Vulkan driver. Without the programs it is
//! skipped, unless `MILLPOND_REQUIRE_WINDOW` is set.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Cursor};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);
const POND: &str = "pool = [{ x = 0, y = 200, width = 480, depth = 160, basin = true }]\n";
/// A ball that takes 12 seconds to drift across the sky.
const FALL: &str = "gravity = 0\nentity = [{ x = 60, y = 100, radius = 8, velocity = [30, 0] }]\n";
/// A pixel of the window is the px of the world with the same coordinates.
const VIEW: &str = "pond.toml --size 480x360 --center 240,180 --zoom 1";

/// A process that ends with the test, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[derive(PartialEq)]
struct Image {
    rgba: Vec<u8>,
    width: usize,
}

impl Image {
    fn from_png(bytes: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut rgba).unwrap().width as usize;
        Self { rgba, width }
    }

    /// The display may round colours its own way.
    fn looks_like(&self, other: &Self) -> bool {
        (self.width, self.rgba.len()) == (other.width, other.rgba.len())
            && self.rgba.iter().zip(&other.rgba).all(|(a, b)| a.abs_diff(*b) <= 2)
    }

    fn at(&self, x: usize, y: usize) -> [u8; 4] {
        self.rgba.as_chunks().0[y * self.width + x]
    }

    fn differs_at(&self, other: &Self, x: usize, y: usize) -> bool {
        self.at(x, y).iter().zip(other.at(x, y)).any(|(a, b)| a.abs_diff(b) > 16)
    }
}

fn millpond(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_millpond"));
    command.current_dir(folder).args(arguments.split(' '));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(50));
    }
}

/// A paused viewer of the pond, alone on a display of its own.
struct Desk {
    viewer: Running,
    _server: Running,
    display: String,
    window: String,
    folder: TempDir,
}

impl Desk {
    fn open(density: &str) -> Option<Self> {
        Self::open_on(density, VIEW)
    }

    fn open_on(density: &str, view: &str) -> Option<Self> {
        let is_installed = |program: &&str| {
            env::split_paths(&env::var_os("PATH").unwrap_or_default())
                .any(|dir| dir.join(program).exists())
        };
        if let Some(missing) =
            ["Xvfb", "xdotool", "import"].into_iter().find(|it| !is_installed(it))
        {
            assert!(env::var_os("MILLPOND_REQUIRE_WINDOW").is_none(), "{missing} is not installed");
            eprintln!("skipped: {missing} is not installed");
            return None;
        }
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1024x768x24".split(' '));
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        let (display, folder) = (format!(":{}", number.unwrap().unwrap()), TempDir::new().unwrap());
        fs::write(folder.path().join("pond.toml"), POND).unwrap();
        fs::write(folder.path().join("fall.toml"), format!("{POND}{FALL}")).unwrap();
        let record =
            millpond(folder.path(), "run fall.toml --ticks 700 --record fall.recording").output();
        assert!(record.unwrap().status.success());
        let mut viewer = millpond(folder.path(), &format!("view {view} --paused"));
        viewer.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", density);
        let viewer = Running(viewer.spawn().unwrap());
        let mut desk = Self { viewer, _server: server, display, window: String::new(), folder };
        desk.window = eventually("the window", || {
            assert_eq!(desk.viewer.0.try_wait().unwrap(), None, "the viewer has ended");
            let found = desk.run("xdotool", "search --onlyvisible --name millpond")?;
            Some(String::from_utf8(found).unwrap().trim().to_owned())
        });
        desk.act("windowmove WINDOW 0 0 windowfocus --sync WINDOW mousemove 240 100");
        Some(desk)
    }

    fn run(&self, program: &str, arguments: &str) -> Option<Vec<u8>> {
        let (mut command, arguments) =
            (Command::new(program), arguments.replace("WINDOW", &self.window));
        let output =
            command.env("DISPLAY", &self.display).args(arguments.split(' ')).output().unwrap();
        output.status.success().then_some(output.stdout)
    }

    fn act(&self, actions: &str) {
        assert!(self.run("xdotool", actions).is_some(), "xdotool {actions}");
    }

    /// Waits until the window shows what `is_right` accepts.
    fn see(&self, what: &str, is_right: impl Fn(&Image) -> bool) -> Image {
        let grab = || self.run("import", "-silent -window WINDOW png32:-");
        eventually(what, || grab().map(|png| Image::from_png(&png)).filter(&is_right))
    }

    fn rendered(&self, arguments: &str) -> Image {
        let render =
            millpond(self.folder.path(), &format!("render {arguments} --out expected.png"))
                .status();
        assert!(render.unwrap().success());
        Image::from_png(&fs::read(self.folder.path().join("expected.png")).unwrap())
    }

    /// Waits until it shows what `millpond render` draws with these arguments.
    fn see_rendered(&self, arguments: &str) -> Image {
        let expected = self.rendered(arguments);
        self.see(arguments, |shown| shown.looks_like(&expected));
        expected
    }

    /// Hides the readout, which leaves the picture alone.
    fn see_pond(&self) -> Image {
        self.act("key t");
        self.see_rendered(&format!("{VIEW} --ticks 0"))
    }
}

#[test]
fn keys_change_the_look_the_overlays_and_the_tick() {
    let Some(mut desk) = Desk::open("1") else { return };
    let pond = desk.see_pond();
    desk.act("key h");
    desk.see("the help", |shown| shown.differs_at(&pond, 8, 8));
    desk.act("key h l 2 3 period period");
    let stepped =
        desk.see_rendered(&format!("{VIEW} --ticks 2 --look low-poly --overlay grid,sleep"));

    desk.act("key i");
    let saved =
        eventually("the screenshot", || fs::read(desk.folder.path().join("millpond-1.png")).ok());
    assert!(Image::from_png(&saved) == stepped);
    desk.act("key q");
    assert!(eventually("the viewer to quit", || desk.viewer.0.try_wait().unwrap()).success());
}

#[test]
fn the_pointer_splashes_drops_drags_and_moves_the_camera() {
    let Some(desk) = Desk::open("1") else { return };
    let pond = desk.see_pond();
    desk.act("key b");
    desk.see("a ball", |shown| shown.differs_at(&pond, 240, 106));
    desk.act("mousedown 1 mousemove 100 60 mouseup 1");
    desk.see("it dragged", |shown| {
        shown.differs_at(&pond, 100, 66) && !shown.differs_at(&pond, 240, 106)
    });
    desk.act("mousemove 300 150 click 1 key period period period");
    desk.see("a splash", |shown| {
        shown.differs_at(&pond, 300, 204) && !shown.differs_at(&pond, 420, 204)
    });

    desk.act("key r");
    desk.act("mousedown 3 mousemove 340 130 mouseup 3");
    desk.see_rendered("pond.toml --size 480x360 --center 200,200 --zoom 1 --ticks 0");
    desk.act("mousemove 240 180 key equal");
    let closer =
        desk.see_rendered("pond.toml --size 480x360 --center 200,200 --zoom 1.3225 --ticks 0");
    desk.act("click 5");
    desk.see("the wheel zoom out", |shown| !shown.looks_like(&closer));
    desk.act("key f");
    desk.see_rendered("pond.toml --size 480x360 --ticks 0");
}

#[test]
fn a_recording_is_stepped_and_sought_but_not_changed() {
    let Some(desk) = Desk::open_on("1", &VIEW.replace("pond.toml", "fall.recording")) else {
        return;
    };
    let see_tick = |tick: u32| {
        let expected = desk.rendered(&format!("{} --ticks {tick}", VIEW.replace("pond", "fall")));
        // The bar and any notice are below, and motes depend on the way that it came.
        let sky = |image: &Image| Image { rgba: image.rgba[..4 * 480 * 150].into(), width: 480 };
        desk.see(&format!("tick {tick}"), |shown| sky(shown).looks_like(&sky(&expected)));
    };
    for (actions, tick) in [
        ("key t b period period period", 3),
        ("key bracketright", 303),
        ("key comma", 302),
        ("key End bracketleft", 400),
        ("mousemove 120 100 click 1", 175),
        ("key Home", 0),
        ("key End p", 700),
    ] {
        desk.act(actions);
        see_tick(tick);
    }
}

#[test]
fn the_keyboard_steers_a_swimmer() {
    let Some(desk) = Desk::open("1") else { return };
    desk.see_pond();
    let suit_in = |shown: &Image, columns: std::ops::Range<usize>| {
        let mut pixels = columns.flat_map(|x| (215..355).map(move |y| shown.at(x, y)));
        pixels.any(|[red, _, blue, _]| red > 95 && red > blue)
    };
    desk.act("mousemove 300 280 key n");
    desk.see("a swimmer", |shown| suit_in(shown, 280..320) && !suit_in(shown, 2..100));
    desk.act("keydown Left keydown Down key p");
    desk.see("it swim to the left", |shown| suit_in(shown, 2..100));
}

#[test]
fn it_follows_its_file_and_keeps_the_world_while_that_is_broken() {
    let Some(desk) = Desk::open("1") else { return };
    let (pond, file) = (desk.see_pond(), desk.folder.path().join("pond.toml"));
    fs::write(&file, "pool = [{ x = ").unwrap();
    let shown = desk
        .see("the error", |shown| shown.rgba.chunks(4).any(|pixel| pixel == [255, 120, 110, 255]));
    assert!(!shown.differs_at(&pond, 240, 220));
    fs::write(&file, POND.replace("basin = true", "liquid = 'lava'")).unwrap();
    desk.see_rendered(&format!("{VIEW} --ticks 0"));
}

#[test]
fn it_survives_high_density_resizing_and_being_hidden() {
    let Some(desk) = Desk::open("2") else { return };
    let see_at =
        |size: &str| desk.see_rendered(&format!("{} --ticks 0", VIEW.replace("480x360", size)));
    desk.act("key t");
    see_at("960x720");
    for (resize, size) in [("1 1", "1x1"), ("333 211", "333x211")] {
        desk.act(&format!("windowsize WINDOW {resize}"));
        see_at(size);
    }
    desk.act("windowunmap --sync WINDOW windowmap --sync WINDOW");
    see_at("333x211");
}

#[test]
fn with_no_display_it_points_to_render() {
    let output = millpond(&env::temp_dir(), "view").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(message.contains("no display") && message.contains("millpond render"), "{message}");
}

#[test]
fn a_missing_library_or_driver_is_named() {
    let Some(desk) = Desk::open("1") else { return };
    let message_with = |variable: &str, value: &Path| {
        let mut view = millpond(desk.folder.path(), "view");
        let output = view.env("DISPLAY", &desk.display).env(variable, value).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    let libraries =
        [("xkbcommon", 0), ("xkbcommon-x11", 0), ("X11-xcb", 1), ("Xcursor", 1), ("Xi", 6)];
    for (library, version) in libraries {
        // The loader stops at the first file of the name, even an empty one.
        let (folder, name) = (TempDir::new().unwrap(), format!("lib{library}.so.{version}"));
        for name in [&name, &format!("lib{library}.so")] {
            fs::write(folder.path().join(name), "").unwrap();
        }
        let message = message_with("LD_LIBRARY_PATH", folder.path());
        assert!(message.contains(&name) && message.contains("millpond render"), "{message}");
    }
    let message = message_with("VK_ICD_FILENAMES", Path::new("none.json"));
    assert!(message.contains("no Vulkan driver"), "{message}");
}

#[test]
fn the_zoom_holds_when_the_window_is_too_large_to_draw_in_full() {
    let Some(desk) = Desk::open("1") else { return };
    desk.see_pond();
    desk.act("windowsize --sync WINDOW 4200 200");
    let expected =
        "render pond.toml --size 2100x100 --center 240,180 --zoom 0.5 --ticks 0 --out half.png";
    assert!(millpond(desk.folder.path(), expected).status().unwrap().success());
    let read = |name: &str| fs::read(desk.folder.path().join(name)).ok();
    desk.act("key i");
    let shown = eventually("the screenshot", || read("millpond-1.png"));
    assert!(Image::from_png(&shown) == Image::from_png(&read("half.png").unwrap()));
}
