// Brings a worker up to date with the page. For a new worker that is a replay of everything.

import { catalog, catalogChanged, type Source } from "../state/catalog";
import { changed } from "../state/changes";
import { complain, reasonOf } from "../state/notices";
import { changeSetting, settings } from "../state/settings";
import { workspace } from "../state/workspace";
import { Stopped, type Connection } from "./connection";
import { contentOf, releaseEdited } from "./quarantine";

export async function sendSource(engine: Connection, source: Source): Promise<void> {
  const { key: id, name, cluster, files } = source;
  catalog.loading = name;
  changed();
  try {
    source.description = JSON.parse(await engine.ask("Load", JSON.stringify({ id, name, cluster }), files));
    engine.loaded.set(id, cluster);
    engine.used = "";
  } finally {
    catalog.loading = "";
    changed();
  }
}

/** A source that can't be read any more is left out. If it stopped the worker, that is thrown too. */
export async function sendCatalog(engine: Connection): Promise<void> {
  const { release } = settings;
  const sources = catalog.sources.filter((source) => !source.problem);
  for (const source of sources) {
    if (engine.loaded.get(source.key) === source.cluster) continue;
    try {
      await sendSource(engine, source);
    } catch (error) {
      source.problem = reasonOf(error);
      complain(`\`${source.name}\` is left out: ${source.problem}.`);
      catalogChanged();
      if (error instanceof Stopped) throw error;
    }
  }

  const usable = sources.filter((source) => !source.problem);
  const keys = (aside: boolean) => usable.filter((source) => source.aside === aside).map(({ key }) => key);
  const use = JSON.stringify({ release, sources: keys(false), aside: keys(true) });
  if (use === engine.used) return;
  try {
    await engine.ask("Use", use);
  } catch (error) {
    if (error instanceof Stopped || release === "") throw error;
    complain(`Release ${release} can't be used, so the default stands in: ${reasonOf(error)}`);
    changeSetting("release", "");
    catalogChanged();
    return sendCatalog(engine);
  }
  engine.used = use;
  for (const key of engine.loaded.keys()) {
    if (!usable.some((source) => source.key === key)) engine.loaded.delete(key);
  }
}

export async function sendText(engine: Connection): Promise<void> {
  const { files } = workspace;
  const edited = files.filter((file) => engine.written.get(file.name) !== file.doc);
  if (edited.length === 0 && files.length === engine.written.size) return;
  releaseEdited();
  const written = new Map(files.map((file) => [file.name, file.doc]));
  const attachments = edited.map((file) => ({ name: file.name, data: contentOf(file) }));
  await engine.ask("Write", JSON.stringify({ names: [...written.keys()] }), attachments);
  engine.written = written;
}
