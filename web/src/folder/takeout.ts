// Takes the edits out of the page: as a patch, or into the folder on the disk.

import { addressOf, bytesOf } from "../site";
import { namesOf, reasonOf, tell } from "../state/notices";
import { contentChanged, folder, originalText, setText, show, textOf, type FolderFile } from "./folder";
import { exampleName } from "./opening";
import type * as Patch from "./patch";

declare const showDirectoryPicker: (options: { id: string; mode: "readwrite" }) => Promise<FileSystemDirectoryHandle>;

export const canSave = (): boolean => "showDirectoryPicker" in window && folder.name !== exampleName;

async function loadPatch(): Promise<typeof Patch> {
  return (await import(addressOf("patch.js")).catch(() => {
    throw new Error("The code that writes edits could not be fetched. Your edits are still here.");
  })) as typeof Patch;
}

const editOf = (file: FolderFile): Patch.Edit => ({
  name: file.name,
  before: file.isNew ? null : originalText(file),
  after: textOf(file),
});

export async function downloadPatch(): Promise<void> {
  const { patchOf } = await loadPatch();
  const edits = [...folder.edited].map(editOf).sort((a, b) => (a.name < b.name ? -1 : 1));
  const href = URL.createObjectURL(new Blob([patchOf(edits)], { type: "text/x-diff" }));
  Object.assign(document.createElement("a"), { href, download: `${folder.name}.patch` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  folder.isTakenOut = true;
  tell("In the folder, `patch -p1 < FILE` applies the patch. At the top of a repository, `git apply FILE` does too.");
}

async function fileAt(top: FileSystemDirectoryHandle, name: string, create: boolean): Promise<FileSystemFileHandle> {
  const parts = name.split("/");
  for (const part of parts.slice(0, -1)) top = await top.getDirectoryHandle(part, { create });
  return top.getFileHandle(parts.at(-1) ?? "", { create });
}

/** Reports whether the disk has what was opened. That also shows that the user has chosen the same folder. */
async function isAsOpened(top: FileSystemDirectoryHandle, { name, original, isNew }: FolderFile): Promise<boolean> {
  const handle = await fileAt(top, name, false).catch(() => undefined);
  if (!handle || isNew) return !handle === Boolean(isNew);
  const now = await bytesOf(await handle.getFile());
  return now.length === original?.length && now.every((byte, i) => byte === original[i]);
}

export async function saveIntoFolder(): Promise<void> {
  const top = await showDirectoryPicker({ id: "folder", mode: "readwrite" }).catch((error: unknown) => {
    if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
  });
  if (!top) return;
  const [{ keepingEndings }, owner] = [await loadPatch(), folder];
  const files = [...owner.edited];
  // New files alone would fit any folder.
  const known = files.some(({ isNew }) => !isNew)
    ? []
    : [...owner.files.values()].filter((file) => file.original && !file.isNew).slice(0, 1);
  const differing = [];
  for (const file of [...files, ...known]) if (!(await isAsOpened(top, file))) differing.push(file);
  if (differing.length > 0)
    throw new Error(
      `Nothing was saved, since \`${top.name}\` doesn't have ${namesOf(differing)} as it was opened. ` +
        `Choose the folder \`${owner.name}\` itself. If the disk has changed, download the patch.`,
    );
  try {
    for (const file of files) {
      const { doc } = show(file);
      const data = new TextEncoder().encode(keepingEndings(editOf(file)));
      // The browser writes a copy, and puts it in the file's place only when it is whole.
      const stream = await (await fileAt(top, file.name, true)).createWritable();
      await stream.write(data);
      await stream.close();
      Object.assign(file, { original: data, isNew: false });
      show(file).before = doc;
      setText(owner, file, show(file).doc);
    }
    tell(`Saved ${namesOf(files)} into \`${top.name}\`.`);
  } catch (error) {
    throw new Error(`${namesOf([...owner.edited])} could not be saved: ${reasonOf(error)}`, { cause: error });
  } finally {
    contentChanged("files");
  }
}
