//! What each key does.

use millpond::SwimInput;
use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};

pub const HELP: &str = "\
click        splash, or drag a thing
E            pointer digs, fills, pours
right drag   pan
wheel + -    zoom
F            fit
C B O        drop a crate, ball, stone
N            drop a swimmer
WASD arrows  swim
space        jump
P .          pause, single step
M            slow motion
L U          look, underwater view
1 2 3 4 5    columns, grid, sleep,
             immersion, forces
I            screenshot
R            restart
T H          readout, help
Q Esc        quit";

pub const RECORDING_HELP: &str = "\
click, drag  seek, along the bar
P . ,        pause, step on, step back
[ ]          five seconds back, on
Home End     the start, the end
M            slow motion
right drag   pan
wheel + -    zoom
F            fit
L U          look, underwater view
1 2 3 4 5    columns, grid, sleep,
             immersion, forces
I            screenshot
T H          readout, help
Q Esc        quit";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    /// By this many notches of a wheel.
    Zoom(f32),
    Fit,
    NextTool,
    Drop(Thing),
    Pause,
    Step,
    /// These two are for a recording.
    StepBack,
    Skip {
        seconds: i32,
    },
    SlowMotion,
    NextLook,
    Underwater,
    /// Counted from 0, in the order of the help.
    Overlay(usize),
    Screenshot,
    Restart,
    Readout,
    Help,
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Thing {
    Crate,
    Ball,
    Stone,
    Swimmer,
}

impl Action {
    pub fn of(key: &Key) -> Option<Self> {
        let letter = match key {
            Key::Named(NamedKey::Escape) => 'q',
            Key::Named(NamedKey::F1) => 'h',
            Key::Named(NamedKey::Home) => return Some(Self::Skip { seconds: i32::MIN }),
            Key::Named(NamedKey::End) => return Some(Self::Skip { seconds: i32::MAX }),
            key => key.to_text()?.chars().next()?.to_ascii_lowercase(),
        };
        Some(match letter {
            '+' | '=' => Self::Zoom(2.0),
            '-' => Self::Zoom(-2.0),
            'f' => Self::Fit,
            'e' => Self::NextTool,
            'c' => Self::Drop(Thing::Crate),
            'b' => Self::Drop(Thing::Ball),
            'o' => Self::Drop(Thing::Stone),
            'n' => Self::Drop(Thing::Swimmer),
            'p' => Self::Pause,
            '.' => Self::Step,
            ',' => Self::StepBack,
            '[' => Self::Skip { seconds: -5 },
            ']' => Self::Skip { seconds: 5 },
            'm' => Self::SlowMotion,
            'l' => Self::NextLook,
            'u' => Self::Underwater,
            '1'..='5' => Self::Overlay(letter as usize - '1' as usize),
            'i' => Self::Screenshot,
            'r' => Self::Restart,
            't' => Self::Readout,
            'h' | '?' => Self::Help,
            'q' => Self::Quit,
            _ => return None,
        })
    }

    /// Whether holding its key down does it again and again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Zoom(_) | Self::Step | Self::StepBack | Self::Skip { .. } | Self::Drop(_)
        )
    }
}

/// The steering keys that are down: left, right, up, down and jump.
#[derive(Debug, Clone, Copy, Default)]
pub struct Steering([bool; 5]);

impl Steering {
    /// Returns whether `key` is one that steers. Like commands they go by letter, so that on no layout
    /// is one key both. Keys that type no Latin letter go by their `place`.
    pub fn set(&mut self, key: &Key, place: PhysicalKey, is_down: bool) -> bool {
        let typed = key.to_text().filter(|text| text.is_ascii()).map(str::to_ascii_lowercase);
        let code = match (typed.as_deref(), place) {
            (Some("a"), _) => KeyCode::KeyA,
            (Some("d"), _) => KeyCode::KeyD,
            (Some("w"), _) => KeyCode::KeyW,
            (Some("s"), _) => KeyCode::KeyS,
            (Some(" ") | None, PhysicalKey::Code(code)) => code,
            _ => return false,
        };
        let index = match code {
            KeyCode::KeyA | KeyCode::ArrowLeft => 0,
            KeyCode::KeyD | KeyCode::ArrowRight => 1,
            KeyCode::KeyW | KeyCode::ArrowUp => 2,
            KeyCode::KeyS | KeyCode::ArrowDown => 3,
            KeyCode::Space => 4,
            _ => return false,
        };
        self.0[index] = is_down;
        true
    }

    pub fn input(self) -> SwimInput {
        let [left, right, up, down, _] = self.0.map(f32::from);
        SwimInput::toward([right - left, down - up]).jump(self.0[4])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_no_layout_does_steering_take_a_command() {
        let steers = |typed: &str, place| {
            Steering::default().set(&Key::Character(typed.into()), PhysicalKey::Code(place), true)
        };
        // AZERTY's Q, and Dvorak's O.
        assert!(!steers("q", KeyCode::KeyA) && !steers("o", KeyCode::KeyS));
        assert!(
            steers("a", KeyCode::KeyQ) && steers("W", KeyCode::Comma) && steers("ф", KeyCode::KeyA)
        );
        for letter in (' '..='~').map(String::from).filter(|it| steers(it, KeyCode::KeyA)) {
            assert_eq!(Action::of(&Key::Character(letter.into())), None);
        }
    }
}
