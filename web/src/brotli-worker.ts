// Unpacks and compiles WebAssembly, which would freeze the page.

import { decompress, initSync } from "brotli-dec-wasm/web";

onmessage = ({ data: [decoder, packed] }: MessageEvent<[WebAssembly.Module, Uint8Array]>) => {
  initSync({ module: decoder });
  postMessage(new WebAssembly.Module(decompress(packed) as Uint8Array<ArrayBuffer>));
};
