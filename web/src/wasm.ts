// Downloads and compiles WebAssembly. It is shipped in Brotli, because many hosts don't compress it,
// and named .bin, because IIS serves no .br file.

import type { Task } from "./protocol";
import { addressOf, bytesOf, cacheName, download, site } from "./site";
import { changed } from "./state/changes";

let decoder: Promise<WebAssembly.Module> | undefined;

/** Browsers can't unpack Brotli on request, so this fetches a decoder, once. */
function loadDecoder(): Promise<WebAssembly.Module> {
  decoder ??= download("brotli.wasm.gz").then(async (blob) => {
    // The host may have had the browser unpack it already.
    const isPacked = (await bytesOf(blob.slice(0, 1)))[0] !== 0;
    const bytes = isPacked ? blob.stream().pipeThrough(new DecompressionStream("gzip")) : blob;
    return WebAssembly.compile(await new Response(bytes).arrayBuffer());
  });
  decoder.catch(() => (decoder = undefined));
  return decoder;
}

/** Each program has a worker of its own, so none waits for another, and its memory is freed with it. */
function compileInWorker(brotli: WebAssembly.Module, packed: Uint8Array): Promise<WebAssembly.Module> {
  const worker = new Worker(addressOf("brotli-worker.js"));
  return new Promise<WebAssembly.Module>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<WebAssembly.Module>) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message || "brotli-worker.js could not be fetched"));
    };
    worker.postMessage([brotli, packed]);
  }).finally(() => worker.terminate());
}

export async function compile(path: string, onBytes?: (count: number) => void): Promise<WebAssembly.Module> {
  const [blob, brotli] = await Promise.all([download(path, onBytes), loadDecoder()]);
  const module = await compileInWorker(brotli, await bytesOf(blob));
  // This saves the service worker a second download. It does nothing without a cache.
  void keep(path, blob).catch(() => undefined);
  return module;
}

/** Tells a task how far the download is, and leaves it starting. */
export async function compileWithProgress(path: string, task: Task): Promise<WebAssembly.Module> {
  const report = (progress: Partial<Task>) => {
    Object.assign(task, progress);
    changed();
  };
  let received = 0;
  report({ state: "downloading", percent: 0, problem: "" });
  const module = await compile(path, (count) => {
    const percent = Math.min(100, Math.floor((100 * (received += count)) / (site.sizes[path] ?? Infinity)));
    if (percent !== task.percent) report({ percent });
  });
  report({ state: "starting" });
  return module;
}

async function keep(path: string, blob: Blob): Promise<void> {
  const cache = await caches.open(cacheName);
  if (!(await cache.match(addressOf(path)))) await cache.put(addressOf(path), new Response(blob));
}
