// The files of the editors.

import { Text } from "@codemirror/state";
import { liveFile } from "../protocol";
import { catalogChanged } from "./catalog";
import { changed } from "./changes";
import { someOf, warn } from "./notices";
import { discard, keepSaving, save, saveSoon } from "./saving";
import { readAll, tabMemory } from "./storage";

export interface EditorFile {
  name: string;
  doc: Text;
  /** The bytes of a file that isn't valid Unicode. The engine gets them until the first edit. */
  original?: Uint8Array<ArrayBuffer>;
  /** Was read from disk, and not edited since. */
  pristine?: boolean;
  created: number;
  /** The records that hold this file: one, or more while saves are under way. */
  keys: string[];
  /** Set once this tab has written the file, which makes the text this tab's to keep. */
  own: boolean;
  /** What its last save left out. */
  leftOut?: string[];
  /** Where the cursor goes when the file is next shown. */
  cursor?: { line: number; column: number };
}

export type NewFile = Pick<EditorFile, "name" | "original" | "pristine"> & { text: string };

export function toDoc(text: string): Text {
  return Text.of(text.split(/\r\n?|\n/));
}

function unsavedFile(name = "manifest.yaml", text = ""): EditorFile {
  return { name, doc: toDoc(text), created: Date.now(), keys: [], own: false };
}

const first = unsavedFile();

export const workspace = {
  files: [first],
  active: first,
  /** The objects that are in the cluster already. They have an editor of their own. */
  live: unsavedFile(liveFile),
  /** Counts every change to any file, or to how the files are applied. */
  version: 0,
  cursor: { line: 1, column: 1 },
};

export const allFiles = (): EditorFile[] => [...workspace.files, workspace.live];

export async function restoreWorkspace(): Promise<void> {
  const records = (await readAll("files")).sort((a, b) => a.created - b.created || a.saved - b.saved);
  const newestFirst = [...records].sort((a, b) => b.saved - a.saved);
  const live = newestFirst.find((record) => record.live);
  const files: EditorFile[] = [];
  for (const record of records) {
    const { name, text, created, key, pristine } = record;
    const file = { name, doc: toDoc(text), created, pristine, keys: [key], own: false };
    if (record === live) workspace.live = file;
    else files.push({ ...file, name: freeName(record.live ? "earlier-live-objects.yaml" : name, files) });
  }
  const withKey = (key?: string) => files.find((file) => file.keys[0] === key);
  const active = withKey(tabMemory.get()) ?? newestFirst.map(({ key }) => withKey(key)).find(Boolean);
  if (active) Object.assign(workspace, { files, active });
  const leftOut = records.flatMap((record) =>
    record.redacted ? (record.leftOut ?? `those in \`${record.name}\``) : [],
  );
  if (leftOut.length > 0) {
    warn(
      `The values of Secrets weren't stored, and are empty now: ${someOf(leftOut, "; ")}. Sources has a setting to keep them.`,
    );
  }
  keepSaving(allFiles, (file) => file === workspace.active);
}

export function touch(): void {
  workspace.version++;
  changed();
}

/** For a change that can happen outside the editor, where the views take its CRDs for part of the catalog. */
function touchCatalog(): void {
  touch();
  catalogChanged();
}

export function edit(file: EditorFile, doc: Text): void {
  Object.assign(file, { doc, original: undefined, pristine: false });
  saveSoon(file);
  touch();
}

export function activate(file: EditorFile): void {
  workspace.active = file;
  tabMemory.set(file.keys.at(-1) ?? "");
  changed();
}

export function fileNamed(name: string): EditorFile | undefined {
  return allFiles().find((file) => file.name === name);
}

function freeName(wanted: string, files: EditorFile[]): string {
  let name = wanted;
  const isTaken = () => name === liveFile || files.some((file) => file.name === name);
  for (let n = 2; isTaken(); n++) name = wanted.replace(/(\.\w+)?$/, `-${n}$1`);
  return name;
}

/** Adds files beside those that hold text, and shows the first. It returns what each became. */
export function openFiles(added: NewFile[]): EditorFile[] {
  if (added.length === 0) return [];
  const files = workspace.files.filter((file) => file.doc.length > 0);
  const opened = added.map(({ name, text, original, pristine }, i) => {
    const doc = toDoc(text);
    const twin = files.find((file) => file.name === name && file.doc.eq(doc));
    if (twin) return twin;
    const created = Date.now() + i / 1e3;
    const file = { name: freeName(name, files), doc, original, pristine, created, keys: [], own: true };
    files.push(file);
    return file;
  });
  workspace.files = files;
  activate(opened[0] ?? workspace.active);
  for (const file of opened) if (file.keys.length === 0) void save(file);
  touchCatalog();
  return opened;
}

/** Closes files, and returns a function that opens them again. */
export function closeFiles(closed: EditorFile[]): () => void {
  const position = workspace.files.indexOf(workspace.active);
  const kept = workspace.files.filter((file) => !closed.includes(file));
  const next = kept.includes(workspace.active) ? workspace.active : (kept[position] ?? kept.at(-1) ?? unsavedFile());
  workspace.files = kept.length > 0 ? kept : [next];
  discard(closed);
  activate(next);
  touchCatalog();
  return () => void openFiles(closed.map((file) => ({ ...file, text: file.doc.toString() })));
}

/** Puts a text in the place of the live objects, and returns a function that undoes that. */
export function replaceLive(text: string): () => void {
  const earlier = workspace.live;
  discard([earlier]);
  lendLive(text);
  if (text) void save(workspace.live);
  return () => void replaceLive(earlier.doc.toString());
}

/** Shows other live objects for this visit. They are stored only if edited, and the user's own stay stored. */
export function lendLive(text: string): void {
  workspace.live = unsavedFile(liveFile, text);
  touchCatalog();
}
