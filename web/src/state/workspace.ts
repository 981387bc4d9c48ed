// The files of the editors.

import { Text } from "@codemirror/state";
import { liveFile } from "../protocol";
import { catalogChanged } from "./catalog";
import { changed } from "./changes";
import { discard, keepForTab, save, saveSoon } from "./saving";
import { rememberFiles } from "./session";
import { TabCopy } from "./tab";

export interface EditorFile {
  name: string;
  doc: Text;
  /** The bytes of a file that isn't valid Unicode. The engine gets them until the first edit. */
  original?: Uint8Array<ArrayBuffer>;
  /** Was read from disk, and not edited since. */
  pristine?: boolean;
  created: number;
  /** The records that hold this file in lasting storage: one, or more while saves are under way. */
  keys: string[];
  /** Has the whole text whenever lasting storage may not. */
  copy: TabCopy;
  /** Set once this tab has written the file, which makes the text this tab's to keep. */
  own: boolean;
  /** Names the documents that are kept for this tab only. */
  held: string[];
  /** Set while lasting storage is behind, because the text hasn't been searched for Secrets. */
  unsearched?: boolean;
  /** Came with a link, beside the user's own. It is kept for this tab only, until it is edited. */
  lent?: boolean;
  /** Where the cursor goes when the file is next shown. */
  cursor?: { line: number; column: number };
}

export type NewFile = Pick<EditorFile, "name" | "original" | "pristine"> & { text: string };

export function toDoc(text: string): Text {
  return Text.of(text.split(/\r\n?|\n/));
}

export function newFile(name = "manifest.yaml", text = ""): EditorFile {
  return { name, doc: toDoc(text), created: Date.now(), keys: [], copy: new TabCopy(), own: false, held: [] };
}

const first = newFile();

export const workspace = {
  files: [first],
  active: first,
  /** The objects that are in the cluster already. They have an editor of their own. */
  live: newFile(liveFile),
  /** What is stored, and in neither of this tab's editors. */
  otherFiles: [] as EditorFile[],
  otherLive: [] as EditorFile[],
  /** Counts every change to any file, or to how the files are applied. */
  version: 0,
  cursor: { line: 1, column: 1 },
};

export const allFiles = (): EditorFile[] => [...workspace.files, workspace.live];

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
  Object.assign(file, { doc, original: undefined, pristine: false, lent: false });
  saveSoon(file);
  touch();
}

export function activate(file: EditorFile): void {
  workspace.active = file;
  rememberFiles();
  changed();
}

export function fileNamed(name: string): EditorFile | undefined {
  return allFiles().find((file) => file.name === name);
}

export function freeName(wanted: string, files: EditorFile[]): string {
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
    const same = files.find((file) => file.name === name && file.doc.eq(doc));
    if (same) return same;
    const created = Date.now() + i / 1e3;
    const file = { ...newFile(freeName(name, files)), doc, original, pristine, created };
    files.push(file);
    void save(file);
    return file;
  });
  workspace.files = files;
  activate(opened[0] ?? workspace.active);
  touchCatalog();
  return opened;
}

/** Closes files, and returns a function that opens them again. */
export function closeFiles(closed: EditorFile[]): () => void {
  const position = workspace.files.indexOf(workspace.active);
  const kept = workspace.files.filter((file) => !closed.includes(file));
  const next = kept.includes(workspace.active) ? workspace.active : (kept[position] ?? kept.at(-1) ?? newFile());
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
  const { doc } = (workspace.live = newFile(liveFile, text));
  void save(workspace.live);
  touchCatalog();
  return () => {
    // What was typed since stays among the other live objects.
    if (!workspace.live.doc.eq(doc) && workspace.live.doc.length > 0) switchLive(newFile(liveFile));
    replaceLive(earlier.doc.toString());
  };
}

/** Shows other live objects. Those that were shown stay stored, and can be chosen again. */
export function switchLive(next: EditorFile): void {
  const { live, otherLive } = workspace;
  workspace.otherLive = [...otherLive, live].filter((other) => other !== next && other.doc.length > 0);
  workspace.live = next;
  keepForTab(next);
  touchCatalog();
}

/** Opens the stored files that this tab doesn't have. */
export function openOtherFiles(): void {
  const files = workspace.files.filter((file) => file.doc.length > 0);
  for (const file of workspace.otherFiles.splice(0)) {
    files.push(Object.assign(file, { name: freeName(file.name, files) }));
    keepForTab(file);
  }
  const last = files.at(-1);
  if (!last) return;
  workspace.files = files;
  activate(last);
  touchCatalog();
}
