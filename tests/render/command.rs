//! `millpond render`, run as a user would run it.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::*;

/// The exit code, and standard error.
pub fn render(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_millpond"));
    let output =
        command.current_dir(folder).arg("render").args(arguments.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn png(folder: &Path, arguments: &str) -> Image {
    assert_eq!(render(folder, &format!("{arguments} --out out.png")), (0, String::new()));
    Image::from_png(&fs::read(folder.join("out.png")).unwrap())
}

#[test]
fn it_frames_the_liquid_wherever_that_is() {
    let folder = tempfile::tempdir().unwrap();
    let far = "pool = [{ x = -70000, y = 5000, width = 300, depth = 200, liquid = 'acid' }]";
    fs::write(folder.path().join("far.toml"), far).unwrap();
    let image = png(folder.path(), "far.toml --size 160x90");
    let is_acid = |[red, green, blue, _]: [u8; 4]| green > 100 && green > red && green / 2 > blue;
    assert_eq!(image.size, [160, 90]);
    assert!(is_acid(image.at(80, 55)) && !is_acid(image.at(5, 55)) && !is_acid(image.at(80, 5)));
}

#[test]
fn a_gif_plays_the_ticks_and_stays_close_to_the_png() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(render(folder.path(), "--size 240x135 --ticks 60 --fps 10 --out out.gif").0, 0);
    let file = fs::File::open(folder.path().join("out.gif")).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut shown, mut centiseconds) = (Image::black([240, 135]), 0);
    for frame in options.read_info(file).unwrap().into_iter().map(Result::unwrap) {
        let pixels = shown.rgba.chunks_mut(4).zip(frame.buffer.chunks(4));
        pixels.filter(|(_, new)| new[3] != 0).for_each(|(old, new)| old.copy_from_slice(new));
        centiseconds += frame.delay;
    }
    let last = png(folder.path(), "--size 240x135 --ticks 54");
    let error: u32 =
        last.rgba.iter().zip(&shown.rgba).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    assert_eq!(centiseconds, 100);
    assert!(error < 4 * 3 * 240 * 135, "a mean error of {}/255", error / (3 * 240 * 135));
}

#[test]
fn bad_input_names_its_cause_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, code, cause) in [
        ("--out a.jpg", 1, ".png or .gif"),
        ("--out a.png --size 0x9", 2, "from 1 to 8192"),
        ("--out a.png --size 9x99999", 2, "from 1 to 8192"),
        ("--out a.png --size 9x9 --zoom 0", 1, "zoom is 0"),
        ("--out a.png --size 9x9 --center nan,0", 1, "camera center"),
        ("--out a.png --look wet", 2, "low-poly"),
        ("--out a.gif --size 9x9 --ticks 4000000000", 1, "too many for a GIF"),
        ("missing.toml --out a.png", 1, "missing.toml"),
        ("--out nowhere/a.png --size 9x9", 1, "cannot write nowhere"),
    ] {
        let (status, message) = render(folder.path(), arguments);
        assert!(status == code && message.contains(cause), "{arguments}: {status}, {message}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
