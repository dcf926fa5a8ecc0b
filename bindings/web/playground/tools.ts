/** What each tool does. */

import type { Area, EntityOptions, Vector } from "millpond";
import type { Game } from "./game.js";

const BLOCK = 16;
/** px² a second. */
const POURING = 2400;

export interface Tool {
  hint: string;
  /** As it is put down. */
  press?: (game: Game, at: Vector) => void;
  /** On each tick while it is down. */
  hold?: (game: Game, at: Vector) => void;
}

function blockAt([x, y]: Vector): Area {
  return {
    x: Math.floor(x / BLOCK) * BLOCK,
    y: Math.floor(y / BLOCK) * BLOCK,
    width: BLOCK,
    height: BLOCK,
  };
}

function thing(turn: number, [x, y]: Vector): EntityOptions {
  const things = [
    { width: 26, height: 20, density: 0.45, angle: 12 },
    { radius: 10, density: 0.35 },
    { width: 60, height: 8, density: 0.4, platform: true },
    { radius: 8, density: 2.8 },
  ];
  return { x, y, rotates: true, ...things[turn % things.length] };
}

function dig({ world }: Game, at: Vector): void {
  if (world.isSolidAt(...at)) world.dig(blockAt(at));
}

function fill({ world }: Game, at: Vector): void {
  if (!world.isSolidAt(...at)) world.fill(blockAt(at));
}

function pouring(liquid: string): Tool {
  return {
    hint: `Hold to pour ${liquid}.`,
    press: ({ world }, at) => world.pour(...at, POURING / 20, liquid),
    hold: ({ world, tickRate }, at) => world.pour(...at, POURING / tickRate, liquid),
  };
}

export const TOOLS: Record<string, Tool> = {
  splash: {
    hint: "Press over the liquid, or stir it.",
    press: ({ world }, at) => world.splash(...at, 24, 340),
    hold: ({ world }, at) => world.tick % 8 === 0 && world.splash(...at, 14, 120),
  },
  drop: {
    hint: "Press to drop a crate, a ball, a plank or a stone.",
    press: ({ world }, at) => world.spawn(thing(world.counts().entities, at)),
  },
  dig: { hint: "Drag through the ground, and the liquid follows.", press: dig, hold: dig },
  build: { hint: "Drag to lay blocks.", press: fill, hold: fill },
  water: pouring("water"),
  lava: pouring("lava"),
  swim: {
    hint: "Hold, and the swimmer makes for that place. If there is none, the first press makes one.",
    press: (game, [x, y]) => {
      game.swimmer ??= game.world.spawn({ x, y, width: 12, height: 28, swimmer: { air: 60 } });
    },
  },
  look: { hint: "Drag to look around." },
};
