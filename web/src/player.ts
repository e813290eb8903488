// Shows one run. Its two pictures are films with a second for each frame, and this sets their clocks.
import { box, make, problem } from "./dom";
import type { Scene } from "./engine";

const framesASecond = 12;
const stepMilliseconds = 450;

export function picture(svg: string, label: string): HTMLElement {
  return make("div", { className: "picture", role: "img", ariaLabel: label, innerHTML: svg });
}

export class Player {
  readonly element: HTMLElement;
  /** The run's figures, which a page places apart. */
  readonly figures = make("div", { ariaLive: "polite" });
  private readonly films = box("films");
  private readonly waits = box("waits");
  private readonly caption = make("p", { className: "note" });
  private readonly clock = make("b");
  private readonly step = make("span");
  private readonly toggle = make("button", { className: "primary", onclick: () => this.playOrPause() }, "Play");
  private readonly scrubber = make("input", { type: "range", ariaLabel: "Time", oninput: () => this.glide(this.scrubber.valueAsNumber, 0) });
  private scene: Pick<Scene, "clocks" | "steps"> = { clocks: [], steps: [] };
  private frame = 0;
  private goal = 0;
  private animation = 0;

  constructor() {
    const bar = box(
      "transport",
      this.toggle,
      make("button", { onclick: () => this.stepBy(-1) }, "Back"),
      make("button", { onclick: () => this.stepBy(1) }, "Step"),
      this.scrubber,
      make("button", { onclick: () => this.project(), hidden: !document.fullscreenEnabled }, "Full screen"),
    );
    const now = make("p", { className: "now", role: "status" }, this.clock, this.step);
    this.element = box("player", bar, now, this.films, this.waits, this.caption);
    this.element.tabIndex = -1;
    // A presenter's clicker sends Page Down and Page Up, which outside the player scroll the page.
    document.onkeydown = (event) => {
      const target = event.target as HTMLElement;
      const isWithin = this.element.contains(target) || document.fullscreenElement !== null;
      const isFree = this.element.offsetParent !== null && !target.matches("input, textarea, select, [contenteditable]");
      const direction = { ArrowRight: 1, ArrowLeft: -1, ...(isWithin && { PageDown: 1, PageUp: -1 }) }[event.key];
      if (!direction || !(isWithin || isFree) || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.stepBy(direction);
    };
  }

  show(scene: Scene): void {
    this.scene = scene;
    const items = scene.figures.map(({ label, value }) => box("", make("dt", {}, label), make("dd", {}, value)));
    this.figures.replaceChildren(make("dl", { className: "figures" }, ...items), ...(scene.hang ? [make("p", { className: "problem" }, scene.hang)] : []));
    this.element.hidden = false;
    this.films.replaceChildren(
      picture(scene.timelineSvg, "A timeline of each rank's calls and messages. Step tells it in words."),
      picture(scene.clusterSvg, "The cluster, with its traffic at this moment."),
    );
    this.waits.replaceChildren(...(scene.hang ? [make("h3", {}, "Who waits for whom"), picture(scene.waitSvg, scene.hang)] : []));
    this.caption.textContent = `${scene.caption} Playing slows down where much happens.`;
    this.scrubber.max = String(this.last);
    this.glide(scene.hang ? this.last : 0, 0);
  }

  fail(error: unknown, ...remedies: Node[]): void {
    this.figures.replaceChildren(problem(error), ...remedies);
    this.element.hidden = true;
  }

  private get last(): number {
    return this.scene.clocks.length - 1;
  }

  private playOrPause(): void {
    if (this.toggle.textContent === "Pause") return this.glide(Math.floor(this.frame), 0);
    if (this.frame >= this.last) this.frame = 0;
    this.glide(this.last, (1000 * (this.last - this.frame)) / framesASecond, true);
  }

  /** To the next frame in which something happens. */
  private stepBy(direction: number): void {
    let frame = (this.toggle.textContent === "Pause" ? Math.floor(this.frame) : this.goal) + direction;
    while (frame > 0 && frame < this.last && !this.scene.steps[frame]) frame += direction;
    const isCalm = matchMedia("(prefers-reduced-motion)").matches;
    this.glide(Math.min(Math.max(frame, 0), this.last), isCalm ? 0 : stepMilliseconds);
  }

  private glide(goal: number, milliseconds: number, isPlaying = false): void {
    cancelAnimationFrame(this.animation);
    this.goal = goal;
    const [from, start] = [this.frame, performance.now()];
    const advance = () => {
      const share = milliseconds > 0 ? Math.min(1, (performance.now() - start) / milliseconds) : 1;
      this.toggle.textContent = isPlaying && share < 1 ? "Pause" : "Play";
      this.step.ariaBusy = String(share < 1);
      this.seek(share < 1 ? from + (goal - from) * share : goal);
      if (share < 1 && this.element.isConnected) this.animation = requestAnimationFrame(advance);
    };
    advance();
  }

  private seek(frame: number): void {
    this.frame = frame;
    for (const film of this.films.querySelectorAll("svg")) {
      film.pauseAnimations();
      film.setCurrentTime(frame + 0.001);
    }
    const whole = Math.floor(frame);
    this.scrubber.valueAsNumber = whole;
    this.scrubber.ariaValueText = this.clock.textContent = this.scene.clocks[whole] ?? "";
    const { steps, clocks } = this.scene;
    const last = steps.findLastIndex((text, index) => text && index <= whole);
    this.step.textContent = last < 0 ? "" : last < whole ? `(at ${clocks[last]}, ${steps[last]})` : (steps[last] ?? "");
  }

  private project(): void {
    void (document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen());
  }
}
