//! The sizes past which a call is refused.

/// Every point lies within this many px of the origin on both axes. Entities stop at the edge.
pub const EXTENT: f32 = 1_048_576.0;
/// The most px/s along either axis, for entities and currents alike.
pub const SPEED: f32 = 20_000.0;
/// The most radians a second that an entity spins at, either way.
pub const SPIN: f32 = 100.0;
/// The longest side of an entity, in px.
pub const ENTITY_SIZE: f32 = 16_384.0;
/// The most px that ripples move a surface, up or down.
pub const RIPPLE_HEIGHT: f32 = 64.0;
/// Liquids in one world, the three built in among them.
pub const LIQUIDS: usize = 32;
/// Pools, channels and compartments in one world.
pub const POOLS: usize = 400_000;
/// Solids in one world.
pub const SOLIDS: usize = 1 << 21;
/// Columns in one world, of ripples and of channels.
pub const COLUMNS: usize = 1 << 25;
/// Entities in one world.
pub const ENTITIES: usize = 1 << 22;
/// Links in one world; also sources, forces, wave makers and painted falls, each.
pub const FEATURES: usize = 1 << 21;
/// Parts in one hull.
pub const HULL_PARTS: usize = 64;
/// Corners in one polygon.
pub const POLYGON_CORNERS: usize = 12;
/// Compartments in one hull.
pub const COMPARTMENTS: usize = 64;
/// The px of liquid over a column of a channel. No more flows into one that is this deep.
pub const CHANNEL_DEPTH: f32 = 4096.0;
