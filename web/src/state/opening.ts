// Files from disk, which may be newer copies of those in the editor.

import { someOf, tell, warn } from "./notices";
import { closeFiles, openFiles, replaceLive, toDoc, workspace, type EditorFile, type NewFile } from "./workspace";

const folderOf = (name: string) => /^[^/]*\//.exec(name)?.[0];

/** Without a folder, two files may share no more than a name, so their first objects must agree too. */
function isCopyOf(old: EditorFile, fresh: NewFile): boolean {
  const firstObject = (text: string) =>
    ["kind", "name"].map((key) => new RegExp(`\\b${key}"?: *"?([\\w.-]+)`).exec(text)?.[1]).join();
  return (
    old.name === fresh.name && (!!folderOf(old.name) || firstObject(old.doc.toString()) === firstObject(fresh.text))
  );
}

/** Replaces older copies, and closes what is gone from a reopened folder. A file that was edited here stays. */
export function openFromDisk(files: NewFile[]): void {
  const folders = new Set(files.flatMap(({ name }) => folderOf(name) ?? []));
  const byName = new Map(files.map((file) => [file.name, file]));
  const outdated = workspace.files.filter((old) => {
    const fresh = byName.get(old.name);
    if (!fresh) return folders.has(folderOf(old.name) ?? "");
    return old.doc.length > 0 && isCopyOf(old, fresh) && !old.doc.eq(toDoc(fresh.text));
  });
  const names = (some: EditorFile[]) => someOf(some.map(({ name }) => `\`${name}\``));
  const replaced = outdated.filter((old) => old.pristine);
  const edited = outdated.filter((old) => !old.pristine && byName.has(old.name));

  const reopen = closeFiles(replaced);
  const opened = openFiles(files.map((file) => ({ ...file, pristine: true })));
  if (edited.length > 0) warn(`You edited ${names(edited)} here, so the copy from disk opened beside yours.`);
  if (replaced.length === 0) return;
  tell(`Brought ${names(replaced)} up to date with the disk.`, () => {
    closeFiles(opened.filter((file) => file.pristine && replaced.some((old) => old.name === file.name)));
    reopen();
  });
}

export function addToLive(files: NewFile[]): void {
  const held = workspace.live.doc.toString();
  const added = files.map(({ text }) => toDoc(text).toString()).filter((text) => !held.includes(text.trim()));
  if (added.length > 0)
    replaceLive(
      [held, ...added]
        .filter(Boolean)
        .map((text) => `${text.trimEnd()}\n`)
        .join("---\n"),
    );
}
