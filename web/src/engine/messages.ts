/** A file that travels beside a question. */
export interface Attachment {
  name: string;
  data: Uint8Array<ArrayBuffer>;
}

/** The document that is being checked. Unless it is exact, the worker may have gone on to later ones. */
export interface Progress {
  file: string;
  line: number;
  exact: boolean;
}

export type ToWorker =
  | { type: "start"; module: WebAssembly.Module; exact: boolean }
  | { type: "ask"; name: string; body: string; files: Attachment[] }
  | { type: "file"; id: number; data: Uint8Array | null; error: string };

export type FromWorker =
  | { type: "answer"; answer: string; error: string }
  | ({ type: "progress" } & Progress)
  | { type: "read"; id: number; path: string }
  | { type: "crash"; reason: string };
