// Makes and opens share links.

import { ask } from "../engine/supervisor";
import { benchKey, liveFile, type HeldDocument, type Questions, type Settings, type Share } from "../protocol";
import { site } from "../site";
import { isAtBench, openBenchLink } from "../state/bench";
import { catalog, catalogChanged } from "../state/catalog";
import { changed } from "../state/changes";
import { pack, unpack, type Shared } from "../state/link";
import { complain, reasonOf, tell } from "../state/notices";
import { accessPartsOf, crdsIn } from "../state/parts";
import { findSecretsAside, nameOfHeld } from "../state/secrets";
import { holdForVisit, settings } from "../state/settings";
import { newFile, openFiles, replaceLive, switchLive, toDoc, touch, workspace } from "../state/workspace";
import { addressWith, currentAddress, replaceParam } from "../state/address";
import { searchKey, sets, values } from "../state/scratch";
import { listCarried } from "./carried";

const param = "share";

const nothingYet: Share = { link: "", carries: [], held: [], withSecrets: false, needs: [] };

/** What the share dialog shows. */
export let share = nothingYet;

const showsEditor = (path: string) => /^\/(inspect|compare)/.test(path);

/** These parts of Browse depend on the roles and bindings in both editors. */
function showsAccess(): boolean {
  const { path, params } = currentAddress();
  if (!path.startsWith("/browse")) return false;
  const tab = params.get("tab");
  return params.get("as") === "access" || tab === "access" || (tab === "request" && Boolean(params.get("user")));
}

/** Elsewhere a view depends only on the editor's CRDs, and a kind's page only on that kind's. */
function crdsFor(path: string): string[] {
  const [, group = "", kind = ""] = /^\/browse\/([^/]+)\/[^/]+\/([^/]+)/.exec(path) ?? [];
  if (group === "core" || /^\/(learn|sources|repository|workbench)/.test(path)) return [];
  const crds = workspace.files.flatMap(({ doc }) => crdsIn(doc.toString()));
  return crds.filter((crd) => !group || (crd.includes(`.${group}`) && crd.includes(kind)));
}

/** A link names even a newest version that gave a verdict, since the site may have a newer one when it is opened. */
async function sharedPacks(path: string): Promise<string> {
  if (site.projects === 0 || !showsEditor(path)) return settings.packs;
  const report = JSON.parse(await ask("Review", "{}", true)) as Questions["Review"][1];
  return [...new Set([...settings.packs.split(","), ...(report.Packs ?? [])])].filter(Boolean).join(",");
}

export async function makeLink(release: string, withSecrets: boolean): Promise<void> {
  const { path } = currentAddress();
  const making = (share = { ...(share.withSecrets === withSecrets ? nothingYet : share), link: "", withSecrets });
  changed();

  const held: string[] = [];
  const carry = async (text: string, name: (document: HeldDocument) => string) => {
    const found = await findSecretsAside(text);
    if (!found) throw new Error("No link was made, since the text couldn't be searched for Secrets.");
    held.push(...(found.held ?? []).map(name));
    return withSecrets || !found.held ? { text, leftOut: [] } : { text: found.rest, leftOut: found.held };
  };
  const { gates, applyMode, manager, forceConflicts } = settings;
  const packs = await sharedPacks(path);
  const unfolded = Object.entries(sets.all(path)).filter(([, members]) => members.length > 0);
  const shared: Shared = { release, gates, packs, applyMode, manager, forceConflicts, files: [] };
  shared.sets = Object.fromEntries(unfolded);

  const crds = showsEditor(path) ? [] : crdsFor(path);
  const crdFile = { name: "crds.yaml", doc: toDoc(crds.map((crd) => `${crd.trimEnd()}\n`).join("---\n")) };
  // The active file goes first, because the first is the one that the reader sees.
  const edited = showsEditor(path) ? [...new Set([workspace.active, ...workspace.files])] : workspace.files;
  const onlyAccess = showsAccess();
  for (const file of showsEditor(path) || onlyAccess ? [...edited, workspace.live] : [crdFile]) {
    const whole = onlyAccess ? accessPartsOf(file.doc.toString()) : file.doc.toString();
    const { text, leftOut } = await carry(whole, (document) => nameOfHeld(document, file.name));
    if (!text) continue;
    if (file === workspace.live) shared.live = text;
    else shared.files.push({ name: file.name, text });
    if (file !== workspace.active || onlyAccess) continue;
    const { line, column } = workspace.cursor;
    const linesGone = leftOut.reduce((sum, gone) => sum + Math.min(gone.lines, Math.max(line - gone.line + 1, 0)), 0);
    shared.cursor = { file: file.name, line: Math.max(line - linesGone, 1), column };
  }
  shared.values = {};
  for (const [key, typed] of Object.entries(values.all(path)).filter(([key]) => key !== searchKey)) {
    const { text, leftOut } = await carry(typed, (one) => (one.name ? nameOfHeld(one, "") : "what you typed here"));
    // A link empties the parts of the workbench that it lacks.
    if (text || (leftOut.length === 0 && !isAtBench())) shared.values[key] = text;
  }

  const link = location.origin + location.pathname + addressWith(param, await pack(shared));
  if (share !== making) return;
  share = {
    link,
    carries: listCarried(addressWith(param, null), shared),
    held,
    withSecrets,
    needs: catalog.sources
      .filter(({ key, builtIn, aside }) => !builtIn && (!aside || location.hash.includes(key)))
      .map(({ name }) => name),
  };
  changed();
}

/** Takes what a share link carries out of the address. */
export async function openLink(): Promise<void> {
  const payload = currentAddress().params.get(param);
  if (payload === null) return;
  replaceParam(param, null);
  try {
    const shared = await unpack(payload);
    openText(shared);
    if (isAtBench()) openBenchLink(shared.values ?? {});
    for (const [key, value] of Object.entries(shared.values ?? {})) {
      if (!key.startsWith(benchKey)) values.set(key, value);
    }
    for (const [key, members] of Object.entries(shared.sets ?? {})) sets.set(key, members);
    borrowSettings(shared);
  } catch (error) {
    complain(reasonOf(error));
  }
}

function openText({ files, cursor, live = "" }: Shared): void {
  const hadText = workspace.files.some(({ doc }) => doc.length > 0);
  const [first] = openFiles(files.map(({ name, text }) => ({ name, text })));
  if (first) first.cursor = cursor;
  if (first && hadText) tell("The link's manifest opened as another file. Your own text is beside it.");

  const own = workspace.live;
  if (!(showsEditor(currentAddress().path) || showsAccess()) || own.doc.eq(toDoc(live))) return;
  if (own.doc.length === 0) return void replaceLive(live);
  switchLive({ ...newFile(liveFile, live), lent: true });
  tell("This tab now uses the link's live objects. Your own live objects are kept.", () => switchLive(own));
}

function borrowSettings(shared: Shared): void {
  const { release, gates = "", packs = "", applyMode = "", manager = "", forceConflicts = false } = shared;
  const use = (chosen: Partial<Settings>) => {
    holdForVisit(chosen);
    touch();
    catalogChanged();
  };
  const own = { ...settings };
  const differences = [
    release !== own.release && (release ? `Kubernetes ${release}` : "the default release"),
    gates !== own.gates && "its feature gates",
    packs !== own.packs && "its versions of projects",
    (applyMode !== own.applyMode || manager !== own.manager || forceConflicts !== own.forceConflicts) &&
      "its apply options",
  ].filter(Boolean);
  use({ release, gates, packs, applyMode, manager, forceConflicts });
  if (differences.length === 0) return;
  tell(`The link sets ${differences.join(" and ")}, for this visit only.`, () =>
    use({ ...own, keepSecrets: settings.keepSecrets, keptPacks: settings.keptPacks }),
  );
}
