// Runs wasm/builders. It gets its program first, and then the engine's messages, which are text.

/** Twice what the command gives a build, since WebAssembly's memory only grows. */
const memoryLimit = 2 ** 31;

/** What wasm/builders calls, and fills in. Its first message is empty, and says that it has started. */
const host = {
  receive: undefined as ((message: string) => void) | undefined,
  send: (message: string) => postMessage(message),
};
// Go's HTTP client is this `fetch`. No build has any use for it.
Object.assign(globalThis, { kindscope: host, fetch: undefined });

async function start(module: WebAssembly.Module): Promise<void> {
  const go = new Go();
  const imports = go.importObject.gojs as Record<string, (stack: number) => void>;
  // Go calls this whenever its memory has grown.
  const grown = imports["runtime.resetMemoryDataView"];
  imports["runtime.resetMemoryDataView"] = (stack) => {
    if ((instance.exports.mem as WebAssembly.Memory).buffer.byteLength > memoryLimit)
      postMessage({ outOfMemory: true });
    grown?.(stack);
  };
  const instance = await WebAssembly.instantiate(module, go.importObject);
  await go.run(instance);
  postMessage({ crash: "it exited" });
}

onmessage = ({ data }: MessageEvent<string | WebAssembly.Module>) => {
  if (typeof data === "string") host.receive?.(data);
  else start(data).catch((error: unknown) => postMessage({ crash: String(error) }));
};

export {};
