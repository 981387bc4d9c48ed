// The inputs that stopped an engine, so that none of them is tried again as it is.

import type { Text } from "@codemirror/state";
import { partAt, withoutParts } from "../state/parts";
import type { Withheld } from "../protocol";
import { fileNamed, type EditorFile } from "../state/workspace";

export let withheld: (Withheld & { document: string })[] = [];

/** The reasons, by question. */
export const refusedQuestions = new Map<string, string>();

/** Keeps a document, or an item of a List, from the engine until it is edited. It returns false if that was done already. */
export function withhold(file: string, sent: Text, line: number, reason: string): boolean {
  const document = partAt(sent.toString(), line);
  if (isWithheld(document)) return false;
  withheld.push({ file, line, reason, document: bare(document) });
  return true;
}

/** A document is the same one when others are added before or after it. */
function bare(document: string): string {
  return document.replace(/^---/, "").trim();
}

function isWithheld(document: string): boolean {
  return withheld.some((entry) => entry.document === bare(document));
}

export function releaseEdited(): void {
  withheld = withheld.filter(({ file, document }) => fileNamed(file)?.doc.toString().includes(document));
}

/** What the engine gets of a file. */
export function contentOf(file: EditorFile): Uint8Array<ArrayBuffer> {
  const affected = withheld.some((entry) => entry.file === file.name);
  if (file.original && !affected) return file.original;
  const text = file.doc.toString();
  return new TextEncoder().encode(affected ? withoutParts(text, isWithheld) : text);
}
