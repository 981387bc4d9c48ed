// The files of a site's packs. They are fetched when they are needed, unless the user keeps their project for offline use.

import type { Kept } from "../protocol";
import { addressOf, download, scope, site } from "../site";
import { changed } from "./changes";
import { reasonOf } from "./notices";
import { changeSettings, settings } from "./settings";

const folder = "samples/packs/";
const everyProject = "all";
/** Unlike the cache of the site's version, this one outlasts an update of the site. */
const cacheName = `kindscope-packs ${scope}`;

export const kept: Kept & { projects: string[] } = {
  state: "waiting",
  percent: 0,
  problem: "",
  offered: site.projects,
  projects: [],
};

export const isOfPack = (path: string): boolean => site.projects > 0 && path.startsWith(folder);

/** A CRD's file is named by its content, so every version of the site shares it. */
const keyOf = (path: string) => (path.endsWith(".json.gz") ? scope + path : addressOf(path));

export async function readOfPack(path: string): Promise<Blob> {
  // Outside a secure context there are no caches.
  const stored = await globalThis.caches?.match(keyOf(path), { cacheName }).catch(() => undefined);
  return stored ? stored.blob() : download(path);
}

async function offeredProjects(): Promise<string[]> {
  const holdings = JSON.parse(await (await download(`${folder}holdings.json`)).text()) as { versions: object };
  return Object.keys(holdings.versions);
}

async function wantedProjects(): Promise<string[]> {
  const names = settings.keptPacks.split(",").filter(Boolean);
  if (names.length === 0) return [];
  return (await offeredProjects()).filter((name) => names.includes(everyProject) || names.includes(name));
}

/** Starts or stops keeping one project, or all of them. */
export async function keepPack(project: string, keep: boolean): Promise<void> {
  if (project === everyProject) return changeSettings({ keptPacks: keep ? everyProject : "" });
  const chosen = settings.keptPacks === everyProject ? await offeredProjects() : settings.keptPacks.split(",");
  const others = chosen.filter((name) => name && name !== project);
  changeSettings({ keptPacks: [...others, ...(keep ? [project] : [])].sort().join(",") });
}

/** Stores the files that are missing, a few at a time. */
async function store(cache: Cache, paths: string[], present: Set<string>): Promise<void> {
  const missing = paths.filter((path) => !present.has(keyOf(path)));
  const storeNext = async () => {
    for (let path; (path = missing.pop());) await cache.put(keyOf(path), new Response(await download(path)));
  };
  await Promise.all([storeNext(), storeNext(), storeNext(), storeNext()]);
}

/** A project that fails doesn't stop the rest. Nothing is deleted unless it is known not to be wanted. */
async function bringUpToDate(asked: string): Promise<void> {
  const projects = await wantedProjects();
  if (projects.length === 0) {
    await globalThis.caches?.delete(cacheName);
    return;
  }
  if (!isSecureContext) throw new Error("the browser allows it only over HTTPS or on localhost");
  const cache = await caches.open(cacheName);
  const present = new Set((await cache.keys()).map(({ url }) => url));
  const search = `${folder}search.gz`;
  const wanted = new Set([keyOf(search)]);
  const failures: unknown[] = [];
  for (const [done, project] of projects.entries()) {
    if (settings.keptPacks !== asked) return;
    try {
      const list = await (await readOfPack(`${folder}crds/${project}/files.txt`)).text();
      const paths = list.split("\n").map((name) => `samples/${name}`);
      await store(cache, paths, present);
      // On most visits all is there already, and that isn't worth a drawing for each project.
      if (paths.some((path) => !present.has(keyOf(path)))) changed();
      for (const path of paths) wanted.add(keyOf(path));
      kept.projects.push(project);
    } catch (error) {
      failures.push(error);
    }
    kept.percent = Math.floor((100 * (done + 1)) / (projects.length + 1));
  }
  await store(cache, [search], present);
  if (failures.length > 0) throw failures[0];
  for (const key of present) if (!wanted.has(key)) await cache.delete(key);
}

let doneFor: string | undefined;

/** Makes the cache hold what the settings say. It does nothing if they haven't changed since the last time. */
export async function followKeptSetting(): Promise<void> {
  if (site.projects === 0 || kept.state === "saving" || doneFor === settings.keptPacks) return;
  doneFor = settings.keptPacks;
  Object.assign(kept, { state: "saving", percent: 0, problem: "", projects: [] });
  try {
    await bringUpToDate(doneFor);
    kept.state = "ready";
  } catch (error) {
    Object.assign(kept, { state: "failed", problem: reasonOf(error) });
  }
  changed();
}

addEventListener("online", () => {
  if (kept.state === "failed") doneFor = undefined;
  changed();
});
