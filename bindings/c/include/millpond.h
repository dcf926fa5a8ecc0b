// millpond: 2D liquid for games. MIT or Apache-2.0. README.md, in the folder above, is the manual.
//
// - Units are px and seconds, y points down, and angles are radians clockwise on screen.
// - A call that can fail returns an MpStatus, and mp_last_error() says why. It has changed nothing.
// - Start every def from its _default() function, and leave `reserved` alone.
// - Pointers are read during the call and not kept. Text is UTF-8.
// - `result` is written only on success, and with a `found` only if that is true. But a call that
//   makes something to free sets it to null when it fails.
// - `buffer` has room for `capacity` items, and `count` is set to how many there are. If they do
//   not fit, none is written, and the status is MP_ERROR_SHORT_BUFFER.
// - Many threads may read a world at once. A call that changes it must have it to itself.


#ifndef MILLPOND_H
#define MILLPOND_H

// Made by cbindgen from ../src. To change it, see ../generate/main.rs.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// No number. It is not NaN, so that a NaN which comes from a bug is still refused.
#define MP_UNSET (-1e10f)

// The release that this header is of: 10,000 times its major number, 100 times its minor, and its patch.
#define MP_VERSION 200

// What liquid meets at one end of a channel.
enum MpChannelEnd
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is turned back.
  MP_CHANNEL_END_WALL = 0,
  // It runs out: into a pool that stands against the end, or else as a fall.
  MP_CHANNEL_END_OPEN = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpChannelEnd MpChannelEnd;
#else
typedef uint32_t MpChannelEnd;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a call went. Any but the first has changed nothing, unless it is a panic. A later release may
// add more.
enum MpStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was done.
  MP_OK = 0,
  // A pointer was null.
  MP_ERROR_NULL_POINTER = 1,
  // A buffer was too short. The count says how long it must be.
  MP_ERROR_SHORT_BUFFER = 2,
  // An argument makes no sense, such as an unknown enum, or a def that did not start as a default.
  MP_ERROR_INVALID = 3,
  // A number was out of range, or not finite.
  MP_ERROR_OUT_OF_RANGE = 4,
  // An id names nothing.
  MP_ERROR_STALE = 5,
  // Another thing of the kind has the name.
  MP_ERROR_NAME_TAKEN = 6,
  // It would pass one of the world's limits.
  MP_ERROR_TOO_MANY = 7,
  // Saved bytes are damaged, or in a newer format.
  MP_ERROR_BAD_SAVE = 8,
  // A level could not be read.
  MP_ERROR_BAD_LEVEL = 9,
  // millpond has a bug. If the world was being changed, it can now only be freed.
  MP_ERROR_PANIC = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpStatus MpStatus;
#else
typedef uint32_t MpStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a particle is. A later release may add more.
enum MpParticleKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Thrown up by a splash, a wake or a waterfall.
  MP_PARTICLE_KIND_DROPLET = 0,
  // Rises from a liquid that glows.
  MP_PARTICLE_KIND_EMBER = 1,
  // Rises through the liquid.
  MP_PARTICLE_KIND_BUBBLE = 2,
  // Drifts in a current.
  MP_PARTICLE_KIND_MOTE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpParticleKind MpParticleKind;
#else
typedef uint32_t MpParticleKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The outline of a part.
enum MpPartShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A rectangle of its size.
  MP_PART_SHAPE_RECT = 0,
  // A disc of its radius.
  MP_PART_SHAPE_CIRCLE = 1,
  // A convex polygon of its corners.
  MP_PART_SHAPE_POLYGON = 2,
  // A float of its radius.
  MP_PART_SHAPE_PONTOON = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpPartShape MpPartShape;
#else
typedef uint32_t MpPartShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The outline of an entity.
enum MpEntityShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A box of its size.
  MP_ENTITY_SHAPE_RECT = 0,
  // A disc of its radius.
  MP_ENTITY_SHAPE_CIRCLE = 1,
  // Its parts.
  MP_ENTITY_SHAPE_HULL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpEntityShape MpEntityShape;
#else
typedef uint32_t MpEntityShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a swimmer stands to the liquid. A later release may add more.
enum MpSwimState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Out of it, or not a swimmer.
  MP_SWIM_STATE_DRY = 0,
  // In it, and on foot.
  MP_SWIM_STATE_WADING = 1,
  // Afloat, with its head out.
  MP_SWIM_STATE_SWIMMING = 2,
  // Swimming with its head under.
  MP_SWIM_STATE_DIVING = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpSwimState MpSwimState;
#else
typedef uint32_t MpSwimState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of event. A later release may add more.
enum MpEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // An entity touched a liquid that it was not in. Exactly one Exit follows.
  MP_EVENT_KIND_ENTER = 0,
  // An entity left a liquid.
  MP_EVENT_KIND_EXIT = 1,
  // Something crossed the surface, with a speed and a width.
  MP_EVENT_KIND_SPLASH = 2,
  // Something cuts the surface, with a speed.
  MP_EVENT_KIND_WAKE = 3,
  // An entity was harmed, by an amount.
  MP_EVENT_KIND_DAMAGE = 4,
  // A swimmer has a new swim state.
  MP_EVENT_KIND_SWIM = 5,
  // A swimmer's air reached zero.
  MP_EVENT_KIND_OUT_OF_AIR = 6,
  // A pool's last liquid left it.
  MP_EVENT_KIND_RAN_DRY = 7,
  // A pool's liquid reached its ceiling or rim.
  MP_EVENT_KIND_FILLED = 8,
  // A pool began to spill over its rim.
  MP_EVENT_KIND_OVERFLOWED = 9,
  // A moving solid has left an entity no room.
  MP_EVENT_KIND_CRUSHED = 10,
  // Liquid has made a new pool.
  MP_EVENT_KIND_FORMED = 11,
  // A pool has become one liquid with the other pool.
  MP_EVENT_KIND_MERGED = 12,
  // A pool has parted from the other pool.
  MP_EVENT_KIND_SPLIT = 13,
  // A pool that liquid made has emptied, and is removed.
  MP_EVENT_KIND_DRIED_UP = 14,
  // The other liquid came, and the two reacted.
  MP_EVENT_KIND_REACTED = 15,
  // Liquid found a hollow, but the world has as many pools as it may.
  MP_EVENT_KIND_POOL_LIMIT = 16,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpEventKind MpEventKind;
#else
typedef uint32_t MpEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an entity was harmed by.
enum MpDamageCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The liquid that it is in.
  MP_DAMAGE_CAUSE_LIQUID = 0,
  // Having no air.
  MP_DAMAGE_CAUSE_DROWNING = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpDamageCause MpDamageCause;
#else
typedef uint32_t MpDamageCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The outline of a footprint.
enum MpFootprintShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // All of the pool.
  MP_FOOTPRINT_SHAPE_WHOLE_POOL = 0,
  // The ellipse that fills its size.
  MP_FOOTPRINT_SHAPE_ELLIPSE = 1,
  // The rectangle that fills its size.
  MP_FOOTPRINT_SHAPE_RECT = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpFootprintShape MpFootprintShape;
#else
typedef uint32_t MpFootprintShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which way a force pushes.
enum MpForceMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Along its vector, which is in px/s².
  MP_FORCE_MODE_DIRECTIONAL = 0,
  // Away from its centre, by its acceleration.
  MP_FORCE_MODE_RADIAL = 1,
  // Round its centre, by its acceleration.
  MP_FORCE_MODE_VORTEX = 2,
  // Towards the velocity that its vector is, in px/s.
  MP_FORCE_MODE_CURRENT = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpForceMode MpForceMode;
#else
typedef uint32_t MpForceMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a source does.
enum MpSourceMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A spring or a pipe.
  MP_SOURCE_MODE_ADD = 0,
  // A drain.
  MP_SOURCE_MODE_REMOVE = 1,
  // Adds or removes to hold a level.
  MP_SOURCE_MODE_RELAX = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpSourceMode MpSourceMode;
#else
typedef uint32_t MpSourceMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What two free liquids make where they meet.
enum MpReaction
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The lighter lies on the heavier, as every pair does at first.
  MP_REACTION_INERT = 0,
  // Rock.
  MP_REACTION_SOLID = 1,
  // Equal parts of both become as much of another liquid.
  MP_REACTION_LIQUID = 2,
  // Equal parts of both are gone.
  MP_REACTION_NOTHING = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpReaction MpReaction;
#else
typedef uint32_t MpReaction;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Ripples that are ready tuned.
enum MpRipplePreset
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Slow, and soon still.
  MP_RIPPLE_PRESET_CALM_LAKE = 0,
  // Quick and lasting.
  MP_RIPPLE_PRESET_RIVER = 1,
  // Thick and heavy.
  MP_RIPPLE_PRESET_LAVA = 2,
  // Tight and lively.
  MP_RIPPLE_PRESET_ACID = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MpRipplePreset MpRipplePreset;
#else
typedef uint32_t MpRipplePreset;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Bytes that the library made, for the caller to free.
typedef struct MpBytes MpBytes;

// A scene, a Tiled map, levels of an LDtk project or a saved world, read and ready to run.
typedef struct MpLevel MpLevel;

// A world at one tick, for rollback.
typedef struct MpSnapshot MpSnapshot;

// Liquid, and all that is in it.
typedef struct MpWorld MpWorld;

// A point, a size or a vector.
typedef struct MpVec2 {
  // Rightwards.
  float x;
  // Downwards, unless a frame says otherwise.
  float y;
} MpVec2;

// Names one of a world's liquids: a built-in one, or one that was added.
typedef uint32_t MpLiquidId;

// Liquid over a bed of any profile: a river, a beach or a tank.
typedef struct MpChannelDef {
  // Unique among a world's pools and channels, or null.
  const char *name;
  // Points from left to right, in px. With none, it lies on the solids under its surface.
  const struct MpVec2 *bed;
  // How many.
  size_t bed_count;
  // The same for its surface at the start. It is dry beyond this.
  const struct MpVec2 *surface;
  // How many.
  size_t surface_count;
  // About how wide each column is, in px. By default 6.
  float column_width;
  // What it holds. By default water.
  MpLiquidId liquid;
  // How rough the bed is. By default 0.01.
  float friction;
  // The share of its speed that the liquid loses in a second besides. By default 0.1.
  float damping;
  // Its left end. By default a wall.
  MpChannelEnd left;
  // Its right end. By default a wall.
  MpChannelEnd right;
  // The px² a second that come in at its left end.
  float inflow;
  uint64_t reserved[8];
} MpChannelDef;

// Names one pool, compartment or channel.
typedef struct MpPoolId {
  // No other living one has it, so it can index your own arrays.
  uint32_t index;
  // 0 if it names none.
  uint32_t generation;
} MpPoolId;

// Names one entity.
typedef struct MpEntityId {
  // No other living one has it, so it can index your own arrays.
  uint32_t index;
  // 0 if it names none.
  uint32_t generation;
} MpEntityId;

// A number, or MP_UNSET.
typedef float MpOptional;

// A pool, compartment or channel as it is now.
typedef struct MpPool {
  // Its id.
  struct MpPoolId id;
  // The entity that it is a compartment of, if any.
  struct MpEntityId entity;
  // Its leftmost x, and the y of its rest surface as it was drawn, in px.
  struct MpVec2 position;
  // Its greatest width, and its depth below that, in px.
  struct MpVec2 size;
  // What it holds, in px².
  double volume;
  // The px² that it holds up to its ceiling or rim, or with neither to the top of the world.
  double capacity;
  // The y of its surface without ripples or swell, in px.
  float level;
  // The y of its ceiling or rim, in px. Unset if it can rise for ever.
  MpOptional top;
  // What it holds.
  MpLiquidId liquid;
  // Whether its ripples or its level are on the move.
  bool awake;
  uint64_t reserved[4];
} MpPool;

// One column of a channel.
typedef struct MpChannelColumn {
  // Of its middle, in px.
  float x;
  // The y of the ground under it, in px.
  float bed;
  // In px.
  float depth;
  // Rightwards, in px/s.
  float speed;
} MpChannelColumn;

// What to make a mesh of.
typedef struct MpMeshDef {
  // The top left corner of the view, in px.
  struct MpVec2 position;
  // The width and height of the view, in px.
  struct MpVec2 size;
  // How far between the last two ticks, from 0 to 1. By default 1.
  float fraction;
  // Between points along a surface, in px. By default 3.
  float spacing;
  // Of the surface line, in px. At 0 there is none. By default 2.
  float line_width;
  // How far foam reaches from a shore, in px. By default 20.
  float shore_foam;
  uint64_t reserved[4];
} MpMeshDef;

// A colour that is not premultiplied.
typedef struct MpRgba {
  // Red.
  uint8_t r;
  // Green.
  uint8_t g;
  // Blue.
  uint8_t b;
  // Alpha.
  uint8_t a;
} MpRgba;

// One corner of a triangle of liquid. It is 32 bytes, with no padding.
typedef struct MpVertex {
  // In px.
  struct MpVec2 position;
  // Shaded by depth.
  struct MpRgba color;
  // The px below the highest level of the connected liquid.
  float depth;
  // The liquid's velocity, in px/s.
  struct MpVec2 flow;
  // How much foam is on the surface above, from 0 to 1.
  float foam;
  // What it is.
  MpLiquidId liquid;
} MpVertex;

// One droplet, ember, bubble or mote.
typedef struct MpParticle {
  // In px.
  struct MpVec2 position;
  // In px/s.
  struct MpVec2 velocity;
  // Its diameter, in px.
  float size;
  // From 0 at birth to 1 at death.
  float age;
  // What it is.
  MpParticleKind kind;
  // The liquid that it came from.
  MpLiquidId liquid;
} MpParticle;

// One piece of a hull.
typedef struct MpPart {
  // Its outline. By default a rectangle.
  MpPartShape shape;
  // A rectangle's width and height, in px.
  struct MpVec2 size;
  // That of a disc or a pontoon, in px.
  float radius;
  // A polygon's corners from its offset, in order either way round.
  struct MpVec2 corners[12];
  // How many of those there are.
  uint32_t corner_count;
  // From the entity's position, in px.
  struct MpVec2 offset;
  // About its offset, in radians.
  float angle;
  // Its own density, for a keel or a load.
  MpOptional density;
  uint64_t reserved[4];
} MpPart;

// A rectangular hollow in a hull, which becomes a pool that moves with it.
typedef struct MpCompartmentDef {
  // Unique among a world's pools, or null.
  const char *name;
  // Of its centre from the entity's position, in px.
  struct MpVec2 offset;
  // Its width and height, in px.
  struct MpVec2 size;
  // The px² of liquid in it at the start.
  double volume;
  // What that is. By default water.
  MpLiquidId liquid;
  uint64_t reserved[4];
} MpCompartmentDef;

// How a character swims and breathes.
typedef struct MpSwimmerDef {
  // How long it can hold its breath, in seconds. By default 10.
  float air;
  // Damage a second while it has no air. By default 10.
  float drowning_damage;
  // In px/s. By default 100.
  float swim_speed;
  // In px/s. By default 160.
  float walk_speed;
  // In px/s. By default 260.
  float jump_speed;
  // It swims once this share of its height is under. By default 0.65.
  float swim_depth;
  // The share of gravity that it feels with its head under. By default 0.15.
  float gravity_scale;
  // It climbs a bank this many px over the surface. By default 20.
  float climb_height;
  // If not, it walks on the bottom. By default it can.
  bool can_swim;
  // Whether it rises when not steered up or down. By default it does.
  bool floats;
  uint64_t reserved[4];
} MpSwimmerDef;

// Something that falls, floats or sinks.
typedef struct MpEntityDef {
  // Unique among a world's entities, or null.
  const char *name;
  // A hull's parts.
  const struct MpPart *parts;
  // How many.
  size_t part_count;
  // Hollows in it.
  const struct MpCompartmentDef *compartments;
  // How many.
  size_t compartment_count;
  // Yours to use.
  uint64_t user_data;
  // Its outline. By default a box.
  MpEntityShape shape;
  // A box's width and height, in px.
  struct MpVec2 size;
  // A disc's, in px.
  float radius;
  // Its centre, or the point from which a hull's parts are placed, in px.
  struct MpVec2 position;
  // In px/s.
  struct MpVec2 velocity;
  // In radians, clockwise on screen.
  float angle;
  // In radians a second.
  float spin;
  // Water is 1. By default 0.5.
  float density;
  // About how many times a second the liquid brings it to its own speed. By default 2.
  float drag;
  // The same for turning. By default 1.
  float angular_drag;
  // Multiplies the liquid's hold on it. By default 1.
  float buoyancy;
  // A hull or hosted entity makes a wake above this many px/s. By default 60.
  float wake_speed;
  // It splashes when it enters faster than this. By default 30.
  float splash_speed;
  // Only pools that share one of these bits affect it. By default all are set.
  uint32_t layers;
  // How it swims, if it does.
  struct MpSwimmerDef swimmer;
  // Whether it is a character that wades, swims and breathes.
  bool swims;
  // Whether it turns. It does in a hull's default.
  bool rotates;
  // Whether harmful liquids damage it. By default they do.
  bool takes_damage;
  // Whether the game's own physics moves it.
  bool hosted;
  // Whether it is solid to other entities, and bears their weight.
  bool platform;
  // Whether it stays where it is put.
  bool fixed;
  uint64_t reserved[8];
} MpEntityDef;

// What a player asks of a swimmer. It holds until replaced.
typedef struct MpSwimInput {
  // The swimmer.
  struct MpEntityId entity;
  // Each part from -1 to 1, with y down.
  struct MpVec2 direction;
  // Jumps from the ground, swims up, and leaps out at the surface.
  bool jump;
} MpSwimInput;

// An entity as it is now.
typedef struct MpEntity {
  // Its id.
  struct MpEntityId id;
  // As it was given.
  uint64_t user_data;
  // Its centre, or the point from which a hull's parts are placed, in px.
  struct MpVec2 position;
  // Of its centre of mass, in px/s.
  struct MpVec2 velocity;
  // In radians, from -π to π.
  float angle;
  // In radians a second.
  float spin;
  // The share of it that is in liquid.
  float immersion;
  // All that it has taken so far.
  float damage;
  // Its area in px² times its density.
  float mass;
  // A swimmer's, in seconds.
  MpOptional air;
  // The platform or hull that holds it up, if any.
  struct MpEntityId standing_on;
  // What it is attached to, if anything.
  struct MpEntityId attached_to;
  // The compartment that it is in, if any.
  struct MpPoolId compartment;
  // How it stands to the liquid.
  MpSwimState swim_state;
  // Whether it is a swimmer that stands on a solid.
  bool grounded;
  // Whether it is at rest and costs nothing.
  bool asleep;
  uint64_t reserved[4];
} MpEntity;

// One entity's motion, for reading many at once.
typedef struct MpEntityState {
  // Whose it is.
  struct MpEntityId entity;
  // As it was given.
  uint64_t user_data;
  // Its centre, or the point from which a hull's parts are placed, in px.
  struct MpVec2 position;
  // Of its centre of mass, in px/s.
  struct MpVec2 velocity;
  // In radians, from -π to π.
  float angle;
  // In radians a second.
  float spin;
  // The share of it that was in liquid for the last step.
  float immersion;
  // All that it has taken so far.
  float damage;
  // Whether it is at rest and costs nothing.
  bool asleep;
  uint64_t reserved[1];
} MpEntityState;

// Names one solid.
typedef struct MpSolidId {
  // No other living one has it, so it can index your own arrays.
  uint32_t index;
  // 0 if it names none.
  uint32_t generation;
} MpSolidId;

// One thing that happened. Fields that its kind does not name are zero.
typedef struct MpEvent {
  // The world's tick once the step that delivered it had run.
  uint64_t tick;
  // What happened.
  MpEventKind kind;
  // In which liquid.
  MpLiquidId liquid;
  // To whom, if anyone. It may since have been despawned.
  struct MpEntityId entity;
  // In which pool, if any. It may since have been removed.
  struct MpPoolId pool;
  // Where, in px.
  struct MpVec2 position;
  // That of a splash or a wake, in px/s.
  float speed;
  // That of a splash, in px.
  float width;
  // The health that damage takes off.
  float amount;
  // What a swimmer now is.
  MpSwimState swim_state;
  // The one that crushes.
  struct MpSolidId solid;
  // The one that it merged with or split from.
  struct MpPoolId other_pool;
  // The one that it reacted with.
  MpLiquidId other_liquid;
  // What damage comes from.
  MpDamageCause cause;
  uint64_t reserved[2];
} MpEvent;

// Where, when and in which order a source, force or wave maker acts.
typedef struct MpPlacement {
  // Its pool. With none, the pool at its centre, or else the first below that.
  struct MpPoolId pool;
  // The outline of its footprint. By default the whole pool.
  MpFootprintShape shape;
  // That of its footprint, in px.
  struct MpVec2 center;
  // The whole width and height of that, in px.
  struct MpVec2 size;
  // In radians, clockwise on screen.
  float angle;
  // The effect fades to nothing over this many px inside the outline.
  float feather;
  // Of two that compete, the higher has its way.
  int32_t priority;
  // It ends after acting for this many seconds.
  MpOptional duration;
  // While this is off it waits. By default it is on.
  bool enabled;
  uint64_t reserved[4];
} MpPlacement;

// Something that sets liquid moving, and so carries what is in it.
typedef struct MpForceDef {
  // Where and when.
  struct MpPlacement placement;
  // Which way it pushes. By default it is directional.
  MpForceMode mode;
  // How hard a directional force or a current pushes.
  struct MpVec2 vector;
  // How hard a radial force or a vortex does, in px/s².
  float acceleration;
  // About how many times a second the liquid gets up to speed. By default 2.
  float response;
  uint64_t reserved[8];
} MpForceDef;

// Names one force.
typedef struct MpForceId {
  // No other living one has it, so it can index your own arrays.
  uint32_t index;
  // 0 if it names none.
  uint32_t generation;
} MpForceId;

// An opening between two pools of one liquid. With a compartment at either end it moves with that
// hull, and its x and y are from the hull's position.
typedef struct MpLinkDef {
  // One pool. Flow from it counts as positive.
  struct MpPoolId from;
  // The other.
  struct MpPoolId to;
  // Of its centre. If it is unset, it meets each pool at the point nearest to the other.
  MpOptional x;
  // Of its centre, in px.
  float y;
  // Its height in px, or a hatch's width.
  float size;
  // From 0 (shut) to 1, the default.
  float open;
  // Whether it lies flat in a floor.
  bool hatch;
  uint64_t reserved[8];
} MpLinkDef;

// Names one link.
typedef struct MpLinkId {
  // No other living one has it, so it can index your own arrays.
  uint32_t index;
  // 0 if it names none.
  uint32_t generation;
} MpLinkId;

// Something that changes a pool's volume.
typedef struct MpSourceDef {
  // Where and when.
  struct MpPlacement placement;
  // It ends once it has moved exactly this many px². By default infinity.
  double total;
  // What it does. By default it adds.
  MpSourceMode mode;
  // In px² a second. When it holds a level, the most that it may move.
  float rate;
  // That of what it adds, in px/s.
  struct MpVec2 velocity;
  // It holds the level this many px below the pool's rest surface.
  float offset;
  // About how many times a second it closes the gap to that. By default 2.
  float response;
  // What a spout pours. By default water; any other makes it a spout.
  MpLiquidId liquid;
  // Whether it names no pool, and pours at its centre, from where the liquid finds its own way.
  bool spout;
  uint64_t reserved[8];
} MpSourceDef;

// Names one source.
typedef struct MpSourceId {
  // No other living one has it, so it can index your own arrays.
  uint32_t index;
  // 0 if it names none.
  uint32_t generation;
} MpSourceId;

// Something that drives the surface, where its footprint crosses it, towards a travelling wave.
typedef struct MpWaveMakerDef {
  // Where and when.
  struct MpPlacement placement;
  // From rest to crest, in px.
  float amplitude;
  // In px.
  float wavelength;
  // Crests a second. By default 1.
  float frequency;
  // 1, the default, travels rightwards, and -1 leftwards. At 0 it all rises as one.
  float direction;
  // In radians. At 0 it starts with a crest at its centre.
  float phase;
  // About how many times a second the surface reaches the target. By default 10.
  float response;
  // Whether it acts once, and then waits to be restarted.
  bool one_shot;
  uint64_t reserved[8];
} MpWaveMakerDef;

// Names one wave maker.
typedef struct MpWaveMakerId {
  // No other living one has it, so it can index your own arrays.
  uint32_t index;
  // 0 if it names none.
  uint32_t generation;
} MpWaveMakerId;

// A host's units and axes, which poses, forces and points are in. All else is in px, with y down.
typedef struct MpFrame {
  // Pixels in the host's unit of length.
  float scale;
  // The mass, to the host, of one square unit of water.
  float water_density;
  // The host's, downwards. If it is set, a world whose gravity differs refuses the frame.
  MpOptional gravity;
  // The host's ticks in a second. Unless it is 0, a world at another rate refuses the frame.
  uint32_t tick_rate;
  // Whether the host's y points up. Angles and torques then change sign too.
  bool y_up;
  uint64_t reserved[4];
} MpFrame;

// Where a hosted entity is and how it moves, in the host's units.
typedef struct MpPose {
  // Whose it is.
  struct MpEntityId entity;
  // Its centre, or the point from which a hull's parts are placed.
  struct MpVec2 position;
  // Of its centre of mass.
  struct MpVec2 velocity;
  // In radians, from +x towards +y.
  float angle;
  // In radians a second.
  float spin;
  // If not, it is swept from where it was, and Enters whatever lies between.
  bool teleport;
} MpPose;

// What the liquid did to a hosted entity on the last tick, in the host's units.
typedef struct MpHostedForce {
  // Whose it is.
  struct MpEntityId entity;
  // As it was given.
  uint64_t user_data;
  // To apply at its centre of mass for one tick. Gravity is the host's.
  struct MpVec2 force;
  // About its centre of mass.
  float torque;
  // From 0 to 1.
  float immersion;
  // The mean over what is wet.
  struct MpVec2 liquid_velocity;
  // The velocity that a swimming character is making for.
  struct MpVec2 swim_velocity;
  // How it stands to the liquid.
  MpSwimState swim_state;
  // A swimmer's, in seconds.
  MpOptional air;
  // All that it has taken so far.
  float damage;
  uint64_t reserved[1];
} MpHostedForce;

// The points of a rope, cloth or jelly.
typedef struct MpPointDef {
  // A point goes from dry to wet over this many px. By default 4.
  float thickness;
  // Water is 1. By default 0.5.
  float density;
  // As for an entity. By default 2.
  float drag;
  // As for an entity.
  uint32_t layers;
  uint64_t reserved[4];
} MpPointDef;

// Corrects what part of a map is taken as.
typedef struct MpOverride {
  // `water`, `lava`, `acid`, `solid`, `one_way` or `ignore`.
  const char *role;
  // Which part, such as `layer:Sea` or `intgrid:2`.
  const char *selector;
} MpOverride;

// A file in memory.
typedef struct MpFile {
  // As a level would refer to it.
  const char *path;
  // What is in it.
  const uint8_t *bytes;
  // In bytes.
  size_t length;
} MpFile;

// Chooses levels from a project, and corrects what is taken as liquid or solid.
typedef struct MpLoadOptions {
  // The only level of an LDtk project, or map of a Tiled world, to load; or null.
  const char *level;
  // The world of an LDtk project that has several, or null for the first.
  const char *world;
  // Corrections.
  const struct MpOverride *overrides;
  // How many.
  size_t override_count;
  // If there are any, these are read, and never the disk.
  const struct MpFile *files;
  // How many.
  size_t file_count;
  // The `worldDepth` of an LDtk project to load.
  int32_t depth;
  // Floods all that is open below this y.
  MpOptional water_line;
  // Turns on free liquid, whatever the level says.
  bool free_liquid;
  // Lets a map with no liquid make a world.
  bool allow_dry;
  uint64_t reserved[8];
} MpLoadOptions;

// Names one region.
typedef struct MpRegionId {
  // No other living one has it, so it can index your own arrays.
  uint32_t index;
  // 0 if it names none.
  uint32_t generation;
} MpRegionId;

// What a liquid does and how it looks.
typedef struct MpLiquidDef {
  // Unique in a world, whatever the letter case.
  const char *name;
  // Water is 1.
  float density;
  // Multiplies the drag of what is in it. Water is 1.
  float drag;
  // Damage a second.
  float damage;
  // At the surface.
  struct MpRgba surface_color;
  // In the depths.
  struct MpRgba deep_color;
  // Whether it gives off light and embers.
  bool glows;
  uint64_t reserved[8];
} MpLiquidDef;

// What was scooped.
typedef struct MpScoop {
  // In px².
  double volume;
  // What it was.
  MpLiquidId liquid;
} MpScoop;

// The springs that make a surface ripple.
typedef struct MpRippleDef {
  // How hard a column is pulled back to rest. By default 0.025.
  float tension;
  // The share of its speed that a column loses each substep. By default 0.025.
  float dampening;
  // How hard neighbours pull on each other. By default 0.25.
  float spread;
  // How many times a substep they do so, from 1 to 8. By default 2.
  uint32_t passes;
  // About how wide a column is, in px. By default 6.
  float column_width;
  // Unless it is 0, how many columns lie across the pool, whatever their width.
  uint32_t column_count;
  // Whether they are only drawn, and stay out of buoyancy, queries and the hash.
  bool cosmetic;
  uint64_t reserved[4];
} MpRippleDef;

// Rolling waves.
typedef struct MpSwell {
  // From trough to crest, in px. By default 0, which is no waves.
  float height;
  // Between the crests of the longest wave, in px. It has no default.
  float length;
  // The way that they travel, seen from above, in radians: 0 is rightwards and π leftwards.
  float direction;
  // How far the shorter waves turn from that, from 0 to 1. By default 0.2.
  float spread;
  // From 0 (round) to 1 (pointed). By default 0.5.
  float choppiness;
  // 1, the default, is the speed of real waves.
  float speed;
  // Picks another arrangement of the same waves.
  uint32_t seed;
  uint64_t reserved[4];
} MpSwell;

// All about a pool that is not its shape. It can be changed in play.
typedef struct MpPoolSettings {
  // What it holds. By default water.
  MpLiquidId liquid;
  // It affects only entities that share one of these bits. By default all are set.
  uint32_t layers;
  // How its surface ripples.
  struct MpRippleDef ripples;
  // Its waves.
  struct MpSwell swell;
  // Its current, in px/s.
  struct MpVec2 flow;
  // Whether it lifts, drags and carries entities. By default it does.
  bool buoyancy;
  // Whether entities Enter and Exit it, and so take its damage. By default they do.
  bool triggers;
  uint64_t reserved[4];
} MpPoolSettings;

// A rectangular pool.
typedef struct MpPoolDef {
  // Unique among a world's pools, or null.
  const char *name;
  // The left end of its rest surface, in px.
  struct MpVec2 position;
  // Its width, and its depth below the rest surface, in px.
  struct MpVec2 size;
  // Its liquid, ripples, waves and current.
  struct MpPoolSettings settings;
  // The y above which it overflows.
  MpOptional rim;
  // The y of a sealed top.
  MpOptional ceiling;
  // The y of its surface at the start, if not the rest surface.
  MpOptional level;
  // Whether it has a solid floor and walls of its own.
  bool basin;
  // Whether it is an ocean as wide as the world, whatever its x and width.
  bool endless;
  uint64_t reserved[8];
} MpPoolDef;

// The top of some liquid, over one x.
typedef struct MpSurfacePoint {
  // The pool that it belongs to.
  struct MpPoolId pool;
  // What that holds.
  MpLiquidId liquid;
  // In px.
  float y;
  // A unit vector out of the liquid.
  struct MpVec2 normal;
  // Of the liquid there, in px/s.
  struct MpVec2 velocity;
  // False where the liquid is up against a ceiling.
  bool open;
  uint64_t reserved[2];
} MpSurfacePoint;

// The liquid at a point.
typedef struct MpLiquidPoint {
  // The pool that it belongs to.
  struct MpPoolId pool;
  // What that holds.
  MpLiquidId liquid;
  // The px of unbroken liquid straight above the point.
  float depth;
  // In px/s.
  struct MpVec2 velocity;
  uint64_t reserved[2];
} MpLiquidPoint;

// A line to follow.
typedef struct MpRayDef {
  // Where it starts, in px.
  struct MpVec2 from;
  // Where it ends, in px.
  struct MpVec2 to;
  // Whether solids stop it. By default they do.
  bool solids;
  // Whether open surfaces stop it, from above or below. By default they do.
  bool surfaces;
  uint64_t reserved[2];
} MpRayDef;

// Where a ray stopped.
typedef struct MpRayHit {
  // In px.
  struct MpVec2 point;
  // A unit vector out of the solid or the liquid; zero if the ray began in the solid.
  struct MpVec2 normal;
  // From its start, in px.
  float distance;
  // That of the pool.
  MpLiquidId liquid;
  // The pool whose surface it met, or none if it met a solid.
  struct MpPoolId pool;
  // The solid that it met. A basin's wall has no id.
  struct MpSolidId solid;
  uint64_t reserved[2];
} MpRayHit;

// A rectangle or a convex polygon that stops entities.
typedef struct MpSolidDef {
  // A rectangle's top left corner, or the point that a polygon's corners are measured from, in px.
  struct MpVec2 position;
  // A rectangle's width and height, in px. A polygon's is not read.
  struct MpVec2 size;
  // A polygon's corners from its position, in order either way round.
  struct MpVec2 corners[12];
  // How many of those there are. By default 0, for a rectangle.
  uint32_t corner_count;
  // What rests on it slides where it is steeper than this. By default 0.5.
  float friction;
  // In px/s. A solid that moves carries, pushes and crushes entities, and holds no liquid.
  struct MpVec2 velocity;
  // It turns back each time that it has gone this many px.
  MpOptional travel;
  // Whether it stops only what comes from above, and never liquid.
  bool one_way;
  uint64_t reserved[4];
} MpSolidDef;

// Solids and liquid that enter and leave a world together. The solids are cut out of the liquid.
typedef struct MpRegionDef {
  // Its cells' pools are called `name/0`, `name/1` and so on. Cells need a name.
  const char *name;
  // Lines of square cells, or null: `#` is solid, `~` liquid, and `.` or a space air.
  const char *rows;
  // The side of a cell, in px. By default 16.
  float cell;
  // Moves all of it by this many px. The cells start there.
  struct MpVec2 offset;
  // Those of the liquid in the cells.
  struct MpPoolSettings settings;
  // More solids.
  const struct MpSolidDef *solids;
  // How many.
  size_t solid_count;
  // More liquid.
  const struct MpPoolDef *pools;
  // How many.
  size_t pool_count;
  // What the same region held when it was removed, or null.
  const uint8_t *volumes;
  // In bytes.
  size_t volumes_length;
  uint64_t reserved[8];
} MpRegionDef;

// What holds for a whole world.
typedef struct MpWorldDef {
  // Ticks in a second, from 10 to 1,000. By default 60.
  uint32_t tick_rate;
  // Downwards, in px/s². By default 400.
  float gravity;
  // The most ticks that one advance runs. By default 8.
  uint32_t max_catch_up;
  // Whether still liquid and resting entities stop being stepped. By default they do.
  bool sleep;
  // Whether only solids hold liquid, which then runs along the ground and collects in hollows.
  bool free_liquid;
  uint64_t reserved[8];
} MpWorldDef;

// What an advance did.
typedef struct MpAdvance {
  // The steps that it took.
  uint32_t ticks;
  // How far to draw between the last two ticks, from 0 to 1.
  float fraction;
  // The seconds that it gave up on.
  float dropped;
} MpAdvance;

// Density 1, and harmless.
#define MP_WATER 0

// Dense and thick; 50 damage a second.
#define MP_LAVA 1

// 25 damage a second.
#define MP_ACID 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Dry, and between walls. It needs a bed or a surface.
struct MpChannelDef mp_channel_def_default(void);

// Adds a channel, which has the id of a pool.
MpStatus mp_world_add_channel(struct MpWorld *world,
                              const struct MpChannelDef *def,
                              struct MpPoolId *result);

// A channel's def, without its name, bed and surface.
MpStatus mp_world_channel(const struct MpWorld *world,
                          struct MpPoolId id,
                          struct MpChannelDef *result);

// Changes a channel's friction, damping, ends or inflow, and its bed if the def has one.
MpStatus mp_world_set_channel(struct MpWorld *world,
                              struct MpPoolId id,
                              const struct MpChannelDef *def);

// Every channel, in id order.
MpStatus mp_world_channels(const struct MpWorld *world,
                           struct MpPool *buffer,
                           size_t capacity,
                           size_t *count);

// A channel's columns, from left to right.
MpStatus mp_world_channel_columns(const struct MpWorld *world,
                                  struct MpPoolId id,
                                  struct MpChannelColumn *buffer,
                                  size_t capacity,
                                  size_t *count);

// The liquid as it is now. It needs a view.
struct MpMeshDef mp_mesh_def_default(void);

// One triangle strip of all the liquid in a view, with its falls and its surface line.
MpStatus mp_world_mesh(const struct MpWorld *world,
                       const struct MpMeshDef *def,
                       struct MpVertex *buffer,
                       size_t capacity,
                       size_t *count);

// Every particle, in no set order. There are 2,048 at most.
MpStatus mp_world_particles(const struct MpWorld *world,
                            struct MpParticle *buffer,
                            size_t capacity,
                            size_t *count);

// Turns particles, foam and cosmetic ripples on or off. They start on, and no result depends on them.
MpStatus mp_world_set_cosmetics(struct MpWorld *world,
                                bool on);

// Starts particles and foam only within a rectangle, or anywhere if its size is zero.
MpStatus mp_world_set_focus(struct MpWorld *world, struct MpVec2 position, struct MpVec2 size);

// A rectangle, which needs a size.
struct MpPart mp_part_default(void);

// A dry one, which needs a size.
struct MpCompartmentDef mp_compartment_def_default(void);

// One who floats, and has ten seconds of air.
struct MpSwimmerDef mp_swimmer_def_default(void);

// An upright box, which needs a size.
struct MpEntityDef mp_entity_def_default(void);

// A hull that turns, which needs parts.
struct MpEntityDef mp_hull_def_default(void);

// Adds an entity.
MpStatus mp_world_spawn(struct MpWorld *world,
                        const struct MpEntityDef *def,
                        struct MpEntityId *result);

// Removes an entity. The next step delivers an Exit for each liquid that it was in.
MpStatus mp_world_despawn(struct MpWorld *world, struct MpEntityId id);

// Steers many swimmers, or none.
MpStatus mp_world_steer(struct MpWorld *world, const struct MpSwimInput *inputs, size_t count);

// Moves an entity without touching what lies between.
MpStatus mp_world_teleport(struct MpWorld *world, struct MpEntityId id, struct MpVec2 position);

// Sets an entity's velocity, in px/s.
MpStatus mp_world_set_entity_velocity(struct MpWorld *world,
                                      struct MpEntityId id,
                                      struct MpVec2 velocity);

// Adds momentum, in mass times px/s, where a px² of water has a mass of 1.
MpStatus mp_world_apply_impulse(struct MpWorld *world, struct MpEntityId id, struct MpVec2 impulse);

// The same at a point in the world, so that it turns a hull too.
MpStatus mp_world_apply_impulse_at(struct MpWorld *world,
                                   struct MpEntityId id,
                                   struct MpVec2 impulse,
                                   struct MpVec2 point);

// Sets how a hull lies and turns.
MpStatus mp_world_turn(struct MpWorld *world, struct MpEntityId id, float angle, float spin);

// Sets an entity's density. A part that has its own keeps that.
MpStatus mp_world_set_entity_density(struct MpWorld *world, struct MpEntityId id, float density);

// Sets an entity's drag.
MpStatus mp_world_set_entity_drag(struct MpWorld *world, struct MpEntityId id, float drag);

// Sets a hull's angular drag.
MpStatus mp_world_set_entity_angular_drag(struct MpWorld *world, struct MpEntityId id, float drag);

// Sets the liquid's hold on an entity.
MpStatus mp_world_set_entity_buoyancy(struct MpWorld *world, struct MpEntityId id, float buoyancy);

// Sets which pools affect an entity.
MpStatus mp_world_set_entity_layers(struct MpWorld *world, struct MpEntityId id, uint32_t layers);

// Sets an entity's user data.
MpStatus mp_world_set_entity_user_data(struct MpWorld *world,
                                       struct MpEntityId id,
                                       uint64_t user_data);

// Changes how a swimmer swims.
MpStatus mp_world_set_entity_swimmer(struct MpWorld *world,
                                     struct MpEntityId id,
                                     const struct MpSwimmerDef *def);

// While this is on, one-way solids do not hold the entity.
MpStatus mp_world_set_entity_drop_through(struct MpWorld *world, struct MpEntityId id, bool on);

// Fixes `cargo` to `carrier` as the two now lie.
MpStatus mp_world_attach(struct MpWorld *world, struct MpEntityId cargo, struct MpEntityId carrier);

// Lets an entity go from whatever it is attached to.
MpStatus mp_world_detach(struct MpWorld *world, struct MpEntityId cargo);

// One entity.
MpStatus mp_world_entity(const struct MpWorld *world,
                         struct MpEntityId id,
                         struct MpEntity *result);

// The state of every entity, in id order.
MpStatus mp_world_entity_states(const struct MpWorld *world,
                                struct MpEntityState *buffer,
                                size_t capacity,
                                size_t *count);

// The entity with this name.
MpStatus mp_world_find_entity(const struct MpWorld *world,
                              const char *name,
                              struct MpEntityId *result,
                              bool *found);

// A hull's compartments, in the order in which they were given.
MpStatus mp_world_compartments_of(const struct MpWorld *world,
                                  struct MpEntityId id,
                                  struct MpPool *buffer,
                                  size_t capacity,
                                  size_t *count);

// How an entity swims, if it is a swimmer.
MpStatus mp_world_swimmer(const struct MpWorld *world,
                          struct MpEntityId id,
                          struct MpSwimmerDef *result,
                          bool *found);

// What happened in the last step or advance.
MpStatus mp_world_events(const struct MpWorld *world,
                         struct MpEvent *buffer,
                         size_t capacity,
                         size_t *count);

// A directional force, which needs a place and a vector.
struct MpForceDef mp_force_def_default(void);

// Adds a force.
MpStatus mp_world_add_force(struct MpWorld *world,
                            const struct MpForceDef *def,
                            struct MpForceId *result);

// A force's def.
MpStatus mp_world_force(const struct MpWorld *world,
                        struct MpForceId id,
                        struct MpForceDef *result);

// Changes a force.
MpStatus mp_world_set_force(struct MpWorld *world,
                            struct MpForceId id,
                            const struct MpForceDef *def);

// Starts a force again, as if it were new.
MpStatus mp_world_restart_force(struct MpWorld *world, struct MpForceId id);

// Removes a force.
MpStatus mp_world_remove_force(struct MpWorld *world, struct MpForceId id);

// The force with this name.
MpStatus mp_world_find_force(const struct MpWorld *world,
                             const char *name,
                             struct MpForceId *result,
                             bool *found);

// Every force, in id order.
MpStatus mp_world_forces(const struct MpWorld *world,
                         struct MpForceId *buffer,
                         size_t capacity,
                         size_t *count);

// An open door, which needs its pools, a y and a size.
struct MpLinkDef mp_link_def_default(void);

// Adds a link.
MpStatus mp_world_add_link(struct MpWorld *world,
                           const struct MpLinkDef *def,
                           struct MpLinkId *result);

// A link's def.
MpStatus mp_world_link(const struct MpWorld *world, struct MpLinkId id, struct MpLinkDef *result);

// Changes a link.
MpStatus mp_world_set_link(struct MpWorld *world, struct MpLinkId id, const struct MpLinkDef *def);

// Removes a link.
MpStatus mp_world_remove_link(struct MpWorld *world, struct MpLinkId id);

// The link with this name.
MpStatus mp_world_find_link(const struct MpWorld *world,
                            const char *name,
                            struct MpLinkId *result,
                            bool *found);

// What passed through a link on the last tick, in px² a second; negative towards its `from`.
MpStatus mp_world_link_rate(const struct MpWorld *world, struct MpLinkId id, float *result);

// Every link, in id order.
MpStatus mp_world_links(const struct MpWorld *world,
                        struct MpLinkId *buffer,
                        size_t capacity,
                        size_t *count);

// A spring, which needs a place and a rate.
struct MpSourceDef mp_source_def_default(void);

// Adds a source.
MpStatus mp_world_add_source(struct MpWorld *world,
                             const struct MpSourceDef *def,
                             struct MpSourceId *result);

// A source's def.
MpStatus mp_world_source(const struct MpWorld *world,
                         struct MpSourceId id,
                         struct MpSourceDef *result);

// Changes a source.
MpStatus mp_world_set_source(struct MpWorld *world,
                             struct MpSourceId id,
                             const struct MpSourceDef *def);

// Starts a source again, as if it were new.
MpStatus mp_world_restart_source(struct MpWorld *world, struct MpSourceId id);

// Removes a source.
MpStatus mp_world_remove_source(struct MpWorld *world, struct MpSourceId id);

// The source with this name.
MpStatus mp_world_find_source(const struct MpWorld *world,
                              const char *name,
                              struct MpSourceId *result,
                              bool *found);

// Every source, in id order.
MpStatus mp_world_sources(const struct MpWorld *world,
                          struct MpSourceId *buffer,
                          size_t capacity,
                          size_t *count);

// One that needs a place, an amplitude and a wavelength.
struct MpWaveMakerDef mp_wave_maker_def_default(void);

// Adds a wave maker.
MpStatus mp_world_add_wave_maker(struct MpWorld *world,
                                 const struct MpWaveMakerDef *def,
                                 struct MpWaveMakerId *result);

// A wave maker's def.
MpStatus mp_world_wave_maker(const struct MpWorld *world,
                             struct MpWaveMakerId id,
                             struct MpWaveMakerDef *result);

// Changes a wave maker.
MpStatus mp_world_set_wave_maker(struct MpWorld *world,
                                 struct MpWaveMakerId id,
                                 const struct MpWaveMakerDef *def);

// Starts a wave maker again, as if it were new.
MpStatus mp_world_restart_wave_maker(struct MpWorld *world, struct MpWaveMakerId id);

// Removes a wave maker.
MpStatus mp_world_remove_wave_maker(struct MpWorld *world, struct MpWaveMakerId id);

// The wave maker with this name.
MpStatus mp_world_find_wave_maker(const struct MpWorld *world,
                                  const char *name,
                                  struct MpWaveMakerId *result,
                                  bool *found);

// Every wave maker, in id order.
MpStatus mp_world_wave_makers(const struct MpWorld *world,
                              struct MpWaveMakerId *buffer,
                              size_t capacity,
                              size_t *count);

// Pixels, with y down and water of density 1.
struct MpFrame mp_frame_default(void);

// A host's point, velocity or acceleration in millpond's units.
MpStatus mp_frame_to_world(const struct MpFrame *frame,
                           struct MpVec2 vector,
                           struct MpVec2 *result);

// One of millpond's points, velocities or accelerations in the host's units.
MpStatus mp_frame_to_host(const struct MpFrame *frame, struct MpVec2 vector, struct MpVec2 *result);

// Tells the world where hosted entities are, before a step. One bad pose refuses them all.
MpStatus mp_world_set_poses(struct MpWorld *world,
                            const struct MpFrame *frame,
                            const struct MpPose *poses,
                            size_t count);

// The last step's result for each hosted entity, in id order.
MpStatus mp_world_hosted_forces(const struct MpWorld *world,
                                const struct MpFrame *frame,
                                struct MpHostedForce *buffer,
                                size_t capacity,
                                size_t *count);

// A rope that floats.
struct MpPointDef mp_point_def_default(void);

// The buoyancy and drag of `point_count` points, as an acceleration for each to hold for one tick.
MpStatus mp_world_float_points(const struct MpWorld *world,
                               const struct MpFrame *frame,
                               const struct MpPointDef *def,
                               const struct MpVec2 *positions,
                               const struct MpVec2 *velocities,
                               size_t point_count,
                               struct MpVec2 *buffer,
                               size_t capacity,
                               size_t *count);

// All of the level, as it is detected.
struct MpLoadOptions mp_load_options_default(void);

// Reads a file, and those that it refers to. Its kind is told from its content.
MpStatus mp_level_open(const char *path,
                       const struct MpLoadOptions *options,
                       struct MpLevel **result);

// Reads one file from memory, and opens no other, so it suits levels that you do not trust.
MpStatus mp_level_from_bytes(const uint8_t *bytes,
                             size_t length,
                             const struct MpLoadOptions *options,
                             struct MpLevel **result);

// Frees a level. Null is allowed.
void mp_level_free(struct MpLevel *level);

// What is odd about the file, a line for each thing. The text lasts as long as the level.
MpStatus mp_level_warnings(const struct MpLevel *level, const char **result);

// Makes a world that holds all of the level.
MpStatus mp_level_to_world(const struct MpLevel *level, struct MpWorld **result);

// Streams a level's liquid and solids into a world, as a region. `prefix` goes before their names.
// `volumes` is what the region held when it was removed, or null.
MpStatus mp_world_add_level(struct MpWorld *world,
                            const struct MpLevel *level,
                            const char *prefix,
                            struct MpVec2 offset,
                            const uint8_t *volumes,
                            size_t volumes_length,
                            struct MpRegionId *result);

// Like water. It needs a name.
struct MpLiquidDef mp_liquid_def_default(void);

// Defines a liquid.
MpStatus mp_world_add_liquid(struct MpWorld *world,
                             const struct MpLiquidDef *def,
                             MpLiquidId *result);

// A liquid's def, with a null name.
MpStatus mp_world_liquid(const struct MpWorld *world, MpLiquidId id, struct MpLiquidDef *result);

// Changes a liquid in every pool that holds it. With a null name it keeps its own.
MpStatus mp_world_set_liquid(struct MpWorld *world, MpLiquidId id, const struct MpLiquidDef *def);

// The liquid with this name, in any letter case.
MpStatus mp_world_find_liquid(const struct MpWorld *world,
                              const char *name,
                              MpLiquidId *result,
                              bool *found);

// Sets what two liquids make. `product` is read only if that is a liquid.
MpStatus mp_world_set_reaction(struct MpWorld *world,
                               MpLiquidId first,
                               MpLiquidId second,
                               MpReaction reaction,
                               MpLiquidId product);

// Pours `volume` px² of free liquid at a point. The result is how much there was room for.
MpStatus mp_world_pour(struct MpWorld *world,
                       struct MpVec2 point,
                       MpLiquidId liquid,
                       double volume,
                       double *result);

// Takes up to `volume` px² from the liquid at a point, if there is any.
MpStatus mp_world_scoop(struct MpWorld *world,
                        struct MpVec2 point,
                        double volume,
                        struct MpScoop *result,
                        bool *found);

// An entity's name, with the zero that ends it. The count is 0 if it has none.
MpStatus mp_world_entity_name(const struct MpWorld *world,
                              struct MpEntityId id,
                              char *buffer,
                              size_t capacity,
                              size_t *count);

// The same for a pool, compartment or channel.
MpStatus mp_world_pool_name(const struct MpWorld *world,
                            struct MpPoolId id,
                            char *buffer,
                            size_t capacity,
                            size_t *count);

// Names a solid, so that it can be found again after a save.
MpStatus mp_world_set_solid_name(struct MpWorld *world, struct MpSolidId id, const char *name);

// Names a source, so that it can be found again after a save.
MpStatus mp_world_set_source_name(struct MpWorld *world, struct MpSourceId id, const char *name);

// Names a force, so that it can be found again after a save.
MpStatus mp_world_set_force_name(struct MpWorld *world, struct MpForceId id, const char *name);

// Names a wave maker, so that it can be found again after a save.
MpStatus mp_world_set_wave_maker_name(struct MpWorld *world,
                                      struct MpWaveMakerId id,
                                      const char *name);

// Names a link, so that it can be found again after a save.
MpStatus mp_world_set_link_name(struct MpWorld *world, struct MpLinkId id, const char *name);

// Still water, which needs a position and a size.
struct MpPoolDef mp_pool_def_default(void);

// Adds a rectangular pool. To cut solids out of it, add both as a region.
MpStatus mp_world_add_pool(struct MpWorld *world,
                           const struct MpPoolDef *def,
                           struct MpPoolId *result);

// Removes a pool or a channel, with its links, sources, forces and wave makers.
MpStatus mp_world_remove_pool(struct MpWorld *world, struct MpPoolId id);

// Moves a pool, with its liquid and its basin.
MpStatus mp_world_move_pool(struct MpWorld *world, struct MpPoolId id, struct MpVec2 position);

// Gives a rectangular pool a new width and depth. Its left edge and its level stay.
MpStatus mp_world_resize_pool(struct MpWorld *world, struct MpPoolId id, struct MpVec2 size);

// Moves a pool's level to `y` over `seconds`, or at once if that is 0.
MpStatus mp_world_set_level(struct MpWorld *world, struct MpPoolId id, float y, float seconds);

// A pool's liquid, ripples, waves and current.
MpStatus mp_world_pool_settings(const struct MpWorld *world,
                                struct MpPoolId id,
                                struct MpPoolSettings *result);

// Changes those.
MpStatus mp_world_set_pool_settings(struct MpWorld *world,
                                    struct MpPoolId id,
                                    const struct MpPoolSettings *settings);

// Splashes the surface at or below `point`, as something `width` px wide that falls at `speed`
// px/s would. The result is whether there was an open surface.
MpStatus mp_world_splash(struct MpWorld *world,
                         struct MpVec2 point,
                         float width,
                         float speed,
                         bool *result);

// One pool, compartment or channel.
MpStatus mp_world_pool(const struct MpWorld *world, struct MpPoolId id, struct MpPool *result);

// Every pool in id order, but for compartments and channels.
MpStatus mp_world_pools(const struct MpWorld *world,
                        struct MpPool *buffer,
                        size_t capacity,
                        size_t *count);

// The pool, compartment or channel with this name.
MpStatus mp_world_find_pool(const struct MpWorld *world,
                            const char *name,
                            struct MpPoolId *result,
                            bool *found);

// A pool, and all that are one liquid with it, in id order.
MpStatus mp_world_connected_pools(const struct MpWorld *world,
                                  struct MpPoolId id,
                                  struct MpPoolId *buffer,
                                  size_t capacity,
                                  size_t *count);

// Changes the liquid of a pool and of all its connected pools.
MpStatus mp_world_set_connected_liquid(struct MpWorld *world,
                                       struct MpPoolId id,
                                       MpLiquidId liquid);

// The top of the liquid that holds `point`, or else of the first liquid below it.
MpStatus mp_world_surface_at(const struct MpWorld *world,
                             struct MpVec2 point,
                             struct MpSurfacePoint *result,
                             bool *found);

// The liquid at `point`, if there is any.
MpStatus mp_world_liquid_at(const struct MpWorld *world,
                            struct MpVec2 point,
                            struct MpLiquidPoint *result,
                            bool *found);

// Whether `point` is in a solid or a basin's wall. One-way solids do not count.
MpStatus mp_world_is_solid_at(const struct MpWorld *world, struct MpVec2 point, bool *result);

// The share of an upright box that is in liquid.
MpStatus mp_world_immersion_at(const struct MpWorld *world,
                               struct MpVec2 center,
                               struct MpVec2 size,
                               float *result);

// One that solids and surfaces stop. It needs its ends.
struct MpRayDef mp_ray_def_default(void);

// The first solid or surface along a ray.
MpStatus mp_world_cast_ray(const struct MpWorld *world,
                           const struct MpRayDef *ray,
                           struct MpRayHit *result,
                           bool *found);

// The entities that overlap the rectangle with this top left corner and size, in id order.
MpStatus mp_world_entities_in_rect(const struct MpWorld *world,
                                   struct MpVec2 position,
                                   struct MpVec2 size,
                                   struct MpEntityId *buffer,
                                   size_t capacity,
                                   size_t *count);

// Still water.
struct MpPoolSettings mp_pool_settings_default(void);

// The ripples of a preset.
MpStatus mp_ripple_def_preset(MpRipplePreset preset, struct MpRippleDef *result);

// Why this thread's last failed call failed, or "" if none has. It is good until the next one fails.
const char *mp_last_error(void);

// A rectangle, which needs a position and a size, or else corners.
struct MpSolidDef mp_solid_def_default(void);

// Adds a solid. It displaces no liquid: for that, add it in a region.
MpStatus mp_world_add_solid(struct MpWorld *world,
                            const struct MpSolidDef *def,
                            struct MpSolidId *result);

// One solid, where it is now.
MpStatus mp_world_solid(const struct MpWorld *world,
                        struct MpSolidId id,
                        struct MpSolidDef *result);

// Every solid, in id order.
MpStatus mp_world_solids(const struct MpWorld *world,
                         struct MpSolidId *buffer,
                         size_t capacity,
                         size_t *count);

// The solid with this name.
MpStatus mp_world_find_solid(const struct MpWorld *world,
                             const char *name,
                             struct MpSolidId *result,
                             bool *found);

// Puts another solid in the place of one. It carries nothing there.
MpStatus mp_world_set_solid(struct MpWorld *world,
                            struct MpSolidId id,
                            const struct MpSolidDef *def);

// Starts, turns or stops a solid. It is cheap enough for every tick.
MpStatus mp_world_set_solid_velocity(struct MpWorld *world,
                                     struct MpSolidId id,
                                     struct MpVec2 velocity);

// Removes a solid.
MpStatus mp_world_remove_solid(struct MpWorld *world, struct MpSolidId id);

// An empty region.
struct MpRegionDef mp_region_def_default(void);

// Adds solids and liquid of any shape, all or nothing.
MpStatus mp_world_add_region(struct MpWorld *world,
                             const struct MpRegionDef *def,
                             struct MpRegionId *result);

// Removes a region. The result is its volumes, to add it with again.
MpStatus mp_world_remove_region(struct MpWorld *world,
                                struct MpRegionId id,
                                struct MpBytes **result);

// Takes a rectangle out of every solid that does not move. Pools that it touches become free.
MpStatus mp_world_dig(struct MpWorld *world, struct MpVec2 position, struct MpVec2 size);

// Makes a rectangle solid, and pushes its liquid aside. The result is the px² that had nowhere to go.
MpStatus mp_world_fill(struct MpWorld *world,
                       struct MpVec2 position,
                       struct MpVec2 size,
                       double *result);

// Every region, in id order.
MpStatus mp_world_regions(const struct MpWorld *world,
                          struct MpRegionId *buffer,
                          size_t capacity,
                          size_t *count);

// The pools that a region was added with, less any that have been removed.
MpStatus mp_world_region_pools(const struct MpWorld *world,
                               struct MpRegionId id,
                               struct MpPoolId *buffer,
                               size_t capacity,
                               size_t *count);

// The release of the library. It serves a header of any that is not later.
uint32_t mp_version(void);

// The same calls give the same bits in every release that has the same number here.
uint32_t mp_sim_version(void);

// Sets how many threads large worlds share, once and before any world is made. With 1, none
// is started. By default there is one for each core.
MpStatus mp_set_threads(uint32_t count);

// 60 ticks a second, with a gravity of 400 px/s².
struct MpWorldDef mp_world_def_default(void);

// Makes an empty world.
MpStatus mp_world_new(const struct MpWorldDef *def, struct MpWorld **result);

// Opens a saved world, from any language's binding or from the tool.
MpStatus mp_world_from_bytes(const uint8_t *bytes, size_t length, struct MpWorld **result);

// Frees a world. Null is allowed.
void mp_world_free(struct MpWorld *world);

// What holds for all of it.
MpStatus mp_world_def(const struct MpWorld *world, struct MpWorldDef *result);

// Advances by one tick, and replaces the events.
MpStatus mp_world_step(struct MpWorld *world);

// Takes as many steps as `seconds` of frame time are worth, and keeps the events of all.
MpStatus mp_world_advance(struct MpWorld *world, float seconds, struct MpAdvance *result);

// The steps that it has taken.
MpStatus mp_world_tick(const struct MpWorld *world, uint64_t *result);

// A hash of all that decides the future. It costs several steps.
MpStatus mp_world_hash(const struct MpWorld *world, uint64_t *result);

// Saves all of the world but its particles and foam.
MpStatus mp_world_to_bytes(const struct MpWorld *world, struct MpBytes **result);

// Makes a snapshot of an empty world, to be overwritten.
MpStatus mp_snapshot_new(struct MpSnapshot **result);

// Frees a snapshot. Null is allowed.
void mp_snapshot_free(struct MpSnapshot *snapshot);

// Overwrites a snapshot. That allocates nothing unless the world has outgrown it.
MpStatus mp_world_snapshot_into(const struct MpWorld *world, struct MpSnapshot *snapshot);

// Goes back to a snapshot, of this world or of any other.
MpStatus mp_world_restore(struct MpWorld *world, const struct MpSnapshot *snapshot);

// Starts to record, for `millpond replay` and `diff`, with a hash every `hash_interval` ticks.
MpStatus mp_world_start_recording(struct MpWorld *world, uint32_t hash_interval);

// Takes the whole ticks that have been recorded since the last call, to add to a file.
MpStatus mp_world_take_recording(struct MpWorld *world, struct MpBytes **result);

// Ends the recording, and takes the rest of it.
MpStatus mp_world_stop_recording(struct MpWorld *world, struct MpBytes **result);

// Where they start, until they are freed; null for null.
const uint8_t *mp_bytes_data(const struct MpBytes *bytes);

// How many there are; 0 for null.
size_t mp_bytes_length(const struct MpBytes *bytes);

// Frees them. Null is allowed.
void mp_bytes_free(struct MpBytes *bytes);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MILLPOND_H */
