//! Text on the picture: the readout, the help and messages.

use std::fmt::Write;
use std::time::Duration;

use font8x8::legacy::BASIC_LEGACY;
use millpond::{EntityRef, World};

use crate::draw::Size;

pub const PLAIN: [u8; 3] = [232, 238, 248];
pub const ALARM: [u8; 3] = [255, 120, 110];
/// In dots of the font.
const GLYPH: usize = 8;
const LINE: usize = 11;
const PADDING: usize = 6;
/// The weight of the newest frame in the times that are shown.
const SMOOTHING: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
}

pub struct Page<'a> {
    pub rgba: &'a mut [u8],
    pub size: Size,
    /// Pixels to a dot of the font.
    pub scale: usize,
}

impl Page<'_> {
    /// Writes on a dark panel. Long lines wrap, and what still does not fit is cut off.
    pub fn write(&mut self, corner: Corner, text: &str, color: [u8; 3]) {
        let [across, down] = self.size.map(|side| side as usize / self.scale);
        let columns = (across.saturating_sub(4 * PADDING) / GLYPH).max(1);
        let lines: Vec<Vec<char>> = text.lines().map(|line| line.chars().collect()).collect();
        let lines: Vec<&[char]> =
            lines.iter().flat_map(|line| line.chunks(columns)).take(down / LINE).collect();
        let width = lines.iter().map(|line| line.len()).max().unwrap_or(0) * GLYPH + 2 * PADDING;
        let height = lines.len() * LINE + 2 * PADDING - (LINE - GLYPH);
        let left = if corner == Corner::TopRight {
            across.saturating_sub(width + PADDING)
        } else {
            PADDING
        };
        let top = if corner == Corner::BottomLeft {
            down.saturating_sub(height + PADDING)
        } else {
            PADDING
        };
        self.shade([left, top], [width, height], |channel, _| channel / 4 + 6);
        for (row, line) in lines.iter().enumerate() {
            for (column, &letter) in line.iter().enumerate() {
                self.letter(
                    [left + PADDING + column * GLYPH, top + PADDING + row * LINE],
                    letter,
                    color,
                );
            }
        }
    }

    /// Along the bottom edge, filled to `share`.
    pub fn draw_bar(&mut self, share: f64) {
        let [across, down] = self.size.map(|side| side as usize / self.scale);
        let corner = [0, down.saturating_sub(PADDING)];
        self.shade(corner, [across, PADDING], |channel, _| channel / 4 + 6);
        self.shade(corner, [(share * across as f64) as usize, PADDING], |_, index| PLAIN[index]);
    }

    fn letter(&mut self, [left, top]: [usize; 2], letter: char, color: [u8; 3]) {
        let glyph = BASIC_LEGACY.get(letter as usize).unwrap_or(&BASIC_LEGACY['?' as usize]);
        for (y, bits) in glyph.iter().enumerate() {
            for x in (0..GLYPH).filter(|x| bits >> x & 1 == 1) {
                self.shade([left + x, top + y], [1, 1], |_, index| color[index]);
            }
        }
    }

    /// Replaces each channel in a box of dots, given its value and its index.
    fn shade(&mut self, corner: [usize; 2], size: [usize; 2], shade: impl Fn(u8, usize) -> u8) {
        let rows = self.rgba.chunks_mut(4 * self.size[0] as usize);
        for row in rows.skip(corner[1] * self.scale).take(size[1] * self.scale) {
            for pixel in row.chunks_mut(4).skip(corner[0] * self.scale).take(size[0] * self.scale) {
                (0..3).for_each(|index| pixel[index] = shade(pixel[index], index));
            }
        }
    }
}

/// The time of each stage of a step, and of drawing, smoothed so as to be legible.
#[derive(Debug, Default)]
pub struct Readout {
    milliseconds: Vec<(&'static str, f64)>,
}

impl Readout {
    pub fn record(&mut self, world: &World, drawing: Duration, frame: Duration) {
        let times = world.timings().chain([("drawing", drawing), ("frame", frame)]);
        for (index, (name, time)) in times.enumerate() {
            let now = 1e3 * time.as_secs_f64();
            match self.milliseconds.get_mut(index) {
                Some((_, shown)) => *shown += SMOOTHING * (now - *shown),
                None => self.milliseconds.push((name, now)),
            }
        }
    }

    pub fn text(&self, heading: &str, world: &World, swimmer: Option<EntityRef<'_>>) -> String {
        let (counts, mut text) = (world.counts(), format!("{heading}\n"));
        let mut line =
            |name: &str, value: String| writeln!(text, "{name:<11}{value:>15}").unwrap_or(());
        line("tick", world.tick().to_string());
        line("pools", counts.pools.to_string());
        line("columns", format!("{}/{}", counts.awake_columns, counts.columns));
        line("entities", format!("{}/{}", counts.awake_entities, counts.entities));
        line("particles", world.particles().kinds.len().to_string());
        if let Some((state, air)) = swimmer.and_then(|it| it.swim_state().zip(it.air())) {
            line(state.name(), format!("air {air:.1} s"));
        }
        self.milliseconds.iter().for_each(|(name, ms)| line(name, format!("{ms:.3} ms")));
        text
    }
}
