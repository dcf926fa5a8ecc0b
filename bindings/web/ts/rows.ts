/**
 * The columns of each kind of bulk data. Row `i` has its `x` at `rows[i * Pose.stride + Pose.x]`.
 * Angles in rows are in radians, as physics engines have them. A switch is 0 or 1.
 */

/** In a Float64Array, for `setPoses`. Without `teleport` a body is swept from where it was. */
export const Pose = {
  id: 0,
  x: 1,
  y: 2,
  vx: 3,
  vy: 4,
  angle: 5,
  spin: 6,
  teleport: 7,
  stride: 8,
} as const;

/** In a Float64Array, for `steer`. The direction is from -1 to 1 each way. */
export const SwimInput = { id: 0, x: 1, y: 2, jump: 3, stride: 4 } as const;

/**
 * From `hostedForces`. Apply the force (`x`, `y`) and `torque` at the centre of mass for one tick, or
 * steer a character towards `swim_vx` and `swim_vy`. `air` is NaN for all but swimmers.
 */
export const HostedForce = {
  id: 0,
  user_data: 1,
  x: 2,
  y: 3,
  torque: 4,
  immersion: 5,
  liquid_vx: 6,
  liquid_vy: 7,
  swim_state: 8,
  swim_vx: 9,
  swim_vy: 10,
  air: 11,
  damage: 12,
  stride: 13,
} as const;

/** From `entityStates`. */
export const EntityState = {
  id: 0,
  user_data: 1,
  x: 2,
  y: 3,
  vx: 4,
  vy: 5,
  angle: 6,
  spin: 7,
  immersion: 8,
  damage: 9,
  asleep: 10,
  stride: 11,
} as const;

/**
 * From `mesh`. `color` is four bytes of RGBA and `liquid` a 32-bit integer, so read those through a
 * Uint8Array or a Uint32Array of the same buffer.
 */
export const Vertex = {
  x: 0,
  y: 1,
  color: 2,
  depth: 3,
  flow_x: 4,
  flow_y: 5,
  foam: 6,
  liquid: 7,
  stride: 8,
} as const;

/** From `particles`. Here and in other rows, `liquid` is a place in `liquids()`. */
export const Particle = {
  x: 0,
  y: 1,
  vx: 2,
  vy: 3,
  size: 4,
  age: 5,
  kind: 6,
  liquid: 7,
  stride: 8,
} as const;

/** From `tiles`. */
export const Tile = { kind: 0, liquid: 1, flow: 2, frame: 3, fill: 4, stride: 5 } as const;

/** From `channelColumns`. */
export const ChannelColumn = { x: 0, bed: 1, depth: 2, speed: 3, stride: 4 } as const;

export const SwimState = { dry: 0, wading: 1, swimming: 2, diving: 3 } as const;
export const ParticleKind = { droplet: 0, ember: 1, bubble: 2, mote: 3 } as const;
export const TileKind = {
  empty: 0,
  surface: 1,
  left_edge: 2,
  right_edge: 3,
  body: 4,
  waterfall: 5,
} as const;
export const TileFlow = { still: 0, left: 1, right: 2, up: 3, down: 4 } as const;
