// Puts questions to the worker one at a time, replaces a worker that stops, and swaps in the rules.

import { sendFolder } from "../folder/replay";
import type { Questions, Task } from "../protocol";
import { catalog, catalogChanged, type Source } from "../state/catalog";
import { changed } from "../state/changes";
import { reasonOf } from "../state/notices";
import { workspace } from "../state/workspace";
import { compileWithProgress } from "../wasm";
import { Connection, Stopped } from "./connection";
import type { Attachment } from "./messages";
import { checking } from "./progress";
import { refusedQuestions, withhold } from "./quarantine";
import { rehearse } from "./rehearsal";
import { sendCatalog, sendSource, sendText } from "./replay";

export const rules: Task = { state: "waiting", percent: 0, problem: "" };

let engine: Connection;
let queue: Promise<unknown> = Promise.resolve();

/** Starts the light engine. Questions wait for it. */
export function startEngine(module: Promise<WebAssembly.Module>): Promise<unknown> {
  return (queue = (engine = new Connection(module)).started);
}

function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const result = queue.then(job);
  queue = result.catch(() => undefined);
  return result;
}

async function running(): Promise<Connection> {
  // A successor is exact, so that it can name the document if it stops too.
  if (engine.stopped) engine = new Connection(engine.module, true);
  await engine.started;
  return engine;
}

export function loadSource(source: Source): Promise<void> {
  return inTurn(async () => sendSource(await running(), source, true));
}

/** Asks a question that needs neither the catalog nor the editor's text. */
export function call<N extends "FindSecrets" | "Extract">(
  name: N,
  question: Questions[N][0],
  files?: Attachment[],
): Promise<Questions[N][1]> {
  return inTurn(async () => (await running()).call(name, question, files));
}

/** Answers a question, given and returned as JSON. */
export function ask(name: string, body: string, aboutEditor: boolean, files?: Attachment[]): Promise<string> {
  return inTurn(async () => {
    // Each further round has an exact worker or one input fewer, so this ends.
    for (;;) {
      const { generation } = catalog;
      const question = aboutEditor ? `${generation} ${name} ${workspace.version}` : `${generation} ${name} ${body}`;
      const refusal = refusedQuestions.get(question);
      if (refusal) throw new Error(refusal);
      const current = await running();
      try {
        await sendCatalog(current, true);
        // The editor's CRDs count in every view.
        await sendText(current);
        // Only the engine with rules opens folders.
        if (rules.state === "ready") await sendFolder(current);
        return await checking(current, () => current.ask(name, body, files));
      } catch (error) {
        if (!(error instanceof Stopped)) throw error;
        if (error.at?.exact === false) continue;
        if (blameDocument(current, error)) continue;
        if (catalog.generation !== generation) continue;
        const file = error.at?.file || workspace.active.name;
        const input = aboutEditor ? `the text of \`${file}\`` : `\`${name} ${body.slice(0, 200)}\``;
        refusedQuestions.set(
          question,
          `On ${input}, ${error.message}. It was restarted, and will try again when the input changes.`,
        );
      }
    }
  });
}

function blameDocument(stopped: Connection, { at, message }: Stopped): boolean {
  const sent = at && stopped.written.get(at.file);
  if (!sent || !withhold(at.file, sent, at.line, message)) return false;
  changed();
  return true;
}

/** Fetches the engine with rules, lets it catch up while the light one answers, and swaps them. */
export async function loadRules(): Promise<void> {
  let next: Connection | undefined;
  try {
    const module = compileWithProgress("rules.wasm.bin", rules);
    await module;
    const successor = (next = new Connection(module));
    await successor.started;
    await sendCatalog(successor, false);
    await rehearse(successor);
    await inTurn(async () => {
      engine.stop("was replaced");
      engine = successor;
    });
    rules.state = "ready";
    catalogChanged();
  } catch (error) {
    next?.stop("was given up");
    Object.assign(rules, { state: "failed", problem: reasonOf(error) });
    changed();
  }
}

/** Has every question answered again, if a file was missing from some answer. */
export function retryMissedFiles(): void {
  if (!engine.missedFile) return;
  Object.assign(engine, { missedFile: false, used: "" });
  catalogChanged();
}
