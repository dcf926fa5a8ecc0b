/** What Node imports. Its `fetch` cannot read a file, so `init` does that. */

import { readFile } from "node:fs/promises";
import { type ModuleSource, startOnce } from "./module.js";

export * from "./index.js";

export function init(source?: ModuleSource): Promise<void> {
  return startOnce(() => source ?? readFile(new URL("../wasm/millpond_bg.wasm", import.meta.url)));
}
