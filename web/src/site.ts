// The site's own files: where they are, and how to fetch them.

/** What `kindscope site` wrote into index.html. */
interface Site {
  /** The folder that holds everything but index.html. Its name is a hash of its content. */
  folder: string;
  release: string;
  sources: { name: string; cluster: string; files: { name: string; path: string }[] }[];
  sizes: Record<string, number>;
  /** How many projects it offers. The files of their packs have no sizes. */
  projects: number;
  onlyPacks: boolean;
}

export const site = JSON.parse(document.getElementById("site")?.textContent ?? "{}") as Site;

/** The address of index.html's folder. It keeps two sites on one origin apart. */
export const scope = new URL(".", location.href).href;

export const cacheName = `kindscope ${scope} ${site.folder}`;

export function addressOf(path: string): string {
  return `${scope}${site.folder}/${path}`;
}

/** Fetches a file of the site, and reports how many bytes each chunk brought. */
export async function download(path: string, onBytes?: (count: number) => void): Promise<Blob> {
  const response = await fetch(addressOf(path)).catch(() => {
    throw new Error(`${path} could not be fetched; the network seems to be down`);
  });
  if (!response.ok || !response.body) {
    throw new Error(`${path} could not be fetched: HTTP ${response.status}`);
  }
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      onBytes?.(chunk.length);
      output.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}

export async function bytesOf(blob: Blob): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await blob.arrayBuffer());
}
