// What this tab alone can read, and keeps across a reload.
//
// sessionStorage belongs to one tab but holds only about 5 MB. So it has a key, and the texts are in IndexedDB,
// encrypted with that key. The cipher isn't the browser's own, which needs HTTPS and can't finish while a page unloads.

import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { bytesToHex, hexToBytes, managedNonce, randomBytes } from "@noble/ciphers/utils.js";
import { scope } from "../site";
import { Database, reportStorage } from "./database";
import { announceDeleted, newKey } from "./storage";

const formatVersion = 1;

/** No event says that a tab is closed for good, so its texts are deleted after this long. An open tab writes them again. */
const keptMs = 30 * 24 * 3600 * 1000;

export const sealed = new Database<{ texts: { key: string; data: Uint8Array } }>(
  `kindscope ${scope} tabs`,
  formatVersion,
  ["texts"],
);

const itemName = (part: string) => `kindscope ${scope} ${formatVersion} ${part}`;

/** Reads a small value that this tab has remembered. It is never a user's text. */
export function recall(part: string): unknown {
  try {
    return JSON.parse(sessionStorage.getItem(itemName(part)) ?? "null");
  } catch {
    return null;
  }
}

export function remember(part: string, value: unknown): void {
  try {
    sessionStorage.setItem(itemName(part), JSON.stringify(value));
  } catch (error) {
    reportStorage(error);
  }
}

const secret = (recall("key") as string | null) ?? bytesToHex(randomBytes(32));
const cipher = () => managedNonce(xchacha20poly1305)(hexToBytes(secret));

/** One text that is kept for this tab. */
export class TabCopy {
  /** `keys` are its records, the newest last: one, or more while a save is under way. */
  constructor(public keys: string[] = []) {}

  async read(): Promise<string | undefined> {
    const data = await this.readBytes();
    return data && new TextDecoder("utf-8", { ignoreBOM: true }).decode(data);
  }

  async readBytes(): Promise<Uint8Array | undefined> {
    for (const key of [...this.keys].reverse()) {
      const record = await sealed.read("texts", key);
      try {
        if (record) return cipher().decrypt(record.data);
      } catch (error) {
        reportStorage(error);
      }
    }
    return undefined;
  }

  save(text: string): Promise<void> {
    return this.saveBytes(new TextEncoder().encode(text));
  }

  /** Each save has a new key, since a duplicated tab starts with the same records. */
  async saveBytes(plain: Uint8Array): Promise<void> {
    const key = `${Date.now()} ${newKey()}`;
    const obsolete = this.keys;
    this.keys = [...obsolete, key];
    remember("key", secret);
    const data = cipher().encrypt(plain);
    const written = await sealed.write("texts", { key, data }, obsolete);
    this.keys = this.keys.filter((held) => (written ? !obsolete.includes(held) : held !== key));
    if (written) announceDeleted(obsolete);
  }

  drop(): void {
    void remove(this.keys);
    this.keys = [];
  }
}

async function remove(keys: string[]): Promise<void> {
  if (keys.length > 0 && (await sealed.write("texts", null, keys))) announceDeleted(keys);
}

/** Deletes the texts that no tab has saved for long, other than some that are in use. */
export async function removeOldCopies(inUse: string[]): Promise<void> {
  const keys = await sealed.keys("texts");
  await remove(keys.filter((key) => Number.parseInt(key) < Date.now() - keptMs && !inUse.includes(key)));
}
