//! Where a tile or an object is put: flipped, stretched, turned and moved.
//!
//! Sines come from `libm`, not the platform, so that a level is the same on every machine.

/// Takes a point (x, y) to `origin` + x `across` + y `down`. Each method acts after those before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    pub origin: [f64; 2],
    pub across: [f64; 2],
    pub down: [f64; 2],
}

impl Placing {
    pub const AS_IT_IS: Self = Self { origin: [0.0; 2], across: [1.0, 0.0], down: [0.0, 1.0] };

    /// Mirrors a box of this `size` across its diagonal, from side to side, and from top to bottom, in turn.
    pub fn flipped(size: [f64; 2], [diagonal, sideways, upside_down]: [bool; 3]) -> Self {
        let turned = Self::AS_IT_IS.mapped(|[x, y]| if diagonal { [y, x] } else { [x, y] });
        let (size, mirrors) = (turned.apply(size), [sideways, upside_down]);
        turned
            .scaled(mirrors.map(|is| if is { -1.0 } else { 1.0 }))
            .moved([0, 1].map(|axis| if mirrors[axis] { size[axis] } else { 0.0 }))
    }

    fn mapped(self, map: impl Fn([f64; 2]) -> [f64; 2]) -> Self {
        Self { origin: map(self.origin), across: map(self.across), down: map(self.down) }
    }

    pub fn scaled(self, by: [f64; 2]) -> Self {
        self.mapped(|[x, y]| [x * by[0], y * by[1]])
    }

    /// Clockwise.
    pub fn turned(self, degrees: f64) -> Self {
        let (sin, cos) = libm::sincos((degrees % 360.0).to_radians());
        self.mapped(|[x, y]| [x * cos - y * sin, x * sin + y * cos])
    }

    pub fn moved(self, [x, y]: [f64; 2]) -> Self {
        Self { origin: [self.origin[0] + x, self.origin[1] + y], ..self }
    }

    pub fn apply(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| x * self.across[axis] + y * self.down[axis] + self.origin[axis])
    }
}
