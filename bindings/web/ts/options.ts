/**
 * What calls take. Where a scene file has the same thing, these are its keys, with the meanings and
 * defaults of docs/scenes.md. Units are px, seconds and degrees, with y down.
 */

import type { EntityId, LinkId, PoolId, SolidId, SourceId } from "./ids.js";

export type Vector = readonly [x: number, y: number];
export type Rectangle = readonly [x: number, y: number, width: number, height: number];
/** "water", "lava", "acid" or one that was added. */
export type LiquidName = string;
/** "#rrggbb", "#rrggbbaa", or red, green, blue and perhaps alpha from 0 to 255. */
export type Color = string | readonly number[];

export interface WorldOptions {
  tick_rate?: number;
  gravity?: number;
  sleep?: boolean;
  free_liquid?: boolean;
  max_catch_up?: number;
}

export interface Waves {
  height: number;
  length: number;
  choppiness?: number;
  direction?: number;
  spread?: number;
  speed?: number;
  seed?: number;
}

/** What a pool holds, and how that moves. */
export interface PoolSettings {
  liquid?: LiquidName;
  preset?: "calm_lake" | "river" | "lava" | "acid";
  tension?: number;
  dampening?: number;
  spread?: number;
  passes?: number;
  column_width?: number;
  columns?: number;
  cosmetic_ripples?: boolean;
  flow?: Vector;
  waves?: Waves | false;
  buoyancy?: boolean;
  triggers?: boolean;
  layers?: readonly number[];
}

/** `x` and `y` are the left end of its surface. */
export type PoolOptions = PoolSettings & {
  name?: string;
  y: number;
  depth: number;
  basin?: boolean;
  rim?: number;
  ceiling?: number;
  level?: number;
} & ({ x: number; width: number; endless?: false } | { endless: true });

export interface LiquidSettings {
  density?: number;
  drag?: number;
  damage?: number;
  surface_color?: Color;
  deep_color?: Color;
  glows?: boolean;
}

export interface ReactionOptions {
  liquids: readonly [LiquidName, LiquidName];
  /** "solid", "nothing" or a liquid. Without it they do not react. */
  makes?: string;
}

export interface ChannelOptions {
  name?: string;
  liquid?: LiquidName;
  bed?: readonly Vector[];
  surface?: readonly Vector[];
  column_width?: number;
  friction?: number;
  damping?: number;
  left?: "wall" | "open";
  right?: "wall" | "open";
  inflow?: number;
}

/** From its top left corner. */
export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface SolidSettings {
  one_way?: boolean;
  friction?: number;
  velocity?: Vector;
  travel?: number;
}

export type SolidOptions = SolidSettings & { name?: string } & (
    | Area
    | { corners: readonly Vector[] }
  );

/** Liquid of any shape: rows of `#` (solid), `~` (liquid) and `.` (air), or rectangles. */
export type PaintOptions = PoolSettings & { name?: string } & (
    | { rows: readonly string[]; cell: number; x?: number; y?: number }
    | { rects: readonly Rectangle[] }
  );

type Some<T> = T | readonly T[];

/** These sections of a scene. Their solids are cut out of their liquid. */
export interface RegionOptions {
  pool?: Some<PoolOptions>;
  region?: Some<PaintOptions>;
  channel?: Some<ChannelOptions>;
  solid?: Some<SolidOptions | (SolidSettings & { rects: readonly Rectangle[] })>;
  fall?: Some<Area & { liquid?: LiquidName }>;
}

export type PartOptions = { x?: number; y?: number; angle?: number; density?: number } & (
  | { width: number; height: number }
  | { radius: number }
  | { pontoon: number }
  | { corners: readonly Vector[] }
);

export interface CompartmentOptions {
  name?: string;
  x?: number;
  y?: number;
  width: number;
  height: number;
  volume?: number;
  liquid?: LiquidName;
}

export interface SwimmerOptions {
  air?: number;
  drowning_damage?: number;
  swim_speed?: number;
  walk_speed?: number;
  jump_speed?: number;
  swim_depth?: number;
  gravity_scale?: number;
  climb_height?: number;
  can_swim?: boolean;
  floats?: boolean;
}

/** What both `spawn` and `edit` can set. */
interface EntitySettings {
  velocity?: Vector;
  density?: number;
  drag?: number;
  buoyancy?: number;
  layers?: readonly number[];
  user_data?: number;
}

/** `x` and `y` are its centre. */
export type EntityOptions = EntitySettings & {
  name?: string;
  x: number;
  y: number;
  angle?: number;
  spin?: number;
  rotates?: boolean;
  angular_drag?: number;
  wake_speed?: number;
  splash_speed?: number;
  takes_damage?: boolean;
  hosted?: boolean;
  platform?: boolean;
  fixed?: boolean;
  attached_to?: EntityId | string;
  compartments?: readonly CompartmentOptions[];
  swimmer?: SwimmerOptions;
} & ({ width: number; height: number } | { radius: number } | { parts: readonly PartOptions[] });

/** Where and when a source, a force or a wave maker acts. `x` and `y` are the centre of that. */
export interface Placement {
  name?: string;
  pool?: PoolId | string;
  x?: number;
  y?: number;
  width?: number;
  height?: number;
  radius?: number;
  shape?: "box" | "ellipse";
  angle?: number;
  feather?: number;
  duration?: number;
  priority?: number;
  enabled?: boolean;
}

export type SourceOptions = Placement & { total?: number } & (
    | { mode?: "add"; rate: number; liquid?: LiquidName; velocity?: Vector }
    | { mode: "remove"; rate: number }
    | { mode: "relax"; rate?: number; offset?: number; response?: number; velocity?: Vector }
  );

export type ForceOptions = Placement & { response?: number } & (
    | { mode?: "directional"; acceleration: Vector }
    | { mode: "radial" | "vortex"; acceleration: number }
    | { mode: "current"; velocity: Vector }
  );

export interface WaveMakerOptions extends Placement {
  amplitude: number;
  wavelength: number;
  frequency?: number;
  direction?: number;
  phase?: number;
  response?: number;
  one_shot?: boolean;
}

export interface LinkOptions {
  name?: string;
  from?: PoolId | string;
  to?: PoolId | string;
  x?: number;
  y: number;
  size: number;
  hatch?: boolean;
  open?: number;
}

/** The two are set together, and with no `spin` it stops turning. */
type Turn = { angle: number; spin?: number } | { angle?: undefined; spin?: undefined };

export interface EntityEdit extends EntitySettings {
  entity: EntityId | string;
  position?: Vector;
  impulse?: Vector;
  /** These two hold until they are changed. */
  steer?: Vector;
  jump?: boolean;
  drop_through?: boolean;
  attach?: EntityId | string;
  detach?: true;
}

/** With a `tick` it waits for that, and is kept by snapshots and saves. */
export type Edit = { tick?: number } & (
  | (EntityEdit & Turn)
  | { solid: SolidId | string; velocity: Vector }
  | { link: LinkId | string; open: number }
  | { source: SourceId | string; enabled: boolean }
  | { dig: Rectangle }
  | { fill: Rectangle }
  | { pour: Vector; volume: number; liquid?: LiquidName }
  | { scoop: Vector; volume: number }
);

/** The units of poses, forces and points. By default they are px, with y down. */
export interface FrameOptions {
  /** The px in one of your units. */
  scale?: number;
  y_up?: boolean;
  water_density?: number;
}

export interface PointOptions {
  thickness?: number;
  density?: number;
  drag?: number;
}

export interface MeshOptions extends Area {
  /** From `advance`. */
  fraction?: number;
  spacing?: number;
  line_width?: number;
  shore_foam?: number;
}

export interface TileOptions {
  x: number;
  y: number;
  tile_size: number;
  columns: number;
  rows: number;
  frames?: number;
}

/** The tool's flags: see docs/importing.md. A selector is such as "layer:Sea". */
export interface LevelOptions {
  level?: string;
  world?: string;
  depth?: number;
  /** Selectors for each of "water", "lava" and "acid". */
  liquid?: Record<string, readonly string[]>;
  solid?: readonly string[];
  one_way?: readonly string[];
  ignore?: readonly string[];
  water_line?: number;
  free_liquid?: boolean;
  allow_dry?: boolean;
  /** Keeps its tiles, for `Renderer.setArtwork`. */
  art?: boolean;
}

/** `x` and `y` are the point of the world in the middle of the picture. */
export interface Camera {
  x: number;
  y: number;
  /** Pixels to a px. */
  zoom?: number;
  /** From `advance`. */
  fraction?: number;
}

export type Look = "realistic" | "low-poly" | "classic" | "tiles";
type Rgb = readonly [red: number, green: number, blue: number];

export interface Optics {
  shallow_color?: Rgb;
  deep_color?: Rgb;
  foam_color?: Rgb;
  clarity?: number;
  refraction?: number;
  reflections?: number;
  roughness?: number;
  glints?: number;
  caustics?: number;
  foam?: number;
  shore_foam?: number;
}

/** See docs/rendering.md. */
export interface Style {
  look?: Look;
  optics?: Optics;
  facet_size?: number;
  tile_size?: number;
  underwater?: boolean;
  /** Paints a sky that ends at this y. Without it, the picture is drawn over. */
  horizon?: number;
  solids?: boolean;
  entities?: boolean;
  particles?: boolean;
  glow?: boolean;
  overlays?: readonly ("columns" | "grid" | "sleep" | "immersion" | "forces")[];
}
