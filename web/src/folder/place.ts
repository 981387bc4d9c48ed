// Which of the folder's files, units and objects the address names.

import { currentAddress, replaceParam } from "../state/address";
import { folder } from "./folder";
import { folderPath } from "./opening";

export const isAtFolder = (): boolean => currentAddress().path === folderPath;

/** The file that the address names, if the folder has it. */
export function addressedFile(): string {
  const name = currentAddress().params.get("file") ?? "";
  return folder.files.has(name) ? name : "";
}

/**
 * Where the address is silent, the engine chooses what is shown, and may choose otherwise after an edit.
 * So once the user works in a pane, what its data-pins has goes into the address.
 */
export function pin(target: EventTarget | null): void {
  if (!(target instanceof Element) || target.closest("a")) return;
  const drawn = target.closest<HTMLElement>("[data-pins]")?.dataset.pins ?? "[]";
  const [drawnAt, pins = {}] = JSON.parse(drawn) as [hash?: string, pins?: Record<string, string>];
  // The user has gone elsewhere since the pane was drawn.
  if (drawnAt !== location.hash) return;
  for (const [name, value] of Object.entries(pins)) {
    if ((currentAddress().params.get(name) ?? "") !== value) replaceParam(name, value || null);
  }
}
