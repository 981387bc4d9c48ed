// One CodeMirror editor, which shows one file at a time.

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
import type { Place, Problem } from "../protocol";
import { assistance, diagnosticsOf, type Help } from "./assist";
import { indentation } from "./indent";
import { offsetOf } from "./positions";
import { theme } from "./theme";

const forYaml = [lintGutter(), lineNumbers(), highlightActiveLine(), highlightActiveLineGutter(), yaml(), indentation];

const common = [
  highlightSpecialChars(),
  history(),
  theme,
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  // The page opens a dropped file beside the text; CodeMirror would insert it.
  Prec.highest(EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) })),
  EditorView.domEventHandlers({ beforeinput: insertText }),
];

/** Left to itself, Chromium replaces a selection with inline styles, which the policy refuses, and is slow with many lines. */
function insertText({ inputType, data, isComposing }: InputEvent, view: EditorView): boolean {
  if (inputType !== "insertText" || data === null || isComposing) return false;
  if (view.state.readOnly) return true;
  if (view.state.selection.main.empty && !data.includes("\n")) return false;
  view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
  return true;
}

interface Editable {
  name: string;
  doc: Text;
  readOnly?: string;
  /** Where the cursor goes when the file is next shown. */
  cursor?: { line: number; column: number };
}

interface Options<File> {
  label: string;
  hint: string;
  help: Help;
  /** Set for an editor of CEL, which isn't YAML. */
  isExpression?: boolean;
  onEdit(file: File, doc: Text): void;
  onCursor?(state: EditorState): void;
}

export class Editor<File extends Editable> {
  readonly view = new EditorView();
  shown?: File;
  /** Takes the keyboard when it is next put in the page. */
  private wantsFocus = false;
  private readonly states = new WeakMap<File, EditorState>();
  private readonly extensions: Extension;
  private marked?: { doc: Text; problems: string };

  constructor(private readonly options: Options<File>) {
    this.extensions = [
      options.isExpression ? EditorView.lineWrapping : forYaml,
      common,
      assistance(options.help, () => this.shown?.name ?? ""),
      placeholder(options.hint),
      EditorView.contentAttributes.of({ "aria-label": options.label, tabindex: "0" }),
      EditorView.updateListener.of((update) => this.record(update)),
    ];
  }

  private record({ docChanged, selectionSet, state }: ViewUpdate): void {
    if (docChanged && this.shown) this.options.onEdit(this.shown, state.doc);
    if (docChanged || selectionSet) this.options.onCursor?.(state);
  }

  /** Shows a file, with the history and the cursor that it had. */
  show(file: File): void {
    const { view, states } = this;
    if (this.shown !== file) {
      if (this.shown) states.set(this.shown, view.state);
      this.shown = file;
      const extensions = [this.extensions, EditorState.readOnly.of(Boolean(file.readOnly))];
      view.setState(states.get(file) ?? EditorState.create({ doc: file.doc, extensions }));
      this.options.onCursor?.(view.state);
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

  /** Puts the cursor at a place, or selects the rest of the line from there. */
  goTo({ line, column }: Place, selectLine: boolean): void {
    const { doc } = this.view.state;
    const at = offsetOf(doc, line, column);
    const { from, to, text } = doc.lineAt(at);
    const head = selectLine ? Math.max(at, from + text.length - text.trimStart().length) : at;
    this.view.dispatch({
      selection: { anchor: selectLine ? to : head, head },
      effects: EditorView.scrollIntoView(head, { y: "nearest", yMargin: 80 }),
    });
    this.focus();
  }

  putInto(parent: HTMLElement): void {
    const { view } = this;
    parent.replaceChildren(view.dom);
    view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
    if (this.wantsFocus) this.focus();
  }

  focus(): void {
    this.wantsFocus = !this.view.dom.isConnected;
    this.view.focus();
  }
}
