// Carries out the folder's builds, by passing messages between the engine and the builder. Neither waits for the other.

import type { Attachment } from "../engine/messages";
import { ask } from "../engine/supervisor";
import type { Advance, Questions, Task } from "../protocol";
import { changed } from "../state/changes";
import { reasonOf } from "../state/notices";
import { touch } from "../state/workspace";
import { compileWithProgress } from "../wasm";
import { Builder } from "./builder";
import { folder, readLate } from "./folder";
import { runningBuild } from "./replay";

/** How far the download of Kustomize and Helm is. It waits until a folder needs them. */
export const builders: Task = { state: "waiting", percent: 0, problem: "" };

let module: WebAssembly.Module | undefined;
let builder: Builder | undefined;
let building: Promise<void> | undefined;
let isAsked = false;

/** Drawing costs the builds time, so the views follow a long run of them only this often. */
const refreshMs = 1000;
/** When the views got an answer that lacks some builds. */
let partialSince: number | undefined;

/** Notes that the views are being answered now. If builds are still running, they will be asked to draw again. */
export function askAgainAfterBuilds(): void {
  if (building) partialSince ??= performance.now();
}

function refreshViews(afterMs: number): void {
  if (partialSince === undefined || performance.now() - partialSince < afterMs) return;
  partialSince = undefined;
  touch();
}

/** Runs every pending build, and settles when none is left. */
export function build(): Promise<void> {
  isAsked = true;
  building ??= (async () => {
    try {
      while (isAsked) await buildAll();
    } catch {
      // The engine has failed, and the view's own question reports why.
      builder?.stop();
    } finally {
      building = undefined;
      refreshViews(0);
    }
  })();
  return building;
}

export function retryBuilders(): void {
  if (builders.state !== "failed") return;
  builders.state = "waiting";
  touch();
}

async function runningBuilder(): Promise<Builder | undefined> {
  if (builder && !builder.isStopped) return builder;
  if (builders.state === "failed") return undefined;
  try {
    module ??= await compileWithProgress("builders.wasm.bin", builders);
    builder = new Builder(module);
    await builder.started;
    builders.state = "ready";
    return builder;
  } catch (error) {
    Object.assign(builders, { state: "failed", problem: reasonOf(error) });
    return undefined;
  } finally {
    changed();
  }
}

async function advance(reply: string | Partial<Advance>): Promise<Questions["Advance"][1]> {
  const files: Attachment[] = typeof reply === "string" ? [{ name: "", data: new TextEncoder().encode(reply) }] : [];
  const body = typeof reply === "string" ? "{}" : JSON.stringify(reply);
  return JSON.parse(await ask("Advance", body, true, files)) as Questions["Advance"][1];
}

async function buildAll(): Promise<void> {
  for (let reply: string | Partial<Advance> = {}; ;) {
    isAsked = false;
    const { missing, message, starts, timeLimit } = await advance(reply);
    if (missing) {
      await readLate(missing);
      if (starts || !message) reply = {};
      continue;
    }
    if (starts) {
      runningBuild.isOutdated = false;
      refreshViews(refreshMs);
    }
    const running = message ? await runningBuilder() : undefined;
    if (!running) break;
    if (starts) running.allow(timeLimit);
    reply = await running.exchange(message);
    // Earlier builds may have left the memory in pieces, so this one starts again in a new worker.
    if (typeof reply !== "string" && reply.outOfMemory && running.builds > 1) reply = {};
  }
  if (!folder.name) builder?.stop();
}
