type Child = Node | string;

/** Strings among the children stay text. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function box(className: string, ...children: Child[]): HTMLDivElement {
  return make("div", { className }, ...children);
}

export function find<Kind extends HTMLElement = HTMLElement>(selector: string): Kind {
  return document.querySelector(selector) as Kind;
}

export function problem(error: unknown): HTMLElement {
  return make("p", { className: "problem", role: "alert" }, error instanceof Error ? error.message : String(error));
}

/** Calls `work` again once it has ended, however often it was asked for meanwhile. */
export function latest(work: () => Promise<void>): () => Promise<void> {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}

/** A slider over `names`, or a button for each if they are few. */
export function chooser(label: string, names: string[], start: number, choose: (place: number) => void): HTMLElement {
  if (names.length <= 3) {
    const option = (text: string, place: number) =>
      make("label", {}, make("input", { type: "radio", name: label, checked: place === start, onchange: () => choose(place) }), text);
    return make("fieldset", { className: "chooser" }, make("legend", {}, label), ...names.map(option));
  }
  const input = make("input", { type: "range", max: String(names.length - 1), ariaLabel: label });
  input.valueAsNumber = start;
  const shown = make("b");
  const show = () => (input.ariaValueText = shown.textContent = names[input.valueAsNumber] ?? "");
  show();
  input.oninput = () => {
    show();
    choose(input.valueAsNumber);
  };
  return make("label", { className: "chooser slider" }, make("span", {}, `${label}: `, shown), input);
}
