// Asks the engine which documents of a text may hold a Secret's values. The scripts never decide that themselves.

import { call } from "../engine/supervisor";
import type { HeldDocument, SecretsFound } from "../protocol";

/** From this length on, searching a text would be felt between two keys. */
export const largeText = 30_000;

/** A large text is saved in a pause of the typing rather than on every key. */
export const pauseMs = 400;

type Finder = (text: string) => string;

let finder: Finder | undefined;
let found: () => void;

/** Settles once findSecrets can answer. */
export const canFindSecrets = new Promise<void>((resolve) => (found = resolve));

/** The views' program has the engine's code in it, and so can answer at once, even while the page unloads. */
export function findSecretsWith(given: Finder): void {
  finder = given;
  found();
}

/** Undefined means that it isn't known, as before the views have started or after they have crashed. */
export function findSecrets(text: string): SecretsFound | undefined {
  try {
    return finder && (JSON.parse(finder(text)) as SecretsFound);
  } catch {
    return undefined;
  }
}

/** Like findSecrets, but leaves the page free while a large text is searched. */
export async function findSecretsAside(text: string): Promise<SecretsFound | undefined> {
  return text.length < largeText ? findSecrets(text) : call("FindSecrets", { text }).catch(() => findSecrets(text));
}

export function nameOfHeld({ name, line }: HeldDocument, file: string): string {
  return name ? `the Secret \`${name}\`` : `the document at \`${file}:${line}\``;
}
