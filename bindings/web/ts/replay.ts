/** Playing a recording, from any language's millpond. */

import * as wasm from "../wasm/millpond.js";
import { type Bytes, bytes } from "./crossing.js";
import { Resource, started } from "./module.js";
import { rawWorld, type WorldReader } from "./reader.js";
import type { RecordingInfo } from "./results.js";
import { World } from "./world.js";

export class Replay extends Resource {
  /** As far as it has been played, to read and to draw. It is freed with the replay. */
  readonly world: WorldReader;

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

  /** Plays one tick, or at the end returns false. If a recorded hash differs it throws, but has played the tick. */
  step(): boolean {
    return this.#raw.step(rawWorld(this.world));
  }

  /** Goes back or on to a tick, or as near as the recording goes. It stops where `step` would throw. */
  seek(tick: number): void {
    this.#raw.seek(rawWorld(this.world), tick);
  }

  override free(): void {
    this.world?.free();
    super.free();
  }
}
