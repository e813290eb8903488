import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach, test } from "node:test";
import { deflateSync } from "node:zlib";
import { build, openClassroom, predict, press, write } from "./browser.js";

const classroom = await openClassroom();
after(() => classroom.close());
afterEach(() => assert.deepEqual(classroom.faults.splice(0), []));

const ping = (size) => `format: 1
platform: ddr-8x8
ranks: 2
program:
  - if: rank == 0
    then: [send: {to: 1, size: ${size}}]
    else: [recv: {from: 0}]
`;
const codeOf = (values) => deflateSync(JSON.stringify(values)).toString("base64url");
const report = (page) => page.frameLocator("iframe").locator("body");
const textOf = (page, file) => page.getByRole("textbox", { name: file }).textContent();

test("a scenario runs on an edited platform, and is checked and explained", async () => {
  const page = await classroom.visit("#sandbox");
  await write(page, "scenario.yaml", ping("1MiB"));
  await write(page, "platform.yaml", "format: 1\nextends: ddr-8x8\nnetwork: {link: sdr-1x}\n");
  await press(page, "Run");
  // 1 MiB at 250 MB/s, and a little more.
  assert.match(await page.locator(".figures dd").textContent(), /^4\.\d+ ms$/);
  await report(page).getByText("Inside the run").waitFor();
  await press(page, "Check for hangs");
  await report(page).getByText(/^Safe/).waitFor();
  await press(page, "Explain");
  await report(page).locator(".verdict", { hasText: /link/ }).waitFor();
  await page.close();
});

test("a mistake is marked at its line, in whichever file, until it is mended", async () => {
  const page = await classroom.visit("#sandbox");
  for (const [file, bad, good, line, cause] of [
    ["scenario.yaml", ping(1).replace("send", "sned"), ping(1), "sned", /scenario.yaml:6: .*did you mean 'send'/],
    ["scenario.yaml", ping("sise"), ping(1), "sise", /scenario.yaml:6: .*'sise'/],
    ["platform.yaml", "format: 1\nextends: ddr-8x8\nnetwork: {lnk: qdr-4x}", "format: 1\nextends: ddr-8x8", "lnk", /platform.yaml:3: /],
  ]) {
    await write(page, file, bad);
    assert.match(await page.getByRole("alert").textContent(), cause);
    assert.match(await page.locator(".cm-line:has(.cm-lintRange-error)").textContent(), new RegExp(line));
    await write(page, file, good);
    await page.getByRole("alert").waitFor({ state: "detached" });
  }
  await page.close();
});

test("a pasted log is diagnosed", async () => {
  const words = "bench osu_bw --platform ddr-8x8 --set network.link=ddr-1x --format json".split(" ");
  const rows = JSON.parse(execFileSync(`${build}/weft`, words)).results.map(({ size, value }) => `${size}\t${value.toFixed(2)}`);
  const page = await classroom.visit("#diagnose");
  await write(page, "log.txt", ["# OSU MPI Bandwidth Test v5.6.2", "# Size      Bandwidth (MB/s)", ...rows].join("\r\n"));
  await press(page, "Diagnose");
  assert.match(await page.getByRole("alert").textContent(), /press Load/);
  await press(page, "Load the built-in platform");
  await press(page, "Diagnose");
  assert.match(await report(page).locator(".verdict").first().textContent(), /^Fault/);
  assert.match(await report(page).textContent(), /1x/);
  await page.close();
});

test("an exercise opens in the sandbox, and the work that was there is kept", async () => {
  const page = await classroom.visit("#sandbox");
  await write(page, "scenario.yaml", ping(777));
  await page.waitForURL(/#sandbox\/./);
  await page.goto(`${classroom.home}#lesson-3`);
  await predict(page);
  await press(page, "Show the explanation");
  await page.getByRole("link", { name: "--vary size" }).click();
  await report(page).getByText(/9169/).first().waitFor();
  const handedOut = page.url();
  await write(page, "scenario.yaml", ping(888));
  await page.waitForURL((url) => url.href !== handedOut);
  await page.goto("about:blank");
  await page.goto(`${classroom.home}#sandbox`);
  assert.match(await textOf(page, "scenario.yaml"), /888/);
  await page.getByText("Earlier work").click();
  await page.locator("#drafts a").click();
  await page.locator(".cm-content", { hasText: "777" }).waitFor();
  await page.close();
});

test("neither loading an example nor running someone's link costs any work", async () => {
  const page = await classroom.visit("#sandbox");
  await write(page, "scenario.yaml", ping(777));
  await press(page, "Load the built-in scenario");
  await page.getByText("Earlier work").waitFor();
  const stored = () => page.evaluate(() => Object.values(localStorage).flatMap(JSON.parse).length);
  assert.equal(await stored(), 2);
  await page.goto(`${classroom.home}#sandbox/${codeOf({ input: ping(888), options: "--set 'network.link=qdr-4x'" })}`);
  await page.locator(".cm-content", { hasText: "888" }).waitFor();
  await page.getByLabel("Options").press("Enter");
  const figure = await page.locator(".figures").boundingBox();
  assert.ok(figure.y > 60 && figure.y < 400);
  assert.equal(await stored(), 2);
  await page.getByText("Earlier work").click();
  await page.locator("#drafts a").last().click();
  await page.locator(".cm-content", { hasText: "777" }).waitFor();
  await page.close();
});

test("running old work in a second tab does not undo the first tab's", async () => {
  const page = await classroom.visit("#sandbox");
  const stored = () => page.evaluate(() => JSON.parse(Object.values(localStorage)[0])[0].code);
  await write(page, "scenario.yaml", ping(777));
  await page.waitForURL(/#sandbox\/./);
  const earlier = page.url();
  const [other] = await Promise.all([page.waitForEvent("popup"), page.evaluate((url) => void open(url), earlier)]);
  await other.locator(".cm-content", { hasText: "777" }).waitFor();
  await write(page, "scenario.yaml", ping(888));
  await page.waitForURL((url) => url.href !== earlier);
  const newer = await stored();
  await press(other, "Run");
  await other.locator(".figures").waitFor();
  assert.equal(await stored(), newer);
  await page.context().close();
});

test("work that is too large for a link gets none", async () => {
  const page = await classroom.visit(`#diagnose/${codeOf({ input: "1 2.5\n".repeat(142_850) })}`);
  await page.getByLabel("Options").fill("x".repeat(100));
  await press(page, "Copy link");
  await page.waitForTimeout(300);
  assert.match(await page.locator("#banner").textContent(), /past the 1 MB/);
  await page.close();
});

test("what a link holds stays text", async () => {
  const markup = "</script><img src=x onerror=alert(1)>";
  for (const input of [`description: "${markup}"\n${ping(1)}metrics: {"${markup}": 1}`, `about: "${markup}"\n${ping(1)}`]) {
    const page = await classroom.visit(`#sandbox/${codeOf({ input, verb: "run", from: markup })}`);
    await page.locator("[role=alert], iframe").first().waitFor();
    const shown = (await page.locator("iframe").count()) ? report(page) : page.getByRole("alert");
    await shown.getByText("<img src=x").first().waitFor();
    for (const frame of page.frames()) assert.equal(await frame.locator("img[src=x]").count(), 0);
    await page.close();
  }
});

test("a damaged link gets a message, and a page that works", async () => {
  const code = codeOf({ input: ping(1) });
  const flipped = code.slice(0, 40) + (code[40] === "A" ? "B" : "A") + code.slice(41);
  const codes = [code.slice(0, -3), flipped, "%zz<b>", codeOf({ input: 5 }), codeOf(null), codeOf({ input: "x".repeat(2e6) })];
  const page = await classroom.visit("#lesson-99");
  assert.match(await page.locator("#banner").textContent(), /names no page/);
  for (const damaged of codes) {
    await page.goto(`${classroom.home}#`);
    await page.locator(".cards").first().waitFor();
    await page.goto(`${classroom.home}#sandbox/${damaged}`);
    assert.match(await textOf(page, "scenario.yaml"), /Lesson 2/);
    assert.match(await page.locator("#banner").textContent(), /link is damaged/);
  }
  await page.close();
});

test("a job that is too large is refused with its native command", async () => {
  const options = "--set nodes.count=4096 --set network.topology.kind=fat-tree --nodes 4096";
  for (const [program, limit] of [
    ["alltoall: {size: 8, algorithm: linear}", /the browser allows 800 MB/],
    ["{repeat: 100000, as: i, do: [allreduce: {size: 8 * i}]}", /the browser allows 60 s/],
  ]) {
    const input = `format: 1\nplatform: edr-fat-tree\nper_node: 8\nprogram: [${program}]`;
    const page = await classroom.visit(`#sandbox/${codeOf({ input, options, verb: "run" })}`);
    const message = await page.getByRole("alert").textContent();
    assert.match(message, limit);
    assert.ok(message.endsWith(`\nweft run scenario.yaml ${options} --report report.html`));
    await page.close();
  }
});

test("a loop that is quick to work out but too long to draw gives its figures, and the command", async () => {
  const input = "format: 1\nplatform: ddr-8x8\nnodes: 2\nprogram: [{repeat: 1000000000, do: [barrier]}]";
  const page = await classroom.visit(`#sandbox/${codeOf({ input, verb: "run" })}`);
  assert.match(await page.getByRole("alert").textContent(), /the browser allows 60 s.*weft run/s);
  assert.match(await page.locator(".results pre").textContent(), /messages +2000000000/);
  await page.close();
});

test("a long run shows its progress, and can be stopped", async () => {
  const input = "format: 1\nplatform: ddr-8x8\nnodes: 8\nprogram: [{repeat: 500000, as: i, do: [allreduce: {size: 8 + i % 977}]}]";
  const page = await classroom.visit(`#sandbox/${codeOf({ input, verb: "run" })}`);
  await page.locator("progress[value]").waitFor();
  await press(page, "Stop");
  assert.equal(await page.getByRole("alert").textContent(), "Stopped.");
  await write(page, "scenario.yaml", ping(1));
  await press(page, "Run");
  await page.locator(".figures").waitFor();
  await page.close();
});
