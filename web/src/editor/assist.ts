// Completion, hover and diagnostics: the engine's answers in CodeMirror's terms.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { hoverTooltip, type EditorView, type Tooltip } from "@codemirror/view";
import { ask } from "../engine/supervisor";
import type { Fix, Problem, Questions } from "../protocol";
import { placeOf, rangeOf } from "./positions";

const wordBeforeCursor = /[\w./-]*$/;

/** The file that help is asked about. */
interface Subject {
  name: string;
  isInFolder: boolean;
}

/** Help is optional: without an answer there is simply none. */
async function askAt<N extends "Complete" | "Hover">(name: N, file: Subject, doc: Text, offset: number) {
  const question: Questions[N][0] = { cursor: { file: file.name, ...placeOf(doc, offset) } };
  const asked = file.isInFolder ? `${name}InFolder` : name;
  return JSON.parse(await ask(asked, JSON.stringify(question), true).catch(() => "null")) as Questions[N][1] | null;
}

async function complete(file: Subject, context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(wordBeforeCursor);
  if (!word || (word.text === "" && !context.explicit && !context.matchBefore(/: $/))) return null;
  const completions = await askAt("Complete", file, context.state.doc, context.pos);
  if (!completions) return null;
  // What is typed in full needs no completing, and Enter should start a new line.
  if (!context.explicit && completions.some(({ insert }) => insert === word.text)) return null;
  const options = completions.map(({ label, insert, detail, info }) => ({ label, apply: insert, detail, info }));
  return { from: word.from, options };
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

async function describe(file: Subject, view: EditorView, offset: number): Promise<Tooltip | null> {
  const field = await askAt("Hover", file, view.state.doc, offset);
  if (!field?.name) return null;
  const type = field.required ? `${field.type}, required` : field.type;
  const paragraphs = [
    field.description,
    field.enum && `One of: ${field.enum.join(", ")}`,
    field.default && `Default: ${field.default}`,
  ].flatMap((text) => (text ? [element("p", "description", text)] : []));
  const dom = element(
    "div",
    "field-help",
    element("strong", "", field.name),
    " ",
    element("span", "muted", type),
    ...paragraphs,
  );
  const word = view.state.wordAt(offset);
  return { pos: word?.from ?? offset, end: word?.to, create: () => ({ dom }) };
}

export function assistance(file: () => Subject): Extension {
  return [
    autocompletion({
      override: [(context) => complete(file(), context)],
      icons: false,
      // A key leaves the cursor at its value, which may have choices too.
      activateOnCompletion: ({ apply }) => typeof apply === "string" && apply.endsWith(": "),
    }),
    hoverTooltip((view, offset) => describe(file(), view, offset), { hideOnChange: true }),
  ];
}

export function applyFix(view: EditorView, fix: Fix): void {
  if (view.state.readOnly) return;
  const changes = (fix.edits ?? []).map((edit) => ({ ...rangeOf(view.state.doc, edit), insert: edit.text }));
  const anchor = Math.min(...changes.map(({ from }) => from));
  view.dispatch({ changes, selection: { anchor }, scrollIntoView: true, userEvent: "fix" });
  view.focus();
}

/** The marks of a problem in one file: at its own place, and at each related one. */
export function diagnosticsOf(doc: Text, file: string, problem: Problem): Diagnostic[] {
  const { fixes = [], related = [], code } = problem;
  // A fix holds positions in the text that was checked, and in no other.
  const apply = (fix: Fix) => (view: EditorView) => view.state.doc === doc && applyFix(view, fix);
  const actions = fixes.map((fix) => ({
    name: (fix.safe ? "" : "Suggestion: ") + fix.title.replaceAll("`", ""),
    apply: apply(fix),
  }));
  const places = [problem, ...related.map((place) => ({ ...place, message: `${place.message}\n${problem.message}` }))];
  return places
    .filter((place) => place.file === file)
    .map((place) => ({
      ...rangeOf(doc, place),
      severity: problem.severity === "error" || problem.severity === "warning" ? problem.severity : "info",
      source: code,
      message: place.message,
      renderMessage: () =>
        element("span", "", ...place.message.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part))),
      actions: problem.file === file ? actions : [],
    }));
}
