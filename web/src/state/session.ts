// Which files a tab has. A reload brings back just those, each in its own role. A new tab opens what is stored.

import { liveFile } from "../protocol";
import { someOf, warn } from "./notices";
import { keepSaving } from "./saving";
import { lasting, type StoredFile } from "./storage";
import { recall, remember, TabCopy } from "./tab";
import { freeName, newFile, toDoc, workspace, type EditorFile } from "./workspace";

type Entry = Pick<EditorFile, "name" | "created" | "keys" | "own" | "held" | "pristine" | "lent" | "unsearched"> & {
  copy: string[];
};

interface Session {
  files: Entry[];
  active: number;
  live: Entry;
  otherLive: Entry[];
}

function entryOf({ name, created, keys, own, held, pristine, lent, unsearched, copy }: EditorFile): Entry {
  return { name, created, keys, own, held, pristine, lent, unsearched, copy: copy.keys };
}

let due = false;

/** Calls in one task count as one. */
export function rememberFiles(): void {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    const { files, active, live, otherLive } = workspace;
    // A tab in which nothing has happened yet is as good as a new one.
    if (workspace.version === 0 && [...files, live].every(({ doc }) => doc.length === 0)) return;
    remember("files", {
      files: files.map(entryOf),
      active: files.indexOf(active),
      live: entryOf(live),
      otherLive: otherLive.filter(({ copy }) => copy.keys.length > 0).map(entryOf),
    } satisfies Session);
  });
}

function fromRecord({ name, text, created, key, pristine }: StoredFile): EditorFile {
  return { ...newFile(name, text), created, pristine, keys: [key] };
}

/** Takes the file's record out of those that are left. If another tab has replaced the record, its successor will do. */
async function reopen(entry: Entry, left: Map<string, StoredFile>): Promise<EditorFile | undefined> {
  const copy = new TabCopy(entry.copy);
  const text = await copy.read();
  const isSuccessor = ({ created, live = false }: StoredFile) =>
    created === entry.created && live === (entry.name === liveFile);
  let record = entry.keys.map((key) => left.get(key)).findLast(Boolean);
  if (!record && text === undefined && entry.keys.length > 0) record = [...left.values()].findLast(isSuccessor);
  if (record) left.delete(record.key);
  if (text === undefined && entry.copy.length > 0 && entry.held.length > 0) {
    warn(`This tab's own copy is gone from the browser's storage, and with it ${someOf(entry.held)}.`);
  }
  if (text === undefined && !record && entry.keys.length + entry.copy.length > 0) return undefined;
  return {
    ...entry,
    doc: toDoc(text ?? record?.text ?? ""),
    keys: record ? [record.key] : [],
    copy,
    held: text === undefined ? [] : entry.held,
    unsearched: text !== undefined && (entry.unsearched || (entry.own && !record)),
  };
}

async function resume(session: Session, left: Map<string, StoredFile>): Promise<void> {
  const reopenAll = (entries: Entry[]) => Promise.all(entries.map((entry) => reopen(entry, left)));
  const reopened = await reopenAll(session.files);
  const files = reopened.filter((file) => file !== undefined);
  const active = reopened[session.active] ?? files[0];
  if (active) Object.assign(workspace, { files, active });
  workspace.live = (await reopen(session.live, left)) ?? workspace.live;
  workspace.otherLive = (await reopenAll(session.otherLive)).filter((file) => file !== undefined);
}

function begin(left: Map<string, StoredFile>): void {
  const newestFirst = [...left.values()].sort((a, b) => b.saved - a.saved);
  const live = newestFirst.find((record) => record.live);
  const opened = [...left.values()].filter((record) => !record.live || record === live);
  const files: EditorFile[] = [];
  for (const record of opened) {
    left.delete(record.key);
    if (record === live) workspace.live = fromRecord(record);
    else files.push({ ...fromRecord(record), name: freeName(record.name, files) });
  }
  const newest = newestFirst.find((record) => !record.live);
  const active = files.find(({ keys }) => keys[0] === newest?.key);
  if (active) Object.assign(workspace, { files, active });

  const held = opened.flatMap((record) => record.held ?? []);
  if (held.length > 0) {
    warn(`To protect Secrets, this was kept only in the tab where it was typed: ${someOf(held)}.`);
  }
  const emptied = opened.flatMap(({ redacted, leftOut, name }) =>
    redacted ? (leftOut ?? `those in \`${name}\``) : [],
  );
  if (emptied.length > 0) warn(`The values of Secrets weren't stored, and are empty: ${someOf(emptied, "; ")}.`);
}

export async function restoreWorkspace(): Promise<void> {
  const records = (await lasting.readAll("files")).sort((a, b) => a.created - b.created || a.saved - b.saved);
  const left = new Map(records.map((record) => [record.key, record]));
  const session = recall("files") as Session | null;
  if (session) await resume(session, left);
  else begin(left);
  for (const record of left.values()) workspace[record.live ? "otherLive" : "otherFiles"].push(fromRecord(record));
  rememberFiles();
  keepSaving();
}
