// Completion, hover and diagnostics: the engine's answers in CodeMirror's terms.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { hoverTooltip, type EditorView, type Tooltip } from "@codemirror/view";
import { ask } from "../engine/supervisor";
import type { Completion, Field, Fix, Place, Problem } from "../protocol";
import { placeOf, rangeOf } from "./positions";

const yamlWord = /[\w./-]*$/;
const celName = /\w*$/;

/** Where an editor gets its completions and descriptions. */
export interface Help {
  complete(cursor: Place): Promise<{ completions?: Completion[] | null; inExpression?: boolean }>;
  hover(cursor: Place): Promise<Field | null>;
}

/** Help is optional: without an answer there is simply none. */
export async function askForHelp<Answer>(name: string, question: object, aboutEditor = true): Promise<Answer | null> {
  return JSON.parse(await ask(name, JSON.stringify(question), aboutEditor).catch(() => "null")) as Answer | null;
}

/** The help for a file that the engine holds. The folder's questions have a suffix. */
export function helpWithFiles(suffix: "" | "InFolder"): Help {
  return {
    complete: async (cursor) => ({ completions: await askForHelp<Completion[]>(`Complete${suffix}`, { cursor }) }),
    hover: (cursor) => askForHelp(`Hover${suffix}`, { cursor }),
  };
}

async function complete(help: Help, file: string, context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/([\w./?-]|: )$/)) return null;
  const { completions, inExpression } = await help.complete({ file, ...placeOf(context.state.doc, context.pos) });
  const word = context.matchBefore(inExpression ? celName : yamlWord);
  if (!completions || !word) return null;
  if (inExpression && !context.explicit && word.text === "" && !context.matchBefore(/\.\??$/)) return null;
  // What is typed in full needs no completing, and Enter should start a new line.
  if (!context.explicit && completions.some(({ insert }) => insert === word.text)) return null;
  const options = completions.map(({ label, insert, detail, info }) => ({
    label,
    apply: insert,
    detail,
    info,
    // Fields come before functions.
    boost: inExpression && insert.includes("(") ? -1 : 0,
  }));
  return { from: word.from, options };
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

async function describe(help: Help, file: string, view: EditorView, offset: number): Promise<Tooltip | null> {
  const field = await help.hover({ file, ...placeOf(view.state.doc, offset) });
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

export function assistance(help: Help, file: () => string): Extension {
  return [
    autocompletion({
      override: [(context) => complete(help, file(), context)],
      icons: false,
      // A key leaves the cursor at its value, which may have choices too.
      activateOnCompletion: ({ apply }) => typeof apply === "string" && apply.endsWith(": "),
    }),
    hoverTooltip((view, offset) => describe(help, file(), view, offset), { hideOnChange: true }),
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
