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

export function flag(value: boolean): boolean {
  if (typeof value === "boolean") return value;
  throw new TypeError(`expected true or false, not ${typeof value}`);
}

/** Rows whose last column is a switch. An `undefined` there has become NaN, which would count as on. */
export function switched(
  given: Float64Array | readonly number[],
  stride: number,
  name: string,
): Float64Array {
  const rows = numbers(Float64Array, given);
  for (let at = stride - 1; at < rows.length; at += stride) {
    if (Number.isNaN(rows[at])) throw new Error(`\`${name}\` cannot be NaN; write 0 or 1`);
  }
  return rows;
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

/** Those that `copied` made. Any other may have more of the caller's data past the end of a view. */
const ownBuffers: WeakSet<ArrayBufferLike> = new WeakSet();

/** Copies rows out of the module: over `reused` if they fit there, or else into a new array. */
export function copied<T extends Rows>(
  kind: RowsKind<T>,
  length: number,
  address: number,
  reused?: T,
): T {
  const source = new kind(heap(), address, length);
  if (reused === undefined) return new kind(source);
  if (!(reused instanceof kind)) throw new TypeError(`expected a ${kind.name} to reuse`);
  const room = ownBuffers.has(reused.buffer)
    ? reused.buffer.byteLength - reused.byteOffset
    : reused.byteLength;
  const fits = source.byteLength <= room;
  // With room to spare, so that rows which grow by the frame seldom need another.
  const buffer = fits ? (reused.buffer as ArrayBuffer) : new ArrayBuffer(2 * source.byteLength);
  const copy =
    fits && reused.length === length
      ? reused
      : new kind(buffer, fits ? reused.byteOffset : 0, length);
  if (!fits) ownBuffers.add(buffer);
  copy.set(source);
  return copy;
}
