// The browser's storage. Every failure ends in `storageProblem`, and the page works on.

import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { Attachment } from "../protocol";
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
}

export interface StoredSource {
  key: string;
  name: string;
  files: Attachment[];
  cluster: string;
  aside: boolean;
  created: number;
}

interface Records {
  files: StoredFile;
  sources: StoredSource;
  settings: { key: "release" | "keepSecrets"; value: string };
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

export async function openStorage(): Promise<void> {
  try {
    database = await openDB<Schema>(`kindscope ${scope}`, formatVersion, {
      upgrade(fresh) {
        for (const store of stores) fresh.createObjectStore(store, { keyPath: "key" });
      },
      blocking() {
        database?.close();
        database = undefined;
        report(new DOMException("", "VersionError"));
      },
    });
  } catch (error) {
    report(error);
  }
}

export async function readAll<S extends Store>(store: S): Promise<Records[S][]> {
  try {
    return ((await database?.getAll(store)) ?? []) as Records[S][];
  } catch (error) {
    report(error);
    return [];
  }
}

/** Puts a record and deletes others, all or nothing. It reads nothing, so it completes while the page unloads. */
export async function write<S extends Store>(
  store: S,
  record: Records[S] | null,
  obsolete: string[] = [],
): Promise<boolean> {
  if (!database) return false;
  try {
    const transaction = database.transaction<Store, "readwrite">(store, "readwrite");
    const requests: Promise<unknown>[] = [transaction.done];
    if (record) requests.push(transaction.store.put(record));
    for (const key of obsolete) requests.push(transaction.store.delete(key));
    transaction.commit();
    const results = await Promise.allSettled(requests);
    const failure = results.find((result) => result.status === "rejected");
    if (failure) throw transaction.error ?? failure.reason;
    return true;
  } catch (error) {
    report(error);
    return false;
  }
}

export async function clearStorage(): Promise<void> {
  const open = database;
  if (!open) return;
  storageProblem = "";
  await Promise.all(stores.map((store) => open.clear(store))).catch(report);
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
