// State of the views that doesn't belong in the address, and is gone after a reload.

import { changed } from "../state/changes";

/** What was typed or chosen, by key. */
export const values: Record<string, string> = {};

/** The members of each set, such as the branches of a tree that were opened or closed. */
export const sets: Record<string, string[]> = {};

export function setValue(key: string, value: string): void {
  values[key] = value;
  changed();
}

export function toggle(key: string, member: string): void {
  const members = sets[key] ?? [];
  sets[key] = members.includes(member) ? members.filter((other) => other !== member) : [...members, member];
  changed();
}
