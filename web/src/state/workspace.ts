// The files of the editor, and their copies in storage.

import { Text } from "@codemirror/state";
import { scope } from "../site";
import { changed } from "./changes";
import { tell } from "./notices";
import { withoutSecrets } from "./secrets";
import { settings } from "./settings";
import { newKey, readAll, tabMemory, write } from "./storage";

export interface EditorFile {
  name: string;
  doc: Text;
  /** The bytes of a file that isn't valid Unicode. The engine gets them until the first edit. */
  original?: Uint8Array<ArrayBuffer>;
  created: number;
  /** The records that hold this file: one, or more while saves are under way. */
  keys: string[];
  /** Set once this tab has written the file, which makes the text this tab's to keep. */
  own: boolean;
}

export interface NewFile {
  name: string;
  text: string;
  original?: Uint8Array<ArrayBuffer>;
}

/** Larger files are saved in a pause of the typing rather than on every key. */
const saveAtOnceBelow = 100_000;
const pauseMs = 400;

const blank = (): EditorFile => ({ name: "manifest.yaml", doc: Text.empty, created: Date.now(), keys: [], own: false });
const first = blank();

export const workspace = {
  files: [first],
  active: first,
  /** Counts every change to any file. */
  version: 0,
  cursor: { line: 1, column: 1 },
};

const otherTabs = new BroadcastChannel(`kindscope files ${scope}`);
const unsaved = new Set<EditorFile>();
let pause: number | undefined;

export function toDoc(text: string): Text {
  return Text.of(text.split(/\r\n?|\n/));
}

export async function restoreWorkspace(): Promise<void> {
  const records = (await readAll("files")).sort((a, b) => a.created - b.created || a.saved - b.saved);
  const files: EditorFile[] = [];
  for (const { name, text, created, key } of records) {
    files.push({ name: freeName(name, files), doc: toDoc(text), created, keys: [key], own: false });
  }
  const newest = [...records].sort((a, b) => b.saved - a.saved)[0];
  const withKey = (key?: string) => files.find((file) => file.keys[0] === key);
  const active = withKey(tabMemory.get()) ?? withKey(newest?.key);
  if (active) Object.assign(workspace, { files, active });
  if (records.some((record) => record.redacted)) {
    tell("The values of Secrets weren't stored, so they are empty now. Sources has a setting to keep them.");
  }

  // Another tab went on from a text that this one wrote and still shows: keep both.
  otherTabs.onmessage = ({ data: replaced }: MessageEvent<string[]>) => {
    for (const file of workspace.files) {
      if (file.own && file.keys.some((key) => replaced.includes(key))) void save(file);
    }
  };
  addEventListener("pagehide", saveUnsaved);
  document.addEventListener("visibilitychange", saveUnsaved);
}

async function save(file: EditorFile): Promise<void> {
  unsaved.delete(file);
  const typed = file.doc.toString();
  const text = settings.keepSecrets ? typed : withoutSecrets(typed);
  const key = newKey();
  const obsolete = file.keys;
  file.keys = [...obsolete, key];
  file.own = true;
  if (file === workspace.active) tabMemory.set(key);
  const record = { key, name: file.name, text, created: file.created, saved: Date.now(), redacted: text !== typed };
  const written = await write("files", text ? record : null, obsolete);
  file.keys = file.keys.filter((held) => (written ? !obsolete.includes(held) : held !== key));
  if (written) otherTabs.postMessage(obsolete);
}

function saveUnsaved(): void {
  for (const file of unsaved) void save(file);
}

export function saveAll(): void {
  for (const file of workspace.files) void save(file);
}

function touch(): void {
  workspace.version++;
  changed();
}

export function edit(file: EditorFile, doc: Text): void {
  file.doc = doc;
  file.original = undefined;
  unsaved.add(file);
  clearTimeout(pause);
  if (doc.length < saveAtOnceBelow) saveUnsaved();
  else pause = window.setTimeout(saveUnsaved, pauseMs);
  touch();
}

export function activate(file: EditorFile): void {
  workspace.active = file;
  tabMemory.set(file.keys.at(-1) ?? "");
  changed();
}

export function fileNamed(name: string): EditorFile | undefined {
  return workspace.files.find((file) => file.name === name);
}

function freeName(wanted: string, files: EditorFile[]): string {
  let name = wanted;
  for (let n = 2; files.some((file) => file.name === name); n++) name = wanted.replace(/(\.\w+)?$/, `-${n}$1`);
  return name;
}

/** Adds files beside those that hold text, and shows the first. */
export function openFiles(added: NewFile[]): void {
  if (added.length === 0) return;
  const files = workspace.files.filter((file) => file.doc.length > 0);
  const opened = added.map(({ name, text, original }, i) => {
    const doc = toDoc(text);
    const twin = files.find((file) => file.name === name && file.doc.eq(doc));
    if (twin) return twin;
    const file = { name: freeName(name, files), doc, original, created: Date.now() + i / 1e3, keys: [], own: true };
    files.push(file);
    void save(file);
    return file;
  });
  workspace.files = files;
  activate(opened[0] ?? workspace.active);
  touch();
}

/** Closes files, and returns a function that opens them again. */
export function closeFiles(closed: EditorFile[]): () => void {
  const position = workspace.files.indexOf(workspace.active);
  const kept = workspace.files.filter((file) => !closed.includes(file));
  const next = kept.includes(workspace.active) ? workspace.active : (kept[position] ?? kept.at(-1) ?? blank());
  workspace.files = kept.length > 0 ? kept : [next];
  for (const file of closed) unsaved.delete(file);
  const keys = closed.flatMap((file) => file.keys);
  void write("files", null, keys).then(() => otherTabs.postMessage(keys));
  activate(next);
  touch();
  return () => openFiles(closed.map(({ name, doc, original }) => ({ name, text: doc.toString(), original })));
}
