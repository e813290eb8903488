// Shows the page that the address names: #PAGE, or #PAGE/WORK.
import { box, find, make, problem } from "./dom";
import { ask, type Contents, stop, type Topic } from "./engine";
import { lessonPage } from "./lesson";
import { sandboxPage } from "./sandbox";
import { announce, linkTo, Work } from "./work";

const main = find("main");
const share = find("#share");
let contents: Contents | undefined;
let work: Work | undefined;
let visits = 0;

function labelOf({ name, isMystery }: Topic): string {
  return `${isMystery ? "Mystery" : "Lesson"} ${name.split("-")[1]}`;
}

function heading(title: string, above = "", below = ""): HTMLElement {
  document.title = `${title} · Weft`;
  return make("hgroup", {}, make("p", { className: "label" }, above), make("h1", {}, title), make("p", { className: "prose" }, below));
}

function homePage(topics: Topic[]): Node[] {
  const card = (topic: Topic) =>
    make("a", { href: `#${topic.name}` }, make("span", { className: "label" }, labelOf(topic)), make("h3", {}, topic.title), make("p", {}, topic.teaser));
  return [
    heading("How messages cross a cluster", "", "Predict what an MPI program will do, move a slider, and watch its messages."),
    make("h2", {}, "Lessons"),
    box("cards", ...topics.filter((topic) => !topic.isMystery).map(card)),
    make("h2", {}, "Mysteries"),
    make("p", { className: "prose" }, "Real reports from people who ran clusters. No cause was ever confirmed, so each explanation is a hypothesis."),
    box("cards", ...topics.filter((topic) => topic.isMystery).map(card)),
  ];
}

async function pageAt(name: string, code: string): Promise<[Node[], Work?]> {
  contents ??= await ask<Contents>(["contents"]);
  const place = contents.topics.findIndex((topic) => topic.name === name);
  const [topic, next] = [contents.topics[place], contents.topics[place + 1]];
  if (!topic && name !== "sandbox" && name !== "diagnose") {
    if (name) announce("This link names no page of the classroom. It may be damaged; ask for the whole link again.");
    return [homePage(contents.topics)];
  }
  const own = await Work.open(name, code);
  if (topic) {
    const onward = next ? [make("a", { className: "next", href: `#${next.name}` }, `${labelOf(next)}: ${next.title} →`)] : [];
    const afresh = make("a", { href: await linkTo(name, {}) }, "Start this page afresh");
    return [[heading(topic.title, labelOf(topic)), ...(await lessonPage(topic, own)), box("onward", afresh, ...onward)], own];
  }
  const ofLog = name === "diagnose";
  const top = ofLog
    ? heading("Diagnose a log", "Sandbox", "Weft holds a benchmark's figures against the platform that you describe, and says what could explain a gap.")
    : heading("Run a scenario", "Sandbox", "A scenario is a program for the ranks, and a platform is the cluster that it runs on.");
  return [[top, ...(await sandboxPage(ofLog, contents, own))], own];
}

async function navigate(): Promise<void> {
  const visit = ++visits;
  const [name = "", ...code] = location.hash.slice(1).split("/");
  work?.close();
  stop();
  announce("");
  find("#drafts").hidden = true;
  const [nodes, own] = await pageAt(name, code.join("/")).catch((error): [Node[], Work?] => [[problem(error)]]);
  if (visit !== visits) return own?.close();
  work = own;
  share.hidden = !own;
  main.replaceChildren(...nodes);
  main.focus();
  scrollTo(0, history.state?.scroll ?? 0);
}

share.onclick = async () => {
  const link = await work?.link().catch(announce);
  if (!link) return;
  try {
    await navigator.clipboard.writeText(link);
    announce("The link is copied. It holds all your work on this page.");
  } catch {
    // Only a secure page may use the clipboard.
    prompt("Copy this link. It holds all your work on this page.", link);
  }
};
// So that Back returns to the same place.
main.addEventListener("click", ({ target }) => (target as Element).closest("a") && history.replaceState({ scroll: scrollY }, ""));
onhashchange = navigate;
if (location.protocol === "file:") {
  main.replaceChildren(problem("A browser runs the simulator only from a web server. Put this folder on one, or run scripts/web --serve."));
} else {
  void navigate();
}
