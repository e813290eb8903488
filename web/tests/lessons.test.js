import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { gzipSync } from "node:zlib";
import { build, openClassroom, predict, press } from "./browser.js";

const classroom = await openClassroom();
after(() => classroom.close());
afterEach(() => assert.deepEqual(classroom.faults.splice(0), []));

const topics = readdirSync(`${build}/../classroom/lessons`).map((file) => file.replace(".yaml", ""));
const sheet = readFileSync(`${build}/../docs/answers.md`, "utf8").replaceAll("\n", " ");

/** Does `act`, and waits until the figures are others. */
async function changesFigures(page, act) {
  const before = await page.locator(".figures").textContent();
  await act();
  await page.waitForFunction((text) => document.querySelector(".figures")?.textContent !== text, before);
}

test("the whole download is at most 3 MB compressed", () => {
  const sizes = readdirSync(`${build}/web`).map((file) => gzipSync(readFileSync(`${build}/web/${file}`)).length);
  assert.ok(sizes.reduce((a, b) => a + b) <= 3e6);
});

test("the first page leads to eight lessons and five mysteries", async () => {
  const page = await classroom.visit();
  assert.equal(await page.locator(".cards a[href^='#lesson']").count(), 8);
  assert.equal(await page.locator(".cards a[href^='#mystery']").count(), 5);
  await page.getByRole("link", { name: "Bonding" }).click();
  await page.getByRole("heading", { level: 1, name: "Bonding" }).waitFor();
  await page.close();
});

for (const topic of topics) {
  test(`${topic} asks, answers its controls, and explains as the teacher's sheet does`, async () => {
    const page = await classroom.visit(`#${topic}`);
    assert.ok(await page.getByRole("heading", { name: "Experiment" }).isHidden());
    await predict(page);
    assert.ok(await page.getByRole("heading", { name: "Explanation" }).isHidden());
    await changesFigures(page, async () => {
      for (const control of await page.locator(".controls .chooser").all()) {
        const input = control.locator("input").last();
        await ((await input.getAttribute("type")) === "range" ? input.press("End") : input.check());
      }
    });
    await press(page, "Show the explanation");
    const answer = await page.locator(".verdict b").textContent();
    assert.ok(sheet.includes(`${await page.locator("h1").textContent()}  **Prediction.** ${answer}.`));
    assert.ok((await page.getByPlaceholder("Your answer").count()) >= 2);
    assert.doesNotMatch(await page.locator("main").innerText(), /[{}`*]|undefined|NaN/);
    await page.close();
  });
}

test("a rendezvous can be stepped through by keyboard, and its data lights the links", async () => {
  const page = await classroom.visit("#lesson-2");
  await page.locator(".choices input").first().press("Space");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator(".films svg").first().waitFor();
  await changesFigures(page, async () => {
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowRight");
  });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.getByRole("button", { name: "Step" }).focus();
  const steps = [];
  for (let i = 0; i < 8; ++i) {
    await page.keyboard.press("PageDown");
    steps.push(await page.locator(".now span").textContent());
  }
  assert.match(steps.join("\n"), /request to send” leaves.*calls recv.*clear to send” reaches rank 0.*put 16 KiB” leaves/s);

  const shown = (selector) => page.locator(`.films > :last-child ${selector}`).evaluateAll((parts) =>
    parts.filter((part) => getComputedStyle(part).visibility === "visible").map((part) => part.textContent));
  const time = page.getByRole("slider", { name: "Time" });
  await time.fill(String((await time.getAttribute("max")) - 22));
  assert.ok((await shown("text")).includes("put 16 KiB"));
  assert.equal((await shown("set ~ polyline")).length, 2);
  await time.fill("30");
  assert.ok((await shown("text")).includes("compute"));
  assert.deepEqual(await shown("set ~ polyline"), []);

  await press(page, "Play");
  await page.waitForFunction(() => document.querySelector(".transport input").valueAsNumber > 32);
  await press(page, "Pause");
  const paused = await time.inputValue();
  await page.waitForTimeout(300);
  assert.equal(await time.inputValue(), paused);
  await page.close();
});

test("congestion fills queues, and a hang shows its wait cycle", async () => {
  const page = await classroom.visit("#lesson-7");
  await predict(page);
  await changesFigures(page, () => page.getByRole("slider", { name: "Flows" }).press("End"));
  const blocks = page.locator(".films set ~ rect[fill='#e69f00']").filter({ visible: true });
  assert.equal(await blocks.count(), 0);
  await page.getByRole("slider", { name: "Time" }).fill("80");
  await blocks.nth(6).waitFor();

  await page.goto(`${classroom.home}#lesson-3`);
  await page.getByRole("heading", { name: "Why a send can hang" }).waitFor();
  await predict(page);
  await changesFigures(page, () => page.getByRole("slider", { name: "Message size" }).press("End"));
  assert.equal(await page.locator(".waits text", { hasText: "waits for" }).count(), 3);
  await page.close();
});

test("a lesson fits a tablet, survives a reload, and is handed in as a link", async () => {
  const page = await classroom.visit("#lesson-1", { viewport: { width: 768, height: 1024 }, permissions: ["clipboard-read", "clipboard-write"] });
  await predict(page, 2);
  await page.getByRole("slider", { name: "Message size" }).press("End");
  await press(page, "Show the explanation");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 768);
  const answer = "66 × <img src=x onerror=alert(1)>";
  await page.getByPlaceholder("Your answer").first().fill(answer);
  await press(page, "Copy link");
  await page.getByText("The link is copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.waitForURL(link);
  await page.reload();
  const teacher = await classroom.visit(link);
  for (const one of [page, teacher]) {
    assert.equal(await one.getByPlaceholder("Your answer").first().inputValue(), answer);
    assert.match(await one.locator(".verdict").textContent(), /^You predicted it/);
    assert.match(await one.locator(".slider").textContent(), /4 MiB/);
    await one.close();
  }
});
