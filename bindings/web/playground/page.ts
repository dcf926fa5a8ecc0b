/** Finding and making parts of the page. Text only ever goes in as `textContent`. */

export function part<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${id}`);
}

export function onClick(id: string, act: () => void): void {
  part(id, HTMLButtonElement).addEventListener("click", () => attempt(act));
}

export function say(text: string): void {
  part("status", HTMLElement).textContent = text;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What the world refuses is said, and changes nothing. */
export function attempt(act: () => void): void {
  try {
    act();
  } catch (error) {
    say(messageOf(error));
  }
}

/** Fills a fieldset with radio buttons, and returns a way to set which is on. */
export function choices<Name extends string>(
  id: string,
  names: readonly Name[],
  choose: (name: Name) => void,
): (name: Name | undefined) => void {
  const inputs = names.map((name, place) => {
    const input = Object.assign(document.createElement("input"), {
      type: "radio",
      name: id,
      value: name,
      checked: place === 0,
    });
    input.addEventListener("change", () => choose(name));
    const label = document.createElement("label");
    label.append(input, name[0].toUpperCase() + name.slice(1));
    part(id, HTMLFieldSetElement).append(label);
    return input;
  });
  return (name) => {
    for (const input of inputs) input.checked = input.value === name;
  };
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
