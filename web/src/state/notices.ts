import { changed } from "./changes";

interface Notice {
  id: number;
  text: string;
  failure: boolean;
  undo?: () => void;
}

const lingerMs = 6000;
const undoLingerMs = 10_000;
const mostShown = 3;

let shown: Notice[] = [];
/** Outlast their notices, since one may be the only way back from a loss. */
let undoable: Notice[] = [];
let lastId = 0;

export const shownNotices = (): Notice[] => shown;

/** All that can still be undone, the latest first. */
export const undoHistory = (): Notice[] => undoable;

function add(fields: Omit<Notice, "id">): number {
  const notice = { ...fields, id: ++lastId };
  const isReplaced = (other: Notice) => other.text === notice.text || (other.undo && notice.undo);
  shown = [...shown.filter((other) => !isReplaced(other)), notice].slice(-mostShown);
  if (notice.undo) undoable = [notice, ...undoable];
  changed();
  return notice.id;
}

/** Says what happened. The notice goes by itself, but not while the user is at it or in another tab. */
export function tell(text: string, undo?: () => void): void {
  const id = add({ text, failure: false, undo });
  const linger = () => setTimeout(leave, undo ? undoLingerMs : lingerMs);
  const isHeld = () => document.hidden || document.querySelector(".notices:is(:hover, :focus-within)");
  const leave = () => (isHeld() && shown.some((notice) => notice.id === id) ? linger() : dismiss(id));
  linger();
}

/** Says what the user must not miss, until it is dismissed. */
export function warn(text: string): void {
  add({ text, failure: false });
}

/** The first few of some phrases, and how many more there are. */
export function someOf(phrases: string[], separator = ", "): string {
  const shown = 3;
  const more = phrases.length > shown ? ` and ${phrases.length - shown} more` : "";
  return phrases.slice(0, shown).join(separator) + more;
}

/** The names of the first few of some files. */
export const namesOf = (files: { name: string }[]): string => someOf(files.map(({ name }) => `\`${name}\``));

/** Says what went wrong, until the user dismisses it. */
export function complain(text: string): void {
  add({ text, failure: true });
}

export function dismiss(id: number): void {
  shown = shown.filter((notice) => notice.id !== id);
  changed();
}

export function undo(id: number): void {
  const notice = undoable.find((candidate) => candidate.id === id);
  undoable = undoable.filter((other) => other !== notice);
  dismiss(id);
  notice?.undo?.();
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}
