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

function patchOfFile(edit: Edit): string {
  const isCreate = edit.before === null;
  const [old, edited] = [isCreate ? "/dev/null" : `a/${edit.name}`, `b/${edit.name}`];
  const patch = structuredPatch(old, edited, edit.before ?? "", keepingEndings(edit), undefined, undefined, {
    context: 3,
  });
  const text = formatPatch({ ...patch, isGit: true, isCreate });
  // As in Git's own patches, a tab ends the names. Without one, `patch` ends a name at its first space.
  return text.replace(/^(--- .*)\n(\+\+\+ .*)\n/m, "$1\t\n$2\t\n");
}

/** A patch for `git apply` or `patch -p1`, in the folder. */
export const patchOf = (edits: Edit[]): string => edits.map(patchOfFile).join("");
