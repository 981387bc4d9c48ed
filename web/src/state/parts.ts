// The parts of a text that the engine takes one by one: documents, and the items of a List in YAML.

import { documentsOf, type Range } from "./documents";

function partsOf(text: string): Range[] {
  return documentsOf(text).flatMap(({ from, to }) => {
    const document = text.slice(from, to);
    const list = /^items:.*\n(?:\s*#.*\n)*( *)- /m.exec(document);
    if (!list) return { from, to };
    const boundaries = new RegExp(`^(?:${list[1]}- |[^\\s#-])`, "gm");
    const starts = [...document.matchAll(boundaries)]
      .map(({ index }) => from + index)
      .filter((at) => at > from + list.index);
    return [from, ...starts].map((start, i) => ({ from: start, to: starts[i] ?? to }));
  });
}

/** The text of the part that holds a line. */
export function partAt(text: string, line: number): string {
  let offset = 0;
  for (let passed = 1; passed < line && text.includes("\n", offset); passed++) {
    offset = text.indexOf("\n", offset) + 1;
  }
  const range = partsOf(text).find(({ to }) => offset < to);
  return range ? text.slice(range.from, range.to) : text;
}

/** Empties each unwanted part, and keeps every other line where it is. */
export function withoutParts(text: string, unwanted: (part: string) => boolean): string {
  return partsOf(text)
    .map(({ from, to }) => text.slice(from, to))
    .map((part) => (unwanted(part) ? part.replace(/^(---)?.*/gm, "$1") : part))
    .join("");
}

function isCRD(part: string): boolean {
  const kind =
    /^[\s{-]*["']?kind["']?\s*:\s*["']?CustomResourceDefinition\b|[{,]\s*"?kind"?:\s*"?CustomResourceDefinition\b/m;
  return kind.test(part) && /\bplural["']?\s*:/.test(part);
}

/** A text with only its roles, bindings and CRDs, each on its own lines. It is empty if it has none. */
export function accessPartsOf(text: string): string {
  // An item of a RoleList may lack its kind.
  const policy = /\bkind["']?\s*:\s*["']?(Cluster)?Role(Binding)?\b|^[\s{-]*["']?(verbs|aggregationRule)["']?\s*:/m;
  const bearsOnAccess = (part: string) => policy.test(part) || isCRD(part);
  const framesList = (part: string) => /^items:|^kind: *\w*List\b/m.test(part) || /^apiVersion: *\S+\s*$/.test(part);
  const kept = withoutParts(text, (part) => !bearsOnAccess(part) && !framesList(part));
  return bearsOnAccess(kept) ? kept : "";
}

/** The CRDs in a text, each as a document of its own. */
export function crdsIn(text: string): string[] {
  return partsOf(text)
    .map(({ from, to }) => text.slice(from, to))
    .filter(isCRD)
    .map((part) => {
      const dash = /^ *- /.exec(part)?.[0];
      return dash
        ? part.replace(new RegExp(`^(?:${dash}| {1,${dash.length}})`, "gm"), "")
        : part.replace(/^---.*\n/, "");
    });
}
