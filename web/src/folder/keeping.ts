// Keeps the folder across a reload. A repository may hold Secrets in any file, so only this tab can read the copy.

import { warn } from "../state/notices";
import { pauseMs } from "../state/secrets";
import { onDeleted } from "../state/storage";
import { recall, remember, sealed, TabCopy } from "../state/tab";
import { toDoc } from "../state/workspace";
import { folder, newFolder, onFolderChange, replaceFolder, setText, show, type FolderFile } from "./folder";

/** The first line of the copy of the files. Their contents follow it, one after another. A size is null for a file that wasn't read. */
interface Listing {
  name: string;
  files: [name: string, size: number | null][];
}

type Edit = [name: string, text: string];

const remembered = (recall("folder") ?? {}) as { files?: string[]; edits?: string[] };
const copies = { files: new TabCopy(remembered.files), edits: new TabCopy(remembered.edits) };

export const folderCopies = Object.values(copies);

function packFiles(): Uint8Array {
  const files = [...folder.files.values()].filter(({ isNew }) => !isNew);
  const listing: Listing = {
    name: folder.name,
    files: files.map(({ name, original }) => [name, original?.length ?? null]),
  };
  const parts = [
    new TextEncoder().encode(`${JSON.stringify(listing)}\n`),
    ...files.flatMap(({ original }) => original ?? []),
  ];
  const packed = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((offset, part) => (packed.set(part, offset), offset + part.length), 0);
  return packed;
}

const unsaved = new Set<keyof typeof copies>();
let pause: number | undefined;

function save(): void {
  clearTimeout(pause);
  if (unsaved.size === 0) return;
  const edits = [...folder.edited].map((file): Edit => [file.name, show(file).doc.toString()]);
  if (!folder.name) folderCopies.forEach((copy) => copy.drop());
  else void copies.edits.save(JSON.stringify(edits));
  if (folder.name && unsaved.has("files")) void copies.files.saveBytes(packFiles());
  unsaved.clear();
  remember("folder", { files: copies.files.keys, edits: copies.edits.keys });
}

function saveSoon(part: keyof typeof copies): void {
  unsaved.add(part);
  clearTimeout(pause);
  pause = window.setTimeout(save, pauseMs);
}

export async function restoreFolder(): Promise<void> {
  const [packed, edits = "[]"] = await Promise.all([copies.files.readBytes(), copies.edits.read()]);
  if (packed) unpack(packed, JSON.parse(edits) as Edit[]);
  else if (copies.files.keys.length > 0) warn("This tab's copy of its folder is gone from the browser's storage.");
  onFolderChange(saveSoon);
  onDeleted((deleted) => folderCopies.some(({ keys }) => keys.some((key) => deleted.has(key))) && saveSoon("files"));
  sealed.onEviction(() => saveSoon("files"));
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    save();
    // The browser then asks before it closes the tab, which has the only copy.
    if (folder.edited.size > 0 && !folder.isTakenOut) event.preventDefault();
  });
}

function unpack(packed: Uint8Array, edits: Edit[]): void {
  let offset = packed.indexOf(10) + 1;
  const listing = JSON.parse(new TextDecoder().decode(packed.subarray(0, offset))) as Listing;
  const files = listing.files.map(([name, size]): FolderFile => ({
    name,
    original: size === null ? undefined : packed.slice(offset, (offset += size)),
  }));
  const restored = newFolder(listing.name, files);
  for (const [name, text] of edits) {
    const file = restored.files.get(name) ?? { name, original: new Uint8Array(), isNew: true };
    restored.files.set(name, file);
    setText(restored, file, toDoc(text));
  }
  replaceFolder(restored);
}
