// What the engine's answers are made from, apart from the editor's text.

import { changed } from "./changes";
import type { StoredSource } from "./storage";

export interface Source extends StoredSource {
  /** Came with the site, and so isn't stored. */
  builtIn?: boolean;
  /** The engine's account of what the source holds. */
  description?: unknown;
  /** Why the source is left out. */
  problem?: string;
}

export const catalog = {
  sources: [] as Source[],
  /** Counts every change that may change an answer. */
  generation: 0,
  /** The name of the source that is being read. */
  loading: "",
};

export function catalogChanged(): void {
  catalog.generation++;
  changed();
}
