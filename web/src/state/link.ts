// The payload of a share link: a format version, a dot, and deflated JSON in base64url.

export interface Shared {
  release: string;
  files: { name: string; text: string }[];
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
  if (!isShared(value)) throw new Error("This link is damaged. It may have been cut short on its way.");
  return value;
}

function isShared(value: unknown): value is Shared {
  const { release, files } = (value ?? {}) as Partial<Record<keyof Shared, unknown>>;
  const isFile = (file: Record<string, unknown> | null) =>
    typeof file?.name === "string" && typeof file.text === "string";
  return typeof release === "string" && Array.isArray(files) && files.every(isFile);
}
