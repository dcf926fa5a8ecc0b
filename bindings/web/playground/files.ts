/** A visitor's own files. */

import { Level, type Picture } from "millpond";
import { messageOf, part } from "./page.js";

/** The file to open is the first of these kinds that there is. */
const LEVEL_KINDS = [
  /\.ldtk$/i,
  /\.world$/i,
  /\.tm[xj]$/i,
  /\.toml$/i,
  /\.millpond$/i,
  /\.(json|xml)$/i,
];
const MOST_BYTES = 256 << 20;
const MOST_FILES = 5000;
const MOST_TRIES = 20;

type Files = Map<string, File>;

export interface Opened {
  name: string;
  level: Level;
  /** For each of its images. */
  pictures: (Picture | null)[];
  warnings: string[];
}

/** Calls `take` with a way to get the files that were picked or dropped. */
export function onFiles(take: (files: () => Promise<Files>) => void): void {
  const picker = part("files", HTMLInputElement);
  part("open", HTMLButtonElement).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const files = byName(picker.files ?? []);
    picker.value = "";
    take(async () => files);
  });
  for (const kind of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(kind, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", kind === "dragover");
      if (kind !== "drop") return;
      const entries = Array.from(event.dataTransfer.items, (item) =>
        item.webkitGetAsEntry(),
      ).filter((entry) => entry !== null);
      const loose = byName(event.dataTransfer.files);
      take(async () =>
        entries.some((entry) => entry.isDirectory) ? gather(entries, new Map()) : loose,
      );
    });
  }
}

function byName(files: Iterable<File>): Files {
  return new Map(Array.from(files, (file) => [file.name, file]));
}

async function gather(entries: FileSystemEntry[], files: Files): Promise<Files> {
  for (const entry of entries.filter((entry) => !entry.name.startsWith("."))) {
    if (files.size >= MOST_FILES) throw new Error(`that is over ${MOST_FILES} files: drop fewer`);
    if (entry.isFile) {
      files.set(
        entry.fullPath.slice(1),
        await new Promise((take, fail) => (entry as FileSystemFileEntry).file(take, fail)),
      );
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> =>
      new Promise((take, fail) => reader.readEntries(take, fail));
    for (let some = await next(); some.length > 0; some = await next()) await gather(some, files);
  }
  return files;
}

export async function open(files: Files): Promise<Opened> {
  const paths = [...files.keys()].sort();
  const likely = LEVEL_KINDS.map((kind) => paths.filter((path) => kind.test(path))).find(
    (some) => some.length > 0,
  );
  if ([...files.values()].reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error(
      `that is over ${MOST_BYTES >> 20} MiB: drop only the level, its tilesets and its images`,
    );
  }
  const contents = await Promise.all(
    Array.from(files, async ([name, file]) => [name, await file.arrayBuffer()] as const),
  );
  const [path, level] = firstLevel(likely ?? paths.slice(0, 1), Object.fromEntries(contents));
  const pictures = await Promise.all(level.images().map((image) => decode(files.get(image))));
  const lacking = level.images().filter((_, place) => pictures[place] === null);
  const warnings =
    lacking.length > 0 ? [`Ground is drawn as bricks in place of ${lacking.join(", ")}`] : [];
  return {
    name: path.replace(/^.*\/|\.[^.]*$/g, ""),
    level,
    pictures,
    warnings: [...level.warnings(), ...warnings],
  };
}

/** A tileset may be named as a map is. */
function firstLevel(paths: string[], contents: Record<string, ArrayBuffer>): [string, Level] {
  const messages = [];
  for (const path of paths.slice(0, MOST_TRIES)) {
    try {
      return [path, Level.fromFiles(path, contents, { art: true, allow_dry: true })];
    } catch (error) {
      messages.push(messageOf(error));
    }
  }
  throw new Error(messages.join("\n") || "there is no file in that");
}

async function decode(file: File | undefined): Promise<Picture | null> {
  try {
    const bitmap = await createImageBitmap(file ?? new Blob());
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context?.drawImage(bitmap, 0, 0);
    return context?.getImageData(0, 0, bitmap.width, bitmap.height) ?? null;
  } catch {
    return null;
  }
}
