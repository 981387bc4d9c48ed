// Turns edits into files and a patch. It is a bundle of its own, fetched when edits are first taken out.

import { diffArrays, formatPatch, structuredPatch } from "diff";

export interface Edit {
  name: string;
  /** Null for a new file. */
  before: string | null;
  after: string;
}

const linesOf = (text: string) => text.match(/[^\r\n]*(\r\n?|\n)|[^\r\n]+$/g) ?? [];
const withoutEnding = (line: string) => line.replace(/\r\n?$/, "\n");

/** An editor gives all lines one ending. In a file that mixes them, this gives the unedited lines theirs back. */
export function keepingEndings({ before, after }: Edit): string {
  const [old, edited] = [linesOf(before ?? ""), linesOf(after)];
  return diffArrays(old.map(withoutEnding), edited.map(withoutEnding))
    .flatMap(({ added, removed, count }) => {
      const [fromOld, fromEdited] = [old.splice(0, added ? 0 : count), edited.splice(0, removed ? 0 : count)];
      return added || removed ? fromEdited : fromOld;
    })
    .join("");
}

/** A patch for `git apply` or `patch -p1`, in the folder. */
export function patchOf(edits: Edit[]): string {
  return formatPatch(
    edits.map((edit) => {
      const isCreate = edit.before === null;
      const old = isCreate ? "/dev/null" : `a/${edit.name}`;
      const patch = structuredPatch(
        old,
        `b/${edit.name}`,
        edit.before ?? "",
        keepingEndings(edit),
        undefined,
        undefined,
        { context: 3 },
      );
      return { ...patch, isGit: true, isCreate };
    }),
  );
}
