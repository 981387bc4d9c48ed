// The workbench's editors.

import { Text } from "@codemirror/state";
import { benchParts, type Bench, type Problem, type Questions } from "../protocol";
import { benchContents, benchPart, setBenchPart } from "../state/bench";
import { toDoc } from "../state/workspace";
import { askForHelp, type Help } from "./assist";
import { Editor } from "./editor";

interface Pane {
  name: string;
  doc: Text;
  /** What the values had when the two last agreed. */
  text: string;
}

const help: Help = {
  async complete(cursor) {
    const answer = await askForHelp<Questions["CompleteInBench"][1]>(
      "CompleteInBench",
      { ...benchContents(), cursor },
      false,
    );
    return { completions: answer?.Completions, inExpression: answer?.InExpression };
  },
  hover: (cursor) => askForHelp("HoverInBench", { ...benchContents(), cursor }, false),
};

function editorOf(name: string, label: string, hint: string): [string, Editor<Pane>] {
  const editor = new Editor<Pane>({
    label,
    hint,
    help,
    isExpression: name === benchParts.expression,
    onEdit(pane, doc) {
      Object.assign(pane, { doc, text: doc.toString() });
      setBenchPart(name, pane.text);
    },
  });
  editor.show({ name, doc: Text.empty, text: "" });
  return [name, editor];
}

export const benchEditors = new Map([
  editorOf(benchParts.definition, "CRD or policy", "Paste or drop a CRD or a policy"),
  editorOf(benchParts.object, "Object", "The object to check"),
  editorOf(benchParts.old, "Older version", "The object before an update"),
  editorOf(benchParts.expression, "Expression", "A CEL expression"),
]);

/** The last problems that were found, and the texts that they were found in. */
let found: { problems: Problem[]; texts?: Bench } = { problems: [] };

export function markBenchProblems(problems: Problem[], texts: Bench): void {
  found = { problems, texts };
}

/** Puts in each editor what an example, a file, a link or Undo has put in its place, and marks its problems. */
export function showBench(): void {
  for (const [name, { shown, view }] of benchEditors) {
    const text = benchPart(name);
    if (shown?.text !== text) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: toDoc(text) } });
  }
  const now = benchContents();
  if ((["definition", "object", "old"] as const).some((part) => found.texts?.[part] !== now[part])) return;
  for (const editor of benchEditors.values()) editor.mark(found.problems);
}
