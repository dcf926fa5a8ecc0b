/** The playground: joins the page's parts, and runs its frames. */

import { type Area, type Framing, init, Level, type Look, type World } from "millpond";
import { Editor } from "./editor.js";
import { type Opened, onFiles, open } from "./files.js";
import { Game } from "./game.js";
import { Hand } from "./input.js";
import { choices, download, messageOf, onClick, part, say } from "./page.js";
import { SCENES, type Scene } from "./scenes.js";
import { addSliders } from "./sliders.js";
import { View } from "./view.js";

const LOOKS: Look[] = ["realistic", "low-poly", "classic", "tiles"];
/** A text box cannot keep up with more. */
const LONGEST_TEXT = 1e6;

await init().catch((error: unknown) => {
  say(`This browser cannot run millpond, which needs WebAssembly with SIMD: ${messageOf(error)}`);
  throw error;
});
const view = new View(part("view", HTMLCanvasElement));
const rewind = part("rewind", HTMLInputElement);
let scene: Scene = SCENES.pond;
let level = Level.fromScene("");
let game = new Game(level.toWorld());
let framing: Framing = game.world.framing();
let look: Look = LOOKS[0];
let isPaused = false;

const hand = new Hand(view, () => game);
const refreshSliders = addSliders(() => game.world);
const editor = new Editor((text) => {
  play(Level.fromScene(text), { ...scene, text });
  say("");
});
const markScene = choices("scenes", Object.keys(SCENES), (name) => choose(SCENES[name]));
choices("looks", LOOKS, (name) => {
  look = name;
});

/** If this throws, the old game plays on. */
function play(next: Level, from: Scene): void {
  const started = new Game(next.toWorld(), from.rain);
  game.free();
  if (next !== level) level.free();
  [game, level, scene] = [started, next, from];
  framing = game.world.framing();
  refreshSliders();
}

function fit(): void {
  view.show(scene.frame ?? framing);
}

function pause(pauses: boolean): void {
  isPaused = pauses;
  part("pause", HTMLButtonElement).textContent = pauses ? "Play" : "Pause";
}

function begin(next: Level, from: Scene): void {
  play(next, from);
  editor.text =
    from.text.length > LONGEST_TEXT
      ? "# This level is too long to edit here, but can be saved.\n"
      : from.text;
  part("save-scene", HTMLButtonElement).disabled = from.text === "";
  view.renderer.clearArtwork();
  fit();
}

function choose(chosen: Scene): void {
  begin(Level.fromScene(chosen.text), chosen);
  pause(false);
  say("");
}

/** Rooms may lie far apart, so it shows the one with the most liquid. */
function wettestRoom(next: Level, world: World): Area | undefined {
  const [pool] = world.pools().sort((a, b) => b.volume - a.volume);
  const [x, y] = pool ? [pool.x + pool.width / 2, pool.y + pool.depth / 2] : [NaN, NaN];
  return next
    .maps()
    .find(
      (room) => x >= room.x && x < room.x + room.width && y >= room.y && y < room.y + room.height,
    );
}

function adopt({ name, level: next, pictures, warnings }: Opened): void {
  let text = "";
  try {
    text = next.toScene();
  } catch (error) {
    warnings.push(messageOf(error));
  }
  begin(next, { name, text });
  scene.frame = wettestRoom(next, game.world);
  fit();
  markScene(undefined);
  pause(false);
  if (pictures.some(Boolean)) view.renderer.setArtwork(next, pictures);
  say([`Opened ${name}.`, ...warnings].join("\n"));
}

onFiles((files) =>
  files()
    .then(open)
    .then(adopt)
    .catch((error: unknown) => say(messageOf(error))),
);
onClick("pause", () => pause(!isPaused));
onClick("restart", () => play(level, scene));
onClick("fit", fit);
onClick("zoom-in", () => view.zoomBy(1.4));
onClick("zoom-out", () => view.zoomBy(1 / 1.4));
onClick("save-scene", () =>
  download(`${scene.name}.toml`, scene.text.length > LONGEST_TEXT ? scene.text : editor.text),
);
onClick("save-world", () => download(`${scene.name}.millpond`, game.world.toBytes()));
rewind.addEventListener("input", () => {
  pause(true);
  game.rewind(rewind.valueAsNumber);
  refreshSliders();
});

function showCost(): void {
  const { entities, pools } = game.world.counts();
  const count = (number: number, one: string, many: string): string =>
    `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
  part("cost", HTMLElement).textContent =
    `${game.tickMs.toFixed(2)} ms a tick · ${view.drawMs.toFixed(0)} ms to draw · ${count(pools, "pool", "pools")} · ${count(entities, "entity", "entities")} · tick ${game.world.tick}`;
}

let last = performance.now();
function frame(now: number): void {
  requestAnimationFrame(frame);
  const seconds = Math.max(0, now - last) / 1000;
  last = now;
  hand.eachFrame(seconds);
  if (!isPaused) game.advance(seconds, () => hand.eachTick());
  view.draw(game.world, game.fraction, { look, horizon: framing.horizon });
  rewind.max = String(game.past.length - 1);
  rewind.value = String(game.rewoundTo ?? rewind.max);
  showCost();
}

choose(scene);
pause(matchMedia("(prefers-reduced-motion: reduce)").matches);
requestAnimationFrame(frame);
