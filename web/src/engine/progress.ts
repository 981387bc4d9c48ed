// How far the engine is with work that the user waits for.

import type { Loading } from "../protocol";
import type { Source } from "../state/catalog";
import { changed } from "../state/changes";
import type { Connection } from "./connection";
import type { Progress } from "./messages";

/** Checks that end sooner than this show no progress, which would only flicker. */
const noticeableMs = 400;

export const loading: Loading = { source: "", checking: false, percent: 0 };

function show(now: Partial<Loading>): void {
  if (Object.entries(now).every(([key, value]) => Reflect.get(loading, key) === value)) return;
  Object.assign(loading, now);
  changed();
}

async function watch<T>(engine: Connection, hear: (at: Progress) => void, work: () => Promise<T>): Promise<T> {
  engine.onProgress = hear;
  try {
    return await work();
  } finally {
    engine.onProgress = undefined;
    show({ source: "", checking: false, percent: 0 });
  }
}

/** How much of some files is done, when `within` of the one at an index is. */
function percentOf(sizes: number[], index: number, within: number): number {
  const sum = (some: number[]) => some.reduce((total, size) => total + size, 0);
  const done = sum(sizes.slice(0, Math.max(index, 0))) + Math.min(within, sizes[index] ?? 0);
  return Math.max(loading.percent, Math.floor((100 * done) / (sum(sizes) || 1)));
}

export function reading<T>(engine: Connection, { name, files }: Source, work: () => Promise<T>): Promise<T> {
  const sizes = files.map(({ data }) => data.length);
  let passed = { index: -1, line: 1, offset: 0 };
  const hear = ({ file, line }: Progress) => {
    // A member of an archive is named after it, but its lines aren't the archive's.
    const index = files.findIndex((other) => file === other.name || file.startsWith(`${other.name}/`));
    if (index !== passed.index) passed = { index, line: 1, offset: 0 };
    const data = files[index]?.name === file ? files[index].data : undefined;
    for (; data && passed.line < line; passed.line++)
      passed.offset = data.indexOf(10, passed.offset) + 1 || data.length;
    show({ percent: percentOf(sizes, index, passed.offset) });
  };
  show({ source: name });
  return watch(engine, hear, work);
}

export function checking<T>(engine: Connection, work: () => Promise<T>): Promise<T> {
  const began = performance.now();
  const hear = ({ file, line }: Progress) => {
    if (performance.now() - began < noticeableMs) return;
    const lines = [...engine.written.values()].map((doc) => doc.lines);
    show({ checking: true, percent: percentOf(lines, [...engine.written.keys()].indexOf(file), line) });
  };
  return watch(engine, hear, work);
}
