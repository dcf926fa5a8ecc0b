/** The scenes on offer. */

import type { Area } from "millpond";
import dam from "../../../examples/recipes/dam.toml?raw";
import ship from "../../../examples/recipes/holed.toml?raw";
import river from "../../../examples/recipes/river.toml?raw";
import pond from "../../../src/bin/millpond/draw/showcase.toml?raw";
import caves from "./scenes/caves.toml?raw";

export interface Scene {
  /** For a file that is saved. */
  name: string;
  text: string;
  /** What to show, if not all of it. */
  frame?: Area;
  /** How many entities to keep dropping on it. */
  rain?: number;
}

function basins(across: number, down: number): string {
  const liquids = ["water", "water", "acid", "water", "water", "lava", "water"];
  const pools = Array.from({ length: across * down }, (_, index) => {
    const [x, y] = [(index % across) * 660, Math.floor(index / across) * 360];
    return `  { x = ${x}, y = ${y}, width = 600, depth = 140, basin = true, liquid = "${liquids[index % liquids.length]}" },\n`;
  });
  return `# 1,000 pools that never sleep. The page rains 10,000 entities on them: zoom out to see.\n\nsleep = false\npool = [\n${pools.join("")}]\n`;
}

export const SCENES: Record<string, Scene> = {
  pond: { name: "pond", text: pond, frame: { x: 0, y: 4, width: 960, height: 540 } },
  ship: { name: "ship", text: ship, frame: { x: -230, y: -20, width: 460, height: 260 } },
  dam: { name: "dam", text: dam, frame: { x: 0, y: -40, width: 768, height: 344 } },
  river: { name: "river", text: river },
  caves: { name: "caves", text: caves, frame: { x: 0, y: 0, width: 640, height: 400 } },
  "stress test": {
    name: "stress",
    text: basins(25, 40),
    frame: { x: -60, y: -200, width: 2040, height: 1180 },
    rain: 10_000,
  },
};
