// The editor of the open folder's files.

import { Text } from "@codemirror/state";
import { editFolderFile, folder, isRead, readLate, show, type Shown } from "../folder/folder";
import type { Fix, Place, Problem } from "../protocol";
import { addressWith, navigate } from "../state/address";
import { changed } from "../state/changes";
import { applyFix, helpWithFiles } from "./assist";
import { Editor } from "./editor";

export const folderEditor = new Editor<Shown>({
  label: "File of the folder",
  hint: "",
  help: helpWithFiles("InFolder"),
  onEdit: ({ name }, doc) => editFolderFile(name, doc),
});

const nothing: Shown = { name: "", doc: Text.empty, before: Text.empty, readOnly: " " };

/** The last problems that were found, and the folder's content that they were found in. */
let found = { problems: [] as Problem[], folder, version: -1 };

export function markFolderProblems(problems: Problem[]): void {
  found = { problems, folder, version: folder.version };
}

/** Shows the file that the views have named, with its problems. */
export function showDrawnFile(): void {
  const drawn = document.querySelector<HTMLElement>("kindscope-editor[data-file]")?.dataset.file;
  if (!drawn) return;
  const file = folder.files.get(JSON.parse(drawn) as string);
  if (file && !isRead(file)) void readLate([file.name]);
  const shown = file && isRead(file) ? show(file) : nothing;
  if (shown.readOnly !== (folderEditor.shown?.readOnly ?? "")) changed();
  folderEditor.show(shown);
  if (found.folder === folder && found.version === folder.version) folderEditor.mark(found.problems);
}

async function choose(name: string): Promise<void> {
  await readLate([name]);
  const file = folder.files.get(name);
  if (!file) throw new Error(`\`${name}\` isn't a file that can be opened here. It may be inside an archive.`);
  navigate(addressWith("file", name));
  folderEditor.show(show(file));
}

export async function goToInFolder(place: Place, selectLine: boolean): Promise<void> {
  await choose(place.file);
  folderEditor.goTo(place, selectLine);
}

export async function fixInFolder(name: string, fix: Fix): Promise<void> {
  await choose(name);
  applyFix(folderEditor.view, fix);
}
