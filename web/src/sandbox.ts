// Weft's own commands on the student's own files: a scenario, or a benchmark's log.
import { box, chooser, latest, make, problem } from "./dom";
import { download, Editor } from "./editor";
import { ask, type Contents, printed, run, type Scene, stop } from "./engine";
import { Player } from "./player";
import { announce, type Work } from "./work";

type Files = Record<string, string>;

const verbs = { run: "Run", check: "Check for hangs", explain: "Explain" };
const typingPause = 400;

function menu(label: string, names: string[], first: string, choose: (name: string) => unknown): HTMLElement {
  const select = make("select", { ariaLabel: label }, ...names.map((name) => make("option", { selected: name === first }, name)));
  return box("menu", select, make("button", { onclick: () => choose(select.value), ariaLabel: `Load the ${label}` }, "Load"));
}

/** The messages of one point of the sweep at a time. */
async function filmOf(words: string[], files: Files): Promise<HTMLElement> {
  const player = new Player();
  let point = 0;
  let points: string[] = [];
  const update = latest(async () => {
    try {
      const scene = await ask<Scene>(["scene", ...words, "--point", String(point)], files);
      points = scene.points ?? [];
      player.show(scene);
    } catch (error) {
      player.fail(error);
    }
  });
  await update();
  const choose = (place: number) => {
    point = place;
    void update();
  };
  return box("", ...(points.length > 1 ? [chooser("Point of the sweep", points, 0, choose)] : []), player.figures, player.element);
}

/** As a shell would part them. */
function wordsIn(line: string): string[] {
  return (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/(["'])(.*?)\1/g, "$2"));
}

function reportOf(html: string): HTMLElement[] {
  // With no origin of its own, a report cannot reach the page or what it has stored.
  const frame = make("iframe", { title: "Report" });
  frame.sandbox.add("allow-scripts");
  frame.srcdoc = html.replace(/<nav>.*?<\/nav>/, "");
  return [box("toolbar", make("h2", {}, "Report"), make("button", { onclick: () => download("report.html", html) }, "Save the report")), frame];
}

export async function sandboxPage(ofLog: boolean, contents: Contents, work: Work): Promise<Node[]> {
  const builtin = (name: string) => printed({ words: ["show", name] });
  const from = contents.scenarios.find((name) => name === work.get("from")) ?? "lesson-rendezvous";
  if (work.get("from") && work.get("from") !== from) announce("This link names a scenario that the classroom lacks, so it shows another.");
  const results = box("results");
  const mistake = make("div", { className: "mistake" });
  const options = make("input", {
    value: work.get("options") ?? "",
    placeholder: ofLog ? "--benchmark osu_bw" : "--set size=64KiB --nodes 4",
    spellcheck: false,
    autocapitalize: "off",
    oninput: () => changed(),
  });
  let timer = 0;
  const changed = () => {
    work.set({ input: input.text, platform: platform.text, options: options.value, verb: "" });
    results.classList.add("stale");
    clearTimeout(timer);
    timer = setTimeout(vet, typingPause);
  };
  const load = async (editor: Editor, text: string) => {
    await work.shelve().catch(announce);
    editor.text = text;
  };
  const input: Editor = ofLog
    ? new Editor("log.txt", work.get("input") ?? "", "Paste the output of osu_latency, osu_bw or another benchmark.", changed)
    : new Editor("scenario.yaml", work.get("input") ?? (await builtin(from)), "Load a scenario, or write one.", changed,
        menu("built-in scenario", contents.scenarios, from, async (name) => load(input, await builtin(name))));
  const platform: Editor = new Editor("platform.yaml", work.get("platform") ?? "",
    ofLog ? "Load the platform that is most like the cluster, and change what differs."
          : "While this is empty, the scenario runs on the platform that it names. Load one to change the cluster.",
    changed,
    menu("built-in platform", contents.platforms, "ddr-8x8", (name) => load(platform, `format: 1\nextends: ${name}\n# Change it here, such as:\n# network: {link: qdr-4x}\n`)));

  const files = (): Files => ({ [input.name]: input.text, [platform.name]: platform.text });
  const platformWords = () => (platform.text.trim() ? ["--platform", platform.name] : []);
  const mark = (error: string) => {
    for (const editor of [input, platform]) editor.mark(error);
    if (mistake.textContent !== error) mistake.replaceChildren(...(error ? [problem(error)] : []));
  };
  const vet = latest(async () => {
    const words = ["vet", ...(ofLog ? [] : [input.name]), ...platformWords()];
    await run({ words, files: files() }).then(({ error }) => mark(error), () => undefined);
  });
  let turns = 0;
  const outcomeOf = async (verb: string): Promise<Node[]> => {
    if (ofLog && !platform.text.trim()) return [problem("Describe the cluster first: choose a platform above its editor, and press Load.")];
    const [given, words] = [files(), [input.name, ...platformWords(), ...wordsIn(options.value)]];
    const { error, notices, output, file } = await run({ words: [verb, ...words, "--report", "report.html"], files: given, result: "report.html" });
    mark(error);
    const notes = notices.map((text) => make("p", { className: "note" }, `Note: ${text}`));
    if (!file) return [...notes, ...(output ? [make("pre", {}, output)] : [])];
    return [...notes, ...(verb === "run" ? [await filmOf(words, given)] : []), ...reportOf(file)];
  };
  const start = async (verb: string) => {
    const turn = ++turns;
    clearTimeout(timer);
    stop();
    work.look({ verb });
    results.replaceChildren();
    results.classList.remove("stale");
    const nodes = await outcomeOf(verb).catch((error) => [problem(error)]);
    if (turn !== turns) return;
    results.replaceChildren(...nodes);
    if (results.querySelector("iframe")) actions.scrollIntoView();
  };

  const offered = Object.entries(ofLog ? { explain: "Diagnose" } : verbs);
  const buttons = offered.map(([value, label], i) => make("button", { className: i === 0 ? "primary" : "", value }, label));
  const actions = make("form", { className: "toolbar actions" }, ...buttons, make("label", {}, "Options", options));
  actions.onsubmit = (event) => {
    event.preventDefault();
    void start((event.submitter as HTMLButtonElement).value);
  };
  const [wanted] = offered.find(([verb]) => verb === work.get("verb")) ?? [];
  void (wanted ? start(wanted) : vet());
  return [box("editors", input.element, platform.element), mistake, actions, results];
}
