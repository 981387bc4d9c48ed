import type { Settings } from "../protocol";
import { site } from "../site";
import { lasting } from "./storage";

export const defaults: Readonly<Settings> = {
  release: site.release,
  gates: "",
  applyMode: "",
  manager: "",
  forceConflicts: false,
  keepSecrets: false,
  packs: "",
  keptPacks: "",
};

/** The settings in force. Those from a share link last for the visit, and are never stored. */
export const settings: Settings = { ...defaults };

/** What the user chose. */
let chosen: Partial<Settings> = {};

export async function restoreSettings(): Promise<void> {
  for (const { key, value } of await lasting.readAll("settings")) {
    const usual: unknown = Reflect.get(defaults, key);
    if (usual !== undefined) Reflect.set(chosen, key, typeof usual === "boolean" ? value === "true" : value);
  }
  Object.assign(settings, chosen);
  lasting.onEviction(() => store(chosen));
}

function store(changes: Partial<Settings>): void {
  for (const [key, value] of Object.entries(changes)) void lasting.write("settings", { key, value: String(value) });
}

export function changeSettings(changes: Partial<Settings>): void {
  Object.assign(settings, changes);
  Object.assign(chosen, changes);
  store(changes);
}

export function holdForVisit(changes: Partial<Settings>): void {
  Object.assign(settings, changes);
}

/** Goes back to the defaults. If the user had chosen others, it returns a function that undoes that. */
export function resetSettings(): (() => void) | undefined {
  const earlier = chosen;
  chosen = {};
  Object.assign(settings, defaults);
  return Object.keys(earlier).length > 0 ? () => changeSettings(earlier) : undefined;
}
