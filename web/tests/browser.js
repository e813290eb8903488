// Serves build/web on loopback, from a folder below the root as a teacher might, and opens it in Chromium.
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { chromium } from "playwright-core";

export const build = `${import.meta.dirname}/../../build`;
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

export async function openClassroom() {
  const server = createServer(async (request, response) => {
    const name = request.url === "/class/" ? "index.html" : basename(request.url);
    const body = request.url.startsWith("/class/") && (await readFile(`${build}/web/${name}`).catch(() => null));
    response.writeHead(body ? 200 : 404, { "Content-Type": types[extname(name)] ?? "text/plain" }).end(body || "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const home = `http://127.0.0.1:${server.address().port}/class/`;
  const browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });
  /** Uncaught errors, and requests for anything that is not in the folder. */
  const faults = [];
  return {
    home,
    faults,
    /** As another person would, with nothing stored. */
    async visit(address = "", options = {}) {
      const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...options });
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("request", (request) => request.url().startsWith(home) || faults.push(request.url()));
      await page.goto(new URL(address, home).href);
      await page.locator("h1").waitFor();
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function predict(page, choice = 0) {
  await page.locator(".choices input").nth(choice).check();
  await press(page, "Make this my prediction");
  await page.locator(".films svg").first().waitFor();
}

export async function write(page, file, text) {
  await page.getByRole("textbox", { name: file }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}
