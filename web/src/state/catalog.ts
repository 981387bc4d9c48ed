// What the engine's answers are made from, apart from the editor's text.

import type { Source as Description } from "../protocol";
import { changed } from "./changes";
import type { StoredSource } from "./storage";

export interface Source extends StoredSource {
  /** Came with the site, and so isn't stored. */
  builtIn?: boolean;
  /** The engine's account of what the source holds. */
  description?: Description;
  /** The indexes of the files that hold more than discovery, OpenAPI and CRDs, if it was loaded in this visit. */
  mixed?: number[];
  /** Why the source is left out. */
  problem?: string;
}

export const catalog = {
  sources: [] as Source[],
  /** Counts every change that may change an answer. */
  generation: 0,
};

export function catalogChanged(): void {
  catalog.generation++;
  changed();
}
