// Starts the page: storage and the engine first, then the views.

import { startEngine } from "./engine/supervisor";
import { escapeStrayPercents } from "./page/address";
import { bridge } from "./page/bridge";
import { listen } from "./page/controls";
import { holdVersion } from "./page/offline";
import { openLink } from "./page/sharing";
import { site } from "./site";
import { changed } from "./state/changes";
import { reasonOf } from "./state/notices";
import { restoreSettings } from "./state/settings";
import { restoreSources } from "./state/sources";
import { openStorage } from "./state/storage";
import { restoreWorkspace } from "./state/workspace";
import { compile } from "./wasm";

const modules = { views: "ui.wasm.br", engine: "engine.wasm.br" };

/** Puts one of index.html's templates in the place of the page. */
function showScreen(id: string, reason = ""): void {
  const screen = document.importNode((document.getElementById(id) as HTMLTemplateElement).content, true);
  screen.querySelector(".reason")?.append(reason);
  screen.querySelector("button")?.addEventListener("click", () => location.reload());
  document.body.firstElementChild?.replaceWith(screen);
}

async function restore(): Promise<void> {
  await openStorage();
  await Promise.all([restoreSettings(), restoreWorkspace(), restoreSources()]);
  await openLink();
}

async function runViews(module: WebAssembly.Module): Promise<void> {
  Object.assign(window, { kindscope: bridge, goappGetenv: () => "" });
  // go-app sweeps localStorage, which may be blocked and belongs to the origin's other pages.
  Object.defineProperty(window, "localStorage", { value: {} });
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  escapeStrayPercents();
  const exited = go.run(instance);
  // go-app has just claimed links and the history, but the routes are ours.
  window.onclick = window.onpopstate = null;
  await exited;
  throw new Error("the views crashed");
}

async function start(): Promise<void> {
  holdVersion();
  const progress = document.querySelector("progress");
  const total = Object.values(modules).reduce((sum, path) => sum + (site.sizes[path] ?? 0), 0);
  const count = (bytes: number) => progress && (progress.value += bytes / total);
  const views = compile(modules.views, count);
  const engine = startEngine(compile(modules.engine, count));
  addEventListener("hashchange", () => {
    void openLink();
    changed();
  });
  listen();
  await Promise.all([engine, Promise.all([views, restore()]).then(([module]) => runViews(module))]);
}

if (location.protocol === "file:") showScreen("from-file");
else start().catch((error: unknown) => showScreen("stopped", reasonOf(error)));
