// The manifest editor. It outlives the views, which only say where <kindscope-editor> stands.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Prec, type Text } from "@codemirror/state";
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
import { applyFix, assistance, diagnosticOf } from "./assist";
import { offsetOf, placeOf } from "./positions";
import { theme } from "./theme";

const extensions = [
  lintGutter(),
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  history(),
  yaml(),
  assistance,
  theme,
  placeholder("Paste or drop YAML or JSON here"),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  EditorView.contentAttributes.of({ "aria-label": "Manifest", tabindex: "0" }),
  // The page opens a dropped file beside the text; CodeMirror would insert it.
  Prec.highest(EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) })),
  EditorView.domEventHandlers({ beforeinput: insertText }),
  EditorView.updateListener.of(record),
];

const view = new EditorView();
const states = new WeakMap<EditorFile, EditorState>();
let shown: EditorFile | undefined;

/** Left to itself, Chromium replaces a selection with inline styles, which the policy refuses, and is slow with many lines. */
function insertText({ inputType, data, isComposing }: InputEvent): boolean {
  if (inputType !== "insertText" || data === null || isComposing) return false;
  if (view.state.selection.main.empty && !data.includes("\n")) return false;
  view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
  return true;
}

function record(update: ViewUpdate): void {
  if (update.docChanged && shown) edit(shown, update.state.doc);
  if (update.docChanged || update.selectionSet) recordCursor();
}

function recordCursor(): void {
  workspace.cursor = placeOf(view.state.doc, view.state.selection.main.head);
  changed();
}

/** Makes the editor show the active file, with the history and the cursor that it had. */
export function showActiveFile(): void {
  if (shown === workspace.active) return;
  if (shown) states.set(shown, view.state);
  shown = workspace.active;
  view.setState(states.get(shown) ?? EditorState.create({ doc: shown.doc, extensions }));
  recordCursor();
}

function show(name: string): boolean {
  const file = fileNamed(name);
  if (file) activate(file);
  showActiveFile();
  return file !== undefined;
}

/** Puts the cursor at a place, or selects the rest of the line from there. */
export function goTo({ file, line, column }: Place, selectLine: boolean): void {
  if (!show(file)) return;
  const { doc } = view.state;
  const at = offsetOf(doc, line, column);
  const { from, to, text } = doc.lineAt(at);
  const head = selectLine ? Math.max(at, from + text.length - text.trimStart().length) : at;
  view.dispatch({
    selection: { anchor: selectLine ? to : head, head },
    effects: EditorView.scrollIntoView(head, { y: "nearest", yMargin: 80 }),
  });
  view.focus();
}

export function fixFile(name: string, fix: Fix): void {
  if (show(name)) applyFix(view, fix);
}

let marked: { doc: Text; problems: string } | undefined;

export function markProblems(problems: Problem[]): void {
  const { doc } = view.state;
  const own = problems.filter((problem) => problem.file === shown?.name);
  const now = { doc, problems: JSON.stringify(own) };
  // Setting the same marks again would close a tooltip under the user's pointer.
  if (marked?.doc === doc && marked.problems === now.problems) return;
  marked = now;
  view.dispatch(
    setDiagnostics(
      view.state,
      own.map((problem) => diagnosticOf(doc, problem)),
    ),
  );
}

customElements.define(
  "kindscope-editor",
  class extends HTMLElement {
    connectedCallback(): void {
      this.append(view.dom);
      view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
    }
  },
);
