/** How values cross into the module, and rows come out. */

import { heap } from "./module.js";

/** As the body of a TOML table, for the reader of scenes. A key that is null or undefined is left out. */
export function toml(options: object): string {
  return entries(object(options)).join("\n");
}

function entries(table: object): string[] {
  const given = Object.entries(table).filter(([, value]) => value !== undefined && value !== null);
  return given.map(([key, value]) => `${quoted(key)} = ${tomlValue(value)}`);
}

/** TOML forbids one more character than JSON does. */
function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

function tomlValue(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "number" && !Number.isFinite(value)) return quoted(String(value));
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    return value.toExponential();
  if (typeof value === "number" || typeof value === "boolean" || typeof value === "bigint")
    return String(value);
  if (typeof value !== "object" || value === null)
    return quoted(value === null ? "null" : typeof value);
  if (Symbol.iterator in value)
    return `[${Array.from(value as Iterable<unknown>, tomlValue).join(", ")}]`;
  return `{ ${entries(value).join(", ")} }`;
}

/** JSON would turn a number that is not finite into null, and so into a default. */
export function json(options: object): string {
  return JSON.stringify(object(options), (key, value) => {
    if (typeof value !== "number" || Number.isFinite(value)) return value;
    throw new Error(`\`${key}\` cannot be ${value}; write a finite number`);
  });
}

export function object<T extends object>(options: T): T {
  if (typeof options === "object" && options !== null && !Array.isArray(options)) return options;
  throw new TypeError("expected an object of options");
}

export function text(value: string): string {
  if (typeof value === "string") return value;
  throw new TypeError(`expected a string, not ${typeof value}`);
}

export type Bytes = ArrayBuffer | ArrayBufferView;

export function bytes(value: Bytes): Uint8Array {
  if (ArrayBuffer.isView(value))
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw new TypeError("expected bytes, such as a Uint8Array");
}

type Rows = Float32Array | Float64Array;
interface RowsKind<T> {
  new (source: number | ArrayLike<number>): T;
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  name: string;
}

/** A narrower array would already have rounded its ids. */
export function numbers<T extends Rows>(kind: RowsKind<T>, rows: T | readonly number[]): T {
  if (rows instanceof kind) return rows;
  if (Array.isArray(rows)) return new kind(rows);
  throw new TypeError(`expected a ${kind.name}, or an array of numbers`);
}

/** Copies rows out of the module: into the buffer of `reused` if they fit there, or else a new one. */
export function copied<T extends Rows>(
  kind: RowsKind<T>,
  length: number,
  address: number,
  reused?: T,
): T {
  const source = new kind(heap(), address, length);
  if (reused === undefined) return new kind(source);
  if (!(reused instanceof kind)) throw new TypeError(`expected a ${kind.name} to reuse`);
  const fits = reused.byteOffset + source.byteLength <= reused.buffer.byteLength;
  // With room to spare, so that rows which grow by the frame seldom need another.
  const buffer = fits ? (reused.buffer as ArrayBuffer) : new ArrayBuffer(2 * source.byteLength);
  const copy =
    fits && reused.length === length
      ? reused
      : new kind(buffer, fits ? reused.byteOffset : 0, length);
  copy.set(source);
  return copy;
}
