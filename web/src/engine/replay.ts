// Brings a worker up to date with the page. For a new worker that is a replay of everything.

import { catalog, catalogChanged, type Source } from "../state/catalog";
import { changed } from "../state/changes";
import { complain, reasonOf } from "../state/notices";
import { holdForVisit, settings } from "../state/settings";
import { workspace } from "../state/workspace";
import { Stopped, type Connection } from "./connection";
import { reading } from "./progress";
import { contentOf, releaseEdited } from "./quarantine";

/** Progress is shown only when the user waits for it. */
export async function sendSource(engine: Connection, source: Source, awaited: boolean): Promise<void> {
  const { key: id, name, cluster, files } = source;
  const load = () => engine.call("Load", { id, name, cluster, again: source.intact }, files);
  source.description = await (awaited ? reading(engine, source, load) : load());
  source.intact = !source.description.damaged;
  engine.loaded.set(id, cluster);
  engine.used = "";
  changed();
}

/** A source that can't be read any more is left out. If it stopped the worker, that is thrown too. */
export async function sendCatalog(engine: Connection, awaited: boolean): Promise<void> {
  const { release, gates, packs: pins } = settings;
  const sources = catalog.sources.filter((source) => !source.problem);
  for (const source of sources) {
    if (engine.loaded.get(source.key) === source.cluster) continue;
    try {
      await sendSource(engine, source, awaited);
    } catch (error) {
      source.problem = reasonOf(error);
      complain(`\`${source.name}\` is left out: ${source.problem}.`);
      catalogChanged();
      if (error instanceof Stopped) throw error;
    }
  }

  const usable = sources.filter((source) => !source.problem);
  const keys = (aside: boolean) => usable.filter((source) => source.aside === aside).map(({ key }) => key);
  const use = { release, gates, pins, sources: keys(false), aside: keys(true) };
  if (JSON.stringify(use) === engine.used) return;
  try {
    await engine.call("Use", use);
  } catch (error) {
    if (error instanceof Stopped || release + gates === "") throw error;
    const setting = gates ? "The feature gates" : `Release ${release}`;
    complain(`${setting} can't be used, so the default is used instead: ${reasonOf(error)}`);
    holdForVisit(gates ? { gates: "" } : { release: "" });
    catalogChanged();
    return sendCatalog(engine, awaited);
  }
  engine.used = JSON.stringify(use);
  for (const key of engine.loaded.keys()) {
    if (!usable.some((source) => source.key === key)) engine.loaded.delete(key);
  }
}

export async function sendText(engine: Connection): Promise<void> {
  const { applyMode, manager, forceConflicts } = settings;
  const live = workspace.live.doc.length > 0 ? [workspace.live] : [];
  const files = [...workspace.files, ...live];
  const question = {
    names: workspace.files.map(({ name }) => name),
    live: live[0]?.name,
    applyMode,
    manager,
    forceConflicts,
  };
  const edited = files.filter((file) => engine.written.get(file.name) !== file.doc);
  if (edited.length === 0 && JSON.stringify(question) === engine.applying) return;
  releaseEdited();
  const written = new Map(files.map((file) => [file.name, file.doc]));
  const attachments = edited.map((file) => ({ name: file.name, data: contentOf(file) }));
  await engine.call("Write", question, attachments);
  engine.applying = JSON.stringify(question);
  engine.written = written;
}
