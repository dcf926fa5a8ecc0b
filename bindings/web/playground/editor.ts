/** The scene's text, and any error in it. */

import type { LevelError } from "millpond";
import { messageOf, onClick, part } from "./page.js";

const TYPING_MS = 400;

export class Editor {
  readonly #box: HTMLTextAreaElement = part("text", HTMLTextAreaElement);
  readonly #error: HTMLButtonElement = part("error", HTMLButtonElement);
  #line: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `apply` throws if the text is wrong, and the old world then plays on. */
  constructor(apply: (text: string) => void) {
    this.#box.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        try {
          apply(this.text);
          this.#mark(undefined);
        } catch (error) {
          this.#mark(error as LevelError);
        }
      }, TYPING_MS);
    });
    onClick("error", () => this.#goToError());
  }

  get text(): string {
    return this.#box.value;
  }

  set text(text: string) {
    clearTimeout(this.#timer);
    [this.#box.value, this.#box.scrollTop] = [text, 0];
    this.#mark(undefined);
  }

  #mark(error: LevelError | undefined): void {
    this.#line = error?.line;
    this.#box.ariaInvalid = String(error !== undefined);
    this.#box.style.setProperty("--row", String((this.#line ?? -1) - 1));
    this.#error.hidden = error === undefined;
    this.#error.textContent = error ? messageOf(error) : "";
  }

  #goToError(): void {
    const lines = this.text.split("\n").slice(0, this.#line ?? 1);
    const end = lines.join("\n").length;
    this.#box.focus();
    this.#box.setSelectionRange(end - (lines.at(-1)?.length ?? 0), end);
    this.#box.scrollTop =
      (lines.length - 4) * Number.parseFloat(getComputedStyle(this.#box).lineHeight);
  }
}
