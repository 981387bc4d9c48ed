// Completion, hover and diagnostics: the engine's answers in CodeMirror's terms.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { hoverTooltip, type EditorView, type Tooltip } from "@codemirror/view";
import { ask } from "../engine/supervisor";
import type { Completion, Field, Fix, Problem } from "../protocol";
import { workspace } from "../state/workspace";
import { placeOf, rangeOf } from "./positions";

const wordBeforeCursor = /[\w./-]*$/;

/** Help is optional: without an answer there is simply none. */
async function askAt<T>(name: string, doc: Text, offset: number): Promise<T | null> {
  const cursor = { file: workspace.active.name, ...placeOf(doc, offset) };
  return JSON.parse(await ask(name, JSON.stringify({ cursor }), true).catch(() => "null")) as T | null;
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(wordBeforeCursor);
  if (!word || (word.text === "" && !context.explicit && !context.matchBefore(/: $/))) return null;
  const completions = await askAt<Completion[]>("Complete", context.state.doc, context.pos);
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

async function describe(view: EditorView, offset: number): Promise<Tooltip | null> {
  const field = await askAt<Field>("Hover", view.state.doc, offset);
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

export const assistance = [
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip(describe, { hideOnChange: true }),
];

export function applyFix(view: EditorView, fix: Fix): void {
  const changes = fix.edits.map((edit) => ({ ...rangeOf(view.state.doc, edit), insert: edit.text }));
  const anchor = Math.min(...changes.map(({ from }) => from));
  view.dispatch({ changes, selection: { anchor }, scrollIntoView: true, userEvent: "fix" });
  view.focus();
}

export function diagnosticOf(doc: Text, problem: Problem): Diagnostic {
  const { fix, message, severity } = problem;
  // A fix holds positions in the text that was checked, and in no other.
  const apply = (view: EditorView) => fix && view.state.doc === doc && applyFix(view, fix);
  return {
    ...rangeOf(doc, problem),
    severity: severity === "note" ? "info" : severity,
    message,
    renderMessage: () =>
      element("span", "", ...message.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part))),
    actions: fix ? [{ name: fix.title.replaceAll("`", ""), apply }] : [],
  };
}
