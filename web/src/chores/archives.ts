// Takes the values of Secrets out of a source's files, also inside the archives that the engine opens.

import { gunzipSync, unzipSync } from "fflate";
import { parseTar } from "nanotar";
import type { Attachment } from "../engine/messages";
import { redact } from "../state/secrets";
import { decode } from "../state/text";

export interface RedactedFiles {
  /** What to store in the place of a file, by its index. An archive gives way to its members. */
  replaced: Map<number, Attachment[]>;
  leftOut: string[];
}

const deepest = 4;

export function redactFiles(files: Attachment[]): RedactedFiles {
  const result: RedactedFiles = { replaced: new Map(), leftOut: [] };
  files.forEach((file, i) => {
    const leftOut: string[] = [];
    const members = redactFile(file, leftOut, 0);
    if (leftOut.length > 0) result.replaced.set(i, members);
    result.leftOut.push(...leftOut);
  });
  return result;
}

function redactFile(file: Attachment, leftOut: string[], depth: number): Attachment[] {
  try {
    const members = membersOf(file);
    if (members && depth > deepest) throw new Error("nested too deeply");
    if (members) return members.flatMap((member) => redactFile(member, leftOut, depth + 1));
  } catch {
    leftOut.push(`\`${file.name}\`, an archive that can't be searched`);
    return [];
  }
  const redacted = redact(decode(file.data).text);
  leftOut.push(...redacted.leftOut);
  return [redacted.leftOut.length > 0 ? { name: file.name, data: new TextEncoder().encode(redacted.text) } : file];
}

/** Tells archives apart as the engine does, by their first bytes. */
function membersOf({ name, data }: Attachment): Attachment[] | undefined {
  const has = (magic: string, at = 0) => String.fromCharCode(...data.subarray(at, at + magic.length)) === magic;
  const member = (path: string, content: Uint8Array) => ({
    name: `${name}/${path.replaceAll("\\", "/")}`,
    data: content.slice(),
  });
  if (has("\x1f\x8b")) return [{ name, data: gunzipSync(data) as Uint8Array<ArrayBuffer> }];
  if (has("PK\x03\x04"))
    return Object.entries(unzipSync(data)).flatMap(([path, content]) => (content.length ? member(path, content) : []));
  if (has("ustar", 257))
    return parseTar(data.slice()).flatMap((entry) =>
      entry.type === "file" && entry.data ? member(entry.name, entry.data) : [],
    );
  return undefined;
}
