// A student's work on one page. It is in the address, and each version of it is kept in the browser.
import { find, latest, make } from "./dom";

export type Values = Record<string, string>;
interface Draft {
  id: string;
  time: number;
  code: string;
}

const mostBytes = 1_000_000;
const mostDrafts = 20;

async function pack(values: Values): Promise<string> {
  const stream = new Blob([JSON.stringify(values)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const digits = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws if the code is damaged, which the stream's checksum shows. */
async function unpack(code: string): Promise<Values> {
  const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      if ((size += chunk.length) > mostBytes) throw new RangeError();
      next.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  const values: unknown = await new Response(stream).json();
  if (!(values instanceof Object) || Object.values(values).some((value) => typeof value !== "string")) throw new TypeError();
  return values as Values;
}

export async function linkTo(page: string, values: Values): Promise<string> {
  return `#${page}/${await pack(values)}`;
}

export function announce(text: string): void {
  find("#banner").textContent = text;
}

export class Work {
  private values: Values = {};
  /** Each visit that changes something makes a draft of its own, so no link or other tab overwrites one. */
  private id = String(Math.random());
  private readonly key: string;
  private isClosed = false;

  private constructor(private readonly page: string) {
    this.key = `weft ${location.pathname} ${page}`;
  }

  /** That of the link, or failing one the latest draft. */
  static async open(page: string, code: string): Promise<Work> {
    const work = new Work(page);
    const drafts = work.drafts();
    const chosen = code || drafts[0]?.code;
    try {
      if (chosen) work.values = await unpack(chosen);
      if (chosen) history.replaceState(null, "", `#${page}/${chosen}`);
    } catch {
      announce("This link is damaged, perhaps cut short, so the page starts afresh. Ask for the whole link again.");
    }
    const others = drafts.filter((draft) => draft.code !== chosen);
    const item = (draft: Draft) =>
      make("li", {}, make("a", { href: `#${page}/${draft.code}` }, new Date(draft.time).toLocaleString()));
    find("#drafts ul").replaceChildren(...others.map(item));
    find("#drafts").hidden = others.length === 0;
    return work;
  }

  get(name: string): string | undefined {
    return Object.hasOwn(this.values, name) ? this.values[name] : undefined;
  }

  /** One of `count` places, if that is what it holds. */
  place(name: string, count: number): number | undefined {
    const place = Number(this.get(name) || NaN);
    return Number.isInteger(place) && place >= 0 && place < count ? place : undefined;
  }

  set(changes: Values): void {
    Object.assign(this.values, changes);
    void this.save();
  }

  async link(): Promise<string> {
    return new URL(await linkTo(this.page, this.values), location.href).href;
  }

  /** Keeps what is still to be saved as a draft, but leaves the address to the next page. */
  close(): void {
    this.isClosed = true;
  }

  private drafts(): Draft[] {
    try {
      return JSON.parse(localStorage.getItem(this.key) ?? "[]");
    } catch {
      return []; // a browser may forbid storage
    }
  }

  private readonly save = latest(async () => {
    if (new Blob([JSON.stringify(this.values)]).size > mostBytes)
      return announce("This is past the 1 MB that a link can hold, so it is not saved. Save the files, or shorten them.");
    const code = await pack(this.values);
    if (!this.isClosed) history.replaceState(null, "", `#${this.page}/${code}`);
    const drafts = [{ id: this.id, time: Date.now(), code }, ...this.drafts().filter(({ id }) => id !== this.id)];
    try {
      localStorage.setItem(this.key, JSON.stringify(drafts.slice(0, mostDrafts)));
    } catch {
      announce("This browser does not keep your work, so it is only in the link. Copy that before you leave the page.");
    }
    // Safari refuses to change the address more than ten times a second.
    await new Promise((resolve) => setTimeout(resolve, 120));
  });
}
