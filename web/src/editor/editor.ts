// The editors of manifests and of live objects. They outlive the views, which only say where <kindscope-editor> stands.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Prec, type Extension, type Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import type { Fix, Place, Problem } from "../protocol";
import { changed } from "../state/changes";
import { activate, edit, fileNamed, workspace, type EditorFile } from "../state/workspace";
import { applyFix, assistance, diagnosticsOf } from "./assist";
import { indentation } from "./indent";
import { offsetOf, placeOf } from "./positions";
import { theme } from "./theme";

const common = [
  lintGutter(),
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  history(),
  yaml(),
  indentation,
  theme,
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  // The page opens a dropped file beside the text; CodeMirror would insert it.
  Prec.highest(EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) })),
  EditorView.domEventHandlers({ beforeinput: insertText }),
];

/** Left to itself, Chromium replaces a selection with inline styles, which the policy refuses, and is slow with many lines. */
function insertText({ inputType, data, isComposing }: InputEvent, view: EditorView): boolean {
  if (inputType !== "insertText" || data === null || isComposing) return false;
  if (view.state.selection.main.empty && !data.includes("\n")) return false;
  view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
  return true;
}

class Editor {
  readonly view = new EditorView();
  shown?: EditorFile;
  /** Takes the keyboard when it is next put in the page. */
  wantsFocus = false;
  private readonly states = new WeakMap<EditorFile, EditorState>();
  private readonly extensions: Extension;
  private marked?: { doc: Text; problems: string };

  constructor(label: string, hint: string) {
    this.extensions = [
      common,
      assistance(() => this.shown?.name ?? ""),
      placeholder(hint),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => this.record(update)),
    ];
  }

  private record(update: ViewUpdate): void {
    if (update.docChanged && this.shown) edit(this.shown, update.state.doc);
    if (update.docChanged || update.selectionSet) this.recordCursor();
  }

  private recordCursor(): void {
    if (this.shown !== workspace.active) return;
    workspace.cursor = placeOf(this.view.state.doc, this.view.state.selection.main.head);
    changed();
  }

  /** Shows a file, with the history and the cursor that it had. */
  show(file: EditorFile): void {
    const { view, states } = this;
    if (this.shown !== file) {
      if (this.shown) states.set(this.shown, view.state);
      this.shown = file;
      view.setState(states.get(file) ?? EditorState.create({ doc: file.doc, extensions: this.extensions }));
      this.recordCursor();
    }
    if (!file.cursor) return;
    const anchor = offsetOf(file.doc, file.cursor.line, file.cursor.column);
    file.cursor = undefined;
    view.dispatch({ selection: { anchor }, scrollIntoView: true });
  }

  mark(problems: Problem[]): void {
    const { state } = this.view;
    const name = this.shown?.name ?? "";
    const own = problems.filter((problem) => [problem, ...(problem.related ?? [])].some(({ file }) => file === name));
    const now = { doc: state.doc, problems: JSON.stringify(own) };
    // Setting the same marks again would close a tooltip under the user's pointer.
    if (this.marked?.doc === now.doc && this.marked.problems === now.problems) return;
    this.marked = now;
    const diagnostics = own.flatMap((problem) => diagnosticsOf(state.doc, name, problem));
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  focus(): void {
    this.wantsFocus = !this.view.dom.isConnected;
    this.view.focus();
  }
}

const manifests = new Editor("Manifest", "Paste or drop YAML or JSON here");
const live = new Editor("Live objects", "Paste the output of kubectl get -o yaml --show-managed-fields");

export function showFiles(): void {
  manifests.show(workspace.active);
  live.show(workspace.live);
}

function editorOf(name: string): Editor | undefined {
  const file = fileNamed(name);
  if (file && file !== workspace.live) activate(file);
  showFiles();
  return file && (file === workspace.live ? live : manifests);
}

export function takeFocus(): void {
  manifests.focus();
}

/** Puts the cursor at a place, or selects the rest of the line from there. */
export function goTo({ file, line, column }: Place, selectLine: boolean): void {
  const editor = editorOf(file);
  if (!editor) return;
  const { doc } = editor.view.state;
  const at = offsetOf(doc, line, column);
  const { from, to, text } = doc.lineAt(at);
  const head = selectLine ? Math.max(at, from + text.length - text.trimStart().length) : at;
  editor.view.dispatch({
    selection: { anchor: selectLine ? to : head, head },
    effects: EditorView.scrollIntoView(head, { y: "nearest", yMargin: 80 }),
  });
  editor.focus();
}

export function fixFile(name: string, fix: Fix): void {
  const editor = editorOf(name);
  if (editor) applyFix(editor.view, fix);
}

export function markProblems(problems: Problem[]): void {
  manifests.mark(problems);
  live.mark(problems);
}

customElements.define(
  "kindscope-editor",
  class extends HTMLElement {
    static readonly observedAttributes = ["data-live"];

    connectedCallback(): void {
      const editor = this.hasAttribute("data-live") ? live : manifests;
      const { view } = editor;
      this.replaceChildren(view.dom);
      view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
      if (editor.wantsFocus) editor.focus();
    }

    /** go-app reuses an element for whatever comes to stand in its place. */
    attributeChangedCallback(): void {
      if (this.isConnected) this.connectedCallback();
    }
  },
);
