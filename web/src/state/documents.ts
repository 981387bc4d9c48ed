// Where documents begin and end, roughly. The engine reads them; this is only for what must work
// without it: withholding a document that stopped the engine, and finding the CRDs for a link.

export interface Range {
  from: number;
  to: number;
}

export function documentsOf(text: string): Range[] {
  const starts = /^\s*\{\s*"/.test(text) && !/^---/m.test(text) ? jsonStarts(text) : yamlStarts(text);
  return starts.map((from, i) => ({ from, to: starts[i + 1] ?? text.length }));
}

function yamlStarts(text: string): number[] {
  const separators = [...text.matchAll(/^---(?=\s|$)/gm)].map((match) => match.index);
  return separators[0] === 0 ? separators : [0, ...separators];
}

function jsonStarts(text: string): number[] {
  const starts = [0];
  let depth = 0;
  let quoted = false;
  let closed = false;
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    if (quoted) {
      if (char === "\\") i++;
      else if (char === '"') quoted = false;
    } else if (char === '"') {
      quoted = true;
    } else if (char === "{") {
      if (depth++ === 0 && closed) starts.push(i);
    } else if (char === "}") {
      closed = --depth === 0;
    }
  }
  return starts;
}
