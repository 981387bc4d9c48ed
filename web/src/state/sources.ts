// Adding, changing and removing sources.

import type { RedactedFiles } from "../chores/archives";
import { chore } from "../chores/run";
import type { Attachment } from "../engine/messages";
import { loadSource } from "../engine/supervisor";
import { bytesOf, download, site } from "../site";
import { catalog, catalogChanged, type Source } from "./catalog";
import { changed } from "./changes";
import { complain, reasonOf, tell } from "./notices";
import { settings } from "./settings";
import { newKey, onEviction, readAll, write } from "./storage";

const exampleKey = "example";

export async function restoreSources(): Promise<void> {
  const builtIn = site.sources.map(async ({ name, cluster, files }, i): Promise<Source> => {
    const source = { key: `site-${i}`, name, cluster, aside: false, created: i, builtIn: true };
    try {
      return { ...source, files: await Promise.all(files.map(({ name, path }) => attach(name, path))) };
    } catch (error) {
      complain(`\`${name}\` is left out: ${reasonOf(error)}.`);
      return { ...source, files: [], problem: reasonOf(error) };
    }
  });
  const stored = (await readAll("sources")).sort((a, b) => a.created - b.created);
  for (const source of [...(await Promise.all(builtIn)), ...stored]) enlist({ ...source, name: freeName(source.name) });
  onEviction(saveSources);
}

async function attach(name: string, path: string): Promise<Attachment> {
  return { name, data: await bytesOf(await download(path)) };
}

/** Of two dumps the later counts, so a source that comes back takes the place that it had. */
function enlist(source: Source): void {
  const others = catalog.sources.filter(({ key }) => key !== source.key);
  catalog.sources = [...others, source].sort((a, b) => a.created - b.created);
}

function freeName(wanted: string, key?: string): string {
  let name = wanted;
  const isTaken = () => catalog.sources.some((other) => other.name === name && other.key !== key);
  for (let n = 2; isTaken(); n++) name = `${wanted} (${n})`;
  return name;
}

const redactions = new WeakMap<Attachment[], Promise<RedactedFiles>>();

/** An operator's install file is a common source of CRDs, and may hold a Secret beside them. */
function redaction(files: Attachment[]): Promise<RedactedFiles> {
  const found = redactions.get(files) ?? chore("redactFiles", files);
  redactions.set(files, found);
  found.catch(() => redactions.delete(files));
  return found;
}

async function saveSource(source: Source): Promise<void> {
  if (source.builtIn) return;
  try {
    const { replaced, leftOut } = await redaction(source.files);
    if (!catalog.sources.includes(source)) return;
    // What an earlier visit left out stays left out.
    source.lost ??= source.leftOut ?? [];
    source.leftOut = settings.keepSecrets ? source.lost : [...source.lost, ...leftOut];
    const { key, name, cluster, aside, purpose, created, intact } = source;
    const files = settings.keepSecrets ? source.files : source.files.flatMap((file, i) => replaced.get(i) ?? file);
    await write("sources", { key, name, files, cluster, aside, purpose, created, intact, leftOut: source.leftOut });
    changed();
  } catch (error) {
    complain(`\`${source.name}\` isn't stored, since it couldn't be searched for Secrets: ${reasonOf(error)}.`);
  }
}

export function saveSources(): void {
  for (const source of catalog.sources) void saveSource(source);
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
  enlist(source);
  catalogChanged();
  await saveSource(source);
  return true;
}

/** A source with a purpose is set aside, and takes the place of the last one that had that purpose. */
export async function addSource(
  name: string,
  files: Attachment[],
  purpose?: string,
  key = newKey(),
): Promise<Source | null> {
  const earlier = catalog.sources.filter((other) => purpose && other.aside && other.purpose === purpose);
  const created = Math.max(Date.now(), ...catalog.sources.map((other) => other.created + 1));
  const source = {
    key,
    name: freeName(name, earlier[0]?.key ?? key),
    files,
    cluster: "",
    aside: !!purpose,
    purpose,
    created,
  };
  if (!(await putSource(source))) return null;
  if (earlier.length > 0) tell(`\`${source.name}\` took the place of \`${earlier[0]?.name}\`.`, removeSources(earlier));
  return source;
}

export async function addExample(): Promise<void> {
  const file = await attach("crowded.json", "samples/clusters/crowded.json");
  await addSource("Crowded example cluster", [file], undefined, exampleKey);
}

export function sourceWithKey(key: string): Source {
  const source = catalog.sources.find((candidate) => candidate.key === key);
  if (!source) throw new Error("That source is no longer loaded.");
  return source;
}

/** A source that the user has put to use is no longer one to be replaced. */
export function setAside(source: Source, aside: boolean): void {
  Object.assign(source, { aside, purpose: undefined });
  void saveSource(source);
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
    for (const source of removed)
      void putSource({ ...source, name: freeName(source.name, source.key), problem: undefined });
  };
}
