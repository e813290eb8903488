// A lesson or a mystery: predict, experiment, explain, and exercises.
import { box, chooser, latest, make } from "./dom";
import { ask, type Lesson, type Scene, type Topic } from "./engine";
import { picture, Player } from "./player";
import { linkTo, type Work } from "./work";

function section(title: string, ...children: Node[]): HTMLElement {
  return make("section", {}, make("h2", { tabIndex: -1 }, title), ...children);
}

function experimentOf(topic: Topic, lesson: Lesson, work: Work): [HTMLElement, () => Promise<void>] {
  const places = lesson.controls.map(({ names, start }, i) => work.place(`control${i}`, names.length) ?? start);
  const chart = box("chart");
  const player = new Player();
  const update = latest(async () => {
    try {
      const scene = await ask<Scene>(["experiment", topic.name, ...places.map(String)]);
      chart.replaceChildren(...(scene.chartSvg ? [picture(scene.chartSvg, "The first figure at every setting.")] : []));
      player.show(scene);
    } catch (error) {
      player.fail(error, make("button", { onclick: update }, "Run again"));
      chart.replaceChildren();
    }
  });
  const controls = lesson.controls.map(({ label, names }, i) =>
    chooser(label, names, places[i] ?? 0, (place) => {
      places[i] = place;
      work.look({ [`control${i}`]: String(place) });
      void update();
    }),
  );
  return [section("Experiment", box("bench", box("controls", ...controls, player.figures), chart), player.element), update];
}

async function exercisesOf(lesson: Lesson, work: Work): Promise<HTMLElement> {
  const trial = async ({ verb, options }: Lesson["exercises"][0]["trials"][0]) =>
    make("a", { className: "trial", href: await linkTo("sandbox", { from: lesson.scenario, verb, options }) },
      "Try in the sandbox: ", make("code", {}, `${verb} ${options}`));
  const items = lesson.exercises.map(async ({ questionHtml, trials }, i) => {
    const answer = make("textarea", { rows: 2, ariaLabel: `Your answer to exercise ${i + 1}`, placeholder: "Your answer" });
    answer.value = work.get(`answer${i}`) ?? "";
    answer.oninput = () => work.set({ [`answer${i}`]: answer.value });
    return make("li", {}, make("p", { innerHTML: questionHtml }), ...(await Promise.all(trials.map(trial))), answer);
  });
  return section("Exercises", make("ol", { className: "prose" }, ...(await Promise.all(items))),
    make("p", { className: "note" }, "To hand in your answers, choose Copy link at the top. To change the program itself, ",
      make("a", { href: await linkTo("sandbox", { from: lesson.scenario, options: lesson.options }) }, "open its scenario in the sandbox"), "."));
}

export async function lessonPage(topic: Topic, work: Work): Promise<Node[]> {
  const lesson = await ask<Lesson>(["lesson", topic.name]);
  const predicted = () => work.place("prediction", lesson.choicesHtml.length);
  const choices = lesson.choicesHtml.map((innerHTML, i) =>
    make("label", {}, make("input", { type: "radio", name: "prediction", value: String(i), required: true, checked: i === predicted() }),
      make("span", { innerHTML })));
  const question = make("fieldset", { className: "choices" }, make("legend", { innerHTML: lesson.questionHtml }), ...choices);
  const commit = make("button", { className: "primary" }, "Make this my prediction");
  const form = make("form", {}, question, commit);
  const [experiment, update] = experimentOf(topic, lesson, work);
  const reveal = make("button", { className: "primary" }, "Show the explanation");
  const verdict = make("p", { className: "verdict" });
  const explanation = section("Explanation", verdict, make("div", { className: "prose", innerHTML: lesson.explanationHtml }));
  const exercises = await exercisesOf(lesson, work);

  const showStage = () => {
    const hasPredicted = predicted() !== undefined;
    const isExplained = hasPredicted && work.get("explained") !== undefined;
    question.disabled = commit.hidden = hasPredicted;
    experiment.hidden = !hasPredicted;
    reveal.hidden = !hasPredicted || isExplained;
    explanation.hidden = exercises.hidden = !isExplained;
    verdict.replaceChildren(predicted() === lesson.rightChoice ? "You predicted it: " : "Not what you predicted. The answer is: ",
      make("b", { innerHTML: lesson.choicesHtml[lesson.rightChoice] }), ".");
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    work.set({ prediction: String(new FormData(form).get("prediction")) });
    showStage();
    await update();
    experiment.querySelector("h2")?.focus();
    experiment.scrollIntoView();
  };
  reveal.onclick = () => {
    work.look({ explained: "yes" });
    showStage();
    explanation.querySelector("h2")?.focus();
    explanation.scrollIntoView();
  };
  showStage();
  if (predicted() !== undefined) await update();
  return [make("div", { className: "prose", innerHTML: lesson.storyHtml }), section("Predict", form), experiment, reveal, explanation, exercises];
}
