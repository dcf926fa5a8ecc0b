/** Playing a recording, from any language's millpond. */

import * as wasm from "../wasm/millpond.js";
import { type Bytes, bytes } from "./crossing.js";
import { Resource, started } from "./module.js";
import { rawWorld } from "./reader.js";
import type { RecordingInfo } from "./results.js";
import { World } from "./world.js";

export class Replay extends Resource {
  /** As far as it has been played, to read and to draw. It is freed with the replay. */
  readonly world: World;

  private constructor(recording: Bytes) {
    super();
    this.hold(started().Replay.from_bytes(bytes(recording)));
    this.world = World.holding(this.#raw.first_world());
  }

  static fromBytes(recording: Bytes): Replay {
    return new Replay(recording);
  }

  get #raw(): wasm.Replay {
    return Resource.raw(this, wasm.Replay, "Replay");
  }

  info(): RecordingInfo {
    return JSON.parse(this.#raw.about());
  }

  /** Plays one tick, or at the end returns false. It throws if a recorded hash differs. */
  step(): boolean {
    return this.#raw.step(rawWorld(this.world));
  }

  /** Goes back or on to a tick. */
  seek(tick: number): void {
    this.#raw.seek(rawWorld(this.world), tick);
  }

  override free(): void {
    this.world?.free();
    super.free();
  }
}
