/** Scenes, Tiled maps and LDtk projects. */

import * as wasm from "../wasm/millpond.js";
import { type Bytes, bytes, json, object, text } from "./crossing.js";
import type { RegionId } from "./ids.js";
import { Resource, started } from "./module.js";
import type { LevelOptions } from "./options.js";
import { rawWorld } from "./reader.js";
import type { LevelMap } from "./results.js";
import { World } from "./world.js";

/** @internal */
export function rawLevel(level: Level): wasm.Level {
  return Resource.raw(level, wasm.Level, "Level");
}

function contents(file: Bytes | string): Uint8Array {
  return typeof file === "string" ? new TextEncoder().encode(file) : bytes(file);
}

/** A level that has been read. Its kind is told from its content. What it throws is a `LevelError`. */
export class Level extends Resource {
  private constructor() {
    super();
  }

  /** From the text of a scene file. */
  static fromScene(scene: string): Level {
    return new Level().hold(started().Level.from_scene(text(scene)));
  }

  /** From one file. Any that it refers to are missing. */
  static fromBytes(file: Bytes | string, options: LevelOptions = {}): Level {
    return new Level().hold(started().Level.from_bytes(contents(file), json(options)));
  }

  /**
   * From the file at `path` among `files`, which also hold its tilesets, templates and level files. One
   * that is not at the path which the level gives is found by its name, if no other has that.
   */
  static fromFiles(
    path: string,
    files: Record<string, Bytes | string>,
    options: LevelOptions = {},
  ): Level {
    const given = Object.entries(object(files)).map(
      ([name, file]) => [name, contents(file)] as const,
    );
    const [main, settings, all] = [text(path), json(options), started().Files.empty()];
    for (const [name, file] of given) all.add(name, file);
    return new Level().hold(wasm.Level.open(main, all, settings));
  }

  /** A new world that holds all of it. */
  toWorld(): World {
    return World.holding(rawLevel(this).to_world());
  }

  /** The text of a scene that makes the same world. */
  toScene(): string {
    return rawLevel(this).to_scene();
  }

  /** Streams its liquid and solids into a running world, moved by `x` and `y`. `volumes` is from `removeRegion`. */
  addTo(
    world: World,
    {
      prefix = "",
      x = 0,
      y = 0,
      volumes,
    }: { prefix?: string; x?: number; y?: number; volumes?: Bytes } = {},
  ): RegionId {
    return rawLevel(this).add_to(rawWorld(world), text(prefix), x, y, volumes && bytes(volumes));
  }

  /** Its maps or levels, with the objects that are the game's own. */
  maps(): LevelMap[] {
    return JSON.parse(rawLevel(this).maps());
  }

  /** What is odd about its files, but did not stop them being read. */
  warnings(): string[] {
    return rawLevel(this).warnings();
  }

  /** The paths of its images, if it was read with `art`. */
  images(): string[] {
    return rawLevel(this).images();
  }
}
