/** 2D liquid for games. Await `init`, and then start at `World` or `Level`. */

export type * from "./ids.js";
export { Level } from "./level.js";
export { init, type ModuleSource, simVersion } from "./module.js";
export type * from "./options.js";
export type { WorldReader } from "./reader.js";
export { type Picture, Renderer } from "./renderer.js";
export { Replay } from "./replay.js";
export type * from "./results.js";
export * from "./rows.js";
export { Snapshot, World } from "./world.js";
