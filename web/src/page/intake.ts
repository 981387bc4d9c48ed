// Files that the user drops, picks or pastes, and where they go.

import type { Attachment } from "../engine/messages";
import { openFolder } from "../folder/opening";
import { benchKey } from "../protocol";
import { bytesOf } from "../site";
import { complain, reasonOf, tell } from "../state/notices";
import { addSource } from "../state/sources";
import { decode } from "../state/text";
import { addToLive, openFromDisk, openInBench } from "../state/opening";
import type { NewFile } from "../state/workspace";
import { addressWith, navigate } from "../state/address";

/**
 * "editor", "repository", "live", "sources", the key of one of the workbench's editors, or the name of a parameter of
 * the address. In the last case the source is set aside, and the parameter names it.
 */
export type Destination = string;

export interface Picked {
  path: string;
  file: File;
}

const mostSourceBytes = 256 << 20;
const mostEditorBytes = 64 << 20;
const manifestName = /\.(ya?ml|json)$/i;

export function picked(files: FileList): Picked[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Must be called within the drop event: its items are gone afterwards. */
export async function dropped(transfer: DataTransfer): Promise<Picked[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return picked(transfer.files);
  return (await Promise.all(entries.map(walk))).flat();
}

async function walk(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  if ([".git", "node_modules"].includes(entry.name)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(walk))).flat());
  }
}

export async function take(files: Picked[], destination: Destination): Promise<void> {
  if (files.length === 0)
    return complain(
      "The browser returned no files. A symbolic link in the folder can cause this. If the folder isn't empty, drop it here instead.",
    );
  const name = nameOf(files);
  if (destination === "editor" || destination === "repository") {
    if (files.some(({ path }) => path.includes("/"))) return openFolder(files, name);
    if (destination === "repository") navigate("#/inspect");
    destination = "editor";
  }
  const toEditor = destination === "editor" || destination === "live" || destination.startsWith(benchKey);
  const wanted = files
    .filter(({ path }) => !path.includes("/.git/") && (!toEditor || !path.includes("/") || manifestName.test(path)))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  if (wanted.length === 0) return complain(`\`${name}\` holds no ${toEditor ? ".yaml, .yml or .json " : ""}files.`);
  const most = toEditor ? mostEditorBytes : mostSourceBytes;
  if (wanted.reduce((sum, { file }) => sum + file.size, 0) > most) {
    return complain(
      `\`${name}\` is larger than the ${most >> 20} MB that ${toEditor ? "the editor" : "a source"} may hold.`,
    );
  }
  const attachments = await Promise.all(wanted.map(read));
  if (toEditor) await openInEditor(attachments, destination);
  else await load(name, attachments, destination);
}

async function read({ path, file }: Picked): Promise<Attachment> {
  try {
    return { name: path, data: await bytesOf(file) };
  } catch (error) {
    throw new Error(`\`${path}\` could not be read: ${reasonOf(error)}`, { cause: error });
  }
}

function nameOf(files: Picked[]): string {
  const [first = "", ...others] = new Set(files.map(({ path }) => path.split("/")[0]));
  return others.length > 0 ? `${first} and ${others.length} more` : first;
}

/** An archive can't be edited, but may well be a dump. */
async function openInEditor(attachments: Attachment[], destination: Destination): Promise<void> {
  const texts: NewFile[] = [];
  const archives: Attachment[] = [];
  for (const { name, data } of attachments) {
    const { text, binary, lossy } = decode(data);
    if (binary) archives.push({ name, data });
    else texts.push({ name, text, original: lossy ? data : undefined });
  }
  if (destination === "live") addToLive(texts);
  else if (destination.startsWith(benchKey)) openInBench(destination.slice(benchKey.length), texts);
  else openFromDisk(texts);
  for (const archive of archives) await load(archive.name, [archive], "sources");
}

async function load(name: string, files: Attachment[], destination: Destination): Promise<boolean> {
  const aside = destination !== "sources";
  const source = await addSource(name, files, aside ? destination : undefined);
  if (source && aside) navigate(addressWith(destination, `source:${source.key}`));
  else if (source) tell(`Loaded \`${source.name}\` as a source.`);
  return source !== null;
}

export function loadText(name: string, text: string, destination: Destination): Promise<boolean> {
  return load(name, [{ name, data: new TextEncoder().encode(text) }], destination);
}
