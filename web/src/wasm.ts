// Downloads and compiles WebAssembly. It is shipped compressed, because many hosts don't compress it.

import startBrotli, { decompress } from "brotli-dec-wasm/web";
import { addressOf, bytesOf, cacheName, download } from "./site";

let brotli: Promise<unknown> | undefined;

/** Browsers can't unpack Brotli on request, so this fetches a decoder, once. */
function loadBrotli(): Promise<unknown> {
  return (brotli ??= startBrotli({ module_or_path: compile("brotli.wasm.gz") }));
}

/** Goes by the content, not the name: the host may have had the browser unpack it already. */
async function unpack(blob: Blob): Promise<BodyInit> {
  const magic = String.fromCharCode(...(await bytesOf(blob.slice(0, 4))));
  if (magic === "\0asm") return blob;
  if (magic.startsWith("\x1f\x8b")) return blob.stream().pipeThrough(new DecompressionStream("gzip"));
  return decompress(await bytesOf(blob)) as Uint8Array<ArrayBuffer>;
}

export async function compile(path: string, onBytes?: (count: number) => void): Promise<WebAssembly.Module> {
  const [blob] = await Promise.all([download(path, onBytes), path.endsWith(".br") && loadBrotli()]);
  const response = new Response(await unpack(blob), { headers: { "Content-Type": "application/wasm" } });
  const module = await WebAssembly.compileStreaming(response);
  // This spares the service worker a second download. Without a cache there is nothing to spare.
  void keep(path, blob).catch(() => undefined);
  return module;
}

async function keep(path: string, blob: Blob): Promise<void> {
  const cache = await caches.open(cacheName);
  if (!(await cache.match(addressOf(path)))) await cache.put(addressOf(path), new Response(blob));
}
