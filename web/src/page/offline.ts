import type { Task } from "../protocol";
import { cacheName, scope } from "../site";
import { changed } from "../state/changes";
import { reasonOf } from "../state/notices";

export const offline: Task = { state: "waiting", percent: 0, problem: "" };

/** Keeps a newer service worker from deleting the files of this version while the page is open. */
export function holdVersion(): void {
  if (!isSecureContext) return;
  navigator.locks.request(cacheName, { mode: "shared" }, () => new Promise(() => undefined)).catch(() => undefined);
}

export async function saveForOffline(): Promise<void> {
  offline.state = "saving";
  changed();
  try {
    if (!("serviceWorker" in navigator)) throw new Error("the browser allows it only over HTTPS or on localhost");
    const registration = await navigator.serviceWorker.register(`${scope}sw.js`, { updateViaCache: "none" });
    if (!registration) throw new Error("the browser blocks service workers");
    // Offline the update fails, and the worker that is there already will do.
    if (registration.active) await registration.update().catch(() => undefined);
    await settled(registration.installing ?? registration.waiting);
    if (!registration.active) throw new Error("not every file could be fetched and stored");
    const saved = await savedVersion(registration.active);
    if (saved !== cacheName)
      throw new Error(saved ? "the site has changed; reload the page" : "not every file could be stored");
    offline.state = "ready";
  } catch (error) {
    Object.assign(offline, { state: "failed", problem: reasonOf(error) });
  }
  changed();
}

async function settled(worker: ServiceWorker | null): Promise<void> {
  while (worker && worker.state !== "activated" && worker.state !== "redundant") {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
}

function savedVersion(worker: ServiceWorker): Promise<string> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage("save", [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }: MessageEvent<string>) => resolve(data)));
}
