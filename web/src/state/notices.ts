import { changed } from "./changes";

interface Notice {
  id: number;
  text: string;
  failure: boolean;
  undo?: () => void;
}

const lingerMs = 6000;
const mostShown = 4;

let notices: Notice[] = [];
let lastId = 0;

/** Older notices wait behind these, and an undo among them comes back as these are dismissed. */
export const shownNotices = (): Notice[] => notices.slice(-mostShown);

/** A notice with an undo may be the only way back, so nothing replaces it. */
function add(notice: Omit<Notice, "id">): number {
  const shown = shownNotices();
  const others = notices.filter((other) => other.undo || (other.text !== notice.text && shown.includes(other)));
  notices = [...others, { ...notice, id: ++lastId }];
  changed();
  return lastId;
}

/** Says what happened. The notice goes by itself, unless it offers to undo. */
export function tell(text: string, undo?: () => void): void {
  const id = add({ text, failure: false, undo });
  if (!undo) setTimeout(() => dismiss(id), lingerMs);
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

/** Says what went wrong, until the user dismisses it. */
export function complain(text: string): void {
  add({ text, failure: true });
}

export function dismiss(id: number): void {
  notices = notices.filter((notice) => notice.id !== id);
  changed();
}

export function undo(id: number): void {
  notices.find((notice) => notice.id === id)?.undo?.();
  dismiss(id);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}
