// The workbench's texts. They are among the views' values, and so are kept for the tab and travel in its links.

import { benchKey, benchParts, type Bench, type BenchTrial } from "../protocol";
import { currentAddress } from "./address";
import { tell } from "./notices";
import { values } from "./scratch";

export const benchPath = "/workbench";

export const isAtBench = (): boolean => currentAddress().path === benchPath;

export const benchPart = (name: string): string => values.get(benchKey + name) ?? "";

export function setBenchPart(name: string, text: string): void {
  values.set(benchKey + name, text, benchPath);
}

export function benchContents(): Bench & BenchTrial {
  const entries = Object.entries(benchParts).map(([field, name]) => [field, benchPart(name)]);
  return Object.fromEntries(entries) as Bench & BenchTrial;
}

/** Sets some parts by their names. If that takes away the user's text, a notice offers it back. */
export function replaceBenchParts(parts: Record<string, string>, notice: string): void {
  const replaced = Object.keys(parts).map((name) => [name, benchPart(name)] as const);
  for (const [name, text] of Object.entries(parts)) setBenchPart(name, text);
  const isTyped = (name: string) => name !== benchParts.at && name !== benchParts.subresource;
  if (replaced.every(([name, text]) => !isTyped(name) || text === "" || text === parts[name])) return;
  tell(notice, () => replaced.forEach(([name, text]) => setBenchPart(name, text)));
}

function replaceAll(textOf: (field: keyof typeof benchParts) => string | undefined, notice: string): void {
  const fields = Object.keys(benchParts) as (keyof typeof benchParts)[];
  replaceBenchParts(Object.fromEntries(fields.map((field) => [benchParts[field], textOf(field) ?? ""])), notice);
}

/** What isn't given is emptied. */
export function fillBench(contents: Partial<Bench & BenchTrial>): void {
  replaceAll((field) => contents[field], "Replaced the workbench's contents.");
}

export function openBenchLink(carried: Record<string, string>): void {
  replaceAll((field) => carried[benchKey + benchParts[field]], "The link replaced the workbench's contents.");
}
