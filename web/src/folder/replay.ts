// Brings an engine's copy of the folder up to date.

import type { Connection } from "../engine/connection";
import type { Attachment } from "../engine/messages";
import { folder, textOf, type Folder, type FolderFile } from "./folder";

interface Sent {
  folder: Folder;
  version: number;
  /** What each file's content was made from. */
  files: Map<string, unknown>;
}

const sent = new WeakMap<Connection, Sent>();

/** Set when an edit has made the output of the running build useless. */
export const runningBuild = { isOutdated: false };

const sourceOf = (file: FolderFile) => (folder.edited.has(file) ? file.shown?.doc : (file.original ?? file.problem));

export async function sendFolder(engine: Connection): Promise<void> {
  const last = sent.get(engine);
  if (last ? last.folder === folder && last.version === folder.version : !folder.name) return;
  const opens = last?.folder !== folder;
  const earlier = opens ? new Map<string, unknown>() : last.files;
  const now: Sent = { folder, version: folder.version, files: new Map() };
  const attachments: Attachment[] = [];
  const unreadable: Record<string, string> = Object.create(null) as Record<string, string>;
  for (const [name, file] of folder.files) {
    const source = sourceOf(file);
    now.files.set(name, source);
    if (source === earlier.get(name)) continue;
    if (folder.edited.has(file)) attachments.push({ name, data: new TextEncoder().encode(textOf(file)) });
    else if (file.original) attachments.push({ name, data: file.original });
    else if (file.problem) unreadable[name] = file.problem;
  }
  const removed = [...earlier.keys()].filter((name) => !now.files.has(name));
  const paths = opens ? [...now.files.keys()] : [];
  const { outdates } = await engine.call("WriteFolder", { opens, paths, removed, unreadable }, attachments);
  runningBuild.isOutdated ||= outdates;
  sent.set(engine, now);
}
