// Saves the editors' files. Lasting storage gets a file without the documents that may hold a Secret's values.
// Where that isn't all of the text, this tab keeps a whole copy, so a reload changes nothing.

import { liveFile, type SecretsFound } from "../protocol";
import { changed } from "./changes";
import { canFindSecrets, findSecrets, findSecretsAside, largeText, nameOfHeld, pauseMs } from "./secrets";
import { rememberFiles } from "./session";
import { settings } from "./settings";
import { announceDeleted, askToPersist, lasting, newKey, onDeleted } from "./storage";
import { sealed } from "./tab";
import { allFiles, type EditorFile } from "./workspace";

const unsaved = new Set<EditorFile>();
let pause: number | undefined;

export function keepSaving(): void {
  // Another tab went on from a text that this one still shows.
  onDeleted((deleted) => {
    for (const file of allFiles()) {
      if (file.keys.some((key) => deleted.has(key))) saveAgain(file);
      else if (file.copy.keys.some((key) => deleted.has(key))) keepForTab(file);
    }
  });
  lasting.onEviction(() => allFiles().forEach((file) => void save(file)));
  sealed.onEviction(() => allFiles().forEach((file) => file.copy.keys.length > 0 && keepForTab(file)));
  // A page that is being left can't wait for another thread.
  const saveNow = () => unsaved.forEach((file) => store(file, search(file.doc.toString())));
  addEventListener("pagehide", saveNow);
  document.addEventListener("visibilitychange", saveNow);
  void canFindSecrets.then(() => allFiles().forEach((file) => file.unsearched && void save(file)));
}

const search = (text: string): SecretsFound | undefined => (settings.keepSecrets ? { rest: "" } : findSecrets(text));

/** A text that this tab wrote is stored again. One that it only shows is kept for its reload. */
export function saveAgain(file: EditorFile): void {
  if (file.own) void save(file);
  else keepForTab(file);
}

export function keepForTab(file: EditorFile): void {
  if (file.doc.length > 0) void file.copy.save(file.doc.toString());
  rememberFiles();
}

export async function save(file: EditorFile): Promise<void> {
  const { doc } = file;
  const text = doc.toString();
  if (doc.length < largeText || settings.keepSecrets) return store(file, search(text));
  unsaved.add(file);
  const found = await findSecretsAside(text);
  if (unsaved.has(file) && file.doc === doc) store(file, found);
}

export function saveSoon(file: EditorFile): void {
  if (file.doc.length < largeText) return void save(file);
  unsaved.add(file);
  clearTimeout(pause);
  pause = window.setTimeout(() => unsaved.forEach((waiting) => void save(waiting)), pauseMs);
}

function store(file: EditorFile, found: SecretsFound | undefined): void {
  unsaved.delete(file);
  const held = (found?.held ?? []).map((document) => nameOfHeld(document, file.name));
  if (String(file.held) !== String(held)) changed();
  Object.assign(file, { own: !file.lent, held, unsearched: !found && file.doc.length > 0 });
  if (file.lent || file.unsearched || held.length > 0) keepForTab(file);
  else file.copy.drop();
  if (!file.lent && !file.unsearched) void storeLasting(file, found?.held ? found.rest : file.doc.toString());
  rememberFiles();
}

async function storeLasting(file: EditorFile, text: string): Promise<void> {
  const [key, obsolete] = [newKey(), file.keys];
  file.keys = text ? [...obsolete, key] : [];
  const { name, created, pristine, held } = file;
  const record = { key, name, text, created, saved: Date.now(), held, live: name === liveFile, pristine };
  const written = await lasting.write("files", text ? record : null, obsolete);
  file.keys = file.keys.filter((kept) => (written ? !obsolete.includes(kept) : kept !== key));
  if (!written) return;
  announceDeleted(obsolete);
  if (text) askToPersist();
}

export function discard(files: EditorFile[]): void {
  for (const file of files) {
    unsaved.delete(file);
    file.copy.drop();
  }
  const keys = files.flatMap((file) => file.keys);
  void lasting.write("files", null, keys).then(() => announceDeleted(keys));
}

/** Takes what may hold a Secret's values out of every stored file, whichever tab wrote it. */
export async function removeStoredSecrets(): Promise<void> {
  for (const { key, name, text } of await lasting.readAll("files")) {
    const { held, rest = "" } = (await findSecretsAside(text)) ?? {};
    if (held && rest)
      await lasting.update("files", key, { text: rest, held: held.map((one) => nameOfHeld(one, name)) });
    else if (held) await lasting.write("files", null, [key]);
  }
}
