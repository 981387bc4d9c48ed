// The few types of internal/protocol that the scripts read. The rest passes through as JSON.

export interface Place {
  file: string;
  line: number;
  column: number;
}

/** Lines and columns count from 1, columns in code points. The end is exclusive. */
export interface Span {
  line: number;
  column: number;
  endLine?: number;
  endColumn?: number;
}

export interface Fix {
  title: string;
  edits: (Span & { text: string })[];
}

export interface Problem extends Span {
  file: string;
  severity: "error" | "warning" | "note";
  path?: string;
  message: string;
  fix?: Fix;
}

export interface Completion {
  label: string;
  insert: string;
  detail?: string;
  info?: string;
}

export interface Field {
  name: string;
  type: string;
  required?: boolean;
  description?: string;
  enum?: string[];
  default?: string;
}

export interface Attachment {
  name: string;
  data: Uint8Array<ArrayBuffer>;
}
