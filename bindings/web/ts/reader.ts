/** The half of a `World` that only reads it. */

import * as wasm from "../wasm/millpond.js";
import { copied, flag, json, numbers, text } from "./crossing.js";
import type * as Ids from "./ids.js";
import { Resource } from "./module.js";
import type * as Options from "./options.js";
import type * as Results from "./results.js";

/** @internal */
export function rawWorld(world: WorldReader): wasm.World {
  return Resource.raw(world, wasm.World, "World");
}

/**
 * A call that gives rows takes the array that it gave last, and writes over that if there is room. Either
 * way the array is yours, and no later call changes it unless you hand it back.
 */
export abstract class WorldReader extends Resource {
  /** @internal */
  protected get raw(): wasm.World {
    return rawWorld(this);
  }

  /** How many steps it has taken. */
  get tick(): number {
    return this.raw.tick();
  }

  settings(): Required<Options.WorldOptions> {
    return JSON.parse(this.raw.settings());
  }

  /** 16 hex digits that cover all which decides the future. It costs several steps. */
  hash(): string {
    return this.raw.hash();
  }

  /** The hashes that `hash` is made of. */
  hashes(): Results.Hashes {
    return JSON.parse(this.raw.hashes());
  }

  /** A line for each field that differs from `other`'s. */
  diff(other: WorldReader): string[] {
    return this.raw.diff(rawWorld(other));
  }

  /** A saved world, which any language's millpond opens. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return this.raw.to_bytes() as Uint8Array<ArrayBuffer>;
  }

  /** What happened in the last `step` or `advance`, in order. */
  events(): Results.WorldEvent[] {
    return JSON.parse(this.raw.events());
  }

  counts(): Results.Counts {
    return JSON.parse(this.raw.counts());
  }

  ledger(): Results.Ledger {
    return JSON.parse(this.raw.ledger());
  }

  /** Where to point a camera, for a level that does not say. */
  framing(): Results.Framing {
    return JSON.parse(this.raw.framing());
  }

  /** A pool, a channel or a compartment. */
  pool(id: Ids.PoolId): Results.Pool {
    return JSON.parse(this.raw.pool(id));
  }

  pools(): Results.Pool[] {
    return JSON.parse(this.raw.pools());
  }

  channels(): Results.Pool[] {
    return JSON.parse(this.raw.channels());
  }

  compartments(): Results.Pool[] {
    return JSON.parse(this.raw.compartments());
  }

  entity(id: Ids.EntityId): Results.Entity {
    return JSON.parse(this.raw.entity(id));
  }

  /** For every frame, `entityStates` is far cheaper. */
  entities(): Results.Entity[] {
    return JSON.parse(this.raw.entities());
  }

  solids(): Results.Solid[] {
    return JSON.parse(this.raw.solids());
  }

  links(): Results.Link[] {
    return JSON.parse(this.raw.links());
  }

  liquids(): Results.Liquid[] {
    return JSON.parse(this.raw.liquids());
  }

  findPool(name: string): Ids.PoolId | null {
    return this.raw.find("pool", text(name)) ?? null;
  }

  findEntity(name: string): Ids.EntityId | null {
    return this.raw.find("entity", text(name)) ?? null;
  }

  findSolid(name: string): Ids.SolidId | null {
    return this.raw.find("solid", text(name)) ?? null;
  }

  findLink(name: string): Ids.LinkId | null {
    return this.raw.find("link", text(name)) ?? null;
  }

  findSource(name: string): Ids.SourceId | null {
    return this.raw.find("source", text(name)) ?? null;
  }

  findForce(name: string): Ids.ForceId | null {
    return this.raw.find("force", text(name)) ?? null;
  }

  findWaveMaker(name: string): Ids.WaveMakerId | null {
    return this.raw.find("wave maker", text(name)) ?? null;
  }

  /** The surface over a wet point, or else the first one below it. */
  surfaceAt(x: number, y: number): Results.SurfacePoint | null {
    return JSON.parse(this.raw.surface_at(x, y));
  }

  liquidAt(x: number, y: number): Results.LiquidPoint | null {
    return JSON.parse(this.raw.liquid_at(x, y));
  }

  isSolidAt(x: number, y: number): boolean {
    return this.raw.is_solid_at(x, y);
  }

  /** The share that is wet of a box with this centre. */
  immersionAt(x: number, y: number, width: number, height: number): number {
    return this.raw.immersion_at(x, y, width, height);
  }

  entitiesInRect({ x, y, width, height }: Options.Area): Ids.EntityId[] {
    return JSON.parse(this.raw.entities_in_rect(x, y, width, height));
  }

  /** The first solid or surface between two points. */
  castRay(
    from: Options.Vector,
    to: Options.Vector,
    { solids = true, surfaces = true }: { solids?: boolean; surfaces?: boolean } = {},
  ): Results.RayHit | null {
    return JSON.parse(
      this.raw.cast_ray(from[0], from[1], to[0], to[1], flag(solids), flag(surfaces)),
    );
  }

  /** A `HostedForce` row for each hosted entity: what the liquid did to it in the last step. */
  hostedForces(reused?: Float64Array): Float64Array {
    return copied(Float64Array, this.raw.hosted_forces(), this.raw.address(), reused);
  }

  /** An `EntityState` row for each entity. */
  entityStates(reused?: Float64Array): Float64Array {
    return copied(Float64Array, this.raw.entity_states(), this.raw.address(), reused);
  }

  /** The liquid in view as one triangle strip of `Vertex` rows. Draw it blended, with no face culling. */
  mesh(view: Options.MeshOptions, reused?: Float32Array): Float32Array {
    const { x, y, width, height, fraction, spacing, line_width, shore_foam } = view;
    return copied(
      Float32Array,
      this.raw.mesh(json({ x, y, width, height, fraction, spacing, line_width, shore_foam })),
      this.raw.address(),
      reused,
    );
  }

  /** A `Tile` row for each cell of a grid, line by line. */
  tiles(grid: Options.TileOptions, reused?: Float32Array): Float32Array {
    return copied(Float32Array, this.raw.tiles(json(grid)), this.raw.address(), reused);
  }

  /** A `Particle` row for each droplet, ember, bubble and mote. */
  particles(reused?: Float32Array): Float32Array {
    return copied(Float32Array, this.raw.particles(), this.raw.address(), reused);
  }

  /** A `ChannelColumn` row for each column, from left to right. */
  channelColumns(id: Ids.PoolId, reused?: Float32Array): Float32Array {
    return copied(Float32Array, this.raw.channel_columns(id), this.raw.address(), reused);
  }

  /** The acceleration that the liquid gives each point of a rope or a cloth. All three are pairs of x and y. */
  floatPoints(
    positions: Float32Array | readonly number[],
    velocities: Float32Array | readonly number[],
    options: Options.PointOptions = {},
    reused?: Float32Array,
  ): Float32Array {
    const [where, how] = [numbers(Float32Array, positions), numbers(Float32Array, velocities)];
    return copied(
      Float32Array,
      this.raw.float_points(json(options), where, how),
      this.raw.address(),
      reused,
    );
  }
}
