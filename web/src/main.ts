// Starts the page: storage and the engine first, then the views.

import { retryMissedFiles, startEngine } from "./engine/supervisor";
import { retryBuilders } from "./folder/builds";
import { folderCopies, restoreFolder } from "./folder/keeping";
import { currentAddress, escapeStrayPercents } from "./state/address";
import { bridge } from "./page/bridge";
import { listen } from "./page/controls";
import { keepEarlyText } from "./page/early";
import { holdVersion } from "./page/offline";
import { openLink } from "./page/sharing";
import { site } from "./site";
import { changed } from "./state/changes";
import { reasonOf } from "./state/notices";
import { restoreScratch, scratchCopy } from "./state/scratch";
import { restoreWorkspace } from "./state/session";
import { restoreSettings } from "./state/settings";
import { restoreSources } from "./state/sources";
import { removeOldCopies } from "./state/tab";
import { allFiles, workspace } from "./state/workspace";
import { compile } from "./wasm";

const program = "page.wasm.bin";

/** Puts one of index.html's templates in the place of the page. */
function showScreen(id: string, reason = ""): void {
  const screen = document.importNode((document.getElementById(id) as HTMLTemplateElement).content, true);
  screen.querySelector(".reason")?.append(reason);
  screen.querySelector("button")?.addEventListener("click", () => location.reload());
  document.body.firstElementChild?.replaceWith(screen);
}

async function restore(): Promise<void> {
  await Promise.all([restoreSettings(), restoreWorkspace(), restoreSources(), restoreScratch(), restoreFolder()]);
  const copies = [scratchCopy, ...folderCopies, ...[...allFiles(), ...workspace.otherLive].map(({ copy }) => copy)];
  // This also opens the database, which a page that is being left couldn't wait for.
  await removeOldCopies(copies.flatMap(({ keys }) => keys));
  keepEarlyText();
  await openLink();
}

async function runViews(module: WebAssembly.Module): Promise<void> {
  Object.assign(window, { kindscope: bridge, goappGetenv: () => "" });
  // go-app sweeps localStorage, which may be blocked and belongs to the origin's other pages.
  Object.defineProperty(window, "localStorage", { value: {} });
  const go = new Go();
  go.argv = ["views"];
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
  if (site.onlyPacks && !location.hash) history.replaceState(null, "", "#/browse");
  const showView = () => (document.documentElement.dataset.view = currentAddress().path.split("/")[1]);
  showView();
  const progress = document.querySelector("progress");
  const compiled = compile(program, (bytes) => progress && (progress.value += bytes / (site.sizes[program] ?? 1)));
  const restored = restore();
  const engine = startEngine(compiled);
  addEventListener("hashchange", () => {
    showView();
    void restored.then(openLink);
    changed();
  });
  addEventListener("online", retryMissedFiles);
  addEventListener("online", retryBuilders);
  listen();
  await Promise.all([engine, Promise.all([compiled, restored]).then(([module]) => runViews(module))]);
}

if (location.protocol === "file:") showScreen("from-file");
else start().catch((error: unknown) => showScreen("stopped", reasonOf(error)));
