// Makes and opens share links.

import { redactAside } from "../chores/run";
import { offsetOf, placeOf } from "../editor/positions";
import type { Settings, Share } from "../protocol";
import { catalog, catalogChanged } from "../state/catalog";
import { changed } from "../state/changes";
import { pack, unpack, type Shared } from "../state/link";
import { complain, reasonOf, tell } from "../state/notices";
import { crdsIn } from "../state/parts";
import { offsetAfter, redactTyped, type Redacted } from "../state/secrets";
import { holdForVisit, settings } from "../state/settings";
import { lendLive, openFiles, replaceLive, toDoc, touch, workspace } from "../state/workspace";
import { addressWith, currentAddress, replaceParam } from "./address";
import { sets, values } from "./scratch";

const param = "share";

const nothingYet: Share = {
  link: "",
  files: 0,
  crds: 0,
  live: false,
  typed: false,
  leftOut: [],
  withSecrets: false,
  needs: [],
};

/** What the share dialog shows. */
export let share = nothingYet;

const showsEditor = (path: string) => /^\/(inspect|compare)/.test(path);

/** Elsewhere a view depends only on the editor's CRDs, and a kind's page only on that kind's. */
function crdsFor(path: string): string[] {
  const [, group = "", kind = ""] = /^\/browse\/([^/]+)\/[^/]+\/([^/]+)/.exec(path) ?? [];
  if (group === "core" || /^\/(learn|sources)/.test(path)) return [];
  const crds = workspace.files.flatMap(({ doc }) => crdsIn(doc.toString()));
  return crds.filter((crd) => !group || (crd.includes(`.${group}`) && crd.includes(kind)));
}

export async function makeLink(release: string, withSecrets: boolean): Promise<void> {
  const { path } = currentAddress();
  const making = (share = { ...(share.withSecrets === withSecrets ? nothingYet : share), link: "", withSecrets });
  changed();

  const leftOut: string[] = [];
  const carried = (text: string, redacted: Redacted) => {
    leftOut.push(...redacted.leftOut);
    return withSecrets ? text : redacted.text;
  };
  const { gates, applyMode, manager, forceConflicts } = settings;
  const shared: Shared = { release, gates, applyMode, manager, forceConflicts, files: [], sets: sets.all(path) };

  const crds = showsEditor(path) ? [] : crdsFor(path);
  const crdFile = { name: "crds.yaml", doc: toDoc(crds.map((crd) => `${crd.trimEnd()}\n`).join("---\n")) };
  // The active file goes first, because the first is the one that the reader sees.
  const files = showsEditor(path) ? [...new Set([workspace.active, ...workspace.files]), workspace.live] : [crdFile];
  for (const file of files.filter(({ doc }) => doc.length > 0)) {
    const typed = file.doc.toString();
    const redacted = await redactAside(typed);
    const text = carried(typed, redacted);
    if (file === workspace.live) shared.live = text;
    else shared.files.push({ name: file.name, text });
    if (file !== workspace.active) continue;
    const offset = offsetOf(file.doc, workspace.cursor.line, workspace.cursor.column);
    shared.cursor = {
      file: file.name,
      ...placeOf(toDoc(text), withSecrets ? offset : Math.min(offsetAfter(redacted, offset), text.length)),
    };
  }
  const typed = Object.entries(values.all(path)).filter(([key]) => key !== "search");
  shared.values = Object.fromEntries(typed.map(([key, text]) => [key, carried(text, redactTyped(text))]));

  const link = new URL(addressWith(param, await pack(shared)), location.href).href;
  if (share !== making) return;
  share = {
    link,
    files: showsEditor(path) ? shared.files.length : 0,
    crds: crds.length,
    live: shared.live !== undefined,
    typed: typed.length > 0,
    leftOut,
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
    for (const [key, value] of Object.entries(shared.values ?? {})) values.set(key, value);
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
  if (!showsEditor(currentAddress().path) || own.doc.eq(toDoc(live))) return;
  if (own.doc.length === 0) return void replaceLive(live);
  lendLive(live);
  tell("For this visit the cluster holds what the link says. Your own live objects are kept.", () => {
    workspace.live = own;
    touch();
  });
}

function borrowSettings({ release, gates = "", applyMode = "", manager = "", forceConflicts = false }: Shared): void {
  const use = (chosen: Partial<Settings>) => {
    holdForVisit(chosen);
    touch();
    catalogChanged();
  };
  const own = { ...settings };
  const differences = [
    release !== own.release && (release ? `Kubernetes ${release}` : "the default release"),
    gates !== own.gates && "its feature gates",
    (applyMode !== own.applyMode || manager !== own.manager || forceConflicts !== own.forceConflicts) &&
      "its way to apply",
  ].filter(Boolean);
  use({ release, gates, applyMode, manager, forceConflicts });
  if (differences.length === 0) return;
  tell(`The link sets ${differences.join(" and ")}, for this visit only.`, () =>
    use({ ...own, keepSecrets: settings.keepSecrets }),
  );
}
