//! The fields of a row: an entity, and its context.
//!
//! Rows with the same fields are of one [`Class`], and are kept together. So a plain crate carries
//! nothing that only a ship needs, and a vector of rows all have the same work to do.

use crate::base::math::{Rect, Xy};
use crate::base::simd::{IntLanes, Lanes, Record, Strided};
use crate::entity::context::{
    Context, FlowKind, MOST_SLABS, Obstacle, OverlappingPools, PoolOverlap, SlabSlot,
};
use crate::entity::state::Load;
use crate::entity::state::{
    Body, Corners, Coupling, Entity, Hosting, Hull, HullShape, MassProperties, PartHead, Parts,
    Swimmer, Tags,
};

pub(crate) type Fields<'a, L = f32> = Strided<L, &'a [f32]>;
pub(crate) type FieldsMut<'a, L = f32> = Strided<L, &'a mut [f32]>;

/// The bits of a row's [`FLAGS`].
pub(crate) mod flag {
    pub const ROUND: i32 = 1;
    /// A hull's centre of mass is not at its position.
    pub const OFF_CENTRE: i32 = 1 << 1;
    pub const OF_SHAPE: i32 = ROUND | OFF_CENTRE;
    pub const HAS_CONTEXT: i32 = 1 << 2;
    /// The last search for a context failed.
    pub const IS_CROWDED: i32 = 1 << 3;
    pub const HAS_SOLIDS: i32 = 1 << 4;
    /// Left, top, right and bottom.
    pub const WALLS: [i32; 4] = [1 << 6, 1 << 7, 1 << 8, 1 << 9];
    /// Its slabs' marks say all that its triggers depend on.
    pub const IS_QUIET: i32 = 1 << 10;
    pub const OVERHANGS: i32 = 1 << 11;
    /// It has entered some liquid and not left.
    pub const IS_INSIDE: i32 = 1 << 5;
    pub const MARKS: i32 = IS_QUIET | IS_INSIDE | -1 << super::FIRST_MARK;
}

const FIRST_MARK: usize = 12;
const _: () = assert!(FIRST_MARK + 2 * MOST_SLABS <= 32);

/// What it would mean to touch a slab's liquid. Two bits among the flags.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    /// An Enter or a splash.
    Foreign = 0,
    /// Nothing, if it goes on touching it: it has no triggers, or is a second liquid.
    Pinned = 1,
    /// Nothing: it is the liquid that the entity is in.
    Known = 2,
    /// The same, and in the entity's own pool.
    Own = 3,
}

impl Mark {
    #[cfg_attr(optimised, inline(always))]
    pub fn at(self, slot: usize) -> i32 {
        (self as i32) << (FIRST_MARK + 2 * slot)
    }
}

const fn fields_of<R: Record<f32>>() -> usize {
    R::FIELDS
}

pub(crate) const BODY: usize = 0;
/// These begin a body.
pub(crate) const POSITION: usize = BODY;
pub(crate) const VELOCITY: usize = POSITION + fields_of::<Xy>();
pub(crate) const FLAGS: usize = fields_of::<Body>();
/// The context's box.
pub(crate) const BOUNDS: usize = FLAGS + 1;
const SLABS: usize = BOUNDS + fields_of::<Rect>();
const SLOT_FIELDS: usize = fields_of::<SlabSlot>();

/// What an entity is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind {
    /// Room for this many, each with this many corners. An upright body has no parts.
    pub parts: u8,
    corners: u8,
    pub is_hosted: bool,
    pub is_swimmer: bool,
    pub is_vessel: bool,
    /// If not, it is the usual one.
    has_coupling: bool,
}

impl Kind {
    pub fn of(entity: &Entity, shape: Option<&HullShape>) -> Self {
        let geometry = shape.map_or(&[][..], |shape| &shape.geometry);
        let corners = geometry.iter().map(|part| part.corners.len()).max().unwrap_or(0);
        Self {
            parts: room_for(geometry.len()),
            corners: corners.next_multiple_of(4) as u8,
            is_hosted: entity.hosting.is_some(),
            is_swimmer: entity.swimmer.is_some(),
            is_vessel: entity.load.is_some(),
            has_coupling: entity.coupling != Coupling::USUAL,
        }
    }
}

/// Large counts are rounded up, so that there are few classes.
fn room_for(count: usize) -> u8 {
    (if count <= 4 { count } else { count.next_power_of_two() }) as u8
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Class {
    /// Which part of the ripples' columns its rows read, so that those stay in cache.
    pub column_group: u32,
    pub kind: Kind,
    /// Slots for this many slabs, each with this many flow fields. Only sleepers have no slab.
    pub slabs: u8,
    pub flow_fields: u8,
    pub obstacles: u8,
    pub flow_kind: FlowKind,
    pub has_channels: bool,
    pub overlap: PoolOverlap,
    pub is_spanned: bool,
    pub is_on_a_face: bool,
    pub is_by_a_stream: bool,
}

impl Class {
    pub fn asleep(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub fn awake(kind: Kind, context: Option<&Context>, column_group: u32) -> Self {
        let Some(&Context {
            ref slabs,
            ref flow_fields,
            ref obstacles,
            flow_kind,
            has_channels,
            overlap,
            is_spanned,
            is_on_a_face,
            is_by_a_stream,
            ..
        }) = context
        else {
            return Self { column_group, kind, slabs: 1, is_spanned: true, ..Self::default() };
        };
        let flow_fields =
            flow_fields.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max().unwrap_or(0);
        let [slabs, flow_fields] =
            [room_for(slabs.len().max(1)).min(MOST_SLABS as u8), room_for(flow_fields)];
        let obstacles = room_for(obstacles.len());
        Self {
            column_group,
            kind,
            slabs,
            flow_fields,
            obstacles,
            flow_kind,
            has_channels,
            overlap,
            is_spanned,
            is_on_a_face,
            is_by_a_stream,
        }
    }

    /// Whether its rows are crates or balls with nothing near but one still slab that spans them.
    pub fn is_plain(&self) -> bool {
        let kind = Kind { has_coupling: self.kind.has_coupling, ..Kind::default() };
        let Self { overlap, is_by_a_stream, column_group, .. } = *self;
        *self == Self { overlap, is_by_a_stream, ..Self::awake(kind, None, column_group) }
    }

    /// The same, but for one slope.
    pub fn is_plain_on_a_face(&self) -> bool {
        self.is_on_a_face && Self { obstacles: 0, is_on_a_face: false, ..*self }.is_plain()
    }

    pub fn is_asleep(&self) -> bool {
        self.slabs == 0
    }
}

/// Where each record begins among the fields of a class.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Layout {
    pub class: Class,
    sides: usize,
    coupling: usize,
    flow_fields: usize,
    obstacles: usize,
    pub rivals: usize,
    pub swimmer: usize,
    pub hull: usize,
    pub mass: usize,
    pub hosting: usize,
    pub load: usize,
    parts: usize,
    pub fields: usize,
}

impl Layout {
    pub fn new(class: Class) -> Self {
        let (Class { kind, slabs, flow_fields, .. }, mut end) = (class, SLABS);
        let mut place = |count: u8, fields: usize| {
            end += usize::from(count) * fields;
            end - usize::from(count) * fields
        };
        let is_hull = u8::from(kind.parts > 0);
        place(slabs, SLOT_FIELDS);
        Self {
            class,
            sides: place(if class.is_spanned { 0 } else { slabs }, 2),
            coupling: place(kind.has_coupling.into(), fields_of::<Coupling>()),
            flow_fields: place(slabs, flow_fields.into()),
            obstacles: place(class.obstacles, fields_of::<Obstacle>()),
            rivals: place(
                (class.overlap != PoolOverlap::None).into(),
                fields_of::<OverlappingPools>(),
            ),
            swimmer: place(kind.is_swimmer.into(), fields_of::<Swimmer>()),
            hull: place(is_hull, fields_of::<Hull>()),
            mass: place(is_hull, fields_of::<MassProperties>()),
            hosting: place(kind.is_hosted.into(), fields_of::<Hosting>()),
            load: place(kind.is_vessel.into(), fields_of::<Load>()),
            parts: place(kind.parts, part_fields(kind)),
            fields: place(0, 0),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub const fn slab(slot: usize) -> usize {
        SLABS + slot * SLOT_FIELDS
    }

    /// The field of a slab's slot that names its pool.
    #[cfg_attr(optimised, inline(always))]
    pub fn reading(slot: usize) -> usize {
        Self::slab(slot + 1) - 1
    }

    /// Of a slab. That the class `is_spanned` may be known when this is compiled.
    #[cfg_attr(optimised, inline(always))]
    pub fn bounds<L: Lanes>(&self, rows: &Fields<'_, L>, slot: usize, is_spanned: bool) -> Rect<L> {
        let SlabSlot { ceiling, floor, .. } = rows.get(Self::slab(slot));
        let (left, right) = match is_spanned {
            true => (ceiling.splat(-1e9), ceiling.splat(1e9)),
            false => (rows.get(self.sides + 2 * slot), rows.get(self.sides + 2 * slot + 1)),
        };
        Rect { left, top: ceiling, right, bottom: floor }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn coupling<L: Lanes>(&self, rows: &Fields<'_, L>) -> Coupling<L> {
        let Coupling { drag, buoyancy } = Coupling::USUAL;
        match self.class.kind.has_coupling {
            true => rows.get(self.coupling),
            false => Coupling { drag: rows.zero.splat(drag), buoyancy: rows.zero.splat(buoyancy) },
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn load<L: Lanes>(&self, rows: &Fields<'_, L>) -> Option<Load<L>> {
        if self.class.kind.is_vessel { Some(rows.get(self.load)) } else { None }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn flow_field(&self, slab: usize, slot: usize) -> usize {
        self.flow_fields + slab * usize::from(self.class.flow_fields) + slot
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn obstacle(&self, slot: usize) -> usize {
        self.obstacles + slot * fields_of::<Obstacle>()
    }

    #[cfg_attr(optimised, inline(always))]
    fn part(&self, part: usize) -> usize {
        self.parts + part * part_fields(self.class.kind)
    }

    #[inline]
    pub fn entity(&self, row: Fields<'_>, tags: Tags) -> Entity {
        let kind = self.class.kind;
        Entity {
            body: row.get(BODY),
            coupling: self.coupling(&row),
            tags,
            hull: (kind.parts > 0).then(|| row.get(self.hull)),
            hosting: kind.is_hosted.then(|| row.get(self.hosting)),
            swimmer: kind.is_swimmer.then(|| row.get(self.swimmer)),
            load: self.load(&row),
        }
    }

    #[inline]
    pub fn set_entity(&self, row: &mut FieldsMut, entity: &Entity) {
        row.set(BODY, entity.body);
        if self.class.kind.has_coupling {
            row.set(self.coupling, entity.coupling);
        }
        entity.hull.iter().for_each(|&hull| row.set(self.hull, hull));
        entity.hosting.iter().for_each(|&hosting| row.set(self.hosting, hosting));
        entity.swimmer.iter().for_each(|&swimmer| row.set(self.swimmer, swimmer));
    }

    /// Fills a row of zeros, but for its context.
    pub fn set_new(&self, row: &mut FieldsMut, entity: &Entity, shape: Option<&HullShape>) {
        self.set_entity(row, entity);
        let is_off_centre = shape.is_some_and(|shape| shape.centre != Xy::default());
        row.set_flags(0, [(flag::ROUND, entity.tags.round), (flag::OFF_CENTRE, is_off_centre)]);
        let Some(shape) = shape else { return };
        row.set(self.mass, shape.properties);
        for (index, part) in shape.geometry.iter().enumerate() {
            row.set(self.part(index), part.head);
            for corner in 0..usize::from(self.class.kind.corners) {
                let point = part.points()[corner.min(part.points().len() - 1)];
                row.set(self.part(index) + corner_field(corner), point);
            }
        }
    }

    /// The row must be of the class that [`Class::awake`] gives.
    pub fn set_context(&self, row: &mut FieldsMut, context: &Context) {
        let switches = [
            (flag::HAS_CONTEXT, true),
            (flag::OVERHANGS, context.overhangs),
            (flag::HAS_SOLIDS, context.has_solids),
        ];
        row.set_flags(
            flag::OF_SHAPE,
            switches.into_iter().chain(flag::WALLS.into_iter().zip(context.walls)),
        );
        row.set(BOUNDS, context.bounds);
        if context.overlap != PoolOverlap::None {
            row.set(self.rivals, context.rivals);
        }
        for slot in 0..usize::from(self.class.obstacles) {
            row.set(
                self.obstacle(slot),
                *context.obstacles[..].get(slot).unwrap_or(&Obstacle::NONE),
            );
        }
        for slab in 0..usize::from(self.class.slabs) {
            let nowhere = Rect { left: 1e9, right: -1e9, ..Rect::default() };
            let (Rect { left, right, .. }, slot) = match context.slabs.get(slab) {
                Some(&(bounds, pool)) => (bounds, SlabSlot::new(bounds, pool)),
                None => (nowhere, SlabSlot::EMPTY),
            };
            row.set(Self::slab(slab), slot);
            if !self.class.is_spanned {
                row.set(self.sides + 2 * slab, Xy::new(left, right));
            }
            let mut fields = context.flow_fields.iter().filter(|field| field.0 == slab);
            for slot in 0..usize::from(self.class.flow_fields) {
                let place = fields.next().map_or(0, |field| field.1);
                row.set(self.flow_field(slab, slot), f32::from_bits(place));
            }
        }
    }
}

#[cfg_attr(optimised, inline(always))]
fn corner_field(corner: usize) -> usize {
    fields_of::<PartHead>() + corner * fields_of::<Xy>()
}

#[cfg_attr(optimised, inline(always))]
fn part_fields(kind: Kind) -> usize {
    corner_field(kind.corners.into())
}

impl<L: Lanes, V: AsRef<[f32]>> Strided<L, V> {
    #[cfg_attr(optimised, inline(always))]
    pub fn has(&self, flag: i32) -> L::Mask {
        L::has_flag(self.get::<L>(FLAGS).bit_pattern(), flag)
    }

    /// Whether just these `flags` are set, of those `among`.
    #[cfg_attr(optimised, inline(always))]
    pub fn is(&self, flags: i32, among: i32) -> L::Mask {
        let zero = self.zero;
        let found = self.get::<L>(FLAGS).bit_pattern() & zero.splat_int(among);
        !L::has_flag(found.minus(zero.splat_int(flags)), -1)
    }

    /// Whether no side of the box that is not a wall would stop a body that made for `target`.
    #[cfg_attr(optimised, inline(always))]
    pub fn keeps_within(&self, target: Xy<L>) -> L::Mask {
        let (bounds, [left, top, right, bottom]) = (self.get::<Rect<L>>(BOUNDS), flag::WALLS);
        let is_inside = [
            bounds.left.less_eq(target.x),
            bounds.top.less_eq(target.y),
            target.x.less_eq(bounds.right),
        ];
        (self.has(left) | is_inside[0])
            & (self.has(top) | is_inside[1])
            & (self.has(right) | is_inside[2])
            & (self.has(bottom) | target.y.less(bounds.bottom))
    }
}

impl FieldsMut<'_> {
    /// Clears all flags but those `kept`, and then sets those whose switches are on.
    #[inline]
    pub fn set_flags(&mut self, kept: i32, switches: impl IntoIterator<Item = (i32, bool)>) {
        let kept = self.get::<f32>(FLAGS).bit_pattern() & kept;
        let flags =
            switches.into_iter().fold(kept, |flags, (flag, on)| flags | (flag * i32::from(on)));
        self.set(FLAGS, f32::from_bit_pattern(flags));
    }

    pub fn forget_context(&mut self) {
        self.set_flags(flag::OF_SHAPE, []);
    }
}

/// The parts of a vector of rows.
pub(crate) struct StoredParts<'a, L> {
    pub layout: &'a Layout,
    pub rows: Fields<'a, L>,
}

impl<L: Lanes> Parts<L> for StoredParts<'_, L> {
    #[cfg_attr(optimised, inline(always))]
    fn count(&self) -> usize {
        self.layout.class.kind.parts.into()
    }

    #[cfg_attr(optimised, inline(always))]
    fn head(&self, part: usize) -> PartHead<L> {
        self.rows.get(self.layout.part(part))
    }

    #[cfg_attr(optimised, inline(always))]
    fn corners(&self, part: usize, axis: Xy<L>, out: &mut Corners<L>) -> usize {
        let count = self.layout.class.kind.corners.into();
        for (corner, out) in out[..count].iter_mut().enumerate() {
            *out = axis.rotate(self.rows.get(self.layout.part(part) + corner_field(corner)));
        }
        count
    }
}
