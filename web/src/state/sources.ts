// Adding, changing and removing sources.

import { loadSource } from "../engine/supervisor";
import type { Attachment } from "../protocol";
import { bytesOf, download, site } from "../site";
import { catalog, catalogChanged, type Source } from "./catalog";
import { complain, reasonOf } from "./notices";
import { withoutSecrets } from "./secrets";
import { settings } from "./settings";
import { newKey, readAll, write } from "./storage";
import { decode } from "./text";

const exampleKey = "example";

export async function restoreSources(): Promise<void> {
  const stored = (await readAll("sources")).sort((a, b) => a.created - b.created);
  const builtIn = site.sources.map(async ({ name, cluster, files }, i): Promise<Source> => {
    const source = { key: `site-${i}`, name, cluster, aside: false, created: 0, builtIn: true };
    try {
      return { ...source, files: await Promise.all(files.map(({ name, path }) => attach(name, path))) };
    } catch (error) {
      complain(`\`${name}\` is left out: ${reasonOf(error)}.`);
      return { ...source, files: [], problem: reasonOf(error) };
    }
  });
  catalog.sources = [...(await Promise.all(builtIn)), ...stored];
}

async function attach(name: string, path: string): Promise<Attachment> {
  return { name, data: await bytesOf(await download(path)) };
}

export function saveSource({ key, name, files, cluster, aside, created, builtIn }: Source): void {
  if (builtIn) return;
  const kept = settings.keepSecrets ? files : files.map(redacted);
  void write("sources", { key, name, files: kept, cluster, aside, created });
}

/** An operator's install file is a common source of CRDs, and may hold a Secret beside them. */
function redacted(file: Attachment): Attachment {
  const { text, binary } = decode(file.data);
  const clean = binary ? text : withoutSecrets(text);
  return clean === text ? file : { name: file.name, data: new TextEncoder().encode(clean) };
}

/** Has the engine read a source, and only then puts it in the place of any with its key. */
export async function putSource(source: Source): Promise<boolean> {
  try {
    await loadSource(source);
  } catch (error) {
    const reason = reasonOf(error);
    complain(reason.includes(source.name) ? reason : `\`${source.name}\`: ${reason}`);
    return false;
  }
  const position = catalog.sources.findIndex(({ key }) => key === source.key);
  if (position < 0) catalog.sources.push(source);
  else catalog.sources[position] = source;
  saveSource(source);
  catalogChanged();
  return true;
}

export async function addSource(
  name: string,
  files: Attachment[],
  aside: boolean,
  key = newKey(),
): Promise<Source | null> {
  const source = { key, name, files, cluster: "", aside, created: Date.now() };
  return (await putSource(source)) ? source : null;
}

export async function addExample(): Promise<void> {
  const file = await attach("crowded.json", "samples/clusters/crowded.json");
  await addSource("Crowded example cluster", [file], false, exampleKey);
}

export function sourceWithKey(key: string): Source {
  const source = catalog.sources.find((candidate) => candidate.key === key);
  if (!source) throw new Error("That source is no longer loaded.");
  return source;
}

export function setAside(source: Source, aside: boolean): void {
  source.aside = aside;
  saveSource(source);
  catalogChanged();
}

/** Removes sources, and returns a function that brings them back. */
export function removeSources(removed: Source[]): () => void {
  catalog.sources = catalog.sources.filter((source) => !removed.includes(source));
  void write(
    "sources",
    null,
    removed.map(({ key }) => key),
  );
  catalogChanged();
  return () => {
    for (const source of removed) void putSource({ ...source, problem: undefined });
  };
}
