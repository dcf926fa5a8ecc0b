/** Sliders that tune the water. */

import type { Pool, PoolSettings, World } from "millpond";
import { attempt, part, say } from "./page.js";

interface Slider {
  range: [least: number, most: number, step: number];
  /** `pool` is the largest. */
  read: (world: World, pool: Pool | undefined) => number | undefined;
  write: (world: World, value: number) => void;
}

function waters(world: World): Pool[] {
  return world.pools().filter((pool) => pool.liquid === "water");
}

function ofPools(
  range: Slider["range"],
  read: (pool: Pool) => number,
  change: (value: number, pool: Pool) => PoolSettings,
): Slider {
  const write = (world: World, value: number): void => {
    for (const pool of waters(world)) world.setPoolSettings(pool.id, change(value, pool));
  };
  return { range, read: (_, pool) => pool && read(pool), write };
}

function ofLiquid(range: Slider["range"], key: "density" | "drag"): Slider {
  return {
    range,
    read: (world) => world.liquids()[0][key],
    write: (world, value) => world.setLiquid("water", { [key]: value }),
  };
}

const SLIDERS: Record<string, Slider> = {
  Waves: ofPools(
    [0, 40, 1],
    (pool) => pool.waves?.height ?? 0,
    (height, pool) => ({ waves: height > 0 && { length: 200, ...pool.waves, height } }),
  ),
  Current: ofPools(
    [-100, 100, 5],
    (pool) => pool.flow[0],
    (speed) => ({ flow: [speed, 0] }),
  ),
  Tension: ofPools(
    [0.005, 0.1, 0.005],
    (pool) => pool.tension,
    (tension) => ({ tension }),
  ),
  Dampening: ofPools(
    [0.005, 0.15, 0.005],
    (pool) => pool.dampening,
    (dampening) => ({ dampening }),
  ),
  Spread: ofPools(
    [0.01, 0.3, 0.01],
    (pool) => pool.spread,
    (spread) => ({ spread }),
  ),
  Density: ofLiquid([0.2, 4, 0.1], "density"),
  Thickness: ofLiquid([0.1, 8, 0.1], "drag"),
};

/** Adds them to the page, and returns a way to set them from the world. */
export function addSliders(world: () => World): () => void {
  const refreshers = Object.entries(SLIDERS).map(
    ([
      name,
      {
        range: [min, max, step],
        read,
        write,
      },
    ]) => {
      const input = Object.assign(document.createElement("input"), {
        type: "range",
        min,
        max,
        step,
      });
      const [label, figure] = [document.createElement("label"), document.createElement("span")];
      figure.ariaHidden = "true";
      label.append(name, input, figure);
      part("sliders", HTMLElement).append(label);
      input.addEventListener("input", () => {
        say("");
        attempt(() => write(world(), input.valueAsNumber));
        refresh();
      });
      return (pool: Pool | undefined): void => {
        const value = read(world(), pool);
        input.disabled = value === undefined;
        input.value = figure.textContent =
          value === undefined ? "" : String(Number(value.toFixed(3)));
      };
    },
  );
  function refresh(): void {
    const [largest] = waters(world()).sort((a, b) => b.volume - a.volume);
    for (const refresher of refreshers) refresher(largest);
  }
  return refresh;
}
