// A plain file server: a sub-path, no compression, no caching, and only the commonest MIME types.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const subPath = "/team/tools/";
const types: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".txt": "text/plain",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export class Host {
  url = "";
  /** Every request so far, with the size of its reply. */
  readonly log: { path: string; bytes: number }[] = [];
  /** Paths that get a 503. */
  refused?: RegExp;
  /** Paths that are sent with a Content-Encoding, so that the browser unpacks them. */
  encoded?: RegExp;

  private readonly server = createServer(({ url = "" }, response) => {
    const path = url.replace(/\?.*/, "");
    const file = path === subPath ? "index.html" : path.slice(subPath.length);
    const reply = (status: number, body = Buffer.alloc(0)) => {
      this.log.push({ path, bytes: body.length });
      if (this.encoded?.test(path)) response.setHeader("Content-Encoding", path.endsWith(".br") ? "br" : "gzip");
      response.writeHead(status, { "Content-Type": types[extname(file)] ?? "application/octet-stream" }).end(body);
    };
    if (this.refused?.test(path)) return reply(503);
    if (!path.startsWith(subPath) || path.includes("..")) return reply(404);
    readFile(join(this.folder, file)).then(
      (body) => reply(200, body),
      () => reply(404),
    );
  });

  constructor(public folder: string) {}

  async start(): Promise<this> {
    await new Promise<void>((resolve) => this.server.listen(0, "127.0.0.1", resolve));
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${subPath}`;
    return this;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}
