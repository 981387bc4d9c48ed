// Lasting storage, which every tab and every later visit can read.

import type { Attachment } from "../engine/messages";
import { scope } from "../site";
import { Database } from "./database";

export interface StoredFile {
  /** Each save has a key of its own, so that no tab overwrites what another wrote. */
  key: string;
  name: string;
  text: string;
  /** Stays the same from save to save. */
  created: number;
  saved: number;
  /** Set by pages that emptied a Secret's values in `text`, with their names in `leftOut`. */
  redacted?: boolean;
  // Format 1 began without the fields below.
  leftOut?: string[];
  /** Names the documents that `text` lacks, because they may hold a Secret's values. */
  held?: string[];
  /** Holds what is in the cluster. */
  live?: boolean;
  /** Was read from disk, and not edited since. */
  pristine?: boolean;
}

export interface StoredSource {
  key: string;
  name: string;
  files: Attachment[];
  cluster: string;
  aside: boolean;
  created: number;
  // Format 1 began without the fields below.
  /** Set when the files hold only discovery, OpenAPI and CRDs. It names those that had more in them. */
  trimmed?: string[];
  /** The parameter of the address that it was set aside for. */
  purpose?: string;
  /** An engine has read all of it, so the next need only skim it. */
  intact?: boolean;
}

interface Records {
  files: StoredFile;
  sources: StoredSource;
  settings: { key: string; value: string };
}

const formatVersion = 1;

export const lasting = new Database<Records>(`kindscope ${scope}`, formatVersion, ["files", "sources", "settings"]);

let askedToPersist = false;

/** Unasked, a browser may evict a site's storage, and Safari does after a week without a visit. */
export function askToPersist(): void {
  if (askedToPersist || !isSecureContext) return;
  askedToPersist = true;
  navigator.storage.persist().catch(() => undefined);
}

export function newKey(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) ?? "";
}

const otherTabs = new BroadcastChannel(`kindscope files ${scope}`);

/** Tells other tabs which records of text this one has deleted, since they may still show that text. */
export function announceDeleted(keys: string[]): void {
  if (keys.length > 0) otherTabs.postMessage(keys);
}

export function onDeleted(listener: (keys: Set<string>) => void): void {
  otherTabs.addEventListener("message", ({ data }: MessageEvent<string[]>) => listener(new Set(data)));
}
