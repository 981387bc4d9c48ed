// Files from disk, which may be newer copies of those in the editor.

import { someOf, tell, warn } from "./notices";
import { closeFiles, openFiles, replaceLive, toDoc, workspace, type EditorFile, type NewFile } from "./workspace";

const folderOf = (name: string) => /^[^/]*\//.exec(name)?.[0];

/** Two texts are taken for versions of one file if they start with the same object. */
function isVersionOf(old: EditorFile, fresh: NewFile): boolean {
  const firstObject = (text: string) =>
    ["kind", "name", "namespace"].map((key) => new RegExp(`\\b${key}"?: *"?([\\w.-]+)`).exec(text)?.[1] ?? "").join("");
  const object = firstObject(fresh.text);
  return object ? object === firstObject(old.doc.toString()) : old.doc.eq(toDoc(fresh.text));
}

/** A browser tells only a folder's name. It is an open one again if half of their files are in both, and half of those agree. */
function isSameFolder(open: EditorFile[], fresh: NewFile[]): boolean {
  const byName = new Map(open.map((file) => [file.name, file]));
  const agreements = fresh.flatMap((file) => {
    const old = byName.get(file.name);
    return old ? isVersionOf(old, file) : [];
  });
  const inBoth = agreements.length;
  return 2 * inBoth >= open.length + fresh.length - inBoth && 2 * agreements.filter(Boolean).length >= inBoth;
}

/** Gives a folder's files the name of the open folder that they are a copy of, or else a name that is free. */
function inOwnFolder(folder: string, files: NewFile[]): NewFile[] {
  const under = (name: string) => workspace.files.filter((file) => folderOf(file.name) === name);
  const moved = (name: string) => files.map((file) => ({ ...file, name: name + file.name.slice(folder.length) }));
  const names = [folder, ...workspace.files.map((_, i) => `${folder.slice(0, -1)}-${i + 2}/`)];
  const open = new Set(workspace.files.map(({ name }) => folderOf(name)));
  const same = names.find((name) => open.has(name) && isSameFolder(under(name), moved(name)));
  const name = same ?? names.find((candidate) => !open.has(candidate)) ?? folder;
  if (!same && name !== folder) tell(`\`${folder}\` holds other files than the open one, so it opened as \`${name}\`.`);
  return moved(name);
}

/** Replaces older copies, and closes what is gone from a reopened folder. A file that was edited here stays. */
export function openFromDisk(given: NewFile[]): void {
  const files = [...new Set(given.map(({ name }) => folderOf(name)))].flatMap((folder) => {
    const inside = given.filter(({ name }) => folderOf(name) === folder);
    return folder ? inOwnFolder(folder, inside) : inside;
  });
  const folders = new Set(files.flatMap(({ name }) => folderOf(name) ?? []));
  const byName = new Map(files.map((file) => [file.name, file]));
  const outdated = workspace.files.filter((old) => {
    const fresh = byName.get(old.name);
    if (!fresh) return folders.has(folderOf(old.name) ?? "");
    return old.doc.length > 0 && (!!folderOf(old.name) || isVersionOf(old, fresh)) && !old.doc.eq(toDoc(fresh.text));
  });
  const names = (some: EditorFile[]) => someOf(some.map(({ name }) => `\`${name}\``));
  const replaced = outdated.filter((old) => old.pristine);
  const edited = outdated.filter((old) => !old.pristine && byName.has(old.name));

  const reopen = closeFiles(replaced);
  const opened = openFiles(files.map((file) => ({ ...file, pristine: true })));
  if (edited.length > 0) warn(`You edited ${names(edited)} here, so the copy from disk opened beside yours.`);
  if (replaced.length === 0) return;
  const updated = replaced.filter((old) => byName.has(old.name));
  const gone = replaced.filter((old) => !byName.has(old.name));
  const told = [
    updated.length > 0 && `Brought ${names(updated)} up to date with the disk.`,
    gone.length > 0 && `Closed ${names(gone)}, which the folder no longer has.`,
  ];
  tell(told.filter(Boolean).join(" "), () => {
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
