/** What calls return: plain objects, as things were when they were asked for. Angles are in degrees. */

import type { EntityId, LinkId, PoolId, SolidId } from "./ids.js";
import type { Area, LiquidName, LiquidSettings, Vector, Waves } from "./options.js";

/** What a `Level` throws. */
export interface LevelError extends Error {
  file?: string;
  line?: number;
  column?: number;
}

export interface Advance {
  ticks: number;
  /** How far to draw between the last two ticks, from 0 to 1. */
  fraction: number;
  /** The seconds that it gave up on, to stay within `max_catch_up`. */
  dropped: number;
}

export type Hashes = Record<
  "settings" | "solids" | "pools" | "ripples" | "hydraulics" | "entities",
  string
>;
export type Counts = Record<
  "pools" | "solids" | "columns" | "awake_columns" | "entities" | "awake_entities",
  number
>;
/** In px². */
export type Ledger = Record<"added" | "removed" | "falling" | "held", number>;
export type SwimStateName = "dry" | "wading" | "swimming" | "diving";

export interface Pool {
  id: PoolId;
  name: string | null;
  liquid: LiquidName;
  x: number;
  y: number;
  width: number;
  depth: number;
  level: number;
  volume: number;
  capacity: number | null;
  awake: boolean;
  max_ripple: number;
  /** The hull that it is a compartment of. */
  entity: EntityId | null;
  tension: number;
  dampening: number;
  spread: number;
  flow: Vector;
  waves: Required<Waves> | null;
}

export interface Entity {
  id: EntityId;
  name: string | null;
  x: number;
  y: number;
  vx: number;
  vy: number;
  angle: number;
  spin: number;
  density: number;
  mass: number;
  immersion: number;
  damage: number;
  awake: boolean;
  user_data: number;
  /** These three are null for all but swimmers. */
  swim_state: SwimStateName | null;
  air: number | null;
  grounded: boolean | null;
  standing_on: EntityId | null;
  attached_to: EntityId | null;
  /** The compartment that it is in. */
  compartment: PoolId | null;
}

export interface Solid {
  id: SolidId;
  name: string | null;
  corners: Vector[];
  one_way: boolean;
  friction: number;
  velocity: Vector;
}

export interface Link {
  id: LinkId;
  name: string | null;
  from: PoolId;
  to: PoolId;
  open: number;
  rate: number;
}

export interface Liquid extends Required<LiquidSettings> {
  name: LiquidName;
  surface_color: number[];
  deep_color: number[];
}

export type WorldEvent = {
  tick: number;
  entity: EntityId | null;
  pool: PoolId | null;
  liquid: LiquidName | null;
  x: number;
  y: number;
} & (
  | { kind: "enter" | "exit" | "out_of_air" | "ran_dry" | "filled" | "overflowed" }
  | { kind: "formed" | "dried_up" | "pool_limit" }
  | { kind: "splash"; speed: number; width: number }
  | { kind: "wake"; speed: number }
  | { kind: "damage"; amount: number; cause: "liquid" | "drowning" }
  | { kind: "swim"; state: SwimStateName }
  | { kind: "crushed"; solid: SolidId }
  | { kind: "merged"; with: PoolId }
  | { kind: "split"; from: PoolId }
  | { kind: "reacted"; with: LiquidName }
);

export interface SurfacePoint {
  pool: PoolId;
  liquid: LiquidName;
  y: number;
  normal: Vector;
  velocity: Vector;
  /** False where the liquid meets a roof. */
  open: boolean;
}

export interface LiquidPoint {
  pool: PoolId;
  liquid: LiquidName;
  depth: number;
  velocity: Vector;
}

export interface RayHit {
  x: number;
  y: number;
  normal: Vector;
  distance: number;
  /** That of the surface which it met. If this is null it met a solid, or the wall of a basin. */
  pool: PoolId | null;
  solid: SolidId | null;
}

/** The area that a camera should show, and a `horizon` for its style. */
export interface Framing extends Area {
  horizon: number;
}

/** A Tiled object or an LDtk entity that is neither liquid nor ground. `x` and `y` are its centre. */
export interface LevelObject {
  class: string;
  name: string;
  id: string;
  layer: string;
  x: number;
  y: number;
  width: number;
  height: number;
  angle: number;
  shape: "rect" | "ellipse" | "polygon" | "polyline";
  points: Vector[] | null;
  fields: Record<string, string>;
}

/** A Tiled map or an LDtk level. */
export interface LevelMap extends Area {
  name: string;
  fields: Record<string, string>;
  objects: LevelObject[];
}

export interface RecordingInfo {
  first_tick: number;
  last_tick: number;
  cut_short: boolean;
  /** If this is not `simVersion`, its hashes cannot be checked. */
  sim_version: number;
}
