/** The canvas, and the camera that looks through it. */

import { type Area, Renderer, type Style, type Vector, type World } from "millpond";

/** Drawing is on one CPU thread, so the picture has as many pixels as fit in about this many ms. */
const DRAWING_MS = 14;
const FEWEST_PIXELS = 150_000;
const FRAMES_A_VERDICT = 20;
const [LEAST_ZOOM, MOST_ZOOM] = [0.005, 16];

export class View {
  readonly canvas: HTMLCanvasElement;
  readonly renderer: Renderer = new Renderer();
  drawMs: number = 0;
  /** The part of the world that must be in sight. */
  #area: Area = { x: 0, y: 0, width: 1, height: 1 };
  #pixels: number = 400_000;
  #picture: ImageData = new ImageData(1, 1);
  #times: number[] = [];

  constructor(canvas: HTMLCanvasElement) {
    this.canvas = canvas;
  }

  show(area: Area): void {
    this.#area = { ...area };
  }

  /** CSS pixels to a px of the world. */
  get zoom(): number {
    const fit = Math.min(
      this.canvas.clientWidth / this.#area.width,
      this.canvas.clientHeight / this.#area.height,
    );
    return Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, fit));
  }

  /** From CSS pixels of the canvas. */
  toWorld([left, top]: Vector): Vector {
    const { x, y, width, height } = this.#area;
    return [
      x + width / 2 + (left - this.canvas.clientWidth / 2) / this.zoom,
      y + height / 2 + (top - this.canvas.clientHeight / 2) / this.zoom,
    ];
  }

  /** Moves the camera so that a point of the world is at a place on the canvas. */
  anchor([x, y]: Vector, place: Vector): void {
    const now = this.toWorld(place);
    const within = (px: number): number => Math.max(-1e6, Math.min(1e6, px));
    const [halfWidth, halfHeight] = [this.#area.width / 2, this.#area.height / 2];
    this.#area.x = within(this.#area.x + halfWidth + x - now[0]) - halfWidth;
    this.#area.y = within(this.#area.y + halfHeight + y - now[1]) - halfHeight;
  }

  zoomBy(
    factor: number,
    place: Vector = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2],
  ): void {
    const held = this.toWorld(place);
    const change = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, this.zoom * factor)) / this.zoom;
    this.#area.width /= change;
    this.#area.height /= change;
    this.anchor(held, place);
  }

  draw(world: World, fraction: number, style: Style): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth * clientHeight === 0) return;
    const scale = Math.min(
      devicePixelRatio,
      Math.sqrt(this.#pixels / (clientWidth * clientHeight)),
    );
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.ceil(side * scale));
    if (width !== this.#picture.width || height !== this.#picture.height) {
      this.#picture = new ImageData(width, height);
      Object.assign(this.canvas, { width, height });
    }
    const [left, top] = this.toWorld([0, 0]);
    const [x, y] = this.toWorld([clientWidth / 2, clientHeight / 2]);
    world.setFocus({ x: left, y: top, width: 2 * (x - left), height: 2 * (y - top) });
    const start = performance.now();
    this.renderer.draw(world, this.#picture, { x, y, zoom: this.zoom * scale, fraction }, style);
    this.canvas.getContext("2d")?.putImageData(this.#picture, 0, 0);
    this.#adapt(performance.now() - start, width * height);
  }

  #adapt(ms: number, pixels: number): void {
    if (this.#times.push(ms) < FRAMES_A_VERDICT) return;
    this.drawMs = this.#times.sort((a, b) => a - b)[FRAMES_A_VERDICT / 2];
    this.#times = [];
    const room = DRAWING_MS / this.drawMs;
    if (room < 0.8 || room > 1.3)
      this.#pixels = Math.max(FEWEST_PIXELS, pixels * Math.min(room, 1.5));
  }
}
