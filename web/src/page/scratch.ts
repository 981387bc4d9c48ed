// State of the views that doesn't belong in the address, and is gone after a reload.

import { changed } from "../state/changes";
import { currentAddress } from "./address";

/** Keeps each entry with the path at which it was made, so that a link carries only its own view's. */
class Scratch<T> {
  private readonly entries = new Map<string, { value: T; path: string }>();

  get(key: string): T | undefined {
    return this.entries.get(key)?.value;
  }

  set(key: string, value: T): void {
    this.entries.set(key, { value, path: currentAddress().path });
    changed();
  }

  all(madeAt?: string): Record<string, T> {
    const wanted = [...this.entries].filter(([, { path }]) => path === (madeAt ?? path));
    return Object.fromEntries(wanted.map(([key, { value }]) => [key, value]));
  }
}

/** What was typed or chosen, by key. */
export const values = new Scratch<string>();

/** The members of each set, such as the branches of a tree that were opened or closed. */
export const sets = new Scratch<string[]>();

export function toggle(key: string, member: string): void {
  const members = sets.get(key) ?? [];
  sets.set(key, members.includes(member) ? members.filter((other) => other !== member) : [...members, member]);
}
