// The folder that the Repository view has open, and the edits to it.

import { Text } from "@codemirror/state";
import { bytesOf } from "../site";
import { reasonOf } from "../state/notices";
import { decode } from "../state/text";
import { toDoc, touch } from "../state/workspace";

type Bytes = Uint8Array<ArrayBuffer>;

export interface FolderFile {
  /** Its path in the folder. */
  name: string;
  /** The browser's way to the disk. A reload loses it. */
  source?: File;
  /** What the disk has, once that is read. */
  original?: Bytes;
  /** Why it can't be read. */
  problem?: string;
  /** Was made in the page, and isn't on the disk. */
  isNew?: boolean;
  /** Its text, once it has been shown. */
  shown?: Shown;
}

export interface Shown {
  name: string;
  doc: Text;
  /** The text of the original. */
  before: Text;
  /** Why it can't be edited. */
  readOnly: string;
}

export interface Folder {
  name: string;
  files: Map<string, FolderFile>;
  edited: Set<FolderFile>;
  /** Counts every change to a file's content. */
  version: number;
  /** Set while every edit has been downloaded. */
  isTakenOut: boolean;
}

export const mostFolderBytes = 128 << 20;

export const newFolder = (name: string, files: FolderFile[]): Folder => ({
  name,
  files: new Map(files.map((file) => [file.name, file])),
  edited: new Set(),
  version: 0,
  isTakenOut: false,
});

/** It has no name while none is open. */
export let folder = newFolder("", []);

let keep: (part: "files" | "edits") => void = () => undefined;

/** Has a function told of what must be stored again. */
export function onFolderChange(listener: typeof keep): void {
  keep = listener;
}

export function contentChanged(part: "files" | "edits"): void {
  folder.version++;
  keep(part);
  touch();
}

/** Returns a function that brings the earlier folder back. */
export function replaceFolder(next: Folder): () => void {
  const earlier = folder;
  folder = next;
  contentChanged("files");
  return () => void replaceFolder(earlier);
}

export async function read(file: FolderFile): Promise<void> {
  try {
    if (!file.source) throw new Error("its content wasn't kept when the page was reloaded, so open the folder again");
    if (file.source.size > mostFolderBytes) throw new Error(`it is larger than ${mostFolderBytes >> 20} MB`);
    file.original = await bytesOf(file.source);
  } catch (error) {
    file.problem = reasonOf(error);
  }
}

export const isRead = (file: FolderFile): boolean => Boolean(file.original ?? file.problem);

/** Reads files that weren't needed at first. */
export async function readLate(names: string[]): Promise<void> {
  const files = names.flatMap((name) => folder.files.get(name) ?? []).filter((file) => !isRead(file));
  await Promise.all(files.map(read));
  if (files.length > 0) contentChanged("files");
}

/** The text of a file that has been read. Only UTF-8 can be edited, since nothing else can be written back or put in a patch. */
export function show(file: FolderFile): Shown {
  if (file.shown) return file.shown;
  const data = file.original ?? new Uint8Array();
  const { text, binary } = decode(data);
  let readOnly = "";
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(data);
  } catch {
    readOnly = "This file isn't UTF-8, so it can't be edited here.";
  }
  if (binary) readOnly = "This file isn't text.";
  if (file.problem) readOnly = `This file can't be read: ${file.problem}.`;
  const doc = binary ? Text.empty : toDoc(text);
  return (file.shown = { name: file.name, doc, before: doc, readOnly });
}

export function setText(owner: Folder, file: FolderFile, doc: Text): void {
  const shown = Object.assign(show(file), { doc });
  if (file.isNew || !doc.eq(shown.before)) owner.edited.add(file);
  else owner.edited.delete(file);
  owner.isTakenOut = false;
}

export function editFolderFile(name: string, doc: Text): void {
  const file = folder.files.get(name);
  if (!file) return;
  setText(folder, file, doc);
  contentChanged("edits");
}

/** The file's lines with the endings that most of them had, after its byte order mark. */
export function textOf(file: FolderFile): string {
  const original = originalText(file);
  const isWindows = 2 * original.split("\r\n").length > original.split("\n").length + 1;
  const mark = original.startsWith("\ufeff") ? "\ufeff" : "";
  return mark + show(file).doc.sliceString(0, undefined, isWindows ? "\r\n" : "\n");
}

export const originalText = (file: FolderFile): string =>
  new TextDecoder("utf-8", { ignoreBOM: true }).decode(file.original);

export function addFile(typed: string): string {
  const name = typed.trim().replaceAll("\\", "/").replace(/^\.\//, "");
  if (name.split("/").some((part) => ["", ".", "..", ".git"].includes(part.toLowerCase())))
    throw new Error(
      `\`${name}\` isn't a file path inside the folder. Use a path such as \`overlays/test/patch.yaml\`.`,
    );
  if (folder.files.has(name)) return name;
  const clash = [...folder.files.keys()].find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`));
  if (clash) throw new Error(`There can't be a file \`${name}\`, since there is one at \`${clash}\`.`);
  folder.files.set(name, { name, original: new Uint8Array(), isNew: true });
  editFolderFile(name, Text.empty);
  return name;
}

/** Takes back a file's edits, and returns a function that undoes that. */
export function revert(name: string): () => void {
  const [owner, file] = [folder, folder.files.get(name)];
  const put = (next?: FolderFile) => {
    const now = owner.files.get(name);
    if (now) owner.edited.delete(now);
    owner.files.delete(name);
    if (next) {
      owner.files.set(name, next);
      setText(owner, next, show(next).doc);
    }
    contentChanged("edits");
  };
  put(file && !file.isNew ? { ...file, shown: undefined } : undefined);
  return () => put(file);
}
