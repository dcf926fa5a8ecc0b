// The tests need `cargo test` to have run: it builds the tool, and records the portable scenes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], {
  cwd: inProject(""),
});
const target = JSON.parse(metadata).target_directory;

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "millpond-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function tool(...args) {
  return JSON.parse(
    execFileSync(join(target, "debug/millpond"), [...args, "--json"], { maxBuffer: 1 << 28 }),
  );
}

/** What `sameBits` takes, and the lines that it should give. */
export function nativeResults() {
  const lines = readFileSync(inProject("tests/portable/hashes.txt"), "utf8").trim().split("\n");
  const expected = lines.map((line) => line.replace(/ outputs=.*/, ""));
  const recordings = {};
  for (const name of new Set(lines.map((line) => line.split(" ")[0]))) {
    recordings[name] = readFileSync(join(target, `tmp/scenes/${name}.recording`), "base64");
  }
  const saves = ["dam", "holed", "river", "beach"].map((name) => {
    const saved = join(scratch(), name);
    tool("run", inProject(`examples/recipes/${name}.toml`), "--ticks=150", "--save", saved);
    expected.push(tool("run", saved, "--ticks=300").hash);
    return readFileSync(saved, "base64");
  });
  return { given: { recordings, saves }, expected };
}

/** Runs in Node, or as text in a page. */
export function sameBits({ recordings, saves }) {
  const { Replay, World } = globalThis.millpond;
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const lines = Object.entries(recordings).flatMap(([name, recording]) => {
    const replay = Replay.fromBytes(bytes(recording));
    return [1, 2, 3].map((third) => {
      replay.seek((replay.info().last_tick * third) / 3);
      const hashes = replay.world.hashes();
      const parts = ["settings", "solids", "pools", "ripples", "hydraulics", "entities"];
      return `${name} tick=${replay.world.tick} ${parts.map((part) => `${part}=${hashes[part]}`).join(" ")}`;
    });
  });
  const resumed = saves.map((save) => {
    const world = World.fromBytes(bytes(save));
    for (let tick = 0; tick < 300; tick++) world.step();
    return world.hash();
  });
  return [...lines, ...resumed];
}

export function openBrowser() {
  const folders = process.env.PATH.split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? paths.find((path) => existsSync(path));
  assert(executablePath, "install Chromium, or set CHROMIUM to its path");
  const args = [
    "--disable-quic",
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath, args });
}

/** Lets `drive` use a page, and fails if that logs an error or asks another site for anything. */
export async function visit(browser, url, options, drive) {
  const context = await browser.newContext(options);
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => {
    const { origin, protocol } = new URL(request.url());
    if (origin !== new URL(url).origin && protocol !== "data:") faults.push(request.url());
  });
  try {
    await page.goto(url);
    await drive(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}
