/** Drawing on the CPU. */

import * as wasm from "../wasm/millpond.js";
import { bytes, json } from "./crossing.js";
import { type Level, rawLevel } from "./level.js";
import { Resource, started } from "./module.js";
import type { Camera, Style } from "./options.js";
import { rawWorld, type WorldReader } from "./reader.js";

/** RGBA bytes, such as a canvas's `ImageData`. */
export interface Picture {
  readonly data: Uint8ClampedArray | Uint8Array;
  readonly width: number;
  readonly height: number;
}

export class Renderer extends Resource {
  constructor() {
    super();
    this.hold(started().Renderer.empty());
  }

  get #raw(): wasm.Renderer {
    return Resource.raw(this, wasm.Renderer, "Renderer");
  }

  /** Draws what the camera sees over what is in the picture, which the liquid bends and mirrors. */
  draw(
    world: WorldReader,
    picture: Picture,
    { x, y, zoom, fraction }: Camera,
    style: Style = {},
  ): void {
    this.#raw.draw(
      rawWorld(world),
      bytes(picture.data),
      picture.width,
      picture.height,
      json({ x, y, zoom, fraction }),
      json(style),
    );
  }

  /** Draws a level's own tiles from now on. There is a picture, or null, for each of its `images()`. */
  setArtwork(level: Level, pictures: readonly (Picture | null)[]): void {
    const given = pictures.map(
      (it) => it && { width: it.width, height: it.height, rgba: bytes(it.data) },
    );
    const [raw, art, images] = [this.#raw, rawLevel(level), wasm.Images.empty()];
    for (const image of given) images.add(image?.rgba, image?.width ?? 0, image?.height ?? 0);
    raw.set_artwork(art, images);
  }

  /** Draws the ground as bricks again. */
  clearArtwork(): void {
    this.#raw.clear_artwork();
  }
}
