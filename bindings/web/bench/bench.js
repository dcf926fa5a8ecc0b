// Usage: npm run bench -- MILLPOND [LEVEL], where MILLPOND is a release build of the tool.
//
// The workload of `millpond stress`: 1,000 pools or a level, under 10,000 entities. The sides take turns.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { EntityState, init, World } from "../dist/node.js";
import { addBasins, Rain, sizes } from "../dist/stress.js";
import { baseline } from "./baseline.js";

const [POOLS, COLUMNS, ENTITIES, WARM_UP, TICKS, ROUNDS] = [1000, 100, 10000, 120, 600, 7];
const [tool = "millpond", level] = process.argv.slice(2);

/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(work: () => unknown) => number} */
function time(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** @returns {World} */
function open() {
  if (level === undefined) {
    const world = new World();
    addBasins(world, POOLS, COLUMNS);
    return world;
  }
  const folder = mkdtempSync(join(tmpdir(), "millpond-"));
  execFileSync(tool, ["run", level, "--ticks=0", "--save", join(folder, "saved")]);
  const world = World.fromBytes(readFileSync(join(folder, "saved")));
  rmSync(folder, { recursive: true });
  return world;
}

/** The median ms of a tick: natively, here, and in the baseline. */
function round() {
  const flags = `--entities=${ENTITIES} --ticks=${TICKS} --simd=portable --threads=1 --json`.split(
    " ",
  );
  const native = JSON.parse(
    execFileSync(tool, ["stress", level ?? `--pools=${POOLS}`, ...flags], { encoding: "utf8" }),
  );
  const world = open();
  world.setSleep(false);
  world.setCosmetics(false);
  const rain = new Rain(world, ENTITIES);
  const rival = level === undefined ? baseline(world, COLUMNS, sizes(world)) : undefined;
  const drops = Array.from({ length: WARM_UP + TICKS }, (_, tick) => rain.drops(tick));
  let wet = 0;
  const ours = drops.map(() => time(() => [rain.fall(world), world.step()]));
  const theirs = drops.map((rows) =>
    time(() => {
      wet = rival?.(rows) ?? 0;
    }),
  );

  if (world.hash() !== native.hash) throw new Error("the tool ended with another hash");
  const immersions = world
    .entityStates()
    .filter((_, at) => at % EntityState.stride === EntityState.immersion);
  const gap = Math.abs(immersions.filter((share) => share > 0).length - wet);
  if (rival && gap > ENTITIES / 4)
    throw new Error(`the baseline has ${wet} wet entities, which is not comparable`);
  world.free();
  return [native.ms_per_tick, median(ours.slice(WARM_UP)), median(theirs.slice(WARM_UP))];
}

await init();
const rounds = Array.from({ length: ROUNDS }, round);
/** @type {(name: string, over: number, under: number) => void} */
const report = (name, over, under) => {
  const [first, second] = [over, under].map((side) =>
    median(rounds.map((it) => it[side])).toFixed(3),
  );
  console.log(
    `${name}: ${median(rounds.map((it) => it[over] / it[under])).toFixed(2)} times (${first} ms against ${second})`,
  );
};
report("wasm against native", 1, 0);
if (level === undefined) report("the baseline in JavaScript against wasm", 2, 1);
const files = [
  "wasm/millpond_bg.wasm",
  "wasm/millpond.js",
  ...readdirSync("dist")
    .filter((it) => it.endsWith(".js"))
    .map((it) => `dist/${it}`),
];
console.log(
  `the download: ${files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0)} bytes gzipped`,
);
