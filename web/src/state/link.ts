// The payload of a share link: a format version, a dot, and deflated JSON in base64url.

import type { Place } from "../protocol";

/** Format 1 began with only a release and files. */
export interface Shared {
  release: string;
  files: { name: string; text: string }[];
  /** The objects that are in the cluster. */
  live?: string;
  cursor?: Place;
  gates?: string;
  packs?: string;
  applyMode?: string;
  manager?: string;
  forceConflicts?: boolean;
  /** What was typed, chosen or unfolded in the view. */
  values?: Record<string, string>;
  sets?: Record<string, string[]>;
}

const formatVersion = "1";
const mostUnpackedBytes = 16 << 20;

export async function pack(shared: Shared): Promise<string> {
  const stream = new Blob([JSON.stringify(shared)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${formatVersion}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function unpack(payload: string): Promise<Shared> {
  const [version = "", base64 = ""] = payload.split(".");
  if (/^\d+$/.test(version) && version !== formatVersion) {
    throw new Error(`This link has format ${version}, and this Kindscope reads format ${formatVersion}.`);
  }
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > mostUnpackedBytes) output.error();
      else output.enqueue(chunk);
    },
  });
  let value: unknown;
  try {
    const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
    value = await new Response(stream.pipeThrough(limit)).json();
  } catch {
    value = null;
  }
  if (size > mostUnpackedBytes) throw new Error("This link unpacks to more than 16 MB, so it wasn't opened.");
  if (!isShared(value)) throw new Error("This link is damaged. It may have been cut short when it was sent.");
  return value;
}

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isPosition: Check = (value) => Number.isSafeInteger(value);
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);
const mapOf =
  (check: Check): Check =>
  (value) =>
    value instanceof Object && Object.values(value).every(check);
const shaped =
  (fields: Record<string, Check>): Check =>
  (value) =>
    value instanceof Object && Object.entries(fields).every(([key, check]) => check(Reflect.get(value, key)));

function isShared(value: unknown): value is Shared {
  return shaped({
    release: isText,
    files: listOf(shaped({ name: isText, text: isText })),
    live: optional(isText),
    cursor: optional(shaped({ file: isText, line: isPosition, column: isPosition })),
    gates: optional(isText),
    packs: optional(isText),
    applyMode: optional(isText),
    manager: optional(isText),
    forceConflicts: optional((given) => typeof given === "boolean"),
    values: optional(mapOf(isText)),
    sets: optional(mapOf(listOf(isText))),
  } satisfies Record<keyof Shared, Check>)(value);
}
