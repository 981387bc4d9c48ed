import type { Attachment } from "../protocol";

export type ToWorker =
  | { type: "start"; module: WebAssembly.Module }
  | { type: "ask"; name: string; body: string; files: Attachment[] }
  | { type: "file"; id: number; data: Uint8Array | null; error: string };

export type FromWorker =
  | { type: "answer"; answer: string; error: string }
  | { type: "progress"; file: string; line: number }
  | { type: "read"; id: number; path: string }
  | { type: "crash"; reason: string };
