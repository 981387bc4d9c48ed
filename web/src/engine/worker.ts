// Runs one engine. It has no network of its own: the page fetches the files that it reads.

import type { Attachment, FromWorker, ToWorker } from "./messages";

type Read = (data: Uint8Array | null, error: string) => void;

const send = (message: FromWorker) => postMessage(message);
const crash = (reason: unknown) => send({ type: "crash", reason: String(reason) });
const reads = new Map<number, Read>();
let lastRead = 0;

// A message for each of a thousand documents would add an eighth to the time of checking them.
const heartbeatMs = 200;
let exactlyReported = 20;
let checked = 0;
let lastReport = 0;

/** What wasm/internal/worker calls, and fills in. */
const host = {
  ask: undefined as ((name: string, body: string, files: Attachment[]) => void) | undefined,
  memory: undefined as WebAssembly.Memory | undefined,
  answer: (answer: string, error: string) => send({ type: "answer", answer, error }),
  progress(file: string, line: number) {
    const exact = ++checked < exactlyReported;
    if (checked > exactlyReported && performance.now() - lastReport < heartbeatMs) return;
    lastReport = performance.now();
    send({ type: "progress", file, line, exact });
  },
  read(path: string, done: Read) {
    reads.set(++lastRead, done);
    send({ type: "read", id: lastRead, path });
  },
};
Object.assign(globalThis, { kindscope: host });

async function start(module: WebAssembly.Module): Promise<void> {
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  host.memory = instance.exports.mem as WebAssembly.Memory;
  await go.run(instance);
  crash("it exited");
}

onmessage = ({ data: message }: MessageEvent<ToWorker>) => {
  switch (message.type) {
    case "start":
      if (message.exact) exactlyReported = Infinity;
      start(message.module).catch(crash);
      break;
    case "ask":
      checked = 0;
      host.ask?.(message.name, message.body, message.files);
      break;
    case "file":
      reads.get(message.id)?.(message.data, message.error);
      reads.delete(message.id);
  }
};
