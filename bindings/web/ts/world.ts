/** Making, changing, stepping and keeping a world. */

import * as wasm from "../wasm/millpond.js";
import { type Bytes, bytes, flag, json, switched, text, toml } from "./crossing.js";
import type * as Ids from "./ids.js";
import { Resource, started } from "./module.js";
import type * as Options from "./options.js";
import { WorldReader } from "./reader.js";
import type { Advance } from "./results.js";
import { Pose, SwimInput } from "./rows.js";

/** A world at one tick, to go back to. It cannot leave this program: for that, see `toBytes`. */
export class Snapshot extends Resource {
  /** An empty one, for `World.snapshot` to write over. */
  constructor() {
    super();
    this.hold(started().Snapshot.empty());
  }

  get tick(): number {
    return rawSnapshot(this).tick();
  }

  /** About how much memory it takes. */
  get copiedBytes(): number {
    return rawSnapshot(this).copied_bytes();
  }
}

function rawSnapshot(snapshot: Snapshot): wasm.Snapshot {
  return Resource.raw(snapshot, wasm.Snapshot, "Snapshot");
}

/**
 * Pools, solids and entities, stepped at a fixed rate. A call that throws has changed nothing.
 *
 * ```js
 * const world = new World();
 * world.addPool({ x: 0, y: 100, width: 600, depth: 150 });
 * const barrel = world.spawn({ x: 300, y: 20, radius: 16, density: 0.5 });
 * for (let tick = 0; tick < 600; tick++) world.step();
 * world.entity(barrel).immersion; // 0.5
 * ```
 */
export class World extends WorldReader {
  constructor(options: Options.WorldOptions = {}) {
    super();
    this.hold(started().World.create(toml(options)));
  }

  /** @internal */
  static holding(raw: wasm.World): World {
    return new World().hold(raw);
  }

  /** Opens a saved world. */
  static fromBytes(saved: Bytes): World {
    return World.holding(started().World.from_bytes(bytes(saved)));
  }

  /** A world of its own, which shares this one's geometry. */
  clone(): World {
    return World.holding(this.raw.duplicate());
  }

  /** Advances by one tick. */
  step(): void {
    this.raw.step();
  }

  /** Takes as many steps as this much frame time is worth. Peers that must agree should call `step`. */
  advance(seconds: number): Advance {
    return JSON.parse(this.raw.advance(seconds));
  }

  /** Writing over an old one allocates nothing. */
  snapshot(reused: Snapshot = new Snapshot()): Snapshot {
    this.raw.snapshot_into(rawSnapshot(reused));
    return reused;
  }

  /** Goes back, undoing spawns and edits too. The same calls then give the same ids and hashes. */
  restore(snapshot: Snapshot): void {
    this.raw.restore(rawSnapshot(snapshot));
  }

  /** Records its state, and every call that changes it, for a `Replay` or `millpond diff`. */
  startRecording({ hash_interval }: { hash_interval?: number } = {}): void {
    this.raw.start_recording(hash_interval);
  }

  /** The whole ticks that have been recorded since the last call. */
  takeRecording(): Uint8Array<ArrayBuffer> {
    return this.raw.take_recording() as Uint8Array<ArrayBuffer>;
  }

  /** Ends the recording, and returns as much of it as has not been taken. */
  stopRecording(): Uint8Array<ArrayBuffer> {
    return this.raw.stop_recording() as Uint8Array<ArrayBuffer>;
  }

  setSleep(sleep: boolean): void {
    this.raw.set_sleep(flag(sleep));
  }

  /** Turns particles and foam on or off. No result depends on them. */
  setCosmetics(on: boolean): void {
    this.raw.set_cosmetics(flag(on));
  }

  /** Starts particles only within an area, such as what the camera sees, or with null anywhere. */
  setFocus(area: Options.Area | null): void {
    if (area) this.raw.set_focus(area.x, area.y, area.width, area.height);
    else this.raw.clear_focus();
  }

  /** Solids that stand in it only block entities. To cut them out of it, use `addRegion`. */
  addPool(options: Options.PoolOptions): Ids.PoolId {
    return this.raw.add_pool(toml(options));
  }

  /** Changes the settings that are given, and keeps the rest. */
  setPoolSettings(id: Ids.PoolId, settings: Options.PoolSettings): void {
    this.raw.set_pool(id, toml(settings));
  }

  movePool(id: Ids.PoolId, x: number, y: number): void {
    this.raw.move_pool(id, x, y);
  }

  resizePool(id: Ids.PoolId, width: number, depth: number): void {
    this.raw.resize_pool(id, width, depth);
  }

  /** Moves its surface to `y`, at once or over some seconds. */
  setLevel(id: Ids.PoolId, y: number, seconds: number = 0): void {
    this.raw.set_level(id, y, seconds);
  }

  /** Removes a pool or a channel. */
  removePool(id: Ids.PoolId): void {
    this.raw.remove_pool(id);
  }

  addChannel(options: Options.ChannelOptions): Ids.PoolId {
    return this.raw.put_channel(undefined, toml(options));
  }

  /** Takes all of its options again. Only its bed, friction, damping, ends and inflow may differ. */
  setChannel(id: Ids.PoolId, options: Options.ChannelOptions): void {
    this.raw.put_channel(Number(id), toml(options));
  }

  /** Adds solids and liquid that come and go together. `volumes` is from `removeRegion`. */
  addRegion(options: Options.RegionOptions, volumes?: Bytes): Ids.RegionId {
    return this.raw.add_region(toml(options), volumes && bytes(volumes));
  }

  /** Returns what its pools held, to add it again with. */
  removeRegion(id: Ids.RegionId): Uint8Array<ArrayBuffer> {
    return this.raw.remove_region(id) as Uint8Array<ArrayBuffer>;
  }

  addLiquid(options: Options.LiquidSettings & { name: Options.LiquidName }): void {
    this.raw.put_liquid(undefined, toml(options));
  }

  /** Changes the settings that are given, and keeps the rest. */
  setLiquid(name: Options.LiquidName, settings: Options.LiquidSettings): void {
    this.raw.put_liquid(text(name), toml(settings));
  }

  setReaction(options: Options.ReactionOptions): void {
    this.raw.set_reaction(toml(options));
  }

  addSolid(options: Options.SolidOptions): Ids.SolidId {
    return this.raw.add_solid(toml(options));
  }

  removeSolid(id: Ids.SolidId): void {
    this.raw.remove_solid(id);
  }

  spawn(options: Options.EntityOptions): Ids.EntityId {
    return this.raw.spawn(toml(options));
  }

  despawn(id: Ids.EntityId): void {
    this.raw.despawn(id);
  }

  /** Changes an entity, a solid, a link or a source, as an `[[edit]]` of a scene does. */
  edit(edit: Options.Edit): void {
    this.raw.edit(toml(edit));
  }

  /** Steers many swimmers, by a `SwimInput` row each. */
  steer(rows: Float64Array | readonly number[]): void {
    this.raw.steer(switched(rows, SwimInput.stride, "jump"));
  }

  /** Sets the units of poses, forces and points. It is no part of a save. */
  setFrame(frame: Options.FrameOptions): void {
    this.raw.set_frame(json(frame));
  }

  /** Says where hosted entities are, by a `Pose` row each. Call it before a step, and `hostedForces` after. */
  setPoses(rows: Float64Array | readonly number[]): void {
    this.raw.set_poses(switched(rows, Pose.stride, "teleport"));
  }

  addSource(options: Options.SourceOptions): Ids.SourceId {
    return this.raw.put_source(undefined, toml(options));
  }

  /** This and the other three take all of the options again. */
  setSource(id: Ids.SourceId, options: Options.SourceOptions): void {
    this.raw.put_source(Number(id), toml(options));
  }

  removeSource(id: Ids.SourceId): void {
    this.raw.remove_source(id);
  }

  addForce(options: Options.ForceOptions): Ids.ForceId {
    return this.raw.put_force(undefined, toml(options));
  }

  setForce(id: Ids.ForceId, options: Options.ForceOptions): void {
    this.raw.put_force(Number(id), toml(options));
  }

  removeForce(id: Ids.ForceId): void {
    this.raw.remove_force(id);
  }

  addWaveMaker(options: Options.WaveMakerOptions): Ids.WaveMakerId {
    return this.raw.put_wave_maker(undefined, toml(options));
  }

  setWaveMaker(id: Ids.WaveMakerId, options: Options.WaveMakerOptions): void {
    this.raw.put_wave_maker(Number(id), toml(options));
  }

  removeWaveMaker(id: Ids.WaveMakerId): void {
    this.raw.remove_wave_maker(id);
  }

  addLink(options: Options.LinkOptions): Ids.LinkId {
    return this.raw.put_link(undefined, toml(options));
  }

  setLink(id: Ids.LinkId, options: Options.LinkOptions): void {
    this.raw.put_link(Number(id), toml(options));
  }

  removeLink(id: Ids.LinkId): void {
    this.raw.remove_link(id);
  }

  /** Splashes the surface at or below a point, and returns whether there was one. */
  splash(x: number, y: number, width: number, speed: number): boolean {
    return this.raw.splash(x, y, width, speed);
  }

  /** Takes an area out of the ground. The liquid beside it becomes free to run. */
  dig({ x, y, width, height }: Options.Area): void {
    this.raw.dig(x, y, width, height);
  }

  /** Makes an area solid, and returns the px² of liquid that had nowhere to go. */
  fill({ x, y, width, height }: Options.Area): number {
    return this.raw.fill(x, y, width, height);
  }

  /** Pours px² of free liquid, and returns how much there was room for. */
  pour(x: number, y: number, volume: number, liquid: Options.LiquidName = "water"): number {
    return this.raw.pour(x, y, volume, text(liquid));
  }

  /** Takes up to so many px² from the liquid at a point. */
  scoop(
    x: number,
    y: number,
    volume: number,
  ): { liquid: Options.LiquidName; volume: number } | null {
    return JSON.parse(this.raw.scoop(x, y, volume));
  }
}
