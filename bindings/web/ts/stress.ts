/** The workload of `millpond stress`, for the benchmark and the playground. The package does not export it. */

import * as wasm from "../wasm/millpond.js";
import { Resource } from "./module.js";
import { rawWorld } from "./reader.js";
import type { World } from "./world.js";

export function addBasins(world: World, pools: number, columns: number): void {
  wasm.add_basins(rawWorld(world), pools, columns);
}

/** The width and height of each entity. */
export function sizes(world: World): Float32Array {
  return wasm.Rain.sizes(rawWorld(world));
}

/** Entities that are dropped again and again. */
export class Rain extends Resource {
  constructor(world: World, count: number) {
    super();
    this.hold(wasm.Rain.start(rawWorld(world), count));
  }

  get #raw(): wasm.Rain {
    return Resource.raw(this, wasm.Rain, "Rain");
  }

  /** Call it before each step. */
  fall(world: World): void {
    this.#raw.fall(rawWorld(world));
  }

  /** What `fall` would drop at a tick: rows of an entity's index, x and y. */
  drops(tick: number): Float32Array {
    return this.#raw.drops(tick);
  }
}
