// State of the views that doesn't belong in the address. This tab keeps it across a reload.

import { currentAddress } from "./address";
import { changed } from "./changes";
import { largeText, pauseMs } from "./secrets";
import { onDeleted } from "./storage";
import { recall, remember, TabCopy } from "./tab";

type Entries<T> = [key: string, { value: T; path: string }][];

/** Keeps each entry with the path at which it was made, so that a link carries only its own view's. */
class Scratch<T> {
  entries = new Map<string, { value: T; path: string }>();

  get(key: string): T | undefined {
    return this.entries.get(key)?.value;
  }

  set(key: string, value: T, path = currentAddress().path): void {
    this.entries.set(key, { value, path });
    if (key !== searchKey) saveSoon();
    changed();
  }

  all(madeAt?: string): Record<string, T> {
    const wanted = [...this.entries].filter(([, { path }]) => path === (madeAt ?? path));
    return Object.fromEntries(wanted.map(([key, { value }]) => [key, value]));
  }
}

/** The search box's text lasts only while its dialog is open. */
export const searchKey = "search";

/** What was typed or chosen, by key. */
export const values = new Scratch<string>();

/** The members of each set, such as the branches of a tree that were opened or closed. */
export const sets = new Scratch<string[]>();

/** The text of each paste box. It may be a whole dump, so it never passes through the views or into a link. */
export const drafts = new Scratch<string>();

export function toggle(key: string, member: string): void {
  const members = sets.get(key) ?? [];
  sets.set(key, members.includes(member) ? members.filter((other) => other !== member) : [...members, member]);
}

const parts: Scratch<unknown>[] = [values, sets, drafts];
const contents = (): Entries<unknown>[] =>
  parts.map(({ entries }) => [...entries].filter(([key]) => key !== searchKey));

function fill(saved: Entries<unknown>[]): void {
  parts.forEach((part, i) => (part.entries = new Map([...(saved[i] ?? []), ...part.entries])));
  changed();
}

export const scratchCopy = new TabCopy((recall("scratch") as string[] | null) ?? []);
let pause: number | undefined;
let lastLength = 0;

function save(): void {
  clearTimeout(pause);
  pause = undefined;
  const text = JSON.stringify(contents());
  lastLength = text.length;
  void scratchCopy.save(text);
  remember("scratch", scratchCopy.keys);
}

function saveSoon(): void {
  clearTimeout(pause);
  if (lastLength < largeText) save();
  else pause = window.setTimeout(save, pauseMs);
}

export async function restoreScratch(): Promise<void> {
  fill(JSON.parse((await scratchCopy.read()) ?? "[]") as Entries<unknown>[]);
  onDeleted((deleted) => scratchCopy.keys.some((key) => deleted.has(key)) && save());
  addEventListener("pagehide", () => pause !== undefined && save());
}

/** If there was anything to clear, it returns a function that brings it back. */
export function clearScratch(): (() => void) | undefined {
  const earlier = contents();
  for (const part of parts) part.entries.clear();
  clearTimeout(pause);
  pause = undefined;
  scratchCopy.drop();
  if (earlier.every((entries) => entries.length === 0)) return undefined;
  return () => {
    fill(earlier);
    save();
  };
}
