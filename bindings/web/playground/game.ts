/** The world that is being played, its clock and its past. */

import { type EntityId, Snapshot, type World } from "millpond";
import { Rain } from "../dist/stress.js";

/** A frame steps through no more seconds than this, so that a heavy scene slows down and still answers. */
const LONGEST_FRAME = 0.1;
const TICKS_A_SNAPSHOT = 6;
const MOST_SNAPSHOTS = 300;
const MOST_SNAPSHOT_BYTES = 96e6;
/** The weight of the newest tick in the cost that is shown. */
const SMOOTHING = 0.05;

export class Game {
  readonly world: World;
  readonly tickRate: number;
  swimmer: EntityId | undefined;
  /** How far the picture is from the last tick but one to the last. */
  fraction: number = 1;
  tickMs: number = 0;
  /** Oldest first. */
  readonly past: Snapshot[];
  /** Which of those it has been rewound to, until it steps again. */
  rewoundTo: number | undefined;
  readonly #rain: Rain | undefined;

  constructor(world: World, rain: number = 0) {
    this.world = world;
    this.tickRate = world.settings().tick_rate;
    this.findSwimmer();
    this.#rain = rain > 0 && world.counts().pools > 0 ? new Rain(world, rain) : undefined;
    this.past = [world.snapshot()];
  }

  findSwimmer(): void {
    this.swimmer = this.world.entities().findLast((entity) => entity.swim_state !== null)?.id;
  }

  /** Calls `beforeTick` for each tick that so many seconds bring. */
  advance(seconds: number, beforeTick: () => void): void {
    const due = this.fraction + Math.min(seconds, LONGEST_FRAME) * this.tickRate;
    const began = performance.now();
    this.fraction = due % 1;
    for (
      let left = Math.floor(due);
      left > 0 && performance.now() - began < 1000 * LONGEST_FRAME;
      left--
    ) {
      beforeTick();
      const start = performance.now();
      this.#rain?.fall(this.world);
      this.world.step();
      this.tickMs += SMOOTHING * (performance.now() - start - this.tickMs);
      this.#remember();
    }
  }

  #remember(): void {
    for (const undone of this.past.splice((this.rewoundTo ?? Infinity) + 1)) undone.free();
    this.rewoundTo = undefined;
    if (this.world.tick % TICKS_A_SNAPSHOT !== 0) return;
    const most = Math.min(MOST_SNAPSHOTS, MOST_SNAPSHOT_BYTES / this.past[0].copiedBytes);
    const oldest = this.past.length >= most ? this.past.shift() : undefined;
    this.past.push(this.world.snapshot(oldest ?? new Snapshot()));
  }

  rewind(place: number): void {
    this.world.restore(this.past[place]);
    [this.rewoundTo, this.fraction] = [place, 1];
    this.findSwimmer();
  }

  free(): void {
    for (const resource of [this.world, this.#rain, ...this.past]) resource?.free();
  }
}
