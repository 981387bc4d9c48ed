// Adding, changing and removing sources.

import type { Attachment } from "../engine/messages";
import { call, loadSource } from "../engine/supervisor";
import type { Extracted } from "../protocol";
import { bytesOf, download, site } from "../site";
import { currentAddress } from "./address";
import { catalog, catalogChanged, type Source } from "./catalog";
import { changed } from "./changes";
import { complain, reasonOf, tell } from "./notices";
import { changeSettings, settings } from "./settings";
import { askToPersist, lasting, newKey, type StoredSource } from "./storage";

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
  const stored = (await lasting.readAll("sources")).sort((a, b) => a.created - b.created);
  for (const source of [...(await Promise.all(builtIn)), ...stored]) enlist({ ...source, name: freeName(source.name) });
  lasting.onEviction(() => catalog.sources.forEach((source) => void saveSource(source)));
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

type Stored = Pick<StoredSource, "files" | "trimmed">;

/** An operator's install file is a common source of CRDs, and may hold a Secret beside them. */
async function trim({ files, mixed = [...files.keys()] }: Pick<Source, "files" | "mixed">): Promise<Stored> {
  const asked = files.filter((_, i) => mixed.includes(i));
  const extracts = asked.length > 0 ? ((await call("Extract", {}, asked)) ?? []) : [];
  const extractOf = new Map(asked.map((file, i) => [file, extracts[i] ?? []]));
  const encode = ({ name, text }: Extracted): Attachment => ({ name, data: new TextEncoder().encode(text) });
  return {
    files: files.flatMap((file) => extractOf.get(file)?.map(encode) ?? file),
    trimmed: asked.map(({ name }) => name),
  };
}

/** What was stored without Secrets once stays as it is. */
async function storable(source: Source): Promise<Stored> {
  const { files, trimmed, mixed } = source;
  if (trimmed && !mixed) return { files, trimmed };
  return settings.keepSecrets ? { files, trimmed: undefined } : trim(source);
}

async function saveSource(source: Source): Promise<void> {
  if (source.builtIn) return;
  try {
    const stored = await storable(source);
    if (!catalog.sources.includes(source)) return;
    const { key, name, cluster, aside, purpose, created, intact } = source;
    source.trimmed = stored.trimmed;
    if (await lasting.write("sources", { key, name, cluster, aside, purpose, created, intact, ...stored }))
      askToPersist();
    changed();
  } catch (error) {
    complain(`\`${source.name}\` isn't stored, since it couldn't be searched for Secrets: ${reasonOf(error)}.`);
  }
}

export async function storeWholeSources(): Promise<void> {
  for (const source of catalog.sources.filter(({ mixed }) => mixed?.length)) {
    source.trimmed = undefined;
    await lasting.update("sources", source.key, { files: source.files, trimmed: undefined });
  }
  changed();
}

/** Leaves only discovery, OpenAPI and CRDs in every stored source, whichever tab loaded it. */
export async function trimStoredSources(): Promise<void> {
  for (const { key, files, trimmed } of await lasting.readAll("sources")) {
    if (trimmed) continue;
    const source = catalog.sources.find((loaded) => loaded.key === key);
    const stored = await trim({ files, mixed: source?.mixed });
    await lasting.update("sources", key, stored);
    if (source?.mixed) source.trimmed = stored.trimmed;
  }
  changed();
}

/** Has the engine read a source, and only then puts it in the place of any with its key. */
async function readSource(source: Source): Promise<boolean> {
  try {
    await loadSource(source);
  } catch (error) {
    const reason = reasonOf(error);
    complain(reason.includes(source.name) ? reason : `\`${source.name}\`: ${reason}`);
    return false;
  }
  enlist(source);
  catalogChanged();
  return true;
}

async function putSource(source: Source): Promise<boolean> {
  const isFirstReading = !source.intact && !source.trimmed;
  if (!(await readSource(source))) return false;
  if (isFirstReading) source.mixed = source.description?.mixed ?? [];
  await saveSource(source);
  return true;
}

export async function chooseCluster(source: Source, cluster: string): Promise<void> {
  if (await readSource({ ...source, cluster })) await lasting.update("sources", source.key, { cluster });
}

/** A release that was chosen earlier would replace the built-in kinds of a dump that is put to use now. */
function followDump({ name, aside, description }: Source): void {
  const { release } = settings;
  if (aside || !description?.isDump || !release) return;
  const choose = (chosen: string) => {
    changeSettings({ release: chosen });
    catalogChanged();
  };
  choose("");
  tell(`The release now follows \`${name}\`. You had chosen ${release}.`, () => choose(release));
}

/** A source with a purpose is set aside, and takes the place of the last one that had that purpose. */
export async function addSource(
  name: string,
  files: Attachment[],
  purpose?: string,
  key = newKey(),
): Promise<Source | null> {
  // The other side of a comparison may have been given this side's file.
  const isElsewhere = (other: Source) =>
    [...currentAddress().params].some(([param, value]) => param !== purpose && value === `source:${other.key}`);
  const earlier = catalog.sources.filter(
    (other) => purpose && other.aside && other.purpose === purpose && !isElsewhere(other),
  );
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
  followDump(source);
  if (earlier.length > 0) tell(`\`${source.name}\` replaced \`${earlier[0]?.name}\`.`, displace(earlier, source));
  return source;
}

/** The sources whose place each has taken, by its key. Back and Forward lead to addresses that name them. */
const displaced = new Map<string, Source[]>();

function displace(earlier: Source[], successor: Source): () => void {
  const all = earlier.flatMap((source) => [source, ...(displaced.get(source.key) ?? [])]);
  for (const { key } of earlier) displaced.delete(key);
  displaced.set(
    successor.key,
    all.filter(({ key }) => key !== successor.key),
  );
  return removeSources(earlier);
}

const namedInAddress = (key: string) => [...currentAddress().params.values()].includes(`source:${key}`);

/** Brings back each displaced source that the address names, in the place of its successor. */
async function followAddress(): Promise<void> {
  const isWanted = ({ key }: Source) => namedInAddress(key) && !catalog.sources.some((other) => other.key === key);
  for (const successor of catalog.sources) {
    for (const source of displaced.get(successor.key)?.filter(isWanted) ?? []) {
      const replaces = successor.purpose === source.purpose && !namedInAddress(successor.key);
      const name = freeName(source.name, replaces ? successor.key : source.key);
      if ((await putSource({ ...source, name })) && replaces) displace([successor], source);
    }
  }
}

// One at a time, since the address may change again while a source is read.
let following = Promise.resolve();
addEventListener("hashchange", () => void (following = following.then(followAddress)));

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
  void lasting.update("sources", source.key, { aside, purpose: undefined });
  followDump(source);
  catalogChanged();
}

/** Removes sources, and returns a function that brings them back. */
export function removeSources(removed: Source[]): () => void {
  catalog.sources = catalog.sources.filter((source) => !removed.includes(source));
  void lasting.write(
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
