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
  const text = new Blob([JSON.stringify(values)]);
  if (text.size > mostBytes) throw new Error("This is past the 1 MB that a link can hold, so it is not kept. Save the files, or shorten them.");
  const stream = text.stream().pipeThrough(new CompressionStream("deflate"));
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

export function announce(news: string | Error): void {
  find("#banner").textContent = news instanceof Error ? news.message : news;
}

export class Work {
  private values: Values = {};
  /** Of its draft. What came in someone else's link has none until it is changed. */
  private id?: string;
  /** As its draft last was, to this page's knowledge. */
  private code?: string;
  private isChanged = false;
  private isClosed = false;
  private readonly key: string;

  private constructor(private readonly page: string) {
    this.key = `weft ${location.pathname} ${page}`;
  }

  /** That of the link, or failing one the latest draft. */
  static async open(page: string, code: string): Promise<Work> {
    const work = new Work(page);
    const drafts = work.drafts();
    const chosen = code || drafts[0]?.code;
    work.code = chosen;
    work.id = drafts.find((draft) => draft.code === chosen)?.id;
    try {
      if (chosen) work.values = await unpack(chosen);
      if (chosen) history.replaceState(history.state, "", `#${page}/${chosen}`);
      if (code && Object.keys(work.values).length === 0 && drafts.length > 0) work.set({});
    } catch {
      announce("This link is damaged, perhaps cut short, so the page starts afresh. Ask for the whole link again.");
    }
    work.listDrafts();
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

  /** A visit's first change starts a draft, so that no link or other tab overwrites one. */
  set(changes: Values): void {
    if (!this.isChanged) this.id = String(Math.random());
    this.isChanged = true;
    this.look(changes);
  }

  /** For what is only a way of looking at the work, such as the place of a slider. */
  look(changes: Values): void {
    Object.assign(this.values, changes);
    void this.save();
  }

  /** Leaves the work as it stands among the earlier drafts. */
  async shelve(): Promise<void> {
    if (this.isChanged) await this.write();
    this.isChanged = false;
  }

  /** Throws if the work is too large for one. */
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

  private listDrafts(): void {
    const others = this.drafts().filter(({ id }) => id !== this.id);
    const item = ({ code, time }: Draft) => make("li", {}, make("a", { href: `#${this.page}/${code}` }, new Date(time).toLocaleString()));
    find("#drafts ul").replaceChildren(...others.map(item));
    find("#drafts").hidden = others.length === 0;
  }

  private async write(): Promise<void> {
    const { id } = this;
    const code = await pack(this.values);
    if (!this.isClosed) history.replaceState(history.state, "", `#${this.page}/${code}`);
    // Merely looking must not undo what another tab has since written in the same draft.
    const isStale = !this.isChanged && this.drafts().find((draft) => draft.id === id)?.code !== this.code;
    if (!id || isStale) return;
    this.code = code;
    const drafts = [{ id, time: Date.now(), code }, ...this.drafts().filter((draft) => draft.id !== id)];
    try {
      localStorage.setItem(this.key, JSON.stringify(drafts.slice(0, mostDrafts)));
    } catch {
      announce("This browser does not keep your work, so it is only in the link. Copy that before you leave the page.");
    }
    if (!this.isClosed) this.listDrafts();
  }

  private readonly save = latest(async () => {
    await this.write().catch(announce);
    // Safari refuses to change the address more than ten times a second.
    await new Promise((resolve) => setTimeout(resolve, 120));
  });
}
