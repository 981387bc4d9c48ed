// Opens a folder from the disk, or the example.

import type { Picked } from "../page/intake";
import { download } from "../site";
import { currentAddress, navigate } from "../state/address";
import { changed } from "../state/changes";
import { complain, namesOf, tell, warn } from "../state/notices";
import {
  folder,
  mostFolderBytes,
  newFolder,
  read,
  replaceFolder,
  setText,
  show,
  type Folder,
  type FolderFile,
} from "./folder";

export const folderPath = "/repository";
export const exampleName = "Example shop";

/** The name of the folder that is being read. */
export let opening = "";

/** The engine asks for any other file when it needs it. This only avoids most of those questions. */
function likelyNeeded(files: FolderFile[]): FolderFile[] {
  const charts = files.flatMap(({ name }) => /^(.*\/|)Chart\.yaml$/.exec(name)?.[1] ?? []);
  return files.filter(
    ({ name }) =>
      !/(^|\/)\.[^/]*\//.test(name) &&
      (/\.(ya?ml|json)$|(^|\/)Kustomization$/i.test(name) || charts.some((chart) => name.startsWith(chart))),
  );
}

export async function openFolder(picked: Picked[], name: string): Promise<void> {
  const isOneFolder = picked.every(({ path }) => path.startsWith(`${name}/`));
  const files: FolderFile[] = picked
    .filter(({ path }) => !/\/(\.git|node_modules)\//.test(path))
    .map(({ path, file }) => ({ name: isOneFolder ? path.slice(name.length + 1) : path, source: file }));
  const needed = likelyNeeded(files);
  if (needed.length === 0) return complain(`\`${name}\` holds no .yaml, .yml or .json files.`);
  if (needed.reduce((sum, { source }) => sum + (source?.size ?? 0), 0) > mostFolderBytes)
    return complain(
      `The manifests and charts of \`${name}\` are more than the ${mostFolderBytes >> 20} MB that the page opens.`,
    );
  opening = name;
  changed();
  const edited = new Set([...folder.edited].map((file) => file.name));
  await Promise.all([...new Set([...needed, ...files.filter((file) => edited.has(file.name))])].map(read));
  opening = "";
  take(newFolder(name, files));
}

export async function openExample(): Promise<void> {
  const texts = JSON.parse(await (await download("repository.json")).text()) as Record<string, string>;
  const files = Object.entries(texts).map(([name, text]) => ({ name, original: new TextEncoder().encode(text) }));
  take(newFolder(exampleName, files));
}

function take(next: Folder): void {
  const earlier = folder;
  const isAgain = earlier.name === next.name;
  const lost = [...earlier.edited].filter((file) => !isAgain || !carryOver(file, next));
  const undo = replaceFolder(next);
  // With no folder open, the address may be a link to a place in this one.
  if ((earlier.name && !isAgain) || currentAddress().path !== folderPath) navigate(`#${folderPath}`);
  if (lost.length === 0) {
    if (earlier.name && earlier.name !== exampleName)
      tell(isAgain ? `Read \`${next.name}\` again.` : `Closed \`${earlier.name}\`.`, undo);
    return;
  }
  const names = namesOf(lost);
  tell(`Closed \`${earlier.name}\`, with your edits to ${names}.`, undo);
  if (isAgain)
    warn(`You edited ${names}, but the copy on disk has changed too, and is shown instead. Undo restores your edits.`);
}

/** An edit holds in a folder that is opened again, unless the disk has another text than it was made to. */
function carryOver(old: FolderFile, next: Folder): boolean {
  const { doc, before } = show(old);
  const fresh = next.files.get(old.name) ?? (old.isNew ? { ...old, shown: undefined } : undefined);
  if (!fresh || show(fresh).readOnly) return false;
  if (!show(fresh).before.eq(before)) return show(fresh).before.eq(doc);
  next.files.set(fresh.name, fresh);
  setText(next, fresh, doc);
  return true;
}

/** If a folder was open, it returns a function that opens it again. */
export function closeFolder(): (() => void) | undefined {
  return folder.name ? replaceFolder(newFolder("", [])) : undefined;
}
