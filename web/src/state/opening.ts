// Files from disk, which may be newer copies of those in the editor.

import { replaceBenchParts } from "./bench";
import { namesOf, tell, warn } from "./notices";
import { closeFiles, openFiles, replaceLive, toDoc, workspace, type EditorFile, type NewFile } from "./workspace";

/** Two texts are taken for versions of one file if they start with the same object. */
function isVersionOf(old: EditorFile, fresh: NewFile): boolean {
  const firstObject = (text: string) =>
    ["kind", "name", "namespace"].map((key) => new RegExp(`\\b${key}"?: *"?([\\w.-]+)`).exec(text)?.[1] ?? "").join("");
  const object = firstObject(fresh.text);
  return object ? object === firstObject(old.doc.toString()) : old.doc.eq(toDoc(fresh.text));
}

/** Replaces older copies. A file that was edited here stays. */
export function openFromDisk(files: NewFile[]): void {
  const outdated = workspace.files.filter((old) => {
    const fresh = files.find(({ name }) => name === old.name);
    return fresh && old.doc.length > 0 && isVersionOf(old, fresh) && !old.doc.eq(toDoc(fresh.text));
  });
  const replaced = outdated.filter((old) => old.pristine);
  const edited = outdated.filter((old) => !old.pristine);

  const reopen = closeFiles(replaced);
  const opened = openFiles(files.map((file) => ({ ...file, pristine: true })));
  if (edited.length > 0) warn(`You edited ${namesOf(edited)} here, so the copy from disk opened beside yours.`);
  if (replaced.length === 0) return;
  tell(`Brought ${namesOf(replaced)} up to date with the disk.`, () => {
    closeFiles(opened.filter((file) => file.pristine && replaced.some((old) => old.name === file.name)));
    reopen();
  });
}

export function addToLive(files: NewFile[]): void {
  const held = workspace.live.doc.toString();
  const added = files.map(({ text }) => toDoc(text).toString()).filter((text) => !held.includes(text.trim()));
  if (added.length > 0) replaceLive(joined([held, ...added]));
}

export function openInBench(pane: string, files: NewFile[]): void {
  if (files.length === 0) return;
  replaceBenchParts({ [pane]: joined(files.map(({ text }) => text)) }, `Replaced the ${pane}.`);
}

function joined(texts: string[]): string {
  return texts
    .filter(Boolean)
    .map((text) => `${text.trimEnd()}\n`)
    .join("---\n");
}
