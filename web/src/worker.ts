// Runs the simulator's commands away from the page, so that it stays alive and can stop them.
import type { Job, Outcome, Reply } from "./engine";

interface Simulator {
  FS: {
    writeFile(path: string, text: string): void;
    readFile(path: string, options: { encoding: "utf8" }): string;
  };
  ccall(name: string, returns: "number", takes: ["string"], values: [string]): number;
}
type Channel = "output" | "notice" | "error" | "progress";
declare function importScripts(url: string): void;
declare function loadWeft(options: { hear(channel: Channel, text: string): void }): Promise<Simulator>;

const reply = (message: Reply): void => postMessage(message);
let outcome: Outcome;

function hear(channel: Channel, text: string): void {
  if (channel === "progress") reply({ percent: Number(/(\d+)%[^%]*$/.exec(text)?.[1] ?? 0) });
  else if (channel === "notice") outcome.notices.push(text);
  else outcome[channel] += text;
}

importScripts("weft-classroom.js");
const loading = loadWeft({ hear });

onmessage = async ({ data: { words, files, result } }: MessageEvent<Job>) => {
  try {
    const simulator = await loading;
    outcome = { status: 0, output: "", error: "", notices: [], file: "" };
    for (const [name, text] of Object.entries(files ?? {})) simulator.FS.writeFile(name, text);
    if (result) simulator.FS.writeFile(result, "");
    outcome.status = simulator.ccall("weft_command", "number", ["string"], [words.join("\n")]);
    if (result) outcome.file = simulator.FS.readFile(result, { encoding: "utf8" });
    reply({ outcome });
  } catch (error) {
    reply({ failure: String(error) });
  }
};
