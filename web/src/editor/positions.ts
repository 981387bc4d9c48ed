// The engine counts columns in code points, and CodeMirror counts offsets in UTF-16 units.

import type { Text } from "@codemirror/state";
import type { Span } from "../protocol";

const surrogatePair = /[\ud800-\udbff][\udc00-\udfff]/g;

export function offsetOf(doc: Text, line: number, column: number): number {
  if (line > doc.lines) return doc.length;
  const { from, text } = doc.line(Math.max(line, 1));
  let offset = 0;
  for (let passed = 1; passed < column && offset < text.length; passed++) {
    offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  }
  return from + offset;
}

export function placeOf(doc: Text, offset: number): { line: number; column: number } {
  const { number, from, text } = doc.lineAt(offset);
  const before = text.slice(0, offset - from);
  return { line: number, column: before.length - (before.match(surrogatePair)?.length ?? 0) + 1 };
}

export function rangeOf(doc: Text, span: Span): { from: number; to: number } {
  const from = offsetOf(doc, span.line, span.column);
  return { from, to: span.endLine ? Math.max(from, offsetOf(doc, span.endLine, span.endColumn ?? 1)) : from };
}
