// One IndexedDB database. Every failure ends in `storageProblem`, and the page works on.

import { openDB, type IDBPDatabase, type IDBPObjectStore } from "idb";
import { changed } from "./changes";
import { reasonOf } from "./notices";

export let storageProblem = "";

export function reportStorage(error: unknown): void {
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") storageProblem = "The browser's storage is full";
  else if (name === "VersionError") storageProblem = "A newer Kindscope has taken over the browser's storage";
  else storageProblem = `The browser's storage is blocked (${reasonOf(error)})`;
  changed();
}

type OpenStore = IDBPObjectStore<unknown, [string], string, "readwrite">;

/** `Records` has the type of each store's records, by the store's name. */
export class Database<Records extends { [Store in keyof Records]: { key: string } }> {
  private database?: IDBPDatabase;
  private connecting?: Promise<IDBPDatabase>;
  private everOpened = false;
  private readonly refills: (() => void)[] = [];

  constructor(
    private readonly name: string,
    private readonly formatVersion: number,
    private readonly stores: (keyof Records & string)[],
  ) {}

  /** Has everything written again if the browser evicts the database under the open page. */
  onEviction(refill: () => void): void {
    this.refills.push(refill);
  }

  async readAll<S extends keyof Records & string>(store: S): Promise<Records[S][]> {
    return ((await this.use((open) => open.getAll(store))) ?? []) as Records[S][];
  }

  async read<S extends keyof Records & string>(store: S, key: string): Promise<Records[S] | undefined> {
    return (await this.use((open) => open.get(store, key))) as Records[S] | undefined;
  }

  async keys(store: keyof Records & string): Promise<string[]> {
    return ((await this.use((open) => open.getAllKeys(store))) ?? []) as string[];
  }

  /** Puts a record and deletes others, all or nothing. It reads nothing, so it completes while the page unloads. */
  write<S extends keyof Records & string>(store: S, record: Records[S] | null, obsolete: string[] = []) {
    return this.change(store, (open) => {
      const requests = [...(record ? [open.put(record)] : []), ...obsolete.map((key) => open.delete(key))];
      open.transaction.commit();
      return requests;
    });
  }

  /** Changes some fields of a record, unless another tab has deleted it. */
  update<S extends keyof Records & string>(store: S, key: string, fields: Partial<Records[S]>): Promise<boolean> {
    return this.change(store, (open) => [
      open.get(key).then((record?: Records[S]) => record && open.put({ ...record, ...fields })),
    ]);
  }

  /** Empties every store. If that removed anything, it returns a function that puts it back. */
  async clear(): Promise<(() => void) | undefined> {
    storageProblem = "";
    const held = await Promise.all(this.stores.map(async (store) => ({ store, records: await this.readAll(store) })));
    await this.use((open) => Promise.all(this.stores.map((store) => open.clear(store))));
    if (held.every(({ records }) => records.length === 0)) return undefined;
    return () => held.forEach(({ store, records }) => records.forEach((record) => void this.write(store, record)));
  }

  private async change(store: string, request: (open: OpenStore) => Promise<unknown>[]): Promise<boolean> {
    const written = await this.use(async (open) => {
      const transaction = open.transaction(store, "readwrite");
      const results = await Promise.allSettled([transaction.done, ...request(transaction.store)]);
      const failure = results.find((result) => result.status === "rejected");
      if (failure) throw transaction.error ?? failure.reason;
      return true;
    });
    return written ?? false;
  }

  /** Safari drops the connection of a tab in the background, often without notice, so a failure gets a second try. */
  private async use<T>(work: (open: IDBPDatabase) => Promise<T>): Promise<T | undefined> {
    const held = this.database;
    try {
      if (held) return await work(held);
    } catch {
      if (held) this.disconnect(held);
    }
    try {
      return await work(this.database ?? (await this.connect()));
    } catch (error) {
      reportStorage(error);
      return undefined;
    }
  }

  private connect(): Promise<IDBPDatabase> {
    let created = false;
    const open = async () => {
      const opened: IDBPDatabase = await openDB(this.name, this.formatVersion, {
        upgrade: (fresh) => {
          created = true;
          for (const store of this.stores) fresh.createObjectStore(store, { keyPath: "key" });
        },
        // A newer version then makes the next attempt to connect fail.
        blocking: () => this.disconnect(opened),
        terminated: () => this.disconnect(opened),
      });
      this.database = opened;
      if (created && this.everOpened) for (const refill of this.refills) refill();
      this.everOpened = true;
      return opened;
    };
    return (this.connecting ??= open().finally(() => (this.connecting = undefined)));
  }

  private disconnect(lost: IDBPDatabase): void {
    lost.close();
    if (this.database === lost) this.database = undefined;
  }
}
