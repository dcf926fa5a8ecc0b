//! The room that a pool can fill, and how its level follows from its volume.

use std::collections::VecDeque;

use crate::base::Result;
use crate::base::codec::{Decode, Decoder, Encode, Encoder, require};
use crate::base::math::{EDGE, IRect, UNITS};

/// With no rim or ceiling, its walls stand this far above the rest surface.
const FREEBOARD: i32 = 32 * UNITS as i32;

/// Liquid shallower than this, in shape units (0.01 px), is dry.
pub(crate) const FILM: f64 = 2.56;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Span {
    pub area: IRect,
    /// The volume of all the spans under this one.
    pub below: i64,
}

/// A stack of rectangles, one at each height, and so with one surface.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Shape {
    /// From the top down, each resting on the next.
    pub spans: Vec<Span>,
    /// The stretches of its top that are open to the air, left to right. None if it is sealed.
    pub vents: Vec<[i32; 2]>,
    /// The y of the surface as it was drawn.
    pub rest: i32,
    pub basin: bool,
    pub endless: bool,
    /// The stack that bodies and pictures meet, where slopes make that another. See `banks`.
    pub rooms: Option<Box<[IRect]>>,
    /// The boxes around its spans, and around its rooms.
    pub bounds: IRect,
    pub outer: IRect,
    pub widest: i32,
}

impl Shape {
    /// A basin's walls and floor are this thick, in shape units.
    pub const WALL: i32 = 16 * UNITS as i32;

    pub fn new(areas: Vec<IRect>, vents: Vec<[i32; 2]>, rest: i32) -> Self {
        let mut spans: Vec<_> = areas.into_iter().map(|area| Span { area, below: 0 }).collect();
        for index in (1..spans.len()).rev() {
            spans[index - 1].below = spans[index].below + spans[index].area.volume();
        }
        let bounds = spans.iter().fold(spans[0].area, |bounds, span| bounds.union(span.area));
        let widest = spans.iter().fold(0, |widest, span| span.area.width().max(widest));
        Self {
            spans,
            vents,
            rest,
            basin: false,
            endless: false,
            rooms: None,
            bounds,
            outer: bounds,
            widest,
        }
    }

    pub fn with_rooms(self, rooms: Option<Box<[IRect]>>) -> Self {
        let outer = rooms.iter().flatten().copied().fold(self.bounds, IRect::union);
        Self { rooms, outer, ..self }
    }

    fn rooms(&self) -> impl Iterator<Item = IRect> {
        let spans = if self.rooms.is_some() { &[] } else { &self.spans[..] };
        self.rooms.iter().flatten().copied().chain(spans.iter().map(|span| span.area))
    }

    pub fn areas(&self) -> impl DoubleEndedIterator<Item = IRect> {
        self.spans.iter().map(|span| span.area)
    }

    /// Those of them that overlap `area`.
    pub fn areas_in(&self, area: IRect) -> impl Iterator<Item = IRect> {
        let below = self.spans[self.spans.partition_point(|span| span.area.bottom <= area.top)..]
            .iter()
            .map(|span| span.area);
        below.take_while(move |span| span.top < area.bottom).filter(move |span| span.overlaps(area))
    }

    pub fn top(&self) -> IRect {
        self.spans[0].area
    }

    pub fn floor(&self) -> IRect {
        self.spans[self.spans.len() - 1].area
    }

    pub fn capacity(&self) -> i64 {
        self.spans[0].below + self.top().volume()
    }

    /// The most that it can hold under any pressure.
    pub fn most_volume(&self) -> i64 {
        self.capacity() + i64::from(self.top().width()) * i64::from(EDGE)
    }

    pub fn is_sealed(&self) -> bool {
        self.vents.is_empty()
    }

    /// The volume under `y`, in shape units.
    pub fn volume_below(&self, y: f64) -> i64 {
        let index = self.spans.partition_point(|span| f64::from(span.area.bottom) <= y);
        self.spans.get(index).map_or(0, |&Span { area, below }| {
            // Whole units are counted exactly, however large the pool.
            let depth = (f64::from(area.bottom) - y).min(area.height().into());
            let fraction = (depth.fract() * f64::from(area.width())) as i64;
            below + depth as i64 * i64::from(area.width()) + fraction
        })
    }

    /// The same within `area`.
    pub fn volume_within(&self, area: IRect, y: f64) -> i64 {
        let parts = self.areas_in(area).map(|span| span.intersection(area));
        parts
            .map(|part| {
                ((f64::from(part.bottom) - y).clamp(0.0, part.height().into())
                    * f64::from(part.width()))
                .round() as i64
            })
            .sum()
    }

    /// The span that holds the surface of `volume`, and the surface's y in shape units.
    pub fn surface_of(&self, volume: i64) -> (usize, f64) {
        let index =
            self.spans.partition_point(|span| span.below >= volume).min(self.spans.len() - 1);
        let Span { area, below } = self.spans[index];
        let (held, width) = ((volume - below).min(area.volume()), i64::from(area.width()));
        let whole = i64::from(area.bottom) - held / width;
        (index, whole as f64 - (held % width) as f64 / width as f64)
    }

    /// The same with the y in px, where a mere film on the floor counts as nothing.
    pub fn level_of(&self, volume: i64) -> (u32, f64) {
        let ((span, y), floor) = (self.surface_of(volume), f64::from(self.floor().bottom));
        (span as u32, if floor - y < FILM { floor } else { y } / f64::from(UNITS))
    }

    /// The same room as tall rectangles, each from a ceiling down to a floor. Those under a vent
    /// reach `headroom` higher.
    pub fn slabs(&self, headroom: i32, mut visit: impl FnMut(IRect)) {
        let top = self.rooms().next().unwrap_or(self.top());
        let mut open = VecDeque::new();
        let mut left = top.left;
        for &[start, end] in &self.vents {
            let start = if start == self.top().left { top.left } else { start };
            let end = if end == self.top().right { top.right } else { end };
            open.push_back(IRect { left, right: start, ..top });
            open.push_back(IRect { left: start, right: end, top: top.top - headroom, ..top });
            left = end;
        }
        open.push_back(IRect { left, ..top });
        let mut close = |slab: IRect, bottom| {
            if slab.left < slab.right {
                visit(IRect { bottom, ..slab });
            }
        };
        for (upper, lower) in self.rooms().zip(self.rooms().skip(1)) {
            // Whatever overhangs the span below ends here, on a ledge.
            while let Some(slab) = open.pop_front_if(|slab| slab.left < lower.left) {
                close(IRect { right: slab.right.min(lower.left), ..slab }, lower.top);
                if lower.left < slab.right {
                    open.push_front(IRect { left: lower.left, ..slab });
                }
            }
            while let Some(slab) = open.pop_back_if(|slab| lower.right < slab.right) {
                close(IRect { left: slab.left.max(lower.right), ..slab }, lower.top);
                if slab.left < lower.right {
                    open.push_back(IRect { right: lower.right, ..slab });
                }
            }
            if lower.left < upper.left {
                open.push_front(IRect { right: upper.left, ..lower });
            }
            if lower.right > upper.right {
                open.push_back(IRect { left: upper.right, ..lower });
            }
        }
        open.into_iter().for_each(|slab| close(slab, self.floor().bottom));
    }

    /// The floor and walls of a basin, and its lid if it is sealed.
    pub fn walls(&self) -> impl Iterator<Item = IRect> + use<> {
        let inside = self.floor();
        let top = if inside.top == -EDGE { self.rest - FREEBOARD } else { inside.top };
        let outside = IRect { top, ..inside.grown(Self::WALL) };
        let walls = [
            IRect { top: inside.bottom, ..outside },
            IRect { right: inside.left, bottom: inside.bottom, ..outside },
            IRect { left: inside.right, bottom: inside.bottom, ..outside },
            IRect { top: top - Self::WALL, bottom: top, ..outside },
        ];
        let count = if self.basin { 3 + usize::from(self.is_sealed()) } else { 0 };
        let walls = walls.into_iter().take(count);
        walls.map(|wall| wall.intersection(IRect::WORLD)).filter(|wall| wall.is_sound())
    }

    /// This shape moved, unless that takes it out of the world.
    pub fn shifted(&self, [x, y]: [i32; 2]) -> Option<Self> {
        let x = if self.endless { 0 } else { x };
        let shift = |area: IRect| match area.top == -EDGE {
            true => IRect { top: -EDGE, ..area.shifted([x, y]) },
            false => area.shifted([x, y]),
        };
        let areas: Vec<_> = self.areas().map(shift).collect();
        let vents = self.vents.iter().map(|vent| vent.map(|end| end + x)).collect();
        let rooms = self.rooms.as_ref().map(|_| self.rooms().map(shift).collect());
        (self.rooms().all(|area| shift(area).is_sound()) && self.rest + y >= -EDGE).then(|| Self {
            basin: self.basin,
            endless: self.endless,
            ..Self::new(areas, vents, self.rest + y).with_rooms(rooms)
        })
    }
}

impl Encode for Shape {
    fn encode(&self, out: &mut impl Encoder) {
        out.list("spans", self.spans.iter().map(|span| span.area));
        out.field("vents", &self.vents[..]);
        out.scaled("rest", self.rest, UNITS.into());
        out.field("basin", &self.basin);
        out.field("endless", &self.endless);
        out.field("widened", self.rooms.as_deref().unwrap_or_default());
    }
}

impl Decode for Shape {
    fn decode(input: &mut Decoder) -> Result<Self> {
        let (areas, vents) = <(Vec<IRect>, Vec<[i32; 2]>)>::decode(input)?;
        let (rest, [basin, endless]) = <(i32, [bool; 2])>::decode(input)?;
        let rooms: Vec<IRect> = input.since(2)?;
        require(
            is_stack(&areas)
                && (areas.len() == 1 || !(basin || endless))
                && (areas[0].top..areas[areas.len() - 1].bottom).contains(&rest)
                && vents.iter().all(|vent| vent[0] < vent[1])
                && [&[areas[0].left], vents.as_flattened(), &[areas[0].right]].concat().is_sorted(),
            "a pool of impossible shape",
        )?;
        let shape = Self { basin, endless, ..Self::new(areas, vents, rest) };
        let shape = shape.with_rooms((!rooms.is_empty()).then(|| rooms.into()));
        let fits = |rooms: &[IRect]| {
            is_stack(rooms)
                && rooms[0].union(shape.top()).width() == rooms[0].width()
                && (rooms[0].top, rooms[rooms.len() - 1].bottom)
                    == (shape.bounds.top, shape.bounds.bottom)
        };
        require(shape.rooms.as_deref().is_none_or(fits), "a pool of impossible shape")
            .map(|()| shape)
    }
}

fn is_stack(areas: &[IRect]) -> bool {
    let rests_on = |upper: IRect, lower: IRect| {
        upper.bottom == lower.top && upper.left < lower.right && lower.left < upper.right
    };
    !areas.is_empty()
        && areas.iter().all(|area| area.is_sound())
        && areas.windows(2).all(|pair| rests_on(pair[0], pair[1]))
}
