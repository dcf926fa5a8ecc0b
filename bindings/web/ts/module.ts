/** Starting the WebAssembly module, and owning what lives in it. */

/// <reference lib="esnext.disposable" preserve="true" />

import start, * as wasm from "../wasm/millpond.js";

/** Where `millpond_bg.wasm` is, or the thing itself. */
export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

let starting: Promise<void> | undefined;
let memory: WebAssembly.Memory | undefined;

/** @internal */
export function startOnce(source: () => ModuleSource | Promise<ModuleSource>): Promise<void> {
  starting ??= start({ module_or_path: Promise.resolve(source()).then(fetched) }).then(
    (started) => {
      memory = started.memory;
    },
    (error) => {
      starting = undefined;
      throw error;
    },
  );
  return starting;
}

function fetched(source: ModuleSource): Promise<Response> | wasm.InitInput {
  return typeof source === "string" || source instanceof URL ? fetch(source) : source;
}

/** Loads the module, which by default is beside the package. Calling it again does nothing. */
export function init(source?: ModuleSource): Promise<void> {
  return startOnce(() => source ?? new URL("../wasm/millpond_bg.wasm", import.meta.url));
}

/** @internal */
export function heap(): ArrayBuffer {
  if (!memory) throw new Error("millpond has not started: `await init()` first");
  return memory.buffer;
}

/** @internal */
export function started(): typeof wasm {
  heap();
  return wasm;
}

/** Peers that share a world must agree on it, whatever language they are in. */
export function simVersion(): number {
  return started().sim_version();
}

/** Something in the module's memory. The garbage collector frees it in time, and `free` at once. */
export abstract class Resource {
  #raw: { free(): void } | undefined;

  /** @internal */
  protected hold(raw: { free(): void }): this {
    this.free();
    this.#raw = raw;
    return this;
  }

  /**
   * Checked here, since an error thrown from inside the module would not unwind its stack.
   * @internal
   */
  static raw<T>(resource: Resource, kind: { prototype: T }, name: string): T {
    if (!(resource instanceof Resource)) throw new TypeError(`expected a ${name}`);
    if (!resource.#raw) throw new Error(`this ${name} has been freed`);
    if (Object.getPrototypeOf(resource.#raw) !== kind.prototype)
      throw new TypeError(`expected a ${name}`);
    return resource.#raw as T;
  }

  /** Any other use of it then throws. */
  free(): void {
    this.#raw?.free();
    this.#raw = undefined;
  }

  [Symbol.dispose](): void {
    this.free();
  }
}
