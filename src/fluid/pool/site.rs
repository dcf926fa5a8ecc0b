//! How a pool lies in the terrain: what holds its liquid, and where that is open to the air.

use crate::base::math::IRect;

/// What keeps a pool's liquid in its shape.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Hold {
    /// The game's word alone. It leaves only by links and over the rim.
    #[default]
    Declared,
    /// The same, but it also rises into the air above, and falls through holes in its floor.
    Painted,
    /// Only solids.
    Free,
}
codec!(enum Hold { 0 => Declared, 1 => Painted, 2 => Free });

/// Which way an opening leads out of a pool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Way {
    Left,
    Right,
    Down,
    Up,
}
codec!(enum Way { 0 => Left, 1 => Right, 2 => Down, 3 => Up });

/// A gap in a pool's outline with bare air beyond it. It has no width, or no height.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Outlet {
    pub way: Way,
    pub gap: IRect,
}
codec!(Outlet { way, gap });

impl Outlet {
    /// The gap, one unit thick, on its far side.
    pub fn beyond(self) -> IRect {
        let Self { way, gap } = self;
        match way {
            Way::Left => IRect { left: gap.left - 1, ..gap },
            Way::Right => IRect { right: gap.right + 1, ..gap },
            Way::Down => IRect { bottom: gap.bottom + 1, ..gap },
            Way::Up => IRect { top: gap.top - 1, ..gap },
        }
    }

    /// Where what passes it begins to fall.
    pub fn mouth(self) -> [i32; 2] {
        let beyond = self.beyond();
        [beyond.left + beyond.width() / 2, beyond.bottom]
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Site {
    pub hold: Hold,
    /// Liquid made it. It goes with the region that it is in, or when it is a dry room.
    pub is_born: bool,
    /// Its outlets, vents and openings have been found from the terrain. That waits until it is disturbed.
    pub is_surveyed: bool,
    /// Its openings have changed since it last settled, so it may now merge with a neighbour.
    pub may_merge: bool,
    /// A gap on the outline of this is no outlet: the map ends there.
    pub fence: IRect,
    pub outlets: Vec<Outlet>,
    /// The index of the entity that it is a compartment of. Its shape is then from that entity's position.
    pub hull: Option<u32>,
    /// Its liquid is in a channel's columns. Its shape gives only its ends, and its rest surface the datum.
    pub is_channel: bool,
}
codec!(Site { hold, is_born, is_surveyed, may_merge, fence, outlets, hull, is_channel });

impl Default for Site {
    fn default() -> Self {
        Self::new(Hold::Declared)
    }
}

impl Site {
    pub fn new(hold: Hold) -> Self {
        let (fence, outlets) = (IRect::WORLD, Vec::new());
        Self {
            hold,
            is_born: false,
            is_surveyed: false,
            may_merge: false,
            fence,
            outlets,
            hull: None,
            is_channel: false,
        }
    }

    /// That of the same pool under another `hold`, which is yet to be surveyed.
    pub fn held_by(&self, hold: Hold) -> Self {
        Self { is_born: self.is_born, ..Self::new(hold) }
    }

    /// That of a pool which liquid makes out of this one.
    pub fn offspring(&self) -> Self {
        Self { is_born: true, fence: self.fence, ..Self::new(self.hold) }
    }

    /// Whether it is a pool with one level, which the grid holds.
    pub fn is_plain(&self) -> bool {
        self.hull.is_none() && !self.is_channel
    }

    /// Whether its shape is a room in the terrain, which no other of its liquid overlaps.
    pub fn is_room(&self) -> bool {
        self.hold != Hold::Declared
    }

    pub fn is_fenced(&self, Outlet { way, gap }: Outlet) -> bool {
        match way {
            Way::Left => gap.left <= self.fence.left,
            Way::Right => gap.right >= self.fence.right,
            Way::Down => gap.bottom >= self.fence.bottom,
            Way::Up => false,
        }
    }

    /// Whether one that was read from bytes could be that of a pool with these `bounds`.
    pub fn is_sound(&self, bounds: IRect) -> bool {
        let fits = |outlet: &Outlet| {
            let [near, far] =
                [[outlet.gap.left, outlet.gap.top], [outlet.gap.right, outlet.gap.bottom]];
            let corners =
                [near, far].map(|[left, top]| IRect { left, top, right: left, bottom: top });
            corners.iter().all(|&corner| bounds.union(corner) == bounds)
                && outlet.beyond().is_sound()
        };
        self.outlets.iter().all(fits)
    }
}
