// The classic spring model with a grid, as `millpond bench` has it, in the form that JavaScript runs
// fastest: flat typed arrays, and no objects in the loops. It has no solids, only a floor to each pool.

const GRAVITY = 400;
const DT = 1 / 60;
const DRAG = 2;
const VERTICAL_DRAG = 0.5 * DRAG;
/** Entities this far above a pool's level may touch a wave. */
const HEADROOM = 64;
const CELL = 256;
/** The numbers of a pool, and of an entity. */
const [LEFT, RIGHT, LEVEL, FLOOR, DENSITY, PER_PX, TENSION, DAMPENING, SPREAD, POOL] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
];
const [X, Y, VX, VY, WIDTH, HEIGHT, WEIGHT, SUBMERGED, ENTITY] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const PASSES = 2;

/**
 * A copy of a world's pools and entities.
 * @param {import("../dist/index.js").World} world
 * @param {number} columns in each pool
 * @param {Float32Array} sizes of its entities
 */
export function baseline(world, columns, sizes) {
  const all = world.pools();
  const densities = new Map(world.liquids().map((it) => [it.name, it.density]));
  const pools = Float64Array.from(
    all.flatMap((it) => [
      it.x,
      it.x + it.width,
      it.level,
      it.y + it.depth,
      densities.get(it.liquid) ?? 1,
      columns / it.width,
      it.tension,
      it.dampening,
      it.spread,
    ]),
  );
  const entities = Float64Array.from(
    world.entities().flatMap((it, index) => {
      const [width, height] = [sizes[2 * index], sizes[2 * index + 1]];
      return [it.x - width / 2, it.y - height / 2, it.vx, it.vy, width, height, it.density, 0];
    }),
  );
  // A small wave in every column, so that none turns subnormal.
  const heights = Float64Array.from({ length: all.length * columns }, (_, at) =>
    Math.sin(0.3 * (at % columns)),
  );
  const speeds = new Float64Array(heights.length);

  // Each pool is filed as grown by the largest entity, so that an entity need look in one cell only.
  const largest = sizes.reduce((a, b) => Math.max(a, b), 0);
  const [left, top] = [-largest, -HEADROOM - largest];
  const across = Math.ceil((Math.max(...all.map((it) => it.x + it.width)) - left) / CELL) + 1;
  /** @type {number[][]} */
  const lists = [];
  for (const [index, it] of all.entries()) {
    const [x0, x1, y0, y1] = [
      it.x - largest - left,
      it.x + it.width - left,
      it.level - HEADROOM - largest - top,
      it.y + it.depth - top,
    ].map((px) => Math.floor(px / CELL));
    for (let y = y0; y <= y1; y++) {
      for (let x = x0; x <= x1; x++)
        lists[y * across + x] = [...(lists[y * across + x] ?? []), index];
    }
  }
  const filed = Int32Array.from(lists.flat());
  const starts = new Int32Array(lists.length + 1);
  for (let cell = 0; cell < lists.length; cell++)
    starts[cell + 1] = starts[cell] + (lists[cell]?.length ?? 0);

  function ripple() {
    for (let pool = 0, first = 0; pool < pools.length; pool += POOL, first += columns) {
      const [tension, kept, spread, last] = [
        pools[pool + TENSION],
        1 - pools[pool + DAMPENING],
        pools[pool + SPREAD],
        first + columns - 1,
      ];
      for (let at = first; at <= last; at++) {
        speeds[at] = (speeds[at] - tension * heights[at]) * kept;
        heights[at] += speeds[at];
      }
      // The model's two loops of a pass, as one that carries what the last column gave.
      for (let pass = 0; pass < PASSES; pass++) {
        let given = 0;
        for (let at = first; at < last; at++) {
          const passed = spread * (heights[at] - heights[at + 1]);
          speeds[at] += given - passed;
          heights[at] += given - passed;
          given = passed;
        }
        speeds[last] += given;
        heights[last] += given;
      }
    }
  }

  /** Returns how many are wet. */
  function move() {
    let wet = 0;
    for (let it = 0; it < entities.length; it += ENTITY) {
      const x = entities[it + X];
      const height = entities[it + HEIGHT];
      let y = entities[it + Y];
      let vy = entities[it + VY];
      const cell =
        (((y - top) / CELL) | 0) * across + Math.min(across - 1, ((x - left) / CELL) | 0);
      const end = cell >= 0 && cell < lists.length ? starts[cell + 1] : 0;
      for (let entry = end && starts[cell]; entry < end; entry++) {
        const pool = filed[entry] * POOL;
        const level = pools[pool + LEVEL];
        const floor = pools[pool + FLOOR];
        if (
          x + entities[it + WIDTH] < pools[pool + LEFT] ||
          x > pools[pool + RIGHT] ||
          y >= floor ||
          y + height <= level - HEADROOM
        )
          continue;
        const first = filed[entry] * columns;
        const column = Math.max(
          0,
          Math.min(columns - 1, ((x - pools[pool + LEFT]) * pools[pool + PER_PX]) | 0),
        );
        const under = y + height - level - heights[first + column];
        if (under > 0) {
          const share = Math.min(under, height) / height;
          vy =
            (vy - (pools[pool + DENSITY] / entities[it + WEIGHT]) * GRAVITY * share * DT) *
            (1 - VERTICAL_DRAG * share * DT);
          entities[it + VX] *= 1 - DRAG * share * DT;
          wet++;
        }
        if (y + height >= floor) {
          y = floor - height;
          vy = Math.min(vy, 0);
        }
        if (entities[it + SUBMERGED] === 0 && y + height >= level) {
          entities[it + SUBMERGED] = 1;
          for (let at = Math.max(0, column - 3); at < Math.min(columns, column + 4); at++) {
            speeds[first + at] += 0.4 * vy * DT * (1 - Math.abs(at - column) / 4);
          }
        }
      }
      vy += GRAVITY * DT;
      entities[it + X] = x + entities[it + VX] * DT;
      entities[it + Y] = y + vy * DT;
      entities[it + VY] = vy;
    }
    return wet;
  }

  /**
   * One tick. Returns how many entities are wet.
   * @param {Float32Array} drops
   */
  return function step(drops) {
    for (let row = 0; row < drops.length; row += 3) {
      const it = drops[row] * ENTITY;
      entities[it + X] = drops[row + 1] - entities[it + WIDTH] / 2;
      entities[it + Y] = drops[row + 2] - entities[it + HEIGHT] / 2;
      entities[it + VX] = entities[it + VY] = entities[it + SUBMERGED] = 0;
    }
    ripple();
    return move();
  };
}
