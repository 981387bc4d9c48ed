// Downloads and compiles WebAssembly. It is shipped in Brotli, because many hosts don't compress it,
// and named .bin, because IIS serves no .br file.

import { chore } from "./chores/run";
import { addressOf, bytesOf, cacheName, download } from "./site";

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

export async function compile(path: string, onBytes?: (count: number) => void): Promise<WebAssembly.Module> {
  const [blob, brotli] = await Promise.all([download(path, onBytes), loadDecoder()]);
  const module = await chore("compileBrotli", brotli, await bytesOf(blob));
  // This spares the service worker a second download. Without a cache there is nothing to spare.
  void keep(path, blob).catch(() => undefined);
  return module;
}

async function keep(path: string, blob: Blob): Promise<void> {
  const cache = await caches.open(cacheName);
  if (!(await cache.match(addressOf(path)))) await cache.put(addressOf(path), new Response(blob));
}
