/** The pointer, fingers and keys, as one hand that holds a tool. */

import type { Vector } from "millpond";
import type { Game } from "./game.js";
import { attempt, choices, part } from "./page.js";
import { TOOLS } from "./tools.js";
import type { View } from "./view.js";

/** CSS pixels a second. */
const CURSOR_SPEED = 320;
const KEYS = " By keys: arrows aim, Enter acts, WASD and space swim.";
const HELD_KEYS = /^(Arrow|Key[WASD]$|Space$|(Numpad)?Enter$)/;

export class Hand {
  readonly #view: View;
  readonly #game: () => Game;
  readonly #ring: HTMLElement = part("cursor", HTMLElement);
  readonly #keys: Set<string> = new Set();
  #tool: string = "splash";
  /** In CSS pixels of the canvas. */
  #place: Vector | undefined;
  /** The point of the world that was pressed, while that lasts. */
  #grasped: Vector | undefined;
  #isPanning: boolean = false;
  #wasSteering: boolean = false;

  constructor(view: View, game: () => Game) {
    [this.#view, this.#game] = [view, game];
    const choose = (tool: string): void => {
      this.#tool = tool;
      part("hint", HTMLElement).textContent =
        TOOLS[tool].hint + (matchMedia("(hover: none)").matches ? "" : KEYS);
    };
    choices("tools", Object.keys(TOOLS), choose);
    choose(this.#tool);
    this.#listenToPointer(view.canvas);
    this.#listenToKeys(view.canvas);
  }

  #listenToPointer(canvas: HTMLCanvasElement): void {
    canvas.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary) return;
      canvas.setPointerCapture(event.pointerId);
      this.#ring.hidden = true;
      this.#press([event.offsetX, event.offsetY], event.button !== 0);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (event.isPrimary && this.#grasped) this.#move([event.offsetX, event.offsetY]);
    });
    canvas.addEventListener("lostpointercapture", () => this.#release());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    const zoom = (event: WheelEvent): void => {
      event.preventDefault();
      this.#view.zoomBy(event.deltaY < 0 ? 1.15 : 1 / 1.15, [event.offsetX, event.offsetY]);
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }

  #listenToKeys(canvas: HTMLCanvasElement): void {
    canvas.addEventListener("keydown", (event) => {
      if (!HELD_KEYS.test(event.code) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.#keys.add(event.code);
      if (event.key === "Enter" && !event.repeat) this.#press(this.#aim(), false);
    });
    canvas.addEventListener("keyup", (event) => {
      this.#keys.delete(event.code);
      if (event.key === "Enter") this.#release();
    });
    canvas.addEventListener("blur", () => {
      this.#keys.clear();
      this.#release();
      this.#ring.hidden = true;
    });
  }

  /** Shows where the keys point, and returns that. */
  #aim([right, down]: Vector = [0, 0]): Vector {
    const { clientWidth, clientHeight } = this.#view.canvas;
    const [x, y] = this.#place ?? [clientWidth / 2, clientHeight / 3];
    const place: Vector = [
      Math.max(0, Math.min(clientWidth, x + right)),
      Math.max(0, Math.min(clientHeight, y + down)),
    ];
    Object.assign(this.#ring.style, { left: `${place[0]}px`, top: `${place[1]}px` });
    this.#ring.hidden = false;
    return place;
  }

  #press(place: Vector, pans: boolean): void {
    const at = this.#view.toWorld(place);
    [this.#place, this.#grasped, this.#isPanning] = [place, at, pans || this.#tool === "look"];
    if (!this.#isPanning) attempt(() => TOOLS[this.#tool].press?.(this.#game(), at));
  }

  #move(place: Vector): void {
    this.#place = place;
    if (this.#grasped && this.#isPanning) this.#view.anchor(this.#grasped, place);
  }

  #release(): void {
    this.#grasped = undefined;
  }

  #axis(less: string, more: string): number {
    return Number(this.#keys.has(more)) - Number(this.#keys.has(less));
  }

  eachFrame(seconds: number): void {
    const [right, down] = [
      this.#axis("ArrowLeft", "ArrowRight"),
      this.#axis("ArrowUp", "ArrowDown"),
    ];
    const reach = CURSOR_SPEED * Math.min(seconds, 0.1);
    if (right || down) this.#move(this.#aim([right * reach, down * reach]));
  }

  eachTick(): void {
    const game = this.#game();
    const at =
      this.#grasped && this.#place && !this.#isPanning
        ? this.#view.toWorld(this.#place)
        : undefined;
    attempt(() => {
      if (at) TOOLS[this.#tool].hold?.(game, at);
      this.#steer(game, this.#tool === "swim" ? at : undefined);
    });
  }

  /** It leaves a swimmer alone unless it is steering, so that a scene's own edits can. */
  #steer({ world, swimmer }: Game, goal: Vector | undefined): void {
    if (swimmer === undefined) return;
    let steer: Vector = [this.#axis("KeyA", "KeyD"), this.#axis("KeyW", "KeyS")];
    let jump = this.#keys.has("Space");
    if (goal) {
      const { x, y, swim_state } = world.entity(swimmer);
      const toward = (gap: number): number => Math.max(-1, Math.min(1, gap / 24));
      steer = [toward(goal[0] - x), toward(goal[1] - y)];
      jump = goal[1] < y - 40 && swim_state !== "diving";
    }
    const isSteering = jump || steer[0] !== 0 || steer[1] !== 0;
    if (isSteering || this.#wasSteering) world.edit({ entity: swimmer, steer, jump });
    this.#wasSteering = isSteering;
  }
}
