import { addressOf } from "../site";
import type { Chores } from "./worker";

/** Each chore has a worker of its own, so none waits for another, and its memory is freed with it. */
export function chore<N extends keyof Chores>(
  name: N,
  ...given: Parameters<Chores[N]>
): Promise<ReturnType<Chores[N]>> {
  const worker = new Worker(addressOf("chores.js"));
  return new Promise<ReturnType<Chores[N]>>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<ReturnType<Chores[N]>>) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message || "chores.js could not be fetched"));
    };
    worker.postMessage([name, ...given]);
  }).finally(() => worker.terminate());
}
