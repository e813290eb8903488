// The simulator, as commands that run one at a time in a worker.
import { find } from "./dom";

export interface Job {
  words: string[];
  files?: Record<string, string>;
  /** A file that the command writes. */
  result?: string;
}
export interface Outcome {
  status: number;
  output: string;
  error: string;
  notices: string[];
  file: string;
}
export type Reply = { percent: number } | { outcome: Outcome } | { failure: string };

// What the commands of classroom/ print. They escape all that they put in HTML and SVG.
export interface Topic {
  name: string;
  isMystery: boolean;
  title: string;
  teaser: string;
}
export interface Contents {
  topics: Topic[];
  scenarios: string[];
  platforms: string[];
}
export interface Lesson {
  scenario: string;
  options: string;
  storyHtml: string;
  questionHtml: string;
  choicesHtml: string[];
  rightChoice: number;
  controls: { label: string; names: string[]; start: number }[];
  explanationHtml: string;
  exercises: { questionHtml: string; trials: { verb: string; options: string }[] }[];
}
export interface Scene {
  figures: { label: string; value: string }[];
  hang: string;
  waitSvg: string;
  timelineSvg: string;
  clusterSvg: string;
  caption: string;
  /** One of each for every frame. */
  clocks: string[];
  steps: string[];
  chartSvg?: string;
  points?: string[];
}

const queue: { job: Job; resolve(outcome: Outcome): void; reject(error: Error): void }[] = [];
const busy = find("#busy");
const bar = find<HTMLProgressElement>("#busy progress");
let worker: Worker | undefined;

function startNext(): void {
  busy.hidden = queue.length === 0;
  bar.removeAttribute("value");
  if (!queue[0]) return;
  worker ??= Object.assign(new Worker("worker.js"), {
    onerror: () => stop("The simulator could not be loaded. Reload the page."),
    onmessage: ({ data }: MessageEvent<Reply>) => {
      if ("percent" in data) {
        bar.value = data.percent / 100;
      } else if ("failure" in data) {
        stop(`The simulator failed in this browser: ${data.failure}`);
      } else {
        queue.shift()?.resolve(data.outcome);
        startNext();
      }
    },
  });
  worker.postMessage(queue[0].job);
}

/** Ends the command that runs and those that wait. */
export function stop(why = "Stopped."): void {
  if (queue.length === 0) return;
  worker?.terminate();
  worker = undefined;
  for (const { reject } of queue.splice(0)) reject(new Error(why));
  startNext();
}

export function run(job: Job): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    if (queue.push({ job, resolve, reject }) === 1) startNext();
  });
}

/** What a command prints, if it succeeds. */
export async function printed(job: Job): Promise<string> {
  const { status, output, error } = await run(job);
  if (status !== 0) throw new Error(error);
  return output;
}

export async function ask<Answer>(words: string[], files?: Job["files"]): Promise<Answer> {
  return JSON.parse(await printed({ words, files }));
}

find("#stop").onclick = () => stop();
