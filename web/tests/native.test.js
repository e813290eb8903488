// Holds the simulator in the browser to the one that is installed.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { after, test } from "node:test";
import { build, openClassroom } from "./browser.js";

const classroom = await openClassroom();
after(() => classroom.close());
const page = await classroom.visit();
await page.evaluate(() => {
  const worker = new Worker("worker.js");
  window.command = (words) =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => "percent" in data || resolve(data);
      worker.postMessage({ words });
    });
});

/** The two libraries may round a logarithm differently, which moves a range in its last digit. */
const parsed = (text) =>
  JSON.parse(text || "null", (key, value) => (typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(12)) : value));

async function same(program, line) {
  const words = line.split(" ");
  const native = spawnSync(`${build}/${program}`, words, { cwd: `${build}/../classroom`, encoding: "utf8", maxBuffer: 1e8 });
  const { outcome, failure } = await page.evaluate((given) => window.command(given), words);
  assert.equal(failure, undefined, line);
  assert.equal(outcome.status, native.status, line);
  assert.deepEqual(parsed(outcome.output), parsed(native.stdout), line);
  assert.equal(outcome.error, /^weft: (.*)\n/ms.exec(native.stderr)?.[1] ?? "", line);
  return { status: native.status, data: parsed(native.stdout) };
}

async function runs(line) {
  const { status, data } = await same("weft", `${line} --format json`);
  assert.ok([0, 1, 3].includes(status) && data, line);
}

const { data: contents } = await same("weft-classroom", "contents");

test("every lesson has the same words, figures and pictures, at every setting", async () => {
  for (const { name } of contents.topics) {
    const [first, second] = (await same("weft-classroom", `lesson ${name}`)).data.controls;
    for (const a of first.names.keys()) {
      for (const b of second.names.keys()) assert.equal((await same("weft-classroom", `experiment ${name} ${a} ${b}`)).status, 0);
    }
  }
});

test("every platform gives the same results", async () => {
  for (const platform of contents.platforms) {
    await runs(`run osu_bw --platform ${platform} --set size=[8,64KiB,1MiB]`);
    await runs(`run osu_alltoall --platform ${platform} --nodes 4 --per-node 2 --set size=[8,32KiB]`);
  }
});

test("so do the patterns, the field cases and GPUs", async () => {
  const patterns = "bisection conjugate-gradient fft-transpose halo-2d halo-3d incast master-workers random-permutation wavefront";
  for (const name of patterns.split(" ")) await runs(`run ${name} --nodes 4 --per-node 2 --seed 7`);
  for (const name of ["bonding-gigabit", "reduce-scatter-16", "spin-wait-stall", "threaded-ready-send --nodes 4"]) await runs(`run ${name}`);
  await runs("run nccl_allreduce --nodes 4 --set size=[8,1MiB,8GiB]");
  await runs("run transformer-training --nodes 2 --set layers=4");
});

test("so do checks, explanations and diagnoses", async () => {
  await runs("check lesson-hang --vary size");
  await runs("check master-workers --nodes 3 --per-node 1");
  await runs("explain lesson-congestion");
  await runs("explain osu_latency --between size=8KiB,16KiB");
  await runs("explain ddr-voltaire-2007 --platform ddr-8x8 --set network.link=sdr-4x");
});

test("numbers are read and refused alike", async () => {
  for (const late of ["1.5e-5s", "0e9s", "1e999s", "1e-999s", ".5us", "+2us", "0x1p3us", "nan", "inf"])
    await same("weft", `run lesson-rendezvous --set size=1 --set network.switch.latency=${late} --format json`);
});
