// Keeps copies of the editors' files in storage, without the values of Secrets.

import { largeText, redactAside } from "../chores/run";
import { liveFile } from "../protocol";
import { scope } from "../site";
import { changed } from "./changes";
import { redact, type Redacted } from "./secrets";
import { settings } from "./settings";
import { newKey, onEviction, tabMemory, write } from "./storage";
import type { EditorFile } from "./workspace";

/** A large file is saved in a pause of the typing rather than on every key. */
const pauseMs = 400;

const otherTabs = new BroadcastChannel(`kindscope files ${scope}`);
const unsaved = new Set<EditorFile>();
let pause: number | undefined;
let isActive: (file: EditorFile) => boolean;

export function keepSaving(files: () => EditorFile[], active: typeof isActive): void {
  isActive = active;
  // Another tab went on from a text that this one wrote and still shows: keep both.
  otherTabs.onmessage = ({ data: replaced }: MessageEvent<string[]>) => {
    for (const file of files()) if (file.own && file.keys.some((key) => replaced.includes(key))) void save(file);
  };
  onEviction(() => files().forEach((file) => void save(file)));
  // A page that is being left can't wait for another thread.
  const saveNow = () => unsaved.forEach((file) => void store(file, storable(file.doc.toString())));
  addEventListener("pagehide", saveNow);
  document.addEventListener("visibilitychange", saveNow);
}

function storable(text: string): Redacted {
  return settings.keepSecrets ? { text, leftOut: [], ranges: [] } : redact(text);
}

export async function save(file: EditorFile): Promise<void> {
  const { doc } = file;
  const text = doc.toString();
  if (doc.length < largeText || settings.keepSecrets) return store(file, storable(text));
  unsaved.add(file);
  const redacted = await redactAside(text);
  if (unsaved.has(file) && file.doc === doc) await store(file, redacted);
}

export function saveSoon(file: EditorFile): void {
  if (file.doc.length < largeText) return void save(file);
  unsaved.add(file);
  clearTimeout(pause);
  pause = window.setTimeout(() => unsaved.forEach((waiting) => void save(waiting)), pauseMs);
}

async function store(file: EditorFile, { text, leftOut }: Redacted): Promise<void> {
  unsaved.delete(file);
  if (String(file.leftOut ?? []) !== String(leftOut)) changed();
  const key = newKey();
  const obsolete = file.keys;
  Object.assign(file, { keys: [...obsolete, key], own: true, leftOut });
  if (isActive(file)) tabMemory.set(key);
  const { name, created, pristine } = file;
  const [live, redacted] = [name === liveFile, leftOut.length > 0];
  const record = { key, name, text, created, saved: Date.now(), redacted, leftOut, live, pristine };
  const written = await write("files", text ? record : null, obsolete);
  file.keys = file.keys.filter((held) => (written ? !obsolete.includes(held) : held !== key));
  if (written) otherTabs.postMessage(obsolete);
}

export function discard(files: EditorFile[]): void {
  for (const file of files) unsaved.delete(file);
  const keys = files.flatMap((file) => file.keys);
  void write("files", null, keys).then(() => otherTabs.postMessage(keys));
}
