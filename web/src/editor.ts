import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { defaultHighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { box, make } from "./dom";

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One file. Tab is left to the browser, so that the keyboard is never trapped here. */
export class Editor {
  readonly element: HTMLElement;
  private readonly view: EditorView;

  constructor(readonly name: string, text: string, hint: string, changed: () => void, ...tools: Node[]) {
    this.view = new EditorView({
      doc: text,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        name.endsWith(".yaml") ? [yaml(), syntaxHighlighting(defaultHighlightStyle), EditorView.lineWrapping] : [],
        placeholder(hint),
        EditorView.contentAttributes.of({ "aria-label": name }),
        EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
      ],
    });
    const save = make("button", { onclick: () => download(name, this.text), ariaLabel: `Save ${name}` }, "Save");
    this.element = box("editor", box("toolbar", make("h2", {}, name), ...tools, save), this.view.dom);
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  /** Marks the line that `error` names, if it is in this file, and no other. */
  mark(error: string): void {
    const { state } = this.view;
    const [, file, line, message = ""] = /^\/?([\w.]+):(\d+): (.*)/s.exec(error) ?? [];
    const lines = file === this.name ? [state.doc.line(Math.min(Math.max(Number(line), 1), state.doc.lines))] : [];
    this.view.dispatch(setDiagnostics(state, lines.map(({ from, to }) => ({ from, to, severity: "error", message }))));
  }
}
