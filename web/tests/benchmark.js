// For each lesson, the time from a move of a control until its new pictures are painted.
import { readdirSync } from "node:fs";
import { build, openClassroom, predict } from "./browser.js";

async function moveThroughAll() {
  const times = [];
  const timed = async (move) => {
    await new Promise((resolve) => setTimeout(resolve, 150));
    const start = performance.now();
    const drawn = new Promise((resolve) => new MutationObserver(resolve).observe(document.querySelector(".films"), { childList: true }));
    move();
    await drawn;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - start);
  };
  const movesOf = (control) => {
    const slider = control.querySelector("[type=range]");
    if (!slider) return [...control.querySelectorAll("input")].map((radio) => () => radio.onchange());
    return Array.from({ length: Number(slider.max) + 1 }, (_, place) => () => {
      slider.value = place;
      slider.oninput();
    });
  };
  const [first, second] = [...document.querySelectorAll(".controls .chooser")].map(movesOf);
  for (const outer of second) {
    for (const move of [outer, ...first]) await timed(move);
  }
  return times.sort((a, b) => a - b);
}

const classroom = await openClassroom();
console.log("page        moves  median ms  worst ms");
for (const file of readdirSync(`${build}/../classroom/lessons`)) {
  const name = file.replace(".yaml", "");
  const page = await classroom.visit(`#${name}`);
  await predict(page);
  const times = await page.evaluate(moveThroughAll);
  const cells = [times.length, times[times.length >> 1], times.at(-1)].map((value, i) => value.toFixed().padStart(i ? 10 : 6));
  console.log(name.padEnd(10), ...cells);
  await page.close();
}
await classroom.close();
