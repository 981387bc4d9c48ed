// The browser's storage. Every failure ends in `storageProblem`, and the page works on.

import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { Attachment } from "../engine/messages";
import { scope } from "../site";
import { changed } from "./changes";
import { reasonOf } from "./notices";

const formatVersion = 1;

export interface StoredFile {
  /** Each save has a key of its own, so that no tab overwrites what another wrote. */
  key: string;
  name: string;
  text: string;
  created: number;
  saved: number;
  redacted: boolean;
  // Format 1 began without the fields below.
  leftOut?: string[];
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
  leftOut?: string[];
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

type Store = keyof Records;
type Schema = DBSchema & { [S in Store]: { key: string; value: Records[S] } };

const stores: Store[] = ["files", "sources", "settings"];
let database: IDBPDatabase<Schema> | undefined;

export let storageProblem = "";

function report(error: unknown): void {
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") storageProblem = "The browser's storage is full";
  else if (name === "VersionError") storageProblem = "A newer Kindscope has taken over the browser's storage";
  else storageProblem = `The browser's storage is blocked (${reasonOf(error)})`;
  changed();
}

let connecting: Promise<IDBPDatabase<Schema>> | undefined;
let everOpened = false;
let askedToPersist = false;
const refills: (() => void)[] = [];

/** Has everything written again if the browser evicts the database under the open page. */
export function onEviction(refill: () => void): void {
  refills.push(refill);
}

function connect(): Promise<IDBPDatabase<Schema>> {
  let created = false;
  const open = async () => {
    const opened = await openDB<Schema>(`kindscope ${scope}`, formatVersion, {
      upgrade(fresh) {
        created = true;
        for (const store of stores) fresh.createObjectStore(store, { keyPath: "key" });
      },
      // A newer version then makes the next attempt to connect fail.
      blocking: () => disconnect(opened),
      terminated: () => disconnect(opened),
    });
    database = opened;
    if (created && everOpened) for (const refill of refills) refill();
    everOpened = true;
    return opened;
  };
  return (connecting ??= open().finally(() => (connecting = undefined)));
}

function disconnect(lost: IDBPDatabase<Schema>): void {
  lost.close();
  if (database === lost) database = undefined;
}

/** Safari drops the connection of a tab in the background, often without notice, so a failure gets a second try. */
async function withDatabase<T>(use: (open: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
  const held = database;
  try {
    if (held) return await use(held);
  } catch {
    if (held) disconnect(held);
  }
  try {
    return await use(database ?? (await connect()));
  } catch (error) {
    report(error);
    return undefined;
  }
}

export async function readAll<S extends Store>(store: S): Promise<Records[S][]> {
  return ((await withDatabase((open) => open.getAll(store))) ?? []) as Records[S][];
}

/** Puts a record and deletes others, all or nothing. It reads nothing, so it completes while the page unloads. */
export async function write<S extends Store>(
  store: S,
  record: Records[S] | null,
  obsolete: string[] = [],
): Promise<boolean> {
  const written = await withDatabase(async (open) => {
    const transaction = open.transaction<Store, "readwrite">(store, "readwrite");
    const requests: Promise<unknown>[] = [transaction.done];
    if (record) requests.push(transaction.store.put(record));
    for (const key of obsolete) requests.push(transaction.store.delete(key));
    transaction.commit();
    const results = await Promise.allSettled(requests);
    const failure = results.find((result) => result.status === "rejected");
    if (failure) throw transaction.error ?? failure.reason;
    return true;
  });
  if (written && record && store !== "settings") askToPersist();
  return written ?? false;
}

/** Unasked, a browser may evict a site's storage, and Safari does after a week without a visit. */
function askToPersist(): void {
  if (askedToPersist || !isSecureContext) return;
  askedToPersist = true;
  navigator.storage.persist().catch(() => undefined);
}

export async function clearStorage(): Promise<void> {
  storageProblem = "";
  await withDatabase((open) => Promise.all(stores.map((store) => open.clear(store))));
}

export function newKey(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) ?? "";
}

/** What this tab alone remembers across a reload. Losing it costs nothing but a click. */
export const tabMemory = {
  get(): string {
    try {
      return sessionStorage.getItem(`kindscope ${scope}`) ?? "";
    } catch {
      return "";
    }
  },
  set(value: string): void {
    try {
      sessionStorage.setItem(`kindscope ${scope}`, value);
    } catch {
      return;
    }
  },
};
