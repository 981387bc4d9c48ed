// Does what would freeze the page: unpacking and compiling WebAssembly.

import { decompress, initSync } from "brotli-dec-wasm/web";

const chores = {
  compileBrotli(decoder: WebAssembly.Module, packed: Uint8Array) {
    initSync({ module: decoder });
    return new WebAssembly.Module(decompress(packed) as Uint8Array<ArrayBuffer>);
  },
};

export type Chores = typeof chores;

onmessage = ({ data: [name, ...given] }: MessageEvent<[keyof Chores, ...unknown[]]>) => {
  postMessage((chores[name] as (...args: unknown[]) => unknown)(...given));
};
